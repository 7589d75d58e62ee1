"""Runs a check in a process of its own: a native library may abort, and a camera's driver may hang for good."""

import faulthandler
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from winkcam.doctor.anonymous import anonymous, anonymous_trace
from winkcam.doctor.result import CheckResult, Status
from winkcam.errors import InputError
from winkcam.libraries import missing_library

# On a first run, a slow laptop compiles every library while its virus scanner reads them.
PATIENCE_S = 240.0
REINSTALL = "Install winkcam again. If that does not help, send this report to its maintainers."
_ILLEGAL_INSTRUCTION = (-signal.SIGILL, 0xC000001D)
_WRONG_PROCESSOR = (
    "A library needs instructions that this processor lacks. On an Apple silicon Mac, use an arm64 Python and not "
    "Rosetta; in a virtual machine, pass AVX through. Otherwise use a newer computer."
)
_TRACE_LINES = 12

_Check = Callable[[], Iterable[CheckResult]]


def run_isolated(name: str, check: _Check, patience_s: float = PATIENCE_S) -> Iterator[CheckResult]:
    """The check's results as they come, and a fault if it does not get to its end."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    with receiver, TemporaryDirectory(prefix="winkcam-", ignore_cleanup_errors=True) as folder:
        output = Path(folder, "output")
        output.touch()
        child = context.Process(target=_run, args=(name, check, sender, output), daemon=True)
        with sender:
            child.start()
        deadline_s = time.monotonic() + patience_s
        try:
            while receiver.poll(max(0.0, deadline_s - time.monotonic())):
                if (result := receiver.recv()) is None:
                    return
                yield result
            advice = "Close other programs, unplug what is not needed, and try again; or restart the computer."
            yield CheckResult(name, Status.FAULT, f"The check did not end within {patience_s:g} s.", advice)
        except (EOFError, BrokenPipeError):
            child.join()
            yield _crash(name, child.exitcode, output.read_text("utf-8", "replace"))
        finally:
            child.kill()
            child.join()


def failure(name: str, what: str, error: Exception) -> CheckResult:
    if isinstance(error, InputError):
        return CheckResult(name, Status.FAULT, f"{what}: {anonymous(error.cause)}.", REINSTALL)
    lacking = missing_library(error)
    advice = f"{lacking[0].upper()}{anonymous(lacking[1:])}" if lacking else REINSTALL
    text = anonymous(f"{type(error).__name__}: {error}".splitlines()[0])
    trace = anonymous_trace("".join(traceback.format_tb(error.__traceback__)))
    return CheckResult(name, Status.FAULT, f"{what}: {text}", advice, details=trace[-_TRACE_LINES:])


def _crash(name: str, exit_code: int | None, output: str) -> CheckResult:
    lines = [line for line in anonymous_trace(output) if not line.startswith("Extension modules")]
    # The handler lists the newest call first, and what was printed just before it often says why.
    fatal = next((number for number, line in enumerate(lines) if "fatal" in line.lower()), len(lines))
    advice = _WRONG_PROCESSOR if exit_code in _ILLEGAL_INSTRUCTION else REINSTALL
    text = f"The check crashed, with exit code {exit_code}."
    return CheckResult(name, Status.FAULT, text, advice, details=lines[max(0, fatal - 3) :][:_TRACE_LINES])


def _run(name: str, check: _Check, sender: Any, output: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends it.
    # Libraries print paths and devices' names, from Python and from native code.
    sys.stdout = sys.stderr = output.open("a", buffering=1, encoding="utf-8", errors="replace")
    for stream in (1, 2):
        os.dup2(sys.stdout.fileno(), stream)
    faulthandler.enable(2, all_threads=False)
    try:
        for result in check():
            sender.send(result)
    except Exception as error:
        sender.send(failure(name, "The check failed", error))
    sender.send(None)
