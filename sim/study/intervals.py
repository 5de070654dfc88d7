"""95% confidence intervals for a rate and for a mean."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

CONFIDENCE = 0.95
_UPPER_TAIL = (1 + CONFIDENCE) / 2


class Estimate(NamedTuple):
    """A figure from `samples` samples, and its interval. What the samples cannot tell is None."""

    value: float | None
    low: float | None
    high: float | None
    samples: int


def rate(hits: float, trials: float) -> Estimate:
    """Wilson's score interval, which stays honest at rates of 0 and 1. The counts may be weighted."""
    if not 0 <= hits <= trials:
        raise ValueError(f"{hits} hits in {trials} trials")
    if not trials:
        return Estimate(None, None, None, 0)
    pull = float(ndtri(_UPPER_TAIL)) ** 2
    middle = (hits + pull / 2) / (trials + pull)
    half = math.sqrt(pull * (hits * (trials - hits) / trials + pull / 4)) / (trials + pull)
    low, high = middle - half if hits else 0.0, middle + half if hits < trials else 1.0
    return Estimate(hits / trials, low, high, round(trials))


def mean(values: ArrayLike) -> Estimate:
    """Student's t interval. For a paired comparison, give the differences."""
    samples = np.asarray(values, dtype=float)
    count = samples.size
    return mean_of_sums(
        count, float(samples.sum()), float(((samples - samples.mean()) ** 2).sum()) if count else 0.0
    )


def mean_of_sums(count: int, total: float, scatter: float) -> Estimate:
    """The same from running sums. `scatter` is the sum of the squared distances from the mean."""
    if count < 2:
        return Estimate(total if count else None, None, None, count)
    half = float(stdtrit(count - 1, _UPPER_TAIL)) * math.sqrt(max(scatter, 0.0) / (count * (count - 1)))
    return Estimate(total / count, total / count - half, total / count + half, count)
