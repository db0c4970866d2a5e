"""Faults of a speed signal, each with its repair. A signal without the fault passes unchanged."""

from itertools import pairwise

import numpy as np

from pydcg.arrays import Flags, Floats, typical
from pydcg.trips.splitting import runs_of

_KMH = 3.6
_SPIKE = 4.0  # no car brakes and then accelerates this hard from one sample to the next [m/s²]
_BURST = 8.0  # nor this hard within a few seconds [m/s²]
_BRIEFEST = 0.7  # a leap counts as taking this long at least, which spares noise at high rates [s]
_LONGEST_SPIKE = 5.0  # [s]
_CATCH_UP = 1.5  # the acceleration assumed while a frozen signal was not updated [m/s²]
_CREEP = 3.0  # [km/h]
_SHORTEST_CREEP = 5.0  # [s]
_NOISY = 0.7  # rounding to whole km/h gives 0.3, and hard driving about as much [km/h]


def without_holds(time: Floats, speed: Floats) -> tuple[Floats, Floats]:
    """The updates alone, where the logger repeats a value until the next one arrives."""
    changes = np.abs(speed[1:] - speed[:-1])
    # A true signal that changes fast has also changed just before.
    telling = (changes[1:] >= 2) & (speed[1:-1] > 0)
    if not 10 <= np.count_nonzero(telling) <= 2 * np.count_nonzero(telling & (changes[:-1] == 0)):
        return time, speed
    updates = np.append(0, np.flatnonzero(changes) + 1)
    jumps, holds = changes[updates[1:] - 1], np.diff(time[updates])
    repeated = np.diff(updates) > 1
    telling = (jumps >= 2) & (speed[updates[:-1]] > 0)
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
    leaps = np.flatnonzero(np.abs(speed[1:] - speed[:-1]) > _SPIKE * _KMH * _BRIEFEST)
    spans = np.maximum(time[leaps + 1] - time[leaps], _BRIEFEST)
    rates = dict(zip(leaps.tolist(), (speed[leaps + 1] - speed[leaps]) / _KMH / spans, strict=True))
    for away, back in pairwise(leap for leap, rate in rates.items() if abs(rate) > _SPIKE):
        if found[away] or rates[away] * rates[back] > 0:
            continue
        is_plain = back == away + 1 or not speed[away + 1 : back + 1].any()
        is_violent = min(abs(rates[away]), abs(rates[back])) > _BURST
        is_brief = time[back] - time[away + 1] < _LONGEST_SPIKE
        found[away + 1 : back + 1] = is_brief and (is_plain or is_violent)
    return found


def smoothed(speed: Floats) -> Floats:
    """Evenly sampled speed after wavelet shrinkage, if it is as noisy as a poor GPS's."""
    moving = np.flatnonzero(speed[2 : -2 : max(speed.size // 1000, 1)] > 2 * _CREEP)
    if moving.size < 32:
        return speed
    nearby = speed[moving[:, None] * max(speed.size // 1000, 1) + np.arange(5)]
    fourth_differences = (nearby * (1, -4, 6, -4, 1)).sum(axis=1)
    noise = typical(np.abs(fourth_differences)) / 0.6745 / 70**0.5  # if the noise is white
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


def creep(speed: Floats, ts: float, noisy: bool) -> Flags:
    """Samples of a standstill that the receiver reports as wandering, and seldom as zero.

    Smoothing hides the wandering, so that of a `noisy` signal is taken for granted.
    """
    found = np.zeros(speed.size, bool)
    edges = runs_of(speed < _CREEP)
    for start, stop in edges[(edges[:, 1] - edges[:, 0]) * ts >= _SHORTEST_CREEP].tolist():
        found[start + (start > 0) : stop - (stop < speed.size)] = True
    if noisy:
        return found & (speed > 0)
    slow = speed[found]
    if np.count_nonzero(slow) <= 0.4 * slow.size:
        return np.zeros(speed.size, bool)
    wanders = np.count_nonzero(np.diff(np.sign(np.diff(slow)))) > 0.4 * slow.size
    return found & (speed > 0) & wanders
