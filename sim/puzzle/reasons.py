"""Simple reasons why an area has no cover. They also spare a search that could take years."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.polycube import connected_parts
from sim.puzzle.problem import Problem

_Take = tuple[int, int]  # the cells that a placement fills, and how many of them are dark on a chessboard


@lru_cache(maxsize=1024)
def obstacle(board: Board, edition: Edition) -> str | None:
    """A sentence on why no cover can exist, or None if only a search can tell."""
    cells = len(board) * edition.storeys
    unit = "squares" if edition.storeys == 1 else "cells"
    has = f"The area has {len(board):,} {'square' if len(board) == 1 else 'squares'}"
    if edition.storeys > 1:
        has += f", which makes {cells:,} cells in {edition.storeys:,} storeys"
    cubes = sum(len(piece.shape) for piece in edition.pieces)
    if cells > cubes:
        return f"{has}: too many for the pieces, which have only {cubes} cubes."
    problem = Problem.of(board, edition)
    if not len(problem):
        return "No piece fits in the area."
    takes, reached = _survey(problem)
    if not reached.all():
        x, y, z = min(problem.cells[~reached].tolist())
        storey = f" in storey {z + 1}" if edition.storeys > 1 else ""
        return f"No piece fits on the square at x = {x}, y = {y}{storey} (counted from 0 at the lower left)."
    most = sum(max(take)[0] for take in takes if take)
    if cells > most:
        return f"{has}: too many for the pieces, which can fill at most {most} of them."
    totals = _totals(takes, cells)
    if not totals[cells]:
        return f"{has}, and no choice of the pieces that fit adds up to {cells}."
    for part in connected_parts(board.cells(edition.storeys)):
        # Under an open top one piece may bridge two parts, so their sizes prove nothing.
        if not edition.open_top and not totals[len(part)]:
            x, y, _ = min(part)
            return (
                f"No choice of the pieces adds up to the {len(part)} {unit} of the part at x = {x}, y = {y}."
            )
    dark = int((problem.cells.sum(axis=1) % 2).sum())
    if not totals[cells] >> dark & 1:
        return (
            f"Coloured like a chessboard, the area has {dark} dark and {cells - dark} light {unit}, "
            "and no choice of the pieces fills just those numbers."
        )
    return None


def _survey(problem: Problem) -> tuple[list[set[_Take]], NDArray[np.bool_]]:
    """What each piece can take, and which cells any piece reaches."""
    arrays = problem.arrays
    grid = np.zeros(problem.size.prod(), dtype=bool)
    takes: list[set[_Take]] = [set() for _ in problem.kinds]
    by_stance = np.argsort(arrays.stance, kind="stable")
    for number, rows in enumerate(np.split(by_stance, np.cumsum(np.bincount(arrays.stance))[:-1])):
        offsets = arrays.offsets[arrays.starts[number] : arrays.starts[number + 1]]
        grid[arrays.origin[rows, None] + offsets] = True
        cubes, corners = np.array(problem.stances[number].cells), problem.corners(rows)
        judged = corners[:, 2:] + cubes[:, 2] < problem.edition.storeys
        dark = judged & ((corners.sum(axis=1)[:, None] + cubes.sum(axis=1)) % 2 == 1)
        takes[arrays.kind[rows[0]]].update(
            zip(arrays.fill[rows].tolist(), dark.sum(axis=1).tolist(), strict=True)
        )
    return [takes[problem.kind_of[piece]] for piece in problem.edition.pieces], grid[arrays.cells]


def _totals(takes: list[set[_Take]], cells: int) -> list[int]:
    """Bit d of entry n is set when some of the pieces can fill n cells of which d are dark."""
    totals = [1] + [0] * cells
    for options in takes:
        for total in reversed(range(cells)):
            for fill, dark in options:
                if total + fill <= cells:
                    totals[total + fill] |= totals[total] << dark
    return totals
