"""From a log's rows to evenly sampled recordings without gaps."""

import math

import numpy as np

from pydcg._core.arrays import Flags, Floats
from pydcg._core.compiled import kernel
from pydcg._core.errors import ChoiceError, InputError
from pydcg.cleaning import mending
from pydcg.cleaning.account import Account
from pydcg.cleaning.drift import DRIFT, stop_drift
from pydcg.cleaning.gaps import Timeline, timeline
from pydcg.cleaning.log import MAX_SAMPLES, Log, in_time_order
from pydcg.cleaning.splitting import runs_of
from pydcg.trips.grade import grade_from_altitude
from pydcg.trips.resampling import onto_grid
from pydcg.trips.rules import DEFAULT_RULES, Rules
from pydcg.trips.trip import BRIDGED, MAX_SPEED, Trip
from pydcg.trips.vehicle import DEFAULT_VEHICLE

_CONFLICT = 5.0  # two rows of one vehicle at one time differ by less [km/h]


class NoDrivingError(InputError):
    """A log holds no motion, so nothing is lost without it."""


def clean(
    log: Log, ts: float, name: str, account: Account, rules: Rules = DEFAULT_RULES
) -> list[Trip]:
    """Recordings at the sample time `ts` [s]. A long gap in motion or a leap ends one."""
    log = in_time_order(log, account)
    time, speed = _samples(log, account)
    if log.corners:
        if time.size < np.unique(log.time).size:
            account.notes.append(f"A corner of {name} has no usable speed, and was left out.")
        grid = time[0] + _grid(0.0, time[-1] - time[0], ts)
        signals = {key: onto_grid(key, log.time, row, grid) for key, row in log.signals.items()}
        return [_recording(onto_grid("speed", time, speed, grid), ts, name, signals)]

    line = timeline(*_without_spikes(time, speed, account), ts, rules, account)
    time, speed = _updates(line, account)
    grid = _grid(time[0], time[-1], ts)
    even = onto_grid("speed", time, speed, grid)
    account.mend("noise at standstill", mending.still_noise(even, ts))
    for km in stop_drift(even, ts) if rules.min_speed else ():
        account.drop(DRIFT, km)
    even = _polished(even, ts, account)
    row_time = line.moved(log.time) if log.signals else log.time
    signals = {key: onto_grid(key, row_time, values, grid) for key, values in log.signals.items()}
    if line.bridges.size:
        signals[BRIDGED] = marks = np.zeros(grid.size)
        for start, stop in np.searchsorted(grid, line.bridges + np.array([1e-6, -1e-6])).tolist():
            marks[start:stop] = 1
    known = _drivable(even, max(3.6 * mending.IMPOSSIBLE * ts, 10.0))
    account.mend("impossible jumps", known.size - np.count_nonzero(known))
    for start, stop in ((line.breaks - grid[0]) / ts).round().clip(0).astype(int).tolist():
        known[start:stop] = False
    stretches = [slice(start, stop + 1) for start, stop in runs_of(known).tolist()]
    return [
        _recording(even[part], ts, name, {key: values[part] for key, values in signals.items()})
        for part in stretches
    ]


def check_size(samples: float) -> None:
    """Refuse a file with more samples than fit into memory."""
    if not samples <= MAX_SAMPLES:
        raise InputError(f"it has over {MAX_SAMPLES:,} samples; split it into several files")


def _grid(start: float, end: float, ts: float) -> Floats:
    check_size((end - start) / ts)
    first, last = round(start / ts), math.floor(end / ts + 0.5)
    grid = np.arange(first, max(last, first + 1) + 1, dtype=np.float64)
    grid *= ts
    return grid


def _samples(log: Log, account: Account) -> tuple[Floats, Floats]:
    """One possible speed for each time."""
    time, speed = log.time, log.speed
    if speed.size and not 0 <= speed.min() <= speed.max() <= MAX_SPEED:
        speed = np.where((speed < 0) & (speed > -0.5), 0.0, speed)  # a sensor's offset
        possible = _possible(speed, account)
        time, speed = time[possible], speed[possible]
    if not (time[1:] > time[:-1]).all():
        time, speed = _one_for_each_time(time, speed, account)
    if time.size < 2:
        raise NoDrivingError("it has no two speeds at different times; check the time column")
    if not speed.any():
        raise NoDrivingError("its speed is always zero; check that the logger recorded the speed")
    return time, speed


def _one_for_each_time(time: Floats, speed: Floats, account: Account) -> tuple[Floats, Floats]:
    """Rows under a coarse clock are averaged. Rows that contradict each other are not."""
    later = np.diff(time, prepend=-np.inf) > 0
    which = np.cumsum(later) - 1
    differs = np.abs(np.diff(speed, prepend=0)) > min(_CONFLICT, max(0.1 * speed.max(), 1))
    conflicts = np.bincount(which, differs & ~later) > 0
    time, speed = time[later], np.bincount(which, speed) / np.bincount(which)
    count = int(np.count_nonzero(conflicts))
    if count > 0.05 * np.count_nonzero(speed) + 2:
        raise _several_vehicles(
            f"its rows give different speeds for the same time, {count:,} times"
        )
    if later.size > 1.5 * time.size:  # under a coarse clock, hard braking differs as much
        conflicts[:], count = False, 0
    if count:
        account.notes.append(
            f"{account.source} gives different speeds for the same time; "
            "those rows were left out and the speed interpolated."
        )
    account.mend("conflicting speeds", count)
    account.mend("repeated times", later.size - time.size)
    return time[~conflicts], speed[~conflicts]


def _several_vehicles(sign: str) -> ChoiceError:
    return ChoiceError(f"{sign}; name the column that tells its vehicles apart with group", "group")


def _without_spikes(time: Floats, speed: Floats, account: Account) -> tuple[Floats, Floats]:
    spiking = mending.spikes(time, speed)
    if not (count := np.count_nonzero(spiking)):
        return time, speed
    if count > 0.2 * np.count_nonzero(speed) + 20:
        raise _several_vehicles(
            "its speed leaps to and fro, as if it were that of several vehicles"
        )
    account.mend("spikes", count)
    return time[~spiking], speed[~spiking]


def _updates(line: Timeline, account: Account) -> tuple[Floats, Floats]:
    """The samples at which the signal was up to date."""
    time, speed = mending.without_holds(line.time, line.speed)
    account.mend("held values", max(line.time.size - time.size, 0))
    stale = mending.stale(time, speed)
    if not (count := np.count_nonzero(stale)):
        return time, speed
    account.mend("stuck values", count)
    return time[~stale], speed[~stale]


def _possible(speed: Floats, account: Account) -> Flags:
    possible = (speed >= 0) & (speed <= MAX_SPEED)
    known = np.count_nonzero(~np.isnan(speed))
    impossible = known - np.count_nonzero(possible)
    if impossible > np.count_nonzero(np.abs(speed) > 0) / 2:
        raise InputError(
            f"most of its speeds are negative or over {MAX_SPEED:g} km/h; check their sign and unit"
        )
    account.mend("impossible speeds", impossible)
    if known > 0.75 * speed.size:  # otherwise the empty rows belong to other signals
        account.mend("dropouts", speed.size - known)
    return possible


def _polished(speed: Floats, ts: float, account: Account) -> Floats:
    smooth = mending.smoothed(speed)
    account.mend("smoothed", 0 if smooth is speed else np.count_nonzero(speed))
    account.mend("creep at standstill", mending.stop_creep(smooth, ts, smooth is not speed))
    return smooth


@kernel
def _drivable(speed: Floats, largest_change: float) -> Flags:
    """The intervals without an impossible jump."""
    possible = np.empty(speed.size - 1, np.bool_)
    for k in range(possible.size):
        possible[k] = abs(speed[k + 1] - speed[k]) <= largest_change
    return possible


def _recording(speed: Floats, ts: float, name: str, signals: dict[str, Floats]) -> Trip:
    signals = {key: values for key, values in signals.items() if not np.isnan(values).all()}
    grade = signals.pop("grade", None)
    if grade is None and "altitude" in signals:
        grade = grade_from_altitude(speed, ts, signals["altitude"])
    return Trip.unchecked(speed, ts, DEFAULT_VEHICLE, grade, name, signals)
