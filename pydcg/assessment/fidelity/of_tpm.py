"""The compared quantities of a TPM's trips, as far as it keeps them. The road is level."""

from collections.abc import Sequence

import numpy as np

from pydcg.assessment.comparison import cloud_beside
from pydcg.assessment.fidelity import quantities
from pydcg.assessment.fidelity.of_traces import (
    add_held_power,
    add_stops,
    by_speed,
    high_percentile,
    of_trips,
    per_km,
)
from pydcg.assessment.fidelity.outlines import Work, each_second, work_at, work_by_stretch
from pydcg.assessment.fidelity.quantities import SideValues
from pydcg.cycles.purposes.trip_choice import followable
from pydcg.measures.cloud import Cloud
from pydcg.measures.loads import heat
from pydcg.measures.sums import road_load
from pydcg.measures.variables import INDEX
from pydcg.model.tpm import TPM
from pydcg.model.trip_table import TripTable
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle

NO_TRACES = "A TPM keeps no speed traces; give the logs"
_NOT_KEPT = "This TPM does not keep it; fit it again"
_ESTIMATED = "Estimated from a TPM's outlines"
# Outlines give the power over these durations [s]. Their stretches of a minute would lower that
# over a shorter one by up to a tenth.
_LONG = (300, 900)


def vehicles(tpm: TPM) -> list[Vehicle]:
    """The vehicles that drove the trips."""
    return [tpm.trips.vehicles[number] for number in np.unique(tpm.trips.rows["vehicle"])]


def values_of(tpm: TPM, vehicle: Vehicle | None) -> SideValues:
    """The quantities that the TPM can give, and notes on why it cannot give the others.

    They are for this vehicle, or else for each trip's own.
    """
    table, trips = tpm.trips, followable(tpm)
    km = tpm.driving[:, INDEX["drivingDistance"]]
    found = SideValues(trips.size, by_speed(tpm.cloud))
    work = work_by_stretch(tpm, vehicle)

    if vehicle is not None:
        found.values |= _of_cloud(tpm.cloud, vehicle)
        if tpm.pooled is not None and tpm.ts == 1:
            found.values[quantities.POWER[1]] = _high_power(tpm.cloud, vehicle)
    elif work is not None:
        driving, braking, battery, _ = (float(part.sum()) / 3600 for part in work)
        found.values |= per_km(driving, braking, battery, km.sum())
        found.note(_ESTIMATED, *quantities.PER_KM)

    kwh = table.rows["level_energy"]
    is_own = vehicle is None or {*map(road_load, vehicles(tpm))} == {road_load(vehicle)}
    if is_own and not np.isnan(kwh).any():
        found.values |= of_trips(km[trips], kwh[trips])
    elif work is not None:
        found.values |= of_trips(km[trips], table.summed(work.driving)[trips] / 3600)
        found.note(_ESTIMATED, *quantities.TRIP_ENERGY.values())
        # The shortest trips may only crawl, and the estimate does not hold at such speeds.
        del found.values[quantities.TRIP_ENERGY[5]]
        found.note(NO_TRACES, quantities.TRIP_ENERGY[5])
    else:
        found.values |= of_trips(km[trips], None)

    if work is not None and table.rows["stretches"].min() > 1:
        _add_long_loads(found, table, work)
    if tpm.pooled is not None:
        add_stops(found, tpm.pooled.stops, km.sum())

    need_traces = [
        quantities.DAMAGE,
        *(name for s, name in quantities.POWER.items() if s not in _LONG),
    ]
    for name in (quantity.name for quantity in quantities.QUANTITIES):
        if name not in found.values:
            found.notes.setdefault(name, NO_TRACES if name in need_traces else _NOT_KEPT)
    return found


def measured_alike(traces: Sequence[Trip], tpm: TPM, vehicle: Vehicle) -> dict[str, float]:
    """The rows that a TPM takes from its cloud, measured on traces in the same way."""
    cloud = cloud_beside(traces, tpm)
    return _of_cloud(cloud, vehicle) | by_speed(cloud)


def _of_cloud(cloud: Cloud, vehicle: Vehicle) -> dict[str, float]:
    driving, braking, battery, _ = (part @ cloud.seconds / 3600 for part in work_at(cloud, vehicle))
    return per_km(float(driving), float(braking), float(battery), cloud.kilometres.sum())


def _high_power(cloud: Cloud, vehicle: Vehicle) -> float:
    power = work_at(cloud, vehicle).driving
    return float(
        np.percentile(
            power, quantities.HIGH_PERCENTILE, weights=cloud.seconds, method="inverted_cdf"
        )
    )


def _add_long_loads(found: SideValues, table: TripTable, work: Work) -> None:
    outlines = np.split(table.outlines, table.first_stretches[1:])
    powers, squares = (
        list(map(each_second, outlines, np.split(sums, table.first_stretches[1:])))
        for sums in (work.driving, work.squared_torque)
    )
    found.note(_ESTIMATED, quantities.HEAT, *(quantities.POWER[seconds] for seconds in _LONG))
    add_held_power(found, powers, 1.0, _LONG)
    found.values[quantities.HEAT] = high_percentile(
        [heat(np.sqrt(one.clip(0)), 1.0) for one in squares]
    )
