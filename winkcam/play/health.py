"""What the players are told about the cameras during play. It changes slowly, so that it cannot betray a signal."""

from collections import deque
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from winkcam.capture.rig import CameraStatus
from winkcam.capture.source import SourceKind
from winkcam.store.plan import SeatedPlayer

REVIEW_EVERY_S = 10.0
_UNSEEN_OVER_S = 20.0
_UNSEEN_BELOW = 0.1  # the share of that time with readable eyes below which the table is told
_SEEN_ABOVE = 0.4  # far higher, so that the seconds of a signal cannot carry anyone from one limit to the other
_SLOW_ABOVE = 0.15  # the share of a camera's frames left unread from which the computer is called slow
_FAST_BELOW = 0.03
_READABLE_LATELY_S = 1.5
_ASLEEP_S = 5.0
_PASSING_NOTICE_S = 20.0

_TOO_SLOW = "This computer cannot keep up. Plug in its charger, and close other programs."
_SLEPT = "The computer was asleep. The referee saw nothing in that time."
_MOVED = "{camera} has moved or zoomed. If nobody touched it, turn off Center Stage or Studio Effects."
_SOMEONE_ELSE = "Someone else seems to be in {name}’s chair, so the referee is not watching it. Please change back."


class NoticeKind(StrEnum):
    CAMERA = "camera"
    DISK = "disk"
    TOO_SLOW = "too_slow"
    GAP = "gap"
    """Time away that is now over: a sleep, or a crash."""
    CHAIR = "chair"
    """A question: it stays until the player is back, or the table says that it is them."""


class HealthNotice(NamedTuple):
    kind: NoticeKind
    text: str
    player: str | None = None
    """The colour whose chair or phone it is about."""


class _Arrival(NamedTuple):
    """A player's newest readable frame. Its arrival counts, since late frames are judged too."""

    frame_s: float
    arrived_s: float


class CameraHealth:
    """Tracks who is out of sight, and whether the computer keeps up. One thread calls `tick`; any may read."""

    def __init__(self, now_s: float, cameras: Sequence[CameraStatus], players: Sequence[SeatedPlayer] = ()) -> None:
        self.unseen: tuple[str, ...] = ()
        self.players = players
        self._moved_s = {each.source: each.tracking.moved_s for each in cameras}
        self._is_slow = False
        self._passing: tuple[tuple[HealthNotice, float], ...] = ()
        self._ticked_s = self._reviewed_s = self._reliable_since_s = now_s
        self._readable: deque[tuple[float, set[str]]] = deque()
        self._newest: dict[str, _Arrival] = {}
        self._counted = {each.source: each for each in cameras}

    def mention(self, text: str, now_s: float, kind: NoticeKind = NoticeKind.GAP) -> None:
        """Add a notice that goes away by itself."""
        others = (each for each in self._passing if each[1] > now_s and each[0].text != text)
        self._passing = (*others, (HealthNotice(kind, text), now_s + _PASSING_NOTICE_S))

    def notices(self, now_s: float, cameras: Sequence[CameraStatus]) -> list[HealthNotice]:
        notices = [
            HealthNotice(NoticeKind.CAMERA, f"{each.problem}.", self._owner(each)) for each in cameras if each.problem
        ]
        changed = {(each.number, face) for each in cameras for face in each.tracking.changed_faces}
        notices += [
            HealthNotice(NoticeKind.CHAIR, _SOMEONE_ELSE.format(name=player.name), player.colour)
            for player in self.players
            if not changed.isdisjoint(player.seat.face_ids)
        ]
        if self._is_slow:
            notices.append(HealthNotice(NoticeKind.TOO_SLOW, _TOO_SLOW))
        return notices + [notice for notice, until_s in self._passing if now_s < until_s]

    def tick(self, now_s: float, last_readable_s: Mapping[str, float | None], cameras: Sequence[CameraStatus]) -> None:
        """Take the cameras' state. `last_readable_s` holds the players who have a seat in view."""
        if now_s - self._ticked_s > _ASLEEP_S:
            self.mention(_SLEPT, now_s)
            self._reliable_since_s = now_s
        self._ticked_s = now_s
        for camera in cameras:
            if camera.tracking.moved_s not in (None, self._moved_s.get(camera.source)):
                self._moved_s[camera.source] = camera.tracking.moved_s
                self.mention(_MOVED.format(camera=camera.source.name), now_s, NoticeKind.CAMERA)
        for player, t_s in last_readable_s.items():
            if t_s is not None and (player not in self._newest or t_s > self._newest[player].frame_s):
                self._newest[player] = _Arrival(t_s, now_s)
        lately = {player for player, newest in self._newest.items() if now_s - newest.arrived_s < _READABLE_LATELY_S}
        self._readable.append((now_s, lately))
        while self._readable[0][0] < now_s - _UNSEEN_OVER_S:
            self._readable.popleft()
        if now_s - self._reviewed_s >= REVIEW_EVERY_S:
            self._reviewed_s = now_s
            self._review_load(cameras)
            if self._is_slow:  # Frames that nobody read say nothing of the faces in them.
                self.unseen, self._reliable_since_s = (), now_s
            elif now_s - self._reliable_since_s >= _UNSEEN_OVER_S:
                self.unseen = tuple(player for player in last_readable_s if self._is_unseen(player))

    def _owner(self, camera: CameraStatus) -> str | None:
        if camera.source.kind is not SourceKind.PHONE:
            return None
        return next((p.colour for p in self.players if any(camera.number == at.camera for at in p.seat.places)), None)

    def _is_unseen(self, player: str) -> bool:
        share = sum(player in readable for _, readable in self._readable) / len(self._readable)
        return share < (_SEEN_ABOVE if player in self.unseen else _UNSEEN_BELOW)

    def _review_load(self, cameras: Sequence[CameraStatus]) -> None:
        """Mark the computer as slow if any one camera has had many frames left unread."""
        limit, before = _FAST_BELOW if self._is_slow else _SLOW_ABOVE, self._counted
        self._counted = {each.source: each for each in cameras}
        self._is_slow = any(
            each.dropped - earlier.dropped > (each.captured - earlier.captured) * limit
            for each in cameras
            if (earlier := before.get(each.source))
        )
