"""All that set-up knows about one table, from the cameras to the plan of a game."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from itertools import zip_longest

from winkcam.capture.layout import Lens
from winkcam.capture.rig import CameraState, CameraStatus, Rig
from winkcam.capture.source import Camera, Source, SourceKind
from winkcam.game import MIN_PLAYERS, Rules, default_deck_size
from winkcam.play.dealing import deal
from winkcam.setup.camera_choice import CameraChoice, save_cameras
from winkcam.setup.matching import forget_cameras, match_faces, refresh_places
from winkcam.setup.profiles import Profile, list_profiles
from winkcam.setup.recent import RecentFaces
from winkcam.setup.roster import Participant, Roster
from winkcam.setup.routine import load_routine
from winkcam.store.plan import TablePlan
from winkcam.vision.reading import Reading
from winkcam.vision.seating import FacePosition
from winkcam.vision.thresholds import load_thresholds

_CENSUS_EVERY_S = 1.0
_SMALLEST_HAND, _LARGEST_DECK = 2, 60


class MatchPolicy(Enum):
    """What a new face may do. A name moves to another face only where people can see that it has."""

    NONE = auto()
    REPLACE_LOST = auto()
    ADMIT = auto()


class TableSetup:
    """Use it from one thread. Between `listen` and `stop_listening`, call `catch_up` several times a second."""

    def __init__(self, rig: Rig, cameras: Sequence[Source] = (), lens: Lens | None = None) -> None:
        self.rig, self.thresholds, self.routine = rig, load_thresholds(), load_routine()
        self.choice = CameraChoice(rig, cameras, lens)
        self.roster, self.recent = Roster(), RecentFaces()
        self.profiles, self.broken_profiles = list_profiles()
        self.statuses: list[CameraStatus] = []
        self.spare_faces: list[FacePosition] = []
        self.seats_were_seen = False
        """Whether people have had the seating before them since the cameras last changed."""
        self.faces_were_guessed = False
        self.rules, self.referee_only = Rules.REFEREED, False
        self.deals = False
        """Whether winkcam deals the hands, in place of real cards."""
        self.has_lobby = False
        """If so the players come by name, and a face that is found is given to one of them, not made a new one."""
        self._hand_size: int | None = None
        self._census_s = -math.inf

    @property
    def lenses(self) -> list[Lens]:
        return [status.lens or Lens() for status in self.statuses]

    @property
    def shared_statuses(self) -> list[CameraStatus]:
        """Of all cameras but the players' own phones. They come first, so their numbers are the same here."""
        return [status for status in self.statuses if status.source.kind != SourceKind.PHONE]

    @property
    def hand_sizes(self) -> range:
        return range(_SMALLEST_HAND, _LARGEST_DECK // self._player_count + 1)

    @property
    def hand_size(self) -> int:
        usual = default_deck_size(self._player_count) // self._player_count
        return min(self._hand_size or usual, self.hand_sizes[-1])

    @hand_size.setter
    def hand_size(self, cards: int) -> None:
        self._hand_size = max(cards, _SMALLEST_HAND)

    @property
    def deck_size(self) -> int:
        return self.hand_size * self._player_count

    def use_phones(self, phones: Sequence[Source]) -> None:
        self.choice.use_phones(phones)
        self._follow_cameras()

    def phone_places(self, player: Participant) -> tuple[FacePosition, ...]:
        """Where the player's own phone sees them, if it is a camera."""
        return tuple(place for place in player.places if place.camera >= len(self.shared_statuses))

    def listen(self) -> None:
        self.stop_listening()
        self.rig.hold(None)
        self.rig.add_listener(self.recent.receive)
        self.profiles, self.broken_profiles = list_profiles()

    def stop_listening(self) -> None:
        self.rig.remove_listener(self.recent.receive)

    def catch_up(self, matching: MatchPolicy = MatchPolicy.NONE) -> list[Reading]:
        """Follow the cameras and their faces. Returns the readings that are new."""
        now_s = self.rig.now_s()
        self._follow_cameras()
        signals = {self.roster.signal, *(player.own_signal or "wink" for player in self.roster.players)}
        self.rig.hold(None, eyes_only=signals == {"wink"})
        fresh = self.recent.catch_up(now_s)
        if removed := {reading.camera for reading in fresh if reading.camera >= len(self.statuses)}:
            self.recent.forget(removed)  # Their last frame was under way when they went.
        self.seats_were_seen |= matching is MatchPolicy.ADMIT or (self.has_lobby and not self.shared_statuses)
        if now_s - self._census_s >= _CENSUS_EVERY_S:
            self._census_s = now_s
            if matching is not MatchPolicy.NONE:
                admit = matching is MatchPolicy.ADMIT and not self.has_lobby
                self.faces_were_guessed |= match_faces(self.roster, self.recent, self.lenses, admit=admit)
            spare = refresh_places(self.roster, self.recent, self.lenses)
            self.spare_faces = [face for face in spare if face.camera < len(self.shared_statuses)]
        return fresh

    def open_seating(self) -> None:
        """With no working camera to find them, the least number of players is put there to be named."""
        self._follow_cameras()
        self._census_s = -math.inf
        is_blind = all(status.state == CameraState.FAILED and status.preview is None for status in self.statuses)
        while is_blind and not self.has_lobby and len(self.roster.players) < MIN_PLAYERS:
            self.roster.add(settled=False)

    def plan(self) -> TablePlan:
        """With nobody in view the game has no cameras, and so no referee."""
        is_watched = bool(self.roster.in_view)
        cameras = tuple(Camera(status.source, status.lens) for status in self.statuses) if is_watched else ()
        cards = None if self._hand_size is None else self.deck_size
        referee_only = self.referee_only and is_watched
        plan = TablePlan(self.roster.seated_players(), cameras, cards, self.rules, self.roster.signal, referee_only)
        return deal(plan) if self.deals else plan

    def restore(self, plan: TablePlan) -> None:
        """Start from the plan of a game that was set up elsewhere, such as one that was resumed."""
        self.choice.restore(plan.cameras)
        self._follow_cameras()
        self.roster.restore(plan.players, plan.signal, self.profiles)
        self.rules, self.referee_only, self.deals = plan.rules, plan.referee_only, plan.hands is not None
        self._hand_size = plan.cards and plan.cards // len(plan.players)

    def save(self, *, unnamed_too: bool = False) -> list[Profile]:
        """Remember the players and the cameras for the next time. Returns the profiles that changed."""
        saved = self.roster.save_profiles(unnamed_too=unnamed_too)
        if self.choice.problem is None:
            save_cameras(self.choice.cameras)
        return saved

    @property
    def _player_count(self) -> int:
        return max(len(self.roster.players), MIN_PLAYERS)

    def _follow_cameras(self) -> None:
        """The rig starts a new tracker for a camera whose number or lens has changed."""
        old, self.statuses = self.statuses, self.rig.cameras()
        pairs = zip_longest(*([(each.source, each.lens) for each in statuses] for statuses in (old, self.statuses)))
        changed = [number for number, (before, now) in enumerate(pairs) if before != now]
        if changed:
            numbers = {each.source: number for number, each in enumerate(self.statuses)}
            phones = {n: numbers.get(each.source) for n, each in enumerate(old) if each.source.kind == SourceKind.PHONE}
            forget_cameras(self.roster, self.recent, changed, phones)
            if changed[0] < max(len(old) - len(phones), len(self.shared_statuses)):  # Nobody can mistake their phone.
                self.spare_faces, self.seats_were_seen = [], False
