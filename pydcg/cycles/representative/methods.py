"""The one cycle that best stands for a set of trips."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints
from pydcg._core.errors import InputError
from pydcg.cycles.attempt import Attempt, Attempts, Pause, Requirements
from pydcg.cycles.bands import Bands, Ranking
from pydcg.cycles.cycle import Cycle
from pydcg.cycles.finishing.hills import Relief, hills_for
from pydcg.cycles.length import Length
from pydcg.cycles.plan import Plan
from pydcg.cycles.representative import assembly
from pydcg.cycles.representative.matching import matching
from pydcg.cycles.representative.settling import settled
from pydcg.cycles.request import Request
from pydcg.cycles.space import space_of
from pydcg.measures.cloud import Cloud
from pydcg.measures.energy import is_drivable, wheel_energy_per_km
from pydcg.measures.segments import segments_of
from pydcg.measures.variables import INDEX
from pydcg.model.tpm import TPM
from pydcg.sampling.random import Stream, stream
from pydcg.trips.resampling import resample
from pydcg.trips.trip import Trip

REPRESENTATIVE_METHODS = ("markov", "microtrip")
DURATION = 1400.0  # the paper's [s]
CLASSES = 4  # the paper's
# The most micro-trips to choose from. All their pairs must fit into memory.
_MOST_CANDIDATES = 3000
_FAR_OUT = 3.0  # quartile ranges beyond the upper quartile: Tukey's fence for extreme outliers


class _Representative:
    """The purpose of a cycle that stands for all the trips. So it has no bands."""

    def __init__(self, tpm: TPM, request: Request) -> None:
        self._tpm, self._vehicle, self._duration = (
            tpm,
            request.vehicle,
            request.duration or DURATION,
        )
        self.steps = round(self._duration / tpm.ts)
        length = Length.asked(self._duration, None, tpm.ts)
        self.requirements = Requirements(Bands(Ranking(tpm.statistics)), length)

    def course(self, seed: int, number: int, pause: Pause) -> None:
        """See `Purpose`."""

    def attempts(self, course: None, rng: Stream, pause: Pause) -> Attempts:
        """See `Purpose`."""
        tpm = self._tpm
        settling = partial(settled, grid=tpm.grid, cloud=tpm.cloud, rng=rng, pause=pause)
        for sampler in matching(space_of(tpm), self._duration, self._vehicle):
            shaped = None if tpm.pooled is None else settling
            yield Attempt(sampler, self.requirements, tpm.vehicle, self.relief, shaped)

    def advice(self, course: None) -> str:
        """See `Purpose`."""
        return "ask for another duration"

    def relief(self, level: Trip, rng: Stream | None = None) -> Relief:
        """A round trip, whose hills add as much energy per km as those of all the trips do."""
        trips = self._tpm.trips
        added = (trips.rows["energy"] - trips.rows["level_energy"]).sum()
        mtf = added / trips.values[:, INDEX["drivingDistance"]].sum()
        is_known = not np.isnan(trips.outlines["climb"]).all()
        mtf = wheel_energy_per_km(level, level.vehicle) + mtf if is_known else np.nan
        return Relief.round_trip(mtf, self._vehicle)


def markov_cycle(tpm: TPM, request: Request, seed: int, pause: Pause) -> Cycle:
    """A walk that matches the trips' SAFD, energy and characteristics."""
    plan = Plan(tpm, request, _Representative(tpm, request))
    cycle = plan.cycle_on(None, stream(seed, 0), pause)
    return _with_settings(cycle, request, {"method": "markov", "seed": seed})


def microtrip_cycle(
    tpm: TPM,
    trips: Sequence[Trip],
    request: Request,
    seed: int,
    class_count: int | None,
    pause: Pause,
) -> Cycle:
    """Measured micro-trips, joined from the slowest class to the fastest."""
    from pydcg.model.classes import classify

    rng, duration = np.random.default_rng(seed), request.duration or DURATION
    trips, hills = [resample(trip, tpm.ts) for trip in trips], hills_for(tpm, request)
    places, features = segments_of(trips)
    pause()
    classes = classify(features, class_count, rng)
    pause()
    shares = np.bincount(classes.labels, features[:, 0]) / features[:, 0].sum()
    usable = np.flatnonzero(
        ~classes.outliers & ~_are_harsh(trips, places) & (features[:, 0] < duration)
    )
    pieces = {k: _piece(trips, *places[k]) for k in rng.permutation(usable)[:_MOST_CANDIDATES]}
    if (vehicle := request.vehicle) is not None:
        pieces = {k: piece for k, piece in pieces.items() if is_drivable(piece, vehicle)}
    usable = np.array(list(pieces), np.intp)
    if features[usable, 0].sum() < duration:
        raise InputError(
            f"The micro-trips that fit last {features[usable, 0].sum():g} s in all, less than the "
            f"{duration:g} s asked for; give more trips, or use the method markov."
        )

    clouds = [Cloud.of([(piece.speed, tpm.ts)]) for piece in pieces.values()]
    lengths, products = features[usable, 0], assembly.error_products(clouds, tpm.cloud, duration)
    labels, distances = classes.labels[usable], classes.distances[usable]
    chosen = assembly.by_class_shares(lengths, labels, distances, shares, duration)
    chosen = sorted(
        assembly.improved(chosen, lengths, products, duration, rng, pause), key=labels.item
    )
    parts = [pieces[k] for k in usable[chosen]]
    speed = np.hstack([0.0, *(part.speed[1:] for part in parts)])
    trace = Trip.unchecked(speed, tpm.ts, tpm.vehicle, None, tpm.name, {})
    purpose = _Representative(tpm, request)
    if hills is not None:
        road = _joined_grade([p.speed * 0 if p.grade is None else p.grade for p in parts], speed)
        trace.grade = hills.fitted(trace, road, purpose.relief(trace))
    cycle = Plan(tpm, request, purpose).finished(trace, purpose.requirements)
    if not isinstance(cycle, Cycle):
        raise InputError(
            f"No whole micro-trips add up to {duration:g} s; give more trips, "
            "or use the method markov."
        )
    settings = {"method": "microtrip", "seed": seed, "classes": class_count or "auto"}
    return _with_settings(cycle, request, settings)


def _are_harsh(trips: Sequence[Trip], places: Ints) -> Flags:
    """The micro-trips that brake or speed up far harder than the others, as in an emergency."""
    changes = [np.diff(trips[trip].speed[first : last + 1]) for trip, first, last in places]
    hardest = np.array([(change.max(), -change.min()) for change in changes])
    lower, upper = np.percentile(hardest, [25, 75], axis=0)
    return np.asarray((hardest > upper + _FAR_OUT * (upper - lower) + 1e-9).any(axis=1))


def _piece(trips: Sequence[Trip], trip: int, first: int, last: int) -> Trip:
    whole = trips[trip]
    return whole.derived(whole.speed[first : last + 1], whole.ts, lambda _, v: v[first : last + 1])


def _with_settings(cycle: Cycle, request: Request, settings: dict[str, Any]) -> Cycle:
    asked = {name: value for name, value in request.settings().items() if name in request.changed()}
    return replace(cycle, settings=asked | settings)


def _joined_grade(parts: list[Floats], speed: Floats) -> Floats:
    """Each micro-trip's own grade. At standstill it keeps the value that it arrived with."""
    grade = np.hstack([parts[0][:1], *(part[1:] for part in parts)])
    has_moved = np.append(True, speed[1:] + speed[:-1] > 0)
    return np.asarray(grade[np.maximum.accumulate(np.arange(speed.size) * has_moved)])
