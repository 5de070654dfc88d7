"""A SCENE with the options that change it."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli import options
from sim.support.errors import located
from sim.support.numbers import read_length

if TYPE_CHECKING:
    from sim.parts.giraffe import Giraffe
    from sim.parts.scene import Scene

BoxOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Build the scene from your own box: its pieces, sizes and giraffe."),
]
BevelOption = Annotated[
    str | None,
    typer.Option(
        metavar="LENGTH", help="How far edges are cut back, in cubes or as 1.2mm. By default the scene's own."
    ),
]


def scene_from(
    name: str,
    pieces: Path | None = None,
    giraffe: str | None = None,
    box: Path | None = None,
    bevel: str | float | None = None,
    friction: float | None = None,
) -> "tuple[Scene, Giraffe]":
    """The scene and its giraffe. A box's sizes win over the scene's, and the other options over both."""
    from sim.parts.scene import Scene

    own_pieces, own_box = options.pieces_from(pieces), None
    if box is not None:
        own_box = options.box_from(box)
        if own_pieces is None and (own_box.piece_rows or own_box.tile_rows):
            own_pieces = own_box.edition(_edition_of(name)).pieces
    scene = Scene.load(name, own_pieces)
    if own_box is not None:
        edition = own_box.edition(scene.edition)
        scene = replace(scene, friction=edition.friction, cube_mm=edition.cube_mm)
        bevel = edition.bevel if bevel is None else bevel
    if friction is not None:
        scene = replace(scene, friction=friction)
    bevel = scene.bevel if bevel is None else read_length("bevel", bevel, scene.cube_mm)
    if bevel != scene.bevel:
        from sim.tower.collision.sweep import rebevelled

        with located("--bevel"):
            scene = rebevelled(scene, bevel)
    if giraffe is None and own_box is not None:
        return scene, own_box.giraffe
    return scene, options.giraffe_from(giraffe, scene.cube_mm)


def _edition_of(name: str) -> str:
    from sim.parts.scene_file import edition_in, scene_path
    from sim.support.files import read_text

    with located(name):
        return edition_in(read_text(scene_path(name)))
