"""`ubongo render`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli import options
from sim.cli.output import emit, progress, say


def command(
    scene: options.SceneArgument,
    out: Annotated[
        Path,
        typer.Option(metavar="FILE", help="A .png, .jpg or .webp picture, or a .gif of the settling."),
    ],
    pieces: options.PiecesOption = None,
    giraffe: options.GiraffeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Draw a scene beside the giraffe, or film it settling. Needs no display."""
    from sim.draw.still.picture import render
    from sim.parts.scene import Scene

    loaded, scale = Scene.load(scene, options.pieces_from(pieces)), options.giraffe_from(giraffe)
    options.require_output(out, scene, pieces, giraffe)
    with progress("Drawing") as report:
        render(loaded, out, scale, progress=report)
    if as_json:
        emit({"scene": scene, "out": str(out)})
    else:
        say(f"Saved {out}")
