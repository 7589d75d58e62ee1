"""The four awards. One that nobody earned is left without a winner."""

from typing import NamedTuple

from winkcam.game import Signal
from winkcam.game.wording import NameOf, signal_words
from winkcam.replay.story import SignalStory, Story, WinkResult, is_aim_unsure
from winkcam.replay.words import counted, who_signalled

SMOOTHEST, SHARPEST, UNSEEN, BLUFF = "Smoothest wink", "Sharpest eye", "The wink nobody saw", "Best bluff"
_BEYOND_DOUBT = 0.9
_SHORTEST_S = 0.05  # a briefer one was seen in a single frame, so its length is unknown


class Award(NamedTuple):
    title: str
    reason: str
    player: str | None = None
    signal: Signal | None = None  # the moment to watch; for the sharpest eye, another player's
    face_s: float = 0.0  # when to picture the winner


def give_awards(story: Story, name_of: NameOf) -> list[Award]:
    """The awards that this kind of recording can tell: two need the moves, and one needs at least the calls."""
    smoothest, game = _smoothest(story, name_of), story.timeline.game
    if game is None:
        return [smoothest]
    unseen = _unseen(story, name_of, smoothest.signal)
    if game.start.referee_only:
        return [smoothest, unseen]
    return [smoothest, _sharpest(story, name_of), unseen, _best_bluff(story, name_of)]


def _length_s(wink: SignalStory) -> float:
    return wink.signal.end_s - wink.signal.start_s


def _is_doubtful(wink: SignalStory) -> bool:
    """Whether it may be no wink. A game's briefest signal is often a lopsided blink."""
    return wink.signal.confidence < _BEYOND_DOUBT


def _for_wink(name_of: NameOf, title: str, wink: SignalStory, sequel: str) -> Award:
    opening = who_signalled(wink.signal, wink.target, name_of)
    return Award(
        title, f"{opening}{sequel}.", wink.signal.player, wink.signal, wink.signal.start_s + _length_s(wink) / 2
    )


def _smoothest(story: Story, name_of: NameOf) -> Award:
    """The briefest wink that won its card; where none did, the briefest that nobody caught."""
    uncaught = [wink for wink in story.winks if wink.result in (WinkResult.DELIVERED, WinkResult.UNANSWERED)]
    uncaught = [wink for wink in uncaught if _length_s(wink) >= _SHORTEST_S]
    wink = min(
        uncaught, key=lambda w: (w.result is not WinkResult.DELIVERED, _is_doubtful(w), _length_s(w)), default=None
    )
    if wink is None:
        return Award(SMOOTHEST, "Nobody got away with one.")
    gain = f", and it won them the {wink.answer.claim.card}" if wink.answer else ""
    gain += " and a bonus point" if wink.answer and wink.answer.bonus else ""
    return _for_wink(name_of, SMOOTHEST, wink, f" in {_length_s(wink):.2f} s{gain}")


def _sharpest(story: Story, name_of: NameOf) -> Award:
    """The award for the most right accusations, then the fewest wrong ones, then the quickest."""
    catches = [
        (wink.answer.claim.claimed_s - wink.signal.start_s, wink.answer.claim.claimant, wink.signal)
        for wink in story.winks
        if wink.answer and wink.result is WinkResult.CAUGHT
    ]
    quickest = {player: (after_s, signal) for after_s, player, signal in sorted(catches, key=lambda catch: -catch[0])}
    tallies, no_catch = story.tallies, (float("inf"), None)
    player = min(tallies, key=lambda p: (-tallies[p].right, tallies[p].wrong, quickest.get(p, no_catch)[0]))
    if not tallies[player].right:
        return Award(SHARPEST, "Nobody won an accusation.")
    after_s, signal = quickest.get(player, no_catch)
    reason = f"{name_of(player)} made {counted(tallies[player].right, 'right accusation')}"
    if signal:
        reason += f"{',' if tallies[player].right == 1 else ', one'} {after_s:.1f} s after the"
        reason += f" {signal_words(signal.kind).noun}"
    buzzes_s = [
        each.claim.claimed_s for each in story.claims if each.claim.is_accusation and each.claim.claimant == player
    ]
    return Award(SHARPEST, f"{reason}.", player, signal, signal.start_s + after_s if signal else buzzes_s[-1])


def _unseen(story: Story, name_of: NameOf, taken: Signal | None) -> Award:
    """The longest wink that nobody acted on, for choice one at a player who was waiting for it."""
    lost = [wink for wink in story.winks if wink.result is WinkResult.UNANSWERED and wink.signal != taken]
    wink = max(lost, key=lambda wink: (wink.sought is not None, _length_s(wink)), default=None)
    if wink is None:
        return Award(UNSEEN, "None went to waste.")
    waiting = f", who was seeking the {wink.sought}," if wink.sought and not is_aim_unsure(wink.signal) else ","
    return _for_wink(name_of, UNSEEN, wink, f"{waiting} and nothing came of it")


def _best_bluff(story: Story, name_of: NameOf) -> Award:
    """The bluff that cost most: a wrong accusation, for choice one that the table was shown, or else a wrong naming."""
    bluffs = [(wink, wink.answer) for wink in story.winks if wink.answer and wink.result is WinkResult.BLUFF]
    if not bluffs:
        return Award(BLUFF, "Nobody fell for one.")
    wink, answer = min(
        bluffs, key=lambda bluff: (bluff[1].void, not bluff[1].claim.is_accusation, not bluff[1].is_bluff)
    )
    fooled = name_of(answer.claim.claimant)
    return _for_wink(name_of, BLUFF, wink, f" without holding the {answer.claim.card}, and {fooled} fell for it")
