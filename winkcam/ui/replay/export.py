"""Writes a clip or the events to a file, for the window and for the command line."""

from pathlib import Path

from winkcam.datafile import write_atomically
from winkcam.errors import InputError
from winkcam.game import Signal
from winkcam.replay.captions import TimelineItem
from winkcam.replay.clip import ENCODERS, dispute_clip, shots, wink_clip
from winkcam.replay.replay import Replay
from winkcam.replay.spreadsheet import events_csv
from winkcam.ui.replay.clip_art import ClipArt, lettered

_NAME_PX = 20


def export_clip(replay: Replay, item: TimelineItem, path: Path) -> None:
    """A signal or a dispute, as a GIF or an MP4 as the file's name says."""

    def name_of(player: str) -> str:
        """A name that no font here can draw, such as an emoji, gives way to the colour."""
        return lettered(replay.timeline.name_of(player), _NAME_PX)[0] or player.capitalize()

    faces, subject = replay.faces, item.signal or item.ruling
    assert subject is not None
    clip = wink_clip(subject, replay.story, name_of) if isinstance(subject, Signal) else dispute_clip(subject, name_of)
    if faces is None or next(faces(clip.players[0], *clip.span), None) is None:
        raise InputError(replay.path, f"holds no video of {replay.timeline.name_of(clip.players[0])} at that time")
    art, encode = ClipArt(clip, name_of), ENCODERS[path.suffix.lower()]
    _write(replay, path, encode(lambda fps: map(art.picture, shots(clip, faces, fps))))


def export_events(replay: Replay, path: Path) -> None:
    _write(replay, path, events_csv(replay.story, replay.marks))


def _write(replay: Replay, path: Path, data: bytes) -> None:
    try:
        if path.exists() and path.samefile(replay.path):
            raise InputError(path, "is the file being replayed; export under another name")
        write_atomically(path, data)
    except OSError as error:
        raise InputError(path, f"cannot be written: {error.strerror}") from error
