"""What a battery of a given capacity goes through."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg.assessment.battery import store
from pydcg.assessment.battery.schedule import History, Schedule
from pydcg.trips.days import DAY, HOUR, moment_of

CHARGE_EDGES = np.linspace(0, 1, 11)  # The edges of the bins of state of charge.
NEGLIGIBLE = 1e-9  # A lack of this much energy is only a rounding error [kWh].
_YEAR = 365  # [days]
_COUNTED_EVERY = 60  # The step of the histogram of charge [s]. A shorter one is finer and slower.
_MOST_PROFILE_ROWS = 40_000_000  # A year with a row each second has 32 million.
_PROFILE_ROWS_AT_ONCE = 500_000


class StateOfCharge(NamedTuple):
    """One vehicle's state of charge over time. It runs straight from each point to the next.

    Attributes:
        vehicle: The vehicle's label.
        start: The midnight before its first logged day.
        time: Since `start` [s].
        values: From 0 for empty to 1 for full, of the usable energy.
    """

    vehicle: str
    start: datetime
    time: Floats
    values: Floats


class Operation(NamedTuple):
    """What a battery of a given capacity goes through. Arrays by day follow `BatteryUse.days`.

    Every trip is completed. What an empty battery lacks comes from elsewhere, and is its shortfall.

    Attributes:
        capacity: The usable energy [kWh].
        shortfall: What each day lacked [kWh]; 0 where the battery lasted.
        first_charge: The state of charge at each day's first departure, from 0 to 1.
        lowest_charge: The lowest state of charge of each day.
        charged: The energy from the grid, from each day's first departure to the next day's [kWh].
        full_cycles: Equivalent full cycles of a vehicle in a year: all that is discharged, also
            what recuperation had brought, over the capacity.
        charge_edges, time_at_charge: Bins of state of charge, and the share of time in each [%].
        charging_power: The mean power from the grid in each hour of the day, for a vehicle [kW].
        fleet_charging_power: The same for all the vehicles together [kW].
        state_of_charge: A `StateOfCharge` for each vehicle.
    """

    capacity: float
    shortfall: Floats
    first_charge: Floats
    lowest_charge: Floats
    charged: Floats
    full_cycles: float
    charge_edges: Floats
    time_at_charge: Floats
    charging_power: Floats
    fleet_charging_power: Floats
    state_of_charge: list[StateOfCharge]


def operation(schedules: Sequence[Schedule], labels: Sequence[str], capacity: float) -> Operation:
    """Run each vehicle's schedule on a battery of this capacity [kWh]."""
    by_day, histories = [], []
    discharged, logged, by_hour, by_charge = 0.0, 0, np.zeros(24), np.zeros(CHARGE_EDGES.size - 1)
    for schedule, label in zip(schedules, labels, strict=True):
        held, lacked = store.run(schedule.energy, capacity)
        grid = np.diff(held) * schedule.from_grid
        by_day.append(
            [
                schedule.by_day(np.where(lacked > NEGLIGIBLE, lacked, 0)),
                held[schedule.first_steps] / capacity,
                schedule.by_day(held[1:], np.minimum) / capacity,
                schedule.by_day(grid),
            ]
        )
        discharged += float(np.maximum(-np.diff(held), 0).sum())
        logged += schedule.logged.size
        steps = np.flatnonzero(grid > NEGLIGIBLE)
        by_hour += _by_hour(schedule.time[steps], schedule.flow_ends(held)[steps], grid[steps])

        time, held = schedule.history(held)
        histories.append(StateOfCharge(label, moment_of(time[0]), time - time[0], held / capacity))
        moments = schedule.logged[:, None] * DAY + np.arange(0, DAY, _COUNTED_EVERY)
        charge = np.interp(moments.ravel(), time, held / capacity).clip(0, 1)
        by_charge += np.histogram(charge, by_charge.size, (0, 1))[0]
    shortfall, first_charge, lowest_charge, charged = np.hstack(by_day)
    return Operation(
        capacity,
        shortfall,
        first_charge,
        lowest_charge,
        charged,
        discharged / capacity / logged * _YEAR,
        CHARGE_EDGES.copy(),
        100 * by_charge / by_charge.sum(),
        by_hour / logged,
        by_hour / logged * len(schedules),
        histories,
    )


def _by_hour(begin: Floats, end: Floats, energy: Floats) -> Floats:
    """Energies that flow evenly over spans of time [s], summed by the hour of the day."""

    def spent_in_each_hour(time: Floats) -> Floats:
        days, rest = np.divmod(time[:, None], DAY)
        return np.asarray(days * HOUR + np.clip(rest - np.arange(24) * HOUR, 0, HOUR))

    seconds = spent_in_each_hour(end) - spent_in_each_hour(begin)
    return np.asarray((energy / np.maximum(end - begin, 1e-9)) @ seconds)


def usage_profile(history: History, capacity: float, step: float) -> Iterator[Floats]:
    """Blocks of rows of time [s], power [W] and state of charge, at even steps [s].

    The power is the mean until the next row, and positive when the battery is discharged.
    """
    time, held = history
    count = math.ceil((time[-1] - time[0]) / step) + 1
    if count > _MOST_PROFILE_ROWS:
        raise InputError(
            f"A usage profile would have {count:,} rows, and the limit is {_MOST_PROFILE_ROWS:,}; "
            "give a longer step, or fewer days."
        )
    for first in range(0, count, _PROFILE_ROWS_AT_ONCE):
        rows = np.arange(first, min(first + _PROFILE_ROWS_AT_ONCE, count) + 1) * step
        energy = np.interp(time[0] + rows, time, held)
        watts = (energy[:-1] - energy[1:]) * 1000 * HOUR / step
        yield np.column_stack([rows[:-1], watts, energy[:-1] / capacity])
