"""Dated trips in the formats by time: joined into days, with their parking at its real length."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Ints
from pydcg._core.errors import InputError, warn
from pydcg.cycles.days.generation import days_asked_for
from pydcg.io.exports import names
from pydcg.io.exports.job import Export, has_grade
from pydcg.io.exports.samples import CycleOrTrip, check_samples, sampled
from pydcg.io.files import Drafts
from pydcg.trips.days import (
    DAY,
    MONDAY,
    Timetable,
    date_of,
    seconds_of,
    without_overlap,
)
from pydcg.trips.trip import PARKED, Trip
from pydcg.trips.vehicle import DEFAULT_VEHICLE, Vehicle

PER = ("trip", "day", "vehicle")


class Period(NamedTuple):
    """What goes into one file: some whole days of one vehicle.

    Attributes:
        label: The vehicle's.
        days: Their numbers.
    """

    label: str
    days: range
    traces: Sequence[CycleOrTrip]

    def joined(self, ts: float, is_hilly: bool) -> Trip:
        """One trace from the first midnight to the last, or to a later arrival."""
        trips = [sampled(trace, ts) for trace in self.traces]
        steps = np.array([trip.speed.size - 1 for trip in trips], int)
        departure = np.array([seconds_of(trace.start or MONDAY) for trace in self.traces])
        places = ((departure - self.days.start * DAY) / ts).round()
        firsts = without_overlap(places, steps).astype(int)
        count = int((firsts + steps).max(initial=round(len(self.days) * DAY / ts))) + 1
        check_samples(count, "give a longer ts, or write a file for each day")
        speed, grade, parked = np.zeros(count), np.zeros(count), np.ones(count)
        for first, trip in zip(firsts, trips, strict=True):
            place = slice(first, first + trip.speed.size)
            speed[place], parked[place] = trip.speed, 0
            grade[place] = 0 if trip.grade is None else trip.grade
        hills = grade if is_hilly else None
        return Trip.unchecked(speed, ts, DEFAULT_VEHICLE, hills, "", {PARKED: parked})


def periods_of(traces: Sequence[CycleOrTrip], per: str) -> list[Period]:
    """The logged days of each vehicle, one by one or all together."""
    titles = [trace.name if isinstance(trace, Trip) else trace.tpm_name for trace in traces]
    timetable, labels = Timetable.of(
        traces, [title or "a trip" for title in titles], days_asked_for(traces)
    )
    periods: list[Period] = []
    for label, trips in zip(labels, timetable.vehicles, strict=True):
        day = timetable.day[trips]
        periods += periods_over(
            label, [traces[k] for k in trips], day, timetable.logged(trips).tolist(), per
        )
    return periods


def periods_over(
    label: str, traces: Sequence[CycleOrTrip], day: Ints, days: Sequence[int], per: str
) -> list[Period]:
    """These days of one vehicle, whose traces are in the order of time, each with its `day`."""
    spans = (
        [range(one, one + 1) for one in days] if per == "day" else [range(days[0], days[-1] + 1)]
    )
    return [
        Period(label, span, traces[slice(*np.searchsorted(day, [span.start, span.stop]))])
        for span in spans
    ]


class DayExport(NamedTuple):
    """An export with a file for each period, all at one sample time [s]."""

    job: Export
    files: list[Path]
    ts: float
    is_hilly: bool
    vehicle: Vehicle

    @classmethod
    def checked(
        cls,
        job: Export,
        firsts: Sequence[tuple[str, int]],
        ts: float,
        is_hilly: bool,
        vehicle: Vehicle,
    ) -> "DayExport":
        """For periods with these labels and first days. `vehicle` is for days without trips."""
        if job.format.write is None:
            raise InputError(
                f"The format {job.name} keeps each cycle with its start, and holds no parking; "
                "choose another format, or leave out per.",
                options=["per"],
            )
        files = names.dated(job.path, [(label, date_of(day)) for label, day in firsts])
        return cls(job, files, job.ts or ts, is_hilly, vehicle)

    @classmethod
    def of(cls, job: Export, periods: Sequence[Period]) -> "DayExport":
        """For periods that are all in memory."""
        traces = [trace for period in periods for trace in period.traces]
        firsts = [(period.label, period.days.start) for period in periods]
        if open_ended := sum(trace.speed[0] > 0 or trace.speed[-1] > 0 for trace in traces):
            warn(
                f"{open_ended} trips begin or end in motion, where the log has a gap. The speed "
                "jumps there, and the gap is written as parking."
            )
        finest = min(trace.ts for trace in traces)
        return cls.checked(job, firsts, finest, has_grade(traces), traces[0].vehicle)

    def all_files(self) -> list[Path]:
        """The files of speed, and then any of grade. Refuses now what `write` would refuse."""
        each = [replace(self.job, path=file).files(1, self.is_hilly) for file in self.files]
        files = [file for kind in zip(*each, strict=True) for file in kind]
        self.job.check_place(files, names.DATED)
        return files

    def write(self, periods: Iterable[Period]) -> list[Path]:
        """Write the periods one at a time, and return the files."""
        files = self.all_files()
        with Drafts() as drafts:
            for number, period in enumerate(periods):
                trip = period.joined(self.ts, self.is_hilly)
                trip.vehicle = self._vehicle_of(period)
                self.job.draft(drafts, trip, files[number :: len(self.files)])
        return files

    def _vehicle_of(self, period: Period) -> Vehicle:
        vehicles = {self.job.vehicle or trace.vehicle for trace in period.traces}
        if len(vehicles) > 1 and self.job.format.takes_vehicle:
            raise InputError(
                f"The trips of {date_of(period.days.start)} carry different vehicles, and a file "
                "is for one; give the vehicle, or export each trip on its own."
            )
        return vehicles.pop() if vehicles else self.job.vehicle or self.vehicle
