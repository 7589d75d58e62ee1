"""The signals in video files, and their published JSON form.

The videos go through the pipeline as a game's cameras do. Their opening stands in for the set-up and the warm-up.
"""

import math
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.rig import SteppedRig, TrackerStatus
from winkcam.capture.source import Camera, Source
from winkcam.capture.video_file import VideoFile
from winkcam.errors import InputError
from winkcam.game.events import MAX_PLAYERS, SeatEvidence, Signal, Watched
from winkcam.vision.faces import face_tracker
from winkcam.vision.pipeline import REMEMBERED_S, Pipeline
from winkcam.vision.playback import Playback
from winkcam.vision.reading import FaceId, Reading, Sighting
from winkcam.vision.seating import MAX_CAMERAS, SIGNAL_KINDS, Calibrated, Seat
from winkcam.vision.table.table_map import TableMap
from winkcam.vision.warm_up import Opening

_TURN_RANGE_S = (0.5, 60.0)
"""Nobody turns to a face in less, and each turn is held in memory."""
_SEATED_SHARE = 0.8
OnProgress = Callable[[float, float | None], None]


@dataclass(frozen=True, slots=True)
class Detection:
    seats: list[Seat]
    evidence: list[SeatEvidence]
    """Signals, watched spans and time away, by their start."""
    warnings: list[str]
    duration_s: float
    lens: Lens

    @property
    def signals(self) -> list[Signal[int]]:
        return [item for item in self.evidence if isinstance(item, Signal)]

    def watched_share(self, seat: int) -> float:
        """Return the share of the time in which a signal from that seat to anyone would have been noticed."""
        watched_s = counted_to_s = 0.0
        for item in self.evidence:
            if isinstance(item, Watched) and item.player == seat and item.targets is None:
                watched_s += max(item.end_s - max(item.start_s, counted_to_s), 0.0)
                counted_to_s = max(counted_to_s, item.end_s)
        return watched_s / self.duration_s if self.duration_s else 0.0

    def in_picture(self, seat: Seat) -> tuple[int, float, float]:
        """Return the first camera that shows a seat, and where, as fractions of its picture.

        The owner of a phone that showed no face is put in the middle of its picture.
        """
        if not seat.places:
            return seat.id, 0.5, 0.5
        place = seat.places[0]
        return place.camera, *self.lens.in_picture(place.x, place.y)

    def as_objects(self) -> Iterator[dict[str, Any]]:
        for seat in self.seats:
            camera, x, y = self.in_picture(seat)
            yield {"type": "seat", "seat": seat.id, "x": round(x, 3), "y": round(y, 3), "camera": camera}
        for item in self.evidence:
            times = {"start": round(item.start_s, 3), "end": round(item.end_s, 3)}
            targets = {} if item.targets is None else {"targets": list(item.targets)}
            if isinstance(item, Signal):
                how = ({"eye": item.eye} if item.eye else {}) | targets
                sureness = {"confidence": item.confidence, "target_confidence": item.target_confidence}
                yield {"type": "signal", "seat": item.player, "kind": item.kind, **times, **how, **sureness}
            else:
                yield {
                    "type": "watched" if isinstance(item, Watched) else "away",
                    "seat": item.player,
                    **times,
                    **targets,
                }


def detect(
    videos: Sequence[str | PathLike[str]],
    lens: Lens | None = None,
    signal: str = "wink",
    *,
    introductions_s: float | None = None,
    warm_up_s: float | None = None,
    profiles: Mapping[int, Calibrated] | None = None,
    on_progress: OnProgress | None = None,
    on_sighting: Callable[[Sighting], None] | None = None,
    on_camera_move: Callable[[float], None] | None = None,
) -> Detection:
    """Find the signals in videos of one table that started together. `profiles` are by seat number.

    Selfies are in clockwise order, and may open with everyone looking at each player in turn for `introductions_s`,
    or also signalling to them, in turns of `warm_up_s`.
    `on_progress` is given the seconds read, and the seconds in all where those are known. `on_sighting` is called by
    one thread at a time, and in time order within each video. `on_camera_move` is given the time of the last move.
    """
    lens = lens or Lens()
    _check(videos, lens, signal)
    opening = _opening(lens, introductions_s, warm_up_s)
    with SteppedRig(partial(face_tracker, colour=bool(on_sighting), is_recording=True)) as rig:
        playback = _VideoPlayback(rig, videos, lens, on_progress, on_sighting, on_camera_move)
        pipeline = playback.pipeline
        pipeline.expect([signal])
        if lens.layout == Layout.SELFIE:
            return _detect_selfies(playback, signal, profiles or {}, opening)
        playback.play_opening()
        seats = _with_profiles(_first_seats(playback), videos, signal, profiles or {})
        playback.watch(seats)
        while not playback.has_ended:
            playback.play_until(rig.now_s() + REMEMBERED_S)
            if not playback.has_ended and (late := _latecomers(pipeline, seats, signal)):
                seats += late
                playback.watch([seats[number] for number in TableMap(seats, pipeline.lenses).clockwise()])
        return playback.detection(seats)


def _detect_selfies(
    playback: "_VideoPlayback", signal: str, profiles: Mapping[int, Calibrated], opening: Opening | None
) -> Detection:
    """Judge a table of phones. A phone's number is its owner's, also if it has shown no face yet."""
    pipeline, videos = playback.pipeline, playback.videos
    for number in range(len(videos)):
        pipeline.confirm(FaceId(number, 0))
    turns = len(opening.targets(len(videos))) if opening else 0
    playback.keeps_until_s = end_s = turns * opening.turn_s if opening else 0.0
    playback.play_opening()
    _first_seats(playback)
    owners = [Seat(number, (pipeline.owner_place(number),)) for number in range(len(videos))]
    owners = _with_profiles(owners, videos, signal, profiles)
    findings = opening and opening.learn(owners, playback.kept, pipeline.thresholds)
    playback.watch(findings.seats if findings else owners)
    if opening and end_s > pipeline.rig.now_s():
        playback.play_until(end_s)
        findings = opening.learn(owners, playback.kept, pipeline.thresholds)
        playback.watch(findings.seats)
    playback.play_until(math.inf)
    if opening and playback.read_s < end_s - opening.turn_s / 2:
        what = f"{turns} {'turns' if opening.has_signals else 'introductions'} of {opening.turn_s:g} s"
        raise InputError(videos[0], f"ends at {playback.read_s:.1f} s, before {what} are over")
    seats = findings.seats if findings else owners
    seats = [seat if seat.id in playback.showed_a_face else replace(seat, places=()) for seat in seats]
    warnings = []
    for seat in seats:
        unseen = sorted({*range(len(seats))} - {seat.id, *(facing.target for facing in seat.facings)})
        if not seat.places:
            warnings.append(f"{videos[seat.id]}: no face was found in it")
        elif opening and unseen:
            where = "warm-up" if opening.has_signals else "introductions"
            looks = f"no look at seat {' or '.join(map(str, unseen))} was seen in the {where}"
            warnings.append(f"{videos[seat.id]}: {looks}, so its targets are less sure")
        if findings and seat.id in findings.indistinct:
            warnings.append(f"{videos[seat.id]}: the warm-up could not tell the signal from what this face does anyway")
    return playback.detection(seats, warnings)


def _check(videos: Sequence[str | PathLike[str]], lens: Lens, signal: str) -> None:
    if signal not in SIGNAL_KINDS:
        raise InputError(signal, f"is not one of the signals {', '.join(SIGNAL_KINDS)}")
    if not videos:
        raise InputError("detect", "needs a video")
    most, what = (MAX_PLAYERS, "players") if lens.layout == Layout.SELFIE else (MAX_CAMERAS, "cameras")
    if len(videos) > most:
        raise InputError(videos[most], f"is one video too many: a table has {most} {what} at most")


def _opening(lens: Lens, introductions_s: float | None, warm_up_s: float | None) -> Opening | None:
    if introductions_s is not None and warm_up_s is not None:
        raise InputError("warm-up", "takes the place of introductions; give only one of them")
    if (turn_s := introductions_s if warm_up_s is None else warm_up_s) is None:
        return None
    name, need, each = ("introductions", "need", "each") if warm_up_s is None else ("warm-up", "needs", "a turn")
    if lens.layout != Layout.SELFIE:
        raise InputError(name, f"{need} the layout selfie")
    if not _TURN_RANGE_S[0] <= turn_s <= _TURN_RANGE_S[1]:
        raise InputError(name, f"must last from {_TURN_RANGE_S[0]:g} to {_TURN_RANGE_S[1]:g} seconds {each}")
    return Opening(turn_s, has_signals=warm_up_s is not None)


class _VideoPlayback(Playback):
    """Plays video files, and keeps what was noticed of each."""

    def __init__(
        self,
        rig: SteppedRig,
        videos: Sequence[str | PathLike[str]],
        lens: Lens,
        on_progress: OnProgress | None,
        on_sighting: Callable[[Sighting], None] | None,
        on_camera_move: Callable[[float], None] | None,
    ) -> None:
        self.videos, self._lens = videos, lens
        self.keeps_until_s = 0.0
        self.kept: list[Reading] = []
        """The readings before `keeps_until_s`, in time order within each video."""
        self._on_progress, self._on_sighting, self._on_camera_move = on_progress, on_sighting, on_camera_move
        self._noticed_s: list[dict[str, float]] = [{} for _ in videos]
        self._one_at_a_time = threading.Lock()
        self._total_s = max(map(_duration_s, videos)) or None
        cameras = [Camera(Source.of_file(Path(video)), lens, number) for number, video in enumerate(videos)]
        super().__init__(rig, cameras, self._report)
        rig.add_listener(self._note)

    def detection(self, seats: list[Seat], warnings: Sequence[str] = ()) -> Detection:
        damaged = [f"{self.videos[number]}: {cause}" for number, cause in self._rig.damage().items()]
        each_video = zip(self.videos, self._noticed_s, strict=True)
        noticed = [f"{video}: at {t_s:.1f} s {text}" for video, each in each_video for text, t_s in each.items()]
        return Detection(seats, self.finish(), [*damaged, *noticed, *warnings], self.read_s, self._lens)

    def _report(self, read_s: float) -> None:
        for number, error in self._rig.errors().items():
            raise InputError(self.videos[number], error.cause) from error
        for number in range(len(self.videos)):
            if self._on_camera_move and (moved_s := self._rig.tracking(number).moved_s) is not None:
                self._on_camera_move(moved_s)
        if self._on_progress:
            self._on_progress(read_s, self._total_s)

    def _note(self, sightings: list[Sighting], frame: Frame) -> None:
        if not sightings:
            return
        camera = sightings[0].reading.camera
        if frame.t_s < self.keeps_until_s:
            self.kept.extend([reading for reading, _ in sightings])
        for text in _warnings_of(self._rig.tracking(camera)):
            self._noticed_s[camera].setdefault(text, frame.t_s)
        if self._on_sighting:
            with self._one_at_a_time:
                for sighting in sightings:
                    self._on_sighting(sighting)


def _duration_s(video: str | PathLike[str]) -> float:
    with VideoFile(Path(video)) as file:
        return file.duration_s or 0.0


def _warnings_of(status: TrackerStatus) -> Iterator[str]:
    if status.quarter_turns:
        yield f"the picture is {'upside down' if status.quarter_turns == 2 else 'on its side'}, and is read upright"
    if status.moved_s is not None:
        yield "the camera moves or zooms; the seats are followed, and given as they were before"
    if status.changed_faces:
        yield "someone else seems to sit in a seat, which is not watched while they do"


def _first_seats(playback: _VideoPlayback) -> list[Seat]:
    """Seat the players of the opening, and refuse videos that show nobody."""
    if not (seats := playback.pipeline.find_seats()):
        raise InputError(", ".join(map(str, playback.videos)), "no face was found in it")
    return seats


def _with_profiles(
    seats: Sequence[Seat],
    videos: Sequence[str | PathLike[str]],
    signal: str,
    profiles: Mapping[int, Calibrated],
) -> list[Seat]:
    if unseated := sorted(profiles.keys() - {seat.id for seat in seats}):
        raise InputError(videos[0], f"has no seat {unseated[0]} for a profile; its last seat is {len(seats) - 1}")
    pairs = ((seat, profiles.get(seat.id, seat)) for seat in seats)
    return [replace(seat, signal=signal, eyes=saved.eyes, gestures=saved.gestures) for seat, saved in pairs]


def _latecomers(pipeline: Pipeline, seats: Sequence[Seat], signal: str) -> list[Seat]:
    """Return new seats for unseated faces that were at the table for most of the recent time."""
    readings, seated = pipeline.readings(), {face for seat in seats for face in seat.face_ids}
    found = Counter(reading.face_id for reading in readings if reading.found)
    steady = {face for face, count in found.items() if count >= _SEATED_SHARE * max(found.values())} - seated
    new = [seat for seat in pipeline.find_seats() if steady.issuperset(seat.face_ids)] if steady else []
    return [
        replace(seat, id=number, signal=signal)
        for number, seat in zip(range(len(seats), MAX_PLAYERS), new, strict=False)
    ]
