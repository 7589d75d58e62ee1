"""Advice on light, distance and framing, for a player before a phone or a shared camera, and for the whole table."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, permutations
from statistics import fmean, median
from typing import NamedTuple

from winkcam.capture.layout import Layout, Lens
from winkcam.capture.rig import CameraStatus
from winkcam.capture.unrolled import unrolled_size
from winkcam.vision.reading import GUESSING, UNREADABLE, Reading
from winkcam.vision.seating import Seat
from winkcam.vision.table.table_map import TableMap
from winkcam.vision.thresholds import SightLimits

JUDGED_OVER_S = 4.0
_COMFORTABLE_SIZE, _COMFORTABLE_BRIGHTNESS = 1.2, 2.0
"""Times the least that the referee accepts."""
# A dark face before a pale wall is not lit from behind: the backdrop must be glaring, or the face nearly lost in it.
_GLARING, _SHADED, _DROWNED_RATIO = 215.0, 80.0, 4.0
_FRONTAL_DEG = 25.0
_OFTEN, _SOME = 0.3, 0.05
"""Shares of the time."""
_EDGE_FACES = 0.55
"""A face whose middle is nearer to an edge than this many face heights leaves the picture when the head turns."""
_LEAST_FPS = 12.0
"""Below this a blink and a wink look alike. A dim room slows many phones to 7.5 or 10."""
_FLICKERING = 0.015
"""A dimmed lamp changes a face's brightness by more than this share in each frame, and talk by a third as much."""
_SOFT = 0.07
"""A face in focus has a `sharpness` of 0.09 or more."""
_HORSESHOE_SEATS = 4
_ABOUT_HALF = (0.4, 0.6)


class Advice(NamedTuple):
    problem: str
    remedy: str
    blinds: bool = False
    """Whether the referee cannot judge this player at all."""
    is_minor: bool = False
    """Whether the referee will do nearly as well if it stays so."""

    @property
    def costs_rulings(self) -> bool:
        return self.blinds or not self.is_minor


class Guidance(NamedTuple):
    """What a phone says under its preview."""

    text: str
    is_green: bool = False


_OUT_OF_VIEW = Advice("Out of view.", "Rulings on you will be “cannot tell”.", blinds=True)
_NOT_SEEN = Advice("We cannot see your face.", "Sit where the camera has you.", blinds=True)
_PROP_UP = "Prop the phone against a glass, so that your whole face shows."
# The picture is not mirrored, so a face at its left edge has moved to its owner's right.
_PHONE_REMEDIES = {
    "left": "Move to your left.",
    "right": "Move to your right.",
    "top": "Lean the phone further back.",
    "bottom": "Stand the phone more upright.",
}
_SHARED_REMEDIES = _PHONE_REMEDIES | {"top": "Tilt the camera up.", "bottom": "Tilt the camera down."}


def advise_phone(readings: Sequence[Reading], camera: CameraStatus, limits: SightLimits) -> Guidance:
    """The worst problem in the last seconds of one phone's readings. It is green unless that would cost rulings."""
    advice = _advise_view(readings, camera, limits)
    if advice == [_NOT_SEEN]:
        return Guidance(_PROP_UP)
    if not advice:
        return Guidance("The referee sees you. Leave the phone standing there.", is_green=True)
    return Guidance(f"{advice[0].problem} {advice[0].remedy}", is_green=not advice[0].costs_rulings)


def advise(
    seat: Seat, readings: Sequence[Reading], cameras: Mapping[int, CameraStatus], limits: SightLimits
) -> list[Advice]:
    """A player's problems, worst first, in whichever camera sees them best."""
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
    """The share of all pairs of winker and target that cannot be judged."""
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
        return "Everyone needs a phone standing straight before them, and the warm-up."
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
        _framing(found, camera),
    ]
    return sorted(filter(None, advice), key=lambda each: (not each.blinds, not each.costs_rulings))


def _distance(readings: Sequence[Reading], limits: SightLimits) -> Advice | None:
    face_px = median(reading.face_px for reading in readings)
    if face_px < limits.min_face_px:
        return Advice("Too far.", "Come closer, or bring the camera nearer.", blinds=True)
    if face_px < _COMFORTABLE_SIZE * limits.min_face_px:
        return Advice("A little far.", "Come closer if you can.", is_minor=True)
    return None


def _light(readings: Sequence[Reading], limits: SightLimits) -> Advice | None:
    face, backdrop = median(each.brightness for each in readings), median(each.backdrop for each in readings)
    blinds, is_dark = face < limits.min_brightness, face < _COMFORTABLE_BRIGHTNESS * limits.min_brightness
    if face < _SHADED and backdrop > min(_GLARING, max(_DROWNED_RATIO * face, _SHADED)):
        return Advice("Lit from behind.", "Draw the curtain, or move the lamp to the front.", blinds, not is_dark)
    return Advice("Too dark.", "Put a lamp where it lights your face.", blinds) if is_dark else None


def _frame_rate(readings: Sequence[Reading], camera: CameraStatus, limits: SightLimits) -> Advice | None:
    waits_s = [later.t_s - earlier.t_s for earlier, later in pairwise(readings)]
    if camera.dropped > _SOME * camera.captured:
        remedy = "Plug the laptop in, and close other programs."
    elif _is_phone(camera):
        remedy = "Add light, and turn off Low Power Mode."
    else:
        remedy = "More light makes a camera faster."
    if median(waits_s) > 1 / _LEAST_FPS:
        return Advice(f"Too few frames a second ({1 / fmean(waits_s):.0f}).", remedy, blinds=True)
    stalled_share = sum(wait_s for wait_s in waits_s if wait_s > limits.max_frame_gap_s) / max(sum(waits_s), 1e-9)
    if stalled_share >= _SOME:
        return Advice("The picture stutters.", remedy, blinds=stalled_share > _OFTEN, is_minor=True)
    return None


def _eyes(readings: Sequence[Reading], limits: SightLimits) -> Advice | None:
    # Only frontal readings count: on a turned head the nose hides an eye, which is no fault.
    frontal = [reading for reading in readings if abs(reading.yaw_deg) <= _FRONTAL_DEG]
    if len(frontal) < _OFTEN * len(readings):
        return None
    hidden = fmean(max(reading.left_hidden, reading.right_hidden) >= limits.max_hidden for reading in frontal)
    if hidden >= _OFTEN:
        remedy = "Tilt the glasses, or move the lamp."
        return Advice("Glare on glasses, or hair, hides an eye.", remedy, blinds=hidden > 1 - _OFTEN)
    unsures = [max(reading.left_unsure, reading.right_unsure) for reading in frontal]
    blinds = median(unsures) >= UNREADABLE
    if median(abs(b.brightness - a.brightness) / (a.brightness + 1) for a, b in pairwise(readings)) >= _FLICKERING:
        return Advice("The light flickers.", "Turn the dimmer right up, or use another lamp.", blinds)
    if fmean(unsure >= GUESSING for unsure in unsures) < _OFTEN:
        return None
    if median(reading.sharpness for reading in readings) < _SOFT:
        return Advice("The picture is hazy.", "Wipe the lens, sit back a little, and face the light.", blinds)
    return Advice("Your eyes are hard to read.", "Light them from the front. Move a hat, or tilt your glasses.", blinds)


def _framing(readings: Sequence[Reading], camera: CameraStatus) -> Advice | None:
    x, y, size = (median(getattr(reading, name) for reading in readings) for name in ("x", "y", "size"))
    width_px, height_px = unrolled_size(camera.lens or Lens(), camera.preview) if camera.preview else (1, 1)
    height = height_px / width_px
    room = {"top": y * height, "bottom": (1 - y) * height}  # Like `size`, in widths of the picture.
    if not (camera.lens and camera.lens.wraps):
        room |= {"left": x, "right": 1 - x}
    if min(height, 1) < 2 * _EDGE_FACES * size:
        return Advice("Too near.", "Move back, until your whole head shows.")
    edge = min(room, key=room.__getitem__)
    if room[edge] < _EDGE_FACES * size:
        return Advice("At the picture’s edge.", (_PHONE_REMEDIES if _is_phone(camera) else _SHARED_REMEDIES)[edge])
    return None


def _is_phone(camera: CameraStatus) -> bool:
    return camera.lens is not None and camera.lens.layout == Layout.SELFIE
