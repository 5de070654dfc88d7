"""All that the host serves, by its address. An address is only ever looked up here, and never opened."""

import hashlib
import io
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from sim.draw.models import artwork, emblems, faces, icons, sounds
from sim.draw.models.backdrop import PAINTING_FILE
from sim.support.language import LANGUAGES, catalogue

PAGE_FOLDER = Path(__file__).parent / "page"
_KINDS = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".wav": "audio/wav",
}


class PageFile(NamedTuple):
    content: bytes
    kind: str
    tag: str  # changes with the content


@cache
def _makers() -> dict[str, Callable[[], bytes | str]]:
    makers: dict[str, Callable[[], bytes | str]] = {
        "/title.svg": partial(artwork.drawing, "title"),
        "/jungle.jpg": PAINTING_FILE.read_bytes,
        "/emblems.png": _emblems,
    }
    for path in PAGE_FOLDER.iterdir():
        if path.suffix in (".html", ".css", ".js"):
            makers[f"/{path.name}"] = path.read_bytes
    for name in icons.icon_names():
        makers[f"/icons/{name}.svg"] = partial(artwork.symbol, "icons", name)
    for name in faces.face_names():
        for mood in faces.MOODS:
            makers[f"/faces/{name}-{mood}.svg"] = partial(faces.face_svg, name, mood)
    for name in sounds.names():
        makers[f"/sounds/{name}.wav"] = partial(sounds.wav, name)
    for language in LANGUAGES:
        makers[f"/words/{language}.json"] = partial(_words, language)
    return makers


def _emblems() -> bytes:
    buffer = io.BytesIO()
    emblems.sheet().save(buffer, "PNG")
    return buffer.getvalue()


def _words(language: str) -> bytes:
    return msgspec.json.encode(catalogue(language))


def page_file(address: str) -> PageFile | None:
    address = "/index.html" if address == "/" else address
    return _made(address) if address in _makers() else None


@cache
def _made(address: str) -> PageFile:
    made = _makers()[address]()
    content = made.encode() if isinstance(made, str) else made
    return PageFile(content, _KINDS[Path(address).suffix], f'"{hashlib.sha256(content).hexdigest()[:20]}"')
