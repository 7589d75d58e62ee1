"""Paints the fine detail of one half of a face: brows, make-up, beard, wrinkles. The other half mirrors it.

Positions here are millimetres from the centre of the left eye, x toward the temple and y up.
"""

import cv2
import numpy as np

from samples.renderer.head.look import Look
from samples.renderer.head.surface import Array, smoothstep

# The shader's `face_uv` matches these.
_NOSE_MM, _TEMPLE_MM, _CHIN_MM, _CROWN_MM = -30.8, 49.2, -128.0, 64.0
_PX_PER_MM = 2.5
_X = np.arange(_NOSE_MM, _TEMPLE_MM - 0.01, 1 / _PX_PER_MM, dtype=np.float32)[None, :]
_Y = np.arange(_CHIN_MM, _CROWN_MM - 0.01, 1 / _PX_PER_MM, dtype=np.float32)[:, None]
_SIZE = (_X.size, _Y.size)
_ALONG = np.linspace(0, 1, 9)


def _strokes(lines: list[Array], strengths: Array, blur_mm: float, width_px: int = 1) -> Array:
    canvas = np.zeros(_SIZE[::-1], np.uint8)
    for index in np.argsort(strengths):
        fixed_point = ((lines[index] - (_NOSE_MM, _CHIN_MM)) * _PX_PER_MM * 16).astype(np.int32)
        cv2.polylines(canvas, [fixed_point], False, (255 * strengths[index],), width_px, cv2.LINE_AA, 4)
    return cv2.GaussianBlur(canvas.astype(np.float32) / 255, (0, 0), blur_mm * _PX_PER_MM)


def _blob(x: float, y: float, width: float, height: float) -> Array:
    return np.asarray(np.exp(-(((_X - x) / width) ** 2)) * np.exp(-(((_Y - y) / height) ** 2)))


def _noise(rng: np.random.Generator, grain_mm: float) -> Array:
    coarse = rng.standard_normal([int(side / _PX_PER_MM / grain_mm) + 2 for side in _SIZE[::-1]], np.float32)
    return cv2.resize(coarse, _SIZE, interpolation=cv2.INTER_CUBIC)


def _arc(rng: np.random.Generator, start: tuple[float, float], end: tuple[float, float], bow: float) -> Array:
    line = np.linspace(start, end, len(_ALONG)) + rng.normal(0, 0.13, (len(_ALONG), 2))
    line[:, 1] += 4 * bow * _ALONG * (1 - _ALONG)
    return line


def _brow(rng: np.random.Generator, weight: float) -> Array:
    height, arch, inner, outer = rng.uniform(14.5, 19), rng.uniform(1.5, 5), rng.uniform(-22, -17), rng.uniform(22, 27)

    def spine(along: Array) -> tuple[Array, Array]:
        middle = height + arch * np.sin(np.pi * along**1.4) - 1.5 * along**3
        return middle, (1.7 + 2.6 * weight) * (1 - 0.7 * along**2.5)

    middle, half_width = spine(np.clip((_X - inner) / (outer - inner), 0, 1))
    ends = smoothstep(inner - 2, inner + 7, _X) * smoothstep(outer + 2, outer - 6, _X)
    body = smoothstep(1.35, 0.45, abs(_Y - middle) / half_width) * ends
    along = rng.random(140)
    middle, half_width = spine(along)
    roots = np.column_stack([inner + along * (outer - inner - 3), middle + half_width * rng.uniform(-1, 0.7, 140)])
    angle = 1.2 * (1 - along) ** 4 + 0.3 - 0.7 * along + rng.normal(0, 0.2, 140)
    hairs = np.stack([roots, roots + 4 * np.column_stack([np.cos(angle), np.sin(angle)])], axis=1)
    strands = _strokes(list(hairs), rng.uniform(0.3, 1, 140), 0.2)
    return np.asarray(body * (0.5 + 0.25 * weight) + strands * 0.4)


def _eye_wrinkles(rng: np.random.Generator, depth: float) -> Array:
    """Crow's feet, folds under the eye, and lines beside the nose."""
    lines = []
    for angle in np.linspace(-0.9, 0.45, rng.integers(3, 7)):
        start, length = np.array([13.5 + rng.uniform(0, 4), 5 * angle]), rng.uniform(8, 20)
        end = start + length * np.array([np.cos(angle), np.sin(angle + rng.normal(0, 0.1))])
        lines.append(_arc(rng, (start[0], start[1]), (end[0], end[1]), rng.uniform(-0.5, 1.2)))
    for drop in rng.uniform(3, 13, rng.integers(2, 5)):
        start_x, end_x = rng.uniform(-15, -6), rng.uniform(8, 24)
        lines.append(_arc(rng, (start_x, -2 - 0.6 * drop), (end_x, -2 - drop * rng.uniform(0.6, 1.1)), -3.5))
    for _ in range(rng.integers(1, 4)):
        lines.append(_arc(rng, (-14, rng.uniform(-3, 2)), (rng.uniform(-26, -19), rng.uniform(-10, 6)), 0.3))
    for rise in rng.uniform(0, 7, rng.integers(0, 3)):
        lines.append(_arc(rng, (-13, rise), (rng.uniform(8, 19), rise - 1), rng.uniform(-1.5, 3)))
    lines.append(_arc(rng, (rng.uniform(-27, -23), 8), (rng.uniform(-27, -22), 25), 0))
    strengths = rng.uniform(0.35, 1, len(lines))
    fine, broad = _strokes(lines, strengths, 0.3), _strokes(lines, strengths, rng.uniform(0.6, 1.1), 2)
    return np.asarray(depth * (0.55 * fine + 0.6 * broad) * np.clip(0.85 + 0.25 * _noise(rng, 5), 0, 1.2))


def paint_skin(look: Look, seam_m: Array) -> tuple[Array, Array]:
    """Two four-channel maps. `seam_m` is the line in which the shut lids meet.

    Pigments: brow, liner, eye shadow, beard. Relief: lines at rest, lines of a squeeze, the open lid's fold, shade.
    """
    rng = np.random.default_rng(look.seed)
    seam_x, seam_y = seam_m.T * 1000
    wing = rng.uniform(0, 6) * look.liner
    above = _Y - np.interp(_X, [*seam_x, seam_x[-1] + 8], [*seam_y, seam_y[-1] + 3]).astype(np.float32)
    along_lid = smoothstep(seam_x[0] - 1.5, seam_x[0] + 4, _X) * smoothstep(1.5 + wing, -1, _X - seam_x[-1])
    upper_mm, lower_mm = 1.3 + 2.2 * look.liner, 0.3 + look.liner * rng.uniform(0, 2.2)
    liner = smoothstep(upper_mm, 0.3 * upper_mm, above) * smoothstep(-lower_mm, 0.3, above) * along_lid
    eye_shadow = _blob(rng.uniform(0, 6), rng.uniform(1, 5), 16, rng.uniform(6, 10))
    eye_shadow *= 1 - rng.uniform(0.4, 1) * smoothstep(0.5, -1.5, above)
    jaw = smoothstep(-4, 8, -62 + 0.75 * np.maximum(_X, -2) - _Y) + 1.3 * _blob(-28, -54, 24, 5.5)
    beard = look.beard * np.minimum(jaw, 1) * (0.8 + 0.12 * _noise(rng, 0.8))
    pigments = [
        _brow(rng, look.brow_weight),
        liner * min(1, 0.5 + 0.7 * look.liner),
        np.minimum(1.5 * eye_shadow, 1) * look.eye_shadow,
        beard,
    ]

    forehead = [_arc(rng, (-45, y), (rng.uniform(5, 22), y - 1), 1.5) for y in (30, 37, 44)]
    at_rest = _eye_wrinkles(rng, 0.1 + 0.6 * look.wrinkles)
    at_rest += _strokes(forehead, rng.uniform(0.1, 0.35, 3) * look.wrinkles, 0.6, 2)
    fold_mm = rng.uniform(3, 6.5)
    fold = _strokes([_arc(rng, (-13, 0.5 * fold_mm), (16, 0.4 * fold_mm), fold_mm)], rng.uniform(0.2, 1, 1), 0.55, 2)
    hollows = _blob(-14, rng.uniform(-2, 5), 6, 10) + rng.uniform(0.2, 1) * _blob(-3, -11, 13, 4)
    hollows += rng.uniform(0.2, 1) * _blob(0, 6, 18, 8)
    mottle = (0.012 + 0.03 * look.wrinkles) * (_noise(rng, 9) + 0.6 * _noise(rng, 2.5) + 0.7 * _noise(rng, 0.8))
    # Real lids meet in a soft valley, which a squeeze deepens and draws out toward the temple.
    hollows += rng.uniform(0, 1.6) * np.exp(-((above / rng.uniform(1.5, 4)) ** 2)) * along_lid
    valley = np.exp(-(((above - 0.5) / rng.uniform(1, 3)) ** 2)) * _blob(3, -3, rng.uniform(13, 22), 9)
    squeezed = _eye_wrinkles(rng, rng.uniform(0.3, 1.1)) + rng.uniform(0.2, 0.9) * valley
    squeezed += rng.uniform(0, 0.4) * _blob(2, -rng.uniform(9, 14), 16, 2.5)
    furrows = [_embossed(lines) for lines in (at_rest, squeezed, fold)]
    return _channels(pigments), _channels([*furrows, 0.2 + 0.5 * look.eye_rings * hollows + mottle])


def _embossed(furrows: Array) -> Array:
    """Adds the lit lower slope of each furrow. Plain skin is 0.2, which leaves room for that."""
    return np.asarray(0.2 + 0.8 * (1.2 * furrows - 0.35 * np.roll(furrows, -3, axis=0)))


def _channels(layers: list[Array]) -> Array:
    return np.dstack([(np.clip(layer, 0, 1) * 255).astype(np.uint8) for layer in layers])
