"""How the shipped builders choose: on the top if that looks safe, and otherwise as people get unstuck."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sim.bots.eye import Numbers, Sight, stances_of
from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.scene import Scene
from sim.tower.collision.sweep import landing
from sim.tower.statics.equilibrium import acceleration_of, bears

_HEAVY_FIRST = 0.1  # cubes of height given up to lay a piece that is one cube heavier now, and not later
_STEADY = acceleration_of(6.0)  # a tower that bears this much is as good to build on as any
_SHAKY_COST = 2.5  # cubes of drift that are as bad as a tower with nothing to spare
_GROWS = 0.5  # cubes; a tower that gains less is no higher
_MOST_TRIED = 4  # moves that are thought through before it turns to another kind of move
_LOWER_LOOKS = 24  # stances considered for a lower face, at most


class Taste(NamedTuple):
    """The figures of a `Builder` that its choice depends on."""

    looks: int
    foresight: float
    dare_deg: float
    feels: bool
    misjudge: float


class Chooser:
    """One decision. The eye's error is drawn once, and is the same for every move that is considered."""

    def __init__(self, taste: Taste, scene: Scene, rng: np.random.Generator) -> None:
        self._taste, self._scene, self._rng = taste, scene, rng
        self._stances = stances_of(scene.edition.pieces, scene.bevel)
        self._dare = acceleration_of(taste.dare_deg)
        self._error: list[float] = rng.normal(0, taste.misjudge, 2).tolist()

    def next_piece(self) -> Placed | None:
        """The first of these that looks safe: a piece on the top, another one there, one on a lower face."""
        spare = self._rng.permutation(self._stances.spare_in(self._scene))
        looks = self._taste.looks
        for considered in (spare[:looks], spare[looks:]):
            for aim in self._on_the_top(self._scene, considered):
                return aim
        return next(self._lower_down(spare[:_LOWER_LOOKS]), None)

    def replacement(self) -> Placed | None:
        """A move in place of the last piece, after which the tower can grow higher than it is now."""
        lower = self._scene.without(-1)
        aims = self._on_the_top(lower, self._stances.spare_in(lower))
        return next((aim for aim in aims if self._can_grow(lower.adding(aim))), None)

    def _costs(self, sight: Sight) -> Floats:
        """Height counts most; then a tower that could bear more, and a new top over its plumb line."""
        shaky = np.maximum(0.0, 1 - sight.bears / _STEADY)
        later = sight.drift + _SHAKY_COST * shaky
        now = self._stances.waste - _HEAVY_FIRST * self._stances.cubes
        return np.asarray(now[sight.stance] + self._taste.foresight * later)

    def _on_the_top(self, scene: Scene, considered: Numbers) -> Iterator[Placed]:
        sight = Sight(scene, self._stances, considered)
        return self._safe(scene, sight, self._costs(sight))

    def _lower_down(self, considered: Numbers) -> Iterator[Placed]:
        """Pieces that reach past the top from a lower face, then counterweights that let the top grow."""
        scene = self._scene
        sight = Sight(scene, self._stances, considered, lower=True)
        higher = sight.top > scene.top + _GROWS
        for aim in self._safe(scene, sight, np.where(higher, self._costs(sight) - sight.bottom, np.inf)):
            yield landing(scene, aim)
        for aim in self._safe(scene, sight, -sight.bears):
            landed = landing(scene, aim)
            if self._can_grow(scene.adding(landed)):
                yield landed

    def _can_grow(self, scene: Scene) -> bool:
        """Whether one more piece would safely make this tower higher than the present one."""
        sight = Sight(scene, self._stances, self._stances.spare_in(scene))
        return bool(((sight.bears >= self._dare) & (sight.top > self._scene.top + _GROWS)).any())

    def _safe(self, scene: Scene, sight: Sight, costs: Floats) -> Iterator[Placed]:
        """The cheapest of the moves that look safe, and for a builder that feels, that are."""
        costs = np.where(sight.bears >= self._dare, costs, np.inf)
        for number in np.argsort(costs, kind="stable")[:_MOST_TRIED].tolist():
            if costs[number] == np.inf:
                return
            aim = sight.aim(number, *self._error)
            if not self._taste.feels or bears(scene.adding(landing(scene, aim)), self._taste.dare_deg):
                yield aim
