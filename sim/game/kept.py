"""A file that the game keeps by itself, such as a profile. Trouble with it never stops a game."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, Literal, NamedTuple, TypeVar

import msgspec

from sim.support.errors import InputError, NewerFormat
from sim.support.files import exists, free_stem, read_text, write_text
from sim.support.language import N_, _

T = TypeVar("T")
DAMAGED = "-damaged"  # the end of the name of a file that was set aside
_MOST_BYTES = 20_000_000
_TROUBLES = {
    "damaged": N_("A file was damaged, so the game goes on without it. It is kept as {path}."),
    "newer": N_("{path} is from a newer Ubongo, so it is left alone. Upgrade to use it."),
    "out of reach": N_("{path} cannot be read or written, so it is left alone."),
}


class Trouble(NamedTuple):
    """A damaged file is now at `path`. A newer one, or one out of reach, is still there, untouched."""

    kind: Literal["damaged", "newer", "out of reach"]
    path: Path

    @property
    def text(self) -> str:
        return _(_TROUBLES[self.kind]).format(path=self.path)


class KeptFile(Generic[T]):
    """`parse` turns the file's text into a value, or raises InputError. `write` stores a value as JSON.

    What could not be read is never written over.
    """

    def __init__(self, path: Path, parse: Callable[[str], T]) -> None:
        self.path, self._parse = path, parse
        self.trouble: Trouble | None = None
        self.writable = False  # until `read` has seen what would be replaced

    def read(self) -> T | None:
        """None if there is no such file, or if `trouble` says why it could not be used."""
        self.trouble, self.writable = None, False
        try:
            value = self._read_or_set_aside()
        except NewerFormat:
            self.trouble = Trouble("newer", self.path)
        except (InputError, OSError):
            self.trouble = Trouble("out of reach", self.path)
        else:
            self.writable = True
            return value
        return None

    def _read_or_set_aside(self) -> T | None:
        if not exists(self.path):
            return None
        self.path.open("rb").close()  # a file that may not be opened is not damaged
        try:
            return self._parse(read_text(self.path, _MOST_BYTES))
        except NewerFormat:
            raise
        except InputError:
            stem = free_stem(self.path.parent, self.path.stem + DAMAGED, self.path.suffix)
            self.trouble = Trouble("damaged", self.path.rename(f"{stem}{self.path.suffix}"))
            return None

    def write(self, value: T) -> bool:
        """Says whether the value was stored."""
        if not self.writable:
            return False
        try:
            write_text(self.path, msgspec.json.format(msgspec.json.encode(value)).decode() + "\n")
        except InputError:
            self.trouble = Trouble("out of reach", self.path)
            return False
        return True
