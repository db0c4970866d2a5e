"""Hierarchical clusters of variables, and one representative for each."""

from functools import cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from pydcg.arrays import Floats
from pydcg.model.linear import first_component

Cluster: TypeAlias = tuple[int, ...]


class Merge(NamedTuple):
    """Two clusters that became one, and the distance between them."""

    one: Cluster
    other: Cluster
    distance: float


class Hierarchy:
    """All merges of the variables of a correlation matrix, the closest pair first."""

    def __init__(self, matrix: Floats) -> None:
        @cache
        def share(cluster: Cluster) -> float:
            """The share of the cluster's variance that its first principal component explains."""
            return first_component(matrix.take(cluster, 0).take(cluster, 1))[0] / len(cluster)

        self._share = share
        self._leaves: list[Cluster] = [(column,) for column in range(len(matrix))]
        self.merges: list[Merge] = []
        clusters = self._leaves
        while len(clusters) > 1:
            one, other = max(combinations(clusters, 2), key=lambda pair: share(pair[0] + pair[1]))
            self.merges.append(Merge(one, other, max(1 - share(one + other), 0.0)))
            clusters = _after(clusters, self.merges[-1])

    def cut(self, limit: float) -> list[Cluster]:
        """The clusters when merging stops at the first distance that is not under `limit`."""
        clusters = self._leaves
        for merge in self.merges:
            if merge.distance >= limit:
                break
            clusters = _after(clusters, merge)
        return clusters

    def representatives(self, clusters: list[Cluster]) -> list[int]:
        """From each cluster, the variable that fits worst into any other cluster."""

        def smallest_drop(column: int) -> float:
            drops = (
                self._share(other) - self._share((*other, column))
                for other in clusters
                if column not in other
            )
            return round(min(drops, default=0.0), 10)

        return [max(sorted(cluster), key=smallest_drop) for cluster in clusters]

    def linkage(self) -> Floats:
        """The merges as SciPy's linkage matrix."""
        numbers = {leaf: leaf[0] for leaf in self._leaves}
        rows = []
        for one, other, distance in self.merges:
            numbers[one + other] = len(numbers)
            rows.append((numbers[one], numbers[other], distance, len(one + other)))
        return np.array(rows, dtype=float).reshape(-1, 4)


def _after(clusters: list[Cluster], merge: Merge) -> list[Cluster]:
    return [c for c in clusters if c not in (merge.one, merge.other)] + [merge.one + merge.other]
