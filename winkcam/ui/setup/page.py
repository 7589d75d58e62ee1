"""What the steps of set-up have in common."""

from collections.abc import Sequence

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QBoxLayout, QWidget

from winkcam.setup.roster import Guest
from winkcam.setup.table_setup import Matching, TableSetup
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import row
from winkcam.ui.kit.label import Label, short_name
from winkcam.ui.kit.picture import FaceView
from winkcam.vision.reading import Reading


class Page(QWidget):
    """Between `enter` and `leave`, `tick` is called many times a second."""

    changed = pyqtSignal(arguments=[])
    """Where one can go from here may have changed."""
    tab = ""
    matching = Matching.NONE
    needs_faces = False
    leads_to_finish = False
    """Whether most tables start their game from here."""

    def __init__(self, setup: TableSetup) -> None:
        super().__init__()
        self.setup, self.roster = setup, setup.roster

    @property
    def is_busy(self) -> bool:
        """Whether the page needs the whole screen, with no way to another step."""
        return False

    @property
    def has_main_button(self) -> bool:
        """If so, Enter is that button's."""
        return False

    def enter(self) -> None:
        pass

    def tick(self, fresh: Sequence[Reading]) -> None:
        pass

    def leave(self) -> None:
        pass

    def shutdown(self) -> None:
        pass

    def name_of(self, guest: Guest) -> str:
        return short_name(self.roster.label(guest))


class LiveFace(FaceView):
    """A player's face as it is now, or their mask while it is not seen."""

    def __init__(self, setup: TableSetup, guest: Guest, caption: str = "") -> None:
        super().__init__(guest.colour, caption)
        self._recent, self.guest = setup.recent, guest
        self._shown: object = None

    def refresh(self) -> None:
        portrait = self._recent.portrait(self.guest.places)
        if portrait is not self._shown:
            self._shown = portrait
            self.set_image(portrait)


def refresh_faces(page: QWidget) -> None:
    for face in page.findChildren(LiveFace):
        if face.isVisible():
            face.refresh()


def heading(title: str, lead: Label | str) -> QBoxLayout:
    lead = Label(lead, colour=colours.MUTED) if isinstance(lead, str) else lead
    return row(Label(title, "title", colours.GOLD), (lead, 1), spacing=24)
