"""The best of a game: a half minute of the winks that won awards or decided something, and then the winners.

The end of a game takes them, with its portraits, from the live session, and so needs no recording. All of this decodes
video, and blocks.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from winkcam.capture.frame import Image
from winkcam.errors import InputError
from winkcam.game import Game, Signal, Span, public_view
from winkcam.game.wording import NameOf, describe_win
from winkcam.play.session import LiveSession
from winkcam.replay.awards import Award, give_awards
from winkcam.replay.captions import Caption
from winkcam.replay.clip import Clip, wink_clip
from winkcam.replay.face_video import STALE_S, ReadFaces, Still
from winkcam.replay.replay import Replay
from winkcam.replay.story import SignalStory, Story, WinkResult, is_aim_unsure
from winkcam.replay.timeline import Timeline

REEL_S = 32.0  # five winks and the winner
_WINNERS_S, _MOST_WINNERS = 2.5, 3
_PORTRAIT_FROM_S = 2.0  # before the end
# The best story comes first.
_TITLES = {
    WinkResult.CAUGHT: "Caught in the act",
    WinkResult.BLUFF: "A bluff",
    WinkResult.DELIVERED: "Nobody saw this",
    WinkResult.UNANSWERED: "All for nothing",
}


class Honours(NamedTuple):
    awards: list[tuple[Award, Image | None]]
    """The awards that somebody earned, with their face in the moment that earned it."""
    reel: list[Clip]


class _Candidate(NamedTuple):
    wink: SignalStory
    award: Award | None


def reel_of(replay: Replay, name_of: NameOf) -> list[Clip]:
    """A replay's highlights, or an InputError that says why it has none."""
    left_out = replay.left_out()
    if reel := replay.faces and highlight_reel(replay.story, replay.faces, name_of, left_out):
        return reel
    whose = " by anyone who wants to be shown" if left_out else ""
    raise InputError(replay.path, f"holds no video of a sure wink{whose}, so it has no highlights")


def highlight_reel(story: Story, all_faces: ReadFaces, name_of: NameOf, left_out: Collection[str] = ()) -> list[Clip]:
    """The clips in time order, without the faces or names of those `left_out`. Empty if no wink can be shown."""
    name_of = without_names(name_of, left_out)

    def faces(player: str, start_s: float, end_s: float) -> Iterator[Still]:
        return iter(()) if player in left_out else all_faces(player, start_s, end_s)

    awards = {award.signal: award for award in reversed(give_awards(story, name_of))}
    waiting = [_Candidate(wink, awards.get(wink.signal)) for wink in story.winks if wink.signal.player not in left_out]
    clips: list[Clip] = []
    while waiting:
        waiting.sort(key=lambda each: _rank(each, clips), reverse=True)
        best_first = (waiting.pop() for _ in range(len(waiting)))
        clip = next(filter(None, (_clip_of(each, story, faces, name_of) for each in best_first)), None)
        if clip is None or sum(each.length_s for each in (*clips, clip)) > REEL_S - _WINNERS_S:
            break
        clips.append(clip)
    clips.sort(key=lambda clip: clip.span.start_s)
    return [*clips, *_winners(story.timeline.game, faces, name_of)] if clips else []


def without_names(name_of: NameOf, left_out: Collection[str]) -> NameOf:
    """Return a `name_of` that calls these players by their colours."""
    return lambda player: player.capitalize() if player in left_out else name_of(player)


def _ended_s(game: Game) -> float | None:
    """When the game was decided, which is when the recording of faces stops."""
    return next((step.move.t for step in game.steps if step.position.ending), None)


def _rank(candidate: _Candidate, chosen: Sequence[Clip]) -> tuple[float, ...]:
    """A sort key, best first. After the awards, everyone is shown once before anyone is shown twice."""
    wink, signal = candidate.wink, candidate.wink.signal
    shown = sum(clip.players[0] == signal.player for clip in chosen)
    return candidate.award is None, shown, list(_TITLES).index(wink.result), -signal.confidence


def _clip_of(candidate: _Candidate, story: Story, faces: ReadFaces, name_of: NameOf) -> Clip | None:
    signal = candidate.wink.signal
    clip, moment = wink_clip(signal, story, name_of), Span(signal.start_s, signal.end_s)
    winker, *targets = clip.players
    if not _is_filmed(faces, winker, moment):
        return None
    targets = [each for each in targets if not is_aim_unsure(signal) and _is_filmed(faces, each, moment)]
    title = _TITLES[candidate.wink.result] if story.timeline.game else clip.caption.headline
    players, award = (winker, *targets), candidate.award
    if award and award.player == winker:
        title = award.title
    elif award and award.player and _is_filmed(faces, award.player, moment):  # They caught this wink.
        title, players = award.title, (award.player, winker)
    detail = f"{clip.caption.headline}. {clip.caption.detail}" if title != clip.caption.headline else ""
    return clip._replace(players=players, caption=Caption(title, detail.strip()))


def _winners(game: Game | None, faces: ReadFaces, name_of: NameOf) -> Iterator[Clip]:
    if game is None or (end_s := _ended_s(game)) is None:
        return
    view = public_view(game)
    winners = view.credited_winners
    if not 0 < len(winners) <= _MOST_WINNERS:
        return
    ranked = sorted(view.scores.items(), key=lambda item: -item[1])
    caption = Caption(describe_win(winners, name_of), " · ".join(f"{name_of(p)} {score}" for p, score in ranked))
    span = Span(max(end_s - _WINNERS_S / len(winners), 0.0), end_s)
    yield from (Clip((winner,), caption, span) for winner in winners if _is_filmed(faces, winner, span))


def _is_filmed(faces: ReadFaces, player: str, during: Span) -> bool:
    return next(faces(player, *during), None) is not None


def portraits(session: LiveSession) -> dict[str, Image]:
    """A picture of each player who was in view at the end, from when their eyes were most open."""
    found, end_s = {}, _ended_s(session.game) or 0.0
    for player in session.plan.names:
        frames, closures = session.excerpt(player, end_s - _PORTRAIT_FROM_S, end_s)
        readable = [(each.left + each.right, each.t_s) for each in closures if not math.isnan(each.left + each.right)]
        if frames and readable:
            found[player] = _nearest(frames, min(readable)[1])
    return found


def honours(session: LiveSession, name_of: NameOf, left_out: Collection[str]) -> Honours:
    game, faces = session.game, session.frames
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
