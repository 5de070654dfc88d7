"""A file's ending chooses what is written to it."""

from collections.abc import Collection
from pathlib import Path

from sim.support.errors import InputError


def require_ending(path: str | Path, endings: Collection[str]) -> str:
    """The ending of `path` in lower case, if it is one of `endings`."""
    ending = Path(path).suffix.lower()
    if ending not in endings:
        cause = f"a {ending[:20]} file cannot be made here" if ending else "the name has no ending"
        raise InputError(f"{path}: {cause}. End the name with {' or '.join(endings)}.")
    return ending
