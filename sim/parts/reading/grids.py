"""Boards in rows of cells, as spreadsheets, Markdown, pandas, R and numpy write them."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from sim.parts.reading.grouping import (
    Picture,
    Row,
    boards_of,
    is_board_sized,
    leave_out,
    require_one_column,
    without_margins,
)
from sim.parts.reading.marks import GAPS, RARE_SQUARES, SQUARES, cell_value, drawn, is_number, is_words
from sim.support.doubts import doubt, quoted
from sim.support.errors import InputError

_LABEL_HEADINGS = ("", "row", "rows", "index", "y", "id", "#", "nr", "zeile", "reihe", "unnamed: 0")


class Line(NamedTuple):
    number: int
    cells: Sequence[str]
    after_ruler: bool = False


def read_grid(lines: Sequence[Line], spaced: bool = False) -> list[Picture]:
    """A jump in the lines' numbers is a blank line. Cells that are `spaced` apart cannot be empty."""
    grid = _Grid(lines)
    sections = []
    heading: Sequence[str] = ()
    for is_heading, group in groupby(lines, grid.is_heading):
        run = list(group)
        if is_heading:
            heading = run[-1].cells
            for line in run:
                leave_out(line.number, " ".join(filter(None, line.cells)))
            continue
        for above, below in pairwise(run if spaced else ()):
            if len(above.cells) != len(below.cells) and below.number == above.number + 1:
                raise InputError(
                    f"line {below.number} has {len(below.cells)} cells and the one above {len(above.cells)}, "
                    "so their columns are not clear. Give every gap a mark, such as a dot or 0."
                )
        lacks_corner = spaced and len(heading) == len(run[0].cells) - 1
        sections.append(grid.rows(run, ["", *heading] if lacks_corner else heading))
    return boards_of(sections)


def counts(cells: Sequence[str], steps: Sequence[int] = (1, -1)) -> bool:
    """Whether cells count by one of `steps`, as 0 1 2, A B C or R's [1,] [2,] do."""
    plain = [cell.removesuffix(".0").strip("[],.:") for cell in cells]
    if all(re.fullmatch(r"\d{1,6}", cell, re.ASCII) for cell in plain):
        numbers = [int(cell) for cell in plain]
    elif all(len(cell) == 1 and cell.isalpha() for cell in plain) and min(plain).upper() < "X":
        numbers = [ord(cell) for cell in plain]
    else:
        return False
    return any(all(after == before + step for before, after in pairwise(numbers)) for step in steps)


class _Grid:
    def __init__(self, lines: Sequence[Line]) -> None:
        self.cells = {cell for line in lines for cell in line.cells}
        rare = self.cells & set(RARE_SQUARES)
        is_rare = len(rare) == 1 and not any(map(cell_value, self.cells - {"1", "1."}))
        self.squares = rare.pop() if is_rare else SQUARES
        self.scales = {line.number for line in lines if _is_scale(line.cells)}
        # Beside x, TRUE or 1.0, a bare 1 is a label and no square.
        marked = (line.cells for line in lines if line.number not in self.scales)
        marked = (row for row in marked if len(row) > 1 or not is_number("".join(row)))
        self.ones_are_labels = any(cell != "1" and self._value(cell) for row in marked for cell in row)
        if _is_small_frame([line.cells for line in lines]):
            self.scales.add(lines[0].number)
        self.counted = set[int]()  # lines whose first cells number them, even if they have no other cell
        for above, below in pairwise(lines):
            labels = [*above.cells[:1], *below.cells[:1]]
            if len(labels) == 2 and all(map(str.isdigit, labels)) and counts(labels):
                self.counted |= {above.number, below.number}

    def _value(self, cell: str) -> bool | None:
        return cell_value(cell, self.squares)

    def is_heading(self, line: Line) -> bool:
        """Whether a line is a title, a remark, a rule, or the names of the columns."""
        cells = [cell for cell in line.cells if cell]
        if not cells or (len(cells) == 1 and line.number in self.counted):
            return False
        if len(cells) == 1 and re.fullmatch(r"[-=_~#*]{3,}", cells[0]):
            return cells[0][0] not in self.cells & set(self.squares)
        if line.number in self.scales or line.cells == ["1."]:
            return True
        labels = [cell for cell in cells if self.ones_are_labels and cell.isdigit()]
        texts = [cell for cell in cells if self._value(cell) is None]
        if not texts or not {*labels, *texts}.issuperset(cells):
            return cells == labels and cells in (["1"], ["0", "1"])
        if len(cells) == 1 and is_number(cells[0]):
            return self.ones_are_labels or not cells[0].isdigit() or len(line.cells) == 1
        others = [cell for cell in texts if not _is_name(cell)]
        return others != texts and all(re.fullmatch(r"[^\WxXoO]|[\d\W]*\d\W*", cell) for cell in others)

    def rows(self, lines: list[Line], heading: Sequence[str]) -> list[Row]:
        """The rows below one heading. An empty row parts boards, unless that leaves a scrap of one."""
        used = [line for line in lines if any(line.cells)]
        if not used:
            return []
        for above, line, below in zip([None, *lines], lines, lines[1:], strict=False):
            is_lone_top = len(line.cells) == 1 < len(below.cells) and not (
                above and above.number == line.number - 1
            )
            if is_lone_top and self._value(line.cells[0]) and {*below.cells} - {"1"} != {*line.cells}:
                raise InputError(f"line {line.number} could be a row or a title. Add its gaps, or remove it.")
        first = min(next(x for x, cell in enumerate(line.cells) if cell) for line in used)
        labels = ["".join(line.cells[first : first + 1]) for line in used]
        if self._are_labels(labels, heading[first:], max(len(line.cells) for line in used) - first):
            leave_out(used[0].number, " ".join(labels))
            first += 1
        end = max(
            (x + 1 for line in used for x, cell in enumerate(line.cells) if self._value(cell)), default=0
        )
        rows = without_margins(
            [Row(line.number, self._row(line, first, end), line.after_ruler) for line in lines]
        )
        require_one_column(rows, pitch=1)
        parts = [list(run) for filled, run in groupby(rows, lambda row: bool(row.text.strip())) if filled]
        spells_gaps = any(row.text.strip("# ") for row in rows)
        if spells_gaps or len(parts) < 2 or all(is_board_sized([row.text for row in part]) for part in parts):
            return [row for part in parts for row in part]
        doubt(f"the empty row {parts[0][-1].line + 1} is read as gaps. For two boards, give each a title.")
        return rows

    def _are_labels(self, labels: list[str], heading: Sequence[str], width: int) -> bool:
        values = [self._value(label) for label in labels]
        if set(values) == {None} and len(set(labels)) == len(labels) and all(map(_is_name, labels)):
            return True
        is_headed = (
            len(heading) > 1
            and heading[0].lower() in _LABEL_HEADINGS
            and sum(map(bool, heading[1:])) == width - 1
        )
        are_no_marks = (len(labels) > 1 and None in values) or (self.ones_are_labels and "1" in labels)
        return counts(labels) and (is_headed or are_no_marks)

    def _row(self, line: Line, first: int, end: int) -> str:
        """From the cell `first` on. Words beyond the `end` of the squares are a remark."""
        row = ""
        for x, cell in enumerate(line.cells[first:], first):
            if x >= end and is_words(cell) and len(cell) > 1:
                leave_out(line.number, " ".join(line.cells[x:]))
                break
            if cell == "1" and self.ones_are_labels:
                fault = "could be a square or a label, since other squares have another mark. Use one mark."
            elif self._value(cell) is not None:
                row += drawn(cell, self.squares)
                continue
            elif set(cell) <= set(SQUARES + GAPS + " ,;"):
                fault = "is several marks. Put one mark in each cell."
            else:
                fault = "is neither a square nor a gap. Write x for a square, and nothing for a gap."
            raise InputError(f"line {line.number}, cell {x + 1}: {quoted(cell)} {fault}")
        return row


def _is_scale(cells: Sequence[str]) -> bool:
    """Whether a line numbers or letters the columns, in a way that no row of marks could."""
    names = [cell for cell in (cells[1:] if cells and cells[0].lower() in _LABEL_HEADINGS else cells) if cell]
    return len(names) > 1 and counts(names, steps=[1]) and None in map(cell_value, names)


def _is_small_frame(rows: Sequence[Sequence[str]]) -> bool:
    """Whether this is pandas' frame of one or two numbered columns, whose headings look like marks."""
    return (
        len(rows) > 1
        and [*rows[0]] in (["0"], ["0", "1"], ["", "0"], ["", "0", "1"])
        and all(
            len(row) == int(rows[0][-1]) + 2 and all(row) and row[0] == str(n)
            for n, row in enumerate(rows[1:])
        )
    )


def _is_name(cell: str) -> bool:
    """Whether a cell is words, or a name such as V1 or X2."""
    return is_words(cell) or re.fullmatch(r"[^\W\d_]\.?\d+", cell) is not None
