"""Opens a plain video for replay. Its faces are kept in a temporary folder, which goes when the replay is closed."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from winkcam.capture.layout import Lens
from winkcam.game import COLOURS
from winkcam.game.events import by_colour
from winkcam.replay.face_video import Still
from winkcam.replay.marks import marks_path
from winkcam.replay.replay import Replay
from winkcam.replay.timeline import Timeline
from winkcam.replay.words import one_line
from winkcam.store import disk
from winkcam.store.faces import StoredFaces
from winkcam.store.recorder import Recorder
from winkcam.vision.detect import Detection, detect
from winkcam.vision.seating import EyeProfile

OnProgress = Callable[[float, float | None], None]


def open_video(
    path: Path,
    lens: Lens | None = None,
    signal: str = "wink",
    profiles: Mapping[int, EyeProfile | None] | None = None,
    *,
    on_progress: OnProgress | None = None,
    keep_faces: bool = True,
) -> Replay:
    """To give up, raise an exception from `on_progress`."""
    title, marks_file = one_line(path.name), marks_path(path)
    if not keep_faces:
        detection = detect([path], lens, signal, profiles=profiles, on_progress=on_progress)
        return Replay(path, title, _timeline(detection), marks_file, notices=detection.warnings, signal=signal)
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="winkcam-")))
        with Recorder(folder) as recorder:
            detection = detect(
                [path], lens, signal, profiles=profiles, on_progress=on_progress, on_sighting=recorder.add
            )
        notices = list(detection.warnings)
        if recorder.fault:
            notices.append(f"{path}: some of its faces cannot be shown, because {disk.describe(recorder.fault)}")
        stored, views = StoredFaces(folder), {COLOURS[seat.id]: seat.face_ids for seat in detection.seats}

        def faces(player: str, start_s: float, end_s: float) -> Iterator[Still]:
            return stored.frames(views[player][0], start_s, end_s)

        timeline, close = _timeline(detection), cleanup.pop_all().close
        return Replay(path, title, timeline, marks_file, faces=faces, notices=notices, signal=signal, close=close)


def _timeline(detection: Detection) -> Timeline:
    """Seats are numbered as `winkcam detect` numbers them."""
    colours = {seat.id: COLOURS[seat.id] for seat in detection.seats}
    evidence = [by_colour(item, colours, item.end_s) for item in detection.evidence]
    return Timeline({colour: f"Seat {seat}" for seat, colour in colours.items()}, evidence, None, detection.duration_s)
