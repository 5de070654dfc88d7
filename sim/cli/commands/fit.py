"""`ubongo fit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import campaigns, options
from sim.cli.output import emit, plural, say, warn
from sim.support.files import free_stem

if TYPE_CHECKING:
    from sim.study.fitting.fit import Figures, Fit

_UNLESS = "where a sheet does not say"


def command(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE", help="A sheet of rounds (CSV or xlsx), or a saved game.", show_default=False
        ),
    ],
    edition: Annotated[str, typer.Option(metavar="NAME", help=f"junior or adult, {_UNLESS}.")] = "junior",
    level: Annotated[
        str | None, typer.Option(metavar="N", help=f"1 to 4, {_UNLESS}. By default any.")
    ] = None,
    hourglass: Annotated[float, typer.Option(metavar="SECONDS", help=f"The time to build, {_UNLESS}.")] = 90,
    box: options.BoxOption = None,
    bevel: options.BevelOption = None,
    seed: options.SeedOption = 0,
    workers: campaigns.WorkersOption = None,
    scheduler: campaigns.SchedulerOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The report (ubongo-fit.html), or a folder for it.")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Find the simulated builder that plays most like each person, from the rounds that they played."""
    from sim.study.campaigns.workers import Backend, usable_cores
    from sim.study.fitting.fit import fit_all, observations_in

    backend = Backend(usable_cores() if workers is None else workers, scheduler, warn)
    players = observations_in(files, options.box_from(box, bevel=bevel), edition, level, hourglass)

    from sim.draw.reports.fit_report import save_fits

    page = _page(out)
    with campaigns.stages() as stages:
        fits = list(fit_all(players, seed, backend, stages))
    for fit in fits:
        if as_json:
            emit(_record(fit) | {"report": str(page)})
        else:
            _show(fit)
    save_fits(fits, page)
    if not as_json:
        say(f"The builders are models, and brackets hold 95% intervals. The report is {page}")


def _page(out: Path | None) -> Path:
    from sim.draw.reports.page import page_in

    page = (
        Path(f"{free_stem(Path(), 'ubongo-fit', '.html')}.html") if out is None else page_in(out, "fit.html")
    )
    options.require_output(page)
    return page


def _figures(observed: "Figures", fitted: "Figures") -> dict[str, Any]:
    estimates = {}
    for name in ("mean_height", "collapse_rate", "base_ok_rate"):
        estimates[f"observed_{name}"] = getattr(observed, name)
        estimates[f"fitted_{name}"] = getattr(fitted, name)
    return {"rounds": observed.rounds, **campaigns.with_intervals(estimates)}


def _record(fit: "Fit") -> dict[str, Any]:
    check = fit.held_out
    return {
        "player": fit.player,
        "builder": fit.builder,
        **_figures(fit.observed, fit.fitted),
        "parameters": [vars(parameter) for parameter in fit.parameters],
        "too_few_rounds": fit.too_few_rounds,
        "held_out": check and _figures(check.observed, check.simulated) | {"agrees": check.agrees},
        "notes": fit.notes,
    }


def _show(fit: "Fit") -> None:
    say(f"{fit.player}, in {plural(fit.rounds, 'round')}, plays most like", style="bold")
    say(f"  {fit.builder}\n")
    rows = [
        [
            name,
            campaigns.cell(one.mean_height, ".1f"),
            campaigns.cell(one.collapse_rate, ".0%"),
            campaigns.cell(one.base_ok_rate, ".0%"),
        ]
        for name, one in (("observed", fit.observed), ("the builder", fit.fitted))
    ]
    campaigns.show_grid(["", "height in cubes", "rounds with a fall", "correct bases"], [rows])
    if fit.parameters:
        rows = [
            [one.meaning, one.value_text if one.fitted else f"{one.value_text}, unchanged", one.range_text]
            for one in fit.parameters
        ]
        campaigns.show_grid([f"from {fit.kind}", "value", "fits as well"], [rows], words=3)
    campaigns.show_sentences(fit.notes)
