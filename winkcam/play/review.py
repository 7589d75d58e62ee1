"""Asks the referee, and finds what the table may be shown. It waits for video, so keep it off the UI thread."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from winkcam.game import Claim, Dispute, Finding, Game, Review, Span, Verdict, Watched, showable
from winkcam.game.referee import join_spans
from winkcam.play import LiveSession
from winkcam.store.face_codec import FaceFrame
from winkcam.vision.signals.closure import Closure

_LEAD_S, _TAIL_S = 1.0, 0.6
_BLINK_S = 0.3
_NARROWED = 0.4  # a closure below this is not worth showing
_EYE_SIGNALS = ("wink", "double_blink")


class Exhibit(NamedTuple):
    """Real frames of the accused around one moment, with no other signal of theirs among them."""

    moment: Span
    frames: list[FaceFrame]
    closures: list[Closure]  # empty for a signal that is not given with the eyes


class Hearing(NamedTuple):
    finding: Finding
    exhibit: Exhibit | None


def hear(session: LiveSession, move: Dispute | Review) -> Hearing:
    """Make this move once the camera has caught up with the call."""
    disputed = session.game.position.disputable
    session.wait_caught_up(disputed.claim.claimed_s if disputed else move.t)
    finding = session.submit(move).rulings[-1].finding
    return Hearing(
        finding, _near_miss(session, finding) if finding.verdict is Verdict.CLEAR else _proof(session, finding)
    )


def instant_replay(session: LiveSession, claim: Claim) -> Hearing:
    """The signal behind a catch that nobody disputed, if it was seen. Nothing is ruled."""
    session.wait_caught_up(claim.claimed_s)
    finding = session.game.examine(claim)
    return Hearing(finding, _proof(session, finding))


def _proof(session: LiveSession, finding: Finding) -> Exhibit | None:
    if finding.proof is None:
        return None
    moment = Span(finding.proof.start_s, finding.proof.end_s)
    span = _span_around(session.game, finding, moment)
    if span is None:
        return None
    frames, closures = session.excerpt(finding.question.accused, *span)
    return Exhibit(moment, frames, closures if finding.question.kind in _EYE_SIGNALS else []) if frames else None


def _near_miss(session: LiveSession, finding: Finding) -> Exhibit | None:
    """The blink or squint that came closest to a wink."""
    if finding.question.kind != "wink":
        return None
    frames, closures = session.excerpt(finding.question.accused, *finding.question.watch)
    watched = _watched_toward_all(session.game, finding.question.accused, finding.question.watch)
    for closure in _most_like_a_wink(closures):
        moment = Span(closure.t_s - _BLINK_S / 2, closure.t_s + _BLINK_S / 2)
        safe = next((each for each in watched if each.start_s <= moment.start_s and moment.end_s <= each.end_s), None)
        if safe and (span := _span_around(session.game, finding, moment)):
            span = Span(max(span.start_s, safe.start_s), min(span.end_s, safe.end_s))
            frames = [frame for frame in frames if span.start_s <= frame.t_s <= span.end_s]
            closures = [each for each in closures if span.start_s <= each.t_s <= span.end_s]
            return Exhibit(moment, frames, closures) if frames else None
    return None


def _watched_toward_all(game: Game, player: str, during: Span) -> list[Span]:
    """At other times, what looks most like a wink may be one: for someone else, and missed."""
    return join_spans(
        Span(line.start_s, line.end_s)
        for line in game.evidence.touching(*during)
        if isinstance(line, Watched) and line.player == player and line.targets is None
    )


def _most_like_a_wink(closures: Sequence[Closure]) -> list[Closure]:
    narrowed = [
        each for each in closures if not math.isnan(each.left + each.right) and max(each.left, each.right) >= _NARROWED
    ]
    return sorted(narrowed, key=lambda each: -(abs(each.left - each.right) + max(each.left, each.right)))


def _span_around(game: Game, finding: Finding, moment: Span) -> Span | None:
    # Past the call, the camera may not have caught up: a signal there would not be known yet.
    end_s = max(moment.end_s, min(moment.end_s + _TAIL_S, finding.question.accused_s))
    return showable(game, finding.question.accused, moment, Span(moment.start_s - _LEAD_S, end_s), finding.proof)
