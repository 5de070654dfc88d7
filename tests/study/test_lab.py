import itertools
import math

import pytest
from blocks import block
from scipy.spatial.transform import Rotation
from scipy.stats import norm

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.giraffe import Giraffe
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.study import frontier as frontiers
from sim.study.experiments import shaking
from sim.study.lab import SLOW_EXPERIMENTS, lab
from sim.support.errors import InputError
from sim.tower.collision.hand import Hand
from sim.tower.collision.sweep import landing
from sim.tower.statics.equilibrium import critical_tilt

COLUMN = Scene([block((1, 1, 6))])
LEDGE = Scene([block((1, 5, 1), (0, -2, 0)), block((1, 1, 1), (0.4, 0, 1))])


@pytest.fixture(scope="module")
def column():
    return lab(COLUMN, builds=4)


def test_a_column_tilts_as_geometry_says(column):
    for toward, statics, bullet in column.tilt:
        slope = max(abs(math.cos(math.radians(toward))), abs(math.sin(math.radians(toward))))
        assert statics == pytest.approx(math.degrees(math.atan(1 / (6 * slope))), abs=1e-3)
        assert bullet is None or bullet == pytest.approx(statics, abs=0.6)
    assert sum(row.bullet_deg is not None for row in column.tilt) == 12


def test_a_slow_shake_acts_like_a_tilt_and_a_quick_one_takes_more(column):
    slow, *_, quick = column.shake
    assert slow.fell_g == pytest.approx(1 / 6, rel=0.15)
    assert slow.survived_g < slow.fell_g <= 1.1 * slow.survived_g
    assert slow.fell_mm == pytest.approx(slow.fell_g * 9810 / (math.tau * slow.hertz) ** 2)
    assert quick.survived_g > 1.3 * slow.fell_g


def test_no_shake_fells_a_slim_tower_that_would_not_stir_rigid_pieces():
    slim = Scene([block((1, 1, 2), (0, 0, 2 * n)) for n in range(9)])
    row = shaking(slim, 5, 0, 1 / 18)
    assert 1 / 18 <= row.survived_g < row.fell_g


@pytest.mark.parametrize("steady_g", [0, 3])
def test_a_tower_that_no_shake_fells_has_no_limit(steady_g):
    row = shaking(Scene([block((8, 8, 1))], friction=3), 10, 0, steady_g)
    assert (row.survived_g, row.fell_g, row.fell_mm) == (2, None, None)


def test_a_slippery_column_slides_before_it_tips(column):
    assert column.least_friction == 0
    for friction, tilt in column.friction:
        assert tilt == pytest.approx(math.degrees(math.atan(min(friction, 1 / 6))), abs=1e-3)


def test_forces_and_margins_are_in_real_units():
    ground, ledge = lab(LEDGE, skip=SLOW_EXPERIMENTS).forces
    assert (ground.lower, ground.newtons) == ("the table", pytest.approx(6 * 0.008 * 9.81))
    assert (ledge.upper, ledge.lower, ledge.weakest) == ("piece 2", "piece 1", True)
    assert (ledge.margin_mm, ledge.tilt_deg) == pytest.approx((2, math.degrees(math.atan(0.1 / 0.5))))


def test_the_hand_fails_as_often_as_the_normal_curve_says():
    """The cube is 0.1 inside the edge, and both pieces err by 0.1."""
    found = lab(LEDGE, Hand(0.1, 0), builds=300, skip=("tilt", "shake", "knock"))
    given = found.hand[found.given]
    assert (given.slip_mm, given.builds) == (2, 300)
    assert given.chance_low < norm.cdf(1 / math.sqrt(2)) < given.chance_high
    assert found.hand[0].chance > given.chance > found.hand[-1].chance
    assert (found.usual_failure.step, found.usual_failure.failures) == (2, 300 - given.survived)


def test_the_seed_decides_the_builds():
    def hands(seed):
        return lab(LEDGE, Hand(0.2, 5), builds=20, seed=seed, skip=("tilt", "shake", "knock")).hand

    assert hands(1) == hands(1) != hands(2)


def test_a_falling_tower_is_neither_tilted_nor_shaken():
    found = lab(Scene([block((1, 1, 1)), block((1, 1, 1), (0.7, 0, 1))]), Hand(0, 0), builds=2)
    assert (found.tilt, found.shake, found.forces, found.least_friction) == ([], [], [], None)
    assert [row.survived for row in found.hand] == [0]
    assert not found.settled.stood


def test_a_spare_piece_takes_no_part():
    scene = Scene([block((1, 1, 9), (5, 0, 0)), block((1, 1, 2))], Board.parse("x"))
    assert [row[:2] for row in lab(scene, skip=SLOW_EXPERIMENTS).steps] == [(2, "piece 2")]


@pytest.mark.parametrize("wrong", [{"builds": 0}, {"skip": ["shaek"]}])
def test_bad_settings_are_refused(wrong):
    with pytest.raises(InputError):
        lab(COLUMN, **wrong)


def test_the_frontier_trades_height_for_tilt(few_pieces):
    found = frontiers.frontier(Board.parse("xx"), few_pieces, tilts=(1, 2, 20))
    tall, safe = found.rows
    assert tall.proven
    assert tall.height > safe.height
    assert tall.tilt_deg < 20 <= safe.tilt_deg
    for row, tower in zip(found.rows, found.towers, strict=True):
        assert critical_tilt(tower.scene) >= row.tilt_deg - 1e-3
    for hand, towers in found.by_hand.items():
        assert towers[0].height == tall.height and towers[-1].chance >= 0.995
        assert all(a.height > b.height and a.chance < b.chance for a, b in itertools.pairwise(towers))
        assert found.most_gems(hand, Giraffe((0,))) is towers[-1]
    steady, ordinary, child = (towers[0].chance for towers in found.by_hand.values())
    assert steady >= ordinary > child


def test_ctrl_c_keeps_the_towers_found_so_far(few_pieces):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    found = frontiers.frontier(Board.parse("xx"), few_pieces, tilts=(1, 20), progress=interrupt)
    assert (len(found.towers), found.cut_short) == (1, True)


@pytest.fixture
def few_pieces():
    return Edition.of("junior", Edition.of("junior").pieces.only(["red-domino", "green-corner", "blue-ell"]))


def test_the_bevel_costs_a_column_what_geometry_says(column):
    for row in column.bevel:
        assert row.tilt_deg == pytest.approx(math.degrees(math.atan((1 - 2 * row.bevel) / 6)))
    assert column.bevel_cost_deg == pytest.approx(math.degrees(math.atan(1 / 6) - math.atan(0.88 / 6)))


def test_the_smallest_knock_is_at_the_top_and_near_that_of_a_rigid_column(column):
    (knock,) = column.knock
    mass, width, height = 0.048, 0.02, 0.12  # kilograms and metres
    rise = (math.hypot(width, height) - height) / 2
    inertia = mass * (width**2 + height**2) / 3  # about the edge
    assert knock.z > 5.5
    assert knock.newton_seconds == pytest.approx(
        math.sqrt(2 * inertia * mass * 9.81 * rise) / height, rel=0.25
    )


def test_joints_keep_their_figures_under_a_piece_that_leans():
    corner = Edition.of("junior").pieces["green-corner"]
    roof = Placed.at(corner, [[0, 0, 0], [0, 0, 1], [1, 0, 1]]).turned(
        Rotation.from_euler("y", 45, degrees=True)
    )
    below = Scene([block((1, 1, 3)), block((3, 3, 1), (-1, -1, 3))])
    found = lab(below.adding(landing(below, roof.moved_to((0.5, 0.5, 9)))), skip=SLOW_EXPERIMENTS)
    assert all(row.tilt_deg is not None for row in found.forces)
    ground = found.forces[0]
    assert (ground.margin_mm, ground.tilt_deg) == pytest.approx((10, found.check.tilt_deg), abs=1e-3)
