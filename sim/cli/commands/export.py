"""`ubongo export`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli import options, scenes
from sim.cli.output import emit, plural, say


def command(
    scene: options.SceneArgument,
    out: Annotated[
        Path,
        typer.Option(metavar="FILE", help=".stl to print the pieces, .glb to show them, or .xml for MuJoCo."),
    ],
    play_mm: Annotated[
        float | None,
        typer.Option(
            metavar="MM", help="What an STL takes off every face so that pieces fit. By default 0.15."
        ),
    ] = None,
    pieces: options.PiecesOption = None,
    box: scenes.BoxOption = None,
    bevel: scenes.BevelOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Write a scene for a 3-D printer, a 3-D program or MuJoCo."""
    from sim.draw.formats.export import export

    loaded, _ = scenes.scene_from(scene, pieces, box=box, bevel=bevel)
    options.require_output(out, scene, pieces, box)
    export(loaded, out, play_mm)
    if as_json:
        emit({"scene": scene, "out": str(out), "pieces": len(loaded.pieces)})
        return
    edges = f"a bevel of {loaded.bevel * loaded.cube_mm:.3g} mm" if loaded.bevel else "sharp edges"
    say(f"Saved {out}: {plural(len(loaded.pieces), 'piece')} of {loaded.cube_mm:g} mm cubes with {edges}")
    if not loaded.bevel and out.suffix.lower() == ".stl":
        say("To print them with the toy's bevel, add --bevel 0.06.")
