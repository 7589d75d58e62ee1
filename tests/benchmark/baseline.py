"""The obvious program: decode, then one refined FaceMesh per seat on its crop, every frame, in one loop.

It is handed the seats' true places, and judges nothing.
"""

import json
import sys
from pathlib import Path

import av
import mediapipe
import numpy as np

CROP_PX = 320


def main(video, truth):
    seats = json.loads(Path(truth).read_text())["seats"]
    meshes = [mediapipe.solutions.face_mesh.FaceMesh(refine_landmarks=True) for _ in seats]
    found = []
    with av.open(video) as container:
        for frame in container.decode(video=0):
            picture = frame.to_ndarray(format="rgb24")
            for seat, mesh in zip(seats, meshes, strict=True):
                left = max(round(seat["x"] * frame.width - CROP_PX / 2), 0)
                top = max(round(seat["y"] * frame.height - CROP_PX / 2), 0)
                crop = np.ascontiguousarray(picture[top : top + CROP_PX, left : left + CROP_PX])
                found.append(bool(mesh.process(crop).multi_face_landmarks))
    print(json.dumps({"found": sum(found) / len(found)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
