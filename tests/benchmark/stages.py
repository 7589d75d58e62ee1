"""Where `detect` spends its processor time, in milliseconds a frame."""

import json
import sys
import time
from collections import Counter
from functools import wraps

from winkcam.capture.layout import Layout, Lens
from winkcam.vision import detect
from winkcam.vision.faces import tracker
from winkcam.vision.faces.camera_motion import CameraMotion
from winkcam.vision.faces.closing_model import OpenEyes
from winkcam.vision.faces.eye_model import EyeModel
from winkcam.vision.faces.mesh import FaceDetector, FaceMesh
from winkcam.vision.faces.tracker import FaceTracker

STAGES = {
    "cut portraits": (tracker, "cut_grey"),
    "look for new faces": (FaceDetector, "find"),
    "watch for a move of the camera": (CameraMotion, "follow"),
    "face mesh": (FaceMesh, "fit"),
    "eye model": (EyeModel, "read"),
    "closing model": (OpenEyes, "compare"),
    "judge signals": (detect, "judge"),
}


def timed(function, spent):
    @wraps(function)
    def measured(*args, **kwargs):
        began = time.thread_time()
        try:
            return function(*args, **kwargs)
        finally:
            spent.append(time.thread_time() - began)

    return measured


def decoding_s(video):
    began = time.process_time()
    with detect.VideoFile(detect.Path(video)) as file:
        frames = sum(1 for _ in file)
    return time.process_time() - began, frames


def main(video, *options):
    given = dict(zip(options[::2], options[1::2], strict=True))
    lens = Lens(Layout(given.get("--layout", "flat")), float(given.get("--fov", 0)) or None)
    FaceTracker(0, Lens()).close()
    decoded_s, frames = decoding_s(video)
    spent, sightings = {stage: [] for stage in STAGES}, Counter()
    for stage, (owner, name) in STAGES.items():
        setattr(owner, name, timed(getattr(owner, name), spent[stage]))

    def counted(self, frame, read=FaceTracker.read):
        seen = read(self, frame)
        sightings.update(read=sum(r.found for r, _ in seen), meshed=sum(r.mesh_age_s == 0 for r, _ in seen))
        return seen

    FaceTracker.read = counted
    began = time.process_time()
    seats = detect.detect([video], lens).seats
    total_s = time.process_time() - began
    seconds = {"decode": decoded_s} | {stage: sum(times) for stage, times in spent.items()}
    seconds |= {"tracking and the rest": total_s - sum(seconds.values()), "all": total_s}
    shares = {name: number / frames / len(seats) for name, number in sightings.items()}
    print(json.dumps({"ms": {stage: 1000 * s / frames for stage, s in seconds.items()}, **shares}))


if __name__ == "__main__":
    main(*sys.argv[1:])
