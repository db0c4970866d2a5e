"""The compared quantities of speed traces, and the parts that a TPM's share with them."""

from collections.abc import Iterable, Sequence

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg.assessment.fidelity import quantities as rows
from pydcg.assessment.fidelity.quantities import Figures
from pydcg.assessment.uncertainty import percentile
from pydcg.measures.cloud import Cloud
from pydcg.measures.energy import drawn_power, held_power, midpoints, wheel_power
from pydcg.measures.loads import damage, heat, motor_torque, rainflow_cycles
from pydcg.model.pooled_driving import PooledDriving
from pydcg.trips.trip import Trip

_SHORTEST_FRAGMENT = 120.0  # [s]; a briefer piece that was cut off in motion is no trip


def figures(traces: Sequence[Trip]) -> Figures:
    """Every quantity, of traces at one sample time that each count with their own vehicle."""
    found, ts = Figures(len(traces)), traces[0].ts
    km = np.array([trace.distance for trace in traces])
    if not (total_km := float(km.sum())):
        raise InputError("The speed is always zero, so there is no driving to compare.")
    powers = [wheel_power(trace, trace.vehicle) for trace in traces]
    torques = [motor_torque(trace, trace.vehicle) for trace in traces]

    def kilowatt_hours(each: Iterable[Floats]) -> Floats:
        return np.array([power.sum() * ts / 3600 for power in each])

    driving = kilowatt_hours(np.maximum(power, 0) for power in powers)
    braking = kilowatt_hours(np.maximum(-power, 0) for power in powers)
    battery = kilowatt_hours(
        drawn_power(trace.vehicle, midpoints(trace.speed), power)
        for trace, power in zip(traces, powers, strict=True)
    )
    found.values |= per_km(driving.sum(), braking.sum(), battery.sum(), total_km)

    is_trip = np.array([not t.open_ended or t.duration >= _SHORTEST_FRAGMENT for t in traces])
    is_trip |= not is_trip.any()
    found.trips = int(is_trip.sum())
    found.values |= of_trips(km[is_trip], driving[is_trip])

    add_held_power(found, powers, ts, rows.HELD)
    found.values[rows.HEAT] = high([heat(torque, ts) for torque in torques])
    found.values[rows.DAMAGE] = sum(damage(rainflow_cycles(one)) for one in torques) / total_km
    found.values |= by_speed(Cloud.of((trace.speed, ts) for trace in traces))
    add_stops(found, PooledDriving.of(traces).stops, total_km)
    return found


def per_km(driving: float, braking: float, battery: float, km: float) -> dict[str, float]:
    """From energies [kWh] over a distance."""
    energies = zip(rows.PER_KM, (driving, braking, battery), strict=True)
    return {name: float(1000 * kwh / max(km, 1e-9)) for name, kwh in energies}


def of_trips(km: Floats, kwh: Floats | None) -> dict[str, float]:
    """From each trip's length and, where it is known, its energy at the wheels."""
    return {
        name: percentile(values, at)
        for names, values in ((rows.TRIP_LENGTH, km), (rows.TRIP_ENERGY, kwh))
        if values is not None
        for at, name in names.items()
    }


def high(series: Sequence[Floats]) -> float:
    """The high percentile of the time in all the series."""
    return float(np.percentile(np.concatenate(series), rows.HIGH))


def add_held_power(
    found: Figures, powers: Sequence[Floats], ts: float, durations: Iterable[int]
) -> None:
    """From each trip's power [kW] at the sample time `ts` [s]."""
    for seconds in durations:
        held = [held_power(power, ts, seconds) for power in powers]
        if seconds < ts - 1e-9:
            found.note(f"The samples are {ts:g} s apart", rows.POWER[seconds])
        elif any(one.size for one in held):
            found.values[rows.POWER[seconds]] = high(held)
        else:
            found.note(f"No trip or cycle lasts {seconds} s", rows.POWER[seconds])


def by_speed(cloud: Cloud) -> dict[str, float]:
    """The share of the distance in each class of speed."""
    km = np.histogram(cloud.velocity + 1e-9, rows.SPEED_CLASSES, weights=cloud.kilometres)[0]
    return dict(zip(rows.BY_SPEED, (100 * km / max(km.sum(), 1e-9)).tolist(), strict=True))


def add_stops(found: Figures, counts: Floats, km: float) -> None:
    """From the number of stops of each whole length [s]."""
    found.values[rows.STOPS] = float(counts.sum() / max(km, 1e-9))
    for at, name in rows.STOP_LENGTH.items():
        if counts.any():
            found.values[name] = float(np.searchsorted(counts.cumsum(), counts.sum() * at / 100))
        else:
            found.note("There is no stop on the way", name)
