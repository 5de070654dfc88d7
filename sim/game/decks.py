"""The shipped decks, and finding the board that a user names. docs/puzzles.md describes the format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.errors import InputError, located, suggest
from sim.parts.files import exists, read_text, shipped
from sim.parts.scene import Scene
from sim.parts.scene_file import PieceRow, read_rows, write_rows
from sim.parts.toml_io import read_table

VERSION = 1
Level = int | str
LEVELS: dict[str, tuple[Level, ...]] = {"junior": (1, 2, 3, 4), "adult": (1, 2, 3, 4), "mini": ("A", "B")}

_EDITION_OF = {name[0]: name for name in LEVELS}
_ID = re.compile(r"([jam])[ _-]?(\d|[ab])[ _-]?(\d{1,3})", re.IGNORECASE | re.ASCII)
_ID_FORMS = "Ids look like J1-07 (junior), A3-12 (adult) and MB-30 (mini); `ubongo boards` lists them."


@dataclass(frozen=True)
class Puzzle:
    """One side of a board or card. A user's own drawing has only `board`. Heights are in cubes.

    Two puzzles of a deck with the same `card` are the two sides of one board. `tower` is the best known
    tower in building order (in Mini, a solution), whose first `base_pieces` pieces form the base.
    """

    board: Board
    edition: str = "junior"
    id: str | None = None
    level: Level | None = None
    card: int | None = None
    difficulty: float | None = None
    best_height: float | None = None
    upper_bound: float | None = None
    base_pieces: int = 0
    rows: tuple[PieceRow, ...] = field(default=(), compare=False, repr=False)

    @property
    def tower(self) -> Scene | None:
        if not self.rows:
            return None
        edition = Edition.of(self.edition)
        return Scene.on(self.board, edition, read_rows(list(self.rows), edition.pieces))


class _PuzzleRow(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    id: str | None = None
    level: int | str
    card: int | None = None
    board: str
    difficulty: float
    best_height: float
    upper_bound: float
    base_pieces: int
    tower: tuple[PieceRow, ...]


class _DeckFile(msgspec.Struct, forbid_unknown_fields=True):
    edition: str
    seed: int
    puzzle: list[_PuzzleRow]


def puzzle_id(edition: str, level: Level, number: int) -> str:
    return f"{edition[0]}{level}-{number:02}".upper()


def level_of(edition: str, text: Level) -> Level:
    """The level of an edition that a user means by `text`, such as "2" or "b"."""
    levels = LEVELS[Edition.of(edition).name]
    for level in levels:
        if str(level) == str(text).strip().upper():
            return level
    raise InputError(f"{edition} has no level {str(text)[:20]!r}. Use one of: {', '.join(map(str, levels))}.")


def deck(edition: str | Edition = "junior", level: Level | None = None) -> tuple[Puzzle, ...]:
    """The shipped puzzles of an edition in the order of their ids, or only those of one level."""
    name = Edition.of(edition).name
    wanted = None if level is None else level_of(name, level)
    return tuple(puzzle for puzzle in _shipped_deck(name) if wanted in (None, puzzle.level))


@cache
def _shipped_deck(name: str) -> tuple[Puzzle, ...]:
    path = shipped("assets", "decks", f"{name}.toml")
    with located(path):
        return parse_deck(read_text(path))


def parse_deck(text: str) -> tuple[Puzzle, ...]:
    file = read_table(text, _DeckFile, VERSION)
    edition, puzzles = Edition.of(file.edition).name, []
    for number, row in enumerate(file.puzzle, 1):
        fields = msgspec.structs.asdict(row)
        with located(f"puzzle {number}"):
            board, rows = Board.parse(fields.pop("board")), fields.pop("tower")
            fields["level"] = level_of(edition, row.level)
        puzzles.append(Puzzle(board, edition, rows=rows, **fields))
    return tuple(puzzles)


def tower_rows(tower: Scene) -> tuple[PieceRow, ...]:
    """A tower in the form in which `Puzzle.rows` holds it."""
    rows = write_rows(tower.pieces, Edition.of(tower.edition.name).pieces)
    return tuple(PieceRow(**row) for row in rows)


def deck_text(edition: str, seed: int, puzzles: Iterable[Puzzle]) -> str:
    """TOML for `parse_deck`, with one line to a piece."""

    def pairs(table: dict[str, Any]) -> list[str]:
        # JSON's strings, numbers and lists are TOML's too.
        given = {key: value for key, value in table.items() if value is not None}
        return [f"{key} = {msgspec.json.encode(value).decode()}" for key, value in given.items()]

    lines = ["# Made by `ubongo generate`."]
    lines += pairs({"version": VERSION, "edition": edition, "seed": seed})
    for puzzle in puzzles:
        table = {key: getattr(puzzle, key) for key in _PuzzleRow.__struct_fields__ if key != "tower"}
        lines += ["", "[[puzzle]]", *pairs(table | {"board": str(puzzle.board)}), "tower = ["]
        lines += [f"  {{ {', '.join(pairs(msgspec.to_builtins(row)))} }}," for row in puzzle.rows]
        lines.append("]")
    return "\n".join(lines) + "\n"


def find_puzzle(text: str | Path) -> Puzzle:
    """The puzzle that a user means: a shipped id in any letter case, else a file, else a drawing."""
    typed = str(text)
    if like_id := _ID.fullmatch(typed.strip()):
        name = _EDITION_OF[like_id[1].lower()]
        by_id = {str(puzzle.id): puzzle for puzzle in deck(name)}
        if found := by_id.get(puzzle_id(name, like_id[2], int(like_id[3]))):
            return found
        if not exists(typed):
            raise InputError(f"{typed}: no shipped board has this id. {suggest(typed, by_id)} {_ID_FORMS}")
    is_folder = exists(typed) and Path(typed).is_dir()
    if exists(typed) and not is_folder:
        return Puzzle(Board.load(typed))
    try:
        with located(f"the board {typed[:40]!r}{'...' if len(typed) > 40 else ''}"):
            return Puzzle(Board.parse(typed))
    except InputError:
        # "." and "x" may be folders as well as drawings, so the drawing has had the first say.
        if "\n" in typed or len(typed) > 500 or not re.search(r"[^\W\d_xX]{2}|^[^\W\d_xX].?\d", typed):
            raise
        if is_folder:
            raise InputError(f"{typed}: this is a folder. Name a file in it.") from None
        raise InputError(
            f"{typed}: no such file or shipped board, and it is no drawing such as xxx/.x. "
            f"Check the name and the folder. {_ID_FORMS}"
        ) from None
