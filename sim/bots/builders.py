"""Simulated builders. They are models of players: every figure here is an assumption, not a measurement."""

import inspect
import math
from dataclasses import dataclass, fields, replace
from functools import lru_cache, partialmethod
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from sim.game.decks import Puzzle
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.support.errors import InputError
from sim.support.numbers import require_between
from sim.tower.collision.hand import Hand
from sim.tower.collision.sweep import fits
from sim.tower.statics.equilibrium import bears

if TYPE_CHECKING:
    from sim.bots.choosing import Chooser

_BASE_TILT_DEG = 2.0  # nobody keeps a base that wobbles
_LAST_RESORT_DEG = 0.5  # unless the board has no other
_TILT_STEP_DEG = 0.5  # a base is not judged more finely
_SECOND_THOUGHT = 4  # placing times that must be left for taking a piece back and laying two
_ON_PLAN = 0.4  # cubes; a piece that is nearer to its place in the best tower counts as there
_RANGES = {"wrong_base": (0, 1), "place_seconds": (0.1, 3600), "base_tries": (1, 1000), "looks": (1, 10_000)}


@dataclass(frozen=True)
class Builder:
    """A simulated player. Change the figures, or subclass it and override `choose` or `base`."""

    name: str = "builder"
    think_seconds: float = 8.0  # the median time to find a base on an easy Junior board
    place_seconds: float = 4.0  # the median time to choose and place one piece
    slip: float = 0.06  # cubes; the hand's standard deviation along x and along y
    twist: float = 3.0  # degrees; the hand's standard deviation in yaw
    misjudge: float = 0.05  # cubes; the standard deviation in seeing where a piece's weight acts
    wrong_base: float = 0.03  # the chance of a mistake in the base that goes unnoticed
    base_tries: int = 1  # bases thought of; the one that wastes the least height is laid
    spare_base_pieces: int = 0  # pieces that a base may take beyond the fewest
    looks: int = 12  # stances of pieces considered for one move
    foresight: float = 1.0  # cubes of height given up to keep the top one cube nearer the plumb line
    dare_deg: float = 2.0  # the least tilt to spare, as it looks, at which a piece is let go
    feels: bool = False  # whether it tests the true balance before letting go
    goal: float = 1000.0  # cubes; it stops at this height
    rebuilds: int = 1  # falls after which it builds again
    studied: bool = False  # whether it knows the board's best known tower
    takes_back: int = 0  # times that it takes its last piece off again when it is stuck

    def __init_subclass__(cls) -> None:
        """Let a plain `goal = 7` in a subclass be its default, and let the class name the builder."""
        known = {field.name for field in fields(Builder)}
        cls.name = vars(cls).get("name", cls.__name__)
        defaults = {name: getattr(cls, name) for name in known}
        own = inspect.get_annotations(cls)
        if not known.issuperset(own):  # new fields, so @dataclass follows
            cls.__annotations__ = inspect.get_annotations(Builder) | own
        elif "__init__" not in vars(cls):
            cls.__init__ = partialmethod(Builder.__init__, **defaults)  # type: ignore[method-assign,assignment]

    def __post_init__(self) -> None:
        for field in fields(Builder):
            value = getattr(self, field.name)
            if field.type in (int, float):
                require_between(field.name, value, *_RANGES.get(field.name, (0, 10_000)))
        if self.dare_deg >= 90:
            raise InputError(f"dare_deg is less than 90 degrees, not {self.dare_deg:g}. Change it.")
        Hand(self.slip, self.twist)

    def base(self, puzzle: Puzzle, table: Scene, rng: np.random.Generator) -> tuple[Placed, ...] | None:
        """The pieces of a base in building order, or None if it finds none. `table` is still empty."""
        from sim.search.build_order import fewest_standing, standing_base

        # It plans for the bluntest cubes that it may be dealt, so that one search serves a range of bevels.
        blunt = replace(table.edition, bevel=max(table.bevel, (puzzle.built_with or table.edition).bevel))
        best = _best_tower(puzzle) if self.studied else None
        if best is not None and best.edition == blunt:
            return best.pieces[: puzzle.base_pieces]
        wary = _BASE_TILT_DEG + math.ceil(self.dare_deg / _TILT_STEP_DEG) * _TILT_STEP_DEG
        for edition, tilt in product((blunt, table.edition), (wary, _BASE_TILT_DEG, _LAST_RESORT_DEG)):
            fewest = fewest_standing(puzzle.board, edition, min(tilt, 89))
            if fewest is not None:
                most = fewest + self.spare_base_pieces
                bases = [
                    standing_base(puzzle.board, edition, rng, min_tilt_deg=tilt, most_pieces=most)
                    for _ in range(self.base_tries)
                ]
                return min((base.pieces for base in bases if base), key=_wasted_height, default=None)
        return None

    def choose(
        self, puzzle: Puzzle, table: Scene, seconds_left: float, rng: np.random.Generator
    ) -> Placed | None:
        """Where to aim the next piece, one of `table.spares`, or None to stop. The hand then errs."""
        if seconds_left < self.place_seconds / 2 or table.top >= self.goal:
            return None
        planned = _next_of_best(puzzle, table) if self.studied else None
        return planned or _chooser(self, table, rng).next_piece()


def _chooser(builder: Builder, scene: Scene, rng: np.random.Generator) -> "Chooser":
    from sim.bots.choosing import Chooser, Taste  # it loads numba, which naming a builder should not

    taste = Taste(builder.looks, builder.foresight, builder.dare_deg, builder.feels, builder.misjudge)
    return Chooser(taste, scene, rng)


def second_thought(
    builder: Builder, scene: Scene, seconds_left: float, rng: np.random.Generator
) -> Placed | None:
    """For a builder that is stuck: where to aim after taking the last piece back, or None to leave it."""
    if scene.top >= builder.goal or seconds_left < _SECOND_THOUGHT * builder.place_seconds:
        return None
    return _chooser(builder, scene, rng).replacement()


def _wasted_height(base: tuple[Placed, ...]) -> float:
    tallest = sum(max(placed.piece.shape.size) for placed in base)
    return round(tallest - max(placed.top for placed in base))


def _best_tower(puzzle: Puzzle) -> Scene | None:
    return _tower_of(puzzle, puzzle.built_with, id(puzzle.rows))


@lru_cache(maxsize=8)
def _tower_of(puzzle: Puzzle, *_what_equal_puzzles_differ_in: object) -> Scene | None:
    return puzzle.tower


def _next_of_best(puzzle: Puzzle, table: Scene) -> Placed | None:
    """The next piece of the best known tower, if the table so far is that tower."""
    best, laid = _best_tower(puzzle), len(table.pieces)
    if best is None or laid >= len(best.pieces):
        return None
    pairs = zip(table.pieces, best.pieces, strict=False)
    if all(a.piece == b.piece and math.dist(a.position, b.position) < _ON_PLAN for a, b in pairs):
        aim = best.pieces[laid]
        return aim if fits(table, aim.moved(dz=0.05)) or bears(table.adding(aim), 0.1) else None
    return None


BUILDERS = {
    builder.name: builder
    for builder in (
        Builder(
            "child", think_seconds=18, place_seconds=6, slip=0.13, twist=7, misjudge=0.12, wrong_base=0.12,
            spare_base_pieces=1, looks=4, dare_deg=1.5, foresight=0.0,
        ),
        Builder(
            "careful", think_seconds=11, place_seconds=6, slip=0.04, twist=2, misjudge=0.04, wrong_base=0.01,
            base_tries=2, dare_deg=1.5, feels=True, goal=10, takes_back=2,
        ),
        Builder(
            "eager", think_seconds=7, place_seconds=3.5, slip=0.07, twist=4, misjudge=0.04, wrong_base=0.03,
            looks=32, dare_deg=1.5, foresight=1.0, rebuilds=1, takes_back=1,
        ),
        Builder(
            "expert", think_seconds=5, place_seconds=4, slip=0.02, twist=1, misjudge=0.02, wrong_base=0.005,
            base_tries=12, looks=200, dare_deg=1, feels=True, rebuilds=2, studied=True, takes_back=2,
        ),
    )
}  # fmt: skip
