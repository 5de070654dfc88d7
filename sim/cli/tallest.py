"""`ubongo tallest`: the tallest tower that can be built on a board."""

import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli.options import (
    BoardArgument,
    EditionOption,
    GiraffeOption,
    JsonOption,
    PiecesOption,
    board_from,
    giraffe_from,
    require_output,
)
from sim.cli.output import emit, plural, progress, say
from sim.parts.errors import InputError, located

if TYPE_CHECKING:
    from sim.parts.board import Board
    from sim.parts.editions import Edition
    from sim.search.tallest import Tallest


def command(
    board: BoardArgument = None,
    edition: EditionOption = None,
    pieces: PiecesOption = None,
    min_tilt: Annotated[
        float, typer.Option(metavar="DEG", help="The tilt of the table that every step must bear.")
    ] = 1.0,
    seconds: Annotated[
        float, typer.Option(metavar="S", help="Stop after this long with the best so far, as Ctrl-C does.")
    ] = 30.0,
    giraffe: GiraffeOption = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the tower as a scene.")] = None,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a picture of each step, as .png or .pdf.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Find the tallest tower that a hand can build on a board, step by step."""
    area, rules = board_from(board, edition, pieces)
    scale = giraffe_from(giraffe)
    require_output(out, board, pieces, giraffe)
    if sheet:
        from sim.draw.paper.sheet import ENDINGS, save_sheet
        from sim.draw.still.endings import require_ending

        require_ending(sheet, ENDINGS)
        require_output(sheet, board, pieces, giraffe)
        if out and out.resolve() == sheet.resolve():
            raise InputError(f"{out}: --out and --sheet name the same file. Give each its own.")

    from sim.search.build_order import require_tilt
    from sim.search.tallest import tallest

    with located("--min-tilt"):
        require_tilt(min_tilt)
    start = time.monotonic()
    with progress("Searching") as report:
        found = tallest(area, rules, min_tilt, seconds, report)
    if found is None:
        reason = _why_none(area, rules, min_tilt, late=time.monotonic() - start > seconds)
        nothing: dict[str, Any] = dict.fromkeys(("height", "upper_bound"))
        nothing |= {"proven": False, "pieces": [], "base_pieces": 0, "reason": reason}
        emit(nothing) if as_json else say(f"No tower. {reason}")
        return
    if out:
        found.scene.save(out)
    (_emit if as_json else _show)(found, scale.gems(found.height))
    if sheet:
        with progress("Drawing the steps"):
            save_sheet(found.scene, sheet)
    for path in () if as_json else filter(None, (out, sheet)):
        say(f"Saved {path}")


def _why_none(board: "Board", edition: "Edition", min_tilt: float, late: bool) -> str:
    from sim.parts.scene import Scene
    from sim.puzzle.reasons import obstacle

    if min_tilt >= (slides := math.degrees(math.atan(Scene().friction))):
        return f"With a friction of {Scene().friction:g}, every piece slides at {slides:.1f}°."
    missed = f"No base was found that bears {min_tilt:g}° at every step."
    return obstacle(board, edition) or missed + " More --seconds may find one." * late


def _emit(found: "Tallest", gems: int) -> None:
    pieces = [{"name": one.name, "cubes": one.cubes, "yaw": one.lie.yaw} for one in found.scene.pieces]
    facts = ("height", "upper_bound", "proven", "cut_short", "base_pieces")
    record = {fact: getattr(found, fact) for fact in facts}
    emit(record | {"gems": gems, "tilt_deg": round(found.tilt_deg, 3), "pieces": pieces})


def _show(found: "Tallest", gems: int) -> None:
    from rich.table import Table

    from sim.cli.storeys import storeys

    scene = found.scene
    say(storeys(scene))
    steps = Table(box=None, pad_edge=False)
    for head in ("step", "piece", "part", "storeys", "off the grid"):
        steps.add_column(head, justify="right" if head == "step" else "left")
    for n, placed in enumerate(scene.pieces):
        low, high = round(placed.bottom) + 1, round(placed.top)
        shifts = [
            f"{abs(shift) * scene.cube_mm:.3g} mm {ways[shift > 0]}"
            for cell, corner, ways in zip(
                min(placed.cells), placed.cubes[0], (("left", "right"), ("towards you", "away")), strict=False
            )
            if abs(shift := corner - cell) > 1e-6
        ]
        part = "base" if n < found.base_pieces else "stack"
        steps.add_row(
            str(n + 1), scene.label(n), part, f"{low}–{high}" if high > low else str(low), ", ".join(shifts)
        )
    say()
    say(steps)
    say()
    size = f"{plural(found.height, 'cube')} ({scene.centimetres(found.height):g} cm)"
    say(f"Height {size}, {plural(gems, 'gem')}.", style="bold")
    say(f"Every step bears a tilt of {math.floor(found.tilt_deg * 10 + 1e-6) / 10:.1f}°.")
    if found.proven:
        say("Proven: no tower of level-lying pieces on this board is taller.", style="green")
    else:
        say(f"This is the best found. No tower of level-lying pieces is taller than {found.upper_bound}.")
        if found.cut_short:
            say("The search was cut short; more --seconds may find a taller one.", style="yellow")
