"""The most extreme stops, jerk and launches in a sequence of states."""

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import kernel
from pydcg.measures.states import Grid

EXTREMES = (
    "Most stops within 5 min",
    "Longest stop [s]",
    "Highest jerk [m/s³]",
    "Highest speed 5 s after a stop [km/h]",
    "Highest speed 15 s after a stop [km/h]",
)
_COUNT = len(EXTREMES)
_MOST_STOPS, _LONGEST_STOP, _JERK, _SPEED_AFTER_5_S, _SPEED_AFTER_15_S = range(_COUNT)


@kernel
def extremes(states: Ints, grid: Grid) -> Floats:
    """The values of `EXTREMES`."""
    found = np.zeros(_COUNT)
    arrivals = np.zeros(len(states) // 2 + 1, np.int64)
    stops = oldest = last_rest = last_motion = steepest = 0
    for k in range(1, len(states)):
        steepest = max(steepest, abs(states[k, 1] - states[k - 1, 1]))
        if states[k, 0] > 0:
            last_motion, since = k, (k - last_rest) * grid.ts
            if since <= 15 and states[last_rest, 0] == 0:
                velocity = states[k, 0] * grid.vel_res
                found[_SPEED_AFTER_15_S] = max(found[_SPEED_AFTER_15_S], velocity)
                if since <= 5:
                    found[_SPEED_AFTER_5_S] = max(found[_SPEED_AFTER_5_S], velocity)
            continue
        if states[k - 1, 0] > 0:
            arrivals[stops] = k
            stops += 1
            while (k - arrivals[oldest]) * grid.ts > 300:
                oldest += 1
            found[_MOST_STOPS] = max(found[_MOST_STOPS], stops - oldest)
        last_rest = k
        found[_LONGEST_STOP] = max(found[_LONGEST_STOP], (k - last_motion) * grid.ts)
    found[_JERK] = steepest * grid.acc_res / grid.ts
    return found
