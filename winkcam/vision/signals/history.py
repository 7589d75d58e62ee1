"""What the referee has learned of one face: each eye when open, by head pose, and how the face blinks."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from winkcam.vision.reading import GUESSING, UNREADABLE, Reading
from winkcam.vision.seating import BlinkExample, EyeProfile
from winkcam.vision.signals.closure import TYPICAL_OPEN, TYPICAL_SHUT, Blinks, Closure, EyeSample, RestingLevel, Sample
from winkcam.vision.thresholds import Thresholds

_NOW_S = 0.25
"""`unsure` is averaged over about this time, so that one smeared frame or a blink makes no gap."""
_LATELY_S = 2.0
"""And over this time, for a view that stays poor."""
_FRONTAL_DEG = 25.0
"""A head that is turned further, like a hand before the face, says nothing of how the view will be afterwards."""
_TYPICAL_LID = 0.26
_POSE_CELL_DEG = 15.0
_LEARN_EVERY_S = 0.09
_MOST_LOWERED = 0.3
"""Looking down lowers the lids. The open level at one pose rises no more than this, or noise would pass for a wink."""
_SEALED = 0.5
"""From this probability that the lids meet, a frame teaches nothing of the open eye, however long that lasts."""
_NARROWEST_RANGE = 0.4
"""A floor under the distance from an eye's open level to its shut one, which closures are divided by."""
_NARROWEST_LID = 0.05
"""The same for the mesh's lids."""
_DEEPEST = 1.15
"""No closure is larger. A squeezed eye reads a little more shut than a blink."""
_STALE_LIDS = 0.25
"""The mesh's lids are out of date once the eye model's reading has moved this far."""
_CLOSING_FROM = 0.25
"""A closing lasts while either eye reads this much more shut than at rest."""
_BLINK_DEPTH = 0.35
"""An eye has taken part in a closing if it gets this far."""
_LONGEST_BLINK_S = 0.6
_BLINKS_KEPT = 20
_LEAST_EXPECTED_SHUT = 0.7
"""No profile makes the referee expect a shallower blink."""
_SHAKING = 5.0
"""A picture that changes this much is smeared, if it has lost sharpness too."""
_BLURRED = 0.6
"""The share of its usual sharpness that a smeared picture keeps at most."""
_BLUR_LINGERS_S = 0.05
_UNSEEN = EyeSample(math.nan, math.nan, math.nan)

_Pose = tuple[int, int]


class _OpenLevel:
    """One measure of one open eye: at this pose, leaning on all poses, leaning on a prior."""

    def __init__(self, prior: float, quantile: float) -> None:
        self._prior = self.overall = prior
        self._overall = RestingLevel(quantile, remembered=300)
        self._by_pose: defaultdict[_Pose, RestingLevel] = defaultdict(lambda: RestingLevel(quantile))

    def add(self, pose: _Pose, value: float) -> None:
        self._overall.add(value)
        self._by_pose[pose].add(value)
        self.overall = self._overall.level(self._prior)

    def at(self, pose: _Pose) -> float:
        return self._by_pose[pose].level(self.overall)


class _Eye:
    def __init__(self) -> None:
        self.shut_prior = self.shut = TYPICAL_SHUT
        self.closings = 0
        # Eyes are mostly open, so a quantile on the open side ignores blinks and winks.
        self.open, self._open_lid = _OpenLevel(TYPICAL_OPEN, quantile=0.35), _OpenLevel(_TYPICAL_LID, quantile=0.65)
        # Many blinks are not whole, so the deeper ones count.
        self._depths = RestingLevel(0.8, _BLINKS_KEPT, prior_weight=1.5)

    def learn_open(self, pose: _Pose, level: float, lid: float) -> None:
        self.open.add(pose, level)
        self._open_lid.add(pose, lid)

    def learn_shut(self, rise: float) -> None:
        """Learn from a brief closing how this eye reads when shut, whatever the other did."""
        if rise >= _BLINK_DEPTH:
            self.closings += 1
            self._depths.add(min(self.open.overall + rise, 1))
            self.shut = self._depths.level(self.shut_prior)

    def sample(self, pose: _Pose, level: float, lid: float) -> EyeSample:
        at_rest = min(self.open.at(pose), self.open.overall + _MOST_LOWERED)
        closure = (level - at_rest) / max(self.shut - at_rest, _NARROWEST_RANGE)
        return EyeSample(
            min(closure, _DEEPEST), level - at_rest, 1 - lid / max(self._open_lid.at(pose), _NARROWEST_LID)
        )


class FaceHistory:
    """One face in one camera. Keep it for as long as that face is followed. A time is learned from only once."""

    def __init__(self) -> None:
        self.blinks = Blinks()
        self._eyes = _Eye(), _Eye()
        self._closing: list[tuple[float, float, float]] = []
        """The time and both eyes' rises in each frame of the closing that is under way."""
        self._blink_rises = [RestingLevel(0.5, _BLINKS_KEPT, prior_weight=1) for _ in self._eyes]
        self._expected_blink = self.blinks.usual
        self._sharpness = RestingLevel(0.6, remembered=100, prior_weight=1)
        self._newest_s = self._learned_s = self._blurred_s = -math.inf
        self._known_s = 0.0
        self._levels_at_mesh = (TYPICAL_OPEN, TYPICAL_OPEN)
        self._unsure_s, self._unsure_now, self._unsure_lately = -math.inf, 0.0, 0.0

    @property
    def levels(self) -> list[tuple[float, float]]:
        """What the left and the right eye read when open and when shut."""
        return [(eye.open.overall, eye.shut) for eye in self._eyes]

    def expect(self, profile: EyeProfile) -> None:
        """Start from an earlier evening's blinks. They count as one, and within limits, so no profile hides a wink."""
        for eye, levels in zip(self._eyes, (profile.left, profile.right), strict=True):
            eye.shut_prior = min(max(levels.shut, _LEAST_EXPECTED_SHUT), TYPICAL_SHUT)
        self._expected_blink = profile.blink or self._expected_blink
        self._sum_up_blinks()

    def learn(self, reading: Reading, max_hidden: float) -> Sample:
        """Learn from a reading, and measure it. This is the one place that says whether an eye can be read."""
        r, t_s = reading, reading.t_s
        if not r.found:
            return Sample(r, Closure(t_s, math.nan, math.nan), (_UNSEEN, _UNSEEN), False, self.blinks, self._known_s)
        pose = (round(r.yaw_deg / _POSE_CELL_DEG), round(r.pitch_deg / _POSE_CELL_DEG))
        levels = (r.left_shut + r.left_closing) / 2, (r.right_shut + r.right_closing) / 2
        lids = self._current_lids(r, levels)
        left, right = self._eyes[0].sample(pose, levels[0], lids[0]), self._eyes[1].sample(pose, levels[1], lids[1])
        is_sharp = self._is_sharp(r)
        sees = is_sharp and r.left_hidden < max_hidden, is_sharp and r.right_hidden < max_hidden
        is_readable = self._is_readable(r) and all(sees)
        if t_s > self._newest_s:
            self._newest_s = t_s
            if all(sees):
                self._follow_closing(t_s, left.rise, right.rise)
            if t_s - self._learned_s >= _LEARN_EVERY_S:
                self._learned_s, self._known_s = t_s, self._known_s + _LEARN_EVERY_S
                self._sharpness.add(r.sharpness)
                for n, sealed in enumerate((r.left_sealed, r.right_sealed)):
                    if sees[n] and not sealed > _SEALED:
                        self._eyes[n].learn_open(pose, levels[n], lids[n])
        closure = Closure(t_s, _shown(left, sees[0]), _shown(right, sees[1]))
        return Sample(r, closure, (left, right), is_readable, self.blinks, self._known_s)

    def _current_lids(self, reading: Reading, levels: tuple[float, float]) -> tuple[float, float]:
        """Return the mesh's lids, or NaN if an eye has opened or closed since the mesh ran."""
        if not reading.mesh_age_s > 0:
            self._levels_at_mesh = levels
        moved = max(abs(levels[0] - self._levels_at_mesh[0]), abs(levels[1] - self._levels_at_mesh[1]))
        return (reading.left_lid, reading.right_lid) if moved < _STALE_LIDS else (math.nan, math.nan)

    def _is_sharp(self, reading: Reading) -> bool:
        if reading.change > _SHAKING and reading.sharpness < _BLURRED * self._sharpness.level(0):
            self._blurred_s = reading.t_s
        return not 0 <= reading.t_s - self._blurred_s < _BLUR_LINGERS_S

    def _is_readable(self, reading: Reading) -> bool:
        """Whether the worse eye is not unreadable just now, and has not been a matter of guessing for a while."""
        unsure = max(0.0, reading.left_unsure, reading.right_unsure)
        waited_s, self._unsure_s = abs(reading.t_s - self._unsure_s), reading.t_s
        self._unsure_now += (unsure - self._unsure_now) * min(waited_s / _NOW_S, 1)
        if abs(reading.yaw_deg) <= _FRONTAL_DEG and self._unsure_now < 2 * UNREADABLE:
            self._unsure_lately += (unsure - self._unsure_lately) * min(waited_s / _LATELY_S, 1)
        return unsure < GUESSING / 2 or (self._unsure_now < UNREADABLE and self._unsure_lately < GUESSING)

    def _follow_closing(self, t_s: float, left_rise: float, right_rise: float) -> None:
        if max(left_rise, right_rise) >= _CLOSING_FROM:
            if not self._closing or t_s - self._closing[0][0] <= _LONGEST_BLINK_S:
                self._closing.append((t_s, left_rise, right_rise))
        elif self._closing:
            (times_s, *rises), self._closing = zip(*self._closing, strict=True), []
            if t_s - times_s[0] <= _LONGEST_BLINK_S:
                self._learn_blink(rises)

    def _learn_blink(self, rises: Sequence[Sequence[float]]) -> None:
        """Learn from both eyes' rises in the frames of a brief closing."""
        deepest = [max(own) for own in rises]
        for eye, usual, own in zip(self._eyes, self._blink_rises, rises, strict=True):
            eye.learn_shut(max(own))
            if min(deepest) >= _BLINK_DEPTH:
                usual.add(
                    fmean(rise for rise, *both in zip(own, *rises, strict=True) if max(both) >= 0.7 * max(deepest))
                )
        self._sum_up_blinks()

    def _sum_up_blinks(self) -> None:
        (left, right), expected = self._blink_rises, self._expected_blink
        usual = BlinkExample(
            *(min(max(level, 0), 1) for level in (left.level(expected.left), right.level(expected.right)))
        )
        self.blinks = Blinks(usual, (self._eyes[0].closings, self._eyes[1].closings))


def _shown(eye: EyeSample, is_visible: bool) -> float:
    return min(max(eye.closure, 0.0), 1.0) if is_visible else math.nan


def eye_traces(readings: Sequence[Reading], eyes: EyeProfile | None, thresholds: Thresholds) -> list[Closure]:
    """Return the closures in a stretch of one face's readings, with its eyes learned from all of it first."""
    history, max_hidden = FaceHistory(), thresholds.sight.max_hidden
    if eyes:
        history.expect(eyes)
    for reading in readings:
        history.learn(reading, max_hidden)
    return [history.learn(reading, max_hidden).closure for reading in readings]
