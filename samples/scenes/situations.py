"""Short scenes, each of one thing that the detector must get right."""

from functools import partial

from samples.renderer.actor import Actor, Manner
from samples.renderer.cameras import LENS_HEIGHT_M, Flat, Panorama
from samples.renderer.scene import Scene
from samples.renderer.space import heading
from samples.renderer.tables import EYE_HEIGHT_M, Chair, horseshoe, oblong_table, round_table
from samples.scenes.directing import (
    Act,
    close_phones,
    introduce_everyone,
    looks,
    propped_phones,
    seat_everyone,
    trade_signals,
    warm_everyone_up,
)

STANDING_M = 0.8  # Eyes above the table.


def signals() -> Scene:
    scene = Scene(round_table(4), [Panorama((2880, 400))], 36, seed=30, notes="the other signals, amid talk and laughs")
    seat_everyone(scene, (8, 39, 26, 15))
    trade_signals(scene, 4, each=4, signals=(Actor.raise_brows, Actor.kiss, Actor.nod, Actor.double_blink))
    return scene


def own_signals() -> Scene:
    table, notes = round_table(4), "a warm-up and play, by seat with brows, a kiss, a nod and a firm double blink"
    scene = Scene(table, close_phones(table, [(25, 3), (27, -3)] * 2), 40, seed=36, notes=notes, fps=20)
    scene.quality_crf, scene.sensor_noise = 25, 3.0
    players = seat_everyone(scene, (61, 62, 63, 64))
    acts: list[Act] = [Actor.raise_brows, Actor.kiss, Actor.nod, partial(Actor.double_blink, each_s=0.45)]
    warm_everyone_up(scene, 3.5, acts)
    for seat, (player, act) in enumerate(zip(players, acts, strict=True)):
        for turn in range(4):
            act(player, players[(seat + 1 + turn % 3) % 4], 17 + 6 * turn + scene.rng.uniform(0, 2))
    return scene


def two_cameras() -> Scene:
    cameras = [
        Flat((1600, 900), 100, bearing_deg, position=(-0.35, y, LENS_HEIGHT_M))
        for bearing_deg, y in ((40, -0.3), (140, 0.3))
    ]
    table = oblong_table(2, length_m=1.3, width_m=0.85, at_ends=True)
    scene = Scene(table, cameras, 15, seed=31, notes="two webcams face across a long table, and both see one player")
    seat_everyone(scene, (31, 32, 33, 34, 35))
    trade_signals(scene, 3, each=2)
    return scene


def back_to_back() -> Scene:
    cameras = []
    for bearing_deg in (0, 90, 180, 270):
        x, y, _ = 0.04 * heading(bearing_deg)
        cameras.append(Flat((960, 540), 90, bearing_deg, position=(x, y, LENS_HEIGHT_M)))
    scene = Scene(round_table(6, 0.6), cameras, 15, seed=32, notes="four webcams back to back, in clockwise order")
    seat_everyone(scene, (41, 42, 43, 44, 45, 46))
    trade_signals(scene, 3, each=2)
    return scene


def passers() -> Scene:
    camera = Flat((1600, 900), 100, 0, position=(0, -0.36, LENS_HEIGHT_M))
    notes = "a poster; seat 3 leans, leaves and returns; meanwhile a passer-by stoops behind the empty chair"
    scene = Scene(horseshoe(4, arc_deg=120), [camera], 24, seed=33, notes=notes)
    first, second, third, leaver = (scene.add_player(look, Manner(head_share=0.45)) for look in looks((51, 52, 53, 54)))
    scene.posters[0] = looks([55])[0]

    leaver.wink(first, 3.2)
    leaver.lean(4.6, 7.4, right_m=0.13, forward_m=0.1)
    chair, out_of_view = leaver.seat, Chair(2.0, 0.3, 100)
    beside_chair = Chair(chair.x + 0.25, chair.y + 0.1, 180)
    leaver.walk(
        (8, chair, EYE_HEIGHT_M),
        (9, beside_chair, STANDING_M),
        (10.3, out_of_view, STANDING_M),
        (16.2, Chair(out_of_view.x, out_of_view.y, 260), STANDING_M),
        (17.5, Chair(beside_chair.x, beside_chair.y, 250), STANDING_M),
        (18.5, chair, EYE_HEIGHT_M),
    )
    leaver.wink(first, 21.8)

    door, behind_chair = Chair(-2.2, 0.9, 110), Chair(chair.x + 0.35, chair.y + 0.4, 220)
    scene.add_bystander(door).walk(
        (0, door, STANDING_M),
        (5, door, STANDING_M),
        (8, Chair(-0.4, 1.4, 150), STANDING_M),
        (10.5, Chair(0.8, 1.2, 170), STANDING_M),
        (11.5, behind_chair, 0.55),
        (14.5, behind_chair, 0.55),
        (16, Chair(2.2, 0.7, 110), STANDING_M),
        (24, Chair(2.2, 0.7, 110), STANDING_M),
    )
    first.wink(leaver, 4.4)
    second.wink(first, 12.6)
    third.wink(leaver, 20.2)
    return scene


def phones() -> Scene:
    table = round_table(4)
    notes = "a propped phone each; introductions, then seat 2 winks at seat 0, and seat 0 back"
    scene = Scene(table, propped_phones(table, seed=34), 13, seed=34, notes=notes)
    scene.quality_crf = 28
    first, _, third, _ = seat_everyone(scene, (8, 39, 26, 15))
    introduce_everyone(scene, 2)
    third.wink(first, 9.6)
    first.wink(third, 11.2)
    return scene
