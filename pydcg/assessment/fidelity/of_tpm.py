"""The compared quantities of a TPM's trips, as far as it keeps them. The road is level."""

from collections.abc import Sequence

import numpy as np

from pydcg.assessment.comparison import cloud_beside
from pydcg.assessment.fidelity import quantities as rows
from pydcg.assessment.fidelity.of_traces import add_stops, by_speed, of_trips, per_km
from pydcg.assessment.fidelity.quantities import Figures
from pydcg.cycles.purposes.trip_choice import followable
from pydcg.measures.cloud import Cloud
from pydcg.measures.energy import drawn_power, wheel_forces
from pydcg.measures.states import KMH
from pydcg.measures.sums import road_load
from pydcg.measures.variables import INDEX
from pydcg.model.tpm import TPM
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle

NO_TRACES = "A TPM keeps no speed traces; give the logs"
_TOO_OLD = "This TPM does not keep it; fit it again"


def vehicles(tpm: TPM) -> list[Vehicle]:
    """The vehicles that drove the trips."""
    return [tpm.vehicle]


def figures(tpm: TPM, vehicle: Vehicle | None) -> Figures:
    """The quantities that the TPM allows, and why it does not allow the others."""
    vehicle = vehicle or tpm.vehicle
    km, mtf = tpm.driving[:, INDEX["drivingDistance"]], tpm.driving[:, INDEX["MTF"]]
    found = Figures(km.size, _of_cloud(tpm.cloud, vehicle))
    knows_energy = road_load(vehicle) == road_load(tpm.vehicle) and not np.isnan(mtf).any()
    trips = followable(tpm)
    found.values |= of_trips(km[trips], (km * mtf)[trips] if knows_energy else None)
    found.trips = trips.size
    if not knows_energy:
        found.note(NO_TRACES, *rows.TRIP_ENERGY.values())
    found.note(NO_TRACES, *rows.POWER.values(), rows.HEAT, rows.DAMAGE)
    if tpm.traces is None:
        found.note(_TOO_OLD, rows.STOPS, *rows.STOP_LENGTH.values())
    else:
        add_stops(found, tpm.traces.stops, km.sum())
    return found


def measured_alike(traces: Sequence[Trip], tpm: TPM, vehicle: Vehicle) -> dict[str, float]:
    """What comes from a TPM's cloud, for traces that are rounded as its trips were."""
    return _of_cloud(cloud_beside(traces, tpm), vehicle)


def _of_cloud(cloud: Cloud, vehicle: Vehicle) -> dict[str, float]:
    force = wheel_forces(vehicle, cloud.velocity, cloud.acceleration).total
    power = force * cloud.velocity / KMH / 1000
    parts = np.maximum(power, 0), np.maximum(-power, 0), drawn_power(vehicle, cloud.velocity, power)
    driving, braking, battery = (float((kw * cloud.seconds).sum()) / 3600 for kw in parts)
    return per_km(driving, braking, battery, cloud.kilometres.sum()) | by_speed(cloud)
