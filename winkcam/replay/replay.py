"""A game opened for replay. A session folder or a bare journal is opened here, and a video in `plain_video`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from winkcam.errors import InputError
from winkcam.game import Signal
from winkcam.game.events import LONGEST_SIGNAL_S
from winkcam.replay.captions import LEAD_S, TimelineItem
from winkcam.replay.face_video import ReadFaces
from winkcam.replay.marks import Marks, load_marks, marks_path, save_marks
from winkcam.replay.story import Story
from winkcam.replay.timeline import Timeline, starting_between
from winkcam.replay.words import date_and_time, one_line, told_apart
from winkcam.store.journal import JOURNAL_NAME
from winkcam.store.recording import Recording

_AFTERGLOW_S = 1.5


class Replay:
    """A timeline with its story and the user's marks. `faces` is None where there is no video."""

    def __init__(
        self,
        path: Path,
        title: str,
        timeline: Timeline,
        marks_file: Path,
        *,
        faces: ReadFaces | None = None,
        notices: Iterable[str] = (),
        signal: str = "wink",
        close: Callable[[], object] = lambda: None,
    ) -> None:
        self.path, self.title, self.timeline, self.faces, self.close = path, title, timeline, faces, close
        self.notices, self.marks_file, self._signal = list(notices), marks_file, signal
        self._unnamed = dict(timeline.names)
        self.broken_marks: InputError | None = None
        try:
            self._take(load_marks(marks_file, timeline.players))
        except InputError as error:
            self.broken_marks = error
            self.notices.append(str(error))
            self._take(Marks())

    @property
    def spoils(self) -> bool:
        """Whether the game may yet be played on."""
        return self.timeline.game is not None and not self.timeline.game.over

    @property
    def first_s(self) -> float:
        """The time at which the replay opens: that of the first move or evidence."""
        times_s = [*(line.start_s for line in self.timeline.evidence), *(step.move.t for step in self.timeline.steps)]
        return min(times_s, default=0.0) if self.faces else 0.0

    def signal_of(self, player: str) -> str:
        return self.timeline.game.start.signal_of(player) if self.timeline.game else self._signal

    def winks_at(self, t_s: float) -> dict[str, Signal]:
        """By player, the wink that is about to come, under way or just over."""
        near = starting_between(self._winks, t_s - _AFTERGLOW_S - LONGEST_SIGNAL_S, t_s + LEAD_S)
        farthest_first = sorted(near, key=lambda wink: -max(wink.start_s - t_s, t_s - wink.end_s))
        return {wink.player: wink for wink in farthest_first if t_s <= wink.end_s + _AFTERGLOW_S}

    def left_out(self) -> frozenset[str]:
        """Read who stays out of every export, or raise an `InputError`. A guest may say so while a replay is open."""
        return load_marks(self.marks_file, self.timeline.players).left_out

    def set_marks(self, marks: Marks) -> None:
        """Save the marks, and then apply them. A marks file that could not be read is never written over."""
        if self.broken_marks:
            raise self.broken_marks
        marks = replace(marks, left_out=self.left_out())
        save_marks(self.marks_file, marks)
        self._take(marks)

    def _take(self, marks: Marks) -> None:
        timeline, self.marks = self.timeline, marks
        timeline.names = told_apart(self._unnamed | dict(marks.names)) if timeline.game is None else self._unnamed
        self.story = Story(timeline, marks.corrected(timeline.signals))
        self._winks = [wink.signal for wink in self.story.winks]
        self.winks = list(map(TimelineItem.of, self._winks))
        self.signals = _in_order(map(TimelineItem.of, [*timeline.signals, *marks.missed]))
        self.disputes = [item for item in map(TimelineItem.of, timeline.steps) if item.ruling]
        judged = [each for each in self.story.claims if each.is_bluff or each.bonus is not None]
        self.rulings = _in_order([*self.disputes, *(TimelineItem.of(each.step) for each in judged)])
        """The disputes, the bonuses won or missed, and the bluffs that the table was shown."""
        winkless = [TimelineItem.of(each.step) for each in self.story.winkless if each.bonus is None]
        self.moments = _in_order([*self.winks, *self.rulings, *winkless])
        """What the commentary tells while it plays. Doubts are many, and wait to be chosen."""


def _in_order(items: Iterable[TimelineItem]) -> list[TimelineItem]:
    return sorted(items, key=lambda item: item.t_s)


def player_names(recording: Recording, colours: tuple[str, ...]) -> dict[str, str]:
    given = recording.plan.names if recording.plan else {}
    return told_apart({colour: given.get(colour, "") for colour in colours})


def open_session(path: Path) -> Replay:
    recording = Recording(path)
    journal, has_video = recording.journal, recording.has_video
    game, notices = journal.game, list(journal.notices)
    if recording.recorded and recording.views() and not has_video:
        notices.append(f"{path}: its video is missing or was cleared, so the replay has no faces")
    filmed_s = max((recording.faces.end_s(view) for view in recording.views()), default=0.0)
    is_whole = path.is_dir() or path.name == JOURNAL_NAME
    return Replay(
        path,
        date_and_time(recording.started) if recording.plan else one_line(path.absolute().name),
        Timeline(player_names(recording, game.start.players), game.evidence, game, filmed_s),
        marks_path(recording.folder if is_whole else path),
        faces=recording.frames if has_video else None,
        notices=notices,
    )
