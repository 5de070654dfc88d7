"""New graded boards, and whole decks like the shipped ones. docs/reference.md gives the rules they meet."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import islice, takewhile

import numpy as np

from sim.game.decks import Level, Puzzle, deck, level_of, puzzle_id, tower_rows
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene
from sim.puzzle.areas import forms, grown, has_hole, look_of, tiled
from sim.puzzle.cover import covers
from sim.puzzle.difficulty import difficulty
from sim.puzzle.problem import Cover, Problem
from sim.puzzle.reasons import obstacle
from sim.puzzle.search import Search
from sim.search.tallest import tallest
from sim.support import limits
from sim.support.errors import InputError
from sim.support.numbers import checked_seed, require_between, whole_number
from sim.support.progress import Progress

MOST_BOARDS = 1000
PER_LEVEL = {"junior": 25, "adult": 24, "mini": 32}
LEVEL_STARTS = {"junior": (6.2, 11.0, 24.0), "adult": (70.0, 300.0, 2500.0), "mini": (60.0,)}
"""The difficulty from which each level after the first begins, with the shipped pieces."""

_SQUARES = {"junior": (4, 9), "adult": (6, 8)}
_FRAME = {"junior": (5, 4), "adult": (5, 4), "mini": (6, 5)}
_TILES: dict[Level, int] = {"A": 3, "B": 4}
_HANDICAP = "I3"
_LEAST_SOLUTIONS = 3
_PILOT = 24  # boards whose quartiles set the levels of a user's own pieces
_PATIENCE_DRAWS = 20_000  # draws in a row without a new board, after which none is taken to be left
_PATIENCE_BOARDS = 300  # and the same for areas that were new, and had to be looked into
_PATIENCE_TOWERS = 10  # a failed search for a tower counts as this many of those
_SOLUTIONS_SEEN = 5000  # of a Mini card
_SEARCH_SECONDS = 600.0  # the search ends by itself long before, and so gives one tower on any machine
_COVER_WORK = 20_000_000  # steps; an area whose first cover takes longer is no puzzle for people


def generate(
    edition: str | Edition = "junior",
    count: int = 8,
    *,
    level: Level | None = None,
    squares: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> tuple[Puzzle, ...]:
    """Make `count` different puzzles of one level, or spread over the levels, from easy to hard.

    A shipped puzzle, which then has its id, comes only when no new area is left.
    Raises InputError when there are not that many.
    """
    edition = Edition.standard(edition)
    count = whole_number("the number of boards", count)
    require_between("the number of boards", count, 1, MOST_BOARDS)
    maker = _Maker(edition, squares, seed)
    levels = edition.levels
    if level is not None:
        wanted = {level_of(edition.name, level): count}
    elif squares is None:
        wanted = {one: len(range(n, count, len(levels))) for n, one in enumerate(levels)}
    else:
        wanted = dict.fromkeys(levels, count)  # a size has its own few levels
    shipped = deck(edition) if maker.shipped_pieces else ()
    maker.seen |= {look_of(puzzle.board) for puzzle in shipped}
    made = maker.make(wanted, count, progress)
    for puzzle in shipped:
        room = wanted.get(puzzle.level or 0, 0) - sum(other.level == puzzle.level for other in made)
        if room > 0 and len(made) < count and squares in (None, len(puzzle.board)):
            standard = edition == Edition.standard(edition.name)
            built = puzzle if standard else with_best_tower(puzzle, edition)
            if built:
                made.append(built)
    if len(made) < count:
        which = (f" of level {level}" if level else "") + (f" with {squares} squares" if squares else "")
        raise _too_few(len(made), count, which)
    return _in_order(made)


def generate_deck(
    edition: str | Edition = "junior", seed: int = 0, progress: Progress | None = None
) -> tuple[Puzzle, ...]:
    """A whole deck; seed 0 makes the shipped one. Levels 1 and 2 share boards, as do 3 and 4, A and B."""
    edition = Edition.standard(edition)
    levels, each = edition.levels, PER_LEVEL[edition.name]
    made = _Maker(edition, None, seed).make(dict.fromkeys(levels, each), each * len(levels), progress)
    if len(made) < each * len(levels):
        raise _too_few(len(made), each * len(levels), " for a whole deck")
    puzzles = []
    for n, puzzle in enumerate(_in_order(made)):
        rank, number = divmod(n, each)
        card = rank // 2 * each + number + 1
        # Only the shipped boards can be named by an id, so no other board may carry one.
        is_shipped = seed == 0 and edition.has_shipped_pieces
        name = puzzle_id(edition.name, levels[rank], number + 1) if is_shipped else None
        puzzles.append(replace(puzzle, id=name, card=card))
    return tuple(puzzles)


@lru_cache(maxsize=16)
def level_starts(edition: Edition) -> tuple[float, ...]:
    """The difficulty from which each level after the first begins. Other pieces get a sample's quartiles."""
    maker = _Maker(edition, None, 0)
    return LEVEL_STARTS[edition.name] if maker.shipped_pieces else maker.sampled_level_starts()


def with_best_tower(puzzle: Puzzle, edition: Edition) -> Puzzle | None:
    """The puzzle with its tallest tower of level-lying pieces, or in Mini a solution; None if it has none."""
    puzzle = replace(puzzle, built_with=edition)
    if edition.flat:
        solutions = islice(covers(puzzle.board, edition), _SOLUTIONS_SEEN)
        cover = min(solutions, key=lambda one: (len(one), _has_handicap(one)), default=None)
        if cover is None:
            return None
        rows = tower_rows(Scene.on(puzzle.board, edition, cover))
        return replace(puzzle, best_height=1, upper_bound=1, base_pieces=len(cover), rows=rows)
    found = tallest(puzzle.board, edition, seconds=_SEARCH_SECONDS, keep_on_interrupt=False)
    if found is None:
        return None
    return replace(
        puzzle,
        best_height=found.height,
        upper_bound=found.upper_bound,
        base_pieces=found.base_pieces,
        rows=tower_rows(found.scene),
    )


def _has_handicap(cover: Cover) -> bool:
    """Whether it uses the tile that a stronger player gives up."""
    return any(placed.name == _HANDICAP for placed in cover)


def _in_order(puzzles: list[Puzzle]) -> tuple[Puzzle, ...]:
    return tuple(sorted(puzzles, key=lambda puzzle: (str(puzzle.level), puzzle.difficulty)))


def _too_few(found: int, count: int, which: str) -> InputError:
    if found:
        return InputError(
            f"found only {found} of {count} different boards{which} that these pieces can fill. "
            "Ask for fewer, or for another level or size."
        )
    return InputError(f"found no board{which} that these pieces can fill. Ask for another level or size.")


class _Maker:
    def __init__(self, edition: Edition, squares: int | None, seed: int) -> None:
        if squares is not None:
            squares = whole_number("the number of squares", squares)
        seed = checked_seed(seed)
        self.edition, self.squares = edition, squares
        self.seen: set[str] = set()
        self.shipped_pieces = edition.has_shipped_pieces
        self._rng = np.random.default_rng(seed)
        self._levels = edition.levels
        self._cubes = sum(len(piece.shape) for piece in edition.pieces)
        if squares is not None:
            require_between("the number of squares", squares, 1, limits.BOARD_SQUARES)
            if squares * edition.storeys > self._cubes:
                raise InputError(
                    f"{squares} squares are too many for pieces with {self._cubes} cubes in all. "
                    f"Ask for at most {self._cubes // edition.storeys}."
                )

    def make(self, wanted: Mapping[Level, int], count: int, progress: Progress | None) -> list[Puzzle]:
        """Up to `count` puzzles, with no more of a level than `wanted`."""
        room = dict(wanted)
        made: list[Puzzle] = []
        misses = 0
        for board in self._areas(self._rng, self.squares, self.seen):
            graded = self._graded(board, [level for level, left in room.items() if left])
            puzzle = self._built(graded) if graded else None
            if puzzle:
                made.append(puzzle)
                room[puzzle.level or 0] -= 1
                misses = 0
            else:
                misses += _PATIENCE_TOWERS if graded else 1
            if progress:
                progress(len(made), count)
            if len(made) == count or misses > _PATIENCE_BOARDS:
                break
        return made

    def _areas(self, rng: np.random.Generator, squares: int | None, seen: set[str]) -> Iterator[Board]:
        """Areas without a hole, none of them like one in `seen`, for as long as new ones turn up."""
        drawn: set[Board] = set()
        draws = 1
        while draws < _PATIENCE_DRAWS:
            draws += 1
            board = self._draw(rng, squares)
            if board is None or board in drawn or squares not in (None, len(board)):
                continue
            drawn.add(board)
            width, depth = _FRAME[self.edition.name]
            if self.shipped_pieces and squares is None and (board.width > width or board.depth > depth):
                continue
            look = look_of(board)
            if look not in seen and not has_hole(board):
                seen.add(look)
                draws = 1
                yield board

    def _draw(self, rng: np.random.Generator, squares: int | None) -> Board | None:
        if self.edition.flat:
            shapes = [piece.shape for piece in self.edition.pieces]
            some = [shapes[n] for n in rng.permutation(len(shapes))[: rng.choice(list(_TILES.values()))]]
            return tiled(some, rng) if squares in (None, sum(map(len, some))) else None
        # The sizes of the shipped deck, scaled to the cubes of the set.
        scale = self._cubes / sum(len(piece.shape) for piece in Edition.of(self.edition.name).pieces)
        least, most = (
            min(max(1, round(n * scale)), limits.BOARD_SQUARES) for n in _SQUARES[self.edition.name]
        )
        return grown(squares or int(rng.integers(least, most + 1)), rng)

    def _has_cover(self, board: Board) -> bool:
        if obstacle(board, self.edition):
            return False
        search = Search(Problem.of(board, self.edition))
        return any(map(len, takewhile(lambda _: search.work < _COVER_WORK, search.batches())))

    def sampled_level_starts(self) -> tuple[float, ...]:
        areas = islice(self._areas(np.random.default_rng(0), None, set()), _PATIENCE_BOARDS)
        sample = [
            difficulty(board, self.edition) or 0 for board in islice(filter(self._has_cover, areas), _PILOT)
        ]
        return tuple(np.quantile(sample or [0], [0.25, 0.5, 0.75]).tolist())

    def _graded(self, board: Board, levels: list[Level]) -> Puzzle | None:
        """The area with its level and difficulty, if it makes a puzzle of one of `levels`."""
        if not self._has_cover(board):
            return None
        side = self._side(board) if self.edition.flat else None
        if self.edition.flat and side not in levels:
            return None
        if side and not self.shipped_pieces:
            return Puzzle(board, self.edition.name, level=side, difficulty=difficulty(board, self.edition))
        too_hard = (*level_starts(self.edition), math.inf)[self._levels.index(levels[-1])]
        effort = difficulty(board, self.edition, too_hard) or 0.0
        level = self._levels[bisect_right(level_starts(self.edition), effort)]
        if level not in levels or side not in (None, level):
            return None
        return Puzzle(board, self.edition.name, level=level, difficulty=effort)

    def _side(self, board: Board) -> Level | None:
        """The side of a card that the area can be, going by the tiles of its solutions."""
        solutions = list(islice(covers(board, self.edition), _SOLUTIONS_SEEN))
        sizes = set(map(len, solutions))
        if not self.shipped_pieces:
            return next((side for side, tiles in _TILES.items() if tiles == min(sizes)), None)
        # Solutions that are mirror images of one another do not make up the three.
        enough = len(solutions) >= _LEAST_SOLUTIONS * forms(board).count(board)
        fair = not all(map(_has_handicap, solutions))
        return next((side for side, tiles in _TILES.items() if enough and fair and sizes == {tiles}), None)

    def _built(self, puzzle: Puzzle) -> Puzzle | None:
        """The puzzle with its best tower, if that is good enough."""
        built = with_best_tower(puzzle, self.edition)
        must_reach_blue = self.shipped_pieces and self.squares is None and not self.edition.flat
        if built and must_reach_blue and (built.best_height or 0) < Giraffe.standard().lines[-1]:
            return None
        return built
