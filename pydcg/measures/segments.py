"""Micro-trips, each from one start of idling to the next, and the 12 features that class them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints
from pydcg.cleaning.splitting import runs_of
from pydcg.measures.energy import midpoints
from pydcg.measures.states import KMH
from pydcg.trips.trip import Trip

FEATURES = (
    "duration [s]",
    "distance [km]",
    "mean speed [km/h]",
    "mean driving speed [km/h]",
    "idle share",
    "acceleration share",
    "deceleration share",
    "cruise share",
    "speed deviation [km/h]",
    "mean acceleration [m/s²]",
    "acceleration deviation [m/s²]",
    "mean deceleration [m/s²]",
)
_STEADY = 0.1  # A smaller acceleration counts as cruising [m/s²].
_CREEPING = 1.0  # Motion that stays under this speed is part of the idling [km/h].


class Segments(NamedTuple):
    """For each micro-trip, a row of (trip, first sample, last sample) and a row of `FEATURES`."""

    places: Ints
    features: Floats


def segments_of(trips: Sequence[Trip], open_ends: bool = False) -> Segments:
    """The micro-trips from rest to rest, each ending on its first zero.

    With `open_ends`, the driving before a trip's first stop and after its last is one too.
    """
    places, features = [np.zeros((0, 3), np.intp)], [np.zeros((0, len(FEATURES)))]
    for number, trip in enumerate(trips):
        speed = trip.speed
        launches, arrivals = runs_of(speed > 0).T
        if arrivals.size == 0:
            continue
        tops = np.maximum.reduceat(speed, launches)
        arrivals = arrivals[tops >= min(_CREEPING, tops.max())].clip(max=speed.size - 1)
        starts = np.append(0, arrivals[:-1])
        kept = open_ends | (speed[starts] + speed[arrivals] == 0)
        places.append(np.column_stack([np.full(starts.size, number), starts, arrivals])[kept])
        features.append(_features(speed[: arrivals[-1] + 1], trip.ts, starts)[kept])
    return Segments(np.vstack(places), np.vstack(features))


def _features(speed: Floats, ts: float, starts: Ints) -> Floats:
    velocity, acceleration = midpoints(speed), np.diff(speed) / KMH / ts
    up, down = acceleration > _STEADY, acceleration < -_STEADY

    def summed(values: Floats | Flags) -> Floats:
        return np.add.reduceat(values, starts, dtype=float)

    count, moving = summed(np.ones_like(velocity)), summed(velocity > 0)
    ups, downs, total = summed(up), summed(down), summed(velocity)

    def deviation(values: Floats) -> Floats:
        return np.sqrt(np.maximum(summed(values**2) / count - (summed(values) / count) ** 2, 0))

    return np.column_stack(
        [
            count * ts,
            total * ts / 3600,
            total / count,
            total / moving,
            1 - moving / count,
            ups / count,
            downs / count,
            (moving - ups - downs) / count,
            deviation(velocity),
            summed(acceleration * up) / np.maximum(ups, 1),
            deviation(acceleration),
            summed(acceleration * down) / np.maximum(downs, 1),
        ]
    )
