"""A hint for a player who is stuck on the base: one piece to lay, or the pieces that must come off."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations, islice

import numpy as np

from sim.parts.board import Board
from sim.parts.placed import Placed
from sim.parts.rotation import matrix_of
from sim.parts.scene import Scene
from sim.puzzle.problem import Cover, Problem
from sim.puzzle.reasons import obstacle
from sim.puzzle.search import Search
from sim.search.build_order import laying_order
from sim.search.prefilter import sift
from sim.support.shown import Shown
from sim.tower.collision.contacts import TABLE, Contact, contacts_of, joined, with_all_above
from sim.tower.collision.squares import filled_by, in_base, trespassed_by
from sim.tower.collision.sweep import can_reach, eased_in
from sim.tower.collision.taking import held_in, taking_order, with_what_holds_them_in
from sim.tower.dynamics.release import release
from sim.tower.statics.equilibrium import acceleration_of
from sim.tower.tolerances import GRAZE, MARGINAL_DEG
from sim.tower.verdict.judge import judge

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
    over = [n for n, placed in enumerate(scene.pieces) if _reaches_over(board, placed)]
    in_play = sorted({*over, *judged.tower})
    carries = [c for c in contacts_of(scene) if c.lower != TABLE and c.upper in in_play]
    wrong = {n for n in in_play if not _lies_squarely(scene, scene.pieces[n])}
    if wrong:
        return _take_off(scene, with_all_above(wrong, carries), "not squarely inside the area")
    for gone in _removals(in_play, carries):
        kept = scene.with_pieces(scene.pieces[n] for n in in_play if n not in gone)
        for order in _completions(kept, board, rng):
            rest = _as_laid(kept, order)
            if rest is None:
                continue
            gone = gone or _hindering(scene, in_play, rest)
            if gone:
                return _take_off(scene, gone, "in the way of finishing the area")
            return _lay(scene, rest[0])
    return Hint("No base for this area can be laid piece by piece.")


def _reaches_over(board: Board, placed: Placed) -> bool:
    """Whether the box around one of its cubes is over a square of the area by more than a graze."""
    half = np.abs(matrix_of(placed.quaternion)[:2]).sum(axis=1) / 2
    apart = np.abs(placed.centres[:, None, :2] - np.add(list(board.squares), 0.5))
    return bool((apart < half + 0.5 - GRAZE).all(axis=2).any())


def _on_the_grid(scene: Scene, placed: Placed) -> Placed:
    """A piece of the base at the nearest pose on the grid. A higher one stays as it is."""
    if not in_base(scene, placed):
        return placed
    corner = np.round(np.subtract(placed.position, placed.lie.stance.centroid)).tolist()
    return Placed.lying(placed.piece, placed.lie.stance, corner, density=placed.density)


def _lies_squarely(scene: Scene, placed: Placed) -> bool:
    """Whether it is nowhere outside the area, and fills each judged cell that it has a cube in."""
    if trespassed_by(scene, placed):
        return False
    on_grid = _on_the_grid(scene, placed)
    judged = {cell for cell in (*placed.cells, *on_grid.cells) if cell[2] < scene.edition.storeys}
    return judged == set(filled_by(scene, placed)) and set(on_grid.cells) == set(placed.cells)


def _lay(scene: Scene, placed: Placed) -> Hint:
    """Fetching a fallen piece out of a heap moves the heap, so that is a step of its own."""
    fallen = {n for n, other in enumerate(scene.pieces) if other.piece == placed.piece}
    if joined(fallen, contacts_of(scene)) != fallen or held_in(scene, fallen) is not None:
        return _take_off(scene, fallen, "needed next")
    return Hint(f"Lay {placed.name} next.", add=placed)


def _take_off(scene: Scene, gone: set[int], why: str) -> Hint:
    highest_first = sorted(
        with_what_holds_them_in(scene, gone), key=lambda n: (-round(scene.pieces[n].bottom), -n)
    )
    order = taking_order(scene, highest_first)
    names = [scene.label(n) for n in order]
    if len(names) == 1:
        return Hint(f"Take off {names[0]}: it is {why}.", remove=tuple(order))
    listed = f"{', '.join(names[:-1])} and {names[-1]}"
    return Hint(f"Take off {listed}: each is {why}, or lies over a piece that is.", remove=tuple(order))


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


def _as_laid(kept: Scene, order: Cover) -> Cover | None:
    """The pieces eased in among the kept ones as those really lie; None unless that gives a correct base.

    A hint that looked only one piece ahead could be taken back by the next, and be given again for ever.
    """
    scene = kept
    for planned in order:
        eased = eased_in(scene, planned)
        if eased is None or eased.cells != planned.cells or not can_reach(scene, eased):
            return None
        scene = scene.adding(eased)
        if not _lies_squarely(scene, eased) or (not scene.edition.flat and release(scene).fell):
            return None
    return scene.pieces[len(kept.pieces) :] if judge(scene).base_ok else None


def _hindering(scene: Scene, in_play: list[int], rest: Cover) -> set[int]:
    """The pieces beside the area that bar the way of `rest`, or would carry some of it and spoil the base."""

    def hinder(others: set[int]) -> bool:
        table = [scene.pieces[n] for n in (*in_play, *others)]
        for placed in rest:
            before = scene.with_pieces(other for other in table if other.piece != placed.piece)
            if not can_reach(before, placed) or judge(before.adding(placed)).outside:
                return True
            table = [*before.pieces, placed]
        return False

    beside = set(range(len(scene.pieces))).difference(in_play)
    if not beside or not hinder(beside):
        return set()
    return {n for n in beside if hinder({n})} or beside


def _completions(laid: Scene, board: Board, rng: np.random.Generator | None) -> Iterator[Cover]:
    """Pieces that would finish the base if all lay on the grid, in laying order. The fewest come first."""
    kept = laid.with_pieces(_on_the_grid(laid, placed) for placed in laid.pieces)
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
                    yield order
            if tried >= _MOST_ORDERS or search.work > _MOST_WORK:
                break
