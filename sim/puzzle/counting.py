"""Counting covers without holding any, and without searching mirror images twice."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from sim.parts.polycube import Polycube
from sim.parts.progress import Progress
from sim.puzzle import kernel
from sim.puzzle.placements import Cells
from sim.puzzle.problem import SYMMETRIES, Problem
from sim.puzzle.search import Search

_MOST_SPLIT = 400  # placements of the piece by which a count is split; each costs a search of its own


def count_of(problem: Problem, budget: int | None = None, progress: Progress | None = None) -> int:
    """The number of covers of at most `budget` pieces."""
    total = 0
    parts = _parts(problem, budget)
    for done, (start, copies) in enumerate(parts):
        search = start()
        for covers in _counts(search):
            total += copies * covers
            if progress:
                progress(done + search.share_done, len(parts))
    return total


def namings(problem: Problem, rows: Iterable[int]) -> int:
    """In how many ways the places of a cover can be handed to pieces of those shapes."""
    if not problem.has_twins:
        return 1
    uses = Counter(int(problem.tables.kind[row]) for row in rows if row >= 0)
    return math.prod(math.perm(len(problem.kinds[kind]), used) for kind, used in uses.items())


def _counts(search: Search) -> Iterator[int]:
    """The covers that each burst finds."""
    if not search.empty:
        yield 1
    elif not search.problem.has_twins:
        while not search.over:
            before = search.covers
            search.burst(kernel.COUNT)
            yield search.covers - before
    else:
        # A cover stands for every way to hand its places to pieces of those shapes, which outgrows 64 bits.
        stock = search.stock.tolist()
        for batch in search.batches():
            kinds = np.sort(np.where(batch < 0, -1, search.problem.tables.kind[batch]), axis=1)
            uses = Counter(map(bytes, kinds.astype(np.int8).view(np.uint8)))
            yield sum(
                covers * math.prod(math.perm(have, used.count(kind)) for kind, have in enumerate(stock))
                for used, covers in uses.items()
            )


def _parts(problem: Problem, budget: int | None) -> list[tuple[Callable[[], Search], int]]:
    """Searches and the times that each counts.

    Where a symmetry of the area takes one placement of a piece to another, both have equally many covers. So
    one piece is laid first, in just one placement of each such family, and then left out.
    """
    tables = problem.tables
    sizes = np.bincount(tables.kind, minlength=len(problem.kinds))
    single = [kind for kind, pieces in enumerate(problem.kinds) if len(pieces) == 1 and sizes[kind]]
    kind = min(single, key=lambda kind: sizes[kind], default=None)
    moves = _symmetries(problem)
    if kind is None or sizes[kind] > _MOST_SPLIT or len(moves) == 1 or budget == 0:
        return [(lambda: Search(problem, budget=budget), 1)]

    def starting_with(row: int) -> Callable[[], Search]:
        placed = [problem.placed(row, problem.kinds[kind][0])]
        return lambda: Search(problem, placed=placed, budget=None if budget is None else budget - 1)

    parts = [(lambda: Search(problem, allowed=tables.kind != kind, budget=budget), 1)]
    seen: set[frozenset[tuple[int, ...]]] = set()
    for row in np.flatnonzero(tables.kind == kind).tolist():
        cubes = problem.cubes(row)
        family = {frozenset(map(tuple, (cubes @ turn.T + shift).tolist())) for turn, shift in moves}
        if seen.isdisjoint(family):
            parts.append((starting_with(row), len(family)))
            seen |= family
    return parts


def _symmetries(problem: Problem) -> list[tuple[Cells, Cells]]:
    """Each turn and shift that maps covers to covers, with every piece staying itself."""
    shapes = [pieces[0].shape for pieces in problem.kinds]
    may_mirror = all(shape.mirrored() in shape.orientations for shape in shapes)
    look = Polycube.of(problem.cells.tolist())
    return [
        (turn, -moved.min(axis=0))
        for turn in SYMMETRIES
        if (may_mirror or np.linalg.det(turn) > 0) and (turn[2, 2] == 1 or not problem.edition.open_top)
        if np.array_equal(np.ptp(moved := problem.cells @ turn.T, axis=0) + 1, look.size)
        and Polycube.of(moved.tolist()) == look
    ]
