"""The one owner of a game's flow. Commands from any screen go in, in one order; a view for each screen comes out."""

import logging
import math
import queue
import threading
import time
from collections import Counter
from collections.abc import Callable, Collection
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

from winkcam import game as moves
from winkcam.game import Claim, IllegalMove, Move, PublicRuling, Showing, Verdict, cards_held, public_view, wording
from winkcam.play import commands as do
from winkcam.play import review as reviews
from winkcam.play.commands import Command
from winkcam.play.flow import BuzzedLate, BuzzExpired, Flow, MovedOn, OpenAccusation, OpenReview, Phase, check
from winkcam.play.review import FaceClip
from winkcam.play.session import LiveSession
from winkcam.play.views import PlayerView, TableView, player_view, table_view

SETTLE_S = 0.25
"""With phones at the table, how long the first buzz waits for an earlier one: a slow trip over home Wi-Fi."""
OLDEST_BUZZ_S = 8.0
"""A buzz outlives a short outage. After a longer one, the table has moved on."""
SUSPENSE_S = 0.2
"""A verdict without pictures comes this long after the longest wait for the cameras, however short the wait was. Its
length would tell a lost face from a wink under way."""
WINK_CAM_S = 3.0
_QUICK_POLL_S, _IDLE_POLL_S = 0.02, 0.2

_log = logging.getLogger(__name__)


class _Press(NamedTuple):
    t_s: float
    error_s: float


class _Published(NamedTuple):
    flow: Flow
    table: TableView
    players: dict[str, PlayerView]
    clip: FaceClip | None


class Controller:
    """Any thread may call it, and only `settle` and `close` wait. Its owner closes it, and then the session.

    `clock` times the pauses of the show: the race, the suspense, the wink cam and the turn timer.
    """

    def __init__(self, session: LiveSession, clock: Callable[[], float] = time.monotonic) -> None:
        self.names = session.plan.names
        self._session, self._clock = session, clock
        game = session.game
        is_new = game.last is None and not game.start.referee_only
        self._flow = Flow(public_view(game), self.names, is_dealing=is_new, has_hands=game.start.hands is not None)
        self._clip: FaceClip | None = None
        self._due: tuple[float, Callable[[], None]] | None = None  # what happens next if nobody does anything
        self._closed_show: Move | None = None  # one that may not be disputed, though the journal would allow it
        self._is_guided = self._is_menu_open = False
        self._turn_began = clock()
        self._timeouts = 0  # in a row
        self._buzzers_open_s = -math.inf
        self._subscribers: tuple[Callable[[], object], ...] = ()
        self._jobs: queue.SimpleQueue[tuple[Callable[[], None], Future[None]] | None] = queue.SimpleQueue()
        self._posting = threading.Lock()  # never held for more than an assignment
        self._is_closed = False
        self._catch_up()
        self._published = self._views(version=0, step=0)
        self._thread = threading.Thread(target=self._run, name="controller", daemon=True)
        self._thread.start()
        self._post(self._show_for_player)  # A crash may have come between a claim and its show.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def now_s(self) -> float:
        """The session's clock."""
        return self._session.now_s()

    def table_view(self) -> TableView:
        return self._published.table

    def player_view(self, colour: str) -> PlayerView:
        return self._published.players[colour]

    def clip(self) -> FaceClip | None:
        """The pictures that go with the table's view. Everyone may see them."""
        return self._published.clip

    def worded(self, refusal: IllegalMove) -> str:
        return refusal.worded(wording.name_in_sentences(self.names))

    def subscribe(self, on_change: Callable[[], object]) -> Callable[[], None]:
        """It is called on the controller's thread, and must not wait. Returns the way to unsubscribe."""

        def unsubscribe() -> None:
            with self._posting:
                self._subscribers = tuple(each for each in self._subscribers if each is not on_change)

        with self._posting:
            self._subscribers = (*self._subscribers, on_change)
        return unsubscribe

    def send(
        self,
        command: Command,
        sender: str | None = None,
        *,
        pressed_s: float | None = None,
        error_s: float = 0.0,
        step: int | None = None,
    ) -> Future[None]:
        """The future is done once the views show the result, or raises the `IllegalMove` that says why not.

        `sender` is a colour, or None for the table. `pressed_s`, on the session's clock, decides a race of buzzers.
        `error_s` is how far it may be off, either way: a signal that close to the buzzer proves nothing.
        `step` is that of the view on which the choice was made, so that a late tap cannot answer a later question.
        """
        now_s = self.now_s()
        pressed_s = min(pressed_s, now_s) if pressed_s is not None and math.isfinite(pressed_s) else now_s
        error_s = error_s if 0 <= error_s <= OLDEST_BUZZ_S else OLDEST_BUZZ_S
        return self._post(partial(self._obey, command, sender, _Press(round(pressed_s, 3), error_s), now_s, step))

    def set_remote(self, colours: Collection[str]) -> None:
        """The seats that have a phone just now."""
        remote = frozenset(colours)
        self._post(lambda: self._change(remote=remote))

    def settle(self) -> None:
        """Wait until the views show all that was sent, and all that is due."""
        self._post(lambda: None).result()

    def close(self) -> None:
        """Commands that were sent are still obeyed; later ones are refused."""
        with self._posting:
            self._is_closed = True
            self._jobs.put(None)
        self._thread.join()

    # The thread

    def _post(self, job: Callable[[], None]) -> Future[None]:
        future: Future[None] = Future()
        future.set_running_or_notify_cancel()  # A client that goes away does not take its move back.
        with self._posting:
            if self._is_closed:
                future.set_exception(moves.errors.GameOver())
            else:
                self._jobs.put((job, future))
        return future

    def _run(self) -> None:
        while True:
            try:
                posted = self._jobs.get(timeout=_QUICK_POLL_S if self._due else _IDLE_POLL_S)
            except queue.Empty:
                self._attempt(self._tick)
                continue
            if posted is None:
                return
            job, future = posted
            error = self._attempt(job)
            if self._jobs.empty():  # Otherwise an earlier buzz may be waiting.
                self._attempt(self._tick)
            future.set_exception(error) if error else future.set_result(None)

    def _attempt(self, job: Callable[[], None]) -> Exception | None:
        try:
            try:
                job()
            finally:
                self._publish()
        except Exception as error:
            if not isinstance(error, IllegalMove):
                _log.exception("The controller could not finish a step")
            return error
        return None

    def _tick(self) -> None:
        if self._due and self._clock() >= self._due[0]:
            (_, act), self._due = self._due, None
            act()
        session, game = self._session, self._flow.game
        playing = () if game.over else game.position.playing  # The others are free to get up.
        self._change(
            notices=tuple(notice for notice in session.notices() if notice.player in (None, *playing)),
            unseen=tuple(colour for colour in session.unseen() if colour in playing),
            in_picture=session.in_picture() if self._is_menu_open else (),
        )
        if self._seconds_left() == 0:
            self._timeouts += 1
            self._make(moves.Skip(self.now_s(), self._flow.game.position.turn))

    def _publish(self) -> None:
        before = self._published
        is_new_step = _question(self._flow) != _question(before.flow)
        if is_new_step:
            self._turn_began = self._clock()
            if before.flow.phase not in (Phase.TURN, Phase.WATCHING) and self._flow.phase is not Phase.RACE:
                self._buzzers_open_s = self.now_s()
        self._change(has_clip=self._clip is not None, seconds_left=self._seconds_left())
        if self._flow != before.flow or self._clip is not before.clip:
            self._published = self._views(before.table.version + 1, before.table.step + is_new_step)
            for on_change in self._subscribers:
                try:
                    on_change()
                except Exception:
                    _log.exception("A screen could not be told of a change")
        self._session.save_moves()  # After the screens have been told, since a disk can be slow.

    def _views(self, version: int, step: int) -> _Published:
        flow, game = self._flow, self._session.game
        players = {colour: player_view(flow, colour, cards_held(game, colour), version, step) for colour in self.names}
        return _Published(flow, table_view(flow, version, step), players, self._clip)

    def _change(self, **changes: object) -> None:
        self._flow = replace(self._flow, **changes)  # type: ignore[arg-type]

    def _after(self, delay_s: float, act: Callable[[], None]) -> None:
        self._due = (self._clock() + delay_s, act)

    # Commands

    def _obey(self, command: Command, sender: str | None, press: _Press, now_s: float, step: int | None) -> None:
        if step not in (None, self._published.table.step) and not isinstance(command, do.Buzz):
            raise MovedOn
        check(self._flow, command, sender)
        self._timeouts = 0
        match command:
            case do.Buzz():
                self._buzz(sender or command.player, press, now_s)
            case do.TakeBack():
                self._take_back()
            case do.SwapChairs():
                self._session.swap_chairs(command.player, command.other)
                self._catch_up()
            case do.ConfirmChairs():
                for player in self._flow.doubted:
                    self._session.confirm_chair(player)
            case do.SetTurnTimer():
                self._turn_began = self._clock()
                self._change(turn_timer_s=command.seconds)
            case do.OpenMenu():
                self._is_menu_open = command.is_open
            case _ if self._flow.review:
                self._obey_in_review(self._flow.review, command, sender)
            case _ if self._flow.accusation and not isinstance(command, do.EndGame):
                self._enter(self._flow.accusation, command)
            case _:
                self._play(command, now_s)

    def _play(self, command: Command, t: float) -> None:
        turn, offer = self._flow.game.position.turn, self._flow.offer
        match command:
            case do.BeginPlay():
                self._is_guided = command.guided
                self._change(is_dealing=False)
                self._catch_up()
            case do.PlayOn():
                self._catch_up()
            case do.AcceptResult() if offer:
                self._accept(offer, t)
            case do.DisputeResult() if offer:
                claim = offer.claim
                self._open_review(moves.Dispute(t), OpenReview(claim.suspect, claim.seeker, claim.claimant))
            case do.ShowCard():
                self._show(command.holds)
            case do.NameHolder():
                self._claim(moves.Name(t, turn, command.player))
            case do.LeaveGame():
                held = cards_held(self._session.game, command.player)
                self._make(moves.Leave(t, command.player, (command.cards or ()) if held is None else held))
            case do.CallCard():
                self._make(moves.Place(t, turn, command.card))
            case do.PassTurn() | do.SkipTurn():
                self._make((moves.Pass if isinstance(command, do.PassTurn) else moves.Skip)(t, turn))
            case do.EndGame():
                self._make(moves.End(t))

    def _make(self, move: Move | moves.Undo) -> None:
        self._session.submit(move, save=False)
        self._catch_up()

    def _catch_up(self) -> None:
        """Drop whatever is half entered or being shown, and take the game as it stands."""
        game = self._session.game
        view, self._due, self._clip = public_view(game), None, None
        disputable = view.position.disputable
        filmed = tuple(player.colour for player in self._session.plan.players if player.seat.places)
        is_filmed = disputable is not None and disputable.claim.suspect in filmed
        turns = sum(isinstance(step.move, moves.Place | moves.Pass | moves.Skip) for step in game.steps)
        self._change(
            game=view,
            filmed=filmed,
            may_dispute=is_filmed and view.last_move is not self._closed_show,
            accusation=None,
            review=None,
            wink_cam=None,
            guided_turn=turns if self._is_guided else None,
        )

    def _take_back(self) -> None:
        flow = self._flow
        disputable = flow.game.position.disputable
        if flow.accusation:
            self._change(accusation=replace(flow.accusation, accused=None) if flow.accusation.accused else None)
        elif disputable and not flow.may_dispute and flow.game.format == 1 and self._is_in_view(disputable.claim):
            self._closed_show = None
            self._catch_up()
        else:
            self._make(moves.Undo(self.now_s()))
            if self._flow.has_hands and self._flow.game.position.claim:  # Its show was not a player's doing.
                self._make(moves.Undo(self.now_s()))

    def _seconds_left(self) -> int | None:
        flow = self._flow
        is_held = self._is_menu_open or self._timeouts >= len(flow.game.position.playing)  # or nobody is there
        if not flow.turn_timer_s or flow.phase is not Phase.TURN or flow.wink_cam or is_held:
            self._turn_began = self._clock()
            return None
        return max(math.ceil(flow.turn_timer_s - (self._clock() - self._turn_began)), 0)

    # Accusations and namings

    def _buzz(self, player: str | None, press: _Press, arrived_s: float) -> None:
        pressed_s, error_s = press
        if pressed_s < arrived_s - OLDEST_BUZZ_S:
            raise BuzzExpired
        if first := self._flow.accusation:
            if pressed_s >= first.pressed_s:
                raise BuzzedLate
            self._change(accusation=OpenAccusation(pressed_s, player, is_racing=True, error_s=error_s))
            return
        if pressed_s < self._buzzers_open_s:  # It was in a race that has been run.
            raise BuzzExpired
        self._catch_up()
        self._change(accusation=OpenAccusation(pressed_s, player, is_racing=bool(self._flow.remote), error_s=error_s))
        if self._flow.remote:
            self._after(SETTLE_S, self._end_race)

    def _end_race(self) -> None:
        if self._flow.accusation:
            self._change(accusation=replace(self._flow.accusation, is_racing=False))

    def _enter(self, accusation: OpenAccusation, command: Command) -> None:
        accuser, accused = accusation.accuser, accusation.accused
        t = round(min(accusation.pressed_s + accusation.error_s, self.now_s()), 3)  # The latest that it can have been.
        error_s = round(t - accusation.pressed_s + accusation.error_s, 3)
        match command:
            case do.ChooseAccuser():
                self._change(accusation=replace(accusation, accuser=command.player))
            case do.ChooseAccused():
                self._change(accusation=replace(accusation, accused=command.player))
            case do.ChooseCard() if accuser and accused:
                self._claim(moves.Accuse(t, accuser, accused, command.card, error_s))
            case do.ChooseSeeker() if accused:
                seeker = command.player
                self._open_review(
                    moves.Review(t, accused, seeker, error_s=error_s), OpenReview(accused, seeker, accuser)
                )
            case do.CancelBuzz():
                self._catch_up()

    def _claim(self, move: moves.Name | moves.Accuse) -> None:
        self._make(move)
        self._show_for_player()

    def _show_for_player(self) -> None:
        game = self._session.game
        if (claim := game.position.claim) and (hand := game.start.hand_of(claim.suspect)):
            self._show(claim.card in hand)

    def _show(self, holds: bool) -> None:
        claim, show = self._flow.game.position.claim, moves.Show(self.now_s(), holds)
        assert claim
        if not self._is_in_view(claim):
            self._closed_show = show
        self._make(show)
        if holds and not self._flow.offer:
            self._open_wink_cam(claim)

    def _is_in_view(self, claim: Claim) -> bool:
        return claim.suspect in self._flow.filmed and claim.suspect not in self._session.unseen()

    def _accept(self, showing: Showing, t: float) -> None:
        if self._flow.game.format == 1:  # Its journal has no line for this.
            self._closed_show = self._flow.game.last_move
            self._catch_up()
        else:
            self._make(moves.Accept(t))
        if showing.holds:
            self._open_wink_cam(showing.claim)

    def _open_wink_cam(self, claim: Claim) -> None:
        if not self._flow.game.over:  # The players need not wait for video, but the winners must not come too soon.
            self._publish()
        if clip := reviews.wink_cam_clip(self._session, claim):
            self._clip = clip
            self._change(wink_cam=claim)
            self._after(WINK_CAM_S, self._catch_up)

    # Reviews

    def _open_review(self, move: moves.Dispute | moves.Review, review: OpenReview) -> None:
        self._change(review=review, accusation=None)
        self._publish()
        earliest = self._clock() + self._session.ruling_wait_s + SUSPENSE_S
        try:
            finding, self._clip = reviews.rule_on(self._session, move)
            has_footage = finding.verdict is Verdict.CANNOT_TELL and reviews.has_footage(
                self._session, finding.question
            )
        except Exception:
            self._catch_up()  # The game goes on, and shows the verdict if one was given.
            raise
        grounds = reviews.grounds(finding, self._clip, wording.name_in_sentences(self.names))
        reveal = partial(self._reveal, review, grounds, has_footage)
        self._due = (self._clock() + self._clip.playback().first_run_s if self._clip else earliest, reveal)

    def _reveal(self, review: OpenReview, grounds: str, has_footage: bool = False) -> None:
        view = public_view(self._session.game)
        assert isinstance(view.outcome, PublicRuling)
        revealed = replace(review, ruling=view.outcome, grounds=grounds, has_footage=has_footage, votes=None)
        self._change(game=view, review=revealed)

    def _obey_in_review(self, review: OpenReview, command: Command, sender: str | None) -> None:
        match command:
            case do.RevealVerdict() if self._due:
                self._due = (-math.inf, self._due[1])
                self._tick()
            case do.Overrule():
                self._overrule(review, command.verdict, "The table has overruled the camera.")
            case do.ShowFootage():
                self._clip = reviews.footage(self._session, self._session.game.rulings[-1].finding.question)
                self._change(review=replace(review, has_footage=False, votes=() if self._clip else None))
            case do.CastVote() if sender:
                review = replace(review, votes=(*(review.votes or ()), (sender, command.verdict)))
                self._change(review=review)
                if set(self._flow.voters) <= dict(review.votes or ()).keys():
                    self._count_votes(review)
            case do.CountVotes():
                self._count_votes(review)
            case do.PlayOn():
                self._catch_up()

    def _count_votes(self, review: OpenReview) -> None:
        count = Counter(verdict for _, verdict in review.votes or ())
        seen, clear = count[Verdict.SEEN], count[Verdict.CLEAR]
        if seen == clear:
            self._reveal(review, f"The table is split, {seen} to {clear}.")
        else:
            grounds = (
                f"The table has voted, {max(seen, clear)}\N{NO-BREAK SPACE}to\N{NO-BREAK SPACE}{min(seen, clear)}."
            )
            self._overrule(review, Verdict.SEEN if seen > clear else Verdict.CLEAR, grounds)

    def _overrule(self, review: OpenReview, verdict: Verdict, grounds: str) -> None:
        self._session.overrule(verdict)
        self._reveal(review, grounds)


def _question(flow: Flow) -> object:
    """What a tap is an answer to."""
    return flow.phase, flow.game, flow.accusation and (flow.accusation.accuser, flow.accusation.accused)
