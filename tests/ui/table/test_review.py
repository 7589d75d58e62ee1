import threading
from dataclasses import replace
from functools import partial

import pytest

from tests.play.table import HIDDEN
from tests.scripted import green_winks_at_red, shows
from tests.vision.readings import eyes, facing
from winkcam.game import Watched
from winkcam.game.evidence import EvidenceLog
from winkcam.ui.review.page import ClipPlayer

GREEN = 2


@pytest.fixture
def wrongly_accused(caught):
    """Only in a game that began in an earlier format can the accuser dispute."""
    return partial(caught, answer="I do not", format=2)


def times_shown(review):
    return [frame.t_s for frame in review.player.clip.frames]


def test_a_seen_wink_plays_at_two_speeds_before_the_verdict_moves_the_score(caught, keys):
    caught(green_winks_at_red(13.6))
    keys.press("Dispute!")
    review, green = keys.table.review, keys.table.display.plaques["green"]
    scores = []
    keys.wait_until(lambda: bool(review.stamp.words) or bool(scores.append(green.state.player.score)))
    assert (set(scores), green.state.player.score) == ({4}, 3)
    assert review.player.position.speed < 1
    assert review.grounds.text().startswith("Player 2 winked at Player 0 2.")
    assert all(shows(frame, GREEN) for frame in review.player.clip.frames)
    keys.type(*"←" * 60, "→", "→")
    assert (review.player.position.frame, review.player.position.speed) == (2, 0)


def test_a_review_stops_short_of_a_wink_at_someone_else(caught, keys):
    caught([(GREEN, 11.4, 11.8, eyes(left=1) | facing(45)), *green_winks_at_red(12.6)])
    keys.press("Dispute!")
    assert keys.verdict() == "Seen"
    assert 12.2 < min(times_shown(keys.table.review)) <= 12.6


def test_clear_shows_the_closest_blink_and_never_a_wink_at_someone_else(wrongly_accused, keys):
    wrongly_accused(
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
    keys.button("Dispute!").click()
    keys.wait_until(lambda: bool(threads) and keys.table.review is not None)
    assert keys.table.review.isVisible() and keys.table.review.player.clip is None
    may_finish.set()
    assert keys.verdict() == "Seen"
    assert threading.main_thread() not in threads


def test_a_dispute_can_be_undone_from_its_review(caught, keys):
    session = caught()
    keys.press("Dispute!")
    assert keys.verdict() == "Clear"
    keys.press("Undo")
    assert "Dispute!" in keys.buttons() and not session.game.rulings


def test_an_accepted_catch_plays_its_wink_at_once_and_rules_nothing(caught, keys):
    session = caught(green_winks_at_red(13), clock=lambda: 0)
    keys.press("Accept")
    assert shows(keys.table.findChild(ClipPlayer).clip.frames[0], GREEN) and "Overrule" not in keys.buttons()
    keys.press("Skip")
    assert keys.table.display.crowd.isVisible() and not session.game.rulings


def test_after_cannot_tell_the_accused_shows_their_seconds_and_the_table_votes_by_hand(wrongly_accused, keys):
    session = wrongly_accused(HIDDEN)
    keys.press("Dispute!")
    assert keys.verdict() == "Cannot tell" and keys.table.review.player.clip is None
    keys.press("Show my ten seconds")
    assert len(times_shown(keys.table.review)) >= 200
    keys.press("Vote by hand")
    keys.press("We say: clear")
    assert keys.verdict() == "Clear" and session.game.rulings[0].by_table


def test_clear_shows_nothing_of_a_time_when_a_wink_at_someone_else_could_be_missed(wrongly_accused, keys):
    session = wrongly_accused([(GREEN, 8, 8.15, eyes(left=1, right=1))])
    session.has_decided(16)
    toward_all, toward_red = Watched(18, "green", 0, 8.5), Watched(18, "green", 8.5, 16, ("red",))
    session.game = replace(session.game, evidence=EvidenceLog().add(toward_all).add(toward_red))
    keys.press("Dispute!")
    assert keys.verdict() == "Clear"
    assert 8.15 < max(times_shown(keys.table.review)) <= 8.5


def test_a_buzz_a_catch_and_a_verdict_each_sound_once_and_the_same_whatever_was_seen(caught, keys, chimes):
    for acts, verdict in ((green_winks_at_red(13), "Seen"), ([], "Clear")):
        caught(acts)
        keys.press("Dispute!")
        assert keys.verdict() == verdict
    assert chimes[:3] == chimes[3:] and len(set(chimes)) == 3
