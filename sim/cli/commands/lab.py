"""`ubongo lab`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli import options
from sim.cli.output import emit, progress, say
from sim.cli.scenes import BoxOption, scene_from
from sim.support.errors import InputError, located
from sim.support.files import free_stem

if TYPE_CHECKING:
    from sim.parts.board import Board
    from sim.parts.editions import Edition
    from sim.study.frontier import Frontier


def command(
    scene: Annotated[
        str | None, typer.Argument(metavar="SCENE", help=options.SCENE_HELP, show_default=False)
    ] = None,
    frontier: Annotated[
        str | None,
        typer.Option(metavar="BOARD", help="Instead, plot a board's greatest height against tilt."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The report's folder, or a .html file. By default a new folder here."
        ),
    ] = None,
    slip: Annotated[
        str | None,
        typer.Option(
            "--slip",
            "--hand-error",
            metavar="LENGTH",
            help="The hand's typical error of place, in cubes or as 2mm. By default 0.05.",
        ),
    ] = None,
    twist: Annotated[
        float | None, typer.Option(metavar="DEG", help="The hand's typical error of turn. By default 2.")
    ] = None,
    builds: Annotated[
        int | None, typer.Option(metavar="N", help="How often the hand builds it. By default up to 400.")
    ] = None,
    skip: Annotated[
        str | None, typer.Option(metavar="NAMES", help="What to leave out, of tilt,shake,knock,hand.")
    ] = None,
    seed: options.SeedOption = 0,
    edition: Annotated[
        str | None, typer.Option(metavar="NAME", help="For --frontier: junior or adult.")
    ] = None,
    pieces: options.PiecesOption = None,
    giraffe: options.GiraffeOption = None,
    box: BoxOption = None,
    bevel: Annotated[
        str | None,
        typer.Option(
            metavar="LENGTH",
            help="The bevel, in cubes or as 1.2mm. By default the scene's, or a board's box's.",
        ),
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Tilt, shake and rebuild a tower, and write a report on where it is weak."""
    if (scene is None) == (frontier is None):
        raise InputError("give either a SCENE or --frontier BOARD, as in: ubongo lab --frontier xxx/.x.")
    if frontier is not None and (slip, twist, builds, skip) != (None,) * 4:
        raise InputError(
            "--slip, --twist, --builds and --skip are for a SCENE. Leave them out with --frontier."
        )
    if scene is not None and edition is not None:
        raise InputError("a scene names its own edition. Leave out --edition.")

    from sim.draw.reports.lab_report import require_place, save_report, story
    from sim.study.lab import lab

    kind = "frontier" if scene is None else "lab"
    stem = Path(scene or frontier or "").stem
    named = scene is not None or re.search(r"[^\W\d_xX]", stem)  # a drawing makes no name for a folder
    out = out or free_stem(Path(), f"{stem[:60]}-{kind}" if named else kind, "")
    require_place(out, kind)
    if not out.is_dir():
        options.require_output(out, scene, frontier, pieces, giraffe)
    if scene is None:
        scale = options.box_from(box, giraffe=giraffe).giraffe
        curve = _frontier(*options.board_from(frontier, edition, pieces, box, bevel))
        page = save_report(curve, out, stem if named else "", scale)
        record = curve.summary | {"towers": curve.tables["frontier"].rows}
        lines = [
            f"{row.height:>4} cubes ({row.height_cm:g} cm) bear {row.tilt_deg:.1f}°" for row in curve.rows
        ]
    else:
        loaded, scale = scene_from(scene, pieces, giraffe, box, bevel)
        hand = options.hand_from(slip, twist, loaded.cube_mm)
        own = options.box_from(box)
        skipped = re.findall(r"[^,;\s]+", (skip or "").lower())
        with located(scene), progress("Experimenting") as report:
            found = lab(
                loaded, hand, builds=builds, seed=seed, skip=skipped, giraffe=scale, progress=report, box=own
            )
        page = save_report(found, out, Path(scene).name, scale)
        record, lines = {"scene": scene} | found.summary, story(found)
    if as_json:
        emit(record | {"report": str(page)})
    else:
        say("\n".join(lines) or "No base was found that stands on this board.")
        say(f"Saved {page}", style="bold")


def _frontier(board: "Board", edition: "Edition") -> "Frontier":
    from sim.study.frontier import frontier

    with progress("Searching") as report:
        return frontier(board, edition, progress=report)
