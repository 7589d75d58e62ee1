from dataclasses import replace

from tests.scripted import PLAN
from winkcam.game import Accuse, End, Place, Show, fold, public_view
from winkcam.play.dealing import deal
from winkcam.play.series import Series, rematch_of

NAMES = {"red": "Ada", "blue": "Ben", "green": "Cleo", "yellow": "Dev"}
BLUE_WINS = public_view(
    fold([PLAN.start(), Place(1, "red", 12), Accuse(2, "blue", "green", 12), Show(3, True), End(4)])
)


def test_the_tally_follows_names_and_counts_a_reopened_game_once():
    series = Series()
    series.record(1, NAMES, BLUE_WINS)
    series.record(1, NAMES, BLUE_WINS)
    series.record(2, NAMES | {"blue": "Ada", "red": "Ben"}, BLUE_WINS)
    series.record(3, NAMES | {"yellow": "Eve"}, BLUE_WINS)
    series.record(4, NAMES, public_view(fold([PLAN.start()])))
    assert len(series) == 3
    assert [(each.name, each.wins, each.points) for each in series.standings()] == [
        *[("Ben", 2, 14), ("Ada", 1, 13), ("Cleo", 0, 12), ("Dev", 0, 8), ("Eve", 0, 4)]
    ]


def test_the_first_turn_goes_round_the_table_and_nobody_changes_seats():
    plan, openers = PLAN, []
    for _ in range(4):
        plan = rematch_of(plan)
        openers.append(plan.start().players[0])
    assert (openers, plan) == (["blue", "green", "yellow", "red"], PLAN)


def test_only_dealt_hands_are_dealt_anew_and_a_referee_only_table_stays_as_it_is():
    dealt, referee_only = deal(PLAN), replace(PLAN, referee_only=True)
    assert rematch_of(dealt).hands not in (None, dealt.hands) and rematch_of(referee_only) == referee_only
