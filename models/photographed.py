"""An eye in a photo, and two ways to close it: by sliding its lids, and by grafting another person's eye onto it."""

import copy
from typing import NamedTuple, Self

import cv2
import numpy as np

from models.people import sometimes
from models.takes import AROUND_PX, AROUND_ZOOM, Act, EyeFrame, around_to_image
from samples.renderer.head.surface import Array
from winkcam.vision.faces.eye_patch import cut
from winkcam.vision.faces.landmarks import LEFT_EYE, RIGHT_EYE, head_pose, lid_and_pupil

# The landmarks of each eye's upper and lower lid, from the nose to the temple.
_RIMS = (
    ([362, 398, 384, 385, 386, 387, 388, 466, 263], [362, 382, 381, 380, 374, 373, 390, 249, 263]),
    ([133, 173, 157, 158, 159, 160, 161, 246, 33], [133, 155, 154, 153, 145, 144, 163, 7, 33]),
)
_ROWS, _COLUMNS = np.indices((AROUND_PX, AROUND_PX), np.float32)
_GAP_MM_BY_LID = ((0.05, 0.15, 0.25, 0.45), (1.2, 3.2, 6.6, 12.0))
"""Of an eye that is known not to be shut. The mesh draws a slit wider than it is."""
_TURN_BY_MESH_DEG = ((-90, 42, 55, 90), (-90, 44, 64, 95))
"""The mesh falls behind a head that turns on toward profile."""
_GRAFT_REACH = np.array([(0, -7), (0, 5), (-4, 0), (5, 0), (-3, -5), (4, -5)])
"""How far a graft reaches beyond the rims, in pixels: over the lashes and the fold of the lid."""
_GRAFT_EDGE_PX = 1.8
_GRAFT_TONE_PX = 7.0
"""A graft takes the tone of the skin within this distance."""
_BLACK = np.float32(8)
"""Grey levels. Keeps the noise of a dark picture from counting as contrast."""


class Style(NamedTuple):
    """How one person's eye closes. The numbers run from 0 to 1."""

    lashes: float
    lid: float
    meeting: float
    lid_light: float
    lash_dark: float
    bow: float
    creases: Array
    """The logarithm of the light and shade that a hard squeeze folds into the skin."""

    @classmethod
    def random(cls, rng: np.random.Generator) -> Self:
        across, down = _COLUMNS - AROUND_PX / 2, _ROWS - AROUND_PX / 2
        # Creases follow the lids, and fan out from both corners.
        line = down / (0.6 + (across / rng.uniform(18, 34)) ** 2) / rng.uniform(1.5, 3.5)
        folds = np.interp(line + rng.normal(0, 0.03) * across, np.arange(-40, 40), rng.standard_normal(80))
        reach = np.exp(-((down / 16) ** 2) - (across / 40) ** 4) * (0.4 + np.minimum(abs(across) / 25, 1))
        lashes, lid, meeting, lid_light, lash_dark, bow, depth = rng.random(7).tolist()
        creases = cv2.GaussianBlur(0.4 * depth**2 * folds * reach, (0, 0), rng.uniform(0.6, 1.4))
        return cls(lashes, lid, meeting, lid_light, lash_dark, bow, creases.astype(np.float32))


class PhotographedEye:
    """One eye of a face, 0 for the left, whose lids are `gap_mm` apart."""

    def __init__(self, grey: Array, points: Array, eye: int, gap_mm: float) -> None:
        to_image = around_to_image(points)[eye]
        to_around = cv2.invertAffineTransform(to_image)
        self._grey, self._to_image = grey, to_image
        self._around: Array = cut(grey, to_image, AROUND_PX, AROUND_PX)
        self._rims = (points[np.array(_RIMS[eye]), :2] - 0.5) @ to_around[:, :2].T + to_around[:, 2]
        yaw_deg, self.pitch_deg, _ = head_pose(points)
        self.turn_deg = float(np.interp((yaw_deg, -yaw_deg)[eye], *_TURN_BY_MESH_DEG))
        self.gap_mm = gap_mm
        middle = self._around[24:-24, 16:-16].astype(np.float32)
        self.sharpness = float((middle - cv2.GaussianBlur(middle, (0, 0), 2)).std() / (middle.std() + 3))
        """The share of the picture's contrast that lies in fine detail."""
        shades = np.log(middle + _BLACK)
        self._contrast = float((shades - cv2.GaussianBlur(shades, (0, 0), _GRAFT_TONE_PX))[12:-12, 12:-12].std()) + 0.02

    def with_graft(self, donor: Self) -> Self:
        """Return this eye with the donor's lids in place of its own."""
        (inner, outer), (donor_inner, donor_outer) = (eye._rims[0, [0, -1]] @ (1, 1j) for eye in (self, donor))
        turn = (outer - inner) / (donor_outer - donor_inner)
        shift = inner - turn * donor_inner
        matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        graft = cv2.warpAffine(donor._around, matrix, (AROUND_PX, AROUND_PX), borderMode=cv2.BORDER_REPLICATE)
        rims = donor._rims @ matrix[:, :2].T + matrix[:, 2]

        outline = (np.concatenate([*rims, *self._rims])[:, None] + _GRAFT_REACH).reshape(-1, 2)
        mask = np.zeros((AROUND_PX, AROUND_PX), np.float32)
        cv2.fillConvexPoly(mask, cv2.convexHull(outline.astype(np.int32)), (1,))
        own, given = (np.log(picture + _BLACK) for picture in (self._around, graft))
        given *= min(self._contrast / donor._contrast, 1.3) ** 0.75
        skin = cv2.GaussianBlur(1 - mask, (0, 0), _GRAFT_TONE_PX) + 1e-6
        toned = np.exp(given + cv2.GaussianBlur((own - given) * (1 - mask), (0, 0), _GRAFT_TONE_PX) / skin) - _BLACK
        grafted = copy.copy(self)
        grafted._around = self._around + cv2.GaussianBlur(mask, (0, 0), _GRAFT_EDGE_PX) * (toned - self._around)
        grafted._rims, grafted.gap_mm = rims, donor.gap_mm
        return grafted

    def frame(self, style: Style, shut: float = 0.0, squeeze: float = 0.0) -> EyeFrame:
        """Slide the lids over the eye, with their lashes, and squeeze the skin round it."""
        narrowing = 0.3 * squeeze
        gone = 1 - (1 - shut) * (1 - narrowing)
        upper, lower = (np.interp(_COLUMNS[0], *rim[rim[:, 0].argsort()].T).astype(np.float32) for rim in self._rims)
        opening = np.maximum(lower - upper, 0)
        # The mesh draws the rims a little inside the eye, so the lids start a little outside them.
        bulge = opening / max(float(opening.max()), 1e-3)
        upper, opening = upper - 0.3 * bulge, opening + 1.3 * bulge
        lower, from_below = upper + opening, min(0.05 + 0.2 * style.meeting + 0.45 * squeeze, 0.7)
        new_upper, new_lower = upper + opening * gone * (1 - from_below), lower - opening * gone * from_below
        lash_px, reach_px = 1 + 2 * style.lashes, 3 + 7 * style.lid
        above, below = new_upper - _ROWS, _ROWS - new_lower
        on_lid = np.clip(1 - (above - lash_px) / (reach_px + new_upper - upper), 0, 1)
        rows = np.where(above > 0, _ROWS - (new_upper - upper) * on_lid, _ROWS)
        rows = np.where(below > 0, _ROWS + (lower - new_lower) * np.clip(1 - below / 16, 0, 1), rows)
        picture: Array = cv2.remap(self._around, _COLUMNS, rows.astype(np.float32), cv2.INTER_LINEAR).astype(np.float32)
        # A lowered lid comes out of its fold, into the light.
        lid = np.clip(above - lash_px, 0, 1) * np.clip(2 * on_lid, 0, 1) * np.sqrt(bulge) * shut * 0.8 * style.lid_light
        picture += lid * (float(np.median(self._around[62:72, 42:62])) - picture)
        # And its lashes, which pointed at the lens, now hang in a line.
        picture *= 1 - 0.7 * style.lash_dark * shut**2 * np.sqrt(bulge) * np.exp(-((above / (0.7 * lash_px)) ** 2))
        from_eye_x, from_eye_y = (_COLUMNS - AROUND_PX / 2) / 30, (_ROWS - AROUND_PX / 2) / 24
        picture *= np.exp(squeeze * style.creases * np.clip(np.maximum(above, below) / 2, 0, 1)) if squeeze else 1
        pull = squeeze * (3 + 5 * style.bow) * from_eye_y * np.exp(0.5 - from_eye_x**2 - from_eye_y**2 / 2)
        picture = cv2.remap(picture, _COLUMNS, _ROWS + pull, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        gap_mm, unshut_gap_mm = self.gap_mm * (1 - gone), self.gap_mm * (1 - narrowing)
        return picture.clip(0, 255), gap_mm, unshut_gap_mm, squeeze, 1, self.turn_deg, np.nan

    def as_hidden(self) -> EyeFrame:
        """Return the picture as it is, for an eye that something covers."""
        return self._around, 0, 0, 0, 0, self.turn_deg, np.nan

    def elsewhere(self, rng: np.random.Generator) -> EyeFrame:
        """Return real skin, hair or lips with no eye in them, as a hand or a lost mesh would show."""
        down_mm = rng.uniform(38, 85) * rng.choice([1, 1, -1])
        to_image = self._to_image.copy()
        to_image[:, 2] += to_image[:, :2] @ (AROUND_ZOOM * np.array([rng.uniform(-45, 25), down_mm]))
        return np.rot90(cut(self._grey, to_image, AROUND_PX, AROUND_PX), rng.integers(4)), *self.as_hidden()[1:]


def painted_take(here: PhotographedEye, turned: PhotographedEye, rng: np.random.Generator) -> dict[Act, EyeFrame]:
    """Paint every act onto two pictures of one open eye."""
    style = Style.random(rng)
    return {
        Act.REST: here.frame(style),
        Act.THIRD_SHUT: here.frame(style, rng.uniform(0.15, 0.45)),
        Act.MOSTLY_SHUT: here.frame(style, rng.uniform(0.55, 0.85)),
        Act.SHUT: here.frame(style, 1),
        Act.LEFT_WINK: here.frame(style, 1, rng.uniform(0.2, 1.2)),
        Act.RIGHT_WINK: here.frame(style, sometimes(rng, 0.6, 0, 0.7), rng.uniform(0, 0.9)),
        Act.LAUGH: here.frame(style, 0, rng.uniform(0.3, 1.2)),
        Act.LOOK_DOWN: turned.frame(style, rng.uniform(0.1, 0.4)),
        Act.GLANCE: turned.frame(style),
        Act.TURNED: turned.frame(style),
        Act.TURNED_SHUT: turned.frame(style, 1, sometimes(rng, 0.4, 0.2, 1.2)),
        Act.TURNED_HALF_SHUT: turned.frame(style, rng.uniform(0.25, 0.8)),
        Act.COVERED: here.elsewhere(rng),
    }


def gap_by_mesh_mm(points: Array) -> float:
    """Return how far apart the lids are. Both eyes nearly always agree, and the mesh reads the near one better."""
    left, right = (lid_and_pupil(points, eye)[0] for eye in (LEFT_EYE, RIGHT_EYE))
    left_weight = float(np.interp(head_pose(points).yaw_deg, (-40, 40), (1, 0)))
    return float(np.interp(left_weight * left + (1 - left_weight) * right, *_GAP_MM_BY_LID))
