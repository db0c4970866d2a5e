"""The figures that sum up a whole trip for a vehicle, by which trips can be ranked.

The verbs `energy` and `loads` give the same values under the same names. The exception is the
figure `energy`, which they call `wheel`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pydcg.measures.energy import battery_energy, highest_held, wheel_energy, wheel_power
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


def _held_power(seconds: float, trip: Trip, vehicle: Vehicle) -> float:
    return highest_held(wheel_power(trip, vehicle), trip.ts, [seconds])[0]


def _heat(trip: Trip, vehicle: Vehicle) -> float:
    return float(heat(motor_torque(trip, vehicle), trip.ts).max())


def _damage(trip: Trip, vehicle: Vehicle) -> float:
    return damage(rainflow_cycles(motor_torque(trip, vehicle)))


TRIP_FIGURES = {
    "energy": TripFigure("kWh", "A trip's energy at the wheels", wheel_energy),
    "battery": TripFigure("kWh", "A trip's energy from the battery", battery_energy),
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
