"""The bevelled cube that is simulated is the one that is drawn."""

import math
from dataclasses import replace

import numpy as np
import pytest
from blocks import block
from scipy.optimize import linprog
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from sim import Edition, InputError, Placed, Scene, check
from sim.parts.boxes import depth
from sim.parts.mesh import vertices_and_faces
from sim.tower.collision.contacts import contacts_of
from sim.tower.collision.polygons import area
from sim.tower.collision.sweep import fits, landing, rebevelled
from sim.tower.collision.sweep_kernel import deepest
from sim.tower.statics.equilibrium import balances

BEVEL = 0.06
CUBE = block((1, 1, 1))
PIECES = Edition.of("junior").pieces
ROOF = Placed.at(PIECES["green-corner"], [[0, 0, 0], [0, 0, 1], [1, 0, 1]]).turned(
    Rotation.from_euler("y", 45, degrees=True)
)


def bevelled(*pieces):
    return Scene(pieces, bevel=BEVEL)


def drawn(placed, bevel):
    return vertices_and_faces(placed.piece.shape, bevel=bevel)[0] @ placed.rotation.T + placed.position


@pytest.mark.parametrize("bevel", [0, BEVEL, 0.25])
def test_a_cube_lands_where_the_drawn_meshes_first_touch(bevel):
    """The highest lift at which the two meshes still share a point is a linear program."""
    rng = np.random.default_rng(1)
    for _ in range(25):
        fixed = CUBE.turned(Rotation.random(random_state=rng)).moved(dz=5)
        held = CUBE.turned(Rotation.random(random_state=rng)).moved(*rng.uniform(-0.5, 0.5, 2))
        lower, upper = (ConvexHull(drawn(placed, bevel)).equations for placed in (fixed, held))
        lift = np.append(np.zeros(len(lower)), -upper[:, 2])
        planes = np.vstack([lower, upper])
        best = linprog(
            [0, 0, 0, -1], np.column_stack([planes[:, :3], lift]), -planes[:, 3], bounds=(None, None)
        )
        landed = landing(Scene([fixed], bevel=bevel), held)
        assert landed.position[2] - held.position[2] == pytest.approx(best.x[3], abs=1e-6)


def test_heights_and_overlaps_of_turned_pieces_are_those_of_the_mesh():
    rng, scene = np.random.default_rng(2), bevelled()
    for piece in PIECES:
        one, other = (Placed(piece, rng.normal(0, 0.8, 3), rng.normal(size=4)) for _ in range(2))
        heights = drawn(one, BEVEL)[:, 2]
        assert (scene.bottom_of(one), scene.top_of(one)) == pytest.approx((heights.min(), heights.max()))
        compiled = deepest(one.cube_rows, other.cube_rows, BEVEL)[0]
        assert compiled == pytest.approx(depth(one.solid(BEVEL), other.solid(BEVEL), BEVEL))


def test_a_contact_is_the_overlap_of_the_flats_and_a_groove_carries_nothing():
    def patch(upper, lower=CUBE):
        found = [c for c in contacts_of(bevelled(lower, upper)) if c.lower == 0]
        return sum(area([point[:2] for point in contact.points]) for contact in found)

    assert patch(CUBE.moved(0.3, 0, 1)) == pytest.approx(0.58 * 0.88)
    assert patch(CUBE.moved(0.9, 0, 1)) == 0
    assert patch(CUBE.moved(0.1, 0, 1), block((2, 1, 1))) == pytest.approx(0.78 * 0.88)


def test_a_bevelled_column_tips_sooner_and_an_overhang_has_less_room():
    assert check(bevelled(block((1, 1, 6)))).tilt_deg == pytest.approx(math.degrees(math.atan(0.88 / 6)))
    ledge = [block((1, 3, 1), (0, -1, 0), density=9), CUBE.moved(0.47, 0, 1)]
    assert (check(Scene(ledge)).verdict, check(bevelled(*ledge)).verdict) == ("stands", "falls")


@pytest.mark.parametrize("bevel", [0, BEVEL])
def test_a_roof_stands_at_its_known_height(bevel):
    scene = Scene(bevel=bevel)
    scene = scene.adding(landing(scene, ROOF))
    result = check(Scene.parse(scene.text()))
    assert result.height == pytest.approx((3 - 2 * bevel) / math.sqrt(2), abs=1e-5)
    assert (result.verdict, result.needs_friction) == ("stands", False)


def test_a_cube_sinks_between_two_bevels_and_is_held_there():
    walls = bevelled(block((1, 3, 1), (-1, -1, 0), density=9), block((1, 3, 1), (0.96, -1, 0), density=9))
    sunk = landing(walls, CUBE.moved(-0.02))
    assert sunk.bottom == pytest.approx(1 - (2 * BEVEL - 0.02))
    assert check(walls.adding(sunk)).verdict == "stands" and balances(walls.adding(sunk))
    assert not balances(walls.without(1).adding(sunk))
    assert not fits(replace(walls, bevel=0), sunk)


def test_a_file_may_hold_an_edge_in_a_groove_only_with_its_bevel():
    beam = bevelled(block((2, 1, 1)))
    edge = CUBE.turned(Rotation.from_euler("y", 45, degrees=True)).moved(0.5)
    nested = beam.adding(landing(beam, edge).moved(dz=-0.01))
    assert Scene.parse(nested.text()).bevel == BEVEL
    with pytest.raises(InputError, match="overlap"):
        replace(nested, bevel=0).require_possible()


def test_a_roof_is_seated_again_when_the_bevel_changes():
    sharp = Scene([block((3, 3, 1), (-1, -1, 0))])
    sharp = sharp.adding(landing(sharp, ROOF))
    cut = rebevelled(sharp, 0.1)
    assert (cut.top, check(cut).verdict) == (pytest.approx(1 + 2.8 / math.sqrt(2)), "stands")
    assert rebevelled(cut, 0).top == pytest.approx(sharp.top)
