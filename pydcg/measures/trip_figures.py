"""The figures that sum up a whole trip for a vehicle, by which trips can be ranked.

Each has the value that `energy` or `loads` gives under its name; `energy` itself is their `wheel`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from pydcg.measures.energy import battery_power, highest_held, wheel_power
from pydcg.measures.loads import (
    DURATIONS,
    EXPONENT,
    TIME_CONSTANT,
    damage,
    heat,
    motor_torque,
    rainflow_cycles,
)
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle


@dataclass(frozen=True)
class TripFigure:
    """One number for each trip. Call it with the trip and a vehicle."""

    unit: str
    meaning: str
    measure: Callable[[Trip, Vehicle], float]

    def __call__(self, trip: Trip, vehicle: Vehicle) -> float:
        return self.measure(trip, vehicle)


def _wheel_energy(trip: Trip, vehicle: Vehicle) -> float:
    return float(np.maximum(wheel_power(trip, vehicle), 0).sum()) * trip.ts / 3600


def _battery_energy(trip: Trip, vehicle: Vehicle) -> float:
    return float(battery_power(trip, vehicle).sum()) * trip.ts / 3600


def _held_power(seconds: float, trip: Trip, vehicle: Vehicle) -> float:
    return highest_held(wheel_power(trip, vehicle), trip.ts, [seconds])[0]


def _heat(trip: Trip, vehicle: Vehicle) -> float:
    return float(heat(motor_torque(trip, vehicle), trip.ts).max())


def _damage(trip: Trip, vehicle: Vehicle) -> float:
    return damage(rainflow_cycles(motor_torque(trip, vehicle)))


TRIP_FIGURES = {
    "energy": TripFigure("kWh", "A trip's energy at the wheels", _wheel_energy),
    "battery": TripFigure("kWh", "A trip's energy from the battery", _battery_energy),
    **{
        f"power_{seconds}s": TripFigure(
            "kW", f"A trip's highest mean power over {seconds} s", partial(_held_power, seconds)
        )
        for seconds in DURATIONS
    },
    "heat": TripFigure(
        "(Nm)²", f"A trip's highest squared torque through a lag of {TIME_CONSTANT:g} s", _heat
    ),
    "damage": TripFigure(
        f"(Nm)^{EXPONENT:g}", f"A trip's fatigue damage with the exponent {EXPONENT:g}", _damage
    ),
}
