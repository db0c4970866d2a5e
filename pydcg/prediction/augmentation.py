"""Copies of the training trips, as other sensors and livelier drivers would have made them.

A network that sees one logger only learns that logger's filter, and fails on any other signal.
Trained on these copies too, it has to learn the driving.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydcg.prediction.samples import Windows, windows
from pydcg.trips.trip import MAX_SPEED, Trip


class Variation(NamedTuple):
    """What is done to a trip at 1 Hz, in this order.

    Attributes:
        pace: It is played so many times as fast, which scales its accelerations.
        averaging: Each speed is the mean of so many samples.
        noise: The standard deviation of the noise that is added [km/h].
        resolution: The speed is rounded to multiples of this [km/h].
        refresh: The speed gets a new value once in so many samples, and is held until then.
    """

    pace: float = 1.0
    averaging: int = 1
    noise: float = 0.0
    resolution: float = 0.0
    refresh: int = 1

    def of(self, trip: Trip, rng: np.random.Generator) -> Trip:
        """The trip's copy."""
        time = np.arange(0, trip.duration + self.pace, self.pace)
        speed = np.pad(np.interp(time, trip.time, trip.speed), (self.averaging - 1, 0), "edge")
        speed = np.convolve(speed, np.ones(self.averaging) / self.averaging, "valid")
        speed = rng.normal(speed, self.noise)
        if self.resolution:
            speed = np.round(speed / self.resolution) * self.resolution
        speed = speed[:: self.refresh].repeat(self.refresh)[: time.size]
        grade = None if trip.grade is None else np.interp(time, trip.time, trip.grade)
        return Trip(speed.clip(0, MAX_SPEED), grade=grade)


_VARIATIONS = (
    Variation(noise=0.05),
    Variation(noise=0.15),
    Variation(noise=0.4),
    Variation(noise=1.0),
    Variation(noise=3.0),
    Variation(resolution=1.0),  # OBD gives whole km/h.
    Variation(noise=0.3, resolution=1.609344),  # Some loggers give whole miles per hour.
    Variation(averaging=2, noise=0.1),
    Variation(averaging=3, resolution=0.1),
    Variation(noise=0.1, resolution=0.5, refresh=2),
    Variation(pace=1.5, resolution=0.1),
    Variation(pace=1.5, noise=0.3),
    Variation(pace=2.0, averaging=2, noise=0.05),
)
# The share of the windows that show the trips as they are. A larger share predicts their own
# logger better, and other signals worse.
_OWN_SHARE = 0.35


def varied_windows(
    trips: Sequence[Trip], past: int, horizon: int, most: int, rng: np.random.Generator
) -> Windows:
    """Up to `most` windows, of the trips at 1 Hz and of each variation of them."""
    own = windows(trips, past, horizon, most)
    count = min(most, len(own.history) / _OWN_SHARE)
    parts = [_drawn(own, _OWN_SHARE * count, rng)]
    for variation in _VARIATIONS:
        copies = [variation.of(trip, rng) for trip in trips]
        # A copy may be shorter than the horizon, and then shows nothing that far ahead.
        if copies := [copy for copy in copies if copy.duration >= horizon]:
            share = (1 - _OWN_SHARE) / len(_VARIATIONS)
            parts.append(_drawn(windows(copies, past, horizon, most), share * count, rng))
    return Windows(*map(np.vstack, zip(*parts, strict=True)))


def _drawn(data: Windows, count: float, rng: np.random.Generator) -> Windows:
    rows = rng.permutation(len(data.history))[: round(count)]
    return Windows(*(array[rows] for array in data))
