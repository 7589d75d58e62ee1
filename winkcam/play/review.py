"""Finds the pictures that the table may be shown. It decodes video, so keep it off the UI and controller threads."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from winkcam.capture.frame import Image
from winkcam.game import Claim, Finding, Ruling, Signal, Span, Verdict, Watched, showable, wording
from winkcam.game.referee import WATCH_S, join_spans
from winkcam.game.view import SECRET_MARGIN_S
from winkcam.play.session import LiveSession
from winkcam.store.face_codec import FaceFrame
from winkcam.vision.signals.closure import Closure

SLOW = 0.25
_LONGEST_SLOW_S = 3.0  # a moment that would take longer is played at twice that speed
_SLOW_MARGIN_S = 0.15
_FRAME_LASTS_S = 0.2  # any longer, and frames are missing
_REVIEW_MARGINS_S = (1.0, 0.6)  # before and after the moment
_WINK_CAM_MARGINS_S = (0.3, 0.2)  # brief, since the wink cam interrupts a game
_WINK_CAM_S = 3.5  # the least time that it stays up
_WINK_CAM_SLOWED_S = 2.0  # the least of that in slow motion
_DOUBT_MARGIN_S = 0.5  # enough to see the face before and after
_EYE_SIGNALS = ("wink", "double_blink")


class ClipPosition(NamedTuple):
    t_s: float
    frame: int | None  # None where the camera gave none
    speed: float  # 0 for a still


class _Run(NamedTuple):
    span: Span
    speed: float

    @property
    def takes_s(self) -> float:
        return max(self.span.end_s - self.span.start_s, _SLOW_MARGIN_S) / self.speed


class ClipPlayback:
    """Maps elapsed time to a clip's frames: the whole clip at real speed, then its `moment` slowed, in a loop.

    A clip of `parts` jumps from each to the next, and repeats them slowed if they are brief.
    """

    def __init__(self, times_s: Sequence[float], moment: Span | None, parts: Sequence[Span] = ()) -> None:
        self._times_s = times_s
        self._real = [_Run(span, 1) for span in parts or [Span(times_s[0], times_s[-1])]]
        self.real_s = sum(run.takes_s for run in self._real)
        self._slowed = [_Run(span, 2 * SLOW) for span in parts if self.real_s <= _LONGEST_SLOW_S]
        if moment:
            span = Span(
                max(times_s[0], moment.start_s - _SLOW_MARGIN_S), min(times_s[-1], moment.end_s + _SLOW_MARGIN_S)
            )
            self._slowed = [_Run(span, SLOW if _Run(span, SLOW).takes_s <= _LONGEST_SLOW_S else 2 * SLOW)]

    @property
    def first_run_s(self) -> float:
        """How long it takes to see the clip once at each speed."""
        return self.real_s + sum(run.takes_s for run in self._slowed)

    @property
    def wink_cam_s(self) -> float:
        """How long the wink cam shows the clip."""
        return max(_WINK_CAM_S, self.real_s + _WINK_CAM_SLOWED_S)

    def at(self, elapsed_s: float) -> ClipPosition:
        runs = self._real
        if elapsed_s >= self.real_s:
            runs = self._slowed or self._real
            elapsed_s = (elapsed_s - self.real_s) % sum(run.takes_s for run in runs)
        for run in runs:
            if elapsed_s < run.takes_s:
                break
            elapsed_s -= run.takes_s
        t_s = run.span.start_s + elapsed_s * run.speed
        return ClipPosition(t_s, _frame_at(self._times_s, t_s), run.speed)

    def step(self, position: ClipPosition, frames: int) -> ClipPosition:
        index = min(max(_index_at(self._times_s, position.t_s) + frames, 0), len(self._times_s) - 1)
        return ClipPosition(self._times_s[index], index, 0)


def _index_at(times_s: Sequence[float], t_s: float) -> int:
    return max(bisect_right(times_s, t_s) - 1, 0)


def _frame_at(times_s: Sequence[float], t_s: float) -> int | None:
    index = _index_at(times_s, t_s)
    return index if t_s - times_s[index] <= _FRAME_LASTS_S else None


class FaceClip(NamedTuple):
    """Real frames of one player, at least one. They hold no secret, unless that player chose to show them."""

    player: str
    moment: Span | None
    frames: list[FaceFrame]
    closures: Sequence[Closure] = ()  # of the eyes, for a signal that is given with them
    parts: Sequence[Span] = ()  # if it is cut
    seeker: "FaceClip | None" = None  # the face that was signalled, at the same time

    def playback(self) -> ClipPlayback:
        return ClipPlayback([frame.t_s for frame in self.frames], self.moment, self.parts)

    def picture_at(self, t_s: float) -> Image | None:
        index = _frame_at([frame.t_s for frame in self.frames], t_s)
        return None if index is None else self.frames[index].rgb


def review_clip(session: LiveSession, ruling: Ruling) -> FaceClip | None:
    """Return the footage for a ruling. All but a proof may hold secrets, so only the accused's own dispute shows it."""
    finding = ruling.finding
    if finding.proof or not ruling.disputed:
        return _proof(session, finding, _REVIEW_MARGINS_S)
    if finding.verdict is Verdict.CANNOT_TELL:
        return _doubts(session, finding)
    frames = list(session.frames(finding.question.accused, *finding.question.watch))
    return FaceClip(finding.question.accused, None, frames) if frames else None


def grounds(ruling: Ruling, name_of: wording.NameOf) -> str:
    """Return what the table is told with the verdict. Only the accused's own dispute gives the reason for a doubt."""
    is_secret = ruling.finding.verdict is Verdict.CANNOT_TELL and not ruling.disputed
    return (wording.announce if is_secret else wording.give_grounds)(ruling.finding, name_of)


def wink_cam_clip(session: LiveSession, claim: Claim) -> FaceClip | None:
    """Return the sure signal behind a claim that has been settled, and so is no secret any more."""
    clip = _proof(session, session.game.examine(claim), _WINK_CAM_MARGINS_S)
    return clip and clip._replace(closures=())


def _proof(session: LiveSession, finding: Finding, margins_s: tuple[float, float]) -> FaceClip | None:
    if finding.proof is None:
        return None
    question, moment = finding.question, Span(finding.proof.start_s, finding.proof.end_s)
    lead_s, tail_s = margins_s
    if not session.has_decided(min(moment.end_s + tail_s + SECRET_MARGIN_S, question.accused_s), question.accused):
        tail_s = 0  # A signal that is not known yet could be in those pictures.
    wanted = Span(moment.start_s - lead_s, _up_to_buzzer(finding, moment, tail_s))
    span = showable(session.game, question.accused, moment, wanted, finding.proof)
    if span is None:
        return None
    frames, closures = session.excerpt(question.accused, *span)
    if not frames:
        return None
    seeker = _without_secrets(session, question.seeker, span)
    return FaceClip(question.accused, moment, frames, closures if question.kind in _EYE_SIGNALS else (), seeker=seeker)


def _without_secrets(session: LiveSession, player: str, span: Span) -> FaceClip | None:
    """Return a player's face, if it is known that they signalled nobody in that time."""
    if not session.has_decided(span.end_s, player) or showable(session.game, player, span, span) is None:
        return None
    watched = join_spans(
        Span(line.start_s, line.end_s)
        for line in session.game.evidence.touching(*span)
        if isinstance(line, Watched) and line.player == player and line.targets is None
    )
    if not any(each.start_s <= span.start_s and span.end_s <= each.end_s for each in watched):
        return None
    frames = list(session.frames(player, *span))
    return FaceClip(player, None, frames) if frames else None


def _doubts(session: LiveSession, finding: Finding) -> FaceClip | None:
    """Return the moments that the camera could not judge, without any sure signal that was for someone else."""
    accused, frames, parts = finding.question.accused, list[FaceFrame](), []
    for span in _doubted_spans(finding):
        secrets = [
            Span(line.start_s - SECRET_MARGIN_S, line.end_s + SECRET_MARGIN_S)
            for line in session.game.evidence.touching(span.start_s - SECRET_MARGIN_S, span.end_s + SECRET_MARGIN_S)
            if isinstance(line, Signal) and line.player == accused and line.is_sure and line not in finding.signals
        ]
        found = session.frames(accused, *span)
        if kept := [each for each in found if not any(start_s <= each.t_s <= end_s for start_s, end_s in secrets)]:
            frames += kept
            parts.append(Span(kept[0].t_s, kept[-1].t_s))
    return FaceClip(accused, None, frames, parts=parts) if frames else None


def _doubted_spans(finding: Finding) -> list[Span]:
    """Return `WATCH_S` at most of the doubted time, in order. The likeliest signals go in first, then the last gaps."""
    signals = sorted(finding.signals, key=lambda signal: -signal.confidence)
    spans, left_s = [], WATCH_S
    for moment in [*(Span(each.start_s, each.end_s) for each in signals), *reversed(finding.gaps)]:
        if left_s > 2 * _DOUBT_MARGIN_S:
            end_s = _up_to_buzzer(finding, moment, _DOUBT_MARGIN_S)
            spans.append(span := Span(max(moment.start_s - _DOUBT_MARGIN_S, end_s - left_s), end_s))
            left_s -= span.end_s - span.start_s
    return join_spans(spans)


def _up_to_buzzer(finding: Finding, moment: Span, tail_s: float) -> float:
    """Return the end of a moment's tail. Past the buzzer, a signal might not be known yet."""
    return max(moment.end_s, min(moment.end_s + tail_s, finding.question.accused_s))
