from dataclasses import replace

import numpy as np
from PIL import Image

from samples.renderer.head import HeadRenderer, Pose, random_light, random_look
from tests.vision.photos import path

POSES = {
    "open": Pose(),
    "shut": Pose(shut_left=1, shut_right=1),
    "left_wink": Pose(shut_left=1, squeeze_left=0.8, smile=0.3),
    "right_wink_glasses": Pose(shut_right=1, squeeze_right=0.5, shut_left=0.1),
    "far_wink_turned": Pose(yaw_deg=38, shut_left=1, squeeze_left=0.5),
    "laughing": Pose(smile=1, jaw=0.5, squeeze_left=0.4, squeeze_right=0.4),
    "hand_over_left": Pose(hand_left=1),
    "looking_right": Pose(iris_yaw_deg=25),
}

renderer, rng = HeadRenderer(), np.random.default_rng(7)
for name, pose in POSES.items():
    look = replace(random_look(rng), glasses=(0.1, 0.1, 0.1) if "glasses" in name else None)
    head = Image.fromarray(renderer.draw(look, pose, random_light(rng), size_px=500, distance_m=0.9))
    picture = Image.alpha_composite(Image.new("RGBA", head.size, (150, 160, 170)), head)
    picture.convert("RGB").crop((110, 100, 390, 420)).save(path(name), quality=85)
