"""What lets a notebook show an object as a picture or a small table."""

from collections.abc import Callable
from typing import ClassVar


class Shown:
    """A base for the things that users get back. The package `sim` says what draws them."""

    __slots__ = ()
    _draw: ClassVar[Callable[["Shown"], str | None]]

    def _repr_html_(self) -> str | None:
        return self._draw()
