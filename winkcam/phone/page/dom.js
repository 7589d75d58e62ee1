/** Building the page. Text only ever enters it as text nodes, so a name cannot become markup. */

/** @typedef {Node | string | false | null | undefined} Child */

/** The second half of a double tap must not land on what the first half brought up. */
const DOUBLE_TAP_MS = 200;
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

/** @param {HTMLElement} part */
export function ignoreDoubleTap(part) {
  part.classList.add("arriving");
  setTimeout(() => part.classList.remove("arriving"), DOUBLE_TAP_MS);
}

let lasting = "";
let noticeTimer = 0;

/**
 * Say something for a few seconds.
 * @param {string} text
 */
export function flash(text) {
  clearTimeout(noticeTimer);
  showNotice(text);
  noticeTimer = setTimeout(() => showNotice(lasting), NOTICE_MS);
}

/**
 * Say something until it is unsaid with "".
 * @param {string} text
 */
export function warn(text) {
  if (text !== lasting) showNotice(text);
  lasting = text;
}

/** @param {unknown} error */
export function flashError(error) {
  flash(error instanceof Error ? error.message : String(error));
}

/** @param {string} text */
function showNotice(text) {
  const notice = byId("notice");
  notice.textContent = text;
  notice.hidden = !text;
}

/** @param {Child[]} children */
function present(children) {
  return children.flatMap((child) => (child ? [child] : []));
}
