"""Percentiles, and how far they could lie from those of the population that was sampled."""

import functools
import math

import numpy as np
from numpy.typing import ArrayLike

from pydcg._core.arrays import Floats, Ints

CONFIDENCE = 90  # The confidence of every interval [%].
_RESAMPLES = 1000  # More resamples make an interval's ends steadier, and take longer.
# These two bound the work on large fleets. More would hardly change an interval.
_MOST_GROUPS = 200
_MOST_STEPS = 400


def percentile(values: ArrayLike, at: float) -> float:
    """The percentile `at`, from 0 to 100, as MATLAB's `prctile` gives it."""
    return float(np.percentile(np.asarray(values), at, method="hazen"))


def interval(
    values: ArrayLike, groups: ArrayLike, at: float, measured: int | None = None
) -> tuple[float, float]:
    """The range that holds the population's percentile `at` with a confidence of 90 %.

    Whole groups are drawn again with replacement, so values of one group, such as one vehicle's
    trips, need not be independent, and more values in each group do not narrow the range. The same
    input always gives the same range.

    Args:
        values: Finite numbers.
        groups: For each value, the number of its group.
        at: From 0 to 100.
        measured: How many measurements lie behind the values; by default one for each.

    Returns:
        The low and the high end. Both are NaN for a single group. An end is infinite where too
        few measurements lie beyond the percentile to bound it.
    """
    from scipy.special import ndtri, stdtrit

    values = np.asarray(values, float)
    numbers = np.unique(np.asarray(groups), return_inverse=True)[1]
    count = int(numbers.max()) + 1
    if count < 2:
        return math.nan, math.nan
    level = (100 + CONFIDENCE) / 200
    measured = min(measured or values.size, values.size)
    own, resampled = np.split(_resampled(values, numbers, at, measured), [1])
    points = np.append(own, np.quantile(resampled, [1 - level, level]))

    # Loads and energies spread by factors, so their range is taken on a logarithmic scale.
    by_factors = points.min() > 0
    middle, low, high = np.log(points) if by_factors else points
    below, above = max(middle - low, 0), max(high - middle, 0)
    # No resample reaches past the most extreme group, so a range would be too short on the side
    # of the tail. That side is therefore at least as long as the other.
    if at > 50:
        above = max(above, below)
    elif at < 50:
        below = max(above, below)
    # Few groups understate their own spread, which Student's t makes up for.
    widening = stdtrit(count - 1, level) / ndtri(level) * math.sqrt(count / (count - 1))
    ends = np.array([middle - widening * below, middle + widening * above])
    low, high = np.exp(ends) if by_factors else ends

    estimate = percentile(values, at)
    low, high = min(low, estimate), max(high, estimate)
    if measured * at < 100:
        low = -math.inf
    if measured * (100 - at) < 100:
        high = math.inf
    return float(max(low, 0) if values.min() >= 0 else low), float(high)


def _resampled(values: Floats, groups: Ints, at: float, measured: int) -> Floats:
    """The percentile of the groups as they are, and then that in each resample of them."""
    order = values.argsort()
    # The values are told apart no more finely than the measurements behind them.
    edges = _step_edges(measured) * values.size // measured
    heights = values[order[(edges[:-1] + edges[1:] - 1) // 2]]
    steps = np.repeat(np.arange(heights.size), np.diff(edges))

    # Groups are numbered by their mean, so that the order of the values has no effect. Those that
    # are joined at random are still independent of each other.
    ranks = (np.bincount(groups, values) / np.bincount(groups)).argsort().argsort()
    joined = np.random.default_rng(0).permutation(ranks.size)[ranks] % _MOST_GROUPS
    count = int(joined.max()) + 1
    cells = joined[groups[order]] * heights.size + steps
    sizes = np.bincount(cells, minlength=count * heights.size).reshape(count, -1)

    # As in `percentile`, each value stands in the middle of its own share.
    places = _draws(count) @ (sizes.cumsum(axis=1) - sizes / 2)
    wanted = _draws(count) @ sizes.sum(axis=1) * at / 100
    upper = np.minimum((places < wanted[:, None]).sum(axis=1), heights.size - 1)
    lower = np.maximum(upper - 1, 0)
    start, end = (places[np.arange(wanted.size), step] for step in (lower, upper))
    share = np.clip((wanted - start) / np.maximum(end - start, 1e-9), 0, 1)
    return np.asarray(heights[lower] + share * (heights[upper] - heights[lower]))


def _step_edges(size: int) -> Ints:
    """Ranks that cut sorted values into steps, which are finest in the tails."""
    if size <= _MOST_STEPS:
        return np.arange(size + 1)
    shares = (1 - np.cos(np.linspace(0, np.pi, _MOST_STEPS + 1))) / 2
    return np.unique(np.round(shares * size).astype(np.int64))


@functools.lru_cache(maxsize=4)
def _draws(count: int) -> Floats:
    """How often each of so many groups is drawn: once in the first row, and then at random."""
    drawn = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    return np.vstack([np.ones(count), drawn])
