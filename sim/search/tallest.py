"""The tallest tower that a hand can build on a board. docs/tallest.md explains the search."""

from dataclasses import dataclass
from functools import cache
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
from sim.search.level import AT_THE_BOUND, GATHER_WORK, Clock, LevelSearch, TimeIsUp
from sim.search.level import STAGES as LEVEL_STAGES
from sim.support.errors import InputError
from sim.support.numbers import require_between
from sim.support.progress import Progress
from sim.support.shown import Shown
from sim.tower.collision.resting import lower
from sim.tower.collision.sweep import can_reach
from sim.tower.statics.equilibrium import critical_tilt
from sim.tower.tolerances import HEIGHT_DIGITS

SECONDS = 30.0
_MOST_SECONDS = 1e6


@dataclass(frozen=True)
class Tallest(Shown):
    """The tallest tower that a search found, and a bound on any taller one.

    `scene` is in building order, and its first `base_pieces` pieces form the base. Heights are in cubes.
    `upper_bound` holds for all towers of level-lying pieces, whatever tilt they bear, and `proven` says that
    none of those is taller than this one. A free tower may exceed the bound. `tilt_deg` is the least that any
    step has to spare. `cut_short` says that the time limit or Ctrl-C ended the search.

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

    @property
    def proven(self) -> bool:
        return self.height >= self.upper_bound


def tallest(
    board: Board,
    edition: str | Edition = "junior",
    min_tilt_deg: float = 1.0,
    seconds: float = SECONDS,
    progress: Progress | None = None,
    *,
    free: bool = False,
    keep_on_interrupt: bool = True,
) -> Tallest | None:
    """The tallest tower found whose every step leaves `min_tilt_deg` to spare; None if no base is found.

    Its pieces lie level, unless `free` also lets those above the base lean, hang, nest and bridge.
    The search ends by itself, with the same tower each time, unless `seconds` or Ctrl-C cut it short and it
    returns the best so far. `progress(done, total)` follows it. In a loop over many searches, set
    `keep_on_interrupt` to False, so that Ctrl-C ends the loop.
    """
    edition = Edition.standard(edition)
    require_between("the time limit in seconds", seconds, 0.001, _MOST_SECONDS)
    if edition.flat:
        raise InputError(f"nothing is stacked in the {edition.name} edition. Use junior or adult.")
    tilt = asked_tilt(board, edition, min_tilt_deg)
    if tilt is None:
        return None
    _compile()
    if free:
        _compile_free()
    clock = Clock(seconds, LEVEL_STAGES + FREE_STAGES if free else LEVEL_STAGES, progress)
    beyond = None
    search = LevelSearch(Problem.of(board, edition), tilt, clock)
    try:
        search.run()
        if free and search.best:
            clock.stage = LEVEL_STAGES
            beyond = FreeSearch(search)
            beyond.run()
    except TimeIsUp:
        clock.cut_short = True
    except KeyboardInterrupt:
        if search.best is None or not keep_on_interrupt:
            raise
        clock.cut_short = True
    if search.best is None:
        return None
    scene, base_pieces = beyond.best if beyond else search.best
    height = round(scene.top, HEIGHT_DIGITS)
    if height.is_integer():
        height = int(height)
    return Tallest(scene, height, search.bases.bound, base_pieces, _least_tilt(scene), clock.cut_short)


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


@cache
def _compile_free() -> None:
    edition = Edition.standard("junior")
    lower(Scene.on(None, edition), Placed(next(iter(edition.pieces)), (0.0, 0.0, 3.0)))
