/**
 * This phone as its owner's camera: asking them, the preview, and filming out of sight.
 *
 * The laptop's `camera` topic is there while it wants this seat's pictures. In a game it holds no guidance, and the
 * video lies behind the page, so nothing on the screen follows from what a face does.
 */

import { CameraCapture } from "./camera-capture.js";
import { CameraEncoder } from "./camera-encoder.js";
import { CameraUpload } from "./camera-upload.js";
import { button, byId, draw, element } from "./dom.js";
import { remember, remembered } from "./link.js";

/** @import { Moment } from "./camera-capture.js" */
/** @import { Link } from "./link.js" */
/** @typedef {{ text: string, shows_preview: boolean, is_green: boolean }} Guidance */
/** @typedef {{ codecs: string[], is_recorded: boolean, guidance: Guidance | null }} Topic */
/** @typedef {{ agrees: boolean, toRecording: boolean, atMs: number }} Consent */

/** An answer holds for one evening. */
const CONSENT_MS = 12 * 3600 * 1000;
/** The first trip after a sleep may have begun before it. The next ones give that away. */
const LEAST_TRIPS = 3;
/** A page that was left open must not go on filming after the party. */
const LAPTOP_GONE_MS = 30_000;
const REPORT_EVERY_MS = 5000;
const SLOW_FPS = 18;
const WHERE = "The pictures go only to the laptop on this table, without sound.";
const KEPT = "During a game it records your face, for disputes and the replay. That stays on the laptop.";
const NOT_KEPT = "It holds your face in memory during a game, for disputes, and saves no picture.";
const PROP_ME = "Prop me against a glass, so that you see your whole face here.";
const UNREADABLE = "The laptop cannot read this phone’s pictures.";
const FORBIDDEN = "The browser does not allow the camera. Allow it in this site’s settings, beside the address.";
const UNAVAILABLE = "The camera cannot be opened. Close other apps that use it, or scan again with the Camera app.";

export class PhoneCamera {
  #link;
  #upload;
  #encoder = new CameraEncoder((frame) => this.#upload.add(frame));
  #capture = new CameraCapture(
    (canvas, moment) => this.#send(canvas, moment),
    (error) => this.#noteFailure(error),
  );
  #slot = byId("slot");
  #words = element("div", "stack");
  #buttons = element("div", "row");
  /** @type {Consent | null} */
  #consent = JSON.parse(remembered("camera") ?? "null");
  #isFilming = false;
  /** Why the browser gives no camera. */
  #failure = "";
  /** In a game a problem is said until it is waved away, and the preview is shown only when it was just asked for. */
  #isWavedAway = false;
  #isAiming = false;
  #reported = "";
  #onlineMs = 0;

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
    this.#upload = new CameraUpload(link, () => {
      this.#encoder.wantsKey = true;
    });
    this.#slot.append(this.#capture.video, this.#words, this.#buttons);
    link.listen(() => this.#update());
    // The frame rate changes, and time passes, without a word from the link.
    setInterval(() => this.#update(), 1000);
  }

  get #topic() {
    const { state } = this.#link;
    return /** @type {Topic | undefined} */ (state && "topics" in state ? state.topics.camera : undefined);
  }

  /**
   * Null if they have yet to be asked. A yes to a game that keeps nothing is none to a recording.
   * @param {Topic} topic
   */
  #agrees(topic) {
    const consent = this.#consent;
    const isOld = !consent || (!this.#isFilming && Date.now() - consent.atMs > CONSENT_MS);
    return isOld || (consent.agrees && topic.is_recorded && !consent.toRecording) ? null : consent.agrees;
  }

  #update() {
    const topic = this.#topic;
    const agrees = topic && this.#agrees(topic);
    this.#encoder.codecs = topic?.codecs ?? [];
    if (this.#link.isOnline) this.#onlineMs = performance.now();
    const hasLaptop = performance.now() - this.#onlineMs < LAPTOP_GONE_MS;
    this.#film(Boolean(agrees) && hasLaptop && !this.#failure && this.#encoder.codecs.length > 0);
    this.#report(agrees === false ? "declined" : agrees && this.#failure ? "blocked" : "");
    const look = topic ? this.#show(topic) : "none";
    this.#slot.hidden = look === "none";
    document.body.dataset.camera = look;
  }

  /** @param {boolean} isFilming */
  #film(isFilming) {
    if (isFilming === this.#isFilming) return;
    this.#isFilming = isFilming;
    if (isFilming) return void this.#capture.start();
    this.#capture.stop();
    this.#encoder.close();
    this.#upload.clear();
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Moment} moment
   */
  #send(canvas, { ms, errorMs }) {
    const { clock } = this.#link;
    const time = clock.tripCount >= LEAST_TRIPS && clock.toLaptop(ms);
    if (!time) return;
    const [cameraS, errorS] = [ms / 1000, time.errorS + errorMs / 1000];
    this.#encoder.encode(canvas, {
      cameraS,
      offsetS: time.s - cameraS,
      errorS,
      matchedS: time.matchedS,
      run: clock.run,
    });
  }

  /** @param {unknown} error */
  #noteFailure(error) {
    this.#failure = error instanceof DOMException && error.name === "NotAllowedError" ? FORBIDDEN : UNAVAILABLE;
    this.#update();
  }

  /**
   * Tell the laptop why no pictures come, and keep telling it: it may have restarted, or got a last upload afterwards.
   * @param {string} why
   */
  #report(why) {
    const report = why && this.#link.isOnline ? `${why} ${Math.floor(performance.now() / REPORT_EVERY_MS)}` : "";
    if (report && report !== this.#reported) this.#tell(why);
    this.#reported = report;
  }

  /** @param {string} word */
  #tell(word) {
    this.#link.post(`/api/upload?camera=${word}`, {}).catch(() => {}); // Refused only once the seat is gone.
  }

  /**
   * @param {Topic} topic
   * @returns {"none" | "unseen" | "note" | "panel" | "preview" | "green"} how the style sheet lays the slot out
   */
  #show(topic) {
    const inGame = this.#link.state?.stage === "game";
    const agrees = this.#agrees(topic);
    const problem = this.#failure || (topic.codecs.length ? "" : UNREADABLE);
    const [turnOn, turnOff] = [() => this.#answer(true, topic), () => this.#answer(false, topic)];
    this.#isAiming &&= inGame;
    this.#isWavedAway &&= inGame;
    if (agrees === null) {
      const words = [`Its camera lets the referee see you wink. ${WHERE}`, topic.is_recorded ? KEPT : NOT_KEPT];
      this.#draw("May this phone film you?", words, { "Use the camera": turnOn, "No camera": turnOff });
      return "panel";
    }
    if (inGame && (!agrees || (problem && this.#isWavedAway))) return "none";
    if (!agrees) {
      this.#draw("", ["No camera: the referee cannot clear you."], { "Camera…": () => this.#askAgain() });
      return "note";
    }
    if (problem) {
      const without = inGame ? () => this.#waveAway() : turnOff;
      this.#draw("", [problem], { "Try again": () => this.#retry(), "No camera": without });
      return "panel";
    }
    if (this.#isAiming) {
      this.#draw("", [PROP_ME], { Done: () => this.#waveAway() });
      return "preview";
    }
    return this.#showGuidance(inGame ? null : topic.guidance, turnOff);
  }

  /**
   * @param {Guidance | null} guidance
   * @param {() => void} turnOff
   */
  #showGuidance(guidance, turnOff) {
    if (!guidance) {
      this.#draw("", [], {});
      return "unseen";
    }
    if (!guidance.shows_preview) {
      this.#draw(guidance.text, [], {});
      return "panel";
    }
    this.#draw("", [guidance.text, this.#slowness()], { "Turn the camera off": turnOff });
    return guidance.is_green ? "green" : "preview";
  }

  #slowness() {
    const { presented, taken } = this.#capture.rate;
    if (taken >= SLOW_FPS || taken === 0) return "";
    return presented < SLOW_FPS
      ? "The camera is slow. Add light, and turn off Low Power Mode."
      : "This phone is busy or hot.";
  }

  /**
   * @param {string} title
   * @param {string[]} lines
   * @param {Record<string, () => void>} actions by label; of two, the first is the main one
   */
  #draw(title, lines, actions) {
    draw(this.#words, [title, lines], () => [
      title && element("h2", "mine", title),
      ...lines.map((line, at) => line && element("p", at ? "muted" : "", line)),
    ]);
    draw(this.#buttons, [Object.keys(actions), this.#link.state?.stage, this.#topic?.is_recorded], () =>
      Object.entries(actions).map(([label, act], at, all) =>
        button(!at && all.length > 1 ? "primary" : "quiet", act, label),
      ),
    );
  }

  /**
   * @param {boolean} agrees
   * @param {Topic} topic
   */
  #answer(agrees, topic) {
    this.#setConsent({ agrees, toRecording: topic.is_recorded, atMs: Date.now() });
    this.#failure = "";
    this.#isAiming = agrees;
    this.#update();
  }

  #askAgain() {
    this.#setConsent(null);
    this.#update();
  }

  /** @param {Consent | null} consent */
  #setConsent(consent) {
    this.#consent = consent;
    remember("camera", JSON.stringify(consent));
  }

  #retry() {
    this.#failure = "";
    this.#tell("retry");
    this.#update();
  }

  #waveAway() {
    this.#isWavedAway = !this.#isFilming;
    this.#isAiming = false;
    this.#update();
  }
}
