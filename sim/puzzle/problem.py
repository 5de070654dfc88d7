"""An area and a piece set, prepared for the exact-cover search."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice, permutations, product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Polycube
from sim.puzzle.kernel import Arrays, Bits, Ints
from sim.puzzle.placements import Cells, fitting

Cover = tuple[Placed, ...]

_MOST_IN_MATRIX = 12_000  # placements; their bit matrix takes 18 MB
_KEPT_BYTES = 100_000_000
_BEGIN, _KIND, _FILL, _STANCE, _ORIGIN = range(5)
_lying = lru_cache(maxsize=16_384)(Placed.lying)

SYMMETRIES = np.array(
    [
        np.eye(3, dtype=np.int64)[list(order)] * signs
        for order in permutations(range(3))
        for signs in product((1, -1), repeat=3)
    ]
)
"""The 48 turns and reflections of the grid."""


def packed(flags: NDArray[np.bool_]) -> Bits:
    """Flags as bits of 64-bit words, along the last axis."""
    padded = np.zeros((*flags.shape[:-1], 64 * math.ceil(flags.shape[-1] / 64)), dtype=bool)
    padded[..., : flags.shape[-1]] = flags
    return np.packbits(padded, axis=-1, bitorder="little").view("<u8")


def _ints(values: ArrayLike) -> Ints:
    return np.ascontiguousarray(values, dtype=np.int32)


def _sweep(cells: Cells, open_top: bool) -> Cells:
    """Weights of x, y and z whose sum orders the cells so that the edge of the filled part stays short.

    Ties go by the look of the area from that side, so a turned board is swept in the same way.
    """

    def cost(symmetry: Cells) -> tuple[int, int, list[list[int]]]:
        seen = cells @ symmetry.T
        seen -= seen.min(axis=0)
        slices, lines = np.bincount(seen[:, 0]), np.bincount(seen[:, 0] * 4096 + seen[:, 1])
        return int(slices @ slices), int(lines @ lines), sorted(seen.tolist())

    symmetries = [
        symmetry for symmetry in SYMMETRIES if symmetry[2, 2] == 1 or not (open_top or cells[:, 2].max() == 0)
    ]
    return np.asarray(np.array([1 << 32, 1 << 16, 1]) @ min(symmetries, key=cost))


class Problem:
    """Pieces of one shape are one *kind*, and a *row* is one placement of a kind. Get one with `of`."""

    def __init__(self, board: Board, edition: Edition) -> None:
        self.board, self.edition = board, edition
        kinds: dict[frozenset[Polycube], list[Piece]] = {}
        for piece in edition.pieces:
            kinds.setdefault(frozenset(piece.shape.orientations), []).append(piece)
        self.kinds = [tuple(pieces) for pieces in kinds.values()]
        self.kind_of = {piece: kind for kind, pieces in enumerate(self.kinds) for piece in pieces}
        self.has_twins = len(self.kinds) < len(edition.pieces)

        longest = max((max(piece.shape.size) for piece in edition.pieces), default=1)
        margin = longest - 1 if edition.open_top else 0
        self.size = np.array([board.width + 2 * margin, board.depth + 2 * margin, edition.storeys + margin])
        self._shift = np.array([margin, margin, 0])
        self._strides = np.array([self.size[1] * self.size[2], self.size[2], 1])
        cells = np.array(board.cells(edition.storeys))
        sweep = _sweep(cells, edition.open_top)
        self.cells: Cells = cells[np.argsort(cells @ sweep)]
        self.stances: list[Polycube] = []
        self.arrays = self._arrays(sweep)

    @staticmethod
    def of(board: Board, edition: Edition) -> "Problem":
        """The most recently used problems are kept, as far as they fit in 100 MB."""
        problem = _kept.pop((board, edition), None)
        if problem is None:
            problem = Problem(board, edition)
            while _kept and sum(other.bytes for other in _kept.values()) + problem.bytes > _KEPT_BYTES:
                _kept.pop(next(iter(_kept)), None)
        _kept[board, edition] = problem
        return problem

    @cached_property
    def bytes(self) -> int:
        return sum(array.nbytes for array in self.arrays) + 100_000

    def __len__(self) -> int:
        return len(self.arrays.kind)

    def index(self, cells: Cells) -> Cells:
        """Where cells are in the flat grid. Those beyond it, which no placement reaches, are left out."""
        shifted = cells + self._shift
        return np.asarray(shifted[((shifted >= 0) & (shifted < self.size)).all(axis=1)] @ self._strides)

    def corners(self, rows: ArrayLike) -> Cells:
        origins = self.arrays.origin[np.asarray(rows)]
        return np.asarray(np.stack(np.unravel_index(origins, tuple(self.size)), axis=-1) - self._shift)

    def cubes(self, row: int) -> Cells:
        return np.asarray(self.corners(row) + self.stances[self.arrays.stance[row]].cells)

    def placed(self, row: int, piece: Piece) -> Placed:
        across, z = divmod(int(self.arrays.origin[row]), int(self.size[2]))
        x, y = divmod(across, int(self.size[1]))
        margin = int(self._shift[0])
        return _lying(piece, self.stances[self.arrays.stance[row]], (x - margin, y - margin, z))

    def row_of(self, placed: Placed) -> int | None:
        """The placement that has this piece's nearest cells, if there is one."""
        stance = Polycube.of(placed.cells)
        corner = self.index(np.min(placed.cells, axis=0, keepdims=True))
        if stance not in self.stances or not len(corner):
            return None
        same = (self.arrays.stance == self.stances.index(stance)) & (self.arrays.origin == corner[0])
        return int(same.argmax()) if same.any() else None

    def named(
        self, rows: Iterable[int], gone: Iterable[Piece] = (), distinct: bool = False
    ) -> Iterator[Cover]:
        """The covers with these rows: one, unless several pieces that are not `gone` share a shape.

        With `distinct` only the first of those is given.
        """
        covers = self._named([row for row in rows if row >= 0], set(gone))
        return islice(covers, 1) if distinct else covers

    def _named(self, rows: Sequence[int], used: set[Piece]) -> Iterator[Cover]:
        if not self.has_twins or not rows:
            yield tuple(self.placed(row, self.kinds[self.arrays.kind[row]][0]) for row in rows)
            return
        for piece in self.kinds[self.arrays.kind[rows[0]]]:
            if piece not in used:
                for rest in self._named(rows[1:], used | {piece}):
                    yield self.placed(rows[0], piece), *rest

    def _arrays(self, sweep: Cells) -> Arrays:
        order = self.cells @ sweep
        numbers: dict[Polycube, int] = {}
        most_fill = np.zeros(len(self.kinds), dtype=np.int32)
        groups = [np.empty((5, 0), dtype=np.int32)]  # for each stance, the five lines that are filled below
        for kind, pieces in enumerate(self.kinds):
            for stance, judged, corners in fitting(self.board, self.edition, pieces[0].shape):
                group = np.empty((5, len(corners)), dtype=np.int32)
                group[_BEGIN] = np.searchsorted(order, corners @ sweep + (judged @ sweep).min())
                group[_KIND] = kind
                group[_FILL] = len(judged)
                group[_STANCE] = numbers.setdefault(stance, len(numbers))
                group[_ORIGIN] = (corners + self._shift) @ self._strides
                groups.append(group)
                most_fill[kind] = max(most_fill[kind], len(judged))
        rows = np.concatenate(groups, axis=1)
        groups.clear()
        # The search takes the last row of a cell first, and large pieces make the simplest covers.
        begins, kinds, fills, stances, origins = map(_ints, rows[:, np.lexsort((rows[_FILL], rows[_BEGIN]))])
        self.stances = list(numbers)
        cubes = np.array([cell for stance in numbers for cell in stance.cells]).reshape(-1, 3)
        arrays = Arrays(
            cells=_ints(self.index(self.cells)),
            first=_ints(np.searchsorted(begins, np.arange(len(order) + 1))),
            kind=kinds,
            fill=fills,
            stance=stances,
            origin=origins,
            most_fill=most_fill,
            starts=_ints(np.cumsum([0, *map(len, numbers)])),
            offsets=_ints(cubes @ self._strides),
            agree=np.empty((0, 0), dtype=np.uint64),
        )
        if 0 < len(kinds) <= _MOST_IN_MATRIX:
            return arrays._replace(agree=self._agreement(arrays))
        return arrays

    def _agreement(self, arrays: Arrays) -> Bits:
        rows = np.arange(len(arrays.kind))
        starts, ends = arrays.starts[arrays.stance], arrays.starts[arrays.stance + 1]
        # What each row takes: its cubes (a small piece repeats its last) and, if it has no twin, its kind.
        taken = [
            arrays.origin + arrays.offsets[np.minimum(starts + cube, ends - 1)]
            for cube in range((ends - starts).max())
        ]
        single = np.array([len(pieces) == 1 for pieces in self.kinds])[arrays.kind]
        taken.append(np.where(single, -1 - arrays.kind, taken[0]))
        things, numbers = np.unique(np.concatenate(taken), return_inverse=True)
        takers = np.zeros((len(things), math.ceil(len(rows) / 64)), dtype=np.uint64)
        clash = np.zeros((len(rows), takers.shape[1]), dtype=np.uint64)
        for column in numbers.reshape(len(taken), -1):
            np.bitwise_or.at(takers, (column, rows >> 6), np.uint64(1) << (rows & 63).astype(np.uint64))
        for column in numbers.reshape(len(taken), -1):
            clash |= takers[column]
        return ~clash


_kept: dict[tuple[Board, Edition], Problem] = {}
