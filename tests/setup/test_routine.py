import pytest

from tests.setup.party import Party
from tests.vision.readings import film, round_table
from winkcam.errors import InputError
from winkcam.resources import shipped
from winkcam.setup.routine import load_routine
from winkcam.setup.routine_run import CAMERA, TableCalibration, all_cues
from winkcam.vision.seating import Seat
from winkcam.vision.thresholds import shipped_thresholds

TEXT = shipped("calibration/routine.toml").read_text(encoding="utf-8")


def copy_with(home, old, new):
    (home / "calibration").mkdir()
    (home / "calibration" / "routine.toml").write_text(TEXT.replace(old, new), "utf-8-sig", newline="\r\n")


def test_eight_players_take_about_a_minute():
    assert TableCalibration(load_routine(), round_table(8)).duration_s == 60


def test_the_users_copy_wins(user_home):
    copy_with(user_home, "Blink three times", "Dreimal blinzeln")
    assert load_routine().steps[1].prompt == "Dreimal blinzeln"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("seconds = 5.5", "seconds = 0", "must be a number from 2 to 60"),
        ('kind = "cards"', 'kind = "smile"', "`step.kind` must be one of"),
        ('kind = "cards"', 'kind = "blink" ', "a second step"),
        ("[659, 440]", '["A"]', "`step.notes_hz` must be a number from 50 to 8000"),
        ('"Blink three times"', "3", "`step.prompt` must be text"),
        ("countdown_s = 3", "countdown_s = soon", "invalid value"),
    ],
)
def test_a_broken_copy_names_its_line(user_home, old, new, cause):
    copy_with(user_home, old, new)
    with pytest.raises(InputError, match=cause) as caught:
        load_routine()
    assert caught.value.line == TEXT[: TEXT.index(old)].count("\n") + 1


def test_everyone_in_view_signals_to_every_other_player():
    winks = all_cues(load_routine(), [*round_table(3), Seat(3)])[3:]
    assert [(cue.target, cue.seats) for cue in winks] == [(0, {1, 2}), (1, {0, 2}), (2, {0, 1}), (3, {0, 1, 2})]


def test_a_player_alone_winks_at_the_camera():
    assert [cue.target for cue in all_cues(load_routine(), round_table(1))[3:]] == [CAMERA] * 3


def test_a_name_is_never_read_as_a_placeholder():
    cue = all_cues(load_routine(), round_table())[3]
    assert cue.wording(cue.step.prompt, r"{signal}\1", "nod") == r"Give {signal}\1 your sneakiest nod"


def test_readings_count_by_their_own_time_once_the_step_has_settled():
    calibration = TableCalibration(load_routine(), round_table())
    run = calibration.start({0: [0, 1]}, now_s=2)
    run.feed(film(seconds=20, fps=2))
    spans = {position: (take.readings[0].t_s, take.readings[-1].t_s) for position, take in run.takes(0).items()}
    assert spans == {0: (6, 8.5), 1: (10, 13.5)}
    assert [run.progress(t_s).number for t_s in (2, 4.9, 5, 9, 99)] == [-1, -1, 0, 1, 1]
    assert (run.is_over(14), run.is_over(15)) == (False, True)


def sit(calibration, wanted, **lapses):
    party, run = Party(), calibration.start(wanted, now_s=0)
    party.follow(run.cues, start_s=3, **lapses)
    run.feed(party.acting(face, frame / 15) for frame in range(40 * 15) for face in party.faces.values())
    for seat in calibration.keep(run):
        calibration.results[seat] = calibration.work_out(round_table()[seat], shipped_thresholds())
    return run


def test_a_missed_step_is_repeated_alone_and_by_that_player_alone():
    calibration = TableCalibration(load_routine(), round_table())
    sit(calibration, {seat: calibration.cues_of(seat) for seat in range(4)}, skipped=[(1, 3)])
    wanted, others = {seat: calibration.to_repeat(seat) for seat in range(4)}, calibration.results[0]
    assert wanted == {0: [], 1: [6], 2: [], 3: []}
    assert [(cue.target, cue.seats) for cue in sit(calibration, wanted).cues] == [(3, {1})]
    assert calibration.to_repeat(1) == []
    assert sorted(facing.target for facing in calibration.results[1].facings) == [0, 2, 3]
    assert calibration.results[0] is others
