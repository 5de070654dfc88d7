"""Which shipped builder, with which few changes, ends its rounds most like a person.

This is the method of simulated moments. The *marks* of some rounds are their mean height, their share of
falls, and their shares below three heights. A candidate's misfit is the chi-square between its marks and
the person's, and each parameter that it changes must pay for itself.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.bots.builders import BUILDERS
from sim.parts.polycube import Floats
from sim.study import intervals
from sim.study.fitting.courses import Outcomes

NO_GOAL = 1000.0  # cubes
PACES = np.array([1.0, 1.4, 2.0, 2.8, 4.0])  # times as long as the shipped builder takes
_SLIPS = (
    0.01,
    0.02,
    0.03,
    0.04,
    0.05,
    0.06,
    0.07,
    0.085,
    0.1,
    0.115,
    0.13,
    0.15,
    0.175,
    0.2,
    0.23,
    0.26,
    0.3,
    0.35,
)
_LOWEST_GOAL = 3  # cubes; a base is that high by itself
_PRICE_OF_A_CHANGE = 3.0  # of chi-square; chance alone gains more about one time in twelve
_QUANTILES = (0.15, 0.5, 0.85)
_CUT_OFFSETS = (-0.5, 0.5, 0.5)  # cubes; a cut lies between whole heights, which most towers have
_SHAPE_ERROR = 0.06  # no model has a person's shares exactly, and they must not outweigh the mean
_LEAST_VARIANCES = {"height": 0.5, "share": 0.03}  # of one round's marks, where a person's never vary
_FEW_ROUNDS = 30  # at so many, those variances count double
_SMALL_SLIP = 0.04  # cubes; below this a change of slip matters by its size, above it by its ratio
_SMOOTHING = 0.45  # the width of the kernel over the logarithm of the slip
_MOST_TWIST = 45.0  # degrees
_NAME_LETTERS = 40


def goals_up_to(tallest: float) -> Floats:
    """Every goal that is tried. The last one is never reached."""
    return np.append(np.arange(_LOWEST_GOAL, tallest - 1), NO_GOAL)


def first_slips(kind: str) -> tuple[float, ...]:
    """A steady, a middling and a shaky hand, one of which is the builder's own."""
    own = BUILDERS[kind].slip
    usual = [0.03, 0.1, 0.25]
    usual[int(np.argmin(np.abs(_scaled(np.array(usual)) - _scaled(np.array(own)))))] = own
    return tuple(usual)


def _scaled(slips: Floats) -> Floats:
    return np.log(slips + _SMALL_SLIP)


class Candidate(NamedTuple):
    kind: str
    slip: float
    goal: float
    pace: float
    wrong_base: float

    @staticmethod
    def shipped(kind: str) -> "Candidate":
        builder = BUILDERS[kind]
        return Candidate(kind, builder.slip, builder.goal, 1.0, builder.wrong_base)

    def spec(self, name: str | None = None) -> str:
        """As --builder and --players take it, with only what differs from the shipped builder."""
        builder = BUILDERS[self.kind]
        changes: dict[str, float] = {}
        if self.slip != builder.slip:
            twist = min(builder.twist * self.slip / builder.slip, _MOST_TWIST)
            changes |= {"slip": self.slip, "twist": round(twist, 1)}
        if self.goal != builder.goal:
            changes["goal"] = self.goal
        if self.pace != 1:
            changes["think_seconds"] = round(builder.think_seconds * self.pace, 1)
            changes["place_seconds"] = round(builder.place_seconds * self.pace, 1)
        if self.wrong_base != builder.wrong_base:
            changes["wrong_base"] = self.wrong_base
        parts = [self.kind, *(f"{key}={value:g}" for key, value in changes.items())]
        if name is not None:
            plain = "-".join([*re.findall(r"[\w.]+", name[:_NAME_LETTERS].replace(".py", "")), "model"])
            parts.append(f"name={plain}")
        return ":".join(parts)


class _Batch(NamedTuple):
    slip: float
    outcomes: Outcomes  # [goal, pace, round]


class _Marks:
    """A person's marks, and how much those of one round scatter."""

    def __init__(self, observed: Outcomes) -> None:
        self.knows_bases = bool(np.isfinite(observed.base_ok).any())
        counted = np.isfinite(observed.height) & (observed.base_ok != 0)
        self.rounds = int(counted.sum())
        self.bases = observed.base_ok[np.isfinite(observed.base_ok)]
        heights = observed.height[counted] if self.rounds else np.zeros(1)
        self._cuts = np.unique(np.round(np.quantile(heights, _QUANTILES)) + np.array(_CUT_OFFSETS))
        self._knows_falls = bool(np.isfinite(observed.collapsed[counted]).any())
        marks = self._of_each(heights, observed.collapsed[counted] if self.rounds else np.zeros(1))
        self.means = np.nanmean(marks, axis=-1)
        known = np.isfinite(marks)
        deviations = np.where(known, marks - self.means[:, None], 0) / known.mean(axis=-1)[:, None]
        self.scatter = deviations @ deviations.T / len(heights)
        # Few rounds may hide much of the scatter.
        least = np.array([_LEAST_VARIANCES["height"]] + [_LEAST_VARIANCES["share"]] * (len(marks) - 1))
        self.scatter += np.diag(least * (1 + _FEW_ROUNDS / len(heights)))
        self.model_error = np.zeros(len(marks))
        self.model_error[-len(self._cuts) :] = _SHAPE_ERROR**2

    def _of_each(self, heights: Floats, collapsed: Floats) -> Floats:
        falls = [collapsed] if self._knows_falls else []
        return np.array([heights, *falls, *(heights < cut for cut in self._cuts)], dtype=float)

    def of(self, outcomes: Outcomes) -> Floats:
        """`[goal, pace, mark]` of simulated rounds, with the share of correct bases as one more mark."""
        weights = outcomes.base_ok if self.knows_bases else np.ones_like(outcomes.height)
        marks = self._of_each(outcomes.height, outcomes.collapsed)
        means = (marks * weights).sum(axis=-1) / weights.sum(axis=-1).clip(1)
        return np.moveaxis(np.concatenate([means, outcomes.base_ok.mean(axis=-1)[None]]), 0, -1)


@dataclass(frozen=True)
class Misfits:
    """Of one kind of builder, `[slip, goal, pace]`. `misfit` is without the price of any change."""

    kind: str
    slips: Floats
    goals: Floats
    misfit: Floats
    priced: Floats
    wrong_base: Floats

    @property
    def best(self) -> Candidate:
        slip, goal, pace = np.unravel_index(np.argmin(self.priced), self.priced.shape)
        values = self.slips[slip], self.goals[goal], PACES[pace], self.wrong_base[slip, goal, pace]
        return Candidate(self.kind, *map(float, values))

    @property
    def as_shipped(self) -> float:
        """The misfit with no change at all."""
        own = Candidate.shipped(self.kind)
        place = (
            (self.slips == own.slip).argmax(),
            np.abs(self.goals - own.goal).argmin(),
            (PACES == 1).argmax(),
        )
        return float(self.priced[place])

    def ranges(self) -> dict[str, Floats]:
        """For each parameter, the values that fit about as well as the best, whatever the others are."""
        chosen = self.misfit.flat[np.argmin(self.priced)]
        limit = max(self.misfit.min() + intervals.normal_quantile() ** 2, chosen)
        fits = self.misfit <= limit
        return {
            "slip": self.slips[fits.any(axis=(1, 2))],
            "goal": self.goals[fits.any(axis=(0, 2))],
            "pace": PACES[fits.any(axis=(0, 1))],
        }


class Evidence:
    """All that has been simulated for one person, from which any candidate's marks are estimated."""

    def __init__(self, goals: Floats) -> None:
        self.goals = goals
        self._batches: dict[str, list[_Batch]] = defaultdict(list)

    def add(self, kind: str, slip: float, outcomes: Outcomes) -> None:
        self._batches[kind].append(_Batch(slip, outcomes))

    def misfits(self, observed: Outcomes) -> list[Misfits]:
        """Of each kind, the best first."""
        marks = _Marks(observed)
        return sorted(
            (self._of_kind(kind, marks) for kind in self._batches), key=lambda one: one.priced.min()
        )

    def _of_kind(self, kind: str, marks: _Marks) -> Misfits:
        own, batches = Candidate.shipped(kind), self._batches[kind]
        slips = np.unique([*_SLIPS, own.slip])
        simulated = np.array([marks.of(batch.outcomes) for batch in batches])
        sizes = np.array([batch.outcomes.height.shape[-1] for batch in batches])
        misfit = np.zeros((len(slips), len(self.goals), len(PACES)))
        doubt = np.zeros(len(slips))
        correct = np.zeros_like(misfit)
        for place, slip in enumerate(slips):
            weights = _local_line(_scaled(np.array([batch.slip for batch in batches])), sizes, _scaled(slip))
            expected = np.tensordot(weights, simulated, 1)
            correct[place] = expected[..., -1]
            if marks.rounds:
                noise = 1 / marks.rounds + (weights**2 / sizes).sum()
                spread = marks.scatter * noise + np.diag(marks.model_error)
                gaps = expected[..., :-1] - marks.means
                misfit[place] = np.einsum("...i,ij,...j", gaps, np.linalg.inv(spread), gaps)
                # Else a candidate that was hardly simulated would fit for being unknown.
                doubt[place] = np.linalg.slogdet(spread)[1]
        wrong_base, base_misfit, base_price = _bases(marks.bases, correct, own.wrong_base, int(sizes.sum()))
        changed = np.add.outer(np.add.outer(slips != own.slip, 0.0 + (self.goals != own.goal)), PACES != 1)
        misfit += base_misfit
        priced = misfit + doubt[:, None, None] + base_price + _PRICE_OF_A_CHANGE * changed
        return Misfits(kind, slips, self.goals, misfit, priced, wrong_base)


def _local_line(places: Floats, sizes: Floats, wanted: Floats) -> Floats:
    """The weights of the batches in a straight line through those near `wanted` (local linear regression)."""
    offsets = places - wanted
    nearness = sizes * np.exp(-((offsets / _SMOOTHING) ** 2) / 2)
    centre = np.average(offsets, weights=nearness)
    variance = np.average((offsets - centre) ** 2, weights=nearness)
    weights: Floats = nearness / nearness.sum() * (1 - centre * (offsets - centre) / variance)
    return weights


def _bases(noted: Floats, correct: Floats, own: float, simulated: int) -> tuple[Floats, Floats, Floats]:
    """The chance of an unnoticed mistake, the misfit that is left, and the price of changing that chance.

    `correct` is the share of correct bases with the builder's `own` chance. Others are lost to the sand.
    """
    if not len(noted):
        return np.full_like(correct, own), np.zeros_like(correct), np.zeros_like(correct)
    share = (noted.sum() + 1) / (len(noted) + 2)
    variance = share * (1 - share) * (1 / len(noted) + 1 / simulated)
    finished = (correct / (1 - own)).clip(1 / simulated, 1)
    needed = (1 - noted.mean() / finished).clip(0, 1).round(2)
    if_kept = (finished * (1 - own) - noted.mean()) ** 2 / variance
    if_changed = (finished * (1 - needed) - noted.mean()) ** 2 / variance
    changes = if_changed + _PRICE_OF_A_CHANGE < if_kept
    return (
        np.where(changes, needed, own),
        if_changed,
        np.where(changes, _PRICE_OF_A_CHANGE, if_kept - if_changed),
    )
