"""Ending a fall once nothing that still moves can change what stands. Only statistics do this.

Most of a fall is pieces that tumble on the table after the outcome is known. Here they are laid flat on
the side to which they fell, which is as good a place as any: where they really stop is chance.
"""

import math

import numpy as np

from sim.parts.placed import LEVEL_DEG, Placed
from sim.parts.polycube import Floats
from sim.parts.scene import Scene
from sim.tower.collision.sweep import fits, untangled
from sim.tower.dynamics import bodies
from sim.tower.dynamics.motion_kernel import flies_clear
from sim.tower.dynamics.poses import at_pose, on_its_storey
from sim.tower.dynamics.world import CLEAR_DEG, FALLEN, World
from sim.tower.statics.margin import surely_bears

_SLOW = 0.03  # cubes between two rest checks; a piece that moves less only trembles
_DOWN = 1.25  # cubes; a cube whose middle is lower is on the table, and not on the tower
_AWAY = 1.0  # cubes from its place; a tall piece that is nearer may only be rocking
_SPENT = 0.4  # cubes between two rest checks; a piece on the table that is slower shifts nothing
_ROCKING_DEG = 2.0  # a slow piece that leans less comes down level again, if it then balances
_STUMP = 3  # pieces still in place; a loose solver holds so few, and would bring down a taller stack
_ASIDE = 3.0  # cubes beyond what stands, where fallen pieces are laid


def until_decided(world: World) -> Scene:
    """Run a world that was just let go, and give what is left."""
    cubes = world.start.cube_rows[:, :3]
    owners = np.repeat(
        np.arange(len(world.start.pieces)), [len(one.piece.shape) for one in world.start.pieces]
    )
    alike = len({placed.density for placed in world.start.pieces}) == 1  # or a light piece is squeezed out
    while not world.ended:
        world.advance_to_check()
        fallen = world.travelled > FALLEN
        moving = world.lately > _SLOW
        world.loose = alike and bool(len(fallen) - fallen.sum() <= _STUMP)
        if not fallen.any() or (moving & ~fallen).any():
            continue
        spent = fallen & (world.lately < _SPENT)
        for index in np.flatnonzero(spent).tolist():
            spent[index] = _is_down(world, index)
        flying = np.flatnonzero(moving & ~spent).tolist()
        in_place = cubes[~fallen[owners]]
        if not all(_flies_clear(world, index, in_place) for index in flying):
            continue
        falling = np.flatnonzero(moving | spent).tolist()
        # Pieces that have stopped somewhere else count too, but their cubes take longer to find.
        standing = _rocked_back(world.scene(without=falling))
        middles = np.ascontiguousarray(standing.cube_rows[:, :3])
        clear = all(_flies_clear(world, index, middles[middles[:, 2] > 2]) for index in flying)
        # Statics is slow for pieces that lean, so it is asked about those only once nothing flies.
        worth_asking = not flying or all(placed.level for placed in standing.pieces)
        if clear and worth_asking and surely_bears(standing, CLEAR_DEG):
            return _laid_aside(world, falling, standing)
    return world.scene()


def _is_down(world: World, index: int) -> bool:
    """Whether a fallen piece lies on the table, or leans there."""
    pose = world.checked_poses[index].tolist()
    z = pose[2]
    if z >= _DOWN and world.travelled[index] > _AWAY:
        z = at_pose(world.start.pieces[index], pose).centres[:, 2].min()
    return bool(z < _DOWN)


def _rocked_back(scene: Scene) -> Scene:
    """Level again, if its pieces only rock. Each centroid stays as far out as it has swung."""
    if not LEVEL_DEG <= max((placed.lie.lean for placed in scene.pieces), default=0.0) < _ROCKING_DEG:
        return scene
    return untangled(scene.with_pieces(one if one.level else on_its_storey(one) for one in scene.pieces))


def _flies_clear(world: World, index: int, standing: Floats) -> bool:
    cubes = bodies.cubes_in_body(world.start.pieces[index].piece.shape)
    return flies_clear(standing, cubes, world.checked_poses[index], world.motion(index), world.start.gravity)


def _laid_aside(world: World, falling: list[int], standing: Scene) -> Scene:
    pieces, laid = list(standing.pieces), standing
    plan = world.start.cube_rows[:, :2]
    middle = plan.mean(axis=0)
    for index in falling:
        placed = world.start.pieces[index]
        pieces.insert(index, placed)
        dx, dy = (world.checked_poses[index, :2] - middle).tolist()
        angle = math.atan2(dy, dx)
        away = float(np.linalg.norm(plan - middle, axis=1).max()) + _ASIDE
        flat = min(placed.piece.shape.orientations, key=lambda stance: float(stance.centroid[2]))
        while True:
            corner = middle + away * np.array([math.cos(angle), math.sin(angle)]) - flat.centroid[:2]
            pieces[index] = Placed.lying(placed.piece, flat, (*corner, 0), density=placed.density)
            if fits(laid, pieces[index]):
                break
            away += _ASIDE
        laid = laid.adding(pieces[index])
    return world.start.with_pieces(pieces)
