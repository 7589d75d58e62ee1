"""What a clip to send to friends shows: two faces, at real speed and then slowed, with a caption."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from winkcam.capture.frame import Image
from winkcam.game import Ruling, Signal, Span, Verdict
from winkcam.game.events import LONGEST_SIGNAL_S
from winkcam.game.wording import VERDICT_WORDS, NameOf, explain
from winkcam.replay import words
from winkcam.replay.face_video import Projector, ReadFaces
from winkcam.replay.moments import Caption
from winkcam.replay.story import Story

SLOWED = 4
_RUN_UP_S, _FOLLOW_THROUGH_S, _SLOW_MARGIN_S = 1.2, 0.9, 0.15


class Clip(NamedTuple):
    players: tuple[str, ...]  # the one who signals, then the one at whom
    caption: Caption
    span: Span
    slowed: Span | None = None
    verdict: Verdict | None = None


class ClipFrame(NamedTuple):
    """One picture of a clip. A face is None where the camera had no frame: nothing is ever filled in."""

    t_s: float
    faces: list[Image | None]
    slowed: bool


def wink_clip(signal: Signal, story: Story, name_of: NameOf) -> Clip:
    wink = story.wink_of(signal)
    target = wink.target if wink else next(iter(signal.targets), None)
    fate = words.describe_fate(wink, name_of) if wink and story.timeline.game else ""
    caption = Caption(words.who_signalled(signal, target, name_of), fate)
    return Clip((signal.player, target) if target else (signal.player,), caption, *_around(signal))


def dispute_clip(ruling: Ruling, name_of: NameOf) -> Clip:
    """The signal that the ruling turned on; where there was none, the whole time that was watched for one."""
    finding = ruling.finding
    signal = finding.proof or max(finding.signals, key=lambda signal: signal.confidence, default=None)
    start_s, end_s = finding.question.watch
    span, slowed = _around(signal) if signal else (Span(max(0.0, min(start_s, end_s - _RUN_UP_S)), end_s), None)
    caption = Caption(words.ask(ruling, name_of), f"{VERDICT_WORDS[ruling.verdict]}. {explain(ruling, name_of)}")
    return Clip((finding.question.accused, finding.question.seeker), caption, span, slowed, ruling.verdict)


def shots(clip: Clip, read: ReadFaces, fps: int) -> Iterator[ClipFrame]:
    passes = [(clip.span, 1), (clip.slowed, SLOWED)] if clip.slowed else [(clip.span, 1)]
    with closing(Projector(read, clip.players)) as projector:
        for span, slowness in passes:
            for number in range(max(1, round((span.end_s - span.start_s) * slowness * fps))):
                t_s = span.start_s + number / fps / slowness
                faces = projector.at(t_s)
                yield ClipFrame(t_s, [faces[player] for player in clip.players], slowness > 1)


def _around(signal: Signal) -> tuple[Span, Span]:
    end_s = min(signal.end_s, signal.start_s + LONGEST_SIGNAL_S)
    return (
        Span(max(0.0, signal.start_s - _RUN_UP_S), end_s + _FOLLOW_THROUGH_S),
        Span(max(0.0, signal.start_s - _SLOW_MARGIN_S), end_s + _SLOW_MARGIN_S),
    )
