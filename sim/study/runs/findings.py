"""What a run has found, in a few sentences.

Picking the widest of many gaps flatters it. So a gap counts as found only if its interval still
excludes 0 when it is widened for all the gaps that could have been picked.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

import numpy as np

from sim.study import intervals
from sim.study.campaigns.provenance import model_name, spans
from sim.study.runs.boards import MARGIN, suitability, uncovered
from sim.study.runs.crowd import Claim, Crowd, Verdict, Where
from sim.study.runs.measures import FALLS, GEMS, HEIGHT, Measure
from sim.study.runs.settings import Value
from sim.study.runs.summary import Summary, column_name, value_name
from sim.study.tally import contrast, difference

_SEARCHED = (GEMS, HEIGHT)
_AT_THE_CEILING = 0.9  # the share of rounds with the most gems from which a scale tells nothing more
_MOST_NAMED = 4  # values or builders in one sentence; the tables have them all
_MOST_BOARDS_NAMED = 10


class _Finding(NamedTuple):
    text: str
    claims: Sequence[Claim] = ()
    untold: Sequence[Claim] = ()  # differences that the text leaves out; they are told only if they turn


class Findings:
    """The `sentences`. In a run with ranges, `verdicts` say what becomes of each claim in them."""

    def __init__(self, summary: Summary) -> None:
        opening = [*_on_models(summary), *_overall(summary)]
        found = [finding for column in summary.asked_first for finding in _on_column(summary, column)]
        effects = len(opening) + len(found)
        found += [*_on_covers(summary), *_on_the_ceiling(summary), *_on_boards(summary)]
        self.crowd = Crowd(
            summary, [claim for finding in found for claim in (*finding.claims, *finding.untold)]
        )
        self.verdicts: list[Verdict] = []
        self.sentences = opening
        for text, claims, untold in found:
            among = len(claims) + len(untold)
            verdicts = [one for claim in claims if (one := self.crowd.verdict(claim, among))]
            others = [one for claim in untold if (one := self.crowd.verdict(claim, among))]
            verdicts += [one for one in others if one.kind == "turns"]
            self.verdicts += verdicts
            self.sentences.append(f"{text} {_across_the_ranges(verdicts)}".strip())
        self.sentences[effects:effects] = _on_the_crowd(self.crowd)


def _listed(words: Sequence[str], most: int = _MOST_NAMED) -> str:
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _given(column: str, value: Value) -> str:
    """Such as "for eager" or "with 60 s"."""
    name = value_name(column, value)
    word = {"builder": "for", "level": "on", "board": "on"}.get(column, "with")
    return name if name.startswith("without ") else f"{word} {name}"


def _claim(column: str, pair: tuple[Value, Value], measure: Measure, scope: Where, sign: int) -> Claim:
    first, second = (value_name(column, value) for value in pair)
    what = " ".join(
        [f"the change in {measure.title} from {first} to {second}", *map(_given, scope, scope.values())]
    )
    return Claim(what, measure, {column: pair[0], **scope}, {column: pair[1], **scope}, sign)


def _across_the_ranges(verdicts: Sequence[Verdict]) -> str:
    kinds = [verdict.kind for verdict in verdicts if verdict.kind != "absent"]
    if not kinds:
        return "No part of the ranges shows a difference either." if verdicts else ""
    if set(kinds) == {"holds"}:
        return "This holds across the ranges."
    if set(kinds) == {"open"}:
        return "This turns nowhere in the ranges, but it takes more rounds to show that it holds everywhere."
    turns = [verdict for verdict in verdicts if verdict.kind == "turns"]
    told = (turns or [verdict for verdict in verdicts if verdict.kind == "partly"])[:2]
    sentences = [f"{_capital(verdict.what)} {verdict.text}." for verdict in told]
    if "holds" in kinds:
        count = kinds.count("holds")
        sentences.insert(
            0, f"Of these {len(kinds)} differences, {count} hold{'s' * (count == 1)} across the ranges."
        )
    unknown = [verdict.what for verdict in verdicts if verdict.kind == "open"]
    if unknown:
        which = unknown[0] if len(unknown) == 1 else f"{len(unknown)} of these differences"
        sentences.append(f"For {which}, it takes more rounds to say.")
    return " ".join(sentences)


def _on_models(summary: Summary) -> Iterator[str]:
    if "model" in summary.compared:
        parts = [
            f"rounds {numbers[0]:,} to {numbers[-1]:,} come from {model_name(provenance.model)}"
            for numbers, provenance in spans(summary.run.head.provenances, summary.rounds)
        ]
        yield f"This run mixes models: {'; '.join(parts)}. Figures that are not split by model pool them."


def _overall(summary: Summary) -> Iterator[str]:
    if "builder" in summary.compared:
        return  # an average over unlike builders describes none of them
    usual = {column: value for column in summary.compared if (value := summary.usual(column)) is not None}
    group, (builder,) = summary.where(usual), map(summary.called, summary.profiles)
    terms = "".join(f" {_given(column, value)}" for column, value in usual.items())
    if not group[HEIGHT].count:
        yield f"No round of {builder}{terms} ended with a correct base."
        return
    yield (
        f"On a correct base{terms}, {builder} reaches {group[HEIGHT].mean.text('.1f')} cubes. It earns "
        f"{group[GEMS].mean.text('.2f')} gems a round, and something falls in "
        f"{group[FALLS].rate.text('.0%')} of its rounds."
    )


def _on_column(summary: Summary, column: str) -> Iterator[_Finding]:
    """An effect that depends on something else is told that way, since its average would mislead."""
    columns = list(summary.compared)
    depends = (
        (other, found)
        for other in columns[: columns.index(column)]
        for measure in _SEARCHED
        if (found := _interplay(summary, column, other, measure))
    )
    other, interplay = next(depends, (None, None))
    usual = summary.usual(column)
    if usual is None:
        yield interplay or _widest_gap(summary, column)
    elif other == "builder" and len(summary.profiles) <= _MOST_NAMED:
        for builder in summary.profiles:
            yield _against_the_usual(summary, column, usual, {"builder": builder})
    else:
        yield _against_the_usual(summary, column, usual, {})
        yield from filter(None, [interplay])


def _interplay(summary: Summary, column: str, other: str, measure: Measure) -> _Finding | None:
    """Where the effect of `column` clearly differs between values of `other`, if it does anywhere."""
    pairs, others = summary.pairs(column), summary.compared[other]
    cells = {
        v: [summary.where({column: v, other: o})[measure] for o in others] for v in summary.compared[column]
    }
    strict = intervals.among(len(pairs) * math.comb(len(others), 2) * len(_SEARCHED))
    candidates = []
    for start, end in pairs:
        changes = np.array([b.average - a.average for a, b in zip(cells[start], cells[end], strict=True)])
        if np.isfinite(changes).sum() >= 2:
            low, high = int(np.nanargmin(changes)), int(np.nanargmax(changes))
            candidates.append((changes[high] - changes[low], start, end, low, high))
    for _, start, end, low, high in sorted(candidates, key=lambda one: -one[0])[: len(cells)]:
        terms = [
            (1, cells[end][high]),
            (-1, cells[start][high]),
            (-1, cells[end][low]),
            (1, cells[start][low]),
        ]
        if contrast(terms, strict).sign:
            sizes = {others[n]: difference(cells[start][n], cells[end][n]) for n in (low, high)}
            told = [f"{size.text('+' + measure.digits)} {_given(other, o)}" for o, size in sizes.items()]
            return _Finding(
                f"The effect of the {column_name(column)} depends on the {column_name(other)}. From "
                f"{value_name(column, start)} to {value_name(column, end)}, the change in {measure.title} "
                f"is {' but '.join(told)}.",
                [_claim(column, (start, end), measure, {other: o}, size.sign) for o, size in sizes.items()],
            )
    return None


def _widest_gap(summary: Summary, column: str) -> _Finding:
    told, claims, untold, widest = [], [], [], ""
    for measure in _SEARCHED:
        tallies = {value: summary.where({column: value})[measure] for value in summary.compared[column]}
        ranked = sorted(
            (value for value in tallies if tallies[value].count), key=lambda v: tallies[v].average
        )
        if len(ranked) < 2:
            continue
        lower, higher = ranked[0], ranked[-1]
        size = difference(tallies[lower], tallies[higher])
        strict = intervals.among(math.comb(len(ranked), 2) * len(_SEARCHED))
        sign = difference(tallies[lower], tallies[higher], strict).sign
        claims.append(_claim(column, (lower, higher), measure, {}, sign))
        # Two values that change places within the ranges are alike on average, so theirs is a narrow gap.
        narrower = (pair for pair in combinations(ranked, 2) if pair != (lower, higher))
        untold += [_claim(column, pair, measure, {}, 0) for pair in narrower]
        if sign:
            form = "A round earns {} gems more" if measure is GEMS else "Towers are {} cubes higher"
            lead = form.format(size.text(measure.digits))
            told.append(f"{lead} {_given(column, higher)} than {_given(column, lower)}.")
        elif measure is GEMS and size.low is not None:
            widest = (
                f"from {value_name(column, lower)} to {value_name(column, higher)}, is {size.text('+.2f')}"
            )
    if told:
        text = f"The {column_name(column)} matters. {' '.join(told)}"
        return _Finding(text + _pooled(summary, column), claims, untold)
    if not widest:
        return _Finding(f"There are too few rounds to compare by {column_name(column)}.")
    return _Finding(
        f"This run shows no clear effect of the {column_name(column)}. The widest gap, {widest} gems a "
        f"round, which chance can explain.{_pooled(summary, column)}",
        claims,
        untold,
    )


def _pooled(summary: Summary, column: str) -> str:
    return " That is an average over the builders." * (column != "builder" and "builder" in summary.compared)


def _against_the_usual(summary: Summary, column: str, usual: Value, scope: Where) -> _Finding:
    groups = {value: summary.where({column: value, **scope}) for value in summary.compared[column]}
    others = [value for value in groups if value != usual]
    strict = intervals.among(len(others) * len(_SEARCHED) * (len(summary.profiles) if scope else 1))
    told, claims, leads = [], [], []
    for measure in _SEARCHED:
        tallies = {value: group[measure] for value, group in groups.items()}
        signs = {value: difference(tallies[usual], tallies[value], strict).sign for value in others}
        claims += [_claim(column, (usual, value), measure, scope, sign) for value, sign in signs.items()]
        sizes = {value: difference(tallies[usual], tallies[value]) for value in others if signs[value]}
        clear = sorted(sizes, key=lambda value: -abs(sizes[value].value or 0))
        if not clear:
            continue
        changes = [f"{sizes[v].text('+' + measure.digits)} {_given(column, v)}" for v in clear[:_MOST_NAMED]]
        more = f", and less in {len(clear) - _MOST_NAMED} more" * (len(clear) > _MOST_NAMED)
        told.append(f"the change in {measure.title} is {_listed(changes)}{more}.")
        if column == "without" and len(others) > 1:
            close = [
                str(v)
                for v in others
                if v != clear[0] and not difference(tallies[clear[0]], tallies[v], strict).sign
            ]
            doubt = f", though this run cannot tell it from {_listed(close)}" * bool(close)
            leads.append(
                (len(close), f"the piece that matters most to the {measure.title} is {clear[0]}{doubt}.")
            )
    plain = [_given(column, v) for v in others if not any(c.sign for c in claims if c.second[column] == v)]
    if plain:
        told.append(f"there is no clear change {_listed(plain)}.")
    told[0] = f"against {summary.usual_name(column)}, {told[0]}"
    sentences = [min(leads)[1], *told] if leads else told
    if scope:
        sentences[0] = f"for {summary.called(scope['builder'])}, {sentences[0]}"
    return _Finding(" ".join(map(_capital, sentences)) + ("" if scope else _pooled(summary, column)), claims)


def _on_covers(summary: Summary) -> Iterator[_Finding]:
    sets = list(uncovered(summary))
    for name, lost, total in sets:
        if lost:
            yield _Finding(
                f"{_capital(name)}, {len(lost)} of the {total} boards can no longer be covered: "
                f"{_listed(lost, _MOST_BOARDS_NAMED)}. Their rounds count, and earn nothing."
            )
    whole = [name for name, lost, _ in sets if not lost]
    if len(whole) == len(sets) > 1:
        yield _Finding("Every board can still be covered, whichever of these pieces is left out.")
    elif whole:
        yield _Finding(f"Every board can still be covered {_listed(whole, _MOST_BOARDS_NAMED)}.")


def _on_the_ceiling(summary: Summary) -> Iterator[_Finding]:
    for name, profile in summary.profiles.items():
        top, most = profile.gem_shares[-1].rate, len(profile.gem_shares) - 1
        if top.value is not None and top.low is not None and top.value >= _AT_THE_CEILING and top.low > 0.5:
            # A mean within half a gem of the most means that most rounds earn the most.
            claim = Claim(
                f"the lead of {name} over {most - 0.5} gems", GEMS, most - 0.5, {"builder": name}, 1
            )
            yield _Finding(
                f"The giraffe is too short for {summary.called(name)}, who gets the most gems in "
                f"{top.text('.0%')} of its rounds. The command rescore tries other scales.",
                [claim],
            )


def _on_boards(summary: Summary) -> Iterator[_Finding]:
    found = {name: one for name in summary.profiles if (one := suitability(summary, name))}
    for builder, (odd, _) in found.items():
        told, claims = [], []
        for sign, word in ((-1, "hard"), (1, "easy")):
            boards = [board for board in odd if board.gems.sign == sign]
            names = [f"{card.name} with {gems.text('+.2f')}" for card, gems in boards]
            told += [f"these boards are too {word}: {_listed(names, _MOST_BOARDS_NAMED)}"] * bool(names)
            for card, _ in boards[:_MOST_BOARDS_NAMED]:
                level = {**summary.usual_terms, "builder": builder, "tier": (card.edition, card.level)}
                what = f"the gap in gems between {card.name} and its level for {builder}"
                claims.append(Claim(what, GEMS, level, level | {"area": card.board}, sign))
        if told:
            yield _Finding(
                f"For {summary.called(builder)}, against the gems a round of their level, {'; '.join(told)}.",
                claims,
            )
    fine = [summary.called(builder) for builder, (odd, needed) in found.items() if not odd and needed is None]
    if fine:
        yield _Finding(f"No board is too easy or too hard for its level for {_listed(fine, len(fine))}.")
    needs = [
        f"{needed:,} rounds for {summary.called(builder)}" for builder, (_, needed) in found.items() if needed
    ]
    if needs:
        yield _Finding(
            f"To know of every board whether it is too easy or too hard for its level, by {MARGIN:g} gem a "
            f"round, this run would need about {_listed(needs, len(needs))}."
        )


def _on_the_crowd(crowd: Crowd) -> Iterator[str]:
    for builder, profile in crowd.summary.profiles.items():
        ranking, heights = crowd.ranking(builder), sorted(profile.valid_heights.items())
        if not (ranking and heights):
            continue
        passed = list(accumulate(count / profile.valid_heights.total() for _, count in heights))
        low, high = (heights[int(np.searchsorted(passed, share))][0] for share in (0.1, 0.9))
        name = crowd.summary.called(builder)
        span = f"{low} to {high}" if low < high else low
        spread = f"For {name}, 8 in 10 towers on a correct base are {span} cubes high."
        if ranking[0].shares[HEIGHT].value is None:
            yield f"{spread} It takes more rounds to rank the figures."
            continue
        clear = [one for one in ranking if one.shares[HEIGHT].sign]
        if not clear:
            most = f"{ranking[0].unknown.figure}, with {ranking[0].shares[HEIGHT].text('.0%')}"
            yield f"{spread} No figure clearly explains any of that spread. The likeliest is {most}."
            continue
        shares = [f"{one.unknown.figure} explains {one.shares[HEIGHT].text('.0%')}" for one in clear]
        unknown, means = clear[0].unknown, clear[0].means[HEIGHT]
        ends = [f"{means[n].text('.1f')} where {unknown.where(n, n)}" for n in (0, len(means) - 1)]
        yield f"{spread} Of that spread, {_listed(shares)}. The mean height is {' and '.join(ends)}."
