"""The game's look as plain data, so that the table's screen and the phones' page draw the same masks and cards.

An outline is a list of steps: a start (x y), then each a line's end (x y) or a cubic's three points. A *half* is the
right half of a symmetric figure, from the top of its centre line to the bottom.
"""

from pathlib import Path
from typing import NamedTuple

FONTS = Path(__file__).parent / "fonts"


class PlayerStyle(NamedTuple):
    """A player's colour, shape and mask, so that colour is never the only cue."""

    hex: str
    shape: str
    mask: str


PLAYER_STYLES = {
    "red": PlayerStyle("#f0454f", "circle", "swoop"),
    "blue": PlayerStyle("#4a90ff", "square", "domino"),
    "green": PlayerStyle("#45c463", "triangle", "bat"),
    "yellow": PlayerStyle("#f9d835", "star", "sun"),
    "purple": PlayerStyle("#a970f5", "diamond", "butterfly"),
    "orange": PlayerStyle("#ff8f2e", "hexagon", "fox"),
    "pink": PlayerStyle("#ff92c8", "heart", "shell"),
    "teal": PlayerStyle("#2fd0cf", "cross", "owl"),
}

MASK_HALVES = {
    "domino": "0 -24, 20 -40 62 -44 94 -26, 98 12 76 38 48 38, 26 38 16 17 0 15",
    "swoop": "0 -18, 25 -38 66 -22 102 -56, 100 2 80 38 46 36, 24 35 16 15 0 13",
    "bat": "0 -24, 9 -26 14 -36 17 -50, 34 -28 70 -32 102 -52, 90 -32 90 -14 100 4, 86 3 78 14 76 32,"
    " 62 25 50 31 42 46, 30 26 16 18 0 20",
    "sun": "0 -64, 16 -36, 38 -58, 46 -32, 76 -50, 73 -23, 100 -26, 94 16 76 38 46 38, 26 38 16 17 0 15",
    "butterfly": "0 -20, 20 -58 82 -72 98 -48, 106 -28 92 -2 80 6, 94 24 80 56 56 51, 30 46 18 19 0 15",
    "fox": "0 -28, 12 -32 24 -33 34 -32, 44 -48 58 -60 74 -64, 84 -48 86 -30 82 -14, 88 -4 94 4 102 10,"
    " 70 30 30 28 0 56",
    "shell": "0 -58, 12 -58 20 -50 22 -42, 34 -60 58 -54 58 -34, 74 -46 94 -34 86 -14, 102 -8 98 12 84 16,"
    " 76 32 62 38 46 38, 26 38 16 17 0 15",
    "owl": "0 -20, 20 -46 58 -32 88 -60, 82 -42 86 -30 90 -14, 96 22 72 42 46 40, 32 39 22 32 14 24, 0 56",
}
SHAPE_HALVES = {
    "square": "0 -38, 38 -38, 38 38, 0 38",
    "triangle": "0 -50, 48 34, 0 34",
    "diamond": "0 -52, 40 0, 0 52",
    "hexagon": "0 -48, 42 -24, 42 24, 0 48",
    "heart": "0 -22, 10 -50 48 -44 48 -12, 48 12 18 30 0 46",
    "cross": "0 -46, 16 -46, 16 -16, 46 -16, 46 16, 16 16, 16 46, 0 46",
    "star": "0 -54, 14 -19, 52 -17, 22 7, 32 44, 0 23",
    "circle": "0 -42, 23 -42 42 -23 42 0, 42 23 23 42 0 42",
}
OPEN_EYE = "20 6, 28 -14 54 -18 70 -8, 64 14 38 20 20 6"
WINKING_EYE = "22 2, 36 16 58 12 70 -6"
LASHES = ("36 11, 32 21", "50 10, 51 21", "62 3, 68 12")
COUNTER_EYE_HALF = "0 -28, 22 -28 40 -14 50 0, 40 14 22 28 0 28"

# The agent on a card. The lists' lengths share no factor, so no two agents of a deck look alike.
AGENT_COATS = ("#7d2140", "#27476e", "#2f5d50", "#5b3a80", "#8a5a22")
AGENT_SKINS = ("#f1c9a5", "#8d5a3b", "#d9a273", "#f6d9c2", "#b57b52", "#6b4229", "#e3b58a")
AGENT_HATS = (
    "0 -36, 6 -42 16 -42 19 -36, 23 -17, 30 -17 38 -17 41 -14, 30 -8 12 -8 0 -8",  # fedora
    "0 -47, 20 -47, 17 -17, 33 -19, 32 -10 14 -9 0 -9",  # top hat
    "0 -38, 14 -38 18 -26 42 -32, 38 -14 16 -16 0 -6",  # tricorne
    "0 -38, 16 -38 23 -28 23 -16, 31 -16, 31 -9 14 -9 0 -9",  # bowler
    "0 -46, 8 -46 12 -39 10 -32, 26 -28 30 -4 27 14, 22 0 20 -12 0 -19",  # hair, put up
    "0 -34, 22 -34 30 -14 30 4, 30 14 34 20 36 22, 22 26 20 14 20 -12, 0 -12",  # bob
)
AGENT_COAT = "0 34, 14 22, 24 12, 28 28, 40 31 48 38 50 56, 0 56"
AGENT_MASK = "0 -5, 8 -10 18 -8 25 -11, 25 3 18 9 10 8, 5 7 3 4 0 4"


def for_the_page() -> dict[str, object]:
    """Return the artwork for the phones' page, as `artwork.d.ts` describes it."""
    return {
        "players": {
            colour: {"hex": style.hex, "shape": SHAPE_HALVES[style.shape], "mask": MASK_HALVES[style.mask]}
            for colour, style in PLAYER_STYLES.items()
        },
        "eyes": {"open": OPEN_EYE, "winking": WINKING_EYE, "lashes": LASHES, "counter": COUNTER_EYE_HALF},
    }
