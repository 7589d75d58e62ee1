"""The game in sentences, for the screen, the terminal and the replay. `name_of` turns a colour into a name."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from winkcam.game import events as ev
from winkcam.game.game import Step
from winkcam.game.position import Contradiction, Effect, Ending, Showing
from winkcam.game.referee import Finding, Reason

NameOf = Callable[[str], str]
NAME_LENGTH = 16


class SignalWords(NamedTuple):
    noun: str  # "No wink at Red"
    verb: str  # "Did Blue wink at Red?"
    past: str  # "Blue winked at Red"


_SIGNAL_WORDS = {
    "wink": SignalWords("wink", "wink", "winked"),
    "brows": SignalWords("raised brows", "raise their brows", "raised their brows"),
    "kiss": SignalWords("kiss", "blow a kiss", "blew a kiss"),
    "nod": SignalWords("nod", "nod", "nodded"),
    "double_blink": SignalWords("double blink", "blink twice", "blinked twice"),
}
VERDICT_WORDS = {ev.Verdict.SEEN: "Seen", ev.Verdict.CLEAR: "Clear", ev.Verdict.CANNOT_TELL: "Cannot tell"}
ENDING_WORDS = {
    Ending.HAND_EMPTY: "A hand is empty.",
    Ending.CROWD_EMPTY: "No active card is left in the crowd.",
    Ending.TOO_FEW: "Fewer than three players are left.",
    Ending.STOPPED: "The table stopped the game.",
}


def signal_words(kind: str) -> SignalWords:
    return _SIGNAL_WORDS.get(kind, SignalWords("signal", "signal", "signalled"))


def short_name(name: str) -> str:
    """Shorten a name to fit a sentence, and keep a right-to-left name from reordering the words round it."""
    name = " ".join(name.split())
    name = name if len(name) <= NAME_LENGTH else name[: NAME_LENGTH - 1].rstrip() + "…"
    runs_leftward = any(unicodedata.bidirectional(letter) in ("R", "AL", "RLE", "RLO") for letter in name)
    return f"\u2068{name}\u2069" if runs_leftward else name


def name_in_sentences(names: Mapping[str, str]) -> NameOf:
    """Return a function from colour to short name. It adds the colour where two names are the same."""
    short = {colour: short_name(name) for colour, name in names.items()}
    shared = {name for name in short.values() if list(short.values()).count(name) > 1}
    return lambda colour: f"{short[colour]} ({colour})" if short[colour] in shared else short[colour]


def listed(names: list[str], last_word: str = "and") -> str:
    """Join names as "A, B and C"."""
    return f" {last_word} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def describe_win(winners: Sequence[str], name_of: NameOf = str.capitalize) -> str:
    names = [name_of(colour) for colour in winners]
    if len(names) == 1:
        return f"{names[0]} wins!"
    return f"{listed(names) if len(names) <= 3 else f'{len(names)} spies'} share the win!"


def ask(accused: str, seeker: str, kind: str, name_of: NameOf = str.capitalize) -> str:
    """Word the referee's question."""
    return f"Did {name_of(accused)} {signal_words(kind).verb} at {name_of(seeker)}?"


def describe_move(move: ev.Move, name_of: NameOf = str.capitalize) -> str:
    match move:
        case ev.Place():
            return f"{name_of(move.player)} seeks the {move.card}."
        case ev.Pass():
            return f"{name_of(move.player)} passes."
        case ev.Skip():
            return f"{name_of(move.player)}’s turn is skipped."
        case ev.Leave():
            return f"{name_of(move.player)} leaves the game."
        case ev.Accept():
            return "The result is accepted."
        case ev.Name():
            return f"{name_of(move.player)} names {name_of(move.named)}."
        case ev.Accuse():
            return f"{name_of(move.player)} accuses {name_of(move.accused)} of holding the {move.card}."
        case ev.Show():
            return "The card is shown." if move.holds else "The card is not there."
        case ev.Dispute():
            return "The accusation is disputed."
        case ev.Review():
            return f"Did {name_of(move.accused)} signal {name_of(move.seeker)}?"
        case ev.End():
            return ENDING_WORDS[Ending.STOPPED]


def describe_showing(showing: Showing, name_of: NameOf = str.capitalize) -> str:
    claimant, suspect, card = name_of(showing.claim.claimant), name_of(showing.claim.suspect), showing.claim.card
    if not showing.holds:
        cost = f"{claimant} loses a point" if showing.claim.is_accusation else "it is turned face down"
        return f"{suspect} does not have the {card}: {cost}.{' It was a bluff!' * showing.is_bluff}"
    gain = f"two points for {claimant}" if showing.claim.is_accusation else f"a point each for {claimant} and {suspect}"
    doubt = {
        None: "",
        Contradiction.DENIED: f" But {suspect} denied holding it earlier!",
        Contradiction.SOUGHT: f" But {suspect} sought that card earlier!",
    }[showing.contradiction]
    bonus = f" A bonus point for {suspect}!" if showing.bonus else ""
    return f"{suspect} has the {card}: {gain}.{bonus}{doubt}"


def describe_effect(effect: Effect, disputed: Showing | None, name_of: NameOf = str.capitalize) -> str:
    if disputed is None:
        return ""
    if effect is Effect.PENALTY:
        return f"{name_of(disputed.loser)} loses a point."
    if effect is Effect.VOID and not disputed.holds:
        return f"{name_of(disputed.claim.claimant)} gets the point back."
    if effect is Effect.VOID:
        point = f" A point for {name_of(disputed.claim.suspect)}." if disputed.point_if_cleared else ""
        return f"The catch does not count.{point}"
    return "The score stays as it is."


def announce(finding: Finding, name_of: NameOf = str.capitalize) -> str:
    """Word a finding for the table. For `cannot tell` the words are always the same."""
    question, words = finding.question, signal_words(finding.question.kind)
    if finding.proof:
        lead_s = question.accused_s - finding.proof.start_s
        return (
            f"{name_of(question.accused)} {words.past} at {name_of(question.seeker)} {lead_s:.1f} s before the buzzer."
        )
    if finding.verdict is ev.Verdict.CLEAR:
        watched_s = round(question.watch.end_s - question.watch.start_s, 1)
        return f"No {words.noun} at {name_of(question.seeker)} in the {watched_s:g} s before the buzzer."
    return "The camera cannot tell."


def give_grounds(finding: Finding, name_of: NameOf = str.capitalize) -> str:
    """Word a finding's reason in a few words. A doubt can betray a secret, so it is only for one who disputes."""
    question, words = finding.question, signal_words(finding.question.kind)
    accused, seeker = name_of(question.accused), name_of(question.seeker)
    return {
        Reason.SIGNAL_SEEN: f"{accused} {words.past} at {seeker}.",
        Reason.NO_SIGNAL: f"No {words.noun} at {seeker}.",
        Reason.FAINT_SIGNAL: "A wink, or a blink?" if question.kind == "wink" else "Too faint to be sure.",
        Reason.UNSURE_TARGET: f"{accused} {words.past}, but at whom?",
        Reason.UNSURE_TIME: "Perhaps too early, or too late.",
        Reason.NOT_WATCHED: f"The camera lost sight of {accused}’s {'eyes' if question.kind == 'wink' else 'face'}.",
        Reason.AWAY: f"{accused}’s face could not be seen.",
    }[finding.reason]


def describe_step(step: Step, name_of: NameOf = str.capitalize) -> str:
    """Word a move and its outcome, without secrets."""
    outcome = step.outcome
    if isinstance(outcome, Showing):
        return describe_showing(outcome, name_of)
    if outcome is None:
        return describe_move(step.move, name_of)
    opening = f"{name_of(outcome.disputed.loser)} disputes." if outcome.disputed else describe_move(step.move, name_of)
    grounds = "The table’s ruling." if outcome.by_table else ""
    if not outcome.by_table and outcome.verdict is outcome.finding.verdict is not ev.Verdict.CANNOT_TELL:
        grounds = announce(outcome.finding, name_of)
    effect = describe_effect(outcome.effect, outcome.disputed, name_of)
    return " ".join(filter(None, [opening, f"{VERDICT_WORDS[outcome.verdict].upper()}.", grounds, effect]))
