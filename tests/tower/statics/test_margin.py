"""Towers that are caught or that grip, and the compiled margin beside HiGHS."""

import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from blocks import block
from made_up import dropped
from scipy.spatial.transform import Rotation

from sim import Piece, Placed, Scene, check, deck, settle
from sim.parts.polycube import Polycube
from sim.tower.collision.sweep import free_run, landing
from sim.tower.statics.equilibrium import Statics, balances, bears, critical_tilt, quickly
from sim.tower.statics.margin import margin, surely_bears
from sim.tower.verdict import describe

HOOK = Scene.load("hook")


def shaped(cubes, **pose):
    return Placed.at(Piece(None, Polycube.of(cubes), "#888888"), cubes, **pose)


def test_a_hook_is_caught_and_needs_the_friction_that_its_lever_says():
    result = check(HOOK)
    assert (result.verdict, result.caught, result.needs_friction) == ("stands", True, False)
    assert (result.failing_step, settle(HOOK).stood) == (None, True)
    assert "upright faces hold it" in " ".join(describe.balance(result))
    assert margin(HOOK) == (pytest.approx(result.tilt_deg, abs=1e-3), True, False)
    assert balances(HOOK) and bears(HOOK, 1) and not surely_bears(HOOK, 1)
    # Its centre of mass is 1/6 + 0.06 beyond the flat, and its foot presses 0.94 below the top.
    least = (1 / 6 + 0.06) / 0.94
    verdicts = [check(replace(HOOK, friction=least + more)).verdict for more in (-0.01, 0.01)]
    assert verdicts == ["falls", "stands"]


@pytest.mark.parametrize("bevel", [0, 0.06])
def test_a_peg_is_held_in_its_socket_but_not_in_a_wide_one(bevel):
    def socket(width):
        walls = [(x, 0, z) for x in (0, width + 1) for z in (1, 2)]
        cup = shaped([*walls, *((x, 0, 0) for x in range(width + 2))], density=30)
        peg = shaped([(1, 0, 1), (1, 0, 2), (1, 0, 3), (1, 0, 4), (2, 0, 4), (3, 0, 4), (4, 0, 4)])
        return check(Scene([cup, peg], bevel=bevel))

    assert (socket(1).verdict, socket(1).caught) == ("stands", True)
    assert (socket(2).verdict, socket(2).caught) == ("falls", False)


def test_upright_faces_invent_no_squeeze_and_add_nothing_to_a_tower_that_stands():
    walls = [block((2, 2, 3), (-1, 0, 0)), block((2, 2, 3), (2, 0, 0))]
    assert check(Scene([*walls, block((1, 1, 1), (1, 0, 2))], friction=5)).verdict == "falls"
    result = check(Scene([*walls, block((1, 2, 6), (1, 0, 0))]))
    assert (result.tilt_deg, result.caught) == (pytest.approx(math.degrees(math.atan(1 / 6))), False)


def test_what_falls_elsewhere_is_blamed_and_not_the_hook():
    scene = HOOK.adding(block((1, 1, 1), (5, 0, 0))).adding(block((1, 1, 1), (5.6, 0, 1)))
    result = check(scene)
    assert (result.verdict, result.falling, result.failing_step) == ("falls", (3,), 3)
    assert result.saving_slide.piece == 3


def test_a_tower_that_grips_is_marked_and_ordinary_ones_are_not():
    diamond = Scene.load("diamond-five-rough")
    assert check(diamond).needs_friction and margin(diamond, 1).needs_friction
    assert "ubongo settle" in " ".join(describe.balance(check(diamond)))
    assert bears(diamond, 0.1) and not surely_bears(diamond, 0.1)
    for name in ("good-tower", "counterweight", "overhang-four", "overhang-falls"):
        assert not check(name).needs_friction


def test_a_ladder_needs_a_foothold_but_does_not_grip():
    wall = Scene([block((3, 3, 2), (0, -1, 0))])
    plank = block((1, 1, 5)).turned(Rotation.from_euler("y", 30, degrees=True))
    plank = landing(Scene(), plank.moved(-5))
    result = check(wall.adding(plank.moved(free_run(wall, plank, (1, 0, 0)))))
    assert (result.verdict, result.needs_friction) == ("stands", False)
    assert check(replace(result.scene, friction=0.05)).verdict == "falls"


def seeded_scenes():
    rng = np.random.default_rng(5)
    for puzzle in deck("junior")[::12] + deck("adult")[::5]:
        tower = puzzle.tower
        shaken = [placed.moved(*rng.normal(0, 0.03, 2)) for placed in tower.pieces[puzzle.base_pieces :]]
        pieces = [*tower.pieces[: puzzle.base_pieces], *shaken]
        for count in (puzzle.base_pieces, len(pieces)):
            friction, bevel = rng.choice([0.1, 0.5, 2.0]), rng.choice([0, 0.06])
            yield Scene(pieces[:count], friction=friction, bevel=bevel)
    for seed in (21, 30, 71, 88, 91, 151, 240, 336, 344, 386, 392, 482, *range(10)):
        yield dropped(seed, spread=1.0)


def test_the_compiled_margin_agrees_with_highs():
    seen = []
    for scene in seeded_scenes():
        quick, statics = quickly(scene, 0.2, slippery=True), Statics(scene)
        if quick is None:
            continue
        assert (quick[0] >= 0) == statics.balances
        if statics.balances:
            exact = statics.limit(0.2).acceleration
            assert quick == (pytest.approx(exact, abs=2e-4), statics.needs_friction(exact))
        seen.append((statics.balances, len(statics.joints) < len(scene.pieces), quick[1]))
    assert seen.count((True, True, False)) > 20 and (True, True, True) in seen
    assert any(not stands for stands, _, _ in seen)


def test_close_and_odd_cases_are_left_to_highs():
    assert quickly(Scene.load("harmonic"), 1) is None and critical_tilt(Scene.load("harmonic")) < 0.001
    assert critical_tilt(Scene([block((1, 1, 1), (0, 0, 3))])) is None
    assert critical_tilt(Scene(), 10) == pytest.approx(10)
    assert critical_tilt(Scene([block((1, 1, 2))], friction=0)) == 0


GUEST = """
import highspy, sim

def theirs(threads):
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("threads", threads)
    x = highs.addVariable(0, 3)
    highs.maximize(x)
    assert highs.getModelStatus() == highspy.HighsModelStatus.kOptimal

for step in ("ours", "theirs", "ours", "theirs"):
    if step == "ours":
        assert sim.check("diamond-four").verdict == "marginal"
    else:
        theirs(2)
"""


def test_other_users_of_highs_keep_their_threads_in_either_order():
    done = subprocess.run([sys.executable, "-c", GUEST], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
