"""From the warm-up's readings to a player's profile, and an honest trial of the referee on them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from itertools import groupby
from statistics import median
from typing import Literal, NamedTuple

from winkcam.game.events import SURE
from winkcam.vision.reading import Reading
from winkcam.vision.seating import EyeLevels, EyeProfile, FacePosition, Seat, Trial, WinkExample
from winkcam.vision.signals.candidates import CandidateFinder, WinkCandidate
from winkcam.vision.signals.closure import Sample, default_profile
from winkcam.vision.signals.history import FaceHistory
from winkcam.vision.signals.wink import as_wink
from winkcam.vision.signals.wink_judge import as_example, wink_probability
from winkcam.vision.thresholds import Thresholds

_LEAST_FOUND_SHARE, _LEAST_BOTH_EYES_SHARE = 0.5, 0.8
_FAINTEST_WINK = 0.02
_BLINK_FROM = 0.6
_USUAL_EYE_SHARE = 0.75
"""Of a player's winks. One slip in four still leaves them a usual eye."""
_DIGITS = 3


Take = Sequence[Reading]
"""A player's readings, from all their cameras, while they were asked for one signal."""


class Calibration(NamedTuple):
    eyes: EyeProfile | None = None
    spans_s: Mapping[int, tuple[float, float]] = {}
    """When the signal began and ended, for each take in which one was found."""
    missed: tuple[int, ...] = ()
    """The takes that this player should repeat."""
    is_distinct: bool = True


class _View:
    """One camera's samples of the player and its candidates, by take."""

    def __init__(self, place: FacePosition, takes: dict[int, Take], max_hidden: float) -> None:
        own = {n: [each for each in take if each.face_id == place.face_id] for n, take in takes.items()}
        self.history = history = FaceHistory()
        for reading in sorted(each for readings in own.values() for each in readings):
            history.learn(reading, max_hidden)
        found = {n: [history.learn(each, max_hidden) for each in own[n] if each.found] for n in own}
        self.samples = {n: samples for n, samples in found.items() if len(samples) > _LEAST_FOUND_SHARE * len(own[n])}
        self.candidates: dict[int, list[WinkCandidate]] = {}
        for number, samples in self.samples.items():
            finder = CandidateFinder()
            self.candidates[number] = [each for sample in samples for each in finder.feed(sample)] + finder.close()


def calibrate(seat: Seat, takes: Sequence[Take], thresholds: Thresholds) -> Calibration:
    """Learn what the takes show of a player who winks."""
    own = dict(enumerate(takes if seat.places else ()))
    views = [_View(place, own, thresholds.sight.max_hidden) for place in seat.places]
    winks: list[WinkCandidate] = []
    spans_s: dict[int, tuple[float, float]] = {}
    missed: list[int] = []
    for number in own:
        seen = [view.samples[number] for view in views if number in view.samples]
        if wink := _likeliest_wink(views, number):
            winks.append(wink)
            spans_s[number] = wink.start_s, wink.end_s
        # Where no camera had both eyes, a repeat would go no better.
        elif not seen or any(map(_shows_both_eyes, seen)):
            missed.append(number)
    if not any(view.samples for view in views):
        return Calibration(missed=tuple(missed))
    view = max(views, key=lambda view: sum(map(len, view.samples.values())))
    left, right = (
        EyeLevels(round(is_open, _DIGITS), round(max(shut, is_open + 0.01), _DIGITS), thresholds.wink.shut)
        for is_open, shut in view.history.levels
    )
    eyes = replace(default_profile(thresholds), left=left, right=right)
    trial = _trial(eyes, len(own), winks, view, thresholds)
    is_distinct = 2 * trial.winks_seen >= len(winks) + len(missed) and 2 * trial.false_calls <= trial.blinks
    eyes = replace(taught(eyes, winks if is_distinct else []), trial=trial)
    return Calibration(eyes, spans_s, tuple(missed), is_distinct)


def taught(eyes: EyeProfile, winks: Sequence[WinkCandidate]) -> EyeProfile:
    """The profile with that player's usual eye and wink. Each measure is a median, so a botched wink does not count."""
    if not winks:
        return eyes
    usual_eye, times = Counter(wink.eye for wink in winks).most_common(1)[0]
    winks_with: Literal["left", "right", "either"] = usual_eye if times >= _USUAL_EYE_SHARE * len(winks) else "either"
    measures = zip(*(astuple(as_example(wink)) for wink in winks), strict=True)
    return replace(eyes, winks_with=winks_with, wink=WinkExample(*(round(median(each), _DIGITS) for each in measures)))


def _trial(eyes: EyeProfile, asked: int, winks: Sequence[WinkCandidate], view: _View, thresholds: Thresholds) -> Trial:
    """Each wink is judged by what the others taught. A false call is one on another closing of both eyes."""

    def is_called(candidate: WinkCandidate) -> bool:
        wink = as_wink(candidate, taught(eyes, [each for each in winks if each is not candidate]), thresholds)
        return wink is not None and wink.confidence >= SURE

    blinks = false_calls = 0
    for number, samples in view.samples.items():
        for is_blink, run in groupby(samples, lambda each: min(each.closure[1:]) >= _BLINK_FROM):
            times_s = [sample.t_s for sample in run]
            near = [each for each in view.candidates[number] if _overlaps(each, times_s[0], times_s[-1])]
            if is_blink and not any(_overlaps(wink, times_s[0], times_s[-1]) for wink in winks):
                blinks, false_calls = blinks + 1, false_calls + any(map(is_called, near))
    return Trial(asked, sum(map(is_called, winks)), blinks, false_calls)


def _overlaps(candidate: WinkCandidate, start_s: float, end_s: float) -> bool:
    return candidate.start_s - candidate.frame_s <= end_s and start_s <= candidate.end_s + candidate.frame_s


def _likeliest_wink(views: Sequence[_View], take: int) -> WinkCandidate | None:
    """The player was asked for one, so even a candidate that is no doubt in a game may be it.

    One that was under way when the take began may be a late wink of the turn before, so any other outranks it.
    """
    ranked = [
        (each.start_s > view.samples[take][0].t_s, probability, each)
        for view in views
        for each in view.candidates.get(take, [])
        if (probability := wink_probability(each, None)) >= _FAINTEST_WINK
    ]
    return max(ranked, key=lambda row: row[:2])[2] if ranked else None


def _shows_both_eyes(samples: Sequence[Sample]) -> bool:
    return sum(sample.both_eyes_seen for sample in samples) > _LEAST_BOTH_EYES_SHARE * len(samples)
