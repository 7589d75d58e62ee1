"""Two accounts of one game, compared: the camera's with the user's marks, or with a second look."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from winkcam.game import FORMAT, Evidence, Finding, Ruling, Signal, Verdict
from winkcam.game.evidence import EvidenceLog
from winkcam.game.referee import examine
from winkcam.replay.marks import Marks
from winkcam.replay.timeline import Timeline
from winkcam.replay.words import counted

SLACK_S = 0.25  # two accounts of one signal may be this far from overlapping


class SignalPair(NamedTuple):
    """One signal in two accounts; it may be absent from either."""

    before: Signal | None
    after: Signal | None

    @property
    def signal(self) -> Signal:
        either = self.after or self.before
        assert either is not None
        return either

    @property
    def differs(self) -> bool:
        """Whether the two differ in a way that a referee would care about."""
        if self.before is None or self.after is None:
            return True
        sure_alike = self.before.is_sure == self.after.is_sure
        return not sure_alike or self.before.targets != self.after.targets


class ChangedVerdict(NamedTuple):
    number: int  # of the dispute, from 1
    t_s: float
    ruling: Ruling
    finding: Finding  # by the other account


class Accuracy(NamedTuple):
    """Sure signals against the user's account, in which every signal that is not marked wrong was real."""

    found: int
    missed: int
    false_calls: int

    def __str__(self) -> str:
        real = self.found + self.missed
        share = f" ({self.found / real:.0%})" if real else ""
        return f"{self.found} of {counted(real, 'signal')} found{share}, {counted(self.false_calls, 'false call')}"


def pair_up(before: Iterable[Signal], after: Iterable[Signal]) -> list[SignalPair]:
    """Every signal of both accounts once, in time order."""
    groups: dict[tuple[str, str], tuple[list[Signal], list[Signal]]] = defaultdict(lambda: ([], []))
    for side, signals in enumerate((before, after)):
        for signal in sorted(signals, key=lambda signal: signal.start_s, reverse=True):
            groups[signal.player, signal.kind][side].append(signal)
    pairs = []
    for old, new in groups.values():  # two stacks, the earliest on top
        while old or new:
            if old and (not new or _is_alone(old, new[-1])):
                pairs.append(SignalPair(old.pop(), None))
            elif not old or _is_alone(new, old[-1]):
                pairs.append(SignalPair(None, new.pop()))
            else:
                pairs.append(SignalPair(old.pop(), new.pop()))
    return sorted(pairs, key=lambda pair: pair.signal.start_s)


def _is_alone(stack: Sequence[Signal], other: Signal) -> bool:
    """Whether the top signal ends well before `other`, or the one after it is the better match."""
    if stack[-1].end_s + SLACK_S < other.start_s:
        return True
    return len(stack) > 1 and abs(stack[-2].start_s - other.start_s) < abs(stack[-1].start_s - other.start_s)


def accuracy(timeline: Timeline, marks: Marks, reported: Iterable[Signal]) -> Accuracy:
    def sure(signals: Iterable[Signal]) -> list[Signal]:
        return [signal for signal in signals if signal.is_sure and timeline.is_agreed(signal)]

    pairs = pair_up(sure(marks.corrected(timeline.signals)), sure(reported))
    missed, false_calls = sum(pair.after is None for pair in pairs), sum(pair.before is None for pair in pairs)
    return Accuracy(len(pairs) - missed - false_calls, missed, false_calls)


def camera_verdict(ruling: Ruling) -> Verdict:
    """What the camera said at the table, also where the players overruled it."""
    return (ruling.overruled or ruling.finding.verdict) if ruling.by_table else ruling.verdict


def changed_verdicts(timeline: Timeline, evidence: Iterable[Evidence]) -> list[ChangedVerdict]:
    """The disputes that the camera would decide otherwise on this evidence."""
    log = reduce(EvidenceLog.add, sorted(evidence, key=lambda line: line.start_s), EvidenceLog())
    version = timeline.game.start.format if timeline.game else FORMAT
    second = (
        ChangedVerdict(number, t_s, ruling, examine(ruling.finding.question, log, version))
        for number, (t_s, ruling) in enumerate(timeline.disputes, 1)
    )
    return [change for change in second if change.finding.verdict is not camera_verdict(change.ruling)]


def verdicts_changed_by(timeline: Timeline, marks: Marks) -> list[ChangedVerdict]:
    spans = [line for line in timeline.evidence if not isinstance(line, Signal)]
    return changed_verdicts(timeline, [*spans, *marks.corrected(timeline.signals)])
