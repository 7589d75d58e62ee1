import pytest

from tests.scripted import CAMERA, PLAN
from winkcam.capture.rig import CameraState, CameraStatus, TrackerStatus
from winkcam.play.health import CameraHealth, NoticeKind


def test_a_slow_machine_is_told_what_would_help_until_it_recovers():
    trouble, captured, dropped, slow_at = CameraHealth(0, []), 0, 0, []
    for second in range(1, 60):
        captured, dropped = captured + 30, dropped + (15 if 10 < second <= 30 else second == 5)
        cameras = [CameraStatus(CAMERA.source, None, CameraState.RUNNING, None, None, captured, dropped)]
        trouble.tick(second, {}, cameras)
        for notice in trouble.notices(second, cameras):
            assert notice.kind == NoticeKind.TOO_SLOW
            assert "close other programs" in notice.text
            slow_at.append(second)
    assert slow_at == list(range(20, 40))


def test_a_player_is_missed_slowly_and_a_glance_does_not_bring_them_back():
    trouble, last_s, unseen_at = CameraHealth(0, []), None, []
    for second in range(1, 120):
        last_s = second if second < 10 or 52 <= second < 55 or second >= 80 else last_s
        trouble.tick(second, {"red": second, "green": last_s}, [])
        assert trouble.unseen in ((), ("green",))
        unseen_at += [second] * len(trouble.unseen)
    assert unseen_at == list(range(30, 90))


@pytest.mark.parametrize("burst_s", [1, 3])
def test_a_phone_whose_pictures_come_late_is_not_out_of_sight(burst_s):
    health = CameraHealth(0, [])
    for second in range(1, 90):
        health.tick(second, {"red": second // burst_s * burst_s - 4}, [])
        assert health.unseen == ()


def test_an_overloaded_computer_blames_no_face():
    health, told = CameraHealth(0, []), set()
    for second in range(1, 90):
        cameras = [CameraStatus(CAMERA.source, None, CameraState.RUNNING, None, None, 30 * second, 27 * second)]
        health.tick(second, {"red": None}, cameras)
        told |= {notice.kind for notice in health.notices(second, cameras)}
        assert health.unseen == ()
    assert told == {NoticeKind.TOO_SLOW}


def tracked(**status):
    return [CameraStatus(CAMERA.source, None, CameraState.RUNNING, None, None, 0, 0, TrackerStatus(**status))]


def test_a_move_of_the_camera_is_told_for_a_while_but_not_one_from_before_the_game():
    health, told_at = CameraHealth(0, tracked(moved_s=-5)), []
    for second in range(1, 40):
        cameras = tracked(moved_s=-5 if second < 10 else 10)
        health.tick(second, {}, cameras)
        told_at += [second for notice in health.notices(second, cameras) if "Center Stage" in notice.text]
    assert told_at == list(range(10, 30))


def test_the_table_is_asked_about_a_chair_with_someone_else_in_it():
    health, player = CameraHealth(0, tracked(), PLAN.players), PLAN.players[2]
    (notice,) = health.notices(1, tracked(changed_faces=frozenset({player.seat.places[0].face})))
    assert (notice.kind, notice.player) == (NoticeKind.CHAIR, player.colour)
    assert player.name in notice.text
    assert health.notices(2, tracked()) == []
