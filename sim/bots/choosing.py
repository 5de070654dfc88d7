"""How the shipped builders choose: on the top if that looks safe, and otherwise as people get unstuck."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sim.bots.eye import Sighting, Stance, on_lower_faces, on_the_top, stances, tallest_stance
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.tower.collision.sweep import landing
from sim.tower.statics.equilibrium import acceleration_of, bears

_HEAVY_FIRST = 0.1  # cubes of height given up to lay a piece that is one cube heavier now, and not later
_STEADY = acceleration_of(6.0)  # a tower that bears this much is as good to build on as any
_SHAKY_COST = 2.5  # cubes of drift that are as bad as a tower with nothing to spare
_MOST_TRIED = 6  # moves that are thought through before it turns to another kind of move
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

    def __init__(self, taste: Taste, rng: np.random.Generator) -> None:
        self._taste, self._rng = taste, rng
        self._dare = acceleration_of(taste.dare_deg)
        self._error: list[float] = rng.normal(0, taste.misjudge, 2).tolist()

    def next_piece(self, scene: Scene) -> Placed | None:
        """The first of these that looks safe: a piece on the top, another one there, one on a lower face."""
        spare = self._shuffled_stances(scene)
        looks = self._taste.looks
        for considered in (spare[:looks], spare[looks:]):
            for aim in self._on_the_top(scene, considered):
                return aim
        return next(self._lower_down(scene, spare[:_LOWER_LOOKS]), None)

    def replacement(self, scene: Scene) -> Placed | None:
        """A move in place of the last piece, after which the tower can grow higher than it is now."""
        lower = scene.without(-1)
        for aim in self._on_the_top(lower, self._shuffled_stances(lower)):
            if self._can_grow(lower.adding(aim), beyond=scene.top):
                return aim
        return None

    def _shuffled_stances(self, scene: Scene) -> list[Stance]:
        spare = [stance for piece in scene.spares for stance in stances(piece, scene.bevel)]
        return [spare[n] for n in self._rng.permutation(len(spare)).tolist()]

    def _cost(self, sighting: Sighting) -> float:
        """Height counts most; then a tower that could bear more, and a new top over its plumb line."""
        stance = sighting.stance
        waste = tallest_stance(stance.piece) - stance.height
        shaky = max(0.0, 1 - sighting.bears / _STEADY)
        later = sighting.drift + _SHAKY_COST * shaky
        return waste + self._taste.foresight * later - _HEAVY_FIRST * len(stance.shape)

    def _on_the_top(self, scene: Scene, considered: Sequence[Stance]) -> Iterator[Placed]:
        return self._safe(scene, sorted(on_the_top(scene, considered), key=self._cost))

    def _lower_down(self, scene: Scene, considered: Sequence[Stance]) -> Iterator[Placed]:
        """Pieces that reach past the top from a lower face, then counterweights that let the top grow."""
        sightings = on_lower_faces(scene, considered)
        higher = [sighting for sighting in sightings if sighting.top > scene.top + 0.5]
        yield from self._safe(
            scene, sorted(higher, key=lambda sighting: self._cost(sighting) - sighting.bottom)
        )
        for aim in self._safe(scene, sorted(sightings, key=lambda sighting: -sighting.bears)):
            if self._can_grow(scene.adding(aim), beyond=scene.top):
                yield aim

    def _can_grow(self, scene: Scene, beyond: float) -> bool:
        sightings = on_the_top(scene, self._shuffled_stances(scene))
        return any(sighting.bears >= self._dare and sighting.top > beyond + 0.5 for sighting in sightings)

    def _safe(self, scene: Scene, sightings: list[Sighting]) -> Iterator[Placed]:
        seeming = [sighting for sighting in sightings if sighting.bears >= self._dare]
        for sighting in seeming[:_MOST_TRIED]:
            aim = landing(scene, sighting.aim(*self._error))
            if not self._taste.feels or bears(scene.adding(aim), self._taste.dare_deg):
                yield aim
