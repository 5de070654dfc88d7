"""`ubongo stats`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import campaigns, options
from sim.cli.output import emit, plural, progress, say, warn

if TYPE_CHECKING:
    from sim.study.runs.summary import Group, Summary

_USUAL_ROUNDS = 640
_ROUNDS_TO_PAY_FOR_A_WORKER = 100
_MOST_COLUMNS = 6  # of one thing against another, in a terminal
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
        list[str] | None, _values("BOARD", "A board or a file of boards; repeat the option for more.")
    ] = None,
    builder: Annotated[
        list[str] | None,
        _values("NAME", "child, careful, eager, expert (by default all), eager:goal=13, or mine.py:MyClass."),
    ] = None,
    hand_error: Annotated[list[str] | None, _values("CUBES", "In place of each builder's own.")] = None,
    friction: Annotated[list[str] | None, _values("MU", "By default the box's, 0.5.")] = None,
    hourglass: Annotated[list[str] | None, _values("SECONDS", "By default 90.")] = None,
    engine: Annotated[
        str, typer.Option(metavar="auto|bullet", help="auto simulates only falls and close calls.")
    ] = "auto",
    workers: campaigns.WorkersOption = None,
    scheduler: campaigns.SchedulerOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run's folder (ubongo-stats). A run there goes on.")
    ] = None,
    csv: Annotated[bool, typer.Option("--csv", help="Also write rounds.csv.")] = False,
    box: options.BoxOption = None,
    bevel: options.BevelOption = None,
    pieces: options.PiecesOption = None,
    giraffe: options.GiraffeOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Simulate many rounds, and report how high the towers get."""
    from sim.study.campaigns.workers import Backend, workers_for
    from sim.study.runs.folder import Run
    from sim.study.runs.plan import plan_of
    from sim.study.runs.stats import play_run
    from sim.study.runs.summary import Summary

    box = box or next(filter(None, map(options.box_named_by, board or ())), None)
    plan = plan_of(
        seed=seed,
        engine=engine,
        editions=edition,
        levels=level,
        boards=board,
        builders=builder,
        hand_errors=hand_error,
        frictions=friction,
        hourglasses=hourglass,
        box=options.box_from(box, pieces=pieces, giraffe=giraffe, bevel=bevel),
    )
    folder = out or Run.usual_folder("ubongo-stats", plan.settings)
    if rounds is None:
        rounds = math.ceil(_USUAL_ROUNDS / plan.settings.variants) * plan.settings.variants
    if workers is None:
        workers = workers_for(rounds, _ROUNDS_TO_PAY_FOR_A_WORKER)
    with campaigns.stoppable(folder, "round"), progress("Playing") as report:
        run, throughput = play_run(plan, rounds, folder, Backend(workers, scheduler, warn), csv, report)

    from sim.draw.reports.stats_report import save_summary

    summary = Summary(run, rounds)
    page = save_summary(summary)
    if as_json:
        emit(_record(summary) | {"rounds_per_second": throughput.per_second, "out": str(folder)})
        return
    _show(summary)
    speed = campaigns.throughput_text(*throughput, "round")
    say(f"{speed}. The rows are in {folder}, and the report is {page}")


def _figures(group: "Group") -> dict[str, Any]:
    from sim.study.runs.findings import MEASURES

    return {"mean_height": group.height.mean} | {one.key: one.estimate(group) for one in MEASURES}


def _record(summary: "Summary") -> dict[str, Any]:
    from sim.study.campaigns.provenance import spans
    from sim.study.runs.findings import findings

    overall = _figures(summary.overall) | {"simulated_rate": summary.simulated.rate}
    groups = [
        {**values, "rounds": group.height.count, **campaigns.with_intervals(_figures(group))}
        for values, group in summary.combinations()
    ]
    models = [
        {"model": provenance.model, "first_round": numbers[0], "last_round": numbers[-1]}
        for numbers, provenance in spans(summary.run.head.provenances, summary.rounds)
    ]
    more = {"findings": findings(summary), "groups": groups, "models": models}
    return {"rounds": summary.rounds, **campaigns.with_intervals(overall), **more}


def _show(summary: "Summary") -> None:
    from sim.study.runs.findings import MEASURES, crossings, findings

    say(
        f"{plural(summary.rounds, 'round')} of simulated builders, which are models of players.", style="bold"
    )
    cube_cm = summary.run.head.settings.cube_mm / 10
    say(f"Heights are in cubes of {cube_cm:g} cm, and 95% intervals are in brackets.\n")
    sections = [{"all": summary.overall}, *map(summary.by, summary.compared)]
    campaigns.show_grid(
        ["", "height on a\ncorrect base", "gems", "correct\nbases", "rounds with\na fall"],
        [
            [
                [name, *(campaigns.cell(measure.estimate(group), measure.digits) for measure in MEASURES)]
                for name, group in groups.items()
            ]
            for groups in sections
        ],
    )
    for first, second in crossings(summary):
        _show_crossing(summary, first, second)
    campaigns.show_sentences(findings(summary))


def _show_crossing(summary: "Summary", across: str, down: str) -> None:
    from sim.study.runs.findings import GEMS, HEIGHT
    from sim.study.runs.summary import column_name

    if len(summary.compared[across]) > _MOST_COLUMNS:
        across, down = down, across
    if len(summary.compared[across]) > _MOST_COLUMNS:
        say(f"The report shows {column_name(down)} against {column_name(across)}.\n")
        return
    crossed = summary.crossed(down, across)
    for measure in (HEIGHT, GEMS):
        say(f"{measure.title.capitalize()}, by {column_name(down)} and {column_name(across)}", style="bold")
        rows = [
            [name, *(campaigns.cell(measure.estimate(group), measure.digits) for group in groups.values())]
            for name, groups in crossed.items()
        ]
        campaigns.show_grid(["", *summary.by(across)], [rows])
