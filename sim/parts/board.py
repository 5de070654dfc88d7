"""A board: the area that a base must fill."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sim.parts.polycube import Cell, connected_parts
from sim.parts.reading.forms import read_boards, read_file
from sim.parts.reading.grouping import Picture
from sim.support import limits
from sim.support.doubts import doubt, reading
from sim.support.errors import InputError, located
from sim.support.files import read_bytes
from sim.support.numbers import whole_number
from sim.support.shown import Shown

Square = tuple[int, int]


@dataclass(frozen=True, repr=False)
class Board(Shown):
    """The area to fill, as squares (x, y) counted from its lower left. `str(board)` reads back."""

    squares: frozenset[Square]

    @staticmethod
    def of(squares: Iterable[Square]) -> "Board":
        """The board of these (x, y), wherever they lie. They may be the rows of a numpy array."""
        try:
            given = {(_whole(x), _whole(y)) for x, y in squares}
        except InputError:
            raise
        except (TypeError, ValueError):
            raise InputError("a board's squares are pairs (x, y). For a drawing, use Board.parse.") from None
        if not 1 <= len(given) <= limits.BOARD_SQUARES:
            raise InputError(
                f"a board has at least 1 and at most {limits.BOARD_SQUARES} squares, and this has "
                f"{len(given):,}. Draw an area within that limit."
            )
        x0, y0 = map(min, zip(*given, strict=True))
        board = Board(frozenset((x - x0, y - y0) for x, y in given))
        if max(board.width, board.depth) > limits.BOARD_SPAN:
            raise InputError(f"a board is at most {limits.BOARD_SPAN} squares across. Close its gaps.")
        return board

    @staticmethod
    def parse(drawing: str) -> "Board":
        """Read a drawing such as `xxx/.x.`, whose first row is the far one.

        >>> Board.parse("x x\\nxxx")
        Board.parse('#.#/###')
        """
        if not isinstance(drawing, str):
            raise InputError(f"a drawing is text such as 'xxx/.x.', not {drawing!r:.40}.")
        with reading():
            return _only(_boards(read_boards(drawing), is_plain=set(drawing) <= set("#xX./")))

    @staticmethod
    def load(path: str | Path) -> "Board":
        """The board of a file that holds one."""
        boards = Board.load_all(path)
        with located(path):
            return _only(boards)

    @staticmethod
    def load_all(path: str | Path) -> "tuple[Board, ...]":
        """Every board of a text file or an .xlsx workbook, from the top down."""
        with reading(path):
            return _boards(read_file(read_bytes(path, limits.BOARD_FILE_BYTES)))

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


def _whole(coordinate: object) -> int:
    return coordinate if type(coordinate) is int else whole_number("a square's x or y", coordinate)


def _boards(pictures: list[Picture], is_plain: bool = False) -> tuple[Board, ...]:
    if len(pictures) > limits.BOX_BOARDS:
        raise InputError(f"a file has at most {limits.BOX_BOARDS:,} boards. Split it in two.")
    if len(pictures) == 1:
        return (_board(pictures[0], is_plain),)
    boards = []
    for number, picture in enumerate(pictures, 1):
        with reading(f"board {number}"):
            boards.append(_board(picture, is_plain))
    return tuple(boards)


def _board(picture: Picture, is_plain: bool) -> Board:
    """A board in separate parts is often a misreading, unless it `is_plain`, as in `xx.xx`."""
    squares, zeros = (
        [(x, -y) for y, row in enumerate(picture) for x, mark in enumerate(row) if mark == wanted]
        for wanted in "#0"
    )
    board = Board.of(squares)
    is_parted = not is_plain and not _is_one_area(squares)
    if is_parted:
        doubt("the squares are read as separate parts of one board", f"{board!s:.60}")
    if 3 <= len(zeros) <= limits.BOARD_SQUARES and _is_one_area(zeros):
        zeros_sides, squares_sides = (_sides_reached(some, zeros + squares) for some in (zeros, squares))
        if is_parted or not zeros_sides or (zeros_sides == 4 and squares_sides):
            doubt("0 is read as a gap. If the zeros are the squares, write x for each.")
    return board


def _sides_reached(some: list[Square], drawing: list[Square]) -> int:
    axes = zip(zip(*some, strict=True), zip(*drawing, strict=True), strict=True)
    return sum(end(own) == end(whole) for own, whole in axes for end in (min, max))


def _is_one_area(squares: list[Square]) -> bool:
    return len(connected_parts((x, y, 0) for x, y in squares)) == 1


def _only(boards: tuple[Board, ...]) -> Board:
    if len(boards) > 1:
        raise InputError(
            f"this holds {len(boards)} boards ({boards[0]!s:.40}, {boards[1]!s:.40}), and one is needed "
            "here. Keep one, or remove the blank line if they are one board."
        )
    return boards[0]
