"""Try it yourself: one person winks and sees the wink found, then blinks and sees the blink let pass."""

import math
from collections.abc import Sequence

from winkcam.evening import commands as do
from winkcam.evening.roster import Guest
from winkcam.evening.round import Chime, Choice, Remark, Slide
from winkcam.evening.state import State
from winkcam.game.events import Signal
from winkcam.vision.reading import Sighting

_MARGIN_S = 0.25
_REPLAY_S = 2.0
"""Time to watch the wink before a blink is asked for."""
_SHUT = 0.5
_DECIDED_S = 1.2
"""Had the referee taken a blink for a wink, it would have said so by then."""
_PATIENCE_S = 10.0
_FOUND_HZ, _PASSED_HZ = (587.0, 880.0), (523.0,)


class TryOut:
    def __init__(self, guest: Guest, state: State) -> None:
        self._guest, self._faces = guest, state.cameras.faces
        self._now_s = self._start_s = state.now_s
        self._signals: list[Signal[int]] = []
        self._wink: list[Sighting] = []
        self._blink: list[Sighting] = []
        self._ask_for_blink_s = math.inf
        self._faces.keeps_everything = True

    def advance(self, now_s: float, signals: Sequence[Signal[int]]) -> None:
        self._now_s = now_s
        self._signals += [signal for signal in signals if signal.player == self._guest.id]
        wink = next((signal for signal in reversed(self._signals) if signal.is_sure), None)
        if wink and not self._wink and self._seen_until_s >= wink.end_s + _MARGIN_S:
            self._wink = self._film(wink.start_s, wink.end_s)
            self._ask_for_blink_s = now_s + _REPLAY_S if self._wink else math.inf
        if self._wink and not self._blink:
            film = self._faces.film(self._guest.face_ids, self._ask_for_blink_s, self._seen_until_s - _DECIDED_S)
            shut_s = [each.t_s for each, _ in film if min(each.left_closing, each.right_closing) >= _SHUT]
            passed_s = [t_s for t_s in shut_s if not any(_holds(signal, t_s) for signal in self._signals)]
            self._blink = self._film(passed_s[0], passed_s[0] + _MARGIN_S / 2) if passed_s else []

    @property
    def _seen_until_s(self) -> float:
        return max((self._faces.presence(face).last_s for face in self._guest.face_ids), default=-math.inf)

    def _film(self, start_s: float, end_s: float) -> list[Sighting]:
        return self._faces.film(self._guest.face_ids, start_s - _MARGIN_S, end_s + _MARGIN_S)

    def slide(self) -> Slide:
        remarks = {self._guest.id: Remark()}
        if self._blink:
            hint = "Your wink was found, and your blink was let pass."
            return Slide("Only a blink", hint, remarks=remarks, chime=Chime(2, _PASSED_HZ), replay=self._blink)
        if self._wink:
            is_asking = self._now_s >= self._ask_for_blink_s
            title, hint = ("Now blink", "Both eyes.") if is_asking else ("There it is!", "Your wink, slowly.")
            return Slide(title, hint, remarks=remarks, chime=Chime(1, _FOUND_HZ), replay=self._wink)
        if not any(map(self._faces.is_present, self._guest.places)):
            hint = "We cannot see your face."
        elif self._signals or self._now_s > self._start_s + _PATIENCE_S:
            hint = "Not found yet. Face the light and keep the other eye open, or teach it your wink."
        else:
            hint = "Shut one eye, at the camera."
        return Slide("Wink!", hint, remarks=remarks)

    def words_for(self, guest: Guest, slide: Slide) -> tuple[str, str]:
        return slide.title, slide.hint

    def choices(self, guest: Guest | None, *, leads: bool) -> list[Choice]:
        teach = Choice(do.Start(), "Teach it my wink", "primary" if self._blink else "plain")
        again = [Choice(do.Repeat(), "Again")] if self._wink else []
        return [*([] if guest else [Choice(do.Finish(), "Back", "quiet")]), *again, teach] if leads else []


def _holds(signal: Signal[int], t_s: float) -> bool:
    return signal.is_sure and signal.start_s - _MARGIN_S <= t_s <= signal.end_s + _MARGIN_S
