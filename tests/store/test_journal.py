import json
import subprocess
import sys

import pytest

from winkcam.errors import InputError
from winkcam.game import Place
from winkcam.store import journal
from winkcam.store.journal import read_journal

START = '{"t": 0, "type": "start", "format": 1, "players": ["red", "blue", "green", "yellow"]}\n'
PLACE = '{"t": 4.0, "type": "place", "player": "red", "card": 12, "note": "Zoë"}\n'
WATCHED = '{"t": 5, "type": "watched", "player": "blue", "start": 0.0, "end": 6.5}\n'
TEXT = START + PLACE + WATCHED


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "journal.jsonl").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_journal(tmp_path, **options)

    return read


@pytest.mark.parametrize(
    "edited",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        "\n" + TEXT.replace("\n", " \n\t\n  "),
        TEXT.strip(),
        TEXT + '{"t": 1, "type": "of a later release"}\n',
        TEXT + "\0" * 5000,
    ],
)
def test_an_edited_journal_reads_the_same(read, edited):
    result = read(edited)
    assert (result.events, result.end_s, result.notices) == (read(TEXT).events, 6.5, [])


def test_a_last_line_torn_anywhere_is_dropped_with_a_notice(read):
    for length in range(1, len(PLACE.encode()) - 1):
        result = read(START.encode() + PLACE.encode()[:length] + bytes(length % 2 * 100))
        assert len(result.events) == 1
        assert "line 2: is cut short" in result.notices[0]


def test_skimming_keeps_the_moves(read):
    assert read(TEXT, skim=True).events[1:] == [Place(4, "red", 12)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "journal.jsonl: is empty"),
        ("\n\n", "is empty"),
        ("hello", "line 1: is not JSON"),
        (START[:30], "line 1: is not JSON"),
        (bytes(range(1, 256)), "line 1: is not JSON"),
        (PLACE, 'line 1: a journal must begin with a "start"'),
        (START.replace('"format": 1', '"format": 4'), "line 1: format 4 is newer"),
        (START + PLACE[:30] + "\n" + WATCHED, "line 2: is not JSON: .* at column"),
        (START + PLACE[:30] + "\n", "line 2: is not JSON"),
        (START + "\r\n\r\n" + PLACE.replace("12", '"x"'), 'line 4: "card" must be'),
        (START + PLACE + PLACE, "line 3: It is Blue’s turn"),
        (START + "[1]\n", "line 2: .* must be a JSON object"),
        (START + PLACE.replace("12", "1" * 5000), "line 2: holds a number that is too long"),
        (START + PLACE.replace('"Zoë"', "[" * 70 + "]" * 70), "line 2: is nested more than 64"),
        (START + PLACE.replace('"Zoë"', "[" * 100_000), "line 2: is nested more than 64"),
        (START + PLACE.replace("Zoë", "x" * 1_000_000), "line 2: is longer than 1,000,000"),
    ],
    ids=lambda value: str(value)[-30:].encode("ascii", "ignore").decode(),
)
def test_a_bad_journal_names_its_line_and_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_brackets_in_text_and_side_by_side_are_no_nesting(read):
    assert len(read(START + PLACE.replace('"Zoë"', json.dumps(["[" * 99, *[[]] * 99]))).events) == 2


def test_what_is_no_session_is_refused(tmp_path, read, monkeypatch):
    with pytest.raises(InputError, match="is not a winkcam session"):
        read_journal(tmp_path)
    with pytest.raises(InputError, match="no such file or folder"):
        read_journal(tmp_path / "gone")
    monkeypatch.setattr(journal, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="the limit for a journal"):
        read(TEXT)


def test_reading_needs_no_heavy_library():
    check = "import sys, winkcam.store.journal; print({'numpy', 'cv2', 'av'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"
