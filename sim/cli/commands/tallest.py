"""`ubongo tallest`: the tallest tower that can be built on a board."""

import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import options
from sim.cli.output import emit, plural, progress, say
from sim.support.errors import InputError, located
from sim.support.numbers import real_number

if TYPE_CHECKING:
    from sim.parts.board import Board
    from sim.parts.editions import Edition
    from sim.parts.placed import Placed
    from sim.parts.scene import Scene
    from sim.search.tallest import Tallest
    from sim.study.intervals import Estimate
    from sim.tower.collision.hand import Hand
    from sim.tower.verdict.builds import Builds


def command(
    board: options.BoardArgument = None,
    edition: options.EditionOption = None,
    pieces: options.PiecesOption = None,
    box: options.BoxOption = None,
    bevel: options.BevelOption = None,
    free: Annotated[
        bool, typer.Option("--free", help="Also let pieces above the base lean and hang.")
    ] = False,
    min_tilt: Annotated[
        float, typer.Option(metavar="DEG", help="The tilt of the table that every step must bear.")
    ] = 1.0,
    slip: Annotated[
        str | None,
        typer.Option(
            "--slip",
            "--hand-error",
            metavar="LENGTH",
            help="Find a tower for a hand with this typical error of place, in cubes or as 2mm.",
        ),
    ] = None,
    twist: Annotated[
        float | None, typer.Option(metavar="DEG", help="That hand's typical error of turn. By default 2.")
    ] = None,
    chance: Annotated[
        str | None,
        typer.Option(
            metavar="P",
            help="How often the hand must finish it, as 0.8 or 80%. By default 0.9 if a hand is given.",
        ),
    ] = None,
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
    own = options.box_from(box or options.box_named_by(board), giraffe=giraffe)
    scale = own.giraffe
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
    wanted = None if chance is None else _chance_from(chance)
    several = len(boards) > 1
    for puzzle, rules in boards:
        hand = None if slip is None and twist is None else options.hand_from(slip, twist, rules.cube_mm)
        start = time.monotonic()
        with progress(f"Searching {puzzle.label}" if several else "Searching") as report:
            found = tallest(
                puzzle.board,
                rules,
                min_tilt,
                seconds,
                report,
                free=free,
                keep_on_interrupt=not several,
                hand=hand,
                chance=wanted,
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
                    **dict.fromkeys(("chance", "chance_low", "chance_high", "most_bevel")),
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
            say(f"{heading}{_height(found, gems)} {_bound(found)} Finished in {found.chance:.1%} of builds.")
        else:
            measured = own.changed(bevel=rules.bevel).measured("bevel")
            _show(found, gems, free, own_hand=hand is not None or wanted is not None, measured=measured)
        if sheet:
            with progress("Drawing the steps"):
                save_sheet(found.scene, sheet, scale, hand=hand, box=own)
        for path in (out, sheet):
            if path and not as_json:
                say(f"Saved {path}")


def _chance_from(text: str) -> float:
    from sim.search.tallest import require_chance

    number = text.strip().removesuffix("%")
    with located("--chance"):
        chance = real_number("the chance", number) / (1 if number == text.strip() else 100)
        require_chance(chance)
    return chance


def _rate(counted: "Builds") -> "Estimate":
    from sim.study.intervals import rate

    return rate(counted.finished, counted.builds)


def _finishes(found: "Tallest", hand: "Hand", counted: "Builds") -> str:
    low, high = _rate(counted).ends(".1%")
    return (
        f"A hand that errs by {hand.slip * found.scene.cube_mm:.3g} mm and {hand.twist:g}° finishes it in "
        f"{counted.chance:.1%} of {counted.builds:,} builds (95% interval {low} to {high})."
    )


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
    chance, low, high, builds = _rate(found.builds)
    return record | {
        "gems": gems,
        "tilt_deg": round(found.tilt_deg, 3),
        "bevel": found.scene.bevel,
        "most_bevel": found.most_bevel,
        "chance": chance,
        "chance_low": low,
        "chance_high": high,
        "builds": builds,
        "slip_cubes": found.hand.slip,
        "twist_deg": found.hand.twist,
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


def _show(found: "Tallest", gems: int, free: bool, own_hand: bool, measured: bool) -> None:
    from rich.table import Table

    from sim.cli.storeys import storeys
    from sim.search.steady import ORDINARY_HAND, builds_for
    from sim.support import limits
    from sim.tower.verdict.builds import count_builds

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
    say(_finishes(found, found.hand, found.builds))
    if not own_hand and found.chance > 0.5:
        say(_finishes(found, ORDINARY_HAND, count_builds(scene, ORDINARY_HAND, builds_for(scene))))
    if found.most_bevel is not None and found.most_bevel < limits.BEVEL:
        most, own = (f"{bevel * scene.cube_mm:.2g} mm" for bevel in (found.most_bevel, scene.bevel))
        known = f"Yours was measured as {own}." if measured else f"We assume {own}; calibrate measures yours."
        say(f"It can be built if the pieces' bevel is at most {most}. {known}")
    say(f"Every step bears a tilt of {math.floor(round(found.tilt_deg * 10, 5)) / 10:.1f}°.")
    say(_bound(found), style="green" if found.proven else None)
    if not all(placed.level for placed in scene.pieces):
        say("The plans show a leaning piece only roughly; --sheet shows how to hold it.")
    if not own_hand and found.chance < 0.5:
        say("--chance 0.9 gives a tower that is easier to build.")
    if found.cut_short:
        better = "steadier" if found.proven and not free else "taller"
        say(f"The search was cut short; more --seconds may find a {better} one.", style="yellow")
