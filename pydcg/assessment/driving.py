"""Trips or cycles as the rows of a result: their names, vehicle, and the measurements behind."""

import copy
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Ints
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle


class Sample(NamedTuple):
    """The measured driving behind some rows, which decides how sure a percentile of them is.

    Attributes:
        groups: For each row, a number that it shares with all the rows that it depends on.
        measured: How many measured trips lie behind the rows.
        basis: How an interval is found, or why there is none, in a sentence.
        behind: Each row's measured trip and vehicle; empty where these are not known.
    """

    groups: Ints
    measured: int
    basis: str
    behind: Sequence[tuple[object, object]] = ()

    @classmethod
    def of(
        cls, trips: Sequence[object], vehicles: Sequence[object], kind: str = "trip"
    ) -> "Sample":
        """From a key for each row's measured trip, and one for its vehicle, or None if unknown.

        `kind` is the word for a trip in `basis`. It is "day" where the rows are days.
        """
        behind = list(zip(trips, vehicles, strict=True))
        measured, known = len(set(trips)), set(vehicles) - {None}
        if measured < 2:
            alone = cls.none(len(trips), f"one {kind} tells nothing of other {kind}s")
            return alone._replace(behind=behind)
        unknown = {trip for trip, vehicle in behind if vehicle is None}
        if len(known) < 2:
            caution = "They hold for these vehicles only; label the vehicles to judge others."
            if known and not unknown:
                caution = "They hold for this one vehicle only."
            basis = f"Intervals come from resampling {measured:,} measured {kind}s. {caution}"
            return cls(_numbered(trips), measured, basis, behind)
        keys = [
            ("trip", trip) if vehicle is None else ("vehicle", vehicle) for trip, vehicle in behind
        ]
        others = f", and {len(unknown):,} {kind}s of unknown vehicles" if unknown else ""
        basis = f"Intervals come from resampling {len(known):,} measured vehicles{others}."
        return cls(_numbered(keys), measured, basis, behind)

    @classmethod
    def of_trips(cls, trips: Sequence[Trip]) -> "Sample":
        """Measured trips, whose label `vehicle` says which belong together."""
        return cls.of(range(len(trips)), [trip.labels.get("vehicle") for trip in trips])

    @classmethod
    def none(cls, rows: int, reason: str) -> "Sample":
        """Rows that allow no interval."""
        return cls(np.zeros(rows, np.int64), 0, f"There are no intervals, as {reason}.")


class Driving(NamedTuple):
    """Speed traces, each with the vehicle that its figures are for, and a name of its own."""

    trips: list[Trip]
    names: list[str]
    sample: Sample


def for_vehicle(trips: Sequence[Trip], vehicle: Vehicle | None) -> list[Trip]:
    """The trips as if this vehicle had driven them. Without one, each keeps its own."""
    if vehicle is None:
        return list(trips)
    copies = [copy.copy(trip) for trip in trips]
    for trip in copies:
        trip.vehicle = vehicle
    return copies


def name_of(vehicles: Sequence[Vehicle]) -> str:
    """What a table or a plot calls the vehicle, or the vehicles, that it is for."""
    first, *others = distinct = dict.fromkeys(vehicles)
    if not others:
        return str(first)
    masses = [vehicle.mass for vehicle in distinct]
    return f"each trip's own ({len(distinct)} kinds, of {min(masses):g} to {max(masses):g} kg)"


def row_names(sources: Sequence[str], kinds: Sequence[str]) -> list[str]:
    """Each row's source, such as its file; and a number where a source gave several rows."""
    rows = list(zip(sources, kinds, strict=True))
    totals, seen = Counter(rows), Counter[tuple[str, str]]()
    names = []
    for source, kind in rows:
        seen[source, kind] += 1
        numbered = f"{kind} {seen[source, kind]}"
        if not source:
            names.append(numbered)
        else:
            names.append(source if totals[source, kind] == 1 else f"{source}, {numbered}")
    return names


def _numbered(keys: Sequence[object]) -> Ints:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
