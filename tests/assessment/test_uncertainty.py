import math

import numpy as np
import pytest
from scipy import stats

from pydcg.assessment.uncertainty import interval, percentile


def fleet(rng, between, within, vehicles=20):
    """Log-normal trips of vehicles that differ, and that made from 3 to 24 trips each."""
    groups = np.repeat(np.arange(vehicles), rng.integers(3, 25, vehicles))
    habits = between * rng.normal(size=vehicles)[groups]
    return np.exp(habits + within * rng.normal(size=groups.size)), groups


@pytest.mark.parametrize("at", [50, 95])
@pytest.mark.parametrize(("between", "within"), [(0.1, 0.8), (0.5, 0.8), (0.5, 0.4)])
def test_the_interval_holds_the_true_percentile_of_20_vehicles(between, within, at):
    rng = np.random.default_rng(1)
    true = math.exp(stats.norm.ppf(at / 100) * math.hypot(between, within))
    found = np.array([interval(*fleet(rng, between, within), at) for _ in range(150)])
    assert 0.8 <= np.mean((found[:, 0] <= true) & (true <= found[:, 1])) <= 0.97


def test_more_values_of_the_same_groups_do_not_narrow_it():
    values, groups = fleet(np.random.default_rng(1), 0.5, 0.5)
    many = interval(np.tile(values, 50), np.tile(groups, 50), 95, measured=values.size)
    assert many == pytest.approx(interval(values, groups, 95))


def test_the_order_of_the_values_and_the_groups_numbers_have_no_effect():
    values, groups = fleet(np.random.default_rng(1), 0.5, 0.5)
    assert interval(values[::-1], 99 - groups[::-1], 95) == interval(values, groups, 95)


def test_a_large_sample_has_the_textbooks_interval():
    values = np.random.default_rng(1).normal(size=100_000)
    low, high = interval(values, np.arange(values.size), 50)
    assert high - low == pytest.approx(2 * 1.645 * math.sqrt(math.pi / 2 / values.size), rel=0.25)
    assert low < percentile(values, 50) < high


def test_too_little_data_gives_no_bound():
    values = np.arange(1.0, 31)
    assert interval(values, values, 99)[1] == math.inf
    assert interval(values, values, 1)[0] == 0
    assert np.isnan(interval(values, np.zeros(30), 50)).all()
    assert interval(np.zeros(30), values, 50) == (0, 0)
