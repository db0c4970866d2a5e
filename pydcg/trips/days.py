"""Trips as the days of vehicles: who drove when, and which days were logged.

A time is given in seconds since a Monday's midnight, so day 0 is a Monday.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Protocol, Self

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.errors import InputError, warn
from pydcg._core.markup import some_of

HOUR = 3600
DAY = 24 * HOUR
WEEK = 7  # [days]
SATURDAY = 5
MONDAY = datetime(2001, 1, 1)  # the origin of the times of trips that have a date

_USUAL_DAY_START = 3  # A day begins at this hour, so a late return belongs to the evening before.
_SHORTEST_REST = 4 * HOUR  # A shorter parking is a break within a shift [s].
# A day may begin at an hour that is busier than the quietest by this share of the busiest. More
# keeps the usual hour for more fleets, and cuts more of their shifts in two.
_QUIET = 0.1
# A vehicle with no trip for longer was probably not logged. A longer limit would count more
# holidays as days without driving, but also more pauses of the logger.
LONGEST_IDLE = 14  # [days]
_PADDING = 30.0  # Trips may overlap by this much, as their ends hold samples at rest [s].
# If at most this share of a vehicle's trips overlap, the cause is taken to be a clock that was
# set back. With more, the trips are taken to be those of several vehicles.
_RARE_OVERLAP = 0.01


class Dated(Protocol):
    """A trip or a cycle."""

    @property
    def start(self) -> datetime | None: ...
    @property
    def labels(self) -> dict[str, str]: ...
    @property
    def duration(self) -> float: ...


def seconds_of(moment: datetime) -> float:
    """The seconds from `MONDAY` to a date and time."""
    return (moment - MONDAY).total_seconds()


def moment_of(seconds: float) -> datetime:
    """The date and time that lies so many seconds after `MONDAY`."""
    return MONDAY + timedelta(seconds=float(seconds))


def day_of(text: str | date | None) -> int:
    """The number of a date's day; 0 for none."""
    return (date.fromisoformat(str(text)) - MONDAY.date()).days if text else 0


def date_of(day: int) -> date:
    """The date of a day's number."""
    return moment_of(day * DAY).date()


@dataclass(frozen=True, eq=False)
class Timetable:
    """When each of some trips was driven, and by whom.

    Attributes:
        owner: A number for each trip's vehicle.
        departure, duration: [s].
        calendar: For generated trips, the days that were asked for.
    """

    owner: Ints
    departure: Floats
    duration: Floats
    calendar: range | None = None

    @classmethod
    def of(
        cls, trips: Sequence[Dated], names: Sequence[str], calendar: range | None
    ) -> tuple[Self, list[str]]:
        """The timetable of dated trips, and the label of each vehicle's number."""
        check_dated([name for trip, name in zip(trips, names, strict=True) if trip.start is None])
        numbers: dict[str, int] = {}
        labels = (trip.labels.get("vehicle", "") for trip in trips)
        owner = np.array([numbers.setdefault(label, len(numbers)) for label in labels])
        departure = np.array([seconds_of(trip.start or MONDAY) for trip in trips])
        timetable = cls(owner, departure, np.array([trip.duration for trip in trips]), calendar)
        return timetable.one_at_a_time(list(numbers)), list(numbers)

    @cached_property
    def vehicles(self) -> list[Ints]:
        """For each vehicle, the numbers of its trips in the order of time."""
        order = np.lexsort((self.departure, self.owner))
        return np.split(order, np.flatnonzero(np.diff(self.owner[order])) + 1)

    @cached_property
    def day_start(self) -> int:
        """The hour at which a day begins: 3, or for night shifts the nearest hour of rest."""
        busy = np.zeros(24)
        for trips in self.vehicles:
            departure = self.departure[trips]
            arrival = departure + self.duration[trips]
            rests = departure[1:] - arrival[:-1] >= _SHORTEST_REST
            shifts = np.array([departure[np.append(True, rests)], arrival[np.append(rests, True)]])
            days_begun = (shifts[..., None] - np.arange(24) * HOUR) // DAY
            busy += (days_begun[1] - days_begun[0]).sum(axis=0)
        quiet = np.flatnonzero(busy <= busy.min() + _QUIET * busy.max())
        return int(quiet[np.abs((quiet - _USUAL_DAY_START + 12) % 24 - 12).argmin()])

    @cached_property
    def day(self) -> Ints:
        """The number of the day that each trip belongs to: the one in which it departs."""
        return ((self.departure - self.day_start * HOUR) // DAY).astype(np.int64)

    def logged(self, trips: Ints) -> Ints:
        """The days on which the vehicle of these trips was logged, with or without driving."""
        if self.calendar is None:
            return _logged_days(self.day[trips])
        return np.union1d(self._generated_days, self.day[trips])

    @cached_property
    def _generated_days(self) -> Ints:
        """Generated vehicles share their days. The trips may be only a part of the calendar's."""
        logged = _logged_days(self.day)
        return np.intersect1d(np.arange(logged[0], logged[-1] + 1), self.calendar or ())

    def days_of(self, trips: Ints) -> list[Ints]:
        """One vehicle's trips, as `vehicles` gives them, divided by day."""
        return np.split(trips, np.flatnonzero(np.diff(self.day[trips])) + 1)

    def one_at_a_time(self, labels: Sequence[str] = ()) -> Self:
        """The timetable without overlaps. Many of them mean that vehicles were not told apart."""
        departure, moved = self.departure.copy(), 0
        for trips in self.vehicles:
            times, durations = self.departure[trips], self.duration[trips]
            overlaps = np.maximum.accumulate(times + durations)[:-1] - times[1:] > _PADDING
            if overlaps.sum() > _RARE_OVERLAP * trips.size:
                label = labels[self.owner[trips[0]]] if labels else ""
                first = times[1:][overlaps][0]
                whose = f"The vehicle {label!r} has" if label else "There are"
                raise InputError(
                    f"{whose} two trips at once on {moment_of(first):%Y-%m-%d at %H:%M}, so these "
                    "are several vehicles, or a log was given twice. Tell vehicles apart by their "
                    "files' names, as in labels='{vehicle}_*', or by a column with group."
                )
            departure[trips] = without_overlap(times, durations)
            moved += int(overlaps.sum())
        if moved:
            warn(f"{moved} trips began before the previous one ended, and now follow it.")
        return replace(self, departure=departure)


def check_dated(undated: Sequence[str]) -> None:
    """Refuse the trips with these names, which have no start."""
    if undated:
        raise InputError(
            f"Days need the date and time of each trip, and there is none for {some_of(undated)}. "
            "Give logs with a column of dates and times, trips with a start, or what generate_days "
            "returned."
        )


def without_overlap(departure: Floats, duration: Floats) -> Floats:
    """The departures, each put off as far as needed for the trip before it to end."""
    before = np.cumsum(duration) - duration
    slack = departure - before
    return np.asarray(departure + (np.maximum.accumulate(slack) - slack))


def _logged_days(driven: Ints) -> Ints:
    """The days on which a vehicle was logged, from those on which it drove.

    They are the days from its first trip to its last, apart from very long pauses. Loggers write
    nothing on a day without driving. So where only a Saturday or a Sunday is missing from whole
    weeks, that day counts too: otherwise a fleet that rests at weekends would never be seen to.
    """
    days = np.unique(driven)
    periods = []
    for period in np.split(days, np.flatnonzero(np.diff(days) > LONGEST_IDLE + 1) + 1):
        first, last = int(period[0]), int(period[-1])
        missing = np.arange(last + 1, last + 1 + (first - last - 1) % WEEK)
        if (missing % WEEK >= SATURDAY).all():
            last += missing.size
        periods.append(np.arange(first, last + 1))
    return np.concatenate(periods)
