"""No move of the hand gives the pieces more energy than a hand could."""

import math

import numpy as np
import pytest

from sim import Edition, Placed, Scene, deck
from sim.tower.dynamics.world import World

EDITION = Edition.standard("junior")
SHARED_LOAD = {  # the hook touches the red twist, but the yellow one carries it
    "red-twist": [(2, 1, 0), (3, 1, 0), (3, 2, 0), (3, 2, 1)],
    "yellow-twist": [(0, 1, 0), (1, 0, 0), (1, 0, 1), (1, 1, 0)],
    "green-hook": [(1.15, 0.15, 2), (1.15, 0.15, 3), (1.15, 0.15, 4), (1.15, 1.15, 2), (2.15, 1.15, 2)],
    "blue-ell": [(1.1, 0.15, 5), (1.1, 0.15, 6), (1.1, 0.15, 7), (2.1, 0.15, 5)],
}
MOST_LIFT = 0.3  # cubes; a hand's speed is worth 0.15, and a piece that tips over its edge rises a little


def lift_after(world, seconds):
    """The most that the energy of the pieces would lift them all above where they came into the world."""
    masses = np.array([placed.mass for placed in world.start.pieces])
    began = np.array([placed.position[2] for placed in world.start.pieces])
    lifts = []
    for _ in range(round(seconds / 0.02)):
        world.advance(0.02)
        heights = np.array([placed.position[2] for placed in world.pieces()])
        speeds = np.array([math.hypot(*world.motion(n)[:3]) for n in range(len(masses))])
        lifts.append(np.average(heights - began + speeds**2 / (2 * world.start.gravity), weights=masses))
    return max(lifts)


def test_a_nudge_does_not_lift_a_load_that_another_piece_carries():
    pieces = [Placed.at(EDITION.pieces[name], cubes) for name, cubes in SHARED_LOAD.items()]
    with World(Scene.on(None, EDITION, pieces)) as world:
        world.nudge(0, 0, 0.1)
        assert lift_after(world, 0.4) < 0.02
        assert world.pieces()[0].position == pytest.approx(pieces[0].moved(dy=0.1).position, abs=0.02)


@pytest.mark.parametrize("seed", range(16))
def test_nudges_holds_and_their_repeats_throw_nothing(seed):
    rng = np.random.default_rng(seed)
    pieces = (tower := deck("junior")[rng.integers(100)].tower).pieces
    laid = int(rng.integers(2, 6))
    with World(tower.with_pieces(pieces[:laid])) as world:
        index, way = int(rng.integers(laid)), rng.normal(0, 0.25, 2)
        for _ in range(rng.integers(1, 4)):
            world.nudge(index, *way)
            assert lift_after(world, 0.12) < MOST_LIFT
            if rng.random() < 0.3:
                index, way = int(rng.integers(laid)), rng.normal(0, 0.25, 2)
        held = pieces[laid].moved(dz=max(0.0, world.scene().top + 0.1 - pieces[laid].bottom))
        world.grip(held)
        for _ in range(2):  # down into the tower, and across it
            world.steer(held.moved(*rng.normal(0, 1, 2), -rng.uniform(0, 3)))
            assert lift_after(world, 0.12) < MOST_LIFT
