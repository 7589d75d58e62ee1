"""The acting of the sample game. Its moves are in game.toml; the secrets are only here."""

import tomllib
from pathlib import Path
from typing import Any

from samples.renderer.actor import Actor, Manner
from samples.renderer.scene import Scene
from samples.renderer.tables import round_table
from samples.scenes.directing import close_phones, introduce_everyone, looks

MOVES_FILE = Path(__file__).parents[1] / "game.toml"
SEEDS = (14, 11, 30, 34)
MANNERS = (
    Manner(head_share=0.55, wink_eye="right", blinks_per_min=13),
    Manner(head_share=0.5, wink_eye="left", blinks_per_min=15),
    Manner(head_share=0.6, wink_eye="right", other_eye_shut=0.05, wink_s=0.5, blinks_per_min=14),
    Manner(head_share=0.55, wink_eye="left", other_eye_shut=0.05, wink_s=0.55, blinks_per_min=12),
)
PHONES_DEG = ((25, 4), (24, -3), (25, -3), (24, 3))  # Below each player's line of sight, and to their right.


def game() -> Scene:
    script, table = tomllib.loads(MOVES_FILE.read_text(encoding="utf-8")), round_table(4)
    scene = Scene(table, close_phones(table, PHONES_DEG), 67, seed=1, notes="the sample game")
    scene.quality_crf, scene.sensor_noise = 21, 3.0
    cast = {
        player["colour"]: scene.add_player(look, manner)
        for player, look, manner in zip(script["players"], looks(SEEDS), MANNERS, strict=True)
    }
    introduce_everyone(scene, script["introduction_s"])
    _act_secrets(*cast.values())
    _speak_moves(cast, script["moves"])
    return scene


def _act_secrets(red: Actor, blue: Actor, green: Actor, yellow: Actor) -> None:
    # The ordinary way to score: nobody else sees it.
    _exchange(green, red, 18.6)
    blue.read_cards(17.4, 19.4)
    yellow.read_cards(17.6, 20)

    # Red catches this one: seen.
    _exchange(yellow, blue, 32.8)
    red.watch(yellow, 31.5, 34.4)
    _laugh(41.0, red, yellow)

    # Blue holds Yellow's card but only looks, and blinks. Green guesses: clear.
    blue.keep_a_straight_face(20, 45)
    blue.watch(yellow, 33.8, 37.5)
    blue.watch(red, 37.5, 40)
    blue.watch(yellow, 40, 43.8)
    blue.blink(41.8)
    green.watch(blue, 40.5, 43.4)
    _laugh(49.4, blue, red)

    # Nobody can know what Yellow's eye did under the hand: cannot tell.
    yellow.watch(red, 49.8, 53.6)
    yellow.cover_eye("right", 50.4, 52.9)
    yellow.keep_a_straight_face(49, 54)
    green.watch(yellow, 50.2, 53.4)

    _exchange(yellow, green, 61.8)
    _laugh(65.7, red, blue, green, yellow)


def _exchange(winker: Actor, seeker: Actor, start_s: float) -> None:
    winker.wink(seeker, start_s)
    seeker.watch(winker, start_s - 1.2, start_s + 1)
    seeker.smile(start_s + 0.6, start_s + 2.2)


def _laugh(start_s: float, *people: Actor) -> None:
    for person in people:
        person.watch(people[people.index(person) - 1], start_s - 0.3, start_s + 2)
        person.laugh(start_s + person.rng.uniform(0, 0.4))


def _speak_moves(cast: dict[str, Actor], moves: list[dict[str, Any]]) -> None:
    """People say a move as they tap it, and the table turns to whoever is named or accused."""
    asker = asked = loser = cast["red"]
    for move in moves:
        time_s = move["t"]
        if move["type"] == "place":
            cast[move["player"]].read_cards(time_s - 1.6, time_s - 0.4)
            cast[move["player"]].talk(time_s - 0.9, time_s + 0.1)
        elif move["type"] in ("name", "accuse"):
            asker, asked = cast[move["player"]], cast[move.get("named") or move["accused"]]
            asker.talk(time_s - 0.3, time_s + 1.6)
            asked.watch(asker, time_s + 0.4, time_s + 2)
            for onlooker in cast.values():
                if onlooker is not asked:
                    onlooker.watch(asked, time_s + onlooker.rng.uniform(0, 0.8) * (onlooker is not asker), time_s + 2)
        elif move["type"] == "show":
            loser = asked if move["holds"] else asker
        elif move["type"] == "dispute":
            loser.watch(asker if loser is asked else asked, time_s - 3, time_s - 0.6)
            loser.talk(time_s - 2.7, time_s - 0.8)
