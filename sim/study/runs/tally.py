"""Means and rates of rounds that share their luck within a deal, in constant memory."""

from dataclasses import dataclass

from sim.study.intervals import Estimate, mean_of_sums, rate


@dataclass
class Tally:
    """The rounds of one deal are not independent, so intervals take the deal as the sample.

    Add values in the order of their deals.
    """

    deals: int = 0
    count: int = 0
    total: float = 0.0
    _total_squares: float = 0.0
    _products: float = 0.0
    _count_squares: int = 0
    _deal: int = -1
    _deal_total: float = 0.0
    _deal_count: int = 0

    def add(self, deal: int, value: float) -> None:
        if deal != self._deal:
            self.deals, self._deal, self._deal_total, self._deal_count = self.deals + 1, deal, 0.0, 0
        total, count = self._deal_total + value, self._deal_count + 1
        self._total_squares += total**2 - self._deal_total**2
        self._products += total * count - self._deal_total * self._deal_count
        self._count_squares += count**2 - self._deal_count**2
        self._deal_total, self._deal_count = total, count
        self.total, self.count = self.total + value, self.count + 1

    def _scatter(self) -> float:
        """The squared distances of the deals from the mean, summed, for deals of the average size."""
        mean = self.total / self.count
        squares = self._total_squares - 2 * mean * self._products + mean**2 * self._count_squares
        return max(squares, 0.0) * (self.deals / self.count) ** 2

    @property
    def mean(self) -> Estimate:
        if not self.count:
            return Estimate(None, None, None, 0)
        mean = self.total / self.count
        return mean_of_sums(self.deals, mean * self.deals, self._scatter())._replace(
            value=mean, samples=self.count
        )

    @property
    def rate(self) -> Estimate:
        """Wilson's interval for as many independent trials as would scatter this much."""
        if not self.count:
            return Estimate(None, None, None, 0)
        share, trials = self.total / self.count, float(self.deals)
        if (scatter := self._scatter()) > 1e-9:
            trials = min(max(share * (1 - share) * self.deals**2 / scatter, self.deals), self.count)
        return rate(share * trials, trials)._replace(value=share, samples=self.count)
