"""A run with ranges as a crowd of players: which figures explain its heights, and what holds for them all.

Each range is cut into fifths. The deals draw every figure by itself, so the rounds of one fifth are a fair
sample of all the other figures.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from sim.study import intervals
from sim.study.intervals import Estimate
from sim.study.runs.measures import GEMS, HEIGHT, Measure
from sim.study.runs.summary import Summary
from sim.study.tally import Tally, difference, explained_variance
from sim.support.ranges import Range

_PARTS = 5

Where = Mapping[str, Any]
_Side = tuple[Measure, frozenset[tuple[str, Any]]]


class Unknown(NamedTuple):
    """A figure that each deal draws."""

    figure: str
    span: Range

    @property
    def shares(self) -> list[float]:
        """Where its parts begin and end. A part of whole numbers holds each of its numbers entirely."""
        count = round(self.span.high - self.span.low) + 1 if self.span.whole else _PARTS
        parts = min(_PARTS, count)
        return [part * count // parts / count for part in range(parts + 1)]

    @property
    def middles(self) -> list[float]:
        return [sum(self.ends(part, part)) / 2 for part in range(len(self.shares) - 1)]

    def ends(self, first: int, last: int) -> tuple[float, float]:
        hair = 1e-9  # keeps the draw inside the part
        return self.span.at(self.shares[first] + hair), self.span.at(self.shares[last + 1] - hair)

    def where(self, first: int, last: int) -> str:
        """Such as "slip is 0.08 to 0.104"."""
        return (
            f"{self.figure} is {' to '.join(dict.fromkeys(f'{end:.3g}' for end in self.ends(first, last)))}"
        )


class Claim(NamedTuple):
    """That a measure differs between two kinds of rounds, or from a number. `sign` is 0 if not clearly."""

    what: str
    measure: Measure
    first: Where | float
    second: Where
    sign: int


class Verdict(NamedTuple):
    """What becomes of a claim across the ranges. `text` goes on from the claim's `what`."""

    what: str
    kind: Literal["holds", "turns", "partly", "open", "absent"]
    text: str


class Influence(NamedTuple):
    """The `shares` of the variance between rounds that one figure explains, and the `means` of its parts."""

    unknown: Unknown
    shares: dict[Measure, Estimate]
    means: dict[Measure, list[Estimate]]


@dataclass
class _Moments:
    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    @property
    def variance(self) -> float:
        return (
            max(0.0, self.squares - self.total**2 / self.count) / (self.count - 1) if self.count > 1 else 0.0
        )


class Crowd:
    """One more pass over a run's journal, for its builders and for the `claims` of its findings."""

    def __init__(self, summary: Summary, claims: Sequence[Claim]) -> None:
        self.summary = summary
        self._settings = summary.run.head.settings
        self._parts: dict[tuple[_Side, Unknown], list[Tally]] = {}
        self._moments: dict[_Side, _Moments] = defaultdict(_Moments)
        for builder in summary.profiles:
            for measure in (HEIGHT, GEMS):
                self._watch(measure, {"builder": builder})
        for claim in claims:
            self._watch(claim.measure, *_sides(claim))
        if self._parts:
            self._gather()

    def unknowns(self, *wheres: Where) -> list[Unknown]:
        """Those that any of these rounds draw."""
        found = {
            Unknown(*drawn): None
            for variant in self._settings.variants
            if any(all(variant.get(key, value) == value for key, value in one.items()) for one in wheres)
            for drawn in self._settings.ranges_in(variant).items()
        }
        return list(found)

    def ranking(self, builder: str) -> list[Influence]:
        """The figures that this builder's rounds draw. The one that explains most of its heights is first."""
        found = []
        for unknown in self.unknowns({"builder": builder}):
            shares, means = {}, {}
            for measure in (HEIGHT, GEMS):
                side = _side(measure, {"builder": builder})
                shares[measure] = explained_variance(self._parts[side, unknown], self._moments[side].variance)
                means[measure] = [part.mean for part in self._parts[side, unknown]]
            found.append(Influence(unknown, shares, means))
        return sorted(found, key=lambda one: [-(share.value or 0) for share in one.shares.values()])

    def verdict(self, claim: Claim, among: int) -> Verdict | None:
        """None if its rounds draw nothing. `among` counts the claims that are searched for a turn with it.

        To hold, it must show in every part, which needs no correction for their number. To turn, one part
        is enough, so that interval is widened.
        """
        unknowns = self.unknowns(*_sides(claim))
        if not unknowns:
            return None
        strict = intervals.among(among * len(unknowns) * _PARTS)
        sizes = {one: self._sizes(claim, one, intervals.CONFIDENCE) for one in unknowns}
        sure = {one: [size.sign for size in self._sizes(claim, one, strict)] for one in unknowns}
        for one, signs in sure.items():
            if {1, -1} <= {claim.sign, *signs}:
                return Verdict(claim.what, "turns", _turn(claim, one, sizes[one]))
        if not claim.sign:
            for one, signs in sure.items():
                if any(signs):
                    part = [sign != 0 for sign in signs].index(True)
                    size = sizes[one][part].text(f"+{claim.measure.digits}")
                    return Verdict(claim.what, "partly", f"shows where {one.where(part, part)}: {size}")
            return Verdict(claim.what, "absent", "shows in no part of the ranges")
        missing = {
            one: [n for n, size in enumerate(sizes[one]) if size.sign != claim.sign] for one in unknowns
        }
        gaps = {one: parts for one, parts in missing.items() if parts}
        if not gaps:
            return Verdict(claim.what, "holds", "holds across the ranges")
        at_an_end = [
            f"where {one.where(parts[0], parts[-1])}" for one, parts in gaps.items() if _is_end(one, parts)
        ]
        if len(at_an_end) == len(gaps) <= 2:
            return Verdict(claim.what, "partly", f"holds, but does not show {' or '.join(at_an_end)}")
        return Verdict(claim.what, "open", "turns nowhere, but it takes more rounds to show that it holds")

    def _sizes(self, claim: Claim, unknown: Unknown, confidence: float) -> list[Estimate]:
        seconds = self._parts[_side(claim.measure, claim.second), unknown]
        if isinstance(claim.first, Mapping):
            firsts = self._parts[_side(claim.measure, claim.first), unknown]
            return [difference(*pair, confidence) for pair in zip(firsts, seconds, strict=True)]
        return [part.mean_at(confidence).less(claim.first) for part in seconds]

    def _watch(self, measure: Measure, *wheres: Where) -> None:
        for unknown in self.unknowns(*wheres):
            for where in wheres:
                most = self.summary.where(where)[measure].most
                self._parts[_side(measure, where), unknown] = [Tally(0, most) for _ in unknown.middles]

    def _gather(self) -> None:
        by_side: dict[_Side, dict[Unknown, list[Tally]]] = defaultdict(dict)
        for (side, unknown), parts in self._parts.items():
            by_side[side][unknown] = parts
        starts = {unknown: unknown.shares[1:-1] for _, unknown in self._parts}

        @cache
        def sides_with(facts: frozenset[tuple[str, Any]]) -> list[_Side]:
            return [side for side in by_side if side[1] <= facts]

        asked = {key for _, where in by_side for key, _ in where}
        for record in self.summary.records():
            row = record.row
            luck = self._settings.seed, row.deal
            shares = {unknown: unknown.span.share(unknown.figure, luck) for unknown in starts}
            facts = frozenset(fact for fact in self.summary.facts(row).items() if fact[0] in asked)
            for side in sides_with(facts):
                value = side[0].read(row)
                if value is not None:
                    moments = self._moments[side]
                    moments.count += 1
                    moments.total += value
                    moments.squares += value**2
                    for unknown, parts in by_side[side].items():
                        parts[sum(start <= shares[unknown] for start in starts[unknown])].add(row.deal, value)


def _side(measure: Measure, where: Where) -> _Side:
    return measure, frozenset(where.items())


def _sides(claim: Claim) -> Iterator[Where]:
    return (side for side in (claim.first, claim.second) if isinstance(side, Mapping))


def _is_end(unknown: Unknown, parts: list[int]) -> bool:
    """Whether these parts are one end of the range, and not all of it."""
    count = len(unknown.middles)
    return len(parts) < count and parts in ([*range(len(parts))], [*range(count - len(parts), count)])


def _turn(claim: Claim, unknown: Unknown, sizes: list[Estimate]) -> str:
    values = {part: size.value for part, size in enumerate(sizes) if size.value is not None}
    first, last = sorted((min(values, key=values.__getitem__), max(values, key=values.__getitem__)))
    told = [
        f"{sizes[part].text('+' + claim.measure.digits)} where {unknown.where(part, part)}"
        for part in (first, last)
    ]
    near = math.nan
    for before, after in pairwise(part for part in values if first <= part <= last):
        if values[before] * values[after] <= 0 and values[before] != values[after]:
            way = values[before] / (values[before] - values[after])
            near = unknown.middles[before] + way * (unknown.middles[after] - unknown.middles[before])
    place = "" if math.isnan(near) else f" near {unknown.figure} {near:.2g}"
    return f"turns{place}: it is {told[0]}, but {told[1]}"
