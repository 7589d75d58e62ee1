"""Set-up as a program of its own, for `winkcam calibrate`."""

from collections.abc import Callable, Iterable, Sequence

from winkcam.capture.layout import Lens
from winkcam.capture.rig import Rig
from winkcam.capture.source import Source
from winkcam.errors import InputError
from winkcam.setup.profiles import Profile
from winkcam.ui.setup.flow import SetupFlow


class CalibrateScreen(SetupFlow):
    """It owns the rig. When its window closes, `report` gets the profiles that were saved."""

    def __init__(
        self, rig: Rig, cameras: Sequence[Source], lens: Lens | None, report: Callable[[Iterable[Profile]], None]
    ) -> None:
        try:
            super().__init__(rig, cameras, lens, calibrate_only=True)
        except InputError:
            rig.close()
            raise
        self._report = report
        self.finished.connect(self.quit)
        self.cancelled.connect(self.quit)

    def shutdown(self) -> None:
        super().shutdown()
        self.setup.rig.close()
        self._report(self.saved.values())
