"""Faults of a speed signal, each with its repair. A signal without the fault passes unchanged."""

import numpy as np

from pydcg.arrays import Flags, Floats

_KMH = 3.6
_SPIKE = 4.0  # no car brakes and then accelerates this hard from one sample to the next [m/s²]
_BURST = 8.0  # nor this hard within a few seconds [m/s²]
_LONGEST_SPIKE = 5.0  # [s]
_CATCH_UP = 1.5  # the acceleration assumed while a frozen signal was not updated [m/s²]
_CREEP = 3.0  # [km/h]
_SHORTEST_CREEP = 5.0  # [s]
_NOISY = 0.7  # rounding to whole km/h gives 0.3, and hard driving about as much [km/h]


def without_holds(time: Floats, speed: Floats) -> tuple[Floats, Floats]:
    """The updates alone, where the logger repeats a value until the next one arrives."""
    updates = np.append(0, np.flatnonzero(np.diff(speed)) + 1)
    jumps, holds = np.abs(np.diff(speed[updates])), np.diff(time[updates])
    repeated = np.diff(updates) > 1
    # A true signal that changes fast has also changed just before.
    telling = (jumps >= 2) & (speed[updates[:-1]] > 0)
    if np.count_nonzero(telling) < 10 or repeated[telling].mean() < 0.5:
        return time, speed
    period = float(np.median(holds[telling]))
    if period > _LONGEST_SPIKE:
        return time, speed
    # After a long hold, the change began one period before it showed, or earlier if it froze.
    froze = (holds > 3 * period) & (jumps > 2 * _CATCH_UP * _KMH * period)
    ramps = np.where(froze, jumps / (_CATCH_UP * _KMH), period)
    steady = np.flatnonzero(repeated & (holds > ramps + period / 2))
    ends = time[updates[steady + 1]] - ramps[steady]
    return (
        np.append(np.insert(time[updates], steady + 1, ends), time[-1] + 1e-6),
        np.append(np.insert(speed[updates], steady + 1, speed[updates[steady]]), speed[-1]),
    )


def spikes(time: Floats, speed: Floats) -> Flags:
    """Samples that leap away and back, as a dropout to zero or an error code does."""
    found = np.zeros(speed.size, bool)
    rates = np.diff(speed) / _KMH / np.maximum(np.diff(time), 0.7)  # spares noise at high rates
    leaps = np.flatnonzero(np.abs(rates) > _SPIKE)
    for away, back in zip(leaps[:-1].tolist(), leaps[1:].tolist(), strict=True):
        if found[away] or rates[away] * rates[back] > 0:
            continue
        is_plain = back == away + 1 or not speed[away + 1 : back + 1].any()
        is_violent = min(abs(rates[away]), abs(rates[back])) > _BURST
        is_brief = time[back] - time[away + 1] < _LONGEST_SPIKE
        found[away + 1 : back + 1] = is_brief and (is_plain or is_violent)
    return found


def smoothed(speed: Floats) -> Floats:
    """Evenly sampled speed after wavelet shrinkage, if it is as noisy as a poor GPS's."""
    wiggles = np.abs(np.diff(speed, 4))[speed[2:-2] > 2 * _CREEP]
    if wiggles.size < 32:
        return speed
    noise = float(np.median(wiggles)) / 0.6745 / np.sqrt(70)  # of white noise, from its median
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


def creep(speed: Floats, ts: float) -> Flags:
    """Samples of a standstill that the receiver reports as wandering, and seldom as zero."""
    found = np.zeros(speed.size, bool)
    edges = np.flatnonzero(np.diff(speed < _CREEP, prepend=False, append=False)).reshape(-1, 2)
    for start, stop in edges[np.diff(edges).ravel() * ts >= _SHORTEST_CREEP].tolist():
        found[start + (start > 0) : stop - (stop < speed.size)] = True
    slow = speed[found]
    turns = np.count_nonzero(np.diff(np.sign(np.diff(slow))))
    wanders = np.count_nonzero(slow) > 0.4 * slow.size and turns > 0.4 * slow.size
    return found & (speed > 0) & wanders
