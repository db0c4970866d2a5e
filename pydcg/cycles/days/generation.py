"""Generated vehicles: each drives new fleet cycles on the days that it drew."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from pydcg._core.arrays import Ints
from pydcg._core.errors import InputError
from pydcg._core.parallel import Progress, ordered_map
from pydcg.cycles.batch import MAX_SAMPLES, generate_batch
from pydcg.cycles.cycle import Cycle
from pydcg.cycles.days.diary import Diary, Itinerary
from pydcg.cycles.request import Request
from pydcg.measures.variables import INDEX
from pydcg.model.tpm import TPM
from pydcg.trips.days import day_of, moment_of

_CYCLES_OF_A_VEHICLE = 10**8  # Each vehicle has this many of the seed's cycle numbers to itself.
_DAYS_IN_A_TASK = 365  # A task carries the TPM, so vehicles with fewer days share one.
_LEAST_TASKS = 32  # A small job is still cut into so many tasks, to keep an executor busy.


class Generated(NamedTuple):
    """One vehicle's cycles in the order of time, and the number of each one's day."""

    label: str
    cycles: list[Cycle]
    day: Ints


@dataclass(frozen=True, eq=False)
class Calendar:
    """The vehicles and the days that are asked for.

    Attributes:
        vehicles, days: Their numbers. Vehicles count from 0, and their labels from 1.
        settings: What each cycle records of the call.
    """

    tpm: TPM
    request: Request
    vehicles: range
    days: range
    seed: int
    settings: dict[str, Any]

    @cached_property
    def diary(self) -> Diary:
        """The TPM's measured days."""
        if not self.tpm.trips.has_days:
            raise InputError(
                f"The TPM {self.tpm.name!r} keeps no days; give the logs, a TPM that was fitted "
                "with keep='days', or the built-in TPM days."
            )
        distance = self.tpm.driving[:, INDEX["drivingDistance"]]
        return Diary(self.tpm.trips.timetable, distance, self.seed)

    @property
    def labels(self) -> list[str]:
        """Each vehicle's."""
        return [str(vehicle + 1) for vehicle in self.vehicles]

    def drives(self, vehicle: int) -> bool:
        """Whether a vehicle has any trip on these days."""
        return self.diary.itinerary(vehicle, self.days).trips.size > 0

    def check_memory(self) -> None:
        """Refuse days whose cycles are too many to hold all at once."""
        seconds = self.tpm.driving[:, INDEX["drivingTime"]].sum() / self.diary.day.size
        samples = seconds / self.tpm.ts * len(self.days)
        if samples * len(self.vehicles) > MAX_SAMPLES:
            raise InputError(
                f"These days would hold over {MAX_SAMPLES:,} samples; ask for at most "
                f"{int(MAX_SAMPLES / samples):,} vehicles in one call, and go on with number. The "
                "command pydcg days writes any number of them."
            )

    def generated(
        self, workers: int, executor: Executor | None, progress: Progress | None, ahead: int
    ) -> Iterator[Generated]:
        """Each vehicle in turn. An executor works on at most `ahead` tasks that nobody took yet."""
        count, done = len(self.vehicles), 0

        def report(*_: int) -> None:
            if progress is not None:
                progress(done, count)

        size = max(min(_DAYS_IN_A_TASK // len(self.days), count // _LEAST_TASKS), 1)
        tasks = (
            [(one, self.diary.itinerary(one, self.days)) for one in self.vehicles[k : k + size]]
            for k in range(0, count, size)
        )
        here = (workers, report) if executor is None else (1, None)
        work = partial(_driven, self.tpm, self.request, self.seed, *here)
        for vehicles in ordered_map(work, tasks, executor, report, ahead):
            for vehicle in vehicles:
                for cycle in vehicle.cycles:
                    cycle.settings.update(self.settings)
                done += 1
                yield vehicle
            report()


def days_asked_for(traces: Sequence[object]) -> range | None:
    """The days of the call that generated all these traces; None if there is no such call."""
    settings: list[Any] = [getattr(trace, "settings", {}) for trace in traces]
    # This fails where they are measured, are of several calls, or were edited.
    with suppress(ValueError, TypeError, OverflowError):
        ((first_day, days),) = {(one.get("first_day"), one.get("days")) for one in settings}
        return range(day_of(first_day), day_of(first_day) + int(days))
    return None


def _driven(
    tpm: TPM,
    request: Request,
    seed: int,
    workers: int,
    progress: Progress | None,
    itineraries: Sequence[tuple[int, Itinerary]],
) -> list[Generated]:
    vehicles = []
    for vehicle, itinerary in itineraries:
        first, label = vehicle * _CYCLES_OF_A_VEHICLE, str(vehicle + 1)
        numbers, courses = range(first, first + itinerary.trips.size), itinerary.trips.tolist()
        cycles = []
        if courses:
            cycles = generate_batch(tpm, request, numbers, seed, workers, None, progress, courses)
        departures = itinerary.departures(np.array([cycle.duration for cycle in cycles]))
        dated = [
            replace(cycle, start=moment_of(departure), labels={"vehicle": label}, settings={})
            for cycle, departure in zip(cycles, departures, strict=True)
        ]
        vehicles.append(Generated(label, dated, itinerary.day))
    return vehicles
