"""Micro-trips: from one start of idling to the next, with the paper's 12 features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg.cleaning.splitting import runs_of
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
_STEADY = 0.1  # [m/s²]
_LEAST_TOP = 1.0  # motion that stays under this is part of the idling [km/h]


class Segments(NamedTuple):
    """Rows of (trip, first sample, last sample), and rows of `FEATURES`."""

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
        arrivals = arrivals[tops >= min(_LEAST_TOP, tops.max())].clip(max=speed.size - 1)
        starts = np.append(0, arrivals[:-1])
        kept = open_ends | (speed[starts] + speed[arrivals] == 0)
        places.append(np.column_stack([np.full(starts.size, number), starts, arrivals])[kept])
        features.append(_features(speed[: arrivals[-1] + 1], trip.ts, starts)[kept])
    return Segments(np.vstack(places), np.vstack(features))


def _features(speed: Floats, ts: float, starts: Ints) -> Floats:
    velocity, acceleration = (speed[1:] + speed[:-1]) / 2, np.diff(speed) / KMH / ts
    up, down = acceleration > _STEADY, acceleration < -_STEADY
    terms = [np.ones_like(velocity), velocity > 0, up, down, velocity, velocity**2]
    terms += [acceleration * up, acceleration * down, acceleration**2]
    count, moving, ups, downs, total, squares, gain, loss, power = np.add.reduceat(terms, starts, 1)
    mean, change = total / count, np.add.reduceat(acceleration, starts)
    return np.column_stack(
        [
            count * ts,
            total * ts / 3600,
            mean,
            total / moving,
            1 - moving / count,
            ups / count,
            downs / count,
            (moving - ups - downs) / count,
            np.sqrt(np.maximum(squares / count - mean**2, 0)),
            gain / np.maximum(ups, 1),
            np.sqrt(np.maximum(power / count - (change / count) ** 2, 0)),
            loss / np.maximum(downs, 1),
        ]
    )
