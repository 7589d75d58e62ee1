"""Acting and staging, with a plain square in place of the drawn head, so that no OpenGL is needed."""

import json

import numpy as np
import pytest

pytest.importorskip("moderngl", reason="the `render` extra is not installed")

from samples.__main__ import FOOTAGE, SCENES
from samples.renderer.actor import WINK_STYLES, Manner
from samples.renderer.cameras import Panorama
from samples.renderer.head import Look
from samples.renderer.room import Backdrop
from samples.renderer.scene import Scene
from samples.renderer.shot import CameraRenderer
from samples.renderer.tables import Chair, round_table
from samples.renderer.truth import truth_of

CAMERA = Panorama((720, 120))
LENS = np.array(CAMERA.position)


class Squares:
    def __init__(self):
        self.drawn = 0

    def draw(self, look, pose, light, size_px, distance_m):
        self.drawn += 1
        drawing, middle = np.zeros((size_px, size_px, 4), np.uint8), slice(size_px * 3 // 8, size_px * 5 // 8)
        drawing[middle, middle] = 255
        return drawing


def table_of(players, seconds=6):
    scene = Scene(round_table(players), [CAMERA], seconds, seed=0, notes="")
    return scene, [scene.add_player(Look(), Manner()) for _ in range(players)]


def shot_of(scene, cast, heads):
    nothing = Backdrop(np.zeros((120, 720, 3), np.uint8), np.zeros((120, 720), np.uint8))
    return CameraRenderer(CAMERA, nothing, cast, scene.light, heads)


@pytest.mark.parametrize("name", [name for name, (_, kept_in) in SCENES.items() if kept_in])
def test_kept_footage_is_what_its_script_makes_today(name):
    kept = json.loads((FOOTAGE / f"{name}.json").read_text(encoding="utf-8"))
    scene = SCENES[name][0]()
    assert json.loads(json.dumps(truth_of(scene, scene.perform(), kept["videos"]))) == kept


@pytest.mark.parametrize("target", range(1, 8))
def test_head_and_eyes_together_point_at_the_target(target):
    scene, players = table_of(8)
    players[0].wink(players[target], 3)
    pose = scene.perform()[0].pose(round(3.2 * scene.fps), LENS)
    # From the centre of a round table, a seat that far round lies 90° less half of it from the lens.
    assert pose.yaw_deg + pose.iris_yaw_deg == pytest.approx(90 - 45 * target / 2, abs=1.5)
    assert (pose.shut_left, pose.shut_right) == pytest.approx((1, 0.1))


@pytest.mark.parametrize(
    ("style", "both_shut"), [("both_first", 1), ("both_ends", 2), ("squint", 0), ("flick", 0), ("long", 0)]
)
def test_every_style_holds_one_eye_shut_with_the_other_open_however_often_both_shut(style, both_shut):
    scene, (other,) = Scene(round_table(4), [CAMERA], 6, seed=0, notes=""), table_of(1)[1]
    player = scene.add_player(Look(), WINK_STYLES[style])
    player.wink(other, 2)
    left, right = player.face["shut_left"], player.face["shut_right"]
    assert ((left > 0.95) & (right < 0.45)).any()
    assert np.count_nonzero(np.diff((right > 0.9).astype(int)) == 1) == both_shut


def test_improvised_blinks_come_at_the_persons_rate_and_are_never_winks():
    scene, (player, *_) = table_of(4, seconds=600)
    scene.perform()
    left, right = player.face["shut_left"], player.face["shut_right"]
    blinks = np.count_nonzero(np.diff((left > 0.6).astype(int)) == 1)
    assert blinks / 10 == pytest.approx(player.manner.blinks_per_min, rel=0.15)
    lopsided = np.abs(left - right) > 0.3
    assert lopsided.any()
    assert not (lopsided[:-2] & lopsided[1:-1] & lopsided[2:]).any()


def test_people_are_drawn_where_the_truth_says():
    scene, _ = table_of(4)
    cast = scene.perform()
    picture = shot_of(scene, cast, Squares()).picture(0)
    for quarter, seat in enumerate(truth_of(scene, cast, [])["seats"]):
        rows, columns = np.nonzero(picture[:, quarter * 180 : (quarter + 1) * 180, 0])
        assert (columns.mean() + quarter * 180, rows.mean()) == pytest.approx((seat["x"] * 720, seat["y"] * 120), abs=4)


def test_someone_on_the_seam_shows_at_both_edges():
    scene, _ = table_of(4)
    scene.add_bystander(Chair(0, 0.7, 180))
    picture = shot_of(scene, scene.perform(), Squares()).picture(0)
    assert picture[:, 0].any()
    assert picture[:, -1].any()


def test_a_still_head_is_drawn_once_and_yet_sways():
    scene, (player, *_) = table_of(4, seconds=2)
    player.look_ahead(-1, 3)
    player.stare(0, 3)
    player.keep_a_straight_face(0, 9)
    heads = Squares()
    shot = shot_of(scene, scene.perform()[:1], heads)
    assert not np.array_equal(shot.picture(0), shot.picture(30))
    assert heads.drawn == 1
