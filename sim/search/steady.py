"""The search for the tower that an erring hand finishes most often. It goes on from a level search."""

import math
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from sim.parts.scene import Scene
from sim.search.beam import Effort
from sim.search.build_order import every_step_bears
from sim.search.level import GATHER_WORK, LevelSearch, Tower, stands_in_bullet
from sim.support import limits
from sim.tower.collision.hand import Hand
from sim.tower.verdict.builds import builds_of, can_be_built, count_builds

ORDINARY_HAND = Hand(0.1, 4.0)  # 2 mm with the standard cube
STAGES = 2
_SEARCH_SEED = 1  # the chance that is reported is counted with seed 0, so no choice has flattered it
_BEVEL_TO_SPARE = 0.03  # cubes by which real pieces may be blunter than assumed
_EFFORT = Effort(32, 1.0, 0.05, tilt_weight=1e-3)
_TIGHT_EFFORT = Effort(32, 1.0, 0.01, tilt_weight=0.1)  # for towers that bear hardly more than the tilt asked
_AMPLE_TILT = 1.1  # times that tilt
_CANDIDATES = 16  # of one beam
_TRIAL_BUILDS = 500
_BUILDS, _LEANING_BUILDS = 4000, 200
_GOOD_ENOUGH = 0.9  # a chance for which the second beam is not worth its time
_NEAR_MISS = 0.03  # of chance; the trial builds may be that unlucky
_CHANCE_OF_A_CUBE = 0.1  # about what a cube less of height gains; it only guides the choice of heights to try
_DOUBT = 1.5  # standard errors by which a counted chance must exceed the one asked for


class Steady(NamedTuple):
    tower: Tower
    chance: float  # on the builds by which it was chosen


def builds_for(tower: Scene) -> int:
    """How many builds a chance is counted on. One with leaning pieces takes a hundred times as long."""
    return _BUILDS if all(placed.level for placed in tower.pieces) else _LEANING_BUILDS


class SteadySearch:
    """`best` is at every moment a tower that has passed all checks, and has the `chance` if one is asked."""

    def __init__(self, level: LevelSearch, hand: Hand, chance: float | None = None) -> None:
        assert level.best is not None
        self._level, self._tallest, self._hand, self._chance = level, level.best, hand, chance
        self.best = level.best.base if chance else level.best

    def run(self) -> None:
        """Heights up to `low` are reached, and from `high` on they are not."""
        low = round(self.best.height) if self._chance else self._level.height - 1
        high = self._level.height + 1
        height = high - 1
        self._keep_lower_part(self._tallest)
        while low < height < high:
            found = self.steadiest(height)
            lacking = (self._chance or 0) - (found.chance if found else 0)
            if found and lacking < _NEAR_MISS and self.will_do(found.tower):
                self.best, low = max(found.tower, self.best, key=lambda one: round(one.height)), height
                height = (low + high + 1) // 2
            else:
                if found:
                    self._keep_lower_part(found.tower)
                high = height
                height = max(high - max(1, round(lacking / _CHANCE_OF_A_CUBE)), (low + high) // 2)
            self._level.clock.stage += STAGES / 8

    def will_do(self, tower: Tower) -> bool:
        return self._steps_that_will_do(tower, builds_for(tower.scene)) == len(tower.scene.pieces)

    def _steps_that_will_do(self, tower: Tower, builds: int) -> int:
        """How many the hand finishes as often as was asked, with some to spare for the luck of a count."""
        steps = len(tower.scene.pieces)
        if not self._chance:
            return steps
        finished = builds
        failures = count_builds(tower.scene, self._hand, builds, _SEARCH_SEED, self._level.tick).failures
        for step in range(steps):
            finished -= failures[step]
            chance = finished / builds
            if chance - _DOUBT * math.sqrt(chance * (1 - chance) / builds) < self._chance:
                return step
        return steps

    def _keep_lower_part(self, tower: Tower) -> None:
        """The heights are tried from the top down, so a search that is cut short would have only a base."""
        part = tower.scene.with_pieces(tower.scene.pieces[: self._steps_that_will_do(tower, _TRIAL_BUILDS)])
        is_better = len(part.pieces) > tower.base_pieces and round(part.top) > round(self.best.height)
        if is_better and stands_in_bullet(part):
            self.best = Tower(part, tower.base_pieces)

    def steadiest(self, height: int) -> Steady | None:
        """The tower of this height that the hand finishes most often, of those that the beams find."""
        level = self._level
        if height < level.height:
            level.bases.gather(height, GATHER_WORK // 4, np.random.default_rng(height), steady=True)
        towers = [self._tallest] if height == level.height else []
        found = self._most_often_finished([*self._proposed(height, _EFFORT), *towers])
        if found and (found.chance >= _GOOD_ENOUGH or self._has_tilt_to_spare(found.tower)):
            return found
        towers = [found.tower] if found else []
        return self._most_often_finished([*self._proposed(height, _TIGHT_EFFORT), *towers])

    def _proposed(self, height: int, effort: Effort) -> list[Tower]:
        beam = self._level.grown(height, effort._replace(hand=self._hand), highest=height)
        return list(islice(self._level.checked_towers(beam, height), _CANDIDATES)) if beam else []

    def _has_tilt_to_spare(self, tower: Tower) -> bool:
        return tower is not self._tallest and every_step_bears(
            tower.scene, _AMPLE_TILT * self._level.tilt_deg
        )

    def _most_often_finished(self, towers: list[Tower]) -> Steady | None:
        """Towers that can be built from blunter pieces too come first."""
        bevel = min(self._level.empty.bevel + _BEVEL_TO_SPARE, limits.BEVEL)
        forgiving = [tower for tower in towers if can_be_built(replace(tower.scene, bevel=bevel))]
        left = forgiving or towers
        while left:
            best, fewest = left[0], _TRIAL_BUILDS + 1
            for tower in left:
                failures = self._failures(tower, fewest)
                if failures < fewest:
                    best, fewest = tower, failures
            if best is self._tallest or stands_in_bullet(best.scene):
                return Steady(best, 1 - fewest / _TRIAL_BUILDS)
            left = [tower for tower in left if tower is not best]
        return None

    def _failures(self, tower: Tower, enough: int) -> int:
        """Among the trial builds. The count ends when it has reached `enough`."""
        failures = 0
        for laid in islice(builds_of(tower.scene, self._hand, _SEARCH_SEED), _TRIAL_BUILDS):
            if laid < len(tower.scene.pieces):
                failures += 1
                self._level.tick()
            if failures >= enough:
                break
        return failures
