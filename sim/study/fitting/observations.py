"""Reading the rounds that people have played: a sheet as they keep it, or a saved game."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from pathlib import Path

from sim.game.box import Box
from sim.game.decks import deck, find_puzzle
from sim.game.puzzles import Puzzle, level_of
from sim.game.saved import load_game
from sim.game.setup import LONGEST_SECONDS
from sim.parts.board import Board
from sim.parts.editions import Edition, Level
from sim.parts.pieces import checked_name
from sim.study.fitting.headings import columns_of, is_idle, name_of, unit_in, unit_in_sentence, words_of
from sim.support import limits
from sim.support.doubts import doubt, quoted, reading
from sim.support.errors import InputError, located
from sim.support.files import exists, read_bytes
from sim.support.numbers import read_lengths, real_number, require_between
from sim.support.spreadsheets import Cells, read_spreadsheet

_MOST_BYTES = 50_000_000
_HEADING_WITHIN = 50  # rows from the top
_LEANING = 2.0  # cubes that a height may lie above the bound for level pieces, since pieces can lean
_UNIT_AT_THE_END = re.compile(r"(?<![^\W\d])[^\W\d]++[.)\]]?$")
_TICKS = {"x", "✓", "✔", "☑"}
_YES = {"yes", "y", "true", "t", "1", "1.0", "ok", "ja", "j", "wahr", "richtig", "correct"} | _TICKS
_NO = {"no", "n", "false", "f", "0", "0.0", "nein", "falsch", "wrong", "✗", "✘", "☐"}
_BLANK = {"", "–", "—", "?", "na", "n/a", "nan", "none", "null"}
_SUMS = {"total", "totals", "sum", "mean", "average", "avg", "summe", "mittelwert", "durchschnitt", "gesamt"}
_EDITIONS = {"child": "junior", "kid": "junior", "kind": "junior", "family": "adult"}


@dataclass(frozen=True)
class Terms:
    """What a round was played with. Without a `puzzle` or a `level`, any of the box's boards."""

    box: Box
    edition: str
    level: Level | None
    hourglass: float
    friction: float
    puzzle: Puzzle | None = None


@dataclass(frozen=True)
class Observation:
    """One round. `height` is in cubes, and only a wrong base may lack it. None is "not noted"."""

    player: str
    terms: Terms
    height: float | None
    base_ok: bool | None
    collapsed: bool | None


def read_observations(paths: Iterable[Path], usual: Terms) -> dict[str, list[Observation]]:
    """The rounds of each player in all the files. `usual` holds for whatever a sheet does not say."""
    spellings: dict[str, str] = {}
    players: dict[str, list[Observation]] = {}
    for path in paths:
        with located(path):
            is_game = read_bytes(path, _MOST_BYTES).lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{")
        for one in _of_game(path) if is_game else _of_sheets(path, usual):
            name = spellings.setdefault(" ".join(one.player.casefold().split()), one.player)
            players.setdefault(name, []).append(replace(one, player=name))
    return players


def _of_game(path: Path) -> list[Observation]:
    """The people's rounds; in a game with none, the simulated players'. A game does not note falls."""
    game = load_game(path)
    setup = game.setup
    if setup.flat:
        raise InputError(f"{path}: Mini has no towers to measure. Name a game of Junior or Family.")
    people = [seat for seat in game.seats if setup.seats[seat].bot is None]
    found = []
    for places in game.finished_rounds:
        for seat in people or game.seats:
            place = places[seat]
            assert place.judgement is not None
            box, edition = setup.own_box, setup.edition_of(seat).name
            terms = Terms(box, edition, None, setup.hourglass_of(seat), box.friction, place.puzzle)
            base_ok = bool(place.judgement.base_ok)
            found.append(Observation(setup.seats[seat].name, terms, place.judgement.height, base_ok, None))
    if not found:
        raise InputError(f"{path}: this game has no finished round. Play on, and then try again.")
    return found


def _of_sheets(path: Path, usual: Terms) -> list[Observation]:
    """Every tab with heights is read. Once one has given rounds, a fault in another only leaves that out."""
    with reading(path):
        tabs = {tab: _parted(rows) for tab, rows in read_spreadsheet(path, _MOST_BYTES).items()}
        tops = {tab: [*chain(*rows[:_HEADING_WITHIN])] for tab, rows in tabs.items()}
        headed = [tab for tab, cells in tops.items() if "height" in map(name_of, cells)]
        headed = headed or [tab for tab, cells in tops.items() if columns_of(cells)]
        if not headed:
            raise InputError(
                "no column is headed `height`. Write that above the heights, or `height_cm` for centimetres."
            )
        found: list[Observation] = []
        for tab, rows in tabs.items():
            if tab not in headed:
                doubt("tabs with no column headed `height` are left out", quoted(tab))
                continue
            try:
                with reading(f"tab {tab!r}" if len(tabs) > 1 else None):
                    rounds = _Sheet(rows, usual, tab if len(headed) > 1 else path.stem, tab).observations()
            except InputError as error:
                if not found:
                    raise
                doubt(f"{error} This tab is left out.")
                continue
            found += rounds
            if len(headed) > 1:
                doubt("the rounds of several tabs are taken together", f"{len(rounds)} of {quoted(tab)}")
        if not found:
            raise InputError("there is no height below the headings. Write one round in each row.")
    return found


def _parted(rows: list[Cells]) -> list[Cells]:
    """Columns may be parted by spaces alone, which no reader of CSV can know."""
    if any(len(row) > 1 and columns_of(row) for row in rows[:_HEADING_WITHIN]):
        return rows
    spaced = [re.findall(r"\S+(?: (?:\(\w+\)|[cm]m\b))?", ",".join(row)) for row in rows]
    top = [row for row in spaced[:_HEADING_WITHIN] if re.search(r"\w", "".join(row))]
    for above, row in pairwise(top):
        columns = columns_of(above) if len(above) > 1 and len(row) > 1 else {}
        if len(columns) > 1 or (columns and "".join(row[columns["height"] :])[:1].isdigit()):
            return spaced
    return rows


class _Sheet:
    def __init__(self, rows: Sequence[Cells], usual: Terms, owner: str, tab: str) -> None:
        self._usual = usual
        self._player = owner[: limits.NAME_LETTERS]
        self._boards: dict[tuple[str, str], Puzzle | None] = {}
        top = _heading_row(rows[:_HEADING_WITHIN])
        self._headings, self._columns = rows[top], columns_of(rows[top])
        if [*map(name_of, self._headings)].count("height") > 1:
            raise InputError("two columns are headed `height`. Keep one, with a row for each round.")
        self._rows = [(n, row) for n, row in enumerate(rows[top + 1 :], top + 2) if any(row)]
        for number, row in enumerate(rows[:top], 1):
            if sum(map(bool, row)) > 1:
                _leave_out("above the headings", number, row)
        self._name_doubtful_columns()
        read = set(self._columns.values())
        remarks = [
            cell
            for _, row in self._rows
            for place, cell in enumerate(row)
            if place not in read or not self._cell(row, "height")[:1].isdigit()
        ]
        self._unit = self._usual_unit([tab, *chain(*rows[: top + 1]), *dict.fromkeys(remarks)])
        self._blank_means = {name: self._meaning_of_blank(name) for name in ("base_ok", "collapsed")}

    def observations(self) -> list[Observation]:
        found = []
        for number, row in self._rows:
            with located(f"row {number}"):
                one = self._observation(number, row)
            if one is not None:
                found.append(one)
        return found

    def _name_doubtful_columns(self) -> None:
        names = {place: name for name, place in self._columns.items()}
        for place in sorted({place for _, row in self._rows for place, cell in enumerate(row) if cell}):
            heading = "".join(self._headings[place : place + 1])
            if place in names and not name_of(heading):
                doubt(f"the column {quoted(heading)} is taken as {names[place]}.")
            elif place not in names and not is_idle(heading):
                doubt("these columns are not used", quoted(heading) if heading else f"number {place + 1}")
                if "player" not in self._columns:
                    doubt(f"no column is headed `player`, so all rounds count for {self._player!r}.")

    def _usual_unit(self, remarks: list[str]) -> tuple[str, str | None]:
        """The unit of a height that has none, and the text from which it is guessed, if it is."""
        stated = unit_in(self._headings[self._columns["height"]])
        if stated:
            return stated, None
        cells = (self._cell(row, name) for _, row in self._rows for name in ("height", "unit"))
        hints = chain(
            ((unit_in_sentence(text), text) for text in remarks), ((_own_unit(text), text) for text in cells)
        )
        return next(((unit, text) for unit, text in hints if unit), ("cubes", None))

    def _cell(self, row: Cells, name: str) -> str:
        place = self._columns.get(name, len(row))
        text = row[place] if place < len(row) else ""
        is_a_rule = re.fullmatch(r":?-+:?", text) is not None  # as under the headings in Markdown
        return "" if is_a_rule or text.casefold() in _BLANK else text

    def _observation(self, number: int, row: Cells) -> Observation | None:
        if name_of(self._cell(row, "height")) == "height":  # the headings again, on a second page
            if row != self._headings:
                raise InputError("these headings differ from the first. Put each sheet in a file of its own.")
            return None
        if " ".join(words_of(next(filter(None, row)))) in _SUMS:
            _leave_out("that sum up the others", number, row)
            return None
        if len(row) > len(self._headings) and re.fullmatch(r"\d+", self._cell(row, "height")):
            following = row[self._columns["height"] + 1]
            if following.isdigit() and any(row[len(self._headings) :]):
                raise InputError(
                    "there are more cells than headings, so a comma may be both a separator and a decimal "
                    "comma. Use decimal points, or save the file with semicolons."
                )
        noted = self._cell(row, "height")
        said_wrong = self._cell(row, "base_ok").casefold() in _NO
        is_a_remark = not re.search(r"\d", noted) and unit_in(noted)
        if is_a_remark or not (noted or said_wrong):
            if re.search(r"\w", "".join(row)):
                _leave_out("without a height", number, row)
            return None
        if self._cell(row, "player"):
            # A run's own CSV puts an apostrophe before a name that looks like a formula.
            self._player = checked_name(re.sub(r"^'(?=\s*[-=+@])", "", self._cell(row, "player")))
        elif "player" in self._columns:
            doubt("a row without a player is taken to be of the player above it, or else of the file.")
        height = self._height(noted, row) if noted else None
        answers = self._answer(row, "base_ok"), self._answer(row, "collapsed")
        return Observation(self._player, self._terms(row), height, *answers)

    def _height(self, text: str, row: Cells) -> float:
        unit = _own_unit(text) or unit_in(self._cell(row, "unit"))
        if unit is None:
            unit, source = self._unit
            if source is not None:
                doubt(f"heights without a unit are taken as {unit}, because of {quoted(source)}.")
        number = _UNIT_AT_THE_END.sub("", text) if _own_unit(text) else text
        text = f"{real_number('a height', number):f} {unit}"
        box = self._usual.box
        lengths = read_lengths(f"{text};", box.cube_mm)
        bound = sum(max(piece.shape.size) for piece in box.edition().pieces)
        if len(lengths) != 1 or lengths[0] < 0:
            raise InputError(f"{text[:40]!r} is not a height. Write one number, like 12 or 24 cm.")
        if lengths[0] > bound + _LEANING:
            raise InputError(
                f"no tower of these pieces is {lengths[0]:g} cubes high: they reach {bound}. "
                "If the heights are centimetres, head the column `height_cm`."
            )
        return lengths[0]

    def _meaning_of_blank(self, name: str) -> bool | None:
        """People often note only the exceptions, or tick a box and leave it empty otherwise."""
        noted = {self._cell(row, name).casefold() for _, row in self._rows if not columns_of(row)} - {""}
        if noted and noted <= (_YES if name == "collapsed" else _TICKS):
            return False
        if noted and noted <= _NO and name == "base_ok":
            return True
        return None

    def _answer(self, row: Cells, name: str) -> bool | None:
        text = self._cell(row, name).casefold()
        if text in _YES | _NO or (name == "collapsed" and text.isdigit()):  # the number of falls
            return text not in _NO
        if text:
            raise InputError(f"{name} is yes or no, not {text[:40]!r}. Change it, or leave it empty.")
        meaning = self._blank_means[name]
        if meaning is not None:
            doubt(f"an empty cell under {name} is taken as {'yes' if meaning else 'no'}.")
        return meaning

    def _terms(self, row: Cells) -> Terms:
        terms = self._usual
        named = self._cell(row, "edition").casefold()
        if named:
            terms = replace(terms, edition=towers_edition(_EDITIONS.get(named, named)))
        level = re.sub(r"(?i)^level\s*|[.,]0$", "", self._cell(row, "level"))
        if level:
            terms = replace(terms, level=level_of(terms.edition, level))
        if self._cell(row, "hourglass"):
            seconds = real_number("the hourglass", self._cell(row, "hourglass").removesuffix("s"))
            require_between("the hourglass in seconds", seconds, 1, LONGEST_SECONDS)
            terms = replace(terms, hourglass=seconds)
        if self._cell(row, "friction"):
            terms = replace(terms, friction=real_number("friction", self._cell(row, "friction")))
            require_between("friction", terms.friction, 0, limits.FRICTION)
        key = self._cell(row, "board"), terms.edition
        if key not in self._boards:
            self._boards[key] = self._puzzle(*key)
        puzzle = self._boards[key]
        if puzzle is not None and puzzle.id is not None and not named and not Edition.of(puzzle.edition).flat:
            terms = replace(terms, edition=puzzle.edition)
        return replace(terms, puzzle=puzzle)

    def _puzzle(self, text: str, edition: str) -> Puzzle | None:
        """By its id or its drawing. A number printed on a real board means nothing to us."""
        if not text:
            return None
        box = self._usual.box
        known = (*box.puzzles_of(edition), *deck(edition))
        if re.fullmatch(r"[#xX./]{2,}", text):
            board = Board.parse(text)
            return next((puzzle for puzzle in known if puzzle.board == board), Puzzle(board, edition))
        try:
            found = None if exists(text) else find_puzzle(text, box)
        except InputError:
            found = None
        if found is None or found.id is None:
            doubt("some boards are neither an id nor a drawing, so any of their level stand in for them.")
            return None
        return found


def _heading_row(rows: Sequence[Cells]) -> int:
    """A title may say "Height" too. The headings know the most columns, and no such row follows them."""
    known = [
        (len(columns), name_of(row[columns["height"]]) == "height", number)
        for number, row in enumerate(rows)
        if (columns := columns_of(row))
    ]
    best = max(known)[:2]
    first, *later = (number for *rank, number in known if tuple(rank) == best)
    return next((n for n in later[:1] if not any(map(any, rows[first + 1 : n]))), first)


def _own_unit(cell: str) -> str | None:
    end = _UNIT_AT_THE_END.search(cell)
    return unit_in(end[0]) if end else None


def _leave_out(why: str, number: int, row: Cells) -> None:
    doubt(f"rows {why} are left out", f"{number} ({quoted(' '.join(filter(None, row)))})")


def towers_edition(name: str) -> str:
    edition = Edition.of(name)
    if edition.flat:
        raise InputError("Mini has no towers to measure. Use the edition junior or adult.")
    return edition.name
