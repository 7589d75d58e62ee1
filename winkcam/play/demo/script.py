"""The script of the sample game: who sits where, and the moves. It holds no signal and no verdict."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from winkcam.capture.layout import Layout, Lens
from winkcam.datafile import TomlFile
from winkcam.game import Move
from winkcam.resources import shipped
from winkcam.store.journal_line import event_from_json

FORMAT = 1


class ScriptedPlayer(NamedTuple):
    colour: str
    x: float  # the face's centre, as fractions of the picture
    y: float
    hand: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Script:
    video: Path
    lens: Lens
    cards: int
    players: tuple[ScriptedPlayer, ...]
    moves: tuple[Move, ...]
    captions: tuple[tuple[float, str], ...]

    def caption_at(self, t_s: float) -> str:
        return next((text for start_s, text in reversed(self.captions) if start_s <= t_s), "")


def load_script() -> Script:
    file = TomlFile(shipped("samples/game.toml"), FORMAT)
    data = file.data
    events = map(event_from_json, data["moves"])
    return Script(
        video=file.path.with_name(data["video"]),
        lens=Lens(Layout(data["camera"]["layout"])),
        cards=data["cards"],
        players=tuple(
            ScriptedPlayer(each["colour"], each["x"], each["y"], tuple(each["hand"])) for each in data["players"]
        ),
        moves=tuple(event for event in events if isinstance(event, Move)),
        captions=tuple((each["t"], each["text"]) for each in data["captions"]),
    )
