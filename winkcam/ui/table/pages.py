"""The pages that take the crowd's place: the deal, a call, a buzz, a show, the offer of a dispute, a pause."""

from collections.abc import Callable, Sequence
from functools import partial

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QPainter
from PyQt6.QtWidgets import QWidget

from winkcam.game import Claim, Place
from winkcam.game.wording import NameOf
from winkcam.play.commands import Command
from winkcam.play.flow import Cue, OpenAccusation, Phase
from winkcam.play.views import Choice, TableView
from winkcam.ui.kit import art, paint, theme
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, column, row
from winkcam.ui.kit.button import Button, Kind, Size
from winkcam.ui.kit.card_art import CARD, paint_card_back, paint_card_face
from winkcam.ui.kit.crowd import Tabletop
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import Draw, Drawing

_DRAWING = QRectF(0, 0, 720, 250)
_RAYS = 20
_LEFT_MASK, _RIGHT_MASK = QRectF(10, 40, 230, 140), QRectF(480, 40, 230, 140)


def page(
    title: str, draw: Draw, lines: Sequence[Label], buttons: Sequence[Button] = (), size: theme.TextSize = "title"
) -> QWidget:
    """Lay out a title, a drawing, a few lines and the choices, on the felt."""

    def paint_drawing(painter: QPainter, rect: QRectF) -> None:
        with paint.fitted(painter, rect, _DRAWING):
            draw(painter, _DRAWING)

    heading = Label(title, size, c.GOLD, centred=True)
    choices = row(STRETCH, *buttons, STRETCH, spacing=16)
    return Tabletop(column(heading, (Drawing(paint_drawing), 1), *lines, choices, spacing=10, margin=(28, 20)))


def line(text: str, colour: str = c.TEXT) -> Label:
    return Label(text, "large" if colour == c.TEXT else "body", colour, wrap=True, centred=True)


def choice_button(choice: Choice, key: str, send: Callable[[Command], object], size: Size = "normal") -> Button:
    kind: Kind = "secondary" if choice.style == "plain" else choice.style
    return Button(choice.label, partial(send, choice.command), kind, size=size, key=key)


def page_of(view: TableView, name_of: NameOf, buttons: Sequence[Button] = ()) -> QWidget | None:
    """Return the page for this phase, or None where the crowd belongs."""
    position = view.game.position
    if view.phase is Phase.DEAL:
        steps, notes = view.lines
        return page(view.title, _paint_fan, [line(steps), line(notes, c.MUTED)], buttons)
    if view.phase is Phase.ACCEPT_OR_DISPUTE and (showing := position.disputable):
        lines = [line(each) for each in view.lines]
        return page(view.title, partial(_paint_claim, showing.claim, name_of, showing.holds), lines, buttons)
    if claim := position.claim:
        return page(view.title, partial(_paint_claim, claim, name_of, None), [], buttons)
    if view.cue is Cue.GLANCE and isinstance(call := view.game.last_move, Place):
        return page(view.title, partial(_paint_call, call), [])
    if view.cue:
        return page(view.title, _paint_open_eyes, [], size="hero")
    if view.phase is Phase.PAUSED:
        return page(view.title, paint_emblem, [], buttons)
    if view.game.referee_only:
        return _watching_page(view.accusation, name_of)
    if view.accusation and view.phase is not Phase.CHOOSE_CARD:
        return page("Buzz!", partial(_paint_buzz, view.actor, name_of), [])
    return None


def _watching_page(accusation: OpenAccusation | None, name_of: NameOf) -> QWidget:
    if accusation is None:
        how = "Press your letter or tap your name, to review the last ten seconds."
        return page("Referee only", paint_emblem, [line("Play with the cards on the table."), line(how, c.MUTED)])

    def draw(painter: QPainter, _: QRectF) -> None:
        _paint_player(painter, _LEFT_MASK, accusation.accused, name_of)
        _paint_player(painter, _RIGHT_MASK, None, name_of)
        painter.strokePath(art.outline("280 110, 440 110, 416 88, 440 110, 416 132"), paint.pen(c.GOLD, 6))

    return page("The clock is stopped", draw, [line("The referee will look at the ten seconds before the buzzer.")])


def paint_emblem(painter: QPainter, rect: QRectF) -> None:
    art.paint_mask(painter, paint.inset(rect, 24), None, winking=True)


def _paint_open_eyes(painter: QPainter, rect: QRectF) -> None:
    art.paint_mask(painter, rect, None)
    paint.use(painter, c.IVORY)
    for x in (-86, 86):
        painter.drawEllipse(rect.center() + QPointF(x, 8), 14, 14)


def _paint_fan(painter: QPainter, rect: QRectF) -> None:
    for step in range(-2, 3):
        painter.save()
        painter.translate(rect.center().x(), 520)
        painter.rotate(step * 11)
        card = QRectF(QPointF(-68, -505), CARD.size() * 1.36)
        paint.rounded(painter, paint.inset(card, -2), 13, c.NIGHT)
        paint_card_back(painter, card)
        painter.restore()


def _paint_player(painter: QPainter, rect: QRectF, colour: str | None, name_of: NameOf) -> None:
    if colour is None:
        paint.text(painter, rect, "?", 130, c.MUTED, "display")
        return
    art.paint_mask(painter, rect, colour)
    paint.text(
        painter,
        QRectF(rect.left(), rect.bottom() + 6, rect.width(), 36),
        name_of(colour),
        26,
        face="bold",
        shrink_to=0.7,
    )


def _paint_call(call: Place, painter: QPainter, rect: QRectF) -> None:
    art.paint_mask(painter, QRectF(110, 35, 290, 180), call.player)
    paint_card_face(painter, QRectF(430, 0, 179, rect.height()), call.card)


def _paint_buzz(accuser: str | None, name_of: NameOf, painter: QPainter, rect: QRectF) -> None:
    tint = c.player_style(accuser).hex if accuser else c.GOLD
    painter.save()
    painter.translate(rect.center())
    for ray in range(_RAYS):
        painter.rotate(360 / _RAYS)
        painter.fillPath(
            art.outline("0 0, 300 -22, 300 22" if ray % 2 else "0 0, 230 -14, 230 14"), theme.colour(tint, 0.22)
        )
    painter.restore()
    mask = QRectF(rect.center().x() - 170, 20, 340, 200)
    _paint_player(painter, mask, accuser, name_of) if accuser else art.paint_mask(painter, mask, None)


def _paint_claim(claim: Claim, name_of: NameOf, holds: bool | None, painter: QPainter, _: QRectF) -> None:
    _paint_player(painter, _LEFT_MASK, claim.claimant, name_of)
    _paint_player(painter, _RIGHT_MASK, claim.suspect, name_of)
    card = QRectF(282, 14, 156, 218)
    paint_card_back(painter, card) if holds is None else paint_card_face(painter, card, claim.card)
    badge = paint.square(card.topRight() + QPointF(-4, 16), 56)
    paint.use(painter, {None: c.GOLD, True: c.GOOD, False: c.BAD}[holds], paint.pen(c.INK, 3))
    painter.drawEllipse(badge)
    if holds is None:
        paint.text(painter, badge, "?", 42, c.INK, "display")
    else:
        mark = "-13 1, -4 11, 13 -10" if holds else "-11 -11, 11 11, 0 0, 11 -11, -11 11"
        painter.strokePath(art.outline(mark).translated(badge.center()), paint.pen(c.INK, 6))
