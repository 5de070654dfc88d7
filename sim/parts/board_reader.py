"""Reading a drawing of an area in the many ways that people type or export one."""

import math
import re

from sim.parts import limits
from sim.parts.errors import InputError

Square = tuple[int, int]

_FILLED = "#xX1■"
_GAPS = ".-_0□"
_MARKS = _FILLED + _GAPS
_ALLOWED = frozenset(_MARKS + " \t,;/|")
# What word processors, phones and spreadsheets put in place of the plain marks.
_LOOKALIKES = str.maketrans(
    {"\u00a0": " ", "\u3000": " ", "…": "...", "–": "-", "−": "-", "·": ".", "×": "x", "█": "#", '"': None}
    | dict.fromkeys("\u200b\ufeff\ufe0e\ufe0f")
)
_HOW = "Draw squares as x or #, and gaps as dots, like xxx/.x."


def read_squares(text: str) -> set[Square]:
    """The squares of a drawing as (column, row from the bottom), not yet trimmed."""
    if len(text) > limits.BOARD_FILE_BYTES:
        raise InputError(f"the drawing is too large: the limit is {limits.BOARD_SQUARES} squares.")
    lines = _drawn_lines([_without_remark(line) for line in text.translate(_LOOKALIKES).splitlines()])
    rows = _cells(_rows(lines))
    squares = {(x, -y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark in _FILLED}
    if not squares:
        raise InputError(f"the drawing has no square. {_HOW}")
    return squares


def _without_remark(line: str) -> str:
    """A row without the words beside it, which would make it look like a title."""
    if _ALLOWED.issuperset(line):
        return line
    if cells := re.match(rf"(?: *+[{re.escape(_MARKS)}]? *+[,;\t])++", line):
        row, rest = cells[0], line[cells.end() :]
    elif run := re.match(rf"\s*+[{re.escape(_MARKS)}/|]{{2,}}+\s", line):
        # "## Title" and "10 squares" are titles.
        row, rest = ("", "") if re.fullmatch(r"#+|[-\d./]+", run[0].strip()) else (run[0], line[run.end() :])
    else:
        return line
    return row if any(mark in row for mark in _FILLED) and _is_words(rest) else line


def _is_words(line: str) -> bool:
    """Whether a line that is not all marks is a title or remark, and not a row with a slip in it."""
    letters = {letter for letter in line.casefold() if letter.isalpha()} - {"x"}
    if not letters:
        return set(line.strip()) <= set("=*~+-`")  # an underline or a frame
    mostly_marks = 2 * sum(mark in _MARKS for mark in line) > len(re.sub(r"[\s,;/|]", "", line))
    if mostly_marks and not re.search(r"[^\W\d_xX]{3}", line):
        return False
    return len(letters) > 1 or any(letter.upper() == letter for letter in letters)


def _drawn_lines(lines: list[str]) -> list[str]:
    """The lines of the drawing itself, without the words above and below it."""
    clean = [_ALLOWED.issuperset(line) for line in lines]
    filled = [n for n, line in enumerate(lines) if clean[n] and any(mark in line for mark in _FILLED)]
    first, last = (filled[0], filled[-1]) if filled else (len(lines), -1)
    blank = [n for n, line in enumerate(lines) if filled and not line.strip(" \t,;")]
    top = max((n for n in blank if n < first), default=-1)
    bottom = min((n for n in blank if n > last), default=len(lines))
    for n, line in enumerate(lines):
        if clean[n]:
            continue
        set_apart = not top < n < bottom and not any(mark * 2 in line for mark in "#xX■")
        if first < n < last or not (set_apart or _is_words(line)):
            column, mark = next((c, mark) for c, mark in enumerate(line, 1) if mark not in _ALLOWED)
            raise InputError(f"line {n + 1}, column {column}: {mark!r} is neither a square nor a gap. {_HOW}")
    return [line for line in lines[first : last + 1] if line.strip(" ")]


def _rows(lines: list[str]) -> list[str]:
    if len(lines) > 1 and all(re.fullmatch(r"\s*\|(\s*(?:[^|\s]|-+)?\s*\|)+\s*", line) for line in lines):
        ruled = re.compile(r"[|\s]*--[-|\s]*")  # the line under the head of a Markdown table
        return [line.strip().replace("|", ",") for line in lines if not ruled.fullmatch(line)]
    rows = []
    for line in lines:
        padded = len(re.findall(r"[/|]", line)) == len(re.findall(r"(?<= )[/|](?= )", line)) > 0
        rows += re.split(r" ?[/|] ?" if padded else r"[/|]", re.sub(r"^\s*[/|]|[/|]\s*$", "", line))
    return rows


def _cells(rows: list[str]) -> list[str]:
    """Each row with one character to a cell."""
    if any(separator in row for row in rows for separator in ",;\t"):
        separator = r"[,;]" if any("," in row or ";" in row for row in rows) else r"\t"
        table = [[cell.strip() for cell in re.split(separator, row)] for row in rows]
        table = [[cell[0] if cell in ("1.0", "0.0") else cell for cell in row] for row in table]
        if all(len(cell) <= 1 for row in table for cell in row):
            return ["".join(cell or "." for cell in row) for row in table]
        rows = [row.strip(",;").expandtabs(4) for row in rows]
        if any("," in row or ";" in row for row in rows):
            raise InputError("a cell between commas or semicolons has several marks. Put one mark in each.")
    if any(re.search(r"\S\S", row) for row in rows):
        return rows
    # No two marks touch, so the spaces part the cells.
    columns = {x for row in rows for x, mark in enumerate(row) if mark != " "}
    left = min(columns, default=0)
    pitch = math.gcd(*(x - left for x in columns))
    if pitch > 1:
        return [row[left::pitch] for row in rows]
    has_gap_marks = any(gap in row for row in rows for gap in _GAPS)
    return [row.replace(" ", "") for row in rows] if has_gap_marks else rows
