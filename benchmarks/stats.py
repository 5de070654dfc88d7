"""The engines of `stats` beside plain loops in Bullet and MuJoCo, and two workers beside one.

All play the same rounds: the eager builder on level 2.

python benchmarks/stats.py [ROUNDS [ROUNDS_FOR_WORKERS]]
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import mujoco
import numpy as np

from sim.draw.formats.mjcf import mjcf_text
from sim.parts.placed import Placed
from sim.study.runs.plan import Dealer, plan_of
from sim.study.runs.rounds import play
from sim.study.runs.stats import play_run
from sim.tower.collision.contacts import forget
from sim.tower.collision.sweep import untangled
from sim.tower.dynamics.settle import Release, moved_pieces, release
from sim.tower.dynamics.world import World

STEPS = 2000  # two simulated seconds at 1000 Hz


def released(before, after):
    moved = moved_pieces(before, after)
    return Release(after if moved else before, moved, None, simulated=True)


def plain_bullet(scene):
    with World(scene) as world:
        world.step(STEPS)
        return released(scene, world.scene())


def plain_mujoco(scene):
    model = mujoco.MjModel.from_xml_string(mjcf_text(scene))
    model.opt.timestep = 0.001
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    start = data.xmat[1:].reshape(-1, 3, 3).copy()
    mujoco.mj_step(model, data, STEPS)
    turns = data.xmat[1:].reshape(-1, 3, 3) @ start.transpose(0, 2, 1)
    pieces = []
    for was, centre, turn in zip(scene.pieces, data.xipos[1:] * 1000 / scene.cube_mm, turns, strict=True):
        now = Placed.posed(was.piece, centre, turn @ was.rotation)
        pieces.append(was if np.abs(now.centres - was.centres).max() < 0.02 else now)
    return released(scene, untangled(scene.with_pieces(pieces)))


def engines(plan, rounds):
    dealer = Dealer(plan, plan.cards())
    for number in range(rounds, rounds + 25):  # compile, and meet every board once
        play(dealer.task(number))
    ways = {"plain Bullet": plain_bullet, "plain MuJoCo": plain_mujoco}
    ways |= {engine: partial(release, engine=engine) for engine in ("bullet", "auto")}
    seconds, records = dict.fromkeys(ways, 0.0), {name: [] for name in ways}
    for number in range(rounds):  # taking turns, so that a busy moment costs all the same
        for name, let_go in ways.items():
            forget()
            start = time.process_time()
            records[name].append(play(dealer.task(number), let_go))
            seconds[name] += time.process_time() - start
    print(f"{rounds} rounds on one core, in CPU time:")
    print("engine         ms a round  against plain Bullet  simulated  mean height  collapses  same as auto")
    fell_in_auto = np.array([record.row.collapsed for record in records["auto"]])
    for name, played in records.items():
        fell = np.array([record.row.collapsed for record in played])
        print(
            f"{name:14} {seconds[name] / rounds * 1000:10.1f}"
            f" {seconds['plain Bullet'] / seconds[name]:20.1f}x"
            f" {np.mean([one.simulated for record in played for one in record.releases]):10.1%}"
            f" {np.mean([record.row.height for record in played]):12.2f} {fell.mean():10.1%}"
            f" {(fell & fell_in_auto).sum() / max(1, (fell | fell_in_auto).sum()):13.1%}"
        )


def rate(plan, rounds, workers):
    with TemporaryDirectory() as folder:
        return rounds / play_run(plan, rounds, Path(folder), workers=workers).seconds


def cold_rate(*run):
    """In a new process, so that one worker starts with caches as empty as those of two."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(rate, *run).result()


def workers(plan, rounds):
    print(f"{rounds} rounds in wall time, with the start of the workers:")
    for _ in range(3):
        one, two = cold_rate(plan, rounds, 1), cold_rate(plan, rounds, 2)
        print(f"1 worker {one:.1f} a second, 2 workers {two:.1f}: {two / one:.2f}x", flush=True)


if __name__ == "__main__":
    sizes = [*map(int, sys.argv[1:]), *(200, 3000)[len(sys.argv) - 1 :]]
    eager = plan_of(builders=["eager"], levels=[2])
    for job, size in zip((engines, workers), sizes, strict=True):
        if size:
            job(eager, size)
