"""Simulated Mini players. They are models of players, and their speeds are assumptions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.bots.building import Attempt, Move
from sim.bots.effort import effort, varied
from sim.game.decks import Puzzle
from sim.parts.errors import InputError, suggest
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.puzzle.placements import placements

PATIENCE = 300.0  # seconds after which a simulated player gives up
_TILE_SECONDS = 3.0  # between the moves of its false starts


@dataclass(frozen=True)
class Racer:
    name: str
    think_seconds: float  # the median time for a card whose effort is 1


RACERS = {racer.name: racer for racer in (Racer("slow", 20), Racer("steady", 12), Racer("quick", 7))}


def find_racer(name: str) -> Racer:
    if name.strip().lower() not in RACERS:
        raise InputError(f"Mini has no simulated player called {name[:40]!r}. {suggest(name, RACERS)}")
    return RACERS[name.strip().lower()]


def race(racer: Racer, puzzle: Puzzle, table: Scene, seed: Sequence[int]) -> Attempt:
    """One card: false starts while it thinks, then the tiles of a solution. It ignores the count."""
    from sim.puzzle.cover import covers

    rng = np.random.default_rng(list(seed))
    # Two draws, because luck counts for more in a puzzle than in a routine move.
    seconds = varied(varied(racer.think_seconds * effort(puzzle, table.edition), rng), rng)
    solution = next(covers(puzzle.board, table.edition, rng=rng), None)
    gives_up = solution is None or seconds >= PATIENCE
    seconds = PATIENCE if gives_up else seconds
    last = [] if solution is None or gives_up else [solution[:n] for n in range(1, len(solution) + 1)]
    tries: list[tuple[Placed, ...]] = [()]
    while len(tries) + len(last) < seconds / _TILE_SECONDS:
        tries.append(_tried(puzzle, table.with_pieces(tries[-1]), rng))
    tables = [table.with_pieces(pieces) for pieces in (*tries[1:], *last)]
    moves = [Move(round(seconds * n / len(tables), 3), "base", now, now) for n, now in enumerate(tables, 1)]
    return Attempt(tuple(moves), tables[-1], seconds, "no base" if gives_up else "chose to stop")


def _tried(puzzle: Puzzle, table: Scene, rng: np.random.Generator) -> tuple[Placed, ...]:
    """One more tile that fits but does not finish the card; or, at a dead end, one tile fewer."""
    taken = {cell for placed in table.pieces for cell in placed.cells}
    options = [
        placed
        for piece in table.spares
        for placed in placements(puzzle.board, piece, table.edition)
        if taken.isdisjoint(placed.cells) and len(taken) + len(placed.cells) < len(puzzle.board)
    ]
    if options:
        return (*table.pieces, options[rng.integers(len(options))])
    return table.without(int(rng.integers(max(1, len(table.pieces))))).pieces
