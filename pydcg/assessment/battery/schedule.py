"""One vehicle's driving and parking, as one sequence of steps that take or offer energy."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, Self

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg.assessment.battery import store
from pydcg.assessment.battery.charging import Charging, parking
from pydcg.measures.energy import battery_power
from pydcg.trips.days import DAY, HOUR, Timetable
from pydcg.trips.trip import Trip

_LONGEST_STEP = 60.0  # While driving [s]. Shorter steps give a finer history, and take more memory.
_MOMENT = 1e-3  # A shorter time is only a rounding error [s].


class Draw(NamedTuple):
    """What one trip takes from the battery, in steps.

    Attributes:
        distance: [km].
        end: When each step ends, after the trip's start [s].
        energy: What each step takes [kWh]; negative when it recuperates.
    """

    start: datetime | None
    labels: dict[str, str]
    distance: float
    end: Floats
    energy: Floats

    @classmethod
    def of(cls, trip: Trip, each_sample: bool = False) -> Self:
        """Samples are joined as long as the energy flows one way, which changes no extreme."""
        energy = battery_power(trip, trip.vehicle) * (trip.ts / HOUR)
        begins = np.append(True, np.diff(energy > 0))
        begins[:: 1 if each_sample else int(_LONGEST_STEP / trip.ts)] = True
        first = np.flatnonzero(begins)
        end = np.append(first[1:], energy.size) * trip.ts
        return cls(trip.start, trip.labels, trip.distance, end, np.add.reduceat(energy, first))

    @property
    def duration(self) -> float:
        """[s]"""
        return float(self.end[-1])

    def as_one_step(self, per_km: float) -> Self:
        """The trip as if each km took the same energy [kWh]."""
        return self._replace(end=self.end[-1:], energy=np.array([per_km * self.distance]))


class History(NamedTuple):
    """The energy in a battery over time. It runs straight from each point to the next.

    Attributes:
        time: [s].
        held: [kWh].
    """

    time: Floats
    held: Floats


class Schedule(NamedTuple):
    """One vehicle's steps, from its first departure to a day after its last arrival.

    Attributes:
        time: When the first step begins, and when each one ends [s].
        energy: What each step takes from the battery [kWh]; negative where it offers some.
        from_grid: The grid's energy for each kWh that a step brings; 0 while driving.
        logged: The numbers of the days that were logged, with or without driving.
        first_steps: The first step of each day with driving.
        last_arrival: [s].
    """

    time: Floats
    energy: Floats
    from_grid: Floats
    logged: Ints
    first_steps: Ints
    last_arrival: float

    @classmethod
    def of(
        cls, own: Sequence[Draw], timetable: Timetable, trips: Ints, ways: Sequence[Charging]
    ) -> Self:
        """The schedule of one vehicle, from its `trips` in the timetable and their draws."""
        departure, day = timetable.departure[trips], timetable.day[trips]
        arrival = departure + timetable.duration[trips]
        next_departure = np.append(np.maximum(departure[1:], arrival[:-1]), arrival[-1] + DAY)
        is_night = np.append(np.diff(day) > 0, True)
        parked = parking(ways, arrival, next_departure, is_night)

        driving_end = [start + draw.end for start, draw in zip(departure, own, strict=True)]
        end = np.concatenate([*driving_end, parked.end])
        energy = np.concatenate([*(draw.energy for draw in own), -parked.offered])
        from_grid = np.append(np.zeros(end.size - parked.end.size), 1 / parked.efficiency)
        order = end.argsort(kind="stable")
        first_trips = np.unique(day, return_index=True)[1]
        first_steps = np.searchsorted(end[order], [driving_end[k][0] for k in first_trips])
        time = np.append(departure[0], end[order])
        logged = timetable.logged(trips)
        return cls(time, energy[order], from_grid[order], logged, first_steps, float(arrival[-1]))

    @property
    def span(self) -> tuple[float, float]:
        """From the midnight before the first logged day to that after the last [s]."""
        last_day = max(self.logged[-1], self.last_arrival // DAY)
        return float(self.logged[0] * DAY), float((last_day + 1) * DAY)

    def by_day(self, values: Floats, joining: np.ufunc = np.add) -> Floats:
        """The steps' values, joined from each day's first departure to the next day's."""
        return np.asarray(joining.reduceat(values, self.first_steps))

    def needed(self) -> Floats:
        """For each day, the least capacity that lasts through it [kWh]."""
        return self.by_day(store.needed_capacity(self.energy), np.maximum)

    def needed_from_full(self) -> Floats:
        """The same if each day began with a full battery."""
        refills = self.first_steps[1:] - 1
        energy = self.energy.copy()
        energy[refills] = -self.by_day(np.abs(self.energy))[:-1]
        return self._replace(energy=energy).needed()

    def flow_ends(self, held: Floats) -> Floats:
        """When each step's flow stops [s]: at its end, or once the battery is full or empty."""
        share = np.ones(self.energy.size)
        np.divide(-np.diff(held), self.energy, share, where=self.energy != 0)
        return np.asarray(self.time[1:] - (1 - share.clip(0, 1)) * np.diff(self.time))

    def history(self, held: Floats) -> History:
        """What `store.run` gave, over the `span`, with a point wherever a flow stops early."""
        stops = self.flow_ends(held)
        early = np.flatnonzero(stops < self.time[1:] - _MOMENT)
        time = np.insert(self.time, early + 1, stops[early])
        held = np.insert(held, early + 1, held[early + 1])
        points = np.unique(np.clip(np.append(time, self.span), *self.span))
        return History(points, np.interp(points, time, held))
