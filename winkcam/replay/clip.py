"""A clip to send to friends: two faces, at real speed and then slowed, as a GIF or an MP4 that phones play."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from io import BytesIO
from typing import NamedTuple

import av
import PIL.Image

from winkcam.capture.frame import Image
from winkcam.game import Ruling, Signal, Span, Verdict
from winkcam.game.events import LONGEST_SIGNAL_S
from winkcam.game.wording import VERDICT_WORDS, NameOf
from winkcam.replay import words
from winkcam.replay.captions import Caption
from winkcam.replay.face_video import FacePlayback, ReadFaces, Still
from winkcam.replay.reasons import deciding_signal, explain
from winkcam.replay.story import Story

SLOWED = 4
_RUN_UP_S, _FOLLOW_THROUGH_S, _SLOW_MARGIN_S = 1.2, 0.9, 0.15
Film = Callable[[int], Iterable[PIL.Image.Image]]
"""Gives a clip's pictures at a number of frames a second."""

_GIF_FPS = 25  # a GIF counts time in hundredths of a second, so it cannot run at 30
_MP4_FPS = 30
PALETTE_FPS = 2  # of the quick first pass in which a GIF's colours are chosen
_SAMPLE_PX = (128, 96)


class Clip(NamedTuple):
    players: tuple[str, ...]  # the one who signals, then the one at whom
    caption: Caption
    span: Span
    slowed: Span | None = None
    verdict: Verdict | None = None

    @property
    def passes(self) -> list[tuple[Span, int]]:
        """What is played, and how many times slower."""
        return [(self.span, 1), (self.slowed, SLOWED)] if self.slowed else [(self.span, 1)]

    @property
    def length_s(self) -> float:
        return sum((span.end_s - span.start_s) * slowness for span, slowness in self.passes)


class ClipFrame(NamedTuple):
    """One picture of a clip. A face is None where the camera had no frame: nothing is ever filled in."""

    t_s: float
    faces: list[Image | None]
    slowed: bool


def wink_clip(signal: Signal, story: Story, name_of: NameOf) -> Clip:
    wink = story.wink_of(signal)
    target = wink.target if wink else next(iter(signal.targets), None)
    result = words.describe_result(wink, name_of) if wink and story.timeline.game else ""
    caption = Caption(words.who_signalled(signal, target, name_of), result)
    return Clip((signal.player, target) if target else (signal.player,), caption, *_around(signal))


def dispute_clip(ruling: Ruling, name_of: NameOf) -> Clip:
    """A clip of the signal that a ruling turned on, or else of the whole time that was watched for one."""
    finding = ruling.finding
    signal = deciding_signal(finding)
    start_s, end_s = finding.question.watch
    span, slowed = _around(signal) if signal else (Span(max(0.0, min(start_s, end_s - _RUN_UP_S)), end_s), None)
    caption = Caption(words.ask(ruling, name_of), f"{VERDICT_WORDS[ruling.verdict]}. {explain(ruling, name_of)}")
    return Clip((finding.question.accused, finding.question.seeker), caption, span, slowed, ruling.verdict)


def shots(clip: Clip, read: ReadFaces, fps: int) -> Iterator[ClipFrame]:
    def read_to_its_end(player: str, start_s: float, _: float) -> Iterator[Still]:
        return read(player, start_s, clip.span.end_s)

    with closing(FacePlayback(read_to_its_end, clip.players)) as playback:
        for span, slowness in clip.passes:
            for number in range(max(1, round((span.end_s - span.start_s) * slowness * fps))):
                t_s = span.start_s + number / fps / slowness
                faces = playback.at(t_s)
                yield ClipFrame(t_s, [faces[player] for player in clip.players], slowness > 1)


def _around(signal: Signal) -> tuple[Span, Span]:
    end_s = min(signal.end_s, signal.start_s + LONGEST_SIGNAL_S)
    return (
        Span(max(0.0, signal.start_s - _RUN_UP_S), end_s + _FOLLOW_THROUGH_S),
        Span(max(0.0, signal.start_s - _SLOW_MARGIN_S), end_s + _SLOW_MARGIN_S),
    )


def gif(film: Film) -> bytes:
    """Encode a film with one palette throughout: finding one is slow, and a change of palette flickers."""
    samples = [picture.resize(_SAMPLE_PX, PIL.Image.Resampling.NEAREST).tobytes() for picture in film(PALETTE_FPS)]
    sheet = PIL.Image.frombytes("RGB", (_SAMPLE_PX[0], _SAMPLE_PX[1] * len(samples)), b"".join(samples))
    palette = sheet.quantize(255, PIL.Image.Quantize.MEDIANCUT)  # one is left to mean "as before"
    first, *rest = (picture.quantize(palette=palette, dither=PIL.Image.Dither.NONE) for picture in film(_GIF_FPS))
    data = BytesIO()
    first.save(data, "GIF", save_all=True, append_images=rest, duration=1000 // _GIF_FPS, loop=0)
    return data.getvalue()


def mp4(film: Film) -> bytes:
    data = BytesIO()
    with av.open(data, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate=_MP4_FPS, options={"crf": "23", "preset": "superfast"})
        stream.pix_fmt = "yuv420p"  # the one that every player decodes
        stream.thread_count = 1  # A game may be starting, and each thread holds frames of its own.
        for number, picture in enumerate(film(_MP4_FPS)):
            if number == 0:
                stream.width, stream.height = picture.size
            frame = av.VideoFrame.from_image(picture)  # type: ignore[no-untyped-call]
            frame.pts = number
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return data.getvalue()


ENCODERS = {".gif": gif, ".mp4": mp4}
