/**
 * Draws the camera's part of the page: a bar that says whether the phone films, and under it a panel.
 *
 * Outside a game the panel opens by itself, for the question and for the preview. In a game it opens only at its
 * owner's tap, so nothing on the screen follows from what a face does.
 */

import { button, byId, draw, element, ignoreDoubleTap } from "./dom.js";

/** @import { Answer, CameraState } from "./camera.js" */
/**
 * @typedef {object} Here what only this phone knows
 * @property {string} name
 * @property {boolean} inGame
 * @property {boolean} isFilming
 * @property {boolean} isOpening whether the camera has been asked for, and has not answered yet
 * @property {boolean} liesFlat
 * @property {string} problem
 */
/** @typedef {CameraState & Here} Shown */
/** @typedef {{ answer: (answer: Answer) => void, retry: () => void }} Actions */
/** @typedef {"none" | "bar" | "question" | "preview"} Layout the body's `data-camera`, for the style sheet */

/** A preview that its owner has opened closes again, since it shows their face to the neighbours. */
const AIM_MS = 30_000;
const QUESTION = "May this phone film you?";
const WHY = "The laptop watches for your winks, without sound. With no camera, it cannot clear you in a dispute.";
const SAVED = "It saves video of your face. The table sees you in replays, and every player can keep the highlights.";
const NOT_SAVED = "It saves no video. The table sees you in replays.";
const NO_CAMERA = "No camera: the referee cannot clear you";
const RESTING = "Not filming until the next game";
const UNTIL_READY = "Not filming until you tap Ready";
const OPENING = "Opening the camera. Allow it, if asked.";
const LIES_FLAT = "Filming, but lying flat. Prop it up!";
const PROP_UP = "Prop the phone against a glass, so that your whole face shows.";

export class CameraPanel {
  #slot = byId("slot");
  #bar = element("div", "camera-bar");
  #words = element("div", "camera-words");
  #controls = element("div", "camera-controls");
  #actions;
  /** @type {Shown | null} */
  #shown = null;
  /** @type {"question" | "preview" | null} what the owner has asked to see */
  #opened = null;
  #aimTimer = 0;

  /**
   * @param {HTMLVideoElement} video it stays in one place, since a video that is moved stops playing
   * @param {Actions} actions
   */
  constructor(video, actions) {
    this.#actions = actions;
    this.#slot.append(this.#bar, video, this.#words, this.#controls);
  }

  /** @param {Shown | null} shown null without a seat */
  show(shown) {
    if (shown?.inGame !== this.#shown?.inGame) this.#opened = null;
    this.#shown = shown;
    const layout = shown ? this.#layout(shown) : "none";
    const { dataset } = document.body;
    if (dataset.camera === "question" && layout !== "question") ignoreDoubleTap(document.body);
    dataset.camera = layout;
    this.#slot.hidden = !shown;
    if (!shown) return;
    this.#slot.className = layout === "preview" && shown.guidance ? (shown.guidance.is_green ? "green" : "amber") : "";
    this.#drawBar(shown, layout);
    if (layout === "question") this.#drawQuestion(shown);
    else if (layout === "preview") this.#drawPreview(shown);
  }

  /**
   * @param {Shown} shown
   * @returns {Layout}
   */
  #layout({ choice, inGame, isFilming, guidance }) {
    if (this.#opened === "question" || (choice === "unasked" && !inGame)) return "question";
    return isFilming && (this.#opened === "preview" || guidance) ? "preview" : "bar";
  }

  /**
   * @param {Shown} shown
   * @param {Layout} layout
   */
  #drawBar({ name, choice, isFilming, isOpening, liesFlat, is_wanted, needs_tap, problem, asks_owner }, layout) {
    /** @type {Record<string, () => void>} by label */
    const buttons = {};
    let text = isFilming ? "Filming you" : "Not filming";
    if (problem) {
      text = problem;
      buttons["Try again"] = this.#actions.retry;
    } else if (isOpening) {
      text = OPENING;
    } else if (isFilming && liesFlat) {
      text = LIES_FLAT;
    } else if (isFilming && asks_owner) {
      text = `Filming. Is this still you, ${name}?`;
      buttons["It’s me"] = () => this.#actions.answer({ is_me: true });
    } else if (layout === "bar" && isFilming) {
      buttons.Aim = () => this.#open("preview");
    } else if (layout === "bar") {
      text = { unasked: QUESTION, off: NO_CAMERA, on: is_wanted ? text : needs_tap ? UNTIL_READY : RESTING }[choice];
      buttons["Camera…"] = () => this.#open("question");
    }
    if (isFilming || problem) buttons["Turn off"] = () => this.#choose(false);

    this.#bar.classList.toggle("filming", isFilming);
    this.#bar.classList.toggle("troubled", Boolean(problem));
    const needsOwner = Boolean(problem) || (isFilming && (asks_owner || liesFlat));
    this.#bar.classList.toggle("asking", needsOwner || text === QUESTION);
    draw(this.#bar, [text, Object.keys(buttons)], () => [
      Object.assign(element("p", "", text), { role: "status" }),
      ...Object.entries(buttons).map(([label, act]) => button("", act, element("span", "", label))),
    ]);
  }

  /** @param {Shown} shown */
  #drawQuestion({ is_recorded, in_highlights }) {
    draw(this.#words, ["question", is_recorded], () => [
      element("h2", "", QUESTION),
      element("p", "", WHY),
      element("p", "", is_recorded ? SAVED : NOT_SAVED),
    ]);
    draw(this.#controls, ["question", in_highlights, is_recorded], () => [
      this.#highlightsBox(in_highlights, is_recorded),
      button("primary", () => this.#choose(true), "Use the camera"),
      button("", () => this.#choose(false), "No camera"),
    ]);
  }

  /** @param {Shown} shown */
  #drawPreview({ guidance, in_highlights, is_recorded }) {
    draw(this.#words, ["preview", guidance?.text], () => [element("p", "", guidance?.text ?? PROP_UP)]);
    draw(this.#controls, ["preview", in_highlights, is_recorded, Boolean(guidance)], () => [
      this.#highlightsBox(in_highlights, is_recorded),
      !guidance && button("", () => this.#open(null), "Done"),
    ]);
  }

  /**
   * Without a recording nobody can keep anything, but the finale still shows faces.
   * @param {boolean} inHighlights
   * @param {boolean} isRecorded
   */
  #highlightsBox(inHighlights, isRecorded) {
    const box = Object.assign(element("input", ""), { type: "checkbox", checked: !inHighlights });
    box.addEventListener("click", (event) => {
      event.preventDefault(); // The tick comes from the laptop, once it has stored the answer.
      this.#actions.answer({ in_highlights: !inHighlights });
    });
    return element("label", "", box, `Leave me out of the ${isRecorded ? "highlights" : "finale"}`);
  }

  /** @param {boolean} films */
  #choose(films) {
    const wasOff = this.#shown?.choice !== "on";
    this.#actions.answer({ films });
    this.#open(films && wasOff && this.#shown?.inGame ? "preview" : null);
  }

  /** @param {"question" | "preview" | null} panel */
  #open(panel) {
    clearTimeout(this.#aimTimer);
    if (panel === "preview") this.#aimTimer = setTimeout(() => this.#open(null), AIM_MS);
    this.#opened = panel;
    this.show(this.#shown);
  }
}
