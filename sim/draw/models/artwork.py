"""The drawings in `assets/art`, as pictures of any size. They need no window."""

import io
from functools import cache
from xml.etree.ElementTree import Element, fromstring, tostring

from PIL import Image

from sim.support.errors import suggest
from sim.support.files import shipped

Size = tuple[int, int]  # pixels across and down

_NAMESPACE = ' xmlns="http://www.w3.org/2000/svg"'


@cache
def drawing(sheet: str) -> str:
    """The text of one SVG file."""
    return shipped("assets", "art", f"{sheet}.svg").read_text(encoding="utf-8")


@cache
def _parsed(sheet: str) -> Element:
    return fromstring(drawing(sheet).replace(_NAMESPACE, ""))


@cache
def symbols(sheet: str) -> tuple[str, ...]:
    """The names of the pictures on a sheet."""
    return tuple(element.attrib["id"] for element in _parsed(sheet).findall("symbol"))


@cache
def symbol(sheet: str, name: str) -> str:
    """One picture as an SVG text of its own. It has only the parts that it uses, and so is drawn sooner."""
    if name not in symbols(sheet):
        raise KeyError(f"{sheet}.svg has no {name!r}. {suggest(name, symbols(sheet))}")
    root = _parsed(sheet)
    by_id = {element.attrib["id"]: element for element in root.iter() if "id" in element.attrib}
    needed = [by_id[name]]
    for element in needed:  # it grows by what each part uses in turn
        for use in element.iter("use"):
            part = by_id[use.attrib["href"].removeprefix("#")]
            if part not in needed:
                needed.append(part)
    parts = "".join(tostring(element, "unicode") for element in [*root.findall("style"), *needed])
    return (
        f'<svg{_NAMESPACE} viewBox="{root.attrib["viewBox"]}"><defs>{parts}</defs><use href="#{name}"/></svg>'
    )


def picture_of(svg: str, size: int | Size) -> Image.Image:
    """RGBA of exactly `size`, with the drawing as large as fits in its middle."""
    from resvg_py import svg_to_bytes

    width, height = (size, size) if isinstance(size, int) else size
    png = svg_to_bytes(svg_string=svg, width=width, height=height, skip_system_fonts=True)
    drawn = Image.open(io.BytesIO(png))
    whole = Image.new("RGBA", (width, height))
    whole.paste(drawn, ((width - drawn.width) // 2, (height - drawn.height) // 2))
    return whole
