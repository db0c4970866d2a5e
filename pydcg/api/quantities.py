"""What the quantities and the vehicle's fields mean, for a front end that explains them."""

from typing import Any

from pydcg._core.arrays import Floats
from pydcg.api.assessing import characteristics
from pydcg.assessment.demand import Energy
from pydcg.assessment.driving import name_of as name_of_vehicles
from pydcg.assessment.fidelity import Fidelity
from pydcg.assessment.loads import Loads
from pydcg.assessment.per_trip import in_words as interval_in_words
from pydcg.assessment.uncertainty import CONFIDENCE
from pydcg.cycles.cycle import Cycle
from pydcg.cycles.purposes.trip_choice import followable
from pydcg.io.logs.recordings import as_recording
from pydcg.measures.energy import intervals
from pydcg.measures.fuel import FuelModel
from pydcg.measures.trip_figures import TRIP_FIGURES
from pydcg.measures.variables import VARIABLES
from pydcg.model.tpm import TPM
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import REPLACED_BY_ROAD_LOAD, Vehicle

__all__ = [
    "CONFIDENCE",
    "MEANINGS",
    "UNITS",
    "Energy",
    "Fidelity",
    "FuelModel",
    "Loads",
    "acceleration_of",
    "changed_vehicle",
    "fleet_size",
    "interval_in_words",
    "name_of_vehicles",
    "value_of",
]

_QUANTITIES = [*((name, one.unit, one.meaning) for name, one in TRIP_FIGURES.items()), *VARIABLES]
MEANINGS = {name: meaning for name, _, meaning in _QUANTITIES}
"""Of all that a percentile or a band can be about: a trip's figures, and then the variables."""
UNITS = {name: unit for name, unit, _ in _QUANTITIES}


def value_of(name: str, driving: Cycle | Trip, vehicle: Vehicle, tpm: TPM) -> float:
    """One of the quantities in `MEANINGS`. A variable is measured on the TPM's grid."""
    trip = as_recording(driving) if isinstance(driving, Cycle) else driving
    if name in TRIP_FIGURES:
        return TRIP_FIGURES[name](trip, vehicle)
    return characteristics(trip.speed, trip.ts, tpm.vel_res, tpm.acc_res, vehicle)[name]


def acceleration_of(cycle: Cycle) -> Floats:
    """The acceleration over each interval of the speed trace [m/s²]."""
    return intervals(as_recording(cycle))[1]


def fleet_size(tpm: TPM) -> int:
    """The number of fleet cycles that follow each of the TPM's trips once."""
    return len(followable(tpm))


def changed_vehicle(vehicle: Vehicle, changes: dict[str, Any]) -> dict[str, Any]:
    """A vehicle's fields after changes. Coast-down terms and coefficients replace each other."""
    replaced = set(REPLACED_BY_ROAD_LOAD) if "road_load" in changes else set()
    if changes.keys() & REPLACED_BY_ROAD_LOAD:
        replaced.add("road_load")
    kept = {name: value for name, value in vehicle.changed().items() if name not in replaced}
    return kept | changes
