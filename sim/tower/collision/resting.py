"""Where a piece comes to rest when a hand lowers it in any orientation and slowly lets it go."""

import math
from functools import lru_cache
from itertools import combinations, product

import numpy as np

from sim.parts.placed import Placed
from sim.parts.polycube import Polycube
from sim.parts.scene import Scene
from sim.tower.collision.resting_kernel import RESTS, Body, sink
from sim.tower.collision.sweep import fits, landing, lowered

_MOST_STEPS = 1500  # enough to sink 60 cubes, or to roll down a tower
_LEVEL_DEG = 0.2  # a piece that ends with less lean lies on a level face, and the rest is the solver's error
_SUNK_IN = 0.005  # cubes; more than the solver leaves a piece inside what it rests on
_LEAST_BEVEL = 0.004  # cubes; sharp corners that meet exactly would have no one normal
_FRICTION_USED = 0.95  # a piece that has slid would else stop just where it is about to slide again
_WOBBLES = ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))


def lower(scene: Scene, held: Placed) -> Placed | None:
    """Bring `held` straight down, and let it tip and slide until it rests on the scene's pieces or the table.

    It starts from where it is, or from above everything if it does not fit there. The scene's pieces
    are held still, so ask `check` whether they bear it. The result is None if it finds no rest.

    A corner piece that is held upside down and askew tips back until it stands as a roof:

    >>> import sim
    >>> corner = sim.Edition.of("junior").pieces["green-corner"]
    >>> held = sim.Placed(corner, (0, 0, 5), (0.683, 0.183, -0.183, 0.683))
    >>> round(lower(sim.Scene(), held).top, 3)
    2.121
    """
    touching = lowered(scene, held) if fits(scene, held) else landing(scene, held)
    return tipped(scene, touching, _FRICTION_USED * scene.friction)


def tipped(
    scene: Scene, touching: Placed, friction: float, wobble: float = 0.0, least_top: float = -math.inf
) -> Placed | None:
    """Where a piece that is let go at `touching` rests; None if nowhere with its top above `least_top`.

    With `wobble` it must also come to rest under that sideways acceleration, in g, from each side in turn.
    """
    body = _body(touching.piece.shape, max(scene.bevel, _LEAST_BEVEL))
    pose = np.vstack([touching.rotation.T, touching.position])
    sideways = [(0.0, 0.0), *_WOBBLES, (0.0, 0.0)] if wobble else [(0.0, 0.0)]
    for x, y in sideways:
        gravity = wobble * x, wobble * y, -1.0
        if (
            sink(body, pose, scene.cube_rows, gravity, float(friction), float(least_top), _MOST_STEPS)
            != RESTS
        ):
            return None
    resting = Placed.posed(touching.piece, pose[3], pose[:3].T, touching.density)
    if resting.lie.lean < _LEVEL_DEG:
        if touching.level and np.abs(resting.centres - touching.centres).max() < _SUNK_IN:
            return touching
        resting = resting.levelled()
    lift = _SUNK_IN + 4 * (body.bevel - scene.bevel)  # clear of the corners that the solver did not see
    return lowered(scene, resting.moved(dz=lift))


@lru_cache(maxsize=256)
def _body(shape: Polycube, bevel: float) -> Body:
    flat = 0.5 - bevel
    # Each corner of a cube has a vertex on each of its three faces.
    reaches = [(flat, flat, 0.5), (flat, 0.5, flat), (0.5, flat, flat)]
    vertices = np.array(
        [np.multiply(signs, reach) for signs in product((-1, 1), repeat=3) for reach in reaches]
    )
    edges = []
    for a, b in combinations(range(len(vertices)), 2):
        one_corner = a // len(reaches) == b // len(reaches)
        run = np.abs(vertices[a] - vertices[b])
        along_a_face = np.count_nonzero(run) == 1 and math.isclose(run.max(), 2 * flat)
        if one_corner or along_a_face:
            edges.append((a, b))
    inertia = float(np.trace(shape.inertia)) / (3 * len(shape))
    radius = float(np.linalg.norm(shape.centres, axis=1).max()) + math.sqrt(3) / 2
    return Body(np.ascontiguousarray(shape.centres), vertices, np.array(edges), float(bevel), inertia, radius)
