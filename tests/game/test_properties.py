import json
from itertools import accumulate

from hypothesis import given
from hypothesis import strategies as st

from tests.game.playing import journals, random_evidence, watched
from winkcam.game import (
    Accuse,
    CardState,
    Effect,
    Evidence,
    Game,
    Leave,
    Move,
    Ruling,
    Undo,
    Verdict,
    Watched,
    fold,
    public_view,
)
from winkcam.game.evidence import EvidenceLog
from winkcam.game.wording import describe_step
from winkcam.replay.reasons import explain
from winkcam.store.journal_line import event_from_json, event_to_json


def games_along(events):
    return list(accumulate(events[1:], Game.apply, initial=Game.begin(events[0])))


@given(journals())
def test_cards_are_conserved(events):
    game = fold(events)
    count, voided, spent, laid_down = len(game.start.players), 0, 0, 0
    for step in game.steps:
        spent += isinstance(step.move, Accuse)
        laid_down += len(step.move.cards) if isinstance(step.move, Leave) else 0
        if isinstance(step.outcome, Ruling):
            spent += {Effect.VOID: -1, Effect.PENALTY: 1, Effect.NONE: 0}[step.outcome.effect]
            voided += step.outcome.effect is Effect.VOID and step.outcome.disputed.holds
        players, taken = step.position.players, step.position.crowd.count(CardState.TAKEN)
        chips = [player.chip for player in players if player.chip]
        assert sum(player.agents for player in players) == 2 * (taken - voided) + voided * (game.start.format > 1)
        assert sum(player.cards_in_hand for player in players) == count * game.start.hand_size - taken - laid_down
        assert step.position.turn in step.position.playing
        assert sum(player.counter_cards for player in players) == 4 * count - spent
        assert all(0 <= player.counter_cards <= 4 and player.agents >= 0 for player in players)
        assert len(set(chips)) == len(chips)
        assert all(step.position.crowd[chip - 1] is CardState.ACTIVE for chip in chips)


@given(journals())
def test_undo_restores_and_evidence_never_shows(events):
    games = games_along(events)
    for before, event, after in zip(games, events[1:], games[1:], strict=False):
        if isinstance(event, Move):
            assert public_view(after.apply(Undo(event.t))) == public_view(before)
        if isinstance(event, Evidence):
            assert public_view(after) == public_view(before)


@given(journals())
def test_with_its_verdicts_stored_a_game_looks_the_same_without_any_evidence(events):
    games = games_along(events)
    moves = [game.with_verdict(event) for game, event in zip(games, events[1:], strict=False)]
    bare = fold([events[0], *(move for move in moves if not isinstance(move, Evidence))])
    assert public_view(bare) == public_view(fold([events[0], *moves]))
    assert bare.position == games[-1].position


@given(journals(), st.randoms(use_true_random=True))
def test_removing_watched_time_never_clears_anyone(events, rng):
    game = fold(events)
    thinned = Game.begin(game.start)
    for line in game.evidence:
        if not isinstance(line, Watched):
            thinned = thinned.apply(line)
        elif rng.random() < 0.8:
            thinned = thinned.apply(
                watched(line.start_s, rng.uniform(line.start_s, line.end_s), line.targets, line.player)
            )
    for claim in (step.position.claim for step in game.steps if step.position.claim):
        before, after = game.examine(claim).verdict, thinned.examine(claim).verdict
        assert after is before or (before, after) == (Verdict.CLEAR, Verdict.CANNOT_TELL)


@given(journals())
def test_a_journal_survives_being_written_and_can_be_told_in_words(events):
    assert [event_from_json(json.loads(json.dumps(event_to_json(event)))) for event in events] == events
    game = fold(events)
    assert all(map(describe_step, game.steps)) and all(map(explain, game.rulings))


@given(st.randoms(use_true_random=True), st.integers(0, 100), st.floats(-20, 100))
def test_the_evidence_log_finds_what_a_plain_search_finds(rng, count, start_s):
    lines = [random_evidence(rng, ["red", "blue"], rng.uniform(0, 100)) for _ in range(count)]
    log = EvidenceLog()
    for line in lines:
        log = log.add(line)
    expected = [line for line in lines if line.end_s >= start_s and line.start_s <= start_s + 10]
    assert list(log.touching(start_s, start_s + 10)) == expected
