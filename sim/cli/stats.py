"""`ubongo stats`."""

import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import options
from sim.cli.output import emit, plural, progress, say
from sim.parts.errors import InputError

if TYPE_CHECKING:
    from sim.study.runs.summary import Summary

_USUAL_ROUNDS = 640
_COMPARE = "Things to compare (repeat an option, or part its values with commas)"


def _values(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel=_COMPARE, show_default=False)


def command(
    rounds: Annotated[
        int | None,
        typer.Option(help=f"Rounds in all, shared among the things compared (about {_USUAL_ROUNDS})."),
    ] = None,
    seed: options.SeedOption = 0,
    edition: Annotated[list[str] | None, _values("NAME", "junior (the default) or adult.")] = None,
    level: Annotated[list[str] | None, _values("N", "1 to 4. By default all.")] = None,
    board: Annotated[
        list[str] | None, _values("BOARD", "Your own boards; repeat the option for more.")
    ] = None,
    builder: Annotated[
        list[str] | None,
        _values("NAME", "child, careful, eager, expert (by default all), eager:goal=13, or mine.py:MyClass."),
    ] = None,
    hand_error: Annotated[list[str] | None, _values("CUBES", "In place of each builder's own.")] = None,
    friction: Annotated[list[str] | None, _values("MU", "By default 0.5.")] = None,
    hourglass: Annotated[list[str] | None, _values("SECONDS", "By default 90.")] = None,
    engine: Annotated[
        str, typer.Option(metavar="auto|bullet", help="auto simulates only falls and close calls.")
    ] = "auto",
    workers: Annotated[
        int | None, typer.Option(help="Local processes. By default one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run's folder (ubongo-stats). A run there goes on.")
    ] = None,
    csv: Annotated[bool, typer.Option("--csv", help="Also write rounds.csv.")] = False,
    pieces: options.PiecesOption = None,
    giraffe: options.GiraffeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Simulate many rounds, and report how high the towers get."""
    from sim.study.jobs.workers import workers_for
    from sim.study.runs.folder import Run
    from sim.study.runs.plan import plan_of
    from sim.study.runs.stats import play_run
    from sim.study.runs.summary import summarise

    plan = plan_of(
        seed=seed,
        engine=engine,
        editions=_split(edition),
        levels=_split(level),
        boards=board or (),
        builders=_split(builder),
        hand_errors=_numbers("--hand-error", hand_error),
        frictions=_numbers("--friction", friction),
        hourglasses=_numbers("--hourglass", hourglass),
        giraffe=options.giraffe_from(giraffe),
        pieces=options.pieces_from(pieces),
    )
    variants, folder = plan.settings.variants, out or Run.usual_folder("ubongo-stats", plan.settings)
    rounds = math.ceil(_USUAL_ROUNDS / variants) * variants if rounds is None else rounds
    if workers is None:  # starting a process costs as much as some dozens of rounds
        workers = workers_for(rounds, 50)
    try:
        with progress("Playing") as report:
            sitting = play_run(
                plan, rounds, folder, workers=workers, scheduler=scheduler, csv=csv, progress=report
            )
    except KeyboardInterrupt:
        print(f"Stopped. {folder} keeps the finished rounds, and the same command goes on.", file=sys.stderr)
        raise typer.Exit(130) from None

    from sim.draw.reports.stats_report import save_summary

    summary = summarise(sitting.run, rounds)
    page = save_summary(summary)
    speed = round(sitting.new / sitting.seconds, 2) if sitting.new else 0.0
    if as_json:
        emit(_record(summary) | {"rounds_per_second": speed, "out": str(folder)})
        return
    _show(summary)
    pace = f"{plural(sitting.new, 'new round')} at {speed:.1f} a second" if sitting.new else "No new rounds"
    say(f"{pace}. The tables are in {folder}, and the report is {page}")


def _split(values: list[str] | None) -> list[str]:
    return [part.strip() for value in values or () for part in value.split(",")]


def _numbers(option: str, values: list[str] | None) -> list[float]:
    try:
        return [float(part) for part in _split(values)]
    except ValueError as error:
        raise InputError(f"{option}: {error}. Write numbers like 0.2,0.5.") from None


def _record(summary: "Summary") -> dict[str, Any]:
    overall = summary.overall
    estimates = {
        "mean_height": overall.height.mean,
        "base_ok_rate": overall.base_ok.rate,
        "mean_valid_height": overall.valid_height.mean,
        "collapse_rate": overall.collapsed.rate,
        "mean_gems": overall.gems.mean,
        "simulated_rate": summary.simulated.rate,
    }
    intervals = {name: None if e.low is None else [e.low, e.high] for name, e in estimates.items()}
    return {
        "rounds": summary.rounds,
        **{name: e.value for name, e in estimates.items()},
        "intervals": intervals,
    }


def _show(summary: "Summary") -> None:
    from rich import box
    from rich.table import Column, Table

    from sim.draw.reports.page import interval
    from sim.draw.reports.stats_report import comparisons

    heads = "height on a\ncorrect base", "gems", "correct\nbases, %", "rounds with\na fall, %"
    table = Table("", *(Column(head, justify="right") for head in heads), box=box.SIMPLE_HEAD, pad_edge=False)
    for what, groups in ({"": {"all": summary.overall}} | comparisons(summary)).items():
        for name, group in groups.items():
            means = interval(group.valid_height.mean, ".1f"), interval(group.gems.mean, ".1f")
            rates = (
                interval(tally.rate, ".0%").replace("%", "") for tally in (group.base_ok, group.collapsed)
            )
            label = name if what == "builder" or not name[0].isdigit() else f"{what} {name.split()[0]}"
            table.add_row(label, *(cell.replace(" to ", "–") for cell in (*means, *rates)))
        table.add_section()
    say(
        f"{plural(summary.rounds, 'round')} of simulated builders, which are models of players.", style="bold"
    )
    say("Heights are in cubes of 2 cm, and 95% intervals are in brackets.")
    say(table)
