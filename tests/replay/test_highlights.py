from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.game.playing import FOUR
from tests.replay.party import BLUFF, CAUGHT, DELIVERED, DOUBT, EVENTS, MOVES, UNANSWERED, timeline_of
from winkcam.game import Signal, Start
from winkcam.replay.highlights import REEL_S, highlight_reel
from winkcam.replay.story import Story


def reel(events=EVENTS, filmed=FOUR):
    timeline = timeline_of(events)

    def faces(player, start_s, end_s):
        return iter([(start_s, "a picture")] if player in filmed else [])

    return highlight_reel(Story(timeline, timeline.signals), faces, str.capitalize)


def test_it_shows_the_sure_winks_in_order_under_their_awards_and_ends_on_the_winner():
    *winks, last = reel()
    assert [clip.players[0] for clip in winks] == [each.player for each in (DELIVERED, CAUGHT, BLUFF, UNANSWERED)]
    assert [clip.caption.headline for clip in winks] == [
        "Smoothest wink",
        "Sharpest eye",
        "Best bluff",
        "The wink nobody saw",
    ]
    assert winks[0].caption.detail == "Blue winked at Red. It got through, and won them the 12."
    assert last.caption.headline == f"{last.players[0].capitalize()} wins!"


def test_nobody_is_shown_of_whom_there_is_no_picture():
    assert {player for clip in reel(filmed=("blue", "green")) for player in clip.players} == {"blue", "green"}
    assert reel(filmed=()) == []


def test_a_game_with_only_doubts_has_no_reel():
    assert reel((Start(0, FOUR), DOUBT, *MOVES)) == []


def test_a_target_that_is_a_guess_is_not_shown():
    unsure = replace(UNANSWERED, targets=("yellow", "blue"), target_confidence=0.5)
    assert reel((Start(0, FOUR), unsure, *MOVES))[0].players == ("red",)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.permutations(FOUR), st.floats(0, 28), st.floats(0.1, 3)), min_size=1, max_size=30))
def test_it_is_never_empty_for_a_sure_wink_and_never_much_over_half_a_minute(winks):
    signals = [Signal(0, who[0], "wink", at_s, at_s + length_s, 0.9, (who[1],)) for who, at_s, length_s in winks]
    assert 0 < sum(clip.length_s for clip in reel((Start(0, FOUR), *signals, *MOVES))) <= REEL_S + 1e-6
