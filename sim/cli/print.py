"""`ubongo print`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli import options
from sim.cli.output import complain, emit, plural, progress, say
from sim.parts.errors import InputError, located

if TYPE_CHECKING:
    from sim.game.decks import Puzzle

_HELP = f"{options.BOARD_HELP} Also a deck file from `generate`, or the words `giraffe` and `tiles` (Mini)."


def command(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .pdf to write.")],
    boards: Annotated[
        list[str] | None, typer.Argument(metavar="BOARD", help=_HELP, show_default=False)
    ] = None,
    edition: options.EditionOption = None,
    level: Annotated[
        str | None, typer.Option("--level", metavar="LEVEL", help="Add every shipped board of this level.")
    ] = None,
    cube_mm: Annotated[
        float | None,
        typer.Option(metavar="MM", help="The edge of your own cubes. By default 20, and 13 in Mini."),
    ] = None,
    paper: Annotated[str, typer.Option(metavar="NAME", help="a4 or letter.")] = "a4",
    pieces: options.PiecesOption = None,
    giraffe: options.GiraffeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Make a PDF of boards, Mini cards and tiles, and the giraffe, at true size."""
    from sim.draw.paper.printing import save_pdf
    from sim.game.decks import deck
    from sim.parts.editions import Edition

    names = boards or []
    if not names and level is None and giraffe is None and pieces is None:
        options.board_from(None)  # says that BOARD is missing, and why that happens
    options.require_output(out, *names, pieces, giraffe)
    chosen = None if edition is None else Edition.of(edition).name
    words = [name.lower() for name in names]
    puzzles, failed = [], False
    for name in (name for name in names if name.lower() not in ("giraffe", "tiles")):
        try:
            puzzles += [replace(found, edition=chosen or found.edition) for found in _puzzles(name)]
        except InputError as error:
            complain(error)
            failed = True
    if level is not None:
        puzzles += deck(chosen or ("junior" if level.strip().isdigit() else "mini"), level)
    tiles = [*Edition.of("mini", options.pieces_from(pieces)).pieces] * max(
        words.count("tiles"), bool(pieces)
    )
    scale = options.giraffe_from(giraffe) if "giraffe" in words or giraffe is not None else None
    if puzzles or tiles or scale:
        with progress("Printing") as report:
            pages = save_pdf(out, puzzles, tiles, scale, cube_mm=cube_mm, paper=paper, progress=report)
        if as_json:
            emit({"out": str(out), "pages": pages})
        else:
            say(f"Saved {out}: {plural(pages, 'page')}. Print at 100%, and check the ruler on a page.")
    if failed:
        raise typer.Exit(2)


def _puzzles(name: str) -> "tuple[Puzzle, ...]":
    from sim.game.decks import find_puzzle, parse_deck
    from sim.parts.files import read_text

    if not name.lower().endswith(".toml"):
        return (find_puzzle(name),)
    with located(name):
        return parse_deck(read_text(name))
