"""Quantities with a value for each trip or cycle, and their percentiles."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg._core.markup import html_table, shown
from pydcg.assessment import uncertainty
from pydcg.assessment.driving import Sample, name_of
from pydcg.assessment.uncertainty import CONFIDENCE
from pydcg.trips.vehicle import Vehicle

PERCENTILES = (50.0, 95.0)


class Table(NamedTuple):
    """Rows of text and numbers under headers. An empty cell is NaN."""

    headers: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True, eq=False, repr=False)
class PerTrip:
    """Quantities with a value for each trip or cycle.

    Attributes:
        each: For each quantity, an array with every trip's value.
        units: For each quantity, its unit.
        names: Each trip's name.
        vehicles: The vehicle that each trip's values are for.
        sample: The measured driving behind the trips; `basis` says it in words.
        percentiles: Those that tables show.
    """

    each: dict[str, Floats]
    units: dict[str, str]
    names: list[str]
    vehicles: list[Vehicle]
    sample: Sample
    percentiles: tuple[float, ...]

    @property
    def vehicle_name(self) -> str:
        """The vehicle that the figures are for, in words."""
        return name_of(self.vehicles)

    @property
    def basis(self) -> str:
        """How the intervals are found, or why there are none."""
        return self.sample.basis

    @property
    def mean(self) -> dict[str, float]:
        """Each quantity's mean over the trips."""
        return {name: float(values.mean()) for name, values in self.each.items()}

    @property
    def std(self) -> dict[str, float]:
        """Each quantity's standard deviation over the trips."""
        ddof = min(len(self.names) - 1, 1)
        return {name: float(values.std(ddof=ddof)) for name, values in self.each.items()}

    def percentile(self, at: float) -> dict[str, float]:
        """For each quantity, the value that `at` % of the trips stay within."""
        at = arguments.number(at, "The percentile", 0, 100)
        return {name: uncertainty.percentile(values, at) for name, values in self.each.items()}

    def interval(self, at: float) -> dict[str, tuple[float, float]]:
        """For each quantity, the 90 % interval of that percentile, as (low, high).

        It shows what other measured driving of the same kind could have given. Both ends are NaN
        where `basis` says that there is none, and an end is infinite where the trips are too few.
        """
        return {name: self.interval_of(name, at) for name in self.each}

    def interval_of(self, name: str, at: float) -> tuple[float, float]:
        """`interval` for one quantity."""
        at = arguments.number(at, "The percentile", 0, 100)
        return uncertainty.interval(self.each[name], self.sample.groups, at, self.sample.measured)

    def percentile_table(self, quantities: Sequence[str] | None = None) -> Table:
        """The percentiles with their intervals as text, to be read."""
        has_intervals = self.sample.measured > 0
        headers = ["Quantity", "Unit"]
        for at in self.percentiles:
            headers += [f"Percentile {at:g}", *[f"{CONFIDENCE} % interval"] * has_intervals]
        rows = []
        for name in quantities or self.each:
            row: list[object] = [name, self.units[name]]
            for at in self.percentiles:
                row.append(uncertainty.percentile(self.each[name], at))
                if has_intervals:
                    row.append(in_words(*self.interval_of(name, at)))
            rows.append(row)
        return Table(headers, rows)

    def tables(self) -> dict[str, Table]:
        """The tables to export, by name. Each row names its vehicle."""
        named = {vehicle: str(vehicle) for vehicle in set(self.vehicles)}
        labels = [f"{name} [{self.units[name]}]" for name in self.each]
        values = np.column_stack(list(self.each.values())).tolist()
        trips = [
            (name, *row, named[vehicle])
            for name, row, vehicle in zip(self.names, values, self.vehicles, strict=True)
        ]
        percentiles = [
            (label, at, uncertainty.percentile(self.each[name], at), *self.interval_of(name, at))
            for name, label in zip(self.each, labels, strict=True)
            for at in self.percentiles
        ]
        ends = (f"{CONFIDENCE} % interval, {end}" for end in ("low", "high"))
        return {
            "trips": Table(("Trip", *labels, "Vehicle"), trips),
            "percentiles": self._with_vehicle(
                ("Quantity", "Percentile", "Value", *ends), percentiles
            ),
        }

    def fields(self) -> dict[str, Any]:
        """All of the result as plain values, for a language without its methods."""
        percentiles = [
            {"at": at, "value": self.percentile(at), "interval": self.interval(at)}
            for at in self.percentiles
        ]
        return {
            "each": self.each,
            "mean": self.mean,
            "std": self.std,
            "percentiles": percentiles,
            "units": self.units,
            "names": self.names,
            "vehicle_name": self.vehicle_name,
            "basis": self.basis,
        }

    def _with_vehicle(self, headers: Sequence[str], rows: Sequence[Sequence[object]]) -> Table:
        vehicle = self.vehicle_name
        return Table((*headers, "Vehicle"), [(*row, vehicle) for row in rows])

    def _repr_html_(self) -> str:
        note = escape(f"Vehicle: {self.vehicle_name}. {self.basis}")
        return f"{html_table(*self.percentile_table())}<p>{note}</p>"

    def __repr__(self) -> str:
        return f"{type(self).__name__}(rows: {len(self.names):,}, for {self.vehicle_name})"


def columns_of(rows: Sequence[Mapping[str, float]]) -> dict[str, Floats]:
    """Each quantity's values, from each trip's quantities."""
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def in_words(low: float, high: float) -> str:
    """An interval, to three digits."""
    start, end = (shown(float(f"{value:.3g}")) for value in (low, high))
    if math.isinf(low):
        return "unknown" if math.isinf(high) else f"{end} or less"
    return f"{start} or more" if math.isinf(high) else f"{start} to {end}"
