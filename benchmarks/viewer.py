"""The window's frame rate with four full towers, one of them collapsing, beside another version's.

    git worktree add ../released COMMIT
    export LIBGL_ALWAYS_SOFTWARE=1
    xvfb-run -s "-screen 0 1280x720x24" python benchmarks/viewer.py --beside ../released

The camera circles all the while, so no frame can reuse the last one's picture. The clock gives every
frame 1/30 s, so Bullet has as much to do as it has at the target rate. With --beside, this script and that
of the other checkout take turns, each in a process of its own.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import numpy as np

from sim.game.decks import deck
from sim.match.sandbox import SandboxTurn
from sim.parts.giraffe import Giraffe
from sim.room.tower_hand import TowerHand
from sim.room.view import BoardView
from sim.tower.dynamics.bullet import pybullet
from sim.viewer.building import scenery, tray
from sim.viewer.building.controls import Controls
from sim.viewer.building.gestures import hints_for
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.display import DESIGN, open_native
from sim.viewer.gl.opengl import gl
from sim.viewer.ui.window import Screen, Window

# The calls inside which a software driver does its work. The cost of all others counts as ours.
DRIVER_CALLS = (
    "glDrawArrays",
    "glDrawElements",
    "glClear",
    "glFlush",
    "glBindFramebuffer",
    "glBlitFramebuffer",
    "glBufferData",
)


class FourTowers(Screen):
    """The first tower is tipped over again whenever it has come to rest."""

    def __init__(self, window):
        super().__init__(window)
        towers = [puzzle.tower for puzzle in deck("junior") if len(puzzle.rows) == 8][:4]
        self.pictures = [
            TowerPicture(BoardView.still(tower), (9.0 * n, 0.0, 0.0)) for n, tower in enumerate(towers)
        ]
        self.falling, self.camera, self.collapses = towers[0], Camera(), 0
        self.turn = SandboxTurn(self.falling)
        self.hand = TowerHand(self.turn)
        self.controls = Controls(window, self.camera, self.pictures[0], self.hand.follow)
        self.foot = scenery.foot_at(self.pictures[-1])
        self.camera.keep_in_sight(scenery.bounds_of(self.pictures, self.foot))

    def update(self, seconds):
        if self.turn.at_rest:
            self.turn.reset(self.falling)
            self.turn.tilt(10.0, 90.0)
            self.collapses += 1
        self.turn.advance(seconds)
        self.pictures[0].show(BoardView.of(self.turn), self.hand.view())
        self.controls.update(seconds)
        for picture in self.pictures:
            picture.update(seconds)
        self.camera.free = self.window.ui.rect._replace(height=tray.strip_of(self.window.ui).y)
        self.camera.orbit(6 * seconds * np.cos(self.window.now), 0)
        self.camera.update(seconds)

    def draw(self, ui):
        items = [item for picture in self.pictures for item in picture.items()]
        items += scenery.measuring(self.pictures[-1], Giraffe.standard())
        self.window.stage.show(self.camera, [*items, scenery.table_for(self.pictures, self.foot)])
        for picture in self.pictures:
            ui.pill(*self.camera.project(np.add(picture.offset, (1, -2, 0))), f"{picture.judgement.height:g}")
        self.controls.draw(ui)
        ui.help_bar(hints_for(self.pictures[0]))


def timed(frame, frames):
    """Seconds for each frame: by the wall clock, and of CPU time in all threads."""
    rows = []
    for _ in range(frames):
        before = time.perf_counter(), time.process_time()
        frame()
        rows.append((time.perf_counter() - before[0], time.process_time() - before[1]))
    return np.array(rows)


def empty_window(frames):
    native = open_native("empty", DESIGN)

    def frame():
        native.dispatch_events()
        native.clear()
        native.flip()

    timed(frame, 10)
    rows = timed(frame, frames)
    native.close()
    return rows


def shares(window, frame, frames):
    """CPU seconds a frame in the window's thread: our Python, Bullet, the driver. Then Bullet's steps."""
    spent, calls_made = Counter(), Counter()

    def counted(part, call):
        def run(*arguments):
            before = time.thread_time()
            call(*arguments)
            calls_made[part] += 1
            spent[part] += time.thread_time() - before

        return run

    calls = [("driver", gl, name) for name in DRIVER_CALLS]
    calls += [("driver", window.native, "flip"), ("Bullet", pybullet, "stepSimulation")]
    with ExitStack() as patches:
        for part, owner, name in calls:
            patches.enter_context(mock.patch.object(owner, name, counted(part, getattr(owner, name))))
        before = time.thread_time()
        timed(frame, frames)
        whole = time.thread_time() - before
    return np.divide([whole - spent.total(), spent["Bullet"], spent["driver"], calls_made["Bullet"]], frames)


def figures_of(checkout, frames):
    """Frames a second, and milliseconds of CPU and of our Python for each, from a checkout's own script."""
    command = [sys.executable, "benchmarks/viewer.py", "--frames", str(frames)]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    said = subprocess.run(command, cwd=checkout, env=environment, capture_output=True, text=True, check=True)
    found = re.search(r"four towers +(\S+) frames/s.*CPU +(\S+) ms\nour Python (\S+)", said.stdout)
    return [float(number) for number in found.groups()]


def side_by_side(other, frames, turns):
    checkouts = {"other": other.resolve(), "this": Path(__file__).resolve().parent.parent}
    runs = np.array([[figures_of(path, frames) for path in checkouts.values()] for _ in range(turns)])
    for name, (rate, cpu, ours) in zip(checkouts, np.median(runs, axis=0), strict=True):
        print(f"{name:6} {rate:6.1f} frames/s   CPU {cpu:5.1f} ms a frame   our Python {ours:.2f} ms")
    rates, cpus = runs[:, 1, 0] / runs[:, 0, 0], runs[:, 0, 1] / runs[:, 1, 1]
    print(f"frame rate: {np.median(rates):.2f} of the other's, from {rates.min():.2f} to {rates.max():.2f}")
    print(f"frames for the same CPU time: {np.median(cpus):.2f} of the other's (target for both: 0.8)")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--frames", type=int, default=300)
    parser.add_argument("--beside", type=Path, help="another checkout of this project")
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    if options.beside:
        side_by_side(options.beside, options.frames, options.turns)
    else:
        measure(options.frames)


def measure(frames):
    empty = empty_window(frames)
    ticks = iter(range(10**9))
    window = Window(size=DESIGN, clock=lambda: next(ticks) / 30)
    screen = FourTowers(window)
    window.show(screen)

    def frame():
        window.native.dispatch_events()
        window.frame()

    timed(frame, 60)  # shaders compile, and meshes are uploaded
    uploads = window.stage.uploads
    full = timed(frame, frames)
    ours, bullet, driver, steps = shares(window, frame, frames)
    print(f"{window.stage.renderer}, {DESIGN[0]} × {DESIGN[1]}, {frames} frames")
    for name, rows in (("empty pyglet window", empty), ("four towers", full)):
        wall, cpu = rows.T
        print(
            f"{name:20} {1 / wall.mean():6.1f} frames/s   median {1000 * statistics.median(wall):5.1f} ms   "
            f"99th percentile {1000 * np.percentile(wall, 99):5.1f} ms   CPU {1000 * cpu.mean():5.1f} ms"
        )
    print(f"our Python {1000 * ours:.2f} ms a frame (target: under 4, at 30 frames/s or more)")
    print(f"beside it: Bullet {1000 * bullet:.2f} ms for {steps:.0f} steps, driver {1000 * driver:.2f} ms")
    print(
        f"{screen.collapses} collapses; {uploads} meshes, then {window.stage.uploads - uploads} larger tables"
    )
    window.close()


if __name__ == "__main__":
    main()
