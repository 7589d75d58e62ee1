"""One person's acting: a script calls these methods, and each leaves its mark on the curves of a face."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

import numpy as np

from samples.renderer.curves import pulse
from samples.renderer.head import Look
from samples.renderer.space import Floats, heading
from samples.renderer.tables import Chair

Eye = Literal["left", "right"]
EYES: tuple[Eye, Eye] = ("left", "right")
AIM_S = 0.7  # People find their target's eyes before they signal.
OTHER_EYE_JOINS_S = 0.3  # About a blink: how long the other eye is shut too, in a wink that begins or ends so.


@dataclass(frozen=True)
class Manner:
    """A person's habits."""

    head_share: float = 0.6  # Of a turn; the eyes take the rest.
    wink_eye: Eye = "left"
    other_eye_shut: float = 0.1  # During a wink.
    wink_squeeze: float = 0.7
    wink_s: float = 0.45
    blinks_per_min: float = 15
    both_shut_first: bool = False  # Both eyes shut, and then the other opens.
    both_shut_last: bool = False  # The other eye shuts too, and then both open.


# Ways in which real people wink.
WINK_STYLES = {
    "both_first": Manner(other_eye_shut=0.15, wink_s=0.8, both_shut_first=True),
    "both_ends": Manner(other_eye_shut=0.2, wink_s=1.15, both_shut_first=True, both_shut_last=True),
    "squint": Manner(other_eye_shut=0.35, wink_squeeze=0.9, wink_s=0.7),
    "flick": Manner(wink_squeeze=0.4, wink_s=0.26),
    "long": Manner(wink_s=1.9),
}


def random_manner(rng: np.random.Generator) -> Manner:
    return Manner(
        head_share=rng.uniform(0.5, 0.7),
        wink_eye=EYES[rng.integers(2)],
        other_eye_shut=rng.uniform(0, 0.25),
        wink_squeeze=rng.uniform(0.5, 0.9),
        wink_s=rng.uniform(0.36, 0.55),
        blinks_per_min=rng.uniform(11, 19),
    )


@dataclass(frozen=True)
class TrueSignal:
    """The truth about one signal."""

    kind: str
    start_s: float
    end_s: float
    target: "Actor"


@dataclass(frozen=True)
class LookAt:
    start_s: float
    point: Floats | None  # None is straight ahead, whichever way the body faces.
    head_share: float


class Actor:
    def __init__(self, look: Look, manner: Manner, seat: Chair, times_s: Floats, rng: np.random.Generator) -> None:
        self.look, self.manner, self.seat, self.times_s, self.rng = look, manner, seat, times_s, rng
        self.face: dict[str, Floats] = defaultdict(lambda: np.zeros_like(times_s))  # By the names of `Pose`'s fields.
        self.nod_deg = np.zeros_like(times_s)
        self.turn_deg = np.zeros_like(times_s)  # Of the whole body, from the way that the seat faces.
        self.position = np.tile(seat.eyes, (len(times_s), 1))
        self.glances: list[LookAt] = []
        self.signals: list[TrueSignal] = []
        self.away: list[tuple[float, float]] = []
        self.eye_covered: list[tuple[float, float]] = []
        self._busy: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def is_free(self, part: Literal["gaze", "lids", "mouth"], start_s: float, end_s: float) -> bool:
        """Whether the script leaves that part of the face to improvisation for all of that time."""
        return all(end_s <= begin_s or finish_s <= start_s for begin_s, finish_s in self._busy[part])

    def keep_a_straight_face(self, start_s: float, end_s: float) -> None:
        """No improvised talk or laughter."""
        self._busy["mouth"].append((start_s, end_s))

    def stare(self, start_s: float, end_s: float) -> None:
        """No improvised blinks."""
        self._busy["lids"].append((start_s, end_s))

    def watch(self, at: "Actor | Floats | None", start_s: float, end_s: float, head_share: float | None = None) -> None:
        point = at.seat.eyes if isinstance(at, Actor) else at
        share = self.manner.head_share + self.rng.normal(0, 0.04) if head_share is None else head_share
        self.glances.append(LookAt(start_s, point, share))
        self._busy["gaze"].append((start_s, end_s))

    def look_ahead(self, start_s: float, end_s: float) -> None:
        self.watch(None, start_s, end_s)

    def read_cards(self, start_s: float, end_s: float) -> None:
        self.watch(self.seat.on_table(self.rng.uniform(0.4, 0.5)), start_s, end_s, self.rng.uniform(0.45, 0.6))

    def blink(self, start_s: float, length_s: float = 0.22) -> None:
        """Half of all blinks are lopsided: one lid is late, and stops short."""
        lazy_eye = EYES[self.rng.integers(2)] if self.rng.random() < 0.5 else None
        for eye in EYES:
            late_s, depth = (self.rng.uniform(0, 0.025), self.rng.uniform(0.78, 0.95)) if eye == lazy_eye else (0, 1)
            self._move(f"shut_{eye}", depth, start_s + late_s, start_s + length_s, 0.07, 0.11)
        self.stare(start_s - 0.8, start_s + length_s + 0.8)

    def talk(self, start_s: float, end_s: float) -> None:
        syllable_s = start_s
        while (next_s := syllable_s + self.rng.uniform(0.16, 0.3)) < end_s:
            self._move("jaw", self.rng.uniform(0.1, 0.35), syllable_s, next_s, 0.08, 0.08)
            syllable_s = next_s
        self.keep_a_straight_face(start_s, end_s)

    def smile(self, start_s: float, end_s: float, width: float = 0.7) -> None:
        self._move("smile", width, start_s, end_s, 0.3, 0.4)
        self.keep_a_straight_face(start_s, end_s)

    def laugh(self, start_s: float, length_s: float = 1.8) -> None:
        """Both eyes narrow, which a detector must not take for a wink."""
        end_s = start_s + length_s
        self.smile(start_s, end_s + 0.3, 0.95)
        self._move("jaw", 0.3, start_s + 0.1, end_s, 0.2, 0.3)
        for eye in EYES:
            self._move(f"squeeze_{eye}", self.rng.uniform(0.12, 0.2), start_s, end_s, 0.3, 0.4)
            self._move(f"shut_{eye}", self.rng.uniform(0.2, 0.3), start_s, end_s, 0.3, 0.4)
        self.nod_deg += 5 * pulse(self.times_s, start_s, end_s, 0.3, 0.4)

    def cover_eye(self, eye: Eye, start_s: float, end_s: float) -> None:
        self._move(f"hand_{eye}", 1, start_s, end_s, 0.45, 0.45)
        self.eye_covered.append((start_s, end_s))

    def wink(self, at: "Actor", start_s: float) -> None:
        manner = self.manner
        end_s = start_s + manner.wink_s * self.rng.uniform(0.85, 1.15)
        for eye in EYES:
            depth = 1 if eye == manner.wink_eye else manner.other_eye_shut * self.rng.uniform(0.85, 1.15)
            self._move(f"shut_{eye}", depth, start_s, end_s, 0.09, 0.13)
            self._move(f"squeeze_{eye}", depth * manner.wink_squeeze, start_s, end_s, 0.12, 0.15)
            if manner.both_shut_first:
                self._move(f"shut_{eye}", 1, start_s, start_s + OTHER_EYE_JOINS_S, 0.09, 0.13)
            if manner.both_shut_last:
                self._move(f"shut_{eye}", 1, end_s - OTHER_EYE_JOINS_S, end_s, 0.09, 0.13)
        self._move("smile", self.rng.uniform(0.5, 0.75), start_s - 0.1, end_s + 0.5, 0.2, 0.3)
        self._signal(TrueSignal("wink", start_s, end_s, at))

    def raise_brows(self, at: "Actor", start_s: float) -> None:
        end_s = start_s + self.rng.uniform(0.55, 0.9)
        self._move("brows", self.rng.uniform(0.8, 1), start_s, end_s, 0.15, 0.2)
        self._signal(TrueSignal("brows", start_s, end_s, at))

    def kiss(self, at: "Actor", start_s: float) -> None:
        end_s = start_s + self.rng.uniform(0.7, 1.0)
        self._move("pucker", self.rng.uniform(0.8, 1), start_s, end_s, 0.2, 0.2)
        self._signal(TrueSignal("kiss", start_s, end_s, at))

    def nod(self, at: "Actor", start_s: float) -> None:
        length_s = self.rng.uniform(0.55, 0.8)
        dip = pulse(self.times_s, start_s, start_s + length_s, length_s / 2, length_s / 2)
        self.nod_deg -= self.rng.uniform(10, 15) * dip
        self._signal(TrueSignal("nod", start_s, start_s + length_s, at))

    def double_blink(self, at: "Actor", start_s: float, each_s: float = 0.25) -> None:
        second_s = start_s + self.rng.uniform(0.34, 0.48) + (each_s - 0.25)
        self.blink(start_s, each_s)
        self.blink(second_s, each_s)
        self._signal(TrueSignal("double_blink", start_s, second_s + each_s, at))

    def lean(self, start_s: float, end_s: float, right_m: float = 0, forward_m: float = 0) -> None:
        shift = heading(self.seat.facing_deg + 90) * right_m + heading(self.seat.facing_deg) * forward_m
        self.position += pulse(self.times_s, start_s, end_s, 0.7, 0.7)[:, None] * shift

    def walk(self, *waypoints: tuple[float, Chair, float]) -> None:
        """Passes each (time, place and facing, height of the eyes above the table), and stays at the last."""
        stops_s = [time_s for time_s, _, _ in waypoints]
        facings_deg = np.unwrap([self.seat.facing_deg, *(place.facing_deg for _, place, _ in waypoints)], period=360)
        walking = self.times_s >= stops_s[0]
        for axis, stops in enumerate(zip(*((place.x, place.y, z) for _, place, z in waypoints), strict=True)):
            self.position[walking, axis] = np.interp(self.times_s[walking], stops_s, stops)
        self.turn_deg[walking] = np.interp(self.times_s[walking], stops_s, facings_deg[1:] - facings_deg[0])
        self.look_ahead(stops_s[0], stops_s[-1])
        self.away.append((stops_s[0], stops_s[-1]))

    def _move(self, part: str, amount: float, start_s: float, end_s: float, rise_s: float, fall_s: float) -> None:
        self.face[part] = np.maximum(self.face[part], amount * pulse(self.times_s, start_s, end_s, rise_s, fall_s))

    def _signal(self, signal: TrueSignal) -> None:
        self.watch(signal.target, signal.start_s - AIM_S, signal.end_s + 0.4)
        self.stare(signal.start_s - 0.4, signal.end_s + 0.4)
        self.keep_a_straight_face(signal.start_s - 0.4, signal.end_s + 0.4)
        self.signals.append(signal)
