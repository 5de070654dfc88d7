import numpy as np
import pytest
from scipy import stats

from sim.study.intervals import mean, rate


@pytest.mark.parametrize(("hits", "trials"), [(0, 10), (1, 1), (3, 10), (384, 400), (400, 400)])
def test_a_rate_has_wilsons_interval(hits, trials):
    expected = stats.binomtest(hits, trials).proportion_ci(method="wilson")
    assert rate(hits, trials) == pytest.approx((hits / trials, *expected, trials))


def test_a_mean_has_students_interval():
    values = np.random.default_rng(1).normal(12, 3, 9)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean(values) == pytest.approx((values.mean(), *expected, 9))


def test_too_few_samples_give_no_interval():
    assert rate(0, 0) == mean([]) == (None, None, None, 0)
    assert mean([4]) == (4, None, None, 1)
    assert mean([4, 4]) == (4, 4, 4, 2)
