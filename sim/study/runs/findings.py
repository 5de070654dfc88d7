"""What a run has found, in a few sentences.

Picking the widest of many gaps flatters it. So a gap counts as found only if its interval still
excludes 0 when it is widened for all the gaps that could have been picked.
"""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from sim.study import intervals
from sim.study.campaigns.provenance import model_name, spans
from sim.study.intervals import Estimate
from sim.study.runs.summary import Group, Summary, Value, column_name, value_name
from sim.study.tally import Tally, contrast, difference

_AT_THE_CEILING = 0.9  # the share of rounds with the most gems from which a scale tells nothing more


class Measure(NamedTuple):
    """A figure by which groups of rounds are compared. `key` names it in JSON; `digits` is its format."""

    key: str
    attribute: str
    title: str
    digits: str

    def of(self, group: Group) -> Tally:
        tally: Tally = getattr(group, self.attribute)
        return tally

    def estimate(self, group: Group) -> Estimate:
        return self.of(group).rate if self.digits.endswith("%") else self.of(group).mean


GEMS = Measure("mean_gems", "gems", "gems a round", ".2f")
HEIGHT = Measure("mean_valid_height", "valid_height", "height on a correct base", ".1f")
BASES = Measure("base_ok_rate", "base_ok", "correct bases", ".0%")
FALLS = Measure("collapse_rate", "collapsed", "rounds with a fall", ".0%")
MEASURES = (HEIGHT, GEMS, BASES, FALLS)
_SEARCHED = (GEMS, HEIGHT)


class Gap(NamedTuple):
    """How far `higher` lies above `lower`. It is `clear` if chance does not explain it."""

    lower: Value
    higher: Value
    size: Estimate
    clear: bool


class Interplay(NamedTuple):
    """The change from `start` to `end` of one column, for the two values of another where it differs most."""

    start: Value
    end: Value
    changes: dict[Value, Estimate]


def widest_gap(summary: Summary, column: str, measure: Measure) -> Gap | None:
    tallies = {value: measure.of(summary.where({column: value})) for value in summary.compared[column]}
    ranked = sorted((value for value in tallies if tallies[value].count), key=lambda v: tallies[v].average)
    if len(ranked) < 2:
        return None
    ends = tallies[ranked[0]], tallies[ranked[-1]]
    strict = intervals.among(math.comb(len(ranked), 2) * len(_SEARCHED))
    return Gap(ranked[0], ranked[-1], difference(*ends), difference(*ends, strict).excludes_zero)


def interplay(summary: Summary, column: str, other: str, measure: Measure) -> Interplay | None:
    """Where the effect of `column` clearly differs between values of `other`, if it does anywhere."""
    values, others = summary.compared[column], summary.compared[other]
    cells = [[measure.of(summary.where({column: v, other: o})) for o in others] for v in values]
    averages = np.array([[cell.average for cell in row] for row in cells])
    strict = intervals.among(math.comb(len(values), 2) * math.comb(len(others), 2) * len(_SEARCHED))
    candidates = []
    for start, end in combinations(range(len(values)), 2):
        changes = averages[end] - averages[start]
        if np.isfinite(changes).sum() >= 2:
            low, high = int(np.nanargmin(changes)), int(np.nanargmax(changes))
            candidates.append((changes[high] - changes[low], start, end, low, high))
    for _, start, end, low, high in sorted(candidates, reverse=True)[: len(values)]:
        terms = [
            (1, cells[end][high]),
            (-1, cells[start][high]),
            (-1, cells[end][low]),
            (1, cells[start][low]),
        ]
        if contrast(terms, strict).excludes_zero:
            found = {others[n]: difference(cells[start][n], cells[end][n]) for n in (low, high)}
            return Interplay(values[start], values[end], found)
    return None


def all_pairs(
    summary: Summary, column: str, measure: Measure
) -> dict[tuple[str, str], tuple[Estimate, bool]]:
    """For each two values, how far the later lies above the earlier, and whether that is clear."""
    tallies = {name: measure.of(group) for name, group in summary.by(column).items()}
    strict = intervals.among(math.comb(len(tallies), 2))
    return {
        (a, b): (difference(tallies[a], tallies[b]), difference(tallies[a], tallies[b], strict).excludes_zero)
        for a, b in combinations(tallies, 2)
    }


def crossings(summary: Summary) -> list[tuple[str, str]]:
    """Each two columns that the run compares. The builder, if it is one of them, comes first."""
    return list(combinations(summary.compared, 2))


def findings(summary: Summary) -> list[str]:
    sentences = [*_on_models(summary), _overall(summary)]
    for column in summary.compared:
        sentences.append(_on_column(summary, column))
    sentences += _on_the_ceiling(summary)
    return [sentence for sentence in sentences if sentence]


def _on_models(summary: Summary) -> Iterator[str]:
    if "model" in summary.compared:
        parts = [
            f"rounds {numbers[0]:,} to {numbers[-1]:,} come from {model_name(provenance.model)}"
            for numbers, provenance in spans(summary.run.head.provenances, summary.rounds)
        ]
        yield f"This run mixes models: {'; '.join(parts)}. Figures that are not split by model pool them."


def _overall(summary: Summary) -> str:
    if "builder" in summary.compared:
        return ""  # an average over unlike builders describes none of them
    group = summary.overall
    (builder,) = summary.profiles
    if not group.valid_height.count:
        return f"No round of {builder} ended with a correct base."
    return (
        f"On a correct base, {builder} reaches {group.valid_height.mean.text('.1f')} cubes. It earns "
        f"{group.gems.mean.text('.2f')} gems a round, and something falls in "
        f"{group.collapsed.rate.text('.0%')} of its rounds."
    )


def _on_column(summary: Summary, column: str) -> str:
    """An effect that depends on something else is told that way, since its average would mislead."""
    columns = list(summary.compared)
    for other in columns[: columns.index(column)]:
        for measure in _SEARCHED:
            found = interplay(summary, column, other, measure)
            if found is not None:
                return _told_apart(column, other, measure, found)

    gaps = {measure: widest_gap(summary, column, measure) for measure in _SEARCHED}
    clear = [_told(column, measure, gap) for measure, gap in gaps.items() if gap is not None and gap.clear]
    if clear:
        if column != "builder" and "builder" in summary.compared:
            clear.append(
                "That is an average over the builders, and this run does not show that they differ in it."
            )
        return f"The {column_name(column)} matters. {' '.join(clear)}"
    gap = gaps[GEMS]
    if gap is None or gap.size.low is None:
        return f"There are too few rounds to compare by {column_name(column)}."
    pooled = " on the builders together" if column != "builder" and "builder" in summary.compared else ""
    return (
        f"This run shows no clear effect of the {column_name(column)}{pooled}. The widest gap, from "
        f"{value_name(column, gap.lower)} to {value_name(column, gap.higher)}, is {gap.size.text('+.2f')} "
        "gems a round, which chance can explain."
    )


def _told(column: str, measure: Measure, gap: Gap) -> str:
    lower, higher = value_name(column, gap.lower), value_name(column, gap.higher)
    size = gap.size.text(measure.digits)
    given = {"builder": "for", "level": "on"}.get(column, "with")
    if measure is GEMS:
        return f"A round earns {size} gems more {given} {higher} than {given} {lower}."
    return f"Towers are {size} cubes higher {given} {higher} than {given} {lower}."


def _told_apart(column: str, other: str, measure: Measure, found: Interplay) -> str:
    changes = [
        f"{change.text('+' + measure.digits)} for {value_name(other, value)}"
        for value, change in found.changes.items()
    ]
    return (
        f"The effect of the {column_name(column)} differs between {column_name(other)}s. From "
        f"{value_name(column, found.start)} to {value_name(column, found.end)}, the change in "
        f"{measure.title} is {' but '.join(changes)}."
    )


def _on_the_ceiling(summary: Summary) -> Iterator[str]:
    for name, profile in summary.profiles.items():
        top = profile.gem_shares[-1].rate
        if top.value is not None and top.low is not None and top.value >= _AT_THE_CEILING and top.low > 0.5:
            yield (
                f"The giraffe is too short for {name}, who gets the most gems in {top.text('.0%')} of its "
                "rounds. The command rescore tries other scales."
            )
