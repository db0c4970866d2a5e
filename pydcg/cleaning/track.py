"""What a log's positions say of its speed."""

from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints, typical
from pydcg.cleaning.limits import BRIEF, POSITION_NOISE, SLOW

_EARTH_RADIUS = 6_371_009.0  # [m]
_FEWEST_LEGS = 5  # Fewer legs may agree with a speed by chance.
_SCATTER = 0.25  # Bends and a receiver's lag change a leg's length by up to this share.


class Track(NamedTuple):
    """The fixes at which the position changed: time [s], latitude and longitude [°].

    A position that only repeats the last one is left out, because a receiver without reception
    repeats it just as a parked one does.
    """

    time: Floats
    latitude: Floats
    longitude: Floats

    @classmethod
    def of(cls, time: Floats, position: Floats) -> "Track":
        """The track of rows in any order. `position` has a latitude and a longitude for each."""
        rows = _fixes(time, position)
        rows = rows[_is_new(position[rows])]
        return cls(time[rows], position[rows, 0], position[rows, 1])

    def distance(self, first: Ints, last: Ints) -> Floats:
        """The straight distance between pairs of fixes [m]."""
        north = np.radians(self.latitude[last] - self.latitude[first])
        east = np.radians((self.longitude[last] - self.longitude[first] + 180) % 360 - 180)
        east *= np.cos(np.radians(self.latitude[last]))
        return np.asarray(_EARTH_RADIUS * np.hypot(north, east))

    def legs(self) -> tuple[Floats, Floats]:
        """Times a few seconds apart, and the distance from each to the next [m].

        Such a leg is long enough to outgrow a receiver's noise, and too short for much of a bend.
        """
        fixes = np.flatnonzero(np.diff(self.time // BRIEF, prepend=-np.inf) > 0)
        return self.time[fixes], self.distance(fixes[:-1], fixes[1:])

    def factor_of(self, time: Floats, values: Floats) -> float:
        """The km/h in one unit of a logged speed; NaN if the positions do not show it clearly."""
        moving = np.flatnonzero(np.isfinite(time + values) & (values > 0))  # A zero may be false.
        moving = moving[np.argsort(time[moving], kind="stable")]
        ends, legs = self.legs()
        if min(legs.size, moving.size) < _FEWEST_LEGS:
            return np.nan
        logged = np.diff(np.interp(ends, time[moving], driven(time[moving], values[moving])))
        telling = (legs > POSITION_NOISE) & (logged > 0)
        if np.count_nonzero(telling) < _FEWEST_LEGS:
            return np.nan
        factors = legs[telling] / logged[telling]
        middle = float(np.median(factors))
        return middle if np.median(np.abs(factors / middle - 1)) < _SCATTER else np.nan


def agree(factor: float) -> bool:
    """Whether a speed that is this factor from the positions' may still be the same speed."""
    return bool(abs(np.log(factor)) < _SCATTER)


def driven(time: Floats, speed: Floats) -> Floats:
    """The distance at each sample [m], from speeds [km/h]."""
    return np.append(0, np.cumsum(np.diff(time) * (speed[1:] + speed[:-1]) / 7.2))


def speed_from_positions(time: Floats, position: Floats) -> Floats:
    """Speed [km/h] at each fix, from the two legs that meet there. Other rows get NaN."""
    speed = np.full(time.size, np.nan)
    rows = _fixes(time, position)
    is_new = _is_new(position[rows])
    if np.count_nonzero(is_new) < 2:
        speed[rows] = 0
        return speed
    # A repeated position is a standstill if it outlasts the receiver's pace and the vehicle then
    # moves off slowly. Otherwise it only waits for the next fix.
    track = Track.of(time, position)
    fixes = np.arange(track.time.size)
    waits = np.diff(track.time)
    pace = typical(waits)
    stands = (waits > 2 * pace) & (track.distance(fixes[:-1], fixes[1:]) < SLOW / 3.6 * pace)
    rows = rows[is_new | np.append(stands, True)[np.cumsum(is_new) - 1]]
    track = Track(time[rows], position[rows, 0], position[rows, 1])
    fixes = np.arange(rows.size)
    legs = track.distance(fixes[:-1], fixes[1:])
    speed[rows] = np.abs(np.gradient(np.append(0, np.cumsum(legs)), track.time)) * 3.6
    # Noise goes to and fro, and so lengthens two short legs more than the line between their ends.
    both = legs[:-1] + legs[1:]
    is_short = (both > 0) & (both < POSITION_NOISE)
    speed[rows[1:-1][is_short]] *= track.distance(fixes[:-2], fixes[2:])[is_short] / both[is_short]
    return speed


def _fixes(time: Floats, position: Floats) -> Ints:
    """The rows with a position, one for each time, in order. Receivers write 0, 0 for none."""
    usable = np.isfinite(time + position[:, 0] + position[:, 1]) & position.any(axis=1)
    _, firsts = np.unique(time[usable], return_index=True)
    return np.flatnonzero(usable)[firsts]


def _is_new(position: Floats) -> Flags:
    return np.asarray((np.diff(position, axis=0, prepend=np.nan) != 0).any(axis=1))
