"""The giraffe: the measuring stick that turns a height into gems."""

import math
import os
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import msgspec

from sim.support import limits
from sim.support.errors import InputError, located
from sim.support.files import exists, read_text, shipped
from sim.support.numbers import is_lengths, read_lengths, real_number
from sim.support.shown import Shown
from sim.support.toml_io import read_toml

ON_THE_LINE = 0.1  # cubes; a tower this close below a line ends on it (ruling 6)
_ROUNDING = 1e-9  # cubes; keeps a tower that is exactly ON_THE_LINE below a line on it
_MOST_FIELDS = 20


class _GiraffeFile(msgspec.Struct, forbid_unknown_fields=True):
    lines: str | list[float | str]


@dataclass(frozen=True)
class Giraffe(Shown):
    """The scale that gives gems for a height: `lines[n]` is the least, in cubes, that earns n + 1."""

    lines: tuple[float, ...]

    def __post_init__(self) -> None:
        lines = tuple(real_number("a line of the giraffe", line) for line in self.lines)
        object.__setattr__(self, "lines", lines)
        in_range = all(math.isfinite(line) and 0 <= line <= limits.COORDINATE for line in lines)
        if not (1 <= len(lines) <= _MOST_FIELDS and in_range and all(a < b for a, b in pairwise(lines))):
            raise InputError(
                f"a giraffe has 1 to {_MOST_FIELDS} rising heights from 0 to {limits.COORDINATE:g} cubes. "
                f"These are {', '.join(f'{line:g}' for line in lines[:_MOST_FIELDS]) or 'none'}. "
                'Write them like 0,4,7,10,13, or with a unit after each, like "0, 8 cm, 14 cm".'
            )

    def gems(self, height: float) -> int:
        """What a tower of this height in cubes earns on a correct base."""
        return bisect_right(self.lines, height + ON_THE_LINE + _ROUNDING)

    @staticmethod
    @cache
    def standard() -> "Giraffe":
        return Giraffe.load(shipped("assets", "giraffe.toml"))

    @staticmethod
    def load(path: str | Path, cube_mm: float = 20.0) -> "Giraffe":
        """Read the TOML file of a giraffe."""
        with located(path):
            return _typed(read_toml(read_text(path), _GiraffeFile).lines, cube_mm)

    @staticmethod
    def find(text: str, cube_mm: float = 20.0) -> "Giraffe":
        """From heights such as `0,4,7,10,13` or `0, 9 cm, 17 cm`, or else from the file of that name.

        >>> Giraffe.find("0, 9 cm, 180 mm", cube_mm=30).lines
        (0.0, 3.0, 6.0)
        """
        return Giraffe.of(text, cube_mm)

    @staticmethod
    def of(given: object, cube_mm: float = 20.0, folder: Path = Path()) -> "Giraffe":
        """From a giraffe, its heights, their text, or a file in `folder`. None is the usual one."""
        if given is None:
            return Giraffe.standard()
        if isinstance(given, Giraffe):
            return given
        if isinstance(given, os.PathLike):
            return Giraffe.load(folder / given, cube_mm)
        if isinstance(given, str) and not is_lengths(given):
            looks_like_heights = re.match(r"\s*(\d|$)", given) and not given.lower().endswith(".toml")
            if (given and exists(folder / given)) or not looks_like_heights:
                return Giraffe.load(folder / given, cube_mm)
        if not isinstance(given, Iterable):
            raise InputError(f"{given!r:.40} is not a giraffe. Give its heights, like (0, 4, 7, 10, 13).")
        return _typed(given, cube_mm)


def _typed(heights: Iterable[object], cube_mm: float) -> Giraffe:
    if isinstance(heights, str):
        return Giraffe(tuple(read_lengths(heights, cube_mm)))
    lines: list[float] = []
    for height in heights:
        if isinstance(height, str):
            lines += read_lengths(f"{height};", cube_mm)
        else:
            lines.append(real_number("a line of the giraffe", height))
    return Giraffe(tuple(lines))
