"""What trips say of road grade: its distribution at each speed, and how it varies over distance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydcg.arrays import Floats
from pydcg.model.tally import Tally
from pydcg.trips.grade import positions
from pydcg.trips.trip import Trip

CELL = 20.0  # [m]
LAGS = 2 ** np.arange(10)  # [cells]
SPEED_CLASS = 10.0  # [km/h]
GRADE_STEP = 1e-4
GRADE_BINS = 2**15  # zero lies in the middle
_PACE_WINDOW = 25  # the speed that goes with a cell is the mean over this many


def road_of(speed: Floats, ts: float) -> tuple[Floats, Floats, Floats]:
    """Each sample's position [m], the positions of the cells, and the pace at each cell [km/h]."""
    position = positions(speed, ts)
    cells = np.arange(0, position[-1] + CELL, CELL)
    padded = np.pad(np.interp(cells, position, speed), _PACE_WINDOW // 2, mode="edge")
    totals = np.append(0, np.cumsum(padded))
    return position, cells, (totals[_PACE_WINDOW:] - totals[:-_PACE_WINDOW]) / _PACE_WINDOW


class Terrain(NamedTuple):
    """Sums over cells of road, which add up over trips.

    Attributes:
        cells: Counts by speed class · `GRADE_BINS` + grade bin.
        changes: For each of `LAGS`, the summed absolute change of grade and the number of pairs.
    """

    cells: Tally
    changes: Floats

    @classmethod
    def of(cls, trips: Sequence[Trip]) -> "Terrain | None":
        """The terrain of the trips that have a grade."""
        keys, changes = [], np.zeros((LAGS.size, 2))
        for trip in trips:
            if trip.grade is not None and trip.grade.any():
                position, cells, pace = road_of(trip.speed, trip.ts)
                grade = np.interp(cells, position, trip.grade)
                bins = np.round(grade / GRADE_STEP) + GRADE_BINS // 2
                keys.append((pace.clip(0) // SPEED_CLASS * GRADE_BINS + bins).astype(np.uint64))
                steps = [np.abs(grade[lag:] - grade[:-lag]) for lag in LAGS]
                changes += [(step.sum(), step.size) for step in steps]
        return cls(Tally.of(keys), changes) if keys else None

    @classmethod
    def total(cls, parts: Sequence["Terrain | None"]) -> "Terrain | None":
        """Terrains, added up."""
        known = [part for part in parts if part is not None]
        if not known:
            return None
        return cls(
            Tally.total([p.cells for p in known]), np.sum([p.changes for p in known], axis=0)
        )
