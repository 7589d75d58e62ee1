import faulthandler
import os
import threading
from functools import partial

from winkcam import doctor
from winkcam.doctor.isolation import run_isolated
from winkcam.doctor.result import CheckResult, Status

FIRST = CheckResult("trial", Status.OK, "So far, so good.")


def check(ending):
    yield FIRST
    os.write(1, b"A library prints /home/anna/secret\n")
    if ending == "crash":
        faulthandler._sigsegv()
    if ending == "error":
        raise ImportError("libGL.so.1: cannot open shared object file: No such file or directory")


def hang():
    threading.Event().wait()


def test_what_a_library_prints_stays_out_of_the_report(capfd):
    assert list(run_isolated("trial", partial(check, "well"))) == [FIRST]
    assert capfd.readouterr().out == ""


def test_a_crash_is_a_fault_that_says_where_and_keeps_what_came_before():
    first, crash = run_isolated("trial", partial(check, "crash"))
    assert (first, crash.status) == (FIRST, Status.FAULT)
    assert "crashed" in crash.text and "in check" in str(crash) and "anna" not in str(crash)


def test_an_error_is_a_fault_with_its_cure():
    _, error = run_isolated("trial", partial(check, "error"))
    assert error.status == Status.FAULT
    assert "sudo apt install libgl1" in error.advice


def test_a_check_that_hangs_is_given_up():
    (result,) = run_isolated("trial", hang, patience_s=0.5)
    assert (result.status, result.text) == (Status.FAULT, "The check did not end within 0.5 s.")


def test_a_voice_that_crashes_is_only_a_warning(monkeypatch):
    monkeypatch.setattr(doctor, "CHECKS", {"voice": check, "disk": check})
    monkeypatch.setattr(doctor, "_RUN_ALONE", ())
    crashes = [result for result in doctor.examine("crash") if result != FIRST]
    assert [(each.check, each.status) for each in crashes] == [("voice", Status.WARNING), ("disk", Status.FAULT)]
