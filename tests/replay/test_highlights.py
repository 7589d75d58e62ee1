from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.game.playing import FOUR
from tests.replay.party import BLUFF, CAUGHT, DELIVERED, DOUBT, EVENTS, MOVES, PLAYED_OUT, UNANSWERED, timeline_of
from winkcam.errors import InputError
from winkcam.game import Signal, Start
from winkcam.replay.highlights import REEL_S, highlight_reel, reel_of
from winkcam.replay.marks import store_left_out
from winkcam.replay.replay import open_session
from winkcam.replay.story import Story


def reel(events=EVENTS, filmed=FOUR, left_out=()):
    timeline = timeline_of(events)

    def faces(player, start_s, end_s):
        return iter([(start_s, "a picture")] if player in filmed else [])

    return highlight_reel(Story(timeline, timeline.signals), faces, str.capitalize, left_out)


def test_it_shows_the_sure_winks_in_order_under_their_awards():
    winks = reel()
    assert [clip.players[0] for clip in winks] == [DELIVERED.player, "yellow", BLUFF.player, UNANSWERED.player]
    assert winks[1].players == ("yellow", CAUGHT.player)  # The sharpest eye, and whom it caught.
    assert [clip.caption.headline for clip in winks] == [
        "Smoothest wink",
        "Sharpest eye",
        "Best bluff",
        "The wink nobody saw",
    ]
    assert winks[0].caption.detail == "Blue winked at Red. It got through, and won them the 12."


def test_an_award_whose_winner_cannot_be_shown_is_not_put_over_another_face():
    assert reel(left_out={"yellow"})[1].caption.headline == "Caught in the act"


def test_it_ends_on_the_winners_of_a_game_that_was_played_out():
    assert [(clip.players, clip.caption.headline) for clip in reel(PLAYED_OUT)[1:]] == [
        (("red",), "Red and Blue share the win!"),
        (("blue",), "Red and Blue share the win!"),
    ]


@given(st.sampled_from([EVENTS, PLAYED_OUT]), st.sets(st.sampled_from(FOUR)))
def test_whoever_objects_is_in_no_clip(events, left_out):
    clips = reel(events, left_out=left_out)
    assert not left_out & {player for clip in clips for player in clip.players}
    assert clips or "blue" in left_out


def test_an_objection_holds_in_a_later_replay_and_so_does_one_that_cannot_be_read(party):
    store_left_out(party, frozenset({"blue"}))
    assert {player for clip in reel_of(open_session(party), str) for player in clip.players} == {
        "red",
        "green",
        "yellow",
    }
    captions = " ".join(" ".join(clip.caption) for clip in reel_of(open_session(party), "Dear {}".format))
    assert "Dear green" in captions and "Blue" in captions and "Dear blue" not in captions
    (party / "marks.toml").write_text("?", encoding="utf-8")
    with pytest.raises(InputError, match="marks"):
        reel_of(open_session(party), str)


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
