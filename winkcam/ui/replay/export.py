"""Writes a clip, the highlights or the events to a file, for the window and for the command line."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image

from winkcam.datafile import write_atomically
from winkcam.errors import InputError
from winkcam.game import Signal
from winkcam.game.wording import NameOf
from winkcam.replay.captions import TimelineItem
from winkcam.replay.clip import ENCODERS, PALETTE_FPS, Clip, Film, dispute_clip, mp4, shots, wink_clip
from winkcam.replay.face_video import ReadFaces
from winkcam.replay.highlights import reel_of, without_names
from winkcam.replay.library import OnProgress
from winkcam.replay.replay import Replay
from winkcam.replay.spreadsheet import events_csv
from winkcam.ui.replay.clip_art import ClipArt, lettered

_NAME_PX = 20
_REEL_HEIGHT_PX = 512  # room for a caption of three lines


def drawable_names(name_of: NameOf) -> NameOf:
    """The names, with the colour in place of one that no font here can draw, such as an emoji."""
    return lambda player: lettered(name_of(player), _NAME_PX)[0] or player.capitalize()


def export_clip(replay: Replay, item: TimelineItem, path: Path, on_progress: OnProgress) -> None:
    """Write a signal or a dispute as a GIF or an MP4 as the file's name says."""
    left_out = replay.left_out()
    name_of = without_names(drawable_names(replay.timeline.name_of), left_out)
    faces, subject = replay.faces, item.signal or item.ruling
    assert subject is not None
    clip = wink_clip(subject, replay.story, name_of) if isinstance(subject, Signal) else dispute_clip(subject, name_of)
    if clip.players[0] in left_out:
        raise InputError(replay.path, f"{replay.timeline.name_of(clip.players[0])} has asked to be left out")
    clip = clip._replace(players=tuple(player for player in clip.players if player not in left_out))
    if faces is None or next(faces(clip.players[0], *clip.span), None) is None:
        raise InputError(replay.path, f"holds no video of {replay.timeline.name_of(clip.players[0])} at that time")
    _write(replay, path, ENCODERS[path.suffix.lower()](_film([clip], faces, name_of, on_progress)))


def export_highlights(replay: Replay, path: Path, on_progress: OnProgress) -> None:
    name_of = drawable_names(replay.timeline.name_of)
    reel = reel_of(replay, name_of)
    assert replay.faces is not None
    _write(replay, path, reel_video(reel, replay.faces, name_of, on_progress))


def reel_video(reel: Sequence[Clip], faces: ReadFaces, name_of: NameOf, on_progress: OnProgress) -> bytes:
    """The clips as one MP4. To give up, raise an exception from `on_progress`."""
    return mp4(_film(reel, faces, name_of, on_progress, _REEL_HEIGHT_PX))


def _film(
    clips: Sequence[Clip], faces: ReadFaces, name_of: NameOf, on_progress: OnProgress, height_px: int | None = None
) -> Film:
    def film(fps: int) -> Iterator[Image.Image]:
        done_s, total_s = 0.0, sum(clip.length_s for clip in clips)
        for clip in clips:
            art = ClipArt(clip, name_of, height_px)
            for shot in shots(clip, faces, fps):
                if fps > PALETTE_FPS:
                    on_progress(done_s := done_s + 1 / fps, total_s)
                yield art.picture(shot)

    return film


def export_events(replay: Replay, path: Path) -> None:
    _write(replay, path, events_csv(replay.story, replay.marks))


def _write(replay: Replay, path: Path, data: bytes) -> None:
    try:
        if path.exists() and path.samefile(replay.path):
            raise InputError(path, "is the file being replayed; export under another name")
        write_atomically(path, data)
    except OSError as error:
        raise InputError(path, f"cannot be written: {error.strerror}") from error
