"""The size that the window had when it was last closed."""

from contextlib import suppress
from typing import Annotated

import msgspec

from sim.game.home import home
from sim.game.kept import KeptFile
from sim.support.errors import InputError
from sim.support.json_io import read_versioned

VERSION = 1
_FORMAT = "ubongo-window"

_Points = Annotated[int, msgspec.Meta(ge=1, le=100_000)]


class KeptSize(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """`size` is that of the window while it is not full screen."""

    format: str = _FORMAT
    version: int = VERSION
    size: tuple[_Points, _Points] | None = None
    full_screen: bool = False


def _file() -> KeptFile[KeptSize]:
    def parse(text: str) -> KeptSize:
        return read_versioned(
            text, KeptSize, format=_FORMAT, newest=VERSION, what="a window's size", remedy=""
        )

    return KeptFile(home() / "window.json", parse)


def kept_size() -> KeptSize:
    """Trouble with the file is worth no message: the window then has its usual size."""
    with suppress(InputError):
        return _file().read() or KeptSize()
    return KeptSize()


def keep_size(size: KeptSize) -> None:
    with suppress(InputError):
        file = _file()
        if file.read() != size:
            file.write(size)
