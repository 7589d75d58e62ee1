"""Runs today's detector and profiles over a session's stored faces. Nothing in the session is changed."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from winkcam.capture.layout import Lens
from winkcam.capture.rig import SteppedRig
from winkcam.errors import InputError
from winkcam.game import Away, Evidence, Signal
from winkcam.game.events import by_colour
from winkcam.replay.comparison import Accuracy, ChangedVerdict, SignalPair, accuracy, changed_verdicts, pair_up
from winkcam.replay.replay import Replay
from winkcam.setup.profiles import Profile, list_profiles, same_name
from winkcam.store.plan import SeatedPlayer
from winkcam.store.recording import Recording
from winkcam.vision.faces.portrait_tracker import PortraitTracker, StoredFrame
from winkcam.vision.playback import Playback
from winkcam.vision.reading import Sighting
from winkcam.vision.seating import Seat


class SecondLook(NamedTuple):
    signals: list[SignalPair]  # all of them, alike or not
    verdicts: list[ChangedVerdict]
    profiled: list[str]  # the players whose saved profile differs from the one they played with
    accuracy: Accuracy | None  # against the user's marks, if there are any
    notices: list[str]


def take_second_look(replay: Replay, on_progress: Callable[[float, float | None], None]) -> SecondLook:
    recording, timeline = Recording(replay.path), replay.timeline
    plan = recording.plan
    if plan is None or not recording.has_video:
        raise InputError(replay.path, "holds no video of the faces, so there is nothing to look at again")
    profiles, broken = list_profiles()
    seats = [_seat_today(player, profiles) for player in plan.players]
    seated_s = max((chair.until_s for player in plan.players for chair in player.earlier_chairs), default=0.0)
    read_counts: Counter[int] = Counter()

    def stored_frames(camera: int) -> Iterator[StoredFrame]:
        faces = (recording.faces.sightings(view) for view in recording.views() if view.camera == camera)
        for t_s, together in groupby(heapq.merge(*faces, key=_time_of), key=_time_of):
            sightings = list(together)
            read_counts[camera] += len(sightings)
            if t_s >= seated_s:
                yield StoredFrame.of(sightings)

    with SteppedRig(lambda *_: PortraitTracker(), {camera: stored_frames(camera) for camera in plan.lenses}) as rig:
        cameras = [replace(camera, lens=camera.lens or Lens()) for camera in plan.cameras]
        playback = Playback(rig, cameras, lambda read_s: on_progress(read_s, timeline.duration_s))
        playback.pipeline.expect(seat.signal for seat in seats)
        playback.play_opening()
        playback.watch(seats)
        playback.play_until(math.inf)
        found = playback.finish()
    colours = {player.seat.id: player.colour for player in plan.players}
    evidence: list[Evidence] = [by_colour(item, colours, item.end_s) for item in found]
    evidence += [line for line in timeline.evidence if isinstance(line, Away)]  # such as the time before a resume
    signals = [line for line in evidence if isinstance(line, Signal)]
    notices = [f"{error}; that profile is left out" for error in broken]
    if seated_s:
        notices.append(f"{replay.path}: chairs were changed at {seated_s:.0f} s; the time before counts as a gap")
    if lost := sum(1 for _ in recording.readings()) - read_counts.total():
        notices.append(f"{replay.path}: the pictures of {lost:,} readings are missing; their time counts as a gap")
    return SecondLook(
        pair_up(timeline.signals, signals),
        changed_verdicts(timeline, evidence),
        [player.colour for player, seat in zip(plan.players, seats, strict=True) if seat != player.seat],
        accuracy(timeline, replay.marks, signals) if replay.marks.corrects_signals else None,
        notices,
    )


def _time_of(sighting: Sighting) -> float:
    return sighting.reading.t_s


def _seat_today(player: SeatedPlayer, profiles: list[Profile]) -> Seat:
    """Their seat with the calibration of their saved profile, unless several have their name."""
    named = [profile for profile in profiles if same_name(profile.name, player.name)]
    seat = player.seat
    if len(named) != 1:
        return seat
    return replace(seat, eyes=named[0].eyes or seat.eyes, gestures=named[0].gestures or seat.gestures)
