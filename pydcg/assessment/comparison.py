"""Any speed trace, measured against the driving behind a TPM."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg.cycles.purposes.typical import typical_bands
from pydcg.cycles.request import Request
from pydcg.cycles.validation import Validation
from pydcg.measures import safd
from pydcg.measures.characteristics import measure
from pydcg.measures.cloud import Cloud
from pydcg.measures.states import to_states
from pydcg.measures.sums import road_load
from pydcg.model.pooled_driving import PooledDriving
from pydcg.model.tpm import TPM
from pydcg.trips.resampling import resample
from pydcg.trips.trip import Trip


class Comparison(NamedTuple):
    """One trace beside a TPM's trips.

    Attributes:
        name: The name of the trace.
        validation: Each variable's value, band and percentile.
        safd_difference: [%]. It is measured on states where the TPM keeps nothing finer.
    """

    name: str
    validation: Validation
    safd_difference: float


def compared(traces: Sequence[Trip], tpm: TPM, method: str, limit: float) -> list[Comparison]:
    """Each trace's place among the trips."""
    bands = typical_bands(tpm, Request(method, limit=limit), None)
    return [
        Comparison(trace.name, bands.check(measured(trace, tpm)), safd_difference([trace], tpm))
        for trace in traces
    ]


def measured(trace: Trip, tpm: TPM) -> Floats:
    """The 28 variables, on the TPM's grid and with its car."""
    return measure(_states(trace, tpm), tpm.grid, road_load(tpm.vehicle))


def safd_difference(traces: Sequence[Trip], tpm: TPM) -> float:
    """The figure that `tpm.safd_name` names [%]."""
    return safd.difference(cloud_beside(traces, tpm), tpm.cloud)


def cloud_beside(traces: Sequence[Trip], tpm: TPM) -> Cloud:
    """Where traces spend their time, measured as the TPM's own cloud was."""
    if tpm.pooled is not None:
        return PooledDriving.of([resample(trace, tpm.ts) for trace in traces]).cloud
    states = np.vstack([_states(trace, tpm) for trace in traces])
    velocity, acceleration = (states * tpm.grid[1:]).T.copy()
    return Cloud(velocity, acceleration, np.full(velocity.size, tpm.ts))


def _states(trace: Trip, tpm: TPM) -> Ints:
    return to_states(resample(trace, tpm.ts).speed, tpm.grid)
