"""Text as pictures. A letter that the usual typeface lacks comes from any installed one that has it."""

import math
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from sim.draw.still.captions import usual_typeface

LINE = 1.4  # the height of a line, in letter sizes


@lru_cache(maxsize=256)
def _font(path: str, pixels: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, pixels)


@cache
def _installed() -> list[str]:
    from matplotlib.font_manager import findSystemFonts

    def plain_first(path: str) -> tuple[bool, bool, str]:
        name = Path(path).name.lower()
        return any(word in name for word in ("bold", "italic", "oblique", "serif")), "sans" not in name, name

    # LastResort has a placeholder for every letter.
    return sorted((path for path in findSystemFonts() if "lastresort" not in path.lower()), key=plain_first)


def _has(path: str, letter: str) -> bool:
    """A typeface draws every letter that it lacks as the same box."""
    with suppress(OSError):  # a damaged file, or one with bitmaps of other sizes only
        font = ImageFont.truetype(path, 16, layout_engine=ImageFont.Layout.BASIC)
        drawn, box = (bytes(font.getmask(text)) for text in (letter, "\U0010fffd"))
        return drawn != box and any(drawn)
    return False


_borrowed: list[str] = []  # tried first, so that one name keeps to one typeface


@cache
def _typeface(letter: str, bold: bool) -> str:
    if letter.isascii() or unicodedata.category(letter)[0] in "ZC" or _has(usual_typeface(bold), letter):
        return usual_typeface(bold)
    for path in (usual_typeface(False), *_borrowed):
        if _has(path, letter):
            return path
    for path in _installed():
        if _has(path, letter):
            _borrowed.append(path)
            return path
    return usual_typeface(bold)


def _runs(text: str, pixels: int, bold: bool) -> list[tuple[str, ImageFont.FreeTypeFont]]:
    runs = groupby(text.replace("\n", " "), lambda letter: _typeface(letter, bold))
    return [("".join(letters), _font(path, max(pixels, 4))) for path, letters in runs]


@lru_cache(maxsize=4096)
def width_of(text: str, pixels: int, bold: bool = False) -> float:
    return sum(font.getlength(run) for run, font in _runs(text, pixels, bold))


def lettered(text: str, pixels: int, bold: bool = False) -> Image.Image:
    """One line in white on nothing, with the capitals centred in its height."""
    cover = Image.new("L", (math.ceil(width_of(text, pixels, bold)) + 2, math.ceil(LINE * pixels)))
    pen, x = ImageDraw.Draw(cover), 1.0
    for run, font in _runs(text, pixels, bold):
        pen.text((x, round(cover.height / 2 + 0.36 * pixels)), run, 255, font, "ls")
        x += font.getlength(run)
    image = Image.new("RGBA", cover.size, "white")
    image.putalpha(cover)
    return image


@lru_cache(maxsize=1024)
def shortened(text: str, pixels: int, bold: bool, room: float) -> str:
    """`text`, cut off with an ellipsis where it is wider than `room` pixels."""
    shown = text
    length = min(len(text), int(4 * room / pixels) + 1)  # no letter is narrower than a quarter of its size
    while length > 0 and width_of(shown, pixels, bold) > room:
        length -= 1
        shown = text[:length].rstrip() + "…"
    return shown


@lru_cache(maxsize=256)
def wrapped(text: str, pixels: int, bold: bool, room: float) -> tuple[str, ...]:
    """Lines of at most `room` pixels, broken at spaces, or inside a word that is longer than a line."""
    lines = []
    for paragraph in text.split("\n"):
        line = ""
        for word in paragraph.split(" "):
            if line and width_of(f"{line} {word}", pixels, bold) > room:
                lines.append(line)
                line = ""
            line = f"{line} {word}" if line else word
            while len(line) > 1 and width_of(line, pixels, bold) > room:
                cut = next(n for n in range(1, len(line)) if width_of(line[: n + 1], pixels, bold) > room)
                lines.append(line[:cut])
                line = line[cut:]
        lines.append(line)
    return tuple(lines)
