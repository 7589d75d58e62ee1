"""What a phone's tracker and a shared camera's have in common: an upright picture, and a sweep over it for faces."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial

from winkcam.capture.frame import Frame
from winkcam.capture.layout import Lens
from winkcam.capture.rig import TrackerStatus
from winkcam.capture.threads import parallel_map
from winkcam.capture.unrolled import Box, unrolled_size
from winkcam.vision.faces.appearance import Appearance, snapshot_of
from winkcam.vision.faces.camera_motion import Shift, resize_shift
from winkcam.vision.faces.finder import Orientation, find_faces, tiles
from winkcam.vision.faces.mesh import Region
from winkcam.vision.faces.track import SUDDEN_CHANGE, Track
from winkcam.vision.faces.workers import load_networks
from winkcam.vision.reading import UNKNOWN_CHANGE, Reading, Sighting
from winkcam.vision.seating import FacePosition


class FaceTracker(ABC):
    """Turns one camera's frames into sightings. Use it from one thread at a time; any may read `status`.

    Without `colour` its portraits are grey, which is quicker where nobody looks at them.
    """

    def __init__(self, camera: int, lens: Lens, colour: bool) -> None:
        load_networks()
        self.status, self.is_hurried = TrackerStatus(), False
        self._camera, self._lens, self._colour = camera, lens, colour
        self._eyes_only = False
        self._wanted: tuple[FacePosition, ...] | None = None
        self._tracks: list[Track] = []
        self._orientation = Orientation(lens)
        self._picture = (0, 0)
        self._tiles: list[Box] = []
        self._sweep: Iterator[Box] = iter(())
        self._swept_s = -math.inf

    def hold(self, places: Sequence[FacePosition] | None, *, eyes_only: bool = False) -> None:
        """Follow only the players at these places, from the next frame on; with None, anyone.

        With `eyes_only`, brows, lips and the head's pose are measured less often, which is much quicker.
        """
        self._eyes_only = eyes_only
        self._wanted = None if places is None else tuple(place for place in places if place.camera == self._camera)

    @abstractmethod
    def confirm(self, face: int) -> None:
        """Take whoever is there now for the player of that face."""

    def read(self, frame: Frame) -> list[Sighting]:
        """Return a sighting of each face that is followed, also of those that cannot be found in this frame."""
        faces = [track.region for track in self._tracks if track.found and not track.appearance.is_doubted]
        frame = self._orientation.upright(frame, faces)
        if self._orientation.quarter_turns != self.status.quarter_turns:
            self.status, self._swept_s = self.status._replace(quarter_turns=self._orientation.quarter_turns), -math.inf
            for track in self._tracks:
                track.look_at(track.home)
        if (picture := unrolled_size(self._lens, frame)) != self._picture:
            old, self._picture = self._picture, picture
            self._tiles, self._swept_s = tiles(self._lens, *picture), -math.inf
            self._sweep = itertools.cycle(self._tiles)
            self._resized(resize_shift(old, picture, self._lens) if self._tracks else Shift())
        for track in self._tracks:
            track.is_hurried = self.is_hurried
        return self._read_upright(frame)

    @abstractmethod
    def _read_upright(self, frame: Frame) -> list[Sighting]: ...

    @abstractmethod
    def _resized(self, shift: Shift) -> None:
        """Adapt to the picture's first size, or to a new one."""

    def _is_same(self, frame: Frame, track: Track, reading: Reading, others: Sequence[Appearance] = ()) -> bool:
        """Whether the face that was found in this frame is the one that belongs to its track."""
        is_cut = SUDDEN_CHANGE < reading.change < UNKNOWN_CHANGE
        if is_cut:
            self._orientation.check_again()
        broke_off = is_cut or not track.was_followed or track.aimed_s == frame.t_s
        snapshot = partial(snapshot_of, frame, self._lens, track.region, (reading.yaw_deg, reading.pitch_deg))
        return track.appearance.is_same(frame.t_s, snapshot, broke_off, others)

    def _next_tiles(self, t_s: float, tiles_per_s: float) -> list[Box]:
        """Return the part of the sweep that is due. A new picture is swept whole."""
        owed = (t_s - self._swept_s) * tiles_per_s
        if owed < 1:
            return []
        self._swept_s = t_s
        return list(itertools.islice(self._sweep, int(min(owed, len(self._tiles)))))

    def _faces_in(self, frame: Frame, boxes: Sequence[Box]) -> list[Region]:
        return list(itertools.chain(*parallel_map(lambda box: find_faces(frame, self._lens, box), boxes)))
