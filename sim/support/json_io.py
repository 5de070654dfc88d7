"""The head of our JSON files: which format a file has, and which version of it."""

from typing import TypeVar

import msgspec

from sim.support.errors import InputError
from sim.support.toml_io import require_version

T = TypeVar("T")


class _Head(msgspec.Struct):
    version: int
    format: str | None = None


def read_versioned(text: str, form: type[T], *, format: str | None, newest: int, what: str, remedy: str) -> T:
    """Parse `text` into `form`, once its head shows the right format and a version up to `newest`.

    `what` names such a file, as in "a saved game". `format` is None for a file that has no such key.
    A file from a later release raises `NewerFormat`, and any other fault a plain `InputError`.
    """
    try:
        head = msgspec.json.decode(text, type=_Head)
        if head.format != format:
            raise InputError(f"this is not {what}: it has another format. {remedy}")
        require_version(head.version, newest)
        return msgspec.json.decode(text, type=form)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise InputError(f"this is not {what}, or it is damaged ({error}). {remedy}") from None
