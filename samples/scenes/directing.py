"""Casting and stage directions that several scenes share."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from samples.renderer.actor import Actor
from samples.renderer.cameras import Selfie
from samples.renderer.head import Look, random_look
from samples.renderer.scene import Scene
from samples.renderer.tables import Table

Act = Callable[[Actor, Actor, float], None]
# Red, blue, green, yellow, purple, orange, pink, teal: everyone wears the colour of their chip.
SHIRTS = (
    (0.7, 0.17, 0.18),
    (0.17, 0.35, 0.68),
    (0.17, 0.5, 0.3),
    (0.88, 0.72, 0.2),
    (0.45, 0.26, 0.62),
    (0.88, 0.46, 0.16),
    (0.86, 0.5, 0.64),
    (0.2, 0.6, 0.64),
)


def looks(seeds: Sequence[int]) -> list[Look]:
    """One person for each seed, in seating order."""
    people = (random_look(np.random.default_rng(seed)) for seed in seeds)
    return [replace(look, shirt=shirt) for look, shirt in zip(people, SHIRTS, strict=False)]


def seat_everyone(scene: Scene, seeds: Sequence[int]) -> list[Actor]:
    return [scene.add_player(look) for look in looks(seeds)]


def propped_phones(table: Table, seed: int, size_px: tuple[int, int] = (480, 640)) -> list[Selfie]:
    """One for each seat, none of them quite square to its owner."""
    rng = np.random.default_rng(seed)
    return [Selfie.before(seat, rng.uniform(25, 40), rng.uniform(-8, 8), size_px) for seat in table.seats]


def close_phones(table: Table, places_deg: Sequence[tuple[float, float]]) -> list[Selfie]:
    """One for each seat, so far below its line of sight and to its right. Each films only its middle: small files."""
    pairs = zip(table.seats, places_deg, strict=True)
    return [replace(Selfie.before(seat, *at_deg, (300, 400)), fov_deg=44) for seat, at_deg in pairs]


def introduce_everyone(scene: Scene, each_s: float) -> None:
    """The scene opens with everyone looking at the first player, then at the second, and so on round the table."""
    for turn, target in enumerate(scene.players):
        for player in scene.players:
            start_s, end_s = turn * each_s + scene.rng.uniform(0.15, 0.45), (turn + 1) * each_s
            player.watch(None if player is target else target, start_s, end_s)
    scene.more_truth["introductions"] = each_s


def warm_everyone_up(scene: Scene, each_s: float, signals: Sequence[Act] = (Actor.wink,) * 8) -> None:
    """The scene opens with everyone signalling to the first player, then to the second, and so on round the table."""
    for turn, target in enumerate(scene.players):
        for player, signal in zip(scene.players, signals, strict=False):
            if player is not target:
                signal(player, target, turn * each_s + scene.rng.uniform(0.9, 1.2))
    scene.warm_up_turn_s = each_s


def trade_signals(
    scene: Scene,
    start_s: float,
    each: int,
    signals: Sequence[Act] = (Actor.wink,),
) -> None:
    """From then on, everyone gives `each` signals, taking the kinds in turn and the other players in a random order."""
    slot_s = (scene.seconds - 1 - start_s) / each
    for seat, player in enumerate(scene.players):
        others = [other for other in scene.players if other is not player]
        order = scene.rng.permutation(len(others))
        for turn in range(each):
            time_s = start_s + turn * slot_s + scene.rng.uniform(0, slot_s - 2.4)
            signals[(seat + turn) % len(signals)](player, others[order[turn % len(others)]], time_s)
