"""Easy mode's placements at one cell, which are found a few at a time."""

from collections.abc import Iterator

from sim.match import aiming
from sim.parts.placed import Placed
from sim.parts.polycube import Cell
from sim.parts.scene import Scene


class Fits:
    """`steps` counts how often the player has asked for the next fit. Without a cell there is none."""

    def __init__(self, scene: Scene, held: Placed, cell: Cell | None) -> None:
        self.cell, self.steps = cell, 0
        self.found: list[Placed] = []
        self.complete = cell is None
        self._search: Iterator[Placed | None] = aiming.fitting_at(scene, held, cell) if cell else iter(())

    @property
    def waiting(self) -> bool:
        """Whether the placement that the player has asked for is still to be found."""
        return not self.complete and not 0 <= self.steps < len(self.found)

    @property
    def chosen(self) -> int:
        return 0 if not self.found or self.waiting else self.steps % len(self.found)

    @property
    def current(self) -> Placed | None:
        return self.found[self.chosen] if self.found and not self.waiting else None

    def search(self, tries: float) -> None:
        """Make so many tries at most. If the player is waiting, search only until they need not."""
        waited = self.waiting
        while not self.complete and self.waiting == waited and tries > 0:
            tries -= 1
            try:
                placed = next(self._search)
            except StopIteration:
                self.complete = True
                return
            if placed is not None:
                self.found.append(placed)
