"""`ubongo print`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli import options
from sim.cli.output import complain, emit, plural, progress, say
from sim.support.errors import InputError

if TYPE_CHECKING:
    from sim.game.box import Box
    from sim.game.decks import Puzzle

_WORDS = ("giraffe", "tiles", "scores", "calibration")
_HELP = f"{options.BOARD_HELP} Also a box or deck, or `giraffe`, `tiles` (Mini), `scores` or `calibration`."


def command(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .pdf to write.")],
    boards: Annotated[
        list[str] | None, typer.Argument(metavar="BOARD", help=_HELP, show_default=False)
    ] = None,
    edition: options.EditionOption = None,
    level: Annotated[
        str | None,
        typer.Option("--level", metavar="LEVEL", help="Add every board of this level: the box's, or ours."),
    ] = None,
    cube_mm: Annotated[
        float | None,
        typer.Option(
            metavar="MM", help="The edge of your own cubes. By default the box's: 20, and 13 in Mini."
        ),
    ] = None,
    paper: Annotated[str, typer.Option(metavar="NAME", help="a4 or letter.")] = "a4",
    pieces: options.PiecesOption = None,
    giraffe: options.GiraffeOption = None,
    box: options.BoxOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Make a PDF of boards, Mini cards and tiles, the giraffe, and sheets for scores and for measuring."""
    from sim.draw.paper.printing import save_pdf
    from sim.draw.still.endings import require_ending
    from sim.parts.editions import Edition
    from sim.support import limits
    from sim.support.numbers import require_between

    typed = boards or []
    typed = ["calibration" if name.lower() == "calibrate" else name for name in typed]  # as the command is
    words = [name.lower() for name in typed if name.lower() in _WORDS]
    names = [name for name in typed if name.lower() not in _WORDS]
    nothing_named = not typed and level is None and pieces is None
    if nothing_named and giraffe is None and box is None:
        options.board_from(None)  # says that BOARD is missing, and why that happens
    require_ending(out, (".pdf",))
    options.require_output(out, *names, pieces, giraffe, box)
    if cube_mm is not None:
        require_between("the cube's edge in mm", cube_mm, *limits.CUBE_MM)
    whole_box = nothing_named and box is not None
    box = box or _only_box_among(names)
    own = options.box_from(box, giraffe=giraffe, cube_mm=cube_mm)
    chosen = None if edition is None else Edition.of(edition).name

    puzzles, failed = _named(names, own, chosen)
    if whole_box:
        puzzles += _with_levels(own.puzzles if chosen is None else own.puzzles_of(chosen), own)
    if level is not None:
        puzzles += _of_level(own, chosen or ("junior" if level.strip().isdigit() else "mini"), level)
    tile_sets = words.count("tiles")
    if pieces is not None:
        tile_sets = max(tile_sets, 1)
    tiles = [*(options.pieces_from(pieces) or own.edition("mini").pieces)] * tile_sets
    scale = own.giraffe if "giraffe" in words or giraffe is not None or whole_box else None
    if puzzles or tiles or scale or "scores" in words or "calibration" in words:
        with progress("Printing") as report:
            pages = save_pdf(
                out,
                puzzles,
                tiles,
                scale,
                cube_mm=cube_mm,
                paper=paper,
                progress=report,
                score_sheets=words.count("scores"),
                calibration_sheets=words.count("calibration"),
                box=None if box is None else own,
            )
        if as_json:
            emit({"out": str(out), "pages": pages})
        else:
            say(f"Saved {out}: {plural(pages, 'page')}. Print at 100%, and check the ruler on a page.")
    if failed:
        raise typer.Exit(2)


def _only_box_among(names: list[str]) -> Path | None:
    """A box that is named as a BOARD gives its sizes to the rest too, unless another one is named."""
    from sim.game.box import Box

    files = {options.box_named_by(name) for name in names} - {None}
    if len(files) != 1:
        return None
    (file,) = files
    try:
        Box.of(file)
    except InputError:
        return None  # it is reported with the other names, and they are still printed
    return file


def _named(names: list[str], box: "Box", edition: str | None) -> "tuple[list[Puzzle], bool]":
    """The puzzles that can be read, and whether any name could not be."""
    from sim.game.decks import find_puzzles

    puzzles: list[Puzzle] = []
    failed = False
    for name in names:
        try:
            found = find_puzzles(name, box)
        except InputError as error:
            complain(error)
            failed = True
            continue
        if edition is not None:
            found = tuple(replace(puzzle, edition=edition) for puzzle in found)
        puzzles += _with_levels(found, box)
    return puzzles, failed


def _with_levels(puzzles: "Sequence[Puzzle]", box: "Box") -> "list[Puzzle]":
    """The box's own boards get the levels at which they are played, so that their cards can be sorted."""
    from sim.game.grading import worked_out

    graded: list[Puzzle] = []
    with progress("Working out the levels") as report:
        for puzzle in puzzles:
            report(len(graded), len(puzzles))
            lacks_level = puzzle.level is None and puzzle in box.puzzles
            graded.append(worked_out(puzzle, box.edition(puzzle.edition)) if lacks_level else puzzle)
    return graded


def _of_level(box: "Box", edition: str, level: str) -> "Sequence[Puzzle]":
    from sim.game.decks import deck
    from sim.game.grading import deck_of

    if not box.puzzles_of(edition):
        return deck(edition, level)
    with progress("Working out the levels") as report:
        puzzles = deck_of(box, edition, level, report)
    if not puzzles:
        raise InputError(
            f"the box {box.name!r} has no {edition} board of level {level}. Choose another level."
        )
    return puzzles
