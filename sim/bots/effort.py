"""How long simulated players take. These are assumptions; docs/statistics.md lists them."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from sim.game.decks import Puzzle
from sim.parts.board import Board
from sim.parts.editions import Edition

_SPREAD = 0.35  # of the logarithm of any time
_EASIEST = 4.0  # the difficulty whose effort is 1
_HOPELESS = 1e6


def varied(median_seconds: float, rng: np.random.Generator) -> float:
    """A log-normal time."""
    return round(median_seconds * math.exp(_SPREAD * float(rng.standard_normal())), 3)


def effort(puzzle: Puzzle, edition: Edition) -> float:
    """How many times as long as the easiest Junior boards this one takes to solve.

    Players search more cleverly than chance does, so this grows only with the logarithm of the difficulty.
    """
    as_graded = puzzle.edition == edition.name and edition.pieces == _graded_with(puzzle).pieces
    graded = puzzle.difficulty if as_graded else None
    return max(0.5, math.log(graded or _measured(puzzle.board, replace(edition, bevel=0.0)), _EASIEST))


def _graded_with(puzzle: Puzzle) -> Edition:
    return puzzle.built_with or Edition.of(puzzle.edition)


@lru_cache(maxsize=4096)
def _measured(board: Board, edition: Edition) -> float:
    from sim.puzzle.difficulty import difficulty

    return difficulty(board, edition) or _HOPELESS
