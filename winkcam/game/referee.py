"""The referee answers one question from the evidence: did the accused signal the seeker?"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from winkcam.game.events import FORMAT, FORMATS, Away, Signal, Verdict, Watched
from winkcam.game.evidence import EvidenceLog, Span

CALL_LEAD_S = 3.0  # people call a number before they tap it
WATCH_S = 10.0  # how long before an accusation the accused must have been watched to be cleared
JOIN_S = 0.1  # watched spans less than this apart are one
SURE_TARGET = 0.8  # the probability of its first target from which a signal can convict
_DIGITS = 6  # times are decimals in the journal: 0.3 - 0.2 must not count as less than 0.1


@dataclass(frozen=True, slots=True)
class Question:
    accused: str
    seeker: str
    kind: str  # the accused's agreed signal
    called_s: float  # signals count from here...
    accused_s: float  # ...to here
    error_s: float = 0.0  # how much earlier the accusation may have been
    called_error_s: float = 0.0

    @property
    def earliest_call_s(self) -> float:
        return seconds_before(self.called_s, self.called_error_s)

    @property
    def watch(self) -> Span:
        """The time that must have been watched for a verdict of `clear`."""
        return Span(max(self.earliest_call_s, seconds_before(self.accused_s, WATCH_S + self.error_s)), self.accused_s)

    def may_hold(self, signal: Signal) -> bool:
        """Whether the signal can have begun between the call and the accusation, given the errors of all three."""
        return self.earliest_call_s < signal.start_s and signal.earliest_s < self.accused_s

    def holds(self, signal: Signal) -> bool:
        """Whether the signal must have begun between the call and the accusation."""
        return self.called_s < signal.earliest_s and signal.start_s < seconds_before(self.accused_s, self.error_s)


class Reason(StrEnum):
    SIGNAL_SEEN = "signal_seen"
    NO_SIGNAL = "no_signal"
    FAINT_SIGNAL = "faint_signal"  # it may have been a blink
    UNSURE_TARGET = "unsure_target"  # it may have been for someone else
    UNSURE_TIME = "unsure_time"  # it may have begun before the call, or after the accusation
    NOT_WATCHED = "not_watched"
    AWAY = "away"  # the accused was out of the picture at some time since the call


@dataclass(frozen=True, slots=True)
class Finding:
    """What the evidence says. All but the verdict, and a `proof`, is secret until the replay."""

    question: Question
    reason: Reason
    proof: Signal | None  # the signal that was seen
    signals: tuple[Signal, ...]  # all that could have been for the seeker
    gaps: tuple[Span, ...]  # the unwatched times that prevent `clear`

    @property
    def verdict(self) -> Verdict:
        return {Reason.SIGNAL_SEEN: Verdict.SEEN, Reason.NO_SIGNAL: Verdict.CLEAR}.get(self.reason, Verdict.CANNOT_TELL)


def seconds_before(time_s: float, lead_s: float) -> float:
    return round(time_s - lead_s, _DIGITS)


def examine(question: Question, evidence: EvidenceLog, version: int = FORMAT) -> Finding:
    """Answer the question from the evidence, by the rules of that format of the journal.

    Faint doubts and brief gaps count only in the last `WATCH_S`, because over a whole round nearly everyone has one.
    """
    format_ = FORMATS[version]
    doubts_from_s = seconds_before(question.accused_s, WATCH_S + question.error_s)
    seeker = question.seeker
    signals = tuple(
        line
        for line in evidence.touching(question.earliest_call_s, math.inf)
        if isinstance(line, Signal)
        and (line.player, line.kind) == (question.accused, question.kind)
        and question.may_hold(line)
        and (line.confidence >= format_.lasting_confidence or line.start_s >= doubts_from_s)
        and (not line.targets or seeker in line.targets)
    )
    sure = [signal for signal in signals if signal.is_sure]
    aimed = [signal for signal in sure if sure_target(signal) == seeker]
    # Of several, the one least likely to have been for anyone else, since the table will see it.
    proof = max(
        filter(question.holds, aimed),
        key=lambda signal: (-len(signal.targets), signal.confidence, signal.start_s),
        default=None,
    )
    gaps = _gaps(question, evidence, format_.lasting_gap_s)
    if proof:
        reason = Reason.SIGNAL_SEEN
    elif aimed:
        reason = Reason.UNSURE_TIME
    elif signals:
        reason = Reason.UNSURE_TARGET if sure else Reason.FAINT_SIGNAL
    elif _was_away(question, evidence):
        reason = Reason.AWAY
    else:
        reason = Reason.NOT_WATCHED if gaps else Reason.NO_SIGNAL
    return Finding(question, reason, proof, signals, gaps)


def join_spans(spans: Iterable[Span]) -> list[Span]:
    """Sort the spans, and join those that are less than `JOIN_S` apart."""
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and round(span.start_s - joined[-1].end_s, _DIGITS) < JOIN_S:
            joined[-1] = Span(joined[-1].start_s, max(joined[-1].end_s, span.end_s))
        else:
            joined.append(span)
    return joined


def sure_target(signal: Signal) -> str | None:
    """Return the signal's first target, if the aim is sure enough to convict."""
    is_sure = signal.target_confidence is None or signal.target_confidence >= SURE_TARGET
    return signal.targets[0] if is_sure and signal.targets else None


def _was_away(question: Question, evidence: EvidenceLog) -> bool:
    start_s, end_s = question.earliest_call_s, question.accused_s
    return any(
        isinstance(line, Away) and line.player == question.accused and line.start_s < end_s and line.end_s > start_s
        for line in evidence.touching(start_s, end_s)
    )


def _gaps(question: Question, evidence: EvidenceLog, lasting_s: float | None) -> tuple[Span, ...]:
    """Return the gaps in `question.watch`, and those since the call whose whole length is `lasting_s` or more."""
    recent_s, end_s = question.watch
    if end_s <= recent_s:  # an accusation from before its number was called: there is nothing to clear it by
        return (Span(end_s, recent_s),)
    called_s = question.earliest_call_s
    watched = join_spans(
        Span(line.start_s, line.end_s)
        for line in evidence.touching(called_s - (lasting_s or JOIN_S), end_s + JOIN_S)
        if isinstance(line, Watched)
        and line.player == question.accused
        and (line.targets is None or question.seeker in line.targets)
    )
    edges = [-math.inf, *(edge for span in watched for edge in span), math.inf]
    gaps = []
    for from_s, until_s in zip(edges[::2], edges[1::2], strict=True):
        lasts = lasting_s is not None and round(until_s - from_s, _DIGITS) >= lasting_s
        gaps.append(Span(max(from_s, called_s if lasts else recent_s), min(until_s, end_s)))
    return tuple(gap for gap in gaps if gap.start_s < gap.end_s)
