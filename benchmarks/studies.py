"""What a tournament and a fit cost beside plain rounds, and how well a fit recovers hidden builders.

python benchmarks/studies.py tournament [GAMES]
python benchmarks/studies.py fit [FIRST [LAST]]

Costs are CPU time on one core, after a warm-up.
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow.csv

import sim

HIDDEN = (
    ("eager", 2),
    ("eager:slip=0.15:twist=8", 2),
    ("child:slip=0.08:goal=9", 1),
    ("careful:goal=13:slip=0.09:place_seconds=8", 3),
    ("expert:slip=0.06", 2),
    ("child:think_seconds=30:wrong_base=0.25:looks=2", 1),
    ("eager:misjudge=0.2:rebuilds=0:dare_deg=3", 4),
    ("careful:dare_deg=6:goal=8", 2),
)
OBSERVED, FRESH, USUAL = 200, 500, 320  # rounds
TURNS = 5  # the two sides take turns, so that a busy moment costs both the same


def timed(call, *arguments, **options):
    start = time.process_time()
    result = call(*arguments, **options)
    return result, time.process_time() - start


def tournament(games=100):
    builders, rounds = "child,careful,eager,expert", games * 4 * 6 // TURNS
    sim.stats(200, builder=builders, level=2, seed=99)
    whole = single = 0.0
    for seed in range(TURNS):
        whole += timed(sim.tournament, sim.Setup("junior", builders, seed=seed, level=2), games // TURNS)[1]
        single += timed(sim.stats, rounds, builder=builders, level=2, seed=seed)[1]
    print(f"{games} games: {whole:.1f} s. Their {rounds * TURNS} rounds in stats: {single:.1f} s.")
    print(f"A tournament costs {whole / single:.2f} times its rounds.")


def figures(rows):
    return np.mean(rows["height"].to_numpy()), 100 * np.mean(rows["collapsed"].to_numpy())


def recovery(number):
    hidden, level = HIDDEN[number]
    sim.stats(32, seed=99)
    round_seconds = timed(sim.stats, USUAL, seed=98)[1] / USUAL
    with TemporaryDirectory() as folder:
        sheet = Path(folder, "rounds.csv")
        observed = sim.stats(OBSERVED, builder=hidden, level=level, seed=100 + number)
        pyarrow.csv.write_csv(observed.select(["level", "height", "base_ok", "collapsed"]), sheet)
        (found,), seconds = timed(sim.fit, sheet)
    truth, own_seconds = timed(sim.stats, FRESH, builder=hidden, level=level, seed=200)
    fresh = sim.stats(FRESH, builder=found.builder, level=level, seed=200)
    cubes, points = np.subtract(figures(fresh), figures(truth))
    ranges = "; ".join(f"{one.name} {one.range_text}" for one in found.parameters)
    print(
        f"{hidden} on level {level} -> {found.builder.partition(':name=')[0]}\n    {ranges}\n"
        f"    Off by {cubes:+.2f} cubes and {points:+.1f} points of falls. It cost {seconds:.0f} s: "
        f"{seconds / round_seconds:,.0f} rounds of the usual run, "
        f"or {seconds / own_seconds * FRESH:,.0f} of the hidden builder.",
        flush=True,
    )


def fit(first=0, last=None):
    with ProcessPoolExecutor(2, get_context("spawn")) as processes:
        list(processes.map(recovery, range(len(HIDDEN))[first:last]))


if __name__ == "__main__":
    {"tournament": tournament, "fit": fit}[sys.argv[1]](*map(int, sys.argv[2:]))
