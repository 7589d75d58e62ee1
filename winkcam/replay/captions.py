"""The things on a timeline that one can point at, and what to say about each."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from winkcam.game import Ruling, Signal, Step
from winkcam.game.wording import VERDICT_WORDS, NameOf, describe_effect, describe_step
from winkcam.replay import words
from winkcam.replay.marks import Marks
from winkcam.replay.reasons import explain, explain_claim, explain_wink, explain_winkless
from winkcam.replay.story import SettledClaim, Story, is_aim_unsure
from winkcam.replay.timeline import Gap, actor

LEAD_S = 0.6  # an item is announced this long before it comes...
LINGER_S = 6.0  # ...and stays this long, to be read


class TimelineItem(NamedTuple):
    t_s: float
    player: str | None
    subject: Signal | Step | Gap

    @classmethod
    def of(cls, subject: Signal | Step) -> "TimelineItem":
        if isinstance(subject, Signal):
            return cls(subject.start_s, subject.player, subject)
        return cls(subject.move.t, actor(subject), subject)

    @property
    def signal(self) -> Signal | None:
        return self.subject if isinstance(self.subject, Signal) else None

    @property
    def ruling(self) -> Ruling | None:
        outcome = self.subject.outcome if isinstance(self.subject, Step) else None
        return outcome if isinstance(outcome, Ruling) else None

    @property
    def still_s(self) -> float:
        """The best time for a paused picture: a wink's middle."""
        return (self.signal.start_s + self.signal.end_s) / 2 if self.signal else self.t_s


class Caption(NamedTuple):
    headline: str
    detail: str = ""


def item_at(items: Sequence[TimelineItem], t_s: float) -> TimelineItem | None:
    """Of items in time order, the one to talk about at this time."""
    index = bisect_right(items, t_s + LEAD_S, key=lambda item: item.t_s)
    return items[index - 1] if index and t_s < items[index - 1].t_s + LINGER_S else None


def neighbour(
    items: Sequence[TimelineItem], t_s: float, current: TimelineItem | None, direction: int
) -> TimelineItem | None:
    """The next of `items` (1) or the one before (-1), from `current` if that is one of them, or else from a time."""
    if current is not None and current in items:
        index = items.index(current) + direction
    else:
        index = bisect_right(items, t_s, key=lambda item: item.t_s) - (direction < 0)
    return items[index] if 0 <= index < len(items) else None


def caption(item: TimelineItem, story: Story, marks: Marks, name_of: NameOf) -> Caption:
    if ruling := item.ruling:
        effect = describe_effect(ruling.effect, ruling.disputed, name_of)
        headline = f"{words.ask(ruling, name_of)} {VERDICT_WORDS[ruling.verdict]}."
        return Caption(headline, f"{explain(ruling, name_of)} {effect}".strip())
    if isinstance(item.subject, Step):
        settled = story.claim_of(item.subject)
        return (settled and claim_caption(settled, story, name_of)) or Caption(describe_step(item.subject, name_of))
    if isinstance(item.subject, Gap):
        return Caption(
            "Away" if item.subject.is_away else "A gap", words.describe_gap(item.player or "", item.subject, name_of)
        )
    return _signal_caption(item.subject, story, marks, name_of)


def claim_caption(settled: SettledClaim, story: Story, name_of: NameOf) -> Caption | None:
    """Return the caption of a bluff, of a bonus won or missed, or of a naming with no wink. Others need none."""
    suspect = name_of(settled.claim.suspect)
    if settled.is_bluff:
        return Caption(f"{suspect} bluffed {name_of(settled.claim.claimant)}.", explain_claim(settled, story, name_of))
    if settled.bonus is not None:
        return Caption(f"{'A' if settled.bonus else 'No'} bonus for {suspect}.", explain_claim(settled, story, name_of))
    if settled in story.winkless:
        return Caption(f"No wink from {suspect} was seen.", explain_winkless(settled, story, name_of))
    return None


def step_in_full(step: Step, story: Story, name_of: NameOf) -> str:
    """Return a move as a sentence, and its reason if the referee had a say in it."""
    if isinstance(step.outcome, Ruling):
        return explain(step.outcome, name_of)
    told, settled = describe_step(step, name_of), story.claim_of(step)
    if settled is None or not (settled.is_bluff or settled.bonus is not None):
        return told
    return f"{told} {'No bonus. ' * (settled.bonus is False)}{explain_claim(settled, story, name_of)}"


def winkless_caption(settled: SettledClaim, story: Story, name_of: NameOf) -> Caption:
    claim = settled.claim
    headline = f"{name_of(claim.claimant)} named {name_of(claim.suspect)} for the {claim.card}."
    return Caption(headline, explain_winkless(settled, story, name_of))


def _signal_caption(signal: Signal, story: Story, marks: Marks, name_of: NameOf) -> Caption:
    wink = story.wink_of(signal)
    measures = f"{signal.end_s - signal.start_s:.2f} s, confidence {signal.confidence:.0%}."
    if signal in marks.missed:
        detail = "Added by you; the camera missed it."
    elif marks.is_wrong(signal):
        detail = f"You marked this as wrong. {measures}"
    elif not signal.is_sure:
        detail = f"A doubt: too little to convict, enough not to clear. {measures}"
    elif wink is None:
        detail = f"That was not their agreed signal. {measures}"
    else:
        detail = f"{signal.eye.capitalize()} eye, {measures}" if signal.eye else measures
    if wink and story.timeline.game:
        detail = " ".join(
            filter(None, [words.describe_result(wink, name_of), explain_wink(wink, story, name_of), detail])
        )
    target = wink.target if wink else next(iter(signal.targets), None)
    others = [name_of(other) for other in signal.targets if other != target]
    if others and not is_aim_unsure(signal):
        detail += f" It may have been for {' or '.join(others)}."
    return Caption(f"{words.who_signalled(signal, target, name_of)}.", detail)
