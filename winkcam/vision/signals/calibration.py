"""Learns from the warm-up what tells a player's wink from their blink, and tries the referee on both."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from itertools import groupby
from statistics import median
from typing import Literal, NamedTuple

from winkcam.game.events import SURE
from winkcam.vision.reading import Reading
from winkcam.vision.seating import BlinkExample, EyeLevels, EyeProfile, FacePosition, Seat, Trial, WinkExample
from winkcam.vision.signals.candidates import CandidateFinder, WinkCandidate
from winkcam.vision.signals.closure import Blinks, Sample, default_profile
from winkcam.vision.signals.history import FaceHistory
from winkcam.vision.signals.wink import as_wink
from winkcam.vision.signals.wink_judge import Measures, wink_probability
from winkcam.vision.thresholds import Thresholds

_LEAST_FOUND_SHARE = 0.5
"""A take counts in a camera that had the face for this share of it."""
_LEAST_READABLE_SHARE = 0.8
"""Where the eyes showed for less of a take, asking for it again would go no better."""
_FAINTEST_WINK = 0.02
"""The player was asked for one, so even a candidate that would be no doubt in a game may be it."""
_CLOSED = 0.6
"""A blink, or a try at a wink, closes an eye this far."""
_LONGEST_BLINK_S = 0.6
"""A longer closing is no blink. People often wink twice when they are asked to wink once."""
_LEAST_LONE_BLINKS = 2
"""One unasked wink is a slip. So many, with never a blink of both eyes, are how that player blinks."""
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


class _View:
    """One camera's samples of the player and its candidates, by take."""

    def __init__(self, place: FacePosition, takes: Sequence[Take], max_hidden: float) -> None:
        own = [[each for each in take if each.face_id == place.face_id] for take in takes]
        self.history = history = FaceHistory()
        for reading in sorted(each for readings in own for each in readings):
            history.learn(reading, max_hidden)
        self.samples: dict[int, list[Sample]] = {}
        self.candidates: dict[int, list[WinkCandidate]] = {}
        # Winks that were asked for must not count as the blinks of someone whose other eye never shuts.
        blinks = Blinks(history.blinks.usual)
        for number, readings in enumerate(own):
            samples = [history.learn(each, max_hidden)._replace(blinks=blinks) for each in readings if each.found]
            if len(samples) > _LEAST_FOUND_SHARE * len(readings):
                finder, self.samples[number] = CandidateFinder(), samples
                self.candidates[number] = [each for sample in samples for each in finder.feed(sample)] + finder.close()


def calibrate(seat: Seat, takes: Sequence[Take], thresholds: Thresholds) -> Calibration:
    """Learn what the takes show of a player who winks."""
    views = [_View(place, takes, thresholds.sight.max_hidden) for place in seat.places]
    numbers = range(len(takes) if views else 0)
    found = {number: wink for number in numbers if (wink := _likeliest_wink(views, number, _FAINTEST_WINK))}
    missed = tuple(number for number in numbers if number not in found and _is_worth_repeating(views, number))
    if not any(view.samples for view in views):
        return Calibration(missed=missed)
    view = max(views, key=lambda view: sum(map(len, view.samples.values())))
    left, right = (
        EyeLevels(round(is_open, _DIGITS), round(max(shut, is_open + 0.01), _DIGITS), thresholds.wink.shut)
        for is_open, shut in view.history.levels
    )
    blink = BlinkExample(*(round(rise, _DIGITS) for rise in astuple(view.history.blinks.usual)))
    eyes, winks = replace(default_profile(thresholds), left=left, right=right, blink=blink), list(found.values())
    trial = _trial(eyes, len(takes), winks, view, thresholds)
    is_distinct = 2 * trial.winks_seen >= max(len(winks), 1) and 2 * trial.false_calls <= trial.blinks
    eyes = replace(_taught(eyes, winks if is_distinct else []), trial=trial, is_distinct=is_distinct)
    return Calibration(eyes, {number: (wink.start_s, wink.end_s) for number, wink in found.items()}, missed)


def sure_winks(seat: Seat, takes: Sequence[Take], thresholds: Thresholds) -> dict[int, tuple[float, float]]:
    """Return the start and end of a plain wink for each take that has one, where only looks were asked for."""
    views = [_View(place, takes, thresholds.sight.max_hidden) for place in seat.places]
    winks = {number: _likeliest_wink(views, number, SURE) for number in range(len(takes))}
    return {number: (wink.start_s, wink.end_s) for number, wink in winks.items() if wink}


def _taught(eyes: EyeProfile, winks: Sequence[WinkCandidate]) -> EyeProfile:
    """Add the player's usual eye and wink. Each measure is a median, so a botched wink does not count."""
    if not winks:
        return eyes
    usual_eye, times = Counter(wink.eye for wink in winks).most_common(1)[0]
    winks_with: Literal["left", "right", "either"] = usual_eye if times >= _USUAL_EYE_SHARE * len(winks) else "either"
    measures = zip(*(astuple(Measures(wink).as_example()) for wink in winks), strict=True)
    return replace(eyes, winks_with=winks_with, wink=WinkExample(*(round(median(each), _DIGITS) for each in measures)))


def _trial(eyes: EyeProfile, asked: int, winks: Sequence[WinkCandidate], view: _View, thresholds: Thresholds) -> Trial:
    """Judge each wink by what the others taught, and each blink by what all of them did."""

    def is_called(candidate: WinkCandidate) -> bool:
        wink = as_wink(candidate, _taught(eyes, [each for each in winks if each is not candidate]), thresholds)
        return wink is not None and wink.confidence >= SURE

    # For each brief closing that was not asked for, whether it was called a wink.
    of_both_eyes: list[bool] = []
    of_one_eye: list[bool] = []
    for number, samples in view.samples.items():
        for is_closed, group in groupby(samples, lambda each: max(each.closure[1:]) >= _CLOSED):
            closing = list(group)
            is_brief = closing[-1].t_s - closing[0].t_s <= _LONGEST_BLINK_S
            if is_closed and is_brief and not any(_overlaps(wink, closing) for wink in winks):
                has_both = max(min(sample.closure[1:]) for sample in closing) >= _CLOSED / 2
                near = (each for each in view.candidates[number] if _overlaps(each, closing))
                (of_both_eyes if has_both else of_one_eye).append(any(map(is_called, near)))
    blinks = of_both_eyes or (of_one_eye if len(of_one_eye) >= _LEAST_LONE_BLINKS else [])
    return Trial(asked, sum(map(is_called, winks)), len(blinks), sum(blinks))


def _overlaps(candidate: WinkCandidate, samples: Sequence[Sample]) -> bool:
    start_s, end_s = samples[0].t_s, samples[-1].t_s
    return candidate.start_s - candidate.frame_s <= end_s and start_s <= candidate.end_s + candidate.frame_s


def _likeliest_wink(views: Sequence[_View], take: int, least_probability: float) -> WinkCandidate | None:
    """Pick the take's wink. One that was under way when it began may belong to the turn before, so any other wins."""
    ranked = [
        (each.start_s > view.samples[take][0].t_s, probability, each)
        for view in views
        for each in view.candidates.get(take, [])
        if (probability := wink_probability(Measures(each))) >= least_probability
    ]
    return max(ranked, key=lambda row: row[:2])[2] if ranked else None


def _is_worth_repeating(views: Sequence[_View], take: int) -> bool:
    """Whether the player was out of the picture, or in plain view. A neighbour too far round stays so."""
    seen = [view.samples[take] for view in views if take in view.samples]
    return not seen or any(sum(each.is_readable for each in own) > _LEAST_READABLE_SHARE * len(own) for own in seen)
