"""What trips say of road grade: a chain over distance, and how grade goes with speed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg.model.tally import Tally, move_keys
from pydcg.trips.grade import positions
from pydcg.trips.trip import Trip

CELL = 100.0  # The length of road in one step of the chain [m].
SPEED_CLASS = 10.0  # [km/h]
SPEED_CLASSES = 20
# The number of the level that has no grade. It keeps all levels positive, as velocities are.
LEVEL_ROAD = 100
_PACE_WINDOW = 5  # The speed that goes with a cell is the mean over this many cells.


class Scale(NamedTuple):
    """Whole numbers for values: even steps under `knee`, and steps of the share `step` beyond."""

    knee: float
    step: float

    def number(self, values: Floats) -> Ints:
        """The nearest number."""
        return np.asarray(np.round(np.arcsinh(values / self.knee) / self.step), np.int32)

    def value(self, numbers: Ints) -> Floats:
        """What numbers stand for."""
        return np.asarray(self.knee * np.sinh(numbers * self.step))


# One scale must serve both a motorway's tenths of a percent and a mountain road.
GRADES = Scale(3e-3, 0.1)
CHANGES = Scale(2e-4, 0.7)  # from one cell to the next


def road_of(speed: Floats, ts: float) -> tuple[Floats, Floats, Floats]:
    """Each sample's position [m], the positions of the cells, and the pace at each cell [km/h]."""
    position = positions(speed, ts)
    cells = np.arange(0, position[-1] + CELL, CELL)
    return position, cells, running_mean(np.interp(cells, position, speed), _PACE_WINDOW)


def running_mean(values: Floats, window: int) -> Floats:
    """The mean over an odd number of cells around each one."""
    totals = np.append(0, np.cumsum(np.pad(values, window // 2, mode="edge")))
    return np.asarray((totals[window:] - totals[:-window]) / window)


class Terrain(NamedTuple):
    """Sums over cells of road, which add up over trips.

    Attributes:
        moves: Transitions between states of (level of grade, its change from the last cell).
        by_speed: For each speed class: cells, their summed grade, and its summed size.
    """

    moves: Tally
    by_speed: Floats

    @classmethod
    def of(cls, trips: Sequence[Trip]) -> "Terrain | None":
        """The terrain of the trips that have a grade."""
        keys, by_speed = [], np.zeros((SPEED_CLASSES, 3))
        for trip in trips:
            if trip.grade is not None and trip.grade.any():
                position, cells, pace = road_of(trip.speed, trip.ts)
                grade = np.interp(cells, position, trip.grade)
                keys.append(move_keys(_round_trip(grade)))
                classes = (pace // SPEED_CLASS).clip(0, SPEED_CLASSES - 1).astype(np.intp)
                for column, values in enumerate((None, grade, np.abs(grade))):
                    by_speed[:, column] += np.bincount(classes, values, SPEED_CLASSES)
        return cls(Tally.of(keys), by_speed) if keys else None

    @classmethod
    def total(cls, parts: Sequence["Terrain | None"]) -> "Terrain | None":
        """Terrains, added up."""
        known = [part for part in parts if part is not None]
        if not known:
            return None
        return cls(
            Tally.total([p.moves for p in known]), np.sum([p.by_speed for p in known], axis=0)
        )


def _round_trip(grade: Floats) -> Ints:
    """The states of a profile and then of its mirror image, back to the first.

    A closed walk leaves no dead end, and gives the chain the profile's own distribution.
    """
    closed = np.concatenate([grade[:2][::-1], grade[1:], grade[-2::-1]])
    return np.column_stack(
        [GRADES.number(closed[1:]) + LEVEL_ROAD, CHANGES.number(np.diff(closed))]
    )
