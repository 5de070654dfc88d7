"""How the results of runs, tournaments and fits look in a notebook."""

from collections.abc import Iterable
from html import escape
from importlib import import_module
from typing import Any

import pyarrow

from sim.library.markup import html_of, rows_html
from sim.study.fitting.fit import Fit, Fits
from sim.study.runs.comparing import Comparison
from sim.study.runs.measures import BY_KEY
from sim.study.runs.plan import lines_text
from sim.study.runs.scales import Rescoring
from sim.study.tournaments.standings import Standings, seat_words
from sim.study.tournaments.tournament import Tournament

_ROUND_COLUMNS = ("round", "builder", "level", "board_id", "base_ok", "height", "gems", "collapsed", "ended")
_ROUNDS_SHOWN = 8


def _paragraphs(sentences: Iterable[str]) -> str:
    return "".join(f"<p>{escape(sentence)}</p>" for sentence in sentences)


def _standings(standings: Standings) -> str:
    rows = (
        (seat.name, seat_words(standings.setup, n), seat.win_rate.text(".0%"), seat.mean_score.text(".1f"))
        for n, seat in enumerate(standings.seats)
    )
    return rows_html(["seat", "plays", "wins", f"{standings.setup.rulebook.prize}s a game"], rows)


@html_of.register
def _tournament(held: Tournament) -> str:
    evened = "" if held.evened is None else _standings(held.evened)
    return _standings(held.standings) + evened + _paragraphs(held.findings)


@html_of.register
def _fits(fits: Fits) -> str:
    rows = (
        (
            fit.player,
            fit.rounds,
            *(one.mean_height.text(".1f") for one in (fit.observed, fit.fitted)),
            fit.builder,
        )
        for fit in fits
    )
    notes = (f"{fit.player}: {' '.join(fit.notes)}" for fit in fits)
    return rows_html(["player", "rounds", "observed height", "fitted height", "builder"], rows) + _paragraphs(
        notes
    )


@html_of.register
def _fit(fit: Fit) -> str:
    rows = ((one.meaning, one.value_text, one.range_text) for one in fit.parameters)
    return _fits(Fits([fit])) + rows_html(["parameter", "value", "fits as well"], rows)


@html_of.register
def _comparison(comparison: Comparison) -> str:
    rows = []
    for one in comparison.differences:
        measure = BY_KEY[one.measure]
        size = one.difference.text(f"+{measure.digits}") + (" *" if one.clear else "")
        rows.append((f"{one.second} minus {one.first}", one.builder or "all", measure.title, size))
    return rows_html(["", "builder", "measure", "difference"], rows) + _paragraphs(comparison.notes)


@html_of.register
def _rescoring(found: Rescoring) -> str:
    heads = ["scale", "lines", "ranking chance", *(f"{name}, gems" for name in found.scales[0].gems)]
    rows = []
    for scale in found.scales:
        gems = [estimate.text(".2f") for estimate in scale.gems.values()]
        rows.append([scale.role, lines_text(scale.giraffe), scale.ranking_chance.text(".0%"), *gems])
    doubts = [f"{lines_text(one.giraffe)}: {doubt}" for one in found.scales for doubt in one.doubts]
    return rows_html(heads, rows) + _paragraphs([*doubts, found.note])


def rounds_html(rounds: Any) -> str | None:
    """The first rows of what `sim.stats` returns. Any other `pyarrow.Table` is left as it is."""
    if not {*_ROUND_COLUMNS, "sand_used"} <= set(rounds.column_names):
        return None
    first = rounds.select(_ROUND_COLUMNS).slice(0, _ROUNDS_SHOWN).to_pylist()
    rows = (["" if cell is None else cell for cell in row.values()] for row in first)
    size = f"{rounds.num_rows:,} rounds with {rounds.num_columns} columns. `.to_pandas()` gives them all."
    return rows_html(_ROUND_COLUMNS, rows) + _paragraphs([size])


def show_rounds() -> None:
    """pyarrow's class cannot be given a method, so the notebook itself is told, unless the user has."""
    shell = import_module("IPython").get_ipython()
    if shell is not None:
        formatter = shell.display_formatter.formatters["text/html"]
        if pyarrow.Table not in formatter:
            formatter.for_type(pyarrow.Table, rounds_html)
