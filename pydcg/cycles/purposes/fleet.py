"""Fleet cycles: each is new driving along the outline of one measured trip."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import warn
from pydcg.cycles.attempt import Attempt, Attempts, Miss, Pause, Requirements
from pydcg.cycles.bands import Bands, Limits, Ranking
from pydcg.cycles.cycle import Origin
from pydcg.cycles.finishing.hills import Relief
from pydcg.cycles.length import LENGTHS, Length, checked_steps
from pydcg.cycles.purposes import trip_choice, whole_walks
from pydcg.cycles.purposes.courses import Courses, courses_of, resized
from pydcg.cycles.purposes.typical import check_reach
from pydcg.cycles.request import Request
from pydcg.cycles.space import space_of
from pydcg.measures.outline import Outline, distance_of, duration_of
from pydcg.measures.variables import ENERGY, INDEX
from pydcg.model.tpm import TPM
from pydcg.sampling.random import Stream
from pydcg.sampling.task import Sampler


class _Width(NamedTuple):
    """Half a band: this share of the trip's value, and at least `floor` in its unit."""

    share: float
    floor: float


# Narrower bands keep each cycle closer to its trip, and take more attempts to meet.
_WIDTHS = {
    "drivingTime": _Width(0.06, 6.0),
    "drivingDistance": _Width(0.06, 0.05),
    "meanVelocity": _Width(0.06, 1.0),
    "MTF": _Width(0.06, 0.005),
    "maxVelocity": _Width(0.1, 6.0),
    "velocitySTD": _Width(0.18, 1.5),
    "percentIdleTime": _Width(0.3, 0.015),
    "nrOfStops": _Width(0.6, 1.5),
}
_AIMED_SHARE = 0.4  # of each band, where a search has only a trip's totals to go by
_FOLLOWINGS = 3  # attempts that only follow the outline, before walks are mended too
_ATTEMPTS = 40  # at one cycle. Later ones work harder, so this many take a few seconds.
_GROWING = {
    "duration": "duration",
    "drivingTime": "duration",
    "distance": "distance",
    "drivingDistance": "distance",
    ENERGY: "energy",
    "battery": "energy",
}
"""What a longer or shorter outline can meet, and the outline's own quantity that goes with it."""
_MENDABLE = frozenset([*INDEX, *LENGTHS, ENERGY])  # what a walk's states show


class Fleet:
    """The purpose `target="fleet"`. A cycle's course is the row of the trip that it follows."""

    def __init__(self, tpm: TPM, request: Request) -> None:
        self._tpm, self._request, self._space = tpm, request, space_of(tpm)
        self._ranking = Ranking(tpm.driving)
        self._length = length = Length.asked(request.duration, request.distance, tpm.ts)
        self._own = tpm.edited_bands(()) | dict(request.bands or ())
        check_reach(tpm, self._own)
        trips = trip_choice.within(self.known, trip_choice.followable(tpm), self._own)
        seconds = self.known["drivingTime"]
        if length is not None:
            trips = trip_choice.about_as_long(self.known[length.variable], trips, length.middle)
            seconds = seconds * length.middle / np.maximum(self.known[length.variable], 1e-9)
        self.trips = trip_choice.by_energy(tpm, trips)
        self.steps = checked_steps(seconds[trips].mean() / tpm.ts)
        # The chain lacks driving that no measured way from rest leads to, as `fit` has warned.
        top, width = self.known["maxVelocity"], _WIDTHS["maxVelocity"]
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
        vehicle, measured = table.vehicle(course), table.outline(course)
        outline = measured if measured.size == 1 else self._courses.from_rest_to_rest(measured)
        asked = {**self._own, **(pinned.required if pinned else {})}
        is_too_fast = bool(self._is_too_fast[course])
        is_alike = not (pinned or length or is_too_fast) and self._lies_within(course, self._own)
        like = self._around(course, outline, outline is measured) if is_alike else {}
        like = {name: limits for name, limits in like.items() if name not in asked}
        required = self._requirements(course, like, asked, pinned)
        origin = None if pinned else Origin(course + 1, int(table.rows["owner"][course]))
        if length is not None:
            own = duration_of(outline) if length.name == "duration" else distance_of(outline)
            outline = self._resized(outline, length.middle / max(own, 1e-9), length.name)

        miss: Miss | None = None
        sampler: Sampler
        for number in range(_ATTEMPTS):
            is_due = number > _FOLLOWINGS and number % _FOLLOWINGS > 0
            is_mending = is_due and miss is not None and not _MENDABLE.isdisjoint(miss.names)
            if miss is not None and not like and not is_mending:
                outline = self._corrected(outline, miss, asked)
            if outline.size > 1 and not is_mending:
                ceilings = np.full(outline.size, outline["top_speed"].max())
                sampler = self._courses.following(outline, ceilings, by_distance=is_too_fast)
            else:
                driver = self._request.vehicle or vehicle
                targets = whole_walks.targets_after(miss, self._space, asked, length, driver)
                targets += whole_walks.targets_after(miss, self._space, like, None, vehicle)
                effort = 1 + number / _FOLLOWINGS
                if is_mending and miss is not None and miss.path is not None:
                    sampler = whole_walks.mended(self._space, miss.path, targets, effort)
                else:
                    aimed = self._aimed(course, outline, asked)
                    sampler = whole_walks.from_totals(self._space, outline, aimed, targets, effort)
            relief = Relief.of_outline(outline)
            miss = yield Attempt(
                sampler, required, vehicle, lambda *_, relief=relief: relief, origin=origin
            )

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

    def _around(self, trip: int, outline: Outline, is_whole: bool, share: float = 1.0) -> Limits:
        """The bands of a trip's cycle. With an added launch or stop, only those on its length."""
        grid, seconds = self._space.grid, duration_of(outline)
        values = {"drivingTime": seconds, "drivingDistance": distance_of(outline)}
        if is_whole:
            values = {name: float(self.known[name][trip]) for name in _WIDTHS} | values
        # What the grid cannot resolve.
        steps = {
            "drivingTime": grid.ts,
            "drivingDistance": grid.vel_res * seconds / 36_000,
            "meanVelocity": grid.vel_res / 5,
            "maxVelocity": grid.vel_res,
            "percentIdleTime": grid.ts / seconds,
        }
        limits = {}
        for name, value in values.items():
            if not math.isnan(value):
                width = _WIDTHS[name]
                margin = share * max(width.share * value, width.floor, 3 * steps.get(name, 0.0))
                limits[name] = max(value - margin, 0.0), value + margin
        return limits

    def _aimed(self, trip: int, totals: Outline, asked: Limits) -> Limits:
        """The middle of the bands around a trip's totals, which may have been resized."""
        aimed = dict(self._around(trip, totals, True, _AIMED_SHARE))
        share = duration_of(totals) / self.known["drivingTime"][trip]
        aimed["nrOfStops"] = aimed["nrOfStops"][0] * share, aimed["nrOfStops"][1] * share
        return {name: limits for name, limits in aimed.items() if name not in asked}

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
