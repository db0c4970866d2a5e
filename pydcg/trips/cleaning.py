"""From a log's rows to evenly sampled recordings without gaps."""

import math

import numpy as np

from pydcg.arrays import Flags, Floats, Ints, typical
from pydcg.errors import InputError
from pydcg.trips import mending
from pydcg.trips.account import Account
from pydcg.trips.grade import grade_from_altitude
from pydcg.trips.log import Log, in_time_order
from pydcg.trips.resampling import onto_grid
from pydcg.trips.splitting import LONGEST_STOP, runs_of
from pydcg.trips.trip import MAX_SPEED, Trip

LONGEST_GAP = 5.0  # in motion, to interpolate over [s]
MAX_SAMPLES = 30_000_000  # of one file, after resampling
_NEAR_REST = 5.0  # beside a gap, a logger that pauses at rest shows less [km/h]
_IMPOSSIBLE = 36.0  # a change of speed that no vehicle makes, 10 m/s² [km/h per s]


def clean(log: Log, ts: float, name: str, account: Account) -> list[Trip]:
    """Recordings at the sample time `ts` [s]. A gap in motion or an impossible jump ends one."""
    log = in_time_order(log, account)
    time, speed = _samples(log, account)
    spiking = mending.spikes(time, speed)
    account.mend("spikes", np.count_nonzero(spiking))
    if spiking.any():
        time, speed = time[~spiking], speed[~spiking]

    steps = np.diff(time)
    gaps = np.flatnonzero(steps > LONGEST_GAP + 1e-6)
    if gaps.size:
        _check_spacing(steps[(speed[1:] > 0) & (speed[:-1] > 0)])
    # Parking is cut short, so that a week's log needs no week of samples.
    steps[gaps] = np.ceil(np.minimum(steps[gaps], LONGEST_STOP + 20) / ts - 1e-6) * ts
    clock = np.append(0, np.cumsum(steps))
    breaks = gaps[np.maximum(speed[gaps], speed[gaps + 1]) >= _NEAR_REST]
    account.mend("gaps at standstill", gaps.size - breaks.size)
    account.mend("gaps in motion", breaks.size)
    filled_time, filled_speed = _with_rests(clock, speed, gaps, max(ts, 1.0))

    updates = mending.without_holds(filled_time, filled_speed)
    account.mend("held values", max(filled_time.size - updates[0].size, 0))
    first, last = round(filled_time[0] / ts), math.floor(filled_time[-1] / ts + 0.5)
    if last - first > MAX_SAMPLES:
        raise InputError(f"it has over {MAX_SAMPLES:,} samples; split it, or use a longer ts")
    grid = np.arange(first, max(last, first + 1) + 1) * ts
    even = _polished(onto_grid("speed", *updates, grid), ts, account)

    row_clock = np.interp(log.time, time, clock) if log.signals else clock
    signals = {key: onto_grid(key, row_clock, values, grid) for key, values in log.signals.items()}
    unknown = np.abs(np.diff(even)) > max(_IMPOSSIBLE * ts, 10)
    account.mend("impossible jumps", np.count_nonzero(unknown))
    for gap in breaks.tolist():
        start = clock[gap] + max(ts, 1.0) * (speed[gap] < _NEAR_REST)
        stop = clock[gap + 1] - max(ts, 1.0) * (speed[gap + 1] < _NEAR_REST)
        unknown[round(start / ts) - first : round(stop / ts) - first] = True
    return [
        _recording(even[a:b], ts, name, {key: values[a:b] for key, values in signals.items()})
        for a, b in _stretches(unknown)
    ]


def _samples(log: Log, account: Account) -> tuple[Floats, Floats]:
    """One possible speed for each time."""
    time, speed = log.time, log.speed
    if speed.size and not 0 <= speed.min() <= speed.max() <= MAX_SPEED:
        speed = np.where((speed < 0) & (speed > -0.5), 0.0, speed)  # a sensor's offset
        possible = _possible(speed, account)
        time, speed = time[possible], speed[possible]
    if not (time[1:] > time[:-1]).all():
        later = np.diff(time, prepend=-np.inf) > 0
        account.mend("repeated times", later.size - np.count_nonzero(later))
        which = np.cumsum(later) - 1
        time, speed = time[later], np.bincount(which, speed) / np.bincount(which)
    if time.size < 2:
        raise InputError("it has no two speeds at different times; check the time column")
    if not speed.any():
        raise InputError("its speed is always zero; check that the logger recorded the speed")
    return time, speed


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


def _check_spacing(steps_in_motion: Floats) -> None:
    if steps_in_motion.size and (usual := typical(steps_in_motion)) > LONGEST_GAP:
        raise InputError(
            f"it is sampled every {usual:.3g} s, and accelerations need a sample at least every "
            f"{LONGEST_GAP:g} s; log faster, or if the time is not in seconds give its unit, "
            "as in time='t [ms]'"
        )


def _with_rests(time: Floats, speed: Floats, gaps: Ints, step: float) -> tuple[Floats, Floats]:
    """A zero one step into each gap, and beyond each end, that the vehicle is nearly at rest by."""
    before = np.append(gaps, speed.size - 1)
    after = np.append(0, gaps + 1)
    before = before[(speed[before] > 0) & (speed[before] < _NEAR_REST)]
    after = after[(speed[after] > 0) & (speed[after] < _NEAR_REST)]
    if before.size + after.size == 0:
        return time, speed
    places = np.append(before + 1, after)
    moments = np.append(time[before] + min(step, 2.0), time[after] - min(step, 2.0))
    return np.insert(time, places, moments), np.insert(speed, places, 0.0)


def _polished(speed: Floats, ts: float, account: Account) -> Floats:
    smooth = mending.smoothed(speed)
    account.mend("smoothed", 0 if smooth is speed else np.count_nonzero(speed))
    creeping = mending.creep(smooth, ts, noisy=smooth is not speed)
    account.mend("creep at standstill", np.count_nonzero(creeping))
    smooth[creeping] = 0
    return smooth


def _stretches(unknown: Flags) -> list[list[int]]:
    """Ranges of samples whose intervals are all known."""
    return [[start, stop + 1] for start, stop in runs_of(~unknown).tolist()]


def _recording(speed: Floats, ts: float, name: str, signals: dict[str, Floats]) -> Trip:
    signals = {key: values for key, values in signals.items() if not np.isnan(values).all()}
    grade = signals.pop("grade", None)
    if grade is None and "altitude" in signals:
        grade = grade_from_altitude(speed, ts, signals["altitude"])
    return Trip(speed, ts, grade=grade, name=name, signals=signals)
