import threading

from tests.play.table import EVERYONE
from tests.scripted import green_winks_at_red, shows
from tests.vision.readings import eyes, facing
from winkcam.play import commands as do
from winkcam.ui.table.review import ClipPlayer

GREEN = 2


def times_shown(review):
    return [frame.t_s for frame in review.player.clip.frames]


def test_a_seen_wink_plays_at_two_speeds_before_the_verdict_moves_the_score(caught, keys):
    caught(green_winks_at_red(13.6))
    keys.press("Dispute!")
    review, green = keys.table.review, keys.table.display.plaques["green"]
    scores = []
    keys.wait_until(lambda: bool(review.stamp.words) or bool(scores.append(green.state.player.score)))
    assert review.player.position.speed < 1
    keys.button("Play on")
    assert (set(scores), green.state.player.score, review.line.text()) == ({4}, 3, "Player 2 loses a point.")
    assert review.player.seeker.isVisible() and review.player.seeker.image and review.trace.isVisible()
    assert all(shows(frame, GREEN) for frame in review.player.clip.frames)
    keys.type(*"←" * 60, "→", "→")
    assert (review.player.position.frame, review.player.position.speed) == (2, 0)


def test_a_review_stops_short_of_a_wink_at_someone_else(caught, keys):
    caught([(GREEN, 11.4, 11.8, eyes(left=1) | facing(45)), *green_winks_at_red(12.6)])
    keys.press("Dispute!")
    assert keys.verdict() == "Seen"
    assert 12.2 < min(times_shown(keys.table.review)) <= 12.6


def test_with_a_phone_each_a_review_has_no_frame_buttons_and_no_graph(caught, keys):
    caught(green_winks_at_red(13))
    keys.table.controller.set_remote(EVERYONE)
    keys.table.controller.send(do.DisputeResult(), "green")
    keys.settle()
    assert keys.verdict() == "Seen" and keys.button("Play on")
    assert set(keys.buttons()) == {"Overrule", "Play on", "Undo"} and not keys.table.review.trace.isVisible()


def test_a_bluff_is_played_and_then_stamped(caught, keys):
    caught(green_winks_at_red(13), answer="I do not", clock=lambda: 0)
    page = keys.table.display.page
    assert shows(page.player.clip.frames[0], GREEN)
    keys.wait_until(lambda: page.stamp.words == "Bluff")
    assert page.player.position.speed < 1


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


def test_without_phones_the_table_votes_by_a_show_of_hands(caught, keys):
    session = caught()
    keys.press("Dispute!")
    assert keys.verdict() == "Clear"
    for text in ("Ask for a vote", "Show of hands", "Yes"):
        keys.press(text)
    assert keys.verdict() == "Seen" and session.game.rulings[0].by_table


def test_a_buzz_a_catch_and_a_verdict_each_sound_once_and_the_same_whatever_was_seen(caught, keys, chimes):
    for acts, verdict in ((green_winks_at_red(13), "Seen"), ([], "Clear")):
        caught(acts)
        keys.press("Dispute!")
        assert keys.verdict() == verdict
    assert chimes[:3] == chimes[3:] and len(set(chimes)) == 3
