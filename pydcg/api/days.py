"""Making days and years of driving."""

import reprlib
from concurrent.futures import Executor
from dataclasses import dataclass
from datetime import date, datetime
from itertools import compress
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from pydcg._core.arguments import seed_or_new
from pydcg._core.errors import InputError, warn
from pydcg._core.options import Group, Kind, Option, Seed, Whole, refuse_unused, verb
from pydcg._core.parallel import Progress, Reporting, Workplace
from pydcg.api.arguments import Workers, thread_count
from pydcg.api.sources.fitting import Fitting, fit_sources
from pydcg.api.sources.references import name_after, tpm_in
from pydcg.cycles.cycle import Cycle
from pydcg.cycles.days.generation import Calendar, Generated
from pydcg.cycles.request import Grade, LimitingVehicle, Request
from pydcg.io import mat
from pydcg.io.builtin.tpms import DAYS, builtin_tpm
from pydcg.io.exports import names
from pydcg.io.exports.days import DayExport, periods_over
from pydcg.io.exports.job import Export
from pydcg.io.files import Drafts
from pydcg.io.logs.options import AS_STATED, ReadingOptions
from pydcg.io.thesis.cycles_file import cycles_to_struct
from pydcg.measures.categories import CATEGORIES
from pydcg.measures.states import ACC_RES, VEL_RES
from pydcg.model.tpm import TPM
from pydcg.trips.days import day_of

DaysSource = Annotated[
    Any,
    Option(
        "Logs with dates, or a TPM that was fitted with keep set to days, or its file. By default "
        "the built-in TPM days, of cars around Chicago.",
        label="TPM",
    ),
]
_YEARS = range(1900, 2200)
# How many tasks may wait with their results, in a call that returns them and in one that writes.
_TASKS_AHEAD = 64
_TASKS_AHEAD_OF_WRITING = 10  # Each holds up to a vehicle's year, or about 50 MB for a car.


def _date(value: Any) -> date:
    try:
        moment = datetime.fromisoformat(str(value))
    except ValueError:
        moment = None
    if moment is None or moment.time() != datetime.min.time() or moment.year not in _YEARS:
        raise InputError(
            f"first_day must be a date, such as 2025-03-31, not {reprlib.repr(value)}."
        )
    return moment.date()


Days = Annotated[int, Option("The number of days in a row.", Whole(1, 3660))]
Vehicles = Annotated[int, Option("The number of vehicles.", Whole(1, 100_000))]


@dataclass(frozen=True)
class DayOptions(Group):
    """The options of `generate_days` that shape a vehicle's days."""

    first_day: Annotated[
        date | None,
        Option(
            "The first date, which sets the weekdays; by default Monday 2001-01-01.",
            Kind(_date),
            example="2025-03-31",
        ),
    ] = None
    vehicle: LimitingVehicle = None
    grade: Grade = None
    number: Annotated[
        int,
        Option(
            "Begin with this vehicle of the seed. Vehicle k is the same however many there are.",
            Whole(1, 10**6),
        ),
    ] = 1


_AS_MEASURED = DayOptions()


@verb
def generate_days(
    tpm: DaysSource = None,
    days: Days = 365,
    vehicles: Vehicles = 1,
    seed: Seed = None,
    *,
    options: DayOptions = _AS_MEASURED,
    workers: Workers = None,
    reading: ReadingOptions = AS_STATED,
    executor: Workplace = None,
    progress: Reporting = None,
) -> list[Cycle]:
    """Make days of new driving, with each vehicle's own habits.

    Each day repeats the course of one measured day of a similar vehicle: its trips, as new fleet
    cycles, at their times of day. Weekends come from weekends, and some days have no driving.

    Returns:
        A list of `Cycle`, vehicle by vehicle in the order of time. Each has its `start`, and its
        vehicle's number under `labels["vehicle"]`.

    Examples:
        >>> week = pydcg.generate_days("days", days=7, vehicles=2, seed=1)
        >>> week[0].start.year, week[-1].labels
        (2001, {'vehicle': '2'})
    """
    calendar = calendar_of(tpm, days, vehicles, seed, options, reading, executor)
    calendar.check_memory()
    made = calendar.generated(thread_count(workers, executor), executor, progress, _TASKS_AHEAD)
    return [cycle for vehicle in made for cycle in vehicle.cycles]


def calendar_of(
    source: Any,
    days: int,
    vehicles: int,
    seed: int | None,
    options: DayOptions,
    reading: ReadingOptions,
    executor: Executor | None,
) -> Calendar:
    """What checked arguments of `generate_days` ask for. Logs are fitted here."""
    tpm, seed = _tpm_of(source, reading, executor), seed_or_new(seed)
    request = Request(target="fleet", vehicle=options.vehicle, grade=options.grade)
    first = day_of(options.first_day)
    settings = {"days": days, "vehicles": vehicles, "seed": seed} | options.changed()
    if options.first_day is not None:
        settings["first_day"] = options.first_day.isoformat()
    if options.vehicle is not None:
        settings["vehicle"] = request.settings()["vehicle"]
    numbers = range(options.number - 1, options.number - 1 + vehicles)
    calendar = Calendar(tpm, request, numbers, range(first, first + days), seed, settings)
    calendar.diary.warn_of_gaps(calendar.days)
    return calendar


def _tpm_of(source: Any, reading: ReadingOptions, executor: Executor | None) -> TPM:
    tpm = builtin_tpm(DAYS) if source is None else tpm_in(source)
    if tpm is not None:
        refuse_unused(reading.changed(), "A TPM is no log")
        return tpm
    every_trip = CATEGORIES["all"]
    fitting = Fitting(reading, every_trip, VEL_RES, ACC_RES, keep="days", selecting=False)
    return fit_sources(source, fitting, name_after(source, every_trip), executor, None)


@dataclass
class Totals:
    """What was generated, summed over the vehicles."""

    trips: int = 0
    driven_days: int = 0
    distance: float = 0.0
    time_lost: float = 0.0

    def add(self, vehicle: Generated) -> Generated:
        """Count a vehicle, and pass it on."""
        self.trips += len(vehicle.cycles)
        self.driven_days += np.unique(vehicle.day).size
        self.distance += sum(cycle.distance for cycle in vehicle.cycles)
        self.time_lost += sum(cycle.time_lost for cycle in vehicle.cycles)
        return vehicle


class DaysWriter:
    """Generates days and writes them, one vehicle at a time, so that any number fits in memory.

    `exported-cycles` has a file for each vehicle. A format by time has one for each `per`.

    Attributes:
        files: Those that `write` may write. What it would refuse is refused at once.
    """

    def __init__(self, calendar: Calendar, job: Export, per: str | None) -> None:
        self._calendar, self._job, self._per = calendar, job, per or "day"
        self.totals = Totals()
        if job.format.write is None and per is None:
            self._by_time, self.files = None, _files_of_vehicles(calendar, job.path)
            job.check_place(self.files)
            names.refuse_leftovers(job.path, self.files)
            return
        tpm, request = calendar.tpm, calendar.request
        starts = calendar.days if self._per == "day" else calendar.days[:1]
        firsts = [(label, day) for label in calendar.labels for day in starts]
        is_hilly = tpm.terrain is not None if request.grade is None else request.grade
        vehicle = request.vehicle or tpm.vehicle
        self._by_time = DayExport.checked(job, firsts, tpm.ts, is_hilly, vehicle)
        self.files = self._by_time.all_files()

    def write(
        self, workers: int | None, executor: Executor | None, progress: Progress | None
    ) -> list[Path]:
        """Generate and write all the vehicles, and return the files."""
        calendar, threads = self._calendar, thread_count(workers, executor)
        made = calendar.generated(threads, executor, progress, _TASKS_AHEAD_OF_WRITING)
        vehicles = map(self.totals.add, made)
        if self._by_time is not None:
            return self._by_time.write(
                period
                for one in vehicles
                for period in periods_over(one.label, one.cycles, one.day, calendar.days, self._per)
            )
        with Drafts() as drafts:
            for file, vehicle in zip(self.files, (v for v in vehicles if v.cycles), strict=True):
                with drafts.open(file) as stream:
                    mat.dump(stream, {"ExportedCycles": cycles_to_struct(vehicle.cycles)})
        names.warn_of_namesakes(self._job.path, self.files)
        return self.files


def _files_of_vehicles(calendar: Calendar, path: Path) -> list[Path]:
    """A file for each vehicle that drives, with that vehicle's number."""
    last = calendar.vehicles.stop if len(calendar.vehicles) > 1 else 1
    numbered = names.numbered(path, last)[-len(calendar.vehicles) :]
    files = list(compress(numbered, map(calendar.drives, calendar.vehicles)))
    if not files:
        raise InputError("No vehicle drives on these days; ask for more days or vehicles.")
    if idle := len(numbered) - len(files):
        warn(f"{idle} of the vehicles do not drive on these days, and get no file.")
    return files
