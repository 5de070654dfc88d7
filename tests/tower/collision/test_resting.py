import math
from dataclasses import replace

import numpy as np
import pytest
from blocks import block
from second_engine import furthest_move

from sim.game.decks import find_puzzle
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.search.crowns import EIGHTH_TURN, random_rotation
from sim.tower.collision.resting import lower
from sim.tower.collision.sweep import fits
from sim.tower.statics.equilibrium import balances

PIECES = Edition.of("junior").pieces


@pytest.mark.parametrize("bevel", [0, 0.06, 0.2])
def test_a_corner_held_askew_settles_as_a_roof(bevel):
    scene = Scene(bevel=bevel)
    resting = lower(scene, Placed(PIECES["green-corner"], (0, 0, 5), (0.683, 0.183, -0.183, 0.683)))
    assert scene.top_of(resting) == pytest.approx(3 / math.sqrt(2) - bevel * math.sqrt(2), abs=1e-3)


def test_a_level_piece_stays_exactly_level_or_tips_off():
    scene = Scene([block((1, 1, 2))], bevel=0.06)
    assert lower(scene, block((1, 1, 1), (0.3, 0, 9))).cubes == [[0.3, 0, 2]]
    assert lower(scene, block((1, 1, 1), (0.47, 0, 9))).bottom < 0.1  # its middle is over the bevel


@pytest.mark.parametrize("bevel", [0, 0.06])
def test_each_piece_of_a_standing_tower_stays_where_it_is_laid(bevel):
    for name in ("J1-04", "A2-05"):
        tower = replace(find_puzzle(name).tower, bevel=bevel)
        for n, placed in enumerate(tower.pieces):
            assert lower(tower.with_pieces(tower.pieces[:n]), placed).cubes == placed.cubes


def test_it_starts_from_where_it_is_held():
    scene = Scene([block((1, 1, 3)), block((3, 1, 1), (-1, 0, 3))])
    assert lower(scene, block((1, 1, 1), (1, 0, 1))).bottom == 0
    assert lower(scene, block((1, 1, 1), (1, 0, 2.5))).bottom == 4  # it does not fit there


@pytest.mark.parametrize(("friction", "leans"), [(0.8, True), (0.1, False)])
def test_a_rod_against_a_wall_needs_friction(friction, leans):
    """A thin ladder at 45° needs a friction of √2 − 1 at both ends."""
    scene = Scene([block((3, 1, 8), (-1, -1, 0))], friction=friction)
    rod = block((1, 1, 8)).turned(EIGHTH_TURN)
    resting = lower(scene, rod.moved(dy=-rod.bounds[0, 1], dz=1 - rod.bottom))
    assert (resting.top > 6) == leans


@pytest.mark.parametrize("bevel", [0, 0.06])
def test_where_it_rests_statics_and_mujoco_agree(bevel):
    rng = np.random.default_rng(1)
    step = [block((4, 4, 1), density=3), block((4, 2, 1), (0, 2, 1), density=3)]
    scene = Scene(step, bevel=bevel)
    rests = [lower(scene, Placed.posed(piece, (2, 1.8, 7), random_rotation(rng))) for piece in PIECES]
    assert sum(not resting.level for resting in rests) >= 3
    assert all(fits(scene, resting) and balances(scene.adding(resting)) for resting in rests)
    assert sum(furthest_move(scene.adding(resting), seconds=0.4) < 0.05 for resting in rests) >= 7
