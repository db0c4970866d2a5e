"""The SAFD grids that a representative cycle is matched on.

A cycle that is fitted to one grid exploits its edges, so every method scores on several.
"""

import math
from collections.abc import Sequence

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.measures.safd import Bins

_SPEED_BINS = (3.0, 10.0)  # the range of their widths [km/h]
_ACCELERATION_BINS = (0.15, 0.55)  # [m/s²]

STATE_GRIDS = (
    Bins(1, 0.2),
    Bins(3, 0.2),
    Bins(4, 0.2, 2),
    Bins(5, 0.2, 1),
    Bins(8, 0.2, 3),
    Bins(6, 0.6),
)
"""For walks, whose states must not be cut by a bin's edge."""


def trace_grids(count: int) -> list[Bins]:
    """For speed traces: widths and offsets that cover their ranges evenly.

    Loggers that round spend much time exactly on whole km/h. So half of the grids have their edges
    there, and count that time to the bin above and to the bin below in turn.
    """
    grids = []
    for k in range(count):
        width = float(np.interp(k * math.sqrt(2) % 1, (0, 1), _SPEED_BINS))
        offset = width * (k * math.sqrt(3) % 1)
        if k % 2:
            width, offset = round(width), math.floor(offset) % round(width) + 1e-6 * (k % 4 == 1)
        acceleration = float(np.interp((k + 0.5) / count, (0, 1), _ACCELERATION_BINS))
        grids.append(Bins(width, acceleration, offset))
    return grids


def weight(wanted: Floats, grids: Sequence[Bins]) -> float:
    """Turns the squared misses on one of the grids into its part of their mean difference [%]."""
    return 100 / float(np.square(wanted).sum()) / len(grids)
