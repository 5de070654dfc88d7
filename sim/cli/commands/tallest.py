"""`ubongo tallest`: the tallest tower that can be built on a board."""

import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import options
from sim.cli.output import emit, plural, progress, say
from sim.support.errors import InputError, located

if TYPE_CHECKING:
    from sim.parts.board import Board
    from sim.parts.editions import Edition
    from sim.parts.placed import Placed
    from sim.parts.scene import Scene
    from sim.search.tallest import Tallest

_DELICATE_DEG = 2.0  # a leaning tower with less to spare balances on edges that are under 2 mm wide


def command(
    board: options.BoardArgument = None,
    edition: options.EditionOption = None,
    pieces: options.PiecesOption = None,
    box: options.BoxOption = None,
    bevel: options.BevelOption = None,
    free: Annotated[
        bool, typer.Option("--free", help="Also let pieces above the base lean, hang, nest and bridge.")
    ] = False,
    min_tilt: Annotated[
        float, typer.Option(metavar="DEG", help="The tilt of the table that every step must bear.")
    ] = 1.0,
    seconds: Annotated[
        float, typer.Option(metavar="S", help="Stop after this long with the best so far, as Ctrl-C does.")
    ] = 30.0,
    giraffe: options.GiraffeOption = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the tower as a scene.")] = None,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a picture of each step, as .png or .pdf.")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Find the tallest tower that a hand can build on a board, step by step."""
    boards = options.boards_from(board, edition, pieces, box, bevel)
    if out or sheet:
        options.board_from(board, edition, pieces, box, bevel)  # refuses several boards
    scale = options.box_from(box or options.box_named_by(board), giraffe=giraffe).giraffe
    options.require_output(out, board, pieces, giraffe, box, text=True)
    if sheet:
        from sim.draw.paper.sheet import ENDINGS, save_sheet
        from sim.draw.still.endings import require_ending

        require_ending(sheet, ENDINGS)
        options.require_output(sheet, board, pieces, giraffe, box)
        if out and out.resolve() == sheet.resolve():
            raise InputError(f"{out}: --out and --sheet name the same file. Give each its own.")

    from sim.search.build_order import require_tilt
    from sim.search.tallest import tallest

    with located("--min-tilt"):
        require_tilt(min_tilt)
    several = len(boards) > 1
    for puzzle, rules in boards:
        start = time.monotonic()
        with progress(f"Searching {puzzle.label}" if several else "Searching") as report:
            found = tallest(
                puzzle.board, rules, min_tilt, seconds, report, free=free, keep_on_interrupt=not several
            )
        heading = f"{puzzle.label}: " if several else ""
        named = {"board": str(puzzle.board), "id": puzzle.id}
        if found is None:
            reason = _why_none(puzzle.board, rules, min_tilt, late=time.monotonic() - start > seconds)
            if as_json:
                nothing: dict[str, Any] = {
                    "height": None,
                    "upper_bound": None,
                    "proven": False,
                    "pieces": [],
                    "base_pieces": 0,
                }
                emit(nothing | {"reason": reason} | named)
            else:
                say(f"{heading}No tower. {reason}")
            continue
        if out:
            found.scene.save(out)
        gems = scale.gems(found.height)
        if as_json:
            emit(_record(found, gems) | named)
        elif several:
            say(f"{heading}{_height(found, gems)} {_bound(found)}")
        else:
            _show(found, gems, free)
        if sheet:
            with progress("Drawing the steps"):
                save_sheet(
                    found.scene, sheet, scale, box=options.box_from(box or options.box_named_by(board))
                )
        for path in (out, sheet):
            if path and not as_json:
                say(f"Saved {path}")


def _why_none(board: "Board", edition: "Edition", min_tilt: float, late: bool) -> str:
    from sim.puzzle.reasons import obstacle
    from sim.tower.statics.equilibrium import tilt_of
    from sim.tower.tolerances import MARGINAL_DEG

    slides = tilt_of(edition.friction)
    if max(min_tilt, MARGINAL_DEG) >= slides:
        return f"With a friction of {edition.friction:g}, every piece slides at {slides:.1f}°."
    missed = f"No base was found that bears {min_tilt:g}° at every step."
    if late:
        missed += " More --seconds may find one."
    return obstacle(board, edition) or missed


def _record(found: "Tallest", gems: int) -> dict[str, Any]:
    facts = ("height", "upper_bound", "proven", "cut_short", "base_pieces")
    record = {fact: getattr(found, fact) for fact in facts}
    pieces = [_piece_record(placed) for placed in found.scene.pieces]
    return record | {
        "gems": gems,
        "tilt_deg": round(found.tilt_deg, 3),
        "bevel": found.scene.bevel,
        "pieces": pieces,
    }


def _piece_record(placed: "Placed") -> dict[str, Any]:
    """As a scene file has it."""
    if placed.level:
        return {"name": placed.name, "cubes": placed.cubes, "yaw": placed.lie.yaw}
    pose = {"position": placed.position, "quaternion": placed.quaternion}
    return {"name": placed.name, "cubes": placed.piece.shape.cells} | pose


def _height(found: "Tallest", gems: int) -> str:
    from sim.support.words import counted

    size = f"{counted(found.height, 'cube')} ({round(found.scene.centimetres(found.height), 2):g} cm)"
    return f"Height {size}, {plural(gems, 'gem')}."


def _bound(found: "Tallest") -> str:
    if found.height > found.upper_bound:
        return f"That beats every tower of level-lying pieces, none of which exceeds {found.upper_bound}."
    if found.proven:
        return "Proven: no tower of level-lying pieces on this board is taller."
    return f"This is the best found. No tower of level-lying pieces is taller than {found.upper_bound}."


def _how_it_lies(scene: "Scene", placed: "Placed") -> str:
    from sim.draw.paper.steps import shift_words

    if not placed.level:
        return f"leans by {placed.lie.lean:.0f}°"
    x, y, _ = placed.cubes[0]
    words = shift_words((x - math.floor(x + 0.5)) * scene.cube_mm, (y - math.floor(y + 0.5)) * scene.cube_mm)
    if placed.lie.yaw:
        words.append(f"turned by {placed.lie.yaw:.0f}°")
    return ", ".join(words)


def _show(found: "Tallest", gems: int, free: bool) -> None:
    from rich.table import Table

    from sim.cli.storeys import storeys

    scene = found.scene
    say(storeys(scene))
    steps = Table(box=None, pad_edge=False)
    for head in ("step", "piece", "part", "storeys", "off the grid"):
        steps.add_column(head, justify="right" if head == "step" else "left")
    for n, placed in enumerate(scene.pieces):
        low, high = round(placed.bottom) + 1, round(placed.top)
        part = "base" if n < found.base_pieces else "stack"
        span = f"{low}–{high}" if high > low else str(low)
        steps.add_row(str(n + 1), scene.label(n), part, span, _how_it_lies(scene, placed))
    say()
    say(steps)
    say()
    say(_height(found, gems), style="bold")
    say(f"Every step bears a tilt of {math.floor(round(found.tilt_deg * 10, 5)) / 10:.1f}°.")
    say(_bound(found), style="green" if found.proven else None)
    if not all(placed.level for placed in scene.pieces):
        say("The plans show a leaning piece only roughly; --sheet shows how to hold it.")
        if found.tilt_deg < _DELICATE_DEG:
            say("It takes a very steady hand. A larger --min-tilt gives a tower that is easier to build.")
    if found.cut_short and (free or not found.proven):
        say("The search was cut short; more --seconds may find a taller one.", style="yellow")
