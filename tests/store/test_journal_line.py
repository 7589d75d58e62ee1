import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.game.playing import FOUR, HANDS, play
from winkcam.game import (
    BadEvent,
    Dispute,
    Game,
    GameError,
    Place,
    Verdict,
    fold,
)
from winkcam.store.journal_line import event_from_json, event_to_json

START = {"t": 0, "type": "start", "format": 1, "players": list(FOUR)}
PLACE = {"t": 4, "type": "place", "player": "red", "card": 12}
SIGNAL = {"t": 9, "type": "signal", "player": "blue", "kind": "wink", "start": 8, "end": 9, "confidence": 0.9}
DEALT = {player: list(hand) for player, hand in HANDS.items()}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ([1], "must be a JSON object"),
        ({"t": 1}, '"type" is missing'),
        (PLACE | {"t": float("nan")}, '"t" must be a number of seconds, not NaN'),
        (PLACE | {"t": 1e308}, '"t" must be a number'),
        (SIGNAL | {"end": float("inf")}, '"end" must be a number'),
        (SIGNAL | {"target_confidence": 1.1}, '"target_confidence" must be between 0 and 1'),
        (PLACE | {"card": None}, '"card" must be a whole number, not null'),
        ({"t": 1, "type": "leave", "player": "red", "cards": 3}, '"cards" must be a list of cards'),
        (PLACE | {"t": 10**400}, '"t" must be a number'),
        (PLACE | {"card": "12"}, '"card" must be'),
        (PLACE | {"card": True}, '"card" must be'),
        (PLACE | {"card": 1.5}, '"card" must be a whole number'),
        (PLACE | {"player": "mauve"}, "\"player\" names 'mauve'"),
        ({"t": 1, "type": "show", "holds": "yes"}, '"holds" must be true or false'),
        ({"t": 1, "type": "dispute", "verdict": "guilty"}, '"verdict" must be one of "seen"'),
        ({"t": 1, "type": "dispute", "by": "table"}, '"verdict" is missing'),
        (SIGNAL | {"confidence": 93}, '"confidence" must be between 0 and 1'),
        (SIGNAL | {"end": 7}, 'must not come before "start"'),
        (SIGNAL | {"targets": "red"}, '"targets" must be a list of players'),
        (SIGNAL | {"targets": ["mauve"]}, '"targets" names'),
        (START, "already started"),
    ],
)
def test_a_wrong_field_is_named(line, words):
    with pytest.raises(BadEvent, match=words):
        play().apply(event_from_json(line))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (PLACE, 'must begin with a "start"'),
        (START | {"players": ["a", "b", "c"]}, "4 to 8 players, not 3"),
        (START | {"players": ["a", "b", "c", "a"]}, "twice"),
        (START | {"cards": 3}, '"cards" must be from 4'),
        (START | {"cards": 10**9}, '"cards" must be from 4'),
        (START | {"rules": "house"}, '"rules" must be one of'),
        (START | {"signals": {"mauve": "nod"}}, '"signals" names'),
        (START | {"cards": 8, "hands": DEALT | {"red": [1]}}, "must give red 2 cards"),
        (START | {"cards": 8, "hands": DEALT | {"red": [1, 3]}}, "the 3 twice"),
        (START | {"cards": 8, "hands": DEALT | {"red": [1, 9]}}, "runs from 1 to 8"),
    ],
)
def test_a_wrong_start_is_refused(line, words):
    with pytest.raises(BadEvent, match=words):
        Game.begin(event_from_json(line))


def test_a_newer_format_is_refused_before_its_fields_are_read():
    with pytest.raises(BadEvent, match="format 4 is newer"):
        event_from_json({"t": 0, "type": "start", "format": 4, "players": {}})


def test_unknown_fields_and_types_are_passed_over():
    assert event_from_json(PLACE | {"mood": "smug"}) == Place(4, "red", 12)
    assert event_from_json({"type": "applause"}) is None


def test_format_1_passes_over_the_moves_that_came_after_it():
    assert event_from_json({"t": 1, "type": "skip"}, version=1) is None
    assert event_from_json({"t": 0, "type": "start", "players": list(FOUR)}).format == 1


def test_null_is_absent_and_a_whole_number_may_have_a_point():
    assert event_from_json(SIGNAL | {"targets": None, "eye": "third"}) == event_from_json(SIGNAL)
    assert event_from_json(PLACE | {"card": 12.0}) == Place(4, "red", 12)


def test_lines_are_written_as_the_format_spells_them():
    for line in (START, PLACE, SIGNAL):
        assert json.loads(json.dumps(event_to_json(event_from_json(line)))) == line
    assert event_to_json(Dispute(3, Verdict.SEEN, True)) == {
        "t": 3,
        "type": "dispute",
        "verdict": "seen",
        "by": "table",
    }


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "red", "place", "dispute"]),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(FOUR), inner),
    max_leaves=6,
)


@given(st.integers(0, 2), st.sampled_from([*START, *PLACE, *SIGNAL, "hands", "signals", "targets", "cards"]), JSON)
def test_any_value_in_any_field_is_taken_or_refused_in_one_line(index, key, value):
    lines = [START, PLACE, SIGNAL]
    lines[index] = lines[index] | {key: value}
    try:
        assert len(fold(filter(None, map(event_from_json, lines))).steps) <= 1
    except GameError as error:
        assert len(str(error).splitlines()) == 1
