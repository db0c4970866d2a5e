"""How briskly a TPM's drivers gain and lose speed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pydcg._core.arrays import Floats
from pydcg.measures.states import KMH
from pydcg.trips.trip import MAX_SPEED

_SPEED_CLASS = 10.0  # [km/h]
_PRIOR_SHARE = 0.01  # A class with less of all the speed that is gained leans on all the classes.


class Ramp(NamedTuple):
    """The way between rest and each speed [km/h]: its seconds and its metres."""

    speed: Floats
    seconds: Floats
    metres: Floats

    @classmethod
    def of(cls, velocity: Floats, acceleration: Floats, shares: Floats) -> "Ramp":
        """From states and their shares of the time. Only positive accelerations count."""
        speed = np.arange(0, MAX_SPEED + 1)
        classes, count = (velocity // _SPEED_CLASS).astype(np.intp), int(MAX_SPEED / _SPEED_CLASS)
        gained = shares * np.maximum(acceleration, 0)
        # Weighted by the speed gained, the mean is that of launches, and not of steady driving.
        weights, sums = (np.bincount(classes, w, count) for w in (gained, gained * acceleration))
        usual = (sums + _PRIOR_SHARE * sums.sum() + 1e-12) / (
            weights + _PRIOR_SHARE * weights.sum() + 1e-12
        )
        middles = speed[:-1] + 0.5
        seconds = 1 / KMH / np.interp(middles / _SPEED_CLASS - 0.5, range(usual.size), usual)
        totals = (np.append(0, np.cumsum(steps)) for steps in (seconds, seconds * middles / KMH))
        return cls(speed, *totals)

    def seconds_to(self, speed: ArrayLike) -> Floats:
        """The time between rest and a speed [km/h]."""
        return np.asarray(np.interp(np.asarray(speed), self.speed, self.seconds))

    def metres_to(self, speed: ArrayLike) -> Floats:
        """The distance between rest and a speed [km/h]."""
        return np.asarray(np.interp(np.asarray(speed), self.speed, self.metres))

    def reached(self, place: Floats, caps: Floats) -> Floats:
        """The speeds [km/h] at rising places [m], when speeding up wherever the caps allow it."""
        way = np.minimum.accumulate(self.metres_to(caps) - place) + place
        return np.asarray(np.minimum(np.interp(way, self.metres, self.speed), caps))
