"""`ubongo stats`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import campaigns, options
from sim.cli.output import emit, plural, progress, say, warn

if TYPE_CHECKING:
    from sim.study.runs.findings import Findings
    from sim.study.runs.measures import Group
    from sim.study.runs.summary import Summary

_USUAL_ROUNDS = 640
_FEWEST_DEALS = 25  # when boxes, pieces or boards are compared, which makes a deal large
_MOST_UNASKED = 4000  # rounds
_ROUNDS_TO_PAY_FOR_A_WORKER = 100
_MOST_COLUMNS = 6  # of one thing against another, in a terminal
_COMPARE = "Things to compare (as A,B or a repeated option) or to draw (LOW..HIGH)"


def _values(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel=_COMPARE, show_default=False)


def command(
    rounds: Annotated[
        int | None,
        typer.Option(help=f"Rounds in all, shared among the things compared ({_USUAL_ROUNDS} or more)."),
    ] = None,
    seed: options.SeedOption = 0,
    edition: Annotated[list[str] | None, _values("NAME", "junior (the default) or adult.")] = None,
    level: Annotated[list[str] | None, _values("N", "1 to 4. By default all.")] = None,
    board: Annotated[
        list[str] | None, _values("BOARD", "A board or a file of boards; repeat the option to compare.")
    ] = None,
    builder: Annotated[
        list[str] | None,
        _values(
            "NAME",
            "child, careful, eager, expert (by default all), child:slip=0.08..0.2, or mine.py:MyClass.",
        ),
    ] = None,
    hand_error: Annotated[
        list[str] | None,
        _values("CUBES", "Such as 0.1 or 2mm, in place of each builder's own.", "--hand-error", "--slip"),
    ] = None,
    friction: Annotated[list[str] | None, _values("MU", "By default the box's, 0.5.")] = None,
    hourglass: Annotated[list[str] | None, _values("SECONDS", "By default 90.")] = None,
    bevel: Annotated[
        list[str] | None, _values("CUBES", "Such as 0.04 or 1mm. By default the box's, 0.06.")
    ] = None,
    without: Annotated[list[str] | None, _values("PIECE", "A piece to leave out, none, or each.")] = None,
    box: Annotated[list[str] | None, _values("FILE", "Your own box, or standard.")] = None,
    pieces: Annotated[list[str] | None, _values("FILE", "Your own piece set, or standard.")] = None,
    giraffe: Annotated[
        list[str] | None, _values("SCALE", "Such as 0,4,7,10,13, or a file; repeat the option to compare.")
    ] = None,
    engine: Annotated[
        list[str] | None,
        _values("NAME", "auto (the default) simulates only falls and close calls, bullet all."),
    ] = None,
    workers: campaigns.WorkersOption = None,
    scheduler: campaigns.SchedulerOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run's folder (ubongo-stats). A run there goes on.")
    ] = None,
    csv: Annotated[bool, typer.Option("--csv", help="Also write rounds.csv.")] = False,
    as_json: options.JsonOption = False,
) -> None:
    """Simulate many rounds, and report how high the towers get."""
    from sim.study.campaigns.workers import Backend, workers_for
    from sim.study.runs.findings import Findings
    from sim.study.runs.folder import Run
    from sim.study.runs.plan import plan_of
    from sim.study.runs.stats import play_run
    from sim.study.runs.summary import Summary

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
        bevels=bevel,
        box=box or next(filter(None, map(options.box_named_by, board or ())), None),
        pieces=pieces,
        giraffes=giraffe,
        without=without,
    )
    folder = out or Run.usual_folder("ubongo-stats", plan.settings)
    if rounds is None:
        size = plan.settings.deal_size
        deals = min(_FEWEST_DEALS, _MOST_UNASKED // size) if plan.settings.choices else 0
        rounds = max(math.ceil(_USUAL_ROUNDS / size), deals) * size
    if workers is None:
        workers = workers_for(rounds, _ROUNDS_TO_PAY_FOR_A_WORKER)
    with campaigns.stoppable(folder, "round"), progress("Playing") as report:
        run, throughput = play_run(plan, rounds, folder, Backend(workers, scheduler, warn), csv, report)

    from sim.draw.reports.stats_report import save_summary

    summary = Summary(run, rounds)
    findings = Findings(summary)
    page = save_summary(summary, findings)
    if as_json:
        emit(_record(summary, findings) | {"rounds_per_second": throughput.per_second, "out": str(folder)})
        return
    _show(summary)
    campaigns.show_sentences(findings.sentences)
    if rounds < plan.settings.deal_size:
        say(f"Some of the things compared were never played. That takes --rounds {plan.settings.deal_size}.")
    speed = campaigns.throughput_text(*throughput, "round")
    say(f"{speed}. The rows are in {folder}, and the report is {page}")


def _figures(group: "Group") -> dict[str, Any]:
    from sim.study.runs.measures import ANY_HEIGHT, MEASURES

    return {one.key: one.estimate(group) for one in (ANY_HEIGHT, *MEASURES)}


def _record(summary: "Summary", findings: "Findings") -> dict[str, Any]:
    from sim.study.campaigns.provenance import spans
    from sim.study.runs.boards import uncovered
    from sim.support.ranges import Range

    overall = _figures(summary.overall) | {"simulated_rate": summary.simulated.rate}
    groups = [
        {column: str(value) if isinstance(value, Range) else value for column, value in values.items()}
        | {"rounds": group.rounds, **campaigns.with_intervals(_figures(group))}
        for values, group in summary.groups()
    ]
    models = [
        {"model": provenance.model, "first_round": numbers[0], "last_round": numbers[-1]}
        for numbers, provenance in spans(summary.run.head.provenances, summary.rounds)
    ]
    ranking = [
        {"builder": builder, "figure": one.unknown.figure, "range": str(one.unknown.span)}
        | campaigns.with_intervals(
            dict(zip(("height_share", "gems_share"), one.shares.values(), strict=True))
        )
        for builder in summary.profiles
        for one in findings.crowd.ranking(builder)
    ]
    more = {
        "findings": findings.sentences,
        "groups": groups,
        "models": models,
        "ranking": ranking,
        "verdicts": [verdict._asdict() for verdict in findings.verdicts],
        "uncovered": {name: lost for name, lost, _ in uncovered(summary)},
    }
    return {"rounds": summary.rounds, **campaigns.with_intervals(overall), **more}


def _show(summary: "Summary") -> None:
    from sim.study.runs.measures import MEASURES

    say(
        f"{plural(summary.rounds, 'round')} of simulated builders, which are models of players.", style="bold"
    )
    cube_cm = summary.run.head.settings.cube_mm / 10
    say(f"Heights are in cubes of {cube_cm:g} cm, and 95% intervals are in brackets.\n")
    sections = [{"all": summary.overall}, *map(summary.by, summary.compared)]
    campaigns.show_grid(
        campaigns.MEASURE_HEADS,
        [
            [
                [name, *(campaigns.cell(measure.estimate(group), measure.digits) for measure in MEASURES)]
                for name, group in groups.items()
            ]
            for groups in sections
        ],
    )
    for first, second in summary.crossings():
        _show_crossing(summary, first, second)


def _show_crossing(summary: "Summary", across: str, down: str) -> None:
    from sim.study.runs.measures import GEMS, HEIGHT
    from sim.study.runs.summary import column_name

    if max(len(summary.compared[column]) for column in (across, down)) > _MOST_COLUMNS:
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
