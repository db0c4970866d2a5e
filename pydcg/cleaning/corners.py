"""Cycles that are defined, not measured: by their corners, or by target speeds along a road."""

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg.cleaning.log import MAX_SAMPLES, Log
from pydcg.cleaning.splitting import runs_of

ACCELERATION = 1.0  # with which target speeds are followed [m/s²]
_MOST_CORNERS = 2000
_LONGEST_PHASE = 1800.0  # [s]


def are_corners(time: Floats, speed: Floats) -> bool:
    """Whether rows are a cycle's corners, with straight lines between them.

    Such a table runs from rest to rest in round steps of very uneven length, and has no rows to
    spare at standstill. A logger keeps a pace, and goes on writing while the vehicle stands.
    """
    if time.size > _MOST_CORNERS:
        return False
    known = np.isfinite(time + speed)
    steps, speed = np.diff(time[known]), speed[known]
    if steps.size < 3 or speed[0] or speed[-1] or steps.min() < 0 or (steps % 0.5).any():
        return False
    low, high = np.percentile(steps, [25, 75])
    is_uneven = high > max(1.5 * low, 5) and np.unique_counts(steps).counts.max() <= steps.size / 2
    return bool(
        is_uneven
        and steps.max() <= _LONGEST_PHASE
        and np.diff(runs_of(speed == 0)).max() <= 4
        and (np.abs(np.diff(speed)) <= 18 * steps).all()
    )


def driven(place: Floats, target: Floats, wait: Floats, grade: Floats | None) -> Log:
    """The drive that follows target speeds [km/h] from each place [m] on, and waits [s] there."""
    if place.size < 2 or not (np.diff(place) > 0).all() or not (target >= 0).all():
        raise InputError("its distance must rise from row to row, with a speed in each; mend it")
    if not place[-1] - place[0] <= MAX_SAMPLES / 2:
        raise InputError(f"its road is over {MAX_SAMPLES / 2000:,.0f} km long; split it")
    halts = place[(wait > 0) | (target == 0)]
    road = np.unique(np.concatenate([place, np.arange(place[0], place[-1]), halts[1:] - 0.25]))
    road = road[road >= place[0]]
    row = np.searchsorted(place, road, side="right") - 1
    row += (target[row] == 0) & (road > place[row])  # after a stop, the next row's speed holds
    squares = np.where(np.isin(road, halts), 0.0, np.square(target[row] / 3.6))
    reach = 2 * ACCELERATION * road
    squares = np.minimum.accumulate(squares - reach) + reach
    squares = np.minimum.accumulate((squares + reach)[::-1])[::-1] - reach
    speed = np.sqrt(np.where(squares > 1e-6, squares, 0.0))
    pace = (speed[1:] + speed[:-1]) / 2
    if not pace.all():
        raise InputError("it has a stretch of road with a speed of zero; give that a speed")
    waits = np.where(road == place[row], wait[row].clip(0), 0.0)
    arrival = np.append(0, np.cumsum(np.diff(road) / pace + waits[:-1]))
    time = np.column_stack([arrival, arrival + waits]).ravel()
    kept = np.diff(time, prepend=-1) > 0
    signals = {} if grade is None else {"grade": np.interp(road, place, grade).repeat(2)[kept]}
    return Log(time[kept], 3.6 * speed.repeat(2)[kept], signals)
