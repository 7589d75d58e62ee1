/** A seated phone outside a game: the lobby, the warm-up and the one-minute game, all drawn from the laptop's words. */

import { chip, mask } from "./art.js";
import { button, draw, element, flash, flashError, ignoreDoubleTap, nameTag } from "./dom.js";
import { nameForm } from "./join.js";
import { lesson } from "./lesson.js";

/** @import { Link } from "./link.js" */
/** @import { LobbyState, Told } from "./state.js" */

const DOWNLOAD_TIMEOUT_MS = 60000;

export class LobbyScreen {
  header = element("div", "lobby-header");
  #words = element("div", "stack");
  #choices = element("div", "stack");
  stage = element("div", "screen", this.#words, this.#choices);

  #link;
  #save;
  #onLeave;
  #isMenuOpen = false;

  /**
   * @param {Link} link
   * @param {HTMLElement} save the button for the highlights
   * @param {() => void} onLeave
   */
  constructor(link, save, onLeave) {
    this.#link = link;
    this.#save = save;
    this.#onLeave = onLeave;
    this.#words.setAttribute("aria-live", "polite");
  }

  /** @param {LobbyState} state */
  show(state) {
    const { me, title, line, guests, target, choices, can_edit, has_lesson, has_highlights } = state;
    this.#isMenuOpen &&= Boolean(can_edit);
    const isOpen = this.#isMenuOpen;
    const toggle = () => {
      this.#isMenuOpen = !this.#isMenuOpen;
      if (this.#link.state?.stage === "lobby") this.show(this.#link.state);
    };
    draw(this.header, [me, can_edit, isOpen], () => [
      me.colour && chip(me.colour),
      nameTag(me.name),
      can_edit && button("quiet", toggle, isOpen ? "Close" : "More"),
    ]);
    draw(this.#words, isOpen || [me, title, line, guests, target, has_lesson, choices.length], () =>
      isOpen ? [] : words(state),
    );
    const isNew = isOpen
      ? draw(this.#choices, [me], () => this.#menu(state, toggle))
      : draw(this.#choices, [choices, has_highlights, guests?.length], () => [
          has_highlights && !title && this.#save,
          ...choiceButtons(this.#link, state),
        ]);
    if (isNew) ignoreDoubleTap(this.#choices);
  }

  /**
   * @param {LobbyState} state
   * @param {() => void} close
   */
  #menu({ me, took_over_seat }, close) {
    const send = (/** @type {object} */ command) => this.#link.post("/api/evening", command).then(close, flashError);
    const leave = (/** @type {string} */ how) => {
      this.#onLeave();
      void send({ do: how });
    };
    return [
      took_over_seat && button("", () => leave("wrong_seat"), `I am not ${me.name}`),
      nameForm(me.name, "Change my name", (name) => send({ do: "change_name", name })),
      me.colour && button("", () => send({ do: "changed_chairs" }), "I have changed chairs"),
      button("quiet", () => leave("leave"), "I am not playing"),
    ];
  }
}

/** @param {LobbyState} state */
function words({ me, title, line, guests, target, has_lesson, choices }) {
  const picture = mask(target ?? me.colour, Boolean(target));
  picture.classList.add("spare");
  const tags = (guests ?? []).map((guest) => element("li", "tag", chip(guest.colour ?? ""), nameTag(guest.name)));
  const hasRoom = !title && choices.length < 2; // The host's buttons need it.
  return [
    has_lesson ? lesson() : picture,
    title && element("h1", "", title),
    line && element("p", "large line", line),
    hasRoom && element("ul", "tags spare", ...tags),
  ];
}

/**
 * The steps of the evening that this phone may take.
 * @param {Link} link
 * @param {Told} state
 */
export function choiceButtons(link, { choices, guests }) {
  const [people, others] = [element("div", "players"), element("div", "row")];
  const switches = [];
  for (const { command, label, style } of choices) {
    const send = () => link.post("/api/evening", command).catch(flashError);
    const colour = command.do === "catch" && guests?.find((guest) => guest.id === command.guest)?.colour;
    if (colour) {
      people.append(button("player", send, chip(colour), nameTag(label)));
    } else if (style === "on" || style === "off") {
      switches.push(Object.assign(button("switch", send, label), { role: "switch", ariaChecked: `${style === "on"}` }));
      switches.at(-1)?.classList.toggle("on", style === "on");
    } else {
      others.append(button(style, send, label));
    }
  }
  return [...switches, ...[people, others].filter((group) => group.children.length)];
}

/**
 * @param {Link} link
 * @param {LobbyState} state
 * @param {() => void} onLeave
 */
export function askingScreen(link, { me, title }, onLeave) {
  const cancel = () => {
    onLeave();
    link.post("/api/leave", {}).catch(flashError);
  };
  return element(
    "div",
    "screen",
    mask(me.colour),
    element("h2", "", nameTag(me.name)),
    element("p", "code", title),
    element("p", "large", "Show this number to someone at the laptop. They tap Allow."),
    button("quiet", cancel, "Cancel"),
  );
}

/** @param {Link} link */
export function saveButton(link) {
  const label = "Save the highlights";
  const save = async () => {
    const options = { timeoutMs: DOWNLOAD_TIMEOUT_MS };
    const href = URL.createObjectURL(await link.request("/api/download", (response) => response.blob(), options));
    Object.assign(document.createElement("a"), { href, download: "wink-highlights.mp4" }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIMEOUT_MS);
    flash("Look for wink-highlights.mp4 in your downloads.");
  };
  const made = button(
    "save",
    async () => {
      Object.assign(made, { disabled: true, textContent: "Saving…" });
      await save().catch(flashError);
      Object.assign(made, { disabled: false, textContent: label });
    },
    label,
  );
  return made;
}
