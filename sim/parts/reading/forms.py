"""Deciding which form a file of boards has. It is then read strictly as that form, and as no other."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sim.parts.reading.drawings import read_drawings
from sim.parts.reading.grids import Line, counts, read_grid
from sim.parts.reading.grouping import Picture, leave_out, shown
from sim.parts.reading.lists import is_list, read_lists
from sim.parts.reading.marks import GAPS, HOW, RARE_SQUARES, SQUARES, cell_value, is_number, plain_marks
from sim.support import limits
from sim.support.doubts import doubt, quoted, reading
from sim.support.errors import InputError
from sim.support.files import decode, is_workbook, require_no_markup
from sim.support.spreadsheets import SEPARATORS, read_workbook, split_cells, stated_separator
from sim.support.toml_io import looks_like_toml

_ANY_SQUARES = SQUARES + RARE_SQUARES
_RUN = re.compile(rf"[{re.escape(_ANY_SQUARES + GAPS)}/|]{{2,}}+")
# The line below the head of a Markdown table, or a part of a frame.
_RULER = re.compile(r"(?=.*\|)(?=.*(?:--|:|==))[-:=+| \t]++|[ \t]*+[+\u2500-\u257f][-=+:| \u2500-\u257f]++")


def read_file(data: bytes) -> list[Picture]:
    """The boards in the bytes of a text file or of a workbook: at least one, or an error."""
    if not is_workbook(data):
        return read_boards(decode(data))
    pictures = []
    for name, rows in read_workbook(data, limits.BOARD_FILE_BYTES).items():
        with reading(f"sheet {name!r}"):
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
    comment = re.compile(r"(?m)^ *+(?://|#) [^\W\dxX_].*+$")
    if is_list(comment.sub("", text)):
        for number, line in enumerate(text.split("\n"), 1):
            leave_out(number, line if comment.match(line) else "")
        return read_lists(comment.sub("", text))
    stated, text = stated_separator(text)
    lines = text.splitlines()
    tabs = min((len(line) - len(line.lstrip("\t")) for line in lines if line.strip()), default=0)
    lines = [line[tabs:] for line in lines]  # tabs that all lines begin with part no cells
    if _has_piped_cells(lines):
        return read_grid(list(_piped(lines)))
    if stated is None and _has_drawn_rows(lines):
        return read_drawings(lines)
    if stated is None and _has_spaced_cells(lines):
        return read_grid(_numbered([line.replace('"', "").split() for line in lines]), spaced=True)
    separator = stated or next((sign for sign in SEPARATORS if _parts_cells(sign, lines)), None)
    if separator is None:
        return read_drawings(lines)
    written = [line for line in lines if line.strip()]
    if len(written) == 1:  # as on a command line, where / or | parts the rows
        lines = re.split(r"[/|]", written[0])
    rows = [split_cells([line], separator)[0] for line in lines]
    return _column_of_drawings(rows) or read_grid(_numbered(rows))


def _of_sheet(rows: list[list[str]]) -> list[Picture]:
    """A sheet has a cell to a square, or else a row or a whole drawing to a cell."""
    lines = "\n".join(map("".join, rows)).split("\n")
    if all(sum(map(bool, row)) <= 1 for row in rows) and any(map(_is_drawn_row, lines)):
        return read_drawings(lines)
    return _column_of_drawings(rows) or read_grid([Line(number, row) for number, row in enumerate(rows, 1)])


def _column_of_drawings(rows: Sequence[Sequence[str]]) -> list[Picture]:
    """A list with a column headed `board`, as a run's rounds.csv has."""
    heading, *body = [row for row in rows if any(row)] or [[]]
    names = [cell.lower() for cell in heading]
    drawings = ["".join(row[names.index("board") :][:1]) for row in body if "board" in names]
    if not (all(map(_RUN.fullmatch, drawings)) and "/" in "".join(drawings)):
        return []
    for name in sorted(set(names) - {"board", ""}):
        doubt("these columns are not used", quoted(name))
    return [picture for drawing in drawings for picture in read_drawings([drawing])]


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
    word = next(iter(line.replace('"', "").strip(" \t,;").split()), "")
    has_cells = re.search(r"[,;\t] *+[^\s,;]?(?:[,;\t/|]|$)", line.strip(" \t,;"))
    is_other = re.fullmatch(r"#+\d*|\*{3,}|[xX]\d+", word) or cell_value(word) is not None
    return bool(_RUN.fullmatch(word) and set(word) & set(_ANY_SQUARES) and not has_cells and not is_other)


def _has_piped_cells(lines: list[str]) -> bool:
    """Whether pipes part cells. In `xxx|.x.` they part rows, and in `|xxx|` they are a frame."""
    piped = [line.strip() for line in lines if "|" in line.strip().strip("|")]
    if any(map(_RULER.fullmatch, lines)) and any("|" in line for line in lines if not _RULER.fullmatch(line)):
        return bool(piped)
    if len(piped) == 1 and not (piped[0].startswith("| ") and piped[0].endswith(" |")):
        return False
    cells = [cell.strip() for line in piped for cell in line.split("|")]
    return bool(piped) and not any(_RUN.fullmatch(cell) and cell_value(cell) is None for cell in cells)


def _piped(lines: list[str]) -> Iterator[Line]:
    """The lines of Markdown tables, without their rulers and the outer pipes that any row may leave out."""
    rulers = {index for index, line in enumerate(lines) if _RULER.fullmatch(line)}
    dashed = [index for index, line in enumerate(lines) if "|" in line and "-" in line]
    if not rulers and len(dashed) == 1 and not lines[dashed[0]].strip("-+=| \t"):
        rulers = set(dashed)
    ruler = lines[min(rulers)].strip() if rulers else ""
    for index, line in enumerate(lines):
        cells = [re.sub(r"^\*\*(.+)\*\*$", r"\1", cell.strip(" \t`")) for cell in line.split("|")]
        if index in rulers:
            ruler = line.strip()
        elif len(cells) > 1 or any(cells):
            if ruler and not cells[0] and (ruler[0] not in "-:=" or len(cells) > ruler.count("|") + 1):
                cells = cells[1:] if cells[-1] else cells[1:-1]
            yield Line(index + 1, cells, after_ruler=index - 1 in rulers)


def _has_spaced_cells(lines: list[str]) -> bool:
    """Whether spaces part cells that are words or decimals, or that have labels."""
    rows = [line.replace('"', "").split() for line in lines if not re.search(r"[\t;/|]|, ", line.strip())]
    if all(len(row) <= 1 for row in rows) and any(
        len(row[0]) > 3 and cell_value(row[0]) for row in rows if row
    ):
        return not any("," in line for line in lines)
    if len(rows) > 1 and len(rows[0]) == 1 and lines[0].startswith("  ") and rows[1][:-1] == ["0"]:
        return True  # pandas' frame of one column
    for row, below in pairwise([*(row for row in rows if len(row) > 1), []]):
        values = [cell_value(word) for word in row]
        if None not in values[1:] and any(len(word) > 1 for word in row[values[0] is None :]):
            return True
        if len(below) > 2 and None not in map(cell_value, below[1:]):
            is_labelled = counts([row[0], below[0]]) and None in (values[0], cell_value(below[0]))
            is_over_labels = len(below) == len(row) + 1 and below[0] in ("0", "1", "[1,]")
            is_heading = None in values or (row == ["0", "1"] and below[0] == "0")
            if is_labelled or (is_heading and (is_over_labels or (None in values and counts(row)))):
                return True
    return False


def _parts_cells(separator: str, lines: list[str]) -> bool:
    """Whether a separator sets off a square, or the heading of drawings, as a cell of its own."""
    cells = {
        cell.strip(' "') for line in lines if separator in line for cell in re.split(f"[{separator}/|]", line)
    }
    return any(cell_value(cell, _ANY_SQUARES) or cell.lower() == "board" for cell in cells)


def _require_single_width(picture: Picture) -> None:
    """A block is half as wide as it is high, so people often type two for a square."""
    left = min(row.index("#") for row in picture if "#" in row)
    rows = [re.sub("[^#]", ".", row[left:]).rstrip(".") for row in picture]
    if max(map(len, rows)) > 2 and all(row[0::2] == row[1::2] for row in rows):
        raise InputError(
            f"with one block to a square this is {shown(rows)}, and with two it is "
            f"{shown([row[0::2] for row in rows])} instead. Draw each square as one x."
        )
