import numpy as np
import pytest
from scipy import stats

from sim.study.intervals import Estimate, rate
from sim.study.tally import BLOCKS, Tally, contrast, difference, explained_variance

TRIALS = 400


def tally(deals, most=20):
    """`deals` has a row of values for each deal."""
    made = Tally(0, most)
    for deal, values in enumerate(deals):
        for value in np.atleast_1d(values).tolist():
            made.add(deal, value)
    return made


def coverage(estimate_of, truth, trials=TRIALS):
    rng = np.random.default_rng(0)
    estimates = [estimate_of(rng) for _ in range(trials)]
    return np.mean([one.low <= truth <= one.high for one in estimates])


def heights(rng, shape, falls=0.25):
    """As a builder's: about 13 cubes, or about 4 after a fall."""
    return np.where(rng.random(shape) < falls, rng.integers(1, 8, shape), rng.integers(10, 17, shape))


@pytest.mark.parametrize(("hits", "trials"), [(0, 10), (1, 1), (3, 10), (384, 400), (400, 400)])
def test_a_rate_has_wilsons_interval(hits, trials):
    expected = stats.binomtest(hits, trials).proportion_ci(method="wilson")
    assert rate(hits, trials) == pytest.approx((hits / trials, *expected, trials))
    assert tally(np.arange(trials) < hits, 1).rate == pytest.approx(rate(hits, trials))


def test_a_mean_of_values_without_a_long_tail_has_students_interval():
    half = np.random.default_rng(1).uniform(0, 9, 30)
    values = np.concatenate([10 + half, 10 - half])
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert tally(values).mean == pytest.approx((10, *expected, 60))


def test_too_few_samples_give_no_interval():
    assert rate(0, 0) == Tally().mean == Tally().rate == (None, None, None, 0)
    assert tally([4]).mean == (4, None, None, 1)


def test_no_interval_is_impossible():
    assert tally([8.5, 12.7]).mean[1:3] == (0, 20)
    low, high = tally([14.5, 14.5]).mean[1:3]
    assert 0 < low < 14.5 < high < 20
    always_five = tally([5] * 300, 5).mean
    assert (always_five.low, always_five.high) == (pytest.approx(4.95, abs=0.001), 5)
    assert Estimate(14.5, 14.47, 14.53, 9).text(".1f") == "14.5 (14.47 to 14.53)"


@pytest.mark.parametrize("per_deal", [1, 4, 8])
def test_no_hit_never_gets_a_wider_range_than_a_few(per_deal):
    rates = [tally((np.arange(40) < hits).reshape(per_deal, -1).T, 1).rate for hits in range(6)]
    assert all(one.high - one.low >= rates[0].high - 1e-12 for one in rates)
    assert [one.high for one in rates] == sorted(one.high for one in rates)


def test_copies_within_a_deal_do_not_narrow_an_interval():
    values = heights(np.random.default_rng(0), 200)
    tripled = np.repeat(values[:, None], 3, axis=1)
    assert tally(tripled).mean[:3] == pytest.approx(tally(values).mean[:3])
    assert tally(tripled > 12, 1).rate[:3] == pytest.approx(tally(values > 12, 1).rate[:3])


@pytest.mark.parametrize(("deals", "most"), [(5, 1), (40, 0.99), (160, 0.98), (2 * BLOCKS + 50, 0.98)])
def test_a_mean_height_covers_the_truth_about_95_times_in_100(deals, most):
    assert 0.925 <= coverage(lambda rng: tally(heights(rng, deals)).mean, 10.75) <= most


@pytest.mark.parametrize("wrong", [0.005, 0.02, 0.05, 0.1])
def test_so_do_the_gems_of_a_builder_that_rarely_fails(wrong):
    assert coverage(lambda rng: tally(5 * (rng.random(100) > wrong), 5).mean, 5 * (1 - wrong)) >= 0.925


@pytest.mark.parametrize("chance", [0.03, 0.12, 0.4])
@pytest.mark.parametrize("shared", [0, 0.5, 1])
def test_so_does_a_rate_of_rounds_that_share_their_luck(chance, shared):
    def estimate(rng):
        luck = np.where(rng.random((40, 4)) < shared, rng.random((40, 1)), rng.random((40, 4)))
        return tally(luck < chance, 1).rate

    found = coverage(estimate, chance)
    assert found >= 0.925 and (found <= 0.99 or chance < 0.1)


@pytest.mark.parametrize("deals", [(120, 120), (30, 200)])
def test_so_does_a_difference_of_runs_that_share_some_luck(deals):
    def estimate(rng):
        first = heights(rng, max(deals))
        second = np.where(rng.random(max(deals)) < 0.5, first, heights(rng, max(deals))) + 1
        return difference(tally(first[: deals[0]]), tally(second[: deals[1]]))

    assert 0.925 <= coverage(estimate, 1) <= 0.985


def test_so_does_a_difference_of_differences():
    def estimate(rng):
        return contrast([(sign, tally(heights(rng, 50))) for sign in (1, -1, -1, 1)])

    assert 0.925 <= coverage(estimate, 0) <= 0.98


def test_shared_luck_cancels_out_of_a_difference():
    rng = np.random.default_rng(0)
    values = heights(rng, 250)
    paired = difference(tally(values), tally(values + rng.normal(0.3, 0.1, 250)))
    apart = difference(tally(values), tally(rng.permutation(values) + 0.3))
    assert paired.excludes_zero and not apart.excludes_zero


@pytest.mark.parametrize("slope", [0, 0.1, 0.4])
def test_the_share_that_parts_explain_is_covered(slope):
    rng, covered = np.random.default_rng(0), 0
    truth = 2 * slope**2 / (2 * slope**2 + 1)  # the numbers 0 to 4 have a variance of 2
    for _ in range(200):
        parts, drawn = [Tally(-9, 9) for _ in range(5)], rng.integers(5, size=200)
        values = slope * drawn + rng.exponential(size=200)
        for deal, (part, value) in enumerate(zip(drawn, values, strict=True)):
            parts[part].add(deal, value)
        share = explained_variance(parts, values.var(ddof=1))
        covered += share.low <= truth <= share.high
    assert covered >= 186
