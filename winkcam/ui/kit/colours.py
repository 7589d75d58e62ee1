"""The palette, and what tells the eight players apart. It needs no Qt."""

from typing import NamedTuple

from winkcam.game import COLOURS, Verdict

NIGHT = "#120c1f"  # the backdrop
PANEL = "#241a3a"
RAISED = "#372a55"
LINE = "#54457a"
FELT = "#3a1530"
TEXT = "#f7f0e1"
MUTED = "#b9aed0"
GOLD = "#e9bd62"
IVORY = "#f8efd9"
INK = "#21152f"  # on ivory or gold
CRIMSON = "#c92a4b"
GOOD = "#62dba0"
WARN = "#ffb454"
BAD = "#ff7285"

VERDICT_COLOURS = {Verdict.SEEN: BAD, Verdict.CLEAR: GOOD, Verdict.CANNOT_TELL: MUTED}


class Livery(NamedTuple):
    """Colour is never the only cue: each player also has a shape and a mask."""

    hex: str
    shape: str
    mask: str


_LIVERIES = dict(
    zip(
        COLOURS,
        [
            Livery("#f0454f", "circle", "swoop"),
            Livery("#4a90ff", "square", "domino"),
            Livery("#45c463", "triangle", "bat"),
            Livery("#f9d835", "star", "sun"),
            Livery("#a970f5", "diamond", "butterfly"),
            Livery("#ff8f2e", "hexagon", "fox"),
            Livery("#ff92c8", "heart", "shell"),
            Livery("#2fd0cf", "cross", "owl"),
        ],
        strict=True,
    )
)
_NOBODY = Livery("#a79fba", "circle", "domino")


def livery(colour: str) -> Livery:
    """A journal written by hand may call its players anything: they are grey."""
    return _LIVERIES.get(colour, _NOBODY)
