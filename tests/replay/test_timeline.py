from hypothesis import given, settings
from hypothesis import strategies as st

from tests.game.playing import FOUR, journals, watched
from tests.replay.party import EVENTS, timeline_of
from winkcam.game import Accuse, Place, Question, Start, Undo, fold, public_view
from winkcam.game.referee import examine
from winkcam.replay.timeline import Gap, actor, find_gaps
from winkcam.replay.words import clock, file_size


def test_the_board_at_a_time_is_the_board_after_the_moves_made_by_then():
    timeline = timeline_of()
    assert timeline.view_at(1.9).last_move is None
    assert timeline.view_at(2).position.player("red").chip == 12
    assert [timeline.view_at(t_s).scores["yellow"] for t_s in (9, 10.5, 11)] == [4, 3, 5]
    assert timeline.view_at(timeline.duration_s) == public_view(fold(EVENTS))


def test_an_undone_move_is_never_on_the_board():
    timeline = timeline_of([Start(0, FOUR), Place(2, "red", 12), Undo(4), Place(6, "red", 5)])
    assert [timeline.view_at(t_s).position.player("red").chip for t_s in (3, 7)] == [None, 5]


def test_an_accusation_called_before_its_chip_was_tapped_waits_for_the_chip():
    timeline = timeline_of([Start(0, FOUR), Place(9, "red", 12), Accuse(8, "blue", "green", 12)])
    assert timeline.step_at(8.5) is None
    assert timeline.view_at(9).position.claim.card == 12


def test_a_lane_holds_its_players_gaps_moves_and_disputes():
    timeline = timeline_of()
    assert (timeline.gaps["green"], timeline.gaps["red"]) == ([Gap(26, 27.5)], [])
    assert [step.move.t for step in timeline.steps if actor(step) == "green"] == [11, 12, 14, 29, 30]


def test_a_turned_head_is_a_gap_toward_some_players_only():
    spans = [watched(0, 4), watched(4.05, 6, ("red",)), watched(8, 10)]
    assert find_gaps(spans, ["red", "green", "yellow"], 10) == [Gap(4, 6, ("green", "yellow")), Gap(6, 8)]


def test_someone_alone_in_a_video_has_gaps_too():
    assert find_gaps([watched(0.03, 4)], [], 10) == [Gap(4, 10)]


@settings(max_examples=40)
@given(journals(), st.floats(0.2, 1))
def test_the_lanes_show_a_gap_wherever_the_referee_finds_one(events, share):
    timeline = timeline_of(events)
    accused, seeker = timeline.players[:2]
    until_s = share * max((line.end_s for line in timeline.evidence), default=0)
    gaps = [gap for gap in timeline.gaps[accused] if not gap.is_away]
    shown = [gap for gap in gaps if gap.toward is None or seeker in gap.toward]
    for gap in examine(Question(accused, seeker, "wink", 0.2, until_s - 0.2), timeline.game.evidence).gaps:
        assert until_s <= 0.4 or any(each.start_s <= sum(gap) / 2 <= each.end_s for each in shown)


def test_times_and_sizes_read_as_people_write_them():
    assert [clock(t_s) for t_s in (-1, 59.99, 65, 3725)] == ["0:00", "0:59", "1:05", "1:02:05"]
    assert clock(65.3, tenths=True) == "1:05.3"
    assert [file_size(size) for size in (1400, 999_999, 735e6, 1.26e9)] == ["1 KB", "1 MB", "735 MB", "1.3 GB"]
