"""`ubongo compare`."""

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
        typer.Option(metavar="COLUMN", help="Within one run: builder, level, without, bevel and so on."),
    ] = None,
    values: Annotated[
        list[str] | None,
        typer.Option("--values", metavar="A,B", help="Only these values, such as child,eager or 1,4."),
    ] = None,
    out: campaigns.PageOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Compare two runs, or any values within one."""
    from sim.study.runs.comparing import compare

    comparison = compare(run, other, by=by, values=values or None)
    page = campaigns.page_for(out, "compare.html", run, other)
    if page is not None:
        from sim.draw.reports.stats_report import save_comparison

        save_comparison(comparison, page)
    if not as_json:
        _show(comparison)
        if page is not None:
            say(f"The page is {page}")
        return
    for one in comparison.differences:
        emit(vars(one) | {"difference": one.difference.value, "interval": one.difference.span})


def _show(comparison: "Comparison") -> None:
    from sim.study.runs.measures import BY_KEY

    for builder, pairs in comparison.tables.items():
        rows = [
            [pair.replace(" minus ", "\nminus ")]
            + [
                "*" * one.clear + campaigns.cell(one.difference, f"+{BY_KEY[one.measure].digits}")
                for one in row
            ]
            for pair, row in pairs.items()
        ]
        campaigns.show_grid([builder, *campaigns.MEASURE_HEADS[1:]], [rows])
    campaigns.show_sentences(comparison.notes)
