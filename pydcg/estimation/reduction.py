"""Before the network: outliers by Mahalanobis distance, whitening and kernel PCA."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Flags, Floats

CONTRIBUTION = 0.9  # The share of the variance that the components keep, as in the paper.
_LANDMARKS = 200  # More landmarks approximate the kernel better, and slow each step.
_OUTLIER_DISTANCE = 10.0  # In multiples of the median distance to the nearest neighbour.
_ROWS_AT_ONCE = 8192  # This bounds the memory of the kernel matrix.
# The standard deviation to which whitening raises a direction. More lets noise into the estimates.
_WHITENED_SPREAD = 0.3
_LEAST_VARIANCE = 1e-5  # A direction with less is not raised fully, as it may hold only rounding.


def outliers(rows: Floats) -> Flags:
    """Rows whose nearest neighbour, by Mahalanobis distance, is far beyond the median's."""
    from scipy.spatial import KDTree

    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(rows.T)))
    whitened = rows @ (axes / np.sqrt(np.maximum(variances, 1e-9 * variances.max() + 1e-30)))
    nearest = KDTree(whitened).query(whitened, k=2, eps=0.5)[0][:, 1]
    return np.asarray(nearest > max(_OUTLIER_DISTANCE * float(np.median(nearest)), 1.0))


def whitening(rows: Floats) -> Floats:
    """The symmetric matrix that raises the quiet directions of standardised rows, and no others.

    A signal and its low-passed copies differ little, yet those differences are its rates.
    """
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(rows.T)))
    return np.asarray(
        axes * np.maximum(_WHITENED_SPREAD / np.sqrt(variances + _LEAST_VARIANCE), 1) @ axes.T
    )


class KernelPca(NamedTuple):
    """RBF kernel PCA by Nyström's approximation: components are `kernel @ projection + offset`."""

    landmarks: Floats
    projection: Floats
    offset: Floats

    @classmethod
    def fitted(cls, rows: Floats, rng: np.random.Generator) -> "KernelPca":
        """The components that contribute 90 % of the variance, of standardised rows."""
        landmarks = rows[rng.permutation(len(rows))[:_LANDMARKS]]
        values, vectors = np.linalg.eigh(_kernel(landmarks, landmarks))
        root = vectors[:, values > 1e-8] / np.sqrt(values[values > 1e-8])
        mapped = _kernel(rows[:: len(rows) // 20_000 + 1], landmarks) @ root
        variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(mapped.T)))
        variances, axes = variances[::-1], axes[:, ::-1]
        count = np.searchsorted(np.cumsum(variances), CONTRIBUTION * variances.sum()) + 1
        axes = axes[:, :count] / np.sqrt(max(variances[0], 1e-12))
        return cls(landmarks, root @ axes, -mapped.mean(axis=0) @ axes)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], signals: int) -> "KernelPca":
        """The inverse of `_asdict`, for a model's file."""
        landmarks, components = len(arrays["landmarks"]), np.size(arrays["offset"])
        return cls(
            arguments.shaped(arrays["landmarks"], "landmarks", landmarks, signals),
            arguments.shaped(arrays["projection"], "projection", landmarks, components),
            arguments.shaped(arrays["offset"], "offset", components),
        )

    def __call__(self, rows: Floats) -> Floats:
        """The components of each row."""
        if len(rows) > _ROWS_AT_ONCE:
            return np.vstack(
                [self(rows[k : k + _ROWS_AT_ONCE]) for k in range(0, len(rows), _ROWS_AT_ONCE)]
            )
        return _kernel(rows, self.landmarks) @ self.projection + self.offset


def _kernel(rows: Floats, landmarks: Floats) -> Floats:
    squares = np.square(rows).sum(axis=1, keepdims=True) + np.square(landmarks).sum(axis=1)
    return np.asarray(np.exp((2 * rows @ landmarks.T - squares) / (2 * rows.shape[1])))
