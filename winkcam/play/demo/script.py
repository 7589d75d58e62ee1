"""The script of the sample game: who sits where, and the moves. It holds no signal and no verdict."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from winkcam.datafile import TomlFile
from winkcam.game import Move
from winkcam.resources import shipped
from winkcam.store.journal_line import event_from_json

FORMAT = 2


class ScriptedPlayer(NamedTuple):
    colour: str
    video: Path  # from their own phone
    hand: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Script:
    introduction_s: float  # the videos open with everyone looking at each player in turn, for this long
    cards: int
    players: tuple[ScriptedPlayer, ...]
    moves: tuple[Move, ...]
    captions: tuple[tuple[float, str], ...]

    @property
    def begins_s(self) -> float:
        """When the introductions are over."""
        return self.introduction_s * len(self.players)

    def introduced_at(self, t_s: float) -> int:
        """Return the seat that everyone is asked to look at."""
        return min(int(t_s / self.introduction_s), len(self.players) - 1)

    def caption_at(self, t_s: float) -> str:
        return next((text for start_s, text in reversed(self.captions) if start_s <= t_s), "")


def load_script() -> Script:
    file = TomlFile(shipped("samples/game.toml"), FORMAT)
    data = file.data
    events = map(event_from_json, data["moves"])
    return Script(
        introduction_s=data["introduction_s"],
        cards=data["cards"],
        players=tuple(
            ScriptedPlayer(each["colour"], file.path.with_name(each["video"]), tuple(each["hand"]))
            for each in data["players"]
        ),
        moves=tuple(event for event in events if isinstance(event, Move)),
        captions=tuple((each["t"], each["text"]) for each in data["captions"]),
    )
