"""`ubongo compare`."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli import campaigns, options
from sim.cli.output import emit, say

if TYPE_CHECKING:
    from sim.study.runs.comparing import Comparison


def command(
    run: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a run.", show_default=False)],
    other: Annotated[
        Path | None,
        typer.Argument(metavar="DIR", help="A second run to compare it with.", show_default=False),
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Within one run: builder, level, hand-error and so on."),
    ] = None,
    values: Annotated[
        list[str] | None,
        typer.Option("--values", metavar="A,B", help="Only these values, such as child,eager or 1,4."),
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Compare two finished runs, or any values within one."""
    from sim.study.runs.comparing import compare

    comparison = compare(run, other, by=by, values=values or None)
    if not as_json:
        _show(comparison)
        return
    for one in comparison.differences:
        emit(vars(one) | {"difference": one.difference.value, "interval": one.difference.span})


def _show(comparison: "Comparison") -> None:
    from sim.study.runs.findings import MEASURES

    digits = {measure.key: f"+{measure.digits}" for measure in MEASURES}
    heads = ["", "height on a\ncorrect base", "gems", "correct\nbases", "rounds with\na fall"]
    for (first, second), pair in groupby(comparison.differences, lambda one: (one.first, one.second)):
        say(f"{second} minus {first}", style="bold")
        rows = []
        for builder, differences in groupby(pair, lambda one: one.builder):
            cells = [
                ("*" if one.clear else "") + campaigns.cell(one.difference, digits[one.measure])
                for one in differences
            ]
            rows.append([builder or "all", *cells])
        campaigns.show_grid(heads, [rows])
    campaigns.show_sentences(comparison.notes)
