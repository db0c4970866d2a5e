"""The energy, power and fuel that driving demands of a vehicle."""

import math
from dataclasses import dataclass

from pydcg.assessment.driving import Driving
from pydcg.assessment.per_trip import PerTrip, columns_of
from pydcg.measures.energy import energy_parts, power_demand
from pydcg.measures.fuel import FuelModel
from pydcg.trips.trip import Trip

ENERGY_HEADERS = ("Quantity", "Unit", "Mean", "Standard deviation", "Per 100 km")
_UNITS = {"distance": "km", "fuel": "l", "co2": "kg"}  # Powers are in kW, and all else in kWh.


@dataclass(frozen=True, eq=False, repr=False)
class Energy(PerTrip):
    """What trips or cycles demand of a vehicle.

    `mean`, `std`, `percentile(95)` and `interval(95)` each give a dict by quantity, and
    `vehicle_name` says whose figures they are.

    Attributes:
        each: For each quantity, an array with every trip's value.
        units: For each quantity, its unit.
        names: Each trip's name.
        vehicles: The vehicle that each trip's values are for.
        sample: The measured driving behind the trips; `basis` says it in words.
        percentiles: Those that tables show.
    """

    def table(self) -> list[tuple[object, ...]]:
        """Rows under `ENERGY_HEADERS`."""
        means, deviations = self.mean, self.std
        per_100_km = 100 / max(means["distance"], 1e-9)
        rows: list[tuple[object, ...]] = []
        for name, unit in self.units.items():
            by_distance = math.nan if unit == "kW" else means[name] * per_100_km
            rows.append((name, unit, means[name], deviations[name], by_distance))
        return rows


def energy_of(driving: Driving, model: FuelModel, percentiles: tuple[float, ...]) -> Energy:
    """Wheel energy, battery use, fuel, CO₂ and power of each trace."""
    each = columns_of([_demand(trip, model) for trip in driving.trips])
    units = {name: "kW" if "power" in name else _UNITS.get(name, "kWh") for name in each}
    vehicles = [trip.vehicle for trip in driving.trips]
    return Energy(each, units, driving.names, vehicles, driving.sample, percentiles)


def _demand(trip: Trip, model: FuelModel) -> dict[str, float]:
    litres = float(model.rate(trip, trip.vehicle).sum()) * trip.ts / 3600
    return {
        "distance": trip.distance,
        **energy_parts(trip, trip.vehicle),
        "fuel": litres,
        "co2": litres * model.co2,
        **power_demand(trip, trip.vehicle),
    }
