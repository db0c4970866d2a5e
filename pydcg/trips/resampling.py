"""Changing a trip's sample time, without aliasing."""

import math
from collections.abc import Collection

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.compiled import kernel
from pydcg.trips.trip import Trip

# These signals change in steps. A mean of two of their values would be one that never applied.
STEPPED_SIGNALS = {"speed_limit"}


def same_ts(one: float, other: float) -> bool:
    """Whether two sample times differ by no more than single precision does."""
    return math.isclose(one, other, rel_tol=1e-6)


def common_ts(times: Collection[float]) -> float:
    """The sample time for trips that have these [s].

    It is the longest, so that nothing is invented. But a trip that is sampled less than once a
    second hides its braking, and must not make the others do so.
    """
    fine = [ts for ts in times if ts < 1 or same_ts(ts, 1)]
    return float(f"{max(fine) if fine else min(times):.7g}")


def resample(trip: Trip, ts: float) -> Trip:
    """The trip at the sample time `ts` [s]."""
    if same_ts(trip.ts, ts):
        return trip
    time = trip.time
    grid = np.arange(math.ceil(trip.duration / ts - 1e-9) + 1) * ts
    speed = onto_grid("speed", time, trip.speed, grid)
    speed[[0, -1]] = trip.speed[[0, -1]]
    return trip.derived(speed, ts, lambda name, values: onto_grid(name, time, values, grid))


def onto_grid(name: str, time: Floats, values: Floats, grid: Floats) -> Floats:
    """A signal at evenly spaced times.

    Samples that are denser than the grid are averaged over each grid step, which keeps the
    distance and removes what would alias. Others are interpolated.
    """
    if np.count_nonzero(unknown := np.isnan(values)):
        time, values = time[~unknown], values[~unknown]
    if time.size == 0:
        return np.full(grid.size, np.nan)
    if name in STEPPED_SIGNALS:
        return np.asarray(values[(np.searchsorted(time, grid + 1e-6) - 1).clip(0)])
    step = grid.item(1) - grid.item(0)
    nearby = np.asarray(np.interp(grid, time, values))
    if not _is_denser(time, 0.75 * step):
        return nearby
    edges = np.append(grid - step / 2, grid[-1] + step / 2).clip(time[0], time[-1])
    widths = np.diff(edges)
    means = np.divide(_areas(time, values, edges), widths, out=nearby.copy(), where=widths > 1e-9)
    if name == "speed":
        means[(nearby == 0) | (means < 1e-6)] = 0  # averaging must not erase a brief stop
    return means


@kernel
def _is_denser(time: Floats, step: float) -> bool:
    """Whether most samples are at most `step` apart."""
    close = 0
    for k in range(time.size - 1):
        close += time[k + 1] - time[k] <= step
    return 2 * close > time.size - 1


def _areas(time: Floats, values: Floats, edges: Floats) -> Floats:
    """The integral of the interpolated signal between each pair of edges."""
    integral = np.append(0, np.cumsum(np.diff(time) * (values[1:] + values[:-1]) / 2))
    before = np.searchsorted(time, edges, side="right") - 1
    rest = (edges - time[before]) * (values[before] + np.interp(edges, time, values)) / 2
    return np.asarray(np.diff(integral[before] + rest))
