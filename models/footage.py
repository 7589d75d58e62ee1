"""Videos with a truth file beside them, read through the pipeline. samples/README.md has the truth's format."""

import json
import pickle
import re
from pathlib import Path
from typing import Any, NamedTuple

from winkcam.capture.layout import Layout, Lens
from winkcam.vision.detect import Detection, detect
from winkcam.vision.reading import Reading
from winkcam.vision.seating import Seat

_VARIANT = re.compile(r"-(dim|far|quick)$|^\w+-(?!dim$|far$|quick$)|_\d$")
"""What marks a clip as one of several of the same person."""


class Scene(NamedTuple):
    path: Path
    truth: dict[str, Any]
    detection: Detection
    readings: list[Reading]

    @property
    def person(self) -> str:
        """One name for all the clips of one person, or of one table."""
        return _VARIANT.sub("", self.path.stem)

    def true_seat(self, seat: Seat) -> int:
        """The truth's number for a seat that was found. A clip with no seats in its truth has one."""
        camera, x, y = self.detection.in_picture(seat)
        views = [
            ((view.get("x", x) - x) ** 2 + (view.get("y", y) - y) ** 2, number)
            for number, true in enumerate(self.truth.get("seats", []))
            for view in true.get("views", [true])
            if view.get("camera", 0) == camera
        ]
        return min(views, default=(0, 0))[1]


def read_scene(truth_path: Path, signal: str = "wink", videos_in: Path | None = None) -> Scene:
    truth = json.loads(truth_path.read_text())
    videos = [(videos_in or truth_path.parent) / name for name in truth.get("videos", [])]
    videos = videos or sorted(truth_path.parent.glob(f"{truth_path.stem}/*"))
    videos = videos or [path for path in truth_path.parent.glob(f"{truth_path.stem}.*") if path != truth_path]
    options = dict(zip(truth.get("options", [])[::2], truth.get("options", [])[1::2], strict=True))
    lens = Lens(Layout(options.get("--layout", "flat")), float(options.get("--fov", 0)) or None)
    readings: list[Reading] = []
    detection = detect(
        videos,
        lens,
        signal,
        introductions_s=float(options.get("--introductions", truth.get("introductions", 0))) or None,
        warm_up_s=float(options.get("--warm-up", 0)) or None,
        on_sighting=lambda each: readings.append(each.reading),
    )
    return Scene(truth_path, truth, detection, sorted(readings, key=lambda reading: reading[:3]))


def kept_scene(truth_path: Path, work: Path, signal: str = "wink") -> Scene:
    """A scene that is read only if `work` does not hold it yet."""
    kept = (
        work / f"readings-{'' if signal == 'wink' else f'{signal}-'}{truth_path.parent.name}-{truth_path.stem}.pickle"
    )
    if not kept.exists():
        work.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(read_scene(truth_path, signal)))
    scene: Scene = pickle.loads(kept.read_bytes())
    return scene
