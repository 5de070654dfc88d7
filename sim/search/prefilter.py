"""Sorting covers by the million into those that surely stand, those that cannot, and the few in between.

*Sure*: every piece can be lowered from above, and has its centre of mass over squares whose columns are
filled down to the table. Its weight then runs straight down them and disturbs no other piece.

*Impossible*: in no order does each piece come to lie with its centre of mass over its supports. Supports
at different heights, or a piece that holds it down, may do more than that, and are left to exact statics.

An *acceleration* is sideways and in g. On a tilted table it is the tangent of the tilt.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.parts.polycube import Floats
from sim.puzzle.kernel import Ints
from sim.puzzle.problem import Problem
from sim.search.hull_kernel import HUGE, add_corners, inside, outline
from sim.support.compiled import compiled
from sim.tower.statics.equilibrium import tipping_acceleration

# Columns of a piece: its centroid, its placement, and the step at which it is laid, from 1 (0 if not yet).
_X, _Y, _Z, _ROW, _STEP = range(5)
_MOST_CORNERS = 260  # four for each square of the largest piece
_ON_THE_EDGE = 1e-9  # cubes; a smaller margin is rounding
_IMPOSSIBLE = -1.0


class Sifted(NamedTuple):
    covers: Ints  # those that may stand; in building order if `sure` is above 0
    sure: Floats  # the acceleration that every step is proven to bear if nothing slides


class _Grid(NamedTuple):
    """The placements of a problem, as `kernel.Arrays` has them, and the cells that a cover fills."""

    stance: Ints
    origin: Ints
    starts: Ints
    offsets: Ints
    depth: int  # cells along y
    height: int
    bevel: float
    owner: NDArray[np.int8]  # of each cell: the number of its piece from 1, or 0


def sift(problem: Problem, covers: Ints, acceleration: float) -> Sifted:
    """Drop the covers (lines of rows, padded with -1) that cannot be laid and bear `acceleration`."""
    arrays = problem.arrays
    _, depth, height = problem.size.tolist()
    owner = np.zeros(problem.size.prod() + 1, dtype=np.int8)
    bevel = float(problem.edition.bevel)
    grid = _Grid(arrays.stance, arrays.origin, arrays.starts, arrays.offsets, depth, height, bevel, owner)
    ordered = covers.copy()
    sure = np.empty(len(covers))
    _sift(grid, ordered, acceleration, sure, np.empty((covers.shape[1], 5)), np.empty((2, _MOST_CORNERS, 3)))
    return Sifted(ordered[sure >= 0], sure[sure >= 0])


def steady_rows(problem: Problem, acceleration: float) -> NDArray[np.bool_]:
    """The placements that would stand on their own lowest cubes."""
    steady = [
        tipping_acceleration(stance, problem.edition.bevel) >= acceleration for stance in problem.stances
    ]
    return np.array(steady)[problem.arrays.stance]


@compiled
def _sift(
    grid: _Grid, covers: Ints, acceleration: float, sure: Floats, room: Floats, scratch: Floats
) -> None:
    for line in range(len(covers)):
        count = 0
        while count < covers.shape[1] and covers[line, count] >= 0:
            _enter(grid, covers[line, count], count, room)
            count += 1
        pieces = room[:count]
        sure[line] = max(_lay_all(grid, pieces, True, acceleration, scratch), 0.0)
        if sure[line] > 0:
            for piece in range(count):
                covers[line, int(pieces[piece, _STEP]) - 1] = int(pieces[piece, _ROW])
        if sure[line] < acceleration and _lay_all(grid, pieces, False, acceleration, scratch) == _IMPOSSIBLE:
            sure[line] = _IMPOSSIBLE
        for piece in range(count):
            row = int(pieces[piece, _ROW])
            for cube in range(grid.starts[grid.stance[row]], grid.starts[grid.stance[row] + 1]):
                grid.owner[grid.origin[row] + grid.offsets[cube]] = 0


@compiled
def _enter(grid: _Grid, row: int, piece: int, pieces: Floats) -> None:
    """Mark a placement's cells as those of `piece`, and note its centroid."""
    first, last = grid.starts[grid.stance[row]], grid.starts[grid.stance[row] + 1]
    x = y = z = 0.0
    for cube in range(first, last):
        cell = grid.origin[row] + grid.offsets[cube]
        grid.owner[cell] = piece + 1
        x += cell // grid.height // grid.depth
        y += cell // grid.height % grid.depth
        z += cell % grid.height
    pieces[piece, _X] = x / (last - first) + 0.5
    pieces[piece, _Y] = y / (last - first) + 0.5
    pieces[piece, _Z] = z / (last - first) + 0.5
    pieces[piece, _ROW] = row


@compiled
def _lay_all(grid: _Grid, pieces: Floats, surely: bool, acceleration: float, scratch: Floats) -> float:
    """Lay whichever piece can be laid until none is left, or else return _IMPOSSIBLE.

    With `surely`, a piece counts only on full columns, and the result is the acceleration that all bear.
    """
    stance, origin, starts, offsets, depth, height, bevel, owner = grid
    points, sides = scratch[0], scratch[1]
    for piece in range(len(pieces)):
        pieces[piece, _STEP] = 0
    laid, laid_before = 0, -1
    bears = HUGE
    while laid_before < laid < len(pieces):
        laid_before = laid
        for piece in range(len(pieces)):
            if pieces[piece, _STEP]:
                continue
            row = int(pieces[piece, _ROW])
            corners = 0
            lowest, highest = height, 0  # the levels of its supports
            held_down = waits = False
            for cube in range(starts[stance[row]], starts[stance[row] + 1]):
                cell = origin[row] + offsets[cube]
                level = cell % height
                rests = level == 0 or (owner[cell - 1] > 0 and pieces[owner[cell - 1] - 1, _STEP] > 0)
                if level + 1 < height and owner[cell + 1] > 0 and pieces[owner[cell + 1] - 1, _STEP] > 0:
                    held_down = True
                if surely:
                    for under in range(cell - level, cell):
                        other = owner[under] - 1
                        if other < 0 or other == piece:
                            rests = False
                        elif pieces[other, _STEP] == 0:
                            waits = True
                if rests:
                    x, y = cell // height // depth, cell // height % depth
                    corners = add_corners(points, corners, x + bevel, y + bevel, x + 1 - bevel, y + 1 - bevel)
                    lowest, highest = min(lowest, level), max(highest, level)
            if waits or not corners:
                continue
            margin = inside(sides, outline(points, corners, sides), pieces[piece, _X], pieces[piece, _Y])
            if surely:
                if margin <= _ON_THE_EDGE:
                    continue
                bears = min(bears, margin / max(pieces[piece, _Z], highest))
                if highest:  # the tilted weight must also stay inside its columns
                    bears = min(bears, (1 - 2 * bevel) / highest)
            else:
                tips = margin < acceleration * (pieces[piece, _Z] - lowest) - _ON_THE_EDGE
                if tips and not held_down and highest == lowest:
                    continue
            laid += 1
            pieces[piece, _STEP] = laid
    return bears if laid == len(pieces) else _IMPOSSIBLE
