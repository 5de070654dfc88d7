"""The tallest tower that a hand can build on a board. docs/stability.md explains the search."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice

import numpy as np

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.puzzle.problem import Problem
from sim.search.bases import Bases
from sim.search.beam import Beam
from sim.search.build_order import asked_tilt, every_step_bears
from sim.search.free import STAGES as FREE_STAGES
from sim.search.free import FreeSearch
from sim.search.level import AT_THE_BOUND, GATHER_WORK, Clock, LevelSearch, TimeIsUp, Tower
from sim.search.level import STAGES as LEVEL_STAGES
from sim.search.steady import ORDINARY_HAND, SteadySearch, builds_for
from sim.search.steady import STAGES as STEADY_STAGES
from sim.support.errors import InputError
from sim.support.numbers import real_number, require_between
from sim.support.progress import Progress
from sim.support.shown import Shown
from sim.tower.collision.hand import Hand
from sim.tower.collision.resting import lower
from sim.tower.collision.sweep import can_reach
from sim.tower.statics.equilibrium import critical_tilt
from sim.tower.tolerances import HEIGHT_DIGITS
from sim.tower.verdict.builds import Builds, count_builds, most_bevel

SECONDS = 30.0
USUAL_TILT_DEG = 1.0
USUAL_CHANCE = 0.9
_MOST_SECONDS = 1e6


@dataclass(frozen=True)
class Tallest(Shown):
    """The tallest tower that a search found, and a bound on any taller one.

    `scene` is in building order, and its first `base_pieces` pieces form the base. Heights are in cubes.
    `upper_bound` holds for all towers of level-lying pieces, whatever tilt they bear, and `proven` says that
    none of those is taller than this one. A free tower may exceed the bound. `tilt_deg` is the least that any
    step has to spare. `cut_short` says that the time limit or Ctrl-C ended the search. `chance` is how often
    `hand` finishes it.

    >>> import sim
    >>> found = sim.tallest("xx", sim.narrowed("junior", ["red-domino", "blue-ell"]))
    >>> found.height, found.proven, len(found.scene.pieces)
    (5, True, 2)
    """

    scene: Scene
    height: float
    upper_bound: int
    base_pieces: int
    tilt_deg: float
    cut_short: bool
    hand: Hand = field(default_factory=Hand)

    @property
    def proven(self) -> bool:
        return self.height >= self.upper_bound

    @cached_property
    def builds(self) -> Builds:
        """How `hand` fares in builds that the search has not used."""
        return count_builds(self.scene, self.hand, builds_for(self.scene))

    @property
    def chance(self) -> float:
        """The share of those builds that it finishes."""
        return self.builds.chance

    @cached_property
    def most_bevel(self) -> float | None:
        """The greatest bevel in cubes with which every step still balances."""
        return most_bevel(self.scene)


def require_chance(chance: float) -> None:
    if not 0 <= real_number("the chance", chance) <= 1:
        raise InputError(f"the chance is a share from 0 to 1, not {chance}. For 4 builds in 5, give 0.8.")


def tallest(
    board: Board,
    edition: str | Edition = "junior",
    min_tilt_deg: float = USUAL_TILT_DEG,
    seconds: float = SECONDS,
    progress: Progress | None = None,
    *,
    free: bool = False,
    keep_on_interrupt: bool = True,
    hand: Hand | None = None,
    chance: float | None = None,
) -> Tallest | None:
    """The tallest tower found whose every step leaves `min_tilt_deg` to spare; None if no base is found.

    `sim.game.searches.tallest` explains the arguments.
    """
    edition = Edition.standard(edition)
    require_between("the time limit in seconds", seconds, 0.001, _MOST_SECONDS)
    if chance is not None:
        require_chance(chance)
        hand = hand or Hand()
    elif hand is not None:
        chance = USUAL_CHANCE
    if edition.flat:
        raise InputError(f"nothing is stacked in the {edition.name} edition. Use junior or adult.")
    tilt = asked_tilt(board, edition, min_tilt_deg)
    if tilt is None:
        return None
    _compile()
    if free:
        _compile_free()
    clock = Clock(seconds, LEVEL_STAGES + STEADY_STAGES + (FREE_STAGES if free else 0), progress)
    level = LevelSearch(Problem.of(board, edition), tilt, clock)
    search: LevelSearch | SteadySearch | FreeSearch = level
    try:
        level.run()
        if level.best:
            clock.stage = LEVEL_STAGES
            search = steady = SteadySearch(level, hand or ORDINARY_HAND, chance)
            steady.run()
            clock.stage = LEVEL_STAGES + STEADY_STAGES
            if free:
                search = FreeSearch(level, steady.best, steady.will_do)
                search.run()
    except TimeIsUp:
        clock.cut_short = True
    except KeyboardInterrupt:
        if level.best is None or not keep_on_interrupt:
            raise
        clock.cut_short = True
    if search.best is None:
        return None
    return _result(search.best.base if chance and search is level else search.best, level, hand or Hand())


def steadiest_towers(board: Board, edition: Edition, hand: Hand, seconds: float) -> Iterator[Tallest]:
    """For each height from the greatest down, the tower that `hand` finishes most often.

    Each has the usual tilt to spare. The first search that needs more than `seconds` raises `TimeIsUp`.
    """
    tilt = asked_tilt(board, edition, USUAL_TILT_DEG)
    if tilt is None:
        return
    _compile()
    level = LevelSearch(Problem.of(board, edition), tilt, Clock(seconds, LEVEL_STAGES, None))
    level.run()
    for height in range(level.height, 0, -1):
        level.clock = Clock(seconds, STEADY_STAGES, None)
        found = SteadySearch(level, hand).steadiest(height)
        if found:
            yield _result(found.tower, level, hand)


def _result(tower: Tower, level: LevelSearch, hand: Hand) -> Tallest:
    scene, base_pieces = tower
    height = round(scene.top, HEIGHT_DIGITS)
    if height.is_integer():
        height = int(height)
    return Tallest(
        scene, height, level.bases.bound, base_pieces, _least_tilt(scene), level.clock.cut_short, hand
    )


def _least_tilt(scene: Scene) -> float:
    least = 90.0
    for count in range(len(scene.pieces), 0, -1):
        least = min(least, critical_tilt(scene.with_pieces(scene.pieces[:count]), least) or 0.0)
    return least


@cache
def _compile() -> None:
    """Run the compiled loops once, so that compiling or loading them does not count against the time."""
    edition = Edition.of("junior")
    bases = Bases(Problem.of(Board.parse("x"), edition), 1.0, lambda: None)
    bases.gather(1, GATHER_WORK, np.random.default_rng(0))
    beam = Beam(edition, bases.found[:1], 1, 0.01, AT_THE_BOUND[0], lambda: None)
    list(islice(beam.grow(), 2))
    base = Scene.on(None, edition, bases.found[0].laid or ())
    can_reach(Scene(), base.pieces[0])
    every_step_bears(base, 1.0)
    count_builds(base, ORDINARY_HAND, 1)


@cache
def _compile_free() -> None:
    edition = Edition.standard("junior")
    lower(Scene.on(None, edition), Placed(next(iter(edition.pieces)), (0.0, 0.0, 3.0)))
