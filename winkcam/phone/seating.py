"""Keeps set-up's roster and the lobby in step.

The lobby knows who has come and gone. The roster decides their order, colours and names, as it does for any player.
"""

from collections.abc import Sequence
from contextlib import suppress

from winkcam.phone.lobby import Guest, Lobby, LobbyError
from winkcam.setup.profiles import Profile
from winkcam.setup.roster import Participant, Roster


class PhoneSeating:
    """Use it from set-up's thread, and call `sync` before reading either side."""

    def __init__(self, lobby: Lobby, roster: Roster) -> None:
        self._lobby, self._roster = lobby, roster
        self._players: dict[int, Participant] = {}

    def player_of(self, guest: Guest) -> Participant | None:
        return self._players.get(guest.id)

    def guest_of(self, player: Participant) -> Guest | None:
        return next((guest for guest in self._lobby.guests if self.player_of(guest) is player), None)

    def sync(self, profiles: Sequence[Profile] = ()) -> None:
        lobby, roster = self._lobby, self._roster
        dismissed = {number for number, player in self._players.items() if player not in roster.players}
        self._players = {number: player for number, player in self._players.items() if number not in dismissed}
        self._pair_equals()
        lobby.remove(dismissed - self._players.keys())
        for number in [number for number in self._players if lobby.guest(number) is None]:
            roster.dismiss(self._players.pop(number))
        for guest in lobby.guests:
            if guest.id not in self._players:
                self._seat(guest, profiles)
        for player in self._unpaired():
            with suppress(LobbyError):  # A phone took the last seat just now; the next call turns it away.
                self._players[lobby.add(roster.label(player)).id] = player
        numbers = {player: number for number, player in self._players.items()}
        lobby.arrange({numbers[each]: (each.colour, roster.label(each)) for each in roster.players if each in numbers})

    def _unpaired(self) -> list[Participant]:
        return [player for player in self._roster.players if player not in self._players.values()]

    def _pair_equals(self) -> None:
        """After a game was resumed, both sides hold the same people without knowing of each other."""
        for player in self._unpaired():
            for guest in self._lobby.guests:
                is_equal = (guest.colour, guest.name) == (player.colour, self._roster.label(player))
                if is_equal and guest.id not in self._players:
                    self._players[guest.id] = player

    def _seat(self, guest: Guest, profiles: Sequence[Profile]) -> None:
        roster = self._roster
        if roster.is_full:
            self._lobby.remove([guest.id])
            return
        is_colour_free = all(player.colour != guest.colour for player in roster.players)
        player = self._players[guest.id] = roster.add()
        if is_colour_free:  # It is on their phone already.
            roster.recolour(player, guest.colour)
        roster.rename(player, guest.name, profiles)
