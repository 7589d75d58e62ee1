/** The server makes artwork.js from `winkcam.artwork`. */
declare const artwork: {
  players: Record<string, { hex: string; shape: string; mask: string }>;
  eyes: { open: string; winking: string; lashes: string[]; counter: string };
};
export default artwork;
