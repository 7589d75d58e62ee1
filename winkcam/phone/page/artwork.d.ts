/** The server makes artwork.js from `winkcam.artwork`. */
declare const artwork: {
  players: Record<string, { hex: string; shape: string; mask: string }>;
  eyes: { open: string; winking: string; lashes: string[]; counter: string };
  agent: { coats: string[]; skins: string[]; hats: string[]; coat: string; mask: string };
};
export default artwork;
