"""Whether a cycle does anything that the trips never did, or that a vehicle cannot."""

from pydcg._core.errors import InputError
from pydcg.measures.energy import intervals, spare_force, wheel_forces
from pydcg.measures.extremes import EXTREMES, extremes
from pydcg.measures.rules import Checklist, rule
from pydcg.measures.states import to_states
from pydcg.model.tpm import TPM
from pydcg.trips.resampling import resample
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle


def check_realism(trace: Trip, tpm: TPM, vehicle: Vehicle) -> Checklist:
    """Stops, jerk and launches against the trips' extremes, and any limits of the vehicle."""
    if tpm.extremes is None:
        raise InputError(f"The TPM {tpm.name!r} lacks its trips' extremes; fit it with pydcg.")
    own = extremes(to_states(resample(trace, tpm.ts).speed, tpm.grid), tpm.grid)
    rules = [rule(name, own[k], high=tpm.extremes[k]) for k, name in enumerate(EXTREMES)]
    if vehicle.max_power is not None or vehicle.grip is not None:
        velocity, acceleration, grade = intervals(trace)
        force = wheel_forces(vehicle, velocity, acceleration, grade).total
        spare = round(float(spare_force(vehicle, velocity, force).min()), 3)
        rules.append(rule("Least spare force within power and grip [N]", spare, 0))
    if vehicle.max_speed is not None:
        top_speed = round(float(trace.speed.max()), 3)
        rules.append(rule("Top speed [km/h]", top_speed, high=vehicle.max_speed))
    return Checklist.of(trace.name, rules)
