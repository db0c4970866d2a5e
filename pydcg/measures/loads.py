"""What a trip asks of a motor: torque, speed, heat and fatigue."""

import math

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.compiled import kernel
from pydcg.measures.energy import intervals, recoverable_power, wheel_forces
from pydcg.measures.states import KMH
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle

DURATIONS = (1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800)  # Loads are averaged over these [s].
TIME_CONSTANT = 300.0  # The default thermal time constant of a winding [s].
EXPONENT = 5.0  # The default slope of the S-N curve, which is that of a steel shaft.


def motor_speed(velocity: Floats, vehicle: Vehicle) -> Floats:
    """The motor's speed [1/min] at velocities [km/h]."""
    turns_per_metre = vehicle.final_drive_ratio / (2 * math.pi * vehicle.wheel_radius)
    return velocity / KMH * 60 * turns_per_metre


def motor_torque(trip: Trip, vehicle: Vehicle, friction_brakes: bool = False) -> Floats:
    """The motor's torque over each interval [Nm], through a gear without losses.

    It is negative when braking. With `friction_brakes`, those take what recuperation cannot.
    At rest the brakes hold the vehicle, so a hill asks nothing of the motor.
    """
    velocity, acceleration, grade = intervals(trip)
    force = wheel_forces(vehicle, velocity, acceleration, grade).total * (velocity > 0)
    if friction_brakes:
        kilowatts_per_newton = np.maximum(velocity / KMH / 1000, 1e-12)
        recovered = recoverable_power(vehicle, velocity, force * kilowatts_per_newton)
        recuperates = vehicle.recuperation_efficiency > 0
        force = np.maximum(force, 0) - recuperates * recovered / kilowatts_per_newton
    return np.asarray(force * vehicle.wheel_radius / vehicle.final_drive_ratio)


def heat(torque: Floats, ts: float, time_constant: float = TIME_CONSTANT) -> Floats:
    """The squared torque through a first-order lag, from cold [(Nm)²].

    A winding's rise in temperature is proportional to it.
    """
    return _lagged(np.square(torque), -math.expm1(-ts / time_constant))


@kernel
def _lagged(values: Floats, gain: float) -> Floats:
    # SciPy's lfilter does the same, but importing it takes over a second.
    result, level = np.empty(values.size), 0.0
    for k in range(values.size):
        level += gain * (values[k] - level)
        result[k] = level
    return result


def rainflow_cycles(torque: Floats) -> Floats:
    """A row of range, mean and count for each load cycle, by ASTM E1049. A half cycle is 0.5."""
    import rainflow

    # The library walks through the samples in Python, so it gets the turning points only.
    steps = torque[np.append(True, np.diff(torque) != 0)]
    rises = np.diff(steps) > 0
    is_turning = np.ones(steps.size, bool)
    is_turning[1:-1] = rises[1:] != rises[:-1]
    counted = [cycle[:3] for cycle in rainflow.extract_cycles(steps[is_turning].tolist())]
    return np.array(counted, float).reshape(-1, 3)


def damage(load_cycles: Floats, exponent: float = EXPONENT) -> float:
    """Miner's sum over rainflow cycles: each count times its range to the power of `exponent`."""
    ranges, _, counts = load_cycles.T
    return float((counts * ranges**exponent).sum())
