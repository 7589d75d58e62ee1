import pytest

from winkcam.game import Signal
from winkcam.setup.practice_game import LENGTH_S, READY_S, PracticeGame, PracticePhase


def wink(seat, target, into_s, confidence=0.9):
    return Signal(0, seat, "wink", READY_S + into_s, READY_S + into_s + 0.3, confidence, (target,))


@pytest.mark.parametrize("count", range(3, 9))
def test_it_lasts_a_minute_at_any_table(count):
    game = PracticeGame(range(count), range(count), 0)
    assert game.moment(READY_S + LENGTH_S - 0.1).phase is PracticePhase.REVEAL
    assert game.moment(READY_S + LENGTH_S + 0.1).phase is PracticePhase.OVER
    assert game.moment(READY_S).left_s > 8


def test_a_wink_scores_unless_it_is_caught_and_so_does_being_accused_of_nothing():
    game = PracticeGame(range(5), range(5), 0)
    game.hear([wink(1, 0, 2), wink(2, 0, 2), wink(4, 0, 5)])
    for seat in (2, 3, 4):
        game.accuse(seat, READY_S + 3)
    assert game.result(0) == ([1, 4], [2], [3, 4])
    assert not any(game.scores(READY_S + 8).values())
    assert game.scores(READY_S + 10) == {0: 0, 1: 1, 2: 0, 3: 1, 4: 2}


def test_a_doubt_another_target_and_a_wink_or_a_tap_between_rounds_count_for_nothing():
    game = PracticeGame(range(4), range(4), 0)
    game.hear([wink(1, 0, 2, confidence=0.3), wink(2, 3, 2), wink(3, 0, -1), wink(3, 0, 13)])
    game.accuse(1, READY_S + 13)
    assert not any(game.scores(999).values())


def test_a_player_out_of_view_is_sure_of_a_round_as_the_target():
    assert PracticeGame(range(8), range(7), 0).targets[0] == 7
