"""The compiled inner loop of the exact-cover search.

It always fills the first empty cell, so only the placements that begin there are tried. Which of those still
fit is one bit each, and laying a piece is an AND with that placement's line of a bit matrix. A problem too
large for the matrix tests cubes against the grid instead. The whole state lies in arrays, so the loop
returns to Python many times a second and goes on where it stopped.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import boolean, int64
from numba.extending import intrinsic
from numpy.typing import NDArray

from sim.support.compiled import compiled

Ints = NDArray[np.int32]
Bits = NDArray[np.uint64]

# What `advance` does.
LIST = 0  # hand out every cover
COUNT = 1  # only count them
SAMPLE = 2  # hand out a cover, then start afresh
WANDER = 3  # count, and start afresh after a cover and at every dead end

# Places in `State.tally`. The depth is -1 once the search is over.
DEPTH, COVERS, LAID, WORK = range(4)
# Columns of `State.frames`. UNTRIED is -1 until the choices at that depth have been listed.
CELL, EMPTY, SLACK, BUDGET, LISTED, UNTRIED, CHOSEN = range(7)
FRAME_COLUMNS = 7


class Arrays(NamedTuple):
    """Placements are numbered in the order of the first cell that they fill."""

    cells: Ints  # the grid index of each cell to fill, in the order of filling
    first: Ints  # placements first[c] to first[c + 1] begin at cell c
    kind: Ints  # of each placement: which shape of piece
    fill: Ints  # how many cells to fill it takes
    stance: Ints
    origin: Ints  # the grid index of its box's lowest corner
    most_fill: Ints  # of each kind
    starts: Ints  # the cubes of stance s are at offsets[starts[s] : starts[s + 1]] from the origin
    offsets: Ints
    agree: Bits  # bit b of line a: placements a and b can be in one cover; no lines if too large


class State(NamedTuple):
    grid: NDArray[np.uint8]  # 1 where a cube is
    stock: Ints  # of each kind: pieces left
    price: Ints  # of each kind: what a piece takes from the budget
    reach: Ints  # the most cells that each budget can fill
    live: Bits  # at each depth, the placements that still fit
    frames: Ints
    choices: Ints  # at each depth, the placements to try
    tally: NDArray[np.int64]
    dice: Bits  # one xorshift word; 0 keeps the placements in order


def _lowest_bit_typed(_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(boolean, True))

    return int64(word), generate


_lowest_bit = intrinsic(_lowest_bit_typed)
_ONE, _ALL = np.uint64(1), np.uint64(2**64 - 1)


@compiled
def strike_blocked(arrays: Arrays, grid: NDArray[np.uint8], live: Bits) -> None:
    """Clear the bit of every placement that meets a cube in the grid."""
    for row in range(len(arrays.kind)):
        stance = arrays.stance[row]
        for cube in range(arrays.starts[stance], arrays.starts[stance + 1]):
            if grid[arrays.origin[row] + arrays.offsets[cube]]:
                live[row >> 6] &= ~(_ONE << np.uint64(row & 63))
                break


@compiled
def advance(arrays: Arrays, state: State, mode: int, work: int, found: Ints) -> int:
    """Search until `work` small steps are spent or `found` is full, and return how many lines it now has.

    A line is the placements of one cover, ended by -1.
    """
    cells, first, kind, fill, stance, origin, most_fill, starts, offsets, agree = arrays
    grid, stock, price, reach, live, frames, choices, tally, dice = state
    has_matrix = len(agree) > 0
    words = live.shape[1]
    depth = tally[DEPTH]
    covers = laid = spent = lines = 0
    word = dice[0]
    afresh = False  # all pieces are being taken back
    while depth >= 0 and (afresh or (spent < work and lines < len(found))):
        empty, untried = frames[depth, EMPTY], frames[depth, UNTRIED]
        if untried < 0:
            cell, slack, budget = frames[depth, CELL], frames[depth, SLACK], frames[depth, BUDGET]
            while grid[cells[cell]]:
                cell += 1
            untried = 0
            low, high = first[cell], first[cell + 1]
            for block in range(low >> 6, (high + 63) >> 6):
                bits = live[depth if has_matrix else 0, block]
                if block == low >> 6:
                    bits &= _ALL << np.uint64(low & 63)
                if block == high >> 6:
                    bits &= ~(_ALL << np.uint64(high & 63))
                while bits:
                    row = (block << 6) + _lowest_bit(bits)
                    bits &= bits - _ONE
                    spent += 1
                    shape = kind[row]
                    left = budget - price[shape]
                    fits = stock[shape] > 0 and left >= 0 and most_fill[shape] - fill[row] <= slack
                    if not fits or empty - fill[row] > reach[left]:
                        continue
                    if not has_matrix:
                        for cube in range(starts[stance[row]], starts[stance[row] + 1]):
                            spent += 1
                            if grid[origin[row] + offsets[cube]]:
                                fits = False
                                break
                    if fits and mode == COUNT and fill[row] == empty:
                        covers += 1
                    elif fits:
                        choices[depth, untried] = row
                        untried += 1
            frames[depth, CELL], frames[depth, LISTED] = cell, untried
            afresh = mode == WANDER and untried == 0 and depth > 0
        spent += 4
        if afresh and depth == 0:
            frames[0, UNTRIED] = frames[0, LISTED]
            afresh = False
            continue
        if untried == 0 or afresh:
            depth -= 1
            if depth >= 0:
                row = frames[depth, CHOSEN]
                stock[kind[row]] += 1
                for cube in range(starts[stance[row]], starts[stance[row] + 1]):
                    grid[origin[row] + offsets[cube]] = 0
            continue
        untried -= 1
        pick = untried
        if word:
            word ^= word << np.uint64(13)
            word ^= word >> np.uint64(7)
            word ^= word << np.uint64(17)
            pick = np.int64(((word >> np.uint64(32)) * np.uint64(untried + 1)) >> np.uint64(32))
        row = choices[depth, pick]
        choices[depth, pick], choices[depth, untried] = choices[depth, untried], row
        frames[depth, UNTRIED], frames[depth, CHOSEN] = untried, row
        laid += 1
        if fill[row] == empty:
            covers += 1
            afresh = mode in (SAMPLE, WANDER)
            if mode != WANDER:
                for step in range(found.shape[1]):
                    found[lines, step] = frames[step, CHOSEN] if step <= depth else -1
                lines += 1
            continue
        shape, cell = kind[row], frames[depth, CELL] + 1
        stock[shape] -= 1
        for cube in range(starts[stance[row]], starts[stance[row] + 1]):
            grid[origin[row] + offsets[cube]] = 1
        if has_matrix:
            # Unsigned indices spare the test for a negative one, which lets the loop use vector instructions.
            for ahead in range(np.uint64(first[cell] >> 6), np.uint64(words)):
                live[depth + 1, ahead] = live[depth, ahead] & agree[row, ahead]
        frames[depth + 1, CELL] = cell
        frames[depth + 1, EMPTY] = empty - fill[row]
        frames[depth + 1, SLACK] = frames[depth, SLACK] - most_fill[shape] + fill[row]
        frames[depth + 1, BUDGET] = frames[depth, BUDGET] - price[shape]
        frames[depth + 1, UNTRIED] = -1
        depth += 1
    dice[0], tally[DEPTH] = word, depth
    tally[COVERS] += covers
    tally[LAID] += laid
    tally[WORK] += spent
    return lines
