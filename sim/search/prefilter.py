"""Sorting covers by the million into those that surely stand, those that cannot, and the few in between.

*Sure*: every piece can be lowered from above, and has its centre of mass over squares whose columns are
filled down to the table. Its weight then runs straight down them and disturbs no other piece.

*Impossible*: in no order does each piece come to lie with its centre of mass over its supports. Supports
at different heights, or a piece that holds it down, may do more than that, and are left to exact statics.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.parts.compiled import compiled
from sim.parts.polycube import Floats
from sim.puzzle.kernel import Ints
from sim.puzzle.problem import Problem
from sim.search.hull_kernel import add_corners, inside, outline
from sim.tower.statics.equilibrium import alone_bears


class Sifted(NamedTuple):
    covers: Ints  # those that may stand; in building order if `sure` is above 0
    sure: Floats  # the level push, in g, that every step is proven to bear if nothing slides


def sift(problem: Problem, covers: Ints, push: float) -> Sifted:
    """Drop the covers (lines of rows, padded with -1) that cannot be laid with `push` to spare."""
    arrays, ordered, sure = problem.arrays, covers.copy(), np.empty(len(covers))
    owner = np.zeros(problem.size.prod() + 1, dtype=np.int8)
    pieces = np.empty((covers.shape[1], 5))
    stances = arrays.stance, arrays.origin, arrays.starts, arrays.offsets
    _sift(*stances, problem.size, ordered, push, sure, owner, pieces, np.empty((2, 260, 3)))
    return Sifted(ordered[sure >= 0], sure[sure >= 0])


def steady_rows(problem: Problem, push: float) -> NDArray[np.bool_]:
    """The placements that would stand on their own lowest cubes."""
    return np.array([alone_bears(stance) >= push for stance in problem.stances])[problem.arrays.stance]


@compiled
def _sift(
    stance: Ints,
    origin: Ints,
    starts: Ints,
    offsets: Ints,
    size: NDArray[np.int64],
    covers: Ints,
    push: float,
    sure: Floats,
    owner: NDArray[np.int8],
    pieces: Floats,
    scratch: Floats,
) -> None:
    """`owner` numbers pieces from 1. A line of `pieces`: centroid, row, step at which it is laid (or 0)."""
    points, sides, high, deep = scratch[0], scratch[1], size[2], size[1]
    for line in range(len(covers)):
        count = 0
        while count < covers.shape[1] and covers[line, count] >= 0:
            row = covers[line, count]
            first, last = starts[stance[row]], starts[stance[row] + 1]
            x = y = z = 0.0
            for cube in range(first, last):
                cell = origin[row] + offsets[cube]
                owner[cell] = count + 1
                x, y, z = x + cell // high // deep + 0.5, y + cell // high % deep + 0.5, z + cell % high + 0.5
            pieces[count, 0], pieces[count, 1] = x / (last - first), y / (last - first)
            pieces[count, 2], pieces[count, 3] = z / (last - first), row
            count += 1
        for strict in (True, False):
            for piece in range(count):
                pieces[piece, 4] = 0
            laid, before, bears = 0, -1, 1e9
            while before < laid < count:
                before = laid
                for piece in range(count):
                    if pieces[piece, 4]:
                        continue
                    row, corners, lowest, highest, held, waits = (
                        int(pieces[piece, 3]),
                        0,
                        high,
                        0,
                        False,
                        False,
                    )
                    for cube in range(starts[stance[row]], starts[stance[row] + 1]):
                        cell = origin[row] + offsets[cube]
                        level = cell % high
                        rests = level == 0 or (owner[cell - 1] > 0 and pieces[owner[cell - 1] - 1, 4] > 0)
                        held |= (
                            level + 1 < high and owner[cell + 1] > 0 and pieces[owner[cell + 1] - 1, 4] > 0
                        )
                        for under in range(cell - level, cell if strict else 0):
                            other = owner[under] - 1
                            waits |= other >= 0 and other != piece and pieces[other, 4] == 0
                            rests &= other >= 0 and other != piece
                        if rests:
                            x, y = float(cell // high // deep), float(cell // high % deep)
                            corners = add_corners(points, corners, x, y, x + 1, y + 1)
                            lowest, highest = min(lowest, level), max(highest, level)
                    if waits or not corners:
                        continue
                    margin = inside(
                        sides, outline(points, corners, sides), pieces[piece, 0], pieces[piece, 1]
                    )
                    if strict and margin > 1e-9:
                        bears = min(bears, margin / max(pieces[piece, 2], highest), 1 / (highest + 1e-9))
                    elif strict or not (
                        held or highest > lowest or margin >= push * (pieces[piece, 2] - lowest) - 1e-9
                    ):
                        continue
                    laid += 1
                    pieces[piece, 4] = laid
            if strict:
                sure[line] = bears if laid == count else 0.0
                if laid == count:
                    for piece in range(count):
                        covers[line, int(pieces[piece, 4]) - 1] = int(pieces[piece, 3])
                if sure[line] >= push:
                    break
            elif laid < count:
                sure[line] = -1.0
        for piece in range(count):
            row = int(pieces[piece, 3])
            for cube in range(starts[stance[row]], starts[stance[row] + 1]):
                owner[origin[row] + offsets[cube]] = 0
