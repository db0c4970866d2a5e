"""The purpose of `route=`: many drives over one road."""

from collections.abc import Callable
from functools import partial

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.cycles.attempt import Attempt, Attempts, Pause, Requirements
from pydcg.cycles.bands import Bands, Ranking
from pydcg.cycles.finishing.hills import TripReliefs
from pydcg.cycles.finishing.limits import Caps
from pydcg.cycles.length import checked_steps
from pydcg.cycles.purposes.courses import courses_of
from pydcg.cycles.purposes.trip_choice import spread_evenly
from pydcg.cycles.request import Request
from pydcg.cycles.roads import rde_trip
from pydcg.cycles.roads.route import road_of
from pydcg.cycles.roads.sketch import Sketch, layout_of, sketch_of
from pydcg.cycles.roads.traffic import allowed_speeds, traffic_of
from pydcg.cycles.space import space_of
from pydcg.measures.energy import wheel_forces
from pydcg.measures.outline import duration_of
from pydcg.measures.states import KMH
from pydcg.model.tpm import TPM
from pydcg.sampling.following.stretches import Following
from pydcg.sampling.random import Stream, generator, stream
from pydcg.trips.grade import positions
from pydcg.trips.trip import Trip

_ATTEMPTS = 60  # The attempts at one drive. More than one are needed only to meet a percentile.
_RDE_ATTEMPTS = 300  # The attempts at one RDE trip, each through other traffic.
# Drivers use at most the power that this share of the trips' time stays under.
_POWER_SHARE = 0.999

_Course = tuple[int, int]
"""The seed and the number that decide a drive's traffic and its stops."""


class Drives:
    """The road gives limits, bends, hills and stops. The TPM gives the driver and the traffic."""

    def __init__(self, tpm: TPM, request: Request) -> None:
        self._tpm, self._space, self._courses = tpm, space_of(tpm), courses_of(tpm)
        self._is_rde, traffic = request.route == "rde", traffic_of(tpm)
        vehicle = request.vehicle or tpm.vehicle
        if self._is_rde:
            road, self._flows = rde_trip.rde_road(traffic)
            allowed = road.limit
        else:
            road = road_of(request.route, request.distance)
            allowed, top = allowed_speeds(road, tpm), vehicle.max_speed or np.inf
            limits, firsts = np.unique(road.limit, return_index=True)
            self._flows = {
                limit: traffic.under(limit, road.distance[first], top)
                for limit, first in zip(limits.tolist(), firsts, strict=True)
            }
        self._road, self._layout = road, layout_of(road, allowed, self._space)

        # The road's own edges keep its hills exact.
        place = np.union1d(self._layout.place, road.distance)
        cap = np.sqrt(np.interp(place, self._layout.place, self._layout.cap**2))
        has_hills = road.grade is not None and request.grade is not False
        force = wheel_forces(vehicle, self._space.velocity, self._space.acceleration).total
        power = np.quantile(
            force * self._space.velocity / KMH / 1000,
            _POWER_SHARE,
            weights=self._space.shares,
            method="inverted_cdf",
        )
        hardest = (np.abs(np.sort(self._space.acceleration)[[-1, 0]]) + tpm.acc_res / 2).tolist()
        height = road.height_at(place) if has_hills else None
        self._caps = Caps(place, cap, height, float(power), *hardest)
        self._reliefs = TripReliefs(tpm)
        self._bands = Bands(Ranking(tpm.statistics), limit=request.limit)
        self.steps = checked_steps(duration_of(self._sketch((0, 0)).outline) / tpm.ts)

    def course(self, seed: int, number: int, pause: Pause) -> _Course:
        """See `Purpose`."""
        return seed, number

    def advice(self, course: _Course) -> str:
        """See `Purpose`."""
        return "use a TPM with more driving of this road's kind, or a stronger vehicle"

    def attempts(
        self, course: _Course, rng: Stream, pause: Pause, pinned: Bands | None = None
    ) -> Attempts:
        """See `Purpose`. The drive also meets any `pinned` bands."""
        sketch = self._sketch(course)
        for number in range(_RDE_ATTEMPTS if self._is_rde else _ATTEMPTS):
            if self._is_rde and number and not (pinned and number % _ATTEMPTS):
                sketch = self._sketch((int(generator(rng).integers(2**62)), 0))
            checked_steps(duration_of(sketch.outline) / self._tpm.ts)
            sampler = self._courses.following(sketch.outline, sketch.ceilings, by_distance=True)
            rules: Callable[[Trip], list[str]] = (
                rde_trip.broken_rules if self._is_rde else self._missed_length
            )
            yield Attempt(
                sampler,
                Requirements(pinned or self._bands, broken_rules=rules),
                self._tpm.vehicle,
                self._reliefs,
                partial(_brought_to_stops, sampler, sketch, self._tpm.ts),
                self._caps,
            )

    def _sketch(self, course: _Course) -> Sketch:
        start, rng = float(spread_evenly(*course)), generator(stream(*course, 0))
        return sketch_of(self._road, self._layout, self._flows, start, self._space, rng)

    def _missed_length(self, trace: Trip) -> list[str]:
        is_met = abs(1000 * trace.distance - self._road.length) <= 5
        return [] if is_met else ["the road's length"]


def _brought_to_stops(sampler: Following, sketch: Sketch, ts: float, speed: Floats) -> Floats:
    """The speed, scaled between each two stops so that it comes to rest at their places."""
    is_stop = sketch.outline["wait"] > 0
    leavings, waits = sampler.ends[is_stop], sampler.stretches.waits[is_stop]
    marks = np.zeros(speed.size + 1)
    np.add.at(marks, leavings - waits, 1)
    np.add.at(marks, leavings + 1, -1)
    speed = np.where(np.cumsum(marks[:-1]) > 0, 0.0, speed)
    driven = np.diff(positions(speed, ts)[leavings])
    factors = np.diff(sketch.ends[is_stop]) / np.maximum(driven, 1e-9)
    speed[leavings[0] : leavings[-1]] *= np.repeat(factors, np.diff(leavings))
    return speed
