"""Who a head is: everything that stays the same from frame to frame."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from samples.renderer.head.pose import Colour
from samples.renderer.head.surface import Array

HairStyle = Literal["bald", "crop", "swept", "curls", "bob", "long", "bun"]
HAIR_STYLES: tuple[HairStyle, ...] = get_args(HairStyle)

ANCESTRIES = ("african", "asian", "caucasian")
# MakeHuman's sliders, as (name, low end, high end, spread). `*` stands for both sides of the face.
SLIDERS = (
    ("eyes/*-eye-bag", "decr", "incr", 0.5),
    ("eyes/*-eye-corner1", "down", "up", 0.3),
    ("eyes/*-eye-corner2", "down", "up", 0.3),
    ("eyes/*-eye-epicanthus", "in", "out", 0.4),
    ("eyes/*-eye-eyefold", "down", "up", 0.5),
    ("eyes/*-eye-eyefold", "concave", "convex", 0.5),
    ("eyes/*-eye-scale", "decr", "incr", 0.3),
    ("eyes/*-eye-trans", "in", "out", 0.25),
    ("eyebrows/eyebrows-trans", "down", "up", 0.35),
    ("eyebrows/eyebrows-trans", "backward", "forward", 0.4),
    ("cheek/*-cheek-bones", "decr", "incr", 0.35),
    ("cheek/*-cheek-volume", "decr", "incr", 0.3),
    ("nose/nose-scale-depth", "decr", "incr", 0.3),
    ("nose/nose-scale-horiz", "decr", "incr", 0.3),
    ("nose/nose-greek", "decr", "incr", 0.35),
    ("mouth/mouth-scale-horiz", "decr", "incr", 0.25),
    ("chin/chin-width", "decr", "incr", 0.3),
    ("head/head-fat", "decr", "incr", 0.3),
)
_SKIN_TONES = np.array([(0.33, 0.21, 0.16), (0.56, 0.38, 0.28), (0.8, 0.61, 0.48), (0.93, 0.76, 0.67)])
_HAIR = ((0.1, 0.08, 0.08), (0.2, 0.13, 0.1), (0.36, 0.23, 0.14), (0.55, 0.27, 0.13), (0.74, 0.59, 0.36))
_GREY_HAIR = (0.68, 0.67, 0.66)
_IRISES = ((0.17, 0.1, 0.07), (0.33, 0.2, 0.11), (0.42, 0.36, 0.2), (0.33, 0.44, 0.33), (0.4, 0.53, 0.65))
_FRAMES = ((0.08, 0.08, 0.09), (0.3, 0.16, 0.1), (0.7, 0.62, 0.45), (0.5, 0.12, 0.15), (0.72, 0.73, 0.76))


@dataclass(frozen=True)
class Look:
    """Amounts run from 0 to 1. Change one with `dataclasses.replace`."""

    shape: tuple[tuple[str, float], ...] = ()  # MakeHuman targets and their weights
    seed: int = 0  # fixes the fine detail: where each wrinkle, freckle and lock of hair lies
    skin: Colour = (0.85, 0.66, 0.55)
    shine: float = 0.3
    wrinkles: float = 0.2
    lips: Colour = (0.75, 0.45, 0.42)
    beard: float = 0.0
    hair: Colour = (0.2, 0.13, 0.1)
    hair_style: HairStyle = "swept"
    fringe: float = 0.0  # at 0.6 it reaches the brows, at 1 it hangs over the eyes
    brow_weight: float = 0.6
    iris: Colour = (0.33, 0.2, 0.11)
    sclera: Colour = (0.9, 0.87, 0.84)
    eye_opening: tuple[float, float] = (1.0, 1.0)  # left and right, as a share of the usual 10 mm between the lids
    lid_arch: float = 0.4  # a squeezed, shut eye sags at 0, is flat at about 0.4, and arches at 1
    hood: float = 0.2  # skin that hangs over the upper lid
    eye_rings: float = 0.2
    lashes: float = 0.5
    liner: float = 0.2
    eye_shadow: float = 0.0
    eye_shadow_colour: Colour = (0.4, 0.28, 0.28)
    glasses: Colour | None = None  # the colour of the frame
    shirt: Colour = (0.25, 0.35, 0.55)


def as_colour(values: Array) -> Colour:
    red, green, blue = np.clip(values, 0, 1).tolist()
    return red, green, blue


def _random_shape(rng: np.random.Generator, ancestry: Array, female: bool, age: float) -> tuple[tuple[str, float], ...]:
    sex = "female" if female else "male"
    shape = [
        (f"macrodetails/{name}-{sex}-{stage}", float(share * weight))
        for name, share in zip(ANCESTRIES, ancestry, strict=True)
        for stage, weight in (("young", 1 - age), ("old", age))
    ]
    for name, low, high, spread in SLIDERS:
        amount = float(np.clip(rng.normal(0, spread), -1, 1))
        shape.append((f"{name}-{high if amount > 0 else low}", abs(amount)))
    return tuple(shape)


def random_look(rng: np.random.Generator, female: bool | None = None) -> Look:
    """An adult of any ancestry, age and skin tone, with ordinary eyes. One in four wears glasses."""
    female = bool(rng.random() < 0.5) if female is None else female
    ancestry, age = rng.dirichlet((0.4, 0.4, 0.5)), rng.beta(1, 2.2)
    tone = np.clip(ancestry @ (0.5, 2.3, 2.8) + rng.normal(0, 0.3), 0, 3)
    skin = np.array([np.interp(tone, range(4), channel) for channel in _SKIN_TONES.T])
    fair = ancestry[2] > 0.5
    styles: tuple[HairStyle, ...] = ("bob", "long", "long", "bun") if female else ("crop", "swept", "swept")
    style = "curls" if rng.random() < 0.55 * ancestry[0] else styles[rng.integers(len(styles))]
    make_up = rng.uniform(0.2, 1) * female
    return Look(
        shape=_random_shape(rng, ancestry, female, age),
        seed=int(rng.integers(2**31)),
        skin=as_colour(skin),
        shine=rng.uniform(0.15, 0.45),
        wrinkles=age,
        lips=as_colour(skin * (0.88, 0.73 - 0.18 * make_up, 0.78 - 0.14 * make_up)),
        beard=0.0 if female else max(0.0, rng.uniform(-0.6, 0.9)),
        hair=_GREY_HAIR if age > 0.7 else _HAIR[rng.integers(5 if fair else 2)],
        hair_style=style,
        fringe=rng.uniform(0.25, 0.5) if style in ("bob", "long") and rng.random() < 0.5 else 0.0,
        brow_weight=rng.uniform(0.3, 0.6) if female else rng.uniform(0.55, 1),
        iris=_IRISES[rng.integers(5 if fair else 2)],
        eye_opening=(float(rng.uniform(0.92, 1.08) - 0.15 * ancestry[1]),) * 2,
        lid_arch=rng.uniform(0.15, 0.9),
        hood=rng.uniform(0, 0.3) + 0.3 * age,
        eye_rings=rng.uniform(0.1, 0.35),
        lashes=rng.uniform(0.25, 0.5) + 0.4 * make_up,
        liner=0.15 + 0.45 * make_up,
        eye_shadow=0.4 * make_up,
        eye_shadow_colour=as_colour(skin * (0.6, 0.5, 0.6)),
        glasses=_FRAMES[rng.integers(len(_FRAMES))] if rng.random() < 0.25 else None,
        shirt=as_colour(rng.uniform(0.15, 0.7, 3)),
    )
