/**
 * The front camera's pictures, each upright on a canvas and with the time at which it was taken.
 *
 * A camera's raw frames lie as its sensor does, so they are drawn from a playing video. A picture is never handed on
 * twice: an old one under a new time would tell the referee that nothing had happened.
 */

/**
 * @typedef {object} Moment by `performance.now()`
 * @property {number} ms
 * @property {number} errorMs either way
 */

export const FPS = 30;
/** A propped phone's face is then about 200 px high. More shows the eyes no better, and costs the laptop time. */
const LONG_SIDE_PX = 512;
/** Every camera has this mode. Asked for another, some crop their picture. */
const COMMON_SIZE = { width: 640, height: 480 };
/** How long before its stamp a picture may have been taken. Safari stamps it on arrival, and Firefox not at all. */
const DELAY_MS = { stamped: 120, unstamped: 200 };
/** The video may move on by a frame between the stamp and the drawing. */
const FRAME_MS = 1000 / FPS;
/** A faster camera is thinned out, with slack for one that is merely uneven. */
const BURST_MS = 100;
const LEAST_STEP_MS = 5;
/** When the frame callback has been silent for this long, the video is looked at by a timer. */
const SILENT_MS = 150;
/** With no new picture for this long, the camera is opened again. */
const STALLED_MS = 5000;
const THUMBNAIL_PX = 24;
/** Another app, or a call, may hold the camera for a while. */
const REOPEN_MS = 2000;

export class CameraCapture {
  video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, autoplay: true });
  /** From `start` to `stop`, whether or not the camera can be had. */
  isOn = false;
  /** @type {"forbidden" | "unavailable" | null} why the browser gives no camera */
  failure = null;
  #canvas = document.createElement("canvas");
  #pen = this.#canvas.getContext("2d", { alpha: false });
  #thumbnail = Object.assign(document.createElement("canvas"), { width: THUMBNAIL_PX, height: THUMBNAIL_PX });
  #lastThumbnail = "";
  #onPicture;
  #onChange;
  /** @type {MediaStream | null} */
  #stream = null;
  /** Counts the openings and closings, so that a camera which is granted after a stop is let go again. */
  #turn = 0;
  #timer = 0;
  #callback = 0;
  #calledMs = 0;
  #aliveMs = 0;
  #lastMs = 0;
  #dueMs = 0;
  #presented = 0;

  /**
   * @param {(canvas: HTMLCanvasElement, moment: Moment) => void} onPicture
   * @param {() => void} onChange called when `failure` has changed
   */
  constructor(onPicture, onChange) {
    this.#onPicture = onPicture;
    this.#onChange = onChange;
  }

  start() {
    this.isOn = true;
    void this.#open();
  }

  /** False while the browser asks for permission, which an iPhone does again after a minute's rest. */
  get isOpen() {
    return this.#stream !== null;
  }

  stop() {
    this.isOn = false;
    this.failure = null;
    this.#close();
  }

  async #open() {
    this.#close();
    const turn = this.#turn;
    try {
      // Phones take these as the sensor's sides, and turn the picture afterwards.
      const wish = { facingMode: "user", ...COMMON_SIZE, frameRate: FPS };
      const stream = await navigator.mediaDevices.getUserMedia({ video: wish, audio: false });
      if (turn !== this.#turn) return release(stream);
      this.video.srcObject = this.#stream = stream;
      this.failure = null;
      this.#aliveMs = performance.now();
      this.#presented = 0;
      this.#timer = setInterval(() => this.#watch(), FRAME_MS);
      this.#awaitFrame();
    } catch (error) {
      if (turn !== this.#turn) return;
      const isForbidden = error instanceof DOMException && error.name === "NotAllowedError";
      this.failure = isForbidden ? "forbidden" : "unavailable";
      // After a refusal, asking again would bring the browser's question back for ever.
      if (!isForbidden) setTimeout(() => turn === this.#turn && this.#open(), REOPEN_MS);
    }
    this.#onChange();
  }

  #close() {
    this.#turn += 1;
    clearInterval(this.#timer);
    if (this.#stream) release(this.#stream);
    this.video.srcObject = this.#stream = null;
  }

  #awaitFrame() {
    this.video.cancelVideoFrameCallback?.(this.#callback);
    this.#callback = this.video.requestVideoFrameCallback?.((nowMs, { captureTime, presentedFrames }) => {
      this.#awaitFrame();
      const fresh = presentedFrames - this.#presented;
      this.#presented = presentedFrames;
      if (fresh === 0) return;
      this.#calledMs = performance.now();
      this.#lastThumbnail = "";
      // A stamp from some other clock is worse than none.
      const isStamped = captureTime !== undefined && Math.abs(nowMs - captureTime) < STALLED_MS;
      this.#take(isStamped ? captureTime : nowMs, isStamped ? DELAY_MS.stamped : DELAY_MS.unstamped);
    });
  }

  #watch() {
    const nowMs = performance.now();
    if (nowMs - this.#aliveMs > (this.#stream?.active ? STALLED_MS : REOPEN_MS)) return void this.#open();
    if (this.video.paused) this.video.play().catch(() => {}); // If it stays paused, it counts as stalled.
    if (nowMs - this.#calledMs > SILENT_MS) this.#takeIfChanged(nowMs);
  }

  /**
   * A live video's clock runs on while its picture is stuck, so only the pixels tell. A sensor's noise changes them.
   * @param {number} nowMs
   */
  #takeIfChanged(nowMs) {
    const pen = this.#thumbnail.getContext("2d", { willReadFrequently: true });
    if (!pen || !this.#hasPicture()) return;
    pen.drawImage(this.video, 0, 0, THUMBNAIL_PX, THUMBNAIL_PX);
    const before = this.#lastThumbnail;
    this.#lastThumbnail = pen.getImageData(0, 0, THUMBNAIL_PX, THUMBNAIL_PX).data.join();
    if (!before || before === this.#lastThumbnail) return;
    this.#take(nowMs, DELAY_MS.unstamped);
  }

  /**
   * @param {number} stampMs
   * @param {number} delayMs
   */
  #take(stampMs, delayMs) {
    if (!this.#hasPicture()) return;
    this.#aliveMs = performance.now();
    const ms = stampMs + (FRAME_MS - delayMs) / 2;
    if (ms < Math.max(this.#dueMs, this.#lastMs + LEAST_STEP_MS)) return;
    this.#lastMs = ms;
    this.#dueMs = Math.max(this.#dueMs + 1000 / (FPS + 1), ms - BURST_MS);
    this.#draw();
    this.#onPicture(this.#canvas, { ms, errorMs: (FRAME_MS + delayMs) / 2 });
  }

  #hasPicture() {
    const isLive = this.#stream?.getVideoTracks().some((track) => track.readyState === "live" && !track.muted);
    return Boolean(isLive) && this.video.readyState >= this.video.HAVE_CURRENT_DATA && this.video.videoWidth > 0;
  }

  #draw() {
    const { videoWidth, videoHeight } = this.video;
    const scale = Math.min(LONG_SIDE_PX / Math.max(videoWidth, videoHeight), 1);
    // Some phones' encoders take only whole blocks of 16 pixels. What is left over is cut from the edges.
    const whole = (/** @type {number} */ side) => 16 * Math.floor(Math.round(side * scale) / 16);
    const [width, height] = [whole(videoWidth), whole(videoHeight)];
    if (width !== this.#canvas.width || height !== this.#canvas.height) Object.assign(this.#canvas, { width, height });
    const [across, down] = [videoWidth * scale, videoHeight * scale];
    this.#pen?.drawImage(this.video, (width - across) / 2, (height - down) / 2, across, down);
  }
}

/** @param {MediaStream} stream */
function release(stream) {
  for (const track of stream.getTracks()) track.stop();
}
