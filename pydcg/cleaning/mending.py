"""Faults of a speed signal, each with its repair. A signal without the fault passes unchanged."""

import numpy as np

from pydcg._core.arrays import Flags, Floats, typical
from pydcg._core.compiled import kernel, subroutine

_KMH = 3.6
_SPIKE = 3.0  # no car brakes and then accelerates this hard from one sample to the next [m/s²]
_BURST = 8.0  # nor this hard within a few seconds [m/s²]
_BRIEFEST = 0.7  # a leap counts as taking this long at least, which spares noise at high rates [s]
_LONGEST_SPIKE = 5.0  # [s]
_CATCH_UP = 1.5  # the acceleration assumed while a frozen signal was not updated [m/s²]
_LONGEST_HOLD = 12.0  # of a signal that is updated steadily [s]
_JOLT = 3.0  # after a value that stuck, a lone change harder than this is its catching up [m/s²]
_LONE_LAUNCH, _LONE_BRAKING = 4.5, 6.0  # and no car does this for just one sample [m/s²]
_LARGEST_JOLT = 65.0  # a larger jump is no drive that can be made up for [km/h]
IMPOSSIBLE = 10.0  # no vehicle changes its speed faster [m/s²]
_STILL = 0.3  # a sensor's noise at standstill is under this [km/h]
_CREEP = 3.0  # [km/h]
_SHORTEST_CREEP = 5.0  # [s]
_NOISY = 0.7  # rounding to whole km/h gives 0.3, and hard driving about as much [km/h]


def without_holds(time: Floats, speed: Floats) -> tuple[Floats, Floats]:
    """The updates alone, where the logger repeats a value until the next one arrives."""
    if not _is_held(speed):
        return time, speed
    changes = np.abs(np.diff(speed))
    updates = np.append(0, np.flatnonzero(changes) + 1)
    jumps, holds = changes[updates[1:] - 1], np.diff(time[updates])
    repeated = np.diff(updates) > 1
    telling = (jumps >= 2) & (speed[updates[:-1]] > 0)
    period = float(np.median(holds[telling]))
    if period > _LONGEST_HOLD:
        return time, speed
    # After a long hold, the change began one period before it showed, or earlier if it is large.
    ramps = np.maximum(period, jumps / (_CATCH_UP * _KMH))
    steady = np.flatnonzero(repeated & (holds > ramps + period / 2))
    ends = time[updates[steady + 1]] - ramps[steady]
    return (
        np.append(np.insert(time[updates], steady + 1, ends), time[-1] + 1e-6),
        np.append(np.insert(speed[updates], steady + 1, speed[updates[steady]]), speed[-1]),
    )


@kernel
def _is_held(speed: Floats) -> bool:
    """Whether most fast changes follow none at all. A true signal has also changed just before."""
    fast = sudden = 0
    for k in range(speed.size - 2):
        is_fast = (abs(speed[k + 2] - speed[k + 1]) >= 2) & (speed[k + 1] > 0)
        fast += is_fast
        sudden += is_fast & (speed[k + 1] == speed[k])
    return 10 <= fast <= 2 * sudden


@kernel
def spikes(time: Floats, speed: Floats) -> Flags:
    """Samples that leap away and back, as a dropout to zero or an error code does."""
    found = np.zeros(speed.size, np.bool_)
    away, away_rate = 0, 0.0
    for back in range(speed.size - 1):
        change = speed[back + 1] - speed[back]
        span = _KMH * max(time[back + 1] - time[back], _BRIEFEST)
        if abs(change) <= _SPIKE * span:
            continue
        rate = change / span
        is_brief = time[back] - time[away + 1] < _LONGEST_SPIKE
        if away_rate * rate < 0 and is_brief and not found[away]:
            highest = 0.0
            for k in range(away + 1, back + 1):
                highest = max(highest, speed[k])
            if back == away + 1 or highest == 0 or min(abs(away_rate), abs(rate)) > _BURST:
                found[away + 1 : back + 1] = True
        away, away_rate = back, rate
    return found


@kernel
def stale(time: Floats, speed: Floats) -> Flags:
    """Samples that lag behind until the speed jumps. Without them it catches up gently.

    Hard driving builds up or goes on, as an emergency stop does. A jolt stands alone.
    """
    found = np.zeros(speed.size, np.bool_)
    for k in range(speed.size - 1):
        jump = speed[k + 1] - speed[k]
        if not _JOLT * _KMH * _BRIEFEST < abs(jump) <= _LARGEST_JOLT or not _is_jolt(
            time, speed, k
        ):
            continue
        first = k
        while first > 0 and time[first] - time[first - 1] <= _LONGEST_HOLD:
            rate = abs(_rate(time, speed, first, k + 1))
            if rate <= (_CATCH_UP if speed[first - 1] == speed[k] else _JOLT):
                break
            found[first] = True
            first -= 1
        found[0] |= first == 0 and abs(_rate(time, speed, 0, k + 1)) > _JOLT
    return found


@subroutine
def _rate(time: Floats, speed: Floats, first: int, last: int) -> float:
    """The acceleration between two samples [m/s²]."""
    return float((speed[last] - speed[first]) / _KMH / max(time[last] - time[first], _BRIEFEST))


@subroutine
def _is_jolt(time: Floats, speed: Floats, k: int) -> bool:
    rate = _rate(time, speed, k, k + 1)
    if abs(rate) <= _JOLT:
        return False
    first, last = k, k + 1
    while first > 0 and time[k] - time[first] < _BRIEFEST:
        first -= 1
    while last < speed.size - 1 and time[last] - time[k + 1] < _BRIEFEST:
        last += 1
    beside = max(_rate(time, speed, first, k) / rate, _rate(time, speed, k + 1, last) / rate)
    stuck = first < k and speed[first] == speed[k]
    if not stuck and (-_LONE_BRAKING < rate < _LONE_LAUNCH or abs(rate) > IMPOSSIBLE):
        return False
    return beside < (0.75 if rate > _LONE_LAUNCH else 0.5)


@kernel
def still_noise(speed: Floats, ts: float) -> int:
    """Zero a sensor's noise at standstill, but not the tail of a stop or a launch.

    Returns the number of samples changed.
    """
    changed = start = 0
    while start < speed.size:
        stop = start
        while stop < speed.size and speed[stop] < _STILL:
            stop += 1
        if (stop - start) * ts >= 2:
            first, last = start, stop - 1
            while 0 < first < last and speed[first + 1] < speed[first] <= speed[first - 1]:
                first += 1
            while first < last < speed.size - 1 and speed[last - 1] < speed[last]:
                last -= 1
            # A dip that only touches its lowest speed is no standstill.
            for k in range(first, last + 1 if first < last else first):
                changed += speed[k] > 0
                speed[k] = 0
        start = stop + 1
    return changed


def smoothed(speed: Floats) -> Floats:
    """Evenly sampled speed after wavelet shrinkage, if it is as noisy as a poor GPS's."""
    roughness = _fourth_differences(speed)
    if roughness.size < 32:
        return speed
    noise = typical(roughness) / 0.6745 / 70**0.5  # if the noise is white
    if noise < _NOISY:
        return speed
    import pywt

    # The stationary transform has no artefacts at the edges of its blocks.
    padded = np.pad(speed, (16, 16 + -speed.size % 8), mode="edge")
    trend, *details = pywt.swt(padded, "sym4", level=3, trim_approx=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        shrunk = [np.nan_to_num(pywt.threshold(level, 3 * noise, "garrote")) for level in details]
    result = pywt.iswt([trend, *shrunk], "sym4")[16 : 16 + speed.size]
    return np.where((speed == 0) & (result < _CREEP), 0.0, np.maximum(result, 0))


@kernel
def _fourth_differences(speed: Floats) -> Floats:
    """Their sizes in motion, at up to 2000 evenly spread places."""
    sizes, count = np.empty(2000), 0
    for k in range(2, speed.size - 2, max(speed.size // 1000, 1)):
        if min(speed[k - 2], speed[k], speed[k + 2]) > 2 * _CREEP:  # a short hop is no noise
            outer, inner = speed[k - 2] + speed[k + 2], speed[k - 1] + speed[k + 1]
            sizes[count] = abs(outer - 4 * inner + 6 * speed[k])
            count += 1
    return sizes[:count]


@kernel
def stop_creep(speed: Floats, ts: float, noisy: bool) -> int:
    """Zero the standstills that the receiver reports as wandering, and seldom as zero.

    Smoothing hides the wandering, so that of a `noisy` signal is taken for granted. Returns the
    number of samples changed.
    """
    slow = creeping = turns = trend = 0
    last = 0.0
    start, stop, onward = _next_standstill(speed, ts, 0)
    while start < stop:
        for value in speed[start:stop]:
            direction = int(value > last) - int(value < last)
            turns += slow > 1 and direction != trend
            slow, creeping, last, trend = slow + 1, creeping + (value > 0), value, direction
        start, stop, onward = _next_standstill(speed, ts, onward)
    if not noisy and min(creeping, turns) <= 0.4 * slow:
        return 0
    start, stop, onward = _next_standstill(speed, ts, 0)
    while start < stop:
        speed[start:stop] = 0
        start, stop, onward = _next_standstill(speed, ts, onward)
    return creeping


@subroutine
def _next_standstill(speed: Floats, ts: float, start: int) -> tuple[int, int, int]:
    """A long run of slow samples, less those beside motion, and where to look for the next."""
    while start < speed.size:
        stop = start
        while stop < speed.size and speed[stop] < _CREEP:
            stop += 1
        first, last = start + (start > 0), stop - (stop < speed.size)
        if first < last and (stop - start) * ts >= _SHORTEST_CREEP:
            return first, last, stop
        start = stop + 1
    return 0, 0, start
