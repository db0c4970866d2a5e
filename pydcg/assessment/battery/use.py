"""The capacity that days of driving need."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pydcg._core import arguments
from pydcg._core.arrays import Floats, Ints
from pydcg._core.errors import warn
from pydcg._core.markup import html_table
from pydcg.assessment import uncertainty
from pydcg.assessment.battery import store
from pydcg.assessment.battery.charging import Charging, charging_in_words
from pydcg.assessment.battery.operation import Operation, operation
from pydcg.assessment.battery.schedule import Draw, Schedule
from pydcg.assessment.driving import Sample
from pydcg.assessment.per_trip import Table, in_words
from pydcg.trips.days import Timetable, date_of

SHARES = (50.0, 80.0, 90.0, 95.0, 99.0)  # Tables show the capacity for these shares of days [%].
# The utility factor is computed for these electric ranges [km], and interpolated between them.
RANGES = np.r_[0:100, 100:300:5, 300:2001:50].astype(float)
# Where slow charging adds more than this share to the capacity for most days, the user is told.
_NOTABLE_CARRY_OVER = 0.1


class ElectricFleet(NamedTuple):
    """What each dated trip draws from the battery, and how the vehicles charge.

    Attributes:
        labels: Each vehicle's label, in the order of the timetable's `vehicles`.
    """

    draws: Sequence[Draw]
    timetable: Timetable
    labels: list[str]
    charging: tuple[Charging, ...]

    def schedule(self, trips: Ints) -> Schedule:
        """The schedule of one vehicle, whose trips are one of the timetable's `vehicles`."""
        return Schedule.of([self.draws[k] for k in trips], self.timetable, trips, self.charging)

    def days(self) -> list[Ints]:
        """The trips of each driven day, vehicle by vehicle."""
        return [day for trips in self.timetable.vehicles for day in self.timetable.days_of(trips)]


class Days(NamedTuple):
    """The driven days, vehicle by vehicle in the order of time.

    Attributes:
        vehicle: Each day's vehicle, by its label.
        date: The date on which it begins.
        trips: The number of its trips.
        distance: [km].
        energy: What its trips take from the battery, less what they recuperate [kWh].
        needed: The least usable energy that lasts through it, with the charging given [kWh].
    """

    vehicle: NDArray[np.str_]
    date: NDArray[np.datetime64]
    trips: Ints
    distance: Floats
    energy: Floats
    needed: Floats


@dataclass(frozen=True, eq=False, repr=False)
class BatteryUse:
    """What days of driving, parking and charging ask of a battery.

    Attributes:
        days: For each driven day its `vehicle`, `date`, `trips`, `distance` [km], `energy` [kWh],
            and the capacity that it `needed` [kWh].
        logged_days: How many days the vehicles were logged, with or without driving.
        day_start: The hour at which a day begins.
        ranges, utility_factors: For a plug-in hybrid, electric ranges [km], and the share of all
            distance that each drives on the battery, from 0 to 1.
        operation: What a battery of the given `capacity` goes through; None without one.
        charging: The ways to charge.
        vehicle_name: The vehicle that the figures are for, in words.
        sample: The measured driving behind the days; `basis` says it in words.
    """

    days: Days
    logged_days: int
    day_start: int
    ranges: Floats
    utility_factors: Floats
    operation: Operation | None
    charging: tuple[Charging, ...]
    vehicle_name: str
    sample: Sample

    def capacity_for(self, share: float) -> float:
        """The least usable energy that lasts through `share` % of the driven days [kWh]."""
        return _covering(self.days.needed, arguments.number(share, "The share [%]", 0, 100))

    def interval(self, share: float) -> tuple[float, float]:
        """The 90 % interval of `capacity_for(share)`, as (low, high) [kWh].

        It shows what other measured driving of the same kind could have given. Both ends are NaN
        where `basis` says that there is none, and an end is infinite where the days are too few.
        """
        capacity = self.capacity_for(share)
        groups, measured = self.sample.groups, self.sample.measured
        low, high = uncertainty.interval(self.days.needed, groups, share, measured)
        return float(np.minimum(low, capacity)), float(np.maximum(high, capacity))

    def share_covered(self, capacity: float) -> float:
        """The share of the driven days that this usable energy [kWh] lasts through [%]."""
        capacity = arguments.number(capacity, "The capacity [kWh]", 0)
        return 100 * float(np.mean(self.days.needed <= capacity))

    def utility_factor(self, electric_range: float) -> float:
        """The electric share of all distance, for a plug-in hybrid of this range [km]."""
        km = arguments.number(electric_range, "The electric range [km]", 0, self.ranges[-1])
        return float(np.interp(km, self.ranges, self.utility_factors))

    @property
    def capacities(self) -> Floats:
        """The capacities at which one more day is covered [kWh]. With `shares` they are a curve."""
        return np.sort(self.days.needed)

    @property
    def shares(self) -> Floats:
        """The share of the driven days that each of the `capacities` lasts through [%]."""
        return 100 * np.arange(1, self.days.needed.size + 1) / self.days.needed.size

    @property
    def basis(self) -> str:
        """How the intervals are found, or why there are none."""
        return self.sample.basis

    def capacity_table(self) -> Table:
        """The capacity for some shares of the days, with its interval as text, to be read."""
        columns = 3 if self.sample.measured else 2
        headers = "Days covered [%]", "Usable energy [kWh]", f"{uncertainty.CONFIDENCE} % interval"
        rows = [(at, self.capacity_for(at), in_words(*self.interval(at))) for at in SHARES]
        return Table(headers[:columns], [row[:columns] for row in rows])

    def summary(self) -> list[str]:
        """Sentences on what the figures are for, and on the battery of the given capacity."""
        driven, vehicles = self.days.needed.size, np.unique(self.days.vehicle).size
        lines = [
            f"{vehicles:,} vehicle{'s' * (vehicles > 1)} drove on {driven:,} of "
            f"{self.logged_days:,} days. A day begins at {self.day_start}:00. {self.basis}",
            f"Vehicle: {self.vehicle_name}.",
            f"Charging: {charging_in_words(self.charging)}.",
        ]
        if (battery := self.operation) is not None:
            short = battery.shortfall[battery.shortfall > 0]
            lack = "no day falls short"
            if short.size:
                lack = (
                    f"{short.size:,} of the driven days ({100 * short.size / driven:.3g} %) fall "
                    f"short, by {np.median(short):.3g} kWh at the median and {short.max():.3g} kWh "
                    "at most"
                )
            lines.append(
                f"With {battery.capacity:g} kWh, {lack}. A year has {battery.full_cycles:.0f} "
                f"equivalent full cycles. Charging peaks in the hour from "
                f"{battery.charging_power.argmax()}:00, at a mean of "
                f"{battery.charging_power.max():.2g} kW for each vehicle."
            )
        return lines

    def day_table(self) -> Table:
        """A row for each driven day, to export."""
        days, battery = self.days, self.operation
        columns: dict[str, Any] = {
            "Label": days.vehicle,
            "Date": days.date.astype(str),
            "Trips": days.trips,
            "Distance [km]": days.distance,
            "Energy [kWh]": days.energy,
            "Capacity needed [kWh]": days.needed,
        }
        if battery is not None:
            columns |= {
                "Shortfall [kWh]": battery.shortfall,
                "First state of charge": battery.first_charge,
                "Lowest state of charge": battery.lowest_charge,
                "From the grid [kWh]": battery.charged,
            }
        rows = zip(*(values.tolist() for values in columns.values()), strict=True)
        return Table((*columns, "Vehicle"), [(*row, self.vehicle_name) for row in rows])

    def fields(self) -> dict[str, Any]:
        """All of the result as plain values, for a language without its methods."""
        texts = {"vehicle": self.days.vehicle.tolist(), "date": self.days.date.astype(str).tolist()}
        battery = self.operation
        histories = battery.state_of_charge if battery else []
        return {
            "capacity_for": np.array([self.capacity_for(share) for share in range(1, 101)]),
            "intervals": np.array(
                [(at, self.capacity_for(at), *self.interval(at)) for at in SHARES]
            ),
            "days": self.days._asdict() | texts,
            "logged_days": self.logged_days,
            "day_start": self.day_start,
            "ranges": self.ranges,
            "utility_factors": self.utility_factors,
            "operation": battery
            and battery._asdict()
            | {"state_of_charge": [h._asdict() | {"start": str(h.start)} for h in histories]},
            "charging": charging_in_words(self.charging),
            "vehicle_name": self.vehicle_name,
            "basis": self.basis,
        }

    def _repr_html_(self) -> str:
        return f"{html_table(*self.capacity_table())}<p>{escape(' '.join(self.summary()))}</p>"

    def __repr__(self) -> str:
        return f"BatteryUse({self.days.needed.size:,} driven days, for {self.vehicle_name})"


def battery_use_of(
    fleet: ElectricFleet, capacity: float | None, vehicle_name: str, sample: Sample
) -> BatteryUse:
    """The result for a fleet. The sample has a row for each of its `days`."""
    timetable, draws = fleet.timetable, fleet.draws
    schedules = [fleet.schedule(trips) for trips in timetable.vehicles]
    trips_by_day = fleet.days()
    first_trips = np.array([trips[0] for trips in trips_by_day])
    distance = np.array([draw.distance for draw in draws])
    energy = np.array([draw.energy.sum() for draw in draws])
    days = Days(
        np.array(fleet.labels)[timetable.owner[first_trips]],
        np.datetime64(date_of(0)) + timetable.day[first_trips],
        np.array([trips.size for trips in trips_by_day]),
        np.array([distance[trips].sum() for trips in trips_by_day]),
        np.array([energy[trips].sum() for trips in trips_by_day]),
        np.concatenate([schedule.needed() for schedule in schedules]),
    )
    _warn_of_slow_charging(days, np.concatenate([one.needed_from_full() for one in schedules]))
    electric = sum(_electric_km(fleet, trips, distance, energy) for trips in timetable.vehicles)
    return BatteryUse(
        days,
        sum(schedule.logged.size for schedule in schedules),
        timetable.day_start,
        RANGES.copy(),
        np.asarray(electric / max(distance.sum(), 1e-9)),
        None if capacity is None else operation(schedules, fleet.labels, capacity),
        fleet.charging,
        vehicle_name,
        sample,
    )


def _covering(values: Floats, share: float) -> float:
    """The least of the values that `share` % of them stay within."""
    count = math.ceil(share / 100 * values.size - 1e-9)
    return float(np.partition(values, count - 1)[count - 1]) if count else 0.0


def _electric_km(fleet: ElectricFleet, trips: Ints, distance: Floats, energy: Floats) -> Floats:
    """One vehicle's electric distance with each of the `RANGES`, at its mean energy per km."""
    km = distance[trips].sum()
    per_km = max(energy[trips].sum() / max(km, 1e-9), 1e-6)
    even = [fleet.draws[k].as_one_step(per_km) for k in trips]
    steps = Schedule.of(even, fleet.timetable, trips, fleet.charging).energy / per_km
    return np.array([km - store.run(steps, reach)[1].sum() for reach in RANGES]).clip(0)


def _warn_of_slow_charging(days: Days, needed_from_full: Floats) -> None:
    needed, own = _covering(days.needed, 95), _covering(needed_from_full, 95)
    if needed > (1 + _NOTABLE_CARRY_OVER) * own:
        warn(
            f"The charging is too slow or too rare to fill the battery between days. 95 % of the "
            f"days thus need {needed:.3g} kWh, where {own:.3g} kWh would do if each began full, "
            "and more days could need more."
        )
