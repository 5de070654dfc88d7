"""Covers of an area, for any edition and any piece set: find them, count them, or learn why there is none."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.puzzle.counting import Count, count_of
from sim.puzzle.problem import Cover, Problem
from sim.puzzle.reasons import obstacle
from sim.puzzle.search import Search
from sim.support.errors import InputError
from sim.support.numbers import whole_number
from sim.support.progress import Progress


def narrowed(edition: str | Edition, use: Iterable[str] | None = None, fill: int | None = None) -> Edition:
    """An edition with only the pieces named in `use`, and `fill` storeys to fill with nothing above.

    >>> [piece.name for piece in narrowed("junior", ["red-domino"]).pieces]
    ['red-domino']
    """
    edition = Edition.standard(edition)
    if use is not None:
        names = [name.strip() for name in use.split(",")] if isinstance(use, str) else use
        edition = replace(edition, pieces=edition.pieces.only(names))
    if fill is None:
        return edition
    fill = whole_number("the storeys to fill", fill)
    if fill < 1:
        raise InputError(f"the storeys to fill are a whole number from 1, not {fill}. Change it.")
    return replace(edition, storeys=fill, open_top=False)


def strays(board: Board, edition: Edition, placed: Placed) -> bool:
    """Whether a piece, taken to its nearest cells, has a cube where no cover may have one."""
    for x, y, z in placed.cells:
        if z >= edition.storeys:
            if not edition.open_top:
                return True
        elif z < 0 or (x, y) not in board.squares:
            return True
    return False


def covers(
    board: Board,
    edition: str | Edition = "junior",
    *,
    placed: Sequence[Placed] = (),
    most_pieces: int | None = None,
    distinct: bool = False,
    rng: np.random.Generator | None = None,
) -> Iterator[Cover]:
    """Every cover once, lazily, and shuffled if `rng` is given.

    With `placed`, each is the pieces that complete those, which count as lying in their nearest cells.
    `most_pieces` limits the pieces that are added. With `distinct`, covers that only swap pieces of one
    shape come once.
    """
    edition = Edition.standard(edition)
    if obstacle(board, edition) or any(strays(board, edition, one) for one in placed):
        return
    problem = Problem.of(board, edition)
    gone = [one.piece for one in placed]
    for batch in Search(problem, placed=placed, budget=most_pieces, rng=rng).batches():
        for rows in batch.tolist():
            yield from problem.named(rows, gone, distinct)


def solve(
    board: Board,
    edition: str | Edition = "junior",
    *,
    fewest: bool = False,
    distinct: bool = False,
    rng: np.random.Generator | None = None,
) -> Iterator[Scene]:
    """Every cover as a scene, lazily; with `fewest`, only those of the fewest pieces."""
    edition = Edition.standard(edition)
    most = fewest_pieces(board, edition) if fewest else None
    for cover in covers(board, edition, most_pieces=most, distinct=distinct, rng=rng):
        yield Scene.on(board, edition, cover)


def cover_counts(
    board: Board, edition: str | Edition, *, most_pieces: int | None = None, progress: Progress | None = None
) -> Count:
    """The number of covers, both with and without telling pieces of one shape apart."""
    edition = Edition.standard(edition)
    if obstacle(board, edition):
        return Count(0, 0)
    return count_of(Problem.of(board, edition), most_pieces, progress)


def fewest_pieces(board: Board, edition: str | Edition = "junior") -> int | None:
    """The fewest pieces that cover the area, or None if there is no cover."""
    return _fewest_pieces(board, Edition.standard(edition))


@lru_cache(maxsize=1024)
def _fewest_pieces(board: Board, edition: Edition) -> int | None:
    fewest = None
    cover = next(covers(board, edition), None)
    while cover:
        fewest = len(cover)
        cover = next(covers(board, edition, most_pieces=fewest - 1), None)
    return fewest


def why_no_cover(board: Board, edition: str | Edition = "junior") -> str | None:
    """A sentence on why the area has no cover, or None if it has one."""
    edition = Edition.standard(edition)
    if next(covers(board, edition), None):
        return None
    return (
        obstacle(board, edition) or "No arrangement of the pieces fits: the search has ruled out every one."
    )
