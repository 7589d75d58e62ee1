"""Pixels to readings: one camera's `Frame`s go in, and a `Sighting` of each face in each frame comes out.

    with closing(FaceTracker(camera=0, lens=Lens())) as tracker, VideoFile(path) as video:
        for frame in video:
            for reading, portrait in tracker.read(frame):
                print(reading.face, reading.found, reading.yaw_deg)

`finder` finds faces and which way is up. `tracker` keeps each under its number: through moves of the camera with
`camera_motion`, and against changes of chair with `appearance`. `face_reader` measures a face's portrait, by the
`mesh`, its `landmarks` and the eye models. `photo` reads a single picture.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from winkcam.capture.layout import Lens
    from winkcam.vision.faces.tracker import FaceTracker


def face_tracker(camera: int, lens: "Lens") -> "FaceTracker":
    """For a rig. The networks are loaded only here, so a game without cameras never waits for them."""
    from winkcam.vision.faces.tracker import FaceTracker

    return FaceTracker(camera, lens)
