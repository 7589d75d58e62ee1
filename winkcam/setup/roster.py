"""The seating as it is being put together: who plays, in which order and colour, and behind which face."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from winkcam.game import COLOURS, MAX_PLAYERS
from winkcam.setup.profiles import Profile, same_name, save_profile, tidy_name
from winkcam.store.plan import SeatedPlayer
from winkcam.vision.reading import FaceId
from winkcam.vision.seating import EyeProfile, FacePosition, Facing, Seat

_MOVED_FACES = 1.5
"""A player who sits this many face heights from where they were calibrated has changed the seating."""


@dataclass(eq=False)
class Participant:
    """A player during set-up. `id` becomes their seat's."""

    id: int
    colour: str
    name: str = ""
    places: tuple[FacePosition, ...] = ()
    had_face: bool = False
    former_keys: set[FaceId] = field(default_factory=set)
    """Faces that were theirs until they were guessed to have moved."""
    is_settled: bool = False
    """Until someone has touched or accepted them, they come and go with their face."""
    own_signal: str | None = None
    profile: Profile | None = None
    measured_eyes: EyeProfile | None = None
    """From calibration or a dragged threshold, and not yet in their profile."""
    facings: tuple[Facing, ...] = ()
    faced_in: Mapping[int, tuple[FacePosition, ...]] = field(default_factory=dict)
    """Where everyone sat when `facings` were measured."""

    @property
    def eyes(self) -> EyeProfile | None:
        return self.measured_eyes or (self.profile.eyes if self.profile else None)

    @property
    def keys(self) -> set[FaceId]:
        return {place.face_id for place in self.places}

    def take_places(self, places: Iterable[FacePosition]) -> None:
        """They replace the places that the player had in the same cameras."""
        by_camera = {place.camera: place for place in (*self.places, *places)}
        self.places = tuple(place for _, place in sorted(by_camera.items()))
        self.had_face = self.had_face or bool(self.places)


class Roster:
    def __init__(self) -> None:
        self.players: list[Participant] = []
        """In seating order."""
        self.signal = "wink"
        """The table's."""
        self.dismissed: set[FaceId] = set()
        self.told_apart: set[FaceId] = set()
        """Faces that are never joined with another camera's unasked."""
        self.is_ordered_by_hand = False
        self._ids = count()

    @property
    def is_full(self) -> bool:
        return len(self.players) >= MAX_PLAYERS

    @property
    def in_view(self) -> list[Participant]:
        return [player for player in self.players if player.places]

    def player(self, seat_id: int) -> Participant | None:
        return next((player for player in self.players if player.id == seat_id), None)

    def label(self, player: Participant) -> str:
        """What to call them: their name or else their colour, and both where two are called the same."""
        names = [each.name or each.colour.capitalize() for each in self.players]
        name = player.name or player.colour.capitalize()
        is_shared = sum(same_name(name, each) for each in names) > 1
        return f"{name} ({player.colour.capitalize()})" if player.name and is_shared else name

    def add(self, places: Sequence[FacePosition] = (), *, settled: bool = True) -> Participant:
        """A player in the first free colour. With no places they are out of view."""
        taken = {player.colour for player in self.players}
        player = Participant(
            next(self._ids), next(colour for colour in COLOURS if colour not in taken), is_settled=settled
        )
        player.take_places(places)
        self.dismissed -= player.keys
        self.players.append(player)
        return player

    def dismiss(self, player: Participant) -> None:
        self.dismissed |= player.keys
        self.players.remove(player)

    def settle(self) -> None:
        for player in self.players:
            player.is_settled = True

    def move(self, player: Participant, position: int) -> None:
        self.settle()
        self.players.remove(player)
        self.players.insert(max(position, 0), player)
        self.is_ordered_by_hand = True

    def recolour(self, player: Participant, colour: str) -> None:
        """Whoever had that colour gets the player's old one."""
        for other in self.players:
            if other.colour == colour:
                other.colour = player.colour
        player.colour, player.is_settled = colour, True

    def colour_in_order(self) -> None:
        """Faces are found in any order. Once someone has taken a seat as theirs, no colour changes unasked."""
        if not any(player.is_settled for player in self.players):
            for player, colour in zip(self.players, COLOURS, strict=False):
                player.colour = colour

    def rename(self, player: Participant, typed: str, profiles: Sequence[Profile]) -> None:
        """A name that exactly one free profile has brings that profile with it."""
        name = tidy_name(typed)
        if not same_name(name, player.name):
            self.release_profile(player)
            matches = [profile for profile in self.free_profiles(profiles) if same_name(profile.name, name)]
            if len(matches) == 1:
                self.adopt(player, matches[0])
        player.name, player.is_settled = name, True

    def free_profiles(self, profiles: Sequence[Profile]) -> list[Profile]:
        taken = {player.profile.path for player in self.players if player.profile}
        return [profile for profile in profiles if profile.path not in taken]

    def adopt(self, player: Participant, profile: Profile) -> None:
        """They get the profile's colour too, unless someone else has chosen it."""
        player.profile, player.name, player.is_settled = profile, profile.name, True
        player.own_signal = None if profile.signal == "wink" else profile.signal
        chosen = {other.colour for other in self.players if other.is_settled and other.name}
        if profile.colour in COLOURS and profile.colour not in chosen:
            self.recolour(player, profile.colour)

    def release_profile(self, player: Participant) -> None:
        """They are someone else: nothing that was saved holds for them."""
        if player.profile:
            player.profile, player.own_signal, player.facings = None, None, ()

    def join(self, player: Participant, into: Participant) -> None:
        """The player's face is another view of `into`."""
        into.take_places(player.places)
        into.name = into.name or player.name
        into.profile = into.profile or player.profile
        self.players.remove(player)

    def part(self, player: Participant) -> None:
        """The player's last view shows someone else."""
        self.told_apart |= player.keys
        player.places, last = player.places[:-1], player.places[-1:]
        if not self.is_full:
            self.add(last)

    def swap_seats(self, one: Participant, other: Participant) -> None:
        self.settle()
        one.places, other.places = other.places, one.places
        one.former_keys, other.former_keys = set(), set()
        one.had_face, other.had_face = other.had_face, one.had_face
        self.players = [{one: other, other: one}.get(player, player) for player in self.players]

    def set_facings(self, player: Participant, facings: tuple[Facing, ...]) -> None:
        player.facings, player.faced_in = facings, {each.id: each.places for each in self.players}

    def seat(self, player: Participant) -> Seat:
        """A facing is kept only while both players sit where they sat when it was measured."""
        unmoved = {each.id for each in self.players if _sits_as(each.places, player.faced_in.get(each.id))}
        facings = tuple(facing for facing in player.facings if {player.id, facing.target} <= unmoved)
        return Seat(player.id, player.places, player.own_signal or self.signal, player.eyes, facings)

    def seats(self) -> list[Seat]:
        return [self.seat(player) for player in self.players]

    def seated_players(self) -> tuple[SeatedPlayer, ...]:
        return tuple(SeatedPlayer(player.colour, self.label(player), self.seat(player)) for player in self.players)

    def restore(self, seated_players: Sequence[SeatedPlayer], signal: str, profiles: Sequence[Profile]) -> None:
        """Take over the seating of a game that was set up elsewhere."""
        self.players, self.signal, self.is_ordered_by_hand = [], signal, True
        for seated in seated_players:
            seat, name = seated.seat, typed_name(seated)
            player = Participant(seat.id, seated.colour, name, seat.places, bool(seat.places), is_settled=True)
            player.own_signal = None if seat.signal == signal else seat.signal
            saved = (each for each in self.free_profiles(profiles) if (each.name, each.colour) == (name, player.colour))
            player.profile, player.measured_eyes = next(saved, None), seat.eyes
            self.players.append(player)
        for player, seated in zip(self.players, seated_players, strict=True):
            self.set_facings(player, seated.seat.facings)
        self._ids = count(max(player.id for player in self.players) + 1)

    def save_profiles(self, *, unnamed_too: bool = False) -> list[Profile]:
        """Save what is new about each named player, or about a measured one under their colour. Returns those saved."""
        saved = []
        for player in self.players:
            name = player.name or (player.colour.capitalize() if unnamed_too and player.measured_eyes else "")
            old = player.profile or Profile("")
            new = replace(old, name=name, eyes=player.eyes, signal=player.own_signal or "wink", colour=player.colour)
            if name and new != old:
                player.profile = save_profile(new if new.eyes == old.eyes else replace(new, saved=None))
                player.measured_eyes = None
                saved.append(player.profile)
        return saved


def typed_name(seated: SeatedPlayer) -> str:
    """The reverse of `Roster.label`."""
    colour = seated.colour.capitalize()
    return "" if seated.name == colour else seated.name.removesuffix(f" ({colour})")


def _sits_as(places: Sequence[FacePosition], before: Sequence[FacePosition] | None) -> bool:
    if before is None or bool(places) != bool(before):
        return False
    pairs = [(now, then) for now in places for then in before if now.camera == then.camera]
    return len(pairs) == len(before) and all(
        abs((now.x - then.x + 0.5) % 1 - 0.5) <= _MOVED_FACES * then.size for now, then in pairs
    )
