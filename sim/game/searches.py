"""The searches as Python users call them: a board is whatever the commands take for BOARD.

That is an id, a drawing, a file, a `Board` or a `Puzzle`. The edition is by default the board's own, else
junior. An edition's name stands for that edition of `box`, or of the standard box; an `Edition` is used
exactly as it is.
"""

import math
import os
from collections.abc import Iterator

import numpy as np

from sim.game.box import Box, is_box_file
from sim.game.decks import BoardName, file_and_number, find_puzzle
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.scene import Scene
from sim.puzzle import cover
from sim.puzzle.difficulty import difficulty as measured_difficulty
from sim.search import build_order
from sim.search.hint import Hint
from sim.search.hint import hint as next_hint
from sim.search.tallest import SECONDS, Tallest
from sim.search.tallest import tallest as search_tallest
from sim.support.numbers import require_between
from sim.support.progress import Progress
from sim.tower.collision.hand import Hand
from sim.tower.tolerances import MARGINAL_DEG

BoxName = Box | str | os.PathLike[str] | None
Shuffle = np.random.Generator | int | None


def solve(
    board: BoardName,
    edition: str | Edition | None = None,
    *,
    fewest: bool = False,
    distinct: bool = False,
    rng: Shuffle = None,
    box: BoxName = None,
) -> Iterator[Scene]:
    """Every cover as a scene, lazily, and shuffled if `rng` is a generator or a seed.

    `fewest` keeps to covers of the fewest pieces. `distinct` leaves out those that only swap equal pieces.

    >>> len(next(solve("xxx/xxx", fewest=True)).pieces)
    2
    """
    return cover.solve(*area_of(board, edition, box), fewest=fewest, distinct=distinct, rng=_generator(rng))


def solve_standing(
    board: BoardName,
    edition: str | Edition | None = None,
    *,
    fewest: bool = False,
    most_pieces: int | None = None,
    min_tilt_deg: float = MARGINAL_DEG,
    distinct: bool = False,
    rng: Shuffle = None,
    box: BoxName = None,
) -> Iterator[Scene]:
    """Every cover that can be laid piece by piece, as a scene in building order. See `solve`.

    >>> import sim
    >>> sim.check(next(solve_standing("xxx/.x."))).verdict
    'stands'
    """
    build_order.require_tilt(min_tilt_deg)
    return build_order.solve_standing(
        *area_of(board, edition, box),
        fewest=fewest,
        most_pieces=_most(most_pieces),
        min_tilt_deg=min_tilt_deg,
        distinct=distinct,
        rng=_generator(rng),
    )


def count_covers(
    board: BoardName,
    edition: str | Edition | None = None,
    *,
    most_pieces: int | None = None,
    distinct: bool = False,
    progress: Progress | None = None,
    box: BoxName = None,
) -> int:
    """How many sets of placed pieces cover the area. With `distinct`, equal pieces are not told apart.

    >>> count_covers("xx/xx")
    126820
    """
    count = cover.cover_counts(
        *area_of(board, edition, box), most_pieces=_most(most_pieces), progress=progress
    )
    return count.distinct if distinct else count.covers


def difficulty(
    board: BoardName, edition: str | Edition | None = None, beyond: float = math.inf, *, box: BoxName = None
) -> float | None:
    """The mean number of pieces that a guessing player lays, or None if the area has no cover.

    Once it is plainly more than `beyond`, a rough figure is returned.
    """
    return measured_difficulty(*area_of(board, edition, box), beyond)


def tallest(
    board: BoardName,
    edition: str | Edition | None = None,
    min_tilt_deg: float = 1.0,
    seconds: float = SECONDS,
    progress: Progress | None = None,
    *,
    free: bool = False,
    keep_on_interrupt: bool = True,
    box: BoxName = None,
    hand: Hand | None = None,
    chance: float | None = None,
) -> Tallest | None:
    """The tallest tower found whose every step leaves `min_tilt_deg` to spare; None if no base is found.

    Among towers of that height it is the one that an erring hand finishes most often. With `hand` or `chance`
    it is the tallest that this hand finishes so often; the one left out is `Hand()`, or 0.9.

    Its pieces lie level, unless `free` also lets them lean and hang. The search ends by itself,
    with the same tower each time, unless `seconds` or Ctrl-C cut it short and it returns the best so far.
    In a loop over many searches, set `keep_on_interrupt` to False, so that Ctrl-C ends the loop.

    >>> tallest("xxx/.x.").height
    19
    """
    return search_tallest(
        *area_of(board, edition, box),
        min_tilt_deg,
        seconds,
        progress,
        free=free,
        keep_on_interrupt=keep_on_interrupt,
        hand=hand,
        chance=chance,
    )


def hint(scene: Scene, rng: Shuffle = None) -> Hint:
    """The next step towards a standing base of few pieces. Pieces beside the area count as spares.

    >>> import sim
    >>> hint(sim.Scene.on(sim.Board.parse("xx"), sim.narrowed("junior", ["red-domino"]))).text
    'Lay red-domino next.'
    """
    return next_hint(scene, _generator(rng))


def area_of(board: BoardName, edition: str | Edition | None, box: BoxName) -> tuple[Board, Edition]:
    if box is None and isinstance(board, str | os.PathLike):
        file, _ = file_and_number(os.fspath(board))
        if file is not None and is_box_file(file):  # a deck brings its own pieces and sizes
            box = file
    own = Box.of(box)
    puzzle = find_puzzle(board, own)
    if isinstance(edition, Edition):
        return puzzle.board, edition
    if edition is None and box is None and puzzle.built_with is not None:
        return puzzle.board, puzzle.built_with
    return puzzle.board, own.edition(puzzle.edition if edition is None else edition)


def _most(pieces: int | None) -> int | None:
    if pieces is not None:
        require_between("the most pieces", pieces, 0, math.inf)
    return pieces


def _generator(rng: Shuffle) -> np.random.Generator | None:
    return None if rng is None else np.random.default_rng(rng)
