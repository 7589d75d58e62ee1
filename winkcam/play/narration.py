"""What the screens say, in print and aloud. It is made from the public flow alone, so it cannot betray a secret."""

from winkcam.game import Effect, PublicRuling, Rules, Showing, Verdict, wording
from winkcam.game.events import BOX_CARDS
from winkcam.game.wording import VERDICT_WORDS, listed, signal_words
from winkcam.play import commands as do
from winkcam.play.commands import Command
from winkcam.play.flow import Cue, Flow, OpenAccusation, OpenReview, Phase

_LABELS: dict[Command, str] = {
    do.PassTurn(): "Pass",
    do.StepBack(): "Back",
    do.CancelBuzz(): "Cancel",
    do.ShowCard(True): "I have it",
    do.ShowCard(False): "I do not",
    do.AcceptResult(): "Accept",
    do.DisputeResult(): "Dispute!",
    do.RevealVerdict(): "Skip ahead",
    do.AskForVote(): "Ask for a vote",
    do.CastVote(Verdict.SEEN): "Yes",
    do.CastVote(Verdict.CLEAR): "No",
    do.TakeBack(): "Undo",
    do.Pause(True): "Pause",
    do.Pause(False): "Play on",
    do.EndGame(): "End the game now",
}
_EYES_UP = "Eyes up!"


class Narration:
    """Words a flow. Each screen gets a prompt and at most one short line."""

    def __init__(self, flow: Flow) -> None:
        self._flow, self._game, self._position, self._phase = flow, flow.game, flow.game.position, flow.phase
        self.name_of = wording.name_in_sentences(flow.names)

    def label(self, command: Command) -> str:
        """Return the text of the command's button."""
        if command in _LABELS:
            return _LABELS[command]
        match command:
            case do.BeginPlay() if command.guided != self._flow.is_first_game:
                return "Guided round" if command.guided else "Play without tips"
            case do.BeginPlay():
                return "Play!" if self._flow.has_hands else "All dealt: play!"
            case do.Buzz():
                return "Review!" if self._game.referee_only else "Accuse!"
            case do.Overrule() if self._flow.review:
                return f"We say: {VERDICT_WORDS[command.verdict].lower()}"
            case do.Overrule():
                return "Give the bonus" if command.verdict is Verdict.SEEN else "No bonus"
            case do.PlayOn():
                return {Phase.VOTE: "Skip the vote", Phase.VERDICT: "Play on"}.get(self._phase, "Skip the clip")
            case do.SkipTurn():
                return f"Skip {self.name_of(self._position.turn)}’s turn"
            case do.CallCard() | do.ChooseCard():
                return str(command.card)
        return self.name_of(getattr(command, "player", ""))

    def prompt(self) -> str:
        """Say who is to act, and what they can do."""
        flow, position, name_of = self._flow, self._position, self.name_of
        if flow.review:
            return self._reviewing(flow.review)
        if flow.offer:
            return f"{name_of(flow.offer.loser)}: accept, or dispute?"
        if position.ending:
            return wording.ENDING_WORDS[position.ending]
        if (claim := position.claim) and flow.is_revealing:
            asked = f"Does {name_of(claim.suspect)} have the {claim.card}?"
            return asked if claim.is_accusation else "Did the camera see it?"
        if flow.is_paused:
            return "Take a break."
        if claim:
            return f"{name_of(claim.suspect)}: do you have the {claim.card}?"
        if flow.accusation:
            return self._accusing(flow.accusation)
        if self._game.referee_only:
            return "Saw something? Press a buzzer."
        if flow.is_dealing:
            return f"{name_of(position.turn)} goes first."
        if flow.call and flow.cue is Cue.GLANCE:
            return f"{name_of(flow.call.player)} seeks the {flow.call.card}"
        name, chip = name_of(position.turn), position.player(position.turn).chip
        placing = "call a card" if position.free_cards else "pass"
        if chip and position.turn in flow.remote:  # Their buttons show that they may call instead.
            return f"{name}: who has the {chip}?"
        return f"{name}: name who has the {chip}, or {placing}" if chip else f"{name}: {placing}"

    def news(self) -> str:
        """Say what the last move did, or else give a guided round's tip. A page that says so already has none."""
        game, outcome, name_of = self._game, self._game.outcome, self.name_of
        if self._phase not in (Phase.TURN, Phase.WATCHING, Phase.LAST_WINK, Phase.OVER) or self._flow.cue:
            return ""
        if isinstance(outcome, Showing):
            return self._shown(outcome)
        if isinstance(outcome, PublicRuling):
            about = f"{name_of(outcome.accused)} to {name_of(outcome.seeker)}: {VERDICT_WORDS[outcome.verdict]}."
            return wording.describe_effect(outcome.effect, outcome.disputed, name_of) or about
        return self._tip() or ("" if self._flow.call or game.over else self._last_move())

    def page(self) -> tuple[str, list[str]]:
        """Return the title and lines of what takes the crowd's place, if anything does."""
        flow, name_of = self._flow, self.name_of
        if review := flow.review:
            return VERDICT_WORDS[review.ruling.verdict] if review.ruling else "", [self._review_line(review)]
        if showing := flow.offer:
            doubt = [wording.describe_showing(showing, name_of)] if showing.contradiction else []
            return "Caught!", [*doubt, *([] if showing.loser in flow.remote else [self._stakes(showing)])]
        if self._phase is Phase.PAUSED:
            return "Paused", []
        if flow.winners:
            return wording.describe_win(flow.winners, name_of), []
        if claim := self._position.claim:
            verb = "accuses" if claim.is_accusation else "names"
            return f"{name_of(claim.claimant)} {verb} {name_of(claim.suspect)}", []
        if flow.cue and self._phase is Phase.TURN:
            return "Glance at your phone" if flow.cue is Cue.GLANCE else _EYES_UP, []
        return self._deal_page() if self._phase is Phase.DEAL else ("", [])

    def for_phone(self, colour: str) -> tuple[str, str]:
        """Return the prompt and the line for that player's phone."""
        flow, phase = self._flow, self._phase
        title, lines = self.page()
        if flow.has_clip and (phase is Phase.REVIEW or flow.wink_cam):
            return "Watch the big screen!", self.news()
        if flow.review:
            has_voted = colour in flow.voters and colour not in flow.awaited
            return "" if phase is Phase.VERDICT else self.prompt(), "Your vote is in." if has_voted else lines[0]
        if flow.offer and colour == flow.actor:
            return title, self._stakes(flow.offer)
        if phase in (Phase.DEAL, Phase.PAUSED) or flow.winners:
            return title, lines[0] if lines else ""
        if flow.cue is Cue.EYES_UP and phase is Phase.TURN and colour != flow.actor:
            return _EYES_UP, ""
        is_unseen = colour in flow.unseen and colour not in flow.cameras_off
        return self.prompt(), "The camera cannot see your eyes." if is_unseen else self.news()

    def announcement(self) -> str:
        """Return what is said aloud, for those who are looking at each other."""
        flow, phase = self._flow, self._phase
        title, lines = self.page()
        if phase in (Phase.DEAL, Phase.RACE, Phase.WATCHING, Phase.CHOOSE_CARD, Phase.CHOOSE_SEEKER, Phase.LAST_WINK):
            return ""
        if phase is Phase.TURN and flow.cue is not Cue.GLANCE:
            turn = f"{self.name_of(self._position.turn)}’s turn."
            if self._game.outcome:
                return f"{self.news()} {turn}"
            return f"{_EYES_UP if flow.call else self._last_move()} {turn} {self._tip()}".strip()
        if phase is Phase.VERDICT and flow.review:
            return lines[0] if self._has_points(flow.review) else f"{title}. {lines[0]}"
        if phase is Phase.VOTE:
            return f"{title}. {lines[0]} {self.prompt()}"
        if phase is Phase.OVER:
            return f"{self.news()} {title}".strip()
        return f"{title} {self.prompt()}" if phase is Phase.ACCEPT_OR_DISPUTE else self.prompt()

    def notices(self) -> list[str]:
        """Return the warnings about cameras and the disk. A question about chairs comes alone, to be answered."""
        flow = self._flow
        doubted = [self.name_of(colour) for colour in flow.doubted]
        unseen = [self.name_of(colour) for colour in flow.unseen if colour not in flow.cameras_off]
        if len(doubted) == 2:
            return [f"Did {listed(doubted)} swap chairs?"]
        if doubted and set(flow.doubted) <= flow.remote:
            return [f"{listed(doubted)}: is that you? Say so on your phone."]
        if doubted:
            return [f"Is someone else in the chair of {listed(doubted)}?"]
        notices = [notice.text for notice in flow.notices if notice.player not in flow.cameras_off]
        return [*notices, f"The camera cannot see {listed(unseen)}."] if unseen else notices

    def _last_move(self) -> str:
        return wording.describe_move(self._game.last_move, self.name_of) if self._game.last_move else ""

    def _tip(self) -> str:
        """Return the one thing that a guided round teaches in this turn."""
        turn, position, count = self._flow.guided_turn, self._position, len(self._position.playing)
        if turn is None or turn > count + 1 or self._phase is not Phase.TURN:
            return ""
        verb = signal_words(self._game.signals[0] if len(set(self._game.signals)) == 1 else "").verb
        seeker = next((player for player in position.players if player.chip), None)
        if turn > count:
            return "The game ends when a hand is empty."
        if turn == 0 or seeker is None:
            return "Choose a number, and say it aloud."
        if turn == count:
            return "Name them for a point each, or call another."
        tips = [
            f"Whoever has the {seeker.chip} must {verb} at {self.name_of(seeker.colour)}, unnoticed.",
            "Called a card? Watch the faces.",
            f"Saw someone {verb} at another? Accuse, for two points.",
            "Each accusation costs a point.",
        ]
        return tips[min(turn, len(tips)) - 1]

    def _shown(self, showing: Showing) -> str:
        claimant, suspect = self.name_of(showing.claim.claimant), self.name_of(showing.claim.suspect)
        if showing.contradiction:
            return wording.describe_showing(showing, self.name_of)
        if not showing.holds:
            is_stamped = showing.is_bluff and not self._flow.wink_cam
            return f"{'A bluff' if is_stamped else 'Wrong'}! {suspect} does not have the {showing.claim.card}."
        if showing.claim.is_accusation:
            return f"Two points for {claimant}. Not on camera, so no dispute."
        bonus = {True: f" A bonus point for {suspect}!", False: " No bonus.", None: ""}[showing.bonus]
        return f"Right! A point each.{bonus}"

    def _stakes(self, showing: Showing) -> str:
        """Say what a caught player would be claiming by a dispute, and what may come of it."""
        past = signal_words(self._game.signal_of(showing.loser)).past.replace("their", "your")
        stake = "Dispute." if self._game.rules is Rules.BOX else "Dispute, and bet a point."
        return f"Never {past} at {self.name_of(showing.claim.seeker)}? {stake} Everyone may see your replay."

    def _accusing(self, accusation: OpenAccusation) -> str:
        game, name_of = self._game, self.name_of
        if accusation.is_racing:
            return "Buzz!"
        if accusation.accused and game.referee_only:
            return f"At whom did {name_of(accusation.accused)} {signal_words(game.signal_of(accusation.accused)).verb}?"
        if accusation.accused:
            return f"Which card does {name_of(accusation.accused)} have?"
        first = f"{name_of(accusation.accuser)} buzzed! " if accusation.accuser else ""
        if game.referee_only:
            return f"{first}Who {signal_words('wink' if set(game.signals) == {'wink'} else '').past}?"
        return f"{first}Who is accused?" if first else "Who buzzed first?"

    def _reviewing(self, review: OpenReview) -> str:
        if self._flow.asker:
            return f"{self.name_of(self._flow.asker)}: play on, or vote?"
        question = wording.ask(review.accused, review.seeker, self._game.signal_of(review.accused), self.name_of)
        return f"Vote! {question}" if self._phase is Phase.VOTE else question

    @staticmethod
    def _has_points(review: OpenReview) -> bool:
        return review.is_scored and review.ruling is not None and review.ruling.effect is not Effect.NONE

    def _review_line(self, review: OpenReview) -> str:
        """Give the verdict's grounds, and once it is scored its points."""
        if review.ruling is None:
            return "" if self._flow.has_clip else "The referee is looking…"
        if self._has_points(review) and review.votes is None:
            return wording.describe_effect(review.ruling.effect, review.ruling.disputed, self.name_of)
        return review.grounds

    def _deal_page(self) -> tuple[str, list[str]]:
        game = self._game
        notes = []
        for kind in sorted(set(game.signals) - {"wink"}):
            names = [self.name_of(colour) for colour in game.colours if game.signal_of(colour) == kind]
            who = "everyone" if len(names) == len(game.colours) else listed(names)
            notes.append(f"The signal for {who}: {signal_words(kind).noun}.")
        if game.rules is Rules.BOX:
            notes.append("Box rules: verdicts do not change the score.")
        if game.rules is Rules.BONUS:
            notes.append("A wink on camera earns a bonus point.")
        if self._flow.has_hands:
            how = "After each call, glance at your phone." if self._flow.remote else "Look at your hand in secret."
            return "The hands are dealt", [how, " ".join(notes)]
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
