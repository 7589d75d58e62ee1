import threading

import pytest

from tests.scripted import green_winks_at_red, shows
from tests.vision.readings import eyes, facing

GREEN = 2


def times_shown(review):
    return [frame.t_s for frame in review.hearing.exhibit.frames]


def test_a_seen_wink_plays_at_two_speeds_before_the_verdict_moves_the_score(caught, keys):
    caught(green_winks_at_red(13.6))
    keys.press("Dispute!")
    review, green = keys.table.review, keys.table.display.plaques["green"]
    scores = []
    keys.wait_until(lambda: review.is_revealed or bool(scores.append(green.state.player.score)))
    assert (set(scores), green.state.player.score) == ({4}, 3)
    assert review.shot.speed < 1
    assert review.grounds.text().startswith("Player 2 winked at Player 0 2.")
    assert all(shows(frame, GREEN) for frame in review.hearing.exhibit.frames)
    keys.type(*"←" * 60, "→", "→")
    assert (review.shot.frame, review.shot.speed) == (2, 0)


def test_a_review_stops_short_of_a_wink_at_someone_else(caught, keys):
    caught([(GREEN, 11.4, 11.8, eyes(left=1) | facing(45)), *green_winks_at_red(12.6)])
    keys.press("Dispute!")
    assert keys.verdict() == "Seen"
    assert 12.2 < min(times_shown(keys.table.review)) <= 12.6


def test_clear_shows_the_closest_blink_and_never_a_wink_at_someone_else(caught, keys):
    caught(
        [
            (GREEN, 8, 8.15, eyes(left=1, right=1)),
            (GREEN, 11.5, 14, facing(45)),
            (GREEN, 12.5, 12.9, eyes(left=1) | facing(45)),
        ]
    )
    keys.press("Dispute!")
    assert keys.verdict() == "Clear"
    shown_s = times_shown(keys.table.review)
    assert min(shown_s) < 8 < max(shown_s) < 9


def test_the_display_never_waits_for_video(caught, keys, monkeypatch):
    session = caught(green_winks_at_red(13))
    may_finish, excerpt, threads = threading.Event(), session.excerpt, []

    def slow_excerpt(*arguments):
        threads.append(threading.current_thread())
        may_finish.wait(60)
        return excerpt(*arguments)

    monkeypatch.setattr(session, "excerpt", slow_excerpt)
    keys.press("Dispute!")
    keys.wait_until(lambda: bool(threads))
    assert keys.table.review.isVisible() and keys.table.review.hearing is None
    may_finish.set()
    assert keys.verdict() == "Seen"
    assert threading.main_thread() not in threads


def test_a_dispute_can_be_undone_from_its_review(caught, keys):
    session = caught()
    keys.press("Dispute!")
    assert keys.verdict() == "Clear"
    keys.press("Undo")
    assert "Dispute!" in keys.buttons() and not session.game.rulings


@pytest.mark.parametrize(("acts", "stamp"), [(green_winks_at_red(13), "Caught"), ([], "No replay")])
def test_an_accepted_catch_offers_an_instant_replay_that_rules_nothing(caught, keys, acts, stamp):
    session = caught(acts)
    keys.press("Accept")
    keys.press("Instant replay")
    assert keys.verdict() == stamp
    assert "Overrule" not in keys.buttons()
    keys.press("Play on")
    assert keys.table.display.crowd.isVisible() and not session.game.rulings


def test_clear_shows_nothing_of_a_time_when_a_wink_at_someone_else_could_be_missed(caught, keys):
    far_round = facing(80) | {"yaw_deg": 80}
    caught([(GREEN, 8, 8.15, eyes(left=1, right=1)), (GREEN, 8.5, 11, far_round)])
    keys.press("Dispute!")
    assert keys.verdict() == "Clear"
    assert 8.15 < max(times_shown(keys.table.review)) <= 8.5


def test_a_buzz_and_a_verdict_each_sound_once_and_the_same_whatever_was_seen(caught, keys, chimes):
    for acts, verdict in ((green_winks_at_red(13), "Seen"), ([], "Clear")):
        caught(acts)
        keys.press("Dispute!")
        assert keys.verdict() == verdict
    assert len(chimes) == 4 and chimes[:2] == chimes[2:] and chimes[0] != chimes[1]
