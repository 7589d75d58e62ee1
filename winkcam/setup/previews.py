"""Pictures from webcams that are not in use, so that people can tell which is which."""

from collections.abc import Sequence

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Lens
from winkcam.capture.rig import CameraState, LiveRig, TrackerStatus
from winkcam.capture.source import Camera, Source
from winkcam.vision.reading import Sighting
from winkcam.vision.seating import MAX_CAMERAS, FacePosition


class _NoFaces:
    status = TrackerStatus()

    def read(self, frame: Frame) -> list[Sighting]:
        return []

    def hold(self, places: Sequence[FacePosition] | None, *, eyes_only: bool = False) -> None:
        pass

    def confirm(self, face: int) -> None:
        pass

    def close(self) -> None:
        pass


class Previews:
    """It opens the webcams, and keeps them from anyone else until `close` returns. Make it on the main thread."""

    def __init__(self, webcams: Sequence[Source]) -> None:
        self.webcams = list(webcams)
        self._rig = LiveRig(lambda _camera, _lens: _NoFaces())
        self._rig.set_cameras([Camera(source, Lens()) for source in webcams[:MAX_CAMERAS]])

    def pictures(self) -> dict[Source, Frame]:
        running = (status for status in self._rig.cameras() if status.state == CameraState.RUNNING)
        return {status.source: status.preview for status in running if status.preview}

    def close(self) -> None:
        """It waits for the drivers, so keep it off the UI thread."""
        self._rig.close()
