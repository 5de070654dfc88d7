import math
from dataclasses import replace

import numpy as np
import pytest
from blocks import block

from sim import InputError, Scene, settle
from sim.tower.dynamics.push import Push
from sim.tower.dynamics.tilt_shake import smallest_knock, tilt_in_bullet


def column(cubes, pitch=1.0):
    return Scene([block((1, 1, 1), (0, 0, n * pitch)) for n in range(cubes)])


def heavy_on_light(ratio, size=1):
    light = block((1, 1, 1), density=0.001)
    return Scene(
        [light, block((size,) * 3, (0.7 - size / 2, 0.6 - size / 2, 1), density=ratio / 1000 / size**3)]
    )


@pytest.mark.parametrize(
    ("scene", "height"),
    [
        (column(26), 26),
        (column(33), 33),
        (column(12, 1.028), 12),
        (column(12, 0.972), 12),
        (heavy_on_light(400), 2),
        (heavy_on_light(900, 3), 4),
    ],
    ids=["26 cubes", "33 cubes", "gaps", "overlaps", "400 to 1", "900 to 1"],
)
def test_what_must_stand_stands_in_bullet_itself(scene, height):
    result = settle(scene)
    assert (result.stood, result.at_rest, result.remark) == (True, True, "")
    assert result.seconds > 0 and result.height == pytest.approx(height)


@pytest.mark.parametrize(
    ("scene", "why"), [(heavy_on_light(1e6), "1,000,000 times its own mass"), (column(150), "150 pieces")]
)
def test_what_is_beyond_bullet_is_said_and_not_dropped(scene, why):
    result = settle(scene)
    assert result.stood and why in result.remark and "statics" in result.remark


def test_a_heavy_piece_past_the_edge_still_falls():
    light, heavy = heavy_on_light(500).pieces
    assert not settle(Scene([light, heavy.moved(dx=0.4)])).stood


def test_the_bevel_narrows_what_a_column_stands_on():
    bevelled = Scene([block((1, 1, 6))], bevel=0.06)
    assert tilt_in_bullet(bevelled, 0, 8) == pytest.approx(math.degrees(math.atan(0.88 / 6)), abs=0.2)
    near_the_edge = Scene([block((2, 2, 1)), block((1, 1, 3), (1.47, 0.2, 1))])
    assert settle(near_the_edge).stood and not settle(replace(near_the_edge, bevel=0.06)).stood


def test_a_bevelled_piece_of_many_cubes_keeps_all_its_boxes():
    assert settle(Scene([block((4, 4, 2)), block((1, 1, 1), (3, 3, 2))], bevel=0.06)).stood


def test_a_disagreement_with_statics_is_explained():
    result = settle("diamond-five-rough")
    assert not result.stood and "grip" in result.remark


def test_the_frames_follow_a_free_fall():
    result = settle(Scene([block((1, 1, 1), (0, 0, 30))]), fps=np.int64(20))
    heights = [frame.pieces[0].bottom for frame in result.frames]
    assert heights[:7] == pytest.approx([30 - 490.5 * (n / 20) ** 2 / 2 for n in range(7)], abs=0.35)
    assert result.frames[-1] == result.scene and settle("column").frames == ()


@pytest.mark.parametrize("cube_mm", [20, 45])
def test_a_push_tips_a_column_where_the_lever_rule_says(cube_mm):
    scene = Scene([block((1, 1, 6))], cube_mm=cube_mm)
    tipping = scene.newtons(6) * 0.5 / 6
    stood = [
        settle(scene, push=Push((0, 0.5, 6), (share * tipping, 0, 0), 1)).stood for share in (0.95, 1.05)
    ]
    assert stood == [True, False]


def test_the_smallest_knock_just_lifts_a_column_over_its_edge():
    scene = Scene([block((1, 1, 6))], friction=2)
    knock = smallest_knock(scene)
    kilograms, metres = 0.048, 0.02
    radius = math.hypot(0.5, 3) * metres
    inertia = 4 / 3 * kilograms * radius**2  # about the edge
    momentum = math.sqrt(2 * inertia * kilograms * 9.81 * (radius - 3 * metres))
    assert knock.newton_seconds == pytest.approx(momentum / (knock.point[2] * metres), rel=0.06)
    assert smallest_knock(Scene([block((4, 4, 1))])) is None  # it only slides


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Push((5, 5, 5), (1, 0, 0)), "no piece is at"),
        (lambda: Push((0, 0), (1, 0, 0)), "three finite numbers"),
        (lambda: Push((0, 0, 1), (math.nan, 0, 0)), "finite"),
        (lambda: Push((0, 0, 1), (1e12, 0, 0)), "newtons"),
        (lambda: "hard", "is a Push"),
    ],
)
def test_a_bad_push_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        settle("column", push=make())


def test_the_command_knocks_and_gives_frames(ubongo):
    (answer,) = ubongo(
        "settle", "column", "--at", "0,0.5,6", "--knock", "0.008,0,0", "--fps", 10, "--json"
    ).records
    assert not answer["stood"] and answer["frames"][0][0][2] == 3 and answer["frames"][-1][0][2] == 0.5
    assert ubongo("settle", "column", "--push", "1,0,0").refused("--at")
