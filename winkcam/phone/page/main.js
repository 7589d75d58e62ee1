/** Shows the screen for the state that the laptop sends, and keeps the phone awake while it has a seat. */

import { PhoneCamera } from "./camera.js";
import { byId, draw, ignoreDoubleTap, warn } from "./dom.js";
import { GameScreen } from "./game.js";
import { joinScreen } from "./join.js";
import { Link } from "./link.js";
import { askingScreen, choiceButtons, LobbyScreen, saveButton } from "./lobby.js";

/** @import { GameState, State } from "./state.js" */

const OFFLINE = "Looking for the laptop… Is this phone on the same Wi-Fi? Keep this page open.";
const LOST = {
  asking: "The table did not give that seat to this phone.",
  lobby: "This phone no longer has a seat.",
  game: "This phone no longer has a seat.",
};

const link = new Link();
const [header, stage, controls] = [byId("header"), byId("stage"), byId("controls")];
const save = saveButton(link);
/** @type {{ id: string, screen: GameScreen } | null} */
let game = null;
/** @type {LobbyScreen | null} */
let lobby = null;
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
  if (state.stage !== "lobby") lobby = null;
  if (state.stage === "game") showGame(state);
  else showOutsideGame(state);
  if (state.stage !== "outside") void stayAwake();
}

/** @param {Exclude<State, GameState>} state */
function showOutsideGame(state) {
  game = null;
  const onLeave = () => {
    ifLost = "";
  };
  if (state.stage === "lobby") {
    lobby ??= new LobbyScreen(link, save, onLeave);
    const screen = lobby;
    if (draw(stage, "lobby", () => [screen.stage])) ifLost = LOST.lobby;
    draw(header, "lobby", () => [screen.header]);
    screen.show(state);
    return;
  }
  draw(header, null, () => []);
  const isNew = draw(stage, [state, location.hash], () => {
    if (state.stage === "outside") return [joinScreen(link, state.goodbye || ifLost)];
    ifLost = LOST.asking;
    return [askingScreen(link, state, onLeave)];
  });
  if (isNew) ignoreDoubleTap(stage);
}

/** @param {GameState} state */
function showGame(state) {
  const hasLeft = state.choices.some((choice) => choice.command.do === "stay");
  ifLost = hasLeft ? "You have left. Join again to play the next." : LOST.game;
  if (game?.id !== state.game) game = { id: state.game, screen: new GameScreen(link, state) };
  const { screen } = game;
  draw(header, state.game, () => [screen.header]);
  draw(stage, state.game, () => [screen.stage]);
  const canSave = ["deal", "over"].includes(state.view.phase) && state.has_highlights;
  document.body.classList.toggle("afterwards", state.view.phase === "over");
  const buttons = () => [...screen.controls, canSave && save, ...choiceButtons(link, state)];
  if (draw(controls, [state.game, canSave, state.choices], buttons)) ignoreDoubleTap(controls);
  screen.show(state);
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
