"""The state machine of a live game: what each command does, and what happens by itself as time passes."""

import math
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple, Self, TypeVar

from winkcam import game as moves
from winkcam.game import Claim, Effect, Finding, Move, PublicRuling, Showing, Verdict, cards_held, public_view, wording
from winkcam.play import commands as do
from winkcam.play import review as reviews
from winkcam.play.commands import Command
from winkcam.play.flow import BuzzedLate, BuzzExpired, Cue, Flow, OpenAccusation, OpenReview, Phase, check
from winkcam.play.review import FaceClip
from winkcam.play.session import LiveSession
from winkcam.store.folders import close_for_good

GLANCE_S = 3.0  # to hear a call, look down, and read three words
EYES_UP_S = 1.5
RACE_S = 0.25  # how long the first buzz waits for an earlier one from a phone: a slow trip over home Wi-Fi
OLDEST_BUZZ_S = 8.0  # a buzz outlives a short outage; after a longer one the table has moved on
BUZZ_LAPSES_S = 10  # for each question after a phone's buzz, which may have been a stray touch
REVEAL_S = 1.8  # from an accusation to the showing of a dealt card
RULING_WAIT_S = 0.8  # how long a signal that was under way at the buzzer is waited for, once the frames are in
SUSPENSE_S = 0.2  # added to that wait, to hide the time that it takes to look for footage
STAMP_S = 2.0  # from a stamp to its points: the time to read its grounds
VOTE_S = 20  # to ask for a vote, and to cast one: the longest footage plays twice
WINNERS_STAY_S = 6.0  # the time in which a slip that ended the game can be undone, before the awards give winks away

T = TypeVar("T")
Task = Generator[None, None, T]
"""A procedure that takes time. It yields in place of sleeping, and each tick resumes it. A move cancels it."""


class Press(NamedTuple):
    """When a button was pressed, on the session's clock."""

    t_s: float
    error_s: float
    arrived_s: float
    is_dated: bool = True

    @classmethod
    def of(cls, pressed_s: float | None, error_s: float, arrived_s: float) -> Self:
        error_s = error_s if 0 <= error_s <= OLDEST_BUZZ_S else OLDEST_BUZZ_S
        if pressed_s is None or not math.isfinite(pressed_s):
            return cls(arrived_s, error_s, arrived_s, is_dated=error_s == 0)
        return cls(round(min(pressed_s, arrived_s), 3), error_s, arrived_s, is_dated=error_s < OLDEST_BUZZ_S)


class FlowMachine:
    """Use it from one thread. No method waits for a camera or for video; `wake` asks for a tick from another thread."""

    def __init__(self, session: LiveSession, clock: Callable[[], float], wake: Callable[[], object]) -> None:
        self._session, self._clock, self._wake = session, clock, wake
        game = session.game
        is_new = game.last is None and not game.start.referee_only
        has_hands = game.start.hands is not None
        self.flow = Flow(public_view(game), session.plan.names, is_dealing=is_new, has_hands=has_hands)
        self.clip: FaceClip | None = None
        self.decoding: Future[Any] | None = None
        self._decoder = ThreadPoolExecutor(1, "review")
        self._task: Task[None] | None = None
        self._is_skipped = self._is_guided = self._is_menu_open = False
        self._closed_show: Move | None = None  # one that may not be disputed, though the journal would allow it
        self._countdown_began = self._podium_began = clock()
        self._glance_began = -math.inf
        self._timeouts_in_a_row = 0
        self._buzzers_open_s = -math.inf
        self._step_began_s = session.now_s()
        self._reset()
        if game.is_polling:
            self._start(self._resume_vote())

    @property
    def is_busy(self) -> bool:
        return self._task is not None

    def close(self) -> None:
        self._decoder.shutdown()

    def change(self, **changes: Any) -> None:
        self.flow = replace(self.flow, **changes)

    def tick(self) -> None:
        """Do whatever has become due."""
        self._resume_task()
        session, game = self._session, self.flow.game
        playing = () if game.over else game.position.playing  # The others are free to get up.
        self.change(
            notices=tuple(notice for notice in session.notices() if notice.player in (None, *playing)),
            unseen=tuple(colour for colour in session.unseen() if colour in playing),
            in_picture=session.in_picture() if self._is_menu_open else (),
        )
        if self.flow.phase is not Phase.OVER or self._is_menu_open:
            self._podium_began = self._clock()
        elif not self.flow.is_revealed and self._clock() >= self._podium_began + WINNERS_STAY_S:
            self._reveal()
        if self._seconds_left() == 0 or self._is_vote_decided():
            self._stop_waiting()

    def finish_change(self, before: Flow) -> bool:
        """Bring the flow's derived fields up to date, and return whether it asks a new question."""
        is_new_step = _question(self.flow) != _question(before)
        if is_new_step:
            self._countdown_began, self._step_began_s = self._clock(), self._session.now_s()
            if before.phase not in (Phase.TURN, Phase.WATCHING) and self.flow.phase is not Phase.RACE:
                self._buzzers_open_s = self._step_began_s
        self.change(has_clip=self.clip is not None, cue=self._cue(), seconds_left=self._seconds_left())
        return is_new_step

    def obey(self, command: Command, sender: str | None, press: Press) -> None:
        """Carry out a command, or raise the `IllegalMove` that refuses it."""
        check(self.flow, command, sender)
        self._timeouts_in_a_row = 0
        match command:
            case do.Buzz():
                self._buzz(sender or command.player, press, is_from_phone=sender is not None)
            case do.TakeBack() | do.StepBack():
                self._take_back()
            case do.RevealVerdict():
                self._is_skipped = True
                self._resume_task()
            case do.PlayOn():
                self._close_poll()
                self._reset()
            case do.Pause():
                self._reset()
                self.change(is_paused=command.is_paused)
            case do.SwapChairs() | do.ConfirmChairs() | do.SetTurnTimer() | do.OpenMenu():
                self._arrange(command)
            case _ if self.flow.review:
                self._obey_in_review(self.flow.review, command, sender)
            case _ if self.flow.accusation and not isinstance(command, do.EndGame):
                self._enter(self.flow.accusation, command)
            case _:
                self._play(command, *self._date(press))

    def _arrange(self, command: Command) -> None:
        match command:
            case do.SwapChairs():
                self._session.swap_chairs(command.player, command.other)
                self._reset()
            case do.ConfirmChairs():
                for player in self.flow.doubted:
                    self._session.confirm_chair(player)
            case do.SetTurnTimer():
                self._countdown_began = self._clock()
                self.change(turn_timer_s=command.seconds)
            case do.OpenMenu():
                self._is_menu_open = command.is_open

    # Moves

    def _date(self, press: Press) -> tuple[float, float]:
        """Return the latest time at which a move can have been made, and how much earlier it may have been."""
        earliest_s = press.t_s - press.error_s
        if not press.is_dated:  # All that is known is that its question was on the screen.
            earliest_s = min(earliest_s, self._step_began_s)
        last = self.flow.game.last_move
        latest_s = min(max(press.t_s + press.error_s, last.t if last else 0), press.arrived_s)
        return round(latest_s, 3), round(latest_s - earliest_s, 3)

    def _play(self, command: Command, t: float, error_s: float) -> None:
        turn, offer = self.flow.game.position.turn, self.flow.offer
        match command:
            case do.BeginPlay():
                self._is_guided = command.guided
                self.change(is_dealing=False)
                self._reset()
            case do.AcceptResult() if offer:
                self._make(moves.Accept(t))
                self._start(self._wink_cam(offer))
            case do.DisputeResult() if offer:
                claim = offer.claim
                self._start(self._review(moves.Dispute(t), OpenReview(claim.suspect, claim.seeker, claim.claimant)))
            case do.Overrule():
                self._session.overrule(command.verdict)
                self._reset()
            case do.ShowCard():
                self._start(self._show(moves.Show(t, command.holds)))
            case do.NameHolder():
                self._make(moves.Name(t, turn, command.player, error_s))
                self.show_dealt_card()
            case do.LeaveGame():
                held = cards_held(self._session.game, command.player)
                self._make(moves.Leave(t, command.player, (command.cards or ()) if held is None else held))
            case do.CallCard():
                self._make(moves.Place(t, turn, command.card, error_s))
                self._glance_began = self._clock()
            case do.PassTurn() | do.SkipTurn():
                self._make((moves.Pass if isinstance(command, do.PassTurn) else moves.Skip)(t, turn))
            case do.EndGame():
                self._make(moves.End(t))
                self.change(is_paused=False)

    def _make(self, move: Move | moves.Undo) -> None:
        self._session.submit(move, save=False)
        self._glance_began = -math.inf
        self._reset()

    def _reset(self) -> None:
        """Drop whatever is half entered or being shown, and take the game as it stands."""
        game = self._session.game
        view, self._task, self.clip, self.decoding = public_view(game), None, None, None
        disputable = view.position.disputable
        filmed = tuple(player.colour for player in self._session.plan.players if player.seat.places)
        # Format 2 lets a wrong accuser dispute too. That is not offered.
        is_filmed_catch = disputable is not None and disputable.holds and disputable.claim.suspect in filmed
        turns = sum(isinstance(step.move, moves.Place | moves.Pass | moves.Skip) for step in game.steps)
        self.change(
            game=view,
            filmed=filmed,
            may_dispute=is_filmed_catch and view.last_move is not self._closed_show,
            accusation=None,
            is_revealing=False,
            review=None,
            wink_cam=None,
            is_revealed=False,
            guided_turn=turns if self._is_guided else None,
        )

    def _reveal(self) -> None:
        """Let the awards and highlights be shown. If they can give a wink away, the game's end is final."""
        game = self._session.game
        is_final = any(isinstance(line, moves.Signal) and line.is_sure for line in game.evidence)
        if is_final and game.has_open_dispute:
            close_for_good(self._session.folder)
        self.change(is_revealed=True, is_final=is_final)

    def _take_back(self) -> None:
        flow = self.flow
        if flow.accusation:
            self.change(accusation=replace(flow.accusation, accused=None) if flow.accusation.accused else None)
        else:
            self._make(moves.Undo(self._session.now_s()))
            if self.flow.has_hands and self.flow.game.position.claim:  # Its show was not a player's doing.
                self._make(moves.Undo(self._session.now_s()))

    # Countdowns

    def _cue(self) -> Cue | None:
        since_s = self._clock() - self._glance_began
        if not self.flow.call or since_s >= GLANCE_S + EYES_UP_S:
            return None
        return Cue.GLANCE if since_s < GLANCE_S else Cue.EYES_UP

    def _time_limit_s(self) -> int | None:
        flow = self.flow
        if flow.review:
            return VOTE_S if flow.voters or flow.asker else None
        if flow.accusation:
            return BUZZ_LAPSES_S if flow.accusation.is_from_phone and not flow.accusation.is_racing else None
        is_room_empty = self._timeouts_in_a_row >= len(flow.game.position.playing)
        is_held_up = flow.wink_cam or self._cue() or self._is_menu_open or is_room_empty
        return flow.turn_timer_s if flow.phase is Phase.TURN and not is_held_up else None

    def _seconds_left(self) -> int | None:
        if (limit_s := self._time_limit_s()) is None:
            self._countdown_began = self._clock()
            return None
        return max(math.ceil(limit_s - (self._clock() - self._countdown_began)), 0)

    def _stop_waiting(self) -> None:
        flow = self.flow
        if flow.review and flow.voters:
            self._count_votes(flow.review)
        elif flow.review or flow.accusation:
            self._reset()
        else:
            self._timeouts_in_a_row += 1
            self._make(moves.Skip(self._session.now_s(), flow.game.position.turn))

    # Accusations and namings

    def _buzz(self, player: str | None, press: Press, *, is_from_phone: bool) -> None:
        if press.t_s < press.arrived_s - OLDEST_BUZZ_S:
            raise BuzzExpired
        accusation = OpenAccusation(press.t_s, player, None, bool(self.flow.remote), press.error_s, is_from_phone)
        if first := self.flow.accusation:
            if press.t_s >= first.pressed_s:
                raise BuzzedLate
            self.change(accusation=replace(accusation, is_racing=True))
            return
        if press.t_s < self._buzzers_open_s:  # It was in a race that has been run.
            raise BuzzExpired
        self._reset()
        self.change(accusation=accusation)
        if accusation.is_racing:
            self._start(self._race())

    def _race(self) -> Task[None]:
        yield from self._sleep(RACE_S)
        if self.flow.accusation:
            self.change(accusation=replace(self.flow.accusation, is_racing=False))

    def _enter(self, accusation: OpenAccusation, command: Command) -> None:
        accuser, accused = accusation.accuser, accusation.accused
        latest_s = round(min(accusation.pressed_s + accusation.error_s, self._session.now_s()), 3)
        error_s = round(latest_s - accusation.pressed_s + accusation.error_s, 3)
        match command:
            case do.ChooseAccuser():
                self.change(accusation=replace(accusation, accuser=command.player))
            case do.ChooseAccused():
                self.change(accusation=replace(accusation, accused=command.player))
            case do.ChooseCard() if accuser and accused:
                self._make(moves.Accuse(latest_s, accuser, accused, command.card, error_s))
                self.show_dealt_card()
            case do.ChooseSeeker() if accused:
                move = moves.Review(latest_s, accused, command.player, error_s=error_s)
                self._start(self._review(move, OpenReview(accused, command.player, accuser)))
            case do.CancelBuzz():
                self._reset()

    def show_dealt_card(self) -> None:
        """Settle the open claim, if the hands are known."""
        game = self._session.game
        if (claim := game.position.claim) and (hand := game.start.hand_of(claim.suspect)):
            self._start(self._show(moves.Show(self._session.now_s(), claim.card in hand)))

    def _show(self, show: moves.Show) -> Task[None]:
        claim = self.flow.game.position.claim
        assert claim
        self.change(is_revealing=True)
        if claim.is_accusation and self.flow.has_hands:
            yield from self._sleep(REVEAL_S)
        elif self._session.game.bonus_claim(show) and self._is_in_view(claim):
            quiet_until = yield from self._wait_for_evidence(lambda: self._session.game.examine(claim))
            if not self._session.game.examine(claim).proof:
                yield from self._sleep(quiet_until - self._clock())
        if not self._is_in_view(claim):
            self._closed_show = show
        self._make(show)
        shown = self.flow.game.outcome
        if isinstance(shown, Showing) and (shown.is_bluff or (shown.holds and not self.flow.offer)):
            self._start(self._wink_cam(shown))

    def _is_in_view(self, claim: Claim) -> bool:
        return claim.suspect in {*self.flow.filmed} - self.flow.cameras_off - {*self._session.unseen()}

    def _wink_cam(self, showing: Showing) -> Task[None]:
        claim = showing.claim
        if self._session.game.examine(claim).proof:
            self.change(wink_cam=claim)
            self.clip = yield from self._decode(lambda: reviews.wink_cam_clip(self._session, claim))
            if self.clip:
                yield from self._sleep(self.clip.playback().wink_cam_s + STAMP_S * showing.is_bluff)
            self._reset()

    # Reviews

    def _review(self, move: moves.Dispute | moves.Review, review: OpenReview) -> Task[None]:
        """Play the footage, then stamp the verdict, then score it."""
        session = self._session
        self.change(review=review, accusation=None)
        quiet_until = yield from self._wait_for_evidence(lambda: session.game.apply(move).rulings[-1].finding)
        ruling = session.submit(move, save=False).rulings[-1]
        self.clip = yield from self._decode(lambda: reviews.review_clip(session, ruling))
        if self.clip:
            yield from self._sleep(self.clip.playback().first_run_s)
        else:
            self._close_poll()
            yield from self._sleep(quiet_until - self._clock())
        may_ask = ruling.verdict is Verdict.CLEAR and self.clip is not None
        grounds = reviews.grounds(ruling, wording.name_in_sentences(self.flow.names))
        yield from self._stamp(replace(review, may_ask=may_ask), grounds)

    def _resume_vote(self) -> Task[None]:
        """Go on with a vote that a crash cut short, with its pictures if they were recorded."""
        ruling = self._session.game.rulings[-1]
        question, disputed = ruling.finding.question, ruling.disputed
        review = OpenReview(question.accused, question.seeker, disputed.claim.claimant if disputed else None)
        yield from self._stamp(review, reviews.grounds(ruling, wording.name_in_sentences(self.flow.names)))
        self.clip = yield from self._decode(lambda: reviews.review_clip(self._session, ruling))

    def _close_poll(self) -> None:
        if self._session.game.is_polling:
            self._session.note_voting(moves.Poll(self._session.now_s(), is_open=False))

    def _wait_for_evidence(self, examine: Callable[[], Finding]) -> Task[float]:
        """Wait for a proof, which no later evidence can undo, or else for all evidence from before the buzzer.

        Returns the time on the clock at which a result without a proof may be shown. It depends only on when the frames
        came in: a shorter or longer wait would tell a lost face from a wink under way.
        """
        question = examine().question
        while not (self._session.has_heard(question.accused_s, question.accused) or examine().proof):
            yield
        deadline = self._clock() + RULING_WAIT_S
        while not (self._session.has_decided(question.accused_s, question.accused) or examine().proof):
            if self._clock() >= deadline:
                break
            yield
        return deadline + SUSPENSE_S

    def _stamp(self, review: OpenReview, grounds: str) -> Task[None]:
        """Show the journal's last verdict, and a moment later its points. An open poll begins its vote."""
        view = public_view(game := self._session.game)
        assert isinstance(view.outcome, PublicRuling)
        votes = tuple((vote.player, vote.verdict) for vote in game.rulings[-1].votes) if game.is_polling else None
        review = replace(review, ruling=view.outcome, grounds=grounds, votes=votes, is_scored=False)
        if votes is None and (view.outcome.effect is not Effect.NONE or view.scores != self.flow.game.scores):
            self.change(review=review)
            yield from self._sleep(STAMP_S)
        self.change(game=view, review=replace(review, is_scored=True))

    def _obey_in_review(self, review: OpenReview, command: Command, sender: str | None) -> None:
        match command:
            case do.Overrule():
                self._conclude(review, command.verdict, "The table overrules the camera.")
            case do.AskForVote():
                self._session.note_voting(moves.Poll(self._session.now_s(), is_open=True))
                self.change(review=replace(review, may_ask=False, votes=()))
            case do.CastVote() if sender:
                self._session.note_voting(moves.Vote(self._session.now_s(), sender, command.verdict))
                self.change(review=replace(review, votes=(*(review.votes or ()), (sender, command.verdict))))
            case do.CastVote():
                self._conclude(review, command.verdict, "By a show of hands.")

    def _is_vote_decided(self) -> bool:
        """Return whether all have voted, but for phones that are away and could not change the result."""
        flow = self.flow
        if not (flow.review and flow.voters and flow.remote.isdisjoint(flow.awaited)):
            return False
        seen, clear = flow.review.tally
        return not flow.awaited or abs(seen - clear) > len(flow.awaited)

    def _count_votes(self, review: OpenReview) -> None:
        (seen, clear), review = review.tally, replace(review, was_voted=bool(review.votes))
        if seen == clear:
            self._conclude(review, None, f"A tie, {seen} to {clear}." if seen else "Nobody voted.")
        else:
            grounds = f"The table votes {max(seen, clear)} to {min(seen, clear)}."
            self._conclude(review, Verdict.SEEN if seen > clear else Verdict.CLEAR, grounds)

    def _conclude(self, review: OpenReview, verdict: Verdict | None, grounds: str) -> None:
        if verdict and review.ruling and verdict is not review.ruling.verdict:
            self._session.overrule(verdict)
        self._close_poll()
        self.decoding = None
        self._start(self._stamp(replace(review, may_ask=False), grounds))

    # Tasks

    def _start(self, task: Task[None]) -> None:
        self._task = task
        self._resume_task()

    def _resume_task(self) -> None:
        if (task := self._task) is None:
            return
        try:
            next(task)
        except StopIteration:
            if self._task is task:  # It may have started another.
                self._task = None
        except Exception:
            self._close_poll()
            self._reset()  # The game goes on, and shows the verdict if one was given.
            raise

    def _sleep(self, seconds: float) -> Task[None]:
        until, self._is_skipped = self._clock() + seconds, False
        while self._clock() < until and not self._is_skipped:
            yield

    def _decode(self, read_video: Callable[[], T]) -> Task[T]:
        self.decoding = future = self._decoder.submit(read_video)
        future.add_done_callback(lambda _: self._wake())
        while not future.done():
            yield
        self.decoding = None
        return future.result()


def _question(flow: Flow) -> object:
    """Return what a tap is an answer to."""
    return flow.phase, flow.game, flow.accusation and (flow.accusation.accuser, flow.accusation.accused)
