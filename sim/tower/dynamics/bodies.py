"""Pieces and the table as Bullet bodies."""

import math
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from sim.parts.placed import Placed
from sim.parts.polycube import Floats, Polycube
from sim.parts.rotation import Quaternion, quaternion_of
from sim.parts.scene import Scene
from sim.support import limits
from sim.tower.dynamics.bullet import pybullet, silenced

PLAY = 0.001  # cubes off each upright face, because flush fits jam
_UPWARD = 0.99  # the upward part from which an axis of a piece counts as upright
_MOST_BOXES = 16  # createCollisionShapeArray silently drops the rest


class _Compound(NamedTuple):
    middles: list[list[float]]
    halves: list[list[float]]
    rotation: Quaternion  # of every box


@lru_cache(maxsize=1024)
def principal(shape: Polycube) -> tuple[Floats, Floats]:
    """The principal moments for cubes of mass 1, and the turn from their axes to the shape's."""
    moments, axes = np.linalg.eigh(shape.inertia)
    return moments, axes * np.sign(np.linalg.det(axes))


@lru_cache(maxsize=1024)
def cubes_in_body(shape: Polycube) -> Floats:
    """The middle of each cube in the principal frame."""
    return np.asarray(shape.centres @ principal(shape)[1])


def add_table(client: int, friction: float) -> None:
    # A box, unlike a plane, gives all four corners of a contact in the first step.
    halves = [10 * limits.COORDINATE, 10 * limits.COORDINATE, 50]
    shape = pybullet.createCollisionShape(pybullet.GEOM_BOX, halfExtents=halves, physicsClientId=client)
    body = pybullet.createMultiBody(
        0, shape, basePosition=[0, 0, -halves[2]], useMaximalCoordinates=True, physicsClientId=client
    )
    pybullet.changeDynamics(body, -1, lateralFriction=math.sqrt(friction), physicsClientId=client)


def _boxes(shape: Polycube, bevel: float) -> tuple[Floats, Floats]:
    """Middles, seen from the centroid, and half-extents.

    A bevelled cube is three crossed boxes, each of full length along one axis. They have its flat faces and
    its convex hull, and cost less than that hull does. Cubes in a row share the box along that row.
    """
    if not bevel:
        return shape.boxes
    middles, spans = _rows(shape)
    return middles, np.where(spans, spans / 2, 0.5 - bevel)


@lru_cache(maxsize=1024)
def _rows(shape: Polycube) -> tuple[Floats, Floats]:
    """For each row of cubes: its middle, seen from the centroid, and its length as a vector along it."""
    cells, middles, spans = set(shape.cells), [], []
    for along in np.eye(3, dtype=int):
        for first in np.array(shape.cells):
            if tuple(first - along) in cells:
                continue
            length = 1
            while tuple(first + length * along) in cells:
                length += 1
            middles.append(first + 0.5 + along * (length - 1) / 2 - shape.centroid)
            spans.append(along * length)
    return np.array(middles), np.array(spans)


@lru_cache(maxsize=1024)
def _compound(shape: Polycube, bevel: float, upright: tuple[bool, ...]) -> _Compound:
    """The boxes in the principal frame. `upright` says which of the shape's axes points up or down."""
    axes = principal(shape)[1]
    middles, halves = _boxes(shape, bevel)
    # Storeys keep their full height, so that a tower neither drops nor rocks when it is let go.
    full_length = halves >= 0.5
    halves = halves - PLAY * (full_length & ~np.array(upright))
    return _Compound((middles @ axes).tolist(), halves.tolist(), quaternion_of(axes.T))


def add_piece(client: int, placed: Placed, scene: Scene) -> int:
    """A compound of boxes about the centroid, in the principal frame, with the true inertia."""
    moments, axes = principal(placed.piece.shape)
    upright = tuple(abs(part) >= _UPWARD for part in placed.rotation[2].tolist())
    compound = _compound(placed.piece.shape, scene.bevel, upright)
    pose = placed.position, quaternion_of(placed.rotation @ axes)
    count = len(compound.halves)
    if count > _MOST_BOXES:
        body = _from_urdf(client, compound)
        pybullet.resetBasePositionAndOrientation(body, *pose, physicsClientId=client)
    else:
        shape = pybullet.createCollisionShapeArray(
            [pybullet.GEOM_BOX] * count,
            halfExtents=compound.halves,
            collisionFramePositions=compound.middles,
            collisionFrameOrientations=[compound.rotation] * count,
            physicsClientId=client,
        )
        body = pybullet.createMultiBody(
            1, shape, -1, *pose, useMaximalCoordinates=True, physicsClientId=client
        )
    pybullet.changeDynamics(
        body,
        -1,
        mass=placed.mass,  # without it, the inertia below turns into NaN
        localInertiaDiagonal=(moments * placed.density).tolist(),
        lateralFriction=math.sqrt(scene.friction),  # Bullet multiplies the frictions of two bodies
        linearDamping=0,
        angularDamping=0,
        physicsClientId=client,
    )
    return int(body)


def set_mass(client: int, body: int, mass: float, moments: list[float]) -> None:
    pybullet.changeDynamics(body, -1, mass=mass, localInertiaDiagonal=moments, physicsClientId=client)


def _from_urdf(client: int, compound: _Compound) -> int:
    """A file is the only way to give Bullet a compound of more than 16 boxes."""

    def words(numbers: Iterable[float]) -> str:
        return " ".join(map(repr, numbers))

    roll_pitch_yaw = words(pybullet.getEulerFromQuaternion(compound.rotation))
    boxes = "".join(
        f'<collision><origin xyz="{words(middle)}" rpy="{roll_pitch_yaw}"/>'
        f'<geometry><box size="{words(2 * part for part in half)}"/></geometry></collision>'
        for middle, half in zip(compound.middles, compound.halves, strict=True)
    )
    inertia = (
        '<inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>'
    )
    with TemporaryDirectory() as folder, silenced():
        path = Path(folder, "piece.urdf")
        path.write_text(f'<robot name="piece"><link name="piece">{inertia}{boxes}</link></robot>')
        return int(pybullet.loadURDF(str(path), useMaximalCoordinates=True, physicsClientId=client))
