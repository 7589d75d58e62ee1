"""`format2/` is a journal with all that format 2 added. Every release must give it this result: never edit it."""

from pathlib import Path

from winkcam.game import result
from winkcam.store.journal import read_journal

FOLDER = Path(__file__).with_name("format2")


def test_its_game():
    assert result(read_journal(FOLDER).game) == {
        "over": True,
        "scores": {"red": 5, "blue": 3, "green": 5, "yellow": 4, "purple": 4},
        "winners": ["red", "green"],
        "rulings": [{"verdict": "clear"}, {"verdict": "cannot_tell"}],
    }
