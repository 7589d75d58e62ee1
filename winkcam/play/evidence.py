"""Vision speaks of seats, and the journal of colours."""

from collections.abc import Mapping

from winkcam import game
from winkcam.vision import evidence as vision


def journal_event(evidence: vision.Evidence, colours: Mapping[int, str], t: float) -> game.Evidence:
    """The line for evidence that became known at `t`. `colours` is by seat id."""
    t, start_s, end_s = (round(float(time_s), 3) for time_s in (t, evidence.start_s, evidence.end_s))
    player = colours[evidence.seat]
    targets = None if evidence.targets is None else tuple(colours[seat] for seat in evidence.targets)
    if isinstance(evidence, vision.Watched):
        return game.Watched(t, player, start_s, end_s, targets)
    # Rounded down, so that a doubt cannot become sure.
    confidence = int(round(evidence.confidence, 6) * 1000) / 1000
    return game.Signal(t, player, evidence.kind, start_s, end_s, confidence, targets or (), evidence.eye)
