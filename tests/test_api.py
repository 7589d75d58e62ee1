import doctest
from pathlib import Path

import pytest

from winkcam import api

CHECKOUT = Path(__file__).resolve().parents[1]


def test_the_documented_examples_run(monkeypatch):
    monkeypatch.chdir(CHECKOUT)
    outcome = doctest.testfile("docs/api.md", module_relative=False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert (outcome.failed, outcome.attempted) == (0, 7)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: api.detect(), "needs a video"),
        (lambda: api.detect("a.mp4", layout="fisheye"), "is not one of the layouts"),
        (lambda: api.detect("a.mp4", fov=0), "must be from 10 to 170"),
        (lambda: api.detect("a.mp4", signal="shrug"), "is not one of the signals"),
        (lambda: api.result([]), "is empty"),
    ],
)
def test_bad_arguments_name_their_cause(call, cause):
    with pytest.raises(api.InputError, match=cause):
        call()
