"""The cameras to pick from. A webcam that is not picked shows a small picture under its name."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QImage, QMouseEvent
from PyQt6.QtWidgets import QScrollArea, QWidget

from winkcam.capture.frame import Frame
from winkcam.capture.rig import CameraState, CameraStatus
from winkcam.capture.source import Source, SourceKind
from winkcam.setup.previews import Previews
from winkcam.ui.kit.boxes import STRETCH, clear, column, fix_size
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.picture import FaceView


class Thumbnail(FaceView):
    """A tap on it presses its button."""

    def __init__(self, button: Button) -> None:
        super().__init__()
        self.button = button

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() == Qt.MouseButton.LeftButton:
            self.button.click()


class CameraList(QScrollArea):
    """`toggle` is called with the camera that was tapped, once it is free to be opened."""

    def __init__(self, toggle: Callable[[Source], None]) -> None:
        super().__init__()
        self.thumbnails: dict[Source, Thumbnail] = {}
        self._toggle, self._closing = toggle, Jobs()
        self._previews: Previews | None = None
        self._open: list[Previews] = []  # also those that are being closed
        self._rows = column(spacing=8)
        listed = QWidget()
        listed.setLayout(column(self._rows, STRETCH, spacing=0))
        self.setWidget(listed)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_cameras(self, offered: Sequence[Source], in_use: Sequence[CameraStatus]) -> None:
        if list(self.thumbnails) != list(offered):
            self._list(offered)
        used = {status.source for status in in_use}
        # Those in use open first: a USB bus that is full refuses the last camera to come.
        is_their_turn = all(status.state != CameraState.OPENING for status in in_use)
        self._preview(
            [each for each in offered if is_their_turn and each.kind == SourceKind.WEBCAM and each not in used]
        )
        pictures = self.pictures()
        for source, thumbnail in self.thumbnails.items():
            thumbnail.button.setChecked(source in used)
            thumbnail.setVisible(source in pictures and thumbnail.image is not None)

    def pictures(self) -> dict[Source, Frame]:
        """The newest, for `show_thumbnails`."""
        return self._previews.pictures() if self._previews else {}

    def show_thumbnails(self, images: Mapping[Source, QImage]) -> None:
        for source in images.keys() & self.thumbnails.keys():
            self.thumbnails[source].set_image(images[source])

    def release_cameras(self) -> None:
        previews, self._previews = self._previews, None
        if previews:
            self._closing.run(previews.close, lambda _: self._open.remove(previews))

    def shutdown(self) -> None:
        self._closing.shutdown()
        while self._open:
            self._open.pop().close()

    def _list(self, offered: Sequence[Source]) -> None:
        clear(self._rows)
        self.thumbnails = {}
        for source in offered:
            button = Button(source.name, partial(self._tapped, source), checkable=True)
            self.thumbnails[source] = thumbnail = fix_size(Thumbnail(button), height=88)
            self._rows.addWidget(button)
            self._rows.addWidget(thumbnail)

    def _preview(self, webcams: list[Source]) -> None:
        if self._previews and self._previews.webcams != webcams:
            self.release_cameras()
        if webcams and not self._previews and not self._closing.busy:
            self._previews = Previews(webcams)
            self._open.append(self._previews)

    def _tapped(self, source: Source) -> None:
        self.release_cameras()
        if self._closing.busy:
            self._closing.run(lambda: None, lambda _: self._toggle(source))
        else:
            self._toggle(source)
