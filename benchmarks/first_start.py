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
    "demo": ["demo", "--json"],
    "round": ["play", "junior", "--players", "person,careful", "--seed", "1", "--out", "game.json"],
}
LONGEST = 600  # seconds


def seconds_of(job, checkout, cache):
    """By the wall clock. A game is saved as soon as its round begins."""
    with tempfile.TemporaryDirectory() as folder:
        settings = {"PYTHONPATH": str(checkout), "NUMBA_CACHE_DIR": cache, "UBONGO_HOME": folder}
        command = [sys.executable, "-m", "sim", *JOBS[job]]
        start = time.monotonic()
        with subprocess.Popen(
            command, cwd=folder, env=os.environ | settings, stdout=subprocess.DEVNULL
        ) as run:
            while run.poll() is None and not Path(folder, "game.json").exists():
                if time.monotonic() - start > LONGEST:
                    run.kill()
                time.sleep(0.02)
            seconds = time.monotonic() - start
            if run.returncode:
                sys.exit(f"{job} failed in {checkout}")
            run.terminate()
        return seconds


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
    main()
