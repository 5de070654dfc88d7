"""Writing boxes: a whole deck, or one more board or value among what the user has typed."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from sim.game.box import VERSION, Box, is_box_file
from sim.game.home import home
from sim.game.puzzles import Puzzle, PuzzleRow, level_of
from sim.parts.board import Board
from sim.parts.editions import Edition, Level
from sim.support.errors import InputError, located
from sim.support.files import exists, read_bytes, read_text, write_text

_PLAIN_VERSION = 2  # a box that needs no more is written so that earlier releases read it too
_NEW_BOX = f"""\
# Your own box. Remove the # in front of a line to set that value.
version = {_PLAIN_VERSION}
# cube_mm = 20
# friction = 0.5
# bevel = 0.06
# giraffe = "0, 8 cm, 14 cm, 20 cm, 26 cm"
"""


def deck_text(edition: str | Edition, seed: int, puzzles: Iterable[Puzzle]) -> str:
    """A box with these puzzles, and with the pieces, friction and bevel for which their towers were found."""
    edition = Edition.standard(edition)
    version = _PLAIN_VERSION if all(piece.density == 1 for piece in edition.pieces) else VERSION
    head = {"version": version, "edition": edition.name, "seed": seed}
    head |= {"cube_mm": edition.cube_mm, "friction": edition.friction}
    if not edition.flat:
        head["bevel"] = edition.bevel
    lines = ["# Made by `ubongo generate`.", *_pairs(head)]
    if not edition.has_shipped_pieces:
        for piece in edition.pieces.rows():
            lines += ["", "[[piece]]", *_pairs(msgspec.to_builtins(piece))]
    for puzzle in puzzles:
        lines += _puzzle_lines(msgspec.structs.replace(PuzzleRow.of(puzzle), edition=None))
    return "\n".join(lines) + "\n"


def _pairs(values: dict[str, Any]) -> list[str]:
    # JSON's strings, numbers and lists are TOML's too.
    return [f"{key} = {msgspec.json.encode(value).decode()}" for key, value in values.items()]


def _puzzle_lines(row: PuzzleRow) -> list[str]:
    values = msgspec.to_builtins(row)
    tower = values.pop("tower", ())
    lines = ["", "[[puzzle]]", *_pairs(values)]
    if tower:
        lines += ["tower = [", *(f"  {{ {', '.join(_pairs(piece))} }}," for piece in tower), "]"]
    return lines


def add_board(
    path: str | Path, board: Board, edition: str | Edition = "junior", level: Level | None = None
) -> Puzzle:
    """Add a board at the end of a box's file, which is made if need be. All the user's text stays."""
    path, name = Path(path), Edition.of(edition).name
    row = PuzzleRow(
        edition=name,
        level=None if level is None else level_of(name, level),
        board=str(board).replace("#", "x"),
    )
    with located(path):
        text = _text_to_add_to(path, "boards")
        longer = text.rstrip("\n") + "\n" + "\n".join(_puzzle_lines(row)) + "\n"
        *before, added = Box.parse(longer, path).puzzles
        for puzzle in before:
            if (puzzle.board, puzzle.edition) == (board, name):
                raise InputError(f"this board is in the box already, as {puzzle.id}.")
    _rewrite(path, longer)
    return added


def _text_to_add_to(path: Path, things: str) -> str:
    text = read_text(path) if exists(path) else ""
    if text.strip() and not is_box_file(path):
        raise InputError(f"{things} can only be added to a box, which is a .toml file. Choose one.")
    return text if text.strip() else _NEW_BOX


def set_values(path: str | Path, values: dict[str, float]) -> Box:
    """Set keys of the whole box in its file, which is made if need be. All the user's other text stays."""
    path, values = Path(path), {"version": VERSION} | values
    with located(path):
        text = _text_to_add_to(path, "measurements")
        before = Box.parse(text, path)
        head, *entries = re.split(r"(?m)^(?=[ \t]*\[\[? *[A-Za-z])", text, maxsplit=1)
        for key, line in zip(values, _pairs(values), strict=True):
            head = _with_line(head, key, line)
        changed = "".join([head, *entries])
        try:
            after = Box.parse(changed, path)
        except InputError:
            after = None
        if after is None or (after.name, after.puzzle_rows) != (before.name, before.puzzle_rows):
            lines = "; ".join(_pairs(values))
            raise InputError(f"this box cannot be changed safely. Put these lines in by hand: {lines}")
    _rewrite(path, changed)
    return after


def _with_line(head: str, key: str, line: str) -> str:
    """`line` in place of the key's own, whose comment stays, or of `# key = 1`, or after the last key."""
    for pattern in (rf"""^[ \t]*["']?{key}["']?[ \t]*=[^#\n]*[^#\s]""", rf"^# {key} = [\d.]+$"):
        changed, found = re.subn(pattern, line, head, count=1, flags=re.IGNORECASE | re.MULTILINE)
        if found:
            return changed
    lines = head.splitlines()
    end = max((n for n, one in enumerate(lines, 1) if re.match(r"\s*[^#\s]", one)), default=0)
    return "\n".join([*lines[:end], line, *lines[end:]]) + "\n"


def remove_board(path: str | Path, name: str) -> None:
    """Take the board with that id out of a box's file. The user's comments and all else stay."""
    path = Path(path)
    with located(path):
        text = read_text(path)
        box = Box.parse(text, path)
        ids = [puzzle.id for puzzle in box.puzzles]
        if name not in ids:
            raise InputError(f"this box has no board {name[:40]!r}. Open the box again.")
        index = ids.index(name)
        others = box.puzzle_rows[:index] + box.puzzle_rows[index + 1 :]
        shorter = _without_entry(text, index)
        try:
            is_exact = Box.parse(shorter, path) == msgspec.structs.replace(box, puzzle_rows=others)
        except InputError:
            is_exact = False
        if not is_exact:
            raise InputError(
                f"{name} is written in a way that cannot be removed safely. Edit the file by hand."
            )
    _rewrite(path, shorter)


def _without_entry(text: str, index: int) -> str:
    """Without that [[puzzle]], up to its last key. The comments that follow may be about the next one."""
    parts = re.split(r"(?m)^(?=[ \t]*\[\[ *[A-Za-z]+ *\]\])", text)
    entries = [number for number, part in enumerate(parts) if re.match(r"(?i)\s*\[\[ *puzzle", part)]
    if index >= len(entries):
        return text
    lines = parts[entries[index]].splitlines(keepends=True)
    last = max(
        number for number, line in enumerate(lines) if line.strip() and not line.lstrip().startswith("#")
    )
    parts[entries[index]] = "".join(lines[last + 1 :]).lstrip("\n")
    return "".join(parts) if "".join(parts).strip() else _NEW_BOX


def _rewrite(path: Path, text: str) -> None:
    """With the line endings that the file had."""
    if exists(path) and b"\r\n" in read_bytes(path):
        text = text.replace("\n", "\r\n")
    write_text(path, text)


def own_box_path() -> Path:
    """Where boards that are drawn in the window go, unless another box was chosen. It may not exist yet."""
    return home("boxes") / "my-box.toml"


def box_paths() -> list[Path]:
    """The boxes in the user's data folder, which the start screen offers."""
    return sorted(path for path in home("boxes").glob("*.toml") if not path.name.startswith("."))
