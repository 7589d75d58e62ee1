"""Four guests who wink as real people do. Their faces are for testing only: nothing is fitted on them."""

from dataclasses import replace

from samples.renderer.actor import EYES, WINK_STYLES
from samples.renderer.scene import Scene
from samples.renderer.tables import round_table
from samples.scenes.directing import close_phones, looks, trade_signals, warm_everyone_up

SEEDS = (701, 702, 703, 704)
STYLES = ("both_first", "both_ends", "squint", "long")
PHONES_DEG = ((26, -3), (24, 4), (28, 2), (25, -4))
TURN_S = 3.5  # The long wink fits into it.


def guests(seconds: float, seed: int, fps: int = 30) -> Scene:
    """The table with everyone seated, and nothing yet to act."""
    table = round_table(4)
    notes = f"a warm-up, then winks in these styles, by seat: {', '.join(STYLES)}"
    scene = Scene(table, close_phones(table, PHONES_DEG), seconds, seed, notes, fps)
    scene.quality_crf, scene.sensor_noise = 23, 3.0
    for seat, (look, style) in enumerate(zip(looks(SEEDS), STYLES, strict=True)):
        scene.add_player(look, replace(WINK_STYLES[style], wink_eye=EYES[seat % 2]))
    return scene


def styles() -> Scene:
    scene = guests(29, seed=35)
    warm_everyone_up(scene, TURN_S)
    trade_signals(scene, 15.5, each=3)
    return scene
