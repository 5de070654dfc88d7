"""Whether every best tower of the decks stands at every step in MuJoCo, from our own export with its bevels.

python benchmarks/mujoco_towers.py [ID or SCENE.toml ...]
"""

import sys
from pathlib import Path

import mujoco
import numpy as np

from sim.game.decks import deck, find_puzzle
from sim.parts.scene import Scene

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from second_engine import furthest_move

SECONDS = 2.0  # simulated, for each step
STAYS_WITHIN = 0.05  # cubes


def moves_at_each_step(tower):
    return [
        furthest_move(tower.with_pieces(tower.pieces[: n + 1]), SECONDS) for n in range(len(tower.pieces))
    ]


def main():
    names = sys.argv[1:] or [puzzle.id for puzzle in (*deck("junior"), *deck("adult"))]
    steps, fallen, furthest = 0, 0, 0.0
    for name in names:
        moves = moves_at_each_step(Scene.load(name) if name.endswith(".toml") else find_puzzle(name).tower)
        steps += len(moves)
        furthest = max(furthest, *moves)
        if max(moves) > STAYS_WITHIN:
            fallen += 1
            print(f"{name}: step {np.argmax(moves) + 1} moves by {max(moves):.3f} cubes", flush=True)
    print(
        f"MuJoCo {mujoco.__version__}: {len(names) - fallen} of {len(names)} towers stand "
        f"for {SECONDS:g} s at each of their {steps} steps; no cube moves by more than {furthest:.3f} cubes"
    )
    sys.exit(1 if fallen else 0)


if __name__ == "__main__":
    main()
