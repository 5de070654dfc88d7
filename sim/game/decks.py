"""The shipped decks, and finding the boards that a user names."""

import os
import re
from functools import cache
from pathlib import Path

from sim.game.box import Box, is_box_file
from sim.game.box_writing import deck_text as deck_text
from sim.game.puzzles import Puzzle as Puzzle
from sim.game.puzzles import level_of as level_of
from sim.game.puzzles import tower_rows as tower_rows
from sim.parts.board import Board
from sim.parts.editions import EDITION_NAMES, Edition
from sim.parts.editions import Level as Level
from sim.support.errors import InputError, located, suggest
from sim.support.files import exists, shipped

BoardName = str | os.PathLike[str] | Board | Puzzle

_EDITION_OF = {name[0]: name for name in EDITION_NAMES}
_ID = re.compile(r"([jam])[ _-]?(\d|[ab])[ _-]?(\d{1,3})", re.IGNORECASE | re.ASCII)
_ID_FORMS = "Ids look like J1-07 (junior), A3-12 (adult) and MB-30 (mini); `ubongo boards` lists them."
_LONGEST_FILE_NAME = 500  # characters; anything longer is a drawing


def puzzle_id(edition: str, level: Level, number: int) -> str:
    return f"{edition[0]}{level}-{number:02}".upper()


def deck(edition: str | Edition = "junior", level: Level | None = None) -> tuple[Puzzle, ...]:
    """The shipped puzzles of an edition in the order of their ids, or only those of one level.

    >>> deck("junior", 2)[0].id
    'J2-01'
    """
    name = Edition.of(edition).name
    wanted = None if level is None else level_of(name, level)
    return tuple(puzzle for puzzle in _shipped_deck(name) if wanted in (None, puzzle.level))


@cache
def _shipped_deck(name: str) -> tuple[Puzzle, ...]:
    return Box.load(shipped("assets", "decks", f"{name}.toml")).puzzles


def find_puzzle(text: BoardName, box: Box | None = None) -> Puzzle:
    """The one puzzle that a user means: an id of `box` or a shipped id, else a file, else a drawing.

    >>> len(find_puzzle("xxx/.x.").board)
    4
    """
    puzzles = find_puzzles(text, box)
    if len(puzzles) > 1:
        raise InputError(
            f"{text}: this holds {len(puzzles)} boards, and one is needed here. "
            f"Name it by its number, as in {text}:1."
        )
    return puzzles[0]


def find_puzzles(text: BoardName, box: Box | None = None) -> tuple[Puzzle, ...]:
    """As `find_puzzle`, but a file gives every board in it. `FILE:3` is the third of them."""
    if isinstance(text, Puzzle):
        return (text,)
    if isinstance(text, Board):
        return (Puzzle(text),)
    if not isinstance(text, str | os.PathLike):
        raise InputError(f"{text!r:.40} is not a board. Give an id, a drawing such as xxx/.x. or a file.")
    typed = os.fspath(text)
    known = _of_box(typed, box) or _shipped(typed)
    if known is not None:
        return (known,)
    file, number = file_and_number(typed)
    if file is not None:
        return _of_file(file, number)
    return (_drawn(typed, box),)


def file_and_number(typed: str) -> tuple[Path | None, int | None]:
    """The file that a BOARD names, if any, and the number of a board in it."""
    if exists(typed) and not Path(typed).is_dir():
        return Path(typed), None
    name, _, number = typed.rpartition(":")
    if re.fullmatch(r"\d{1,9}", number) and exists(name) and not Path(name).is_dir():
        return Path(name), int(number)
    return None, None


def _of_box(typed: str, box: Box | None) -> Puzzle | None:
    def plain(name: str) -> str:
        return re.sub(r"[ _-]+0*", "", name.strip().casefold())

    puzzles = box.puzzles if box else ()
    exact = (puzzle for puzzle in puzzles if puzzle.id == typed)
    alike = (
        puzzle
        for puzzle in puzzles
        if plain(puzzle.id or "") in (plain(typed), plain(f"{typed[:1]}-{typed[1:]}"))
    )
    return next(exact, None) or next(alike, None)


def _shipped(typed: str) -> Puzzle | None:
    like_id = _ID.fullmatch(typed.strip())
    if like_id is None:
        return None
    name = _EDITION_OF[like_id[1].lower()]
    by_id = {str(puzzle.id): puzzle for puzzle in deck(name)}
    found = by_id.get(puzzle_id(name, like_id[2], int(like_id[3])))
    if found is None and not exists(typed):
        raise InputError(f"{typed}: no shipped board has this id. {suggest(typed, by_id)} {_ID_FORMS}")
    return found


def _of_file(path: Path, number: int | None) -> tuple[Puzzle, ...]:
    if is_box_file(path):
        puzzles = Box.load(path).puzzles
    else:
        puzzles = tuple(Puzzle(board) for board in Board.load_all(path))
    if not puzzles:
        raise InputError(f'{path}: this box has no board. Add [[puzzle]], and below it board = "xxx/.x."')
    if number is None:
        return puzzles
    if not 1 <= number <= len(puzzles):
        raise InputError(f"{path}: there is no board {number}. The file has {len(puzzles)}, numbered from 1.")
    return (puzzles[number - 1],)


def _drawn(typed: str, box: Box | None) -> Puzzle:
    try:
        with located(f"the board {typed[:40]!r}{'...' if len(typed) > 40 else ''}"):
            return Puzzle(Board.parse(typed))
    except InputError:
        # "." and "x" may be folders as well as drawings, so the drawing has had the first say.
        could_be_a_name = "\n" not in typed and len(typed) <= _LONGEST_FILE_NAME
        if not (could_be_a_name and re.search(r"[^\W\d_xX]{2}|^[^\W\d_xX].?\d", typed)):
            raise
    if exists(typed):
        raise InputError(f"{typed}: this is a folder. Name a file in it.")
    ids = _ID_FORMS
    if box and box.puzzles:
        ids = f"For a board of your box: {suggest(typed, (puzzle.label for puzzle in box.puzzles))}"
    raise InputError(
        f"{typed}: no such file or shipped board, and it is no drawing such as xxx/.x. "
        f"Check the name and the folder. {ids}"
    )
