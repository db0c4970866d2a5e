"""Where a cycle lies in its bands, and among the trips."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Flags, Floats
from pydcg.measures.trip_figures import TRIP_FIGURES
from pydcg.measures.variables import INDEX, NAMES, UNITS
from pydcg.sampling.terms import TOLERANCE

LIMIT = 25.0  # the thesis's width of a band [percentiles]
TABLE_HEADERS = ("No.", "Variable", "Unit", "Value", "Low", "High", "Percentile", "Status")


class Check(NamedTuple):
    """One variable of one cycle: its value, its band, and its percentile among the trips."""

    value: float
    low: float
    high: float
    percentile: float
    required: bool

    @property
    def inside(self) -> bool:
        """Whether the value lies in the band, ends included."""
        return self.low - TOLERANCE <= self.value <= self.high + TOLERANCE


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Mapping[str, Check]):
    """A `Check` for each variable, by name. The arrays are in the glossary's order.

    A variable without a band has NaN for its edges.

    Attributes:
        measured, low, high: Each variable's value and the edges of its band, in its own unit.
        percentiles: Where each value lies among the trips.
        required: Whether the cycle had to meet that band.
        limit: The width of the trips' own bands [percentiles]; NaN where they were not used.
        components: The checks on figures such as `energy`, and on clusters' principal components.
        stand_ins: What was judged in place of a variable, because a length was requested.
        basis: Where the required bands come from, in words.
    """

    measured: Floats
    low: Floats
    high: Floats
    percentiles: Floats
    required: Flags
    limit: float
    components: dict[str, Check] = field(default_factory=dict)
    stand_ins: dict[str, str] = field(default_factory=dict)
    basis: str = ""

    @property
    def variables(self) -> list[str]:
        """The variables that the cycle had to meet."""
        return [name for name, check in self.items() if check.required]

    @property
    def inside(self) -> Flags:
        """Whether each variable lies in its band, ends included."""
        return (self.low - TOLERANCE <= self.measured) & (self.measured <= self.high + TOLERANCE)

    @property
    def valid(self) -> bool:
        """Whether each required variable lies in its band."""
        checks = (*self.values(), *self.components.values())
        return all(check.inside for check in checks if check.required)

    def listing(self) -> str:
        """What the cycle had to meet, and what stands in for what."""
        met = ", ".join([*self.variables, *self.components]) or "nothing"
        swaps = ", ".join(f"{new} for {old}" for old, new in self.stand_ins.items())
        return met + (f" (with a length requested: {swaps})" if swaps else "")

    def table(self, is_other_vehicle: bool = False) -> list[tuple[object, ...]]:
        """One row under `TABLE_HEADERS` for each variable that the trips have values of.

        MTF is the logged vehicle's. Beside figures for another one, it is listed only if the cycle
        had to meet it, and then says whose it is.
        """
        checks: list[tuple[object, str, str, Check]]
        checks = [(INDEX[name] + 1, name, UNITS[name], check) for name, check in self.items()]
        checks += [
            ("", name, TRIP_FIGURES[name].unit if name in TRIP_FIGURES else "", check)
            for name, check in self.components.items()
        ]
        rows: list[tuple[object, ...]] = []
        for number, name, unit, check in checks:
            is_foreign = is_other_vehicle and name == "MTF"
            if check.required or not (is_foreign or np.isnan(check.percentile)):
                title = f"{name} of the logged vehicle" if is_foreign else name
                rows.append((number, title, unit, *check[:4], self._status(name, check)))
        return rows

    def _status(self, name: str, check: Check) -> str:
        if name in self.stand_ins and not check.required:
            return f"judged as {self.stand_ins[name]}"
        marks = {(True, True): "validated", (True, False): "missed", (False, True): "in band"}
        return marks.get((check.required, check.inside), "")

    def __getitem__(self, name: str) -> Check:
        columns = self.measured, self.low, self.high, self.percentiles, self.required
        return Check(*(column[INDEX[name]].item() for column in columns))

    def __iter__(self) -> Iterator[str]:
        return iter(NAMES)

    def __len__(self) -> int:
        return len(NAMES)

    def __repr__(self) -> str:
        return f"Validation(valid={self.valid}, limit={self.limit:g}, variables={self.variables})"
