"""The rules of Wink: each move is a function from one position to the next, or raises its refusal."""

from collections.abc import Collection
from dataclasses import replace

from winkcam.game import errors
from winkcam.game.errors import BrokenRule
from winkcam.game.events import FORMATS, Accuse, Leave, Name, Pass, Place, Rules, Show, Skip, Start, Verdict
from winkcam.game.position import CardState, Claim, Contradiction, Effect, Position, Showing, Standing

Hand = Collection[int] | None  # the cards that the mover was dealt, where they are known


def place(position: Position, move: Place, hand: Hand) -> Position:
    _check_turn(position, move.player)
    _check_active(position, move.card)
    if seeker := position.seeker_of(move.card):
        raise BrokenRule("{player}’s chip is already on the {card}.", seeker.colour, move.card)
    if hand and move.card in hand:
        raise BrokenRule("{player} holds the {card}, and cannot seek it.", move.player, move.card)
    seeker = replace(position.player(move.player), chip=move.card, placed_s=move.t, placed_error_s=move.error_s)
    position = position.with_player(seeker)
    return replace(position, turn=_next(position), sought=position.sought | {(move.player, move.card)})


def pass_turn(position: Position, move: Pass, hand: Hand) -> Position:
    _check_turn(position, move.player)
    if not may_pass(position) or (hand and not set(position.free_cards) <= set(hand)):
        raise BrokenRule("{player} has a card to place on, and cannot pass.", move.player)
    position = position.with_player(replace(position.player(move.player), chip=None))
    return replace(position, turn=_next(position))


def skip(position: Position, move: Skip) -> Position:
    _check_turn(position, move.player)
    return replace(position, turn=_next(position))


def leave(position: Position, move: Leave, hand: Hand) -> Position:
    _check_playing(position, move.player)
    leaver = position.player(move.player)
    if not len(set(move.cards)) == len(move.cards) == leaver.cards_in_hand:
        raise BrokenRule("To leave, {player} must lay down their whole hand, each card once.", move.player)
    for card in move.cards:
        _check_not_taken(position, card)
        if hand and card not in hand:
            raise errors.DoesNotHold(move.player, card)
    position = position.with_player(replace(leaver, cards_in_hand=0, chip=None, has_left=True))
    for card in move.cards:
        position = position.without_card(card, CardState.INACTIVE)
    return replace(position, turn=_next(position)) if position.turn == move.player else position


def may_pass(position: Position) -> bool:
    """Whether, for all that the table knows, every free card could be in the hand of the player whose turn it is."""
    return len(position.free_cards) <= position.player(position.turn).cards_in_hand


def name(position: Position, move: Name) -> Position:
    _check_turn(position, move.player)
    seeker = position.player(move.player)
    if seeker.chip is None:
        raise BrokenRule("{player}’s chip is not on a card, so there is nobody to name.", move.player)
    if move.named == move.player:
        raise BrokenRule("{player} must name another player.", move.player)
    _check_playing(position, move.named)
    return replace(position, claim=_claim(move, move.named, seeker.chip, seeker))


def accuse(position: Position, move: Accuse) -> Position:
    _check_playing(position, move.player)
    _check_playing(position, move.accused)
    if position.player(move.player).counter_cards == 0:
        raise errors.NoCounterCards(move.player)
    if move.accused == move.player:
        raise errors.AccusedSelf(move.player)
    _check_active(position, move.card)
    seeker = position.seeker_of(move.card)
    if seeker is None:
        raise BrokenRule("There is no chip on the {card}.", card=move.card)
    if seeker.colour == move.player:
        raise BrokenRule(
            "{player}’s own chip is on the {card}: name its holder on your turn instead.", move.player, move.card
        )
    if seeker.colour == move.accused:
        raise errors.AccusedSeeks(move.accused, move.card)
    claim = _claim(move, move.accused, move.card, seeker)
    return replace(position.with_gain(move.player, counter_cards=-1), claim=claim)


def show(start: Start, position: Position, move: Show) -> tuple[Position, Showing]:
    claim = position.claim
    if claim is None:
        raise BrokenRule("Nobody has been named or accused, so there is nothing to show.")
    if start.hands and move.holds != (claim.card in start.hands[claim.suspect]):
        if move.holds:
            raise errors.DoesNotHold(claim.suspect, claim.card)
        raise BrokenRule("{player} does hold the {card}.", claim.suspect, claim.card)
    contradiction = _contradiction(position, claim) if move.holds else None
    is_catch, format_ = move.holds and claim.is_accusation, FORMATS[start.format]
    showing = Showing(claim, move.holds, contradiction, is_catch and format_.point_if_cleared)
    if move.holds:
        position = position.without_card(claim.card, CardState.TAKEN).with_gain(claim.suspect, hand=-1)
        for winner in (claim.claimant, claim.claimant if claim.is_accusation else claim.suspect):
            position = position.with_gain(winner, agents=1)
    else:
        position = replace(position, denied=position.denied | {(claim.suspect, claim.card)})
        if not claim.is_accusation:
            position = position.without_card(claim.card, CardState.INACTIVE)
    is_disputable = is_catch or (claim.is_accusation and format_.accuser_may_dispute)
    return replace(position, claim=None, disputable=showing if is_disputable else None), showing


def award_bonus(position: Position, showing: Showing, verdict: Verdict) -> tuple[Position, Showing]:
    """Give the accomplice of a right naming a point if their signal was seen."""
    earned = verdict is Verdict.SEEN
    accomplice = position.player(showing.claim.suspect)
    return position.with_player(replace(accomplice, bonus=accomplice.bonus + earned)), replace(showing, bonus=earned)


def enforce(start: Start, position: Position, disputed: Showing, verdict: Verdict) -> tuple[Position, Effect]:
    """Give a dispute's verdict its effect."""
    if start.rules is Rules.BOX or verdict is Verdict.CANNOT_TELL:
        return position, Effect.NONE
    if verdict is (Verdict.CLEAR if disputed.holds else Verdict.SEEN):
        won = 2 if disputed.holds else 0
        position = position.with_gain(disputed.claim.suspect, agents=int(disputed.point_if_cleared))
        return position.with_gain(disputed.claim.claimant, agents=-won, counter_cards=1), Effect.VOID
    if position.player(disputed.loser).counter_cards == 0:
        return position, Effect.NONE
    return position.with_gain(disputed.loser, counter_cards=-1), Effect.PENALTY


def _claim(move: Name | Accuse, suspect: str, card: int, seeker: Standing) -> Claim:
    return Claim(
        move.player, suspect, card, seeker.colour, seeker.placed_s, move.t, move.error_s, seeker.placed_error_s
    )


def _next(position: Position) -> str:
    after = position.players.index(position.player(position.turn)) + 1
    return next(p.colour for p in position.players[after:] + position.players[:after] if not p.has_left)


def _check_playing(position: Position, player: str) -> None:
    if position.player(player).has_left:
        raise errors.HasLeft(player)


def _check_turn(position: Position, player: str) -> None:
    if player != position.turn:
        raise errors.NotYourTurn(position.turn)


def _check_not_taken(position: Position, card: int) -> None:
    if not 1 <= card <= len(position.crowd):
        raise BrokenRule("There is no {card} in this deck.", card=card)
    if position.crowd[card - 1] is CardState.TAKEN:
        raise BrokenRule("The {card} has left the crowd.", card=card)


def _check_active(position: Position, card: int) -> None:
    _check_not_taken(position, card)
    if position.crowd[card - 1] is CardState.INACTIVE:
        raise BrokenRule("The {card} is face down, and out of play.", card=card)


def _contradiction(position: Position, claim: Claim) -> Contradiction | None:
    if (claim.suspect, claim.card) in position.denied:
        return Contradiction.DENIED
    return Contradiction.SOUGHT if (claim.suspect, claim.card) in position.sought else None
