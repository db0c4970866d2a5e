"""Trips as windows of past and future samples."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg.trips.resampling import resample
from pydcg.trips.trip import Trip

_LONGEST = 3600  # The limit on a window's past, and on its future [s].


class Windows(NamedTuple):
    """One row for each sample: the past up to and with it, and the future after it."""

    history: Floats
    future: Floats
    past_grade: Floats
    future_grade: Floats


def checked_trips(trips: Any) -> list[Trip]:
    """Trips at 1 Hz, from trips or cycles or vectors of km/h."""
    if not isinstance(trips, list | tuple) or not trips:
        raise InputError("Give a list of trips, as read_trips returns it.")
    return [
        resample(Trip(t.speed, t.ts, grade=t.grade, name=getattr(t, "name", "")), 1.0)
        if hasattr(t, "speed")
        else Trip(t)
        for t in trips
    ]


def windows(trips: Sequence[Trip], past: int, horizon: int, most: int | None = None) -> Windows:
    """Cut trips into what a predictor sees and what it should predict, at every second.

    A trip's first and last speed last beyond it. Where it ends in motion its future is unknown, so
    the windows that reach past that end are left out.

    Args:
        trips: Trips, cycles or vectors of speed [km/h] at 1 Hz. Trips and cycles are resampled.
        past: How many samples a window looks back on, the present one included [s].
        horizon: How many it looks ahead [s]. With 0, every sample has a window.
        most: About how many windows to keep, spread evenly. By default all.

    Returns:
        Arrays with a row for each window: the speeds `history` and `future` [km/h], and
        `past_grade` and `future_grade` [rise over run], which are zero where a trip has none.

    Examples:
        >>> import pydcg
        >>> data = pydcg.prediction.windows([[0, 5, 9, 0]], past=2, horizon=1)
        >>> data.history[2].tolist(), data.future[2].tolist()
        ([5.0, 9.0], [0.0])
    """
    trips = checked_trips(trips)
    past = arguments.whole(past, "past", 1, _LONGEST)
    horizon = arguments.whole(horizon, "horizon", 0, _LONGEST)
    count = sum(trip.speed.size for trip in trips)
    every = 1 if most is None else count // arguments.whole(most, "most", 1, 10**12) + 1

    def rows(trip: Trip, values: Floats) -> Floats:
        padded = np.pad(values, (past - 1, horizon), "edge")
        known = max(values.size - horizon, 0) if trip.speed[-1] > 0 else values.size
        return sliding_window_view(padded, past + horizon)[:known:every]

    speed = np.vstack([rows(trip, trip.speed) for trip in trips])
    if len(speed) == 0:
        raise InputError(
            f"These trips end in motion within {horizon} s, so none shows that far ahead; give "
            "longer trips or a shorter horizon."
        )
    grade = np.vstack([rows(t, t.speed * 0 if t.grade is None else t.grade) for t in trips])
    return Windows(speed[:, :past], speed[:, past:], grade[:, :past], grade[:, past:])
