/** Shows the screen for the state that the laptop sends, and keeps the phone awake while it has a seat. */

import { PhoneCamera } from "./camera.js";
import { button, byId, draw, flashError, warn } from "./dom.js";
import { GameScreen } from "./game.js";
import { Link } from "./link.js";
import { askingScreen, joinScreen, waitingScreen } from "./lobby.js";

/** @import { GameState, State } from "./link.js" */

const OFFLINE = "Looking for the laptop… Is this phone on the same Wi-Fi? Your seat is kept.";
const LOST = {
  asking: "The table did not give that seat to this phone.",
  lobby: "This phone no longer has a seat.",
  game: "This phone no longer has a seat.",
};
const DOWNLOAD_TIMEOUT_MS = 60000;

const link = new Link();
const [header, stage, controls] = [byId("header"), byId("stage"), byId("controls")];
/** @type {{ id: string, screen: GameScreen } | null} */
let game = null;
/** What to say if the seat goes. */
let ifLost = "";
/** @type {WakeLockSentinel | null} */
let wakeLock = null;

function show() {
  const { state } = link;
  warn(link.isOnline ? "" : OFFLINE);
  if (!state) return;
  document.body.dataset.stage = state.stage;
  controls.hidden = state.stage !== "game";
  if (state.stage === "game") showGame(state);
  else showBeforeGame(state);
  if (state.stage !== "outside") void stayAwake();
}

/** @param {Exclude<State, GameState>} state */
function showBeforeGame(state) {
  game = null;
  draw(header, null, () => []);
  const onLeave = () => {
    ifLost = "";
  };
  const shown = state.stage === "lobby" ? { ...state, topics: state.topics.download } : state;
  draw(stage, [shown, location.hash], () => {
    if (state.stage === "outside") return [joinScreen(link, ifLost)];
    ifLost = LOST[state.stage];
    if (state.stage === "asking") return [askingScreen(link, state.me, onLeave)];
    return [waitingScreen(link, state, onLeave), saveButton(state.topics.download)];
  });
}

/** @param {GameState} state */
function showGame(state) {
  ifLost = LOST.game;
  if (game?.id !== state.game) game = { id: state.game, screen: new GameScreen(link, state) };
  const { screen } = game;
  draw(header, state.game, () => [screen.header]);
  draw(stage, state.game, () => [screen.stage]);
  const download = state.view.phase === "over" && state.topics.download;
  draw(controls, [state.game, download], () => [...screen.controls, saveButton(download)]);
  screen.show(state);
}

/** @param {unknown} name of the video that the laptop offers, if it offers one */
function saveButton(name) {
  if (typeof name !== "string") return null;
  const save = async () => {
    const video = await link.request("/api/download", (response) => response.blob(), {
      timeoutMs: DOWNLOAD_TIMEOUT_MS,
    });
    const href = URL.createObjectURL(video);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIMEOUT_MS);
  };
  return button("primary save", () => save().catch(flashError), "Save the highlights");
}

/** Safari grants the lock only after a tap, and every browser drops it when the page is hidden. */
async function stayAwake() {
  if (wakeLock && !wakeLock.released) return;
  try {
    wakeLock = await navigator.wakeLock.request("screen");
  } catch {
    // The phone will sleep, and come back to its seat when it is woken.
  }
}

link.listen(show);
new PhoneCamera(link);
link.start();
addEventListener("hashchange", () => {
  ifLost = "";
  link.refresh();
});
addEventListener("pointerup", stayAwake);
document.addEventListener("visibilitychange", () => {
  game?.screen.hideSecrets();
  void stayAwake();
});
