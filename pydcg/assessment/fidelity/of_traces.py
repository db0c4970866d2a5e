"""The compared quantities of speed traces. `of_tpm` uses some of these functions too."""

from collections.abc import Iterable, Sequence

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg.assessment.fidelity import quantities
from pydcg.assessment.fidelity.quantities import SideValues
from pydcg.assessment.uncertainty import percentile
from pydcg.measures.cloud import Cloud
from pydcg.measures.energy import drawn_power, held_power, kilowatt_hours, midpoints, wheel_power
from pydcg.measures.loads import damage, heat, motor_torque, rainflow_cycles
from pydcg.model.pooled_driving import PooledDriving
from pydcg.trips.rules import SHORTEST_OPEN_TRIP
from pydcg.trips.trip import Trip


def values_of(traces: Sequence[Trip]) -> SideValues:
    """Every quantity, of traces at one sample time that each count with their own vehicle."""
    found, ts = SideValues(len(traces)), traces[0].ts
    km = np.array([trace.distance for trace in traces])
    if not (total_km := float(km.sum())):
        raise InputError("The speed is always zero, so there is no driving to compare.")
    powers = [wheel_power(trace, trace.vehicle) for trace in traces]
    torques = [motor_torque(trace, trace.vehicle) for trace in traces]

    driving = np.array([kilowatt_hours(np.maximum(power, 0), ts) for power in powers])
    braking = sum(kilowatt_hours(np.maximum(-power, 0), ts) for power in powers)
    battery = sum(
        kilowatt_hours(drawn_power(trace.vehicle, midpoints(trace.speed), power), ts)
        for trace, power in zip(traces, powers, strict=True)
    )
    found.values |= per_km(driving.sum(), braking, battery, total_km)

    is_trip = np.array([not t.open_ended or t.duration >= SHORTEST_OPEN_TRIP for t in traces])
    is_trip |= not is_trip.any()  # Where there are only fragments, they all count.
    found.trips = int(is_trip.sum())
    found.values |= of_trips(km[is_trip], driving[is_trip])

    add_held_power(found, powers, ts, quantities.HELD)
    found.values[quantities.HEAT] = high_percentile([heat(torque, ts) for torque in torques])
    found.values[quantities.DAMAGE] = (
        sum(damage(rainflow_cycles(one)) for one in torques) / total_km
    )
    found.values |= by_speed(Cloud.of((trace.speed, ts) for trace in traces))
    add_stops(found, PooledDriving.of(traces).stops, total_km)
    return found


def per_km(driving: float, braking: float, battery: float, km: float) -> dict[str, float]:
    """The rows of energy per km, from energies [kWh] and their distance."""
    energies = zip(quantities.PER_KM, (driving, braking, battery), strict=True)
    return {name: float(1000 * kwh / max(km, 1e-9)) for name, kwh in energies}


def of_trips(km: Floats, kwh: Floats | None) -> dict[str, float]:
    """The rows of trip percentiles, from each trip's length and any known energy at the wheels."""
    return {
        name: percentile(values, at)
        for names, values in ((quantities.TRIP_LENGTH, km), (quantities.TRIP_ENERGY, kwh))
        if values is not None
        for at, name in names.items()
    }


def high_percentile(series: Sequence[Floats]) -> float:
    """The high percentile of the time in all the series."""
    return float(np.percentile(np.concatenate(series), quantities.HIGH_PERCENTILE))


def add_held_power(
    found: SideValues, powers: Sequence[Floats], ts: float, durations: Iterable[int]
) -> None:
    """Add the rows of held power, from each trip's power [kW] at the sample time `ts` [s]."""
    for seconds in durations:
        held = [held_power(power, ts, seconds) for power in powers]
        if seconds < ts - 1e-9:
            found.note(f"The samples are {ts:g} s apart", quantities.POWER[seconds])
        elif any(one.size for one in held):
            found.values[quantities.POWER[seconds]] = high_percentile(held)
        else:
            found.note(f"No trip or cycle lasts {seconds} s", quantities.POWER[seconds])


def by_speed(cloud: Cloud) -> dict[str, float]:
    """The share of the distance in each class of speed."""
    km = np.histogram(cloud.velocity + 1e-9, quantities.SPEED_CLASSES, weights=cloud.kilometres)[0]
    return dict(zip(quantities.BY_SPEED, (100 * km / max(km.sum(), 1e-9)).tolist(), strict=True))


def add_stops(found: SideValues, counts: Floats, km: float) -> None:
    """Add the rows of stops, from the number of stops that lasted 0, 1, 2 and more seconds."""
    found.values[quantities.STOPS] = float(counts.sum() / max(km, 1e-9))
    for at, name in quantities.STOP_LENGTH.items():
        if counts.any():
            found.values[name] = float(np.searchsorted(counts.cumsum(), counts.sum() * at / 100))
        else:
            found.note("There is no stop on the way", name)
