"""`python -m tests.accuracy`: the figures on the project's own rendered scenes."""

from tests.accuracy.footage import calibrated_play, rendered
from tests.accuracy.tally import tally

COLUMNS = ("winks", "found", "false calls", "wrongly cleared", "target first", "innocent", "innocent clear")


def row(name, cells):
    print(
        f"| {name:<18} |", " | ".join(f"{cell:>{len(title)}}" for cell, title in zip(cells, COLUMNS, strict=True)), "|"
    )


row("scene", COLUMNS)
for scene in ("two_cameras", "back_to_back", "passers", "play"):
    row(scene, map(tally(rendered(scene)).__getitem__, COLUMNS))
row("play, calibrated", map(tally(rendered("play"), calibrated_play()).__getitem__, COLUMNS))
