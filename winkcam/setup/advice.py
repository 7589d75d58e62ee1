"""“Can we see you?” in plain words: per player, and for the table as a whole."""

from collections.abc import Sequence
from itertools import pairwise, permutations
from statistics import fmean, median
from typing import NamedTuple

from winkcam.capture.layout import Layout, Lens
from winkcam.capture.rig import CameraStatus
from winkcam.vision.reading import Reading
from winkcam.vision.seating import Seat
from winkcam.vision.table.table_map import TableMap
from winkcam.vision.thresholds import SightLimits

JUDGED_OVER_S = 4.0
_COMFORTABLE_SIZE, _COMFORTABLE_BRIGHTNESS = 1.2, 2.0
"""Times the least that the referee accepts."""
# A dark face before a pale wall is not lit from behind: the backdrop must be glaring, or the face nearly lost in it.
_GLARING, _SHADED, _DROWNED_RATIO = 215.0, 80.0, 4.0
_FRONTAL_DEG = 25.0
_OFTEN = 0.3
_SOME = 0.05
_EDGE_FACES = 0.6
_HORSESHOE_SEATS = 4
_ABOUT_HALF = (0.4, 0.6)


class Advice(NamedTuple):
    problem: str
    remedy: str
    blinds: bool = False
    """Whether the referee cannot judge this player at all."""


_OUT_OF_VIEW = Advice("Out of view.", "Rulings on you will be “cannot tell”.", blinds=True)
_NOT_SEEN = Advice("We cannot see your face.", "Sit where the camera has you.", blinds=True)


def advise(
    seat: Seat, readings: Sequence[Reading], cameras: Sequence[CameraStatus], limits: SightLimits
) -> list[Advice]:
    """What stands in the way, worst first, in whichever camera sees this player best."""
    views = [
        _advise_view([each for each in readings if each.face_id == place.face_id], cameras[place.camera], limits)
        for place in seat.places
    ]
    return min(views, key=lambda view: (any(each.blinds for each in view), len(view)), default=[_OUT_OF_VIEW])


def unjudged_pairs(seats: Sequence[Seat], table: TableMap, blind: set[int]) -> set[tuple[int, int]]:
    """The winkers and targets, by seat id, between whom a signal could be missed. `blind` seats are never read."""
    pairs = permutations([seat.id for seat in seats], 2)
    return {(winker, target) for winker, target in pairs if winker in blind or not table.can_judge(winker, target)}


def missed_share(seats: Sequence[Seat], unjudged: set[tuple[int, int]]) -> float:
    """Of all the winks that could be given, from anyone to anyone."""
    return len(unjudged) / max(len(seats) * (len(seats) - 1), 1)


def describe_missed(share: float) -> str:
    if share in (0, 1):
        return "The referee would miss every wink." if share else "The referee can see every wink."
    how_many = "some winks" if share < _ABOUT_HALF[0] else "most winks" if share > _ABOUT_HALF[1] else "half the winks"
    return f"The referee would miss {how_many}."


def what_to_move(seats: Sequence[Seat], lenses: Sequence[Lens], unjudged: set[tuple[int, int]], blind: set[int]) -> str:
    """The one change to the table that would help most."""
    if not unjudged:
        return "Nothing to move."
    if all(lens.layout == Layout.SELFIE for lens in lenses):
        return "Everyone needs a phone standing straight before them, and the introductions under Faces."
    if any(not seat.places for seat in seats):
        return "Turn a camera, or add one, so that everyone is in a picture. A phone will do."
    if all(winker in blind for winker, _ in unjudged):
        return "The cameras stand well. Follow the advice beside each face."
    if any(lens.wraps for lens in lenses):
        return "Put the 360° camera in the very middle of the table, and sit evenly round it."
    if len(lenses) > 1:
        return "Stand the cameras back to back in the middle, each facing the players that it films."
    if len(seats) > _HORSESHOE_SEATS:
        return "One camera carries four players. Add a phone as a second, back to back with it in the middle."
    return "Spread out in a horseshoe, all equally near the camera, or add a phone as a second."


def _advise_view(readings: Sequence[Reading], camera: CameraStatus, limits: SightLimits) -> list[Advice]:
    found = [reading for reading in readings if reading.found]
    if len(found) <= max(2, _OFTEN * len(readings)):
        unlit = readings and _light(readings, limits)
        return [unlit._replace(blinds=True) if unlit else _NOT_SEEN]
    advice = [
        _distance(found, limits),
        _light(found, limits),
        _frame_rate(readings, camera, limits),
        _eyes(found, limits),
        _framing(found, camera.lens or Lens()),
    ]
    return sorted(filter(None, advice), key=lambda each: not each.blinds)


def _distance(readings: Sequence[Reading], limits: SightLimits) -> Advice | None:
    face_px = median(reading.face_px for reading in readings)
    if face_px < limits.min_face_px:
        return Advice("Too far.", "Come closer, or bring the camera nearer.", blinds=True)
    if face_px < _COMFORTABLE_SIZE * limits.min_face_px:
        return Advice("A little far.", "Come closer if you can.")
    return None


def _light(readings: Sequence[Reading], limits: SightLimits) -> Advice | None:
    face, backdrop = median(each.brightness for each in readings), median(each.backdrop for each in readings)
    blinds = face < limits.min_brightness
    if face < _SHADED and backdrop > min(_GLARING, max(_DROWNED_RATIO * face, _SHADED)):
        return Advice("Lit from behind.", "Draw the curtain, or move the lamp to the front.", blinds)
    if face < _COMFORTABLE_BRIGHTNESS * limits.min_brightness:
        return Advice("Too dark.", "Put a lamp where it lights your face.", blinds)
    return None


def _frame_rate(readings: Sequence[Reading], camera: CameraStatus, limits: SightLimits) -> Advice | None:
    waits_s = [later.t_s - earlier.t_s for earlier, later in pairwise(readings)]
    stalled_share = sum(wait_s for wait_s in waits_s if wait_s > limits.max_frame_gap_s) / max(sum(waits_s), 1e-9)
    if stalled_share < _SOME:
        return None
    overloaded = camera.dropped > _SOME * camera.captured
    remedy = "Plug the laptop in, and close other programs." if overloaded else "More light makes a camera faster."
    is_slow = median(waits_s) > limits.max_frame_gap_s
    problem = f"Too few frames a second ({1 / fmean(waits_s):.0f})." if is_slow else "The picture stutters."
    return Advice(problem, remedy, blinds=stalled_share > _OFTEN)


def _eyes(readings: Sequence[Reading], limits: SightLimits) -> Advice | None:
    """On a turned head the nose hides an eye, which is no fault."""
    frontal = [reading for reading in readings if abs(reading.yaw_deg) <= _FRONTAL_DEG]
    hidden = [max(reading.left_hidden, reading.right_hidden) >= limits.max_hidden for reading in frontal]
    if len(frontal) < _OFTEN * len(readings) or fmean(hidden) < _OFTEN:
        return None
    remedy = "Tilt the glasses, or move the lamp."
    return Advice("Glare on glasses, or hair, hides an eye.", remedy, blinds=fmean(hidden) > 1 - _OFTEN)


def _framing(readings: Sequence[Reading], lens: Lens) -> Advice | None:
    x, size = median(reading.x for reading in readings), median(reading.size for reading in readings)
    if not lens.wraps and min(x, 1 - x) < _EDGE_FACES * size:
        return Advice("At the picture’s edge.", "Move in toward the others.")
    return None
