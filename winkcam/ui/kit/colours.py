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


class PlayerStyle(NamedTuple):
    """Colour is never the only cue: each player also has a shape and a mask."""

    hex: str
    shape: str
    mask: str


_STYLES = dict(
    zip(
        COLOURS,
        [
            PlayerStyle("#f0454f", "circle", "swoop"),
            PlayerStyle("#4a90ff", "square", "domino"),
            PlayerStyle("#45c463", "triangle", "bat"),
            PlayerStyle("#f9d835", "star", "sun"),
            PlayerStyle("#a970f5", "diamond", "butterfly"),
            PlayerStyle("#ff8f2e", "hexagon", "fox"),
            PlayerStyle("#ff92c8", "heart", "shell"),
            PlayerStyle("#2fd0cf", "cross", "owl"),
        ],
        strict=True,
    )
)
_NOBODY = PlayerStyle("#a79fba", "circle", "domino")


def player_style(colour: str) -> PlayerStyle:
    """A journal written by hand may call its players anything: they are grey."""
    return _STYLES.get(colour, _NOBODY)
