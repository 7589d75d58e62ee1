"""The seating as it is being put together: who plays, in which order and colour, and behind which face."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from winkcam.game import COLOURS, MAX_PLAYERS
from winkcam.setup.profiles import Profile, same_name, save_profile, tidy_name
from winkcam.setup.recent import FaceKey, face_key
from winkcam.store.plan import SeatedPlayer
from winkcam.vision.seating import EyeProfile, FacePosition, Facing, Seat

_MOVED_FACES = 1.5
"""A player who sits this many face heights from where they were calibrated has changed the seating."""


@dataclass(eq=False)
class Guest:
    """A player during set-up. `id` becomes their seat's."""

    id: int
    colour: str
    name: str = ""
    places: tuple[FacePosition, ...] = ()
    had_face: bool = False
    former_keys: set[FaceKey] = field(default_factory=set)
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
    def keys(self) -> set[FaceKey]:
        return {face_key(place) for place in self.places}

    def take_places(self, places: Iterable[FacePosition]) -> None:
        """They replace the places that the guest had in the same cameras."""
        by_camera = {place.camera: place for place in (*self.places, *places)}
        self.places = tuple(place for _, place in sorted(by_camera.items()))
        self.had_face = self.had_face or bool(self.places)


class Roster:
    def __init__(self) -> None:
        self.guests: list[Guest] = []
        """In seating order."""
        self.signal = "wink"
        """The table's."""
        self.dismissed: set[FaceKey] = set()
        self.told_apart: set[FaceKey] = set()
        """Faces that are never joined with another camera's unasked."""
        self.is_ordered_by_hand = False
        self._ids = count()

    @property
    def is_full(self) -> bool:
        return len(self.guests) >= MAX_PLAYERS

    @property
    def in_view(self) -> list[Guest]:
        return [guest for guest in self.guests if guest.places]

    def guest(self, seat_id: int) -> Guest | None:
        return next((guest for guest in self.guests if guest.id == seat_id), None)

    def label(self, guest: Guest) -> str:
        """What to call them: their name or else their colour, and both where two are called the same."""
        names = [each.name or each.colour.capitalize() for each in self.guests]
        name = guest.name or guest.colour.capitalize()
        is_shared = sum(same_name(name, each) for each in names) > 1
        return f"{name} ({guest.colour.capitalize()})" if guest.name and is_shared else name

    def add(self, places: Sequence[FacePosition] = (), *, settled: bool = True) -> Guest:
        """A player in the first free colour. With no places they are out of view."""
        taken = {guest.colour for guest in self.guests}
        guest = Guest(next(self._ids), next(colour for colour in COLOURS if colour not in taken), is_settled=settled)
        guest.take_places(places)
        self.dismissed -= guest.keys
        self.guests.append(guest)
        return guest

    def dismiss(self, guest: Guest) -> None:
        self.dismissed |= guest.keys
        self.guests.remove(guest)

    def settle(self) -> None:
        for guest in self.guests:
            guest.is_settled = True

    def move(self, guest: Guest, position: int) -> None:
        self.settle()
        self.guests.remove(guest)
        self.guests.insert(max(position, 0), guest)
        self.is_ordered_by_hand = True

    def recolour(self, guest: Guest, colour: str) -> None:
        """Whoever had that colour gets the guest's old one."""
        for other in self.guests:
            if other.colour == colour:
                other.colour = guest.colour
        guest.colour, guest.is_settled = colour, True

    def colour_in_order(self) -> None:
        """Faces are found in any order. Once someone has taken a seat as theirs, no colour changes unasked."""
        if not any(guest.is_settled for guest in self.guests):
            for guest, colour in zip(self.guests, COLOURS, strict=False):
                guest.colour = colour

    def rename(self, guest: Guest, typed: str, profiles: Sequence[Profile]) -> None:
        """A name that exactly one free profile has brings that profile with it."""
        name = tidy_name(typed)
        if not same_name(name, guest.name):
            self.release_profile(guest)
            matches = [profile for profile in self.free_profiles(profiles) if same_name(profile.name, name)]
            if len(matches) == 1:
                self.adopt(guest, matches[0])
        guest.name, guest.is_settled = name, True

    def free_profiles(self, profiles: Sequence[Profile]) -> list[Profile]:
        taken = {guest.profile.path for guest in self.guests if guest.profile}
        return [profile for profile in profiles if profile.path not in taken]

    def adopt(self, guest: Guest, profile: Profile) -> None:
        """They get the profile's colour too, unless someone else has chosen it."""
        guest.profile, guest.name, guest.is_settled = profile, profile.name, True
        guest.own_signal = None if profile.signal == "wink" else profile.signal
        chosen = {other.colour for other in self.guests if other.is_settled and other.name}
        if profile.colour in COLOURS and profile.colour not in chosen:
            self.recolour(guest, profile.colour)

    def release_profile(self, guest: Guest) -> None:
        """They are someone else: nothing that was saved holds for them."""
        if guest.profile:
            guest.profile, guest.own_signal, guest.facings = None, None, ()

    def join(self, guest: Guest, into: Guest) -> None:
        """The guest's face is another view of `into`."""
        into.take_places(guest.places)
        into.name = into.name or guest.name
        into.profile = into.profile or guest.profile
        self.guests.remove(guest)

    def part(self, guest: Guest) -> None:
        """The guest's last view shows someone else."""
        self.told_apart |= guest.keys
        guest.places, last = guest.places[:-1], guest.places[-1:]
        if not self.is_full:
            self.add(last)

    def swap_seats(self, one: Guest, other: Guest) -> None:
        self.settle()
        one.places, other.places = other.places, one.places
        one.former_keys, other.former_keys = set(), set()
        one.had_face, other.had_face = other.had_face, one.had_face
        self.guests = [{one: other, other: one}.get(guest, guest) for guest in self.guests]

    def set_facings(self, guest: Guest, facings: tuple[Facing, ...]) -> None:
        guest.facings, guest.faced_in = facings, {each.id: each.places for each in self.guests}

    def seat(self, guest: Guest) -> Seat:
        """A facing is kept only while both players sit where they sat when it was measured."""
        unmoved = {each.id for each in self.guests if _sits_as(each.places, guest.faced_in.get(each.id))}
        facings = tuple(facing for facing in guest.facings if {guest.id, facing.target} <= unmoved)
        return Seat(guest.id, guest.places, guest.own_signal or self.signal, guest.eyes, facings)

    def seats(self) -> list[Seat]:
        return [self.seat(guest) for guest in self.guests]

    def players(self) -> tuple[SeatedPlayer, ...]:
        return tuple(SeatedPlayer(guest.colour, self.label(guest), self.seat(guest)) for guest in self.guests)

    def restore(self, players: Sequence[SeatedPlayer], signal: str, profiles: Sequence[Profile]) -> None:
        """Take over the seating of a game that was set up elsewhere."""
        self.guests, self.signal, self.is_ordered_by_hand = [], signal, True
        for player in players:
            seat, colour = player.seat, player.colour.capitalize()
            name = "" if player.name == colour else player.name.removesuffix(f" ({colour})")
            guest = Guest(seat.id, player.colour, name, seat.places, bool(seat.places), is_settled=True)
            guest.own_signal = None if seat.signal == signal else seat.signal
            saved = (each for each in self.free_profiles(profiles) if (each.name, each.colour) == (name, guest.colour))
            guest.profile, guest.measured_eyes = next(saved, None), seat.eyes
            self.guests.append(guest)
        for guest, player in zip(self.guests, players, strict=True):
            self.set_facings(guest, player.seat.facings)
        self._ids = count(max(guest.id for guest in self.guests) + 1)

    def save_profiles(self, *, unnamed_too: bool = False) -> list[Profile]:
        """Save what is new about each named player, or about a measured one under their colour. Returns those saved."""
        saved = []
        for guest in self.guests:
            name = guest.name or (guest.colour.capitalize() if unnamed_too and guest.measured_eyes else "")
            old = guest.profile or Profile("")
            new = replace(old, name=name, eyes=guest.eyes, signal=guest.own_signal or "wink", colour=guest.colour)
            if name and new != old:
                guest.profile = save_profile(new if new.eyes == old.eyes else replace(new, saved=None))
                guest.measured_eyes = None
                saved.append(guest.profile)
        return saved


def _sits_as(places: Sequence[FacePosition], before: Sequence[FacePosition] | None) -> bool:
    if before is None or bool(places) != bool(before):
        return False
    pairs = [(now, then) for now in places for then in before if now.camera == then.camera]
    return len(pairs) == len(before) and all(
        abs((now.x - then.x + 0.5) % 1 - 0.5) <= _MOVED_FACES * then.size for now, then in pairs
    )
