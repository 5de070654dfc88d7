"""Covers that can be laid piece by piece: each piece is lowered or slid in, and each step stands."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.puzzle import kernel
from sim.puzzle.counting import Count, count_of, namings
from sim.puzzle.cover import fewest_pieces
from sim.puzzle.kernel import Ints
from sim.puzzle.problem import Cover, Problem
from sim.puzzle.reasons import obstacle
from sim.puzzle.search import Search
from sim.search.prefilter import sift, steady_rows
from sim.support.numbers import require_between
from sim.support.progress import Progress
from sim.tower.collision.contacts import among, contacts_of, groups
from sim.tower.collision.sweep import can_reach
from sim.tower.statics.equilibrium import acceleration_of
from sim.tower.statics.margin import surely_bears
from sim.tower.tolerances import MARGINAL_DEG

_MOST_STEPS = 4096  # sets of laid pieces to try for one cover: all there are, up to 12 pieces
_SAMPLES = (4, 8, 16, 32, 64, 128)


def require_tilt(tilt_deg: float) -> None:
    require_between("the tilt to spare in degrees", tilt_deg, 0, 89)


@lru_cache(maxsize=32_768)
def _group_bears(pieces: Cover, friction: float, bevel: float, tilt_deg: float) -> bool:
    """The same few pieces rest on one another in thousands of covers."""
    return surely_bears(Scene(pieces, friction=friction, bevel=bevel), tilt_deg)


def every_step_bears(scene: Scene, tilt_deg: float, first: int = 0) -> bool:
    """Whether the tower bears this tilt after each of its pieces from the index `first` on."""
    counts = range(len(scene.pieces), first, -1)  # the last step is the likeliest to fail
    return all(surely_bears(scene.with_pieces(scene.pieces[:count]), tilt_deg) for count in counts)


def laying_order(scene: Scene, pieces: Sequence[Placed], min_tilt_deg: float = MARGINAL_DEG) -> Cover | None:
    """`pieces` in an order in which a hand can add them to `scene` with that tilt to spare at each step."""
    whole = scene.with_pieces((*scene.pieces, *pieces))
    contacts = contacts_of(whole)

    def stand(laid: Iterable[int]) -> bool:
        present = set(laid)
        return all(
            _group_bears(
                tuple(whole.pieces[n] for n in sorted(group)), scene.friction, scene.bevel, min_tilt_deg
            )
            for group in groups(present, among(present, contacts))
        )

    if not stand(range(len(whole.pieces))):
        return None
    there = range(len(scene.pieces))
    lowest_first = sorted(range(len(there), len(whole.pieces)), key=lambda n: whole.pieces[n].position[2])
    stands: dict[frozenset[int], bool] = {frozenset(range(len(whole.pieces))): True}

    def finish(laid: tuple[int, ...]) -> tuple[int, ...] | None:
        if len(laid) == len(whole.pieces):
            return laid
        so_far = scene.with_pieces(whole.pieces[n] for n in laid)
        for piece in lowest_first:
            step = frozenset((*laid, piece))
            if piece in laid or len(stands) > _MOST_STEPS:
                continue
            if step not in stands:
                stands[step] = stand(step)
            if stands[step] and can_reach(so_far, whole.pieces[piece]):
                order = finish((*laid, piece))
                if order:
                    return order
                stands[step] = False  # it leads nowhere, however it is reached
        return None

    order = finish(tuple(there))
    return None if order is None else tuple(whole.pieces[n] for n in order[len(there) :])


def exact_order(problem: Problem, line: Sequence[int], min_tilt_deg: float) -> list[int] | None:
    """The rows of a cover in a building order that exact statics accepts."""
    cover = next(problem.named(line))
    order = laying_order(Scene.on(problem.board, problem.edition), cover, min_tilt_deg)
    return None if order is None else [line[cover.index(placed)] for placed in order]


def _standing(problem: Problem, batch: Ints, min_tilt_deg: float) -> Iterator[list[int]]:
    """The covers of a batch that stand, as rows in building order. Those that need no statics come first."""
    acceleration = acceleration_of(min_tilt_deg)
    covers, sure = sift(problem, batch, acceleration)
    yield from covers[sure >= acceleration].tolist()
    for line in covers[sure < acceleration].tolist():
        order = exact_order(problem, line, min_tilt_deg)
        if order:
            yield order


def asked_tilt(board: Board, edition: Edition, min_tilt_deg: float) -> float | None:
    """The tilt to ask of each step, or None if plainly no base can bear it."""
    require_tilt(min_tilt_deg)
    tilt = max(min_tilt_deg, MARGINAL_DEG)
    slides = acceleration_of(tilt) >= edition.friction
    if slides or obstacle(board, edition):
        return None
    return tilt


def solve_standing(
    board: Board,
    edition: str | Edition = "junior",
    *,
    fewest: bool = False,
    most_pieces: int | None = None,
    min_tilt_deg: float = MARGINAL_DEG,
    distinct: bool = False,
    rng: np.random.Generator | None = None,
) -> Iterator[Scene]:
    """Every cover that can be laid, once and lazily, as a scene in building order."""
    edition = Edition.standard(edition)
    tilt = asked_tilt(board, edition, min_tilt_deg)
    if tilt is None:
        return
    if fewest:
        most_pieces = fewest_standing(board, edition, tilt)
        if most_pieces is None:
            return
    problem = Problem.of(board, edition)
    # Covers of pieces that stand alone come first. Of the others, millions in a row may share one fault.
    steady = steady_rows(problem, acceleration_of(tilt))
    easy = Search(problem, allowed=steady, budget=most_pieces, rng=rng).batches(lines=16)
    rest = (
        batch[((batch >= 0) & ~steady[batch]).any(axis=1)]
        for batch in Search(problem, budget=most_pieces, rng=rng).batches(lines=16)
    )
    for batch in easy if steady.all() else chain(easy, rest):
        for order in _standing(problem, batch, tilt):
            for cover in problem.named(order, distinct=distinct):
                yield Scene.on(board, edition, cover)


def fewest_standing(
    board: Board, edition: str | Edition = "junior", min_tilt_deg: float = MARGINAL_DEG
) -> int | None:
    """The fewest pieces of a cover that can be laid, or None if there is no such cover."""
    return _fewest_standing(board, Edition.standard(edition), min_tilt_deg)


@lru_cache(maxsize=2048)
def _fewest_standing(board: Board, edition: Edition, min_tilt_deg: float) -> int | None:
    everything = len(edition.pieces) + 1
    for most in range(fewest_pieces(board, edition) or everything, everything):
        if next(solve_standing(board, edition, most_pieces=most, min_tilt_deg=min_tilt_deg), None):
            return most
    return None


def count_standing(
    board: Board,
    edition: str | Edition = "junior",
    *,
    most_pieces: int | None = None,
    progress: Progress | None = None,
) -> Count:
    """How many covers can be laid piece by piece. `progress(done, total)` follows the work."""
    edition = Edition.standard(edition)
    if obstacle(board, edition):
        return Count(0, 0)
    problem = Problem.of(board, edition)
    if edition.storeys == 1 and edition.flat:  # flat tiles always stand
        return count_of(problem, most_pieces, progress)
    search = Search(problem, budget=most_pieces)
    covers = distinct = 0
    for batch in search.batches():
        for order in _standing(problem, batch, MARGINAL_DEG):
            covers += namings(problem, order)
            distinct += 1
        if progress:
            progress(search.share_done, 1)
    return Count(covers, distinct)


def standing_base(
    board: Board,
    edition: str | Edition,
    rng: np.random.Generator,
    *,
    min_tilt_deg: float = 1.0,
    most_pieces: int | None = None,
) -> Scene | None:
    """A random base in building order, or None if none has that tilt to spare.

    `most_pieces` is raised as far as the area needs, so 1 asks for the fewest.
    """
    edition = Edition.standard(edition)
    tilt = asked_tilt(board, edition, min_tilt_deg)
    if tilt is None:
        return None
    fewest = fewest_standing(board, edition, tilt)
    if fewest is None:
        return None
    most = None if most_pieces is None else max(most_pieces, fewest)
    problem, acceleration = Problem.of(board, edition), acceleration_of(tilt)
    # Pieces that stand alone nearly always make a base that stands, so later draws keep to those.
    for only_steady in (False, True):
        allowed = steady_rows(problem, acceleration) if only_steady else None
        search = Search(problem, allowed=allowed, budget=most, rng=rng)
        for lines in _SAMPLES if only_steady else _SAMPLES[:4]:
            covers, sure = sift(
                problem, search.burst(kernel.SAMPLE, lines, work=20_000 * lines), acceleration
            )
            for order in covers[sure >= acceleration][:1].tolist():
                return Scene.on(board, edition, next(problem.named(order)))
    return next(solve_standing(board, edition, most_pieces=most, min_tilt_deg=tilt, rng=rng), None)
