"""Comparing two runs, or any values of one run."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from sim.study import intervals
from sim.study.intervals import Estimate
from sim.study.runs.folder import Run
from sim.study.runs.measures import MEASURES, Group
from sim.study.runs.settings import Value
from sim.study.runs.summary import Summary, value_name
from sim.study.tally import difference
from sim.support import arguments
from sim.support.errors import InputError, InputWarning, suggest
from sim.support.files import FileName
from sim.support.ranges import read_figure
from sim.support.shown import Shown

_MOST_VALUES = 20


@dataclass(frozen=True)
class Difference:
    """How far `second` lies above `first` in one `measure`, among the rounds of `builder` or of all.

    It is `clear` if its interval excludes 0 even when widened for all that were looked at with it.
    """

    first: str
    second: str
    builder: str | None
    measure: str
    first_value: float | None
    second_value: float | None
    difference: Estimate
    clear: bool


@dataclass(frozen=True)
class Comparison(Shown):
    """The `differences`, and `notes` on how to read them."""

    differences: tuple[Difference, ...]
    notes: tuple[str, ...]

    @property
    def tables(self) -> dict[str, dict[str, list[Difference]]]:
        """By builder, or under "" for all, and then by pair: its difference in each measure."""
        tables: dict[str, dict[str, list[Difference]]] = {}
        for one in self.differences:
            rows = tables.setdefault(one.builder or "", {})
            rows.setdefault(f"{one.second} minus {one.first}", []).append(one)
        return tables


@dataclass(frozen=True)
class _Pair:
    first: str
    second: str
    builder: str | None
    groups: tuple[Group, Group]


def compare(
    run: FileName, other: FileName | None = None, *, by: str | None = None, values: object = None
) -> Comparison:
    """Compare the runs in two folders, or else each two `values` of the column `by` within one run.

    By default `by` is what the run compares of the box, or else its first column,
    and `values` are all of its values.
    """
    summary = Summary(Run.played(run))
    runs = [summary.run]
    if other is None:
        pairs = _within(summary, by, arguments.words("values", values))
        notes = [f"The run {run} has {summary.rounds:,} rounds of {', '.join(summary.profiles)}."]
    elif by is not None or values is not None:
        raise InputError("--by and --values choose within one run. Leave them out, or name only one run.")
    else:
        second = Summary(Run.played(other))
        runs.append(second.run)
        pairs, notes = _between(summary, second), _on_settings(summary.run, second.run)
        if pairs[0].builder is None and max(len(summary.profiles), len(second.profiles)) > 1:
            notes.append("They share no builder, so each run's builders are pooled.")
    return _comparison(pairs, [*filter(None, map(warn_if_unfinished, runs)), *notes])


def warn_if_unfinished(run: Run) -> str | None:
    text = run.unfinished()
    if text is not None:
        warnings.warn(text, InputWarning, stacklevel=4)
    return text


def of_column(summary: Summary, column: str) -> Comparison:
    """For a run's own report: against the usual value if there is one, and then builder by builder."""
    return _comparison(_pairs(summary, column, summary.pairs(column), summary.usual(column) is not None), [])


def _comparison(pairs: Sequence[_Pair], notes: list[str]) -> Comparison:
    looked_at = len(pairs) * len(MEASURES)
    strict = intervals.among(looked_at)
    differences = []
    for pair in pairs:
        for measure in MEASURES:
            tallies = pair.groups[0][measure], pair.groups[1][measure]
            means = tallies[0].mean.value, tallies[1].mean.value
            clear = difference(*tallies, strict).excludes_zero
            names = pair.first, pair.second, pair.builder, measure.key
            differences.append(Difference(*names, *means, difference(*tallies), clear))
    notes.append(
        f"Each interval holds 95 times in 100 by itself, so among {looked_at} some may exclude 0 by chance. "
        f"A difference is clear (*) only if it still does when widened for all {looked_at}."
    )
    return Comparison(tuple(differences), tuple(notes))


def _between(first: Summary, second: Summary) -> list[_Pair]:
    """Builder by builder where both runs have the same ones, since a mix of builders describes none."""
    names = str(first.run.folder), str(second.run.folder)
    shared = [builder for builder in first.profiles if builder in second.profiles]
    pairs = [
        _Pair(*names, builder, (first.where({"builder": builder}), second.where({"builder": builder})))
        for builder in shared
    ]
    return pairs or [_Pair(*names, None, (first.overall, second.overall))]


def _on_settings(first: Run, second: Run) -> list[str]:
    differing = first.differences(second.head.settings)
    if {provenance.model for provenance in first.head.provenances} != {
        provenance.model for provenance in second.head.provenances
    }:
        differing.append("the model that played them")
    if not differing:
        return ["The two runs have the same settings."]
    return [f"The two runs differ in: {', '.join(name.replace('_', ' ') for name in differing)}."]


def _within(summary: Summary, by: str | None, asked: list[object]) -> list[_Pair]:
    column = _column(summary, by, asked)
    values = list(dict.fromkeys(_value(summary, column, one) for one in asked)) or summary.compared[column]
    if not 2 <= len(values) <= _MOST_VALUES:
        raise InputError(f"a comparison takes 2 to {_MOST_VALUES} values. Name them, like --values 1,4.")
    if not asked and column in summary.run.head.settings.choices:
        return _pairs(summary, column, summary.pairs(column), by_builder=True)
    return _pairs(summary, column, list(combinations(values, 2)), by_builder=True)


def _pairs(summary: Summary, column: str, values: list[tuple[Value, Value]], by_builder: bool) -> list[_Pair]:
    builders: Sequence[str | None] = [None]
    if by_builder and column != "builder" and "builder" in summary.compared:
        builders = list(summary.profiles)
    pairs = []
    for first, second in values:
        for builder in builders:
            chosen = {} if builder is None else {"builder": builder}
            groups = summary.where({column: first, **chosen}), summary.where({column: second, **chosen})
            pairs.append(_Pair(value_name(column, first), value_name(column, second), builder, groups))
    return pairs


def _column(summary: Summary, by: str | None, asked: list[object]) -> str:
    if not summary.compared:
        raise InputError(f"{summary.run.folder}: this run compares nothing. Name a second run.")
    if by is None:
        fitting = [c for c in summary.compared if all(_found(summary, c, one) is not None for one in asked)]
        columns = fitting or list(summary.compared)
        of_the_box = (*summary.run.head.settings.choices, "bevel")
        return next((column for column in columns if column in of_the_box), columns[0])
    column = str(by).strip().lower().replace("-", "_").replace(" ", "_").replace("slip", "hand_error")
    if column not in summary.compared:
        remedy = suggest(column, summary.compared)
        raise InputError(f"{summary.run.folder}: this run does not compare {column[:40]!r}. {remedy}")
    return column


def _found(summary: Summary, column: str, asked: object) -> Value:
    values: list[Value] = summary.compared[column]
    if isinstance(values[0], str):
        return next((value for value in values if str(value).casefold() == str(asked).casefold()), None)
    try:
        figure = read_figure("a value", str(asked), summary.run.head.settings.cube_mm)
    except InputError:
        return None
    return next((value for value in values if value == figure), None)


def _value(summary: Summary, column: str, asked: object) -> Value:
    value = _found(summary, column, asked)
    if value is None:
        remedy = suggest(str(asked), map(str, summary.compared[column]))
        raise InputError(f"{summary.run.folder}: this run has no {column} {str(asked)[:40]!r}. {remedy}")
    return value
