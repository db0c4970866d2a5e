"""Predictors on real trips, and beside scikit-learn: python benchmarks/prediction.py"""

import sys
import time
import warnings

import numpy as np
from scipy.signal import lfilter
from sklearn.neural_network import MLPRegressor
from timing import SHARED, fastest

import pydcg
from pydcg.io.builtin.standards import TITLES
from pydcg.prediction import MODELS, evaluate, fit, windows
from pydcg.prediction.evaluation import score

FLEETS = {
    "CMAP": ("reference/inputData_cmap.mat", None),
    "KIT": ("data/kit", None),
    "Twizy": ("data/twizy", "km/h"),
}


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


def elsewhere(name):
    """The default model of one fleet, on signals that its logger did not make."""
    fleets = {
        key: pydcg.read_trips(SHARED / path, unit=unit) for key, (path, unit) in FLEETS.items()
    }
    trips = fleets.pop(name)
    training, test = [trip for k, trip in enumerate(trips) if k % 5 != 4], trips[4::5]
    model, tpm, rng = fit(training, seed=1), pydcg.fit(training), np.random.default_rng(1)
    changes = {
        "rounded to 1 km/h": np.round,
        "rounded to 5 km/h": lambda speed: 5 * np.round(speed / 5),
        "with noise of 0.5 km/h": lambda speed: rng.normal(speed, 0.5).clip(0),
        "with noise of 4 km/h": lambda speed: rng.normal(speed, 4).clip(0),
        "through a lag of 2 s": lambda speed: lfilter([0.4], [1, -0.6], speed),
        "logged every 3 s": lambda speed: speed[::3].repeat(3),
    }
    tests = {
        "other trips": test,
        **{label: [change(trip.speed) for trip in test] for label, change in changes.items()},
        "typical cycles": pydcg.generate(tpm, 30, seed=1),
        "fleet cycles": pydcg.generate(tpm, 30, target="fleet", seed=1),
        **fleets,
        **{title: [pydcg.standard_cycle(key)] for key, title in TITLES.items()},
    }
    for label, driving in tests.items():
        data = windows(driving, model.past, model.horizon)
        (row,) = score(model, "best", driving)
        holding = np.sqrt(np.mean(np.square(data.future - data.history[:, -1:])))
        print(
            f"{name} on {label}: {row.speed:.2f} km/h, holding {holding:.2f} "
            f"({100 * (1 - row.speed / holding):.0f} % less), coverage {row.coverage:.0f} %, "
            f"outside {100 * model.outside(data.history).mean():.1f} %",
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
    elsewhere("CMAP")
    elsewhere("KIT")
    for name in sys.argv[1:] or ("reference/inputData_cmap.mat", "data/kit"):
        compare(name, (10, 20, 30))
