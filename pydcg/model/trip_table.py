"""The one table of a TPM's trips: each trip's values, vehicle and outline."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints
from pydcg.measures.energy import wheel_power
from pydcg.measures.outline import (
    METRES,
    STRETCH,
    Outline,
    as_totals,
    outline_of,
    unknown_stretches,
)
from pydcg.measures.variables import INDEX, NAMES
from pydcg.trips.days import DAY, WEEK, Timetable, check_dated, seconds_of
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle

UNKNOWN_OWNER = 0
_ENOUGH_WHOLE = 30  # So many whole trips make the bands, however much driving the fragments hold.
_NEARLY_WHOLE = 0.2  # A trip that is cut off under this share of its top speed lacks only seconds.

TRIP = np.dtype(
    [
        ("values", np.float64, (len(NAMES),)),  # the 27 characteristics and MTF
        ("level_energy", np.float64),  # at the wheels of its own vehicle, on a level road [kWh]
        ("energy", np.float64),  # the same with its grade [kWh]
        ("is_fragment", np.bool_),  # whether it was cut off in motion
        ("vehicle", np.int64),  # the place of its road load in `vehicles`
        ("owner", np.int64),  # the same number for all trips of one logged vehicle
        ("departure", np.float64),  # [s] since the Monday before its owner's first trip
        ("stretches", np.int64),  # the rows of its outline
    ]
)
"""One row of the table. NaN stands for what is not known."""


@dataclass(frozen=True, eq=False)
class TripTable:
    """What is kept of each trip.

    Attributes:
        rows: Of `TRIP`.
        outlines: Those of all the trips, one after another.
        vehicles: Each distinct `Vehicle` that drove them.
    """

    rows: np.ndarray
    outlines: Outline
    vehicles: tuple[Vehicle, ...]

    def __post_init__(self) -> None:
        # Plans are kept from one call to the next, and would not see an edit.
        self.rows.flags.writeable = self.outlines.flags.writeable = False

    @classmethod
    def of_trip(cls, trip: Trip, states: Ints, values: Floats) -> "TripTable":
        """The table of one trip, from its states and its 28 values."""
        outline = outline_of(trip, (states[:, 0] == 0) & (states[:, 1] == 0))
        level = Trip.unchecked(trip.speed, trip.ts, trip.vehicle, None, "", {})
        level_energy = _energy(level)
        energy = level_energy if trip.grade is None else _energy(trip)
        is_fragment = max(trip.speed[0], trip.speed[-1]) > _NEARLY_WHOLE * trip.speed.max()
        owner = _owner_code(trip.labels.get("vehicle"))
        departure = np.nan if trip.start is None else seconds_of(trip.start)
        row = values, level_energy, energy, is_fragment, 0, owner, departure, outline.size
        return cls(np.array([row], TRIP), outline, (trip.vehicle,))

    @classmethod
    def of_values(cls, values: Floats, vehicle: Vehicle) -> "TripTable":
        """Whole trips of which only the 28 values are known. Each is an outline of one stretch."""

        def column(name: str) -> Floats:
            return values[:, INDEX[name]]

        rows, outlines = np.zeros(len(values), TRIP), unknown_stretches(len(values))
        rows["values"], rows["stretches"], rows["departure"] = values, 1, np.nan
        rows["level_energy"] = rows["energy"] = column("MTF") * column("drivingDistance")
        outlines["seconds"] = column("drivingTime") - column("idleTime")
        outlines["wait"], outlines["end_speed"] = column("idleTime"), 0
        outlines["top_speed"] = column("maxVelocity")
        outlines["efforts"][:, METRES] = 1000 * column("drivingDistance")
        return cls(rows, outlines, (vehicle,))

    @classmethod
    def total(cls, parts: Sequence["TripTable"]) -> "TripTable":
        """Tables, one after another."""
        vehicles = dict.fromkeys(vehicle for part in parts for vehicle in part.vehicles)
        places = {vehicle: place for place, vehicle in enumerate(vehicles)}
        rows = _joined([part.rows for part in parts], TRIP)
        if len(vehicles) > 1:
            rows["vehicle"] = [places[p.vehicles[k]] for p in parts for k in p.rows["vehicle"]]
        return cls(rows, _joined([part.outlines for part in parts], STRETCH), tuple(vehicles))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def values(self) -> Floats:
        """Trips × 28."""
        values = np.ascontiguousarray(self.rows["values"])
        values.flags.writeable = False
        return values

    @cached_property
    def count_in_bands(self) -> int:
        """How many of the first trips give the bands: the whole ones, or all if those are few."""
        is_cut, km = self.rows["is_fragment"], self.values[:, INDEX["drivingDistance"]]
        whole = int(np.count_nonzero(~is_cut))
        is_enough = whole >= _ENOUGH_WHOLE or (whole >= 2 and km[~is_cut].sum() >= km[is_cut].sum())
        return whole if is_enough and not is_cut[:whole].any() else len(self)

    @cached_property
    def first_stretches(self) -> Ints:
        """Where each trip's outline begins in `outlines`."""
        return np.asarray(np.cumsum(self.rows["stretches"]) - self.rows["stretches"])

    def outline(self, trip: int) -> Outline:
        """One trip's."""
        first = self.first_stretches[trip]
        return self.outlines[first : first + self.rows["stretches"][trip]]

    def summed(self, by_stretch: Floats) -> Floats:
        """For each trip, the sum of a column of `outlines`."""
        return np.add.reduceat(by_stretch, self.first_stretches, dtype=np.float64)

    def vehicle(self, trip: int) -> Vehicle:
        """The one that drove a trip."""
        return self.vehicles[int(self.rows["vehicle"][trip])]

    @cached_property
    def median_vehicle(self) -> Vehicle:
        """The vehicle of the trip in the middle, when trips are ordered by their vehicle's mass."""
        masses = np.array([vehicle.mass for vehicle in self.vehicles])[self.rows["vehicle"]]
        return self.vehicle(int(np.lexsort([self.rows["vehicle"], masses])[(len(self) - 1) // 2]))

    def chosen(self, trips: Ints | Flags) -> "TripTable":
        """Some of the trips, in the given order."""
        rows, firsts = self.rows[trips], self.first_stretches[trips]
        counts = rows["stretches"]
        places = np.arange(counts.sum()) + np.repeat(firsts - (np.cumsum(counts) - counts), counts)
        return replace(self, rows=rows, outlines=self.outlines[places])

    def with_column(self, name: str, values: Floats | Ints) -> "TripTable":
        """The table with other values in one column."""
        rows = self.rows.copy()
        rows[name] = values
        return replace(self, rows=rows)

    def with_numbered_owners(self, first: int = 1) -> "TripTable":
        """The table with its known owners counted from `first`, in the order of their trips."""
        codes, seen, places = np.unique(self.rows["owner"], return_index=True, return_inverse=True)
        is_known = codes != UNKNOWN_OWNER
        numbers = np.where(is_known, seen, len(self)).argsort().argsort() + first
        return self.with_column("owner", np.where(is_known, numbers, UNKNOWN_OWNER)[places])

    @property
    def has_days(self) -> bool:
        """Whether it is known when each trip departed."""
        return bool(np.isfinite(self.rows["departure"]).all())

    @property
    def timetable(self) -> Timetable:
        """When each trip was driven, and by whom, in a table that `has_days`."""
        seconds = self.values[:, INDEX["drivingTime"]]
        return Timetable(self.rows["owner"], self.rows["departure"], seconds)

    def with_undated_days(self) -> "TripTable":
        """The table with each owner's departures counted from its first week, which hides dates.

        Trips without an owner count as those of one vehicle.
        """
        undated = np.count_nonzero(np.isnan(self.rows["departure"]))
        check_dated([f"{undated} of the {len(self)} trips"] if undated else [])
        owner = self.rows["owner"]
        table = self.with_column("owner", np.where(owner == UNKNOWN_OWNER, owner.max() + 1, owner))
        timetable = table.timetable.one_at_a_time()
        departure = timetable.departure.copy()
        for trips in timetable.vehicles:
            departure[trips] -= departure[trips[0]] // (WEEK * DAY) * (WEEK * DAY)
        # The difference of two large times has errors of rounding, which could betray the date.
        return table.with_column("departure", departure.round(3))

    def without_days(self) -> "TripTable":
        """The table without the times of its trips."""
        return self.with_column("departure", np.full(len(self), np.nan))

    def without_outlines(self) -> "TripTable":
        """The table with each trip as a single stretch."""
        totals = _joined([as_totals(self.outline(trip)) for trip in range(len(self))], STRETCH)
        return replace(self.with_column("stretches", np.ones(len(self), int)), outlines=totals)


def _energy(trip: Trip) -> float:
    return float(np.maximum(wheel_power(trip, trip.vehicle), 0).sum()) * trip.ts / 3600


def _owner_code(label: str | None) -> int:
    """A number that is the same for a label in every file. A TPM keeps only their order."""
    if label is None:
        return UNKNOWN_OWNER
    digest = hashlib.blake2b(label.encode(errors="replace"), digest_size=7).digest()
    return 1 + int.from_bytes(digest)


def _joined(parts: Sequence[np.ndarray], dtype: np.dtype) -> np.ndarray:
    """Like `np.concatenate`, which is slow on many small structured arrays."""
    return np.frombuffer(bytearray().join(part.tobytes() for part in parts), dtype)
