"""Reading a stored session: its journal, its plan and its faces by time."""

import heapq
import itertools
import math
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from pathlib import Path

from winkcam.errors import InputError
from winkcam.store.face_codec import FaceFrame
from winkcam.store.faces import StoredFaces, clearness
from winkcam.store.folders import PLAN_NAME
from winkcam.store.journal import JOURNAL_NAME, Journal, journal_path, read_journal
from winkcam.store.plan import TablePlan, read_plan
from winkcam.vision.reading import FaceId, Reading

# How long one camera's view of a player is kept before the best is chosen again.
_SHOT_S = 5.0


def faces_end_s(folder: Path, plan: TablePlan) -> float:
    """The time of the last stored frame of any player."""
    faces = StoredFaces(folder)
    return max([0.0, *(faces.end_s(place.face_id) for place in plan.places)])


class Recording:
    """A stored session, read-only and thread-safe. A bare journal opens too, without a plan or faces."""

    def __init__(self, session: Path) -> None:
        path = journal_path(session)
        self.folder = path.parent
        is_bare = path == session and path.name != JOURNAL_NAME
        stored = read_plan(self.folder) if not is_bare and (self.folder / PLAN_NAME).exists() else None
        self._session, self._stored = session, stored
        self.faces = StoredFaces(self.folder)
        self.plan: TablePlan | None = stored.plan if stored else None
        """None where the folder has lost its `table.toml`."""
        self.recorded = bool(stored and stored.recorded)
        """Whether faces were to be kept; see `has_video` for whether they are there."""

    @cached_property
    def journal(self) -> Journal:
        journal = read_journal(self._session)
        if self.plan and self.plan.names.keys() != set(journal.game.start.players):
            raise InputError(self.folder / PLAN_NAME, "lists other players than the journal beside it")
        return journal

    @property
    def started(self) -> datetime:
        if self._stored:
            return self._stored.started
        return datetime.fromtimestamp(journal_path(self._session).stat().st_mtime).astimezone()

    @property
    def has_video(self) -> bool:
        return any(self.faces.has_video(view) for view in self.views())

    @cached_property
    def duration_s(self) -> float:
        return max(self.journal.end_s, faces_end_s(self.folder, self.plan) if self.plan else 0.0)

    def views(self) -> list[FaceId]:
        """Everyone's face ids."""
        return [place.face_id for place in self.plan.places] if self.plan else []

    def readings(self) -> Iterator[Reading]:
        """Everyone's readings, in time order."""
        return heapq.merge(*map(self.faces.readings, self.views()), key=lambda reading: reading.t_s)

    def frames(self, player: str, start_s: float = 0.0, end_s: float = math.inf) -> Iterator[FaceFrame]:
        """A player's face from the first frame at or after `start_s`, from whichever camera shows it best."""
        if self.plan and player in self.plan.names:
            for stint in self.plan.player(player).faces_during(start_s, end_s):
                yield from self._frames(*stint)

    def _frames(self, views: list[FaceId], start_s: float, end_s: float) -> Iterator[FaceFrame]:
        if len(views) == 1:
            yield from self.faces.frames(views[0], start_s, end_s)
            return
        shown_s, end_s = -math.inf, min(end_s, max((self.faces.end_s(view) for view in views), default=-1))
        # Shots lie on a fixed grid, so that a moment looks the same from wherever it is reached.
        for shot in itertools.count(math.floor(max(0, start_s) / _SHOT_S)):
            first_s, last_s = shot * _SHOT_S, (shot + 1) * _SHOT_S
            if first_s > end_s or not views:
                return
            view = max(views, key=lambda view: clearness(self.faces.readings(view, first_s, last_s)))
            for frame in self.faces.frames(view, max(first_s, start_s), min(last_s, end_s)):
                if frame.t_s > shown_s:
                    shown_s = frame.t_s
                    yield frame
