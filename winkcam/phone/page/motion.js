/** Notices by its motion sensors that the phone lies flat, or now faces another way. Neither follows from a face. */

/** A phone that leans on a glass, or is read in the hand, is steeper than this. */
const FLAT_DEG = 15;
/** Under half the turn from one chair to the next at a table of eight. Smaller moves are left to the picture. */
const TURNED_DEG = 20;
/** A phone that has stayed within `STILL_DEG` for this long has been put down. */
const RESTS_MS = 1000;
const STILL_DEG = 2;
/** A gyroscope's heading drifts by itself. A hand turns a phone much faster than this. */
const DRIFT_DEG_PER_S = 0.2;

export class Motion {
  liesFlat = false;
  /** @type {{ headingDeg: number, slopeDeg: number, ms: number } | null} how it stood when it last moved */
  #pose = null;
  /** @type {number | null} its heading when the looks were measured, with the drift since */
  #homeDeg = null;
  #timer = 0;

  /**
   * @param {() => void} onChange called when `liesFlat` may have changed
   * @param {() => void} onTurned called when it has been put down facing another way than before
   */
  constructor(onChange, onTurned) {
    addEventListener("deviceorientation", ({ alpha, beta, gamma }) => {
      if (beta === null || gamma === null || !this.#moveTo(poseOf(alpha ?? 0, beta, gamma))) return;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => {
        if (this.#comeToRest()) onTurned();
        onChange();
      }, RESTS_MS);
    });
  }

  /** Take the way that it faces now for the right one. */
  setHome() {
    this.#homeDeg = this.liesFlat ? null : (this.#pose?.headingDeg ?? null);
  }

  /** Ask for the sensors, as iOS requires. Call it in a tap's handler. A guest may refuse, and still be filmed. */
  askPermission() {
    const events = /** @type {{ requestPermission?: () => Promise<string> }} */ (globalThis.DeviceOrientationEvent);
    events?.requestPermission?.().catch(() => {});
  }

  /**
   * Returns whether that is a move.
   * @param {{ headingDeg: number, slopeDeg: number }} pose
   */
  #moveTo(pose) {
    const [last, ms] = [this.#pose, performance.now()];
    if (last) {
      // A flat phone's heading is only noise.
      const turnDeg = pose.slopeDeg < FLAT_DEG ? 0 : turnBetween(last.headingDeg, pose.headingDeg);
      if (Math.hypot(turnDeg, pose.slopeDeg - last.slopeDeg) < STILL_DEG) return false;
      const isDrift = Math.abs(turnDeg) < Math.min((DRIFT_DEG_PER_S * (ms - last.ms)) / 1000, 2 * STILL_DEG);
      if (isDrift && this.#homeDeg !== null) this.#homeDeg += turnDeg;
    }
    this.#pose = { ...pose, ms };
    return true;
  }

  /** Returns whether it has been turned. */
  #comeToRest() {
    if (!this.#pose) return false;
    this.liesFlat = this.#pose.slopeDeg < FLAT_DEG;
    if (this.liesFlat) return false;
    this.#homeDeg ??= this.#pose.headingDeg;
    const isTurned = Math.abs(turnBetween(this.#homeDeg, this.#pose.headingDeg)) > TURNED_DEG;
    if (isTurned) this.setHome();
    return isTurned;
  }
}

/**
 * Which way the screen faces, and how steeply it stands. `alpha` alone jumps about when a phone is upright.
 * @param {number} alpha
 * @param {number} beta
 * @param {number} gamma
 */
function poseOf(alpha, beta, gamma) {
  const { sin, cos, PI } = Math;
  const [b, g] = [(beta * PI) / 180, (gamma * PI) / 180];
  const headingDeg = alpha + (Math.atan2(sin(g), sin(b) * cos(g)) * 180) / PI;
  return { headingDeg, slopeDeg: (Math.acos(Math.abs(cos(b) * cos(g))) * 180) / PI };
}

/**
 * The shortest turn, from -180 to 180.
 * @param {number} fromDeg
 * @param {number} toDeg
 */
function turnBetween(fromDeg, toDeg) {
  return toDeg - fromDeg - 360 * Math.round((toDeg - fromDeg) / 360);
}
