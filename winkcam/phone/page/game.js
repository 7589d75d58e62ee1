/**
 * A game: what is going on, this player's choices, the hand and the buzzer.
 *
 * The neighbours can see this screen. So nothing on it depends on the hand until its owner peeks, or opens the list of
 * cards that they may call (which lacks those they hold). The page never sounds and never vibrates.
 */

import { agent, chip, counterCard, hexOf, mask } from "./art.js";
import { button, draw, element, flashError, ignoreDoubleTap, nameTag } from "./dom.js";

/** @import { Choice, Command, GameState, Link, Player, View } from "./link.js" */

/** A tap shows the hand for this long; a finger that stays shows it until it lifts. */
const GLANCE_MS = 2500;
const HOLD_MS = 350;
const VERDICTS = { seen: "Seen", clear: "Clear", cannot_tell: "Cannot tell" };
/** Whether a player may pass depends on the hand as much as which cards they may call. */
const CALLS = ["call_card", "pass"];

export class GameScreen {
  header = element("div", "standing");
  #story = element("div", "story");
  #timer = element("p", "timer");
  #scores = element("ul", "scores");
  #choices = element("div", "choices");
  #hand = element("div", "hand");
  stage = element("div", "game", this.#story, this.#timer, this.#scores, this.#choices, this.#hand);
  #peek = element("button", "peek", mask(null, true), "Peek");
  #buzzer = element("button", "buzzer");
  controls = [this.#peek, this.#buzzer];

  #link;
  #state;
  #isCalling = false;
  #isPeeking = false;
  #glanceTimer = 0;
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
    onPress(this.#buzzer, (event) => {
      const buzz = this.#buzz();
      if (!buzz) return;
      this.#send(buzz.command, event, "buzz");
      this.hideSecrets(); // A glance at the hand would cover the accusation's choices.
    });
    this.#bindPeek();
  }

  /** @param {GameState} state */
  show(state) {
    this.#state = state;
    const { view } = state;
    const me = view.players.find((player) => player.colour === view.me);
    const calls = view.choices.filter((choice) => CALLS.includes(choice.command.do));
    const others = view.choices.filter((choice) => !calls.includes(choice) && choice !== this.#buzz());
    this.#isCalling &&= calls.length > 0;

    draw(this.header, [me, view.crowd.length > 0], () => (me ? standing(me, view) : []));
    const { prompt, actor, news, title, lines, tip, verdict, winners } = view;
    draw(this.#story, [prompt, actor, news, title, lines, tip, verdict, winners], () => story(view));
    this.#timer.textContent = view.seconds_left === null ? "" : `${view.seconds_left} s`;
    draw(this.#scores, [view.players, actor, winners], () => scores(view));
    const drawn = this.#isCalling
      ? draw(this.#choices, [calls], () => this.#callList(calls))
      : draw(this.#choices, [others, calls.length > 0], () => this.#openChoices(others, calls.length > 0));
    if (drawn) ignoreDoubleTap(this.#choices);
    this.#choices.classList.toggle("sending", this.#sending.has("choice"));
    this.stage.dataset.phase = view.phase;
    this.stage.classList.toggle(
      "pointing",
      others.some((choice) => choice.command.player),
    );
    this.stage.classList.toggle("calling", this.#isCalling);
    this.stage.classList.toggle("choosing", others.length + calls.length > 0 && view.phase !== "over");

    draw(this.#hand, this.#isPeeking && [view.hand, view.sought], () => (this.#isPeeking ? hand(view) : []));
    this.#peek.hidden = view.hand === null || view.phase === "over";
    this.#buzzer.hidden = view.phase === "over";
    this.#buzzer.disabled = !this.#buzz();
    this.#buzzer.classList.toggle("pressed", this.#sending.has("buzz"));
    this.#buzzer.textContent = this.#buzz()?.label ?? (this.#buzzer.textContent || "Accuse!");
  }

  hideSecrets() {
    this.#isPeeking = this.#isCalling = false;
    this.show(this.#state);
  }

  #buzz() {
    return this.#state.view.choices.find((choice) => choice.command.do === "buzz");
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
      return this.#choiceButton(choice, "card", seeker ? chip(seeker.colour) : agent(card), cardNumber(card));
    };
    return [
      people.length > 0 && element("div", "players", ...people.map(person)),
      cards.length > 0 && element("div", "cards", ...cards.map(soughtCard)),
      mayCall && button("primary", () => this.#setCalling(true), "Call a card"),
      plain.length > 0 &&
        element("div", "row", ...plain.map((each) => this.#choiceButton(each, each.style, each.label))),
    ];
  }

  /**
   * Packed without gaps, so that a glance does not show which numbers are missing.
   * @param {Choice[]} calls
   */
  #callList(calls) {
    const tiles = calls.flatMap((choice) =>
      choice.command.card ? [this.#choiceButton(choice, "tile", cardNumber(choice.command.card))] : [],
    );
    const passes = calls.filter((choice) => !choice.command.card);
    const back = button("quiet", () => this.#setCalling(false), "Back");
    return [
      element("div", "tiles", ...tiles),
      element("div", "row", back, ...passes.map((choice) => this.#choiceButton(choice, "plain", choice.label))),
    ];
  }

  /**
   * @param {Choice} choice
   * @param {string} classes
   * @param {(Node | string)[]} children
   */
  #choiceButton(choice, classes, ...children) {
    const made = button(classes, (event) => this.#send(choice.command, event, "choice"), ...children);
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
   * @param {Event} event
   * @param {"buzz" | "choice"} kind
   */
  #send(command, event, kind) {
    if (this.#sending.has(kind)) return;
    this.#sending.add(kind);
    this.#link
      .send(this.#state, command, event.timeStamp)
      .catch(flashError)
      .finally(() => {
        this.#sending.delete(kind);
        this.show(this.#state);
      });
    this.show(this.#state);
  }

  #bindPeek() {
    let pressedMs = 0;
    const peek = (/** @type {boolean} */ isPeeking) => {
      clearTimeout(this.#glanceTimer);
      this.#isPeeking = isPeeking;
      this.show(this.#state);
    };
    const release = (/** @type {Event} */ event) => {
      clearTimeout(this.#glanceTimer);
      if (event.timeStamp - pressedMs > HOLD_MS) peek(false);
      else this.#glanceTimer = setTimeout(() => peek(false), GLANCE_MS);
    };
    onPress(this.#peek, (event) => {
      pressedMs = event.timeStamp;
      peek(!this.#isPeeking);
      if (event.type === "click") release(event);
    });
    for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
      this.#peek.addEventListener(type, (event) => this.#isPeeking && release(event));
    }
    this.#hand.addEventListener("click", () => peek(false));
  }
}

/**
 * As the finger comes down, not as it lifts. Keyboards and screen readers send only a click.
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
function story(view) {
  return [
    view.winners.length > 0 && element("div", "winners", ...view.winners.map((colour) => mask(colour, true))),
    view.verdict && element("p", `verdict ${view.verdict}`, VERDICTS[view.verdict]),
    view.title && !view.verdict && element("h1", "", view.title),
    view.prompt && element("h2", view.actor === view.me ? "mine" : "", view.prompt),
    ...view.lines.map((line) => line && element("p", "", line)),
    view.news && element("p", "muted news", view.news),
    view.tip && element("p", "tip", view.tip),
  ];
}

/** @param {View} view */
function scores(view) {
  const players = view.winners.length ? [...view.players].sort((one, other) => other.score - one.score) : view.players;
  return players.map((player) => {
    const marks = [player.colour === view.actor && "acting", player.has_left && "left"].filter(Boolean);
    const row = element(
      "li",
      marks.join(" "),
      chip(player.colour),
      nameTag(player.name),
      player.chip !== null && !view.winners.length && element("span", "seeks", cardNumber(player.chip)),
      view.crowd.length > 0 && element("span", "score", String(player.score)),
    );
    row.style.setProperty("--player", hexOf(player.colour));
    return row;
  });
}

/**
 * It has the same size and paper whether or not a card is sought, so its light on the owner's face tells nothing.
 * @param {View} view
 */
function hand(view) {
  const cards = (view.hand ?? []).map((card) => {
    const seeker = view.sought.find((each) => each.card === card)?.seeker;
    return element("span", "card", seeker ? chip(seeker) : agent(card), cardNumber(card));
  });
  const lines = view.sought.length ? view.sought.map((each) => each.text) : ["Nobody seeks your cards"];
  return [
    element("div", "sought", ...lines.map((line) => element("p", "", line))),
    element("div", cards.length > 10 ? "cards many" : "cards", ...cards),
  ];
}

/** @param {number} card */
function cardNumber(card) {
  return element("span", /^[69]+$/.test(String(card)) ? "number underlined" : "number", String(card));
}
