/** Building the page. Text only ever enters it as text nodes, so a name cannot become markup. */

import { Refusal } from "./link.js";

/** @typedef {Node | string | false | null | undefined} Child */

/** Nobody can have meant a button that appeared less than this long ago. */
const ARRIVING_MS = 250;
/** A second tap on the same spot can come this long after the first, or after its answer if that was slow. */
const SECOND_TAP_MS = 900;
const SLOW_ANSWER_MS = 4000;
const FINGER_PX = 12;
const NOTICE_MS = 4000;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...present(children));
  return made;
}

/**
 * @param {string} classes
 * @param {(event: Event) => void} onTap
 * @param {Child[]} children
 */
export function button(classes, onTap, ...children) {
  const made = element("button", classes, ...children);
  made.type = "button";
  made.addEventListener("click", onTap);
  return made;
}

/**
 * A name, kept from reordering the words around it, and cut short where there is no room.
 * @param {string} name
 */
export function nameTag(name) {
  return element("bdi", "name", name);
}

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}`);
  return found;
}

/** @type {WeakMap<HTMLElement, string>} */
const drawnFrom = new WeakMap();

/**
 * Fill a part of the page, unless it was last drawn from the same data: a button replaced under a finger loses its tap.
 * @param {HTMLElement} part
 * @param {unknown} data all that `build` depends on
 * @param {() => Child[]} build
 * @returns {boolean} whether it was drawn
 */
export function draw(part, data, build) {
  const key = JSON.stringify(data);
  if (drawnFrom.get(part) === key) return false;
  drawnFrom.set(part, key);
  part.replaceChildren(...present(build()));
  return true;
}

/** @type {{ x: number, y: number, ms: number } | null} */
let lastTap = null;
addEventListener(
  "pointerdown",
  (event) => {
    lastTap = { x: event.clientX, y: event.clientY, ms: performance.now() };
  },
  true,
);

/**
 * Keep buttons that have just been drawn from taking taps: all of them briefly, and longer those under the last tap.
 * @param {HTMLElement} part
 */
export function ignoreDoubleTap(part) {
  const tap = lastTap && performance.now() - lastTap.ms < SLOW_ANSWER_MS ? lastTap : null;
  for (const each of part.querySelectorAll("button")) {
    const box = each.getBoundingClientRect();
    const across = tap ? Math.max(box.left - tap.x, tap.x - box.right) : Infinity;
    const down = tap ? Math.max(box.top - tap.y, tap.y - box.bottom) : Infinity;
    each.classList.add("arriving");
    setTimeout(
      () => each.classList.remove("arriving"),
      Math.max(across, down) < FINGER_PX ? SECOND_TAP_MS : ARRIVING_MS,
    );
  }
}

const notices = { passing: "", lasting: "" };
let noticeTimer = 0;

/**
 * Say something for a few seconds.
 * @param {string} text
 */
export function flash(text) {
  clearTimeout(noticeTimer);
  notices.passing = text;
  showNotice();
  if (text) noticeTimer = setTimeout(() => flash(""), NOTICE_MS);
}

/**
 * Say something until it is unsaid with "". It does not cut a `flash` short.
 * @param {string} text
 */
export function warn(text) {
  notices.lasting = text;
  showNotice();
}

/**
 * Say why a request failed. Only the laptop's refusals are worded for a player.
 * @param {unknown} error
 */
export function flashError(error) {
  flash(error instanceof Refusal ? error.message : "The laptop did not answer. Try again.");
}

function showNotice() {
  const notice = byId("notice");
  const text = notices.passing || notices.lasting;
  if (notice.textContent !== text) notice.textContent = text;
  notice.hidden = !text;
}

/** @param {Child[]} children */
function present(children) {
  return children.flatMap((child) => (child ? [child] : []));
}
