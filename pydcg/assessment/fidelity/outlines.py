"""Any vehicle's energy and squared torque in each stretch of a TPM's outlines."""

from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.measures.cloud import Cloud
from pydcg.measures.energy import drawn_power, wheel_forces
from pydcg.measures.outline import Outline, effort_rates
from pydcg.measures.states import KMH
from pydcg.model.tpm import TPM
from pydcg.trips.vehicle import Vehicle


class Work(NamedTuple):
    """A vehicle's work in each of some stretches, or in one second at each of some points.

    Attributes:
        driving, braking: At the wheels [kJ].
        battery: Drawn from the battery [kJ].
        squared_torque: The integral of the motor's squared torque [(Nm)²·s].
    """

    driving: Floats
    braking: Floats
    battery: Floats
    squared_torque: Floats


def work_at(cloud: Cloud, vehicle: Vehicle) -> Work:
    """The work of one second at each of a cloud's points, on a level road."""
    force = wheel_forces(vehicle, cloud.velocity, cloud.acceleration).total * (cloud.velocity > 0)
    power = force * cloud.velocity / KMH / 1000
    torque = force * vehicle.wheel_radius / vehicle.final_drive_ratio
    battery = drawn_power(vehicle, cloud.velocity, power)
    return Work(np.maximum(power, 0), np.maximum(-power, 0), battery, torque**2)


def work_by_stretch(tpm: TPM, vehicle: Vehicle | None) -> Work | None:
    """Each stretch's work for this vehicle, or else its trip's own. None if outlines lack sums.

    An outline holds sums for a few fixed vehicles. Another vehicle's work is close to a weighted
    sum of those, and the weights are fitted on the time that the trips spent at each point.
    """
    table, cloud = tpm.trips, tpm.cloud
    outlines = table.outlines
    if np.isnan(outlines["efforts"]).any():
        return None
    # Without the gain in kinetic energy, the sums could not tell inertia from drag.
    gains = np.diff((outlines["end_speed"].astype(float) / KMH) ** 2 / 2, prepend=0)
    gains[table.first_stretches] = 0
    sums = np.column_stack([outlines["efforts"], outlines["seconds"], gains])
    velocity, acceleration, seconds = cloud
    rates = [*effort_rates(velocity, acceleration), velocity > 0, velocity / KMH * acceleration]
    weight = np.sqrt(seconds * (velocity > 0))
    fitting = np.linalg.pinv(np.column_stack(rates) * weight[:, None]) * weight

    work = np.empty((len(outlines), len(Work._fields)))
    drivers = np.repeat(table.rows["vehicle"] * (vehicle is None), table.rows["stretches"])
    for number, driver in enumerate([vehicle] if vehicle else table.vehicles):
        own = drivers == number
        work[own] = sums[own] @ (fitting @ np.column_stack(work_at(cloud, driver)))
        work[own, Work._fields.index("battery")] += driver.auxiliary_power * outlines["wait"][own]
    driving, braking, battery, squared_torque = work.T
    return Work(driving.clip(0), braking.clip(0), battery, squared_torque.clip(0))


def each_second(outline: Outline, sums: Floats) -> Floats:
    """Each stretch's sum, spread evenly over its seconds, with zeros for the waits."""
    ends = np.cumsum(np.column_stack([outline["seconds"], outline["wait"]]), dtype=float)
    totals = np.interp(np.arange(ends[-1] + 0.5), ends, np.repeat(np.cumsum(sums), 2))
    return np.asarray(np.diff(totals))
