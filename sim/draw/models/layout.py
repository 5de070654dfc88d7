"""Where things stand on a table, in the window and on the page. Lengths are in cubes."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

from sim.draw.models import look
from sim.draw.models.model import Item
from sim.parts.board import Board
from sim.parts.rotation import Point

GIRAFFE_AWAY = 2.5  # from a tower or an area to the giraffe's scale
GIRAFFE_LENGTH = 8.0  # of table that it needs beyond its scale
_APART = 4.0  # between two areas
_MARGIN = 2.0  # of table beyond all that lies on it


def in_a_row(boards: Sequence[Board]) -> list[Point]:
    """Where each board's own frame begins. Their middles are on the x axis."""
    lefts = accumulate((board.width + _APART for board in boards), initial=0.0)
    return [(left, -board.depth / 2, 0.0) for left, board in zip(lefts, boards, strict=False)]


def two_by_two(boards: Sequence[Board]) -> list[Point]:
    across = max(board.width for board in boards) + _APART
    along = max(board.depth for board in boards) + _APART
    last_row = (len(boards) - 1) // 2
    return [(n % 2 * across, (last_row - n // 2) * along, 0.0) for n in range(len(boards))]


def table_under(spots: Iterable[Sequence[float]], step: float) -> Item:
    """For these (x, y). It grows in steps, since each size is a new mesh."""
    xs, ys = zip(*((spot[0], spot[1]) for spot in spots), strict=True)
    low = (step * math.floor((min(all_) - _MARGIN) / step) for all_ in (xs, ys))
    high = (step * math.ceil((max(all_) + _MARGIN) / step) for all_ in (xs, ys))
    return _table(tuple(low), tuple(high))


_table = lru_cache(maxsize=16)(look.table_item)
