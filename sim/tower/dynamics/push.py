"""A push or a knock on one piece of a scene."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from sim.parts.rotation import Point, matrix_of
from sim.parts.scene import Scene
from sim.support.errors import InputError
from sim.support.numbers import real_number, require_between
from sim.tower.dynamics import bodies
from sim.tower.dynamics.bullet import pybullet

KNOCK_SECONDS = 0.001  # a tap with a finger nail; far shorter than any tower takes to answer
_ON_A_PIECE = 0.1  # cubes; a point so near a piece counts as on it
_STRONGEST = 10_000.0  # times the weight of the whole scene; more only makes Bullet's numbers overflow


@dataclass(frozen=True)
class Push:
    """A force of `newtons` along x, y and z that acts for `seconds` on the piece at `point` (in cubes).

    The point moves with the piece, and the force keeps its direction.

    >>> sim.Push.knock((0, 0.5, 6), (0.002, 0, 0)).newtons
    (2.0, 0.0, 0.0)
    """

    point: Point
    newtons: Point
    seconds: float = 0.5

    def __post_init__(self) -> None:
        object.__setattr__(self, "point", _three("the point of a push", self.point))
        object.__setattr__(self, "newtons", _three("the force of a push", self.newtons))
        object.__setattr__(self, "seconds", real_number("the time of a push in seconds", self.seconds))
        require_between("the time of a push in seconds", self.seconds, KNOCK_SECONDS, 600)

    @staticmethod
    def knock(point: Iterable[float], newton_seconds: Iterable[float]) -> "Push":
        """A short blow with this impulse along x, y and z."""
        x, y, z = _three("the impulse of a knock", newton_seconds)
        newtons = x / KNOCK_SECONDS, y / KNOCK_SECONDS, z / KNOCK_SECONDS
        return Push(_three("the point of a knock", point), newtons, KNOCK_SECONDS)

    @property
    def newton_seconds(self) -> float:
        """The size of the whole impulse."""
        return math.hypot(*self.newtons) * self.seconds

    def piece_in(self, scene: Scene) -> int:
        """The index of the piece that is pushed."""
        outside = []
        for placed in scene.pieces:
            from_middles = (np.array(self.point) - placed.centres) @ placed.rotation
            outside.append(float(np.abs(from_middles).max(axis=1).min()) - 0.5)
        if min(outside, default=math.inf) > _ON_A_PIECE:
            raise InputError(f"no piece is at the point {self.point}. Give a point on a piece, in cubes.")
        weight = scene.newtons(sum(placed.mass for placed in scene.pieces))
        require_between(
            "the force on this scene in newtons", math.hypot(*self.newtons), 0, _STRONGEST * weight
        )
        return outside.index(min(outside))


class Pushing:
    """A push under way in Bullet, on `body`, which is the piece of that index in the scene."""

    def __init__(
        self, push: Push, scene: Scene, index: int, client: int, body: int, step_seconds: float
    ) -> None:
        placed = scene.pieces[index]
        frame = placed.rotation @ bodies.principal(placed.piece.shape)[1]
        self._lever = np.subtract(push.point, placed.position) @ frame  # in the body's frame
        self._force = np.array(push.newtons) * scene.gravity / scene.newtons(1)  # in masses times cubes/s²
        self._client, self._body = client, body
        self._steps_left = push.seconds / step_seconds

    def act(self) -> bool:
        """Apply the force for the next step, and say whether the push goes on after that."""
        position, quaternion = pybullet.getBasePositionAndOrientation(self._body, self._client)
        point = position + matrix_of(quaternion) @ self._lever
        force = min(1.0, self._steps_left) * self._force
        frame = pybullet.WORLD_FRAME
        pybullet.applyExternalForce(self._body, -1, force.tolist(), point.tolist(), frame, self._client)
        self._steps_left -= 1
        return self._steps_left > 0


def _three(what: str, values: object) -> Point:
    parts = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else []
    numbers = [real_number(what, part) for part in parts]
    if len(numbers) != 3 or not all(map(math.isfinite, numbers)):
        raise InputError(f"{what} is three finite numbers, for x, y and z, not {values!r:.40}. Change it.")
    return numbers[0], numbers[1], numbers[2]
