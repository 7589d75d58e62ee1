"""Rendered photos whose names give the truth. `python -m tests.vision.photos` draws them again."""

from pathlib import Path

from winkcam.capture.photo import load_photo

FOLDER = Path(__file__).parent
EYES = {
    "open": ("open", "open"),
    "shut": ("shut", "shut"),
    "left_wink": ("shut", "open"),
    "right_wink_glasses": ("open", "shut"),
    "far_wink_turned": ("shut", "open"),
    "laughing": ("open", "open"),
    "hand_over_left": ("unseen", "open"),
    "looking_right": ("open", "open"),
}


def path(name):
    return FOLDER / f"{name}.jpg"


def photo(name):
    return load_photo(path(name))
