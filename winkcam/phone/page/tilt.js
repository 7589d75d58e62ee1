/** Notices by its motion sensors that the phone lies flat. A neighbour may see the warning: it follows from no face. */

/** A phone that leans on a glass, or is read in the hand, is steeper than this. */
const FLAT_DEG = 15;
/** A phone that is only being moved passes through the flat in less time. */
const LIES_MS = 1000;

export class Tilt {
  liesFlat = false;
  #timer = 0;

  /** @param {() => void} onChange */
  constructor(onChange) {
    const set = (/** @type {boolean} */ liesFlat) => {
      if (liesFlat === this.liesFlat) return;
      this.liesFlat = liesFlat;
      onChange();
    };
    addEventListener("deviceorientation", ({ beta, gamma }) => {
      if (beta !== null && gamma !== null && Math.abs(cos(beta) * cos(gamma)) > cos(FLAT_DEG)) {
        this.#timer ||= setTimeout(() => set(true), LIES_MS);
      } else {
        clearTimeout(this.#timer);
        this.#timer = 0;
        set(false);
      }
    });
  }

  /** Ask for the sensors, as iOS requires. Call it in a tap's handler. A guest who refuses only loses the warning. */
  askPermission() {
    const events = /** @type {{ requestPermission?: () => Promise<string> }} */ (globalThis.DeviceOrientationEvent);
    events?.requestPermission?.().catch(() => {});
  }
}

/** @param {number} degrees */
function cos(degrees) {
  return Math.cos((degrees * Math.PI) / 180);
}
