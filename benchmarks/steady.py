"""How often a 2 mm hand finishes the decks' best towers, by statics and in MuJoCo, and how fast we count.

python benchmarks/steady.py [--towers N] [--builds N]

MuJoCo gets N towers, spread over the decks, and the very errors that statics judged. It simulates every
step above the base. A larger hand builds them too, so that there are falls to agree on.
"""

import argparse
import statistics
import sys
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import mujoco
import numpy as np

from sim.game.decks import deck
from sim.search.steady import ORDINARY_HAND
from sim.tower.collision.hand import Hand
from sim.tower.verdict.builds import build_once, builds_of, count_builds, most_bevel

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from second_engine import furthest_move

BUILDS, LEAST_MEAN, BEVEL = 1000, 0.93, 0.09
LEAST_SPEED_UP = 10
LARGER_HAND = Hand(0.15, 6)
SECONDS, STAYS_WITHIN = 1.0, 0.25  # simulated for each step; cubes
SEED = 2  # the search chose its towers with another


def by_statics(puzzles):
    chances = {one.id: count_builds(one.tower, ORDINARY_HAND, BUILDS, SEED).chance for one in puzzles}
    for level in sorted({name[:2] for name in chances}):
        own = [chance for name, chance in chances.items() if name.startswith(level)]
        print(f"{level}: mean {statistics.mean(own):.1%}, least {min(own):.1%}")
    mean, bevel = statistics.mean(chances.values()), min(most_bevel(one.tower) for one in puzzles)
    print(
        f"{len(puzzles)} towers: finished in {mean:.1%} of builds. All can be built with a bevel of {bevel}."
    )
    return mean >= LEAST_MEAN and bevel >= BEVEL


def speed(towers, builds=400):
    """Against building piece by piece in Python. Each tower has a seed of its own, so no luck is cached."""
    ratios = []
    for seed, tower in enumerate(towers, SEED + 1):
        start = time.process_time()
        quick = list(islice(builds_of(tower, ORDINARY_HAND, seed), builds))
        middle = time.process_time()
        rngs = (np.random.default_rng([seed, n]) for n in range(builds))
        assert quick == [len(build_once(tower, ORDINARY_HAND, rng).pieces) for rng in rngs]
        ratios.append((time.process_time() - middle) / (middle - start))
    median = statistics.median(ratios)
    print(
        f"Counting is {median:.0f} times as fast as piece by piece ({min(ratios):.0f} to {max(ratios):.0f})."
    )
    return median >= LEAST_SPEED_UP


def finished_in_mujoco(puzzle, hand, build):
    tower, rng = puzzle.tower, np.random.default_rng([SEED, build])
    built = tower.with_pieces(())
    for step, aim in enumerate(tower.pieces):
        built = built.adding(hand.place(built, aim, rng))
        if abs(built.pieces[-1].bottom - aim.bottom) > STAYS_WITHIN:
            return False
        if step >= puzzle.base_pieces and furthest_move(built, SECONDS) > STAYS_WITHIN:
            return False
    return True


def by_mujoco(puzzles, hand, builds):
    outcomes = Counter()
    for number, puzzle in enumerate(puzzles):
        own = range(number * builds, (number + 1) * builds)
        laid = islice(builds_of(puzzle.tower, hand, SEED), own.start, own.stop)
        for build, count in zip(own, laid, strict=True):
            outcomes[count == len(puzzle.tower.pieces), finished_in_mujoco(puzzle, hand, build)] += 1
    both, neither = outcomes[True, True], outcomes[False, False]
    print(
        f"MuJoCo {mujoco.__version__}, slip {hand.slip}: of {outcomes.total()} builds {both} are finished in "
        f"both, {neither} in neither, {outcomes[True, False]} only by statics and "
        f"{outcomes[False, True]} only in MuJoCo.",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--towers", type=int, default=14)
    parser.add_argument("--builds", type=int, default=5, help="of each tower and hand in MuJoCo")
    args = parser.parse_args()
    puzzles = [*deck("junior"), *deck("adult")]
    sample = puzzles[:: len(puzzles) // args.towers][: args.towers]
    held = [by_statics(puzzles), speed([one.tower for one in sample])]
    for hand in (ORDINARY_HAND, LARGER_HAND):
        by_mujoco(sample, hand, args.builds)
    sys.exit(0 if all(held) else 1)


if __name__ == "__main__":
    main()
