"""`ubongo render`."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli import options, scenes
from sim.cli.output import emit, progress, say

CameraOption = Annotated[
    str | None,
    typer.Option(
        metavar="RIGHT,UP", help="Look from so many degrees to the right and above the table, such as 30,20."
    ),
]


def command(
    scene: options.SceneArgument,
    out: Annotated[
        Path,
        typer.Option(metavar="FILE", help="A .png, .jpg or .webp picture, or a .gif of the settling."),
    ],
    size: Annotated[
        str | None,
        typer.Option(
            metavar="PIXELS", help="Such as 640x480, or 512 for a square. By default it suits the scene."
        ),
    ] = None,
    camera: CameraOption = None,
    show_giraffe: Annotated[
        bool, typer.Option("--show-giraffe/--hide-giraffe", help="Draw the giraffe.")
    ] = True,
    captions: Annotated[bool, typer.Option(help="Write the height and the verdict on the base.")] = True,
    jungle: Annotated[bool, typer.Option(help="Set the table in the jungle, or before a plain sky.")] = True,
    pieces: options.PiecesOption = None,
    giraffe: options.GiraffeOption = None,
    box: scenes.BoxOption = None,
    bevel: scenes.BevelOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Draw a scene beside the giraffe, or film it settling. Needs no display."""
    from sim.draw.still.camera import angles_from, size_from
    from sim.draw.still.picture import render

    loaded, scale = scenes.scene_from(scene, pieces, giraffe, box, bevel)
    options.require_output(out, scene, pieces, giraffe)
    pixels, angles = None if size is None else size_from(size), angles_from(camera)
    with progress("Drawing") as report:
        render(
            loaded,
            out,
            scale,
            size=pixels,
            camera=angles,
            show_giraffe=show_giraffe,
            captions=captions,
            jungle=jungle,
            progress=report,
        )
    if as_json:
        emit({"scene": scene, "out": str(out)})
    else:
        say(f"Saved {out}")
