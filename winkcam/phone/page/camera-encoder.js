/**
 * Pictures to encoded frames, by the best codec that both this browser and the laptop can manage.
 *
 * What an encoder says that it supports is not to be relied on, so each is judged by what comes out of it: here, and
 * again on the laptop, which strikes from its list any codec that it cannot decode.
 */

import { FPS } from "./camera-capture.js";

/** @typedef {{ cameraS: number, offsetS: number, errorS: number, matchedS: number, run: string }} Stamp */
/** @typedef {{ codec: string, isKey: boolean, stamp: Stamp, data: Uint8Array<ArrayBuffer> }} EncodedFrame */

/**
 * Baseline H.264 has no frames that wait for later ones, and in Annex B each key frame carries its own parameters.
 * @type {Record<string, Pick<VideoEncoderConfig, "codec" | "avc">>}
 */
const CONFIGS = { h264: { codec: "avc1.42001f", avc: { format: "annexb" } }, vp8: { codec: "vp8" } };
const BITRATE = 700_000;
const JPEG_QUALITY = 0.7;
/** After a loss the laptop sees nothing until a key frame. It asks for one, but cannot while the Wi-Fi is down. */
const KEY_EVERY_S = 2;
const KEY_AT_MOST_EVERY_S = 0.5;
/** An encoder that is this far behind is given no more, and one that has swallowed this many is broken. */
const MOST_QUEUED = 6;
const MOST_UNANSWERED = 3 * FPS;
/** Hardware encoders may round a timestamp. */
const SAME_TIME_US = 2000;
/** One that has given this many frames does work. It may fail later, as when the system takes it back in a sleep. */
const PROVEN_FRAMES = 2 * FPS;

export class CameraEncoder {
  /** @type {string[]} those that the laptop allows, best first */
  codecs = [];
  wantsKey = false;
  #onFrame;
  /** @type {Set<string>} */
  #failed = new Set();
  /** @type {{ encoder: VideoEncoder, setting: string, pending: Stamp[], given: number, skipped: number } | null} */
  #open = null;
  #keyS = -Infinity;

  /** @param {(frame: EncodedFrame) => void} onFrame */
  constructor(onFrame) {
    this.#onFrame = onFrame;
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Stamp} stamp
   */
  encode(canvas, stamp) {
    const codec = this.codecs.find((each) => !this.#failed.has(each));
    if (codec === "mjpeg") {
      this.close();
      this.#onFrame({ codec, isKey: true, stamp, data: jpegOf(canvas) });
    } else if (codec) {
      try {
        this.#encodeVideo(codec, canvas, stamp);
      } catch {
        this.#fail(codec);
      }
    }
  }

  close() {
    if (this.#open && this.#open.encoder.state !== "closed") this.#open.encoder.close();
    this.#open = null;
  }

  /**
   * @param {string} codec
   * @param {HTMLCanvasElement} canvas
   * @param {Stamp} stamp
   */
  #encodeVideo(codec, canvas, stamp) {
    const setting = `${codec} ${canvas.width} ${canvas.height}`;
    const open = this.#open?.setting === setting ? this.#open : this.#start(codec, canvas, setting);
    if (open.pending.length + open.skipped > MOST_UNANSWERED) throw new Error("The encoder gives nothing");
    if (open.encoder.encodeQueueSize > MOST_QUEUED) {
      open.skipped += 1;
      return;
    }
    const keyFrame = stamp.cameraS - this.#keyS >= (this.wantsKey ? KEY_AT_MOST_EVERY_S : KEY_EVERY_S);
    if (keyFrame) [this.#keyS, this.wantsKey] = [stamp.cameraS, false];
    const frame = new VideoFrame(canvas, { timestamp: microseconds(stamp) });
    try {
      open.pending.push(stamp);
      open.encoder.encode(frame, { keyFrame });
    } finally {
      frame.close();
    }
  }

  /**
   * @param {string} codec
   * @param {HTMLCanvasElement} canvas
   * @param {string} setting
   */
  #start(codec, { width, height }, setting) {
    this.close();
    const config = CONFIGS[codec];
    if (!config) throw new Error("The codec is unknown");
    const encoder = new VideoEncoder({
      output: (chunk) => this.#open?.encoder === encoder && this.#give(codec, chunk),
      error: () => this.#open?.encoder === encoder && this.#fail(codec),
    });
    this.#open = { encoder, setting, pending: [], given: 0, skipped: 0 };
    this.#keyS = -Infinity;
    // Safari's gives nothing without a bitrate and a frame rate.
    encoder.configure({ ...config, width, height, bitrate: BITRATE, framerate: FPS, latencyMode: "realtime" });
    return this.#open;
  }

  /**
   * An encoder may drop frames, so a chunk finds its stamp by time and not by turn.
   * @param {string} codec
   * @param {EncodedVideoChunk} chunk
   */
  #give(codec, chunk) {
    const open = this.#open;
    const at = open?.pending.findIndex((each) => Math.abs(microseconds(each) - chunk.timestamp) < SAME_TIME_US) ?? -1;
    const stamp = open?.pending.splice(0, at + 1).pop();
    if (!open || !stamp) return this.#fail(codec);
    open.given += 1;
    open.skipped = 0;
    if (chunk.byteLength === 0) return;
    const data = new Uint8Array(chunk.byteLength);
    chunk.copyTo(data);
    this.#onFrame({ codec, isKey: chunk.type === "key", stamp, data });
  }

  /** @param {string} codec */
  #fail(codec) {
    if ((this.#open?.given ?? 0) < PROVEN_FRAMES) this.#failed.add(codec);
    this.close();
  }
}

/** @param {Stamp} stamp */
function microseconds(stamp) {
  return Math.round(stamp.cameraS * 1e6);
}

/**
 * Not by `toBlob`, which waits for the browser to be idle and may finish out of turn.
 * @param {HTMLCanvasElement} canvas
 */
function jpegOf(canvas) {
  const text = atob(canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1] ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at += 1) bytes[at] = text.charCodeAt(at);
  return bytes;
}
