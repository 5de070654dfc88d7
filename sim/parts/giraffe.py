"""The giraffe: the measuring stick that turns a height into gems."""

import math
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import msgspec

from sim.parts import limits
from sim.parts.errors import InputError, located
from sim.parts.files import read_text, shipped
from sim.parts.toml_io import read_table

ON_THE_LINE = 0.1  # cubes; a tower this close below a line ends on it (ruling 6)
_MOST_FIELDS = 20


class _GiraffeFile(msgspec.Struct, forbid_unknown_fields=True):
    lines: tuple[float, ...]


@dataclass(frozen=True)
class Giraffe:
    """`lines[n]` is the lowest height, in cubes, that earns n + 1 gems."""

    lines: tuple[float, ...]

    def __post_init__(self) -> None:
        lines = tuple(map(float, self.lines))
        object.__setattr__(self, "lines", lines)
        in_range = all(math.isfinite(line) and 0 <= line <= limits.COORDINATE for line in lines)
        if not (1 <= len(lines) <= _MOST_FIELDS and in_range and all(a < b for a, b in pairwise(lines))):
            raise InputError(
                f"a giraffe has 1 to {_MOST_FIELDS} rising heights from 0 to {limits.COORDINATE:g} cubes. "
                "Write them like 0,4,7,10,13."
            )

    def gems(self, height: float) -> int:
        """What a tower of this height in cubes earns on a correct base."""
        return bisect_right(self.lines, height + ON_THE_LINE + 1e-9)

    @staticmethod
    @cache
    def standard() -> "Giraffe":
        return Giraffe.load(shipped("assets", "giraffe.toml"))

    @staticmethod
    def load(path: str | Path) -> "Giraffe":
        with located(path):
            return Giraffe(read_table(read_text(path), _GiraffeFile).lines)

    @staticmethod
    def find(text: str) -> "Giraffe":
        """From heights such as `0,4,7,10,13`, or else from the file of that name."""
        try:
            lines = tuple(map(float, re.split(r"[,;\s]+", text.strip())))
        except ValueError:
            return Giraffe.load(text)
        return Giraffe(lines)
