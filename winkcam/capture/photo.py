"""A photo as an upright RGB picture."""

import warnings
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageOps
import pillow_heif

from winkcam.capture.decoding import first_bytes
from winkcam.capture.frame import Image
from winkcam.errors import InputError

MAX_PIXELS = 250_000_000
LONGEST_SIDE_PX = 4096
"""Larger photos are scaled down: even then an eye has far more pixels than are read."""

_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF", "PPM", "JPEG2000")
_BACKDROP = (128, 128, 128, 255)
# Pillow's own limit would refuse a phone's 200 megapixels. It warns at this figure, and refuses at twice as many.
PIL.Image.MAX_IMAGE_PIXELS = MAX_PIXELS
pillow_heif.register_heif_opener()


def load_photo(path: Path) -> Image:
    start = first_bytes(path, "photo")
    PIL.Image.init()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Odd metadata is no concern of the user's.
            warnings.simplefilter("error", PIL.Image.DecompressionBombWarning)
            with PIL.Image.open(path, formats=[name for name in _FORMATS if name in PIL.Image.OPEN]) as photo:
                photo.draft(None, (LONGEST_SIDE_PX // 2, LONGEST_SIDE_PX // 2))
                rgb = _to_rgb(PIL.ImageOps.exif_transpose(photo))
    except (PIL.Image.DecompressionBombWarning, PIL.Image.DecompressionBombError):
        raise InputError(path, f"has more than {MAX_PIXELS // 10**6} megapixels") from None
    except PIL.UnidentifiedImageError:
        if start[4:11] == b"ftyphei":
            raise InputError(path, "is a HEIC photo that is damaged or cut off") from None
        raise InputError(path, "is not a photo (JPEG, HEIC, PNG, WebP, TIFF, BMP or GIF)") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise InputError(path, "is damaged or cut off") from error
    rgb.thumbnail((LONGEST_SIDE_PX, LONGEST_SIDE_PX))
    return np.array(rgb)


def _to_rgb(photo: PIL.Image.Image) -> PIL.Image.Image:
    if photo.mode.startswith(("I", "F")):  # Pillow would clip 16 bits at 255 instead of scaling them.
        levels = np.nan_to_num(np.asarray(photo, np.float32))
        white = next((white for white in (1, 255) if levels.max() <= white), max(65535, levels.max()))
        photo = PIL.Image.fromarray((levels.clip(0) * (255 / white)).round().astype(np.uint8))
    if photo.has_transparency_data:
        photo = PIL.Image.alpha_composite(PIL.Image.new("RGBA", photo.size, _BACKDROP), photo.convert("RGBA"))
    return photo.convert("RGB")
