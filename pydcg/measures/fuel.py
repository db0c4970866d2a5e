"""Fuel use from wheel power, by a model that logged fuel rates can calibrate."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError, warn
from pydcg.measures.energy import intervals, midpoints, wheel_power
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle

PETROL_DENSITY = 745.0  # [g/l]
AIR_PER_PETROL = 14.7  # stoichiometric, by mass


class FuelModel(NamedTuple):
    """Fuel rate [l/h] as a sum of terms. The defaults describe a mid-size petrol car.

    Attributes:
        idle: At rest [l/h].
        driving: While the wheels drive [l/h].
        per_speed: The same, for each km/h [l/km].
        per_power: For each kW at the wheels [l/kWh]: 8.9 kWh/l at a marginal efficiency of 36 %.
        per_acceleration: For each m/s², as low gears cost more [l/h per m/s²].
        coasting: While moving without driving [l/h].
        co2: Emitted for each litre [kg/l].
    """

    idle: float = 0.7
    driving: float = 0.7
    per_speed: float = 0.008
    per_power: float = 0.31
    per_acceleration: float = 0.0
    coasting: float = 0.4
    co2: float = 2.31

    def rate(self, trip: Trip, vehicle: Vehicle) -> Floats:
        """The fuel rate over each interval [l/h]."""
        return np.asarray(np.maximum((_terms(trip, vehicle) * self[:-1]).sum(axis=1), 0))


def as_fuel_model(value: Any) -> FuelModel:
    """A model from itself, from None, or from a mapping with some of its fields."""
    if value is None or isinstance(value, FuelModel):
        return value or FuelModel()
    if not isinstance(value, Mapping):
        raise InputError("fuel_model must be what calibrate_fuel returned.")
    names = {arguments.choice(key, "field", FuelModel._fields): key for key in value}
    return FuelModel(**{name: arguments.number(value[key], name) for name, key in names.items()})


def logged_fuel_rate(trip: Trip) -> Floats | None:
    """The fuel rate over each interval [l/h], as logged, or for petrol from a mass or air flow."""
    per_gram = 3600 / PETROL_DENSITY
    factors = {"fuel_rate": 1.0, "fuel_mass_rate": per_gram, "air_flow": per_gram / AIR_PER_PETROL}
    name = next((name for name in factors if name in trip.signals), None)
    return None if name is None else midpoints(trip.signals[name]) * factors[name]


def is_metered(trip: Trip) -> bool:
    """Whether the trip logged its fuel, and not only its air."""
    return "fuel_rate" in trip.signals or "fuel_mass_rate" in trip.signals


def with_fuel_rates(trips: Sequence[Trip]) -> list[tuple[Trip, Floats]]:
    """The trips that say how much fuel they used, each with its rate [l/h]."""
    rates = [(trip, logged_fuel_rate(trip)) for trip in trips]
    logged = [(trip, rate) for trip, rate in rates if rate is not None and np.isfinite(rate).any()]
    if not logged:
        raise InputError("These trips have no fuel rate or air flow; log one, with its unit.")
    if unlogged := len(trips) - len(logged):
        warn(
            f"{unlogged} of the {len(trips)} trips have no fuel rate or air flow, and are left out."
        )
    if not all(is_metered(trip) for trip, _ in logged):
        warn("Fuel is estimated from air flow, as petrol burnt at λ = 1; a diesel uses less.")
    return logged


def calibrated(trips: Sequence[Trip]) -> FuelModel:
    """The model that fits the logged fuel rates best, each trip with its own vehicle.

    No term is negative.
    """
    from scipy.optimize import nnls

    logged = with_fuel_rates(trips)
    rates = np.hstack([rate for _, rate in logged])
    known = np.isfinite(rates)
    terms = np.vstack([_terms(trip, trip.vehicle) for trip, _ in logged])
    return FuelModel(*nnls(terms[known], rates[known])[0].tolist())


def _terms(trip: Trip, vehicle: Vehicle) -> Floats:
    """For each interval, the values that the coefficients of `FuelModel` multiply."""
    velocity, acceleration, _ = intervals(trip)
    power, gain = np.maximum(wheel_power(trip, vehicle), 0), np.maximum(acceleration, 0)
    rests = velocity < 1
    drives = (power > 0) & ~rests
    return np.column_stack(
        [rests, drives, drives * velocity, power, drives * gain, ~drives & ~rests]
    )
