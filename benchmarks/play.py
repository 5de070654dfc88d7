"""The frame rate of a game with four seats in play, beside the four towers of benchmarks/viewer.py.

    LIBGL_ALWAYS_SOFTWARE=1 xvfb-run -s "-screen 0 1280x720x24" python benchmarks/play.py

In Junior a person moves a piece over the board while three simulated players build, one of them a tower
that falls. The camera circles all the while, and the clock gives every frame 1/30 s. The scenes take
turns, so that each meets the same load on the machine.
"""

import argparse
import math
import os
import tempfile
import time

import numpy as np
from viewer import FourTowers, shares, timed

from sim.game.kinds import new_game
from sim.game.setup import Setup, parse_seats
from sim.viewer.gl.display import DESIGN
from sim.viewer.gl.events import Pointer
from sim.viewer.play.app import Evening
from sim.viewer.ui.window import Window

PASSES = 3


def started(window, kind, seats):
    """A round in which the person's turn has begun, and a piece is in the hand."""
    evening = Evening(window)
    evening.choices.muted = True
    evening.play(new_game(Setup(kind, parse_seats(seats, kind), seed=1, count=600)))
    while window.worker.busy:
        window.worker.poll()
        time.sleep(0.01)
    window.screen.start()
    window.screen.key("5")
    return window.screen


def four_towers(window, frames):
    window.show(FourTowers(window))
    return lambda: None


def junior(window, frames, wide=False):
    screen = started(window, "junior", "person,eager:slip=0.3,eager,expert")
    falls = [shot.at for one in screen.playbacks.values() for shot in one.recording.shots if shot.fall]
    screen.table_clock, screen.wide = min(falls) - frames / 60, wide

    def act():
        screen.camera.orbit(0.2 * math.cos(window.now), 0)
        x, y = screen.camera.project(screen.top.front_of(0))
        screen.pointer(Pointer("move", x + 50 * math.sin(2 * window.now), y - 70))

    return act


def all_boards(window, frames):
    return junior(window, frames, wide=True)


def mini(window, frames):
    screen = started(window, "mini", "person,slow,steady,quick")

    def act():
        window.ui.pointer = 730 + 200 * math.sin(2 * window.now), 330

    screen.clock = 5.0
    return act


SCENES = {
    "viewer's four towers": four_towers,
    "Junior, own board": junior,
    "Junior, all boards": all_boards,
    "Mini": mini,
}


def measure(window, scene, frames):
    act = scene(window, frames)

    def frame():
        window.native.dispatch_events()
        act()
        window.frame()

    timed(frame, 30)  # the camera glides in, and meshes are uploaded
    return timed(frame, frames), shares(window, frame, frames // 2)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--frames", type=int, default=120, help=f"of each scene, in each of {PASSES} passes")
    frames = parser.parse_args().frames
    ticks = iter(range(10**9))
    window = Window(size=DESIGN, clock=lambda: next(ticks) / 30)
    passes = [[measure(window, scene, frames) for scene in SCENES.values()] for _ in range(PASSES)]
    print(f"{window.stage.renderer}, {DESIGN[0]} × {DESIGN[1]}, {PASSES * frames} frames each")
    rates = []
    for name, runs in zip(SCENES, zip(*passes, strict=True), strict=True):
        wall, cpu = np.concatenate([rows for rows, _ in runs]).T
        rates.append(1 / wall.mean())
        print(
            f"{name:21} {rates[-1]:5.1f} frames/s ({rates[-1] / rates[0]:.2f} ×)   "
            f"99th percentile {1000 * np.percentile(wall, 99):5.1f} ms   CPU {1000 * cpu.mean():5.1f} ms   "
            f"our Python {1000 * np.mean([ours for _, ours in runs]):.2f} ms"
        )
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["UBONGO_HOME"] = folder  # these games do not belong among the user's own
        main()
