"""Correlation matrices of the variables, and what the selection methods need of them."""

import numpy as np

from pydcg._core.arrays import Floats

# Added to the diagonal, as some variables are exact sums of others and make the matrix singular.
_RIDGE = 1e-10


def correlation(columns: Floats) -> Floats:
    """The correlation matrix of columns that are not constant."""
    return np.atleast_2d(np.corrcoef(columns, rowvar=False))


def inverse(matrix: Floats) -> Floats:
    """The inverse of a correlation matrix, which may be singular."""
    return np.linalg.inv(matrix + _RIDGE * np.eye(len(matrix)))


def first_component(matrix: Floats) -> tuple[float, Floats]:
    """The largest eigenvalue of a correlation matrix, and its unit vector."""
    values, vectors = np.linalg.eigh(matrix)
    vector = vectors[:, -1]
    # LAPACK may return either sign. The first large entry is made positive on every machine.
    return float(values[-1]), vector * np.sign(vector[np.abs(vector).round(9).argmax()])
