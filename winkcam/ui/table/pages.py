"""The pages that take the crowd's place: the deal, a show, the offer of a dispute, the menu."""

from collections.abc import Sequence

from PyQt6.QtCore import QPointF, QRectF
from PyQt6.QtGui import QPainter
from PyQt6.QtWidgets import QWidget

from winkcam.game import Claim, PublicView, Rules, Showing
from winkcam.game.events import BOX_CARDS
from winkcam.game.wording import NameOf, describe_showing, listed, signal_words
from winkcam.ui.kit import art, paint
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, column, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.card_art import CARD, paint_card_back, paint_card_face
from winkcam.ui.kit.crowd import Tabletop
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import Draw, Drawing
from winkcam.ui.table import prompts
from winkcam.ui.table.entry import Call

_SCENE = QRectF(0, 0, 720, 250)
_LEFT_MASK, _RIGHT_MASK = QRectF(10, 40, 230, 140), QRectF(480, 40, 230, 140)


def page(title: str, draw: Draw, lines: Sequence[Label], buttons: Sequence[Button] = ()) -> QWidget:
    """A title, a scene, a few lines and the choices, on the felt."""

    def paint_scene(painter: QPainter, rect: QRectF) -> None:
        with paint.fitted(painter, rect, _SCENE):
            draw(painter, _SCENE)

    heading = Label(title, "title", c.GOLD, centred=True)
    choices = row(STRETCH, *buttons, STRETCH, spacing=16)
    return Tabletop(column(heading, (Drawing(paint_scene), 1), *lines, choices, spacing=10, margin=(28, 20)))


def line(text: str, colour: str = c.TEXT) -> Label:
    return Label(text, "large" if colour == c.TEXT else "body", colour, wrap=True, centred=True)


def deal_page(view: PublicView, name_of: NameOf, buttons: Sequence[Button]) -> QWidget:
    deck, players = len(view.position.crowd), len(view.colours)
    each, spare = divmod(deck, players)
    extra = BOX_CARDS - deck
    removed = f"the {BOX_CARDS}" if extra == 1 else f"{deck + 1} to {BOX_CARDS}"
    steps = f"Take out {removed}.\n" if extra > 0 else ""
    steps += f"Shuffle cards 1 to {deck}, and deal {each} to each player."
    if spare:
        steps += f" Put the other {spare} aside, unseen." if spare > 1 else " Put the last one aside, unseen."
    notes = ["Hands are secret. The screen holds the crowd, the chips and the score.", *_signal_notes(view, name_of)]
    if view.rules is Rules.BOX:
        notes.append("Box rules: verdicts do not change the score.")
    return page("Deal the hands", _paint_fan, [line(steps), line(" ".join(notes), c.MUTED)], buttons)


def _signal_notes(view: PublicView, name_of: NameOf) -> list[str]:
    notes = []
    for kind in sorted(set(view.signals) - {"wink"}):
        names = [name_of(colour) for colour in view.colours if view.signal_of(colour) == kind]
        who = "everyone" if len(names) == len(view.colours) else listed(names)
        notes.append(f"The signal for {who}: {signal_words(kind).noun}.")
    return notes


def show_page(claim: Claim, name_of: NameOf, buttons: Sequence[Button] = ()) -> QWidget:
    claimant, suspect = name_of(claim.claimant), name_of(claim.suspect)
    said = f"“{suspect} is {name_of(claim.seeker)}’s accomplice, and has the {claim.card}!”"
    if not claim.is_accusation:
        said = f"“{suspect} is my accomplice, and has the {claim.card}.”"
    title = f"{claimant} accuses!" if claim.is_accusation else f"{claimant} names {suspect}"
    return page(title, lambda painter, _: _paint_claim(painter, claim, name_of, None), [line(said)], buttons)


def offer_page(view: PublicView, showing: Showing, name_of: NameOf, buttons: Sequence[Button] = ()) -> QWidget:
    lines = [
        line(describe_showing(showing, name_of), c.WARN if showing.contradiction else c.MUTED),
        line(prompts.plea(view, showing, name_of)),
        line(prompts.stakes(view, showing), c.GOLD),
    ]
    title = "Caught!" if showing.holds else "Wrong!"
    return page(title, lambda painter, _: _paint_claim(painter, showing.claim, name_of, showing.holds), lines, buttons)


def watching_page(call: Call | None, name_of: NameOf) -> QWidget:
    """The middle of a referee-only session."""
    if call is None:
        how = "Press your letter or tap your name, to review the last ten seconds."
        return page("Referee only", paint_emblem, [line("Play with the cards on the table."), line(how, c.MUTED)])

    def draw(painter: QPainter, _: QRectF) -> None:
        _paint_guest(painter, _LEFT_MASK, call.accused, name_of)
        _paint_guest(painter, _RIGHT_MASK, None, name_of)
        painter.strokePath(art.outline("280 110, 440 110, 416 88, 440 110, 416 132"), paint.pen(c.GOLD, 6))

    return page("The clock is stopped", draw, [line("The referee will look at the ten seconds before the buzzer.")])


def menu_page(buttons: Sequence[Button]) -> QWidget:
    choices = row((Drawing(paint_emblem), 1), (column(STRETCH, *buttons, STRETCH), 1), spacing=24)
    return Tabletop(column(choices, margin=(32, 20)))


def paint_emblem(painter: QPainter, rect: QRectF) -> None:
    art.paint_mask(painter, paint.inset(rect, 24), None, winking=True)


def _paint_fan(painter: QPainter, rect: QRectF) -> None:
    for step in range(-2, 3):
        painter.save()
        painter.translate(rect.center().x(), 520)
        painter.rotate(step * 11)
        card = QRectF(QPointF(-68, -505), CARD.size() * 1.36)
        paint.rounded(painter, paint.inset(card, -2), 13, c.NIGHT)
        paint_card_back(painter, card)
        painter.restore()


def _paint_guest(painter: QPainter, rect: QRectF, colour: str | None, name_of: NameOf) -> None:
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


def _paint_claim(painter: QPainter, claim: Claim, name_of: NameOf, holds: bool | None) -> None:
    _paint_guest(painter, _LEFT_MASK, claim.claimant, name_of)
    _paint_guest(painter, _RIGHT_MASK, claim.suspect, name_of)
    card = QRectF(282, 14, 156, 218)
    paint_card_face(painter, card, claim.card)
    badge = paint.square(card.topRight() + QPointF(-4, 16), 56)
    paint.use(painter, {None: c.GOLD, True: c.GOOD, False: c.BAD}[holds], paint.pen(c.INK, 3))
    painter.drawEllipse(badge)
    if holds is None:
        paint.text(painter, badge, "?", 42, c.INK, "display")
    else:
        mark = "-13 1, -4 11, 13 -10" if holds else "-11 -11, 11 11, 0 0, 11 -11, -11 11"
        painter.strokePath(art.outline(mark).translated(badge.center()), paint.pen(c.INK, 6))
