"""The faces in view that have no seat: dismissed, or taken for a poster or a passer-by. A tap seats one."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QImage, QPaintEvent
from PyQt6.QtWidgets import QWidget

from winkcam.setup.recent import FaceKey, face_key
from winkcam.setup.table_setup import TableSetup
from winkcam.ui.kit import colours, paint
from winkcam.ui.kit.boxes import STRETCH, clear, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import paint_image, to_qimage
from winkcam.ui.kit.theme import px
from winkcam.vision.seating import FacePosition

_MOST_SHOWN = 4


class FaceButton(Button):
    def __init__(self, image: QImage, on_click: Callable[[], object]) -> None:
        super().__init__("", on_click, size="large")
        self._image = image
        self.setAccessibleName("Seat this face")
        fix_size(self, 64)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        super().paintEvent(event)
        with paint.painting(self) as painter:
            paint_image(painter, paint.inset(QRectF(self.rect()), px(5)), self._image, px(13))


class SpareFaces(QWidget):
    def __init__(self, setup: TableSetup, seat: Callable[[FacePosition], None]) -> None:
        super().__init__()
        self._setup, self._seat = setup, seat
        self._shown: list[FaceKey] = []
        self._row = row(spacing=2)
        lead = Label("Or tap a face that should play:", "small", colours.MUTED, centred=True)
        self.setLayout(column(lead, row(STRETCH, self._row, STRETCH, spacing=0), spacing=4))

    def refresh(self) -> None:
        nearest = sorted(self._setup.spare_faces, key=lambda face: -face.size)[:_MOST_SHOWN]
        keys = sorted(map(face_key, nearest))
        self.setVisible(bool(keys))
        if keys != self._shown:
            self._shown = keys
            clear(self._row)
            for face in sorted(nearest, key=face_key):
                if (portrait := self._setup.recent.portrait([face])) is not None:
                    self._row.addWidget(FaceButton(to_qimage(portrait), partial(self._seat_face, face_key(face))))

    def _seat_face(self, key: FaceKey) -> None:
        for face in self._setup.spare_faces:
            if face_key(face) == key:
                self._seat(face)
