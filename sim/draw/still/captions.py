"""The words on a picture: the measured height, the gems, and what is wrong with the base."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from sim.draw.models.giraffe import BLUE
from sim.draw.models.look import INK

_FINE = 3  # PIL draws shapes with jagged edges, so they are drawn this many times as large and reduced


def counted(number: float, noun: str) -> str:
    """Such as `1 cube` or `12.25 cubes`."""
    shown = f"{round(number, 2):g}"
    return f"{shown} {noun}{'' if shown == '1' else 's'}"


@cache
def usual_typeface(bold: bool) -> str:
    """The file of the plots' own typeface, found without the cost of importing matplotlib."""
    spec = find_spec("matplotlib")
    assert spec is not None and spec.origin is not None
    return str(Path(spec.origin).parent / "mpl-data/fonts/ttf" / f"DejaVuSans{'-Bold' * bold}.ttf")


@cache
def _font(pixels: int, bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(usual_typeface(bold), max(pixels, 4))


def write_heading(image: Image.Image, band: int, title: str, remark: str, gems: int, colour: str) -> None:
    """Fill the top `band` pixels with a title, its gems, and below them a remark in `colour`."""
    layer = Image.new("RGBA", (image.width * _FINE, band * _FINE))
    pen, unit = ImageDraw.Draw(layer), band * _FINE
    needed = max(
        _font(100, True).getlength(title) * 0.0038 + 0.42 * gems, _font(100, False).getlength(remark) * 0.0023
    )
    unit = min(unit, int(layer.width / (needed + 0.7)))
    title_font = _font(int(0.38 * unit), True)
    pen.text((0.28 * unit, 0.58 * unit), title, INK, title_font, "ls")
    pen.text((0.28 * unit, 0.92 * unit), remark, colour, _font(int(0.23 * unit), False), "ls")
    for n in range(gems):
        x, y, size = (0.68 + 0.42 * n) * unit + title_font.getlength(title), 0.44 * unit, 0.37 * unit
        crown = [(-0.5, -0.14), (-0.27, -0.42), (0.27, -0.42), (0.5, -0.14)]
        facets = (
            (BLUE, [*crown, (0, 0.46)]),
            ("#8fc1fa", crown),
            ("#5ba0f2", [(-0.2, -0.14), (0.2, -0.14), (0, 0.46)]),
        )
        for fill, facet in facets:
            pen.polygon([(x + u * size, y + v * size) for u, v in facet], fill)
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
