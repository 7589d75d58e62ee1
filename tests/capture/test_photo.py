import struct
import zlib

import numpy as np
import PIL.Image
import pytest

from tests.capture.videos import GREY, RED, is_near, picture
from winkcam.api import detect
from winkcam.capture.photo import LONGEST_SIDE_PX, load_photo
from winkcam.errors import InputError

ORIENTATION = 0x0112


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.jpg", "RGB"), ("a.jpg", "CMYK"), ("é a.png", "RGBA"), ("a.webp", "RGB"), ("a.gif", "RGB"), ("a.HEIC", "RGB")],
)
def test_colour_photos(tmp_path, name, mode):
    PIL.Image.fromarray(picture()).convert(mode).save(tmp_path / name)
    rgb = load_photo(tmp_path / name)
    assert (rgb.shape, rgb.dtype) == ((48, 64, 3), np.uint8)
    assert is_near(rgb[8, 8], RED)


@pytest.mark.parametrize(
    ("name", "levels"), [("a.png", np.uint8(90)), ("a.png", np.uint16(90 * 257)), ("a.tif", np.float32(90 / 255))]
)
def test_grey_of_any_depth_keeps_its_brightness(tmp_path, name, levels):
    PIL.Image.fromarray(np.full((8, 8), levels)).save(tmp_path / name)
    assert tuple(load_photo(tmp_path / name)[0, 0]) == GREY


def test_what_is_transparent_is_not_shown(tmp_path):
    PIL.Image.new("RGBA", (8, 8), (*RED, 0)).save(tmp_path / "a.png")
    assert tuple(load_photo(tmp_path / "a.png")[0, 0]) == (128, 128, 128)


@pytest.mark.parametrize(("orientation", "red_at"), [(2, (8, -8)), (3, (-8, -8)), (6, (8, -8)), (8, (-8, 8))])
def test_exif_turns_it_upright(tmp_path, orientation, red_at):
    exif = PIL.Image.Exif()
    exif[ORIENTATION] = orientation
    PIL.Image.fromarray(picture()).save(tmp_path / "a.jpg", exif=exif)
    rgb = load_photo(tmp_path / "a.jpg")
    assert rgb.shape[0] == (64 if orientation > 4 else 48)
    assert is_near(rgb[red_at], RED)


def test_a_heic_photo_is_turned_upright_and_is_no_video(tmp_path):
    exif, path = PIL.Image.Exif(), tmp_path / "IMG_0001.HEIC"
    exif[ORIENTATION] = 6
    PIL.Image.fromarray(picture()).save(path, exif=exif.tobytes())
    assert load_photo(path).shape[0] == 64
    assert is_near(load_photo(path)[8, -8], RED)
    with pytest.raises(InputError, match="is a photo, not a video; try `winkcam eyes`"):
        detect(path)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="damaged or cut off"):
        load_photo(path)


def test_a_huge_photo_is_scaled_down(tmp_path):
    PIL.Image.new("L", (2 * LONGEST_SIDE_PX, 64)).save(tmp_path / "a.png")
    assert load_photo(tmp_path / "a.png").shape == (32, LONGEST_SIDE_PX, 3)


def _claiming(side_px, png):
    header = b"IHDR" + struct.pack(">II", side_px, side_px) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda png: b"", "is empty"),
        (lambda png: b"hello", "is not a photo"),
        (lambda png: png[: len(png) // 2], "damaged or cut off"),
        (lambda png: b"\0\0\0\x18ftypheic" + bytes(40), "HEIC"),
        (lambda png: _claiming(20_000, png), "more than 250 megapixels"),
        (lambda png: _claiming(90_000, png), "more than 250 megapixels"),
    ],
)
def test_what_is_no_photo_is_refused_by_cause(tmp_path, spoil, cause):
    path = tmp_path / "a.png"
    PIL.Image.fromarray(picture()).save(path)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(InputError, match=cause):
        load_photo(path)
