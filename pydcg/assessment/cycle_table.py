"""The table of a paper on a local cycle: the trips, the cycle, and the standard cycles."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydcg._core.markup import html_table
from pydcg.assessment.comparison import cloud_beside, measured
from pydcg.assessment.fidelity import relative_error
from pydcg.assessment.fidelity.quantities import WHEEL_ENERGY
from pydcg.cycles.space import space_of
from pydcg.measures import safd
from pydcg.measures.energy import wheel_wh_per_km
from pydcg.measures.variables import LENGTH_FREE, NAMES, RATE_OF, THESIS_NAMES, UNITS
from pydcg.model.tpm import TPM
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle


class CycleTable(NamedTuple):
    """A cycle beside the trips and the standard cycles.

    Attributes:
        headers: The columns' names.
        rows: A quantity with its unit, and then numbers. An empty cell is NaN.
    """

    headers: tuple[str, ...]
    rows: list[tuple[object, ...]]

    def _repr_html_(self) -> str:
        return html_table(self.headers, self.rows)


def cycle_table_of(
    cycle: Trip, tpm: TPM, standards: Sequence[Trip], vehicle: Vehicle
) -> CycleTable:
    """The table. In it, the trips count as one drive that is shortened to the cycle's duration.

    Extremes grow with length and `meanSpecificPower` is near zero, so they get no error.
    """
    traces, space = (cycle, *standards), space_of(tpm)
    values = np.column_stack([measured(trace, tpm) for trace in traces])
    rows: list[tuple[object, ...]] = []

    def add(label: str, trips: float, own: Sequence[float], has_error: bool = True) -> None:
        error = 100 * relative_error(own[0], trips) if has_error else math.nan
        rows.append((label, trips, own[0], round(error, 2), *own[1:]))

    for name, own in zip(THESIS_NAMES, values.tolist(), strict=False):
        trips = space.usual(name, cycle.duration / tpm.ts)
        label = name + (f" [{UNITS[name]}]" if UNITS[name] else "")
        add(label, trips, own, name in LENGTH_FREE or name in RATE_OF)
    clouds = [cloud_beside([trace], tpm) for trace in traces]
    trips, *energies = (wheel_wh_per_km(vehicle, cloud) for cloud in (tpm.cloud, *clouds))
    add(f"Vehicle of the next row: {vehicle}", math.nan, [math.nan] * len(traces), False)
    add(WHEEL_ENERGY, trips, energies)
    usual = np.array([space.usual(name) for name in LENGTH_FREE])
    free = values[[NAMES.index(name) for name in LENGTH_FREE]]
    known = np.abs(usual) > 1e-9
    mean_errors = 100 * np.abs(free[known] / usual[known, None] - 1).mean(axis=0)
    add("Mean error of the characteristics [%]", math.nan, mean_errors.tolist(), False)
    differences = [safd.difference(cloud, tpm.cloud) for cloud in clouds]
    add(f"{tpm.safd_name} [%]", math.nan, differences, False)
    names = (standard.name for standard in standards)
    return CycleTable(("Quantity", "Trips", "Cycle", "Error [%]", *names), rows)
