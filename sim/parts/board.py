"""A board: the area that a base must fill."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sim.parts import limits
from sim.parts.board_reader import Square, read_squares
from sim.parts.errors import InputError, located
from sim.parts.files import read_text
from sim.parts.polycube import Cell


@dataclass(frozen=True, repr=False)
class Board:
    """Squares (x, y) whose leftmost column and lowest row are 0. `str(board)` reads back."""

    squares: frozenset[Square]

    @staticmethod
    def of(squares: Iterable[Square]) -> "Board":
        given = set(squares)
        if not 1 <= len(given) <= limits.BOARD_SQUARES:
            raise InputError(
                f"a board has at least 1 and at most {limits.BOARD_SQUARES} squares, and this has "
                f"{len(given):,}. Draw an area within that limit."
            )
        x0, y0 = map(min, zip(*given, strict=True))
        board = Board(frozenset((int(x - x0), int(y - y0)) for x, y in given))
        if max(board.width, board.depth) > limits.BOARD_SPAN:
            raise InputError(f"a board is at most {limits.BOARD_SPAN} squares across. Close its gaps.")
        return board

    @staticmethod
    def parse(drawing: str) -> "Board":
        """Read a drawing such as `xxx/.x.`, whose first row is the far one."""
        return Board.of(read_squares(drawing))

    @staticmethod
    def load(path: str | Path) -> "Board":
        with located(path):
            return Board.parse(read_text(path, limits.BOARD_FILE_BYTES))

    @staticmethod
    def load_all(path: str | Path) -> "tuple[Board, ...]":
        return (Board.load(path),)

    @cached_property
    def width(self) -> int:
        return max(x for x, _ in self.squares) + 1

    @cached_property
    def depth(self) -> int:
        return max(y for _, y in self.squares) + 1

    def cells(self, storeys: int) -> list[Cell]:
        """The cells above the area in the lowest `storeys`, sorted."""
        return [(x, y, z) for x, y in sorted(self.squares) for z in range(storeys)]

    def __len__(self) -> int:
        return len(self.squares)

    def __str__(self) -> str:
        return "/".join(
            "".join("#" if (x, y) in self.squares else "." for x in range(self.width))
            for y in reversed(range(self.depth))
        )

    def __repr__(self) -> str:
        return f"Board.parse({str(self)!r})"
