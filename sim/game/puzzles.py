"""A puzzle: one side of a board or card, with what is known about it, and the form in which it is stored."""

from dataclasses import dataclass, field
from typing import Any

import msgspec

from sim.parts.board import Board
from sim.parts.editions import Edition, Level
from sim.parts.scene import Scene
from sim.parts.scene_file import PieceRow, read_rows, write_rows
from sim.support.errors import InputError
from sim.support.shown import Shown


@dataclass(frozen=True)
class Puzzle(Shown):
    """One side of a board or card. A user's own drawing has only `board`. Heights are in cubes.

    Two puzzles of a deck with the same `card` are the two sides of one board. `tower` is the best known
    tower in building order (in Mini, a solution), whose first `base_pieces` pieces form the base.
    It is made of the pieces of `built_with`, which by default is the standard box's edition.
    """

    board: Board
    edition: str = "junior"
    id: str | None = None
    level: Level | None = None
    card: int | None = None
    difficulty: float | None = None
    best_height: float | None = None
    upper_bound: float | None = None
    base_pieces: int = 0
    rows: tuple[PieceRow, ...] = field(default=(), compare=False, repr=False)
    built_with: Edition | None = field(default=None, compare=False, repr=False)

    @property
    def tower(self) -> Scene | None:
        if not self.rows:
            return None
        edition = self.built_with or Edition.standard(self.edition)
        return Scene.on(self.board, edition, read_rows(list(self.rows), edition.pieces))

    @property
    def label(self) -> str:
        """What to call it in a message: its id, or else a drawing that can be typed into a shell."""
        return self.id or str(self.board).replace("#", "x")


class PuzzleRow(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True, omit_defaults=True):
    """One [[puzzle]] of a box or deck. Saved games store their piles in the same form."""

    id: str | None = None
    edition: str | None = None
    level: int | str | None = None
    card: int | None = None
    board: str
    difficulty: float | None = None
    best_height: float | None = None
    upper_bound: float | None = None
    base_pieces: int = 0
    tower: tuple[PieceRow, ...] = ()

    @staticmethod
    def of(puzzle: Puzzle) -> "PuzzleRow":
        known: dict[str, Any] = {key: getattr(puzzle, key) for key in _AS_THEY_ARE}
        board = str(puzzle.board)
        return PuzzleRow(edition=puzzle.edition, level=puzzle.level, board=board, tower=puzzle.rows, **known)

    def puzzle(self, edition: Edition) -> Puzzle:
        known = {key: getattr(self, key) for key in _AS_THEY_ARE}
        level = None if self.level is None else level_of(edition, self.level)
        board = Board.parse(self.board)
        return Puzzle(board, edition.name, level=level, rows=self.tower, built_with=edition, **known)


_AS_THEY_ARE = ("id", "card", "difficulty", "best_height", "upper_bound", "base_pieces")


def level_of(edition: str | Edition, text: Level) -> Level:
    """The level of an edition that a user means by `text`, such as "2" or "b"."""
    edition = Edition.of(edition)
    for level in edition.levels:
        if str(level) == str(text).strip().upper():
            return level
    choices = ", ".join(map(str, edition.levels))
    raise InputError(f"{edition.name} has no level {str(text)[:20]!r}. Use one of: {choices}.")


def tower_rows(tower: Scene) -> tuple[PieceRow, ...]:
    """A tower in the form in which `Puzzle.rows` holds it."""
    rows = write_rows(tower.pieces, Edition.of(tower.edition.name).pieces)
    return tuple(PieceRow(**row) for row in rows)
