"""`python -m tests.accuracy.other_signals FOOTAGE` measures what calibration does for the signals other than the wink.

No real talker comes with three deliberate signals, so each is judged by the profile of each person who gave some.
"""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from models.footage import kept_scene
from tests.accuracy.footage import FOOTAGE, judged
from tests.accuracy.tally import tally
from winkcam.vision.signals import GESTURE_DETECTORS
from winkcam.vision.signals.gesture_calibration import movements_in, profile_of
from winkcam.vision.thresholds import shipped_thresholds
from winkcam.vision.warm_up import LEAST_SIGNALS, Opening

ANY_KIND = "kiss"  # A scene that was read for one of these kinds serves them all.
LONGEST_LABEL_S = 5  # A longer one says only that the face never rests.


def seats_after_warm_up(scene):
    """The seats of a rendered scene after its warm-up, in which each player gave their own kind."""
    kinds = {label["seat"]: label["kind"] for label in scene.truth["other_signals"]}
    seats = [replace(seat, signal=kinds[seat.id], gestures=(), facings=()) for seat in scene.detection.seats]
    opening = Opening(float(scene.truth["options"][-1]), has_signals=True)
    return opening.learn(seats, scene.readings, shipped_thresholds()).seats


def own_tally(scene, seats, seat):
    """Count the signals of one of those seats."""
    return tally(scene, [each for each in judged(scene, seats) if each.player == seat.id], seat.signal)


def labelled_profile(scene, kind):
    """The profile that the first three labelled signals of a video give, or its two; None if it has fewer."""
    labels = [each for each in scene.truth["other_signals"] if each["kind"].replace("pucker", "kiss") == kind]
    labels = [each for each in labels if each["end"] - each["start"] <= LONGEST_LABEL_S][:LEAST_SIGNALS]
    faces, signals = {scene.true_seat(seat): seat.face_ids[0] for seat in scene.detection.seats}, set()
    for label in labels:
        readings = [each for each in scene.readings if each.face_id == faces[label.get("seat", 0)]]
        movements = movements_in(readings, kind, shipped_thresholds())
        during = [
            each for each in movements if label["start"] < each.gesture.end_s and each.gesture.start_s < label["end"]
        ]
        signals.update(sorted(during, key=lambda each: each.gesture.confidence)[-1:])
    return profile_of(kind, list(signals), []) if len(labels) > 1 else None


def tally_with(scenes, kind, profile):
    own, counts = (profile,) if profile else (), Counter()
    for scene in scenes:
        seats = [replace(seat, signal=kind, gestures=own) for seat in scene.detection.seats]
        counts += tally(scene, judged(scene, seats), kind)
    return counts


def worst_tally(scene, kind):
    """The count for a talker whose own signal is exactly like whichever of their movements convicts them most."""
    own = (
        profile_of(kind, [each] * LEAST_SIGNALS, [])
        for each in movements_in(scene.readings, kind, shipped_thresholds())
    )
    tallies = [tally_with([scene], kind, profile) for profile in own if profile.is_distinct]
    return max(tallies, key=lambda counts: counts["innocent seen"], default=Counter())


def row(kind, whose, profile, own, talk):
    distinct = {None: "", True: "yes", False: "no"}[profile and profile.is_distinct]
    cells = [f"`{kind}`", whose, distinct, f"{own['found']} of {own['given']}", own["wrongly cleared"]]
    cells += [f"{talk['innocent seen']} of {talk['innocent']}", talk["innocent clear"]]
    click.echo(f"| {' | '.join(map(str, cells))} |")


@click.command()
@click.argument("footage", type=click.Path(exists=True, path_type=Path))
@click.option("--work", type=Path, default="build/eyes", help="Where the readings are kept.")
def main(footage, work):
    """Judge the talkers in FOOTAGE's `clips` and `talk` with no profile, and with each signaller's."""

    def read(*patterns):
        return [kept_scene(path, work, ANY_KIND) for pattern in patterns for path in sorted(footage.glob(pattern))]

    talkers, signallers = read("clips/idle*.json", "clips/wink*.json", "talk/*.json"), read("clips/signal*.json")
    rendered = kept_scene(FOOTAGE / "own_signals.json", work, ANY_KIND)
    seats = seats_after_warm_up(rendered)
    click.echo("| kind | profile | distinct | own found | wrongly cleared | talkers convicted | talkers cleared |")
    for kind in GESTURE_DETECTORS:
        row(kind, "none", None, tally_with(signallers, kind, None), tally_with(talkers, kind, None))
        for scene in [*signallers, kept_scene(FOOTAGE / "signals.json", work, ANY_KIND)]:
            if profile := labelled_profile(scene, kind):
                row(kind, scene.path.stem, profile, *(tally_with(each, kind, profile) for each in ([scene], talkers)))
        (seat,) = (seat for seat in seats if seat.signal == kind)
        row(
            kind, "own_signals", seat.gesture, own_tally(rendered, seats, seat), tally_with(talkers, kind, seat.gesture)
        )
        convicted = sum(worst_tally(scene, kind)["innocent seen"] for scene in talkers)
        click.echo(f"| `{kind}` | the worst for each talker | | | | {convicted} | |")


if __name__ == "__main__":
    main()
