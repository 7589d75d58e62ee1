/** The screens before a game: typing a name, asking for a seat, and waiting for the others. */

import { chip, mask } from "./art.js";
import { button, draw, element, flashError, nameTag } from "./dom.js";
import { Refusal, remember, remembered, sleep } from "./link.js";

/** @import { Guest, Link, LobbyState } from "./link.js" */
/** @typedef {{ seats: (Guest & { is_here: boolean })[], in_play: boolean }} Seats */

const MAX_NAME_LENGTH = 24;
const SEATS_EVERY_MS = 2000;
const SCAN = "Scan the code on the table’s screen, with your Camera app.";

/**
 * @param {Link} link
 * @param {string} why what became of the seat that this phone had, if it had one
 */
export function joinScreen(link, why) {
  const secret = location.hash.slice(1);
  const problem = element("p", "warning", why);
  problem.setAttribute("role", "alert");
  const enter = (/** @type {string} */ path, /** @type {object} */ message) =>
    link.post(path, { secret, ...message }).then(
      () => link.refresh(),
      (error) => problem.replaceChildren(error.message),
    );
  const form = nameForm((name) => enter("/api/join", { name: remember("name", name) }));
  const seats = element("div", "stack");
  const ways = element("div", "stack", form, problem, seats);
  const screen = element("div", "screen join", mask(null, true), element("h1", "", "Wink"), ways);

  // The list is fetched for as long as the screen is up.
  void (async () => {
    try {
      do {
        const answer = /** @type {Seats} */ (await link.post("/api/seats", { secret }));
        const offered = answer.seats.filter((seat) => !seat.is_here || answer.in_play || problem.textContent);
        ways.classList.toggle("seats-first", answer.in_play);
        draw(seats, offered, () => seatChoices(offered, (seat) => enter("/api/ask", { seat: seat.id })));
        await sleep(SEATS_EVERY_MS);
      } while (screen.isConnected);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      ways.replaceChildren(element("p", "warning", why), element("p", "large", SCAN));
    }
  })();
  return screen;
}

/** @param {(name: string) => void} onName */
function nameForm(onName) {
  const input = element("input", "");
  Object.assign(input, {
    value: remembered("name") ?? "",
    maxLength: MAX_NAME_LENGTH,
    autocomplete: "given-name",
    autocapitalize: "words",
    enterKeyHint: "go",
    spellcheck: false,
    dir: "auto",
  });
  const join = element("button", "primary", "Join");
  const form = element("form", "stack", element("label", "stack", "Your name", input), join);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    input.blur();
    onName(input.value);
  });
  return form;
}

/**
 * @param {Guest[]} seats
 * @param {(seat: Guest) => void} onSeat
 */
function seatChoices(seats, onSeat) {
  if (!seats.length) return [];
  const choices = seats.map((seat) => button("player", () => onSeat(seat), chip(seat.colour), nameTag(seat.name)));
  return [element("p", "muted", "Already at the table? Tap your name."), element("div", "players", ...choices)];
}

/**
 * @param {Link} link
 * @param {Guest} seat
 * @param {() => void} onLeave
 */
export function askingScreen(link, seat, onLeave) {
  return element(
    "div",
    "screen",
    mask(seat.colour),
    element("h1", "", nameTag(seat.name)),
    element("p", "large", "Ask someone to tap Allow on the table’s screen."),
    element("p", "muted", "A seat comes with its hand, so the table must agree."),
    leaveButton(link, "Cancel", onLeave),
  );
}

/**
 * @param {Link} link
 * @param {LobbyState} state
 * @param {() => void} onLeave
 */
export function waitingScreen(link, { me, guests, missing, in_play }, onLeave) {
  const waiting = missing ? `Waiting for ${missing} more.` : "The game starts on the table’s screen.";
  const tags = guests.map((guest) => element("li", "tag", chip(guest.colour), nameTag(guest.name)));
  return element(
    "div",
    "screen",
    mask(me.colour),
    element("h1", "", nameTag(me.name)),
    element("p", "large", `You are ${me.colour}. `, in_play ? "You can play in the next game." : waiting),
    element("ul", "tags", ...tags),
    leaveButton(link, "Leave, or change my name", onLeave),
  );
}

/**
 * @param {Link} link
 * @param {string} label
 * @param {() => void} onLeave
 */
function leaveButton(link, label, onLeave) {
  const leave = () => {
    onLeave();
    link.post("/api/leave", {}).catch(flashError);
  };
  return button("quiet", leave, label);
}
