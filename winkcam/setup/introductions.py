"""A round of "everyone look at Anna", which gives a table of phones its seating order and each player's facings."""

from collections.abc import Iterable
from dataclasses import replace

from winkcam.setup.roster import Participant
from winkcam.setup.routine import RoutineStep
from winkcam.setup.routine_run import Cue, RoutineRun
from winkcam.setup.table_setup import TableSetup
from winkcam.vision.table.introductions import Introduction, introduce

EACH_S = 3.0
"""Two seconds are enough for the look. The third is for reading the name."""
COUNTDOWN_S = 3.0
_PROMPT, _HINT, _NOTES_HZ = "Look at {name}", "Into their eyes, until the next chime.", (587.0, 880.0)


class IntroductionRound:
    """The introductions of one seating. Only phones are measured: a shared camera shows by itself who sits where."""

    def __init__(self, setup: TableSetup) -> None:
        self.order_is_sure = True
        self._setup, self._roster = setup, setup.roster
        self._made: dict[int, Introduction] = {}
        self._made_with: object = None

    @property
    def has_begun(self) -> bool:
        """Whether any player's looks are known, from this round or from an earlier game."""
        return any(self._introduced_to(player) for player in self._roster.players)

    def strangers_to(self, player: Participant) -> list[Participant]:
        """Those at whom this player's phone has not seen them look. Empty for a player without a camera."""
        if not self._setup.phone_places(player):
            return []
        known = {player.id, *self._introduced_to(player)}
        return [other for other in self._roster.players if other.id not in known]

    def to_repeat(self) -> list[Participant]:
        """Everyone, if the earlier introductions cannot be built on."""
        players = self._roster.players
        if self._made_with != self._faces() or not self.order_is_sure:
            return list(players)
        missed = {other for player in players for other in self.strangers_to(player)}
        return [player for player in players if player in missed]

    def start(self, targets: Iterable[Participant]) -> RoutineRun:
        step = RoutineStep("ahead", EACH_S, 0.0, _PROMPT, _HINT, _NOTES_HZ)
        everyone = frozenset(player.id for player in self._roster.players)
        cues = {target.id: Cue(step, everyone - {target.id}, target.id) for target in targets}
        return RoutineRun(cues, self._setup.rig.now_s(), COUNTDOWN_S)

    def keep(self, run: RoutineRun) -> None:
        """Seat the players clockwise, by this pass and by the earlier ones that it did not repeat."""
        roster = self._roster
        if self._made_with != self._faces():
            self._made, self._made_with = {}, self._faces()
        for player in roster.players:
            self._made |= {target: Introduction(target, take.readings) for target, take in run.takes(player.id).items()}
        players = {player.id: player for player in roster.players}
        seats = [replace(roster.seat(each), places=self._setup.phone_places(each)) for each in players.values()]
        seated, _, self.order_is_sure = introduce(seats, list(self._made.values()))
        roster.players, roster.is_ordered_by_hand = [players[seat.id] for seat in seated], True
        for seat in seated:
            phone = {place.camera for place in seat.places}
            shared = tuple(facing for facing in roster.seat(players[seat.id]).facings if facing.camera not in phone)
            roster.set_facings(players[seat.id], shared + seat.facings)

    def _introduced_to(self, player: Participant) -> set[int]:
        phone = {place.camera for place in self._setup.phone_places(player)}
        return {facing.target for facing in self._roster.seat(player).facings if facing.camera in phone}

    def _faces(self) -> object:
        """Readings are filed under these, so they are of no use once one has changed."""
        setup = self._setup
        return {player.id: [place.face_id for place in setup.phone_places(player)] for player in self._roster.players}
