"""Whether this computer can host a game. A `Request` goes in, and `CheckResult`s that are safe to publish come out.

    for result in examine(Request(cameras=("0",))):
        print(result.check, result.status, result.text, result.advice)

`checks` looks at each thing, `isolation` gives each check a process of its own, and `anonymous` takes the names out of
text that winkcam did not write.
"""

from collections.abc import Iterator

from winkcam.doctor.checks import CHECKS, Request
from winkcam.doctor.isolation import run_isolated
from winkcam.doctor.result import CheckResult, Status

__all__ = ["CheckResult", "Request", "Status", "examine"]


def examine(request: Request) -> Iterator[CheckResult]:
    """One check at a time, so that none slows another that is being timed."""
    for name, check in CHECKS.items():
        yield from run_isolated(name, check, request)
