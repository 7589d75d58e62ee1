/** The state that the laptop sends a phone. It is `PhoneView` in evening/views.py. */

/** @import { CameraState } from "./camera.js" */
/** @import { View } from "./game.js" */

/** @typedef {{ id: number, colour: string | null, name: string }} Guest one who waits for a seat has no colour */
/**
 * @typedef {object} EveningChoice
 * @property {{ do: string, guest?: number }} command
 * @property {string} label
 * @property {"primary" | "plain" | "quiet" | "on" | "off"} style the last two are a switch
 */
/**
 * @typedef {object} Told
 * @property {Guest} me
 * @property {string} title while a phone asks for a seat, the code that the table's screen shows too
 * @property {string} line
 * @property {EveningChoice[]} choices
 * @property {Guest[]} [guests]
 * @property {string} [target] the colour at whom everyone winks
 * @property {CameraState} [camera]
 * @property {boolean} [can_edit] whether the guest may change their name, or leave
 * @property {boolean} [has_lesson] whether the guest waits for their first game
 * @property {boolean} [took_over_seat]
 * @property {boolean} [has_highlights]
 */
/** @typedef {Told & { stage: "asking" | "lobby" }} LobbyState */
/** @typedef {Told & { stage: "game", game: string, view: View }} GameState */
/** @typedef {{ stage: "outside", goodbye: string } | LobbyState | GameState} State */

export {};
