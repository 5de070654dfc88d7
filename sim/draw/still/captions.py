"""The words on a picture: the measured height, the gems, and what is wrong with the base."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from sim.draw.models.icons import icon
from sim.draw.models.look import INK

_FINE = 3  # PIL draws shapes with jagged edges, so they are drawn this many times as large and reduced
_TITLE, _REMARK, _GEM_PITCH = 0.36, 0.22, 0.42  # in heights of the heading
_LABEL = "#fffdf6e8"  # behind the words, which could not be read on leaves


@cache
def usual_typeface(bold: bool) -> str:
    """The file of the plots' own typeface, found without the cost of importing matplotlib."""
    spec = find_spec("matplotlib")
    assert spec is not None and spec.origin is not None
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return str(Path(spec.origin).parent / "mpl-data/fonts/ttf" / name)


@cache
def _font(pixels: int, bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(usual_typeface(bold), max(pixels, 4))


def write_heading(image: Image.Image, band: int, title: str, remark: str, gems: int, colour: str) -> None:
    """Fill the top `band` pixels with a title, its gems, and below them a remark in `colour`."""
    layer = Image.new("RGBA", (image.width * _FINE, band * _FINE))
    pen = ImageDraw.Draw(layer)
    # Lengths are in heights of the band, which shrinks if a line would not fit.
    title_width = _TITLE * _font(100, True).getlength(title) / 100
    remark_width = _REMARK * _font(100, False).getlength(remark) / 100
    width = max(title_width + _GEM_PITCH * gems, remark_width) + 0.7
    unit = min(band * _FINE, int(layer.width / width))
    pen.rounded_rectangle((0.1 * unit, 0.1 * unit, (width - 0.1) * unit, unit - 1), 0.2 * unit, _LABEL)
    pen.text((0.3 * unit, 0.55 * unit), title, INK, _font(int(_TITLE * unit), True), "ls")
    pen.text((0.3 * unit, 0.86 * unit), remark, colour, _font(int(_REMARK * unit), False), "ls")
    gem = icon("gem", max(round(0.95 * _GEM_PITCH * unit), 1))
    for n in range(gems):
        layer.alpha_composite(gem, (round((0.44 + title_width + _GEM_PITCH * n) * unit), round(0.22 * unit)))
    _lay(image, layer, (0, 0))


def write_tag(image: Image.Image, foot: tuple[float, float], text: str, pixels: int) -> None:
    """A dark label whose lower right corner is at `foot`."""
    font = _font(pixels * _FINE, True)
    layer = Image.new("RGBA", (int(font.getlength(text) + font.size), int(1.6 * font.size)))
    pen = ImageDraw.Draw(layer)
    pen.rounded_rectangle((0, 0, layer.width - 1, layer.height - 1), 0.45 * font.size, INK)
    pen.text((layer.width / 2, layer.height / 2), text, "white", font, "mm")
    _lay(image, layer, (int(foot[0] - layer.width / _FINE), int(foot[1] - layer.height / _FINE)))


def _lay(image: Image.Image, layer: Image.Image, corner: tuple[int, int]) -> None:
    small = layer.reduce(_FINE)
    image.paste(small, corner, small)
