"""A hand in Bullet. It steers one piece toward a pose with a limited force, and physics does the rest.

Bullet's own constraints cannot be moved for bodies in maximal coordinates, so the hand is a force that
is worked out again at every step. Lengths are in cubes, and masses in cubes of 1 g/cm³.
"""

import math
from collections.abc import Sequence

import numpy as np

from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.rotation import matrix_of, quaternion_of
from sim.tower.dynamics import bodies
from sim.tower.dynamics.bullet import pybullet

# The fingers move with the piece. Without their inertia a light piece chatters on what it touches.
_FINGERS_MASS = 10.0
_FINGERS_INERTIA = 30.0
_CLOSING_STEPS = 40  # the hand aims to close what is left of the way in this many steps
_RESPONSE_STEPS = 8  # and to reach the speed for that in this many
_HOLDING_SPEED, _NUDGING_SPEED = 12.0, 1.5  # cubes a second, for a 20 mm cube
_TURNING_SPEED = 6.0  # radians a second
_LEVER = 1.5  # cubes; the greatest torque is the greatest force at this distance
_STRONGEST = 60.0  # the mass that a hand can take the weight of
_LIFTED = 0.9  # of the weight of a nudged piece and its load; the rest keeps it on its seat
_ARRIVED = 0.004  # cubes


class Grip:
    """Holds `placed`, whose body is `body`. Beyond carrying it, the hand pushes with that weight at most.

    A hand that is `nudging` also takes most of what presses on the piece, as people do, or friction would
    drag the tower below along. It feels that load anew at every step, since other pieces may share it and
    it may slide off. So it always lifts less than what holds the piece down, and cannot throw it.
    """

    def __init__(
        self, client: int, body: int, placed: Placed, step_seconds: float, nudging: bool = False
    ) -> None:
        self._client, self.body, self._placed = client, body, placed
        self._step_seconds = step_seconds
        self.nudging = nudging
        self.arrived = False
        moments, self._axes = bodies.principal(placed.piece.shape)
        self._mass = placed.mass + _FINGERS_MASS
        self._inertia = float(moments.max()) * placed.density + _FINGERS_INERTIA
        bodies.set_mass(client, body, self._mass, [self._inertia] * 3)
        self._top_speed = _NUDGING_SPEED if nudging else _HOLDING_SPEED
        self.steer(placed)

    def steer(self, target: Placed) -> None:
        self.target = target
        self._position = np.array(target.position)
        self._rotation = target.rotation @ self._axes
        self.arrived = False

    def open(self) -> None:
        """Let go. The piece keeps its speed."""
        moments = bodies.principal(self._placed.piece.shape)[0] * self._placed.density
        bodies.set_mass(self._client, self.body, self._placed.mass, moments.tolist())

    def pull(self, gravity: Floats) -> None:
        """Apply the hand's force for the next step. `gravity` is a vector in cubes/s²."""
        position, quaternion = pybullet.getBasePositionAndOrientation(self.body, self._client)
        velocity, spin = pybullet.getBaseVelocity(self.body, self._client)
        way = self._position - position
        if self.nudging:
            way[2] = 0.0  # it slides on its seat, whatever the height of that
        self.arrived = math.hypot(*way) < _ARRIVED

        g = math.hypot(*gravity)
        load, moment = self._load(position, g) if self.nudging else (0.0, np.zeros(3))
        carried = self._placed.mass + load
        force = self._toward(way, velocity, self._mass, carried * g, self._top_speed)
        rotation_error = _rotation_between(matrix_of(quaternion), self._rotation)
        torque = self._toward(rotation_error, spin, self._inertia, carried * g * _LEVER, _TURNING_SPEED)
        lift = -gravity * (_LIFTED if self.nudging else 1.0)
        if self.nudging:
            force[2] = 0.0
        force += lift * carried - gravity * _FINGERS_MASS
        (x, y, z), (u, v, w) = moment, lift
        torque += (y * w - z * v, z * u - x * w, x * v - y * u)
        frame = pybullet.WORLD_FRAME
        pybullet.applyExternalForce(self.body, -1, force.tolist(), position, frame, self._client)
        pybullet.applyExternalTorque(self.body, -1, torque.tolist(), frame, self._client)

    def _load(self, position: Sequence[float], g: float) -> tuple[float, Floats]:
        """The mass whose weight presses down on the piece, as far as a hand can take it, and its moment."""
        load, moment = 0.0, np.zeros(3)
        for contact in pybullet.getContactPoints(self.body, physicsClientId=self._client):
            point, normal, force = contact[5], contact[7], contact[9]
            if normal[2] < 0 < force:
                mass = -normal[2] * force / g
                load += mass
                moment += mass * np.subtract(point, position)
        most = max(_STRONGEST - self._placed.mass, 0.0)
        return (most, moment * (most / load)) if load > most else (load, moment)

    def _toward(
        self, way: Floats, velocity: Sequence[float], inertia: float, strongest: float, top_speed: float
    ) -> Floats:
        """The force, or the torque, that covers `way` no faster than half of `strongest` can brake."""
        braking_speed = math.sqrt(strongest / inertia * math.hypot(*way))
        wanted = _limited(way / (_CLOSING_STEPS * self._step_seconds), min(top_speed, braking_speed))
        return _limited(inertia * (wanted - velocity) / (_RESPONSE_STEPS * self._step_seconds), strongest)


def _limited(vector: Floats, most: float) -> Floats:
    length = math.hypot(*vector)
    return vector * (most / length) if length > most else vector


def _rotation_between(start: Floats, end: Floats) -> Floats:
    """The axis of the shortest turn from one rotation to another, as long as its angle in radians."""
    *axis, cos_half = quaternion_of(end @ start.T)
    sin_half = math.hypot(*axis)
    if not sin_half:
        return np.zeros(3)
    angle = 2 * math.atan2(sin_half, abs(cos_half))
    return np.array([part * math.copysign(angle / sin_half, cos_half) for part in axis])
