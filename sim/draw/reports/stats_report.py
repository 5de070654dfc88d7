"""report.html of a run."""

from pathlib import Path

from sim.draw.reports import stats_plots
from sim.draw.reports.page import save_page
from sim.draw.reports.plots import styled
from sim.draw.still.picture import picture
from sim.parts.giraffe import Giraffe
from sim.study.runs.folder import Run
from sim.study.runs.summary import Group, Summary, Value, summarise

_UNITS = {"hand_error": " cubes", "hourglass": " s"}
_PICTURE = (560, 640)


def value_name(column: str, value: Value) -> str:
    if column == "level":
        return f"level {value}"
    return f"{value:g}{_UNITS.get(column, '')}" if isinstance(value, float) else str(value)


def comparisons(summary: Summary) -> dict[str, dict[str, Group]]:
    """The groups of each thing that the run compares, under names for people."""
    return {
        column.replace("_", " "): {value_name(column, value): group for value, group in groups.items()}
        for column, groups in summary.by.items()
    }


def save_summary(summary: Summary) -> Path:
    run, compared = summary.run, comparisons(summary)
    settings, giraffe = run.head.settings, Giraffe(run.head.settings.giraffe)
    builders = compared.get("builder") or {next(iter(settings.builders)): summary.overall}
    boards = sorted(summary.boards.values(), key=lambda b: (b.row.board_id or "", b.row.board, b.row.edition))
    names = [
        (board.row.board_id or board.row.board) + (f" {board.row.edition}" if "edition" in compared else "")
        for board in boards
    ]
    examples = {"The tallest": summary.tallest, "A typical one": summary.typical, "A fall": summary.fallen}
    with styled():
        save_page(
            path := run.folder / "report.html",
            "stats.html",
            title=f"Tower heights in {summary.rounds:,} simulated rounds",
            summary=summary,
            settings=settings,
            played_with=run.head.stints,
            builders=builders,
            heights=stats_plots.heights(builders, giraffe),
            risk=stats_plots.risk(builders),
            fewest_releases=stats_plots.FEWEST_RELEASES,
            fewest_deals=stats_plots.FEWEST_DEALS,
            comparisons=[(name, groups, stats_plots.comparison(groups)) for name, groups in compared.items()],
            boards=list(zip(names, boards, strict=True)),
            boards_plot=stats_plots.boards(boards, names),
            examples=[
                (title, record.row, picture(run.scene(record, fallen=title == "A fall"), _PICTURE, giraffe))
                for title, record in examples.items()
                if record is not None
            ],
        )
    return path


def stats_report(folder: str | Path) -> Path:
    """Write report.html into the folder of a run, and return its path."""
    run = Run.open(folder)
    run.round(0)
    return save_summary(summarise(run))
