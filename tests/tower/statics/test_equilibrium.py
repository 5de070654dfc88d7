import math
from dataclasses import replace

import highspy
import numpy as np
import pytest
from blocks import block
from made_up import dropped
from scipy.optimize import linprog

from sim import Scene, SolverError, check
from sim.parts.rotation import yaw_matrix
from sim.tower.collision.contacts import TABLE, contacts_of
from sim.tower.statics.equilibrium import Statics, balances, bears, critical_tilt, least_friction

SLIDING = math.degrees(math.atan(0.5))


def moved(scene, piece, dx, dy=0.0):
    return scene.with_pieces(p.moved(dx, dy) if n == piece else p for n, p in enumerate(scene.pieces))


def wall(rows, bricks, thick=1):
    corners = [(4 * n + 2 * (z % 2), 0, z) for z in range(rows) for n in range(bricks - z % 2)]
    return Scene([block((4, thick, 1), corner) for corner in corners])


@pytest.fixture(scope="module")
def piles():
    """Seeded piles that stand, and that need a linear program."""
    found = [dropped(seed, spread=1.0) for seed in (21, 30, 71, 88, 91, 151, 240, 336, 344, 386, 392, 482)]
    assert all(len(Statics(scene).joints) < 3 and balances(scene) for scene in found)
    return found


def plain_program(scene, toward_deg, rays=96):
    """The tilt in one direction from one cold program over all pieces, with many-sided pyramids."""
    count, columns = len(scene.pieces), []
    angles = np.arange(rays) * math.tau / rays
    forces = np.column_stack(
        [scene.friction * np.cos(angles), scene.friction * np.sin(angles), np.ones(rays)]
    )
    for contact in contacts_of(scene):
        for point in contact.points:
            column = np.zeros((rays, count, 6))
            for piece, sign in ((contact.upper, 1), (contact.lower, -1)):
                if piece != TABLE:
                    column[:, piece] = sign * np.hstack([forces, np.cross(point, forces)])
            columns.append(column.reshape(rays, -1))

    def wrenches(pull):
        return np.ravel(
            [placed.mass * np.append(pull, np.cross(placed.position, pull)) for placed in scene.pieces]
        )

    matrix = np.vstack([wrenches(yaw_matrix(toward_deg)[:, 0]), *columns]).T
    best = linprog(-np.eye(1, matrix.shape[1])[0], A_eq=matrix, b_eq=wrenches([0, 0, 1.0]))
    return math.degrees(math.atan(best.x[0]))


@pytest.mark.parametrize("cubes", [3, 6, 20])
@pytest.mark.parametrize("yaw", [0, 17])
def test_a_column_tips_at_the_textbook_angle(cubes, yaw):
    for pieces in (
        [block((1, 1, cubes), yaw=yaw)],
        [block((1, 1, 1), (0, 0, z), yaw=yaw) for z in range(cubes)],
    ):
        result = check(Scene(pieces))
        assert result.tilt_deg == pytest.approx(math.degrees(math.atan(1 / cubes)), abs=1e-4)
        assert (result.gives, result.weakest.lower) == ("tip", TABLE)
        assert (result.toward_deg - yaw + 1) % 90 == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("column", "stands"),
        ("counterweight", "stands"),
        ("overhang-holds", "stands"),
        ("overhang-falls", "falls"),
        ("harmonic", "marginal"),
        ("overhang-three", "marginal"),
        ("overhang-four", "marginal"),
        ("triangle-two", "marginal"),
        ("triangle-three", "falls"),
        ("diamond-four", "marginal"),
        ("diamond-five", "falls"),
        ("diamond-five-rough", "stands"),
    ],
)
def test_the_classical_stacks(name, verdict):
    assert check(Scene.load(name)).verdict == verdict


@pytest.mark.parametrize(
    ("name", "planks"), [("harmonic", 137 / 120), ("overhang-three", 1), ("overhang-four", 1.16789)]
)
def test_the_shipped_overhangs_are_the_greatest(name, planks):
    scene = Scene.load(name)
    furthest = max(range(len(scene.pieces)), key=lambda n: scene.pieces[n].bounds[1, 0])
    tip = scene.pieces[furthest]
    assert tip.bounds[1, 0] / len(tip.piece.shape) == pytest.approx(planks, abs=1e-5)
    assert not balances(moved(scene, furthest, 0.01))


def test_a_flat_pile_slides_in_every_direction():
    for scene in (Scene([block((3, 3, 1))]), wall(2, 2, thick=3), wall(2, 8, thick=3)):
        result = check(scene)
        assert (result.gives, result.toward_deg) == ("slide", None)
        assert result.tilt_deg == pytest.approx(SLIDING, abs=1e-4)
    assert check(replace(wall(2, 2, thick=3), friction=0)).verdict == "marginal"


def test_upright_faces_and_bare_edges_carry_nothing():
    walls = [block((1, 1, 3)), block((1, 1, 3), (2, 0, 0))]
    assert not balances(Scene([*walls, block((1, 1, 1), (1, 0, 2))]))
    assert not balances(Scene([*walls, block((1, 1, 1), (1, 0, 3))]))
    assert balances(Scene([*walls, block((2, 1, 1), (0.5, 0, 3))]))


def test_density_decides_whether_a_counterweight_is_enough():
    def stack(density):  # the plank's moment about x = 2 is 4 × 0.5; the weight's lever is 1
        return Scene(
            [block((2, 1, 1)), block((4, 1, 1), (0.5, 0, 1)), block((1, 1, 1), (0.5, 0, 2), density=density)]
        )

    assert [check(stack(density)).verdict for density in (1.9, 2, 3)] == ["falls", "marginal", "stands"]


def test_the_forces_of_a_bridge_follow_the_lever_rule():
    piers = [block((1, 1, 1)), block((1, 1, 1), (8, 0, 0))]
    scene = Scene([*piers, block((8, 1, 1), (0.5, 0, 1)), block((1, 1, 1), (2, 0, 2), density=8)])
    forces = {force.contact[:2]: force.newtons[2] / scene.newtons(1) for force in check(scene).forces}
    assert forces[0, 2] + forces[1, 2] == pytest.approx(16, abs=1e-3)
    assert forces[0, 2] == pytest.approx(4 + 8 * 5.75 / 7.5, abs=0.25)  # each patch is half a cube wide
    assert forces[TABLE, 0] == pytest.approx(forces[0, 2] + 1, abs=1e-3)


def test_forces_cancel_the_weight_of_every_piece_within_their_cones(piles):
    for scene in [*piles, Scene.load("diamond-five-rough"), Scene.load("overhang-four")]:
        net = np.zeros((len(scene.pieces) + 1, 3))
        for contact, (x, y, z) in Statics(scene).forces():
            net[[contact.upper, contact.lower]] += [(x, y, z), (-x, -y, -z)]
            assert math.hypot(x, y) <= scene.friction * z + 1e-6
        assert np.allclose(net[:-1], [(0, 0, placed.mass) for placed in scene.pieces], atol=0.01)


def test_the_tilt_agrees_with_a_plain_program_and_no_direction_is_worse(piles):
    for scene in piles:
        result, statics = check(scene), Statics(scene)
        assert plain_program(scene, result.toward_deg or 0) == pytest.approx(result.tilt_deg, abs=0.03)
        assert statics.tilt_toward(100) == pytest.approx(plain_program(scene, 100), abs=0.03)
        assert min(map(statics.tilt_toward, range(0, 360, 15))) >= result.tilt_deg - 0.03


def test_the_quick_test_and_a_turned_table_give_the_same_tilt(piles):
    turn = yaw_matrix(33)
    for scene in piles:
        tilt = critical_tilt(scene)
        assert bears(scene, max(0, tilt - 0.05)) and not bears(scene, tilt + 0.05)
        turned = [
            replace(p.turned(turn), position=tuple(turn @ p.position + (40, -7, 0))) for p in scene.pieces
        ]
        assert critical_tilt(scene.with_pieces(turned[::-1])) == pytest.approx(tilt, abs=0.01)


def test_the_least_friction_is_where_the_verdict_turns():
    diamond = Scene.load("diamond-five-rough")
    least = least_friction(diamond)
    assert 0 < least < 0.5
    assert balances(replace(diamond, friction=least)) and not balances(
        replace(diamond, friction=least - 0.01)
    )
    assert (least_friction(Scene.load("column")), least_friction(Scene.load("overhang-falls"))) == (0, None)


def test_the_first_failing_step_of_a_small_and_a_large_stack():
    assert check(Scene.load("counterweight")).failing_step == 1
    assert check(Scene.load("harmonic")).failing_step is None
    large = wall(4, 5)
    assert check(large).failing_step is None
    assert (
        check(large.adding(block((4, 1, 1), (-0.5, 0, 4))).adding(block((1, 1, 4), (2.5, 0, 5)))).failing_step
        == 18
    )


def test_what_goes_and_the_smallest_slide_that_saves_it():
    scene = Scene([block((3, 3, 1)), block((2, 2, 1), (0.5, 2.4, 1)), block((1, 1, 1), (0, 0, 1))])
    result = check(scene)
    slide = result.saving_slide
    assert result.falling == (1,)
    assert (slide.piece, slide.dx, slide.dy) == pytest.approx((1, 0, -0.4), abs=0.03)
    assert check(moved(scene, slide.piece, slide.dx, slide.dy)).verdict == "stands"
    assert check(Scene([block((1, 1, 1), (0, 0, 3))])).saving_slide is None


def test_a_saving_slide_always_saves():
    results = [check(dropped(seed, 3)) for seed in range(8)]
    results = [result for result in results if result.saving_slide]
    assert len(results) >= 3
    for result in results:
        slide = result.saving_slide
        saved = moved(result.scene, slide.piece, slide.dx, slide.dy)
        saved.require_possible()
        assert check(saved).verdict == "stands"
        assert check(moved(result.scene, slide.piece, 0.9 * slide.dx, 0.9 * slide.dy)).verdict != "stands"


def test_a_wall_of_200_bricks():
    scene = wall(20, 11)
    assert len(scene.pieces) == 210
    assert critical_tilt(scene) == pytest.approx(math.degrees(math.atan(1 / 20)), abs=0.01)


def test_a_solver_failure_is_no_verdict(monkeypatch):
    monkeypatch.setattr(highspy.Highs, "getModelStatus", lambda _: highspy.HighsModelStatus.kSolveError)
    with pytest.raises(SolverError, match="no verdict"):
        check(wall(2, 2))
