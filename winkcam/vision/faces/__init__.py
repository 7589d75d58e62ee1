"""Pixels to readings: one camera's `Frame`s go in, and a `Sighting` of each face in each frame comes out.

    tracker = face_tracker(camera=0, lens=Lens())
    for frame in video:
        for reading, portrait in tracker.read(frame):
            print(reading.face, reading.found, reading.yaw_deg)

`finder` finds faces and which way is up. `phone_tracker` follows a phone's owner, and `shared_tracker` the seats before
a shared camera, each face as a `track`; `appearance` notices someone else in their place, and `background` a phone
that is put back. `face_reader` measures a face's portrait, by the `mesh`, its `landmarks` and the eye model.
`photo` reads a single picture, and `portrait_tracker` a session's stored faces.
"""

from typing import TYPE_CHECKING

from winkcam.capture.layout import Layout, Lens

if TYPE_CHECKING:
    from winkcam.vision.faces.tracker import FaceTracker


def face_tracker(camera: int, lens: Lens, *, colour: bool = True, is_recording: bool = False) -> "FaceTracker":
    """Make the tracker for that kind of camera. Only this loads the networks."""
    from winkcam.vision.faces.phone_tracker import PhoneTracker
    from winkcam.vision.faces.shared_tracker import SharedCameraTracker

    if lens.layout is Layout.SELFIE:
        return PhoneTracker(camera, lens, colour)
    return SharedCameraTracker(camera, lens, colour, is_recording=is_recording)
