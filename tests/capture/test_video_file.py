import struct
import sys
from fractions import Fraction

import av
import numpy as np
import PIL.Image
import pytest

from tests.capture.videos import GREY, RED, is_near, picture, with_sound, write_video
from winkcam.capture import decoding
from winkcam.capture.video_file import VideoFile
from winkcam.errors import InputError


def read(path):
    with VideoFile(path) as video:
        return list(video), video.warning


@pytest.mark.parametrize(
    ("name", "codec", "pixels", "size"),
    [
        ("plain.mp4", "libx264", "yuv420p", (64, 48)),
        ("ten bits.mov", "libx265", "yuv420p10le", (64, 64)),
        ("odd.webm", "libvpx-vp9", "yuv420p", (65, 49)),
        ("webcam.mkv", "mjpeg", "yuvj422p", (64, 48)),
        ("screen.mkv", "ffv1", "bgr0", (63, 47)),
        ("broadcast.ts", "libx264", "yuv420p", (64, 48)),
        ("Zoë’s 100%d soirée 🎭.mp4", "libx264", "yuv444p", (64, 48)),
    ],
)
def test_every_form_gives_the_same_picture(tmp_path, capfd, name, codec, pixels, size):
    frames, warning = read(write_video(tmp_path / name, codec=codec, pixels=pixels, size=size))
    assert [frame.t_s for frame in frames] == pytest.approx(np.arange(15) / 30, abs=0.002)
    rgb = frames[-1].rgb()
    assert rgb.shape == (size[1], size[0], 3)
    assert is_near(rgb[8, 8], RED)
    assert is_near(rgb[8, -8], GREY, within=4)
    assert warning is None
    assert capfd.readouterr().err == ""


def test_an_avi_whose_frames_are_stored_out_of_order_keeps_its_pace(tmp_path):
    frames, _ = read(write_video(tmp_path / "a.avi"))
    assert [frame.t_s for frame in frames[:12]] == pytest.approx(np.arange(12) / 30, abs=0.002)


def test_a_phones_hdr_is_read_as_it_is(tmp_path):
    def hybrid_log_gamma(_, stream):
        codec = stream.codec_context
        codec.color_trc, codec.color_primaries, codec.colorspace = 18, 9, 9

    path = write_video(tmp_path / "a.mov", None, "libx265", "yuv420p10le", (64, 64), hybrid_log_gamma)
    assert is_near(read(path)[0][0].rgb()[8, -8], GREY)


def test_a_gif_keeps_its_delays_and_tells_when_it_is_cut_off(tmp_path):
    first, *rest = (PIL.Image.fromarray(picture(number=n)) for n in range(3))
    first.save(tmp_path / "a.gif", save_all=True, append_images=rest, duration=[100, 300, 100])
    frames, warning = read(tmp_path / "a.gif")
    assert [frame.t_s for frame in frames] == pytest.approx([0, 0.1, 0.4])
    assert is_near(frames[2].rgb()[8, 8], RED)
    assert warning is None
    (tmp_path / "a.gif").write_bytes((tmp_path / "a.gif").read_bytes()[:-20])
    assert "cut off" in read(tmp_path / "a.gif")[1]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no colon in a name")
def test_a_name_with_a_colon_is_not_an_address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(read(write_video(tmp_path / "game:2.mp4").relative_to(tmp_path))[0]) == 15


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_variable_rate_keeps_its_times_counted_from_the_first_frame(tmp_path, name):
    times_s = np.array([0, 0.017, 0.05, 0.4, 0.467, 0.5])
    frames, warning = read(write_video(tmp_path / name, times_s + 2))
    assert [frame.t_s for frame in frames] == pytest.approx(times_s, abs=0.002)
    assert warning is None


@pytest.mark.parametrize(
    ("matrix", "shape", "red_at"),
    [
        ((0, 1, -1, 0), (64, 48), (8, -8)),
        ((-1, 0, 0, -1), (48, 64), (-8, -8)),
        ((0, -1, 1, 0), (64, 48), (-8, 8)),
        ((-1, 0, 0, 1), (48, 64), (8, -8)),
        ((1, 0, 0, -1), (48, 64), (-8, 8)),
        ((0, 1, 1, 0), (64, 48), (8, 8)),
        ((0, -1, -1, 0), (64, 48), (-8, -8)),
    ],
)
def test_a_phone_video_is_turned_and_mirrored_as_its_file_says(tmp_path, matrix, shape, red_at):
    data = bytearray(write_video(tmp_path / "a.mp4").read_bytes())
    a, b, c, d = (value << 16 for value in matrix)
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, a, b, 0, c, d)
    (tmp_path / "a.mp4").write_bytes(data)
    rgb = read(tmp_path / "a.mp4")[0][-1].rgb()
    assert rgb.shape[:2] == shape
    assert is_near(rgb[red_at], RED)


def test_pixels_are_made_square(tmp_path):
    def squeeze(_, stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    frame = read(write_video(tmp_path / "a.mp4", prepare=squeeze))[0][0]
    assert (frame.width, frame.height) == (96, 48)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_sound_that_outlasts_the_picture_is_no_truncation(tmp_path, name):
    frames, warning = read(write_video(tmp_path / name, prepare=with_sound(3)))
    assert (len(frames), warning) == (15, None)


@pytest.mark.parametrize(("name", "options"), [("a.mkv", {}), ("a.mp4", {"movflags": "faststart"})])
def test_a_truncated_video_gives_what_it_holds(tmp_path, capfd, name, options):
    path = write_video(tmp_path / name, np.arange(120) / 30, **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    frames, warning = read(path)
    assert 20 < len(frames) < 100
    assert warning.startswith(f"{path}: is cut off after")
    assert capfd.readouterr().err == ""


def test_damage_anywhere_gives_frames_in_order_or_one_message(tmp_path, capfd):
    rng = np.random.default_rng(5)
    for name in ("a.mp4", "a.mkv"):
        whole = np.frombuffer(write_video(tmp_path / name).read_bytes(), np.uint8)
        for _ in range(40):
            data, at = whole.copy(), rng.integers(len(whole) - 30)
            data[at : at + 30] = rng.integers(0, 256, 30)
            (tmp_path / name).write_bytes(data.tobytes())
            try:
                times_s = [frame.t_s for frame in read(tmp_path / name)[0]]
            except InputError:
                continue
            assert times_s == sorted(set(times_s))
    assert capfd.readouterr().err == ""


def _sound_only(path):
    with av.open(str(path), "w") as container:
        with_sound(1)(container)()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.mp4", lambda path: None, "no such file"),
        ("a.mp4", lambda path: path.touch(), "is empty"),
        ("a.mp4", lambda path: path.mkdir(), "is a folder"),
        ("a.mp4", lambda path: path.write_text("hello"), "is not a video"),
        ("a.txt", lambda path: path.write_text("The rules of Wink.\n" * 200), "is not a video"),
        ("a.jpg", lambda path: path.write_text("hello"), "is not a video"),
        ("a.png", lambda path: PIL.Image.fromarray(picture()).save(path), "is a photo"),
        ("a.m4a", _sound_only, "holds sound but no video"),
        ("a.mp4", lambda path: path.write_bytes(write_video(path).read_bytes()[:1500]), "index is missing"),
        (
            "a.txt",
            lambda path: path.write_text(f"ffconcat version 1.0\nfile {write_video(path.with_name('b.mp4')).name}"),
            "is not a video",
        ),
    ],
)
def test_what_is_no_video_is_refused_by_cause(tmp_path, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / name)


def test_a_picture_past_the_limit_is_refused_on_opening(tmp_path):
    path = write_video(tmp_path / "a.mkv", [0], "ffv1", size=(decoding.MAX_SIDE_PX + 2, 8))
    with pytest.raises(InputError, match="is 16386x8; the limit is 16384"):
        VideoFile(path)
