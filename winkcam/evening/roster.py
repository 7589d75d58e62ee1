"""Who is here: each guest's seat, phone, camera choice and calibration."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, NamedTuple

from winkcam.capture.source import Source
from winkcam.datafile import one_of
from winkcam.errors import InputError
from winkcam.game import COLOURS, MAX_PLAYERS
from winkcam.game.wording import short_name
from winkcam.setup.profiles import Profile, same_name, save_profile, tidy_name
from winkcam.store.folders import last_session
from winkcam.store.plan import SeatedPlayer, TablePlan, read_plan
from winkcam.vision.reading import FaceId
from winkcam.vision.seating import EyeProfile, FacePosition, Facing, GestureProfile, Seat, SignalKind

Consent = Literal["unasked", "on", "off"]


class Refusal(Exception):
    """Why a command was not carried out, in a sentence for whoever gave it."""


@dataclass(eq=False)
class Guest:
    """One person. `id` is also their seat's. It stays when the name, colour or phone changes, or they come back."""

    id: int
    colour: Annotated[str, one_of(COLOURS)]
    name: str = ""

    token_hash: str | None = None
    """None for a seat that is played from the laptop."""
    took_over_seat: bool = False
    """The seat was there before this phone, so the phone may have picked the wrong one."""
    camera: Consent = "unasked"
    agreed_to_recording: bool = False
    in_highlights: bool = True
    is_resting: bool = False
    """Their camera stays off until they tap. An iPhone that opens it without a tap asks for permission again."""
    camera_fault: str | None = None
    """Why their phone sends no pictures although they agreed, as the server last said."""

    in_game: bool = False
    has_left_game: bool = False
    is_leaving: bool = False
    """They give their seat up when this game is closed."""
    has_played: bool = False
    is_carried_over: bool = False
    """They are here only as a player of an earlier evening's unfinished game."""

    profile_file: str | None = None
    own_signal: SignalKind | None = None
    is_picking_signal: bool = False
    eyes: EyeProfile | None = None
    gestures: tuple[GestureProfile, ...] = ()
    facings: tuple[Facing, ...] = ()
    measured_s: float = 0.0
    """When the first of `facings` began to be measured, on this run's clock."""
    facings_from: tuple[FacePosition, ...] = ()
    """Where they sat when `facings` were measured."""
    introduced_to: frozenset[int] = frozenset()
    """The guests at whom a warm-up has asked them to wink, whether or not it saw them do so."""
    needs_looks: bool = False
    """Their phone may have been moved since `facings` were measured, so those are gone."""

    places: tuple[FacePosition, ...] = ()
    had_face: bool = False
    former_faces: set[FaceId] = field(default_factory=set)
    """Faces that were theirs until they were guessed to have moved."""
    is_confirmed: bool = True
    """False for a stand-in, and for a face that nobody has accepted. It comes and goes with the cameras' faces."""

    @property
    def has_phone(self) -> bool:
        return self.token_hash is not None

    @property
    def films(self) -> bool:
        return self.has_phone and self.camera == "on"

    @property
    def is_in_view(self) -> bool:
        """Whether a camera that works should see them."""
        return len(self.places) > (1 if self.camera_fault else 0)

    @property
    def source(self) -> Source:
        """Their phone as a camera. It stays the same through a reload, another phone, and a crash of the laptop."""
        return Source.of_phone(f"seat-{self.id}", f"{self.name or self.colour.capitalize()}’s phone")

    @property
    def face_ids(self) -> set[FaceId]:
        return {place.face_id for place in self.places}

    def take_up_signal(self, kind: str) -> None:
        """Have the next warm-up ask for this guest's signals again, unless that kind is calibrated."""
        if not (self.eyes if kind == "wink" else any(each.kind == kind and each.usual for each in self.gestures)):
            self.introduced_to = frozenset()

    def learn_gesture(self, profile: GestureProfile) -> None:
        self.gestures = (*(each for each in self.gestures if each.kind != profile.kind), profile)

    def lose_aim(self) -> None:
        """Drop the guest's looks until the next round of them, since their phone may have moved."""
        self.facings, self.needs_looks = (), True

    def rest_camera(self) -> None:
        """Switch the guest's phone camera off until they tap Ready."""
        self.is_resting = self.films
        if self.films and self.introduced_to:
            self.lose_aim()

    def take_places(self, places: Iterable[FacePosition]) -> None:
        """Replace the places that the guest had in the same cameras."""
        by_camera = {place.camera: place for place in (*self.places, *places)}
        self.places = tuple(place for _, place in sorted(by_camera.items()))
        self.had_face = self.had_face or bool(self.places)


class Friend(NamedTuple):
    """Someone who played last time."""

    name: str
    """Empty for a player who went by their colour."""
    colour: str


class Roster:
    def __init__(self, profiles: Sequence[Profile] = ()) -> None:
        self.guests: list[Guest] = []
        """Clockwise, from whoever has the next game's first turn."""
        self.queue: list[Guest] = []
        """Those who wait for a free seat. Their colour means nothing yet."""
        self.former: list[Guest] = []
        """Those who have gone. Their wins still count, and their no still holds."""
        self.profiles = list(profiles)
        self.next_id = 0
        self.is_order_fixed = False
        """Until then the order follows the faces in the shared cameras."""
        self.dismissed_faces: set[FaceId] = set()
        self.separate_faces: set[FaceId] = set()
        """Faces that are never joined with another camera's unasked."""

    @property
    def is_full(self) -> bool:
        return len(self.guests) >= MAX_PLAYERS

    @property
    def everyone(self) -> list[Guest]:
        return [*self.guests, *self.queue]

    @property
    def known(self) -> list[Guest]:
        return [*self.everyone, *self.former]

    @property
    def players_in_game(self) -> list[Guest]:
        return [guest for guest in self.guests if guest.in_game]

    @property
    def needs_looks(self) -> bool:
        return any(guest.films and (guest.needs_looks or guest.is_resting) for guest in self.in_view)

    @property
    def in_view(self) -> list[Guest]:
        return [guest for guest in self.guests if guest.is_in_view]

    def guest(self, guest_id: int) -> Guest:
        for guest in self.everyone:
            if guest.id == guest_id:
                return guest
        raise Refusal("That seat is gone.")

    def label(self, guest: Guest) -> str:
        """Return the guest's name or else their colour, and both where two guests are called the same."""
        names = [each.name or each.colour.capitalize() for each in self.guests]
        name = guest.name or guest.colour.capitalize()
        is_shared = sum(same_name(name, each) for each in names) > 1
        return f"{name} ({guest.colour.capitalize()})" if guest.name and is_shared else name

    def short_label(self, guest: Guest) -> str:
        return short_name(self.label(guest))

    # Coming and going

    def add(self, name: str = "", places: Sequence[FacePosition] = (), *, returning: Guest | None = None) -> Guest:
        """Seat a new or former guest in a free colour, or at a full table put them in the queue."""
        if guest := returning:
            self.former.remove(guest)
        else:
            guest, self.next_id = Guest(self.next_id, COLOURS[0]), self.next_id + 1
        if any(other.colour == guest.colour for other in self.guests):
            guest.colour = self._free_colour() or guest.colour
        (self.queue if self.is_full else self.guests).append(guest)
        guest.take_places(places)
        self.dismissed_faces -= guest.face_ids
        self.rename(guest, name)
        return guest

    def remove(self, guest: Guest) -> None:
        """Take a guest off the roster. The first in the queue gets their seat."""
        self.dismissed_faces |= guest.face_ids
        self.forget_looks(guest)
        (self.guests if guest in self.guests else self.queue).remove(guest)
        if guest.has_played or guest.has_phone:
            guest.places, guest.had_face, guest.has_left_game, guest.is_leaving = (), False, False, False
            self.former.append(guest)
        for stranger in [each for each in self.former if not each.has_played][:-MAX_PLAYERS]:
            self.former.remove(stranger)
        if self.queue and (colour := self._free_colour()):
            self.queue[0].colour = colour
            self.guests.append(self.queue.pop(0))

    def _free_colour(self) -> str | None:
        taken = {guest.colour for guest in self.guests}
        return next((colour for colour in COLOURS if colour not in taken), None)

    # Names, colours and order

    def confirm_all(self) -> None:
        for guest in self.guests:
            guest.is_confirmed = True

    def move(self, guest: Guest, position: int) -> None:
        self.confirm_all()
        self.guests.remove(guest)
        self.guests.insert(max(position, 0), guest)
        self.is_order_fixed = True

    def reorder(self, first: Sequence[Guest]) -> None:
        """Seat these guests in this order, before any others."""
        self.guests, self.is_order_fixed = [*first, *(guest for guest in self.guests if guest not in first)], True

    def recolour(self, guest: Guest, colour: str) -> None:
        """Give a guest that colour. Whoever had it gets the guest's old one."""
        for other in self.guests:
            if other.colour == colour:
                other.colour = guest.colour
        guest.colour, guest.is_confirmed = colour, True

    def rename(self, guest: Guest, typed: str) -> None:
        """Name a guest. A name that exactly one free profile has brings that profile with it."""
        name = tidy_name(typed)
        if not same_name(name, guest.name):
            matches = [profile for profile in self.free_profiles() if same_name(profile.name, name)]
            self.use_profile(guest, matches[0] if len(matches) == 1 else None)
        guest.name, guest.is_confirmed = name, True

    def seat_friends(self, friends: Sequence[Friend]) -> None:
        """Give the guests these names in order, and add more if need be. Nothing here knows whose face is whose."""
        for guest in self.guests:
            self.rename(guest, "")
        while len(self.guests) < len(friends):
            self.add()
        for guest, friend in zip(self.guests, friends, strict=False):
            self.rename(guest, friend.name)
        for guest, friend in zip(self.guests, friends, strict=False):
            self.recolour(guest, friend.colour)

    # Profiles

    def free_profiles(self) -> list[Profile]:
        taken = {guest.profile_file for guest in self.everyone}
        return [profile for profile in self.profiles if str(profile.path) not in taken]

    def use_profile(self, guest: Guest, profile: Profile | None) -> None:
        """Give a guest what that profile holds, in place of what their last one did."""
        if guest.profile_file:
            guest.profile_file = guest.own_signal = guest.eyes = None
            guest.gestures = ()
        if profile is None:
            return
        guest.profile_file, guest.name, guest.is_confirmed = str(profile.path), profile.name, True
        guest.eyes = guest.eyes or profile.eyes
        guest.gestures = tuple({each.kind: each for each in (*profile.gestures, *guest.gestures)}.values())
        guest.own_signal = None if profile.signal == "wink" else profile.signal
        chosen = {other.colour for other in self.guests if other.name or other.in_game}
        if profile.colour in COLOURS and profile.colour not in chosen and guest in self.guests:
            self.recolour(guest, profile.colour)

    def save_profiles(self, *, unnamed_too: bool = False) -> list[Profile]:
        """Save what is new about each named guest who has warmed up or played, or about an unnamed one by colour."""
        saved = []
        for guest in self.guests:
            is_calibrated = guest.eyes or guest.gestures
            name = guest.name or (guest.colour.capitalize() if unnamed_too and is_calibrated else "")
            old = next((each for each in self.profiles if str(each.path) == guest.profile_file), Profile(""))
            new = replace(old, name=name, eyes=guest.eyes, signal=guest.own_signal or "wink", colour=guest.colour)
            new = replace(new, gestures=guest.gestures)
            if name and new != old and (is_calibrated or guest.has_played or old.path):
                saved.append(save_profile(new if new.eyes == old.eyes else replace(new, saved=None)))
                self.profiles = [*(each for each in self.profiles if each is not old), saved[-1]]
                guest.profile_file = str(saved[-1].path)
        return saved

    # Faces and looks

    def merge(self, guest: Guest, into: Guest) -> None:
        """Make the guest's face another view of `into`."""
        into.take_places(guest.places)
        guest.places = ()
        self.remove(guest)
        self.rename(into, into.name or guest.name)

    def split(self, guest: Guest) -> None:
        """Make the guest's last view someone else."""
        self.separate_faces |= guest.face_ids
        guest.places, last = guest.places[:-1], guest.places[-1:]
        if not self.is_full:
            self.add(places=last)

    def swap_chairs(self, one: Guest, other: Guest) -> None:
        self.confirm_all()
        one.places, other.places = other.places, one.places
        one.had_face, other.had_face = other.had_face, one.had_face
        self.guests = [{one: other, other: one}.get(guest, guest) for guest in self.guests]
        for guest in (one, other):
            guest.former_faces = set()
            self.forget_looks(guest)

    def forget_looks(self, guest: Guest) -> None:
        """Drop how this guest looks at the others, and they at this guest. The next warm-up asks for just those."""
        guest.facings, guest.facings_from, guest.introduced_to = (), (), frozenset()
        guest.needs_looks = False
        self.forget_looks_at(guest)
        for other in self.guests:
            other.introduced_to -= {guest.id}

    def forget_looks_at(self, guest: Guest) -> None:
        for other in self.guests:
            other.facings = tuple(facing for facing in other.facings if facing.target != guest.id)

    def seats(self, signal: str) -> list[Seat]:
        """Return the guests as the seats that vision judges. `signal` is the table's."""
        seats = []
        for guest in self.guests:
            cameras = {place.camera for place in guest.places}
            facings = tuple(facing for facing in guest.facings if facing.camera in cameras)
            seats.append(Seat(guest.id, guest.places, guest.own_signal or signal, guest.eyes, facings, guest.gestures))
        return seats

    # Games

    def players(self, signal: str) -> tuple[SeatedPlayer, ...]:
        """Return the guests as a game seats them. One whose camera fails at the deal plays that game without."""
        players = []
        for guest, seat in zip(self.guests, self.seats(signal), strict=True):
            seated = seat if guest.in_game or guest.is_in_view else replace(seat, places=(), facings=())
            players.append(SeatedPlayer(guest.colour, self.label(guest), seated))
        return tuple(players)

    def follow_plan(self, plan: TablePlan, ids: Mapping[str, int]) -> None:
        """Take the order and the seats of a game that has begun, or was reseated. `ids` are its guests', by colour."""
        self.reorder([self.guest(ids[player.colour]) for player in plan.players])
        for guest, player in zip(self.guests, plan.players, strict=False):
            seat = player.seat
            if not guest.films and (player.earlier_chairs or not seat.places):
                guest.introduced_to = frozenset()
            guest.needs_looks |= guest.films and bool(player.earlier_chairs) and not seat.facings
            guest.introduced_to |= {facing.target for facing in seat.facings}
            guest.own_signal = None if seat.signal == plan.signal else seat.signal
            guest.eyes, guest.facings_from = seat.eyes or guest.eyes, seat.places
            guest.facings = () if guest.needs_looks else seat.facings
            guest.places, guest.had_face = seat.places, bool(seat.places)

    def end_game(self, *, was_played: bool) -> None:
        """Move the first turn one seat on, and let go of those who are leaving."""
        players = self.players_in_game
        if players and was_played:
            self.move(players[0], len(players) - 1)
        for guest in players:
            guest.in_game = guest.has_left_game = False
            if guest.is_leaving:
                self.remove(guest)


def typed_name(player: SeatedPlayer) -> str:
    """Return the name that a player typed, given their label: "" for one who went by their colour."""
    colour = player.colour.capitalize()
    return "" if player.name == colour else player.name.removesuffix(f" ({colour})")


def last_friends() -> list[Friend]:
    """Return the last session's players in seating order, or none if nobody had a name or it cannot be read.

    They are read from that session, so deleting it forgets them.
    """
    try:
        players = read_plan(folder).plan.players if (folder := last_session()) else ()
    except (InputError, OSError):
        return []
    friends = [Friend(typed_name(player), player.colour) for player in players]
    return friends if any(friend.name for friend in friends) else []
