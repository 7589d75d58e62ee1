import json

from winkcam.game import Game, GameError, result
from winkcam.store.journal_line import event_from_json


def outcome_of(journal):
    game = None
    for number, line in enumerate(journal.read_text().splitlines(), 1):
        try:
            event = event_from_json(json.loads(line))
            game = game.apply(event) if game else Game.begin(event)
        except GameError:
            return {"refused_line": number}
    found = result(game)
    return found | {"rulings": [{"verdict": ruling["verdict"]} for ruling in found["rulings"]]}


def test_every_scoring_journal_gives_its_result(scoring_data):
    journals = sorted(scoring_data.glob("games*/*.jsonl"))
    assert journals
    for journal in journals:
        assert outcome_of(journal) == json.loads(journal.with_suffix(".json").read_text()), journal.name
