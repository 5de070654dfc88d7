"""Arguments that several commands take, and how they become the game's objects."""

import os
import re
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.support.errors import InputError, located
from sim.support.files import exists, require_text_ending, require_writable
from sim.support.numbers import read_length

if TYPE_CHECKING:
    from sim.game.box import Box
    from sim.game.puzzles import Puzzle
    from sim.parts.board import Board
    from sim.parts.editions import Edition
    from sim.parts.giraffe import Giraffe
    from sim.parts.pieces import PieceSet
    from sim.tower.collision.hand import Hand

BOARD_HELP = "A board's id, a drawing such as xxx/.x. or a file of boards (FILE:3 is its third)."
SCENE_HELP = "A scene file, or the name of a shipped scene."

BoardArgument = Annotated[str | None, typer.Argument(metavar="BOARD", help=BOARD_HELP, show_default=False)]
SceneArgument = Annotated[str, typer.Argument(metavar="SCENE", help=SCENE_HELP, show_default=False)]
ScenesArgument = Annotated[list[str], typer.Argument(metavar="SCENE", help=SCENE_HELP, show_default=False)]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line, and nothing else.")]
SeedOption = Annotated[int, typer.Option(min=0, max=2**63 - 1, help="The same seed gives the same result.")]
EditionOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="junior, adult or mini. By default the board's own, else junior."),
]
PiecesOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Your own piece set.")]
GiraffeOption = Annotated[
    str | None,
    typer.Option(
        metavar="SCALE", help='Your own giraffe: 0,4,7,10,13 in cubes, "0, 9 cm, 17 cm", or a file.'
    ),
]
BoxOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your own box: its sizes, pieces, giraffe and boards.")
]
BevelOption = Annotated[
    str | None,
    typer.Option(
        metavar="LENGTH", help="How far edges are cut back, in cubes or as 1.2mm. By default the box's, 0.06."
    ),
]

typed_inputs: ContextVar[tuple[str, ...]] = ContextVar("typed_inputs", default=())
"""All that was typed for the running command but its outputs. Any of it may name a file that is read."""


def pieces_from(path: Path | None) -> "PieceSet | None":
    from sim.parts.pieces import PieceSet

    return None if path is None else PieceSet.load(path)


def giraffe_from(text: str | None, cube_mm: float = 20.0) -> "Giraffe":
    from sim.parts.giraffe import Giraffe

    with located("--giraffe"):
        return Giraffe.standard() if text is None else Giraffe.find(text, cube_mm)


def hand_from(slip: str | None, twist: float | None, cube_mm: float) -> "Hand":
    from sim.tower.collision.hand import Hand

    cubes = Hand.slip if slip is None else read_length("--slip", slip, cube_mm)
    return Hand(cubes, Hand.twist if twist is None else twist)


def box_from(
    box: Path | None,
    *,
    edition: str | None = None,
    pieces: Path | None = None,
    giraffe: str | None = None,
    bevel: str | float | None = None,
    cube_mm: float | None = None,
) -> "Box":
    """The --box, or the standard one, with the other options winning over it.

    `pieces` and `cube_mm` are those of `edition`.
    """
    from sim.game.box import Box
    from sim.parts.editions import Edition

    rules = Edition.of(edition or "junior")
    # A giraffe that was measured with a ruler keeps its centimetres when the cube is another.
    found = Box() if box is None else Box.load(box, None if rules.flat else cube_mm)
    found = found.changed(rules, pieces=pieces_from(pieces), cube_mm=cube_mm, bevel=bevel)
    return found if giraffe is None else found.changed(giraffe=giraffe_from(giraffe, found.cube_mm))


def boards_from(
    text: str | None,
    edition: str | None = None,
    pieces: Path | None = None,
    box: Path | None = None,
    bevel: str | float | None = None,
) -> "list[tuple[Puzzle, Edition]]":
    """Each puzzle that BOARD names, with the edition in which to play it. Without BOARD, the box's boards.

    A BOARD that is itself a box or a deck brings its own pieces and sizes, unless there is a --box.
    """
    from sim.game.decks import find_puzzles

    own = box_from(box or box_named_by(text), bevel=bevel)
    if text is None and not own.puzzles:
        raise InputError(
            "BOARD is missing. A shell drops an unquoted word that starts with #, "
            "so put the drawing in quotes or draw it with x, like xxx/.x."
        )
    puzzles = own.puzzles if text is None else find_puzzles(text, own)
    own_pieces = pieces_from(pieces)
    editions = [own.edition(edition or puzzle.edition) for puzzle in puzzles]
    return [(puzzle, rules.of(rules, own_pieces)) for puzzle, rules in zip(puzzles, editions, strict=True)]


def box_named_by(board: str | None) -> Path | None:
    """The file of a BOARD such as `mine.toml:3`, if that is a box or a deck."""
    from sim.game.box import is_box_file
    from sim.game.decks import file_and_number

    file = file_and_number(board)[0] if board else None
    return file if file is not None and is_box_file(file) else None


def board_from(
    text: str | None,
    edition: str | None = None,
    pieces: Path | None = None,
    box: Path | None = None,
    bevel: str | float | None = None,
) -> "tuple[Board, Edition]":
    """As `boards_from`, for a command that takes exactly one board."""
    (puzzle, rules), *others = boards_from(text, edition, pieces, box, bevel)
    if others:
        example = puzzle.id if text is None else f"{text}:1"
        raise InputError(
            f"{text or box}: this holds {len(others) + 1} boards, and one is needed here. "
            f"Name one, as in {example}."
        )
    return puzzle.board, rules


def require_output(out: Path | None, *inputs: str | Path | None, text: bool = False) -> None:
    """Before any long work, refuse an --out that cannot be written or that would replace an input.

    Whatever was typed for the command counts as an input, as well as `inputs`. With `text`, a name such as
    tower.png is refused too, because it promises something else.
    """
    if out is None:
        return
    named = [*typed_inputs.get(), *(os.fspath(name) for name in inputs if name)]
    if exists(out) and any(out.samefile(file) for file in _files_read(named)):
        raise InputError(f"{out}: this file is also an input, which would be lost. Give --out another name.")
    if text:
        require_text_ending(out)
    require_writable(out)


def _files_read(typed: Iterable[str]) -> Iterator[str | Path]:
    """The files in words such as `mine.toml:3` or `Zoë=mine.py:Flat,eager`, and those that a box names."""
    from sim.game.box import files_named_in

    for word in typed:
        parts = {word, *word.split(",")}
        parts |= {part.partition("=")[2] for part in parts}
        parts |= {part[: colon.start()] for part in parts for colon in re.finditer(":", part)}
        for name in parts | {part.strip() for part in parts}:
            if exists(name) and Path(name).is_file():
                yield name
                yield from filter(exists, files_named_in(name))
