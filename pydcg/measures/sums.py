"""Sums over states, and how each variable follows from them or from a quantile.

`FORMULAS` and `QUANTILES` serve both to measure a trip and to set a sampler's targets.
"""

from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import kernel, subroutine
from pydcg.measures.states import KMH, Grid
from pydcg.trips.vehicle import Vehicle

SUM_COUNT = 15
(
    STATES,
    MOVING,
    RESTING,
    VELOCITY,
    VELOCITY_SQUARED,
    SPEEDING_UP,
    SLOWING,
    ACCELERATION,
    ACCELERATION_UP,
    ACCELERATION_DOWN,
    ACCELERATION_SQUARED,
    CRUISING,
    POWER,
    TRACTION,
    STOPS,  # the only sum over pairs of states
) = range(SUM_COUNT)
NONE = -1


class Formula(NamedTuple):
    """How a variable follows from the sums.

    It is the sum `part`. With `whole`, it is the ratio of the two sums. With `squares`, it is the
    standard deviation that the two give. The result is multiplied by `factor` · ts^`power`.
    """

    part: int
    whole: int = NONE
    squares: int = NONE
    factor: float = 1.0
    power: int = 0


FORMULAS = {
    "meanPosVelocity": Formula(VELOCITY, MOVING),
    "meanVelocity": Formula(VELOCITY, STATES),
    "velocitySTD": Formula(VELOCITY, squares=VELOCITY_SQUARED),
    "meanPosAcceleration": Formula(ACCELERATION_UP, SPEEDING_UP),
    "meanNegAcceleration": Formula(ACCELERATION_DOWN, SLOWING),
    "posAccelerationTime": Formula(SPEEDING_UP, power=1),
    "negAccelerationTime": Formula(SLOWING, power=1),
    "accelerationSTD": Formula(ACCELERATION, squares=ACCELERATION_SQUARED),
    "percentPosAcceleration": Formula(SPEEDING_UP, STATES),
    "percentNegAcceleration": Formula(SLOWING, STATES),
    "drivingDistance": Formula(VELOCITY, factor=1 / 3600, power=1),
    "drivingTime": Formula(STATES, power=1),
    "idleTime": Formula(RESTING, power=1),
    "percentIdleTime": Formula(RESTING, STATES),
    "cruiseTime": Formula(CRUISING, power=1),
    "percentCruiseTime": Formula(CRUISING, STATES),
    "nrOfStops": Formula(STOPS),
    "nrOfStopsPerKm": Formula(STOPS, VELOCITY, factor=3600, power=-1),
    "meanSpecificPower": Formula(POWER, STATES),
    "MTF": Formula(TRACTION, VELOCITY, factor=1 / 3600),  # N to kWh/km
}

QUANTILES = {
    "maxVelocity": (VELOCITY, 1.0),
    "maxVelocity95": (VELOCITY, 0.95),
    "maxAcceleration95": (ACCELERATION, 0.95),
    "minAcceleration95": (ACCELERATION, 0.05),
    "maxAcceleration": (ACCELERATION, 1.0),
    "minAcceleration": (ACCELERATION, 0.0),
    "maxSpecificPower": (POWER, 1.0),
    "minSpecificPower": (POWER, 0.0),
}
"""The other variables: the quantity, and the share of states at or under the value."""


class RoadLoad(NamedTuple):
    """A vehicle's coefficients, in a form that kernels can take."""

    drag_factor: float  # [N/(m/s)²]
    rolling_force: float  # [N]
    mass: float  # with the rotating mass [kg]
    linear_factor: float  # [N/(m/s)]


def road_load(vehicle: Vehicle) -> RoadLoad:
    """The vehicle's coefficients."""
    return RoadLoad(
        vehicle.drag_factor, vehicle.rolling_force, vehicle.inertial_mass, vehicle.linear_factor
    )


@subroutine
def wheel_force(velocity: float, acceleration: float, load: RoadLoad) -> float:
    """The force at the wheels on a level road [N], at [km/h] and [m/s²]."""
    mps = velocity / KMH
    resistance = load.drag_factor * mps * mps + load.linear_factor * mps + load.rolling_force
    return resistance + load.mass * acceleration


@subroutine
def add_state(sums: Floats, velocity: float, acceleration: float, load: RoadLoad) -> float:
    """Add one state ([km/h], [m/s²]) to the sums, and return its specific power [W/kg]."""
    mps = velocity / KMH
    power = 2 * mps * acceleration
    sums[STATES] += 1
    sums[MOVING] += velocity > 0
    sums[RESTING] += velocity == 0
    sums[VELOCITY] += velocity
    sums[VELOCITY_SQUARED] += velocity * velocity
    sums[SPEEDING_UP] += acceleration > 0
    sums[SLOWING] += acceleration < 0
    sums[ACCELERATION] += acceleration
    sums[ACCELERATION_UP] += max(acceleration, 0.0)
    sums[ACCELERATION_DOWN] += min(acceleration, 0.0)
    sums[ACCELERATION_SQUARED] += acceleration * acceleration
    sums[CRUISING] += (mps > 5 + 1e-9) & (abs(acceleration) < 0.1 - 1e-9)
    sums[POWER] += power
    sums[TRACTION] += max(wheel_force(velocity, acceleration, load), 0.0) * velocity
    return power


@kernel
def sums_by_state(states: Ints, grid: Grid, load: RoadLoad) -> Floats:
    """What one visit to each state adds to the sums."""
    sums = np.zeros((len(states), SUM_COUNT))
    for k in range(len(states)):
        add_state(sums[k], states[k, 0] * grid.vel_res, states[k, 1] * grid.acc_res, load)
    return sums
