"""Cycles that are defined, not measured: only their corners are given."""

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.cleaning.limits import BRIEF, IMPOSSIBLE
from pydcg.cleaning.splitting import runs_of

_MOST_CORNERS = 2000  # A table with more rows was measured.
_LONGEST_PHASE = 1800.0  # A longer step is a logger's pause [s].


def are_corners(time: Floats, speed: Floats) -> bool:
    """Whether rows are a cycle's corners, with straight lines between them.

    Such a table runs from rest to rest in round steps of very uneven length, and has no rows to
    spare at standstill. A logger keeps a pace, and goes on writing while the vehicle stands.
    """
    if time.size > _MOST_CORNERS:
        return False
    known = np.isfinite(time + speed)
    steps, speed = np.diff(time[known]), speed[known]
    if steps.size < 3 or speed[0] or speed[-1] or steps.min() < 0 or steps.max() <= BRIEF:
        return False
    low, high = np.percentile(steps, [25, 75])
    is_uneven = (
        high > max(1.5 * low, BRIEF) and np.unique_counts(steps).counts.max() <= steps.size / 2
    )
    return bool(
        is_uneven
        and not (steps % 0.5).any()
        and steps.max() <= _LONGEST_PHASE
        and np.diff(runs_of(speed == 0)).max() <= 4
        and (np.abs(np.diff(speed)) <= IMPOSSIBLE * steps).all()
    )
