"""Step 1: pick the cameras."""

from collections.abc import Sequence
from functools import partial

from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QImage
from PyQt6.QtWidgets import QWidget

from winkcam.capture import devices
from winkcam.capture.frame import Frame
from winkcam.capture.source import Source
from winkcam.errors import InputError
from winkcam.setup.table_setup import TableSetup
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import STRETCH, Panel, clear, column, fix_size, grid, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import mask_drawing, to_qimage
from winkcam.ui.setup.camera_list import CameraList
from winkcam.ui.setup.camera_tile import CameraTile
from winkcam.ui.setup.field import Field
from winkcam.ui.setup.page import Page, heading
from winkcam.ui.setup.table_view import TableView
from winkcam.ui.setup.tiles import place_tiles
from winkcam.vision.reading import Reading

_LIST_EVERY_MS = 3000
_PREVIEW_PX, _THUMBNAIL_PX = 1280, 320
_UNREFEREED = "Without a camera you can still play: the screen keeps the cards and the score, with no referee."
_HORSESHOE = "Sit in a horseshoe facing the camera, about a metre from it. One ordinary camera carries four players."
_RING = "Stand the camera in the middle of the table, as near eye height as you can, and sit evenly round it."
_BACK_TO_BACK = "Stand the cameras back to back in the middle of the table, each facing the players that it films."


class CamerasPage(Page):
    tab = "Cameras"

    def __init__(self, setup: TableSetup) -> None:
        super().__init__(setup)
        self.tiles: dict[Source, CameraTile] = {}
        self._choice, self.list = setup.choice, CameraList(self._toggle)
        self._listing, self._converting = Jobs(), Jobs()
        self._converted: dict[Source, Frame] = {}
        self._lister = QTimer(self)
        self._lister.timeout.connect(self._list_webcams)
        self._grid = grid()
        self._nothing = Label("", "large", wrap=True, centred=True)
        mask = fix_size(mask_drawing(), height=130)
        self._no_camera = Panel(column(STRETCH, mask, self._nothing, STRETCH, spacing=24, margin=(60, 12)))
        self.problem = Label(setup.choice.problem or "", "small", colours.WARN, wrap=True)
        self.address = Field("http://192.168.1.20:8080/video", self._add_address)
        self._sketch, self._tip = TableView(), Label("", wrap=True)
        self._how_to_sit = Panel(row(fix_size(self._sketch, 170, 120), (self._tip, 1), spacing=20, margin=(16, 8)))
        pictures = column((self._grid, 1), (self._no_camera, 1), self._how_to_sit)
        title = heading("Cameras", "Tap each camera that should watch the table, up to four.")
        self.setLayout(column(title, (row(self._choices(), (pictures, 1), spacing=16), 1), spacing=8))
        self._list_webcams()

    def enter(self) -> None:
        self._lister.start(_LIST_EVERY_MS)

    def leave(self) -> None:
        self._lister.stop()
        self.list.release_cameras()

    def shutdown(self) -> None:
        self._listing.shutdown()
        self._converting.shutdown()
        self.list.shutdown()

    def tick(self, fresh: Sequence[Reading]) -> None:
        setup = self.setup
        self.list.show_cameras(self._choice.offered, setup.statuses)
        self._arrange_tiles()
        faces = [place for guest in self.roster.guests for place in guest.places if setup.recent.is_present(place)]
        for number, status in enumerate(setup.statuses):
            own = [place for place in faces + setup.spare_faces if place.camera == number]
            self.tiles[status.source].show_status(status, own)
        self._convert_previews()
        self._show_tip()

    @property
    def _columns(self) -> int:
        return 2 if len(self.tiles) > 1 else 1

    def _choices(self) -> QWidget:
        phone = Label("A phone with an IP camera app is a camera too. Its address:", "small", colours.MUTED, wrap=True)
        add = Button("Add", self._add_address, size="small")
        parts = column(
            (self.list, 1), self.problem, phone, row((self.address, 1), add, spacing=6), spacing=8, margin=14
        )
        return fix_size(Panel(parts), 350)

    def _list_webcams(self) -> None:
        if not self._listing.busy:
            self._listing.run(devices.list_webcams, self._choice.found_webcams, self._listing_failed)

    def _listing_failed(self, error: Exception) -> None:
        self.problem.setText(f"The cameras cannot be listed: {error}")
        self._choice.found_webcams([])

    def _arrange_tiles(self) -> None:
        sources = [status.source for status in self.setup.statuses]
        if list(self.tiles) != sources:
            clear(self._grid)
            self.tiles = {source: CameraTile(source.name, partial(self._choice.set_lens, source)) for source in sources}
            self._converted = {}
            place_tiles(self._grid, list(self.tiles.values()), self._columns)
        self._no_camera.setVisible(not sources)
        if not self._choice.has_looked:
            self._nothing.setText("Looking for cameras…")
        else:
            self._nothing.setText(
                f"{'No camera is picked.' if self._choice.offered else devices.no_camera_advice()}\n\n{_UNREFEREED}"
            )

    def _convert_previews(self) -> None:
        newest = self.list.pictures() | {each.source: each.preview for each in self.setup.statuses if each.preview}
        due = {source: frame for source, frame in newest.items() if frame is not self._converted.get(source)}
        if due and not self._converting.busy:
            self._converted |= due
            widths = dict.fromkeys(due, _THUMBNAIL_PX) | dict.fromkeys(self.tiles, _PREVIEW_PX // self._columns)
            self._converting.run(
                lambda: {key: to_qimage(each.rgb(widths[key])) for key, each in due.items()}, self._show_previews
            )

    def _show_previews(self, previews: dict[Source, QImage]) -> None:
        self.list.show_thumbnails(previews)
        for source in previews.keys() & self.tiles.keys():
            self.tiles[source].preview.set_image(previews[source])

    def _show_tip(self) -> None:
        lenses = self.setup.lenses
        self._how_to_sit.setVisible(len(lenses) in (1, 2))
        tip = _BACK_TO_BACK if len(lenses) != 1 else _RING if lenses[0].wraps else _HORSESHOE
        if tip != self._tip.text():
            self._tip.setText(tip)
            self._sketch.show_how_to_sit(lenses)

    def _toggle(self, source: Source) -> None:
        self.problem.setText("")
        try:
            if source in self.tiles:
                self._choice.drop(source)
            else:
                self._choice.use(source)
        except InputError as error:
            self.problem.setText(str(error))
        self.changed.emit()

    def _add_address(self) -> None:
        if not (address := self.address.text().strip()):
            self.address.setFocus()
            return
        try:
            self._choice.use(Source.of_stream(address))
        except InputError as error:
            self.problem.setText(str(error))
        else:
            self.problem.setText("")
            self.address.clear()
            self.address.leave()
        self.changed.emit()
