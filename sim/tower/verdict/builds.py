"""How often an erring hand finishes a tower. It aims each piece at its place, and corrects nothing."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sim.parts.scene import Scene
from sim.tower.collision.hand import Hand
from sim.tower.statics.equilibrium import balances
from sim.tower.tolerances import MISSES_SEAT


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
    laid = []
    for build in range(builds):
        laid.append(len(build_once(tower, hand, np.random.default_rng([seed, build])).pieces))
        tick()
    return Builds(builds, Counter(count for count in laid if count < len(tower.pieces)))
