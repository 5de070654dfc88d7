"""Pieces and the table as Bullet bodies."""

import math
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from sim.parts import limits
from sim.parts.placed import Placed
from sim.parts.polycube import Floats, Polycube
from sim.parts.rotation import quaternion_of
from sim.tower.dynamics.bullet import pybullet, silenced

PLAY = 0.001  # cubes off each upright face, because flush fits jam
_UPWARD = 0.99  # the upward part from which an axis of a piece counts as upright
_MOST_BOXES = 16  # createCollisionShapeArray silently drops the rest


@lru_cache(maxsize=1024)
def principal(shape: Polycube) -> tuple[Floats, Floats]:
    """The principal moments for cubes of mass 1, and the turn from their axes to the shape's."""
    moments, axes = np.linalg.eigh(shape.inertia)
    return moments, axes * np.sign(np.linalg.det(axes))


def add_table(client: int, friction: float) -> None:
    # A box, unlike a plane, gives all four corners of a contact in the first step.
    halves = [10 * limits.COORDINATE, 10 * limits.COORDINATE, 50]
    shape = pybullet.createCollisionShape(pybullet.GEOM_BOX, halfExtents=halves, physicsClientId=client)
    body = pybullet.createMultiBody(
        0, shape, basePosition=[0, 0, -halves[2]], useMaximalCoordinates=True, physicsClientId=client
    )
    pybullet.changeDynamics(body, -1, lateralFriction=math.sqrt(friction), physicsClientId=client)


def add_piece(client: int, placed: Placed, friction: float) -> int:
    """A compound of boxes about the centroid, in the principal frame, with the true inertia."""
    moments, axes = principal(placed.piece.shape)
    middles, halves = placed.piece.shape.boxes
    # Storeys keep their full height, so that a tower neither drops nor rocks when it is let go.
    halves = halves - PLAY * (np.abs(placed.rotation[2]) < _UPWARD)
    pose = placed.position, quaternion_of(placed.rotation @ axes)
    if len(halves) > _MOST_BOXES:
        body = _from_urdf(client, middles @ axes, halves, axes.T)
        pybullet.resetBasePositionAndOrientation(body, *pose, physicsClientId=client)
    else:
        shape = pybullet.createCollisionShapeArray(
            [pybullet.GEOM_BOX] * len(halves),
            halfExtents=halves.tolist(),
            collisionFramePositions=(middles @ axes).tolist(),
            collisionFrameOrientations=[quaternion_of(axes.T)] * len(halves),
            physicsClientId=client,
        )
        body = pybullet.createMultiBody(
            1, shape, -1, *pose, useMaximalCoordinates=True, physicsClientId=client
        )
    pybullet.changeDynamics(
        body,
        -1,
        lateralFriction=math.sqrt(friction),  # Bullet multiplies the frictions of two bodies
        linearDamping=0,
        angularDamping=0,
        physicsClientId=client,
    )
    set_mass(client, body, placed.mass, (moments * placed.density).tolist())
    return int(body)


def set_mass(client: int, body: int, mass: float, moments: list[float]) -> None:
    # Both at once, because an inertia without a mass turns into NaN.
    pybullet.changeDynamics(body, -1, mass=mass, localInertiaDiagonal=moments, physicsClientId=client)


def _from_urdf(client: int, middles: Floats, halves: Floats, turn: Floats) -> int:
    """A file is the only way to give Bullet a compound of more than 16 boxes."""

    def words(numbers: Floats) -> str:
        return " ".join(map(repr, np.asarray(numbers).tolist()))

    roll_pitch_yaw = words(pybullet.getEulerFromQuaternion(quaternion_of(turn)))
    boxes = "".join(
        f'<collision><origin xyz="{words(middle)}" rpy="{roll_pitch_yaw}"/>'
        f'<geometry><box size="{words(2 * half)}"/></geometry></collision>'
        for middle, half in zip(middles, halves, strict=True)
    )
    inertia = (
        '<inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>'
    )
    with TemporaryDirectory() as folder, silenced():
        path = Path(folder, "piece.urdf")
        path.write_text(f'<robot name="piece"><link name="piece">{inertia}{boxes}</link></robot>')
        return int(pybullet.loadURDF(str(path), useMaximalCoordinates=True, physicsClientId=client))
