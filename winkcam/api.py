"""What other programs may rely on: the detector and the rules, speaking the same JSON as the commands.

Everything else in the package is private, and may change in any release.
"""

import warnings
from collections.abc import Iterable
from os import PathLike
from typing import Any

from winkcam import game
from winkcam.errors import InputError
from winkcam.store.journal_line import event_from_json

__all__ = ["InputError", "detect", "result"]


def detect(
    *videos: str | PathLike[str],
    layout: str = "flat",
    fov: float | None = None,
    signal: str = "wink",
    introductions: float | None = None,
    warm_up: float | None = None,
) -> list[dict[str, Any]]:
    """The objects that `winkcam detect --json` prints. A truncated video gives what it holds, with a warning."""
    from winkcam.capture.layout import FOV_RANGE_DEG, Layout, Lens  # Here, so that the rules load no OpenCV.
    from winkcam.vision import detect as vision

    if layout not in list(Layout):
        raise InputError(layout, f"is not one of the layouts {', '.join(Layout)}")
    if fov is not None and not FOV_RANGE_DEG[0] <= fov <= FOV_RANGE_DEG[1]:
        raise InputError("fov", "must be from {:g} to {:g} degrees".format(*FOV_RANGE_DEG))
    lens = Lens(Layout(layout), fov)
    detection = vision.detect(videos, lens, signal, introductions_s=introductions, warm_up_s=warm_up)
    for warning in detection.warnings:
        warnings.warn(warning, stacklevel=2)
    return list(detection.as_objects())


def result(journal: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """What `winkcam replay --json` prints for a journal with these lines. An illegal one raises an `InputError`."""
    played = None
    for number, line in enumerate(journal, start=1):
        try:
            if event := event_from_json(line, played.start.format if played else game.FORMAT):
                played = played.apply(event) if played else game.Game.begin(event)
        except game.GameError as error:
            raise InputError("journal", str(error), number) from None
    if played is None:
        raise InputError("journal", 'is empty; a journal begins with a "start" line')
    return game.result(played)
