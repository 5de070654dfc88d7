"""Whether every best tower of the decks stands at every step in MuJoCo, from our own export with its bevels.

python benchmarks/mujoco_towers.py [ID...]
"""

import sys

import mujoco
import numpy as np

from sim.draw.formats.mjcf import mjcf_text
from sim.game.decks import deck, find_puzzle

SECONDS = 2.0  # simulated, for each step
STAYS_WITHIN = 0.05  # cubes


def furthest_move(scene, seconds=SECONDS):
    """In cubes, of any cube's middle."""
    model = mujoco.MjModel.from_xml_string(mjcf_text(scene))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    before = data.geom_xpos.copy()
    mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
    return np.linalg.norm(data.geom_xpos - before, axis=1).max() * 1000 / scene.cube_mm


def moves_at_each_step(tower):
    return [furthest_move(tower.with_pieces(tower.pieces[: n + 1])) for n in range(len(tower.pieces))]


def main():
    puzzles = [find_puzzle(name) for name in sys.argv[1:]] or [*deck("junior"), *deck("adult")]
    steps, fallen, furthest = 0, 0, 0.0
    for puzzle in puzzles:
        moves = moves_at_each_step(puzzle.tower)
        steps += len(moves)
        furthest = max(furthest, *moves)
        if max(moves) > STAYS_WITHIN:
            fallen += 1
            print(f"{puzzle.id}: step {np.argmax(moves) + 1} moves by {max(moves):.3f} cubes", flush=True)
    print(
        f"MuJoCo {mujoco.__version__}: {len(puzzles) - fallen} of {len(puzzles)} towers stand "
        f"for {SECONDS:g} s at each of their {steps} steps; no cube moves by more than {furthest:.3f} cubes"
    )
    sys.exit(1 if fallen else 0)


if __name__ == "__main__":
    main()
