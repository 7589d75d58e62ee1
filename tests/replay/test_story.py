from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings

from tests.game.playing import ACCUSED, FOUR, HANDS, journals, watched, wink
from tests.replay import party
from tests.replay.party import timeline_of
from winkcam.game import Accept, Dispute, Leave, Place, Review, Show, Signal, Skip, Start, Verdict
from winkcam.replay.awards import give_awards
from winkcam.replay.comparison import changed_verdicts
from winkcam.replay.replay import Replay
from winkcam.replay.report import replay_lines
from winkcam.replay.spreadsheet import events_csv
from winkcam.replay.story import Story, WinkResult
from winkcam.replay.timeline import actor

START = Start(0, FOUR)


def story_of(*events):
    timeline = timeline_of(events)
    return Story(timeline, timeline.signals)


def fates(*events):
    return [wink.result for wink in story_of(*events).winks]


def test_each_wink_has_its_fate_and_a_doubt_is_no_wink():
    story = story_of(*party.EVENTS)
    assert {wink.signal: wink.result for wink in story.winks} == {
        party.DELIVERED: WinkResult.DELIVERED,
        party.CAUGHT: WinkResult.CAUGHT,
        party.BLUFF: WinkResult.BLUFF,
        party.UNANSWERED: WinkResult.UNANSWERED,
    }
    assert story.pairs == {("blue", "red"): 1, ("green", "blue"): 1, ("yellow", "green"): 1, ("red", "yellow"): 1}


def test_each_players_figures():
    tallies = story_of(*party.EVENTS).tallies.values()
    winks = [(tally.sent, tally.unnoticed, tally.caught, tally.bluffs) for tally in tallies]
    assert winks == [(1, 1, 0, 0), (1, 1, 0, 0), (1, 0, 1, 0), (1, 0, 0, 1)]
    assert [(tally.right, tally.wrong) for tally in tallies] == [(0, 1), (1, 0), (0, 0), (1, 0)]
    # Green's only wink came from a bluffer, who was no accomplice.
    assert [(tally.wait_s, tally.delay_s) for tally in tallies] == [(3, 2), (2, 3), (None, 2), (2, None)]


def test_the_four_awards():
    awards = give_awards(story_of(*party.EVENTS), str.capitalize)
    assert [(award.player, award.reason) for award in awards] == [
        ("blue", "Blue winked at Red in 0.20 s, and it won them the 12."),
        ("yellow", "Yellow made 1 right accusation, 2.0 s after the wink."),
        ("red", "Red winked at Yellow, who was seeking the 30, and nothing came of it."),
        ("yellow", "Yellow winked at Green without holding the 20, and Red fell for it."),
    ]


def test_the_smoothest_wink_is_not_one_that_may_have_been_a_blink():
    flicker = Signal(3, "blue", "wink", 2.0, 2.1, 0.6, ("red",))
    smoothest, *_ = give_awards(story_of(START, flicker, party.UNANSWERED), str.capitalize)
    assert smoothest.signal == party.UNANSWERED


def test_a_game_without_winks_has_no_winners_of_awards():
    assert [award.player for award in give_awards(story_of(START), str.capitalize)] == [None] * 4


@pytest.mark.parametrize("signal", [wink(6, "red"), wink(31, "red"), wink(20, "yellow")])
def test_a_wink_outside_the_call_or_at_someone_else_is_not_the_one_caught(signal):
    assert fates(START, signal, *ACCUSED, Show(31, True)) == [WinkResult.UNANSWERED]


def test_a_right_accusation_settles_a_doubtful_target():
    story = story_of(START, wink(20, "yellow", "red"), *ACCUSED, Show(31, True))
    assert (story.winks[0].result, story.pairs) == (WinkResult.CAUGHT, {("blue", "red"): 1})


def test_an_accusation_that_the_table_voided_caught_nothing():
    story = story_of(START, wink(20, "red"), *ACCUSED, Show(31, True), Dispute(32, Verdict.CLEAR, by_table=True))
    assert (story.winks[0].result, story.tallies["green"].right, story.tallies["green"].void) == (
        WinkResult.UNANSWERED,
        0,
        1,
    )


def test_only_the_agreed_signal_counts():
    story = story_of(replace(START, signals={"blue": "nod"}), wink(5, "red"), wink(9, "red", kind="nod"))
    assert [wink.signal.kind for wink in story.winks] == ["nod"]


def test_with_known_hands_only_the_holder_is_an_accomplice():
    start = replace(START, cards=8, hands=HANDS)
    story = story_of(start, Place(10, "red", 3), wink(11, "red", player="green"), wink(15, "red"))
    assert (story.tallies["red"].waits_s, story.tallies["green"].delays_s) == ([5], [])


def test_a_review_catches_a_wink_in_a_referee_only_session():
    events = replace(START, referee_only=True), wink(5, "red"), wink(25, "red"), Review(28, "blue", "red")
    assert fates(*events) == [WinkResult.UNANSWERED, WinkResult.CAUGHT]


@settings(max_examples=40)
@given(journals())
def test_any_legal_game_can_be_told_and_its_figures_add_up(events):
    replay = Replay(Path("game"), "A game", timeline_of(events), Path("no-marks.toml"))
    story, tallies = replay.story, replay.story.tallies.values()
    assert sum(tally.sent for tally in tallies) == len(story.winks) >= story.pairs.total()
    accusations = sum(settled.claim.is_accusation for settled in story.claims)
    assert sum(tally.right + tally.wrong + tally.void for tally in tallies) == accusations
    assert sum("  dispute " in line for line in replay_lines(replay)) == len(replay.timeline.game.rulings)
    assert events_csv(story, replay.marks).count(b',"signal",') == len(replay.timeline.signals)


def test_one_accusation_catches_one_wink_however_many_came_before():
    events = START, *(wink(t_s, "red") for t_s in range(12, 26, 2)), *ACCUSED, Show(31, True)
    assert fates(*events) == [WinkResult.UNANSWERED] * 6 + [WinkResult.CAUGHT]


@pytest.mark.parametrize(
    ("targets", "target_confidence", "whom"),
    [(("red", "yellow"), 0.79, "Red or Yellow"), (("red",), 0.5, "Red or someone else"), (("red",), 0.8, "Red")],
)
def test_an_unsure_aim_is_never_told_as_a_sure_one(targets, target_confidence, whom):
    signal = replace(wink(20, *targets), target_confidence=target_confidence)
    replay = Replay(Path("game"), "A game", timeline_of((START, signal, *ACCUSED, Show(31, True))), Path("no.toml"))
    sentence = f"Blue winked at {whom}."
    assert sentence in "\n".join(replay_lines(replay))
    assert f'"{sentence}",{target_confidence}' in events_csv(replay.story, replay.marks).decode()
    assert replay.story.pairs.total() == (whom == "Red")


def test_accepting_skipping_and_leaving_lie_in_their_players_lanes():
    moves = Accept(32), Skip(33, "blue"), Leave(34, "yellow", tuple(range(20, 29)))
    replay = Replay(Path("game"), "A game", timeline_of((START, *ACCUSED, Show(31, True), *moves)), Path("no.toml"))
    last_steps = [(step.move, actor(step)) for step in replay.timeline.steps[-3:]]
    assert last_steps == list(zip(moves, ("blue", "blue", "yellow"), strict=True))
    assert b'"leave","yellow","Yellow"' in events_csv(replay.story, replay.marks)


@pytest.mark.parametrize("version", [1, 2])
def test_the_same_evidence_changes_no_verdict_under_a_games_own_rules(version):
    old_doubt = replace(wink(12, "red"), confidence=0.2)
    timeline = timeline_of(
        (replace(START, format=version), watched(0, 30), old_doubt, *ACCUSED, Show(31, True), Dispute(32))
    )
    assert changed_verdicts(timeline, timeline.evidence) == []


def test_a_wink_seen_in_one_frame_is_not_the_smoothest():
    glimpse = replace(party.DELIVERED, end_s=party.DELIVERED.start_s)
    timeline = timeline_of([glimpse if event == party.DELIVERED else event for event in party.EVENTS])
    assert give_awards(Story(timeline, timeline.signals), str)[0].signal == party.UNANSWERED
