/**
 * The line to the laptop: this phone's token, the state that it is sent, and the commands that it sends.
 *
 * It uses POSTs and long polling, because older iPhones refuse a WebSocket to a self-signed certificate.
 */

import { LaptopClock } from "./clock.js";

/** @import { Command } from "./game.js" */
/** @import { GameState, State } from "./state.js" */

/** The laptop holds a poll for 10 s. */
const POLL_TIMEOUT_MS = 15000;
const CALL_TIMEOUT_MS = 3000;
const RETRY_MS = 300;
/** The laptop takes a phone for away after three of these are missed. */
const PING_MS = 2000;
/** After a start or a sleep, this many trips in a row match the clocks. */
const FIRST_TRIPS = 5;
const MATCH_POLL_MS = 50;

/** The laptop answered, and said no. The message is for the player. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export class Link {
  clock = new LaptopClock();
  isOnline = true;
  /** @type {State | null} */
  state = null;
  #token = remembered("token") ?? remember("token", randomId());
  #poll = new AbortController();
  /** @type {(() => void)[]} */
  #listeners = [];

  /** @param {() => void} listener called when `state` or `isOnline` has changed */
  listen(listener) {
    this.#listeners.push(listener);
  }

  start() {
    void this.#keepPolling();
    void this.#keepPinging();
    addEventListener("online", () => this.refresh());
    document.addEventListener("visibilitychange", () => this.refresh());
  }

  /** Ask anew. A poll that was open across a sleep or an outage may never be answered. */
  refresh() {
    this.#poll.abort();
  }

  /**
   * One request, as this seat. It throws a `Refusal`, or another error if the laptop does not answer in time.
   * @template T
   * @param {string} path
   * @param {(response: Response) => Promise<T>} read
   * @param {{ body?: BodyInit, timeoutMs?: number, aborter?: AbortController }} [options] a body makes it a POST
   */
  async request(path, read, { body, timeoutMs = CALL_TIMEOUT_MS, aborter = new AbortController() } = {}) {
    const timer = setTimeout(() => aborter.abort(), timeoutMs);
    try {
      const response = await fetch(path, {
        method: body === undefined ? "GET" : "POST",
        headers: { Authorization: `Bearer ${this.#token}` },
        body,
        signal: aborter.signal,
      });
      if (!response.ok) throw new Refusal(response.status, (await response.json()).error);
      return await read(response);
    } finally {
      clearTimeout(timer);
    }
  }

  /**
   * Send it until the laptop answers. Every POST under /api may be repeated without harm.
   * @param {string} path
   * @param {object} message
   * @returns {Promise<unknown>}
   */
  async post(path, message) {
    for (;;) {
      try {
        const answer = await this.request(path, readJson, { body: JSON.stringify(message) });
        this.#setOnline(true);
        return answer;
      } catch (error) {
        if (isFinal(error)) throw error;
        this.#setOnline(false);
        await sleep(RETRY_MS);
      }
    }
  }

  /**
   * Send a move, dated by this call. Call it in the tap's handler: on iOS an event's own `timeStamp` can be far off.
   * @param {GameState} state what was on the screen
   * @param {Command} command
   */
  async send(state, command) {
    const pressedDateMs = Date.now();
    let pressed = this.clock.toLaptop(performance.now());
    while (!pressed) {
      // After a start or a sleep, the clocks must be matched first. Only the date runs on through a sleep.
      await sleep(MATCH_POLL_MS);
      pressed = this.clock.toLaptop(performance.now() - (Date.now() - pressedDateMs));
    }
    const when = { pressed_s: pressed.s, error_s: pressed.errorS };
    return this.post("/api/command", { id: randomId(), game: state.game, step: state.view.step, command, ...when });
  }

  async #keepPolling() {
    for (let tag = ""; ; ) {
      await untilVisible();
      const aborter = new AbortController();
      this.#poll = aborter;
      try {
        // After an outage, any answer at all is news.
        const path = `/api/state?after=${this.isOnline ? tag : ""}`;
        const answer = await this.request(path, readJson, { timeoutMs: POLL_TIMEOUT_MS, aborter });
        if (answer) {
          tag = answer.tag;
          this.#setState(answer.state);
        }
      } catch (error) {
        if (error instanceof Refusal && [401, 410].includes(error.status)) {
          tag = "";
          this.#setState({ stage: "outside", goodbye: error.status === 410 ? error.message : "" });
          await aborted(aborter.signal);
        } else if (!aborter.signal.aborted) {
          this.#setOnline(false);
          await sleep(RETRY_MS);
        }
      }
    }
  }

  async #keepPinging() {
    for (let lastMs = -Infinity; ; await sleep(MATCH_POLL_MS)) {
      const isDue = performance.now() - lastMs > PING_MS || this.clock.tripCount < FIRST_TRIPS || !this.isOnline;
      if (!isDue || document.hidden || !this.state || this.state.stage === "outside") continue;
      lastMs = performance.now();
      try {
        const answer = await this.request("/api/clock", readJson);
        this.clock.addTrip(lastMs, performance.now(), answer);
        this.#setOnline(true);
      } catch (error) {
        if (isFinal(error)) this.refresh();
        else this.#setOnline(false);
        await sleep(RETRY_MS);
      }
    }
  }

  /** @param {State} state */
  #setState(state) {
    this.state = state;
    this.isOnline = true;
    this.#tellListeners();
  }

  /** @param {boolean} isOnline */
  #setOnline(isOnline) {
    if (isOnline === this.isOnline) return;
    this.isOnline = isOnline;
    if (isOnline) this.refresh();
    this.#tellListeners();
  }

  /** Each in a task of its own, so that a fault in drawing is not taken for one of the network. */
  #tellListeners() {
    for (const listener of this.#listeners) queueMicrotask(listener);
  }
}

/** @type {Map<string, string>} what a private tab has refused to store; it lasts until the page is closed */
const unstored = new Map();

/**
 * A value from this browser's local storage.
 * @param {string} key
 */
export function remembered(key) {
  try {
    return unstored.get(key) ?? localStorage.getItem(`winkcam.${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`winkcam.${key}`, value);
  } catch {
    unstored.set(key, value);
  }
  return value;
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** @param {Response} response */
export async function readJson(response) {
  return response.status === 204 ? null : response.json();
}

/**
 * Whether asking again would get the same answer.
 * @param {unknown} error
 */
export function isFinal(error) {
  return error instanceof Refusal && error.status !== 408 && error.status !== 429;
}

/** Each scan of the code opens another tab. Only the one in front may call, or they would crowd each other out. */
async function untilVisible() {
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

/** @param {AbortSignal} signal */
async function aborted(signal) {
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
}

export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
