import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.scripted import sighting
from winkcam.store import readings
from winkcam.store.faces import StoredFaces, face_folder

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


@settings(max_examples=30)
@given(at=st.integers(0, 5000), damage=st.binary(min_size=512, max_size=512) | st.just(b"\x43" * 512))
def test_damage_anywhere_moves_no_clock_and_costs_only_its_rows(tmp_path_factory, at, damage):
    times_s = [100 + frame / 30 for frame in range(100)]
    data = bytearray(readings.HEADER + b"".join(readings.pack(FIRST._replace(t_s=t_s)) for t_s in times_s))
    data[at : at + len(damage)] = damage
    session, view = tmp_path_factory.mktemp("session"), FIRST.face_id
    face_folder(session, view).mkdir(parents=True)
    (face_folder(session, view) / "000100000.readings").write_bytes(data)
    (face_folder(session, view) / f"{10**22}.readings").touch()
    faces = StoredFaces(session)
    assert 100 <= faces.end_s(view) <= times_s[-1]
    assert at < len(readings.HEADER) or len(list(faces.readings(view))) >= 90
