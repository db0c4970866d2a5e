"""Forces and energy at the wheels, and a battery's use."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.measures.cloud import Cloud
from pydcg.measures.states import KMH
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import GRAVITY, Vehicle

_JOULES_PER_KWH = 3.6e6
_HELD = (10, 60, 300)  # `power_demand` gives the highest mean power over these durations [s].

REFERENCE_VEHICLES = (
    Vehicle(30_000, 0.55, 0.006, 9.5),
    Vehicle(2000, 0.27, 0.009, 2.3),
    Vehicle(400, 0.6, 0.015, 1.0),
)
"""A lorry, a car and a motorcycle.

Inertia dominates the energy of the first, and drag that of the last. Other vehicles lie between.
"""


class Forces(NamedTuple):
    """The parts of the force at the wheels [N]."""

    aerodynamic: Floats
    rolling: Floats
    inertial: Floats
    grade: Floats

    @property
    def total(self) -> Floats:
        """[N]"""
        return self.aerodynamic + self.rolling + self.inertial + self.grade


def wheel_forces(
    vehicle: Vehicle, velocity: Floats, acceleration: Floats, grade: Floats | float = 0.0
) -> Forces:
    """Forces at velocities [km/h], accelerations [m/s²] and grades [rise over run]."""
    level = np.broadcast_to(1 / np.hypot(1, grade), velocity.shape)
    mps = velocity / KMH
    return Forces(
        vehicle.drag_factor * mps**2,
        vehicle.rolling_force * level * (velocity > 0) + vehicle.linear_factor * mps,
        vehicle.inertial_mass * acceleration,
        vehicle.mass * GRAVITY * grade * level,
    )


def tractive_force(vehicle: Vehicle, velocity: Floats, acceleration: Floats) -> Floats:
    """The force at the wheels on a level road where it is positive, and otherwise zero [N]."""
    return np.maximum(wheel_forces(vehicle, velocity, acceleration).total, 0)


def mean_tractive_force(vehicle: Vehicle, cloud: Cloud) -> float:
    """The energy at the wheels per distance, on a level road [N]."""
    force = tractive_force(vehicle, cloud.velocity, cloud.acceleration)
    return float((force * cloud.kilometres).sum() / max(cloud.kilometres.sum(), 1e-12))


def intervals(trip: Trip) -> tuple[Floats, Floats, Floats]:
    """The mean velocity [km/h], acceleration [m/s²] and grade between each two samples."""
    grade = np.zeros(trip.speed.size) if trip.grade is None else trip.grade
    return midpoints(trip.speed), np.diff(trip.speed) / KMH / trip.ts, midpoints(grade)


def midpoints(values: Floats) -> Floats:
    """The mean of each two neighbours."""
    return (values[1:] + values[:-1]) / 2


def wheel_power(trip: Trip, vehicle: Vehicle) -> Floats:
    """The power at the wheels over each interval [kW]; negative when braking."""
    velocity, acceleration, grade = intervals(trip)
    return wheel_forces(vehicle, velocity, acceleration, grade).total * velocity / KMH / 1000


def kilowatt_hours(power: Floats, ts: float) -> float:
    """The energy of a power [kW] that is given for each interval of `ts` seconds."""
    return float(power.sum()) * ts / 3600


def wheel_energy(trip: Trip, vehicle: Vehicle) -> float:
    """The energy that drives the wheels, on the trip's grade [kWh]. Braking gives none back."""
    return kilowatt_hours(np.maximum(wheel_power(trip, vehicle), 0), trip.ts)


def wheel_energy_per_km(trip: Trip, vehicle: Vehicle) -> float:
    """The MTF of a speed trace, with its grade [kWh/km]."""
    return wheel_energy(trip, vehicle) / trip.distance


def wheel_wh_per_km(vehicle: Vehicle, cloud: Cloud) -> float:
    """`mean_tractive_force` in Wh/km."""
    return mean_tractive_force(vehicle, cloud) * 1e6 / _JOULES_PER_KWH


def held_power(power: Floats, ts: float, seconds: float) -> Floats:
    """The mean of the driving power [kW] over each window of so many seconds."""
    return _window_means(_running_total(power), max(seconds / ts, 1))


def highest_held(values: Floats, ts: float, durations: Sequence[float]) -> list[float]:
    """The highest mean of the values' positive part over each duration [s].

    A trip that is shorter than a duration counts as followed by rest.
    """
    totals, highest = _running_total(values), []
    for seconds in durations:
        means = _window_means(totals, steps := max(seconds / ts, 1))
        highest.append(float(means.max() if means.size else totals[-1] / steps))
    return highest


def _running_total(values: Floats) -> Floats:
    return np.append(0, np.cumsum(np.maximum(values, 0)))


def _window_means(totals: Floats, steps: float) -> Floats:
    """The mean over each window of so many intervals that begins or ends at a sample."""
    if math.isclose(steps, whole := round(steps), rel_tol=1e-6):
        return (totals[whole:] - totals[:-whole]) / whole
    # The window holds a part of one interval, as 5 s does where the samples are 2 s apart.
    samples = np.arange(totals.size)
    starts = np.concatenate([samples, samples - steps])
    starts = starts[(starts >= 0) & (starts + steps <= samples[-1])]
    ends, beginnings = (np.interp(places, samples, totals) for places in (starts + steps, starts))
    return np.asarray((ends - beginnings) / steps)


def power_demand(trip: Trip, vehicle: Vehicle) -> dict[str, float]:
    """The wheel power's peak, its highest mean over some durations, and its RMS [kW]."""
    power = wheel_power(trip, vehicle)
    names = (f"power_{seconds}s" for seconds in _HELD)
    held = dict(zip(names, highest_held(power, trip.ts, _HELD), strict=True))
    rms = float(np.sqrt(np.square(power).mean()))
    return {"peak_power": max(float(power.max()), 0.0), **held, "rms_power": rms}


def spare_force(vehicle: Vehicle, velocity: Floats, force: Floats) -> Floats:
    """How far a wheel force [N] lies within the vehicle's power and grip; negative beyond them."""
    grip = np.inf if vehicle.grip is None else vehicle.grip * vehicle.mass * GRAVITY
    power = np.inf if vehicle.max_power is None else 1000 * vehicle.max_power
    return np.asarray(
        np.minimum(grip - np.abs(force), power / np.maximum(velocity / KMH, 1e-9) - force)
    )


def is_drivable(trip: Trip, vehicle: Vehicle) -> bool:
    """Whether the whole trip lies within the vehicle's power, grip and top speed."""
    if vehicle.max_speed is not None and trip.speed.max() > vehicle.max_speed + 1e-6:
        return False
    velocity, acceleration, grade = intervals(trip)
    force = wheel_forces(vehicle, velocity, acceleration, grade).total
    return bool(spare_force(vehicle, velocity, force).min() >= -1e-6)


def recoverable_power(vehicle: Vehicle, velocity: Floats, power: Floats) -> Floats:
    """The part of a braking wheel power [kW] that lies within the limits of recuperation."""
    strongest = vehicle.recuperation_max_force * vehicle.mass * GRAVITY * velocity / KMH / 1000
    limit = vehicle.recuperation_max_power
    limit = (vehicle.max_power or np.inf) if limit is None else limit
    braking = np.clip(-power, 0, np.minimum(strongest, limit))
    return np.asarray(braking * (velocity > vehicle.recuperation_min_speed))


def drawn_power(vehicle: Vehicle, velocity: Floats, power: Floats) -> Floats:
    """What a wheel power [kW] draws from the battery; negative when charging."""
    driving = np.maximum(power, 0) / vehicle.drive_efficiency
    recovered = recoverable_power(vehicle, velocity, power) * vehicle.recuperation_efficiency
    return np.asarray(driving - recovered + vehicle.auxiliary_power)


def battery_power(trip: Trip, vehicle: Vehicle) -> Floats:
    """The power drawn from the battery over each interval [kW]. A parked vehicle draws none."""
    return _unless_parked(
        trip, drawn_power(vehicle, midpoints(trip.speed), wheel_power(trip, vehicle))
    )


def battery_energy(trip: Trip, vehicle: Vehicle) -> float:
    """The energy that a trip draws from the battery, less what it recuperates [kWh]."""
    return kilowatt_hours(battery_power(trip, vehicle), trip.ts)


def _unless_parked(trip: Trip, power: Floats) -> Floats:
    parked = trip.parked
    power[parked[1:] | parked[:-1]] = 0
    return power


def energy_parts(trip: Trip, vehicle: Vehicle) -> dict[str, float]:
    """A trip's energies by name [kWh].

    Each of the `Forces` counts only while it is positive, and `wheel` while their sum is.
    """
    velocity, acceleration, grade = intervals(trip)
    forces = wheel_forces(vehicle, velocity, acceleration, grade)
    metres = velocity / KMH * trip.ts
    power = forces.total * velocity / KMH / 1000
    drawn = _unless_parked(trip, drawn_power(vehicle, velocity, power))

    def work(force: Floats) -> float:
        return float((np.maximum(force, 0) * metres).sum()) / _JOULES_PER_KWH

    return {name: work(force) for name, force in forces._asdict().items()} | {
        "wheel": work(forces.total),
        "braking": work(-forces.total),
        "recoverable": kilowatt_hours(recoverable_power(vehicle, velocity, power), trip.ts),
        "battery": kilowatt_hours(drawn, trip.ts),
    }
