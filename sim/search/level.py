"""The search for the tallest tower of level-lying pieces: bases, stacks on them, and the exact checks."""

import math
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.puzzle.problem import Problem
from sim.search.bases import Base, Bases
from sim.search.beam import BEYOND_ROUNDING, Beam, Crown, Effort
from sim.search.build_order import every_step_bears
from sim.support.progress import Progress
from sim.tower.dynamics.settle import settle
from sim.tower.statics.equilibrium import acceleration_of

GATHER_WORK = 12_000_000  # steps of the cover search for one height
AT_THE_BOUND = (Effort(48, 1.0, 0.05), Effort(96, 0.05, 0.05))
_BELOW_IT = (Effort(8, 0.1, 0.05), Effort(24, 0.3, 0.05), Effort(64, 0.02, 0.05), Effort(192, 0.1, 0.01))
STAGES = len(AT_THE_BOUND) + len(_BELOW_IT)
_MOST_TRIES = 60  # towers of one height that one beam puts to exact statics
_MOST_FALLS = 4  # and to Bullet
_SINKS = 0.02  # cubes that a tower may lose in Bullet; a piece that sinks by more was not at rest
_LEAST_SECONDS = 1.0  # however short the limit, this is allowed for having anything at all to show


class TimeIsUp(Exception):
    pass


class Tower(NamedTuple):
    scene: Scene  # in building order
    base_pieces: int

    @property
    def height(self) -> float:
        return self.scene.top

    @property
    def base(self) -> "Tower":
        """Any hand finishes this much, because the board guides its pieces."""
        return Tower(self.scene.with_pieces(self.scene.pieces[: self.base_pieces]), self.base_pieces)


def stands_in_bullet(scene: Scene) -> bool:
    """With a correct base and its full height, and without `settle` having to remark on it."""
    settled = settle(scene)
    keeps_its_height = settled.height > scene.top - _SINKS
    return settled.stood and bool(settled.base_ok) and keeps_its_height and not settled.remark


class Clock:
    """The time limit of a search, and its progress through a known number of stages."""

    def __init__(self, seconds: float, stages: int, progress: Progress | None) -> None:
        self.stage = 0.0
        self.cut_short = False
        self._seconds, self._stages, self._progress = seconds, stages, progress
        self._start = time.monotonic()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._start

    @property
    def share_spent(self) -> float:
        return self.elapsed / self._seconds

    def report(self) -> None:
        if self._progress:
            self._progress(min(max(self.share_spent, self.stage / self._stages), 1.0), 1.0)


class LevelSearch:
    """`best` is at every moment a tower that has passed all checks, or None."""

    def __init__(self, problem: Problem, tilt_deg: float, clock: Clock) -> None:
        self.best: Tower | None = None
        self.bases = Bases(problem, tilt_deg, self.tick)
        self.empty = Scene.on(problem.board, problem.edition)
        self.tilt_deg, self.clock = tilt_deg, clock
        self._rng = np.random.default_rng(0)

    @property
    def height(self) -> int:
        return 0 if self.best is None else round(self.best.height)

    def tick(self) -> None:
        self.clock.report()
        if self.clock.share_spent > 1 and (self.best or self.clock.elapsed > _LEAST_SECONDS):
            raise TimeIsUp

    def run(self) -> None:
        bases = self.bases
        bases.gather(1, GATHER_WORK // 100, self._rng, steady=True)
        self._offer_bases()
        bases.tighten_bound()
        if not bases.bound:
            return
        bases.gather(bases.bound, 4 * GATHER_WORK, self._rng)
        for effort in AT_THE_BOUND:
            self._stack(bases.bound, effort)
            self.clock.stage += 1
        self._climb(_BELOW_IT[0])
        for steady in (True, False):
            for bound in self._bounds_to_gather():
                bases.gather(bound, GATHER_WORK, self._rng, steady=steady)
        self._offer_bases()
        work = GATHER_WORK
        while self.best is None and not bases.all_seen:
            work = min(2 * work, 100 * GATHER_WORK)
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
        self.clock.stage += 1

    def _bounds_to_gather(self) -> list[int]:
        """Heights from the board's bound down to what is reached: each of the first few, then ever fewer."""
        bounds = []
        below = 0
        while self.bases.bound - below > self.height:
            bounds.append(self.bases.bound - below)
            below = max(below + 1, math.floor(1.4 * below))
        return bounds

    def _offer_bases(self) -> None:
        for base in sorted(self.bases.found, key=lambda base: -base.sure):
            if self.best:
                return
            self.tick()
            scene = self._checked(base, [])
            if scene and stands_in_bullet(scene):
                self.best = Tower(scene, len(base.rows))

    def _stack(self, goal: int, effort: Effort) -> None:
        if self.height >= self.bases.bound:
            return
        beam = self.grown(goal, effort)
        if beam is None:
            return
        for height in beam.tower_heights:
            if height <= self.height:
                return
            self.best = self.tower_of(beam, height) or self.best

    def bases_without(self, pieces: Sequence[Piece], goal: int) -> list[Base]:
        """The bases that leave these pieces for the stack, and whose upper bound is at least `goal`."""
        reserved = sum(1 << n for n, piece in enumerate(self.empty.edition.pieces) if piece in pieces)
        return [base for base in self.bases.found if base.bound >= goal and not base.mask & reserved]

    def grown(
        self, goal: int, effort: Effort, crown: Crown | None = None, highest: float = math.inf
    ) -> Beam | None:
        """A beam that has found its stacks for towers up to `highest`; None if no base can reach the goal."""
        bases = self.bases_without([placed.piece for placed in crown.pieces] if crown else [], goal)
        if not bases:
            return None
        acceleration = acceleration_of(self.tilt_deg) * BEYOND_ROUNDING
        beam = Beam(self.empty.edition, bases, goal, acceleration, effort, self.tick, crown)
        spent = self.clock.share_spent
        last_call = spent + 0.6 * (1 - spent)  # leave time to stand the stacks on a base
        lowest_top = min(base.top for base in bases)
        for height in beam.grow():
            if height + lowest_top >= highest:
                break
            if self.clock.share_spent > last_call:
                self.clock.cut_short = True
                break
        return beam

    def checked_towers(self, beam: Beam, height: int) -> Iterator[Tower]:
        """The beam's towers of this height that pass exact statics, the least strained first."""
        for base, stack in islice(beam.towers(height), _MOST_TRIES):
            self.tick()
            scene = self._checked(base, stack)
            if scene:
                yield Tower(scene, len(base.rows))

    def tower_of(self, beam: Beam, height: int, most_falls: int = _MOST_FALLS) -> Tower | None:
        """The first of those that stands in Bullet too."""
        towers = islice(self.checked_towers(beam, height), most_falls)
        return next((tower for tower in towers if stands_in_bullet(tower.scene)), None)

    def _checked(self, base: Base, stack: Sequence[Placed]) -> Scene | None:
        """The tower, if exact statics accepts every step."""
        if base.laid is None:
            return None
        scene = self.empty.with_pieces((*base.laid, *stack))
        return scene if every_step_bears(scene, self.tilt_deg) else None
