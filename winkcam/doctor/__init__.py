"""Whether this computer can host a game. A `Request` goes in, and `CheckResult`s that are safe to publish come out.

    for result in examine(Request(cameras=("0",))):
        print(result.check, result.status, result.text, result.advice)

`checks` looks at each thing, `isolation` gives each check a process of its own, and `anonymous` takes the names out of
text that winkcam did not write.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from multiprocessing.pool import ThreadPool

from winkcam.doctor.checks import CHECKS, Request
from winkcam.doctor.isolation import run_isolated
from winkcam.doctor.result import CheckResult, Status

__all__ = ["CheckResult", "Request", "Status", "examine"]

# These are timed, or read what the others may have logged.
_RUN_ALONE = ("camera", "speed", "log")


def examine(request: Request) -> Iterator[CheckResult]:
    """Run every check: most side by side, and then the rest one at a time."""
    with ThreadPool() as threads:  # Its threads are daemons, so Ctrl-C need not wait for a check that hangs.
        together = [name for name in CHECKS if name not in _RUN_ALONE]
        for results in threads.imap(lambda name: list(_run(name, request)), together):
            yield from results
    for name in _RUN_ALONE:
        yield from _run(name, request)


def _run(name: str, request: Request) -> Iterator[CheckResult]:
    for result in run_isolated(name, partial(CHECKS[name], request)):
        if name == "voice" and result.status == Status.FAULT:  # A game survives the same crash.
            result = replace(result, status=Status.WARNING, advice="Play on: the game will only be without a voice.")
        yield result
