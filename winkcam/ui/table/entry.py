"""Turns taps into moves. A move that takes several taps lives here, outside the journal, until it is complete."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

from winkcam.game import Accuse, Claim, IllegalMove, Move, Name, Place, PublicView, Review, errors, rules


class Phase(Enum):
    TURN = auto()
    WATCHING = auto()  # referee only, between calls
    CHOOSE_NAMED = auto()
    CHOOSE_ACCUSER = auto()
    CHOOSE_ACCUSED = auto()
    CHOOSE_CARD = auto()
    CHOOSE_SEEKER = auto()  # referee only
    SHOW = auto()
    ACCEPT_OR_DISPUTE = auto()
    OVER = auto()


class NothingToAccuse(IllegalMove):
    wording = "An accusation needs the chip of a third player on a card."


class DecideFirst(IllegalMove):
    wording = "First {player} must accept or dispute."


class ChoosePlayer(IllegalMove):
    wording = "Choose a player first."


class ChooseCard(IllegalMove):
    wording = "Now choose the card."


@dataclass(frozen=True, slots=True)
class Call:
    """An accusation being entered. `t` is when the first buzzer was pressed."""

    t: float
    accuser: str | None = None
    accused: str | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    """Each tap gives the next Entry, or a finished move, or raises an IllegalMove that says why not."""

    view: PublicView
    refereed: bool = True  # without a camera there is nothing to dispute with
    naming: bool = False
    call: Call | None = None
    accepted: Move | None = None  # the show whose loser chose not to dispute

    @property
    def phase(self) -> Phase:
        position = self.view.position
        if position.disputable and self.refereed and not self.just_accepted:
            return Phase.ACCEPT_OR_DISPUTE
        if self.view.over:
            return Phase.OVER
        if position.claim:
            return Phase.SHOW
        if self.call is None:
            return Phase.CHOOSE_NAMED if self.naming else Phase.WATCHING if self.view.referee_only else Phase.TURN
        if self.view.referee_only:
            return Phase.CHOOSE_SEEKER if self.call.accused else Phase.CHOOSE_ACCUSED
        if self.call.accuser is None:
            return Phase.CHOOSE_ACCUSER
        return Phase.CHOOSE_CARD if self.call.accused else Phase.CHOOSE_ACCUSED

    @property
    def just_accepted(self) -> bool:
        return self.accepted is not None and self.accepted is self.view.last_move

    @property
    def accepted_catch(self) -> Claim | None:
        """The right accusation that has just been accepted: it may be replayed."""
        showing = self.view.position.disputable
        return showing.claim if showing and showing.holds and self.just_accepted else None

    @property
    def under_way(self) -> bool:
        return self.naming or self.call is not None

    @property
    def offered_players(self) -> tuple[str, ...]:
        if not self.under_way or self.phase is Phase.CHOOSE_CARD:
            return ()
        return tuple(colour for colour in self.view.colours if _allowed(partial(self.tap_player, 0, colour)))

    @property
    def offered_cards(self) -> tuple[int, ...]:
        position = self.view.position
        if self.phase is Phase.CHOOSE_CARD and self.call:
            return self._accusable(self.call.accuser, self.call.accused)
        return position.free_cards if self.phase is Phase.TURN else ()

    def after(self, view: PublicView) -> "Entry":
        """A fresh entry for this view."""
        return Entry(view, self.refereed, accepted=self.accepted)

    def accept(self) -> "Entry":
        return replace(self, accepted=self.view.last_move)

    def step_back(self) -> "Entry":
        """Take back the last choice that is not in the journal."""
        if self.call and self.call.accused:
            return replace(self, call=replace(self.call, accused=None))
        return self.after(self.view) if self.under_way else replace(self, accepted=None)

    def begin_naming(self) -> "Entry":
        return replace(self, naming=True)

    def buzz(self, t: float, player: str | None = None) -> "Entry":
        """The first press wins: it fixes the time, and later ones change nothing. It interrupts a naming."""
        if self.call:
            return self
        self._check_in_play()
        if not self.view.referee_only:
            self._check_accuser(player)
        return replace(self, naming=False, call=Call(t, player))

    def tap_player(self, t: float, player: str) -> "Entry | Move":
        position, call = self.view.position, self.call
        if self.naming:
            rules.name(position, move := Name(t, position.turn, player))
            return move
        if call is None:
            return self.buzz(t, player)
        if self.phase is Phase.CHOOSE_ACCUSER:
            self._check_accuser(player)
            return replace(self, call=replace(call, accuser=player))
        if self.phase is Phase.CHOOSE_ACCUSED:
            if not self.view.referee_only:
                self._check_accused(call.accuser, player)
            return replace(self, call=replace(call, accused=player))
        if self.phase is Phase.CHOOSE_SEEKER and call.accused:
            if player == call.accused:
                raise errors.ReviewedSelf(player)
            return Review(call.t, call.accused, player)
        if card := position.player(player).chip:  # "Blue winked at Red": Red's card is meant
            return self.tap_card(t, card)
        raise ChooseCard

    def tap_card(self, t: float, card: int) -> "Entry | Move":
        position, call = self.view.position, self.call
        self._check_in_play()
        if call and call.accuser and call.accused:
            return Accuse(call.t, call.accuser, call.accused, card)
        if self.under_way:
            raise ChoosePlayer
        if card == position.player(position.turn).chip:
            return self.begin_naming()
        return Place(t, position.turn, card)

    def _accusable(self, accuser: str | None, accused: str | None = None) -> tuple[int, ...]:
        return tuple(p.chip for p in self.view.position.players if p.chip and p.colour not in (accuser, accused))

    def _check_in_play(self) -> None:
        position = self.view.position
        if self.phase is Phase.ACCEPT_OR_DISPUTE and position.disputable:
            raise DecideFirst(position.disputable.loser)
        if position.claim:
            raise errors.ShowFirst(position.claim.suspect, position.claim.card)
        if self.view.over:
            raise errors.GameOver

    def _check_accuser(self, player: str | None) -> None:
        if player and self.view.position.player(player).counter_cards == 0:
            raise errors.NoCounterCards(player)
        if not self._accusable(player):
            raise NothingToAccuse

    def _check_accused(self, accuser: str | None, player: str) -> None:
        if player == accuser:
            raise errors.AccusedSelf(player)
        if not self._accusable(accuser, player):
            raise errors.AccusedSeeks(player, self.view.position.player(player).chip)


def _allowed(tap: Callable[[], object]) -> bool:
    try:
        tap()
    except IllegalMove:
        return False
    return True
