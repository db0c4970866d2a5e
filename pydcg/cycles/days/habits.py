"""What a few days tell of a vehicle's habits, and which vehicles may share a habit.

A habit is a vehicle's long-run mean of some figures of a day, such as its distance. Each figure
varies between vehicles and from day to day, and the logs show how much of each: this is the
one-way model with random effects. A vehicle's own days then leave a range of likely habits, which
is wide after one day and narrow after a year.
"""

from typing import NamedTuple, Self

import numpy as np

from pydcg._core.arrays import Floats, Ints

_LEAST_VARIANCE = 1e-6  # from day to day, as a share of all; it keeps equal days comparable


class Habits(NamedTuple):
    """The likely habits of each measured vehicle, as normal distributions: vehicles × figures."""

    mean: Floats
    deviation: Floats

    @classmethod
    def of(cls, owner: Ints, figures: Floats) -> Self:
        """From each day's vehicle, numbered from 0, and figures × days, with NaN for unknown."""
        count = int(owner.max()) + 1
        found = [
            _likely(owner[known], values[known], count)
            for values, known in zip(figures, ~np.isnan(figures), strict=True)
        ]
        columns = np.array([one for one in found if one is not None]).reshape(-1, 2, count)
        return cls(columns[:, 0].T, columns[:, 1].T)

    def draw(self, owners: Ints, random: np.random.Generator) -> Floats:
        """For each of these vehicles, one habit that it may have."""
        return np.asarray(random.normal(self.mean[owners], self.deviation[owners]))

    def log_density(self, habit: Floats) -> Floats:
        """How likely each vehicle is to have this habit."""
        scores = (habit - self.mean) / self.deviation
        return np.asarray(-(scores**2 / 2 + np.log(self.deviation)).sum(axis=1))


def _likely(owner: Ints, values: Floats, count: int) -> tuple[Floats, Floats] | None:
    """Each vehicle's likely mean of one figure, and its deviation; None if no vehicle differs."""
    days = np.bincount(owner, minlength=count)
    vehicles = np.count_nonzero(days)
    if vehicles < 2 or values.size == vehicles or np.ptp(values) == 0:
        return None
    values = values - values.mean()
    means = np.bincount(owner, values, count) / np.maximum(days, 1)

    # The analysis of variance, for vehicles with unequal numbers of days.
    within = np.square(values - means[owner]).sum() / (values.size - vehicles)
    within = max(within, _LEAST_VARIANCE * values.var())
    usual_days = (values.size - np.square(days).sum() / values.size) / (vehicles - 1)
    between = ((days * means**2).sum() / (vehicles - 1) - within) / usual_days
    if between <= 0:
        return None
    variance = 1 / (1 / between + days / within)
    return variance * days / within * means, np.sqrt(variance)
