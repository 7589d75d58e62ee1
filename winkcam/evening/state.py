"""All that the evening knows. `stages`, `games` and `lobby` change it, and `views` only reads it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

import msgspec

from winkcam.capture.layout import Lens
from winkcam.capture.source import Source
from winkcam.evening.cameras import TableCameras
from winkcam.evening.door import Door
from winkcam.evening.jobs import Jobs
from winkcam.evening.practice import Practice
from winkcam.evening.roster import Guest, Roster, last_friends
from winkcam.evening.round import Round
from winkcam.evening.settings import Settings
from winkcam.evening.tally import PlayedGame
from winkcam.evening.traces import Traces
from winkcam.game import MIN_PLAYERS
from winkcam.play import LiveSession
from winkcam.play.controller import Controller
from winkcam.play.flow import Phase
from winkcam.setup.camera_choice import CameraChoice
from winkcam.setup.profiles import list_profiles
from winkcam.store.plan import TablePlan
from winkcam.store.resume import Interrupted
from winkcam.vision.pipeline import Pipeline

_NOTICE_STAYS_S = 12.0


class Purpose(Enum):
    PLAY = auto()
    CALIBRATE = auto()
    TRY_OUT = auto()


class Stage(Enum):
    INTERRUPTED = auto()
    """The table is asked whether to resume."""
    LOBBY = auto()
    ROUND = auto()
    """The warm-up, the one-minute game, the try-out, or a round of looks, which can also interrupt a game."""
    GAME = auto()
    FINALE = auto()
    OVER = auto()


@dataclass(frozen=True, slots=True)
class Options:
    purpose: Purpose = Purpose.PLAY
    phones: bool = False
    sources: Sequence[Source] = ()
    lens: Lens | None = None
    out: Path | None = None
    record: bool = True


class GameInPlay(NamedTuple):
    id: str
    """A phone sends it with each move, so that a late tap cannot count in the next game."""
    session: LiveSession
    controller: Controller
    record: PlayedGame


class Highlights(NamedTuple):
    game: PlayedGame
    video: bytes
    """An MP4."""


class State:
    """It begins as an empty lobby."""

    def __init__(self, pipeline: Pipeline, options: Options) -> None:
        self.pipeline, self.options, self.purpose = pipeline, options, options.purpose
        self.thresholds = pipeline.thresholds
        profiles, broken_profiles = list_profiles()
        self.roster = Roster(profiles)
        self.door = Door(self.roster, pipeline.rig.now_s)
        self.cameras = TableCameras(pipeline, self.roster, CameraChoice(options.sources, options.lens), self.thresholds)
        self.jobs = Jobs(self.say)
        self.settings = Settings(deals=options.phones, record=options.record and options.purpose is Purpose.PLAY)
        self.now_s = pipeline.rig.now_s()
        self.stage, self.stage_began_s = Stage.LOBBY, 0.0
        self.has_phones = options.phones
        self.address: tuple[str, int] | None = None
        """Where phones are served. The server sets it, and after a restart finds it here again."""
        self.games: list[PlayedGame] = []
        """In order, with the one that is in play or interrupted."""
        self.interrupted: Interrupted | None = None
        self.round: Round | None = None
        self.practices: dict[Guest, Practice] = {}
        self.game: GameInPlay | None = None
        self.is_game_closed = False
        self.highlights: Highlights | None = None
        self.stored_objectors: frozenset[int] = frozenset()
        """The guests whose no to the highlights is on disk. The writer's thread sets it."""
        self.friends = last_friends()
        self.traces: Traces | None = None
        self.camera_fault: Callable[[int], str | None] = lambda guest_id: None
        """Returns why a guest's phone sends no pictures. The server sets it."""
        self._notice = ("", -math.inf)
        for broken in broken_profiles[:1]:
            self.say(f"{broken.briefly}. It is passed over.")

    @property
    def notice(self) -> str:
        text, said_s = self._notice
        return text if self.now_s < said_s + _NOTICE_STAYS_S else ""

    def say(self, text: str) -> None:
        """Put a line on the table's screen for a few seconds."""
        self._notice = (text, self.now_s)

    def open_to_phones(self) -> None:
        if not self.has_phones:
            self.has_phones = True
            self.roster.guests = [guest for guest in self.roster.guests if guest.is_confirmed]
            self.settings = msgspec.structs.replace(self.settings, deals=True)

    def add_game(self, folder: Path, plan: TablePlan) -> None:
        """Note a game whose seats are numbered by their guests' ids."""
        self.games.append(PlayedGame(str(folder.absolute()), {each.colour: each.seat.id for each in plan.players}))
        self._seat_players()

    def interrupt(self, game: Interrupted) -> None:
        self.interrupted, self.stage = game, Stage.INTERRUPTED
        if game.plan:
            self._seat_players()

    def _seat_players(self) -> None:
        for colour, guest_id in self.games[-1].players.items():
            guest = self.roster.guest(guest_id)
            guest.in_game = guest.has_played = True
            self.roster.recolour(guest, colour)

    def end_evening(self) -> None:
        """Let every guest go, and forget the tally and the codes. The lobby stays open, for another evening."""
        roster, door = self.roster, self.door
        door.told_goodbye = {guest.token_hash for guest in roster.everyone if guest.token_hash}
        roster.guests, roster.queue, roster.former, roster.is_order_fixed = [], [], [], False
        self.games, self.highlights = [], None
        door.change_codes()
        self.say("The evening is over.")

    @property
    def last_game(self) -> PlayedGame | None:
        return self.games[-1] if self.games else None

    def signal_of(self, guest: Guest) -> str:
        return guest.own_signal or self.settings.signal

    def is_filmed_by_phone(self, guest: Guest) -> bool:
        """Whether their phone's pictures are read at this stage, once they have tapped."""
        if self.game is None:
            return guest.films and self.stage in (Stage.LOBBY, Stage.ROUND)
        is_playing = guest.in_game and not guest.has_left_game and self.stage is not Stage.FINALE
        return guest.films and is_playing and bool(guest.places) and self.cameras.phone_of(guest) is not None

    @property
    def can_look_round(self) -> bool:
        """Whether a game is between moves, and has a player whose phone needs a round of looks."""
        is_calm = self.game and self.game.controller.table_view().phase in (Phase.DEAL, Phase.TURN, Phase.WATCHING)
        return bool(is_calm and self.unaimed)

    @property
    def unaimed(self) -> list[Guest]:
        """The guests whose phones film now, and may have moved since their looks were measured."""
        return [guest for guest in self.roster.in_view if guest.needs_looks and self.is_filmed_by_phone(guest)]

    @property
    def missing_guests(self) -> int:
        """How many more guests are needed to start."""
        if self.purpose is Purpose.PLAY:
            return max(MIN_PLAYERS - len(self.roster.guests), 0)
        return 0 if self.roster.in_view else 1
