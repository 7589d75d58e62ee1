from tests.scripted import CAMERA
from winkcam.capture.rig import CameraState, CameraStatus
from winkcam.play.health import CameraHealth, NoticeKind


def test_a_slow_machine_is_told_what_would_help_until_it_recovers():
    trouble, captured, dropped, slow_at = CameraHealth(0, []), 0, 0, []
    for second in range(1, 60):
        captured, dropped = captured + 30, dropped + (15 if 10 < second <= 30 else second == 5)
        cameras = [CameraStatus(CAMERA.source, None, CameraState.RUNNING, None, None, 30, captured, dropped)]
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
