"""The tallest tower that a hand can build on a board. docs/tallest.md explains the search."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.errors import InputError
from sim.parts.placed import Placed
from sim.parts.progress import Progress
from sim.parts.scene import Scene, require_between
from sim.puzzle.problem import Problem
from sim.puzzle.reasons import obstacle
from sim.search.bases import Base, Bases
from sim.search.beam import Beam, Effort
from sim.search.build_order import require_tilt
from sim.tower.collision.contacts import contacts_of
from sim.tower.dynamics.settle import settle
from sim.tower.statics.equilibrium import MARGINAL_DEG, Statics, critical_tilt, push_of

SECONDS = 30.0
_MOST_SECONDS = 1e6
_GATHER_WORK = 12_000_000  # steps of the cover search for one height
_AT_THE_BOUND = (Effort(48, 1.0, 0.05), Effort(96, 0.05, 0.05))
_BELOW_IT = (Effort(8, 0.1, 0.05), Effort(24, 0.3, 0.05), Effort(64, 0.02, 0.05), Effort(192, 0.1, 0.01))
_MOST_TRIES = 60  # towers of one height that one beam puts to exact statics
_MOST_FALLS = 4  # and to Bullet


@dataclass(frozen=True)
class Tallest:
    """`scene` is in building order, and its first `base_pieces` pieces form the base. Heights are in cubes.

    `upper_bound` holds for all towers of level-lying pieces, whatever tilt they bear. `tilt_deg` is the least
    that any step has to spare. `cut_short` says that the time limit or Ctrl-C ended the search.
    """

    scene: Scene
    height: int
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
    keep_on_interrupt: bool = True,
) -> Tallest | None:
    """The tallest tower found whose every step leaves `min_tilt_deg` to spare; None if no base is found.

    The search ends by itself, with the same tower each time, unless `seconds` or Ctrl-C cut it short and it
    returns the best so far. `progress(done, total)` follows it. In a loop over many searches, set
    `keep_on_interrupt` to False, so that Ctrl-C ends the loop.
    """
    edition = Edition.of(edition)
    require_tilt(min_tilt_deg)
    require_between("the time limit in seconds", seconds, 0.001, _MOST_SECONDS)
    if not edition.open_top:
        raise InputError(f"nothing is stacked in the {edition.name} edition. Use junior or adult.")
    tilt = max(min_tilt_deg, MARGINAL_DEG)
    if push_of(tilt) >= Scene().friction or obstacle(board, edition):
        return None
    _compile()
    search = _Search(Problem.of(board, edition), tilt, seconds, progress)
    try:
        search.run()
    except _TimeIsUp:
        search.cut_short = True
    except KeyboardInterrupt:
        if search.best is None or not keep_on_interrupt:
            raise
        search.cut_short = True
    if search.best is None:
        return None
    scene, base_pieces = search.best
    steps = (scene.with_pieces(scene.pieces[: n + 1]) for n in range(len(scene.pieces)))
    least = 90.0
    for step in reversed(list(steps)):
        least = min(least, critical_tilt(step, least) or 0.0)
    return Tallest(scene, search.height, search.bases.bound, base_pieces, least, search.cut_short)


@cache
def _compile() -> None:
    """Run the compiled loops once, so that compiling or loading them does not count against the time."""
    bases = Bases(Problem.of(Board.parse("x"), Edition.of("junior")), 1.0, lambda: None)
    bases.gather(1, _GATHER_WORK, np.random.default_rng(0))
    beam = Beam(bases.problem.edition.pieces, bases.found[:1], 1, 0.01, _AT_THE_BOUND[0], lambda: None)
    list(islice(beam.grow(), 2))


class _TimeIsUp(Exception):
    pass


class _Search:
    def __init__(self, problem: Problem, tilt: float, seconds: float, progress: Progress | None) -> None:
        self.best: tuple[Scene, int] | None = None
        self.cut_short = False
        self.bases = Bases(problem, tilt, self._tick)
        self._table = Scene.on(problem.board, problem.edition)
        self._tilt, self._seconds, self._progress = tilt, seconds, progress
        self._rng = np.random.default_rng(0)
        self._start, self._stage = time.monotonic(), 0

    @property
    def height(self) -> int:
        return 0 if self.best is None else round(max(placed.top for placed in self.best[0].pieces))

    @property
    def _spent(self) -> float:
        return (time.monotonic() - self._start) / self._seconds

    def _tick(self) -> None:
        if self._progress:
            self._progress(min(max(self._spent, self._stage / len(_AT_THE_BOUND + _BELOW_IT)), 1.0), 1.0)
        # However short the limit, a second is allowed for having anything at all to show.
        if self._spent > 1 and (self.best or time.monotonic() - self._start > 1):
            raise _TimeIsUp

    def run(self) -> None:
        bases = self.bases
        bases.gather(1, _GATHER_WORK // 100, self._rng, steady=True)
        self._offer_bases()
        bases.tighten_bound()
        if not bases.bound:
            return
        bases.gather(bases.bound, 4 * _GATHER_WORK, self._rng)
        for effort in _AT_THE_BOUND:
            self._stack(bases.bound, effort)
            self._stage += 1
        self._climb(_BELOW_IT[0])
        for steady in (True, False):
            for promise in self._promises():
                bases.gather(promise, _GATHER_WORK, self._rng, steady=steady)
        self._offer_bases()
        work = _GATHER_WORK
        while self.best is None and not bases.all_seen:
            work = min(2 * work, 100 * _GATHER_WORK)
            bases.gather(1, work, self._rng)
            self._offer_bases()
        for effort in _BELOW_IT[1:]:
            self._climb(effort)

    def _climb(self, effort: Effort) -> None:
        """A higher goal makes the beam sharper, so it runs again after each success."""
        reached = -1
        while reached < self.height:
            reached = self.height
            self._stack(reached + 1, effort)
        self._stage += 1

    def _promises(self) -> list[int]:
        """Heights from the bound down to what is reached: each of the first few, then ever fewer."""
        promises, below = [], 0
        while self.bases.bound - below > self.height:
            promises.append(self.bases.bound - below)
            below = max(below + 1, math.floor(1.4 * below))
        return promises

    def _offer_bases(self) -> None:
        for base in sorted(self.bases.found, key=lambda base: -base.sure):
            if self.best:
                return
            self._tick()
            if (scene := self._checked(base, [])) and settle(scene).stood:
                self.best = scene, len(base.rows)

    def _stack(self, goal: int, effort: Effort) -> None:
        bases = [base for base in self.bases.found if base.promise >= goal]
        if not bases or self.height >= self.bases.bound:
            return
        push = push_of(self._tilt) * (1 + 1e-6)
        beam = Beam(self._table.edition.pieces, bases, goal, push, effort, self._tick)
        last_call = self._spent + 0.6 * (1 - self._spent)  # leave time to stand the stacks on a base
        for _ in beam.grow():
            if self._spent > last_call:
                self.cut_short = True
                break
        for height in beam.tower_heights:
            if height <= self.height:
                return
            falls = 0
            for base, stack in islice(beam.towers(height), _MOST_TRIES):
                self._tick()
                if scene := self._checked(base, stack):
                    if settle(scene).stood:
                        self.best = scene, len(base.rows)
                        return
                    if (falls := falls + 1) == _MOST_FALLS:
                        break

    def _checked(self, base: Base, stack: Sequence[Placed]) -> Scene | None:
        """The tower, if exact statics accepts every step."""
        if base.laid is None:
            return None
        scene = self._table.with_pieces((*base.laid, *stack))
        contacts = contacts_of(scene)
        steps = (Statics(scene, range(laid), contacts) for laid in range(len(scene.pieces), 0, -1))
        return scene if all(step.bears(self._tilt) for step in steps) else None
