"""States: the mean velocity and the acceleration of each interval, on a grid."""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import kernel, subroutine
from pydcg._core.options import Number, Option
from pydcg.trips.trip import checked_ts
from pydcg.trips.vehicle import KMH as KMH

VEL_RES = 1.0  # [km/h], the thesis's
ACC_RES = 0.2  # [m/s²], the thesis's
STANDSTILL = VEL_RES / 2  # Under this speed a vehicle counts as stopped [km/h].


_VEL_RES = Option(
    "Velocity resolution of the states; the default is the thesis's.",
    Number(0.01, 20),
    "km/h",
    label="Velocity step",
)
_ACC_RES = Option(
    "Acceleration resolution of the states; the default is the thesis's.",
    Number(0.005, 5),
    "m/s²",
    label="Acceleration step",
)
VelRes = Annotated[float, _VEL_RES]
AccRes = Annotated[float, _ACC_RES]


class Grid(NamedTuple):
    """Sample time [s] and the resolutions of velocity [km/h] and acceleration [m/s²]."""

    ts: float
    vel_res: float
    acc_res: float


def checked_grid(ts: Any, vel_res: Any, acc_res: Any) -> Grid:
    """A grid from a file's values."""
    return Grid(
        checked_ts(ts), _VEL_RES.checked(vel_res, "vel_res"), _ACC_RES.checked(acc_res, "acc_res")
    )


@subroutine
def nearest(value: float) -> int:
    """Round as MATLAB does, ties away from zero, whatever the rounding noise."""
    return int(value + math.copysign(0.5 + 1e-9, value))


@kernel
def to_states(speed: Floats, grid: Grid) -> Ints:
    """N rows of (velocity, acceleration), in grid steps, from N+1 speed samples [km/h]."""
    states = np.empty((speed.size - 1, 2), np.int32)
    for k in range(speed.size - 1):
        states[k, 0] = nearest((speed[k + 1] + speed[k]) / 2 / grid.vel_res)
        states[k, 1] = nearest((speed[k + 1] - speed[k]) / KMH / grid.ts / grid.acc_res)
    return states
