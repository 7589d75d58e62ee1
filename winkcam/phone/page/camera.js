/**
 * Decides when this phone films: only while its owner agrees, the laptop wants the pictures, and the page is in front.
 *
 * The laptop's roster holds the owner's answer. A no is also kept here, so it holds at once, and without the laptop.
 */

import { CameraCapture } from "./camera-capture.js";
import { CameraEncoder } from "./camera-encoder.js";
import { CameraPanel } from "./camera-panel.js";
import { CameraUpload } from "./camera-upload.js";
import { flashError } from "./dom.js";
import { remember, remembered } from "./link.js";
import { Motion } from "./motion.js";

/** @import { Moment } from "./camera-capture.js" */
/** @import { Link } from "./link.js" */
/**
 * @typedef {object} CameraState what the laptop tells a seat
 * @property {"unasked" | "on" | "off"} choice
 * @property {boolean} in_highlights
 * @property {boolean} is_wanted whether the laptop reads this seat's pictures now
 * @property {boolean} needs_tap whether it would, once the owner has tapped Ready
 * @property {boolean} is_recorded
 * @property {string[]} codecs
 * @property {{ text: string, is_green: boolean } | null} guidance never in a game, since it follows from the face
 * @property {boolean} asks_owner whether the face before the phone may be someone else's
 * @property {number | null} aimed_s when its owner's looks were measured, while they hold
 */
/** @typedef {{ films: boolean } | { in_highlights: boolean } | { is_me: true } | { has_turned: true }} Answer */

/** A page that was left open must not go on filming after the party. */
const LAPTOP_GONE_MS = 30_000;
const REPORT_EVERY_MS = 5000;
const PROBLEMS = {
  forbidden: "The browser blocks the camera. Allow it beside the address.",
  unavailable: "The camera will not open. Close other apps that use it.",
  unreadable: "The laptop cannot read this phone’s pictures.",
};

export class PhoneCamera {
  #link;
  #upload;
  #encoder = new CameraEncoder((frame) => this.#upload.add(frame));
  #capture = new CameraCapture(
    (canvas, moment) => this.#send(canvas, moment),
    () => this.#update(),
  );
  #panel = new CameraPanel(this.#capture.video, {
    answer: (answer) => this.#answer(answer),
    retry: () => this.#retry(),
  });
  #motion = new Motion(
    () => this.#update(),
    () => this.#aimedS !== null && this.#post({ has_turned: true }),
  );
  /** @type {number | null} */
  #aimedS = null;
  /** Answers go one at a time, so that the last one given is the one that stands. */
  #answering = Promise.resolve();
  #unanswered = 0;
  #onlineMs = 0;
  #reportedMs = -Infinity;

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
    this.#upload = new CameraUpload(link, () => {
      this.#encoder.wantsKey = true;
    });
    link.listen(() => this.#update());
    document.addEventListener("visibilitychange", () => this.#update());
    setInterval(() => this.#update(), 1000); // The link says nothing while the laptop stays away.
  }

  #update() {
    const { state, isOnline } = this.#link;
    const seat = state?.stage === "outside" ? null : state;
    const told = seat?.camera ?? null;
    const isRefusedHere = told?.choice === "on" && remembered("camera") === "off";
    const camera = told && isRefusedHere ? { ...told, choice: /** @type {const} */ ("off") } : told;
    if (isRefusedHere && !this.#unanswered) this.#post({ films: false });
    if (isOnline) this.#onlineMs = performance.now();
    const aimedS = camera?.aimed_s ?? null;
    if (aimedS !== this.#aimedS) this.#motion.setHome();
    this.#aimedS = aimedS;

    const isDue = camera?.choice === "on" && camera.is_wanted && performance.now() - this.#onlineMs < LAPTOP_GONE_MS;
    this.#encoder.codecs = camera?.codecs ?? [];
    this.#setFilming(isDue && camera.codecs.length > 0 && !document.hidden);
    if (camera?.choice !== "on") this.#upload.clear();
    this.#reportFailure();

    const problem = isDue && camera.codecs.length === 0 ? "unreadable" : this.#capture.failure;
    this.#panel.show(
      camera && {
        ...camera,
        name: seat?.me.name ?? "",
        inGame: state?.stage === "game",
        isFilming: this.#capture.isOn && !problem,
        isOpening: this.#capture.isOn && !this.#capture.isOpen,
        liesFlat: this.#motion.liesFlat,
        problem: problem ? PROBLEMS[problem] : "",
      },
    );
  }

  /** @param {boolean} isOn */
  #setFilming(isOn) {
    if (isOn === this.#capture.isOn) return;
    if (isOn) return this.#capture.start();
    this.#capture.stop();
    this.#encoder.close();
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Moment} moment
   */
  #send(canvas, { ms, errorMs }) {
    const { clock } = this.#link;
    const time = clock.toLaptop(ms);
    if (!time) return;
    const [cameraS, errorS] = [ms / 1000, time.errorS + errorMs / 1000];
    const stamp = { cameraS, offsetS: time.s - cameraS, errorS, matchedS: time.matchedS, run: clock.run };
    this.#encoder.encode(canvas, stamp);
  }

  /** @param {Answer} answer */
  #answer(answer) {
    if ("films" in answer) remember("camera", answer.films ? "on" : "off");
    if ("films" in answer && answer.films) {
      this.#motion.askPermission();
      this.#report("retry"); // The seat's last phone may have used up the codecs.
    }
    this.#post(answer);
    this.#update();
  }

  /** @param {Answer} answer */
  #post(answer) {
    this.#unanswered += 1;
    this.#answering = this.#answering.then(async () => {
      await this.#link.post("/api/camera", answer).catch(flashError);
      this.#unanswered -= 1;
    });
  }

  #retry() {
    this.#capture.stop();
    this.#report("retry");
    this.#update();
  }

  /** It is repeated, since the laptop may have restarted, or got a last upload afterwards. */
  #reportFailure() {
    if (!this.#capture.failure || !this.#link.isOnline) return;
    if (performance.now() - this.#reportedMs < REPORT_EVERY_MS) return;
    this.#reportedMs = performance.now();
    this.#report("blocked");
  }

  /** @param {"blocked" | "retry"} word */
  #report(word) {
    this.#link.post(`/api/upload?camera=${word}`, {}).catch(() => {}); // Refused only once the seat is gone.
  }
}
