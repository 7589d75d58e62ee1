/**
 * A game: what is going on, this player's choices, the hand and the buzzer.
 *
 * The neighbours can see this screen, so only secrets.js draws anything that depends on the hand. The page never sounds
 * and never vibrates.
 */

import { chip, counterCard, mask } from "./art.js";
import { button, draw, element, flashError, ignoreDoubleTap, nameTag } from "./dom.js";
import { cardNumber, glance, peek } from "./secrets.js";

/** @import { Link } from "./link.js" */
/** @import { GameState } from "./state.js" */

/** @typedef {{ do: string, card?: number, player?: string }} Command */
/** @typedef {{ command: Command, label: string, style: "primary" | "danger" | "plain" }} Choice */
/**
 * @typedef {object} Player
 * @property {string} colour
 * @property {string} name
 * @property {number} score
 * @property {number} counter_cards
 * @property {number | null} chip the card that they seek
 */
/**
 * @typedef {object} View what the laptop's controller lets this player see and do
 * @property {number} step
 * @property {string} me
 * @property {string} phase
 * @property {string} prompt
 * @property {string | null} actor
 * @property {string} news
 * @property {number | null} seconds_left
 * @property {string[]} winners
 * @property {Player[]} players
 * @property {string[]} crowd
 * @property {number[] | null} hand null with real cards
 * @property {number | null} glance the card just called, while every phone shows whether it is its owner's
 * @property {"seen" | "clear" | "cannot_tell" | null} verdict
 * @property {Choice[]} choices
 * @property {Choice[] | null} host_choices null on all phones but the host's
 */

/** A tap shows the hand for this long; a finger that stays shows it until it lifts. */
const PEEK_MS = 3000;
const HOLD_MS = 350;
const VERDICTS = { seen: "Seen", clear: "Clear", cannot_tell: "Cannot tell" };

export class GameScreen {
  #standing = element("div", "standing");
  #menuButton = button("quiet menu-button", () => this.#setMenu(this.#menu === "closed" ? "open" : "closed"), "Menu");
  header = element("div", "game-header", this.#standing, this.#menuButton);
  #story = element("div", "story");
  #timer = element("p", "timer");
  #scores = element("ul", "scores");
  #choices = element("div", "choices");
  #secret = element("div", "secret");
  #hostMenu = element("div", "host-menu");
  stage = element("div", "game", this.#story, this.#timer, this.#scores, this.#choices, this.#hostMenu, this.#secret);
  #peek = element("button", "quiet peek", "Peek");
  #buzzer = button("buzzer", () => this.#pressBuzzer());
  controls = [this.#peek, this.#buzzer];

  #link;
  #state;
  #isCalling = false;
  #isPeeking = false;
  /** @type {"closed" | "open" | "ending"} */
  #menu = "closed";
  #peekTimer = 0;
  /** The kinds of command that are on their way: a second tap must not send another. */
  #sending = new Set();

  /**
   * @param {Link} link
   * @param {GameState} state
   */
  constructor(link, state) {
    this.#link = link;
    this.#state = state;
    this.#story.setAttribute("aria-live", "polite");
    this.#bindPeek();
  }

  /** @param {GameState} state */
  show(state) {
    this.#state = state;
    const { view } = state;
    const me = view.players.find((player) => player.colour === view.me);
    const calls = view.choices.filter((choice) => choice.command.do === "call_card");
    const others = view.choices.filter((choice) => !calls.includes(choice) && choice !== this.#buzz());
    const isOver = view.phase === "over";
    this.#isCalling &&= calls.length > 0;

    draw(this.#standing, [me, view.crowd.length > 0], () => (me ? standing(me, view) : []));
    const { prompt, actor, news, verdict, winners } = view;
    draw(this.#story, [prompt, actor, news, verdict, winners], () => story(view));
    this.#timer.textContent = view.seconds_left === null ? "" : String(view.seconds_left);
    draw(this.#scores, isOver && view.players, () => (isOver ? scores(view) : []));
    const drawn = this.#isCalling
      ? draw(this.#choices, [calls, view.step], () => this.#callGrid(calls))
      : draw(this.#choices, [others, calls.length > 0], () => this.#openChoices(others, calls.length > 0));
    this.#choices.classList.toggle("sending", this.#sending.has("choice"));
    this.stage.dataset.phase = view.phase;
    this.stage.classList.toggle("calling", this.#isCalling);
    this.#showHostMenu(view);
    this.#showSecret(view);

    this.#peek.hidden = view.hand === null || isOver;
    this.#buzzer.hidden = isOver;
    this.#buzzer.disabled = !this.#buzz();
    this.#buzzer.classList.toggle("pressed", this.#sending.has("buzz"));
    this.#buzzer.textContent = this.#buzz()?.label ?? (this.#buzzer.textContent || "Accuse!");
    if (drawn) ignoreDoubleTap(this.#choices); // Last, since it measures where the buttons have come to lie.
  }

  hideSecrets() {
    this.#isPeeking = this.#isCalling = false;
    this.#setMenu("closed");
  }

  /** @param {"closed" | "open" | "ending"} menu */
  #setMenu(menu) {
    this.#menu = menu;
    this.show(this.#state);
  }

  /** @param {View} view */
  #showSecret(view) {
    const { glance: card, hand, players, crowd } = view;
    const shown = card !== null ? glance(view, card) : this.#isPeeking ? peek(view) : [];
    draw(this.#secret, [card, this.#isPeeking, hand, players, crowd], () => shown);
    this.stage.classList.toggle("dark", shown.length > 0);
  }

  /** @param {View} view */
  #showHostMenu(view) {
    const choices = view.phase === "over" ? null : view.host_choices;
    if (!choices) this.#menu = "closed";
    this.#menuButton.hidden = !choices;
    const close = () => this.#setMenu("closed");
    const give = (/** @type {Choice} */ choice) => {
      if (choice.command.do === "end" && this.#menu === "open") return this.#setMenu("ending");
      this.#menu = "closed";
      this.#send(choice.command, "choice");
    };
    const isEnding = this.#menu === "ending";
    const offered = (choices ?? []).filter((choice) => !isEnding || choice.command.do === "end");
    const build = () => [
      element("h2", "", isEnding ? "End the game for everyone?" : "You are the host"),
      offered.length === 0 && element("p", "muted", "Wait a moment…"),
      ...offered.map((choice) => button(isEnding ? "danger" : "plain", () => give(choice), choice.label)),
      button("primary", close, "Back to the game"),
    ];
    const isOpen = this.#menu !== "closed";
    this.stage.classList.toggle("in-menu", isOpen);
    if (draw(this.#hostMenu, isOpen && [isEnding, offered], isOpen ? build : () => [])) ignoreDoubleTap(this.#hostMenu);
  }

  #buzz() {
    return this.#state.view.choices.find((choice) => choice.command.do === "buzz");
  }

  #pressBuzzer() {
    const buzz = this.#buzz();
    if (!buzz) return;
    this.#send(buzz.command, "buzz");
    this.hideSecrets(); // The hand would cover the accusation's choices.
  }

  /**
   * @param {Choice[]} choices
   * @param {boolean} mayCall
   */
  #openChoices(choices, mayCall) {
    const { view } = this.#state;
    const people = choices.filter((choice) => choice.command.player);
    const cards = choices.filter((choice) => choice.command.card);
    const plain = choices.filter((choice) => !people.includes(choice) && !cards.includes(choice));
    const person = (/** @type {Choice} */ choice) => {
      const colour = choice.command.player ?? "";
      const name = view.players.find((player) => player.colour === colour)?.name ?? choice.label;
      return this.#choiceButton(choice, "player", chip(colour), nameTag(name));
    };
    const soughtCard = (/** @type {Choice} */ choice) => {
      const card = choice.command.card ?? 0;
      const seeker = view.players.find((player) => player.chip === card);
      const who = seeker ? [chip(seeker.colour), nameTag(seeker.name)] : [];
      const made = this.#choiceButton(choice, "player sought-card", ...who, cardNumber(card));
      made.setAttribute("aria-label", String(card));
      made.setAttribute("aria-description", `${seeker?.name} seeks it`);
      return made;
    };
    return [
      people.length > 0 && element("div", "players", ...people.map(person)),
      cards.length > 0 && element("div", "players", ...cards.map(soughtCard)),
      element(
        "div",
        "row",
        mayCall && button("primary", () => this.#setCalling(true), "Call a card"),
        ...plain.map((each) => this.#choiceButton(each, each.style, each.label)),
      ),
    ];
  }

  /**
   * Every free card, as on everyone's phone. "Any card" spares a player who has forgotten their hand a refusal.
   * @param {Choice[]} calls
   */
  #callGrid(calls) {
    const { crowd, players } = this.#state.view;
    const hint = element("p", "hint", "Choose a number");
    const call = (/** @type {Choice | undefined} */ choice) =>
      choice ? this.#send(choice.command, "choice") : hint.replaceChildren("Choose another");
    const tiles = crowd.map((state, index) => {
      const card = index + 1;
      const isFree = state === "active" && !players.some((player) => player.chip === card);
      return isFree && button("tile", () => call(calls.find((each) => each.command.card === card)), cardNumber(card));
    });
    const back = button("quiet", () => this.#setCalling(false), "Back");
    const any = button("primary", () => call(calls[Math.floor(Math.random() * calls.length)]), "Any card");
    return [hint, element("div", "tiles", ...tiles), element("div", "row", back, any)];
  }

  /**
   * @param {Choice} choice
   * @param {string} classes
   * @param {(Node | string)[]} children
   */
  #choiceButton(choice, classes, ...children) {
    const made = button(classes, () => this.#send(choice.command, "choice"), ...children);
    made.dataset.do = choice.command.do;
    return made;
  }

  /** @param {boolean} isCalling */
  #setCalling(isCalling) {
    this.#isCalling = isCalling;
    this.show(this.#state);
  }

  /**
   * @param {Command} command
   * @param {"buzz" | "choice"} kind
   */
  #send(command, kind) {
    if (this.#sending.has(kind)) return;
    this.#sending.add(kind);
    this.#link
      .send(this.#state, command)
      .catch(flashError)
      .finally(() => {
        this.#sending.delete(kind);
        this.show(this.#state);
      });
    this.show(this.#state);
  }

  #bindPeek() {
    let pressedMs = 0;
    const setPeeking = (/** @type {boolean} */ isPeeking) => {
      clearTimeout(this.#peekTimer);
      this.#isPeeking = isPeeking;
      this.show(this.#state);
    };
    const release = () => {
      clearTimeout(this.#peekTimer);
      if (performance.now() - pressedMs > HOLD_MS) setPeeking(false);
      else this.#peekTimer = setTimeout(() => setPeeking(false), PEEK_MS);
    };
    onPress(this.#peek, (event) => {
      pressedMs = performance.now();
      setPeeking(!this.#isPeeking);
      if (event.type === "click") release();
    });
    for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
      this.#peek.addEventListener(type, () => this.#isPeeking && release());
    }
    this.#secret.addEventListener("click", () => setPeeking(false));
  }
}

/**
 * Call `action` as the finger comes down, not as it lifts. Keyboards and screen readers send only a click.
 * @param {HTMLElement} target
 * @param {(event: Event) => void} action
 */
function onPress(target, action) {
  let hadPointer = false;
  target.addEventListener("pointerdown", (event) => {
    hadPointer = true;
    action(event);
  });
  target.addEventListener("click", (event) => {
    if (!hadPointer) action(event);
    hadPointer = false;
  });
  target.addEventListener("contextmenu", (event) => event.preventDefault());
}

/**
 * @param {Player} me
 * @param {View} view
 */
function standing(me, view) {
  if (view.crowd.length === 0) return [chip(me.colour), nameTag(me.name)];
  const eyes = element("span", "eyes", ...Array.from({ length: me.counter_cards }, counterCard));
  eyes.setAttribute("role", "img");
  eyes.setAttribute("aria-label", `${me.counter_cards} accusations left`);
  return [chip(me.colour), nameTag(me.name), eyes, element("span", "score", String(me.score))];
}

/** @param {View} view */
function story({ prompt, news, actor, me, verdict, winners }) {
  return [
    winners.length > 0 && element("div", "winners", ...winners.map((colour) => mask(colour, true))),
    verdict && element("p", `verdict ${verdict}`, VERDICTS[verdict]),
    prompt && element("h2", actor === me || winners.length > 0 ? "mine" : "", prompt),
    news && element("p", "muted", news),
  ];
}

/** @param {View} view */
function scores({ players, crowd }) {
  const ranked = crowd.length > 0 ? [...players].sort((one, other) => other.score - one.score) : [];
  return ranked.map(({ colour, name, score }) =>
    element("li", "", chip(colour), nameTag(name), element("span", "score", String(score))),
  );
}
