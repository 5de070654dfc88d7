"""How often, and how soon, `tallest` proves its answer on Junior boards of up to 9 squares.

python benchmarks/tallest.py [BOARDS_OF_EACH_SIZE]
"""

import resource
import statistics
import sys
import time

import numpy as np

from sim.parts.board import Board
from sim.puzzle.areas import grown, look_of
from sim.search.tallest import tallest

SECONDS, SHARE, MEGABYTES = 5, 0.9, 500


def boards(each):
    """Random connected areas, holes allowed, different when turned or flipped. Small sizes have fewer."""
    rng = np.random.default_rng(1)
    for size in range(1, 10):
        drawn = (grown(size, rng) for _ in range(20 * each))
        yield from list({look_of(board): board for board in drawn}.values())[:each]


def main():
    tallest(Board.parse("x.x"))  # compiles
    times, proven = [], 0
    for board in boards(int(sys.argv[1]) if len(sys.argv) > 1 else 25):
        start = time.process_time()
        found = tallest(board)
        times.append(time.process_time() - start)
        if found.proven and times[-1] <= SECONDS:
            proven += 1
        else:
            print(f"{board}: {found.height} of {found.upper_bound} in {times[-1]:.1f} s")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(
        f"proven within {SECONDS} s on {proven} of {len(times)} boards (target {SHARE:.0%}); "
        f"median {statistics.median(times):.2f} s, longest {max(times):.2f} s of CPU time; "
        f"peak memory {peak:.0f} MB (target {MEGABYTES})"
    )
    sys.exit(0 if proven >= SHARE * len(times) and peak < MEGABYTES else 1)


if __name__ == "__main__":
    main()
