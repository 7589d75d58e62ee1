"""Step 5: try it, freely or as a game of one minute. This is the only screen that shows signals as they happen."""

import math
from collections.abc import Sequence
from functools import partial

from PyQt6.QtWidgets import QStackedLayout, QStackedWidget, QWidget

from winkcam.game.events import Signal
from winkcam.game.wording import describe_win, listed, short_name, signal_words
from winkcam.setup.practice import Practice
from winkcam.setup.practice_game import LEAST_PLAYERS, PracticeGame, PracticePhase, RoundResult
from winkcam.setup.roster import Participant
from winkcam.setup.table_setup import TableSetup
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import STRETCH, Panel, clear, column, fix_size, grid, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.chime import Chimes
from winkcam.ui.kit.label import Label
from winkcam.ui.setup.eye_traces import EyeTraces
from winkcam.ui.setup.seating_diagram import Arrow, SeatingDiagram
from winkcam.ui.setup.widgets import LiveFace, SetupPage, heading, place_tiles, refresh_faces
from winkcam.vision.reading import Reading
from winkcam.vision.table.table_map import TableMap

_SHOWN_S = 3.5
_RESULT_STAYS_S = 8.0
_LEAD_IN_S = 5.0
_DRAW_EVERY_S = 0.11
"""Sixteen traces are costly to draw, and the time is needed for reading faces."""
_CHIMES_HZ = {PracticePhase.SIGNAL: (660.0, 880.0), PracticePhase.REVEAL: (523.0,)}
_RULES = "A wink that gets through is a point.\nSee one? Shout, and tap who gave it. If you are wrong, they score."


class PracticeStage(QWidget):
    """The game. It shows no face and, until a round is over, no signal: people must watch each other."""

    def __init__(self, setup: TableSetup, stop: Button) -> None:
        super().__init__()
        self._setup, self._roster = setup, setup.roster
        self.prompt = Label("", "hero", colours.GOLD, centred=True)
        self.detail = fix_size(Label("", "large", wrap=True, centred=True), height=76)
        self.plan, self._clock = SeatingDiagram(), Label("", "title", colours.MUTED, centred=True)
        self.buttons: dict[int, Button] = {}
        self._grid = grid(8)
        top = row(fix_size(stop, 130), (self.prompt, 1), fix_size(self._clock, 130))
        table = row(STRETCH, fix_size(self.plan, 560), STRETCH)
        self.setLayout(column(top, self.detail, (table, 1), self._grid, spacing=6))

    def begin(self, game: PracticeGame) -> None:
        roster = self._roster
        self.plan.show_table(roster, TableMap(roster.seats(), self._setup.lenses))
        clear(self._grid)
        self.buttons = {}
        columns = math.ceil(len(roster.in_view) / 2) if len(roster.in_view) > 5 else len(roster.in_view)
        for position, player in enumerate(roster.in_view):
            accuse = partial(self._accuse, game, player.id)
            button = Button("", accuse, size="large", chip=player.colour, key=str(position + 1), checkable=True)
            self.buttons[player.id] = button
            self._grid.addWidget(button, *divmod(position, columns))

    def show_game(self, game: PracticeGame, now_s: float) -> None:
        phase, number, left_s = game.moment(now_s)
        target, scores = game.targets[number], game.scores(now_s)
        self._clock.setText("" if phase is PracticePhase.REVEAL else str(math.ceil(left_s)))
        for seat, button in self.buttons.items():
            button.setText(f"{self._name(seat)}: {scores[seat]}")
            button.setEnabled(phase is not PracticePhase.SIGNAL or seat != target)
            button.setChecked(phase is PracticePhase.SIGNAL and game.is_accused(seat, number))
        if phase is PracticePhase.REVEAL:
            self._reveal(game.result(number), target)
            return
        self.plan.set_arrows([])
        is_ready, verb = phase is PracticePhase.READY, "Wink at" if self._roster.signal == "wink" else "Signal to"
        self.prompt.setText("Get ready" if is_ready else f"{verb} {self._name(target)}")
        self.detail.setText(_RULES if is_ready else "…before anyone catches you. See one? Shout, and tap who gave it.")

    def _reveal(self, result: RoundResult, target: int) -> None:
        through, caught, wronged = (listed([self._name(seat) for seat in seats]) for seats in result)
        self.prompt.setText(f"{through} got through!" if through else "Nobody got through")
        news = [f"Caught: {caught}." * bool(caught), f"Accused, but no wink was seen: {wronged}." * bool(wronged)]
        self.detail.setText("   ".join(filter(None, news)))
        arrows = [Arrow(seat, target, colours.GOOD, 7) for seat in result.through]
        self.plan.set_arrows(arrows + [Arrow(seat, target, colours.BAD, 4, dotted=True) for seat in result.caught])

    def _accuse(self, game: PracticeGame, seat: int) -> None:
        game.accuse(seat, now_s := self._setup.rig.now_s())
        self.show_game(game, now_s)

    def _name(self, seat: int) -> str:
        player = self._roster.player(seat)
        return short_name(self._roster.label(player)) if player else ""


class PracticePage(SetupPage):
    tab = "Try it"
    needs_faces = leads_to_finish = True

    def __init__(self, setup: TableSetup) -> None:
        super().__init__(setup)
        self.game: PracticeGame | None = None
        self.eyes, self.stage = EyeTraces(setup), PracticeStage(setup, Button("Stop", self._stop, "quiet", key="Esc"))
        self.eyes.retuned.connect(self._watch)
        self._practice, self._chimes = Practice([], setup.thresholds), Chimes()
        self._drawn_s = self._ended_s = -math.inf
        self._result = ""
        self._chimed: object = None
        self._faces: dict[Participant, LiveFace] = {}
        self._grid, self.plan = grid(6), SeatingDiagram()
        self.headline = Label("", "heading", wrap=True, centred=True)
        self._start = Button("Play for a minute", self._begin, "primary", key="Enter")
        self._traces = Button("Eye traces", self._switch_view, "quiet", size="small", key="E", checkable=True)
        faces, free_play, self._views = QWidget(), QWidget(), QStackedWidget()
        faces.setLayout(self._grid)
        self._views.addWidget(faces)
        self._views.addWidget(self.eyes)
        table = column(fix_size(self.headline, height=88), (self.plan, 1), self._start, spacing=4, margin=12)
        title = row((heading("Try it", "Does the referee see your winks?"), 1), self._traces)
        free_play.setLayout(column(title, (row(fix_size(Panel(table), 400), (self._views, 1)), 1), spacing=8))
        self._shown = QStackedLayout(self)
        self._shown.addWidget(free_play)
        self._shown.addWidget(self.stage)

    @property
    def is_busy(self) -> bool:
        return self.game is not None

    @property
    def has_main_button(self) -> bool:
        return len(self.roster.players) >= LEAST_PLAYERS

    def enter(self) -> None:
        patience_s = [status.source.patience_s for status in self.setup.statuses]
        self._practice = Practice(self.setup.lenses, self.setup.thresholds, patience_s)
        self.plan.show_table(self.roster, TableMap(self.roster.seats(), self.setup.lenses))
        self._drawn_s, self._result = -math.inf, ""
        self._start.setVisible(self.has_main_button)
        clear(self._grid)
        self._faces = {each: LiveFace(self.setup, each, self.roster.label(each)) for each in self.roster.in_view}
        place_tiles(self._grid, list(self._faces.values()), max(math.ceil(len(self._faces) / 2), 1))
        self.eyes.list_players()
        self._watch()

    def leave(self) -> None:
        self.game = None
        self._shown.setCurrentIndex(0)

    def shutdown(self) -> None:
        self._chimes.shutdown()

    def tick(self, fresh: Sequence[Reading]) -> None:
        now_s = self.setup.rig.now_s()
        signals = self._practice.feed(fresh, now_s)
        if self.game:
            self.game.hear(signals)
            self._follow_game(self.game, now_s)
        if not self.game and now_s - self._drawn_s >= _DRAW_EVERY_S:
            self._drawn_s = now_s
            self._show_free_play(now_s)

    def _watch(self) -> None:
        self._practice.watch(self.roster.seats(), self.setup.recent.readings(_LEAD_IN_S))

    def _switch_view(self) -> None:
        self._views.setCurrentIndex(int(self._traces.isChecked()))

    def _begin(self) -> None:
        seats, winkers = ([each.id for each in players] for players in (self.roster.players, self.roster.in_view))
        self.game = PracticeGame(seats, winkers, self.setup.rig.now_s())
        self.stage.begin(self.game)
        self._shown.setCurrentWidget(self.stage)
        self.changed.emit()

    def _stop(self) -> None:
        self.leave()
        self.changed.emit()

    def _follow_game(self, game: PracticeGame, now_s: float) -> None:
        phase, number, _ = game.moment(now_s)
        if (phase, number) != self._chimed:
            self._chimed = (phase, number)
            self._chimes.play(_CHIMES_HZ.get(phase, ()))
        if phase is not PracticePhase.OVER:
            self.stage.show_game(game, now_s)
            return
        scores, self._ended_s = game.scores(now_s), now_s
        best = [self.name_of(each) for each in self._faces if scores[each.id] == max(scores.values())]
        self._result = describe_win(best, str) if any(scores.values()) else "Nobody scored"
        for player, face in self._faces.items():
            face.set_caption(f"{self.name_of(player)}: {scores[player.id]}")
        self.leave()

    def _show_free_play(self, now_s: float) -> None:
        signals = self._practice.signals.values() if now_s > self._ended_s + _RESULT_STAYS_S else ()
        recent = [signal for signal in signals if now_s - signal.end_s < _SHOWN_S]
        self.plan.set_arrows([arrow for signal in recent for arrow in self._arrows(signal)])
        self._announce(max(recent, key=lambda each: (each.is_sure, each.end_s), default=None))
        if self._traces.isChecked():
            self.eyes.draw(self._practice, now_s)
        refresh_faces(self)

    def _arrows(self, signal: Signal[int]) -> list[Arrow]:
        """A bold one to the likeliest target, and faint ones to the others that it could have been."""
        winker = self.roster.player(signal.player)
        colour, is_sure = colours.player_style(winker.colour if winker else "").hex, signal.is_sure
        return [
            Arrow(signal.player, target, colour, 7)
            if is_sure and not rank
            else Arrow(signal.player, target, colour, 3, 0.6, True)
            for rank, target in enumerate(signal.targets)
        ]

    def _announce(self, signal: Signal[int] | None) -> None:
        winker = self.roster.player(signal.player) if signal else None
        if signal is None or winker is None:
            invitation = "Wink at someone" if self.roster.signal == "wink" else "Signal to someone"
            self.headline.setText(self._result or invitation)
            self.headline.set_colour(colours.GOLD if self._result else colours.MUTED)
            return
        target = self.roster.player(signal.targets[0]) if signal.targets else None
        deed = signal_words(signal.kind).past + (f" at {self.name_of(target)}" if target else "")
        is_sure = signal.is_sure
        self.headline.setText(f"{self.name_of(winker)} {deed}" + ("!" if is_sure else "? Too faint to be sure."))
        self.headline.set_colour(colours.player_style(winker.colour).hex if is_sure else colours.MUTED)
