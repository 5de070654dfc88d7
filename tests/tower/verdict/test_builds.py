import math
from collections import Counter
from statistics import NormalDist

import numpy as np
import pytest

import sim
from sim.parts.scene import Scene
from sim.tower.collision.hand import Hand
from sim.tower.verdict.builds import build_once, count_builds, most_bevel


def dominoes(*corners, bevel=0.0):
    """Upright dominoes, one on another."""
    piece = sim.Edition.of("junior").pieces["red-domino"]
    loose = sim.Piece(None, piece.shape, piece.colour)
    cubes = ([[x, y, 2 * n], [x, y, 2 * n + 1]] for n, (x, y) in enumerate(corners))
    return Scene(tuple(sim.Placed.at(loose, one) for one in cubes), bevel=bevel)


def test_one_domino_stays_on_another_as_often_as_the_normal_law_says():
    along_one_axis = 2 * NormalDist(0, 0.2 * math.sqrt(2)).cdf(0.5) - 1
    counted = count_builds(dominoes((0, 0), (0, 0)), Hand(0.2, 0), 4000)
    assert counted.chance == pytest.approx(along_one_axis**2, abs=0.02)
    assert set(counted.failures) == {1}


@pytest.mark.parametrize("hand", [Hand(0.1, 4), Hand(0.25, 10)])
@pytest.mark.parametrize("name", ["J1-02", "J4-10", "A3-07", "harmonic", "counterweight", "hook"])
def test_the_count_is_that_of_building_piece_by_piece(name, hand):
    tower = Scene.load(name) if name.islower() else sim.find_puzzle(name).tower
    laid = Counter(len(build_once(tower, hand, np.random.default_rng([7, n])).pieces) for n in range(40))
    del laid[len(tower.pieces)]
    assert count_builds(tower, hand, 40, seed=7).failures == laid


def test_the_most_bevel_is_what_the_nearest_edge_leaves():
    assert most_bevel(dominoes((0, 0), (0.4, 0), bevel=0.06)) == pytest.approx(0.1, abs=0.001)
    assert most_bevel(dominoes((0, 0), (0.6, 0))) is None
