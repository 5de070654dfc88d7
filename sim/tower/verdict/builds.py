"""How often an erring hand finishes a tower. It aims each piece at its place, and corrects nothing."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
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


def count_builds(
    tower: Scene, hand: Hand, builds: int, seed: int = 0, tick: Callable[[], None] = lambda: None
) -> Builds:
    """Build n is `build_once` with `default_rng([seed, n])`, so all hands and towers get the same luck.

    `tick` is called once for each build.
    """
    lay = _quick_builder(tower, hand)
    failures: Counter[int] = Counter()
    for build in range(builds):
        laid = lay(_luck(seed, build, len(tower.pieces))) if lay else None
        if laid is None:
            laid = len(build_once(tower, hand, np.random.default_rng([seed, build])).pieces)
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


def most_bevel(tower: Scene) -> float | None:
    """The greatest bevel in cubes, up to the limit, with which every step balances; None if there is none."""

    def can_be_built(thousandths: int) -> bool:
        cut = rebevelled(tower, thousandths / 1000)
        return all(balances(cut.with_pieces(cut.pieces[:count])) for count in range(len(cut.pieces), 0, -1))

    own = math.floor(1000 * tower.bevel)  # a piece on its edge needs a bevel, so 0 is no safe start
    bevels = range(own if can_be_built(own) else 0, round(1000 * limits.BEVEL) + 1)
    good = bisect_left(bevels, True, key=lambda thousandths: not can_be_built(thousandths))
    return bevels[good - 1] / 1000 if good else None
