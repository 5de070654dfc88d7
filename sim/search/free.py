"""The search for a tower that is taller than the best one of level-lying pieces."""

from collections.abc import Callable, Iterable
from itertools import islice

from sim.search.beam import Crown, Effort
from sim.search.crowns import LEAST_GAIN, Crowns, gain_of
from sim.search.level import LevelSearch, Tower, stands_in_bullet

_ROUNDS = 4
STAGES = 1 + _ROUNDS
_LEANING_TRIES = 1500  # in each round
_EFFORT = Effort(32, 0.3, 0.05)
_MOST_CROWNS = 150  # of one kind; each takes up to a twentieth of a second


class FreeSearch:
    """Goes on from a finished level search. `best` is at every moment a tower that passed all checks."""

    def __init__(self, level: LevelSearch, best: Tower, will_do: Callable[[Tower], bool]) -> None:
        self.best = best
        self._level, self._will_do = level, will_do

    def run(self) -> None:
        level, clock = self._level, self._level.clock
        crowns = Crowns(level.empty.edition, level.tilt_deg, level.tick)
        self._crown_with(crowns.on_edges(lambda pieces: bool(level.bases_without(pieces, level.height))))
        clock.stage += 1
        for _ in range(_ROUNDS):
            leaning = crowns.leaning(_LEANING_TRIES, self.best.height - level.height + LEAST_GAIN)
            self._crown_with(filter(crowns.holds, leaning))
            clock.stage += 1

    def _crown_with(self, crowns: Iterable[Crown]) -> None:
        """Put the first crown that will go on a stack as tall as the level tower. They come best first."""
        level = self._level
        for crown in islice(crowns, _MOST_CROWNS):
            if level.height + gain_of(crown, level.empty) < self.best.height + LEAST_GAIN:
                return
            beam = level.grown(level.height, _EFFORT, crown)
            if beam and level.height in beam.tower_heights:
                tower = level.tower_of(beam, level.height, most_falls=1)
                taller = tower and tower.height >= self.best.height + LEAST_GAIN
                if tower and taller and self._will_do(tower) and self._stands_in_bullet(tower):
                    self.best = tower
                    return

    def _stands_in_bullet(self, tower: Tower) -> bool:
        """At every step from the finished base on."""
        scene = tower.scene
        for count in range(len(scene.pieces), tower.base_pieces, -1):
            self._level.tick()
            if not stands_in_bullet(scene.with_pieces(scene.pieces[:count])):
                return False
        return True
