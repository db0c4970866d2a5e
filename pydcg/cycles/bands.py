"""The bands that a cycle must meet, and its place among the trips."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import numpy as np

from pydcg._core.arrays import Flags, Floats
from pydcg._core.compiled import kernel
from pydcg.cycles.validation import Check, Validation
from pydcg.measures.variables import NAMES
from pydcg.sampling.terms import TOLERANCE

Limits: TypeAlias = Mapping[str, tuple[float, float]]


class Ranking:
    """The trips' values of the 28 variables, and of weighted sums of them."""

    def __init__(self, statistics: Floats, mixtures: Mapping[str, Floats] | None = None) -> None:
        self.mixtures = dict(mixtures or {})
        self.names = (*NAMES, *self.mixtures)
        self.index = {name: k for k, name in enumerate(self.names)}
        self.trips = self.extended(statistics)
        self._ordered = np.ascontiguousarray(np.sort(self.trips, axis=0).T)

    def extended(self, values: Floats) -> Floats:
        """The 28 values along the last axis, then the weighted sums."""
        if not self.mixtures:
            return values
        sums = [
            (np.nan_to_num(values) * weights).sum(axis=-1) for weights in self.mixtures.values()
        ]
        return np.concatenate([values, np.stack(sums, axis=-1)], axis=-1)

    def percentiles(self, extended: Floats) -> Floats:
        """Where values lie among the trips."""
        return _percentiles(self._ordered, extended)


@dataclass(frozen=True, eq=False)
class Bands:
    """What a cycle is validated on.

    Attributes:
        required: The limits that it must meet, by the ranking's names or those of `TRIP_FIGURES`.
        basis: Where they come from, as in "the middle 25 % of the trips".
        limit: The width of the trips' own bands, which are shown for the other variables [%].
        stand_ins: What is judged in place of a variable.
        ranks: The percentiles at which the bands on figures lie, where those are known.
    """

    ranking: Ranking
    required: Limits = field(default_factory=dict)
    basis: str = ""
    limit: float = np.nan
    stand_ins: dict[str, str] = field(default_factory=dict)
    ranks: Mapping[str, float] = field(default_factory=dict)

    @cached_property
    def figures(self) -> list[str]:
        """What is required that only a whole speed trace shows, such as its energy."""
        return [name for name in self.required if name not in self.ranking.index]

    @cached_property
    def _edges(self) -> tuple[Floats, Floats, Flags]:
        """Each value's lower and upper edge, and whether it is required."""
        names = self.ranking.names
        edges = np.full((2, len(names)), np.nan)
        if self.limit == self.limit:
            edges = band_edges(self.ranking.trips, self.limit)
        for name, limits in self.required.items():
            if name in self.ranking.index:
                edges[:, self.ranking.index[name]] = limits
        return edges[0], edges[1], np.array([name in self.required for name in names])

    def missed(self, values: Floats, figures: Mapping[str, float] | None = None) -> list[str]:
        """What is required of the 28 values and of any figures, and lies outside its band."""
        found = dict(zip(self.ranking.names, self.ranking.extended(values).tolist(), strict=True))
        found.update(figures or {})
        return [
            name
            for name, (low, high) in self.required.items()
            if name in found and not low - TOLERANCE <= found[name] <= high + TOLERANCE
        ]

    def check(self, values: Floats, figures: Mapping[str, float] | None = None) -> Validation:
        """Where the 28 values and any figures lie."""
        extended, (low, high, required) = self.ranking.extended(values), self._edges
        percentiles, count = self.ranking.percentiles(extended), len(NAMES)
        components = {
            name: Check(extended.item(k), low.item(k), high.item(k), percentiles.item(k), True)
            for k, name in enumerate(self.ranking.names[count:], count)
            if required[k]
        } | self._figure_checks(figures)
        columns = values, low[:count], high[:count], percentiles[:count], required[:count]
        return Validation(*columns, self.limit, components, self.stand_ins, self.basis)

    def _figure_checks(self, figures: Mapping[str, float] | None) -> dict[str, Check]:
        return {
            name: Check(value, *self.required[name], self.ranks.get(name, np.nan), True)
            for name, value in (figures or {}).items()
        }


def band_edges(statistics: Floats, limit: float) -> Floats:
    """Two rows: the lower and the upper edge of each variable's middle `limit` percentiles."""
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
