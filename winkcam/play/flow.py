"""Where a game has got to between its moves, and which commands are legal there. All of it is public."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from winkcam.game import (
    Accuse,
    Claim,
    IllegalMove,
    Name,
    Pass,
    Place,
    PublicRuling,
    PublicView,
    Showing,
    Verdict,
    errors,
    rules,
)
from winkcam.game.rules import Hand
from winkcam.play import commands as do
from winkcam.play.commands import Command
from winkcam.play.health import HealthNotice, NoticeKind


class Phase(StrEnum):
    DEAL = "deal"
    TURN = "turn"
    WATCHING = "watching"  # referee only, between buzzes
    RACE = "race"  # a buzzer is in, and an earlier one may be on its way
    CHOOSE_ACCUSER = "choose_accuser"
    CHOOSE_ACCUSED = "choose_accused"
    CHOOSE_CARD = "choose_card"
    CHOOSE_SEEKER = "choose_seeker"  # referee only
    SHOW = "show"
    REVEAL = "reveal"  # the game is about to settle the claim by itself
    ACCEPT_OR_DISPUTE = "accept_or_dispute"
    REVIEW = "review"  # until the verdict is stamped
    VERDICT = "verdict"
    VOTE = "vote"
    PAUSED = "paused"
    LAST_WINK = "last_wink"  # the wink cam of the move that ended the game
    OVER = "over"


class Cue(StrEnum):
    """What follows a call, while play goes on."""

    GLANCE = "glance"  # every phone shows its owner whether the card is theirs
    EYES_UP = "eyes_up"


class NotNow(IllegalMove):
    wording = "That cannot be done just now."


class NotYours(IllegalMove):
    wording = "That is up to {player}."


class TableOnly(IllegalMove):
    wording = "That can only be done on the table’s screen."


class NoSuchPlayer(IllegalMove):
    wording = "That player is not in this game."


class MovedOn(IllegalMove):
    wording = "The game has moved on. Look again."


class BuzzedLate(IllegalMove):
    wording = "Another buzzer was first."


class BuzzExpired(IllegalMove):
    wording = "That buzz arrived too late to count."


class Paused(IllegalMove):
    wording = "The game is paused."


class NothingToAccuse(IllegalMove):
    wording = "An accusation needs the chip of a third player on a card."


class DecideFirst(IllegalMove):
    wording = "First {player} must accept or dispute."


class CallInPrivate(IllegalMove):
    wording = "{player} calls a card on their phone, or with “Call a card” while the others look away."


class EndIsFinal(IllegalMove):
    wording = "The winks have been shown, so the game cannot be reopened."


class ChoosePlayerFirst(IllegalMove):
    wording = "Choose a player first."


@dataclass(frozen=True, slots=True)
class OpenAccusation:
    """An accusation that is being entered. It stays out of the journal until it is complete."""

    pressed_s: float
    accuser: str | None
    accused: str | None = None
    is_racing: bool = False
    error_s: float = 0.0
    """How far `pressed_s` may be off, either way."""
    is_from_phone: bool = False


@dataclass(frozen=True, slots=True)
class OpenReview:
    accused: str
    seeker: str
    accuser: str | None
    ruling: PublicRuling | None = None  # once it is stamped
    grounds: str = ""
    is_scored: bool = False  # the score has moved, a moment after the stamp
    may_ask: bool = False  # the accuser can ask for a vote
    votes: tuple[tuple[str, Verdict], ...] | None = None  # while the table votes
    was_voted: bool = False

    @property
    def parties(self) -> tuple[str, str | None]:
        return self.accused, self.accuser

    @property
    def tally(self) -> tuple[int, int]:
        """The votes so far for `seen`, and for `clear`."""
        verdicts = [verdict for _, verdict in self.votes or ()]
        return verdicts.count(Verdict.SEEN), verdicts.count(Verdict.CLEAR)


@dataclass(frozen=True, slots=True)
class Flow:
    game: PublicView  # during a review, from before the verdict until it is scored
    names: Mapping[str, str]
    is_dealing: bool = False
    is_first_game: bool = False  # of the evening, so it is guided unless the table says otherwise
    has_hands: bool = False  # winkcam dealt them
    remote: frozenset[str] = frozenset()  # the seats with a phone that is in touch
    away: frozenset[str] = frozenset()  # those whose phone is not
    host: str | None = None  # whose phone may act for the table
    is_paused: bool = False
    is_revealing: bool = False
    is_revealed: bool = False  # the game has been over for long enough that its awards and highlights may be shown
    is_final: bool = False  # they give winks away, so its end cannot be undone
    may_dispute: bool = True  # the accusation that was just settled, if there is one
    accusation: OpenAccusation | None = None
    review: OpenReview | None = None
    wink_cam: Claim | None = None  # the table's screen replays its signal, while play goes on
    has_clip: bool = False
    cue: Cue | None = None
    guided_turn: int | None = None  # how many turns of a guided round have been taken
    turn_timer_s: int | None = None
    seconds_left: int | None = None
    notices: tuple[HealthNotice, ...] = ()
    filmed: tuple[str, ...] = ()  # the players who have a camera
    cameras_off: frozenset[str] = frozenset()  # those of them who have switched it off
    unseen: tuple[str, ...] = ()  # those of them whose eyes have not been readable for a good while
    in_picture: tuple[str, ...] = ()

    @property
    def phase(self) -> Phase:
        if review := self.review:
            return Phase.REVIEW if not review.ruling else Phase.VERDICT if review.votes is None else Phase.VOTE
        if self.offer:
            return Phase.ACCEPT_OR_DISPUTE
        if self.game.over:
            return Phase.LAST_WINK if self.wink_cam else Phase.OVER
        if self.game.position.claim:
            return Phase.REVEAL if self.is_revealing else Phase.SHOW
        if self.is_paused:
            return Phase.PAUSED
        if self.accusation:
            return self._entering(self.accusation)
        return Phase.DEAL if self.is_dealing else Phase.WATCHING if self.game.referee_only else Phase.TURN

    @property
    def offer(self) -> Showing | None:
        """The accusation whose loser must now accept or dispute."""
        return self.game.position.disputable if self.may_dispute else None

    @property
    def call(self) -> Place | None:
        """The last move, if it was a call that phones are shown."""
        move = self.game.last_move
        return move if isinstance(move, Place) and self.has_hands and self.remote else None

    @property
    def bonus(self) -> bool | None:
        """Whether the last move earned the wink bonus. None if it was not at stake."""
        return self.game.outcome.bonus if isinstance(self.game.outcome, Showing) else None

    @property
    def winners(self) -> tuple[str, ...]:
        """The winners to show, once the last wink cam is over."""
        return self.game.credited_winners if self.phase is Phase.OVER else ()

    @property
    def actor(self) -> str | None:
        """Whom the game waits for."""
        position = self.game.position
        if self.review:
            return self.review.accused
        if self.offer:
            return self.offer.loser
        if position.claim:
            return position.claim.suspect
        if self.accusation:
            return None if self.accusation.is_racing else self.accusation.accuser
        return position.turn if self.phase in (Phase.DEAL, Phase.TURN) else None

    @property
    def has_phone_each(self) -> bool:
        """Whether nobody needs the laptop to play."""
        return self.remote.issuperset(self.game.position.playing)

    @property
    def asker(self) -> str | None:
        """The accuser, while they may ask for a vote on their phone."""
        review = self.review
        return (
            review.accuser if review and review.is_scored and review.may_ask and review.accuser in self.remote else None
        )

    @property
    def voters(self) -> tuple[str, ...]:
        """All but the two parties, during a vote by phone. If any of them has no phone, it is by a show of hands."""
        if not self.review or self.review.votes is None:
            return ()
        others = tuple(colour for colour in self.game.position.playing if colour not in self.review.parties)
        return others if (self.remote | self.away).issuperset(others) else ()

    @property
    def awaited(self) -> tuple[str, ...]:
        """The voters who have not voted."""
        votes = dict(self.review.votes or ()) if self.review else {}
        return tuple(colour for colour in self.voters if colour not in votes)

    @property
    def doubted(self) -> tuple[str, ...]:
        """The players in whose chair a camera sees someone else."""
        return tuple(notice.player for notice in self.notices if notice.player and notice.kind is NoticeKind.CHAIR)

    def accusable(self, *parties: str | None) -> tuple[int, ...]:
        """Return the cards under the chips of third players."""
        return tuple(p.chip for p in self.game.position.players if p.chip and p.colour not in parties)

    def _entering(self, accusation: OpenAccusation) -> Phase:
        if accusation.is_racing:
            return Phase.RACE
        if self.game.referee_only:
            return Phase.CHOOSE_SEEKER if accusation.accused else Phase.CHOOSE_ACCUSED
        if accusation.accuser is None:
            return Phase.CHOOSE_ACCUSER
        return Phase.CHOOSE_CARD if accusation.accused else Phase.CHOOSE_ACCUSED


_ENTERING = {Phase.CHOOSE_ACCUSER, Phase.CHOOSE_ACCUSED, Phase.CHOOSE_CARD, Phase.CHOOSE_SEEKER}
BETWEEN_MOVES = {Phase.TURN, Phase.WATCHING, Phase.PAUSED}
IN_REVIEW = {Phase.REVIEW, Phase.VERDICT, Phase.VOTE}
_PHASES: dict[type, set[Phase]] = {
    do.BeginPlay: {Phase.DEAL},
    do.CallCard: {Phase.TURN},
    do.PassTurn: {Phase.TURN},
    do.NameHolder: {Phase.TURN},
    do.Buzz: {Phase.TURN, Phase.WATCHING, Phase.RACE},
    do.ChooseAccuser: {Phase.CHOOSE_ACCUSER},
    do.ChooseAccused: {Phase.CHOOSE_ACCUSED},
    do.ChooseCard: {Phase.CHOOSE_CARD},
    do.ChooseSeeker: {Phase.CHOOSE_SEEKER},
    do.StepBack: {Phase.CHOOSE_CARD, Phase.CHOOSE_SEEKER},
    do.CancelBuzz: _ENTERING,
    do.ShowCard: {Phase.SHOW},
    do.AcceptResult: {Phase.ACCEPT_OR_DISPUTE},
    do.DisputeResult: {Phase.ACCEPT_OR_DISPUTE},
    do.RevealVerdict: {Phase.REVIEW, Phase.REVEAL},
    do.AskForVote: {Phase.VERDICT},
    do.CastVote: {Phase.VOTE},
    do.Overrule: {Phase.VERDICT, Phase.TURN, Phase.LAST_WINK, Phase.OVER},
    do.PlayOn: {Phase.VERDICT, Phase.VOTE, Phase.TURN, Phase.LAST_WINK},
    do.TakeBack: set(Phase) - {Phase.DEAL, Phase.RACE, Phase.REVEAL, Phase.REVIEW, Phase.PAUSED},
    do.SkipTurn: {Phase.TURN},
    do.LeaveGame: {Phase.TURN, Phase.PAUSED},
    do.SwapChairs: BETWEEN_MOVES,
    do.ConfirmChairs: BETWEEN_MOVES,
    do.Pause: BETWEEN_MOVES,
    do.EndGame: {*BETWEEN_MOVES, Phase.SHOW, Phase.ACCEPT_OR_DISPUTE, *_ENTERING},
    do.SetTurnTimer: set(Phase),
    do.OpenMenu: set(Phase),
}


def check(flow: Flow, command: Command, sender: str | None, hand: Hand = None) -> None:
    """Raise the reason why this sender, a player or with None the table, may not give this command now."""
    for player in (sender, getattr(command, "player", None), getattr(command, "other", None)):
        if player is not None and player not in flow.names:
            raise NoSuchPlayer
    if sender == flow.host and _hosts(flow) and isinstance(command, do.HostCommand | do.PlayOn | do.BeginPlay):
        sender = None
    if sender and isinstance(command, do.TableCommand):
        raise TableOnly
    if flow.phase not in _PHASES[type(command)]:
        raise _out_of_phase(flow, command)
    _check_secrets(flow, command, sender)
    if isinstance(command, do.TableCommand | do.PlayOn | do.CastVote | do.AskForVote):
        if not _is_open(flow, command, sender):
            raise NotNow
    elif sender and sender != flow.actor and not isinstance(command, do.Buzz):
        if flow.actor is None:
            raise TableOnly
        raise (errors.NotYourTurn if flow.phase is Phase.TURN else NotYours)(flow.actor)
    _check_rules(flow, command, sender, hand)


def _hosts(flow: Flow) -> bool:
    """Return whether the host's phone acts for the table: not in its own dispute, nor to reopen a game that is over."""
    return flow.phase is not Phase.OVER and not (flow.review and flow.host in flow.review.parties)


def _check_secrets(flow: Flow, command: Command, sender: str | None) -> None:
    if flow.is_final and isinstance(command, do.TakeBack | do.Overrule):
        raise EndIsFinal
    # Every card gets the same answer, since refusing only some would show the table that they are in the hand.
    if flow.has_hands and sender is None and isinstance(command, do.CallCard | do.PassTurn):
        raise CallInPrivate(flow.game.position.turn)


def legal_commands(flow: Flow, sender: str | None, hand: Hand = None) -> list[Command]:
    """Return all that `check` allows, but for the table's settings and chairs. The table's never depend on a hand."""
    legal = []
    for command in _candidates(flow, sender):
        try:
            check(flow, command, sender, hand)
        except IllegalMove:
            continue
        legal.append(command)
    return legal


def _candidates(flow: Flow, sender: str | None) -> Iterator[Command]:
    position, phase = flow.game.position, flow.phase
    yield from (do.BeginPlay(), do.BeginPlay(guided=True))
    if phase is Phase.TURN and sender in (None, position.turn):
        yield from map(do.CallCard, position.free_cards)
    yield from map(do.ChooseCard, sorted(flow.accusable()))
    for player in position.playing:
        if flow.accusation:
            yield from (do.ChooseAccuser(player), do.ChooseAccused(player), do.ChooseSeeker(player))
        else:
            yield from (do.NameHolder(player), do.LeaveGame(player))
    yield from (do.PassTurn(), do.Buzz(), do.StepBack(), do.CancelBuzz(), do.ShowCard(True), do.ShowCard(False))
    yield from (do.AcceptResult(), do.DisputeResult(), do.RevealVerdict(), do.AskForVote())
    yield from (do.CastVote(Verdict.SEEN), do.CastVote(Verdict.CLEAR))
    yield from map(do.Overrule, Verdict)
    yield from (do.PlayOn(), do.TakeBack(), do.SkipTurn(), do.Pause(not flow.is_paused), do.EndGame())


def _out_of_phase(flow: Flow, command: Command) -> IllegalMove:
    if flow.review or flow.is_revealing:
        return NotNow()
    if flow.is_paused:
        return Paused()
    if flow.offer:
        return DecideFirst(flow.offer.loser)
    if claim := flow.game.position.claim:
        return errors.ShowFirst(claim.suspect, claim.card)
    if flow.accusation and isinstance(command, do.Buzz):
        return BuzzedLate()
    if flow.accusation and isinstance(command, do.ChooseCard):
        return ChoosePlayerFirst()
    return errors.GameOver() if flow.game.over else NotNow()


def _is_open(flow: Flow, command: Command, sender: str | None) -> bool:
    """Return whether a command that is not simply the actor's may be given."""
    if review := flow.review:
        return _is_open_in_review(flow, review, command, sender)
    match command:
        case do.PlayOn():
            return flow.wink_cam is not None and sender is None
        case do.RevealVerdict():  # Nothing shortens the wait for the wink bonus.
            return flow.game.position.claim is not None and flow.game.position.claim.is_accusation
        case do.Overrule():
            return flow.bonus is not None and command.verdict is (Verdict.CLEAR if flow.bonus else Verdict.SEEN)
        case do.TakeBack():
            return flow.accusation is not None or flow.game.last_move is not None
        case do.SkipTurn() | do.LeaveGame() | do.SetTurnTimer():
            return not flow.game.referee_only
        case do.SwapChairs():
            return command.player != command.other
        case do.EndGame():
            return not flow.game.over
    return True


def _is_open_in_review(flow: Flow, review: OpenReview, command: Command, sender: str | None) -> bool:
    if isinstance(command, do.SetTurnTimer | do.OpenMenu):
        return True
    if isinstance(command, do.RevealVerdict):
        return flow.has_clip  # Nothing shortens the wait for a verdict without pictures.
    if not review.is_scored or command == do.CastVote(Verdict.CANNOT_TELL):
        return False
    # Either party may sit at the laptop, so it cannot cut short what the phones are deciding.
    if flow.voters:
        return isinstance(command, do.CastVote) and sender in flow.awaited
    if flow.asker:
        return isinstance(command, do.AskForVote | do.PlayOn) and sender == flow.asker
    match command:
        case do.AskForVote():
            return review.may_ask and sender is None
        case do.Overrule():
            return not review.was_voted and review.ruling is not None and command.verdict is not review.ruling.verdict
        case do.PlayOn() if sender:
            return sender in review.parties and review.votes is None and not review.may_ask
    return sender is None


def _check_rules(flow: Flow, command: Command, sender: str | None, hand: Hand) -> None:
    position = flow.game.position
    accuser, accused = (flow.accusation.accuser, flow.accusation.accused) if flow.accusation else (None, None)
    match command:
        case do.CallCard():
            rules.place(position, Place(0, position.turn, command.card), hand)
        case do.PassTurn():
            rules.pass_turn(position, Pass(0, position.turn), hand)
        case do.NameHolder():
            rules.name(position, Name(0, position.turn, command.player))
        case do.Buzz() | do.ChooseAccuser() if not flow.game.referee_only:
            _check_accuser(flow, sender or command.player)
        case do.ChooseAccused() if not flow.game.referee_only:
            _check_accused(flow, accuser, command.player)
        case do.ChooseCard() if accuser and accused:
            rules.accuse(position, Accuse(0, accuser, accused, command.card))
        case do.ChooseSeeker() if command.player == accused:
            raise errors.ReviewedSelf(command.player)


def _check_accuser(flow: Flow, accuser: str | None) -> None:
    position = flow.game.position
    if accuser and accuser not in position.playing:
        raise errors.HasLeft(accuser)
    if accuser and position.player(accuser).counter_cards == 0:
        raise errors.NoCounterCards(accuser)
    if not flow.accusable(accuser):
        raise NothingToAccuse


def _check_accused(flow: Flow, accuser: str | None, accused: str) -> None:
    if accused == accuser:
        raise errors.AccusedSelf(accused)
    if accused not in flow.game.position.playing:
        raise errors.HasLeft(accused)
    if not flow.accusable(accuser, accused):
        raise errors.AccusedSeeks(accused, flow.game.position.player(accused).chip)
