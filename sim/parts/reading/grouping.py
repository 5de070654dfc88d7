"""Deciding which rows of a file belong to one board. Every form of file ends here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sim.support.errors import InputError

Picture = list[str]
"""The rows of one board, the far one first, with `#` for each square and `.` for each gap."""

_LEAST_ROWS = 2  # a single row beside other rows might as well belong to them
_LEAST_SQUARES = 3
_LONGEST_SHOWN = 60  # characters of a reading in a message


class Row(NamedTuple):
    """`whole` is for a line such as xxx/.x. that holds a board by itself; its `text` has those slashes.

    A row is `joined` to the one above if the line between them is part of a grid, and so no blank line.
    """

    line: int
    text: str
    whole: bool = False
    joined: bool = False


Draw = Callable[[list[str]], Picture]


def boards_of(sections: Iterable[Sequence[Row]], draw: Draw = list) -> list[Picture]:
    """The boards of a file whose titles and rules have cut it into `sections` of rows.

    A jump in the rows' line numbers is a blank line. `draw` turns the texts of one board into its picture.
    """
    groups: list[Sequence[Row]] = []
    for section in filter(None, sections):
        parts = list(_parts(section, draw))
        if groups and groups[-1][-1].line + 2 == section[0].line:
            _require_apart(groups[-1], parts[0], "line {} parts", draw)
        groups += parts
    pictures = [_picture(group, draw) for group in groups]
    return [picture for picture in pictures if any("#" in row for row in picture)]


def _parts(section: Sequence[Row], draw: Draw) -> Iterator[Sequence[Row]]:
    steps = [below.line - above.line - (1 if below.joined else 0) for above, below in pairwise(section)]
    spacing = min(steps, default=1)  # more than 1 in a double-spaced drawing
    part = [section[0]]
    parts = [part]
    for row, step in zip(section[1:], steps, strict=True):
        if step > spacing or row.whole or part[-1].whole:
            part = []
            parts.append(part)
        part.append(row)
    for above, below in pairwise(parts):
        touching = below[0].line == above[-1].line + 1
        if touching and above[-1].whole != below[0].whole:
            raise _either(above, below, f"line {below[0].line} may or may not go on from", draw)
        _require_apart(above, below, "the blank line {} parts", draw)
    yield from parts


def _require_apart(above: Sequence[Row], below: Sequence[Row], what: str, draw: Draw) -> None:
    if any(len(rows) < _LEAST_ROWS and not rows[0].whole for rows in (above, below)):
        raise _either(above, below, what.format(above[-1].line + 1), draw)


def _either(above: Sequence[Row], below: Sequence[Row], what: str, draw: Draw) -> InputError:
    first, second = _picture(above, draw), _picture(below, draw)
    return InputError(
        f"{what} rows that could be one board ({shown(first + second)}) or two ({shown(first)} and "
        f"{shown(second)}). For one, put its rows on lines that follow one another. For two, write a title "
        "above each, with a blank line before it."
    )


def _picture(rows: Sequence[Row], draw: Draw) -> Picture:
    return draw([part for row in rows for part in row.text.split("/")])


def is_board_sized(picture: Picture) -> bool:
    """Whether a part of a drawing is big enough that it may be meant as a board of its own."""
    filled = [row for row in picture if "#" in row]
    return len(filled) >= _LEAST_ROWS and "".join(filled).count("#") >= _LEAST_SQUARES


def require_not_side_by_side(picture: Picture, column: int, line: int) -> None:
    """Refuse two board-sized parts with nothing at all between them at `column`."""
    left, right = [row[:column] for row in picture], [row[column:] for row in picture]
    if is_board_sized(left) and is_board_sized(right):
        raise InputError(
            f"from line {line} on, this could be one board ({shown(picture)}) or two side by side "
            f"({shown(left)} and {shown(right)}). For one, put dots between its parts. "
            "For two, put one below the other, with a blank line between."
        )


def shown(picture: Picture) -> str:
    """A reading in a message, without the gaps around it."""
    filled = [row for row in picture if "#" in row] or ["#"]
    left, right = min(row.index("#") for row in filled), max(row.rindex("#") for row in filled) + 1
    rows = (row[left:right].ljust(min(right - left, _LONGEST_SHOWN), ".") for row in picture[:_LONGEST_SHOWN])
    text = "/".join(rows).replace("#", "x")
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]} (and so on)"
