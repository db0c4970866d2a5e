"""Predictors on real trips, and beside scikit-learn: python benchmarks/prediction.py"""

import sys
import time
import warnings

import numpy as np
from sklearn.neural_network import MLPRegressor
from timing import SHARED, fastest

import pydcg
from pydcg.prediction import MODELS, evaluate, fit
from pydcg.prediction.evaluation import score


def compare(name, horizons):
    """Every fifth trip is the test set, and all others train."""
    trips = pydcg.read_trips(SHARED / name)
    training, test = [trip for k, trip in enumerate(trips) if k % 5 != 4], trips[4::5]
    for horizon in horizons:
        for model in MODELS:
            start = time.perf_counter()
            predictor = fit(training, horizon, model, seed=1)
            taken = time.perf_counter() - start
            for row in score(predictor, model, test):
                print(
                    f"{name} {horizon} s {row.model}: {row.speed:.2f} km/h, "
                    f"coverage {row.coverage:.1f} %, {taken:.0f} s",
                    flush=True,
                )


def latency():
    best = fit(pydcg.read_trips(SHARED / "reference/inputData_cmap.mat")[:40], seed=1, epochs=10)
    sizes = [bias.size for _, bias in best.speed.layers[:2]]
    history = np.linspace(30, 40, best.past)[None]
    peer = MLPRegressor(hidden_layer_sizes=sizes, max_iter=1).fit(history, np.ones((1, 10)))
    own, theirs = fastest(
        *(lambda m=m: [m.predict(history) for _ in range(1000)] for m in (best, peer)), rounds=30
    )
    print(
        f"one prediction: {1e3 * own:.1f} µs, scikit-learn {1e3 * theirs:.0f} µs"
        f" ({theirs / own:.0f} times)"
    )


def slope():
    trips = pydcg.read_trips(SHARED / "data/standard/long_haul_with_grade.csv.gz")
    for row in evaluate(trips, [10], ["best"], seed=1)[1:]:
        print(f"truck, {row.model}: slope RMSE {row.grade:.4f} %")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    latency()
    slope()
    for name in sys.argv[1:] or ("reference/inputData_cmap.mat", "data/kit"):
        compare(name, (10, 20, 30))
