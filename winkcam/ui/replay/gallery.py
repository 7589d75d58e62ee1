"""All the faces side by side, with their hands below and an arrow from each winker to their target."""

from collections.abc import Mapping, Sequence

from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QMouseEvent, QPainter, QPainterPath, QResizeEvent
from PyQt6.QtWidgets import QWidget

from winkcam.game import Signal
from winkcam.game.referee import sure_target
from winkcam.replay.timeline import HeldCard, Timeline
from winkcam.ui.kit import colours as c
from winkcam.ui.kit import paint, theme
from winkcam.ui.kit.arrows import paint_arrow
from winkcam.ui.kit.boxes import fix_size
from winkcam.ui.kit.card_art import BACK_COLOUR
from winkcam.ui.kit.picture import Drawing, FaceView
from winkcam.ui.kit.theme import px
from winkcam.ui.replay.playhead import Faces

_ARROW_ROOM, _LARGEST_FACE, _HAND_ROOM = 44, 190, 38
_SPACING = 8


class Gallery(Drawing):
    tapped = pyqtSignal(str, arguments=["player"])

    def __init__(self, timeline: Timeline, width: int) -> None:
        """Make it as tall as the faces need at this width, in design pixels."""
        super().__init__()
        self.views = {player: FaceView(player, timeline.name_of(player)) for player in timeline.players}
        self._hand_room = _HAND_ROOM if timeline.game and not timeline.game.start.referee_only else 0
        self._overhang = 0.0  # how far a hand may reach to either side of its face
        self.hands: Mapping[str, Sequence[HeldCard]] = {}
        self.overlay = _Overlay(self.views)
        for part in (*self.views.values(), self.overlay):
            QWidget.setParent(part, self)
        side = min(_LARGEST_FACE, (width - _SPACING * (len(self.views) - 1)) / len(self.views))
        fix_size(self, height=round(side) + _ARROW_ROOM + self._hand_room)

    def set_faces(self, faces: Faces) -> None:
        for player, face in faces.items():
            self.views[player].set_image(face)

    def show_hands(self, hands: Mapping[str, Sequence[HeldCard]]) -> None:
        if hands != self.hands:
            self.hands = hands
            self.update()

    def _paint(self, painter: QPainter, _: QRectF) -> None:
        for player, hand in self.hands.items():
            face = QRectF(self.views[player].geometry())
            room = QRectF(face.left(), face.bottom() + px(4), face.width(), px(_HAND_ROOM - 6))
            _paint_hand(painter, room.adjusted(-self._overhang, 0, self._overhang, 0), hand)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        count, spacing = len(self.views), px(_SPACING)
        side = min(self.height() - px(_ARROW_ROOM + self._hand_room), (self.width() - spacing * (count - 1)) // count)
        pitch = min(side + 10 * spacing, (self.width() - side) / max(count - 1, 1))
        self._overhang = max(pitch - side - 5 * spacing, 0) / 2
        left = (self.width() - side - pitch * (count - 1)) / 2
        for seat, view in enumerate(self.views.values()):
            view.setGeometry(round(left + seat * pitch), self.height() - px(self._hand_room) - side, side, side)
        self.overlay.setGeometry(self.rect())

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        for player, view in self.views.items():
            if event and event.button() == Qt.MouseButton.LeftButton and view.geometry().contains(event.pos()):
                self.tapped.emit(player)


def _paint_hand(painter: QPainter, room: QRectF, hand: Sequence[HeldCard]) -> None:
    """Paint cards in a row. One that is sought has its seeker's colour, and an unknown one lies face down."""
    pitch = min(room.width() / max(len(hand), 1), 0.85 * room.height())
    for place, (number, seeker) in enumerate(hand):
        card = QRectF(room.center().x() + (place - len(hand) / 2) * pitch, room.top(), 0.92 * pitch, room.height())
        fill = BACK_COLOUR if number is None else c.player_style(seeker).hex if seeker else c.IVORY
        paint.rounded(painter, card, px(3), fill, paint.pen(c.GOLD, px(2)) if seeker else None)
        paint.text(painter, card, str(number or ""), px(16), c.INK, "bold", shrink_to=0.4)


class _Overlay(Drawing):
    """What is drawn over the faces: arrows, and a badge in a corner of each."""

    def __init__(self, views: Mapping[str, FaceView]) -> None:
        super().__init__()
        self._views = views
        self.signals: Sequence[Signal] = ()
        self.badges: Mapping[str, str] = {}
        self._keys = False
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def show_state(self, signals: Sequence[Signal], badges: Mapping[str, str], *, keys: bool) -> None:
        """Show arrows and badges. The badges are scores, or with `keys` the keys that choose each face."""
        if (signals, badges, keys) != (self.signals, self.badges, self._keys):
            self.signals, self.badges, self._keys = signals, badges, keys
            self.update()

    def _paint(self, painter: QPainter, _: QRectF) -> None:
        for signal in self.signals:
            self._paint_signal(painter, signal)
        for player, words in self.badges.items():
            self._paint_badge(painter, self._rect(player), words)

    def _paint_badge(self, painter: QPainter, face: QRectF, words: str) -> None:
        width, height = (px(34), px(34)) if self._keys else (px(54), px(24))
        badge = QRectF(face.right() - px(7) - width, face.top() + px(7), width, height)
        if self._keys:
            paint.rounded(painter, badge, px(7), c.IVORY, paint.pen(c.INK, px(2)))
            paint.text(painter, badge, words, px(20), c.INK, "bold")
        else:
            paint.rounded(painter, badge, height / 2, theme.colour(c.NIGHT, 0.8))
            paint.text(painter, badge, f"{words} pts" if words != "1" else "1 pt", px(14), c.GOLD, "bold")

    def _rect(self, player: str) -> QRectF:
        return QRectF(self._views[player].geometry())

    def _paint_signal(self, painter: QPainter, signal: Signal) -> None:
        sure, tint, winker = signal.is_sure, c.player_style(signal.player).hex, self._rect(signal.player)
        halo = theme.colour(c.IVORY, 1.0 if sure else 0.45)
        paint.rounded(painter, paint.inset(winker, px(2)), px(14), None, paint.pen(halo, px(4)))
        if not signal.targets:
            above = QRectF(winker.left(), winker.top() - px(_ARROW_ROOM), winker.width(), px(_ARROW_ROOM))
            paint.text(painter, above, "at whom?", px(17), tint, "bold")
        for rank, target in reversed(list(enumerate(signal.targets))):
            start = QPointF(winker.center().x(), winker.top() - px(3))
            end = QPointF(self._rect(target).center().x(), start.y())
            # A cubic reaches three quarters of the way to its control points.
            lift = (px(_ARROW_ROOM) - px(8 + 7 * min(rank, 2))) / 0.75
            reach = max(-px(70), min(px(70), (end.x() - start.x()) / 4))
            path = QPainterPath(start)
            path.cubicTo(start + QPointF(reach, -lift), end + QPointF(-reach, -lift), end)
            solid = sure and target == sure_target(signal)
            paint_arrow(painter, path, theme.colour(tint, 1 if rank == 0 else 0.55), px(5 if solid else 3), not solid)
