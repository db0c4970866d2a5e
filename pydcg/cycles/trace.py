"""The speed samples that a simulator gets for a sequence of states.

A state confines two neighbouring samples to a cell: their mean and their difference. Samples that
lie in all the cells give the same states again, and so the same variables.
"""

import math

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.compiled import kernel, subroutine
from pydcg.measures.states import KMH, Grid

# A trace keeps within this share of a grid step from its states. The rest of the cell is left for
# the rounding of an export.
INSIDE = 0.499
_SLACK = 1e-9  # Speeds that differ by less than this are equal but for rounding [km/h].
# The weight of a state's velocity against its acceleration. At 1, the fit cruises 2 % too long.
_MEAN_WEIGHT = 0.5
# How often the jerk of rounding is taken out. Keeping to the cells puts it back about once.
_SOFTENINGS = 2
# The largest share of the squared jerk that is taken out. For more, an average would overshoot.
_MOST_ROUNDING = 0.75

# The rows of a trace's bounds: on each interval's mean and change, and on each sample.
_MEAN, _CHANGE, _SAMPLE = 0, 2, 4


@kernel
def speed_trace(velocity: Floats, acceleration: Floats, grid: Grid) -> Floats:
    """The N+1 speeds [km/h] for N mean velocities and N accelerations.

    A chain does not know where in its cells a walk lies, so now and then cells cannot all be met.
    Rest, motion and acceleration then come first, and a velocity gives way.
    """
    smooth = np.zeros(velocity.size + 1)
    bounds = np.empty((6, velocity.size + 1))
    _fit(velocity, acceleration, grid, smooth, bounds[0])
    share = _rounding_jerk(velocity, acceleration, grid, smooth)
    for _ in range(_SOFTENINGS):
        _soften(smooth, share)
    _reach_forward(velocity, acceleration, grid, smooth, bounds)
    _narrow_backward(velocity, grid, bounds)
    # A departure from the smooth fit fades at the pace at which that fit forgets.
    memory = math.exp(-KMH * grid.ts * grid.acc_res * _MEAN_WEIGHT**0.5 / grid.vel_res)
    speed, departure = smooth, 0.0
    speed[0] = min(max(smooth[0], bounds[_SAMPLE, 0]), bounds[_SAMPLE + 1, 0])
    for k in range(velocity.size):
        low = max(speed[k] + bounds[_CHANGE, k], 2 * bounds[_MEAN, k] - speed[k])
        high = min(speed[k] + bounds[_CHANGE + 1, k], 2 * bounds[_MEAN + 1, k] - speed[k])
        wanted = smooth[k + 1] + memory * departure if smooth[k + 1] > 0 else 0.0
        found = min(max(wanted, low), high)
        found = min(max(found, bounds[_SAMPLE, k + 1]), bounds[_SAMPLE + 1, k + 1])
        departure, speed[k + 1] = found - smooth[k + 1], found
    for k in range(speed.size):
        # Rounding makes a steady 50 km/h exactly that, on whichever side of a bin edge it fell.
        speed[k] = np.rint(speed[k] * 1e7) / 1e7
    return speed


@kernel
def smooth_fit(velocity: Floats, acceleration: Floats, grid: Grid) -> Floats:
    """The speeds [km/h] that come closest to the states, whatever their cells."""
    speed = np.zeros(velocity.size + 1)
    _fit(velocity, acceleration, grid, speed, np.empty(speed.size))
    return speed


@subroutine
def _fit(
    velocity: Floats, acceleration: Floats, grid: Grid, speed: Floats, inverse: Floats
) -> None:
    """Weighted least squares, each error in units of its resolution, with rest pinned to zero.

    The normal equations are tridiagonal. `inverse` takes the reciprocals of their pivots.
    """
    count, gain = velocity.size, KMH * grid.ts  # speed change per acceleration
    mean_weight, change_weight = _MEAN_WEIGHT / grid.vel_res**2, 1 / (gain * grid.acc_res) ** 2
    own, coupling = mean_weight / 4 + change_weight, mean_weight / 4 - change_weight
    for k in range(count):
        mean, change = mean_weight * velocity[k] / 2, change_weight * gain * acceleration[k]
        speed[k] += mean - change
        speed[k + 1] += mean + change
    last = 0.0
    for k in range(count + 1):
        leaves = k < count and velocity[k] == 0 and (acceleration[k] >= 0 or k == 0)
        arrives = k > 0 and velocity[k - 1] == 0 and (acceleration[k - 1] <= 0 or k == count)
        speed[k] -= coupling * last * speed[max(k - 1, 0)]
        pivot = own * (1 + (0 < k < count)) - coupling * coupling * last
        last = inverse[k] = 0.0 if leaves or arrives else 1 / pivot
    following = 0.0
    for k in range(count, -1, -1):
        following = (speed[k] - coupling * following) * inverse[k]
        speed[k] = max(following, 0.0)


@subroutine
def _rounding_jerk(velocity: Floats, acceleration: Floats, grid: Grid, fit: Floats) -> float:
    """The share of the states' squared jerk that rounding their accelerations has added.

    States that their fit meets exactly were not rounded.
    """
    squares = moving = misfit = 0.0
    for k in range(1, velocity.size):
        squares += (acceleration[k] - acceleration[k - 1]) ** 2
        moving += velocity[k] > 0
        misfit += ((fit[k] + fit[k + 1]) / 2 - velocity[k]) ** 2
    is_rounded = misfit > _SLACK
    return min(is_rounded * moving * 2 * grid.acc_res**2 / 12 / max(squares, 1e-12), _MOST_ROUNDING)


@subroutine
def _soften(speed: Floats, share: float) -> None:
    """Take about this share out of the squared jerk, by averaging neighbouring samples."""
    weight, before = (1 - math.sqrt(1 - share)) / 2, speed[0]
    for k in range(1, speed.size - 1):
        own = speed[k]
        speed[k] = own + weight * (before + speed[k + 1] - 2 * own) if own > 0 else 0.0
        before = own


@subroutine
def _reach_forward(
    velocity: Floats, acceleration: Floats, grid: Grid, smooth: Floats, bounds: Floats
) -> None:
    """Bound each interval by its acceleration and by rest or motion, and each sample by those.

    Where no sample is left, ever more intervals before it may also do as the smooth fit does.
    """
    count, gain = velocity.size, KMH * grid.ts
    bounds[_SAMPLE, 0], bounds[_SAMPLE + 1, 0] = 0.0, (np.inf if velocity[0] > 0 else 0.0)
    k = known = loosened = 0
    while k < count:
        if k == known:
            rests = velocity[k] == 0
            bounds[_MEAN, k] = 0.0 if rests else (1 - INSIDE) * grid.vel_res
            creep = 0.0 if acceleration[k] == 0 else INSIDE * grid.vel_res  # Idling is standing.
            bounds[_MEAN + 1, k] = creep if rests else np.inf
            bounds[_CHANGE, k] = gain * (acceleration[k] - INSIDE * grid.acc_res)
            bounds[_CHANGE + 1, k] = gain * (acceleration[k] + INSIDE * grid.acc_res)
            known, loosened = k + 1, 0
        low, high = _across(
            bounds[_SAMPLE, k],
            bounds[_SAMPLE + 1, k],
            bounds[_MEAN, k],
            bounds[_MEAN + 1, k],
            bounds[_CHANGE, k],
            bounds[_CHANGE + 1, k],
        )
        if k == count - 1 and velocity[k] == 0:
            high = min(high, 0.0)
        if low > high + _SLACK and loosened < known:
            loosened = min(max(2 * loosened, 1), known)
            k = known - loosened
            for j in range(k, known):
                _include(bounds, _MEAN, j, (smooth[j + 1] + smooth[j]) / 2)
                _include(bounds, _CHANGE, j, smooth[j + 1] - smooth[j])
        else:
            bounds[_SAMPLE, k + 1], bounds[_SAMPLE + 1, k + 1] = low, max(low, high)
            k += 1


@subroutine
def _narrow_backward(velocity: Floats, grid: Grid, bounds: Floats) -> None:
    """Keep the samples from which the end can be reached, with each velocity that still fits."""
    for k in range(velocity.size - 1, -1, -1):
        after = bounds[_SAMPLE, k + 1], bounds[_SAMPLE + 1, k + 1]
        change = -bounds[_CHANGE + 1, k], -bounds[_CHANGE, k]
        fastest = min(velocity[k] + INSIDE * grid.vel_res, bounds[_MEAN + 1, k])
        mean = velocity[k] - INSIDE * grid.vel_res, fastest
        low, high = _across(*after, *mean, *change)
        if max(low, bounds[_SAMPLE, k]) <= min(high, bounds[_SAMPLE + 1, k]):
            bounds[_MEAN, k], bounds[_MEAN + 1, k] = mean
        else:
            low, high = _across(*after, bounds[_MEAN, k], bounds[_MEAN + 1, k], *change)
        high = max(min(high, bounds[_SAMPLE + 1, k]), 0.0)
        bounds[_SAMPLE, k], bounds[_SAMPLE + 1, k] = min(max(low, bounds[_SAMPLE, k]), high), high


@subroutine
def _across(
    low: float, high: float, slowest: float, fastest: float, least: float, most: float
) -> tuple[float, float]:
    """The speeds at an interval's far end, from those at its near end, its mean and its change."""
    return (
        max(low + least, 2 * slowest - high, slowest + least / 2, 0.0),
        min(high + most, 2 * fastest - low, fastest + most / 2),
    )


@subroutine
def _include(bounds: Floats, row: int, k: int, value: float) -> None:
    bounds[row, k], bounds[row + 1, k] = min(bounds[row, k], value), max(bounds[row + 1, k], value)
