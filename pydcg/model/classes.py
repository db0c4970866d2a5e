"""Classes of micro-trips: K-means with max-min starts and feature weights, after PCA.

This module imports scikit-learn, so callers import it only when they need it.
"""

from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances_chunked, silhouette_score
from sklearn.preprocessing import scale

from pydcg._core.arrays import Flags, Floats, Ints
from pydcg._core.errors import InputError

_PER_CLASS = 3  # the fewest micro-trips for each class
_CANDIDATE_COUNTS = range(2, 9)
_EXPLAINED = 0.85  # The principal components that are kept explain this share of the variance.
_SAMPLE = 1500  # distances are taken to at most this many points, so memory stays linear


class Classes(NamedTuple):
    """Each micro-trip's class (0 is the slowest), distance to its centre, and outlier flag."""

    labels: Ints
    distances: Floats
    outliers: Flags
    silhouette: float


def classify(features: Floats, count: int | None, rng: np.random.Generator) -> Classes:
    """`count` classes, or the count with the best silhouette. Outliers join the nearest class."""
    distinct = len(np.unique(features.round(9), axis=0))
    if distinct < _PER_CLASS * (count or 2):
        raise InputError(
            f"The trips hold {distinct} different micro-trips, and {count or 2} classes need "
            f"{_PER_CLASS * (count or 2)}; give more trips, fewer classes, or the method markov."
        )
    points, outliers = principal_points(features, rng)
    sample = rng.permutation(np.flatnonzero(~outliers))[:_SAMPLE]
    counts = [count] if count else [k for k in _CANDIDATE_COUNTS if _PER_CLASS * k <= distinct]
    silhouette, weights, centres = max(
        (_weighted(points[sample], k) for k in counts), key=lambda r: r[0]
    )
    means = KMeans(len(centres), init=centres, n_init=1).fit(points[~outliers] * weights)
    distances = means.transform(points * weights)
    labels = distances.argmin(axis=1)
    speeds = np.bincount(labels, features[:, 2]) / np.maximum(np.bincount(labels), 1)
    return Classes(speeds.argsort().argsort()[labels], distances.min(axis=1), outliers, silhouette)


def principal_points(features: Floats, rng: np.random.Generator) -> tuple[Floats, Flags]:
    """Scores on the leading components, and the outliers by their sums of distances."""
    # Duration and distance span orders of magnitude; as they are, every long drive is an outlier.
    scores = scale(np.column_stack([np.log(features[:, :2]), features[:, 2:]]))
    others = scores[rng.permutation(len(scores))[:_SAMPLE]]
    chunks = pairwise_distances_chunked(scores, others, working_memory=32)
    sums = np.hstack([chunk.sum(axis=1) for chunk in chunks])
    outliers = sums > sums.mean() + 3 * sums.std()
    return PCA(_EXPLAINED, svd_solver="covariance_eigh").fit(scores[~outliers]).transform(
        scores
    ), outliers


def max_min_centres(points: Floats, count: int) -> Floats:
    """The most central point, and then each time the point farthest from all that were chosen."""
    chosen = [int(np.square(points - points.mean(axis=0)).sum(axis=1).argmin())]
    nearest = np.full(len(points), np.inf)
    while len(chosen) < count:
        nearest = np.minimum(nearest, np.square(points - points[chosen[-1]]).sum(axis=1))
        chosen.append(int(nearest.argmax()))
    return points[chosen]


def _weighted(points: Floats, count: int) -> tuple[float, Floats, Floats]:
    """The silhouette, the scale of each component, and the centres in the scaled space.

    The paper raises a weight by the accuracy that is lost without its feature, and keeps the new
    weights if accuracy gains. There are no true labels, so the silhouette stands in for accuracy.
    """
    distances = np.vstack(list(pairwise_distances_chunked(points)))
    np.fill_diagonal(distances, 0)

    def tried(weights: Floats) -> tuple[float, Floats, Floats]:
        scaled = points * np.sqrt(weights)
        means = KMeans(count, init=max_min_centres(scaled, count), n_init=1).fit(scaled)
        merit = silhouette_score(distances, means.labels_, metric="precomputed")
        return float(merit), np.sqrt(weights), means.cluster_centers_

    weights = np.ones(points.shape[1])
    first = tried(weights)
    if weights.size == 1:
        return first
    without = np.array([tried(1 - 0.999 * row)[0] for row in np.eye(weights.size)])
    second = tried((weights * (1 + (first[0] - without) / max(first[0], 1e-9))).clip(0.01))
    return second if second[0] > first[0] else first
