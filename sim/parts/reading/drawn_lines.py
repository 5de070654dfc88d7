"""Telling the rows of a drawing from the titles, rules and remarks around them."""

import re
from collections import Counter

from sim.parts.reading.marks import GAPS, HOW, RARE_SQUARES, SQUARES, is_number, is_words, quoted
from sim.support.errors import InputError

_RULE = re.compile(r"[-=~*+_`—|\u2500-\u257f ]+")
_REMARK_SIGNS = ("<", "←", "(", "//", "#", "--")
_NEARBY = 9  # lines; looking no further keeps the time linear in the size of the file


class DrawnLines:
    """A line of nothing but marks is plain. What the plain rows look like decides what any other line is.

    A row `fits` if it is as wide as plain rows that spell out their gaps. A remark is `set_off` by several
    spaces or by a sign such as an arrow.
    """

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.squares = _squares_of(lines)
        self.allowed = frozenset(self.squares + GAPS + " /|")
        self.row_start = re.compile(rf" *+(?:[{re.escape(self.squares + GAPS)}/|]++(?: ++|$))++")
        self.plain = [self.allowed.issuperset(line) and bool(self._squares_in(line)) for line in lines]
        self.has_plain_rows = any(self.plain)
        rows = [line for line, plain in zip(lines, self.plain, strict=True) if plain]
        rows = [row for row in rows if not re.fullmatch(r"#+ ?\d+", row.strip())]
        if re.search(r"[^01.\s]", "".join(rows)):
            rows = [row for row in rows if not is_number(row)]
        self.rows_with = Counter(mark for row in rows for mark in set(row.lower()))
        self.remarked = Counter(mark for line in lines for mark in self._squares_in(self._start(line)))

    def _squares_in(self, text: str) -> set[str]:
        return {mark.lower() for mark in self.squares if mark in text}

    def _start(self, line: str) -> str:
        start = self.row_start.match(line)
        return start[0] if start else ""

    def row_in(self, index: int) -> str | None:
        """The row that a line holds, or None for a title, a remark or a rule. Any doubt is an error."""
        line = self.lines[index]
        if self.plain[index]:
            return None if self._is_decoration(index) else line
        if self.allowed.issuperset(line):
            return self._gaps_or_rule(index)
        if _RULE.fullmatch(line.strip()):
            return None
        start = self._start(line)
        if self._squares_in(start) and is_words(line[len(start) :]) and self._is_remarked_row(index, start):
            row = self._without_remark_sign(start)
            return self._up_to_a_comment(index, row) if start.endswith(" # ") and row.endswith("#") else row
        _, colon, drawing = line.rpartition(":")
        if colon and "/" in drawing and self.allowed.issuperset(drawing) and re.search("[#xX■]", drawing):
            return drawing.strip()
        if self._is_title(index, line[len(start) :]):
            return None
        column, mark = next((n, mark) for n, mark in enumerate(line, 1) if mark not in self.allowed)
        raise InputError(f"line {index + 1}, column {column}: {mark!r} is neither a square nor a gap. {HOW}")

    def _neighbours(self, index: int, step: int) -> list[str]:
        """The next few plain rows that follow on from a line without a break, upward or downward."""
        rows = []
        for near in range(index + step, index + _NEARBY * step, step):
            if not (0 <= near < len(self.lines) and self.plain[near]):
                break
            rows.append(self.lines[near])
        return rows

    def _full_width(self, index: int) -> int | None:
        """The width of the rows beside a line, if they spell out their gaps and so all have the same."""
        rows = self._neighbours(index, -1) + self._neighbours(index, 1)
        widths = {len(row) for row in rows}
        has_gaps = any(gap in row for row in rows for gap in GAPS)
        return widths.pop() if len(widths) == 1 and has_gaps else None

    def _is_decoration(self, index: int) -> bool:
        """Whether a line of nothing but marks is a number or an underline."""
        line = self.lines[index].strip()
        width = self._full_width(index)
        misfit = width is not None and width != len(self.lines[index])
        at_the_top = not self._neighbours(index, -1)
        if is_number(line):
            if not self.rows_with["1"] or line.startswith("#"):
                return True
            if line.endswith(".") and self.rows_with["0"] and self.rows_with["."] == 1:
                return True
            if at_the_top and misfit:
                raise self._doubt(index, "a number")
        beside = self._neighbours(index, -1) + self._neighbours(index, 1)
        if set(line) == {"#"} and len(line) > 1 and self._is_underline(index, beside, misfit):
            return True
        is_odd_one = all(self.rows_with[mark] == 1 for mark in self._squares_in(line)) and len(beside) > 1
        has_gaps = any(gap in line for gap in GAPS)
        if is_odd_one and not has_gaps and len(self._squares_in("".join(beside))) == 1:
            raise self._doubt(index, "a title or an underline")
        if line == "X" and at_the_top and misfit:
            raise self._doubt(index, "a title")
        return False

    def _is_underline(self, index: int, beside: list[str], misfit: bool) -> bool:
        line = self.lines[index].strip()
        near = [self.lines[n].strip() for n in (index - 1, index + 1) if 0 <= n < len(self.lines)]
        titles = [text for text in near if is_words(text) and self._start(text).strip() in ("", "#")]
        has_other_marks = self.rows_with["x"] + self.rows_with["■"] + self.rows_with["1"] > 1
        is_widest = all(len(row.strip()) < len(line) for row in beside)
        are_spaced = not re.search(r"\S\S", "\n".join(beside)) and any(" " in row.strip() for row in beside)
        if titles and (has_other_marks or are_spaced or (misfit and is_widest)):
            return True
        if is_widest and any(len(title) == len(line) for title in titles):
            raise self._doubt(index, "an underline")
        return False

    def _gaps_or_rule(self, index: int) -> str | None:
        line = self.lines[index]
        is_rule = re.fullmatch(r"-{3,}|_{3,}|(?:- )+-", line.strip()) is not None
        if not is_rule:
            return line
        between_rows = self._neighbours(index, -1) and self._neighbours(index, 1)
        if not (between_rows and self.rows_with[line.strip()[0]]):
            return None
        if self._full_width(index) != len(line):
            raise self._doubt(index, "a line between two boards")
        return line

    def _is_remarked_row(self, index: int, start: str) -> bool:
        """Whether the marks in front of some words are a row, and not a heading's # or a list's number."""
        row, rest = self._without_remark_sign(start), self.lines[index][len(start) :]
        marks = self._squares_in(row)
        if self.has_plain_rows:
            is_ours = all(self.rows_with[mark] for mark in marks)
        else:
            is_ours = all(self.remarked[mark] == max(self.remarked.values()) for mark in marks)
        heading_like = re.fullmatch(r"#+|[\d.]+", row.strip()) is not None
        is_banner = row.strip() == "#" and rest.endswith(" #")
        is_legend = rest.startswith(("=", ":"))
        if is_banner or is_legend or not marks:
            return False
        if not is_ours and re.fullmatch(r"#+|[\d.]+|.", row.split()[0]):
            return False
        above, below = self._neighbours(index, -1), self._neighbours(index, 1)
        set_off = len(start) - len(row) > 1 or rest.startswith(_REMARK_SIGNS)
        width = self._full_width(index)
        fits = len(row) == width
        if not heading_like and (set_off or len(row.strip()) > 1):
            return True
        as_wide = any(len(row) == len(other) for other in below)
        if set_off and (above or as_wide or not self.has_plain_rows):
            return True
        if fits and above and below:
            return True
        sentence_like = not set_off and not fits
        is_heading = len(row.strip()) == 1 or not rest[0].islower()
        if sentence_like and ((width is not None and is_heading) or self._stands_apart(index)):
            return False
        if sentence_like and row == "#" and not above and not rest[0].islower():
            return False
        raise self._doubt(index, "a title or a remark")

    def _without_remark_sign(self, start: str) -> str:
        """`xx.  # far row` and `xx. - far row` have a mark that belongs to the remark."""
        *row, last = start.split()
        is_spaced = all(len(word) == 1 for word in row)
        is_foreign = not self.rows_with[last[0]] and last[0] not in "".join(row)
        if row and last in ("#", "-", "--", "//", "|") and (is_foreign or not is_spaced):
            return start.rstrip()[: -len(last)].rstrip()
        return start.rstrip()

    def _up_to_a_comment(self, index: int, row: str) -> str:
        """In `# . # far row`, the last # is a square or begins a comment. The other rows' width decides."""
        before = row[:-1].rstrip()
        if not before or row != self._start(self.lines[index]).rstrip():
            return row
        for reading in (row, before):
            if len(reading) == self._full_width(index):
                return reading
        raise self._doubt(index, "a shorter row with a # comment")

    def _stands_apart(self, index: int) -> bool:
        """Whether a line touches no row, in a drawing that is not double-spaced."""
        if self._neighbours(index, -1) or self._neighbours(index, 1):
            return False
        near = range(max(index - _NEARBY, 0), min(index + _NEARBY, len(self.lines)))
        return any(self.plain[n] and (self._neighbours(n, 1) or "/" in self.lines[n]) for n in near)

    def _is_title(self, index: int, rest: str) -> bool:
        line = self.lines[index]
        if is_number(line):
            return not (self.rows_with["1"] and line.strip().isdigit()) or self._stands_apart(index)
        ours = "".join(mark for mark in self.squares if mark != "1" and self.rows_with[mark.lower()])
        for word in re.split(r"[\s:,;()\[\]']+", rest):
            is_run = len(word) > 1 and self.allowed.issuperset(word) and any(mark in word for mark in ours)
            if (
                is_run
                and is_words(line)
                and not (line.lstrip().startswith(word) or self._stands_apart(index))
            ):
                raise self._doubt(index, "a title or a remark")
        label, colon, end = line.rpartition(":")
        ends_in_a_row = colon and self.allowed.issuperset(end) and any(mark in end for mark in ours)
        if ends_in_a_row and is_words(label):
            raise self._doubt(index, "a title or a remark")
        return is_words(line) or is_words(rest) or (self._stands_apart(index) and not self._squares_in(line))

    def _doubt(self, index: int, other: str) -> InputError:
        return InputError(
            f"line {index + 1}: {quoted(self.lines[index])} could hold a row of the board, or be {other}. "
            "If it is a row, leave only its marks on the line, as many as the others have. If not, remove it."
        )


def _squares_of(lines: list[str]) -> str:
    """The usual marks, unless hardly a line has those and more lines are drawn with one rare mark."""
    rows = {}
    for squares in (SQUARES, *RARE_SQUARES):
        start = re.compile(rf"[{re.escape(squares + GAPS)}/| ]++$| *+[{re.escape(squares + GAPS)}]{{2,}}+ ")
        starts = filter(None, map(start.match, lines))
        rows[squares] = sum(any(mark in row[0] for mark in squares) for row in starts)
    likeliest = max(rows, key=lambda squares: rows[squares])
    return likeliest if rows[likeliest] > max(rows[SQUARES], 1) or not rows[SQUARES] else SQUARES
