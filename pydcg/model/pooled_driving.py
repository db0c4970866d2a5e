"""What a TPM keeps of all its trips' speed traces together, beyond their states."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.compiled import kernel
from pydcg.measures.cloud import Cloud, add_point, new_cells
from pydcg.measures.states import KMH, STANDSTILL
from pydcg.trips.trip import Trip

_LONGEST_STOP = 3600  # Longer stops count as this long [s].


class PooledDriving(NamedTuple):
    """Facts that add up over trips.

    Attributes:
        cloud: Where the trips spent their time.
        stops: How many stops on the way lasted 0, 1, 2 and more seconds.
    """

    cloud: Cloud
    stops: Floats

    @classmethod
    def of(cls, trips: Sequence[Trip], hardest: float = np.inf) -> "PooledDriving":
        """From trips. A bound on the size of their accelerations [m/s²] saves time."""
        fastest = max((trip.speed.max() for trip in trips), default=0.0)
        cells, stops = new_cells(fastest, hardest), np.zeros(_LONGEST_STOP + 1)
        for trip in trips:
            _add_trace(trip.speed, trip.ts, cells, stops)
        return cls(Cloud.in_cells(cells), np.trim_zeros(stops, "b"))

    @classmethod
    def total(cls, parts: Sequence["PooledDriving | None"]) -> "PooledDriving | None":
        """The parts, added up; None unless all are known."""
        known = [part for part in parts if part is not None]
        if len(known) < len(parts):
            return None
        stops = np.zeros(max(part.stops.size for part in known))
        for part in known:
            stops[: part.stops.size] += part.stops
        return cls(Cloud.total([part.cloud for part in known]), stops)


@kernel
def _add_trace(speed: Floats, ts: float, cells: Floats, stops: Floats) -> None:
    """Add a trace to the cells and to the counts of stops."""
    resting, has_moved = 0, False
    for k in range(speed.size - 1):
        velocity = (speed[k + 1] + speed[k]) / 2
        add_point(cells, velocity, (speed[k + 1] - speed[k]) / (KMH * ts), ts)
        if velocity < STANDSTILL:
            resting += 1
        else:
            if resting and has_moved:
                stops[min(int(resting * ts + 0.5), stops.size - 1)] += 1
            resting, has_moved = 0, True
