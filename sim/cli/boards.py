"""`ubongo boards`: show boards as they were read, or list a shipped deck."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli.options import BOARD_HELP, JsonOption
from sim.cli.output import emit, for_each, plural, say
from sim.parts.errors import InputError

if TYPE_CHECKING:
    from rich.text import Text

    from sim.game.decks import Puzzle

_LEVEL_COLOURS = {1: "green", 2: "yellow", 3: "red", 4: "blue", "A": "green", "B": "red"}
_WIDEST = 38  # squares, to fit 80 columns


def command(
    boards: Annotated[
        list[str] | None, typer.Argument(metavar="BOARD", help=BOARD_HELP, show_default=False)
    ] = None,
    edition: Annotated[
        str | None, typer.Option(metavar="NAME", help="The deck to list: junior (default), adult or mini.")
    ] = None,
    level: Annotated[
        str | None, typer.Option(metavar="N", help="List only this level: 1 to 4, or A or B in mini.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show the given boards as they were read, or list a shipped deck."""
    from sim.game.decks import deck, find_puzzle
    from sim.parts.editions import Edition

    name = Edition.of(edition or "junior").name
    if boards:
        if level is not None:
            raise InputError("--level picks from a deck. Leave out either --level or the boards.")
        for_each(boards, lambda text: _show(find_puzzle(text), as_json))
        return
    puzzles = deck(name, level)
    if as_json:
        for puzzle in puzzles:
            emit(record_of(puzzle))
        return
    show_levels(puzzles)
    say(f"Name a board by its id, as in: ubongo solve {puzzles[0].id}", style="dim")


def record_of(puzzle: "Puzzle") -> dict[str, Any]:
    graded = puzzle.difficulty is not None
    return {
        "id": puzzle.id,
        "level": puzzle.level,
        "board": str(puzzle.board),
        "squares": len(puzzle.board),
        "edition": puzzle.edition if graded else None,
        "card": puzzle.card,
        "difficulty": puzzle.difficulty,
        "best_height": puzzle.best_height,
        "upper_bound": puzzle.upper_bound,
    }


def show_levels(puzzles: Sequence["Puzzle"]) -> None:
    """Drawings side by side, under a heading for each level."""
    from rich.columns import Columns
    from rich.text import Text

    from sim.parts.editions import Edition

    for (name, level), group in groupby(puzzles, lambda puzzle: (puzzle.edition, puzzle.level)):
        cards, towers = [], Edition.of(name).open_top
        for puzzle in group:
            facts = f"{puzzle.difficulty:,g} tries" + (f", {puzzle.best_height:g} high" if towers else "")
            title = Text(puzzle.id or str(puzzle.board).replace("#", "x"), "bold", overflow="fold")
            cards.append(Text("\n").join([title, Text(facts, "dim"), _drawing(puzzle), Text()]))
        say(f"{name.capitalize()}, {_level(level)}: {plural(len(cards), 'puzzle')}\n", style="bold")
        say(Columns(cards, padding=(0, 2), equal=True))
    say("tries: pieces laid, on average, by a player who picks at random", style="dim")
    if any(Edition.of(puzzle.edition).open_top for puzzle in puzzles):
        say("high: the best known tower, in cubes", style="dim")


def _level(level: int | str | None) -> str:
    return f"{'side' if isinstance(level, str) else 'level'} {level}"


def _drawing(puzzle: "Puzzle") -> "Text":
    from rich.text import Text

    gap = " " if puzzle.board.width <= _WIDEST else ""
    drawing = Text("\n".join(gap.join(row) for row in str(puzzle.board).split("/")), no_wrap=True)
    drawing.highlight_regex(r"#+", f"bold {_LEVEL_COLOURS.get(puzzle.level or 0, 'cyan')}")
    drawing.highlight_regex(r"\.+", "dim")
    return drawing


def _show(puzzle: "Puzzle", as_json: bool) -> None:
    from sim.parts.polycube import connected_parts

    if as_json:
        emit(record_of(puzzle))
        return
    board = puzzle.board
    parts = len(connected_parts(board.cells(1)))
    size = f"{plural(len(board), 'square')} in {board.width} × {board.depth}"
    size += f", in {parts} separate parts" if parts > 1 else ""
    say(f"{puzzle.id}: {puzzle.edition}, {_level(puzzle.level)}, {size}" if puzzle.id else size, style="bold")
    say(_drawing(puzzle))
    if tower := puzzle.tower:
        say(f"A player who picks at random needs {puzzle.difficulty:,g} tries on average to fill it.")
        if tower.edition.open_top and puzzle.best_height:
            centimetres = tower.centimetres(puzzle.best_height)
            limit = f"none can exceed {puzzle.upper_bound:g}"
            say(f"Best known tower: {puzzle.best_height:g} cubes ({centimetres:g} cm); {limit}.")
    say()
