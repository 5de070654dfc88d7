"""A hint for a player who is stuck on the base: one piece to lay, or the pieces that must come off."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations, islice

import numpy as np

from sim.parts.board import Board
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.puzzle.problem import Problem
from sim.puzzle.reasons import obstacle
from sim.puzzle.search import Search
from sim.search.build_order import laying_order
from sim.search.prefilter import sift
from sim.support.shown import Shown
from sim.tower.collision.contacts import TABLE, Contact, contacts_of, with_all_above
from sim.tower.statics.equilibrium import acceleration_of
from sim.tower.tolerances import MARGINAL_DEG
from sim.tower.verdict.judge import cells_outside, filled_cells, judge

_MOST_REMOVALS = 256  # every choice among 8 pieces
_MOST_ORDERS = 40  # completions of one size that are put to exact statics
_MOST_WORK = 20_000_000  # steps of the search for completions of one size


@dataclass(frozen=True)
class Hint(Shown):
    """`add` is a piece to lay next, or `remove` has indices of the scene's pieces, the first to go first.

    Both are empty when the base is done or cannot be. `text` says it in words.
    """

    text: str
    add: Placed | None = None
    remove: tuple[int, ...] = ()


def hint(scene: Scene, rng: np.random.Generator | None = None) -> Hint:
    """The next step towards a standing base of few pieces. Pieces beside the area count as spares."""
    board = scene.board
    if board is None:
        return Hint("There is no board to fill.")
    judged = judge(scene)
    if judged.base_ok:
        return Hint("The base is done." if scene.edition.open_top else "The area is filled.")
    reason = obstacle(board, scene.edition)
    if reason:
        return Hint(reason)
    over = [n for n, placed in enumerate(scene.pieces) if any(c[:2] in board.squares for c in placed.cells)]
    in_play = sorted({*over, *judged.tower})
    carries = [c for c in contacts_of(scene) if c.lower != TABLE and c.upper in in_play]
    filled = filled_cells(scene)
    wrong = [
        n
        for n in in_play
        if cells_outside(scene, n)
        or any(cell[2] < scene.edition.storeys and filled.get(cell) != n for cell in scene.pieces[n].cells)
    ]
    if wrong:
        return _take_off(scene, with_all_above(set(wrong), carries), "not squarely inside the area")
    for gone in _removals(in_play, carries):
        kept = scene.with_pieces(_on_the_grid(scene, n) for n in in_play if n not in gone)
        piece = _next_piece(kept, board, rng)
        if piece is None:
            continue
        if gone:
            return _take_off(scene, gone, "in the way of finishing the area")
        return Hint(f"Lay {piece.name} next.", add=piece)
    return Hint("No base for this area can be laid piece by piece.")


def _take_off(scene: Scene, gone: set[int], why: str) -> Hint:
    order = sorted(gone, key=lambda n: (-round(scene.pieces[n].bottom), -n))
    names = [scene.label(n) for n in order]
    if len(names) == 1:
        return Hint(f"Take off {names[0]}: it is {why}.", remove=tuple(order))
    listed = f"{', '.join(names[:-1])} and {names[-1]}"
    return Hint(f"Take off {listed}: each is {why}, or rests on a piece that is.", remove=tuple(order))


def _removals(pieces: list[int], carries: list[Contact]) -> Iterator[set[int]]:
    """Sets of pieces that can be lifted off: the smallest first, and among those the latest laid."""
    latest = pieces[::-1]
    choices = chain.from_iterable(combinations(latest, size) for size in range(len(latest) + 1))
    for choice in islice(choices, _MOST_REMOVALS):
        if with_all_above(set(choice), carries) == set(choice):
            yield set(choice)
    if 2 ** len(pieces) > _MOST_REMOVALS:
        for size in range(2, len(latest) + 1):
            yield with_all_above(set(latest[:size]), carries)


def _on_the_grid(scene: Scene, index: int) -> Placed:
    placed = scene.pieces[index]
    if round(placed.bottom) >= scene.edition.storeys:
        return placed
    return Placed.at(placed.piece, placed.cells, density=placed.density)


def _next_piece(kept: Scene, board: Board, rng: np.random.Generator | None) -> Placed | None:
    problem = Problem.of(board, kept.edition)
    rows = [problem.row_of(placed) for placed in kept.pieces]
    gone = [placed.piece for placed in kept.pieces]
    for most in range(1, len(kept.spares) + 1):
        search = Search(problem, placed=kept.pieces, budget=most, rng=rng)
        tried = 0
        for batch in search.batches(lines=256):
            batch = batch[(batch >= 0).sum(axis=1) == most]
            if None not in rows:
                whole = np.column_stack([np.tile(np.array(rows, dtype=np.int32), (len(batch), 1)), batch])
                covers, sure = sift(problem, whole, acceleration_of(MARGINAL_DEG))
                batch = covers[np.argsort(-sure, kind="stable")]
            for line in batch[: _MOST_ORDERS - tried].tolist():
                tried += 1
                rest = next(problem.named([row for row in line if row not in rows], gone))
                order = laying_order(kept, rest)
                if order:
                    return order[0]
            if tried >= _MOST_ORDERS or search.work > _MOST_WORK:
                break
    return None
