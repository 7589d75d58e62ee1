"""How the rules differ between the journal's formats. A game keeps those of the format that it began in."""

from typing import NamedTuple

from winkcam.game.events import LASTING_DOUBT, LASTING_GAP_S, SURE, Accept, Away, Leave, Poll, Skip, Vote


class Format(NamedTuple):
    lacks: tuple[type, ...]  # the kinds of line that it does not have
    has_bonus: bool  # whether a game can have the bonus rules
    point_if_cleared: bool  # a cleared player scores the card that they showed
    accuser_may_dispute: bool
    lasting_confidence: float  # a signal below this counts only in the last seconds before the accusation
    lasting_gap_s: float | None  # an older gap that is this long still prevents `clear`


_SINCE_3 = (Poll, Vote)
_SINCE_2 = (Accept, Skip, Leave, Away, *_SINCE_3)
# fmt: off
FORMATS = {
    #         lacks     bonus  point  accuser  confidence     gap
    1: Format(_SINCE_2, False, False, True,    0.0,           None),
    2: Format(_SINCE_3, True,  True,  True,    SURE,          None),
    3: Format((),       True,  True,  False,   LASTING_DOUBT, LASTING_GAP_S),
}
# fmt: on
