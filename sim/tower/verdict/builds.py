"""How often an erring hand finishes a tower. It aims each piece at its place, and corrects nothing."""

import itertools
import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.parts.polycube import Floats
from sim.parts.scene import Scene
from sim.support import limits
from sim.tower.collision.hand import Hand
from sim.tower.collision.squares import fills_squares
from sim.tower.collision.sweep import rebevelled
from sim.tower.statics.equilibrium import balances
from sim.tower.tolerances import MARGINAL, MISSES_SEAT


class Builds(NamedTuple):
    """`failures` counts, by the index of the piece, the builds that ended there."""

    builds: int
    failures: Counter[int]

    @property
    def finished(self) -> int:
        return self.builds - self.failures.total()

    @property
    def chance(self) -> float:
        return self.finished / self.builds


def build_once(tower: Scene, hand: Hand, rng: np.random.Generator) -> Scene:
    """The hand's copy, up to the first piece that misses its seat or leaves it unbalanced."""
    built = tower.with_pieces(())
    for aim in tower.pieces:
        placed = hand.place(built, aim, rng)
        higher = built.adding(placed)
        if abs(placed.bottom - aim.bottom) > MISSES_SEAT or not balances(higher):
            break
        built = higher
    return built


def builds_of(tower: Scene, hand: Hand, seed: int = 0) -> Iterator[int]:
    """For one build after another, how many pieces the copy keeps.

    Build n is `build_once` with `default_rng([seed, n])`, so all hands and towers get the same luck.
    """
    lay = _quick_builder(tower, hand)
    for build in itertools.count():
        laid = lay(_luck(seed, build, len(tower.pieces))) if lay else None
        if laid is None:
            laid = len(build_once(tower, hand, np.random.default_rng([seed, build])).pieces)
        yield laid


def count_builds(
    tower: Scene, hand: Hand, builds: int, seed: int = 0, tick: Callable[[], None] = lambda: None
) -> Builds:
    """The first of `builds_of`. `tick` is called once for each."""
    failures: Counter[int] = Counter()
    for laid in itertools.islice(builds_of(tower, hand, seed), builds):
        if laid < len(tower.pieces):
            failures[laid] += 1
        tick()
    return Builds(builds, failures)


@lru_cache(maxsize=4096)
def _luck(seed: int, build: int, pieces: int) -> Floats:
    return np.random.default_rng([seed, build]).standard_normal((pieces, 3))


def _quick_builder(tower: Scene, hand: Hand) -> Callable[[Floats], int | None] | None:
    """Compiled code that gives the number of pieces that a build keeps, or None unless the case is clear.

    There is none for a tower with leaning pieces, or whose base does not come first and stand.
    """
    from sim.tower.statics.margin_kernel import quick_margin  # `check` alone does not load numba
    from sim.tower.statics.simplex_kernel import FALLS, UNSURE
    from sim.tower.verdict.builds_kernel import HOLDS, judge_steps

    base = tower.with_pieces(aim for aim in tower.pieces if fills_squares(tower, aim))
    guided = len(base.pieces)
    if not tower.pieces or not all(aim.level for aim in tower.pieces):
        return None
    if build_once(base, hand, np.random.default_rng(0)).pieces != tower.pieces[:guided]:
        return None
    aims, cubes, steps = tower.cube_rows, tower.cube_rows.copy(), np.empty(len(tower.pieces))
    firsts = np.cumsum([0, *(len(aim.piece.shape) for aim in tower.pieces)], dtype=np.int64)
    spread = np.array([hand.slip, hand.slip, math.radians(hand.twist)])

    def lay(luck: Floats) -> int | None:
        laid = judge_steps(aims, firsts, guided, luck * spread, tower.bevel, cubes, steps)
        for step, verdict in enumerate(steps[guided : laid + 1].tolist(), guided):
            if verdict == UNSURE and step < laid:
                rows = cubes[: firsts[step + 1]]
                verdict = quick_margin(
                    rows, step + 1, tower.bevel, tower.friction, MARGINAL, math.inf, False
                )[0]
            if verdict < HOLDS:
                return step if verdict == FALLS else None
        return laid

    return lay


def can_be_built(tower: Scene) -> bool:
    """Whether every step balances when the hand is exact."""
    return all(balances(tower.with_pieces(tower.pieces[:count])) for count in range(len(tower.pieces), 0, -1))


def most_bevel(tower: Scene) -> float | None:
    """The greatest bevel in cubes, up to the limit, with which every step balances; None if there is none."""

    def falls(thousandths: int) -> bool:
        return not can_be_built(rebevelled(tower, thousandths / 1000))

    own = math.floor(1000 * tower.bevel)  # a piece on its edge needs a bevel, so 0 is no safe start
    bevels = range(0 if falls(own) else own, round(1000 * limits.BEVEL) + 1)
    good = bisect_left(bevels, True, key=falls)
    return bevels[good - 1] / 1000 if good else None
