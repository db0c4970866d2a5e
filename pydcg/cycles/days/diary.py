"""The measured days, and how a generated vehicle's days are drawn from them.

A generated vehicle gets a habit that one measured vehicle may have. It then takes whole measured
days, from each vehicle in proportion to how likely that one is to have this habit. Over many
generated vehicles every measured day is thus taken about equally often.
"""

from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.errors import warn
from pydcg.cycles.days.habits import Habits
from pydcg.cycles.purposes.trip_choice import GOLDEN
from pydcg.trips.days import DAY, SATURDAY, WEEK, Timetable, without_overlap

# Each weekday has days of its own once all seven were logged this often. Fewer would keep more of
# what sets a Friday apart, but repeat the same few days.
_ENOUGH_OF_A_WEEKDAY = 10
_FEW_OF_A_KIND = 5  # with fewer working days or weekend days than this, the user is told
# The habits that generated vehicles choose from. More cover a large fleet better, and are slower.
_HABITS = 1024


class Itinerary(NamedTuple):
    """The trips that one generated vehicle is to drive.

    Attributes:
        trips: The measured trip that each one follows.
        day: The number of each one's day.
        departure: When each is due to leave [s].
        parking: How long it then stays, if another trip follows on that day; otherwise 0 [s].
    """

    trips: Ints
    day: Ints
    departure: Floats
    parking: Floats

    def departures(self, duration: Floats) -> Floats:
        """When trips of these durations leave [s]. One that takes longer puts off the next."""
        return without_overlap(self.departure, duration + self.parking)


class Diary:
    """Every logged day of the measured vehicles, and the days that one seed draws from them.

    Attributes:
        owner, day: Each logged day's vehicle, numbered from 0, and its number.
        trips: Each logged day's trips, in the order of time.
    """

    def __init__(self, timetable: Timetable, distance: Floats, seed: int) -> None:
        self._timetable, self._seed = timetable, seed
        self.trips: list[Ints] = []
        days = []
        for own in timetable.vehicles:
            driven = {timetable.day[trips[0]]: trips for trips in timetable.days_of(own)}
            days.append(timetable.logged(own))
            self.trips += [driven.get(day, own[:0]) for day in days[-1]]
        self.day = np.concatenate(days)
        self.owner = np.repeat(np.arange(len(days)), [one.size for one in days])

        km = np.array([distance[trips].sum() for trips in self.trips])
        self._habits = Habits.of(self.owner, self._figures(km))
        self._lined_up = self._habits_by_distance(km)
        weekday = self.day % WEEK
        has_enough = np.bincount(weekday, minlength=WEEK).min() >= _ENOUGH_OF_A_WEEKDAY
        kinds = np.arange(WEEK) if has_enough else np.arange(WEEK) >= SATURDAY
        self._days_like = [np.flatnonzero(kinds[weekday] == kind) for kind in kinds]

    def _figures(self, km: Floats) -> Floats:
        """Whether, how far and how early each day drove; for working days, then for weekends."""
        first = [
            self._timetable.departure[trips[0]] if trips.size else np.nan for trips in self.trips
        ]
        time_of_day = np.array(first) - self.day * DAY
        is_driven = ~np.isnan(time_of_day)
        figures = np.array([is_driven, np.where(is_driven, np.log1p(km), np.nan), time_of_day])
        is_weekend = self.day % WEEK >= SATURDAY
        return np.vstack([np.where(kind, figures, np.nan) for kind in (~is_weekend, is_weekend)])

    def _habits_by_distance(self, km: Floats) -> Floats:
        """Habits that stand for the measured working days, from the least driving to the most."""
        random = np.random.default_rng([self._seed, 0])
        days = np.flatnonzero(self.day % WEEK < SATURDAY)
        days = days if days.size else np.arange(self.day.size)
        places = (np.arange(_HABITS) + random.random()) / _HABITS
        habits = self._habits.draw(self.owner[days[(places * days.size).astype(int)]], random)
        own_km, own_days = np.bincount(self.owner, km), np.bincount(self.owner)
        shares = (_weights(self._habits.log_density(habit)) for habit in habits)
        mean_km = [share @ own_km / (share @ own_days) for share in shares]
        return np.asarray(habits[np.argsort(mean_km, kind="stable")])

    def warn_of_gaps(self, days: range) -> None:
        """Say what the logs cannot tell of these days."""
        is_driven = np.array([trips.size > 0 for trips in self.trips])
        kinds = {"Saturdays and Sundays": True, "days from Monday to Friday": False}
        for kind, is_weekend in kinds.items():
            logged = (self.day % WEEK >= SATURDAY) == is_weekend
            wanted = sum((day % WEEK >= SATURDAY) == is_weekend for day in days)
            if wanted and not is_driven[logged].any():
                warn(f"The logs hold no driving on {kind}, so none is generated on them.")
            elif logged.sum() < min(wanted, _FEW_OF_A_KIND):
                warn(f"Of {kind} the logs hold only {logged.sum()}, which all such days repeat.")
        if len(days) > 1 and np.bincount(self.owner).max() == 1:
            warn(
                "No vehicle was logged for more than one day. The logs thus show neither habits "
                "nor days without driving, and each vehicle takes its days from all of them."
            )

    def itinerary(self, vehicle: int, days: range) -> Itinerary:
        """The trips of the generated vehicle with this number, on the days with these numbers."""
        drawn = self.draw(vehicle, days)
        chosen = [(day, one) for day, one in zip(days, drawn.tolist(), strict=True) if one >= 0]
        counts = [self.trips[one].size for _, one in chosen]
        trips = np.concatenate([np.zeros(0, np.int64), *(self.trips[one] for _, one in chosen)])
        new_day = np.repeat(np.array([day for day, _ in chosen], int), counts)

        timetable = self._timetable
        departure = timetable.departure[trips] + (new_day - timetable.day[trips]) * DAY
        arrival = departure + timetable.duration[trips]
        parking = np.zeros(trips.size)
        parking[:-1] = np.where(np.diff(new_day) == 0, departure[1:] - arrival[:-1], 0)
        return Itinerary(trips, new_day, departure, parking.clip(0))

    def draw(self, vehicle: int, days: range) -> Ints:
        """The logged day that each of these days repeats; -1 where none is of its kind."""
        place = (np.random.default_rng([self._seed, 1]).random() + vehicle * GOLDEN) % 1
        likeness = self._habits.log_density(self._lined_up[int(place * _HABITS)])[self.owner]
        random = np.random.default_rng([self._seed, 2, vehicle])
        luck, weekdays = random.random(len(days)), np.array(days) % WEEK
        drawn = np.full(len(days), -1)
        for weekday, pool in enumerate(self._days_like):
            if pool.size:
                weights = _weights(likeness[pool]).cumsum()
                due = weekdays == weekday
                drawn[due] = pool[np.searchsorted(weights, luck[due] * weights[-1], "right")]
        return drawn


def _weights(log_density: Floats) -> Floats:
    """Weights in proportion to densities, which may all be too small for a float."""
    return np.asarray(np.exp(log_density - log_density.max()))
