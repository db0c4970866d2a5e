"""Fleet cycles: each is new driving along the outline of one measured trip."""

from functools import cached_property, partial

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.errors import warn
from pydcg.cycles.attempt import Attempt, Attempts, Miss, Pause, Requirements
from pydcg.cycles.bands import Bands, Limits, Ranking
from pydcg.cycles.cycle import Origin
from pydcg.cycles.finishing.hills import Relief
from pydcg.cycles.length import LENGTHS, Length, checked_steps
from pydcg.cycles.purposes import likeness, trip_choice, whole_walks
from pydcg.cycles.purposes.courses import Courses, courses_of, resized
from pydcg.cycles.purposes.typical import check_reach
from pydcg.cycles.request import Request
from pydcg.cycles.space import space_of
from pydcg.measures.outline import Outline, distance_of, duration_of
from pydcg.measures.variables import ENERGY, INDEX
from pydcg.model.tpm import TPM
from pydcg.sampling.random import Stream
from pydcg.sampling.task import Sampler
from pydcg.trips.trip import Trip

# The first attempts only follow the outline. After this many, two of each three mend the last walk.
_FOLLOWINGS = 3
_ATTEMPTS = 40  # The attempts at one cycle. Later ones work harder, so all take a few seconds.
_GROWING = {
    "duration": "duration",
    "drivingTime": "duration",
    "distance": "distance",
    "drivingDistance": "distance",
    ENERGY: "energy",
    "battery": "energy",
}
"""What a longer or shorter outline can meet, and the outline's own quantity that goes with it."""
_MENDABLE = frozenset([*INDEX, *LENGTHS, ENERGY])  # What a walk's states can show.


class Fleet:
    """The purpose `target="fleet"`. A cycle's course is the row of the trip that it follows."""

    def __init__(self, tpm: TPM, request: Request) -> None:
        self._tpm, self._request, self._space = tpm, request, space_of(tpm)
        self._ranking = Ranking(tpm.driving)
        self._length = length = Length.asked(request.duration, request.distance, tpm.ts)
        self._own = tpm.edited_bands(()) | dict(request.bands or ())
        check_reach(tpm, self._own)
        self._asked_names = {*self._own, *dict(request.percentiles or ())}
        trips = trip_choice.within(self.known, trip_choice.followable(tpm), self._own)
        seconds = self.known["drivingTime"]
        if length is not None:
            trips = trip_choice.about_as_long(self.known[length.variable], trips, length.middle)
            seconds = seconds * length.middle / np.maximum(self.known[length.variable], 1e-9)
        self.trips = trip_choice.by_energy(tpm, trips)
        self.steps = checked_steps(seconds[trips].mean() / tpm.ts)
        # The chain lacks driving that no measured way from rest leads to, as `fit` has warned.
        top, width = self.known["maxVelocity"], likeness.WIDTHS["maxVelocity"]
        fastest, margin = self._space.velocity.max(), np.maximum(width.share * top, width.floor) / 2
        self._is_too_fast = top - margin > fastest
        if count := np.count_nonzero(self._is_too_fast[trips]):
            warn(
                f"{count} of the {trips.size} trips are faster than the {fastest:g} km/h that "
                "measured transitions lead to. Their cycles are slower and have no bands; add logs "
                "that speed up and slow down without gaps."
            )

    @cached_property
    def known(self) -> dict[str, Floats]:
        """Each trip's values that the TPM holds, for the request's vehicle and hills."""
        known = {name: self._tpm.driving[:, column] for name, column in INDEX.items()}
        if self._request.vehicle is None:
            column = "level_energy" if self._request.grade is False else "energy"
            known[ENERGY] = self._tpm.trips.rows[column]
        return known

    @cached_property
    def _courses(self) -> Courses:
        return courses_of(self._tpm)

    def course(self, seed: int, number: int, pause: Pause) -> int:
        """See `Purpose`."""
        return int(self.trips[trip_choice.in_turn(self.trips.size, seed, number)])

    def advice(self, course: int) -> str:
        """See `Purpose`."""
        if changed := [
            n for n in ("duration", "distance", "bands") if n in self._request.changed()
        ]:
            return f"loosen {' or '.join(changed)}"
        if self._own:
            return "loosen the TPM's edited variableIntervals"
        return (
            f"the chain holds too little driving like that of trip {course + 1}, so fit the TPM "
            "on more trips, or without that one"
        )

    def attempts(
        self, course: int, rng: Stream, pause: Pause, pinned: Bands | None = None
    ) -> Attempts:
        """See `Purpose`. The cycle meets any `pinned` bands in place of those around its trip."""
        table, length = self._tpm.trips, self._length
        outline = measured = table.outline(course)
        if measured.size > 1:
            outline = self._courses.from_rest_to_rest(measured)
        asked, like = {**self._own, **(pinned.required if pinned else {})}, {}
        if not (pinned or length or self._is_too_fast[course]) and self._lies_within(course, asked):
            # An added launch or stop changes all of a trip's values but its length.
            values = table.values[course] if outline is measured else None
            bands = likeness.around(outline, values, self._tpm.grid)
            like = {name: limits for name, limits in bands.items() if name not in asked}
        if length is not None:
            own = duration_of(outline) if length.name == "duration" else distance_of(outline)
            outline = self._resized(outline, length.middle / max(own, 1e-9), length.name)

        required, miss = self._requirements(course, like, asked, pinned), None
        origin = None if pinned else Origin(course + 1, int(table.rows["owner"][course]))
        for number in range(_ATTEMPTS):
            is_due = number > _FOLLOWINGS and number % _FOLLOWINGS > 0
            if miss is not None and is_due and not _MENDABLE.isdisjoint(miss.names):
                start = miss.path
            else:
                start = None
                outline = outline if like or miss is None else self._corrected(outline, miss, asked)
            sampler = self._sampler(course, outline, {**like, **asked}, miss, start, number)
            relief = partial(_hills_of, outline)
            miss = yield Attempt(sampler, required, table.vehicle(course), relief, origin=origin)

    def _sampler(
        self,
        trip: int,
        outline: Outline,
        limits: Limits,
        miss: Miss | None,
        start: Ints | None,
        number: int,
    ) -> Sampler:
        """It follows the outline, searches for its totals, or mends the walk `start`."""
        if start is None and outline.size > 1:
            ceilings = np.full(outline.size, outline["top_speed"].max())
            return self._courses.following(outline, ceilings, bool(self._is_too_fast[trip]))
        space, effort = self._space, 1 + number / _FOLLOWINGS
        targets = space.targets(limits, self._tpm.trips.vehicle(trip), self._request.vehicle)
        targets += [] if self._length is None else [self._length.target(space)]
        targets = targets if miss is None else whole_walks.moved_by(miss, targets, space)
        if start is not None:
            return whole_walks.mended(space, start, targets, effort)
        middles = likeness.aimed_at(outline, self._tpm.driving[trip], space.grid)
        # What the user asks for replaces the trip's own value.
        aimed = {name: middles[name] for name in middles if name not in self._asked_names}
        aims = space.targets(aimed, self._tpm.trips.vehicle(trip))
        return whole_walks.from_totals(space, outline, aims, targets, effort)

    def _lies_within(self, trip: int, limits: Limits) -> bool:
        return all(
            name in self.known and low <= self.known[name][trip] <= high
            for name, (low, high) in limits.items()
        )

    def _requirements(
        self, trip: int, like: Limits, asked: Limits, pinned: Bands | None
    ) -> Requirements:
        basis = f"bands around trip {trip + 1}" if like else f"the course of trip {trip + 1}"
        basis += f", at {pinned.basis}" if pinned else ""

        def bands(limits: Limits) -> Bands:
            return Bands(self._ranking, limits, basis, ranks=pinned.ranks if pinned else {})

        vehicle = self._request.vehicle
        if vehicle is None or not vehicle.has_limits:
            return Requirements(bands({**like, **asked}), self._length)
        distance = {name: like[name] for name in like.keys() & {"drivingDistance"}}
        slowed = bands({**distance, **asked})
        return Requirements(bands({**like, **asked}), self._length, bands(like), slowed)

    def _corrected(self, outline: Outline, miss: Miss, asked: Limits) -> Outline:
        """The outline, made longer or shorter by what its last cycle missed."""
        length = self._length
        limits = {length.name: (length.low, length.high)} if length else asked
        for name in (name for name in _GROWING if name in limits and name in miss.names):
            (low, high), reached = limits[name], miss.reached.get(name, 0.0)
            margin = min((high - low) / 2, 0.02 * abs(reached))
            wanted = min(max(reached, low + margin), high - margin)
            if reached > 0 and wanted > 0:
                return self._resized(outline, wanted / reached, _GROWING[name])
        return outline

    def _resized(self, outline: Outline, factor: float, quantity: str) -> Outline:
        checked_steps(factor * duration_of(outline) / self._tpm.ts)
        return resized(outline, factor, quantity)


def _hills_of(outline: Outline, trace: Trip, rng: Stream) -> Relief:
    return Relief.of_outline(outline)
