"""report.html of a run."""

from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from PIL.Image import Image

from sim.draw.reports import stats_plots
from sim.draw.reports.page import save_page
from sim.draw.reports.plots import styled
from sim.draw.still.picture import picture
from sim.study.campaigns.provenance import model_name, spans
from sim.study.runs import findings
from sim.study.runs.folder import Run
from sim.study.runs.rounds import Row
from sim.study.runs.scales import lines_text, rescored
from sim.study.runs.summary import BoardHeights, Group, Summary, column_name
from sim.support.files import FileName

_PICTURE = (560, 640)  # pixels
_MOST_PAIRED = 8  # values, of which the report shows every pair


class _Compared(NamedTuple):
    what: str
    groups: dict[str, Group]
    plot: Figure
    pairs: dict[findings.Measure, Any]


class _Crossing(NamedTuple):
    what: str
    other: str
    groups: dict[str, dict[str, Group]]
    plot: Figure


def _compared(summary: Summary, column: str) -> _Compared:
    groups = summary.by(column)
    pairs = {}
    if len(groups) <= _MOST_PAIRED:
        pairs = {one: findings.all_pairs(summary, column, one) for one in (findings.HEIGHT, findings.GEMS)}
    return _Compared(column_name(column), groups, stats_plots.comparison(groups), pairs)


def _crossing(summary: Summary, lines: str, along: str) -> _Crossing:
    if len(summary.compared[lines]) > max(stats_plots.MOST_PANELS, len(summary.compared[along])):
        lines, along = along, lines
    plot = stats_plots.crossing(summary.crossed(lines, along), column_name(along))
    return _Crossing(column_name(along), column_name(lines), summary.crossed(along, lines), plot)


def _boards(summary: Summary) -> list[tuple[str, BoardHeights]]:
    named = []
    for board in summary.boards.values():
        name = board.row.board_id or board.row.board
        named.append((f"{name} {board.row.edition}" if "edition" in summary.compared else name, board))
    return sorted(named, key=lambda pair: pair[0])


def _examples(summary: Summary) -> list[tuple[str, Row, Image]]:
    chosen = [
        ("The tallest", summary.tallest, False),
        ("A typical one", summary.typical, False),
        ("A fall", summary.fallen, True),
    ]
    return [
        (title, record.row, picture(summary.run.scene(record, fallen), _PICTURE, summary.giraffe))
        for title, record, fallen in chosen
        if record is not None
    ]


def save_summary(summary: Summary) -> Path:
    run = summary.run
    path = run.folder / "report.html"
    boards = _boards(summary)
    with styled():
        save_page(
            path,
            "stats.html",
            title=f"Tower heights in {summary.rounds:,} simulated rounds",
            summary=summary,
            findings=findings.findings(summary),
            measures=findings.MEASURES,
            settings=run.head.settings,
            box=run.head.box,
            provenances=spans(run.head.provenances, summary.rounds),
            model_name=model_name,
            heights=stats_plots.heights(summary.profiles, summary.giraffe),
            risk=stats_plots.risk(summary.profiles),
            fewest_releases=stats_plots.FEWEST_RELEASES,
            fewest_deals=stats_plots.FEWEST_DEALS,
            crossings=[_crossing(summary, *columns) for columns in findings.crossings(summary)],
            comparisons=[_compared(summary, column) for column in summary.compared],
            rescoring=rescored(run, (), list(summary.profiles), summary.rounds),
            lines_text=lines_text,
            boards=boards,
            boards_plot=stats_plots.boards(boards),
            examples=_examples(summary),
        )
    return path


def stats_report(folder: FileName) -> Path:
    """Write report.html into the folder of a run, and return its path."""
    run = Run.open(folder)
    run.round(0)
    return save_summary(Summary(run))
