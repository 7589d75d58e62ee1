"""What the end of a game shows, from the live session, so that it needs no recording. It decodes video, and blocks."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from winkcam.capture.frame import Image
from winkcam.game import Signal
from winkcam.game.wording import NameOf
from winkcam.play.session import LiveSession
from winkcam.replay.awards import Award, give_awards
from winkcam.replay.clip import Clip
from winkcam.replay.face_video import STALE_S, ReadFaces, Still
from winkcam.replay.highlights import ended_s, highlight_reel
from winkcam.replay.story import Story
from winkcam.replay.timeline import Timeline

_PORTRAIT_FROM_S = 2.0  # before the end


class Honours(NamedTuple):
    awards: list[tuple[Award, Image | None]]
    """The awards that somebody earned, with their face in the moment that earned it."""
    reel: list[Clip]


def faces_of(session: LiveSession) -> ReadFaces:
    def read(player: str, start_s: float, end_s: float) -> Iterator[Still]:
        return iter(session.excerpt(player, start_s, end_s).frames)

    return read


def portraits(session: LiveSession) -> dict[str, Image]:
    """A picture of each player who was in view at the end, from when their eyes were most open."""
    found, end_s = {}, ended_s(session.game) or 0.0
    for player in session.plan.names:
        frames, closures = session.excerpt(player, end_s - _PORTRAIT_FROM_S, end_s)
        readable = [(each.left + each.right, each.t_s) for each in closures if not math.isnan(each.left + each.right)]
        if frames and readable:
            found[player] = _nearest(frames, min(readable)[1])
    return found


def honours(session: LiveSession, name_of: NameOf, left_out: Collection[str]) -> Honours:
    game, faces = session.game, faces_of(session)
    signals = (line for line in game.evidence if isinstance(line, Signal))
    timeline = Timeline({player: name_of(player) for player in game.start.players}, signals, game)
    story = Story(timeline, timeline.signals)
    earned = [award for award in give_awards(story, name_of) if award.player]
    reel = highlight_reel(story, faces, name_of, left_out)
    return Honours([(award, None if award.player in left_out else _face_for(award, faces)) for award in earned], reel)


def _face_for(award: Award, faces: ReadFaces) -> Image | None:
    frames = list(faces(award.player or "", award.face_s - STALE_S, award.face_s + STALE_S))
    return _nearest(frames, award.face_s) if frames else None


def _nearest(frames: Sequence[Still], t_s: float) -> Image:
    return min(frames, key=lambda frame: abs(frame[0] - t_s))[1]
