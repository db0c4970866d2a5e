"""What is exported: the samples of a cycle or of a measured trip, at any sample time."""

import math

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg.cleaning.log import MAX_SAMPLES
from pydcg.cleaning.splitting import runs_of
from pydcg.cycles.cycle import Cycle
from pydcg.trips.resampling import resample, same_ts
from pydcg.trips.trip import PARKED, Trip
from pydcg.trips.vehicle import DEFAULT_VEHICLE

CycleOrTrip = Cycle | Trip


def sample_count(trace: CycleOrTrip, ts: float | None) -> int:
    """The number of samples that `sampled` gives."""
    if ts is None or same_ts(ts, trace.ts):
        return trace.speed.size
    return math.ceil(trace.duration / ts - 1e-9) + 1


def check_samples(count: int, advice: str = "give a longer ts") -> None:
    """Refuse a file of more samples than can be read back."""
    if count > MAX_SAMPLES:
        raise InputError(
            f"A trace would have {count:,} samples, and pydcg reads back at most {MAX_SAMPLES:,} "
            f"from one file; {advice}."
        )


def sampled(trace: CycleOrTrip, ts: float | None) -> Trip:
    """The speed, grade and parking at the sample time `ts` [s], or at the trace's own.

    Finer samples lie on a monotone cubic through the old ones. Its acceleration has no jumps, and
    it keeps the distance, the top speed and each standstill. Coarser samples are means.
    """
    check_samples(count := sample_count(trace, ts))
    marks = {PARKED: _parking(trace)} if isinstance(trace, Trip) else {}
    trip = Trip.unchecked(trace.speed, trace.ts, DEFAULT_VEHICLE, trace.grade, "", marks)
    if ts is None or same_ts(ts, trip.ts):
        return trip
    if ts > trip.ts:
        return resample(trip, ts)
    from scipy.interpolate import PchipInterpolator  # slow to import, and seldom needed

    places = np.minimum(np.arange(count) * (ts / trip.ts), trip.speed.size - 1)

    def finer(_: str, values: Floats) -> Floats:
        curve = PchipInterpolator(np.arange(values.size), values)
        return np.asarray(curve(places).round(12) + 0.0)  # rest is 0, and never -1e-17 or -0

    return trip.derived(finer("speed", trip.speed), ts, finer)


def _parking(log: Trip) -> Floats:
    """1 inside each standstill that is long enough to end a trip. Only logs have such parking."""
    parked, rests = np.zeros(log.speed.size), runs_of(log.speed == 0)
    for start, stop in rests[np.diff(rests)[:, 0] * log.ts > log.rules.max_stop + 1e-9]:
        parked[start + 1 : stop - 1] = 1
    return parked


def grade_of(trace: CycleOrTrip) -> Floats:
    """Rise over run at each sample; zeros on a level road."""
    return np.zeros(trace.speed.size) if trace.grade is None else trace.grade


def grade_angle(trace: CycleOrTrip) -> Floats:
    """The road's angle at each sample [°]."""
    return np.degrees(np.arctan(grade_of(trace)))


def as_cycle(trace: CycleOrTrip) -> Cycle:
    """A trip with the states and characteristics of a cycle. Its samples stay as they are."""
    return trace if isinstance(trace, Cycle) else Cycle.of_trace(trace)
