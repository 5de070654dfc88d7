"""Simulated Mini players. They are models of players, and their speeds are assumptions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.bots.building import Attempt, PlayedMove
from sim.bots.effort import effort, varied
from sim.game.decks import Puzzle
from sim.match.moves import Move, TimedMove
from sim.parts.scene import Scene
from sim.puzzle.placements import placements
from sim.support.errors import InputError, suggest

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
    if solution is None or seconds >= PATIENCE:
        seconds, solution = PATIENCE, ()
    moves: list[Move] = []
    scenes = [table]
    while len(scenes) + len(solution) < seconds / _TILE_SECONDS:
        move, scene = _false_start(puzzle, scenes[-1], rng)
        moves.append(move)
        scenes.append(scene)
    false_starts = len(moves)
    moves += map(Move.put, solution)
    scenes += [table.with_pieces(solution[: n + 1]) for n in range(len(solution))]

    times = [round(seconds * (n + 1) / len(moves), 3) for n in range(len(moves))]
    played = tuple(PlayedMove(at, "base", scene, scene) for at, scene in zip(times, scenes[1:], strict=True))
    script = list(map(TimedMove, times, moves))
    left_over = len(scenes[false_starts].pieces)
    if solution and left_over:
        script.insert(false_starts, TimedMove(times[false_starts], Move.take(*range(left_over))))
    if not solution:
        script.append(TimedMove(seconds, Move.give_up()))
    return Attempt(played, scenes[-1], seconds, "chose to stop" if solution else "no base", tuple(script))


def _false_start(puzzle: Puzzle, scene: Scene, rng: np.random.Generator) -> tuple[Move, Scene]:
    """One more tile that fits but does not finish the card; or, at a dead end, one tile fewer."""
    taken = {cell for placed in scene.pieces for cell in placed.cells}
    options = [
        placed
        for piece in scene.spares
        for placed in placements(puzzle.board, piece, scene.edition)
        if taken.isdisjoint(placed.cells) and len(taken) + len(placed.cells) < len(puzzle.board)
    ]
    if options:
        placed = options[rng.integers(len(options))]
        return Move.put(placed), scene.adding(placed)
    index = int(rng.integers(max(1, len(scene.pieces))))
    return Move.take(index), scene.with_pieces(scene.pieces[:index] + scene.pieces[index + 1 :])
