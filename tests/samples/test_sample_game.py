"""The sample's moves, with the truth of its acting in place of a detector."""

import json
import tomllib
from pathlib import Path

import av
import pytest

from winkcam.game import Signal, Start, Watched, fold, result
from winkcam.resources import shipped
from winkcam.store.journal_line import event_from_json

SCRIPT = tomllib.loads(shipped("samples/game.toml").read_text(encoding="utf-8"))
COLOURS = [player["colour"] for player in SCRIPT["players"]]


@pytest.fixture(scope="module")
def truth():
    return json.loads((Path(__file__).parents[1] / "footage" / "game.json").read_text(encoding="utf-8"))


def perfect_evidence(truth):
    for wink in truth["winks"]:
        yield Signal(0, COLOURS[wink["seat"]], "wink", wink["start"], wink["end"], 1.0, (COLOURS[wink["target"]],))
    for colour, seat in zip(COLOURS, truth["seats"], strict=True):
        edges_s = [0, *(edge_s for span in seat.get("eye_covered", []) for edge_s in span), truth["seconds"]]
        for start_s, end_s in zip(edges_s[::2], edges_s[1::2], strict=True):
            yield Watched(0, colour, start_s, end_s)


def played(evidence):
    hands = {player["colour"]: player["hand"] for player in SCRIPT["players"]}
    start = event_from_json(
        {"t": 0, "type": "start", "format": 3, "players": COLOURS, "cards": SCRIPT["cards"], "hands": hands}
    )
    assert isinstance(start, Start)
    return result(fold([start, *evidence, *map(event_from_json, SCRIPT["moves"])]))


def test_the_acting_gives_one_dispute_for_each_verdict(truth):
    outcome = played(perfect_evidence(truth))
    assert [ruling["verdict"] for ruling in outcome["rulings"]] == ["seen", "clear", "cannot_tell"]
    assert outcome["scores"] == {"red": 6, "blue": 5, "green": 7, "yellow": 4}
    assert outcome["winners"] == ["green"]


def test_the_moves_stay_legal_for_a_referee_that_saw_nothing():
    assert played([])["over"]


def test_the_script_holds_no_signal_and_no_verdict():
    assert {move["type"] for move in SCRIPT["moves"]} == {"place", "name", "accuse", "show", "dispute"}
    assert not any("verdict" in move for move in SCRIPT["moves"])


def test_the_ordinary_way_to_score_comes_first():
    assert next(move["type"] for move in SCRIPT["moves"] if move["type"] != "place") == "name"


def test_the_script_fits_the_videos(truth):
    assert [player["video"] for player in SCRIPT["players"]] == truth["videos"]
    assert SCRIPT["introduction_s"] == truth["introductions"]
    videos = [shipped(f"samples/{name}") for name in truth["videos"]]
    assert sum(video.stat().st_size for video in videos) <= 10_000_000
    for video in videos:
        with av.open(str(video)) as container:
            assert container.duration / av.time_base > SCRIPT["moves"][-1]["t"] + 1
