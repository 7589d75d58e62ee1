"""A quick round in which everyone looks at each player in turn, after phones were off and so may have been moved."""

import math
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from winkcam.evening import commands as do
from winkcam.evening.roster import Guest
from winkcam.evening.round import Chime, Choice, Remark, Slide
from winkcam.evening.state import State
from winkcam.game.events import Signal
from winkcam.vision.seating import Facing
from winkcam.vision.warm_up import Findings, Turn, learn

COUNTDOWN_S = 2.0
"""The time before the first look, to let go of the phone and look up."""
LOOK_S = 2.5
"""About a second to find the face, and the rest to be measured."""
_LEAST_SPREAD_DEG = 20.0
"""A guest whose looks all lie within this angle watched the screen, and not the players."""
_LATE_READINGS_S = 1.0
_CUE_HZ = (523.0,)


class Looks:
    """Waits for a tap on each phone that rests, calls the looks, and gives the roster the facings and the order.

    In a game it shows no faces, and asks for no signal, since the referee is watching.
    """

    def __init__(self, state: State) -> None:
        self.lookers: list[Guest] = []
        """Those whose phones were ready when the looks began."""
        self.has_ended = False
        self._state = state
        self._guests = state.roster.players_in_game if state.game else list(state.roster.guests)
        self.begins_s = math.inf
        self._turns: list[Turn] = []
        self._working: Future[Findings] | None = None
        self._is_order_sure = True

    @property
    def is_over(self) -> bool:
        return self.has_ended and self._is_order_sure and not any(map(self._missed, self.lookers))

    def begin(self) -> None:
        """Start the countdown, with the guests whose phones are ready."""
        self.lookers = [guest for guest in self._filming if self._is_ready(guest)]
        self.has_ended, self._turns, self.begins_s = not self.lookers, [], self._state.now_s + COUNTDOWN_S

    def advance(self, now_s: float, signals: Sequence[Signal[int]]) -> None:
        with_camera = (guest for guest in self._guests if self._state.cameras.phone_of(guest) is not None)
        is_anyone_unasked = any(guest.has_phone and guest.camera == "unasked" for guest in with_camera)
        if self.begins_s == math.inf and not is_anyone_unasked and all(map(self._is_ready, self._filming)):
            self.begin()
        start_s = self.begins_s + LOOK_S * len(self._turns)
        if self.lookers and len(self._turns) < len(self._guests) and now_s >= start_s + LOOK_S + _LATE_READINGS_S:
            target = self._guests[len(self._turns)]
            readings = [each for each in self._state.pipeline.readings(start_s) if each.t_s < start_s + LOOK_S]
            self._turns.append(Turn(target.id, {guest.id for guest in self.lookers} - {target.id}, readings))
            if len(self._turns) == len(self._guests):
                self._working = self._start_learning()
        if self._working and self._working.done():
            working, self._working = self._working, None
            self._keep(working.result())

    @property
    def _filming(self) -> list[Guest]:
        return [guest for guest in self._guests if self._is_filming(guest)]

    def _is_filming(self, guest: Guest) -> bool:
        return guest.is_in_view and self._state.is_filmed_by_phone(guest)

    def _is_ready(self, guest: Guest) -> bool:
        return not guest.is_resting and any(map(self._state.cameras.faces.is_present, guest.places))

    def _missed(self, guest: Guest) -> bool:
        return len({facing.target for facing in guest.facings}) < len(self._guests) - 1

    def _start_learning(self) -> Future[Findings]:
        state, ids = self._state, {guest.id for guest in self._guests}
        seats = [replace(seat, facings=()) for seat in state.roster.seats(state.settings.signal) if seat.id in ids]
        phones = state.cameras.phones_of(self._guests)
        return state.jobs.submit(partial(learn, seats, self._turns, state.thresholds, phones=phones, has_signals=False))

    def _keep(self, findings: Findings) -> None:
        state, by_id = self._state, {guest.id: guest for guest in self._guests}
        self.has_ended, self._is_order_sure = True, findings.order_is_sure
        order = [by_id[seat.id] for seat in findings.seats]
        for guest, seat in zip(order, findings.seats, strict=True):
            if guest in self.lookers and _spread_deg(seat.facings) >= _LEAST_SPREAD_DEG:
                guest.take_places(seat.places)  # One may have turned out to be mirrored.
                guest.facings, guest.facings_from = seat.facings, guest.places
                guest.measured_s, guest.needs_looks = self.begins_s, False
            elif guest.camera_fault:  # They play as a guest without a camera does.
                guest.facings, guest.needs_looks = (), False
            elif state.cameras.phone_of(guest) is not None:
                guest.lose_aim()
            elif order != self._guests:
                guest.facings = ()
        if findings.order_is_sure:
            state.roster.reorder(order)

    # What is shown

    @property
    def _cue(self) -> int | None:
        """The number of the look that is being called. It is negative in the countdown, and None before that."""
        return None if self.begins_s == math.inf else math.floor((self._state.now_s - self.begins_s) / LOOK_S)

    def _name(self, guest: Guest) -> str:
        return self._state.roster.short_label(guest) + "’s chair" * guest.has_left_game

    def slide(self) -> Slide:
        cue, remarks = self._cue, {guest.id: self._remark(guest) for guest in self._guests}
        slide = Slide("One moment…", remarks=remarks, hides_faces=self._state.game is not None)
        if self.has_ended:
            hint = "Repeat, or play on: the referee then says “cannot tell” more often."
            return slide._replace(title="Nearly", hint=hint if self._is_order_sure else f"Who sits where? {hint}")
        if cue is None:
            return slide._replace(title="Prop up your phones", hint="Sit as you will play, and tap Ready.")
        if cue < 0:
            hint = "Look at each player as they are called."
            return slide._replace(title="Hands off, and look up", hint=hint, chime=Chime(spoken="Look at each player."))
        if cue >= len(self._guests):
            return slide
        target, progress = self._guests[cue], (self._state.now_s - self.begins_s) / (LOOK_S * len(self._guests))
        title, chime = f"Everyone look at {self._name(target)}", Chime(cue + 1, _CUE_HZ, self._name(target))
        return slide._replace(title=title, hint="No wink is needed.", target=target.id, progress=progress, chime=chime)

    def _remark(self, guest: Guest) -> Remark:
        if not self._is_filming(guest):
            return Remark()
        if self.has_ended:
            is_missed = guest not in self.lookers or self._missed(guest)
            return Remark("We missed a look.", "warn") if is_missed else Remark("Ready.", "good")
        if self._cue is not None:
            return Remark()
        if guest.is_resting:
            return Remark("Tap Ready on your phone.", "warn")
        return Remark("Ready.", "good") if self._is_ready(guest) else Remark("Prop up your phone.", "warn")

    def words_for(self, guest: Guest, slide: Slide) -> tuple[str, str]:
        if guest not in self._guests:
            return "The others are getting ready", ""
        if self._cue is None and guest.is_resting:
            return "Prop up your phone", "Sit as you will play."
        if slide.target is None:
            return "Get ready" if self._cue is None else slide.title, slide.remarks[guest.id].text
        if slide.target == guest.id:
            return "All eyes on you", ""
        return slide.title.replace("Everyone look", "Look", 1), ""

    def choices(self, guest: Guest | None, *, leads: bool) -> list[Choice]:
        if not leads:
            return []
        back = [] if self._state.game else [Choice(do.ToLobby(), "Back", "quiet")]
        if self.has_ended:
            return [*back, Choice(do.Repeat(), "Repeat", "primary"), Choice(do.Play(), "Play anyway")]
        can_begin = self._cue is None and any(map(self._is_ready, self._filming)) and not (guest and guest.is_resting)
        begin = [Choice(do.Repeat(), "Do not wait")] if can_begin else []
        return [*back, *begin, Choice(do.Play(), "Skip, and play", "quiet")]


def _spread_deg(facings: Sequence[Facing]) -> float:
    bearings_deg = [facing.yaw_deg + facing.iris_deg for facing in facings]
    return max(bearings_deg, default=0.0) - min(bearings_deg, default=0.0)
