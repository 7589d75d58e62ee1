/**
 * All that a phone shows of its owner's hand: the glance after a call, and Peek.
 *
 * A neighbour sees the screen, and the others see its light on a face. So it is dim, has no colour, and has the same
 * shape whatever the answer: "have" and "lack" stand in four cells of one width.
 */

import { element, nameTag } from "./dom.js";

/** @import { View } from "./game.js" */

/**
 * Whether the card that has just been called is this player's.
 * @param {View} view
 * @param {number} card
 */
export function glance(view, card) {
  const seeker = view.players.find((player) => player.chip === card);
  return [
    element("p", "", nameTag(seeker?.name ?? "")),
    element("p", "called", cardNumber(card)),
    element("p", "answer", "you", inCells(answer(view, card)), "it"),
  ];
}

/**
 * The hand, and the answer for every card that the others seek.
 * @param {View} view
 */
export function peek(view) {
  const held = (view.hand ?? []).map((card) =>
    element(view.crowd[card - 1] === "active" ? "span" : "s", "card", cardNumber(card)),
  );
  const sought = view.players.map(
    ({ colour, name, chip }) =>
      chip !== null &&
      colour !== view.me &&
      element("li", "", nameTag(name), cardNumber(chip), inCells(answer(view, chip))),
  );
  return [element("ul", "sought", ...sought), element("div", "cards", ...held)];
}

/** @param {number} card */
export function cardNumber(card) {
  return element("span", /^[69]+$/.test(String(card)) ? "number underlined" : "number", String(card));
}

/**
 * @param {View} view
 * @param {number} card
 */
function answer(view, card) {
  if (view.players.some((player) => player.colour === view.me && player.chip === card)) return "seek";
  return view.hand?.includes(card) ? "have" : "lack";
}

/** @param {string} word */
function inCells(word) {
  const made = element("span", "cells", ...Array.from(word, (letter) => element("span", "", letter)));
  made.setAttribute("role", "img");
  made.setAttribute("aria-label", word);
  return made;
}
