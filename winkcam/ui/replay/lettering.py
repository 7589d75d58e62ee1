"""Text on exported pictures. Exports need no screen, so they are drawn with Pillow, which has no font fallback."""

import unicodedata
from contextlib import suppress
from functools import cache
from pathlib import Path

from PIL import ImageFont

Font = ImageFont.FreeTypeFont

_OWN_FONT = str(Path(__file__).parents[1] / "kit" / "fonts" / "Poppins-Medium.ttf")
# For other alphabets. Pillow looks these up in the font folders of macOS, Windows and Linux.
_SYSTEM_FONTS = (
    *("Arial Unicode.ttf", "segoeui.ttf", "msyh.ttc", "malgun.ttf"),
    *("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc"),
)
_NO_CHARACTER = "\U0010ffff"


def lettered(text: str, size_px: int) -> tuple[str, Font]:
    """The font that draws most of the text, and the text on one line without what that font would draw as boxes."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    own = _font(_OWN_FONT, size_px)
    assert own is not None
    font = own
    if not all(_draws(own, letter) for letter in text):
        fonts = [own, *filter(None, (_font(name, size_px) for name in _SYSTEM_FONTS))]
        font = max(fonts, key=lambda font: sum(_draws(font, letter) for letter in text))
    return " ".join("".join(letter for letter in text if _draws(font, letter)).split()), font


def shortened(text: str, font: Font, width_px: int) -> str:
    if font.getlength(text) <= width_px:
        return text
    while text and font.getlength(f"{text}…") > width_px:
        text = text[:-1]
    return f"{text.rstrip()}…"


def wrapped(text: str, font: Font, width_px: int) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and font.getlength(f"{lines[-1]} {word}") <= width_px:
            lines[-1] += f" {word}"
        else:
            lines.append(shortened(word, font, width_px))
    return lines


@cache
def _font(name: str, size_px: int) -> Font | None:
    with suppress(OSError):
        return ImageFont.truetype(name, size_px)
    return None


@cache
def _draws(font: Font, letter: str) -> bool:
    if not letter.isprintable():
        return False
    mask, box = font.getmask(letter), font.getmask(_NO_CHARACTER)
    return letter == " " or (mask.size, bytes(mask)) != (box.size, bytes(box))
