"""The time that driving spends at each velocity and acceleration, as a cloud of points.

The points are fine enough to give the SAFD on any grid, and the energy of any vehicle.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.compiled import kernel, subroutine
from pydcg.measures.states import KMH

# The SAFD's own bin edges are multiples of these, so pooling changes none of its shares.
_SPEED_STEP = 0.5  # [km/h]
_GENTLE = 0.75  # Most time is spent within this acceleration, so cells are finer there [m/s²].
_GENTLE_STEP, _HARD_STEP = 0.025, 0.125  # A cell's height within `_GENTLE`, and beyond it [m/s²].
_HARDEST = 20.0  # Larger accelerations go into the outermost cells [m/s²].


class Cloud(NamedTuple):
    """Points of velocity [km/h] and acceleration [m/s²], each with the time spent there [s]."""

    velocity: Floats
    acceleration: Floats
    seconds: Floats

    @classmethod
    def of(cls, traces: Iterable[tuple[Floats, float]]) -> "Cloud":
        """A point for each interval of some traces, each given as its speed [km/h] and ts [s]."""
        parts = [
            ((speed[1:] + speed[:-1]) / 2, np.diff(speed) / (KMH * ts), np.full(speed.size - 1, ts))
            for speed, ts in traces
        ]
        return cls(*np.concatenate([np.zeros((3, 0)), *parts], axis=1))

    @classmethod
    def total(cls, parts: Sequence["Cloud"]) -> "Cloud":
        """Several clouds as one. The points of each small cell are replaced by their mean."""
        velocity, acceleration, seconds = map(np.concatenate, zip(*parts, strict=True))
        cells = new_cells(velocity.max(initial=0), np.abs(acceleration).max(initial=0))
        _add_points(cells, velocity, acceleration, seconds)
        return cls.in_cells(cells)

    @classmethod
    def in_cells(cls, cells: Floats) -> "Cloud":
        """A point for each cell that holds any time."""
        flat = cells.reshape(-1, 3)
        velocity, acceleration, seconds = flat[np.flatnonzero(flat[:, 2] > 0)].T.copy()
        return cls(velocity / seconds, acceleration / seconds, seconds)

    @property
    def kilometres(self) -> Floats:
        """The distance driven at each point."""
        return self.velocity * self.seconds / 3600


def new_cells(fastest: float, hardest: float) -> Floats:
    """Empty cells for points up to a velocity [km/h] and a size of acceleration [m/s²]."""
    side = int(_GENTLE / _GENTLE_STEP + min(hardest, _HARDEST) / _HARD_STEP) + 2
    return np.zeros((int(fastest / _SPEED_STEP) + 3, 2 * side + 1, 3))


@subroutine
def add_point(cells: Floats, velocity: float, acceleration: float, seconds: float) -> None:
    """Add a point to its cell. Zero has cells of its own, as rest and steady speed are frequent."""
    side = cells.shape[1] // 2
    row = min(int(velocity / _SPEED_STEP + 1e-9) + (velocity > 0), len(cells) - 1)
    gentle = min(abs(acceleration), _GENTLE)
    size = gentle / _GENTLE_STEP + (abs(acceleration) - gentle) / _HARD_STEP
    steps = min(int(size + 1e-9) + (acceleration != 0), side)
    cell = cells[row, side + (steps if acceleration > 0 else -steps)]
    cell[0] += velocity * seconds
    cell[1] += acceleration * seconds
    cell[2] += seconds


@kernel
def _add_points(cells: Floats, velocity: Floats, acceleration: Floats, seconds: Floats) -> None:
    for k in range(velocity.size):
        add_point(cells, velocity[k], acceleration[k], seconds[k])
