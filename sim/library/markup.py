"""The bits of HTML from which a notebook's pictures and tables are made. All text is escaped."""

import base64
import io
from collections.abc import Iterable, Sequence
from functools import singledispatch
from html import escape

from PIL import Image

FINE = 2  # times as many are painted, for fine screens
_CELL = "text-align:left;padding:2px 10px;vertical-align:top"


@singledispatch
def html_of(thing: object) -> str | None:
    """None leaves the notebook to show the plain repr."""
    return None


def beside(*parts: str) -> str:
    blocks = "".join(f'<div style="max-width:34em">{part}</div>' for part in parts)
    return f'<div style="display:flex;flex-wrap:wrap;gap:16px;align-items:flex-start">{blocks}</div>'


def _cells(tag: str, values: Iterable[object]) -> str:
    return "".join(f'<{tag} style="{_CELL}">{escape(str(value))}</{tag}>' for value in values)


def facts_html(facts: dict[str, object]) -> str:
    """Those that are None are left out."""
    rows = (
        _cells("th", [name]) + _cells("td", [value]) for name, value in facts.items() if value is not None
    )
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def rows_html(heads: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    body = "".join(f"<tr>{_cells('td', row)}</tr>" for row in rows)
    return f"<table><tr>{_cells('th', heads)}</tr>{body}</table>"


def image_html(image: Image.Image, words: str) -> str:
    file = io.BytesIO()
    image.convert("RGB").save(file, "JPEG", quality=88)
    data = base64.b64encode(file.getvalue()).decode()
    return f'<img src="data:image/jpeg;base64,{data}" width="{image.width // FINE}" alt="{escape(words)}">'
