import math

import numpy as np
import pytest
from blocks import block

from sim import Board, Scene, check
from sim.parts.rotation import matrix_of
from sim.tower.verdict.judge import judge


def on(board, *pieces, edition="junior"):
    scene = Scene.on(Board.parse(board), edition, pieces)
    scene.require_possible()
    return scene


def leaning_plank(length, degrees, wall_x):
    """A plank whose foot is on the table and whose head touches the plane x = wall_x from the right."""
    half = math.radians(degrees) / 2
    plank = block((length, 1, 1)).turned(matrix_of((0, math.sin(half), 0, math.cos(half))))
    return plank.moved(wall_x - plank.bounds[0, 0], 0, -plank.bottom)


def test_ruling_1_only_the_judged_storeys_must_keep_to_the_area():
    pieces = block((1, 1, 1)), block((3, 1, 1), (-1, 0, 1))
    assert judge(on("x", *pieces)).base_ok
    adult = judge(on("x", *pieces, edition="adult"))
    assert (adult.base_ok, adult.outside, adult.gems) == (False, ((-1, 0, 1), (1, 0, 1)), 0)


def test_ruling_1_mini_tiles_lie_flat():
    assert judge(Scene.load("mini-solution")).base_ok
    assert judge(on("x", block((1, 1, 2)), edition="mini")).outside == ((0, 0, 1),)


def test_ruling_2_a_spare_is_neither_judged_nor_measured_even_if_it_touches():
    scene = on("xx", block((2, 1, 2)), block((1, 1, 9), (2, 0, 0)))
    result = check(scene)
    assert (result.base_ok, result.height, result.tower) == (True, 2, (0,))
    assert result.tilt_deg == pytest.approx(math.degrees(math.atan(0.5)))


def test_ruling_3_a_prop_makes_the_base_wrong():
    result = judge(Scene.load("prop"))
    assert (result.base_ok, result.empty, result.outside) == (False, (), ((2, 0, 0), (3, 0, 0)))


def test_ruling_3_a_fallen_piece_that_merely_leans_does_not():
    scene = on("xxx/xxx/xxx", block((3, 3, 6)), leaning_plank(5, 65, 3))
    result = check(scene)
    assert (result.base_ok, result.tower, result.verdict) == (True, (0,), "stands")
    assert {force.contact[:2] for force in result.forces} >= {(-1, 1), (-1, 0)}
    assert len(result.forces) == 3


def test_ruling_3_a_leaning_piece_that_holds_the_tower_up_is_a_prop():
    # Two planks lean on each other like a tent, and their ridge carries the end of a beam.
    right = leaning_plank(3, math.degrees(math.atan2(4, 3)), 4.5)
    left = right.turned(np.diag([-1.0, -1.0, 1.0])).moved(9 - 2 * right.position[0])
    assert right.top == pytest.approx(3)
    result = check(on("x", block((1, 1, 3)), block((6, 1, 1), (0, 0, 3), density=0.1), left, right))
    assert (result.verdict, result.base_ok, result.tower) == ("stands", False, (0, 1, 2, 3))


@pytest.mark.parametrize(("shift", "correct"), [(0.19, True), (-0.2, True), (0.21, False), (0.5, False)])
def test_ruling_4_a_hand_is_not_exact(shift, correct):
    assert judge(on("xx", block((2, 1, 1), (0, shift, 0)))).base_ok is correct


def test_a_turn_can_take_the_far_cubes_off_their_squares():
    assert judge(on("xxxxx", block((5, 1, 1), yaw=5))).base_ok
    result = judge(on("xxxxx", block((5, 1, 1), yaw=8)))
    assert (result.empty, result.outside) == (((0, 0, 0), (4, 0, 0)), ((0, -1, 0), (4, 1, 0)))


def test_the_shipped_mistakes_are_named():
    wrong, hole = judge(Scene.load("wrong-base")), judge(Scene.load("adult-hole"))
    assert (wrong.empty, wrong.outside, wrong.height, wrong.gems) == (((1, 0, 0),), ((2, 0, 0),), 5, 0)
    assert (hole.empty, hole.outside, hole.gems) == (((1, 0, 1),), (), 0)


def test_a_piece_in_mid_air_adds_no_height_and_falls():
    result = check(on("x", block((1, 1, 2)), block((1, 1, 1), (0, 0, 9))))
    assert (result.height, result.verdict, result.falling) == (2, "falls", (1,))


def test_without_a_board_everything_is_measured():
    result = judge(Scene([block((1, 1, 1)), block((1, 1, 7), (5, 0, 0))]))
    assert (result.base_ok, result.height, result.gems) == (None, 7, 3)
    assert (judge(Scene()).gems, check(on("x")).verdict) == (0, "stands")
