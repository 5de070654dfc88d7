"""`ubongo calibrate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli import options
from sim.cli.output import emit, say

if TYPE_CHECKING:
    from sim.study.calibration import Calibration


def command(
    slides: Annotated[
        list[str] | None,
        typer.Option(metavar="DEG,…", help="Slopes at which a lying piece begins to slide on another."),
    ] = None,
    tips: Annotated[
        list[str] | None,
        typer.Option(metavar="DEG,…", help="Slopes at which the upright domino tips, as 24 or 12.1cm/30cm."),
    ] = None,
    cube_mm: Annotated[
        float | None, typer.Option(metavar="MM", help="The edge of one of your cubes.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The box to write. An existing one keeps all else.")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Measure your own pieces' friction and bevel, with a book and a ruler."""
    from sim.study.calibration import calibrate

    if not (slides or tips or cube_mm is not None or out or as_json):
        _explain()
        return
    found = calibrate(slides or (), tips or (), cube_mm=cube_mm, out=out)
    if as_json:
        emit(found.summary | {"out": out and str(out)})
        return
    _show(found)
    if out is None:
        say("Nothing was saved. To keep these values in a box, add --out ours.toml.")
    else:
        say(f"Saved {out}. Give it to any command with --box.", style="bold")


def _explain() -> None:
    from rich.text import Text

    from sim.study import calibration

    say(Text(f"Two experiments tie the simulator to your own pieces. {calibration.PREPARING}\n"))
    say(Text.assemble(("Friction. ", "bold"), calibration.SLIDING, "\n"))
    say(Text.assemble(("Bevel. ", "bold"), calibration.TIPPING, " The bevel is what matters most.\n"))
    say("Then give each reading as the rise over the book's length, or in degrees:")
    say(f"  {calibration.EXAMPLE}\n")
    say("For a sheet with pictures and room for the readings:\n  ubongo print calibration --out measure.pdf")


def _show(found: "Calibration") -> None:
    if found.friction is None:
        say("Friction  not measured; --slides gives it")
    else:
        low, high = found.intervals["friction"]
        say(f"Friction  {found.friction:.2f} (95% interval {low:.2f} to {high:.2f})")
    if found.bevel is None:
        say("Bevel     not measured; --tips gives it, and it matters most")
    else:
        low, high = (end * found.cube_mm for end in found.intervals["bevel"])
        say(
            f"Bevel     {found.bevel:.3f} cube, which is {found.bevel * found.cube_mm:.2f} mm on cubes of "
            f"{found.cube_mm:g} mm (95% interval {low:.2f} to {high:.2f} mm)"
        )
