"""Self-contained HTML reports. A template extends `page.html`, and all that it is given is escaped."""

import base64
import io
from functools import cache
from importlib.metadata import version
from pathlib import Path

import jinja2
from matplotlib.figure import Figure
from PIL import Image

from sim.draw.reports.plots import styled
from sim.study.intervals import Estimate
from sim.support.errors import InputError
from sim.support.files import refusing, write_text


def data_url(content: bytes | str, media_type: str) -> str:
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def embedded(picture: Figure | Image.Image) -> str:
    """A plot or a picture as the `src` of an image."""
    data = io.BytesIO()
    if isinstance(picture, Image.Image):
        picture.convert("RGB").save(data, "jpeg", quality=90, subsampling=0)
        return data_url(data.getvalue(), "image/jpeg")
    with styled():
        picture.savefig(data, format="svg", dpi=150, metadata={"Date": None, "Creator": None})
    return data_url(data.getvalue(), "image/svg+xml")


def number(value: float | None, form: str = ".3g") -> str:
    return "–" if value is None else format(value, form)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("sim.draw.reports"),
        autoescape=True,
        extensions=["jinja2.ext.do"],
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "embedded": embedded,
        "data_url": data_url,
        "number": number,
        "interval": Estimate.text,
    }
    templates.globals["version"] = version("ubongo-sim")
    return templates


def page_text(template: str, **values: object) -> str:
    """A file of sim/draw/reports/templates filled with `values`, which include its `title`."""
    return _templates().get_template(template).render(values)


def save_page(path: str | Path, template: str, **values: object) -> None:
    write_text(path, page_text(template, **values))


def page_in(out: str | Path, name: str) -> Path:
    """`out` itself if it names a page, and else the page `name` in that folder, which is made if need be."""
    out = Path(out)
    if out.suffix.lower() in (".html", ".htm"):
        return out
    if out.is_file() or (out.suffix and not out.is_dir()):
        raise InputError(f"{out}: a report is a web page. End the name with .html, or name a folder.")
    with refusing(out):
        out.mkdir(parents=True, exist_ok=True)
    return out / name
