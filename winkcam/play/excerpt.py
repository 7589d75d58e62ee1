"""A few seconds of one player's face, to show in a dispute."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from winkcam.store.face_codec import FaceFrame
from winkcam.store.faces import FaceStore, clearness
from winkcam.store.plan import SeatedPlayer
from winkcam.vision.reading import FaceId
from winkcam.vision.signals.closure import Closure
from winkcam.vision.signals.history import eye_traces
from winkcam.vision.thresholds import Thresholds

LEAD_IN_S = 5.0
"""Readings from before an excerpt show how the eyes look when open."""


class Excerpt(NamedTuple):
    """A player's frames and eye closures. Missing frames are never filled in."""

    frames: list[FaceFrame]
    closures: list[Closure]


class _Shot(NamedTuple):
    store: FaceStore
    view: FaceId
    start_s: float
    end_s: float


def cut_excerpt(
    stores: Sequence[FaceStore], player: SeatedPlayer, start_s: float, end_s: float, thresholds: Thresholds
) -> Excerpt:
    if (shot := _clearest_shot(stores, player, start_s, end_s)) is None:
        return Excerpt([], [])
    store, view, start_s, end_s = shot
    closures = eye_traces(list(store.readings(view, start_s - LEAD_IN_S, end_s)), player.seat.eyes, thresholds)
    return Excerpt(list(store.frames(view, start_s, end_s)), [each for each in closures if each.t_s >= start_s])


def frames_of(stores: Sequence[FaceStore], player: SeatedPlayer, start_s: float, end_s: float) -> Iterator[FaceFrame]:
    """Yield an excerpt's frames, decoding each only when it is asked for."""
    if shot := _clearest_shot(stores, player, start_s, end_s):
        yield from shot.store.frames(shot.view, shot.start_s, shot.end_s)


def _clearest_shot(stores: Sequence[FaceStore], player: SeatedPlayer, start_s: float, end_s: float) -> _Shot | None:
    """Pick the store and camera that show that time best, since the player last changed chairs."""
    *_, (views, start_s, end_s) = player.faces_during(start_s, end_s)
    shots = [_Shot(store, view, start_s, end_s) for store in stores for view in views]
    return max(shots, key=lambda shot: clearness(shot.store.readings(shot.view, start_s, end_s)), default=None)
