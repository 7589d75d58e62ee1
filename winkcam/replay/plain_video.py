"""Opens a plain video for replay. Its faces are kept in a temporary folder, which goes when the replay is closed."""

import math
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from winkcam.capture.layout import Lens
from winkcam.game import COLOURS, Signal
from winkcam.game.events import by_colour
from winkcam.replay.face_video import Still
from winkcam.replay.marks import marks_path
from winkcam.replay.replay import Replay
from winkcam.replay.timeline import Timeline
from winkcam.replay.words import clock, one_line
from winkcam.store import disk, folders
from winkcam.store.faces import StoredFaces
from winkcam.store.recorder import Recorder
from winkcam.vision.detect import Detection, detect
from winkcam.vision.seating import Calibrated

_PREFIX = "winkcam-replay-"
# A camera that moves in this many different seconds of such a stretch is in someone's hand. A knock takes one or two.
_MOVING_SECONDS, _STRETCH_S = 5, 20
_HAND_HELD = "the camera moves too much to be sure who is who, so winks have no target; film from a stand"


class CameraMoves:
    """Finds the time from which a camera is hand-held."""

    def __init__(self) -> None:
        self.held_from_s = math.inf
        self._seconds: list[int] = []

    def add(self, t_s: float) -> None:
        self._seconds = sorted({second for second in self._seconds if second > t_s - _STRETCH_S} | {math.floor(t_s)})
        if len(self._seconds) >= _MOVING_SECONDS:
            self.held_from_s = min(self.held_from_s, self._seconds[0])


def open_video(
    path: Path,
    lens: Lens | None = None,
    signal: str = "wink",
    profiles: Mapping[int, Calibrated] | None = None,
    *,
    on_progress: Callable[[float, float | None], None] | None = None,
    keep_faces: bool = True,
) -> Replay:
    """Find the players and signals in a video. To give up, raise an exception from `on_progress`.

    Once a camera is hand-held, one seat can pass from person to person. Its signals are then given without targets.
    """
    moves = CameraMoves()
    with ExitStack() as cleanup:
        folder = cleanup.enter_context(_temporary_folder())
        with Recorder(folder) as recorder:
            detection = detect(
                [path],
                lens,
                signal,
                profiles=profiles,
                on_progress=on_progress,
                on_sighting=recorder.add if keep_faces else None,
                on_camera_move=moves.add,
            )
        notices = list(detection.warnings)
        if moves.held_from_s < math.inf:
            notices.insert(0, f"{path}: from {clock(moves.held_from_s)} on {_HAND_HELD}")
        if recorder.fault:
            notices.append(f"{path}: some of its faces cannot be shown, because {disk.describe(recorder.fault)}")
        stored, views = StoredFaces(folder), {COLOURS[seat.id]: seat.face_ids for seat in detection.seats}

        def faces(player: str, start_s: float, end_s: float) -> Iterator[Still]:
            return stored.frames(views[player][0], start_s, end_s) if views[player] else iter(())

        return Replay(
            path,
            one_line(path.name),
            _timeline(detection, moves.held_from_s),
            marks_path(path),
            faces=faces if keep_faces else None,
            notices=notices,
            signal=signal,
            close=cleanup.pop_all().close,
        )


@contextmanager
def _temporary_folder() -> Iterator[Path]:
    """A locked folder. Any that a killed winkcam has left behind, and that are so no longer locked, are deleted."""
    for faces in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{folders.FACES_NAME}"):
        if not folders.is_in_use(faces.parent):
            shutil.rmtree(faces.parent, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=_PREFIX) as name:
        lock = folders.lock_session(Path(name))
        try:
            yield Path(name)
        finally:
            lock.release()


def _timeline(detection: Detection, held_from_s: float) -> Timeline:
    """Return the evidence, with each player called by the number that `winkcam detect` gives their seat."""
    colours = {seat.id: COLOURS[seat.id] for seat in detection.seats}
    evidence = []
    for item in detection.evidence:
        if isinstance(item, Signal):
            kept = item if item.end_s < held_from_s else replace(item, targets=(), target_confidence=0.0)
            evidence.append(by_colour(kept, colours, item.end_s))
        elif item.start_s < held_from_s:
            evidence.append(by_colour(replace(item, end_s=min(item.end_s, held_from_s)), colours, item.end_s))
    return Timeline({colour: f"Seat {seat}" for seat, colour in colours.items()}, evidence, None, detection.duration_s)
