"""The giraffe as a question: a finished run under other scales, and the scale that tells players apart.

A scale is judged by its *ranking chance*: how often, in a game of six rounds, the one of two players who
builds higher on average also gets more gems. A tie counts half, and all pairs of players count alike.
A scale is only suggested if every board lets a player reach its top, and weak players have fields to climb.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, pairwise

import numpy as np

from sim.game.decks import deck
from sim.game.rulebooks import rulebook_of
from sim.parts.giraffe import Giraffe
from sim.parts.polycube import Floats
from sim.study import intervals
from sim.study.chances import game_scores, win_shares
from sim.study.intervals import UNKNOWN, Estimate
from sim.study.runs.comparing import warn_if_unfinished
from sim.study.runs.folder import Run
from sim.study.runs.plan import giraffes_of
from sim.study.runs.summary import whole_cubes
from sim.study.tally import Tally
from sim.support import arguments
from sim.support.errors import InputError, suggest
from sim.support.files import FileName
from sim.support.shown import Shown

FEWEST_DEALS = 40  # half of them choose a scale, and the other half judge it
_PARTS = 20  # into which the judging deals are cut, to see how much the ranking chance scatters
_WORTH_A_MOVE = 0.001  # of ranking chance; for less, a line stays where it is
_WORTH_A_CHANGE = 0.01
_MOST_PLAYERS = 12
_WIDEST_FIELD = 1.5  # times the width that even fields would have
_ROUNDS = rulebook_of("junior").rounds


@dataclass(frozen=True)
class Scored:
    """A run under one `giraffe`. `gems` is each builder's mean for a round. `role` says whose scale it is.

    `doubts` say what speaks against the scale, whatever its ranking chance.
    """

    giraffe: Giraffe
    role: str
    gems: dict[str, Estimate]
    ranking_chance: Estimate
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rescoring(Shown):
    """The run's own scale, those that were given, and the `suggested` one if the run can tell."""

    scales: tuple[Scored, ...]
    suggested: Giraffe | None
    note: str


def rescore(run: FileName, giraffe: object = None, *, builder: object = None) -> Rescoring:
    """Score the run in a folder under other scales, without playing it again, and suggest one.

    `giraffe` is a scale or a list of scales. `builder` names the players to tell apart; by default all.
    """
    opened = Run.played(run)
    found = rescored(opened, giraffes_of(giraffe, opened.head.settings.cube_mm), _builders(builder, opened))
    return replace(found, note=f"{warn_if_unfinished(opened) or ''} {found.note}".strip())


def rescored(
    run: Run, given: Sequence[Giraffe], builders: Sequence[str], rounds: int | None = None
) -> Rescoring:
    roles = {run.giraffe: "the run's own"} | {scale: "given" for scale in given if scale != run.giraffe}
    choosing, deals = _heights(run, builders, rounds)
    order = _lowest_first(choosing)
    reach, climb = _best_heights(run), _median(choosing[order[0]])
    top = math.floor(min(height for heights in reach.values() for height in heights))
    suggested = None
    if not 2 <= len(builders) <= _MOST_PLAYERS:
        note = f"A scale is suggested for 2 to {_MOST_PLAYERS} builders."
    elif deals < FEWEST_DEALS:
        note = f"A scale is suggested from {FEWEST_DEALS} deals on, and this run has {deals}."
    elif top < len(run.giraffe.lines) - 1:
        note = f"No scale is suggested, because one board allows only {top} cubes."
    else:
        suggested = best_scale(choosing[order], run.giraffe, top)
        roles[suggested] = f"{roles[suggested]}, and suggested" if suggested in roles else "suggested"
        note = (
            f"The ranking chance is how often the higher of two builders also has more gems after {_ROUNDS} "
            "rounds, with ties counted half. The suggestion is chosen on half of the deals, and every "
            f"ranking chance is measured on the other half. Its top line is at most {top} cubes, which the "
            f"best known tower reaches on each of the {sum(map(len, reach.values()))} boards that share it, "
            "and its lower lines leave weak players something to climb."
        )

    means, counts = _scores(run, list(roles), builders, rounds)
    scales = []
    for scale, role in roles.items():
        chance = UNKNOWN if suggested is None else _judged(counts[scale][:, order])
        gems = {name: one.mean for name, one in means[scale].items()}
        scales.append(
            Scored(scale, role, gems, chance, tuple(_doubts(scale, reach, builders[order[0]], climb)))
        )
    chances = {one.giraffe: one.ranking_chance.value or 0.0 for one in scales}
    gain = chances[suggested or run.giraffe] - chances[run.giraffe]
    if suggested not in (None, run.giraffe) and gain < _WORTH_A_CHANGE and not scales[0].doubts:
        note += " It gains less than a point on the run's own scale, so a change is hardly worth it."
    return Rescoring(tuple(scales), suggested, note)


def _best_heights(run: Run) -> dict[str, list[float]]:
    """By edition, the best known height on each board that shares the giraffe, an adult's too."""
    box = run.dealer.boxes[0]
    decks = () if run.head.settings.pieces else (*deck("junior"), *deck("adult"))
    known = {(one.edition, str(one.board)): one.best_height for one in box.puzzles or decks}
    known |= {(card.edition, card.board): card.best_height for card in run.head.cards if not card.box}
    heights: dict[str, list[float]] = {}
    for (edition, _), height in known.items():
        if height is not None and not box.edition(edition).flat:
            heights.setdefault(edition, []).append(height)
    return heights or {"junior": [run.height_bound]}


def _median(heights: Floats) -> int:
    """Of one builder's heights on correct bases."""
    passed = np.cumsum(heights[1:])
    return int(np.searchsorted(passed, passed[-1] / 2))


def _doubts(scale: Giraffe, reach: dict[str, list[float]], weakest: str, climb: int) -> Iterator[str]:
    short = [
        f"{count} of {len(heights)} {edition} boards"
        for edition, heights in reach.items()
        if (count := sum(scale.gems(height) < len(scale.lines) for height in heights))
    ]
    if short:
        yield f"The top field is out of reach on {' and '.join(short)}."
    if len(scale.lines) > 1 and climb and scale.gems(climb) < 2:
        yield f"It gives {weakest} nothing to climb: its middling tower of {climb} cubes passes no line."
    elif len(scale.lines) > 2 and _excess_width(scale.lines) > 1:
        low, high = max(pairwise(scale.lines), key=lambda field: field[1] - field[0])
        yield f"From {low:g} to {high:g} cubes a player has nothing to climb."


def _excess_width(lines: Sequence[float]) -> float:
    """The cubes by which fields are wider than they should be."""
    widest = math.ceil(_WIDEST_FIELD * lines[-1] / max(1, len(lines) - 1))
    return sum(max(0, high - low - widest) for low, high in pairwise(lines))


def _lowest_first(heights: Floats) -> list[int]:
    """The builders in the order of their mean heights, with a wrong base counted as 0."""
    totals = heights[:, 1:] @ np.arange(heights.shape[1] - 1)
    return [int(builder) for builder in np.argsort(totals / heights.sum(axis=1).clip(1))]


def _builders(given: object, run: Run) -> list[str]:
    known = list(run.head.settings.builders)
    by_plain_name = {name.casefold(): name for name in known}
    chosen = []
    for name in map(str, arguments.words("builder", given)):
        if name.casefold() not in by_plain_name:
            raise InputError(f"{run.folder}: this run has no builder {name[:40]!r}. {suggest(name, known)}")
        chosen.append(by_plain_name[name.casefold()])
    return list(dict.fromkeys(chosen)) or known


def _heights(run: Run, builders: Sequence[str], rounds: int | None) -> tuple[Floats, int]:
    """For each builder, its rounds in the even deals: those on a wrong base, then those of each height."""
    counts = np.zeros((len(builders), math.ceil(run.height_bound) + 2))
    deals = 0
    for record in run.records(0, rounds):
        row = record.row
        deals = row.deal + 1
        if row.deal % 2 == 0 and row.builder in builders:
            place = whole_cubes(row.height) + 1 if row.base_ok else 0
            if place >= counts.shape[1]:
                counts = np.pad(counts, ((0, 0), (0, place + 1 - counts.shape[1])))
            counts[builders.index(row.builder), place] += 1
    return counts, deals


def _scores(
    run: Run, scales: Sequence[Giraffe], builders: Sequence[str], rounds: int | None
) -> tuple[dict[Giraffe, dict[str, Tally]], dict[Giraffe, Floats]]:
    """Each builder's gems in all rounds, and how often it got each number in each part of the odd deals."""
    means = {scale: {name: Tally(0, len(scale.lines)) for name in builders} for scale in scales}
    counts = {scale: np.zeros((_PARTS, len(builders), len(scale.lines) + 1)) for scale in scales}
    for record in run.records(0, rounds):
        row = record.row
        if row.builder not in builders:
            continue
        for scale in scales:
            gems = scale.gems(row.height) if row.base_ok else 0
            means[scale][row.builder].add(row.deal, gems)
            if row.deal % 2:
                counts[scale][row.deal // 2 % _PARTS, builders.index(row.builder), gems] += 1
    return means, counts


def ranking_chance(gem_counts: Floats) -> float:
    """`gem_counts[player, gems]` counts rounds. The players are in order, the lowest builder first."""
    scores = [game_scores(counts, _ROUNDS) for counts in gem_counts]
    return float(np.mean([win_shares(pair)[1] for pair in combinations(scores, 2)]))


def _judged(parts: Floats) -> Estimate:
    """The ranking chance. Leaving out each part in turn shows its variance (the jackknife)."""
    whole = parts.sum(axis=0)
    chance = min(1.0, ranking_chance(whole))
    variance = float(np.var([ranking_chance(whole - part) for part in parts])) * (_PARTS - 1)
    variance *= (intervals.student_quantile(_PARTS) / intervals.normal_quantile()) ** 2
    trials = float(whole.sum(axis=1).min())
    if variance > 0:
        trials = max(1.0, min(trials * len(whole), chance * (1 - chance) / variance))
    return intervals.rate(chance * trials, trials)


def gem_counts(heights: Floats, lines: Sequence[int]) -> Floats:
    """From counts of wrong bases and of each whole height, the counts of each number of gems."""
    gems = np.searchsorted(lines, np.arange(-1, heights.shape[1] - 1), side="right")
    counts: Floats = heights @ np.eye(len(lines) + 1)[gems]
    return counts


def best_scale(heights: Floats, present: Giraffe, top: int) -> Giraffe:
    """Whole lines up to `top`, as many as `present` has. The first is 0, so a correct base earns a gem.

    The second is one that the weakest builder passes half of the time, and no field is very wide. From the
    present scale and from an even one, the line whose move gains most is moved until none gains.
    """
    places, free, climb = range(1, top + 1), len(present.lines) - 1, max(1, _median(heights[0]))

    @cache
    def worth(lines: frozenset[int]) -> float:
        """The ranking chance, less 1 for each cube by which the scale fails weak players."""
        scale = [0, *sorted(lines)]
        faults = _excess_width(scale) + max(0, min(lines, default=0) - climb)
        return ranking_chance(gem_counts(heights, scale)) - faults

    def climbed(lines: frozenset[int]) -> frozenset[int]:
        while True:
            moves = [lines - {old} | {new} for old in sorted(lines) for new in places if new not in lines]
            best = max(moves, key=worth, default=lines)
            if worth(best) < worth(lines) + _WORTH_A_MOVE:
                return lines
            lines = best

    even = frozenset(top * (n + 1) // free for n in range(free))
    own = frozenset(math.ceil(line) for line in present.lines[1:] if line <= top)
    found = [climbed(start) for start in (own, even) if len(start) == free]
    best = found[-1] if worth(found[-1]) >= worth(found[0]) + _WORTH_A_MOVE else found[0]
    return Giraffe((0, *sorted(best)))
