"""Counting covers without holding any, and without searching mirror images twice."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from sim.parts.polycube import Polycube
from sim.puzzle import kernel
from sim.puzzle.placements import Cells
from sim.puzzle.problem import SYMMETRIES, Problem
from sim.puzzle.search import Search
from sim.support.progress import Progress

_MOST_SPLIT = 400  # placements of the piece by which a count is split; each costs a search of its own


class Count(NamedTuple):
    """The two are equal unless some pieces have one shape."""

    covers: int  # with every piece told apart
    distinct: int  # with pieces of one shape not told apart


def count_of(problem: Problem, budget: int | None = None, progress: Progress | None = None) -> Count:
    """The number of covers of at most `budget` pieces."""
    covers = distinct = 0
    parts = _parts(problem, budget)
    for done, (start, copies) in enumerate(parts):
        search = start()
        for count in _counts(search):
            covers += copies * count.covers
            distinct += copies * count.distinct
            if progress:
                progress(done + search.share_done, len(parts))
    return Count(covers, distinct)


def namings(problem: Problem, rows: Iterable[int]) -> int:
    """In how many ways the places of a cover can be handed to pieces of those shapes."""
    if not problem.has_twins:
        return 1
    uses = Counter(int(problem.arrays.kind[row]) for row in rows if row >= 0)
    return math.prod(math.perm(len(problem.kinds[kind]), used) for kind, used in uses.items())


def _counts(search: Search) -> Iterator[Count]:
    """The covers that each burst finds."""
    if not search.empty:
        yield Count(1, 1)
    elif not search.problem.has_twins:
        while not search.over:
            before = search.covers
            search.burst(kernel.COUNT)
            found = search.covers - before
            yield Count(found, found)
    else:
        # A cover stands for every way to hand its places to pieces of those shapes, which outgrows 64 bits.
        stock = search.stock.tolist()
        for batch in search.batches():
            kinds = np.sort(np.where(batch < 0, -1, search.problem.arrays.kind[batch]), axis=1)
            covers = 0
            for used, times in Counter(map(bytes, kinds.astype(np.int8).view(np.uint8))).items():
                covers += times * math.prod(
                    math.perm(have, used.count(kind)) for kind, have in enumerate(stock)
                )
            yield Count(covers, len(batch))


def _parts(problem: Problem, budget: int | None) -> list[tuple[Callable[[], Search], int]]:
    """Searches and the times that each counts.

    Where a symmetry of the area takes one placement of a piece to another, both have equally many covers. So
    one piece is laid first, in just one placement of each such family, and then left out.
    """
    arrays = problem.arrays
    sizes = np.bincount(arrays.kind, minlength=len(problem.kinds))
    single = [kind for kind, pieces in enumerate(problem.kinds) if len(pieces) == 1 and sizes[kind]]
    kind = min(single, key=lambda kind: sizes[kind], default=None)
    moves = _symmetries(problem)
    if kind is None or sizes[kind] > _MOST_SPLIT or len(moves) == 1 or budget == 0:
        return [(lambda: Search(problem, budget=budget), 1)]

    def starting_with(row: int) -> Callable[[], Search]:
        placed = [problem.placed(row, problem.kinds[kind][0])]
        return lambda: Search(problem, placed=placed, budget=None if budget is None else budget - 1)

    parts = [(lambda: Search(problem, allowed=arrays.kind != kind, budget=budget), 1)]
    seen: set[frozenset[tuple[int, ...]]] = set()
    for row in np.flatnonzero(arrays.kind == kind).tolist():
        cubes = problem.cubes(row)
        family = {frozenset(map(tuple, (cubes @ symmetry.T + shift).tolist())) for symmetry, shift in moves}
        if seen.isdisjoint(family):
            parts.append((starting_with(row), len(family)))
            seen |= family
    return parts


def _symmetries(problem: Problem) -> list[tuple[Cells, Cells]]:
    """Each turn and shift that maps covers to covers, with every piece staying itself."""
    shapes = [pieces[0].shape for pieces in problem.kinds]
    may_mirror = all(shape.mirrored() in shape.orientations for shape in shapes)
    area = Polycube.of(problem.cells.tolist())
    symmetries = []
    for symmetry in SYMMETRIES:
        mirrors = np.linalg.det(symmetry) < 0
        keeps_up = symmetry[2, 2] == 1
        if (mirrors and not may_mirror) or (problem.edition.open_top and not keeps_up):
            continue
        moved = problem.cells @ symmetry.T
        if np.array_equal(np.ptp(moved, axis=0) + 1, area.size) and Polycube.of(moved.tolist()) == area:
            symmetries.append((symmetry, -moved.min(axis=0)))
    return symmetries
