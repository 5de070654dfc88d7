"""Deciding which form a file of boards has. It is then read strictly as that form, and as no other."""

import re
from collections.abc import Iterator, Sequence

from sim.parts.reading.drawings import read_drawings
from sim.parts.reading.grids import Line, counts, read_grid
from sim.parts.reading.grouping import Picture, shown
from sim.parts.reading.lists import is_list, read_lists
from sim.parts.reading.marks import GAPS, HOW, RARE_SQUARES, SQUARES, cell_value, is_number, plain_marks
from sim.support import limits
from sim.support.errors import InputError, located
from sim.support.files import decode, is_workbook, require_no_markup
from sim.support.spreadsheets import SEPARATORS, read_workbook, split_cells, stated_separator
from sim.support.toml_io import looks_like_toml

_ANY_SQUARES = SQUARES + RARE_SQUARES
_RUN = re.compile(rf"[{re.escape(_ANY_SQUARES + GAPS)}/|]{{2,}}+")
_FRAME = re.compile(r"[ \t]*+[+\u2500-\u257f][-=+:| \u2500-\u257f]++")
_RULER = re.compile(r"[-:=+| \t]++")


def read_file(data: bytes) -> list[Picture]:
    """The boards in the bytes of a text file or of a workbook: at least one, or an error."""
    if not is_workbook(data):
        return read_boards(decode(data))
    pictures = []
    for name, rows in read_workbook(data, limits.BOARD_FILE_BYTES).items():
        with located(f"sheet {name!r}"):
            pictures += _of_sheet([[plain_marks(cell) for cell in row] for row in rows])
    if not pictures:
        raise InputError("the workbook has no square. Type an x in the cell of each; colours are not read.")
    return pictures


def read_boards(text: str) -> list[Picture]:
    """The boards in a text: at least one, or an error."""
    if len(text) > limits.BOARD_FILE_BYTES or text.count("\n") > limits.BOARD_FILE_LINES:
        raise InputError(
            f"the drawing is too large: the limit is {limits.BOARD_SQUARES} squares to a board, and "
            f"{limits.BOARD_FILE_LINES:,} lines or {limits.BOARD_FILE_BYTES / 1e6:g} MB to a file."
        )
    require_no_markup(text)
    if looks_like_toml(text) and not is_list(text):
        raise InputError(
            "this is a box, a deck or a scene, and no drawing. Read it with Box.load or Scene.load."
        )
    pictures = [picture for picture in _of_text(plain_marks(text)) if any("#" in row for row in picture)]
    if not pictures:
        raise InputError(f"the drawing has no square. {HOW}")
    if re.search("[█▓]", text):
        _require_single_width(pictures[0])
    return pictures


def _of_text(text: str) -> list[Picture]:
    text = re.sub(r"\[([ xX#.])\] ?", lambda box: box[1].replace(" ", "."), text)  # a check box
    text = re.sub(r"(?m)^ *+```\w*+ *+$", "", text)  # the fence around a block of Markdown
    uncommented = re.sub(r"(?m)^ *+(?://|#) [^\W\dxX_].*+$", "", text)
    if is_list(uncommented):
        return read_lists(uncommented)
    stated, text = stated_separator(text)
    lines = _dedented(text.splitlines())
    if _has_piped_cells(lines):
        return read_grid(list(_piped(lines)))
    if stated is None and _has_drawn_rows(lines):
        return read_drawings(lines)
    if stated is None and _has_spaced_cells(lines):
        return read_grid(_numbered([line.replace('"', "").split() for line in lines]), same_lengths=True)
    separator = stated or _separator_of(lines)
    if separator is None:
        return read_drawings(lines)
    return _of_separated(lines, separator)


def _of_sheet(rows: list[list[str]]) -> list[Picture]:
    """A sheet has a cell to a square, or else a row or a whole drawing to a cell."""
    drawings = _column_of_drawings(rows)
    if drawings is not None:
        return drawings
    texts = [[cell for cell in row if cell] for row in rows]
    if all(len(row) <= 1 for row in texts) and any(
        _is_drawn_row(row[0].split("\n")[0]) for row in texts if row
    ):
        return read_drawings("\n".join("".join(row) for row in texts).split("\n"))
    return read_grid([Line(number, row) for number, row in enumerate(rows, 1)])


def _column_of_drawings(rows: Sequence[Sequence[str]]) -> list[Picture] | None:
    """A list with a column headed `board`, as a run's rounds.csv has."""
    heading, *body = [row for row in rows if any(row)] or [[]]
    names = [cell.lower() for cell in heading]
    if "board" not in names or not body:
        return None
    column = names.index("board")
    drawings = [row[column] if column < len(row) else "" for row in body]
    if not (all(map(_RUN.fullmatch, drawings)) and any("/" in drawing for drawing in drawings)):
        return None
    return [picture for drawing in drawings for picture in read_drawings([drawing])]


def _dedented(lines: list[str]) -> list[str]:
    """Without the tabs that all lines begin with, which would else be taken to part cells."""
    tabs = min((len(line) - len(line.lstrip("\t")) for line in lines if line.strip()), default=0)
    return [line[tabs:] for line in lines]


def _numbered(rows: Sequence[Sequence[str]]) -> list[Line]:
    """Without the blank lines. A line of empty cells stays."""
    return [Line(number, row) for number, row in enumerate(rows, 1) if len(row) > 1 or any(row)]


def _has_drawn_rows(lines: list[str]) -> bool:
    """A few lines such as 10 or 11 among rows of cells are the numbers of boards."""
    drawn = list(filter(_is_drawn_row, lines))
    parted = [line for line in lines if re.search(r"\S[,;\t]|^\S \S \S", line)]
    return len(drawn) >= max(len(parted), 1) or not all(is_number(line.split()[0]) for line in drawn)


def _is_drawn_row(line: str) -> bool:
    """Whether a line begins with marks that touch, which no cell of a grid has."""
    if re.search(r"[,;\t] *+[^\s,;]?(?:[,;\t/|]|$)", line.strip(" \t,;")):
        return False
    word = next(iter(line.replace('"', "").strip(" \t,;").split()), "")
    is_rule_or_heading = re.fullmatch(r"#+|\*{3,}|[xX]\d+", word)
    if (
        not _RUN.fullmatch(word)
        or is_rule_or_heading
        or re.fullmatch(r"#+\d+", word)
        or cell_value(word) is not None
    ):
        return False
    return any(mark in word for mark in _ANY_SQUARES)


def _has_piped_cells(lines: list[str]) -> bool:
    """Whether pipes part cells. In `xxx|.x.` they part rows, and in `|xxx|` they are a frame."""
    piped = [line.strip() for line in lines if "|" in line.strip().strip("|")]
    if any(_is_ruler(line) for line in lines) and any("|" in line for line in lines if not _is_ruler(line)):
        return bool(piped)
    if len(piped) == 1 and not (piped[0].startswith("| ") and piped[0].endswith(" |")):
        return False
    cells = [cell.strip() for line in piped for cell in line.split("|")]
    return bool(piped) and not any(_RUN.fullmatch(cell) and cell_value(cell) is None for cell in cells)


def _is_ruler(line: str) -> bool:
    """Whether this is the line below the head of a Markdown table, or a part of a frame."""
    is_ruled = _RULER.fullmatch(line) and "|" in line and ("--" in line or ":" in line or "==" in line)
    return bool(is_ruled or _FRAME.fullmatch(line))


def _piped(lines: list[str]) -> Iterator[Line]:
    """The lines of Markdown tables. Rulers are left out."""
    rulers = [_is_ruler(line) for line in lines]
    if not any(rulers):
        dashed = [index for index, line in enumerate(lines) if "|" in line and "-" in line]
        if len(dashed) == 1 and _RULER.fullmatch(lines[dashed[0]]):
            rulers[dashed[0]] = True
    ruler = next((line.strip() for line, is_ruler in zip(lines, rulers, strict=True) if is_ruler), None)
    for index, line in enumerate(lines):
        if rulers[index]:
            ruler = line.strip()
            continue
        cells = [cell.strip(" \t`") for cell in line.split("|")]
        cells = [cell[2:-2] if re.fullmatch(r"\*\*.+\*\*", cell) else cell for cell in cells]
        if ruler is not None and len(cells) > 1:
            cells = _without_outer_pipes(cells, ruler)
        if len(cells) > 1 or any(cells):
            yield Line(index + 1, cells, after_ruler=index > 0 and rulers[index - 1])


def _without_outer_pipes(cells: list[str], ruler: str) -> list[str]:
    """Markdown lets any row leave them out. Without them, an empty first cell looks like one."""
    has_outer_pipes = ruler[0] not in "-:="
    if not cells[0] and (has_outer_pipes or len(cells) > ruler.count("|") + 1):
        return cells[1:-1] if not cells[-1] else cells[1:]
    return cells


def _has_spaced_cells(lines: list[str]) -> bool:
    """Whether spaces part cells that are words or decimals, or that have labels."""
    rows = [line.replace('"', "").split() for line in lines if not re.search(r"[\t;/|]|, ", line.strip())]
    is_one_column = all(len(row) <= 1 for row in rows)
    if is_one_column and any(len(row[0]) > 3 and cell_value(row[0]) for row in rows if row):
        return not any("," in line for line in lines)
    if len(rows) > 1 and len(rows[0]) == 1 and lines[0].startswith("  ") and rows[1][:-1] == ["0"]:
        return True  # pandas' frame of one column
    rows = [row for row in rows if len(row) > 1]
    for row, below in zip(rows, [*rows[1:], []], strict=False):
        values = [cell_value(word) for word in row]
        if None not in values[1:] and any(len(word) > 1 for word in row[values[0] is None :]):
            return True
        is_marked = len(below) > 2 and all(cell_value(word) is not None for word in below[1:])
        if is_marked and counts([row[0], below[0]]) and None in (values[0], cell_value(below[0])):
            return True
        if is_marked and len(below) == len(row) + 1 and below[0] in ("0", "1", "[1,]") and None in values:
            return True
        if is_marked and counts(row) and (None in values or (row[0] == below[0] == "0" and len(below) == 3)):
            return True
    return False


def _separator_of(lines: list[str]) -> str | None:
    """The first separator that sets off a square, or a drawing, as a cell of its own."""
    for separator in SEPARATORS:
        for line in lines:
            if separator not in line:
                continue
            cells = [cell.strip(' "') for cell in re.split(f"[{separator}/|]", line)]
            if any(cell_value(cell, _ANY_SQUARES) for cell in cells) or "board" in map(str.lower, cells):
                return separator
    return None


def _of_separated(lines: list[str], separator: str) -> list[Picture]:
    rows = [split_cells([line], separator)[0] if line else [] for line in lines]
    drawings = _column_of_drawings(rows)
    if drawings is not None:
        return drawings
    written = [line for line in lines if line.strip()]
    if len(written) == 1:  # as on a command line, where / or | parts the rows
        rows = split_cells(re.split(r"[/|]", written[0]), separator)
    return read_grid(_numbered(rows))


def _require_single_width(picture: Picture) -> None:
    """A block is half as wide as it is high, so people often type two for a square."""
    left = min(row.index("#") for row in picture if "#" in row)
    rows = [row[left:].rstrip(".") for row in picture]
    if max(map(len, rows)) > 2 and all(row[0::2] == row[1::2] for row in rows):
        raise InputError(
            f"with one block to a square this is {shown(rows)}, and with two it is "
            f"{shown([row[0::2] for row in rows])} instead. Draw each square as one x."
        )
