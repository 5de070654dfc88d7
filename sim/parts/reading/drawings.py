"""Boards drawn with one character to a square, among titles, rules and remarks."""

import itertools
import math
import re
from functools import partial

from sim.parts.reading.drawn_lines import DrawnLines
from sim.parts.reading.grouping import Picture, Row, boards_of, require_not_side_by_side
from sim.parts.reading.marks import GAPS, quoted
from sim.support.errors import InputError

_TAB_WIDTH = 4


def read_drawings(lines: list[str]) -> list[Picture]:
    drawing = DrawnLines([_unwrapped(line) for line in lines])
    sections: list[list[Row]] = [[]]
    for index, line in enumerate(drawing.lines):
        if not line:
            continue
        text = drawing.row_in(index)
        if text is None:
            sections.append([])
        else:
            rows = _rows_of(text)
            sections[-1].append(Row(index + 1, "/".join(rows), whole=len(rows) > 1))
    sections = [_without_margins(section, drawing.squares) for section in sections]
    pictures = boards_of(sections, partial(_picture, drawing.squares))
    for section in filter(None, sections):
        _require_one_column(section, drawing)
    return pictures


def _unwrapped(line: str) -> str:
    """Without the quotes and the last comma that a row has in a list or in a sheet's single column."""
    return line.replace('"', "").rstrip(" \t,;").lstrip(",;").expandtabs(_TAB_WIDTH)


def _rows_of(text: str) -> list[str]:
    inner = re.sub(r"^ *+[/|]|[/|]$", "", text)
    padded = len(re.findall(r"[/|]", inner)) == len(re.findall(r"(?<= )[/|](?= )", inner))
    return re.split(r" ?[/|] ?" if padded else r"[/|]", inner)


def _without_margins(rows: list[Row], squares: str) -> list[Row]:
    filled = [index for index, row in enumerate(rows) if any(mark in row.text for mark in squares)]
    return rows[filled[0] : filled[-1] + 1] if filled else []


def _picture(squares: str, rows: list[str]) -> Picture:
    return _plain(squares, _cells(rows))


def _plain(squares: str, rows: list[str]) -> Picture:
    return ["".join("#" if mark in squares else "." for mark in row) for row in rows]


def _cells(rows: list[str]) -> list[str]:
    """Each row with one character to a cell."""
    if any(re.search(r"\S\S", row) for row in rows):
        _require_one_spacing(rows)
        return rows
    # No two marks touch, so the spaces part the cells.
    columns = {x for row in rows for x, mark in enumerate(row) if mark != " "}
    left = min(columns, default=0)
    pitch = math.gcd(*(x - left for x in columns))
    if pitch > 1:
        return [row[left::pitch] for row in rows]
    has_gap_marks = any(gap in row for row in rows for gap in GAPS)
    return [row.replace(" ", "") for row in rows] if has_gap_marks else rows


def _require_one_spacing(rows: list[str]) -> None:
    """Where gaps have marks, a space among them is more likely a slip than one more gap."""
    for row in rows:
        if re.search(r"\S \S", row) and any(gap in row for gap in GAPS):
            raise InputError(
                f"the row {quoted(row)} has spaces among its marks, which could be gaps or mean nothing. "
                "Put a space between all marks of the board, or between none."
            )


def _require_one_column(section: list[Row], drawing: DrawnLines) -> None:
    """Refuse boards side by side: several columns on end are blank in every row."""
    rows = [row.text for row in section]
    if len(rows) < 2 or any(row.whole for row in section):
        return
    used = sorted({x for row in rows for x, mark in enumerate(row) if mark != " "})
    steps = [right - left for left, right in itertools.pairwise(used)]
    if steps and max(steps) > 2 * min(steps):
        picture = _plain(drawing.squares, rows)
        pitch = math.gcd(*steps)
        column = (used[steps.index(max(steps)) + 1] - used[0]) // pitch
        require_not_side_by_side([row[used[0] :: pitch] for row in picture], column, section[0].line)
