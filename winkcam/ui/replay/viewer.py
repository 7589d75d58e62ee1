"""The replay itself: faces, board and timeline in step."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PyQt6.QtCore import Qt, pyqtSlot
from PyQt6.QtGui import QHideEvent, QKeyEvent
from PyQt6.QtWidgets import QWidget

from winkcam.errors import InputError
from winkcam.game import Ruling, Signal, Span, Step
from winkcam.game.wording import describe_effect, describe_step, signal_words
from winkcam.replay.captions import LEAD_S, Caption, TimelineItem, caption, item_at, neighbour
from winkcam.replay.clip import dispute_clip
from winkcam.replay.marks import Marks, missed_signal
from winkcam.replay.reasons import deciding_signal
from winkcam.replay.replay import Replay
from winkcam.replay.timeline import Gap, Timeline, hands_in
from winkcam.replay.words import counted
from winkcam.ui.kit import colours as c
from winkcam.ui.kit import theme
from winkcam.ui.kit.boxes import Panel, clear, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.crowd import CrowdView
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.keys import KeyedScreen, key_name
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.paragraph import Paragraph
from winkcam.ui.replay.exporter import Exporter
from winkcam.ui.replay.gallery import Gallery
from winkcam.ui.replay.lanes import Lanes
from winkcam.ui.replay.playhead import Playhead, Transport

_HOW = "Click their face, or press its number."
_MARGIN = 16
_SKIP_S, _RUN_UP_S = 5.0, 1.2
_MISSED_HALF_S = 0.2  # a signal that the user adds lies this far to each side of the playhead
_HINTS = "Space plays, ← and → step a frame, N goes to the next wink and D to the next dispute. The wheel zooms."


class Action(NamedTuple):
    text: str
    key: str
    run: Callable[[], object]


class Commentary(Panel):
    """The panel that says what is happening, with the buttons that act on it."""

    def __init__(self) -> None:
        self.headline, self.detail = Label("", "large"), Paragraph()
        self._buttons = row(spacing=4)
        self._actions: Sequence[Action] = ()
        super().__init__(column(row((self.headline, 1), self._buttons), (self.detail, 1), spacing=0, margin=(16, 6)))

    def say(self, caption: Caption, actions: Sequence[Action] = (), outline: str = c.LINE) -> None:
        self.headline.setText(caption.headline)
        self.detail.set_text(caption.detail)
        self.set_outline(outline)
        same_buttons = [action.text for action in actions] == [action.text for action in self._actions]
        self._actions = actions
        if not same_buttons:
            clear(self._buttons)
            for index, action in enumerate(actions):
                button = Button(action.text, partial(self._run, index), size="small", key=action.key)
                self._buttons.addWidget(button)
                button.show()

    def _run(self, index: int) -> None:
        """Run the newest action behind a button. Buttons are kept, so that none is replaced in mid-click."""
        self._actions[index].run()


class Board(QWidget):
    def __init__(self, timeline: Timeline) -> None:
        super().__init__()
        self._timeline, self._name_of = timeline, timeline.short_name_of
        self.crowd, self.last_move = CrowdView(), Paragraph(colour=c.TEXT, centred=True)
        self.setLayout(column((self.crowd, 1), fix_size(self.last_move, height=48), spacing=4))

    def show_time(self, t_s: float) -> None:
        if view := self._timeline.view_at(t_s):
            claim, step = view.position.claim, self._timeline.step_at(t_s)
            self.crowd.set_position(view.position, marked=claim.card if claim else None)
            self.last_move.set_text(self._describe(step) if step else "The cards are dealt.")

    def _describe(self, step: Step) -> str:
        """Describe a move. The commentary gives a ruling's reason, so only its effect is told here."""
        if isinstance(ruling := step.outcome, Ruling):
            return describe_effect(ruling.effect, ruling.disputed, self._name_of)
        return describe_step(step, self._name_of)


class Viewer(KeyedScreen):
    """`pages` are the buttons that lead to the replay's other screens."""

    def __init__(self, replay: Replay, export_jobs: Jobs, on_back: Callable[[], object], pages: list[Button]) -> None:
        super().__init__()
        self.replay, self._timeline, self._on_back = replay, replay.timeline, on_back
        self._name_of = replay.timeline.short_name_of
        self.item: TimelineItem | None = None
        """What the commentary is about: the user's choice, until the playhead comes to something else."""
        self._passing: TimelineItem | None = None
        self._run_up = Span(0.0, 0.0)  # to the chosen moment; what passes on the way is no news
        self._is_adding = False  # a wink that the camera missed
        self._added_winker: str | None = None
        self.playhead, self.exporter = Playhead(replay), Exporter(replay, self, export_jobs)
        self.gallery = Gallery(self._timeline, theme.DESIGN_WIDTH - 2 * _MARGIN)
        self.lanes, self.commentary = Lanes(replay), Commentary()
        self.transport = Transport(self.playhead, self._step, self._to_wink)
        game = self._timeline.game
        self.board = Board(self._timeline) if game and not game.start.referee_only else None
        self._lay_out(pages)
        self.playhead.moved.connect(self._show_time)
        self.playhead.faces_ready.connect(self.gallery.set_faces)
        self.lanes.sought.connect(self._seek)
        self.lanes.chosen.connect(self._clicked)
        self.gallery.tapped.connect(self._pick)
        self.exporter.reported.connect(self._report)
        self._choose(None, replay.first_s)
        if replay.notices:
            self.commentary.say(Caption("Please note", " ".join(replay.notices)), outline=c.WARN)

    def go_to(self, item: TimelineItem) -> None:
        """Go to the moment itself if paused, and to a little before it if playing."""
        self._choose(item, item.t_s - _RUN_UP_S if self.playhead.playing else item.still_s)

    def watch(self, item: TimelineItem) -> None:
        """Play a signal, or the time that a dispute or a claim was about."""
        story, start_s = self.replay.story, item.t_s - _RUN_UP_S
        if item.ruling:
            start_s = dispute_clip(item.ruling, self._name_of).span.start_s
        elif isinstance(item.subject, Step) and (settled := story.claim_of(item.subject)):
            signal = deciding_signal(finding := story.finding_of(settled))
            start_s = signal.start_s - _RUN_UP_S if signal else finding.question.called_s
        self.playhead.play()
        self._choose(item, start_s)

    def shutdown(self) -> None:
        self.playhead.shutdown()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event is None or not (key := key_name(event)):
            return
        keys, shifted = self._keys(), event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        # Some keyboards need Shift for a digit or a sign.
        action = keys.get(f"Shift+{key}" if shifted else key) or keys.get(key) or partial(self.handle_key, key)
        action()

    def hideEvent(self, event: QHideEvent | None) -> None:
        self.playhead.pause()

    def _lay_out(self, pages: list[Button]) -> None:
        header = row(
            Button("Back", self._on_back, "quiet", size="small", key="Esc"),
            (Label(self.replay.title, "heading", c.GOLD), 1),
            Button("Add a missed wink", self._begin_adding, "quiet", size="small", key="A"),
            Button("Events as CSV", self.exporter.events, "quiet", size="small", key="E"),
            *pages,
            spacing=8,
        )
        controls = column(fix_size(self.commentary, height=100), self.transport, (self.lanes, 1), spacing=6)
        lower = row((controls, 2), (self.board, 1)) if self.board else row(controls)
        self.setLayout(column(column(header, self.gallery, spacing=0), (lower, 1), spacing=10, margin=(_MARGIN, 10)))

    def _keys(self) -> dict[str, Callable[[], object]]:
        """The keys that no button shows."""
        playhead, replay = self.playhead, self.replay
        keys: dict[str, Callable[[], object]] = {
            "Space": playhead.toggle,
            "←": lambda: self._step(-1),
            "→": lambda: self._step(1),
            "Shift+←": lambda: self._seek(playhead.t_s - _SKIP_S),
            "Shift+→": lambda: self._seek(playhead.t_s + _SKIP_S),
            "Home": lambda: self._seek(0.0),
            "End": lambda: self._seek(self._timeline.duration_s),
            "↑": lambda: playhead.change_speed(1),
            "↓": lambda: playhead.change_speed(-1),
            "Shift+N": lambda: self._jump(replay.signals, 1),
            "Shift+P": lambda: self._jump(replay.signals, -1),
            "D": lambda: self._jump(replay.disputes, 1),
            "Shift+D": lambda: self._jump(replay.disputes, -1),
            "+": lambda: self.lanes.zoom(2),
            "=": lambda: self.lanes.zoom(2),
            "-": lambda: self.lanes.zoom(0.5),
            "Esc": self._stop_adding if self._is_adding else self._on_back,
        }
        return keys | {str(seat): partial(self._pick, player) for seat, player in enumerate(self._timeline.players, 1)}

    def _seek(self, t_s: float) -> None:
        self._choose(item_at(self.replay.moments, t_s), t_s)

    def _choose(self, item: TimelineItem | None, t_s: float) -> None:
        self.playhead.seek(t_s)
        self.item, self._run_up = item, Span(t_s, item.t_s if item else t_s)
        self._comment()

    def _clicked(self, item: TimelineItem) -> None:
        """Choose a clicked item. In a gap the playhead stays where the click put it."""
        if isinstance(item.subject, Gap):
            self._choose(item, self.playhead.t_s)
        else:
            self.go_to(item)

    def _step(self, direction: int) -> None:
        self.playhead.step(direction, self.item.player if self.item else None)

    def _to_wink(self, direction: int) -> None:
        self._jump(self.replay.winks, direction)

    def _jump(self, items: Sequence[TimelineItem], direction: int) -> None:
        if item := neighbour(items, self.playhead.t_s, self.item, direction):
            self.go_to(item)

    def _show_time(self) -> None:
        t_s = self.playhead.t_s
        if (passing := item_at(self.replay.moments, t_s)) != self._passing:
            self._passing = passing
            if not self._run_up.start_s <= t_s < self._run_up.end_s:
                self.item = passing
                self._comment()
        if self.board:
            self.board.show_time(t_s)
        self._show_marks()

    def _show_marks(self) -> None:
        t_s, view = self.playhead.t_s, self._timeline.view_at(self.playhead.t_s)
        badges = {player: str(score) for player, score in view.scores.items()} if view else {}
        if self._is_adding:
            badges = {player: str(seat) for seat, player in enumerate(self._timeline.players, 1)}
        self.gallery.show_hands(hands_in(view.position, self._timeline.holders) if view and self.board else {})
        arrows, chosen = self.replay.winks_at(t_s), self.item.signal if self.item else None
        if (
            chosen
            and chosen.start_s - LEAD_S <= t_s <= chosen.end_s + LEAD_S
            and not self.replay.marks.is_wrong(chosen)
        ):
            arrows[chosen.player] = chosen
        self.gallery.overlay.show_state(list(arrows.values()), badges, keys=self._is_adding)
        self.lanes.show_time(t_s, self.item)

    def _comment(self) -> None:
        replay, item = self.replay, self.item
        if self._is_adding:
            self._ask_about_missed()
        elif item is None:
            counts = f"{counted(len(replay.winks), 'wink')}, {counted(len(replay.disputes), 'dispute')}"
            no_video = "" if replay.faces else "There is no video of this game. "
            self.commentary.say(Caption(counts, no_video + _HINTS))
        else:
            tint = c.VERDICT_COLOURS[item.ruling.verdict] if item.ruling else c.player_style(item.player or "").hex
            self.commentary.say(caption(item, replay.story, replay.marks, self._name_of), self._actions(item), tint)
        self._show_marks()

    @pyqtSlot(object)
    def _report(self, news: Caption) -> None:
        self.commentary.say(news, self._actions(self.item) if self.item else ())

    def _actions(self, item: TimelineItem) -> list[Action]:
        actions, marks = [], self.replay.marks
        if signal := item.signal:
            text = "Remove" if signal in marks.missed else "Restore" if marks.is_wrong(signal) else "Wrong"
            actions.append(Action(text, "X", lambda: self._mark(self.replay.marks.toggled(signal), signal)))
        elif item in self.replay.moments:
            actions.append(Action("Watch", "W", lambda: self.watch(item)))
        if (item.signal or item.ruling) and self.replay.faces:
            actions.append(Action("GIF", "G", lambda: self.exporter.clip(item, ".gif")))
            actions.append(Action("MP4", "M", lambda: self.exporter.clip(item, ".mp4")))
        return actions

    def _mark(self, marks: Marks, signal: Signal) -> None:
        try:
            self.replay.set_marks(marks)
        except InputError as error:
            self.commentary.say(Caption("The mark was not saved", str(error)), outline=c.BAD)
            return
        self._passing = item_at(self.replay.moments, self.playhead.t_s)
        self.item = TimelineItem.of(signal) if TimelineItem.of(signal) in self.replay.signals else self._passing
        self._comment()

    def _begin_adding(self) -> None:
        self.playhead.pause()
        self._is_adding, self._added_winker = True, None
        self._comment()

    def _stop_adding(self) -> None:
        self._is_adding = False
        self._comment()

    def _ask_about_missed(self) -> None:
        question, actions = "Whose signal did the camera miss here?", [Action("Cancel", "Esc", self._stop_adding)]
        if winker := self._added_winker:
            question = f"At whom did {self._name_of(winker)} {signal_words(self.replay.signal_of(winker)).verb}?"
            actions.insert(0, Action("Not sure", "0", partial(self._add, winker, None)))
        self.commentary.say(Caption(question, _HOW), actions, c.GOLD)

    def _add(self, winker: str, target: str | None) -> None:
        self._stop_adding()
        t_s, kind = self.playhead.t_s, self.replay.signal_of(winker)
        signal = missed_signal(winker, kind, max(t_s - _MISSED_HALF_S, 0.0), t_s + _MISSED_HALF_S, target)
        self._mark(self.replay.marks.with_missed(signal), signal)

    def _pick(self, player: str) -> None:
        if not self._is_adding:
            self._jump([item for item in self.replay.winks if item.player == player], 1)
        elif self._added_winker is None:
            self._added_winker = player
            self._comment()
        elif player != self._added_winker:
            self._add(self._added_winker, player)
