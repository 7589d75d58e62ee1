"""One camera in use: its picture with the faces found, its layout, and what is wrong with it."""

from collections.abc import Callable, Sequence
from functools import partial

from PyQt6.QtCore import QPointF, QRectF, QSize
from PyQt6.QtGui import QPaintEvent
from PyQt6.QtWidgets import QStackedWidget

from winkcam.capture.layout import TYPICAL_WEBCAM_FOV_DEG, Layout, Lens
from winkcam.capture.rig import CameraState, CameraStatus
from winkcam.ui.kit import colours, paint
from winkcam.ui.kit.boxes import Panel, column, row
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import FaceView
from winkcam.ui.kit.theme import px
from winkcam.ui.setup.menus import Entry, MenuButton
from winkcam.vision.seating import FacePosition

_LENSES = (Lens(), Lens(fov_deg=90), Lens(fov_deg=110), Lens(Layout.PANORAMA), Lens(Layout.STRIPS))
_RING_FACES = 1.35


def lens_name(lens: Lens) -> str:
    if lens.wraps:
        return "360° in two strips" if lens.layout == Layout.STRIPS else "360° panorama"
    return f"{'Wide' if lens.span_deg > TYPICAL_WEBCAM_FOV_DEG else 'Ordinary'}, {lens.span_deg:.0f}°"


class Preview(FaceView):
    def __init__(self) -> None:
        super().__init__()
        self.lens = Lens()
        self.faces: Sequence[FacePosition] = ()

    def sizeHint(self) -> QSize:
        return QSize(px(60), px(40))

    def paintEvent(self, event: QPaintEvent | None) -> None:
        super().paintEvent(event)
        picture = self.picture_rect()
        unrolled_width = picture.width() * (2 if self.lens.layout == Layout.STRIPS else 1)
        with paint.painting(self) as painter:
            painter.setClipRect(picture)
            for face in self.faces:
                x, y = self.lens.in_picture(face.x, face.y)
                centre = picture.topLeft() + QPointF(x * picture.width(), y * picture.height())
                ring: QRectF = paint.square(centre, _RING_FACES * face.size * unrolled_width)
                paint.rounded(painter, ring, ring.width() / 4, None, paint.pen(colours.GOOD, px(2.5)))


class CameraTile(Panel):
    def __init__(self, name: str, set_lens: Callable[[Lens | None], None]) -> None:
        super().__init__()
        self.preview, self.message = Preview(), Label("", wrap=True, centred=True)
        self._set_lens, self._summary = set_lens, Label(name, colour=colours.MUTED)
        self.lens_button = MenuButton("Layout…", self._lens_entries)
        self._shown = QStackedWidget()
        self._shown.addWidget(self.message)
        self._shown.addWidget(self.preview)
        self.setLayout(column((self._shown, 1), row((self._summary, 1), self.lens_button), spacing=6, margin=12))

    def show_status(self, status: CameraStatus, faces: Sequence[FacePosition]) -> None:
        is_running = status.state == CameraState.RUNNING
        self._shown.setCurrentWidget(self.preview if is_running and self.preview.image else self.message)
        self.message.setText(f"{status.problem.rstrip('.')}." if status.problem else "Opening…")
        self.message.set_colour(colours.WARN if status.problem else colours.MUTED)
        self.preview.lens, self.preview.faces = status.lens or Lens(), faces
        self.lens_button.setText(f"{lens_name(status.lens)}…" if status.lens else "Layout…")
        count = "looking for faces" if not faces else "1 face" if len(faces) == 1 else f"{len(faces)} faces"
        self._summary.setText(f"{status.source.name} · {count}" if is_running else status.source.name)

    def _lens_entries(self) -> list[Entry]:
        entries = [Entry(lens_name(lens), partial(self._set_lens, lens), lens == self.preview.lens) for lens in _LENSES]
        return [*entries, Entry("Guess from the picture", partial(self._set_lens, None))]
