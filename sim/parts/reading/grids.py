"""Boards in rows of cells, as spreadsheets, Markdown, pandas, R and numpy write them."""

import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from sim.parts.reading.grouping import (
    Picture,
    Row,
    boards_of,
    is_board_sized,
    require_not_side_by_side,
    shown,
)
from sim.parts.reading.marks import GAPS, RARE_SQUARES, SQUARES, cell_value, is_number, is_words, quoted
from sim.support.errors import InputError, InputWarning

_LABEL_HEADINGS = ("", "row", "rows", "index", "y", "id", "#", "nr", "zeile", "reihe", "unnamed: 0")


class Line(NamedTuple):
    number: int
    cells: Sequence[str]
    after_ruler: bool = False


def read_grid(lines: Sequence[Line], same_lengths: bool = False) -> list[Picture]:
    """A jump in the lines' numbers is a blank line. `same_lengths` is for cells that only spaces part."""
    grid = _Grid(lines)
    sections: list[list[Row]] = []
    heading: Sequence[str] = ()
    for is_heading, group in groupby(lines, grid.is_heading):
        run = list(group)
        if is_heading:
            heading = run[-1].cells
            continue
        if same_lengths:
            heading = ["", *heading] if len(heading) == len(run[0].cells) - 1 else heading
            _require_same_lengths(run)
        sections += grid.sections(run, heading)
    return boards_of(sections)


def counts(cells: Sequence[str], steps: Sequence[int] = (1, -1)) -> bool:
    """Whether cells count by one of `steps`, as 0 1 2, A B C or R's [1,] [2,] do."""
    plain = [_bare(cell) for cell in cells]
    if all(re.fullmatch(r"\d{1,6}", cell, re.ASCII) for cell in plain):
        numbers = [int(cell) for cell in plain]
    elif all(len(cell) == 1 and cell.isalpha() for cell in plain) and min(plain).upper() < "X":
        numbers = [ord(cell) for cell in plain]
    else:
        return False
    return any(all(after == before + step for before, after in pairwise(numbers)) for step in steps)


def _bare(label: str) -> str:
    return label.removesuffix(".0").strip("[],.:")


def _require_same_lengths(lines: Sequence[Line]) -> None:
    for above, below in pairwise(lines):
        if len(above.cells) != len(below.cells) and below.number == above.number + 1:
            raise InputError(
                f"line {below.number} has {len(below.cells)} cells, and the one above {len(above.cells)}, "
                "so their columns are not clear. Give every gap a mark, such as a dot or 0."
            )


class _Grid:
    def __init__(self, lines: Sequence[Line]) -> None:
        cells = {cell for line in lines for cell in line.cells}
        self.lone_marks = {cell for cell in cells if len(cell) == 1}
        self.squares = SQUARES
        rare = cells & set(RARE_SQUARES)
        if len(rare) == 1 and not any(cell_value(cell) for cell in cells - {"1", "1."}):
            self.squares = rare.pop()
        # Beside x, TRUE or 1.0, a bare 1 is a label and no square.
        marked = (line.cells for line in lines if not _is_scale(line.cells))
        marked = (row for row in marked if len(row) > 1 or not is_number("".join(row)))
        self.ones_are_labels = any(cell != "1" and self._value(cell) for row in marked for cell in row)
        self.first_line = lines[0] if lines else None
        self.is_small_frame = _is_small_frame(lines)
        self.counted = set[int]()  # lines whose first cells number them, even if they have no other cell
        for above, below in pairwise(lines):
            labels = [*above.cells[:1], *below.cells[:1]]
            if len(labels) == 2 and all(map(str.isdigit, labels)) and counts(labels):
                self.counted |= {above.number, below.number}

    def _value(self, cell: str) -> bool | None:
        return cell_value(cell, self.squares)

    def is_heading(self, line: Line) -> bool:
        """Whether a line is a title, a remark, or the names of the columns."""
        cells = [cell for cell in line.cells if cell]
        if not cells or (len(cells) == 1 and line.number in self.counted):
            return False
        if len(cells) == 1 and self._is_rule_or_number(cells[0], line):
            return True
        if _is_scale(line.cells) or (self.is_small_frame and line is self.first_line):
            return True
        if self.ones_are_labels and cells in (["1"], ["0", "1"]):
            return True
        texts = {cell for cell in cells if self._value(cell) is None}
        marks = [
            cell for cell in cells if cell not in texts and not (self.ones_are_labels and cell.isdigit())
        ]
        if marks or not texts:
            return False
        if len(cells) == 1 and is_number(cells[0]):
            return self.ones_are_labels or not cells[0].isdigit() or len(line.cells) == 1
        named = set(filter(_is_name, texts))
        return bool(named) and all(
            cell in named or re.fullmatch(r"[^\WxXoO]|[\d\W]*\d\W*", cell) for cell in texts
        )

    def _is_rule_or_number(self, cell: str, line: Line) -> bool:
        if re.fullmatch(r"[-=_~#*]{3,}", cell):
            return cell[0] not in self.lone_marks or cell[0] not in self.squares
        return cell == "1." and len(line.cells) == 1

    def sections(self, lines: list[Line], heading: Sequence[str]) -> Iterator[list[Row]]:
        """The rows of the lines below one heading. An empty row parts boards, or is a row of gaps."""
        self._require_no_lone_top(lines)
        lines = self._without_labels(lines, heading)
        width = max(
            (x + 1 for line in lines for x, cell in enumerate(line.cells) if self._value(cell)), default=0
        )
        rows = [Row(line.number, self._row(line, width), joined=line.after_ruler) for line in lines]
        filled = [index for index, row in enumerate(rows) if "#" in row.text]
        if not filled:
            return
        lines, rows = lines[filled[0] : filled[-1] + 1], rows[filled[0] : filled[-1] + 1]
        self._require_one_column(lines, rows, width)
        runs = groupby(zip(lines, rows, strict=True), lambda pair: any(pair[0].cells))
        parts = [[row for _, row in run] for has_cells, run in runs if has_cells]
        pictures = [[row.text for row in part] for part in parts]
        spells_gaps = any(cell and self._value(cell) is False for line in lines for cell in line.cells)
        if len(parts) > 1 and all(map(is_board_sized, pictures)):
            yield from parts
        elif len(parts) > 1 and spells_gaps:
            yield [row for part in parts for row in part]  # as blank lines, the empty rows are judged again
        else:
            if len(parts) > 1:
                _warn_of_gap_row(parts[0][-1].line + 1, [row.text for row in rows])
            yield rows

    def _require_no_lone_top(self, lines: list[Line]) -> None:
        """One mark with no separator, above the first full row, is as likely a title as a short row."""
        for above, line, below in zip([None, *lines], lines, lines[1:], strict=False):
            is_first = above is None or above.number < line.number - 1
            if not (is_first and len(line.cells) == 1 and len(below.cells) > 1):
                continue
            mark = line.cells[0]
            if self._value(mark) and (mark == "1" or set(below.cells) != {mark}):
                raise InputError(
                    f"line {line.number}: {quoted(mark)} could be a row of the board, or a title. "
                    "If it is a row, give it as many cells as the others have. If not, remove it."
                )

    def _without_labels(self, lines: list[Line], heading: Sequence[str]) -> list[Line]:
        used = [line for line in lines if any(line.cells)]
        if not used:
            return lines
        column = min(next(x for x, cell in enumerate(line.cells) if cell) for line in used)
        labels = [line.cells[column] if column < len(line.cells) else "" for line in used]
        if not self._are_labels(labels, heading[column:], max(len(line.cells) for line in used) - column):
            return lines
        return [line._replace(cells=[""] * (column + 1) + list(line.cells[column + 1 :])) for line in lines]

    def _are_labels(self, labels: list[str], heading: Sequence[str], width: int) -> bool:
        if all(self._value(label) is None for label in labels):
            is_named = len(set(labels)) == len(labels) and all(map(_is_name, labels))
            if is_named or (len(labels) > 1 and counts(labels)):
                return True
        if not (counts(labels) and _bare(labels[0]).isdigit()):
            return False
        names_the_rest = len(heading) > 1 and sum(map(bool, heading[1:])) == width - 1
        if names_the_rest and heading[0].lower() in _LABEL_HEADINGS:
            return True
        beyond_marks = len(labels) > 1 and any(self._value(label) is None for label in labels)
        return beyond_marks or (self.ones_are_labels and "1" in labels)

    def _row(self, line: Line, width: int) -> str:
        """Words to the right of every square are a remark. Any other cell must be a mark."""
        for x, cell in enumerate(line.cells):
            is_odd_one = cell == "1" and self.ones_are_labels
            if x >= width and is_words(cell) and len(cell) > 1:
                break
            if self._value(cell) is None or is_odd_one:
                raise InputError(f"line {line.number}, cell {x + 1}: {_fault(cell, is_odd_one)}")
        return "".join("#" if self._value(cell) else "." for cell in line.cells[:width])

    def _require_one_column(self, lines: list[Line], rows: list[Row], width: int) -> None:
        used = sorted({x for line in lines for x, cell in enumerate(line.cells[:width]) if cell})
        breaks = [right for left, right in pairwise(used) if right > left + 1]
        if breaks:
            require_not_side_by_side([row.text for row in rows], breaks[0], rows[0].line)


def _is_scale(cells: Sequence[str]) -> bool:
    """Whether a line numbers or letters the columns, in a way that no row of marks could."""
    if cells and cells[0].lower() in _LABEL_HEADINGS:
        cells = cells[1:]
    names = [cell for cell in cells if cell]
    rises = len(names) > 1 and counts(names, steps=[1])  # 2,1,0 is a label and two marks
    return rises and any(cell_value(name) is None for name in names)


def _is_small_frame(lines: Sequence[Line]) -> bool:
    """Whether this is pandas' frame of one or two numbered columns, whose headings look like marks."""
    if len(lines) < 2 or [cell for cell in lines[0].cells if cell] not in (["0"], ["0", "1"]):
        return False
    columns = sum(map(bool, lines[0].cells))
    has_corner = len(lines[0].cells) == columns or lines[0].cells[0] == ""
    rows = [line.cells for line in lines[1:]]
    is_full = all(len(row) == columns + 1 and all(row) for row in rows)
    return has_corner and is_full and all(row[0] == str(number) for number, row in enumerate(rows))


def _is_name(cell: str) -> bool:
    """Whether a cell is words, or a name such as V1 or X2."""
    return is_words(cell) or re.fullmatch(r"[^\W\d_]\.?\d+", cell) is not None


def _fault(cell: str, is_odd_one: bool) -> str:
    if is_odd_one:
        return "this 1 could be a square or a label, since other squares have another mark. Use one mark."
    if set(cell) <= set(SQUARES + GAPS + " ,;"):
        return f"{quoted(cell)} is several marks. Put one mark in each cell."
    return f"{quoted(cell)} is neither a square nor a gap. Write x for a square, and nothing for a gap."


def _warn_of_gap_row(line: int, picture: Picture) -> None:
    message = (
        f"the empty row {line} is read as a row of gaps in one board ({shown(picture)}). "
        "For several boards, write a title above each."
    )
    warnings.warn(message, InputWarning, stacklevel=2)
