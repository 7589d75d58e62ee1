"""Writes a clip, the highlights or the events to a file, for the window and for the command line."""

import itertools
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image

from winkcam.datafile import write_atomically
from winkcam.errors import InputError
from winkcam.game import Signal
from winkcam.game.wording import NameOf
from winkcam.replay.captions import TimelineItem
from winkcam.replay.clip import ENCODERS, Clip, dispute_clip, mp4, shots, wink_clip
from winkcam.replay.face_video import ReadFaces
from winkcam.replay.highlights import highlight_reel
from winkcam.replay.replay import Replay
from winkcam.replay.spreadsheet import events_csv
from winkcam.ui.replay.clip_art import ClipArt, lettered

_NAME_PX = 20
_REEL_HEIGHT_PX = 512  # room for a caption of three lines


def drawable_names(name_of: NameOf) -> NameOf:
    """A name that no font here can draw, such as an emoji, gives way to the colour."""
    return lambda player: lettered(name_of(player), _NAME_PX)[0] or player.capitalize()


def export_clip(replay: Replay, item: TimelineItem, path: Path) -> None:
    """A signal or a dispute, as a GIF or an MP4 as the file's name says."""
    name_of = drawable_names(replay.timeline.name_of)
    faces, subject = replay.faces, item.signal or item.ruling
    assert subject is not None
    clip = wink_clip(subject, replay.story, name_of) if isinstance(subject, Signal) else dispute_clip(subject, name_of)
    if faces is None or next(faces(clip.players[0], *clip.span), None) is None:
        raise InputError(replay.path, f"holds no video of {replay.timeline.name_of(clip.players[0])} at that time")
    art, encode = ClipArt(clip, name_of), ENCODERS[path.suffix.lower()]
    _write(replay, path, encode(lambda fps: map(art.picture, shots(clip, faces, fps))))


def export_highlights(replay: Replay, path: Path) -> None:
    name_of = drawable_names(replay.timeline.name_of)
    if replay.faces is None or not (reel := highlight_reel(replay.story, replay.faces, name_of)):
        raise InputError(replay.path, "holds no video of a sure wink, so it has no highlights")
    _write(replay, path, reel_video(reel, replay.faces, name_of))


def reel_video(reel: Sequence[Clip], faces: ReadFaces, name_of: NameOf, stop: threading.Event | None = None) -> bytes:
    """An MP4. It is cut short once `stop` is set."""

    def film(fps: int) -> Iterator[Image.Image]:
        for clip in reel:
            yield from map(ClipArt(clip, name_of, _REEL_HEIGHT_PX).picture, shots(clip, faces, fps))

    return mp4(lambda fps: itertools.takewhile(lambda _: not (stop and stop.is_set()), film(fps)))


def export_events(replay: Replay, path: Path) -> None:
    _write(replay, path, events_csv(replay.story, replay.marks))


def _write(replay: Replay, path: Path, data: bytes) -> None:
    try:
        if path.exists() and path.samefile(replay.path):
            raise InputError(path, "is the file being replayed; export under another name")
        write_atomically(path, data)
    except OSError as error:
        raise InputError(path, f"cannot be written: {error.strerror}") from error
