"""Hierarchical clusters of variables, and one representative for each."""

from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from pydcg._core.arrays import Floats

Cluster: TypeAlias = tuple[int, ...]


class Merge(NamedTuple):
    """Two clusters that became one, and the distance between them."""

    one: Cluster
    other: Cluster
    distance: float


class Hierarchy:
    """All merges of the variables of a correlation matrix, the closest pair first."""

    def __init__(self, matrix: Floats) -> None:
        self._matrix = matrix
        self._leaves: list[Cluster] = [(column,) for column in range(len(matrix))]
        self.merges: list[Merge] = []
        clusters = self._leaves
        shares = {pair: self._share(*pair) for pair in combinations(clusters, 2)}
        while len(clusters) > 1:
            one, other = max(combinations(clusters, 2), key=shares.__getitem__)
            self.merges.append(Merge(one, other, max(1 - shares[one, other], 0.0)))
            *rest, joined = clusters = _after(clusters, self.merges[-1])
            shares |= {(cluster, joined): self._share(cluster, joined) for cluster in rest}

    def _share(self, one: Cluster, other: Cluster = ()) -> float:
        """The share of the clusters' variance that their first principal component explains."""
        members = one + other
        correlations = self._matrix.take(members, axis=0).take(members, axis=1)
        return float(np.linalg.eigvalsh(correlations)[-1]) / len(members)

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

        shares = {cluster: self._share(cluster) for cluster in clusters}

        def smallest_drop(column: int) -> float:
            drops = (
                share - self._share(other, (column,))
                for other, share in shares.items()
                if column not in other
            )
            return round(min(drops, default=0.0), 10)

        return [max(sorted(c), key=smallest_drop) if c[1:] else c[0] for c in clusters]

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
