"""Means, rates and their differences, for values that share their luck within a deal.

The rounds of one deal are not independent, so an interval takes the deal as its sample. Deals are
summed into a fixed number of blocks, which are independent too, so that memory does not grow.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from sim.parts.polycube import Floats
from sim.study import intervals
from sim.study.intervals import CONFIDENCE, UNKNOWN, Estimate

BLOCKS = 251  # a prime, so that no block gets the same board of a pile again and again
_NO_VARIANCE = 1e-20  # what rounding leaves of the variance of equal values


class Tally:
    """Values from `least` to `most`, added in the order of their deals."""

    def __init__(self, least: float = 0.0, most: float = 1.0) -> None:
        self.least = least
        self.most = most
        self.count = 0
        self.deals = 0
        self._last_deal = -1
        self._totals = np.zeros(BLOCKS)
        self._counts = np.zeros(BLOCKS)

    def add(self, deal: int, value: float) -> None:
        if deal != self._last_deal:
            self._last_deal = deal
            self.deals += 1
        if value > self.most:  # a piece that leans can top the bound for level ones
            self.most = value
        self.count += 1
        self._totals[deal % BLOCKS] += value
        self._counts[deal % BLOCKS] += 1

    @staticmethod
    def merged(tallies: Iterable["Tally"]) -> "Tally":
        """All the values of some tallies of the same deals."""
        whole = Tally(math.inf, -math.inf)
        for tally in tallies:
            whole.least = min(whole.least, tally.least)
            whole.most = max(whole.most, tally.most)
            whole.count += tally.count
            whole._totals += tally._totals
            whole._counts += tally._counts
            whole.deals = max(whole.deals, tally.deals, whole._blocks)
        return whole

    @property
    def average(self) -> float:
        """NaN without values."""
        return float(self._totals.sum()) / self.count if self.count else math.nan

    @property
    def mean(self) -> Estimate:
        return self.mean_at(CONFIDENCE)

    def mean_at(self, confidence: float) -> Estimate:
        return contrast([(1, self)], confidence)

    @property
    def rate(self) -> Estimate:
        """For values from 0 to 1: Wilson's interval for as many independent trials as scatter this much."""
        if not self.count:
            return UNKNOWN
        share = self.average
        trials = self._independent_trials()
        _, low, high, _ = intervals.rate(share * trials, trials)
        # A few hits cannot show how much the rounds of a deal hang together, any more than none can.
        narrowest = intervals.rate(0, self.deals).high
        assert low is not None and high is not None and narrowest is not None
        if share < 0.5:
            high = min(1.0, max(high, low + narrowest))
        else:
            low = max(0.0, min(low, high - narrowest))
        return Estimate(share, low, high, self.count)

    def _independent_trials(self) -> float:
        if self.count == self.deals or self._blocks < 2:
            return self.deals
        variance = float((self._errors() ** 2).sum())
        if variance < _NO_VARIANCE:
            return self.deals
        doubt = (intervals.student_quantile(self._blocks) / intervals.normal_quantile()) ** 2
        trials = self.average * (1 - self.average) / (variance * doubt)
        return min(max(trials, self.deals), self.count)

    @property
    def _blocks(self) -> int:
        return int(np.count_nonzero(self._counts))

    def _errors(self) -> Floats:
        """What each block adds to the error of the mean. Their squares sum to its variance."""
        errors: Floats = (self._totals - self.average * self._counts) / self.count
        return errors * math.sqrt(self._blocks / (self._blocks - 1))


def explained_variance(parts: Sequence[Tally], variance: float) -> Estimate:
    """The share of the values' `variance` that lies between the means of these parts of the deals.

    What chance alone puts between the means is taken off, so a figure that does nothing gets about 0.
    """
    whole = Tally.merged(parts)
    if variance < _NO_VARIANCE or min(part._blocks for part in parts) < 2:
        return UNKNOWN
    weights = np.array([part.count / whole.count for part in parts])
    gaps = np.array([part.average - whole.average for part in parts])
    errors = np.array([part._errors() for part in parts])
    chance = weights * (1 - weights) * (errors**2).sum(axis=1)
    between, by_chance = float(weights @ gaps**2), float(chance.sum())
    # The root of a sum of squares is nearly normal, with one part of chance as its own scatter.
    own_chance = by_chance / (len(parts) - 1)
    scatter = float(((weights * gaps @ errors) ** 2).sum()) / between if between else 0.0
    half = intervals.student_quantile(whole._blocks) * math.sqrt(max(scatter, own_chance))
    low, high = (max(0.0, math.sqrt(between) + end) ** 2 - by_chance + own_chance for end in (-half, half))
    value, low, high = np.clip(np.array([between - by_chance, low, high]) / variance, 0, 1).tolist()
    return Estimate(value, min(low, value), high, whole.count)


def difference(first: Tally, second: Tally, confidence: float = CONFIDENCE) -> Estimate:
    """How far the mean of `second` lies above that of `first`. Luck that they share cancels out."""
    return contrast([(-1, first), (1, second)], confidence)


def contrast(terms: Sequence[tuple[int, Tally]], confidence: float = CONFIDENCE) -> Estimate:
    """The sum of some means, each with the sign +1 or -1. Its interval holds only possible values."""
    samples = min(tally.count for _, tally in terms)
    if not samples:
        return UNKNOWN
    value = sum(sign * tally.average for sign, tally in terms)
    blocks = min(tally._blocks for _, tally in terms)
    if blocks < 2:
        return Estimate(value, None, None, samples)

    errors = np.sum([sign * tally._errors() for sign, tally in terms], axis=0)
    quantile = intervals.student_quantile(blocks, confidence)
    down, up = intervals.reach(float((errors**2).sum()), float((errors**3).sum()), quantile)
    lowest = highest = 0.0
    for sign, tally in terms:
        least, most = sorted((sign * tally.least, sign * tally.most))
        lowest += least
        highest += most
        # Values that were all alike do not rule out a rare one at either end.
        unseen = intervals.unseen_share(tally.count, confidence)
        down = max(down, unseen * (sign * tally.average - least))
        up = max(up, unseen * (most - sign * tally.average))
    return Estimate(value, max(lowest, value - down), min(highest, value + up), samples)
