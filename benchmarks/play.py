"""The game's frame rate with four seats in play, and the time to its first screen, beside another version's.

    git worktree add ../released COMMIT
    export LIBGL_ALWAYS_SOFTWARE=1
    xvfb-run -s "-screen 0 1280x720x24" python benchmarks/play.py --beside ../released

In Junior a person moves a piece over the board while three simulated players build, one of them a tower
that falls. The camera circles all the while, and the clock gives every frame 1/30 s. With --beside, this
script and that of the other checkout take turns, each in a process of its own.
"""

import argparse
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np
from viewer import shares, timed

from sim.game.kinds import new_game
from sim.game.setup import Setup, parse_seats
from sim.room.view import BoardView
from sim.viewer.app import App
from sim.viewer.gl.display import DESIGN
from sim.viewer.gl.events import Pointer
from sim.viewer.ui.window import Window

BUILDERS = "person,eager:slip=0.3,eager,expert"
PASSES = 3
WARMING = 30  # frames in which the camera glides in, and meshes are uploaded

# Runs `ubongo`, and ends it when the first picture with a button has been handed to the screen.
FIRST_SCREEN = """
import os, sys, time
from sim.viewer.ui.window import Window
def shown(window):
    window.native.flip()
    if window.ui.spots:
        print(time.time(), time.process_time(), flush=True)
        window.worker.stop()
        os._exit(0)
Window._show_picture = shown
sys.argv = ["ubongo"]
from sim.cli.app import main
main()
"""


def started(window, kind, seats):
    """A round in which the person's turn has begun, and a piece is in the hand."""
    app = App(window)
    app.choices.muted = True
    app.shell.warm_up.load_here()
    app.play(new_game(Setup(kind, parse_seats(seats, kind), seed=1, count=600)))
    while window.worker.busy:
        window.worker.poll()
        time.sleep(0.01)
    window.screen.go_on()
    while window.screen.view.hand is None:
        window.frame(paint=False)
    window.screen.key("5")
    return window.screen


def match_of(screen):
    return screen.connection.link.room.round.match


@cache
def first_fall(window):
    """The second at which a simulated player's tower first falls."""
    match = match_of(started(window, "junior", BUILDERS))
    while not any(BoardView.of(turn).falling for turn in match.turns):
        assert match.game.in_round, "no tower fell"
        match.advance(0.05)
    return match.clock


def junior(window, frames, wide=False):
    before_the_fall = first_fall(window) - (WARMING + frames / 2) / 30
    screen = started(window, "junior", BUILDERS)
    match_of(screen).advance(max(before_the_fall, 0), 60)
    screen.wide = wide

    def act():
        screen.camera.orbit(0.2 * math.cos(window.now), 0)
        x, y = screen.camera.project(screen.top.front_of(0))
        screen.pointer(Pointer("move", x + 50 * math.sin(2 * window.now), y - 70))

    return act


def all_boards(window, frames):
    return junior(window, frames, wide=True)


def mini(window, frames):
    screen = started(window, "mini", "person,slow,steady,quick")
    match_of(screen).advance(5.0, 0.0)

    def act():
        window.ui.pointer = 730 + 200 * math.sin(2 * window.now), 330

    return act


SCENES = {"Junior, own board": junior, "Junior, all boards": all_boards, "Mini": mini}


def measure_scene(window, scene, frames):
    act = scene(window, frames)

    def frame():
        window.native.dispatch_events()
        act()
        window.frame()

    timed(frame, WARMING)
    return timed(frame, frames), shares(window, frame, frames // 2)[0]


def measure(frames):
    ticks = iter(range(10**9))
    window = Window(size=DESIGN, clock=lambda: next(ticks) / 30)
    passes = [[measure_scene(window, scene, frames) for scene in SCENES.values()] for _ in range(PASSES)]
    print(f"{window.stage.renderer}, {DESIGN[0]} × {DESIGN[1]}, {PASSES * frames} frames each")
    for name, runs in zip(SCENES, zip(*passes, strict=True), strict=True):
        wall, cpu = np.concatenate([rows for rows, _ in runs]).T
        print(
            f"{name:21} {1 / wall.mean():5.1f} frames/s   "
            f"99th percentile {1000 * np.percentile(wall, 99):5.1f} ms   CPU {1000 * cpu.mean():5.1f} ms   "
            f"our Python {1000 * np.mean([ours for _, ours in runs]):.2f} ms"
        )
    window.close()


def output_of(checkout, *arguments):
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=checkout, env=environment, capture_output=True, text=True, check=True
    ).stdout


def frame_figures(checkout, frames):
    """For each scene: frames a second, and milliseconds of CPU and of our Python for each frame."""
    said = output_of(checkout, "benchmarks/play.py", "--frames", str(frames))
    rows = [re.search(rf"{name} +(\S+) frames/s.*CPU +(\S+) ms +our Python (\S+)", said) for name in SCENES]
    return [[float(number) for number in row.groups()] for row in rows]


def first_screen(checkout):
    """Seconds from the command to the start screen: by the wall clock, and of CPU time."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["UBONGO_HOME"] = home
        before = time.time()
        shown_at, cpu = map(float, output_of(checkout, "-c", FIRST_SCREEN).split())
    return shown_at - before, cpu


def side_by_side(other, frames, turns):
    checkouts = other.resolve(), Path(__file__).resolve().parent.parent
    starts = np.median([[first_screen(path) for path in checkouts] for _ in range(7)], axis=0)
    for name, (wall, cpu) in zip(("other", "this"), starts, strict=True):
        print(f"first screen, {name:5} {wall:.2f} s   CPU {cpu:.2f} s")
    if not turns:
        return
    runs = np.array([[frame_figures(path, frames) for path in checkouts] for _ in range(turns)])
    for name, theirs, ours in zip(SCENES, *np.median(runs, axis=0), strict=True):
        print(
            f"{name:21} {ours[0]:5.1f} against {theirs[0]:5.1f} frames/s ({ours[0] / theirs[0]:.2f} ×, "
            f"for the same CPU time {theirs[1] / ours[1]:.2f} ×)   "
            f"our Python {ours[2]:.2f} against {theirs[2]:.2f} ms"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--frames", type=int, default=60, help=f"of each scene, in each of {PASSES} passes")
    parser.add_argument("--beside", type=Path, help="another checkout of this project")
    parser.add_argument("--turns", type=int, default=3, help="with 0, only the first screen is measured")
    options = parser.parse_args()
    if options.beside:
        side_by_side(options.beside, options.frames, options.turns)
    else:
        measure(options.frames)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["UBONGO_HOME"] = folder  # these games do not belong among the user's own
        main()
