"""Dealing the hands, for a game without real cards."""

import random
from dataclasses import replace

from winkcam.store.plan import TablePlan


def deal(plan: TablePlan, rng: random.Random | None = None) -> TablePlan:
    """Return the plan with new secret hands. A referee-only session has none."""
    if plan.referee_only:
        return plan
    start = plan.start()
    deck = (rng or random.SystemRandom()).sample(range(1, start.deck_size + 1), start.deck_size)
    each = start.hand_size
    hands = {colour: tuple(sorted(deck[n * each : (n + 1) * each])) for n, colour in enumerate(start.players)}
    return replace(plan, hands=hands)
