"""Confidence intervals for a rate and for a mean. docs/statistics.md gives the methods and their coverage."""

import math
from typing import NamedTuple

from scipy.special import ndtri, stdtrit

CONFIDENCE = 0.95
_MOST_DIGITS = 6


class Estimate(NamedTuple):
    """A figure from `samples` samples, and its interval. What the samples cannot tell is None."""

    value: float | None
    low: float | None
    high: float | None
    samples: int

    @property
    def excludes_zero(self) -> bool:
        if self.low is None or self.high is None:
            return False
        return self.low > 0 or self.high < 0

    @property
    def sign(self) -> int:
        """1 or -1 if the whole interval lies on that side of 0, and else 0."""
        return int(math.copysign(self.excludes_zero, self.value or 0))

    def less(self, number: float) -> "Estimate":
        value, low, high = (None if one is None else one - number for one in self[:3])
        return Estimate(value, low, high, self.samples)

    @property
    def span(self) -> list[float] | None:
        """The interval as JSON has it."""
        if self.low is None or self.high is None:
            return None
        return [self.low, self.high]

    def text(self, form: str = ".2f") -> str:
        """Such as `61% (54% to 68%)` for the form `.0%`."""
        if self.value is None:
            return "–"
        if self.low is None or self.high is None:
            return figure_text(self.value, form)
        low, high = self.ends(form)
        return f"{figure_text(self.value, form)} ({low} to {high})"

    def ends(self, form: str) -> tuple[str, str]:
        """The ends of the interval, with more digits if it would else look like a single point."""
        assert self.low is not None and self.high is not None
        start, _, rest = form.partition(".")
        for digits in range(int(rest[:-1]), _MOST_DIGITS + 1):
            finer = f"{start}.{digits}{rest[-1]}"
            low, high = figure_text(self.low, finer), figure_text(self.high, finer)
            if low != high:
                break
        return low, high


def figure_text(value: float, form: str) -> str:
    """With a true minus sign, and none in front of a zero."""
    return format(value, form.replace(".", "z.")).replace("-", "−")


UNKNOWN = Estimate(None, None, None, 0)


def among(comparisons: int) -> float:
    """The confidence at which each of so many intervals must hold for all to hold together (Bonferroni)."""
    return 1 - (1 - CONFIDENCE) / max(1, comparisons)


def normal_quantile(confidence: float = CONFIDENCE) -> float:
    return float(ndtri((1 + confidence) / 2))


def student_quantile(samples: int, confidence: float = CONFIDENCE) -> float:
    return float(stdtrit(samples - 1, (1 + confidence) / 2))


def rate(hits: float, trials: float) -> Estimate:
    """Wilson's score interval, which stays honest at rates of 0 and 1. The counts may be weighted."""
    if not 0 <= hits <= trials:
        raise ValueError(f"{hits} hits in {trials} trials")
    if not trials:
        return UNKNOWN
    pull = normal_quantile() ** 2
    middle = (hits + pull / 2) / (trials + pull)
    half = math.sqrt(pull * (hits * (trials - hits) / trials + pull / 4)) / (trials + pull)
    low = middle - half if hits > 0 else 0.0
    high = middle + half if hits < trials else 1.0
    return Estimate(hits / trials, low, high, round(trials))


def reach(variance: float, third_cumulant: float, quantile: float) -> tuple[float, float]:
    """How far the interval of a mean reaches down and up, given the cumulants of that mean.

    This is Student's interval, stretched toward the long tail as Wilson's is: a mean that lay further
    that way would also scatter more.
    """
    if variance <= 0:
        return 0.0, 0.0
    plain = quantile * math.sqrt(variance)
    lean = quantile**2 * abs(third_cumulant) / variance / 2
    stretched = lean + math.hypot(lean, plain)
    return (plain, stretched) if third_cumulant > 0 else (stretched, plain)


def unseen_share(samples: int, confidence: float = CONFIDENCE) -> float:
    """How common an outcome may be that so many samples never showed. It is about 3 / samples."""
    return float(1 - (1 - confidence) ** (1 / samples))
