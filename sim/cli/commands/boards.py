"""`ubongo boards`: show boards as they were read, or list a deck or a box."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli.options import BOARD_HELP, BevelOption, BoxOption, JsonOption, box_from
from sim.cli.output import emit, for_each, plural, progress, say, warn
from sim.support.errors import InputError
from sim.support.shell import quoted

if TYPE_CHECKING:
    from rich.text import Text

    from sim.game.box import Box
    from sim.game.puzzles import Puzzle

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
    box: BoxOption = None,
    bevel: BevelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show the given boards as they were read, or list a shipped deck.

    With --box, work out each board's level, difficulty and best tower for that box.
    """
    from sim.parts.editions import Edition

    name = None if edition is None else Edition.of(edition).name
    own = box_from(box, bevel=bevel)
    works_out = box is not None or bevel is not None
    if not boards:
        _list(own, name, level, as_json, works_out)
        return
    if level is not None:
        raise InputError("--level picks from a deck. Leave out either --level or the boards.")
    if name is not None and not works_out:
        warn("--edition is ignored, because the boards are only shown. With --box they are worked out.")
    for_each(boards, lambda text: _show_each(text, own if works_out else None, name, as_json))


def _show_each(text: str, box: "Box | None", edition: str | None, as_json: bool) -> None:
    from sim.game.decks import find_puzzles

    puzzles: Sequence[Puzzle] = find_puzzles(text, box)
    if box is not None:
        puzzles = _worked_out([replace(puzzle, edition=edition or puzzle.edition) for puzzle in puzzles], box)
    for number, puzzle in enumerate(puzzles, 1):
        if as_json:
            emit(record_of(puzzle))
        else:
            _show(puzzle, puzzle.id or (f"{text}:{number}" if len(puzzles) > 1 else None), box is not None)
    if not as_json and box is None and len(puzzles) > 1 and puzzles[-1].difficulty is None:
        say(f"`ubongo boards --box {text}` works out their levels and best towers.", style="dim")


def _list(box: "Box", edition: str | None, level: str | None, as_json: bool, works_out: bool) -> None:
    from sim.game.decks import deck
    from sim.game.puzzles import level_of

    own = box.puzzles if edition is None else box.puzzles_of(edition)
    puzzles: Sequence[Puzzle] = own or deck(edition or "junior", level)
    wanted = None if level is None else level_of(puzzles[0].edition, level)
    if works_out:
        puzzles = _worked_out(
            [puzzle for puzzle in puzzles if wanted is None or puzzle.level in (None, wanted)], box
        )
    puzzles = [puzzle for puzzle in puzzles if wanted in (None, puzzle.level)]
    if as_json:
        for puzzle in puzzles:
            emit(record_of(puzzle))
        return
    if box.name:
        _show_box(box, edition or (own[0].edition if own else "junior"), has_boards=bool(own))
    playable = [puzzle for puzzle in puzzles if puzzle.rows]
    if playable:
        example = quoted(playable[0].label) + (" --box FILE" if own else "")
        show_levels(sorted(playable, key=lambda puzzle: (puzzle.edition, str(puzzle.level))))
        say(
            f"Name a board by its id, as in: ubongo solve {example}",
            style="dim",
        )
    for puzzle in puzzles:
        if not puzzle.rows:
            _show(puzzle, puzzle.id, worked_out=True)
    if not puzzles:
        say(f"None of its boards has level {wanted}.")


def _worked_out(puzzles: Sequence["Puzzle"], box: "Box") -> list["Puzzle"]:
    from sim.game.grading import worked_out_all

    with progress("Working out the boards") as report:
        return worked_out_all(puzzles, box, report)


def _show_box(box: "Box", name: str, has_boards: bool) -> None:
    edition = box.edition(name)
    pieces = (
        "the usual pieces"
        if edition.has_shipped_pieces
        else f"{plural(len(edition.pieces), 'piece')} of its own"
    )
    say(f"The box {box.name!r}", style="bold")
    if edition.flat:
        say(f"It has {pieces}, with squares of {edition.cube_mm:g} mm.")
    else:
        say(
            f"It has {pieces}, with cubes of {box.cube_mm:g} mm, "
            f"a bevel of {box.bevel:g} and friction {box.friction:g}."
        )
        centimetres = ", ".join(f"{line * box.cube_mm / 10:.4g}" for line in box.giraffe.lines)
        cubes = ", ".join(f"{line:.3g}" for line in box.giraffe.lines)
        say(f"The fields of its giraffe begin at {centimetres} cm ({cubes} cubes).")
    if not has_boards:
        say(f"It has no {name} boards of its own, so these are ours.")
    say()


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
            title = Text(puzzle.label, "bold", overflow="fold")
            cards.append(Text("\n").join([title, Text(facts, "dim"), _drawing(puzzle), Text()]))
        say(f"{name.capitalize()}, {_level(level)}: {plural(len(cards), 'puzzle')}\n", style="bold")
        say(Columns(cards, padding=(0, 2), equal=True))
    say("tries: pieces laid, on average, by a player who picks at random", style="dim")
    if any(Edition.of(puzzle.edition).open_top for puzzle in puzzles):
        say("high: the best known tower of level-lying pieces, in cubes", style="dim")


def _level(level: int | str | None) -> str:
    return f"{'side' if isinstance(level, str) else 'level'} {level}"


def _drawing(puzzle: "Puzzle") -> "Text":
    from rich.text import Text

    gap = " " if puzzle.board.width <= _WIDEST else ""
    drawing = Text("\n".join(gap.join(row) for row in str(puzzle.board).split("/")), no_wrap=True)
    drawing.highlight_regex(r"#+", f"bold {_LEVEL_COLOURS.get(puzzle.level or 0, 'cyan')}")
    drawing.highlight_regex(r"\.+", "dim")
    return drawing


def _show(puzzle: "Puzzle", name: str | None, worked_out: bool) -> None:
    from sim.parts.polycube import connected_parts

    board = puzzle.board
    facts = [] if puzzle.level is None else [puzzle.edition, _level(puzzle.level)]
    facts.append(f"{plural(len(board), 'square')} in {board.width} × {board.depth}")
    parts = len(connected_parts(board.cells(1)))
    if parts > 1:
        facts.append(f"in {parts} separate parts")
    say(f"{name}: {', '.join(facts)}" if name else ", ".join(facts), style="bold")
    say(_drawing(puzzle))
    if puzzle.difficulty is not None:
        say(f"A player who picks at random needs {puzzle.difficulty:,g} tries on average to fill it.")
    edition = puzzle.built_with
    if edition is not None and edition.open_top and puzzle.best_height:
        centimetres = puzzle.best_height * edition.cube_mm / 10
        limit = (
            f"; none of level-lying pieces can exceed {puzzle.upper_bound:g}" if puzzle.upper_bound else ""
        )
        say(f"Best known tower: {puzzle.best_height:g} cubes ({centimetres:g} cm){limit}.")
    if worked_out and not puzzle.rows:
        say(f"These pieces can build no {puzzle.edition} base on it, so it cannot be played.", style="red")
    say()
