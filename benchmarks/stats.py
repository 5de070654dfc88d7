"""The engines of `stats` beside plain loops in Bullet and MuJoCo, and what ranges, workers and length cost.

All play the eager builder's rounds on level 2, with the same bevelled shapes.

python benchmarks/stats.py [engines | falls | ranges | workers | memory] [ROUNDS]
"""

import os
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import mujoco
import numpy as np

from sim.draw.formats.mjcf import mjcf_text
from sim.parts.placed import Placed
from sim.study.campaigns.workers import Backend
from sim.study.runs.plan import plan_of
from sim.study.runs.rounds import play
from sim.study.runs.stats import play_run
from sim.tower.collision.contacts import forget
from sim.tower.collision.sweep import untangled
from sim.tower.dynamics.release import Release, moved_pieces, release
from sim.tower.dynamics.world import World
from sim.tower.verdict.judge import judge

WARMING = 25  # rounds that meet every board, and are not timed
STEPS = 2000  # two simulated seconds at 1000 Hz
# A plain loop costs nearly the same in every round, so it plays only a share of them. Both numbers are
# prime, so that the share meets every board.
PLAIN_EVERY, MUJOCO_EVERY = 7, 37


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
    task_of = plan.tasks()
    for number in range(rounds, rounds + 50):  # compile, and meet every board
        play(task_of(number))
    ways = {"plain Bullet": (plain_bullet, PLAIN_EVERY), "plain MuJoCo": (plain_mujoco, MUJOCO_EVERY)}
    ways |= {engine: (partial(release, engine=engine), 1) for engine in ("bullet", "auto")}
    seconds, records = dict.fromkeys(ways, 0.0), {name: {} for name in ways}
    for number in range(rounds):  # taking turns, so that a busy moment costs all the same
        for name, (let_go, every) in ways.items():
            if number % every == 0:
                forget()
                start = time.process_time()
                records[name][number] = play(task_of(number), let_go)
                seconds[name] += time.process_time() - start
    each = {name: seconds[name] / len(records[name]) for name in ways}
    print("On one core, in CPU time. The last two columns compare with auto on the same rounds.")
    print(
        "engine        rounds  ms a round  speed  simulated  height  collapses  same collapses  height less"
    )
    for name, played in records.items():
        rows = [record.row for record in played.values()]
        in_auto = [records["auto"][number].row for number in played]
        fell, fell_in_auto = (np.array([row.collapsed for row in some]) for some in (rows, in_auto))
        height, height_in_auto = (np.mean([row.height for row in some]) for some in (rows, in_auto))
        simulated = np.mean([one.simulated for record in played.values() for one in record.releases])
        print(
            f"{name:13} {len(rows):6} {each[name] * 1000:11.1f} {each['plain Bullet'] / each[name]:5.1f}x"
            f" {simulated:10.1%} {height:7.2f} {fell.mean():10.1%}"
            f" {(fell & fell_in_auto).sum() / max(1, (fell | fell_in_auto).sum()):15.1%}"
            f" {height - height_in_auto:12.2f}"
        )


def falls(_, rounds):
    """The child's rounds are played too, since they have the most falls."""
    task_of, differences = plan_of(builders=["eager", "child"], levels=[2]).tasks(), []

    def both_ways(scene):
        early = release(scene)
        if early.fell:
            differences.append(
                judge(early.scene).height - judge(release(scene, whole_fall=True).scene).height
            )
        return early

    for number in range(rounds):
        play(task_of(number), both_ways)
    higher, lower = (np.sum(sign * np.array(differences) >= 0.5) for sign in (1, -1))
    error = 1.96 * np.std(differences, ddof=1) / len(differences) ** 0.5
    print(
        f"Of {len(differences)} falls that end early, {higher} leave a higher tower and {lower} a lower one"
    )
    print(f"than the whole fall. The mean difference is {np.mean(differences):+.2f} ± {error:.2f} cubes.")


def rate(plan, rounds, workers):
    with TemporaryDirectory() as folder:
        _, throughput = play_run(plan, rounds, Path(folder), Backend(workers))
        return rounds / throughput.seconds


def cold_rate(*run):
    """In a new process, so that one worker starts with caches as empty as those of two."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(rate, *run).result()


def workers(plan, rounds):
    print(f"{rounds} rounds in wall time, with the start of the workers:")
    for _ in range(3):
        one, two = cold_rate(plan, rounds, 1), cold_rate(plan, rounds, 2)
        print(f"1 worker {one:.1f} a second, 2 workers {two:.1f}: {two / one:.2f}x", flush=True)


def ranges(plan, rounds):
    """Narrow ranges play nearly the same rounds, and show what drawing costs. Wide ones add other falls."""
    narrow = {"builders": "eager:slip=0.069..0.071:dare_deg=1.45..1.5", "bevels": "0.059..0.06"}
    wide = {"builders": "eager:slip=0.05..0.09:dare_deg=1..2", "bevels": "0.04..0.08"}
    tasks = {"no": plan.tasks()}
    tasks["narrow"] = plan_of(levels=[2], frictions="0.49..0.51", **narrow).tasks()
    tasks["wide"] = plan_of(levels=[2], frictions="0.4..0.6", **wide).tasks()
    seconds, falls = Counter(), Counter()
    for number in range(rounds + WARMING):
        for name, task_of in tasks.items():
            start = time.process_time()
            fell = play(task_of(number)).row.collapsed
            if number >= WARMING:
                seconds[name] += time.process_time() - start
                falls[name] += fell
    for name in tasks:
        print(f"{name} ranges: {seconds[name] / seconds['no']:.2f}x, {falls[name]} rounds with a fall")


def memory(_, rounds):
    """The peak of the whole command with its report. A drawn bevel gives the caches the most to keep."""
    for count in (rounds, 10 * rounds):
        with TemporaryDirectory() as folder:
            options = f"--builder eager --level 2 --bevel 0.04..0.08 --workers 1 --json --rounds {count}"
            command = [sys.executable, "-m", "sim", "stats", *options.split(), "--out", folder]
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            print(f"{count} rounds: {os.wait4(process.pid, 0)[2].ru_maxrss / 1024:.0f} MB", flush=True)


if __name__ == "__main__":
    usual_rounds = {engines: 400, falls: 800, ranges: 400, workers: 3000, memory: 400}
    for job, size in usual_rounds.items():
        if sys.argv[1:2] in ([], [job.__name__]):
            job(plan_of(builders=["eager"], levels=[2]), int(sys.argv[2]) if sys.argv[2:] else size)
