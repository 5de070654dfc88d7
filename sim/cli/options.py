"""Arguments that several commands take, and how they become the game's objects."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.parts.errors import InputError, located
from sim.parts.files import exists, require_writable

if TYPE_CHECKING:
    from sim.parts.board import Board
    from sim.parts.editions import Edition
    from sim.parts.giraffe import Giraffe
    from sim.parts.pieces import PieceSet

BOARD_HELP = "A shipped board's id, a drawing such as xxx/.x. or a file with a drawing."
SCENE_HELP = "A scene file, or the name of a shipped scene."

BoardArgument = Annotated[str | None, typer.Argument(metavar="BOARD", help=BOARD_HELP, show_default=False)]
SceneArgument = Annotated[str, typer.Argument(metavar="SCENE", help=SCENE_HELP, show_default=False)]
ScenesArgument = Annotated[list[str], typer.Argument(metavar="SCENE", help=SCENE_HELP, show_default=False)]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line, and nothing else.")]
SeedOption = Annotated[int, typer.Option(min=0, max=2**63 - 1, help="The same seed gives the same result.")]
EditionOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="junior, adult or mini. By default a shipped board's own, else junior."
    ),
]
PiecesOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Your own piece set.")]
GiraffeOption = Annotated[
    str | None,
    typer.Option(metavar="SCALE", help="Your own giraffe: heights in cubes such as 0,4,7,10,13, or a file."),
]


def pieces_from(path: Path | None) -> "PieceSet | None":
    from sim.parts.pieces import PieceSet

    return None if path is None else PieceSet.load(path)


def giraffe_from(text: str | None) -> "Giraffe":
    from sim.parts.giraffe import Giraffe

    with located("--giraffe"):
        return Giraffe.standard() if text is None else Giraffe.find(text)


def board_from(
    text: str | None, edition: str | None = None, pieces: Path | None = None
) -> "tuple[Board, Edition]":
    """The board that BOARD names, and the edition in which to play it."""
    from sim.game.decks import find_puzzle
    from sim.parts.editions import Edition

    if text is None:
        raise InputError(
            "BOARD is missing. A shell drops an unquoted word that starts with #, "
            "so put the drawing in quotes or draw it with x, like xxx/.x."
        )
    puzzle = find_puzzle(text)
    return puzzle.board, Edition.of(edition or puzzle.edition, pieces_from(pieces))


def require_output(out: Path | None, *inputs: str | Path | None) -> None:
    """Before any long work, refuse an --out that cannot be written or that would replace an input."""
    if out is None:
        return
    if exists(out) and any(name and exists(name) and out.samefile(name) for name in inputs):
        raise InputError(f"{out}: this file is also an input, which would be lost. Give --out another name.")
    require_writable(out)
