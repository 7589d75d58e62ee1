"""The last page of a game. The winners come first, then the awards, and then the highlights play by themselves."""

from collections.abc import Sequence
from functools import partial

from PyQt6.QtCore import QRectF, QTimer, pyqtSlot
from PyQt6.QtGui import QHideEvent, QImage, QPainter
from PyQt6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from winkcam.capture.frame import Image
from winkcam.game import PublicView
from winkcam.game.wording import NameOf, describe_win
from winkcam.replay.awards import Award
from winkcam.replay.highlights import Honours
from winkcam.ui.finale.finale import Finale
from winkcam.ui.finale.podium import paint_podium, paint_tally
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import STRETCH, Item, Panel, clear, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.crowd import Tabletop
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.paragraph import Paragraph
from winkcam.ui.kit.picture import Drawing, FaceView
from winkcam.ui.replay.reel import ReelPlayer

AWARDS_STAY_S = 9.0
_AWARD_PX = (292, 116)


def _side(*items: Item) -> Item:
    """A column beside the buttons whose width does not depend on its content, so no button moves under a finger."""
    side = QWidget()
    side.setLayout(row(*items))
    side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return side, 1


class EndPage(Tabletop):
    """The podium and, with a `finale`, the awards and highlights. `bonus` is the rematch's switch for the bonus."""

    def __init__(
        self,
        view: PublicView,
        name_of: NameOf,
        buttons: Sequence[Button],
        finale: Finale | None = None,
        *,
        bonus: QWidget | None = None,
    ) -> None:
        super().__init__()
        self._view, self._name_of, self._finale = view, name_of, finale
        self.awards: list[Panel] = []
        self._honours: Honours | None = None
        self.reel = ReelPlayer(finale.faces, finale.jobs, name_of) if finale else None
        self._podium, self._awards = Drawing(self._paint_podium), row(spacing=8)
        self._highlights = Button("Highlights", self._switch, key="H")
        self._highlights.hide()
        self.download_note = Label("", "small", colours.GOLD, wrap=True)
        self.download_note.hide()
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._switch)
        no_winner = "No winner this time" if view.scores else "The masks come off"
        title = describe_win(winners, name_of) if (winners := view.credited_winners) else no_winner
        self._middle, self._winners, self._shown = row((self._podium, 1)), QWidget(), QStackedWidget()
        heading = Label(title, "title", colours.GOLD, centred=True)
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
        words = column(Label(award.title, colour=colours.GOLD), (Paragraph(award.reason, colours.TEXT), 1), spacing=0)
        return fix_size(Panel(row(face, (words, 1), spacing=8, margin=(10, 8)), colours.GOLD), *_AWARD_PX)
