"""The last page of a game. The winners come first, then the awards, and then the highlights play by themselves."""

import random
from collections.abc import Mapping, Sequence
from functools import partial

from PyQt6.QtCore import QPointF, QRectF, QTimer, pyqtSlot
from PyQt6.QtGui import QHideEvent, QImage, QPainter
from PyQt6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from winkcam.capture.frame import Image
from winkcam.evening.tally import Tally
from winkcam.game import PublicView
from winkcam.game.wording import NameOf, describe_win
from winkcam.replay.awards import Award
from winkcam.replay.highlights import Honours
from winkcam.ui.finale.finale import Finale
from winkcam.ui.kit import art, paint, theme
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, Item, Panel, clear, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.crowd import Tabletop
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.paragraph import Paragraph
from winkcam.ui.kit.picture import Drawing, FaceView, paint_image
from winkcam.ui.kit.theme import px
from winkcam.ui.replay.reel import ReelPlayer

AWARDS_STAY_S = 9.0
_AWARD_PX = (292, 116)
_STAGE = QRectF(0, 0, 1000, 360)
_CROWN = "0 -26, 12 -6, 28 -20, 23 8, 0 8"
_CONFETTI = 60
_WIDEST, _LOWEST, _RISE = 160, 84, 86  # of a pillar
_TALLEST_ROW = 44


def _side(*items: Item) -> Item:
    """A column beside the buttons whose width does not depend on its content, so no button moves under a finger."""
    side = QWidget()
    side.setLayout(row(*items))
    side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return side, 1


class EndPage(Tabletop):
    """The podium and, with a `finale`, the awards and highlights. `bonus` is the rematch's switch for the bonus."""

    def __init__(
        self, view: PublicView, name_of: NameOf, buttons: Sequence[Button], finale: Finale | None, bonus: QWidget | None
    ) -> None:
        super().__init__()
        self._view, self._name_of, self._finale = view, name_of, finale
        self.awards: list[Panel] = []
        self._honours: Honours | None = None
        self.reel = ReelPlayer(finale.faces, finale.jobs, name_of) if finale else None
        self._podium, self._awards = Drawing(self._paint_podium), row(spacing=8)
        self._highlights = Button("Highlights", self._switch, key="H")
        self._highlights.hide()
        self.download_note = Label("", "small", c.GOLD, wrap=True)
        self.download_note.hide()
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._switch)
        no_winner = "No winner this time" if view.scores else "The masks come off"
        title = describe_win(winners, name_of) if (winners := view.credited_winners) else no_winner
        self._middle, self._winners, self._shown = row((self._podium, 1)), QWidget(), QStackedWidget()
        heading = Label(title, "title", c.GOLD, centred=True)
        self._winners.setLayout(column(heading, (self._middle, 1), row(STRETCH, self._awards, STRETCH), spacing=8))
        self._shown.addWidget(self._winners)
        offer = [row(STRETCH, bonus, STRETCH)] if bonus else []
        choices = row(_side(STRETCH, self._highlights), *buttons, _side(self.download_note), spacing=10)
        self.setLayout(column((self._shown, 1), *offer, choices, spacing=8, margin=(24, 12)))
        if finale and self.reel:
            self._follow(finale, self.reel)

    @property
    def is_playing(self) -> bool:
        return self._shown.currentWidget() is self.reel

    def hideEvent(self, event: QHideEvent | None) -> None:
        self._timer.stop()
        self._show_winners()

    def _follow(self, finale: Finale, reel: ReelPlayer) -> None:
        finale.begin()
        finale.changed.connect(self._refresh)
        reel.finished.connect(self._show_winners)
        self._shown.addWidget(reel)
        if (standings := finale.tally()).games > 1 and self._view.scores:
            tally = Drawing(partial(paint_tally, tally=standings))
            self._middle.addWidget(fix_size(Panel(column(tally, margin=(14, 10))), 310))
        self._refresh()

    @pyqtSlot()
    def _refresh(self) -> None:
        self._podium.update()
        if not self._finale or not (honours := self._finale.honours):
            return
        if honours is not self._honours:  # They change when someone asks to be left out.
            self._honours = honours
            self._show_winners()
            clear(self._awards)
            portraits = self._finale.portraits
            self.awards = [
                self._award_card(award, portraits.get(award.player or "") if picture is None else picture)
                for award, picture in honours.awards
            ]
            for card in self.awards:
                self._awards.addWidget(card)
        self._highlights.setVisible(bool(honours.reel))
        is_offered = self._finale.is_offered
        self.download_note.setText("Save the highlights on your phone." if is_offered else "A video is on its way…")
        self.download_note.setVisible(is_offered or self._finale.is_filming)
        if honours.reel and not self._finale.has_played and self.isVisible():
            self._finale.has_played = True
            self._timer.start(round(1000 * AWARDS_STAY_S))

    def _switch(self) -> None:
        self._timer.stop()
        if self.is_playing:
            self._show_winners()
        elif self.reel and self._finale and self._finale.honours and self._finale.honours.reel:
            self.reel.play(self._finale.honours.reel)
            self._shown.setCurrentWidget(self.reel)
            self._highlights.setText("Podium")

    def _show_winners(self) -> None:
        if self.reel:
            self.reel.stop()
        self._shown.setCurrentWidget(self._winners)
        self._highlights.setText("Highlights")

    def _paint_podium(self, painter: QPainter, rect: QRectF) -> None:
        paint_podium(painter, rect, self._view, self._name_of, self._finale.portraits if self._finale else {})

    def _award_card(self, award: Award, picture: Image | QImage | None) -> Panel:
        face = fix_size(FaceView(award.player), 92, 92)
        face.set_image(picture)
        words = column(Label(award.title, colour=c.GOLD), (Paragraph(award.reason, c.TEXT), 1), spacing=0)
        return fix_size(Panel(row(face, (words, 1), spacing=8, margin=(10, 8)), c.GOLD), *_AWARD_PX)


def paint_podium(
    painter: QPainter, rect: QRectF, view: PublicView, name_of: NameOf, faces: Mapping[str, QImage]
) -> None:
    """Paint the podium. A player without a face wears their mask. Without scores, all stand level."""
    scores = view.scores or dict.fromkeys(view.colours, 0)
    ranked = sorted(scores, key=lambda colour: -scores[colour])
    order = ranked[1::2][::-1] + ranked[::2] if view.scores else ranked  # the best in the middle
    winners = view.credited_winners
    lowest, spread = min(scores.values()), max(scores.values()) - min(scores.values())
    width = min(_STAGE.width() / len(order), _WIDEST)
    with paint.fitted(painter, rect, _STAGE):
        _paint_confetti(painter, winners if view.scores else view.colours)
        for place, colour in enumerate(order):
            left = _STAGE.center().x() + (place - len(order) / 2) * width
            top = _STAGE.bottom() - _LOWEST - _RISE * (scores[colour] - lowest) / max(spread, 1)
            pillar = QRectF(left + 4, top, width - 8, _STAGE.bottom() - top)
            won, tint = colour in winners, c.player_style(colour).hex
            paint.rounded(painter, pillar, 10, c.GOLD if won else c.PANEL, paint.pen(c.IVORY if won else tint, 2))
            ink, score = c.INK if won else c.TEXT, str(view.scores.get(colour, ""))
            paint.text(painter, QRectF(left, top + 2, width, 52), score, 46, ink, "display")
            plate = QRectF(left + 8, pillar.bottom() - 34, width - 16, 28)
            paint.text(painter, plate, name_of(colour), 21, ink, "bold", shrink_to=0.7)
            _paint_head(painter, pillar, colour, faces.get(colour), won)


def _paint_head(painter: QPainter, pillar: QRectF, colour: str, face: QImage | None, won: bool) -> None:
    side = pillar.width()
    head = QRectF(pillar.left(), pillar.top() - 4, side, -(side if face else 0.62 * side)).normalized()
    if face:
        paint_image(painter, head, face, 14)
        paint.rounded(painter, head, 14, None, paint.pen(c.player_style(colour).hex, 4))
    else:
        art.paint_mask(painter, head, colour, winking=won)
    if won:
        painter.fillPath(art.symmetric(_CROWN).translated(head.center().x(), head.top() - 6), theme.colour(c.GOLD))


def _paint_confetti(painter: QPainter, winners: Sequence[str]) -> None:
    scatter = random.Random(0)
    for index in range(_CONFETTI if winners else 0):
        colour = winners[index % len(winners)]
        centre = QPointF(scatter.uniform(10, _STAGE.width() - 10), scatter.uniform(10, 240))
        fill = theme.colour(c.player_style(colour).hex if index % 3 else c.GOLD, scatter.uniform(0.2, 0.6))
        art.paint_shape(painter, paint.square(centre, scatter.uniform(7, 17)), colour, fill)


def paint_tally(painter: QPainter, rect: QRectF, tally: Tally) -> None:
    standings, left = tally.rows, paint.Align.AlignLeft
    head = QRectF(rect.left(), rect.top(), rect.width(), px(32))
    height = min((rect.height() - head.height()) / len(standings), px(_TALLEST_ROW))

    def cells(line: QRectF) -> tuple[QRectF, QRectF, QRectF]:
        wins, points = (QRectF(line.right() - px(x), line.top(), px(52), line.height()) for x in (104, 52))
        return line.adjusted(0, 0, -px(104), 0), wins, points

    title, *figures = cells(head)
    paint.text(painter, title, f"After {tally.games} games", px(24), c.GOLD, "display", left)
    for cell, words in zip(figures, ("wins", "points"), strict=True):
        paint.text(painter, cell, words, px(14), c.MUTED)
    for rank, score in enumerate(standings):
        name, wins, points = cells(QRectF(rect.left(), head.bottom() + rank * height, rect.width(), height))
        size = min(px(20), 0.72 * height)
        art.paint_chip(
            painter, paint.square(QPointF(name.left() + px(13), name.center().y()), 1.2 * size), score.colour
        )
        paint.text(painter, name.adjusted(px(34), 0, 0, 0), score.name, size, align=left, shrink_to=0.8)
        paint.text(painter, wins, str(score.wins), size, c.GOLD if score.wins else c.MUTED, "bold")
        paint.text(painter, points, str(score.points), size)
