"""What the display says: whose move it is and what they can do, and what just happened."""

from typing import NamedTuple

from winkcam.game import PublicRuling, PublicView, Rules, Showing, rules, wording
from winkcam.game.wording import NameOf, signal_words
from winkcam.ui.table.entry import Call, Entry, Phase


class Prompt(NamedTuple):
    text: str
    player: str | None = None  # who is to act


def prompt(entry: Entry, name_of: NameOf) -> Prompt:
    view, position = entry.view, entry.view.position
    if entry.call:
        return _calling(entry, entry.call, name_of)
    if entry.phase is Phase.ACCEPT_OR_DISPUTE and position.disputable:
        return Prompt(f"{name_of(position.disputable.loser)}: accept, or dispute?", position.disputable.loser)
    if entry.phase is Phase.OVER:
        return Prompt(wording.ENDING_WORDS[position.ending] if position.ending else "")
    if claim := position.claim:
        return Prompt(f"{name_of(claim.suspect)}, show us: do you have the {claim.card}?", claim.suspect)
    if view.referee_only:
        return Prompt("The referee is watching. Saw something? Press a buzzer.")
    name, chip = name_of(position.turn), position.player(position.turn).chip
    if entry.naming:
        return Prompt(f"{name}: who has the {chip}?", position.turn)
    placing = "call a card" if position.free_cards else "pass"
    if position.free_cards and rules.may_pass(position):
        placing += " (or pass, if you hold them all)"
    return Prompt(f"{name}: name who has the {chip}, or {placing}" if chip else f"{name}: {placing}", position.turn)


def _calling(entry: Entry, call: Call, name_of: NameOf) -> Prompt:
    if call.accused and entry.view.referee_only:
        verb = signal_words(entry.view.signal_of(call.accused)).verb
        return Prompt(f"At whom did {name_of(call.accused)} {verb}?", call.accuser)
    if call.accused:
        return Prompt(f"Which card does {name_of(call.accused)} have?", call.accuser)
    first = f"{name_of(call.accuser)} buzzed first! " if call.accuser else ""
    if entry.view.referee_only:
        past = signal_words("wink" if set(entry.view.signals) == {"wink"} else "").past
        return Prompt(f"{first}Who {past}?", call.accuser)
    return Prompt(f"{first}Who is accused?" if first else "An accusation! Who called it first?", call.accuser)


def news(entry: Entry, name_of: NameOf) -> str:
    """What the last move did, unless a page says so already; or how to go on with a move."""
    view, outcome = entry.view, entry.view.outcome
    if entry.offered_players:
        return "Tap a player, or press their number."
    if entry.phase is Phase.CHOOSE_CARD:
        return "Tap the card, or type its number and press Enter."
    if entry.phase in (Phase.SHOW, Phase.ACCEPT_OR_DISPUTE):
        return ""
    if entry.phase is Phase.TURN and view.last_move is None:
        return "Tap a card that you do not hold, and say its number aloud."
    if isinstance(outcome, Showing):
        return wording.describe_showing(outcome, name_of)
    if isinstance(outcome, PublicRuling):
        about = "" if outcome.disputed else f"{name_of(outcome.accused)} to {name_of(outcome.seeker)}: "
        effect = wording.describe_effect(outcome.effect, outcome.disputed, name_of)
        return f"{about}{wording.VERDICT_WORDS[outcome.verdict]}. {effect}".strip()
    return wording.describe_move(view.last_move, name_of) if view.last_move and not view.over else ""


def plea(view: PublicView, showing: Showing, name_of: NameOf) -> str:
    """What the loser of an accusation would be claiming by a dispute."""
    claim, words = showing.claim, signal_words(view.signal_of(showing.claim.suspect))
    if showing.holds:
        return f"“I never {words.past.replace('their', 'my')} at {name_of(claim.seeker)}. You guessed!”"
    return f"“But {name_of(claim.suspect)} did {words.verb} at {name_of(claim.seeker)}!”"


def stakes(view: PublicView, showing: Showing) -> str:
    if view.rules is Rules.BOX:
        return "Box rules: the referee gives a verdict, and the score stays as it is."
    win = "the catch is void" if showing.holds else "you get your spent card back"
    can_pay = view.position.player(showing.loser).counter_cards > 0
    return f"Win, and {win}. Lose, and {'it costs you a point' if can_pay else 'you have no card left to pay'}."
