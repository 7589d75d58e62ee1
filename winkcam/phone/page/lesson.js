/** The game in three pictures, for a guest who waits for their first one. Red seeks the 12, and Blue holds it. */

import { mask, picture, shape } from "./art.js";
import { element } from "./dom.js";

const MASK_ASPECT = 128 / 212;

export function lesson() {
  const call = [bubble(50, 28, "12?"), face("red", 50, 78, 64)];
  const wink = [card(20, 26), face("blue", 64, 24, 64, true), arrow(58, 46, 53, 65), face("red", 50, 84, 46)];
  const spot = [
    face("blue", 50, 17, 50, true),
    ...[arrow(26, 52, 38, 35), face("red", 24, 67, 42), points(24, "+1")],
    ...[arrow(74, 52, 62, 35), face("green", 76, 67, 42), points(76, "+2")],
  ];
  return element(
    "ol",
    "lesson",
    step("Call a card", "A player calls a card that someone else holds.", call),
    step("Got it? Wink", "Its holder winks at the caller, unseen.", wink),
    step("Spot the wink", "Naming the holder earns the caller one point, and anyone else two.", spot),
  );
}

/**
 * @param {string} caption
 * @param {string} description for a screen reader
 * @param {SVGElement[]} parts
 */
function step(caption, description, parts) {
  const drawing = picture("", "0 0 100 100", ...parts);
  drawing.removeAttribute("aria-hidden");
  drawing.setAttribute("role", "img");
  drawing.setAttribute("aria-label", description);
  return element("li", "", drawing, caption);
}

/**
 * A mask round that centre.
 * @param {string} colour
 * @param {number} x
 * @param {number} y
 * @param {number} width
 */
function face(colour, x, y, width, isWinking = false) {
  const height = width * MASK_ASPECT;
  const frame = shape("svg", { x: x - width / 2, y: y - height / 2, width, height });
  const drawn = mask(colour, isWinking);
  drawn.removeAttribute("class");
  frame.append(drawn);
  return frame;
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} text
 */
function bubble(x, y, text) {
  const outline = shape("path", { d: "M-22 -19h44q9 0 9 9v20q0 9 -9 9h-14l-8 11l-6 -11h-16q-9 0 -9 -9v-20q0 -9 9 -9" });
  return group(`translate(${x} ${y})`, outline, lettering(text, 0, 9, 28));
}

/**
 * @param {number} x
 * @param {number} y
 */
function card(x, y) {
  const paper = shape("rect", { x: -14, y: -19, width: 28, height: 38, rx: 4 });
  return group(`translate(${x} ${y}) rotate(-10)`, paper, lettering("12", 0, 7, 22));
}

/**
 * @param {number} x
 * @param {string} text
 */
function points(x, text) {
  return lettering(text, x, 97, 19, "var(--gold)");
}

/**
 * @param {number} fromX
 * @param {number} fromY
 * @param {number} toX
 * @param {number} toY
 */
function arrow(fromX, fromY, toX, toY) {
  const turnDeg = (Math.atan2(toY - fromY, toX - fromX) * 180) / Math.PI;
  const d = `M${-Math.hypot(toX - fromX, toY - fromY)} 0H0M-5 -4L0 0L-5 4`;
  const transform = `translate(${toX} ${toY}) rotate(${turnDeg})`;
  return shape("path", { d, transform, fill: "none", stroke: "var(--gold)", "stroke-width": 2.2 });
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
function lettering(text, x, y, size, fill = "var(--ink)") {
  const made = shape("text", { x, y, fill, "font-size": size, "text-anchor": "middle" });
  made.append(text);
  return made;
}

/**
 * @param {string} transform
 * @param {SVGElement[]} parts
 */
function group(transform, ...parts) {
  const made = shape("g", { transform, fill: "var(--ivory)" });
  made.append(...parts);
  return made;
}
