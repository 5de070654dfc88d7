"""All that the user decides about a run's rows.

A *column* is a setting that can be compared, and a *variant* has one value of each. A *deal* is one round
of each variant, all with the same random numbers and, within a level, the same board.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

import msgspec

from sim.support.ranges import Figure, Range
from sim.tower.dynamics.release import Engine

Value = str | int | float | Range | None
Variant = dict[str, Any]

WHOLE_SET = "none"  # as a value of `without`
STANDARD = "standard"  # as a value of `box` or `pieces`
BOX_COLUMNS = ("box", "pieces", "giraffe")  # each combination of these is one of the run's boxes
_FIGURE_OF = {"hand_error": "slip"}


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """Two runs with equal settings differ only in length. The sizes are those of the first box."""

    seed: int
    engine: Engine
    editions: tuple[str, ...]
    levels: tuple[int, ...]  # empty when the boards are not dealt by level
    boards: tuple[str, ...]  # empty for the shipped decks
    builders: dict[str, str]  # by name, the identity of each
    hand_errors: tuple[Figure, ...]  # cubes; empty for each builder's own
    frictions: tuple[Figure, ...]  # empty for each box's own
    hourglasses: tuple[Figure, ...]  # seconds
    giraffe: tuple[float, ...]
    pieces: str | None  # a digest of the user's own piece set
    cube_mm: float = 20.0
    bevel: float | None = None  # cubes; None in a run from before there were bevels
    bevels: tuple[Figure, ...] = ()  # empty for each box's own
    choices: dict[str, dict[str, str]] = {}  # for further columns, the name and the identity of each value
    ranges: dict[str, dict[str, Range]] = {}  # by builder, the figures that each deal draws

    @cached_property
    def values(self) -> dict[str, Sequence[Value]]:
        """For each column, the values that were asked for. The last column changes fastest in a deal."""
        values: dict[str, Sequence[Value]] = {
            "edition": self.editions,
            "level": self.levels,
            "builder": list(self.builders),
            "hand_error": self.hand_errors,
            "friction": self.frictions,
            "hourglass": self.hourglasses,
            "bevel": self.bevels,
        }
        values |= {column: list(names) for column, names in self.choices.items()}
        return {column: asked for column, asked in values.items() if asked}

    @property
    def deal_size(self) -> int:
        return prod(map(len, self.values.values()))

    @cached_property
    def variants(self) -> list[Variant]:
        return [dict(zip(self.values, values, strict=True)) for values in product(*self.values.values())]

    def variant_of(self, number: int) -> Variant:
        """That of the round with this number."""
        return self.variants[number % len(self.variants)]

    def place(self, variant: Variant, *columns: str) -> int:
        """Which combination of these columns the variant has, counted from 0."""
        place = 0
        for column in columns:
            if column in variant:
                place = place * len(self.values[column]) + self.values[column].index(variant[column])
        return place

    def ranges_in(self, variant: Variant) -> dict[str, Range]:
        """By the figure's name, the ranges from which the rounds of a variant draw."""
        own = {_FIGURE_OF.get(key, key): span for key, span in variant.items() if isinstance(span, Range)}
        return self.ranges.get(variant["builder"], {}) | own
