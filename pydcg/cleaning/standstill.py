"""Where a vehicle stands although its speed is not zero.

A sensor at rest wanders: it turns between rising and falling all the time, by about as much as it
reads. Driving keeps a course, even in a jam. The higher the readings, the longer they must wander.
"""

import numpy as np

from pydcg._core.arrays import Flags, Floats
from pydcg._core.compiled import kernel, subroutine
from pydcg.cleaning.limits import BRIEF, MOMENT, SPEED_NOISE

DRIFT = "drift while parked"
_OFFSET = SPEED_NOISE / 2  # A sensor at rest may read this much on top of its wandering [km/h].
_WANDERING = 0.4  # The least share of samples that turn, and of the speed that changes each second.


@kernel
def resting(speed: Floats, ts: float, fastest: float, still: float) -> Flags:
    """The samples at which the vehicle stands. Readings of up to `fastest` [km/h] may be rest.

    Those that stay under `still` [km/h] are rest, whether they wander or not.
    """
    rests = np.zeros(speed.size, np.bool_)
    stride = max(round(1 / ts), 1)
    seconds = speed[::stride]
    ceiling = _OFFSET
    while ceiling <= fastest:
        _mark_wandering(seconds, stride * ts, ceiling, stride, rests)
        ceiling *= 2
    for k in range(1, speed.size):  # Readings this low belong to the wandering beside them.
        rests[k] |= rests[k - 1] and speed[k] < SPEED_NOISE
    for k in range(speed.size - 2, -1, -1):
        rests[k] |= rests[k + 1] and speed[k] < SPEED_NOISE
    start = 0
    while start < speed.size:
        stop, total = start, 0.0
        while stop < speed.size and (rests[stop] or speed[stop] < still):
            stop, total = stop + 1, total + speed[stop]
        # The end of braking and the start of a launch are driving.
        first, last, level = start, stop - 1, max(total / max(stop - start, 1), still)
        while 0 < first < last and (speed[first] > level or speed[first + 1] < speed[first]):
            first += 1
        while first < last < speed.size - 1 and (
            speed[last] > level or speed[last - 1] < speed[last]
        ):
            last -= 1
        # A dip that only touches its lowest speed is no standstill.
        is_standstill = first < last and (stop - start) * ts >= MOMENT
        for k in range(start, stop):
            rests[k] = is_standstill and first <= k <= last
        start = stop + 1
    return rests


@subroutine
def _mark_wandering(speed: Floats, ts: float, ceiling: float, stride: int, rests: Flags) -> None:
    """Mark each window that wanders under the ceiling. It lasts some seconds for each km/h."""
    window = max(round(BRIEF * ceiling / ts), 4)
    count = turns = marked = 0
    excess = change = 0.0
    for k in range(1, speed.size - 1):
        if speed[k] > ceiling:
            count = turns = 0
            excess = change = 0.0
            continue
        count += 1
        for sample, sign in ((k, 1), (k - window, -1)):  # One sample enters, and one leaves.
            if sign > 0 or count > window:
                rise = speed[sample] - speed[sample - 1]
                next_rise = speed[sample + 1] - speed[sample]
                turns += sign * (rise * next_rise < 0)
                excess += sign * max(speed[sample] - _OFFSET, 0.0)
                change += sign * min(abs(next_rise), ceiling)
        if count >= window and turns > _WANDERING * window and change > _WANDERING * ts * excess:
            first = (k - window + 1) * stride if k > window else 0
            stop = (k + 1) * stride if k < speed.size - 2 else rests.size
            for sample in range(max(first, marked), stop):
                rests[sample] = True
            marked = stop
