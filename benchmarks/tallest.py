"""How soon `tallest` ends on the shipped boards with the bevel, and how often it meets or beats the bound.

python benchmarks/tallest.py [--free | --chance] [ID...]

--chance asks for 0.8 with a 3 mm hand, and any tower that has it on the fresh builds counts as a success.
Without ids it takes the Junior and the adult deck, and with --free the Junior deck. Times are CPU time.
"""

import resource
import statistics
import sys
import time

from sim.game.decks import deck, find_puzzle
from sim.game.searches import tallest
from sim.puzzle.cover import narrowed
from sim.tower.collision.hand import Hand

LEVEL_SECONDS, LEVEL_SHARE = 5, 0.9
FREE_SECONDS, FREE_SHARE = 30, 0.5
CHANCE_SECONDS, WISH = 30, {"hand": Hand(0.15, 6), "chance": 0.8}
NO_LIMIT = 600  # seconds; the limit goes by the wall clock, which other programs would hurry


def main():
    free = "--free" in sys.argv
    puzzles = [find_puzzle(name) for name in sys.argv[1:] if not name.startswith("--")]
    wish = WISH if "--chance" in sys.argv else {}
    puzzles = puzzles or [*deck("junior"), *(() if free else deck("adult"))]
    seconds, share = (FREE_SECONDS, FREE_SHARE) if free else (LEVEL_SECONDS, LEVEL_SHARE)
    seconds = CHANCE_SECONDS if wish else seconds
    tallest("x", narrowed("junior", ["red-domino", "blue-ell"]), free=free)  # compiles
    times, in_time, good = [], 0, 0
    for puzzle in puzzles:
        start = time.process_time()
        found = tallest(puzzle, seconds=NO_LIMIT, free=free, keep_on_interrupt=False, **wish)
        chance = found.chance
        times.append(time.process_time() - start)
        succeeds = found.height > found.upper_bound if free else found.proven
        succeeds = chance >= wish["chance"] if wish else succeeds
        if times[-1] <= seconds:
            in_time += 1
            if succeeds:
                good += 1
        if free or wish or not succeeds or times[-1] > seconds:
            print(
                f"{puzzle.id}: {found.height:.3f} of {found.upper_bound}, {chance:.1%}, {times[-1]:.1f} s",
                flush=True,
            )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    aim = "have the chance" if wish else f"{'beat' if free else 'meet'} the bound for level-lying pieces"
    print(
        f"Of {len(times)} boards, {in_time} end within {seconds} s, and {good} of those "
        f"{aim}. "
        f"Median {statistics.median(times):.2f} s, longest {max(times):.2f} s, peak memory {peak:.0f} MB."
    )
    sys.exit(0 if (good if free else in_time) >= share * len(times) else 1)


if __name__ == "__main__":
    main()
