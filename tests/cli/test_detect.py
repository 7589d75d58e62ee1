import json
import subprocess
import sys

import av
import numpy as np
import pytest
from click.testing import CliRunner

from tests.accuracy.footage import FOOTAGE
from tests.vision.readings import signals_in, watched
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.video_file import VideoFile
from winkcam.cli import main
from winkcam.setup.profiles import Profile, save_profile
from winkcam.vision.detect import detect as detect_in
from winkcam.vision.seating import EyeLevels, EyeProfile


def write_video(path, pictures):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=30, options={"preset": "ultrafast", "crf": "18"})
        stream.height, stream.width = pictures[0].shape[:2]
        for picture in [*(av.VideoFrame.from_ndarray(picture, "rgb24") for picture in pictures), None]:
            container.mux(stream.encode(picture))
    return path


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """Two seconds in which the last of four players winks the left eye, from 0.7 to 1.2 s."""
    with VideoFile(FOOTAGE / "passers.mp4") as video:
        pictures = [frame.rgb() for _, frame in zip(range(135), video, strict=False) if frame.t_s >= 2.5]
    return write_video(tmp_path_factory.mktemp("clips") / "soirée 1.mp4", pictures[:56])


def detect(*words):
    return CliRunner().invoke(main, ["detect", *map(str, words)])


def test_json_is_all_that_is_printed(clip):
    done = subprocess.run(
        [sys.executable, "-m", "winkcam", "detect", clip, "--fov", "100", "--json"], capture_output=True
    )
    # macOS itself remarks that OpenCV and PyAV each bring FFmpeg's camera classes.
    remarks = [line for line in done.stderr.splitlines() if not line.startswith(b"objc[")]
    assert (done.returncode, remarks) == (0, [])
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    (wink,) = [line for line in lines if line["type"] == "signal" and line["confidence"] >= 0.5]
    (seat,) = [line for line in lines if line["type"] == "seat" and line["seat"] == wink["seat"]]
    assert (seat["x"], seat["y"]) == pytest.approx((0.856, 0.447), abs=0.04)
    assert (wink["kind"], wink["eye"], 0 in wink["targets"]) == ("wink", "left", True)
    assert 0 < wink["target_confidence"] <= 1
    assert (wink["start"], wink["end"]) == pytest.approx((0.7, 1.18), abs=0.12)
    assert any(line["type"] == "watched" for line in lines)


def test_it_prints_for_people(clip):
    output = detect(clip, "--fov", 100).stdout
    assert "Seat 0: " in output
    assert "wink (left eye) at seat " in output
    assert "Signals: 1." in output


def test_a_profile_is_used_for_its_seat(clip):
    levels = EyeLevels(0.05, 0.95, threshold=1.0)
    save_profile(Profile("Strict", EyeProfile(levels, levels, gap=1.0)))
    last_seat = detect(clip, "--fov", 100).stdout.count("Seat ") - 1
    assert "Signals: 0." in detect(clip, "--fov", 100, "--profile", f"{last_seat}=Strict").stdout
    assert "has no seat 7" in detect(clip, "--profile", "7=Strict").stderr


def test_a_video_without_faces_is_refused(tmp_path):
    video = write_video(tmp_path / "wall.mp4", [np.full((240, 320, 3), 128, np.uint8)] * 5)
    result = detect(video, "--json")
    assert (result.exit_code, result.stdout, result.stderr) == (2, "", f"{video}: no face was found in it\n")


def test_a_fifth_camera_is_refused():
    result = detect(*"abcde")
    assert (result.exit_code, result.stderr) == (2, "e: is one video too many: a table has 4 cameras at most\n")


@pytest.fixture(scope="module")
def selfies(tmp_path_factory):
    """A second from each of two phones, with one between them that shows only the ceiling."""
    folder = tmp_path_factory.mktemp("selfies")
    with VideoFile(FOOTAGE / "back_to_back-1.mp4") as video:
        pictures = [frame.rgb()[::2, ::2].copy() for _, frame in zip(range(30), video, strict=False)]
    face = write_video(folder / "face.mp4", pictures)
    return [face, write_video(folder / "ceiling.mp4", [np.full((120, 160, 3), 128, np.uint8)] * 5), face]


def test_each_selfie_is_the_seat_of_its_number_even_without_a_face(selfies):
    result = detect(*selfies, "--layout", "selfie", "--json")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["seat"], line["camera"]) for line in lines if line["type"] == "seat"] == [(0, 0), (1, 1), (2, 2)]
    assert {line["seat"] for line in lines if line["type"] == "watched"} == {0, 2}
    assert result.stderr == f"{selfies[1]}: no face was found in it\n"


def test_introductions_give_facings(selfies):
    detection = detect_in(selfies[:2], Lens(Layout.SELFIE), introductions_s=0.5)
    assert [[facing.target for facing in seat.facings] for seat in detection.seats] == [[1], []]


def test_a_selfie_that_ends_before_its_warm_up_is_refused(selfies):
    result = detect(selfies[0], "--layout", "selfie", "--warm-up", 2)
    assert (result.exit_code, result.stderr) == (2, f"{selfies[0]}: ends at 1.0 s, before 3 turns of 2 s are over\n")


def test_a_wink_in_which_the_introductions_end_is_one_wink_and_no_gap():
    videos = sorted(FOOTAGE.glob("phones-*.mp4"))
    detection = detect_in(videos, Lens(Layout.SELFIE), introductions_s=11.4 / 4)
    late = [item for item in detection.evidence if item.player == 0 and item.end_s > 10.5]
    (wink,) = signals_in(late)
    assert (wink.start_s, wink.end_s) == pytest.approx((11.2, 11.6), abs=0.1)
    assert watched(late, 10.5, 12.5)


def test_selfies_that_end_before_their_introductions_are_refused(selfies):
    result = detect(selfies[0], selfies[1], "--layout", "selfie", "--introductions", 2)
    assert result.exit_code == 2
    assert result.stderr == f"{selfies[0]}: ends at 1.0 s, before 2 introductions of 2 s are over\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([*"abcdefghi", "--layout", "selfie"], "i: is one video too many: a table has 8 players at most"),
        (["a", "--warm-up", 2], "warm-up: needs the layout selfie"),
        (["a", "--layout", "selfie", "--warm-up", 0], "warm-up: must last from 0.5 to 60 seconds a turn"),
        (["a", "--layout", "selfie", "--warm-up", "nan"], "warm-up: must last from 0.5 to 60 seconds a turn"),
        (
            ["a", "--warm-up", 2, "--introductions", 2],
            "warm-up: takes the place of introductions; give only one of them",
        ),
        (["a", "--introductions", 2], "introductions: need the layout selfie"),
        (["a", "--layout", "selfie", "--introductions", 0], "introductions: must last from 0.5 to 60 seconds each"),
        (["a", "--layout", "selfie", "--introductions", "nan"], "introductions: must last from 0.5 to 60 seconds each"),
    ],
)
def test_bad_selfie_options_are_refused(words, message):
    result = detect(*words)
    assert (result.exit_code, result.stderr) == (2, message + "\n")


def test_help_loads_no_heavy_library():
    script = "import sys; from winkcam.cli import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "detect" in loaded
    assert {"numpy", "cv2", "av", "mediapipe", "PyQt6"}.isdisjoint(loaded)
