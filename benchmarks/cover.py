"""Count covers beside xcover, on one core, in CPU time, after both are compiled.

python benchmarks/cover.py
"""

import sys
import time
from dataclasses import replace

import xcover

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.pieces import Piece, PieceSet
from sim.parts.polycube import Polycube
from sim.puzzle.areas import forms
from sim.puzzle.cover import cover_counts, fewest_pieces
from sim.puzzle.placements import placements

PENTOMINOES = {
    **{"F": ".xx/xx./.x.", "I": "xxxxx", "L": "xxxx/x", "N": "xx/.xxx", "P": "xxx/xx", "T": "xxx/.x/.x"},
    **{"U": "x.x/xxx", "V": "x/x/xxx", "W": "x/xx/.xx", "X": ".x/xxx/.x", "Y": "xxxx/.x", "Z": "xx/.x/.xx"},
}


def ours(board, edition):
    """All that `solve --count` does, with preparing the board, which no earlier call has seen."""
    fewest_pieces(board, edition)
    return cover_counts(board, edition).covers


def matrix(board, edition):
    """Pieces and the cells above the area are secondary items, unless every piece is needed."""
    options = [
        [placed.name, *map(str, placed.cells)]
        for piece in edition.pieces
        for placed in placements(board, piece, edition)
    ]
    primary = list(map(str, board.cells(edition.storeys)))
    if sum(len(piece.shape) for piece in edition.pieces) == len(primary):
        primary += [piece.name for piece in edition.pieces]
    return options, primary, sorted({item for option in options for item in option} - set(primary))


def theirs(options, primary, secondary):
    return sum(1 for _ in xcover.covers(options, primary=primary, secondary=secondary))


def timed(job, *arguments):
    start = time.process_time()
    return job(*arguments), time.process_time() - start


def main():
    tiles = (
        Piece(name, Polycube.of(Board.parse(rows).cells(1)), "#888888") for name, rows in PENTOMINOES.items()
    )
    junior, flat = Edition.of("junior"), replace(Edition.of("mini"), pieces=PieceSet(tuple(tiles)))
    ours(Board.parse("xx"), junior)
    theirs(*matrix(Board.parse("xx"), junior))
    met = True
    for title, board, edition, target in (
        ("12 pentominoes in 6 × 10", Board.parse("/".join(["x" * 10] * 6)), flat, 10),
        ("Junior xxx/xxx", Board.parse("xxx/xxx"), junior, 20),
    ):
        count, seconds = timed(ours, board, edition)
        turned_count, turned_seconds = timed(ours, forms(board)[1], edition)
        their_count, their_seconds = timed(theirs, *matrix(board, edition))
        if not count == turned_count == their_count:
            sys.exit(f"{title}: the counts differ: {count}, turned {turned_count}, xcover {their_count}")
        ratio = their_seconds / max(seconds, turned_seconds)
        met &= ratio >= target
        print(
            f"{title}: {count:,} covers in {seconds:.3f} s (turned by 90°: {turned_seconds:.3f} s); "
            f"xcover {their_seconds:.1f} s; {ratio:.0f} times as fast (target {target})"
        )
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
