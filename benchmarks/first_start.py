"""The wait after installing, when nothing has been compiled yet.

xvfb-run -a python benchmarks/first_start.py [--against CHECKOUT] [--turns 3] [demo] [round]

`demo` is the whole of `ubongo demo`. `round` lasts from `ubongo play` until the first round has begun in the
window, and needs a display. With --against, another checkout takes turns with this one, in the same Python.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent.parent
JOBS = {
    "demo": ["-m", "sim", "demo", "--json"],
    "round": [
        str(Path(__file__).resolve()),
        "--play",
        "junior",
        "--players",
        "person,careful",
        "--seed",
        "1",
    ],
}
LONGEST = 600  # seconds


def play_until_the_round_begins():
    """`ubongo play`, which ends with the first frame that follows the picture with progress."""
    from sim.cli.app import main as ubongo
    from sim.viewer.ui.window import Window

    draw, screens = Window.frame, []

    def frame(window):
        screens.append(type(window.screen).__name__)
        draw(window)
        if "Preparing" in screens and screens[-1] != "Preparing":
            os._exit(0)

    Window.frame = frame
    sys.argv[1] = "play"
    ubongo()


def seconds_of(job, checkout, cache):
    """By the wall clock."""
    with tempfile.TemporaryDirectory() as folder:
        settings = {"PYTHONPATH": str(checkout), "NUMBA_CACHE_DIR": cache, "UBONGO_HOME": folder}
        command = [sys.executable, *JOBS[job]]
        start = time.monotonic()
        subprocess.run(
            command,
            cwd=folder,
            env=os.environ | settings,
            stdout=subprocess.DEVNULL,
            timeout=LONGEST,
            check=True,
        )
        return time.monotonic() - start


def first_and_second(job, checkout):
    with tempfile.TemporaryDirectory() as cache:
        return seconds_of(job, checkout, cache), seconds_of(job, checkout, cache)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="*", metavar="JOB", default=list(JOBS))
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    parser.add_argument("--turns", type=int, default=3)
    given = parser.parse_args()
    checkouts = [HERE, *([given.against.resolve()] if given.against else [])]
    for job in given.jobs:
        turns = [[first_and_second(job, checkout) for checkout in checkouts] for _ in range(given.turns)]
        for start, name in enumerate(("first", "second")):
            medians = [statistics.median(turn[n][start] for turn in turns) for n in range(len(checkouts))]
            line = f"{job:6} {name:7} start {medians[0]:5.1f} s"
            if given.against:
                shares = ", ".join(f"{ours[start] / theirs[start]:.2f}" for ours, theirs in turns)
                line += f", against {medians[1]:5.1f} s; shares in each turn: {shares}"
            print(line, flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--play"]:
        play_until_the_round_begins()
    else:
        main()
