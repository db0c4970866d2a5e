"""A battery through days of driving, parking and charging."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError, warn
from pydcg._core.options import Kind, Number, Option, verb
from pydcg.api.arguments import Picture
from pydcg.api.sources.driving import (
    OwnVehicle,
    as_driving,
    cycles_in,
    items_of,
    refuse_reading_without_logs,
    rows_of,
)
from pydcg.assessment.battery.charging import CHARGING, OVERNIGHT, Charging
from pydcg.assessment.battery.operation import NEGLIGIBLE, usage_profile
from pydcg.assessment.battery.schedule import Draw
from pydcg.assessment.battery.store import run
from pydcg.assessment.battery.use import BatteryUse, ElectricFleet, battery_use_of
from pydcg.assessment.driving import Sample, name_of
from pydcg.cycles.cycle import Cycle
from pydcg.cycles.days.generation import days_asked_for
from pydcg.io.exports import names
from pydcg.io.exports.tables import table_path, write_rows
from pydcg.io.exports.usage import write_profiles
from pydcg.io.files import as_path
from pydcg.io.inputs import refuse_inputs
from pydcg.io.logs.log_file import LogFile
from pydcg.io.logs.options import AS_STATED, ReadingOptions
from pydcg.io.logs.sources import chunks
from pydcg.trips.days import Timetable, date_of
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle

__all__ = ["BatteryUse", "Charging", "battery_use", "export_usage", "usage_export"]

DatedDriving = Annotated[
    Any,
    Option(
        "Measured driving with dates, or generated days or their files. The label vehicle says "
        "which trips belong together."
    ),
]
Ways = Annotated[Any, CHARGING]
_CAPACITY = Number(0.01, 1e5)


def _csv(path: Any) -> Path:
    if (checked := as_path(path)).suffix.lower() != ".csv":
        raise InputError(f"A usage profile is a .csv file; use a name such as {checked.stem}.csv.")
    return checked


@verb
def battery_use(
    driving: DatedDriving,
    vehicle: OwnVehicle = None,
    *,
    capacity: Annotated[
        float | None,
        Option("Also run the days on a battery with this usable energy.", _CAPACITY, "kWh"),
    ] = None,
    charging: Ways = None,
    table: Annotated[
        Path | None,
        Option("Also write each day's row to this .csv or .xlsx file.", Kind(table_path)),
    ] = None,
    plot: Picture = None,
    reading: ReadingOptions = AS_STATED,
) -> BatteryUse:
    """Size a battery on days of driving, parking and charging.

    Each vehicle begins with a full battery. What it cannot charge in time is missing on the next
    day. A parked vehicle draws nothing.

    Returns:
        A `BatteryUse`: `capacity_for` a share of the days, its `interval`, and the
        `utility_factor`. With a capacity, its `operation` has the state of charge, the days that
        fall short, and the power from the grid.

    Examples:
        >>> days = pydcg.generate_days(days=28, vehicles=2, seed=1)
        >>> use = pydcg.battery_use(days, {"mass": 2600}, capacity=30, charging="power=7.4")
        >>> use.share_covered(use.capacity_for(95)) >= 95
        True
        >>> use.operation.charging_power.shape
        (24,)
    """
    refuse_inputs(filter(None, [table, plot]), items := items_of(driving))
    drawn = _drawn(items, vehicle, reading, each_sample=False)
    fleet = drawn.fleet(charging)
    sample = drawn.sample_of([int(trips[0]) for trips in fleet.days()])
    use = battery_use_of(fleet, capacity, name_of(drawn.vehicles), sample)
    if table is not None:
        write_rows(table, *use.day_table())
    if plot is not None:
        from pydcg.api.pictures import battery_view, views

        views.save(battery_view(use), plot)
    return use


@verb
def export_usage(
    driving: DatedDriving,
    path: Annotated[Path, Option("The .csv file to write.", Kind(_csv))],
    capacity: Annotated[float, Option("The battery's usable energy.", _CAPACITY, "kWh")],
    vehicle: OwnVehicle = None,
    *,
    charging: Ways = None,
    step: Annotated[float, Option("The time between two rows.", Number(0.1, 3600), "s")] = 60.0,
    reading: ReadingOptions = AS_STATED,
) -> list[Path]:
    """Write a battery's power and state of charge over time, for a model of its ageing.

    The columns are `Time_s` from the first midnight, `Power_W`, which is the mean until the next
    row and positive for discharge, and `SOC` from 0 to 1 of the usable energy.

    Returns:
        The files written. With several vehicles, each name has a label and the first date.

    Examples:
        >>> week = pydcg.generate_days(days=7, seed=1)
        >>> [file.name for file in pydcg.export_usage(week, "usage.csv", 150, step=600)]
        ['usage.csv']
    """
    export = usage_export(driving, path, capacity, vehicle, charging, step, reading)
    refuse_inputs(export.files, export.sources)
    return export.write()


@dataclass
class _Drawn:
    """All that is kept of trips once their speeds are turned into energy."""

    draws: list[Draw] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    vehicles: list[Vehicle] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    calendars: set[range | None] = field(default_factory=set)

    def fleet(self, charging: tuple[Charging, ...] | None) -> ElectricFleet:
        calendar = next(iter(self.calendars)) if len(self.calendars) == 1 else None
        timetable, labels = Timetable.of(self.draws, self.names, calendar)
        return ElectricFleet(self.draws, timetable, labels, charging or OVERNIGHT)

    def sample_of(self, first_trips: Sequence[int]) -> Sample:
        """The measured days behind the days that begin with these trips."""
        for sample in self.samples:
            if not sample.behind:
                return sample._replace(groups=np.zeros(len(first_trips), np.int64))
        behind = [row for sample in self.samples for row in sample.behind]
        days, vehicles = zip(*(behind[trip] for trip in first_trips), strict=True)
        return Sample.of(days, vehicles, "day")


def _drawn(
    items: list[Any], vehicle: Vehicle | None, reading: ReadingOptions, each_sample: bool
) -> _Drawn:
    """Files of cycles are read one at a time, as the speeds of many years may not fit in memory."""

    def add(drawn: _Drawn, rows: list[Cycle | Trip]) -> _Drawn:
        refuse_reading_without_logs(rows, reading)
        driving = as_driving(rows, vehicle, reading.ts)
        drawn.draws += [Draw.of(trip, each_sample) for trip in driving.trips]
        drawn.names += driving.names
        drawn.vehicles += dict.fromkeys(trip.vehicle for trip in driving.trips)
        drawn.samples.append(driving.sample)
        drawn.calendars.add(days_asked_for(rows))
        return drawn

    drawn = _Drawn()
    for file in _files_of(items):
        if not (cycles := cycles_in(file)):
            break
        add(drawn, list(cycles))
    else:
        if drawn.draws:
            return drawn
    return add(_Drawn(), rows_of(items, reading))


def _files_of(items: list[Any]) -> list[Path]:
    """The files that the items name; none if any item is something else."""
    if not all(isinstance(item, str | os.PathLike) for item in items):
        return []
    found = list(chunks(items, AS_STATED))
    files = [one.path for one in found if isinstance(one, LogFile)]
    return files if len(files) == len(found) else []


@dataclass(frozen=True)
class UsageExport:
    """Usage profiles that are ready to be written to their `files`."""

    path: Path
    files: list[Path]
    sources: list[Any]
    fleet: ElectricFleet
    vehicle_name: str
    capacity: float
    step: float

    def write(self) -> list[Path]:
        """Write the files, and return them."""
        short_days = 0

        def profiles() -> Iterator[Iterator[Floats]]:
            nonlocal short_days
            for schedule in map(self.fleet.schedule, self.fleet.timetable.vehicles):
                held, lacked = run(schedule.energy, self.capacity)
                short_days += int(np.sum(schedule.by_day(lacked, np.maximum) > NEGLIGIBLE))
                yield usage_profile(schedule.history(held), self.capacity, self.step)

        write_profiles(self.path, self.files, profiles())
        if short_days:
            warn(
                f"The battery runs empty on {short_days:,} days, and its power is 0 while it is; "
                "give a larger capacity or more charging to have all the driving in the profile."
            )
        return self.files


def usage_export(
    driving: Any,
    path: Path,
    capacity: float,
    vehicle: Vehicle | None,
    charging: tuple[Charging, ...] | None,
    step: float,
    reading: ReadingOptions,
) -> UsageExport:
    """`export_usage` up to the writing, for checked arguments."""
    drawn = _drawn(items := items_of(driving), vehicle, reading, each_sample=True)
    fleet = drawn.fleet(charging)
    first_days = [date_of(int(fleet.timetable.logged(own)[0])) for own in fleet.timetable.vehicles]
    files = names.dated(path, list(zip(fleet.labels, first_days, strict=True)))
    return UsageExport(path, files, items, fleet, name_of(drawn.vehicles), capacity, step)
