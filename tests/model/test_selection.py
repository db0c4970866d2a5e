import numpy as np
import pytest
from scipy.cluster.hierarchy import is_valid_linkage
from sklearn.linear_model import LinearRegression, lars_path
from support import hill

import pydcg
from pydcg.measures.variables import INDEX
from pydcg.model.selection import linear, regression

EXPECTED = {
    ("short", "cluster"): [6, 12, 13, 15, 18, 20, 22, 25],
    ("short", "lasso"): [3, 4, 7, 14, 15, 17, 22, 23, 24, 25, 27],
    ("urban", "cluster"): [5, 7, 12, 20, 22, 24, 25],
    ("urban", "regression"): [14, 16, 19, 22, 26, 27],
    ("urban", "combined"): [6, 7, 10, 15, 22, 26, 27],
    ("urban", "lasso"): [4, 7, 14, 22, 26, 27],
    ("mixed", "cluster"): [2, 5, 7, 12, 13, 15, 16, 20, 25, 26],
    ("mixed", "regression"): [5, 13, 14, 15, 27],
    ("mixed", "combined"): [2, 5, 6, 7, 15],
    ("mixed", "lasso"): [4, 5, 7, 14, 15, 23, 27],
}


@pytest.mark.parametrize(("category", "method"), EXPECTED)
def test_selects_the_reference_variables(real_trips, category, method):
    chosen = pydcg.fit(real_trips, category).representative(method)
    assert [INDEX[name] + 1 for name in chosen] == EXPECTED[category, method]


@pytest.mark.parametrize(("method", "first"), [("regression", 0.868), ("combined", 0.871)])
def test_a_poor_first_fit_lowers_the_limit(method, first):
    selection = pydcg.load_tpm("short").selection(method)
    fits = dict(selection.fits)
    assert selection.fits[0][1] == pytest.approx(first, abs=5e-4)
    count = len(selection.variables)
    assert fits[count] > selection.fits[0][1] - 0.01 >= fits[count - 1]


def random_table(seed):
    rng = np.random.default_rng(seed)
    table = rng.normal(size=(80, 14)) @ rng.normal(size=(14, 14))
    table[:, -1] = table[:, :-1] @ rng.normal(size=13) + rng.normal(size=80) * 3
    return (table - table.mean(axis=0)) / table.std(axis=0)


@pytest.mark.parametrize("seed", range(10))
def test_lasso_follows_scikit_learn(seed):
    table = random_table(seed)
    fit = regression.lasso(linear.correlation(table))
    path = lars_path(table[:, :-1], table[:, -1], method="lasso")[2]
    assert fit.coefficients == pytest.approx(path[fit.columns, len(fit.history)], abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_stepwise_regression_follows_scikit_learn(seed):
    table = random_table(seed)
    matrix = linear.correlation(table)
    fit = regression.stepwise(matrix, list(range(13)), 80)
    peer = LinearRegression().fit(table[:, fit.columns], table[:, -1])
    adjusted = 1 - (1 - peer.score(table[:, fit.columns], table[:, -1])) * 79 / (
        79 - len(fit.columns)
    )
    assert fit.coefficients == pytest.approx(peer.coef_, abs=1e-5)
    assert dict(fit.history)[len(fit.columns)] == pytest.approx(adjusted)


def test_each_cluster_has_one_representative(tpm):
    selection = tpm.selection("cluster")
    assert is_valid_linkage(selection.linkage)
    assert [len(set(c) & set(selection.variables)) for c in selection.clusters] == [1] * len(
        selection.clusters
    )


def test_constant_variables_are_left_out_and_few_trips_warn_once():
    with pytest.warns(pydcg.FewTripsWarning) as caught:
        tpm = pydcg.fit([hill(top, 60 + top % 7 * 9) for top in range(30, 60, 3)])
    assert len(caught) == 1
    assert "nrOfStops" not in tpm.selection().leaves
    assert "maxVelocity" in tpm.selection().leaves


def test_one_trip_has_nothing_to_validate_on():
    tpm = pydcg.fit(hill())
    with pytest.raises(pydcg.InputError, match="fit it on more trips"):
        pydcg.generate(tpm)
    assert pydcg.generate(tpm, variables="none")[0].characteristics["maxVelocity"] == 50
