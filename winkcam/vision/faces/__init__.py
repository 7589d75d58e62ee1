"""Pixels to readings: faces are found, tracked and read."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from winkcam.capture.layout import Lens
    from winkcam.vision.faces.tracker import FaceTracker


def face_tracker(camera: int, lens: "Lens") -> "FaceTracker":
    """For a rig. The networks are loaded only here, so a game without cameras never waits for them."""
    from winkcam.vision.faces.tracker import FaceTracker

    return FaceTracker(camera, lens)
