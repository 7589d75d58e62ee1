"""The warm-up: everyone winks at each guest in turn. It gives the seating order, the looks and each guest's eyes."""

import math
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial

from winkcam.evening import commands as do
from winkcam.evening.practice import ORDERS
from winkcam.evening.roster import Guest, Roster
from winkcam.evening.round import Chime, Choice, Remark, Slide
from winkcam.evening.state import Purpose, State
from winkcam.game.events import Signal
from winkcam.game.wording import listed, signal_words
from winkcam.vision.reading import Reading
from winkcam.vision.warm_up import LEAST_SIGNALS, SETTLE_S, Findings, Turn, learn, turn_targets

COUNTDOWN_S = 3.0
_CUE_S = 5.5
_RESULT_STAYS_S = 6.0
"""Time to check the seating order."""
_QUICK_RESULT_STAYS_S = 3.0
_QUICK_CUE_S = 4.0
"""The longest that a prompt lasts for guests whose eyes are known."""
_APPLAUSE_S = 0.8
"""A quick cue ends this long after its last wink has landed."""
_LATE_READINGS_S = 1.0
_READY_HZ = (392.0,)
_CUE_HZ = (587.0, 880.0)
_DONE_HZ = (523.0, 659.0, 784.0, 1047.0)
_MOST_NAMED = 2

Wanted = Mapping[int, Collection[int]]
"""The winkers that are asked for, by target."""


def wanted_winks(roster: Roster) -> dict[int, set[int]]:
    """Return the winkers that no warm-up has asked yet, by target: at first all, later those to do with a latecomer."""
    wanted = {
        target: {each.id for each in roster.in_view if each.id != target and target not in each.introduced_to}
        for target in turn_targets([guest.id for guest in roster.guests])
    }
    return {target: winkers for target, winkers in wanted.items() if winkers}


@dataclass
class _Cue:
    target: int
    winkers: Collection[int]
    is_quick: bool
    start_s: float = math.inf
    end_s: float = math.inf
    landed: dict[int, Signal[int]] = field(default_factory=dict)
    readings: list[Reading] | None = None


class WarmUp:
    """One pass through the wanted winks, a second through those that were missed, and the result.

    Before a game, a good result is shown only for a moment.
    """

    def __init__(self, state: State) -> None:
        self._state, self._roster, self._faces = state, state.roster, state.cameras.faces
        self._signal, self._leads_to_game = state.settings.signal, state.purpose is Purpose.PLAY
        self._guests = {guest.id: guest for guest in state.roster.guests}
        self._cues: list[_Cue] = []
        self._earlier_cues: list[_Cue] = []
        self._working: Future[Findings] | None = None
        self._findings: Findings | None = None
        self._pictures: dict[int, Remark] = {}
        self._told_to_pick: list[Guest] = []
        self._now_s, self._ended_s = state.pipeline.rig.now_s(), math.inf
        self._chime = Chime()
        self._faces.keeps_winks = True
        for guest in state.roster.guests:
            guest.measured_s = guest.measured_s if guest.facings else state.now_s + COUNTDOWN_S
        self._begin(wanted_winks(state.roster))

    @property
    def has_ended(self) -> bool:
        return self._ended_s < math.inf

    @property
    def wants_to_play(self) -> bool:
        return self._leads_to_game and self._now_s >= self._ended_s + self._result_stays_s and not self._has_trouble()

    @property
    def _result_stays_s(self) -> float:
        return _QUICK_RESULT_STAYS_S if all(cue.is_quick for cue in self._earlier_cues) else _RESULT_STAYS_S

    def repeat(self) -> None:
        """Ask again for what was missed, or else for everything. Whoever was told to pick a signal tries again."""
        while self._told_to_pick:
            self._told_to_pick.pop().is_picking_signal = False
        everything = {cue.target: cue.winkers for cue in reversed(self._earlier_cues)}
        self._begin(self._missed(all_winks=True) or everything)

    def advance(self, now_s: float, signals: Sequence[Signal[int]]) -> None:
        self._now_s = now_s
        for signal in signals:
            self._land(signal)
        for cue in self._cues:
            if cue.readings is None and now_s >= cue.end_s + _LATE_READINGS_S:
                readings = self._state.pipeline.readings(cue.start_s + SETTLE_S)
                cue.readings = [reading for reading in readings if reading.t_s < cue.end_s]
        self._start_due_cue()
        if self._cues and all(cue.readings is not None for cue in self._cues):
            self._earlier_cues, self._cues = self._earlier_cues + self._cues, []
            seats = [seat for seat in self._roster.seats(self._signal) if seat.id in self._guests]
            turns = [Turn(cue.target, cue.winkers, cue.readings or (), SETTLE_S) for cue in self._earlier_cues]
            work = partial(learn, seats, turns, self._state.thresholds, phones=self._phones())
            self._working = self._state.jobs.submit(work)
        if self._working and self._working.done():
            working, self._working = self._working, None
            self._keep(working.result())

    # The cues

    def _begin(self, wanted: Wanted) -> None:
        """Start a pass through these winks. A prompt is quick unless the referee still has to learn a winker's eyes."""

        def is_quick(winkers: Collection[int]) -> bool:
            return bool(self._earlier_cues) or len(winkers) == 1 or all(self._guests[each].eyes for each in winkers)

        self._cues = [_Cue(target, winkers, is_quick(winkers)) for target, winkers in wanted.items()]
        self._next_cue_s, self._ended_s, self._pictures = self._now_s + COUNTDOWN_S, math.inf, {}
        self._ring(_READY_HZ, "Once more." if self._earlier_cues else "Eyes up, and listen for the names.")

    def _start_due_cue(self) -> None:
        cue = next((each for each in self._cues if each.start_s == math.inf), None)
        if cue and self._now_s >= self._next_cue_s:
            cue.start_s = max(self._next_cue_s, self._now_s - _LATE_READINGS_S)
            cue.end_s = self._next_cue_s = cue.start_s + (_QUICK_CUE_S if cue.is_quick else _CUE_S)
            self._ring(_CUE_HZ, self._prompt(cue))

    def _land(self, signal: Signal[int]) -> None:
        for cue in self._cues:
            is_in_time = cue.start_s + SETTLE_S <= signal.start_s < cue.end_s
            if signal.is_sure and signal.player in cue.winkers and is_in_time:
                cue.landed[signal.player] = signal
                film = self._faces.film(self._guests[signal.player].face_ids, signal.start_s, signal.end_s)
                picture = film[len(film) // 2].portrait if film else None
                self._pictures[signal.player] = Remark(
                    f"{signal_words(signal.kind).noun.capitalize()}!", "good", picture
                )
                if cue.is_quick and cue.landed.keys() >= set(cue.winkers) and cue is self._current_cue:
                    cue.end_s = self._next_cue_s = min(cue.end_s, self._now_s + _APPLAUSE_S)

    @property
    def _current_cue(self) -> _Cue | None:
        return next((cue for cue in reversed(self._cues) if cue.start_s < math.inf), None)

    def _ring(self, notes_hz: Sequence[float], spoken: str = "") -> None:
        self._chime = Chime(self._chime.number + 1, notes_hz, spoken)

    # The findings

    def _phones(self) -> set[int]:
        return self._state.cameras.phones_of(self._guests.values())

    def _keep(self, findings: Findings) -> None:
        is_first, self._findings = self._findings is None, findings
        for seat in findings.seats:
            guest, cameras = self._guests[seat.id], {place.camera for place in seat.places}
            guest.introduced_to |= {cue.target for cue in self._earlier_cues if seat.id in cue.winkers}
            guest.eyes, guest.gestures = seat.eyes, seat.gestures
            guest.facings = (*(each for each in guest.facings if each.camera not in cameras), *seat.facings)
            guest.take_places(seat.places)  # One may have turned out to be mirrored.
            guest.facings_from = guest.places
        if self._phones() and findings.order_is_sure:
            self._roster.reorder([self._guests[seat.id] for seat in findings.seats])
        if is_first and (missed := self._missed(all_winks=False)):
            self._begin(missed)
        else:
            self._ended_s = self._now_s
            self._ring(_DONE_HZ)
            for guest in self._guests.values():
                if guest.has_phone and not guest.is_picking_signal and self.why_unread(guest):
                    guest.is_picking_signal = True
                    self._told_to_pick.append(guest)

    def _count_cues(self, guest: Guest) -> int:
        return len({cue.target for cue in self._earlier_cues if guest.id in cue.winkers})

    def _missed(self, *, all_winks: bool) -> dict[int, set[int]]:
        """Return what to repeat: missed looks, and the missed winks of everyone or of those who missed most."""
        missed: dict[int, set[int]] = {}
        for guest_id, winks in self._findings.missed.items() if self._findings else ():
            guest = self._guests[guest_id]
            is_poor = self._count_cues(guest) >= LEAST_SIGNALS and 2 * len(winks) > self._count_cues(guest)
            repeats_winks = (all_winks or is_poor) and guest.is_in_view and not guest.is_picking_signal
            for target in {each.id for each in self._strangers_to(guest)} | (winks if repeats_winks else set()):
                missed.setdefault(target, set()).add(guest_id)
        return missed

    def _strangers_to(self, guest: Guest) -> list[Guest]:
        """Return the guests at whom this guest's phone has not seen them look. A shared camera needs no looks."""
        if not guest.films or not guest.is_in_view or guest.needs_looks:  # A round of looks follows.
            return []
        known = {guest.id, *(facing.target for facing in guest.facings)}
        return [other for other in self._guests.values() if other.id not in known]

    def why_unread(self, guest: Guest) -> str:
        """Return why the signal of a guest whom a camera saw cannot be read, or "" if it can."""
        seat = next((seat for seat in self._roster.seats(self._signal) if seat.id == guest.id), None)
        if seat is None or not guest.is_in_view or self._was_out_of_sight(guest):
            return ""
        if not seat.is_distinct and self._count_cues(guest) >= LEAST_SIGNALS:
            return f"We could not tell your {'wink from a blink' if seat.signal == 'wink' else 'signal from talk'}."
        return "We could not read your eyes. Try more light." if seat.signal == "wink" and not seat.eyes else ""

    def _was_out_of_sight(self, guest: Guest) -> bool:
        return 0 < len(self._strangers_to(guest)) == len(self._guests) - 1

    def _has_trouble(self) -> bool:
        is_unsure = self._findings is not None and not self._findings.order_is_sure
        return is_unsure or any(self._verdict(guest).tone == "bad" for guest in self._guests.values())

    def _verdict(self, guest: Guest) -> Remark:
        strangers, trial = self._strangers_to(guest), guest.eyes.trial if guest.eyes else None
        signal = self._state.signal_of(guest)
        if not guest.is_in_view:
            return Remark("No camera.")
        if self._was_out_of_sight(guest):
            return Remark("We could not see you. Prop up your phone, and repeat.", "bad")
        if guest.is_picking_signal:
            return Remark("Pick a signal on your phone.", "bad")
        if why := self.why_unread(guest):
            return Remark(why, "bad")
        if strangers:
            names = [self._roster.short_label(each) for each in strangers]
            return Remark(f"We missed your look at {listed(names) if len(names) <= _MOST_NAMED else 'some'}.", "warn")
        if signal != "wink":
            return Remark(f"Ready to {signal_words(signal).verb}.", "good")
        if trial is None:
            return Remark("Ready.", "good")
        mistaken = f" {trial.false_calls} blink{'s' * (trial.false_calls > 1)} mistaken." if trial.false_calls else ""
        is_flawless = trial.winks_seen == trial.winks and not trial.false_calls
        return Remark(f"Saw {trial.winks_seen} of {trial.winks} winks.{mistaken}", "good" if is_flawless else "warn")

    # What is shown

    def slide(self) -> Slide:
        if self.has_ended:
            return self._result_slide()
        remarks = dict.fromkeys(self._guests, Remark())
        if not self._cues or self._now_s >= self._cues[-1].end_s:
            return Slide("One moment…", remarks=remarks | self._pictures, chime=self._chime)
        if (cue := self._current_cue) is None:
            seconds = max(math.ceil(self._next_cue_s - self._now_s), 1)
            who = self._audience({each for cue in self._cues for each in cue.winkers})
            hint = f"Once more: {who}." if self._earlier_cues else "Sit as you will play. Listen, and look at faces."
            return Slide(f"Get ready: {seconds}", hint, remarks=remarks, chime=self._chime)
        for winker in cue.winkers:
            remarks[winker] = self._pictures[winker] if winker in cue.landed else Remark("…")
        share = (self._now_s - cue.start_s) / (cue.end_s - cue.start_s)
        progress = (self._cues.index(cue) + min(share, 1)) / len(self._cues)
        title, hint = self._prompt(cue), "Look them in the eye, and wink once." if cue.target >= 0 else ""
        return Slide(title, hint, cue.target, remarks, progress=progress, chime=self._chime)

    def _result_slide(self) -> Slide:
        guests = [guest for guest in self._roster.guests if guest.id in self._guests]
        remarks = {guest.id: self._verdict(guest) for guest in guests}
        if self._findings and not self._findings.order_is_sure:
            hint = "We are not sure who sits where. Until you repeat, the referee will often say “cannot tell”."
        elif picking := [self._roster.short_label(guest) for guest in guests if guest.is_picking_signal]:
            hint = f"Waiting for {listed(picking)} to pick another signal."
        elif self._has_trouble():
            hint = "Repeat, or play on: the referee then says “cannot tell” more often."
        elif not self._leads_to_game:
            return Slide("All done", "The referee will know you next time.", remarks=remarks, chime=self._chime)
        else:
            progress = (self._now_s - self._ended_s) / self._result_stays_s
            hint = "You sit in this order, clockwise. Dealing…"
            return Slide("Ready!", hint, remarks=remarks, progress=progress, chime=self._chime)
        return Slide("Nearly", hint, remarks=remarks, chime=self._chime)

    def _audience(self, winkers: Collection[int], target: int | None = None) -> str:
        others = {guest.id for guest in self._guests.values() if guest.is_in_view and guest.id != target}
        if len(winkers) > 1 and others <= set(winkers):
            return "everyone"
        return listed([self._roster.short_label(guest) for guest in self._guests.values() if guest.id in winkers])

    def _prompt(self, cue: _Cue) -> str:
        who = self._audience(cue.winkers, cue.target)
        signals = {self._state.signal_of(self._guests[each]) for each in cue.winkers}
        if who == "everyone" and self._signal == "wink" and "wink" in signals:
            return f"Everyone wink at {self._target_name(cue)}"
        order = self._order(cue, signals.pop() if len(signals) == 1 else "")
        return f"{'Everyone' if who == 'everyone' else who}: {order}"

    def _order(self, cue: _Cue, signal: str) -> str:
        name = self._target_name(cue)
        return f"{ORDERS[signal].lower()} at {name}" if signal else f"give {name} your signal"

    def _target_name(self, cue: _Cue) -> str:
        return self._roster.short_label(self._guests[cue.target]) if cue.target >= 0 else "the camera"

    def words_for(self, guest: Guest, slide: Slide) -> tuple[str, str]:
        cue = self._current_cue
        if guest.id not in self._guests:
            return "The others are warming up", "Your turn comes next."
        if self.has_ended:
            return slide.title, slide.remarks.get(guest.id, Remark()).text
        if cue is None or self._now_s >= cue.end_s:
            return ("Get ready", "Sit as you will play.") if self._cues and cue is None else ("One moment…", "")
        if guest.id == cue.target:
            return "All eyes on you", ""
        if guest.id not in cue.winkers:
            return "Sit tight", ""
        if guest.is_picking_signal:
            return f"Just look at {self._target_name(cue)}", ""
        order = self._order(cue, self._state.signal_of(guest))
        return order[0].upper() + order[1:], "Got it!" if guest.id in cue.landed else ""

    def choices(self, guest: Guest | None, *, leads: bool) -> list[Choice]:
        back, trouble = Choice(do.ToLobby(), "Back", "quiet"), self.has_ended and self._has_trouble()
        if not leads:
            return []
        if not self.has_ended:
            return [back, *([Choice(do.Play(), "Skip, and play", "quiet")] if self._leads_to_game else [])]
        play = Choice(do.Play(), "Play anyway") if trouble else Choice(do.Play(), "Play", "primary")
        done = Choice(do.Finish(), "Done", "plain" if trouble else "primary")
        is_waiting = any(each.is_picking_signal for each in self._guests.values())
        repeat = Choice(do.Repeat(), "Repeat", "primary" if trouble and not is_waiting else "plain")
        return [back, repeat, play if self._leads_to_game else done]
