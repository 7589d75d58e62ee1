"""What a screen or a phone may ask of the controller.

A command does not say who sends it. From a phone it is that player's own; from the table it is for whoever is to act.
As JSON it is tagged by "do":

>>> msgspec.json.decode(b'{"do": "call_card", "card": 12}', type=Command)
CallCard(card=12)
"""

from typing import Annotated

import msgspec

from winkcam.game import Verdict

LONGEST_TURN_S = 600


class _Command(msgspec.Struct, frozen=True, tag_field="do", omit_defaults=True):
    pass


class BeginPlay(_Command, frozen=True, tag="begin"):
    """Start the first turn."""

    guided: bool = False


class CallCard(_Command, frozen=True, tag="call_card"):
    card: int


class PassTurn(_Command, frozen=True, tag="pass"):
    pass


class NameHolder(_Command, frozen=True, tag="name_holder"):
    player: str


class Buzz(_Command, frozen=True, tag="buzz"):
    player: str | None = None  # from the table: whose key it was, if it was anyone's


class ChooseAccuser(_Command, frozen=True, tag="choose_accuser"):
    """Say who pressed the table's shared buzzer."""

    player: str


class ChooseAccused(_Command, frozen=True, tag="choose_accused"):
    player: str


class ChooseCard(_Command, frozen=True, tag="choose_card"):
    card: int


class ChooseSeeker(_Command, frozen=True, tag="choose_seeker"):
    """Say for whom the signal was, in a referee-only session."""

    player: str


class StepBack(_Command, frozen=True, tag="back"):
    """Choose the accused again."""


class CancelBuzz(_Command, frozen=True, tag="cancel"):
    pass


class ShowCard(_Command, frozen=True, tag="show_card"):
    holds: bool


class AcceptResult(_Command, frozen=True, tag="accept"):
    pass


class DisputeResult(_Command, frozen=True, tag="dispute"):
    pass


class RevealVerdict(_Command, frozen=True, tag="reveal"):
    """Skip to the verdict of a review, or to the card of an accusation."""


class AskForVote(_Command, frozen=True, tag="ask_for_vote"):
    """The accuser does not believe a verdict of `clear`."""


class CastVote(_Command, frozen=True, tag="vote"):
    """One phone's vote, or from the table the result of a show of hands."""

    verdict: Verdict


class Overrule(_Command, frozen=True, tag="overrule"):
    """Replace the verdict of a review, or give or withdraw a wink bonus."""

    verdict: Verdict


class PlayOn(_Command, frozen=True, tag="play_on"):
    """Leave a verdict, a show of hands, or the wink cam."""


class TakeBack(_Command, frozen=True, tag="undo"):
    """Undo the last thing done, which need not be a move."""


class SkipTurn(_Command, frozen=True, tag="skip"):
    pass


class LeaveGame(_Command, frozen=True, tag="leave"):
    player: str
    cards: tuple[int, ...] | None = None  # needed with real cards


class SwapChairs(_Command, frozen=True, tag="swap_chairs"):
    """Two players now sit in each other's chairs. The turns keep their order until the next game."""

    player: str
    other: str


class ConfirmChairs(_Command, frozen=True, tag="confirm_chairs"):
    """The faces that a camera took for someone else's are the right ones."""


class EndGame(_Command, frozen=True, tag="end"):
    pass


class Pause(_Command, frozen=True, tag="pause"):
    """Stop or restart the turns and the buzzers. The referee keeps watching."""

    is_paused: bool


class SetTurnTimer(_Command, frozen=True, tag="set_turn_timer"):
    seconds: Annotated[int, msgspec.Meta(ge=1, le=LONGEST_TURN_S)] | None = None


class OpenMenu(_Command, frozen=True, tag="open_menu"):
    """Say whether the table's menu is open. If so, the turn timer waits, and the view says who is in the picture."""

    is_open: bool


HostCommand = RevealVerdict | Overrule | TakeBack | SkipTurn | Pause | EndGame
"""Those that only the table's screen and the host's phone may give."""

TableCommand = HostCommand | ChooseAccuser | LeaveGame | SwapChairs | ConfirmChairs | SetTurnTimer | OpenMenu
"""Those that no other phone may give."""

Command = (
    BeginPlay
    | CallCard
    | PassTurn
    | NameHolder
    | Buzz
    | ChooseAccused
    | ChooseCard
    | ChooseSeeker
    | StepBack
    | CancelBuzz
    | ShowCard
    | AcceptResult
    | DisputeResult
    | AskForVote
    | CastVote
    | PlayOn
    | TableCommand
)
