"""What a log's positions say of its speed."""

from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints, typical
from pydcg.cleaning.limits import (
    BRIEF,
    FEW,
    IMPOSSIBLE,
    INSTANT,
    POSITION_NOISE,
    SCATTER,
    SLOW,
    STILL,
)
from pydcg.cleaning.samples import Samples

_EARTH_RADIUS = 6_371_009.0  # [m]
LONGEST_LEG = 2 * BRIEF  # In a leg that takes longer, fixes are missing [s].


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
        return np.asarray(np.abs(self._way(first, last)))

    def _way(self, first: Ints, last: Ints) -> np.ndarray:
        """The metres east and north between pairs of fixes, as complex numbers."""
        north = np.radians(self.latitude[last] - self.latitude[first])
        east = np.radians((self.longitude[last] - self.longitude[first] + 180) % 360 - 180)
        east *= np.cos(np.radians(self.latitude[last]))
        return np.asarray(_EARTH_RADIUS * (east + 1j * north))

    def leaps(self) -> Flags:
        """The fixes that lie further off the line between their neighbours than a vehicle gets."""
        fixes, steps = np.arange(self.time.size), np.diff(self.time)
        velocity = 3.6 * self._way(fixes[:-1], fixes[1:]) / steps
        change = np.abs(np.diff(velocity)) / ((steps[1:] + steps[:-1]) / 2).clip(INSTANT)
        # A false fix also bends the line at its neighbours, but less.
        around = np.pad(change, 2)[: fixes.size + 2]
        return np.asarray(around[1:-1] > np.maximum(around[:-2], around[2:]).clip(IMPOSSIBLE))

    def distance_between(self, samples: Samples, first: Ints, last: Ints) -> Floats:
        """How far the vehicle got between pairs of samples [m]; NaN without a fix near each."""
        time, way = samples.time, samples.driven()
        before = np.searchsorted(self.time, time[first], side="right") - 1
        after = np.searchsorted(self.time, time[last])
        is_covered = (before >= 0) & (after < self.time.size)
        if not is_covered.any():
            return np.full(first.size, np.nan)
        before, after = before.clip(0), after.clip(max=self.time.size - 1)
        outside = way[first] - np.interp(self.time[before], time, way)
        outside += np.interp(self.time[after], time, way) - way[last]
        is_near = is_covered & (outside < POSITION_NOISE)
        return np.where(is_near, (self.distance(before, after) - outside).clip(0), np.nan)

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
        if min(legs.size, moving.size) < FEW:
            return np.nan
        way = Samples(time[moving], values[moving]).driven()
        logged = np.diff(np.interp(ends, time[moving], way))
        is_clear = (legs > POSITION_NOISE) & (logged > 0)
        if np.count_nonzero(is_clear) < FEW:
            return np.nan
        return steady_ratio(legs[is_clear] / logged[is_clear])


def steady_ratio(ratios: Floats) -> float:
    """The usual ratio of two measurements; NaN if it varies too much for one signal."""
    middle = typical(ratios)
    return middle if typical(np.abs(ratios / middle - 1)) < SCATTER else np.nan


def agree(ratio: float) -> bool:
    """Whether two measurements with this ratio may still be of the same thing."""
    return bool(abs(np.log(ratio)) < SCATTER)


def keeps_rolling(distance: Floats, seconds: Floats, before: Floats, after: Floats) -> Flags:
    """Whether a distance [m] between two speeds [km/h] leaves no time to stand.

    That is so if the vehicle got further than by braking to rest and launching at once.
    """
    is_moving = np.minimum(before, after) > STILL
    mean_of_ramps = (before**2 + after**2) / np.maximum(before + after, STILL) / 2
    return np.asarray(is_moving & (3.6 * distance > (mean_of_ramps + STILL) * seconds))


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


def are_degrees(position: Floats) -> bool:
    """Whether most positions can be degrees. Some loggers write minutes or scaled integers."""
    is_beyond = (np.abs(position) > [90, 360]).any(axis=1)
    return bool(2 * np.count_nonzero(is_beyond) <= np.count_nonzero(_is_fix(position)))


def _is_fix(position: Floats) -> Flags:
    """Receivers write 0, 0 where they have none."""
    return np.asarray(np.isfinite(position[:, 0] + position[:, 1]) & position.any(axis=1))


def _fixes(time: Floats, position: Floats) -> Ints:
    """The rows with a position to trust, one for each time, in order."""
    usable = np.isfinite(time) & _is_fix(position)
    rows = np.flatnonzero(usable)[np.unique(time[usable], return_index=True)[1]]
    is_new = _is_new(position[rows])
    new = rows[is_new]
    is_false = Track(time[new], *position[new].T).leaps()
    return rows.compress(~is_false[np.cumsum(is_new) - 1])


def _is_new(position: Floats) -> Flags:
    return np.asarray((np.diff(position, axis=0, prepend=np.nan) != 0).any(axis=1))
