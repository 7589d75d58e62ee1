"""Draws a slide: the warm-up, the one-minute game, the try-out, or the question whether to resume."""

import math
from collections.abc import Sequence

from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QHideEvent, QPainter
from PyQt6.QtWidgets import QWidget

from winkcam.evening.round import Chime, Remark, Slide
from winkcam.evening.views import EveningView, GuestView
from winkcam.ui.evening.widgets import TONES, ChoiceRow, LiveFace, Send, place_tiles
from winkcam.ui.kit import colours, paint
from winkcam.ui.kit.boxes import STRETCH, Panel, clear, column, fix_size, grid, row
from winkcam.ui.kit.chime import Chimes
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.paragraph import Paragraph
from winkcam.ui.kit.picture import Drawing, mask_drawing
from winkcam.ui.table.menu import TablePreferences
from winkcam.ui.table.sound import SoundMode
from winkcam.ui.voice import Voice
from winkcam.vision.reading import Sighting

_REPLAY_SPEED = 0.3
_MOST_IN_A_ROW = 5


class _Tile(Panel):
    def __init__(self, words_px: int) -> None:
        self.face, self._words = LiveFace(), fix_size(Paragraph(largest_px=28, centred=True), height=words_px)
        self._colour = ""
        super().__init__(column((self.face, 1), self._words, spacing=0, margin=8))

    def say(self, remark: Remark, *, is_target: bool = False) -> None:
        self._words.set_text("All eyes here" if is_target else remark.text)
        if (colour := colours.GOLD if is_target else TONES[remark.tone]) != self._colour:
            self._colour = colour
            self._words.set_colour(colour)
            self.set_outline(colours.LINE if colour == colours.MUTED else colour)


class RoundPage(KeyedScreen):
    def __init__(self, send: Send, preferences: TablePreferences) -> None:
        super().__init__()
        self._title, self._hint = (
            Label("", "hero", colours.GOLD, centred=True),
            Label("", "large", wrap=True, centred=True),
        )
        self._grid, self._choices, self._emblem = grid(10), ChoiceRow(send), mask_drawing(winking=True)
        self._bar = fix_size(Drawing(self._paint_bar), height=12)
        self._tiles: dict[int | None, _Tile] = {}
        """By guest id. None is the replay's."""
        self._slide, self._replay_began_s = Slide(), 0.0
        self._preferences, self._chimes, self._voice = preferences, Chimes(), Voice()
        buttons = fix_size(QWidget(), height=64)
        buttons.setLayout(row(STRETCH, self._choices, STRETCH))
        parts = (self._title, self._hint, (self._grid, 1), (self._emblem, 1), self._bar, buttons)
        self.setLayout(column(*parts, spacing=8, margin=(32, 12)))

    def shutdown(self) -> None:
        self._chimes.shutdown()
        self._voice.close()

    def hideEvent(self, event: QHideEvent | None) -> None:
        self._voice.hush()
        self._slide = Slide()

    def show_view(self, view: EveningView) -> None:
        before, slide = self._slide, view.slide
        self._slide = slide
        if slide.chime != before.chime:
            self._sound(slide.chime)
        if slide.replay is not before.replay:
            self._replay_began_s = view.now_s
        self._title.setText(slide.title)
        self._hint.setText(slide.hint)
        self._choices.show_choices(view.choices, {guest.id: guest.colour for guest in view.guests})
        self._bar.update()
        guests = [guest for guest in view.guests if guest.id in slide.remarks]
        self._arrange([*(guest.id for guest in guests), *([None] if slide.replay else [])])
        for guest in guests:
            self._show_guest(guest, slide)
        if slide.replay:
            self._tiles[None].face.show_face(self._replayed(slide.replay, view.now_s).portrait, None)
            self._tiles[None].say(Remark("Slow motion", "good"))

    def _sound(self, chime: Chime) -> None:
        if self._preferences.sound is not SoundMode.MUTE:
            self._chimes.play(chime.notes_hz)
        if self._preferences.sound is SoundMode.VOICE and chime.spoken:
            self._voice.say(chime.spoken)

    def _arrange(self, keys: list[int | None]) -> None:
        self._emblem.setVisible(not keys)
        if keys != list(self._tiles):
            clear(self._grid)
            self._tiles = {key: _Tile(100 if 2 < len(keys) <= _MOST_IN_A_ROW else 52) for key in keys}
            columns = math.ceil(len(keys) / (1 if len(keys) <= _MOST_IN_A_ROW else 2))
            place_tiles(self._grid, list(self._tiles.values()), max(columns, 1))

    def _show_guest(self, guest: GuestView, slide: Slide) -> None:
        remark, tile = slide.remarks[guest.id], self._tiles[guest.id]
        live = None if slide.hides_faces else guest.portrait
        caption = guest.label if guest.name or len(slide.remarks) > 1 else ""
        tile.face.show_face(live if remark.picture is None else remark.picture, guest.colour, caption)
        tile.say(remark, is_target=guest.id == slide.target)

    def _replayed(self, film: Sequence[Sighting], now_s: float) -> Sighting:
        start_s, end_s = film[0].reading.t_s, film[-1].reading.t_s
        t_s = start_s + (now_s - self._replay_began_s) * _REPLAY_SPEED % max(end_s - start_s, 0.01)
        return min(film, key=lambda sighting: abs(sighting.reading.t_s - t_s))

    def _paint_bar(self, painter: QPainter, rect: QRectF) -> None:
        if (progress := self._slide.progress) is not None:
            paint.rounded(painter, rect, rect.height() / 2, colours.RAISED)
            done = QRectF(0, 0, max(rect.width() * min(progress, 1), rect.height()), rect.height())
            paint.rounded(painter, done, rect.height() / 2, colours.GOLD)
