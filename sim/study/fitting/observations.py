"""Reading the rounds that people have played: a sheet as they keep it, or a saved game."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sim.game.box import Box
from sim.game.decks import deck, find_puzzle
from sim.game.puzzles import Puzzle, level_of
from sim.game.saved import load_game
from sim.game.setup import LONGEST_SECONDS
from sim.parts.board import Board
from sim.parts.editions import Edition, Level
from sim.parts.pieces import checked_name
from sim.support import limits
from sim.support.errors import InputError, InputWarning, located
from sim.support.files import exists, read_bytes
from sim.support.numbers import read_lengths, real_number, require_between
from sim.support.spreadsheets import Cells, read_spreadsheet

_MOST_BYTES = 50_000_000
_HEADING_WITHIN = 50  # rows from the top
_LEANING = 2.0  # cubes that a height may lie above the bound for level pieces, since pieces can lean
_HEADINGS = {
    "player": ("player", "name", "who", "spieler", "builder"),
    "level": ("level", "stufe"),
    "board": ("board", "board id", "tafel"),
    "edition": ("edition",),
    "base_ok": ("base ok", "base", "base correct", "correct base", "base right", "basis ok"),
    "collapsed": ("collapsed", "fell", "fall", "collapse", "something fell", "eingestürzt"),
    "hourglass": ("hourglass", "hourglass s"),
    "friction": ("friction",),
}
_HEIGHT = re.compile(r"(?:tower |turm)?(?:height|höhe)(?: (?:in )?(cm|mm|m|in|inch|inches|cubes?|würfel))?")
_UNITS = {"inch": "in", "inches": "in", "würfel": "cubes", None: "cubes"}
_TICKS = {"x", "✓", "✔", "☑"}
_YES = {"yes", "y", "true", "t", "1", "1.0", "ok", "ja", "j", "wahr"} | _TICKS
_NO = {"no", "n", "false", "f", "0", "0.0", "nein", "falsch", "✗", "✘", "☐"}
_BLANK = {"", "–", "—", "?", "na", "n/a", "nan", "none", "null"}
_SUMS = {"total", "totals", "sum", "mean", "average", "avg", "summe", "mittelwert"}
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
        for one in _of_game(path) if is_game else _of_sheet(path, usual):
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


def _of_sheet(path: Path, usual: Terms) -> list[Observation]:
    with located(path):
        sheet = _Sheet(_parted(read_spreadsheet(path, _MOST_BYTES)), usual, path.stem)
        found = sheet.observations()
    for doubt in sheet.doubts:
        warnings.warn(f"{path}: {doubt}", InputWarning, stacklevel=2)
    return found


def _parted(rows: list[Cells]) -> list[Cells]:
    """Columns may be parted by spaces alone, which no reader of CSV can know."""
    if any(map(_columns, rows[:_HEADING_WITHIN])):
        return rows
    return [re.findall(r"\S+(?: (?:\(\w+\)|[cm]m\b))?", ",".join(row)) for row in rows]


def _plain(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", heading.casefold()))


def _columns(row: Cells) -> dict[str, int]:
    """Where each column that we know is, if this row is the headings."""
    plain = [_plain(cell) for cell in row]
    heights = [place for place, heading in enumerate(plain) if _HEIGHT.fullmatch(heading)]
    if not heights:
        return {}
    columns = {"height": heights[0]}
    for name, headings in _HEADINGS.items():
        present = [heading for heading in headings if heading in plain]
        if present:
            columns[name] = plain.index(present[0])
    return columns


class _Sheet:
    def __init__(self, rows: Sequence[Cells], usual: Terms, owner: str) -> None:
        self._usual = usual
        self._player = owner[: limits.NAME_LETTERS]
        self._boards: dict[tuple[str, str], Puzzle | None] = {}
        self.doubts: dict[str, None] = {}
        # A title may be the word "Height" too, so the row with the most headings is taken.
        ranked = [(len(_columns(row)), number) for number, row in enumerate(rows[:_HEADING_WITHIN])]
        known, top = max(ranked, key=lambda pair: (pair[0], -pair[1]), default=(0, 0))
        if not known:
            raise InputError(
                "no column is headed `height`. Write that above the heights, or `height_cm` for centimetres."
            )
        self._headings = rows[top]
        self._columns = _columns(rows[top])
        if sum(1 for heading in rows[top] if _HEIGHT.fullmatch(_plain(heading))) > 1:
            raise InputError("two columns are headed `height`. Keep one, with a row for each round.")
        self._rows = [(n, row) for n, row in enumerate(rows[top + 1 :], top + 2) if any(row)]
        self._blank_means = {name: self._meaning_of_blank(name) for name in ("base_ok", "collapsed")}

    def observations(self) -> list[Observation]:
        found = []
        for number, row in self._rows:
            with located(f"row {number}"):
                one = self._observation(number, row)
            if one is not None:
                found.append(one)
        if not found:
            raise InputError("there is no height below the headings. Write one round in each row.")
        return found

    def _cell(self, row: Cells, name: str) -> str:
        place = self._columns.get(name, len(row))
        text = row[place] if place < len(row) else ""
        is_a_rule = re.fullmatch(r":?-+:?", text) is not None  # as under the headings in Markdown
        return "" if is_a_rule or text.casefold() in _BLANK else text

    def _doubt(self, text: str) -> None:
        self.doubts[text] = None

    def _observation(self, number: int, row: Cells) -> Observation | None:
        if _HEIGHT.fullmatch(_plain(self._cell(row, "height"))):  # the headings again, on a second page
            if row != self._headings:
                raise InputError("these headings differ from the first. Put each sheet in a file of its own.")
            return None
        if _plain(next(filter(None, row))) in _SUMS:
            self._doubt(f"row {number} sums up the others, and is left out.")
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
        if not noted and not said_wrong:
            if self._cell(row, "base_ok") or self._cell(row, "collapsed"):
                self._doubt(f"row {number} has no height, and is left out.")
            return None
        if self._cell(row, "player"):
            # A run's own CSV puts an apostrophe before a name that looks like a formula.
            self._player = checked_name(re.sub(r"^'(?=\s*[-=+@])", "", self._cell(row, "player")))
        elif "player" in self._columns:
            self._doubt("a row without a player is taken to be of the player above it.")
        height = self._height(noted) if noted else None
        answers = self._answer(row, "base_ok"), self._answer(row, "collapsed")
        return Observation(self._player, self._terms(row), height, *answers)

    def _height(self, text: str) -> float:
        heading = _HEIGHT.fullmatch(_plain(self._headings[self._columns["height"]]))
        assert heading is not None
        has_unit = text[-1].isalpha() and text[0].isdigit()
        if not has_unit:
            text = f"{real_number('a height', text):f} {_UNITS.get(heading[1], heading[1])}"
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
        noted = {self._cell(row, name).casefold() for _, row in self._rows if not _columns(row)} - {""}
        if noted and noted <= (_YES if name == "collapsed" else _TICKS):
            return False
        if noted and noted <= _NO and name == "base_ok":
            return True
        return None

    def _answer(self, row: Cells, name: str) -> bool | None:
        text = self._cell(row, name).casefold()
        if text in _YES | _NO:
            return text in _YES
        if text:
            raise InputError(f"{name} is yes or no, not {text[:40]!r}. Change it, or leave it empty.")
        meaning = self._blank_means[name]
        if meaning is not None:
            self._doubt(f"an empty cell under {name} is taken as {'yes' if meaning else 'no'}.")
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
            self._doubt(
                "some boards are neither an id nor a drawing, so any of their level stand in for them."
            )
            return None
        return found


def towers_edition(name: str) -> str:
    edition = Edition.of(name)
    if edition.flat:
        raise InputError("Mini has no towers to measure. Use the edition junior or adult.")
    return edition.name
