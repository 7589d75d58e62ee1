/** Masks and chips, as SVG, from the same outlines that the table's screen draws. */

import artwork from "./artwork.js";

/**
 * A player's mask. With no colour it is the referee's, in gold.
 * @param {string | null} colour
 */
export function mask(colour, isWinking = false) {
  const style = styleOf(colour ?? "red");
  const trim = colour ? "var(--gold)" : "var(--ivory)";
  const eye = { d: path(artwork.eyes.open), fill: "var(--night)", stroke: trim, "stroke-width": 3 };
  const lid = (/** @type {string} */ steps, /** @type {number} */ width) =>
    shape("path", { d: path(steps), fill: "none", stroke: "var(--night)", "stroke-width": width });
  return picture(
    "mask",
    "-106 -68 212 128",
    symmetric(style.mask, { fill: colour ? style.hex : "var(--gold)", stroke: trim, "stroke-width": 3.5 }),
    shape("path", { ...eye, transform: "scale(-1 1)" }),
    ...(isWinking
      ? [lid(artwork.eyes.winking, 7), ...artwork.eyes.lashes.map((lash) => lid(lash, 4))]
      : [shape("path", eye)]),
    symmetric(styleOf(colour ?? "purple").shape, { fill: "var(--ink)", transform: "translate(0 -4) scale(.21)" }),
  );
}

/** @param {string} colour */
export function chip(colour) {
  const notches = { pathLength: 360, "stroke-dasharray": "0 13 19 13", "stroke-linecap": "butt" };
  return picture(
    "chip",
    "-50 -50 100 100",
    shape("circle", { r: 48, fill: styleOf(colour).hex, stroke: "#0007", "stroke-width": 4 }),
    shape("circle", { r: 42, fill: "none", stroke: "var(--ivory)", "stroke-width": 8, ...notches }),
    symmetric(styleOf(colour).shape, { fill: "var(--ink)", transform: "scale(.54)" }),
  );
}

/** The mark of a counterintelligence card. */
export function counterCard() {
  const pupil = shape("circle", { r: 17, fill: "var(--night)" });
  return picture("eye", "-50 -30 100 60", symmetric(artwork.eyes.counter, { fill: "currentColor" }), pupil);
}

/** @param {string} colour */
function styleOf(colour) {
  return artwork.players[colour] ?? { hex: "var(--muted)", shape: "0 0", mask: "0 0" };
}

/**
 * An outline's steps are a line's end or a cubic's three points.
 * @param {string} steps
 */
function path(steps) {
  const letter = (/** @type {string} */ step) => (step.trim().split(" ").length === 2 ? "L" : "C");
  return steps
    .split(",")
    .map((step, index) => `${index ? letter(step) : "M"}${step}`)
    .join("");
}

/**
 * @param {string} rightHalf
 * @param {Record<string, string | number>} attributes
 */
function symmetric(rightHalf, attributes) {
  const leftHalf = rightHalf.replace(/(-?[\d.]+) (-?[\d.]+)/g, (_, x, y) => `${-x} ${y}`);
  return shape("path", { d: path(rightHalf) + path(leftHalf), ...attributes });
}

/**
 * @param {string} kind
 * @param {string} viewBox
 * @param {SVGElement[]} parts
 */
export function picture(kind, viewBox, ...parts) {
  const svg = shape("svg", { class: kind, viewBox, "aria-hidden": "true" });
  svg.append(...parts);
  return svg;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    // As styles, since the palette's variables are not sure to work in attributes.
    if (name === "fill" || name === "stroke") made.style.setProperty(name, String(value));
    else made.setAttribute(name, String(value));
  }
  return made;
}
