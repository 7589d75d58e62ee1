"""The acting of the sample game. Its moves are in game.toml; the secrets are only here."""

import tomllib
from pathlib import Path
from typing import Any

from samples.renderer.actor import Actor, Manner
from samples.renderer.cameras import Panorama
from samples.renderer.scene import Scene
from samples.renderer.tables import round_table
from samples.scenes.directing import looks

MOVES_FILE = Path(__file__).parents[1] / "game.toml"
SEEDS = (11, 14, 30, 34, 37)
MANNERS = (
    Manner(head_share=0.55, wink_eye="right", blinks_per_min=13),
    Manner(head_share=0.65, wink_eye="left", other_eye_shut=0.3, blinks_per_min=18),
    Manner(head_share=0.6, wink_eye="right", other_eye_shut=0.2, blinks_per_min=15),
    Manner(head_share=0.62, wink_eye="left", other_eye_shut=0.05, wink_s=0.55, blinks_per_min=12),
    Manner(head_share=0.52, wink_eye="left", blinks_per_min=16),
)


def game() -> Scene:
    script = tomllib.loads(MOVES_FILE.read_text(encoding="utf-8"))
    scene = Scene(round_table(5), [Panorama((3840, 544))], 111, seed=1, notes="the sample game")
    scene.quality_crf = 23
    cast = {
        player["colour"]: scene.add_player(look, manner)
        for player, look, manner in zip(script["players"], looks(SEEDS), MANNERS, strict=True)
    }
    _act_secrets(*cast.values())
    _speak_moves(cast, script["moves"])
    return scene


def _act_secrets(red: Actor, blue: Actor, green: Actor, yellow: Actor, purple: Actor) -> None:
    _exchange(green, red, 15.6)

    # Red catches this one: seen.
    _exchange(yellow, blue, 22.4)
    red.watch(yellow, 21.0, 24.0)
    _laugh(34.6, red, blue, green)

    # Purple holds the card but only looks at Green, and blinks. Blue guesses: clear.
    purple.keep_a_straight_face(33, 43)
    purple.watch(blue, 32.8, 35.5)
    purple.watch(green, 35.5, 37.8)
    purple.read_cards(37.8, 39.8)
    purple.watch(green, 39.8, 43)
    purple.blink(41.0)
    blue.watch(purple, 39.5, 42)
    _laugh(52.0, purple, yellow)

    # Red rubs an eye while looking at Yellow, and nobody can know what it did under the hand: cannot tell.
    red.watch(yellow, 56.4, 60.4)
    red.cover_eye("right", 57.0, 59.8)
    red.keep_a_straight_face(56, 61)
    green.watch(red, 56.8, 60)
    _laugh(70.0, red, blue)

    _exchange(green, purple, 75.8)

    # Blue holds Yellow's card, and winks too late: Yellow is reading their cards.
    blue.wink(yellow, 85.0)
    yellow.read_cards(84, 86.5)
    _laugh(83.0, red, green)
    _laugh(97.6, blue, purple)
    _laugh(107.4, red, blue, green, yellow, purple)


def _exchange(winker: Actor, seeker: Actor, start_s: float) -> None:
    winker.wink(seeker, start_s)
    seeker.watch(winker, start_s - 1.2, start_s + 1)
    seeker.smile(start_s + 0.6, start_s + 2.2)


def _laugh(start_s: float, *people: Actor) -> None:
    for person in people:
        person.watch(people[people.index(person) - 1], start_s - 0.3, start_s + 2)
        person.laugh(start_s + person.rng.uniform(0, 0.4))


def _speak_moves(cast: dict[str, Actor], moves: list[dict[str, Any]]) -> None:
    """People say a move as it is entered, and the table turns to whoever must show a card."""
    asker = asked = loser = cast["red"]
    for move in moves:
        time_s = move["t"]
        if move["type"] == "place":
            cast[move["player"]].read_cards(time_s - 1.6, time_s - 0.4)
            cast[move["player"]].talk(time_s - 0.9, time_s + 0.1)
        elif move["type"] in ("name", "accuse"):
            asker, asked = cast[move["player"]], cast[move.get("named") or move["accused"]]
            asker.talk(time_s - 0.3, time_s + 1.6)
            asked.watch(asker, time_s + 0.4, time_s + 1.9)
            asked.read_cards(time_s + 1.9, time_s + 3.2)
            for onlooker in cast.values():
                if onlooker is not asked:
                    onlooker.watch(asked, time_s + onlooker.rng.uniform(0, 0.8) * (onlooker is not asker), time_s + 3)
        elif move["type"] == "show":
            loser = asked if move["holds"] else asker
        elif move["type"] == "dispute":
            loser.watch(asker if loser is asked else asked, time_s - 3.6, time_s - 0.6)
            loser.talk(time_s - 3.2, time_s - 0.8)
