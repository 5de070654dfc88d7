"""`ubongo view`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli import options
from sim.parts.errors import InputError


def command(
    scene: Annotated[
        str | None, typer.Argument(metavar="SCENE", help=options.SCENE_HELP, show_default=False)
    ] = None,
    board: Annotated[
        str | None, typer.Option("--board", metavar="BOARD", help=f"Start empty. {options.BOARD_HELP}")
    ] = None,
    edition: options.EditionOption = None,
    pieces: options.PiecesOption = None,
    giraffe: options.GiraffeOption = None,
) -> None:
    """Build by hand in a 3-D window, see why a tower stands, and tilt and shake the table."""
    from sim.game.decks import deck
    from sim.parts.scene import Scene
    from sim.viewer.sandbox.start import view

    if scene is None:
        first = board if board is not None else deck(edition or "junior")[0].id
        start = Scene.on(*options.board_from(first, edition, pieces))
    elif board is None and edition is None:
        start = Scene.load(scene, options.pieces_from(pieces))
    else:
        raise InputError(
            "a scene has its own board and edition. Give either SCENE, or --board and --edition."
        )
    view(start, options.giraffe_from(giraffe), name=Path(scene or "").stem)
