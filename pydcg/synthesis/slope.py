"""A grade profile for a speed trace.

Gaussian noise over distance, as smooth as the measured grade, is mapped onto the measured
distribution of grade at the cycle's speed. `docs/purposes.md` gives the reason.
"""

import math

import numpy as np

from pydcg.arrays import Floats
from pydcg.measures.energy import intervals, midpoints, spare_force, wheel_forces
from pydcg.model.terrain import GRADE_BINS, GRADE_STEP, LAGS, SPEED_CLASS, Terrain, road_of
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import GRAVITY, Vehicle

_SCORES = np.linspace(-3, 3, 31)
_SHARES = np.array([(1 + math.erf(score / math.sqrt(2))) / 2 for score in _SCORES])
_LENGTHS = 2.0 ** np.arange(-1, 11)  # of the noise's smooth parts [cells]
_PRIOR_CELLS = 250  # a speed class with few cells leans on all the road
_DRAWS = 30


class Slopes:
    """Draws grade profiles like a terrain's."""

    def __init__(self, terrain: Terrain) -> None:
        classes, bins = np.divmod(terrain.cells.keys.astype(np.int64), GRADE_BINS)
        levels, level_of = np.unique(bins, return_inverse=True)
        counts = np.zeros((classes.max() + 1, levels.size))
        counts[classes, level_of] = terrain.cells.counts
        overall = counts.sum(axis=0) / counts.sum()
        grades = (levels - GRADE_BINS // 2) * GRADE_STEP
        rows = np.cumsum(counts + _PRIOR_CELLS * overall, axis=1)
        self._quantiles = np.array([grades[np.searchsorted(r, _SHARES * r[-1])] for r in rows])
        under = np.cumsum(overall)[:-1]
        unrelated = 2 * float((under * (1 - under) * np.diff(grades)).sum())
        self._weights = _mixture(terrain.changes, max(unrelated, 1e-12))

    def profile(
        self,
        trace: Trip,
        rng: np.random.Generator,
        max_climb: float | None,
        vehicle: Vehicle | None,
    ) -> Floats:
        """Rise over run at each sample. It depends on position alone, so it holds at standstill."""
        position, cells, pace = road_of(trace.speed, trace.ts)
        metres = np.diff(position)
        ceiling = np.inf if vehicle is None else _steepest(trace, position, vehicle)
        floor = -np.inf if vehicle is None else _steepest_descent(trace, position, vehicle)

        def climb(grade: Floats) -> float:
            return float((midpoints(grade) * metres).sum())

        draws = []
        for _ in range(_DRAWS):
            grade = np.interp(position, cells, self._grades(self._noise(cells.size, rng), pace))
            draws.append(grade := np.clip(grade, floor, ceiling))
            if max_climb is None or abs(climb(grade)) <= max_climb:
                return grade
        # No draw was level enough, so the best one is tilted.
        grade, aim = min(draws, key=lambda draw: abs(climb(draw))), 0.99 * (max_climb or 0)
        for _ in range(50):
            excess = climb(grade) - min(max(climb(grade), -aim), aim)
            grade = np.clip(grade - excess / position[-1], floor, ceiling)
        return grade

    def _noise(self, size: int, rng: np.random.Generator) -> Floats:
        padded = 1 << (size + 2 * int(_LENGTHS[-1])).bit_length()
        angles = 2 * np.pi * np.fft.rfftfreq(padded)
        parts = zip(self._weights, _LENGTHS, strict=True)
        power = sum(w * n * np.exp(-((angles * n) ** 2) / 2) for w, n in parts) * (2 * np.pi) ** 0.5
        return np.fft.irfft(np.fft.rfft(rng.standard_normal(padded)) * np.sqrt(power))[:size]

    def _grades(self, noise: Floats, pace: Floats) -> Floats:
        """The quantile for each score, blended between the two nearest speed classes."""
        place = (pace / SPEED_CLASS - 0.5).clip(0, len(self._quantiles) - 1)
        grade = np.zeros(noise.size)
        for number, quantiles in enumerate(self._quantiles):
            grade += np.maximum(1 - np.abs(place - number), 0) * np.interp(
                noise, _SCORES, quantiles
            )
        return grade


def _mixture(changes: Floats, unrelated: float) -> Floats:
    """The variance of each smooth part that gives the measured change of grade at each lag."""
    seen = changes[:, 1] > 0
    # For Gaussian noise, (mean change / that of unrelated points)² is 1 − correlation.
    wanted = ((changes[seen, 0] / changes[seen, 1] / unrelated) ** 2).clip(1e-6, 1)
    effects = (1 - np.exp(-((LAGS[seen, None] / _LENGTHS) ** 2) / 2)) / wanted[:, None]
    effects = np.vstack([effects, np.full(_LENGTHS.size, 1.0)])  # the variances sum to one
    weights = np.full(_LENGTHS.size, 1 / _LENGTHS.size)
    for _ in range(500):  # multiplicative least squares, which keeps them positive
        fitted = (effects * weights).sum(axis=1, keepdims=True)
        weights *= effects.sum(axis=0) / (effects * fitted).sum(axis=0)
    return np.asarray(weights / weights.sum())


def _steepest(trace: Trip, position: Floats, vehicle: Vehicle) -> Floats:
    """At each sample, the steepest climb on which the vehicle keeps to the trace."""
    velocity, acceleration, _ = intervals(trace)
    force = wheel_forces(vehicle, velocity, acceleration).total
    spare = spare_force(vehicle, velocity, np.maximum(force, 0))
    return _least_at_each_place(spare / (vehicle.mass * GRAVITY), position)


def _steepest_descent(trace: Trip, position: Floats, vehicle: Vehicle) -> Floats:
    """The same downhill, where only grip limits."""
    braking = np.minimum(intervals(trace)[1], 0) / GRAVITY
    return -_least_at_each_place(np.maximum((vehicle.grip or np.inf) + braking, 0), position)


def _least_at_each_place(by_interval: Floats, position: Floats) -> Floats:
    _, place = np.unique(position, return_inverse=True)
    least = np.full(place[-1] + 1, np.inf)
    np.minimum.at(least, place[1:], by_interval)
    np.minimum.at(least, place[:-1], by_interval)
    return np.asarray(least[place])
