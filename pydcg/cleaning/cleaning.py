"""From a log's rows to evenly sampled recordings: judge, fill, resample, and find the rests."""

import math
from collections.abc import Iterator

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.cleaning import limits, noise, standstill, trust
from pydcg.cleaning.account import Account
from pydcg.cleaning.filling import filled, usual_step
from pydcg.cleaning.log import LONGEST_PARKING, Log, check_size, in_time_order
from pydcg.cleaning.samples import Samples, check_motion, one_for_each_time, possible
from pydcg.cleaning.splitting import runs_of
from pydcg.cleaning.track import Track
from pydcg.trips.grade import grade_from_altitude
from pydcg.trips.resampling import onto_grid
from pydcg.trips.rules import DEFAULT_RULES, Rules
from pydcg.trips.trip import BRIDGED, Trip
from pydcg.trips.vehicle import DEFAULT_VEHICLE

_STAY_WHEN_PARKED = {"grade", "altitude", "speed_limit"}


def clean(
    log: Log,
    ts: float,
    name: str,
    account: Account,
    rules: Rules = DEFAULT_RULES,
    keep_parking: bool = True,
) -> list[Trip]:
    """Recordings at the sample time `ts` [s]. A stretch of unknown driving ends one.

    Without `keep_parking`, so does each pause of the logger that would end a trip anyway.
    """
    log = in_time_order(log, account)
    rows = Samples(log.time, log.speed)
    if log.corners:
        corners = one_for_each_time(possible(rows, account), account)
        check_motion(corners)
        if corners.time.size < np.unique(log.time).size:
            account.notes.append(f"A corner of {name} has no usable speed, and was left out.")
        grid = _grid(corners.time, ts)
        return [_recording(log, grid, onto_grid("speed", *corners, grid), ts, name, {})]

    track = None if log.position is None else Track.of(log.time, log.position)
    samples, hold = trust.trusted(rows, track, account)
    step = max(usual_step(samples), hold)
    account.step = max(account.step, step)
    samples, bridges, parkings, breaks = filled(samples, track, step, rules.max_gap, account)
    ends = parkings[:, 1] - parkings[:, 0] > (LONGEST_PARKING if keep_parking else rules.max_stop)
    if keep_parking:
        account.mend("parkings of over a day, which end a recording", np.count_nonzero(ends))
    recordings, size = [], 0
    for part in _parts(samples, np.concatenate([breaks, parkings[ends, 0]])):
        grid = _grid(part.time, ts)
        check_size(size := size + grid.size)
        speed = _without_noise(onto_grid("speed", *part, grid), ts, rules, account)
        marks = _within(bridges, grid)
        trip = _recording(log, grid, speed, ts, name, {} if marks is None else {BRIDGED: marks})
        if keep_parking and trip.signals:
            _forget_signals(trip, parkings[np.diff(parkings)[:, 0] > rules.max_stop], grid)
        recordings.append(trip)
    return recordings


def _parts(samples: Samples, cuts: Floats) -> Iterator[Samples]:
    """The samples up to each of these times, and after the last, if they hold motion."""
    time, speed = samples
    bounds = [0, *np.searchsorted(time, np.sort(cuts), side="right").tolist(), time.size]
    near_rest = samples.near_rest()
    for part in map(slice, bounds, bounds[1:]):
        if time[part].size > 1 and speed[part].any():
            yield _with_rest_at_ends(Samples(time[part], speed[part]), near_rest)


def _with_rest_at_ends(samples: Samples, near_rest: float) -> Samples:
    """A recording that starts or ends under this speed [km/h] does so at rest."""
    time, speed = samples
    if 0 < speed[0] < near_rest:
        time, speed = np.append(time[0] - 1, time), np.append(0, speed)
    if 0 < speed[-1] < near_rest:
        time, speed = np.append(time, time[-1] + 1), np.append(speed, 0)
    return Samples(time, speed)


def _grid(time: Floats, ts: float) -> Floats:
    """Evenly spaced times from the first of these to about the last."""
    steps = (time.item(-1) - time.item(0)) / ts
    check_size(steps)
    return np.asarray(time[0] + ts * np.arange(max(math.floor(steps + 0.5), 1) + 1))


def _without_noise(speed: Floats, ts: float, rules: Rules, account: Account) -> Floats:
    """The speed without noise, and at zero where the vehicle stands."""
    scatter = noise.noise_of(speed)
    is_noisy = scatter >= noise.NOISY
    fastest = limits.SLOW if rules.min_speed else limits.SPEED_NOISE
    still = 2 * scatter if is_noisy else limits.STILL
    rests = standstill.resting(speed, ts, fastest, still)
    at_rest = speed[rests]
    if 2 * np.count_nonzero(at_rest) > at_rest.size:
        # This sensor seldom shows zero. A brief stop has no time to wander, but it reads no more
        # than the long ones do.
        rests |= speed <= min(2 * at_rest.mean(), limits.SPEED_NOISE)
        rests[1:-1] |= rests[:-2] & rests[2:]
    if at_rest.any():
        for start, stop in runs_of(rests).tolist():
            readings = speed[start:stop]
            if readings.max() > limits.NEAR_REST:
                account.drop(standstill.DRIFT, float(readings.sum()) * ts / 3600)
            else:
                account.mend("noise at standstill", np.count_nonzero(readings))
        speed[rests] = 0
    if is_noisy:
        account.mend("smoothed", np.count_nonzero(speed))
        speed = noise.smoothed(speed, scatter)
    return speed


def _within(spans: Floats, grid: Floats) -> Floats | None:
    """1 at the times that lie inside one of the spans, and 0 at others; None if none does."""
    if spans.size == 0:
        return None
    bounds = np.searchsorted(grid, spans + np.array([1e-6, -1e-6]))
    bounds = bounds[bounds[:, 0] < bounds[:, 1]]
    marks = np.zeros(grid.size)
    for start, stop in bounds.tolist():
        marks[start:stop] = 1
    return marks if bounds.size else None


def _forget_signals(trip: Trip, parkings: Floats, grid: Floats) -> None:
    """An engine's signals are unknown while the logger is off, and must not be interpolated."""
    if (marks := _within(parkings, grid)) is not None:
        for key in trip.signals.keys() - _STAY_WHEN_PARKED - {BRIDGED}:
            trip.signals[key][marks > 0] = np.nan


def _recording(
    log: Log, grid: Floats, speed: Floats, ts: float, name: str, marks: dict[str, Floats]
) -> Trip:
    """The speed on the grid, with the log's other signals and its clock."""
    first, last = np.searchsorted(log.time, [grid[0], grid[-1]]).tolist()
    rows = slice(max(first - 1, 0), last + 1)
    even = {key: onto_grid(key, log.time[rows], x[rows], grid) for key, x in log.signals.items()}
    signals = {key: values for key, values in even.items() if not np.isnan(values).all()} | marks
    grade = signals.pop("grade", None)
    if grade is None and "altitude" in signals:
        grade = grade_from_altitude(speed, ts, signals["altitude"])
    start = log.local_time(grid.item(0))
    return Trip.unchecked(speed, ts, DEFAULT_VEHICLE, grade, name, signals, start)
