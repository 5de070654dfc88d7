"""Deciding which rows of a file belong to one board. Every form of file ends here."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from sim.support.doubts import doubt, quoted
from sim.support.errors import InputError

Picture = list[str]
"""The rows of one board, the far one first. `#` is a square, and a dot, a 0 or a space is a gap."""

_LEAST_ROWS = 2  # a single row beside other rows might as well belong to them
_LEAST_SQUARES = 3
_LONGEST_SHOWN = 60  # characters of a reading in a message


class Row(NamedTuple):
    """A text with slashes is a whole board. A row is `joined` if a table's ruler is the line above it."""

    line: int
    text: str
    joined: bool = False


def leave_out(line: int, text: str) -> None:
    if any(sign.isalnum() or sign in "#■" for sign in text):
        doubt("left out as titles, labels or remarks", f"{quoted(text)} in line {line}")


def boards_of(sections: Iterable[Sequence[Row]], draw: Callable[[Picture], Picture] = list) -> list[Picture]:
    """The boards of a file whose titles and rules have cut it into `sections`, each finished by `draw`."""
    boards = [
        (section, part, draw("/".join(row.text for row in part).split("/")))
        for section in sections
        for part in _parts(section)
        if any("#" in row.text for row in part)
    ]
    for (section, above, first), (next_section, below, second) in pairwise(boards):
        is_near = section is next_section or below[0].line == above[-1].line + 2
        if is_near and min(len(first), len(second)) < _LEAST_ROWS:
            raise InputError(
                f"line {above[-1].line + 1} parts rows that could be one board ({shown(first + second)}) or "
                f"two ({shown(first)} and {shown(second)}). For one, put its rows on lines that follow one "
                "another. For two, write a title above each, with a blank line before it."
            )
    return [picture for *_, picture in boards]


def _parts(section: Sequence[Row]) -> list[list[Row]]:
    """A jump in the rows' line numbers is a blank line. A double-spaced drawing has one after every row."""
    steps = [below.line - above.line - below.joined for above, below in pairwise(section)]
    spacing = min(steps, default=1)
    if spacing > 1 and "/" not in section[0].text:
        doubt("there is a blank line after every row, so one blank line is not taken to part boards.")
    parts = [[row] for row in section[:1]]
    for (above, row), step in zip(pairwise(section), steps, strict=True):
        if step == 1 and ("/" in above.text) != ("/" in row.text):
            raise InputError(f"line {row.line} may or may not go on from the one above. Write both alike.")
        if step > spacing or "/" in above.text + row.text:
            parts.append([])
        parts[-1].append(row)
    return parts


def without_margins(rows: list[Row]) -> list[Row]:
    """In a drawing with zeros, rows of zeros stay, since they may be meant as squares."""
    has_zeros = any({"#", "0"} <= set(row.text) and "/" not in row.text for row in rows)
    kept = [
        n
        for n, row in enumerate(rows)
        if "#" in row.text or (has_zeros and "000" in row.text.replace(" ", ""))
    ]
    return rows[kept[0] : kept[-1] + 1] if kept else []


def is_board_sized(picture: Picture) -> bool:
    """Whether a part of a drawing is big enough that it may be meant as a board of its own."""
    filled = [row for row in picture if "#" in row]
    return len(filled) >= _LEAST_ROWS and "".join(filled).count("#") >= _LEAST_SQUARES


def require_one_column(rows: Sequence[Row], pitch: int | None = None) -> None:
    """Refuse boards side by side, with blank columns between them that are wider than the marks' `pitch`."""
    picture = [row.text for row in rows]
    used = sorted({x for row in picture for x, mark in enumerate(row) if mark != " "})
    step_of = {right: right - left for left, right in pairwise(used)}
    column = max(step_of, key=step_of.__getitem__, default=0)
    left, right = [row[:column] for row in picture], [row[column:] for row in picture]
    if (
        is_board_sized(left)
        and is_board_sized(right)
        and step_of[column] > (pitch or 2 * min(step_of.values()))
    ):
        raise InputError(
            f"from line {rows[0].line} on, this could be one board or two side by side. For one, put dots "
            "between its parts. For two, put one below the other, with a blank line between."
        )


def shown(picture: Picture) -> str:
    """A reading in a message."""
    width = min(max(map(len, picture)), _LONGEST_SHOWN)
    text = "/".join(row.ljust(width) for row in picture[:_LONGEST_SHOWN])
    text = text.translate(str.maketrans("# 0", "x.."))
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]} (and so on)"
