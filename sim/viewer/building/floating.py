"""The motions that are only for the eye: the held piece floats after its aim, and a laid one comes in."""

import math
from dataclasses import replace

import numpy as np

from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.tower.collision.sweep import landing

_FOLLOW = 16.0  # per second
_ARRIVED = 0.004  # cubes, or parts of a quaternion; less than a pixel
_UNMOVED = 1e-9
_LEG = 0.1  # seconds for a piece to come down, and again to slide in


class Floating:
    """`shown` glides towards a goal, and over whatever is in its way."""

    def __init__(self, start: Placed) -> None:
        self.shown = start
        self._cleared: Scene | None = None

    def update(self, seconds: float, towards: Placed, scene: Scene) -> None:
        now = np.array([*self.shown.position, *self.shown.quaternion])
        goal = np.array([*towards.position, *towards.quaternion])
        goal[3:] *= math.copysign(1, goal[3:] @ now[3:])
        away = np.abs(goal - now).max()
        if away < _UNMOVED and scene is self._cleared:
            return
        now = goal if away < _ARRIVED else goal + (now - goal) * math.exp(-_FOLLOW * seconds)
        now[3:] /= np.linalg.norm(now[3:])
        moved = replace(self.shown, position=tuple(now[:3].tolist()), quaternion=tuple(now[3:].tolist()))
        lowest = landing(scene, moved)
        if lowest.position[2] > moved.position[2]:
            moved = lowest
        if (
            math.dist(moved.position + moved.quaternion, self.shown.position + self.shown.quaternion)
            > _UNMOVED
        ):
            self.shown = moved
        self._cleared = scene


class Arrival:
    """The last piece of `scene` on its way along `path`."""

    def __init__(self, scene: Scene, path: list[Placed]) -> None:
        self.scene, self._path = scene, path
        self.seconds = 0.0

    @property
    def over(self) -> bool:
        return self.seconds >= _LEG * (len(self._path) - 1)

    def pieces(self) -> list[Placed]:
        leg, share = divmod(self.seconds / _LEG, 1)
        start, end = (np.array(placed.position) for placed in self._path[int(leg) : int(leg) + 2])
        *others, last = self.scene.pieces
        return [*others, replace(last, position=tuple((start + share * (end - start)).tolist()))]
