"""Bases for a tall tower, and the height that no tower can exceed.

No tower of level pieces is higher than the top of its base plus the tallest stances of the unused pieces.
That sum is a base's *upper bound*, and the greatest of all covers is the board's. A piece's tallest stance is
therefore its price in the exact-cover search.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from sim.parts.board import Square
from sim.puzzle import kernel
from sim.puzzle.kernel import Ints
from sim.puzzle.problem import Cover, Problem
from sim.puzzle.search import Search
from sim.search.build_order import exact_order
from sim.search.joints import MOST_FACE_SQUARES, Link
from sim.search.prefilter import sift, steady_rows
from sim.tower.statics.equilibrium import acceleration_of

_BOUND_WORK = 600_000_000  # steps, a few seconds; beyond them the bound stays as it is
_COVER_WORK = 300  # steps that handing out one cover is worth
_ALIKE = 2  # bases kept with the same pieces and the same stance on top
_MOST_NEW = 500  # bases from one gathering
_AMPLE = 0.05  # g, about 3°; among bases that surely bear this much, the higher bound comes first
_MOST_JOINED = 8  # pieces at the top of a base that are also tried as one foot


@dataclass(frozen=True)
class Foot:
    """The part of a base that a stack stands on: a link, and the corner of its box on the table."""

    link: Link
    corner: Square
    quarters: int  # quarter turns, anticlockwise about the table's origin, by which both were turned


@lru_cache(maxsize=16_384)
def _turned(link: Link) -> Link:
    return Link.of(((-y, x, z) for x, y, z in link.shape.cells), ((-y, x) for x, y in link.foot))


@dataclass(frozen=True, eq=False)
class Base:
    problem: Problem
    rows: list[int]
    top: int
    bound: int
    sure: float  # the acceleration that it is proven to bear
    tilt_deg: float

    @cached_property
    def mask(self) -> int:
        """Bit n is set when it uses piece n of the set."""
        used = {placed.piece for placed in next(self.problem.named(self.rows))}
        return sum(1 << n for n, piece in enumerate(self.problem.edition.pieces) if piece in used)

    @cached_property
    def laid(self) -> Cover | None:
        """The pieces in building order, if there is one."""
        proven = self.sure >= acceleration_of(self.tilt_deg)
        order = self.rows if proven else exact_order(self.problem, self.rows, self.tilt_deg)
        return None if order is None else next(self.problem.named(order))

    @cached_property
    def feet(self) -> list[Foot]:
        """Each piece that reaches the top, and all of those as one, in four turns."""
        pieces = [set(placed.cells) for placed in next(self.problem.named(self.rows))]
        everything = set().union(*pieces)
        highest = [cubes for cubes in pieces if any(z == self.top - 1 for _, _, z in cubes)]
        if 1 < len(highest) <= _MOST_JOINED:
            highest.append(set().union(*highest))
        feet = []
        for cubes in highest:
            others = everything - cubes
            resting = {(x, y) for x, y, z in cubes if z == 0 or (x, y, z - 1) in others}
            if len({(x, y) for x, y, z in cubes if z == self.top - 1}) > MOST_FACE_SQUARES:
                continue
            link = Link.of(cubes, resting)
            x, y, _ = map(min, zip(*cubes, strict=True))
            for quarters in range(4):
                feet.append(Foot(link, (x, y), quarters))
                x, y = -y - link.shape.size[1], x
                link = _turned(link)
        return feet


class Bases:
    """The bases gathered so far. `tick` is called often, and may raise to stop the work."""

    def __init__(self, problem: Problem, tilt_deg: float, tick: Callable[[], None]) -> None:
        self.problem, self.tilt_deg, self._tick = problem, tilt_deg, tick
        self.found: list[Base] = []
        self.all_seen = False
        self._prices = [max(pieces[0].shape.size) for pieces in problem.kinds]
        self._total = sum(max(piece.shape.size) for piece in problem.edition.pieces)
        heights = np.array([stance.size[2] for stance in problem.stances])
        tops = problem.arrays.origin % problem.size[2] + heights[problem.arrays.stance]
        # The last entry of each serves the -1 that pads a cover.
        self._tops = np.append(tops, 0)
        self._costs = np.append(np.array(self._prices)[problem.arrays.kind], 0)
        self._kept: Counter[int] = Counter()
        self._seen: set[frozenset[int]] = set()
        self.bound = self._total + int((self._tops - self._costs)[:-1].max())

    def _bounds(self, covers: Ints) -> NDArray[np.int64]:
        return np.asarray(self._total + self._tops[covers].max(axis=1) - self._costs[covers].sum(axis=1))

    def _search(
        self, bound: int, allowed: NDArray[np.bool_] | None = None, rng: np.random.Generator | None = None
    ) -> Search:
        budget = self._total + int(self._tops.max()) - bound
        return Search(self.problem, allowed=allowed, budget=budget, prices=self._prices, rng=rng)

    def _batches(self, search: Search, mode: int, work: int) -> Iterator[Ints]:
        for batch in search.batches(mode, lines=256):
            self._tick()
            yield batch
            if search.work + _COVER_WORK * search.covers > work:
                return

    def tighten_bound(self) -> None:
        """Lower `bound` until it is some cover's own. It is a true bound at every moment."""
        work = _BOUND_WORK
        while self.bound > 0:
            search = self._search(self.bound)
            batches = self._batches(search, kernel.LIST, work)
            if any((self._bounds(batch) >= self.bound).any() for batch in batches) or not search.over:
                return
            work -= search.work + _COVER_WORK * search.covers
            self.bound -= 1

    def gather(self, bound: int, work: int, rng: np.random.Generator, *, steady: bool = False) -> None:
        """Add unlike bases with at least this bound. `steady` keeps to pieces that stand on their own."""
        acceleration = acceleration_of(self.tilt_deg)
        allowed = steady_rows(self.problem, acceleration) if steady else None
        sifted = []
        for mode in (kernel.LIST, kernel.SAMPLE):
            search = self._search(bound, allowed, rng)
            for batch in self._batches(search, mode, work // 2):
                sifted.append(sift(self.problem, batch[self._bounds(batch) >= bound], acceleration))
            if search.over:
                if not steady and bound <= 1:
                    self.all_seen = True
                break
        covers, sure = (np.concatenate(column) for column in zip(*sifted, strict=True))
        self._keep(covers, sure)

    def _keep(self, covers: Ints, sure: NDArray[np.float64]) -> None:
        arrays, bounds = self.problem.arrays, self._bounds(covers)
        highest = covers[np.arange(len(covers)), self._tops[covers].argmax(axis=1)]
        # Bases get one key when they have the same pieces, and the same stance at the same top.
        marks = np.random.default_rng(0).integers(2**55, size=len(self.problem.kinds))
        keys = np.where(covers >= 0, marks[arrays.kind[covers]], 0).sum(axis=1)
        keys += arrays.stance[highest] * 256 + self._tops[highest]
        order = np.lexsort((-sure, keys))
        order = order[np.arange(len(order)) - np.searchsorted(keys[order], keys[order]) < _ALIKE]
        before = len(self.found)
        for n in order[np.lexsort((-bounds[order], -np.minimum(sure[order], _AMPLE)))].tolist():
            rows = [row for row in covers[n].tolist() if row >= 0]
            if self._kept[keys[n]] >= _ALIKE or frozenset(rows) in self._seen:
                continue
            # Bases that may yet fail in exact statics must not keep out others like them.
            if sure[n] >= acceleration_of(self.tilt_deg):
                self._kept[keys[n]] += 1
            self._seen.add(frozenset(rows))
            top = int(self._tops[highest[n]])
            self.found.append(Base(self.problem, rows, top, int(bounds[n]), sure[n], self.tilt_deg))
            if len(self.found) - before >= _MOST_NEW:
                self.all_seen = False
                return
