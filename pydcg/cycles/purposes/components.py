"""Validation on the first principal component of each cluster of variables."""

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.measures.variables import INDEX, NAMES
from pydcg.model.selection.linear import correlation, first_component
from pydcg.model.selection.methods import varying


def component_weights(statistics: Floats, clusters: list[tuple[str, ...]]) -> dict[str, Floats]:
    """For each cluster, weights on the 28 variables whose sum is its component plus a constant."""
    weights: dict[str, Floats] = {}
    usable = set(varying(statistics))
    for cluster in clusters:
        if columns := [INDEX[name] for name in cluster if INDEX[name] in usable]:
            row = np.zeros(len(NAMES))
            values = statistics[:, columns]
            row[columns] = first_component(correlation(values))[1] / values.std(axis=0)
            weights["+".join(NAMES[column] for column in columns)] = row
    return weights
