"""Variables that explain MTF: stepwise regression and the lasso.

Both take a correlation matrix whose last row and column belong to MTF.
"""

from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.model.selection.linear import inverse

GOOD_FIT = 0.9
MAX_CORRELATION = 0.75
MAX_LASSO_VARIABLES = 10


class Fit(NamedTuple):
    """The chosen columns, their coefficients, and (number of variables, R²) for each model."""

    columns: list[int]
    coefficients: Floats
    history: list[tuple[int, float]]


def uncorrelated(matrix: Floats) -> list[int]:
    """Columns by falling correlation with MTF, without those close to an earlier one."""
    kept: list[int] = []
    for column in np.argsort(-np.abs(matrix[-1, :-1]).round(12), kind="stable").tolist():
        if not (np.abs(matrix[column, kept]) > MAX_CORRELATION).any():
            kept.append(column)
    return kept


def stepwise(matrix: Floats, columns: list[int], trip_count: int) -> Fit:
    """Drop the least significant column while the adjusted R² stays above the limit.

    The history goes on down to one variable, to show what further drops would cost.
    """
    columns = columns[: max(trip_count - 2, 1)]
    models: list[tuple[list[int], Floats, float]] = []
    while columns:
        precision = inverse(matrix[np.ix_(columns, columns)])
        coefficients: Floats = precision @ matrix[-1, columns]
        unexplained = 1 - float(coefficients @ matrix[-1, columns])
        freedom = max(trip_count - len(columns) - 1, 1)
        models.append((columns, coefficients, 1 - unexplained * (trip_count - 1) / freedom))
        # The largest p-value belongs to the smallest t statistic.
        weakest = int(np.argmin(coefficients**2 / precision.diagonal()))
        columns = columns[:weakest] + columns[weakest + 1 :]
    fits = [fit for _, _, fit in models]
    limit = GOOD_FIT if fits[0] > GOOD_FIT else fits[0] - 0.01
    last_good = next((k for k, fit in enumerate(fits) if fit <= limit), len(fits)) - 1
    columns, coefficients, _ = models[last_good]
    return Fit(columns, coefficients, [(len(kept), fit) for kept, _, fit in models])


def lasso(matrix: Floats) -> Fit:
    """Lower λ along the exact path until R² is good or there are too many variables.

    This is least angle regression (LARS). scikit-learn has it too, but importing that takes longer
    than a whole fit, and can clash with MATLAB's libraries.
    """
    gram, with_mtf = matrix[:-1, :-1], matrix[-1, :-1]
    coefficients = np.zeros(len(gram))
    active = [int(np.argmax(np.abs(with_mtf)))]
    history: list[tuple[int, float]] = []
    for _ in range(10 * len(gram)):
        residual = with_mtf - gram @ coefficients
        penalty = float(np.abs(residual[active]).max())
        direction = np.zeros(len(gram))
        signs = np.sign(residual[active])
        direction[active] = inverse(gram[np.ix_(active, active)]) @ signs
        drift = gram @ direction
        # How far λ falls until each variable enters, or an active one reaches zero.
        with np.errstate(divide="ignore", invalid="ignore"):
            falls = np.array([penalty - residual, penalty + residual]) / [1 - drift, 1 + drift]
            falls[:, active] = -coefficients[active] / direction[active]
        falls = np.where(falls > 1e-9, falls, np.inf).min(axis=0)
        changing = int(falls.argmin())
        coefficients += min(falls[changing], penalty) * direction
        residual = with_mtf - gram @ coefficients
        fit = float(coefficients @ (with_mtf + residual))
        history.append((len(active), fit))
        if fit > GOOD_FIT or len(active) > MAX_LASSO_VARIABLES or falls[changing] >= penalty:
            break
        if changing in active:
            active.remove(changing)
            coefficients[changing] = 0
        else:
            active.append(changing)
    return Fit(active, coefficients[active], history)
