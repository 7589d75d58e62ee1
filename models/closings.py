"""The judge's training set: the closings that winkcam itself proposes in made-up films, and which were winks."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from tqdm import tqdm

from models.camera import Dice
from models.sequences import FilmedPerson, TrueWink
from samples.renderer.head.surface import Array
from winkcam.vision.seating import EYES, BlinkExample, EyeProfile
from winkcam.vision.signals.calibration import mean_wink
from winkcam.vision.signals.closure import ClosureGauge, default_profile
from winkcam.vision.signals.face_watcher import BREAK_S
from winkcam.vision.signals.wink import Blinks, ClosingFinder
from winkcam.vision.signals.wink_judge import LIKENESS, Closing, context, marks
from winkcam.vision.thresholds import shipped_thresholds


def _truths(closings: list[Closing], winks: list[TrueWink]) -> list[float]:
    """A wink is its plainest closing. Its other scraps are neither true nor false, which is NaN."""
    truths = [0.0] * len(closings)
    for wink in winks:
        parts = [
            (closing.gap * closing.duration_s, number)
            for number, closing in enumerate(closings)
            if closing.eye == EYES[wink.eye] and wink.start_s <= (closing.start_s + closing.end_s) / 2 <= wink.end_s
        ]
        for part in parts:
            truths[part[1]] = 0 if closings[part[1]].is_a_gap else wink.plainness if part == max(parts) else np.nan
    return truths


def _profile(actor: FilmedPerson, others: list[Closing], dice: Dice) -> EyeProfile | None:
    """Most players are not calibrated, and some have a profile from before it held their wink."""
    if dice.chance(0.6):
        return None
    profile = replace(
        default_profile(shipped_thresholds()), winks_with=EYES[actor.usual_eye] if dice.chance(0.8) else "either"
    )
    if not others or dice.chance(0.2):
        return profile
    # People wink longer and harder when asked to than in a game.
    wink = mean_wink(others)
    plainer = replace(
        wink, duration_s=wink.duration_s * dice.between(0.8, 2.5), squeeze=wink.squeeze * dice.between(0.8, 1.8)
    )
    return replace(profile, wink=plainer)


def _examples(face: np.void, dice: Dice) -> Iterator[tuple[Array, Array, float]]:
    actor = FilmedPerson(face, dice)
    readings, winks = actor.film()
    gauge, finder, blinks = ClosureGauge(None, shipped_thresholds()), ClosingFinder(), Blinks(None)
    found: list[tuple[Closing, BlinkExample | None]] = []
    for before, reading in zip([readings[0], *readings], readings, strict=False):
        closings = finder.close() if reading.t_s - before.t_s > BREAK_S else []
        blinks.learn(sample := gauge.measure(reading))
        found += [
            (closing, blinks.usual(closing.yaw_deg, closing.start_s)) for closing in closings + finder.feed(sample)
        ]
    truths = _truths([closing for closing, _ in found], winks)
    for (closing, blink), truth in zip(found, truths, strict=True):
        others = [other for (other, _), true in zip(found, truths, strict=True) if true > 0.5 and other is not closing]
        known = context(closing, blink, _profile(actor, others, dice))
        if not np.isnan(truth):
            yield closing.steps, known, truth


def proposed_closings(faces: Array, films: int, seed: int) -> tuple[Array, Array]:
    """For each closing, the marks that the judge weighs, and how surely it was a wink."""
    dice = Dice(seed)
    examples = [
        each for n in tqdm(range(films), "Acting", mininterval=20) for each in _examples(faces[n % len(faces)], dice)
    ]
    steps, known, truth = (np.array(column, np.float32) for column in zip(*examples, strict=True))
    rows = marks(steps, known)
    # A faint wink is a plain one from a player who has shown that this is how they wink.
    return rows, truth + (truth > 0) * (1 - truth) * np.sqrt(rows[:, LIKENESS])
