"""The inputs in standard deviations, and their low-passed copies."""

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.compiled import kernel

TIME_CONSTANTS = np.array([0.03, 0.1, 0.3])  # Of the low-pass filters of the variant best [s].


def scale_of(rows: Floats) -> Floats:
    """Two rows: each column's mean, and its standard deviation. A constant column gets 1."""
    return np.array([rows.mean(axis=0), np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), 1.0)])


def standardised(rows: Floats, scale: Floats) -> Floats:
    """The rows in standard deviations from the mean."""
    return np.asarray((rows - scale[0]) / scale[1])


@kernel
def with_low_passes(rows: Floats, shares: Floats, filters: Floats) -> Floats:
    """The rows, and beside them their copy through each first-order filter.

    In each sample, filter k moves by `shares[k]` of the way to its input. `filters` holds the
    filters' latest outputs, and is updated. Where it holds NaN, a filter starts at the first row.
    """
    width = rows.shape[1]
    result = np.empty((len(rows), width * (1 + shares.size)))
    for t in range(len(rows)):
        for j in range(width):
            result[t, j] = rows[t, j]
            for k in range(shares.size):
                before = rows[t, j] if np.isnan(filters[k, j]) else filters[k, j]
                filters[k, j] = before + shares[k] * (rows[t, j] - before)
                result[t, (k + 1) * width + j] = filters[k, j]
    return result
