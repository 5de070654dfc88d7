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
from sim.parts.editions import Edition
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Polycube
from sim.parts.scene import Scene
from sim.tower.collision import catches, contacts
from sim.tower.dynamics.release import ENOUGH_DEG, STOOD_WITHIN, Release
from sim.tower.dynamics.settle import settle
from sim.tower.dynamics.world import World
from sim.tower.statics.equilibrium import balances, critical_tilt
from sim.tower.statics.margin import margin
from sim.tower.verdict import describe
from sim.tower.verdict.check import check

BANDS = (0, 0.25, 0.5, 1, 2, 90)  # degrees to spare


def towers():
    """Bevelled towers of all 8 pieces on correct bases, by a clumsy builder for whom nothing falls."""
    clumsy = replace(
        BUILDERS["eager"], slip=0.12, misjudge=0.1, wrong_base=0, dare_deg=0, spare_base_pieces=2
    )
    boards = deck("junior") + deck("adult")
    for number in count():
        puzzle = boards[np.random.default_rng(number).integers(len(boards))]
        empty = Scene.on(puzzle.board, Edition.standard(puzzle.edition))
        scene = build(
            clumsy, puzzle, empty, [number], 3600, lambda held: Release(held, (), None, False)
        ).scene
        if len(scene.pieces) == 8:
            yield scene


def afresh(job, scene):
    """The answer and its CPU seconds, with nothing remembered about this tower."""
    contacts.forget()
    catches.forget()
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
    jobs = {
        "stands or falls": balances,
        "tilt_deg": critical_tilt,
        "a release's margin": lambda scene: margin(scene, ENOUGH_DEG).tilt_deg,
        "`check`, with HiGHS": lambda scene: check(scene).tilt_deg,
        "Bullet": stands_in_plain_bullet,
        "settle": lambda scene: settle(scene).stood,
    }
    scenes = list(islice(towers(), number))
    results = {}
    for name, job in jobs.items():
        job(scenes[0])  # loads what is compiled
        results[name] = np.array([afresh(job, scene) for scene in scenes], dtype=float).T
    bullet, settled = results.pop("Bullet"), results.pop("settle")
    stands, tilt = results["stands or falls"][0] == 1, results["tilt_deg"]
    print(f"{number} bevelled towers of 8 pieces, of which {stands.sum()} balance. Mean CPU time for one:")
    print(f"  Bullet, 2 s at 1000 Hz  {bullet[1].mean() * 1000:7.2f} ms")
    for name, (_, seconds) in results.items():
        print(f"  {name:22}  {seconds.mean() * 1000:7.2f} ms  {bullet[1].mean() / seconds.mean():5.0f}x")
    apart = np.abs(np.nan_to_num(tilt[0], nan=-1) - np.nan_to_num(results["`check`, with HiGHS"][0], nan=-1))
    print(f"The compiled tilt and that from HiGHS differ by at most {apart.max():.4f}°.")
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
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
