"""Cycles at a percentile of the fleet's cycles, or of the drives over a road."""

import math
import threading
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.errors import InputError
from pydcg.cycles.attempt import Attempts, Pause
from pydcg.cycles.bands import Bands, Ranking
from pydcg.cycles.cycle import Cycle
from pydcg.cycles.length import LENGTHS
from pydcg.cycles.plan import Plan
from pydcg.cycles.purposes import trip_choice
from pydcg.cycles.purposes.fleet import Fleet
from pydcg.cycles.purposes.typical import check_known
from pydcg.cycles.request import Request
from pydcg.cycles.roads.drives import Drives
from pydcg.cycles.space import space_of
from pydcg.measures.trip_figures import TRIP_FIGURES
from pydcg.measures.variables import NAMES
from pydcg.model.tpm import TPM
from pydcg.sampling.random import Stream, stream
from pydcg.trips.trip import Trip

TOLERANCE = 0.01  # A cycle has a percentile's value within this share.
# The samples in all the cycles that a percentile is read from. More delay the first result.
_SAMPLE_STEPS = 1_500_000
_SAMPLE_SIZES = (60, 2000)  # The fewest and the most of those cycles.
_SAMPLE_SEED = 0  # The same for every request, so that a percentile is one value.
# Where a cycle's own course does not get to the percentile, this many of the nearest are tried.
_NEAREST = 5
# How often each of them is tried. Damage varies so much that a drive meets it only by chance.
_ROUNDS = 8


class _Population(NamedTuple):
    """The values that percentiles are read from, and the courses at the places that may be used."""

    values: Mapping[str, Floats]
    places: Ints
    courses: Mapping[int, Any]
    is_measured: bool


class _Choice(NamedTuple):
    """The bands at the percentiles, and the courses near them. The nearest comes first."""

    bands: Bands
    courses: list[Any]


class Percentiles:
    """The purpose of `percentiles=`. A cycle's course is its turn among the nearby courses."""

    def __init__(self, tpm: TPM, request: Request, among: Fleet | Drives) -> None:
        self._tpm, self._request, self._among = tpm, request, among
        self._wanted, self.steps = dict(request.percentiles or ()), among.steps
        self._lock = threading.Lock()
        self._choice: _Choice | None = None
        for option, variable in LENGTHS.items():
            if variable in self._wanted and getattr(request, option) is not None:
                raise InputError(
                    f"A requested {option} replaces {variable}; leave out one of them."
                )
        if both := self._wanted.keys() & (tpm.edited_bands(()) | dict(request.bands or ())).keys():
            raise InputError(f"Give a percentile or a band for {both.pop()}, not both.")
        if isinstance(among, Fleet):
            check_known(tpm, self._wanted.keys() & among.known.keys())

    def course(self, seed: int, number: int, pause: Pause) -> int:
        """See `Purpose`."""
        return trip_choice.in_turn(len(self._chosen(pause).courses), seed, number)

    def attempts(self, course: int, rng: Stream, pause: Pause) -> Attempts:
        """See `Purpose`. Where its own course cannot get there, the nearest ones are tried."""
        bands, courses = self._chosen(pause)
        for one in [courses[course], *courses[:_NEAREST] * _ROUNDS]:
            yield from self._among.attempts(one, rng, pause, bands)

    def advice(self, course: int) -> str:
        """See `Purpose`."""
        if len(self._wanted) > 1:
            return "these percentiles seldom occur together, so ask for fewer of them"
        return "ask for a percentile nearer to 50, or leave out other options"

    def _chosen(self, pause: Pause) -> _Choice:
        with self._lock:
            self._choice = self._choice or self._choose(self._population(pause))
            return self._choice

    def _choose(self, population: _Population) -> _Choice:
        # Between two cycles there may be none, so a percentile of cycles is one of their values.
        method: Any = "hazen" if population.is_measured else "inverted_cdf"
        limits, apart = {}, np.zeros(population.places.size)
        for name, at in self._wanted.items():
            values = population.values[name]
            value = float(np.percentile(values, at, method=method))
            margin = self._margin(name, value, values)
            limits[name] = value - margin, value + margin
            apart += np.abs(values[population.places] - value) / margin
        near = trip_choice.at_percentiles(population.values, population.places, self._wanted)
        order = population.places[np.argsort(apart, kind="stable")]
        basis = ", ".join(f"percentile {at:g} of {name}" for name, at in self._wanted.items())
        bands = Bands(Ranking(self._tpm.driving), limits, basis, ranks=self._wanted)
        return _Choice(bands, [population.courses[k] for k in order[np.isin(order, near)]])

    def _margin(self, name: str, value: float, values: Floats) -> float:
        """Half the band: 1 % of the value, or enough to hold one that states can have."""
        size = abs(value)
        if name in NAMES and values.min() <= 0 <= values.max():
            size = max(size, float(np.median(np.abs(values - np.median(values)))))
        step = space_of(self._tpm).resolution(name, value) if name in NAMES else 0.0
        return max(TOLERANCE * size, step, 1e-9)

    def _population(self, pause: Pause) -> _Population:
        """The trips themselves where the TPM holds their values, and else a sample of cycles."""
        among, request = self._among, self._request
        is_changed = request.duration or request.distance or request.max_climb is not None
        is_slowed = request.vehicle is not None and request.vehicle.has_limits
        if (
            isinstance(among, Fleet)
            and not (is_changed or is_slowed)
            and self._wanted.keys() <= among.known.keys()
        ):
            return _Population(among.known, among.trips, {k: k for k in among.trips.tolist()}, True)

        count = int(np.clip(_SAMPLE_STEPS / among.steps, *_SAMPLE_SIZES))
        if isinstance(among, Fleet) and among.trips.size <= _SAMPLE_SIZES[1]:
            # Whole rounds let each trip count alike.
            count = among.trips.size * math.ceil(count / among.trips.size)
        plan, courses, rows = Plan(self._tpm, request, among), {}, []
        for k in range(count):
            courses[k] = among.course(_SAMPLE_SEED, k, pause)
            cycle = plan.cycle_on(courses[k], stream(_SAMPLE_SEED, k, count), pause)
            rows.append([_value(name, cycle) for name in self._wanted])
        values = dict(zip(self._wanted, np.array(rows).T, strict=True))
        return _Population(values, np.arange(count), courses, False)


def _value(name: str, cycle: Cycle) -> float:
    if name in cycle.characteristics:
        return cycle.characteristics[name]
    trace = Trip.unchecked(cycle.speed, cycle.ts, cycle.vehicle, cycle.grade, "", {})
    return TRIP_FIGURES[name](trace, cycle.vehicle)
