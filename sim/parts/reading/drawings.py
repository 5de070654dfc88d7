"""Boards drawn with one character to a square, among titles, rules and remarks."""

import math
import re
from collections import Counter
from itertools import pairwise, takewhile

from sim.parts.reading.grouping import Picture, Row, boards_of, leave_out, require_one_column, without_margins
from sim.parts.reading.marks import GAPS, HOW, RARE_SQUARES, SQUARES, is_number, is_words
from sim.support.doubts import doubt, quoted
from sim.support.errors import InputError

_RULE = re.compile(r"[-=~*+_`—|\u2500-\u257f ]+")
_REMARK_SIGNS = ("<", "←", "(", "//", "#", "--")
_TAB_WIDTH = 4
_NEARBY = 8  # lines; looking no further keeps the time linear in the size of the file


def read_drawings(lines: list[str]) -> list[Picture]:
    # In a list or in a sheet's single column, every row has the same quotes and commas around it.
    lines = [line.replace('"', "").rstrip(" \t,;") for line in lines]
    commas = [len(line) - len(line.lstrip(",;")) for line in lines]
    drawing = _Drawing(
        [(" " * n + line[n:]).expandtabs(_TAB_WIDTH) for n, line in zip(commas, lines, strict=True)]
    )
    marks = str.maketrans(dict.fromkeys(GAPS.replace("0", ""), ".") | dict.fromkeys(drawing.squares, "#"))
    sections: list[list[Row]] = [[]]
    for index, line in enumerate(drawing.lines):
        row = drawing.row_in(index) if line else ""
        leave_out(index + 1, line.replace(row, "", 1))
        if row:
            sections[-1].append(Row(index + 1, _with_slashes(row).translate(marks)))
        elif line:
            sections.append([])
    sections = list(map(without_margins, sections))
    for section in sections:
        if len({commas[row.line - 1] for row in section}) > 1:
            doubt("a comma or semicolon in front of a row is read as a gap.")
        if not any("/" in row.text for row in section):
            require_one_column(section)
    return boards_of(sections, _cells)


def _with_slashes(text: str) -> str:
    """Without a frame of pipes, and with a bare slash between the rows."""
    inner = re.sub(r"^ *+[/|]|[/|]$", "", text)
    padded = len(re.findall(r"[/|]", inner)) == len(re.findall(r"(?<= )[/|](?= )", inner))
    return re.sub(r" ?[/|] ?" if padded else r"\|", "/", inner)


def _cells(rows: Picture) -> Picture:
    """Each row with one character to a cell. Where no two marks touch, the spaces part the cells."""
    if any(re.search(r"\S\S", row) for row in rows):
        if any(re.search(r"\S \S", row) and re.search("[.0]", row) for row in rows):
            raise InputError(
                "a row has spaces among its marks, which could be gaps or mean nothing. "
                "Put a space between all marks of the board, or between none."
            )
        return rows
    columns = {x for row in rows for x, mark in enumerate(row) if mark != " "}
    left = min(columns)
    pitch = math.gcd(*(x - left for x in columns))
    if pitch > 1:
        return [row[left::pitch] for row in rows]
    return [row.replace(" ", "") for row in rows] if re.search("[.0]", "".join(rows)) else rows


def _squares_of(lines: list[str]) -> str:
    """The usual marks, unless hardly a line has those and more lines are drawn with one rare mark."""
    rows = {}
    for squares in (SQUARES, *RARE_SQUARES):
        start = re.compile(rf"[{re.escape(squares + GAPS)}/| ]++$| *+[{re.escape(squares + GAPS)}]{{2,}}+ ")
        starts = filter(None, map(start.match, lines))
        rows[squares] = sum(any(mark in row[0] for mark in squares) for row in starts)
    likeliest = max(rows, key=lambda squares: rows[squares])
    return likeliest if rows[likeliest] > max(rows[SQUARES], 1) or not rows[SQUARES] else SQUARES


class _Drawing:
    """A line of nothing but marks is plain. The plain rows beside any other line decide what that is."""

    def __init__(self, lines: list[str]) -> None:
        self.lines, self.squares = lines, _squares_of(lines)
        self.allowed = frozenset(self.squares + GAPS + " /|")
        start = re.compile(rf" *+(?:[{re.escape(self.squares + GAPS)}/|]++(?: ++|$))++")
        self.starts = [found[0] if (found := start.match(line)) else "" for line in lines]
        self.plain = [
            line if self.allowed.issuperset(line) and self._squares_in(line) else "" for line in lines
        ]
        rows = [row for row in self.plain if not re.fullmatch(r" *#+ ?\d+", row)]
        if re.search(r"[^01.\s]", "".join(rows)):
            rows = [row for row in rows if not is_number(row)]
        self.rows_with = Counter(mark for row in rows for mark in set(row.lower()))
        # In a double-spaced drawing, a line that touches no row may well be one.
        self.is_compact = any(map(all, pairwise(self.plain))) or "/" in "".join(self.plain)
        begun = Counter(mark for start in self.starts for mark in self._squares_in(start))
        self.ours = self._squares_in("".join(rows)) or {
            mark for mark in begun if begun[mark] == max(begun.values())
        }

    def _squares_in(self, text: str) -> set[str]:
        return {mark.lower() for mark in self.squares if mark in text}

    def row_in(self, index: int) -> str:
        """The row that a line holds, or nothing if it is a title, a remark or a rule."""
        line, start = self.lines[index], self.starts[index]
        above = [*takewhile(bool, reversed(self.plain[max(index - _NEARBY, 0) : index]))]
        below = [*takewhile(bool, self.plain[index + 1 : index + 1 + _NEARBY])]
        # Rows that spell out their gaps have one width, and a line that misfits is none of them.
        widths = {len(row) for row in above + below}
        width = widths.pop() if len(widths) == 1 and set(GAPS) & set("".join(above + below)) else None
        if self.plain[index]:
            return "" if self._is_decoration(index, above, below, width) else line
        if self.allowed.issuperset(line) and not re.fullmatch(r"-{3,}|_{3,}|(?:- )+-", line.strip()):
            return line
        if _RULE.fullmatch(line.strip()):
            is_gaps = above and below and self.rows_with[line.strip()[0]] and self.allowed.issuperset(line)
            if is_gaps and width != len(line):
                raise self._unclear(index)
            return line if is_gaps else ""
        if self._squares_in(start) and is_words(line[len(start) :]):
            return self._remarked_row(index, above, below, width)
        _, colon, end = line.rpartition(":")
        if colon and "/" in end and self.allowed.issuperset(end) and re.search("[#xX■]", end):
            return end.strip()
        words = re.split(r"[\s:,;()\[\]']+", line)[1:] if above or below or not self.is_compact else []
        runs = [word for word in words if len(word) > 1] if is_words(line) else []
        runs += [end] if colon else []
        if any(self.allowed.issuperset(run) and self._squares_in(run) & self.ours - {"1"} for run in runs):
            raise self._unclear(index)
        is_a_slip = (above or below or not self.is_compact) and self.rows_with["1"] and line.strip().isdigit()
        stands_apart = not (above or below or self._squares_in(line)) and self.is_compact
        if (
            is_words(line)
            or is_words(line[len(start) :])
            or stands_apart
            or (is_number(line) and not is_a_slip)
        ):
            return ""
        column, mark = next((n, mark) for n, mark in enumerate(line, 1) if mark not in self.allowed)
        raise InputError(f"line {index + 1}, column {column}: {mark!r} is neither a square nor a gap. {HOW}")

    def _is_decoration(self, index: int, above: list[str], below: list[str], width: int | None) -> bool:
        """Whether a plain line is a board's number or a title's underline."""
        line, beside = self.lines[index].strip(), above + below
        misfits = width not in (None, len(self.lines[index]))
        if is_number(line):
            is_ordinal = line.endswith(".") and self.rows_with["0"] and self.rows_with["."] == 1
            if not self.rows_with["1"] or line.startswith("#") or is_ordinal:
                return True
        near = (n for n in (index - 1, index + 1) if 0 <= n < len(self.lines))
        titles = [self.lines[n] for n in near if is_words(self.lines[n]) and self.starts[n].strip() in "#"]
        is_underline = titles and re.fullmatch("##+", line)
        is_widest = all(len(row.strip()) < len(line) for row in beside)
        are_spaced = not re.search(r"\S\S", "\n".join(beside)) and any(" " in row.strip() for row in beside)
        has_other_marks = sum(self.rows_with[mark] for mark in "x■1") > 1
        if is_underline and (has_other_marks or are_spaced or (misfits and is_widest)):
            return True
        is_odd_one = all(self.rows_with[mark] == 1 for mark in self._squares_in(line)) and len(beside) > 1
        if (
            (is_underline and is_widest and len(line) in map(len, titles))
            or (is_odd_one and not set(GAPS) & set(line) and len(self._squares_in("".join(beside))) == 1)
            or (misfits and not above and (line == "X" or is_number(line)))
        ):
            raise self._unclear(index)
        return False

    def _remarked_row(self, index: int, above: list[str], below: list[str], width: int | None) -> str:
        """The marks in front of some words, unless they are a heading's #, a list's number or a legend."""
        start = self.starts[index]
        row, rest = start.rstrip(), self.lines[index][len(start) :]
        *marks, last = start.split()
        if marks and last in ("#", "-", "--", "//", "|"):  # this may begin the remark, as in `xx. # far row`
            is_foreign = not self.rows_with[last[0]] and last[0] not in "".join(marks)
            shorter = row[: -len(last)].rstrip()
            is_open = start.endswith(" # ") and len(row) != width  # a square or a comment: the width decides
            if is_foreign or max(map(len, marks)) > 1 or (is_open and len(shorter) == width):
                row = shorter
            elif is_open:
                raise self._unclear(index)
        is_heading = re.fullmatch(r"#+|[\d.]+", row.strip())
        is_other = self._squares_in(row) - self.ours and re.fullmatch(r"#+|[\d.]+|.", row.split()[0])
        is_banner = row.strip() == "#" and rest.endswith(" #")
        if is_other or is_banner or rest.startswith(("=", ":")) or not self._squares_in(row):
            return ""
        set_off, fits = len(start) - len(row) > 1 or rest.startswith(_REMARK_SIGNS), len(row) == width
        if set_off and (not is_heading or above or len(row) in map(len, below) or not self.rows_with):
            return row
        if (not is_heading and len(row.strip()) > 1) or (fits and above and below):
            return row
        is_sentence = len(row.strip()) == 1 or not rest[0].islower()
        is_title = (width and is_sentence) or (row == "#" and not above and not rest[0].islower())
        if set_off or fits or not (is_title or (not (above or below) and self.is_compact)):
            raise self._unclear(index)
        return ""

    def _unclear(self, index: int) -> InputError:
        return InputError(
            f"line {index + 1}: {quoted(self.lines[index])} could hold a row of the board, or be a title, a "
            "number or a rule. Put a row on a line of its own, as wide as the others. Remove all else."
        )
