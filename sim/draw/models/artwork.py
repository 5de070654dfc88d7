"""The drawings in `assets/art`, as pictures of any size. They need no window."""

import io
import re
from functools import cache

from PIL import Image

from sim.parts.errors import suggest
from sim.parts.files import shipped

Size = tuple[int, int]  # pixels across and down


@cache
def drawing(sheet: str) -> str:
    """The text of one SVG file."""
    return shipped("assets", "art", f"{sheet}.svg").read_text(encoding="utf-8")


@cache
def symbols(sheet: str) -> dict[str, str]:
    """Each picture of a sheet by its name, as an SVG text of its own."""
    text = drawing(sheet)
    shared = text[: text.index("<symbol")]
    found = re.finditer(r'<symbol id="([^"]+)".*?</symbol>', text, re.DOTALL)
    return {match[1]: f'{shared}{match[0]}<use href="#{match[1]}"/></svg>' for match in found}


def symbol(sheet: str, name: str) -> str:
    if name not in symbols(sheet):
        raise KeyError(f"{sheet}.svg has no {name!r}. {suggest(name, symbols(sheet))}")
    return symbols(sheet)[name]


def picture_of(svg: str, size: int | Size) -> Image.Image:
    """RGBA of exactly `size`, with the drawing as large as fits in its middle."""
    from resvg_py import svg_to_bytes

    width, height = (size, size) if isinstance(size, int) else size
    png = svg_to_bytes(svg_string=svg, width=width, height=height, skip_system_fonts=True)
    drawn = Image.open(io.BytesIO(png))
    whole = Image.new("RGBA", (width, height))
    whole.paste(drawn, ((width - drawn.width) // 2, (height - drawn.height) // 2))
    return whole
