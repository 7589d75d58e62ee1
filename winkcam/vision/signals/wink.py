"""A wink. A generous rule proposes every closing in which one eye led, and the learned judge decides."""

import math
from collections import deque
from typing import NamedTuple

from winkcam.game.events import LONGEST_SIGNAL_S
from winkcam.vision.seating import EYES, BlinkExample, Eye, EyeProfile
from winkcam.vision.signals.base import Gesture, SignalDetector
from winkcam.vision.signals.closure import ClosureGauge, Sample, default_profile
from winkcam.vision.signals.wink_judge import AFTER_S, BEFORE_S, Closing, closing_in, wink_probability
from winkcam.vision.thresholds import Thresholds, shipped_thresholds

LEAST_LISTED = 0.1
"""A closing that is less likely a wink than this is not listed even as a doubt."""
_HELD_S, _HELD_GAP = 1.0, 0.6
"""The judge knows no wink that is held much longer, but an eye so plainly held shut may be a signal all the same."""

# An eye leads while it is this closed, and this far ahead of the other. Both are well under the faintest wink's.
_LEAST_CLOSED, _LEAST_LEAD = 0.28, 0.14
_HELD_SHARE = 0.5
"""Of its widest lead. Between two quick winks the lid may come only half way up."""
_PAUSE_S = 0.11
"""A lead that lapses for less than this goes on."""
_STILL_SHUT = 0.65
"""So does one that only narrows while the eye stays this shut, or a long wink would count twice."""
_CHANGE_WEIGHT = 0.6
"""How much the comparison with the open eye counts against the closure, in telling how closed an eye is."""

_BLINK_FROM, _BLINK_DEPTH, _LONGEST_BLINK_S = 0.25, 0.6, 0.45
_BLINKS_KEPT = 30
_SIMILAR_TURN_DEG = 15.0
"""The far eye's blink reads shallower as the head turns, so only blinks at about the same turn are examples."""
_LEAST_BLINKS = 0.7
_SAME_EVENT_S = 0.7


def closedness(sample: Sample) -> tuple[float, float]:
    """Of the left and the right eye, from both the measures that the judge has."""

    def joined(closing: float, closure: float) -> float:
        return closing if math.isnan(closure) else closure + _CHANGE_WEIGHT * (closing - closure)

    reading, (_, left, right) = sample
    return joined(reading.left_closing, left), joined(reading.right_closing, right)


class _Blink(NamedTuple):
    t_s: float
    yaw_deg: float
    left: float
    right: float


class Blinks:
    """A player's recent blinks: free examples of how each of their eyes reads when it is shut."""

    def __init__(self, profile: EyeProfile | None) -> None:
        self.seen: deque[_Blink] = deque(maxlen=_BLINKS_KEPT)
        self._calibrated = [_Blink(-math.inf, 0.0, b.left, b.right)] if profile and (b := profile.blink) else []
        self._closed: list[Sample] = []

    def learn(self, sample: Sample) -> None:
        if min(sample.reading.left_closing, sample.reading.right_closing) >= _BLINK_FROM:
            self._closed = [*self._closed[-_BLINKS_KEPT:], sample]
        elif self._closed:
            readings, self._closed = [closed.reading for closed in self._closed], []
            depths = max(r.left_closing for r in readings), max(r.right_closing for r in readings)
            if 0 < sample.t_s - readings[0].t_s <= _LONGEST_BLINK_S and max(depths) >= _BLINK_DEPTH:
                self.seen.append(_Blink(readings[0].t_s, readings[0].yaw_deg, *depths))

    def usual(self, yaw_deg: float, apart_from_s: float = math.inf) -> BlinkExample | None:
        """The mean blink at about that turn of the head. A closing is never its own example."""
        blinks = [b for b in (*self._calibrated, *self.seen) if abs(b.t_s - apart_from_s) > _SAME_EVENT_S]
        weights = [math.exp(-(((blink.yaw_deg - yaw_deg) / _SIMILAR_TURN_DEG) ** 2)) for blink in blinks]
        if (total := sum(weights)) < _LEAST_BLINKS:
            return None
        return BlinkExample(
            sum(weight * blink.left for weight, blink in zip(weights, blinks, strict=True)) / total,
            sum(weight * blink.right for weight, blink in zip(weights, blinks, strict=True)) / total,
        )


class _Lead(NamedTuple):
    t_s: float
    by: float


class ClosingFinder:
    """Proposes the closings of one face, each once enough has been seen of what follows it."""

    def __init__(self) -> None:
        self._recent: deque[Sample] = deque()
        self._leads: dict[Eye, list[_Lead]] = {eye: [] for eye in EYES}
        self._ended: list[tuple[Eye, float, float]] = []

    def undecided_since(self, t_s: float) -> float:
        starts_s = [leads[0].t_s for leads in self._leads.values() if leads]
        return min([t_s, *starts_s, *(start_s for _, start_s, _ in self._ended)])

    def feed(self, sample: Sample) -> list[Closing]:
        t_s, (left, right) = sample.t_s, closedness(sample)
        self._recent.append(sample)
        closings = (sample.reading.left_closing, sample.reading.right_closing)
        for eye, closed, lead, closing in zip(EYES, (left, right), (left - right, right - left), closings, strict=True):
            leads = self._leads[eye]
            if leads and t_s - leads[0].t_s > LONGEST_SIGNAL_S:
                self._end(eye)
            widest = max((earlier.by for earlier in leads), default=0.0)
            if closed >= _LEAST_CLOSED and lead >= max(_LEAST_LEAD, _HELD_SHARE * widest):
                leads.append(_Lead(t_s, lead))
            elif leads and t_s - leads[-1].t_s >= _PAUSE_S and (closing < _STILL_SHUT or lead < _LEAST_LEAD):
                self._end(eye)
        while self._recent[0].t_s < self.undecided_since(t_s) - 2 * BEFORE_S:
            self._recent.popleft()
        return self._take(t_s - AFTER_S)

    def close(self) -> list[Closing]:
        """The readings have broken off, so what is under way is proposed as it stands."""
        for eye in EYES:
            self._end(eye)
        return self._take(math.inf)

    def _end(self, eye: Eye) -> None:
        if leads := self._leads[eye]:
            widest = max(lead.by for lead in leads)
            start_s = next(lead.t_s for lead in leads if lead.by >= _HELD_SHARE * widest)
            self._ended.append((eye, start_s, leads[-1].t_s))
            leads.clear()

    def _take(self, ended_by_s: float) -> list[Closing]:
        due = [(eye, start_s, end_s) for eye, start_s, end_s in self._ended if end_s <= ended_by_s]
        self._ended = [span for span in self._ended if span not in due]
        return [closing_in(self._recent, *span) for span in due]


def as_wink(
    closing: Closing, blink: BlinkExample | None, profile: EyeProfile | None, thresholds: Thresholds
) -> Gesture | None:
    """No profile or setting makes a wink vanish: the most that they do is to make a doubt of it."""
    probability = wink_probability(closing, blink, profile)
    if closing.duration_s > _HELD_S and closing.agreed_gap >= _HELD_GAP:
        probability = max(probability, LEAST_LISTED)
    if profile and probability < LEAST_LISTED <= wink_probability(closing, None, None):
        probability = LEAST_LISTED
    # An eye that stays hidden makes a gap, which keeps its owner from being cleared without any doubt.
    if probability < LEAST_LISTED or closing.is_a_gap:
        return None
    wink, limits = Gesture(closing.start_s, closing.end_s, probability, closing.eye), thresholds.wink
    own = profile or default_profile(thresholds)
    plain = closing.depth >= (own.left if closing.eye == "left" else own.right).threshold and closing.gap >= own.gap
    plain &= closing.agreed_gap >= _LEAST_LEAD and closing.is_in_view and not closing.is_a_glimpse
    return wink if plain and limits.shortest_s <= closing.duration_s <= limits.longest_s else wink.as_doubt()


class WinkDetector(SignalDetector):
    def __init__(self, eyes: EyeProfile | None, thresholds: Thresholds) -> None:
        super().__init__(eyes, thresholds)
        self._finder, self._blinks = ClosingFinder(), Blinks(eyes)
        self._held_until_s = -math.inf
        # The judge learned on the shipped gauge, and no profile or setting may keep a closing from it.
        self._gauge = ClosureGauge(None, shipped_thresholds()) if eyes or thresholds != shipped_thresholds() else None

    def learn(self, sample: Sample) -> None:
        self._blinks.learn(self._as_shipped(sample))

    def undecided_since(self, t_s: float) -> float:
        return self._finder.undecided_since(t_s)

    def feed(self, sample: Sample) -> list[Gesture]:
        self._blinks.learn(sample := self._as_shipped(sample))
        return self._judged(self._finder.feed(sample))

    def close(self) -> list[Gesture]:
        return self._judged(self._finder.close())

    def _as_shipped(self, sample: Sample) -> Sample:
        return self._gauge.measure(sample.reading) if self._gauge else sample

    def _judged(self, closings: list[Closing]) -> list[Gesture]:
        winks = []
        for closing in closings:
            # What is left of a closing that outlasted any signal is no wink of its own.
            goes_on = closing.start_s - self._held_until_s < _PAUSE_S
            if goes_on or closing.duration_s > self.thresholds.wink.longest_s:
                self._held_until_s = closing.end_s
            blink = self._blinks.usual(closing.yaw_deg, closing.start_s)
            if wink := as_wink(closing, blink, self.eyes, self.thresholds):
                winks.append(wink.as_doubt() if goes_on else wink)
        return winks
