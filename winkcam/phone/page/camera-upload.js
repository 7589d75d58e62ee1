/** Sends numbered frames to the laptop, and keeps each until the laptop has answered for it. `video.py` reads them. */

import { isFinal, randomId, readJson, sleep } from "./link.js";

/** @import { EncodedFrame } from "./camera-encoder.js" */
/** @import { Link } from "./link.js" */

const CODECS = ["h264", "vp8", "mjpeg"];
const HEADER_BYTES = 42;
const MAX_FRAME_BYTES = 256_000;
const EVERY_MS = 100;
/** The laptop judges frames that are up to 7 s late, so older ones are not worth their memory. */
const KEPT_S = 8;
const BATCH_BYTES = 200_000;
/**
 * A request that was sent into an outage may hang long after it, so the first tries are short and small. If they all
 * fail, the laptop may only be slow.
 */
const QUICK = { tries: 8, timeoutMs: 1000, bytesPerMs: 100 };
const PATIENT_MS = 5000;

export class CameraUpload {
  #link;
  #onWantsKey;
  /** By this the laptop knows that the numbers have started again. */
  #page = randomId();
  #nextNumber = 0;
  /** The run of winkcam on whose clock the backlog is dated. */
  #run = "";
  /** @type {{ number: number, cameraS: number, bytes: Uint8Array<ArrayBuffer> }[]} */
  #backlog = [];

  /**
   * @param {Link} link
   * @param {() => void} onWantsKey
   */
  constructor(link, onWantsKey) {
    this.#link = link;
    this.#onWantsKey = onWantsKey;
    void this.#keepSending();
  }

  /** @param {EncodedFrame} frame */
  add(frame) {
    const { cameraS, run } = frame.stamp;
    const number = this.#nextNumber++;
    this.#backlog = run === this.#run ? this.#backlog.filter((each) => each.cameraS > cameraS - KEPT_S) : [];
    this.#run = run;
    if (frame.data.length <= MAX_FRAME_BYTES) this.#backlog.push({ number, cameraS, bytes: pack(number, frame) });
  }

  clear() {
    this.#backlog = [];
  }

  async #keepSending() {
    for (let failures = 0; ; ) {
      const beganMs = performance.now();
      const waiting = this.#backlog.length;
      const batch = this.#batch(failures ? 0 : BATCH_BYTES);
      if (batch.length) failures = (await this.#send(batch, failures < QUICK.tries)) ? 0 : failures + 1;
      if (failures || batch.length === waiting) await sleep(EVERY_MS - (performance.now() - beganMs));
    }
  }

  /**
   * The oldest frame, and as many more as fit.
   * @param {number} room in bytes
   */
  #batch(room) {
    let bytes = 0;
    return this.#backlog.flatMap((frame, at) => {
      bytes += frame.bytes.length;
      return at === 0 || bytes <= room ? [frame.bytes] : [];
    });
  }

  /**
   * @param {Uint8Array<ArrayBuffer>[]} batch
   * @param {boolean} isQuick
   */
  async #send(batch, isQuick) {
    const body = joined(batch);
    const timeoutMs = (isQuick ? QUICK.timeoutMs : PATIENT_MS) + body.length / QUICK.bytesPerMs;
    try {
      const path = `/api/upload?page=${this.#page}&run=${this.#run}`;
      const answer = await this.#link.request(path, readJson, { body, timeoutMs });
      this.#backlog = this.#backlog.filter((frame) => frame.number >= answer.next);
      if (answer.wants_key) this.#onWantsKey();
      return true;
    } catch (error) {
      if (isFinal(error)) this.clear();
      return false;
    }
  }
}

/**
 * @param {number} number
 * @param {EncodedFrame} frame
 */
function pack(number, { codec, isKey, stamp, data }) {
  const header = new DataView(new ArrayBuffer(HEADER_BYTES));
  header.setUint32(0, number, true);
  header.setUint32(4, data.length, true);
  header.setUint8(8, CODECS.indexOf(codec));
  header.setUint8(9, Number(isKey));
  for (const [at, seconds] of [stamp.cameraS, stamp.offsetS, stamp.errorS, stamp.matchedS].entries()) {
    header.setFloat64(10 + 8 * at, seconds, true);
  }
  return joined([new Uint8Array(header.buffer), data]);
}

/**
 * Not as a Blob, which a browser may keep on disk.
 * @param {Uint8Array[]} parts
 */
function joined(parts) {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
