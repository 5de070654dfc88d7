"""The pages of a run, of a comparison and of a rescoring."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from PIL.Image import Image

from sim.draw.reports import stats_plots
from sim.draw.reports.page import save_page
from sim.draw.reports.plots import styled
from sim.draw.still.picture import picture
from sim.study.campaigns.provenance import model_name, spans
from sim.study.runs import boards, measures
from sim.study.runs.comparing import Comparison, of_column
from sim.study.runs.findings import Findings
from sim.study.runs.folder import Moment, Run
from sim.study.runs.plan import lines_text
from sim.study.runs.rounds import RoundRecord, Row
from sim.study.runs.scales import Rescoring, rescored
from sim.study.runs.summary import BoardRounds, Summary, column_name
from sim.support.files import FileName

_PICTURE = (480, 600)  # pixels
_MOST_PAIRS = 28  # that a run's report shows of one column: all those of 8 values


def differences_plot(comparison: Comparison) -> Figure:
    tables = {
        builder: {pair: [one.difference for one in row] for pair, row in rows.items()}
        for builder, rows in comparison.tables.items()
    }
    return stats_plots.dots(tables, zero=True)


def _compared(summary: Summary, column: str) -> dict[str, Any]:
    groups = summary.by(column)
    comparison = of_column(summary, column) if len(summary.pairs(column)) <= _MOST_PAIRS else None
    if comparison is not None and summary.usual(column) is not None:
        plot = differences_plot(comparison)
    else:
        rows = {name: [one.estimate(group) for one in measures.MEASURES] for name, group in groups.items()}
        plot = stats_plots.dots({"": rows})
    return {"column": column, "groups": groups, "plot": plot, "comparison": comparison}


def _crossing(summary: Summary, lines: str, along: str) -> tuple[str, str, Any, Figure]:
    if len(summary.compared[lines]) > max(stats_plots.MOST_PANELS, len(summary.compared[along])):
        lines, along = along, lines
    plot = stats_plots.crossing(summary.crossed(lines, along), column_name(along))
    return column_name(along), column_name(lines), summary.crossed(along, lines), plot


def _boards(summary: Summary) -> list[tuple[str, BoardRounds]]:
    named = [
        (f"{one.card.name} {one.card.edition}" if "edition" in summary.compared else one.card.name, one)
        for one in summary.boards.values()
    ]
    return sorted((pair for pair in named if pair[1].card.tower), key=lambda pair: pair[0])


def _examples(summary: Summary) -> list[tuple[str, Row, Image]]:
    run = summary.run
    chosen: list[tuple[str, RoundRecord | None, Moment]] = [
        ("The tallest", summary.tallest, "pieces"),
        ("A typical one", summary.typical, "pieces"),
        ("Just before a fall", summary.fallen, "falling"),
        ("After the fall", summary.fallen, "fallen"),
    ]
    return [
        (title, one.row, picture(run.scene(one, moment), _PICTURE, run.box_of(one.row.round).giraffe))
        for title, one, moment in chosen
        if one is not None and getattr(one, moment)
    ]


def _save(path: Path, template: str, title: str, **values: object) -> Path:
    helpers = {"lines_text": lines_text, "column_name": column_name, "model_name": model_name}
    with styled():
        save_page(path, template, title=title, m=measures, plots=stats_plots, **helpers, **values)
    return path


def save_summary(summary: Summary, findings: Findings) -> Path:
    run = summary.run
    rankings = {builder: findings.crowd.ranking(builder) for builder in summary.profiles}
    one_box = not run.head.other_boxes
    with styled():
        return _save(
            run.folder / "report.html",
            "stats.html",
            f"Tower heights in {summary.rounds:,} simulated rounds",
            summary=summary,
            findings=findings,
            rankings={builder: ranking for builder, ranking in rankings.items() if ranking},
            settings=run.head.settings,
            provenances=spans(run.head.provenances, summary.rounds),
            crossings=[_crossing(summary, *columns) for columns in summary.crossings()],
            comparisons=[_compared(summary, column) for column in summary.asked_first],
            rescoring=rescored(run, (), list(summary.profiles), summary.rounds) if one_box else None,
            boards=_boards(summary),
            uncovered=[(name, lost, total) for name, lost, total in boards.uncovered(summary) if lost],
            examples=_examples(summary),
        )


def save_comparison(comparison: Comparison, path: Path) -> Path:
    pairs = list(next(iter(comparison.tables.values())))
    title = f"A comparison: {pairs[0]}" if len(pairs) == 1 else f"A comparison of {len(pairs)} pairs"
    with styled():
        return _save(path, "compare.html", title, comparison=comparison, plot=differences_plot(comparison))


def save_rescoring(rescoring: Rescoring, path: Path) -> Path:
    sticks = {f"{one.role}\n{lines_text(one.giraffe)}": one.giraffe for one in rescoring.scales}
    return _save(
        path, "rescore.html", "The same rounds under other giraffes", rescoring=rescoring, sticks=sticks
    )


def stats_report(folder: FileName) -> Path:
    """Write report.html into the folder of a run, and return its path."""
    summary = Summary(Run.played(folder))
    return save_summary(summary, Findings(summary))
