"""`check` beside two engines, on bevelled towers that only an upright face could hold.

python benchmarks/catches.py [TOWERS]
"""

import sys
from collections import Counter
from itertools import count, islice

import numpy as np
from mujoco_towers import furthest_move
from statics import stands_in_plain_bullet

from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.tower.collision.catches import catches_of
from sim.tower.collision.sweep import landing
from sim.tower.dynamics.release import STOOD_WITHIN
from sim.tower.statics.equilibrium import Statics
from sim.tower.verdict.check import check


def towers():
    """Junior pieces lowered on the grid, until the last one cannot balance and touches a neighbour's side."""
    edition = Edition.standard("junior")
    for seed in count():
        rng, scene = np.random.default_rng(seed), Scene.on(None, edition)
        for piece in rng.permutation(edition.pieces.pieces)[:4]:
            stance = piece.shape.orientations[rng.integers(len(piece.shape.orientations))]
            scene = scene.adding(landing(scene, Placed.lying(piece, stance, (*rng.integers(0, 2, 2), 0))))
            if not Statics(scene).balances:
                if any(catch.upper == len(scene.pieces) - 1 for catch in catches_of(scene)):
                    yield scene
                break


def main(number):
    tally = Counter()
    for scene in islice(towers(), number):
        engines = {stands_in_plain_bullet(scene), furthest_move(scene, 1.0) <= STOOD_WITHIN}
        seen = "they differ" if len(engines) == 2 else "both hold it" if True in engines else "both drop it"
        tally[seen, check(scene).caught] += 1
    print(f"{number} towers. In Bullet and MuJoCo    `check`: caught  falls")
    for seen in ("both hold it", "both drop it", "they differ"):
        print(f"  {seen:43} {tally[seen, True]:5} {tally[seen, False]:6}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
