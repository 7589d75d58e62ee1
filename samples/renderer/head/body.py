"""The skin of head and shoulders: cut from the whole figure, shaped to a look, and moved into an expression."""

from collections.abc import Iterable

import numpy as np

from samples.renderer.head import assets
from samples.renderer.head.lids import Eye, LidPose, Lids
from samples.renderer.head.look import Look
from samples.renderer.head.pose import Pose
from samples.renderer.head.surface import Array, edges, point_normals, smoothstep

_EYES_AHEAD_OF_PIVOT_M = 0.085
_LOWEST_M = -0.37
_TEETH = ("helper-upper-teeth", "helper-lower-teeth")
_BALLS = ("helper-l-eye", "helper-r-eye")

# The face units that each field of a pose drives. `{}` is the side.
_SQUEEZE = {"eyeSquint{}": 0.8, "cheekSquint{}": 0.75, "browDown{}": 0.7, "noseSneer{}": 0.2, "mouthSmile{}": 0.2}
_SMILE = {"mouthSmile{}": 0.85, "cheekSquint{}": 0.35, "mouthUpperUp{}": 0.4, "mouthLowerDown{}": 0.15}
_BROWS = {"browOuterUp{}": 1.5, "browInnerUp": 0.6}


class Body:
    """What all looks share."""

    def __init__(self) -> None:
        mesh = assets.base_mesh()
        whole = mesh.points - _pivot(mesh.centre(_BALLS[0]))
        quads = np.concatenate([mesh.quads[group] for group in ("body", *_TEETH)])
        quads = quads[whole[quads, 1].min(axis=1) > _LOWEST_M]
        balls = [np.unique(mesh.quads[group]) for group in _BALLS]
        self._kept = np.unique(np.concatenate([quads.ravel(), *balls]))
        self._targets: dict[str, Array] = {}
        self._balls = [np.searchsorted(self._kept, ball) for ball in balls]
        self.base, self.quads = whole[self._kept], np.searchsorted(self._kept, quads)
        self.lids = [Lids(self.base, self.quads, ball, side) for ball, side in zip(self._balls, (1, -1), strict=True)]

        x, y, z = self.base.T
        self.turn = smoothstep(-0.15, -0.085, y + 0.55 * z.clip(max=0.1) * smoothstep(-0.17, -0.13, y))
        from_eye = np.column_stack([abs(x), y, z]) - self.base[self._balls[0]].mean(axis=0)
        over_lid = np.exp(-(((from_eye[:, :2] - (0.006, 0.012)) / (0.014, 0.0035)) ** 2).sum(axis=1))
        over_lid[(from_eye[:, 2] < 0) | np.isin(self._kept, balls)] = 0
        self._hood = np.outer(over_lid, (0, -0.004, 0.002))
        self._collar = -0.142 - 0.42 * (z + 0.02) + 6 * x.clip(-0.06, 0.06) ** 2 - 0.012 - y
        self._collar = np.where(self.turn > 0.8, -0.02, np.maximum(self._collar, -0.02))

        shut = self.base.copy()
        # Skin is painted as seen from the front with the eyes shut, when the lids are unfolded.
        left, _ = (lids.place(shut, self.base, LidPose(shut=1)) for lids in self.lids)
        self.seam = (left.upper_rim - left.centre)[:, :2]
        teeth = np.isin(self._kept, [mesh.quads[group] for group in _TEETH])
        lining = np.isin(np.arange(len(x)), np.concatenate([lids.lining for lids in self.lids]))
        inside = np.maximum(assets.mask("inside-mouth")[self._kept], 0.25 * lining)
        shade = np.where(teeth, smoothstep(0.06, 0.1, z), self._openness(shut))
        behind_face = (y > 0.018) | ((y > -0.09) & (z < 0.07))
        self.skull = np.flatnonzero(behind_face & (inside < 0.01) & (assets.mask("ears")[self._kept] < 0.01))
        self.paint = np.column_stack([abs(shut[:, 0]), shut[:, 1], self._collar, shade])
        self.parts = np.column_stack([assets.mask("lips")[self._kept], inside, teeth, self.turn])

    def _openness(self, points: Array) -> Array:
        """Less than 1 in hollows, which less of the room's light reaches."""
        start, end = edges(self.quads).T
        count = np.maximum(np.bincount(start, minlength=len(points)), 1)
        smooth = points
        for _ in range(25):
            smooth = np.stack([np.bincount(start, axis[end], len(points)) / count for axis in smooth.T], axis=1)
        depth_m = np.einsum("ij,ij->i", smooth - points, point_normals(points, self.quads))
        return 1 - 0.45 * smoothstep(-0.001, 0.006, depth_m)

    def _morph(self, points: Array, weights: Iterable[tuple[str, float]]) -> Array:
        points = points.copy()
        for name, weight in weights:
            if weight:
                if name not in self._targets:
                    self._targets[name] = assets.target(name)[self._kept]
                points += np.float32(weight) * self._targets[name]
        return points

    def shaped(self, look: Look) -> Array:
        points = self._morph(self.base, look.shape)
        points -= _pivot(points[self._balls[0]].mean(axis=0))
        points += look.hood * self._hood
        # The figure stands with its arms out; bring them down to its sides.
        x = points[:, 0]
        points[:, 0] = np.where(abs(x) > 0.16, np.sign(x) * (0.16 + 0.075 * np.tanh((abs(x) - 0.16) / 0.075)), x)
        points += point_normals(points, self.quads) * 0.004 * smoothstep(-0.004, 0.004, self._collar)[:, None]
        return points

    def posed(self, rest: Array, look: Look, pose: Pose) -> tuple[Array, list[Eye]]:
        """The points of a shaped head in an expression, not yet turned, and its left and right eye."""
        weights = [("jawOpen", 0.55 * pose.jaw), ("mouthPucker", pose.pucker), ("mouthFunnel", 0.25 * pose.pucker)]
        weights += [("mouthSmileLeft", 0.15), ("mouthSmileRight", 0.15)]  # the mesh at rest looks glum
        for side, squeeze in (("Left", pose.squeeze_left), ("Right", pose.squeeze_right)):
            for units, amount in ((_SQUEEZE, squeeze), (_SMILE, pose.smile), (_BROWS, pose.brows)):
                weights += [(name.format(side), weight * amount) for name, weight in units.items()]
        points = self._morph(rest, weights)
        points += look.hood * np.where(rest[:, :1] > 0, pose.squeeze_left, pose.squeeze_right) * self._hood
        eyes = []
        sides = (pose.shut_left, pose.squeeze_left), (pose.shut_right, pose.squeeze_right)
        for lids, opening, (shut, squeeze) in zip(self.lids, look.eye_opening, sides, strict=True):
            lid_pose = LidPose(
                opening=opening * (1 + 0.1 * pose.brows - 0.1 * squeeze),
                shut=shut,
                lift=0.24 * squeeze + 0.2 * pose.smile,
                meeting=0.04 + 0.15 * look.lid_arch + squeeze * (0.75 * look.lid_arch - 0.1),
                gaze_pitch_deg=pose.iris_pitch_deg,
            )
            eyes.append(lids.place(points, rest, lid_pose))
        return points, eyes


def _pivot(eye_centre: Array) -> Array:
    return np.array([0, eye_centre[1], eye_centre[2] - _EYES_AHEAD_OF_PIVOT_M], np.float32)
