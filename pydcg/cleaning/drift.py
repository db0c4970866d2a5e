"""A parked receiver's drift, told from slow driving: it is as fast, but it keeps no course."""

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.compiled import kernel

DRIFT = "drift while parked"
_FASTEST = 15.0  # [km/h]
_JITTER = 0.45  # drift changes by more than this share of itself each second
_TURNS = 0.4  # and turns between rising and falling at more than this share of its samples
_FEWEST_TURNS = 6  # fewer may be a real move of a car's length
_BLOCK = 30.0  # [s]


@kernel
def wanders(speed: Floats, ts: float) -> bool:
    """Whether a stretch of speed [km/h] is drift. Creeping in a jam rises and falls for longer."""
    stride = max(round(1 / ts), 1)
    total = change = 0.0
    moving = turns = 0
    for k in range(stride, speed.size - stride, stride):
        if speed[k] > _FASTEST:
            return False
        before, after = speed[k] - speed[k - stride], speed[k + stride] - speed[k]
        total, change = total + speed[k], change + abs(after)
        moving += speed[k] > 0
        turns += before * after < 0
    return (
        turns >= _FEWEST_TURNS
        and change > _JITTER * max(ts, 1.0) * total
        and turns > _TURNS * moving
    )


def stop_drift(speed: Floats, ts: float) -> list[float]:
    """Zero each stretch of drift that lasts for minutes. Returns their distances [km]."""
    size = max(round(_BLOCK / ts), 2)
    blocks = speed[: speed.size // size * size].reshape(-1, size)
    slow = blocks.max(axis=1) <= _FASTEST
    drifting = np.zeros(slow.size + 2, bool)
    for k in np.flatnonzero(slow[:-2] & slow[1:-1] & slow[2:] & blocks[1:-1].any(axis=1)).tolist():
        drifting[k + 1 : k + 4] |= wanders(blocks[k : k + 3].ravel(), ts)
    distances = []
    for first, last in np.flatnonzero(np.diff(drifting)).reshape(-1, 2).tolist():
        # The outer blocks may hold the arrival and the launch, so each is kept up to its lowest.
        start = first * size + int(blocks[first].argmin()) if first else 0
        stop = last * size - int(blocks[last - 1, ::-1].argmin())
        stop = speed.size if last == slow.size and speed[stop:].max(initial=0) < _FASTEST else stop
        distances.append(float(speed[start:stop].sum()) * ts / 3600)
        speed[start:stop] = 0
    return distances
