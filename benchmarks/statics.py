"""Exact statics beside Bullet on full towers: how much faster it is, and how often the two agree.

python benchmarks/statics.py [TOWERS]
"""

import sys
import time
from dataclasses import replace
from itertools import count, islice, pairwise

import numpy as np

from sim.bots.builders import BUILDERS
from sim.bots.building import build
from sim.game.decks import deck
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Polycube
from sim.parts.scene import Scene
from sim.tower.collision import contacts
from sim.tower.dynamics.settle import STOOD_WITHIN, Release, settle
from sim.tower.dynamics.world import World
from sim.tower.statics.equilibrium import balances, critical_tilt
from sim.tower.verdict import describe
from sim.tower.verdict.check import check

BANDS = (0, 0.25, 0.5, 1, 2, 90)  # degrees to spare


def towers():
    """Towers of all 8 pieces on correct bases, by a clumsy builder for whom nothing falls."""
    clumsy = replace(
        BUILDERS["eager"], slip=0.12, misjudge=0.1, wrong_base=0, dare_deg=0, spare_base_pieces=2
    )
    boards = deck("junior") + deck("adult")
    for number in count():
        puzzle = boards[np.random.default_rng(number).integers(len(boards))]
        table = Scene.on(puzzle.board, puzzle.edition)
        scene = build(
            clumsy, puzzle, table, [number], 3600, lambda held: Release(held, (), None, False)
        ).scene
        if len(scene.pieces) == 8:
            yield scene


def afresh(job, scene):
    """The answer and its CPU seconds, with nothing remembered about this tower."""
    contacts.forget()
    scene = scene.with_pieces(replace(placed) for placed in scene.pieces)
    start = time.process_time()
    return job(scene), time.process_time() - start


def stands_in_plain_bullet(scene):
    with World(scene) as world:
        world.step(2000)
        return world.moved() <= STOOD_WITHIN


def wall(rows, bricks, thick):
    """A running bond of bricks 4 cubes long, whose every other row is one short."""
    shape = Polycube.of((x, y, 0) for x in range(4) for y in range(thick))
    corners = [(4 * n + 2 * (z % 2), 0, z) for z in range(rows) for n in range(bricks - z % 2)]
    return Scene(tuple(Placed.lying(Piece(None, shape, "#aa5533"), shape, corner) for corner in corners))


def all_of_check(scene):
    result = check(scene)
    return describe.balance(result), result.forces


def main(number):
    jobs = balances, critical_tilt, stands_in_plain_bullet, lambda scene: settle(scene).stood
    rows = [[afresh(job, scene) for job in jobs] for scene in islice(towers(), number)]
    verdict, tilt, bullet, settled = np.array(rows, dtype=float).transpose(1, 2, 0)
    stands = verdict[0] == 1
    print(f"{number} towers of 8 pieces, of which {stands.sum()} balance. Mean CPU time for one:")
    print(f"  Bullet, 2 s at 1000 Hz  {bullet[1].mean() * 1000:7.2f} ms")
    for name, seconds in (("stands or falls", verdict[1]), ("tilt_deg", tilt[1][stands])):
        print(f"  {name:22}  {seconds.mean() * 1000:7.2f} ms  {bullet[1].mean() / seconds.mean():5.0f}x")
    print("Towers on which statics agrees with 2 s of Bullet, and with `settle`:")
    groups = {"falls": ~stands}
    groups |= {f"{a}° to {b}°": (a <= tilt[0]) & (tilt[0] < b) for a, b in pairwise(BANDS)}
    for name, chosen in (groups | {"all": np.ones(number, dtype=bool)}).items():
        agree = [(stood[chosen] == stands[chosen]).sum() for stood in (bullet[0], settled[0])]
        print(f"  {name:14} {agree[0]:4} and {agree[1]:4} of {chosen.sum():4}")
    for shape in ((20, 11, 1), (4, 51, 2)):
        scene = wall(*shape)
        _, seconds = afresh(all_of_check, scene)
        print(f"All of `check` on {len(scene.pieces)} bricks in {shape[0]} rows: {seconds:.1f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
