"""The trips' percentile bands, and where a cycle lies in them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pydcg.arrays import Flags, Floats
from pydcg.compiled import kernel
from pydcg.measures.variables import INDEX, NAMES, UNITS

LIMIT = 25.0  # the thesis's width of a band [percentiles]
TOLERANCE = 1e-9  # keeps a value on a band's edge inside, whatever the rounding noise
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
    """A `Check` for each variable, by name. The arrays are in the glossary's order."""

    measured: Floats
    low: Floats
    high: Floats
    percentiles: Floats
    required: Flags
    limit: float

    @property
    def variables(self) -> list[str]:
        """The variables that the cycle had to meet."""
        return [name for name, check in self.items() if check.required]

    @property
    def valid(self) -> bool:
        """Whether each required variable lies in its band."""
        return all(check.inside for check in self.values() if check.required)

    def table(self) -> list[tuple[object, ...]]:
        """One row under `TABLE_HEADERS` for each variable that the trips have a band for."""
        marks = {(True, True): "validated", (True, False): "missed", (False, True): "in band"}
        return [
            (INDEX[name] + 1, name, UNITS[name], *c[:4], marks.get((c.required, c.inside), ""))
            for name, c in self.items()
            if not np.isnan(c.low)
        ]

    def __getitem__(self, name: str) -> Check:
        columns = self.measured, self.low, self.high, self.percentiles, self.required
        return Check(*(column[INDEX[name]].item() for column in columns))

    def __iter__(self) -> Iterator[str]:
        return iter(NAMES)

    def __len__(self) -> int:
        return len(NAMES)

    def __repr__(self) -> str:
        return f"Validation(valid={self.valid}, limit={self.limit:g}, variables={self.variables})"


class Bands:
    """The middle `limit` percentiles of each variable, over trips × 28 statistics."""

    def __init__(self, statistics: Floats, limit: float, variables: tuple[str, ...]) -> None:
        self.limit = limit
        self.variables = variables
        self._ordered = np.ascontiguousarray(np.sort(statistics, axis=0).T)
        self.low, self.high = band_edges(statistics, limit)
        self.required = np.isin(NAMES, variables)
        self._floor = np.where(self.required, self.low - TOLERANCE, -np.inf)
        self._ceiling = np.where(self.required, self.high + TOLERANCE, np.inf)

    def hold(self, values: Floats) -> bool:
        """Whether each required variable lies in its band."""
        return bool(((values >= self._floor) & (values <= self._ceiling)).all())

    def check(self, values: Floats) -> Validation:
        """Where the 28 values lie."""
        percentiles = _percentiles(self._ordered, values)
        return Validation(values, self.low, self.high, percentiles, self.required, self.limit)


def band_edges(statistics: Floats, limit: float) -> Floats:
    """Two rows: the lower and the upper edge of each variable's band."""
    return np.percentile(statistics, [50 - limit / 2, 50 + limit / 2], axis=0, method="hazen")


@kernel
def _percentiles(ordered: Floats, values: Floats) -> Floats:
    """The inverse of Hazen's percentile. Where trips tie with the value, the one nearest to 50."""
    count = ordered.shape[1]
    result = np.zeros(values.size)
    for k in range(values.size):
        trips, value = ordered[k], values[k]
        under, top = 0, count
        while under < top:
            middle = (under + top) // 2
            under, top = (middle + 1, top) if trips[middle] < value - TOLERANCE else (under, middle)
        tied = under
        while tied < count and trips[tied] <= value + TOLERANCE:
            tied += 1
        if trips[0] != trips[0]:
            rank = np.nan
        elif tied > under:
            rank = min(max(count / 2, under + 0.5), tied - 0.5)
        elif 0 < under < count:
            rank = under - 0.5 + (value - trips[under - 1]) / (trips[under] - trips[under - 1])
        else:
            rank = under
        result[k] = 100 * rank / count
    return result
