"""Fills the time that a script leaves free with what people do at a table."""

from collections.abc import Sequence

import numpy as np

from samples.renderer.actor import Actor

SHORTEST_GLANCE_S = 0.9


def improvise(actor: Actor, company: Sequence[Actor]) -> None:
    _glance_about(actor, [other for other in company if other is not actor])
    _chat(actor)
    _blink(actor)


def _glance_about(actor: Actor, others: Sequence[Actor]) -> None:
    rng, time_s = actor.rng, -1.0
    while time_s < actor.times_s[-1]:
        if not actor.is_free("gaze", time_s, time_s + SHORTEST_GLANCE_S):
            time_s += 0.1
            continue
        choice = rng.random()
        if choice < 0.17:
            actor.read_cards(time_s, time_s)
        elif choice < 0.27:
            actor.watch(np.array([*rng.uniform(-0.1, 0.1, 2), 0.0]), time_s, time_s)
        else:
            actor.watch(others[rng.integers(len(others))], time_s, time_s)
        time_s += rng.uniform(1.6, 3.8)


def _chat(actor: Actor) -> None:
    rng, time_s = actor.rng, actor.rng.uniform(0, 5)
    while time_s < actor.times_s[-1]:
        end_s, choice = time_s + rng.uniform(1.4, 3.0), rng.random()
        if actor.is_free("mouth", time_s, end_s + 0.3):
            if choice < 0.35:
                actor.talk(time_s, end_s)
            elif choice < 0.8:
                actor.smile(time_s, end_s, rng.uniform(0.55, 0.85))
            else:
                actor.laugh(time_s, end_s - time_s)
        time_s = end_s + rng.uniform(2, 7)


def _blink(actor: Actor) -> None:
    rng, usual_gap_s = actor.rng, 60 / actor.manner.blinks_per_min
    time_s = rng.uniform(0.3, usual_gap_s)
    while time_s < actor.times_s[-1]:
        length_s = rng.uniform(0.19, 0.3)
        if actor.is_free("lids", time_s, time_s + length_s):
            actor.blink(time_s, length_s)
            time_s += usual_gap_s * rng.uniform(0.4, 1.6)
        else:
            time_s += 0.2
