"""`ubongo view`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli import options
from sim.cli.scenes import scene_from
from sim.support.errors import InputError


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
    box: options.BoxOption = None,
    bevel: options.BevelOption = None,
) -> None:
    """Build by hand in a 3-D window, see why a tower stands, and tilt and shake the table."""
    from sim.parts.scene import Scene
    from sim.viewer.sandbox.start import empty_scene, view

    if scene is not None and (board is not None or edition is not None):
        raise InputError(
            "a scene has its own board and edition. Give either SCENE, or --board and --edition."
        )
    own = options.box_from(box, edition=edition, pieces=pieces, giraffe=giraffe, bevel=bevel)
    if scene is not None:
        start, _ = scene_from(scene, pieces, giraffe, box, bevel)
    elif board is not None:
        start = Scene.on(*options.board_from(board, edition, pieces, box, bevel))
    else:
        start = empty_scene(own, edition)
    view(start, name=Path(scene or "").stem, box=own)
