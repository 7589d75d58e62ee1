import json
import math

import numpy as np
import pytest

from tests.scripted import sighting
from winkcam.store import readings

FIRST, SECOND = (sighting(1, t_s, yaw_deg=-37.21, brows=math.nan).reading for t_s in (7200.001, 7200.034))
DATA = readings.HEADER + readings.pack(FIRST) + readings.pack(SECOND)


def test_times_are_exact_and_measures_keep_three_digits():
    stored = readings.parse(DATA)[0]
    assert stored.t_s == FIRST.t_s
    assert stored == pytest.approx(FIRST, rel=1e-3, nan_ok=True)


@pytest.mark.parametrize("tail", [b"\1\2\3", bytes(500)], ids=["torn", "zeros"])
def test_what_a_crash_leaves_at_the_end_is_dropped(tail):
    assert [reading.t_s for reading in readings.parse(DATA + tail)] == [FIRST.t_s, SECOND.t_s]


def test_fields_are_found_by_name():
    fields = [("of_a_later_release", "<f4"), ("yaw_deg", "<f8"), ("t_s", "<f8")]
    (stored,) = readings.parse(
        json.dumps({"fields": fields}).encode() + b"\n" + np.array([(1, 2, 3)], fields).tobytes()
    )
    assert (stored.t_s, stored.yaw_deg) == (3, 2)
    assert math.isnan(stored.left_shut)


@pytest.mark.parametrize("header", [b"", b"[]", b'{"fields": []}', b'{"fields": [["t_s", "O"]]}', b'{"fields": 3}'])
def test_a_damaged_header_gives_no_readings(header):
    assert readings.parse(header + b"\n" + bytes(range(200))) == []


def test_a_measure_too_large_to_store_is_no_crash():
    assert readings.unpack([readings.pack(FIRST._replace(brows=1e9))])[0].brows == math.inf
