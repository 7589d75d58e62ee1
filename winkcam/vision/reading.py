"""What is measured on one face in one frame: the seam between pixels and judgement."""

from math import cos, isfinite, nan, radians
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

PORTRAIT_PX = 256
FROZEN_CHANGE = 0.03
"""A frame that changes by no more than this repeats the one before."""
UNKNOWN_CHANGE = 255.0
"""That of a portrait which has no frame before it to compare with."""
GUESSING = 0.22
"""From this `unsure` on, the eye model partly guesses."""
UNREADABLE = 0.4
"""An eye cannot be read while its `unsure` stays this high."""
_ENOUGH_FACE_PX = 140.0
"""A larger face shows its eyes no better."""
_HIDDEN_EYE_COST = 0.8
"""Below 1, so that a view with one hidden eye still outranks a view with no face."""


class FaceId(NamedTuple):
    """One face as one camera sees it. A player whom several cameras see has several."""

    camera: int
    face: int


class Reading(NamedTuple):
    """Numbers only, so that it can be stored as a row. Measures are NaN where the face was not found.

    Left and right are the person's own. Angles are from the line to the lens: yaw is positive toward the picture's
    right, pitch upward.
    """

    t_s: float
    camera: int
    face: int
    """The tracker's number for this face in this camera."""
    x: float
    y: float
    size: float
    """The face's height, as a fraction of the unrolled picture's width."""
    face_px: float
    """The face's height in the camera's own pixels."""
    brightness: float
    """Of the face, 0 to 255."""
    backdrop: float
    """The brightness around the head."""
    change: float
    """The mean change in brightness since the frame before, here or on another face of this camera."""
    presence: float = 0.0
    """How sure the mesh is of a face; 0 where it found none."""
    mesh_age_s: float = nan
    """How long ago the mesh ran. The eyes' pixels are looked at in every frame; the mesh's measures are this old."""
    yaw_deg: float = nan
    pitch_deg: float = nan
    roll_deg: float = nan
    left_lid: float = nan
    """The mesh's gap between the lids, in eye widths."""
    right_lid: float = nan
    left_pupil: float = nan
    """The mesh's pupil between the eye's corners, in eye widths toward the picture's right."""
    right_pupil: float = nan
    left_shut: float = nan
    """By the eye model, from 0 (open) to 1 (the lids meet)."""
    right_shut: float = nan
    left_hidden: float = nan
    """The probability that the eye is covered, behind the nose, or not where the mesh puts it."""
    right_hidden: float = nan
    left_iris_deg: float = nan
    """The eye's turn in the head."""
    right_iris_deg: float = nan
    brows: float = nan
    pucker: float = nan
    smirk: float = nan
    """How much higher the left corner of the mouth is than the right, in widths between the outer eye corners."""
    left_closing: float = nan
    """The share of the eye's opening that is gone, against a recent picture of it open."""
    left_squeeze: float = nan
    """How far the cheek has risen and the brow sunk since that picture, from 0 to 1."""
    left_unsure: float = nan
    """The probability that a closing of this eye would be misread in this view."""
    left_change: float = nan
    """1 less the correlation of the lids' pixels with that picture's."""
    right_closing: float = nan
    right_squeeze: float = nan
    right_unsure: float = nan
    right_change: float = nan
    sharpness: float = nan
    """The contrast of the face's fine detail, as a share of its brightness."""
    left_sealed: float = nan
    """The probability that the lids meet, and leave not even a slit."""
    right_sealed: float = nan
    background: float = nan
    """For a phone, a number for the room behind the face. It returns when the phone is put back as it stood."""

    @property
    def face_id(self) -> FaceId:
        return FaceId(self.camera, self.face)

    @property
    def found(self) -> bool:
        return self.presence > 0

    @property
    def clearness(self) -> float:
        """How well this shows the eyes, from 0 to 1: large, frontal and uncovered. It ranks a player's views."""
        if not self.found or not isfinite(self.yaw_deg):
            return 0.0
        frontal = max(cos(radians(self.yaw_deg)), 0.0) ** 2
        hidden = max(0.0, self.left_hidden, self.right_hidden)
        return frontal * min(self.face_px / _ENOUGH_FACE_PX, 1.0) * (1 - _HIDDEN_EYE_COST * hidden)


class Sighting(NamedTuple):
    """A reading and the square RGB portrait, `PORTRAIT_PX` wide, that it was taken from."""

    reading: Reading
    portrait: "NDArray[np.uint8]"

    def as_lost(self) -> "Sighting":
        """Return the same picture, with nothing claimed about a face in it."""
        kept = {name: getattr(self.reading, name) for name in Reading._fields if name not in Reading._field_defaults}
        return Sighting(Reading(**kept), self.portrait)
