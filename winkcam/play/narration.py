"""What the screens say, in print and aloud. It is made from the public flow alone, so it cannot betray a secret."""

from collections import Counter

from winkcam.game import Accept, PublicRuling, PublicView, Rules, Showing, Verdict, rules, wording
from winkcam.game.events import BOX_CARDS
from winkcam.game.wording import VERDICT_WORDS, listed, signal_words
from winkcam.play import commands as do
from winkcam.play.commands import Command
from winkcam.play.flow import Flow, OpenAccusation, OpenReview, Phase

_LABELS: dict[Command, str] = {
    do.BeginPlay(guided=True): "Guided round",
    do.PassTurn(): "Pass",
    do.StepBack(): "Back",
    do.CancelBuzz(): "Cancel",
    do.ShowCard(True): "I have it",
    do.ShowCard(False): "I do not",
    do.AcceptResult(): "Accept",
    do.DisputeResult(): "Dispute!",
    do.RevealVerdict(): "Skip ahead",
    do.ShowFootage(): "Show my ten seconds",
    do.CastVote(Verdict.SEEN): "Yes, a signal",
    do.CastVote(Verdict.CLEAR): "No signal",
    do.CountVotes(): "Count the votes",
    do.TakeBack(): "Undo",
    do.Pause(True): "Pause",
    do.Pause(False): "Play on",
    do.EndGame(): "End the game now",
}


class Narration:
    def __init__(self, flow: Flow) -> None:
        self._flow, self._game, self._position, self._phase = flow, flow.game, flow.game.position, flow.phase
        self.name_of = wording.name_in_sentences(flow.names)

    def label(self, command: Command) -> str:
        """Return the text of the command's button."""
        if command in _LABELS:
            return _LABELS[command]
        match command:
            case do.BeginPlay():
                return "Play!" if self._flow.has_hands else "All dealt: play!"
            case do.Buzz():
                return "Review!" if self._game.referee_only else "Accuse!"
            case do.Overrule() if self._flow.review:
                return f"We say: {VERDICT_WORDS[command.verdict].lower()}"
            case do.Overrule():
                return "Give the bonus" if command.verdict is Verdict.SEEN else "No bonus"
            case do.PlayOn():
                return {Phase.VOTE: "Skip the vote", Phase.VERDICT: "Play on"}.get(self._phase, "Skip the wink cam")
            case do.SkipTurn():
                return f"Skip {self.name_of(self._position.turn)}’s turn"
            case do.CallCard() | do.ChooseCard():
                return str(command.card)
        return self.name_of(getattr(command, "player", ""))

    def prompt(self) -> str:
        """Say who is to act, and what they can do."""
        flow, position, name_of = self._flow, self._position, self.name_of
        if (review := flow.review) and self._phase is Phase.VOTE:
            return f"Vote! Did {name_of(review.accused)} signal {name_of(review.seeker)} in any way?"
        if review:
            return wording.ask(review.accused, review.seeker, self._game.signal_of(review.accused), name_of)
        if flow.offer:
            return f"{name_of(flow.offer.loser)}: accept, or dispute?"
        if position.ending:
            return wording.ENDING_WORDS[position.ending]
        if (claim := position.claim) and flow.is_revealing:
            return (
                f"Does {name_of(claim.suspect)} have the {claim.card}?"
                if claim.is_accusation
                else "Did the camera see it?"
            )
        if flow.is_paused:
            return "Take a break."
        if claim:
            return f"{name_of(claim.suspect)}, show us: do you have the {claim.card}?"
        if flow.accusation:
            return self._accusing(flow.accusation)
        if self._game.referee_only:
            return "The referee is watching. Saw something? Press a buzzer."
        if flow.is_dealing:
            return f"A new game. {name_of(position.turn)} goes first."
        name, chip = name_of(position.turn), position.player(position.turn).chip
        placing = "call a card" if position.free_cards else "pass"
        if position.free_cards and rules.may_pass(position):
            placing += " (or pass, if you hold them all)"
        return f"{name}: name who has the {chip}, or {placing}" if chip else f"{name}: {placing}"

    def news(self) -> str:
        """Say what the last move did, unless a page says so already."""
        game, outcome, name_of = self._game, self._game.outcome, self.name_of
        if self._phase not in (Phase.TURN, Phase.WATCHING, Phase.LAST_WINK, Phase.OVER):
            return ""
        if isinstance(outcome, Showing):
            no_bonus = " No bonus this time." if outcome.bonus is False else ""
            unfilmed = f" No camera sees {name_of(outcome.claim.suspect)}: no dispute."
            is_unfilmed = game.position.disputable and game.has(Accept)
            return wording.describe_showing(outcome, name_of) + (unfilmed if is_unfilmed else no_bonus)
        if isinstance(outcome, PublicRuling):
            about = "" if outcome.disputed else f"{name_of(outcome.accused)} to {name_of(outcome.seeker)}: "
            return about + self._ruled(outcome)
        return wording.describe_move(game.last_move, name_of) if game.last_move and not game.over else ""

    def page(self) -> tuple[str, list[str]]:
        """Return the title and lines of what takes the crowd's place, if anything does."""
        flow, name_of = self._flow, self.name_of
        if flow.review:
            return self._review_page(flow.review)
        if showing := flow.offer:
            lines = [wording.describe_showing(showing, name_of), self._plea(showing), _stakes(self._game, showing)]
            if showing.holds:
                lines.append("Dispute, and the table will see your last ten seconds, uncut, and vote.")
            return "Caught!" if showing.holds else "Wrong!", lines
        if self._phase is Phase.PAUSED:
            return "Paused", ["No turns and no buzzers until play goes on."]
        if flow.winners:
            return wording.describe_win(flow.winners, name_of), []
        if claim := self._position.claim:
            claimant, suspect = name_of(claim.claimant), name_of(claim.suspect)
            whose = f"{name_of(claim.seeker)}’s" if claim.is_accusation else "my"
            title = f"{claimant} accuses!" if claim.is_accusation else f"{claimant} names {suspect}"
            return title, [f"“{suspect} is {whose} accomplice, and has the {claim.card}!”"]
        return self._deal_page() if self._phase is Phase.DEAL else ("", [])

    def announcement(self) -> str:
        """Return what is said aloud, for those who are looking at each other."""
        flow, phase = self._flow, self._phase
        title, lines = self.page()
        if phase in (Phase.DEAL, Phase.RACE, Phase.WATCHING, Phase.CHOOSE_CARD, Phase.CHOOSE_SEEKER, Phase.LAST_WINK):
            return ""
        if phase is Phase.TURN:
            return f"{self.news()} {self.tip() or self.name_of(self._position.turn) + '’s turn.'}".strip()
        if phase is Phase.ACCEPT_OR_DISPUTE:
            return f"{title} {lines[0]} {self.prompt()}"
        if phase is Phase.VERDICT and flow.review and flow.review.ruling:
            return self._ruled(flow.review.ruling)
        if phase is Phase.OVER:
            return f"{self.news()} {title}".strip()
        return f"{title}. {self.prompt()}" if phase in (Phase.VOTE, Phase.PAUSED) else self.prompt()

    def phone_note(self, colour: str) -> str:
        """Tell a player where to look, or what they lose while no camera sees them."""
        flow = self._flow
        bonus = ", and earn no wink bonus" if self._game.rules is Rules.BONUS else ""
        if flow.has_clip and self._phase is not Phase.VERDICT:
            return "Watch the big screen!"
        if colour in flow.cameras_off or (colour not in flow.filmed and self._phase is Phase.DEAL):
            return f"Without a camera you cannot be cleared if you are caught{bonus}."
        if colour in flow.unseen:
            return f"The camera does not see your eyes. You cannot be cleared if you are caught{bonus}."
        return ""

    def notices(self) -> list[str]:
        """Return the warnings about cameras and the disk. A question about chairs comes alone, to be answered."""
        flow = self._flow
        doubted = [self.name_of(colour) for colour in flow.doubted]
        unseen = [self.name_of(colour) for colour in flow.unseen if colour not in flow.cameras_off]
        if len(doubted) == 2:
            return [f"Did {listed(doubted)} swap chairs? The referee cannot be sure of them until you say."]
        if doubted and set(flow.doubted) <= flow.remote:
            return [f"{listed(doubted)}: is that you before your phone? Say so on it, and the referee watches again."]
        if doubted:
            return [f"Is someone else in the chair of {listed(doubted)}? The referee is not watching it until you say."]
        notices = [notice.text for notice in flow.notices if notice.player not in flow.cameras_off]
        if unseen:
            notices.append(f"We have not seen {listed(unseen)} for a while. Check the camera’s aim and the light.")
        return notices

    def tip(self) -> str:
        """Return the one thing that a guided round teaches in this turn."""
        turn, position, count = self._flow.guided_turn, self._position, len(self._position.playing)
        if turn is None or turn > count + 1:
            return ""
        if self._phase is Phase.ACCEPT_OR_DISPUTE:
            return "Only a real signal counts. To ask the camera whether there was one, dispute."
        if self._phase is not Phase.TURN:
            return ""
        name = self.name_of(position.turn)
        if turn == count and position.player(position.turn).chip is None:
            return f"{name}, now call a new card."
        if turn == count:
            return f"{name}, if someone signalled you, name them for a point each. Then call a new card."
        if turn > count:
            return "The game ends when a hand is empty, and the most points win. That is all of it: play on!"
        return self._first_turn_tip(turn, name)

    def _first_turn_tip(self, turn: int, name: str) -> str:
        words = signal_words(self._game.signals[0] if len(set(self._game.signals)) == 1 else "")
        seeker = next((player for player in self._position.players if player.chip), None)
        if turn == 0 or seeker is None:
            return f"{name}, choose a card that is not in your hand, and say its number aloud."
        tips = [
            f"If you hold the {seeker.chip}, {words.verb} at {self.name_of(seeker.colour)} when nobody else is looking."
            f" {name}, call a card.",
            f"Once you have called a card, watch the faces: its holder will {words.verb} at you. {name}, call a card.",
            f"Saw one player {words.verb} at another? Buzz at any time to catch them, for two points.",
            "Each accusation spends one of your four eyes. An eye that you keep is a point, so do not just guess.",
        ]
        return tips[min(turn, len(tips)) - 1]

    def _accusing(self, accusation: OpenAccusation) -> str:
        game, name_of = self._game, self.name_of
        if accusation.is_racing:
            return "Buzz!"
        if accusation.accused and game.referee_only:
            return f"At whom did {name_of(accusation.accused)} {signal_words(game.signal_of(accusation.accused)).verb}?"
        if accusation.accused:
            return f"Which card does {name_of(accusation.accused)} have?"
        first = f"{name_of(accusation.accuser)} buzzed first! " if accusation.accuser else ""
        if game.referee_only:
            return f"{first}Who {signal_words('wink' if set(game.signals) == {'wink'} else '').past}?"
        return f"{first}Who is accused?" if first else "An accusation! Who buzzed first?"

    def _ruled(self, ruling: PublicRuling) -> str:
        effect = wording.describe_effect(ruling.effect, ruling.disputed, self.name_of)
        return f"{VERDICT_WORDS[ruling.verdict]}. {effect}".strip()

    def _review_page(self, review: OpenReview) -> tuple[str, list[str]]:
        if review.ruling is None:
            return "", ["Watch closely…" if self._flow.has_clip else "The referee is looking…"]
        if review.votes is not None:
            lines = [review.grounds + " Now look for yourselves." * self._flow.has_clip, self._tally(review)]
            return VERDICT_WORDS[review.ruling.verdict], lines
        effect = wording.describe_effect(review.ruling.effect, review.ruling.disputed, self.name_of)
        if review.may_show:
            effect = f"{self.name_of(review.accused)} may show their last ten seconds, uncut, and let the table vote."
        return VERDICT_WORDS[review.ruling.verdict], [review.grounds, effect]

    def _tally(self, review: OpenReview) -> str:
        votes = dict(review.votes or ())
        awaited = [self.name_of(voter) for voter in self._flow.voters if voter not in votes]
        if not awaited:
            return "Vote by a show of hands."
        count = Counter(votes.values())
        so_far = f"Yes {count[Verdict.SEEN]}, no {count[Verdict.CLEAR]}. " if votes else ""
        return f"{so_far}To vote by phone: {listed(awaited)}."

    def _plea(self, showing: Showing) -> str:
        """Say what the loser of an accusation would be claiming by a dispute."""
        claim, words = showing.claim, signal_words(self._game.signal_of(showing.claim.suspect))
        if showing.holds:
            return f"“I never {words.past.replace('their', 'my')} at {self.name_of(claim.seeker)}. You guessed!”"
        return f"“But {self.name_of(claim.suspect)} did {words.verb} at {self.name_of(claim.seeker)}!”"

    def _deal_page(self) -> tuple[str, list[str]]:
        game = self._game
        notes = (
            [] if self._flow.has_hands else ["Hands are secret. The screen holds the crowd, the chips and the score."]
        )
        for kind in sorted(set(game.signals) - {"wink"}):
            names = [self.name_of(colour) for colour in game.colours if game.signal_of(colour) == kind]
            who = "everyone" if len(names) == len(game.colours) else listed(names)
            notes.append(f"The signal for {who}: {signal_words(kind).noun}.")
        if game.rules is Rules.BOX:
            notes.append("Box rules: verdicts do not change the score.")
        if game.rules is Rules.BONUS:
            notes.append("Wink bonus: when you are named, a wink that the camera saw earns an extra point.")
        if self._flow.has_hands:
            return "The hands are dealt", ["Peek at your cards, and let nobody else see them.", " ".join(notes)]
        return "Deal the hands", [_how_to_deal(len(self._position.crowd), len(game.colours)), " ".join(notes)]


def _how_to_deal(deck: int, players: int) -> str:
    each, spare = divmod(deck, players)
    extra = BOX_CARDS - deck
    removed = f"the {BOX_CARDS}" if extra == 1 else f"{deck + 1} to {BOX_CARDS}"
    steps = f"Take out {removed}.\n" if extra > 0 else ""
    steps += f"Shuffle cards 1 to {deck}, and deal {each} to each player."
    if spare:
        steps += f" Put the other {spare} aside, unseen." if spare > 1 else " Put the last one aside, unseen."
    return steps


def _stakes(game: PublicView, showing: Showing) -> str:
    if game.rules is Rules.BOX:
        return "Box rules: the referee gives a verdict, and the score stays as it is."
    win = "the catch is void" if showing.holds else "you get your eye back"
    if showing.point_if_cleared:
        win = "a point for you, and the catch is void"
    can_pay = game.position.player(showing.loser).counter_cards > 0
    return f"Win: {win}. Lose: {'a point off' if can_pay else 'nothing'}."
