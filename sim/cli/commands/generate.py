"""`ubongo generate`: new graded boards, or whole decks."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli.commands.boards import record_of, show_levels
from sim.cli.options import (
    BevelOption,
    BoxOption,
    JsonOption,
    PiecesOption,
    SeedOption,
    box_from,
    require_output,
)
from sim.cli.output import emit, plural, progress, say
from sim.support.errors import InputError
from sim.support.files import write_text


def command(
    edition: Annotated[
        str | None, typer.Option(metavar="NAME", help="junior (default), adult or mini.")
    ] = None,
    pieces: PiecesOption = None,
    box: BoxOption = None,
    bevel: BevelOption = None,
    count: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=1000, help="How many boards. By default 8.")
    ] = None,
    level: Annotated[
        str | None, typer.Option(metavar="N", help="1 to 4, or A or B in mini. By default some of each.")
    ] = None,
    squares: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=400, help="Only areas of this many squares.")
    ] = None,
    whole_deck: Annotated[
        bool, typer.Option("--deck", help="Make a whole deck. With seed 0 it is the shipped one.")
    ] = False,
    seed: SeedOption = 0,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Save the boards as a box. With --deck, a folder gets every edition's deck.",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Make new boards, graded by measured difficulty, each with its best known tower."""
    from sim.game.box_writing import deck_text
    from sim.parts.editions import EDITION_NAMES

    if whole_deck and (count, level, squares) != (None, None, None):
        raise InputError(
            "a whole deck has its own sizes. Leave out --deck, or --count, --level and --squares."
        )
    own = box_from(box, edition=edition, pieces=pieces, bevel=bevel)
    decks = [(own.edition(edition or "junior"), out)]
    if whole_deck and out and out.is_dir():
        names = [decks[0][0].name] if edition or pieces else EDITION_NAMES
        decks = [(own.edition(name), out / f"{name}.toml") for name in names]
    for _, path in decks:
        require_output(path, pieces, box, text=True)

    from sim.game.generate import generate, generate_deck

    for rules, path in decks:
        with progress(f"Making {rules.name} boards") as report:
            if whole_deck:
                puzzles = generate_deck(rules, seed, report)
            else:
                puzzles = generate(
                    rules, count or 8, level=level, squares=squares, seed=seed, progress=report
                )
        if path:
            write_text(path, deck_text(rules, seed, puzzles))
        if as_json:
            for puzzle in puzzles:
                emit(record_of(puzzle))
            continue
        if not (whole_deck and path):
            show_levels(puzzles)
        old = sum(puzzle.id is not None for puzzle in puzzles)
        if old and not whole_deck:
            say(f"No more new areas were found, so the shipped deck gave {plural(old, 'board')}.")
        if path:
            say(f"Saved {plural(len(puzzles), 'puzzle')} in {path}")
