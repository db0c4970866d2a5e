"""State estimation on a real race car and in simulation: python benchmarks/estimation.py"""

import numpy as np
import pandas as pd
from timing import SHARED, fastest, seconds

from pydcg.estimation import Chassis, KalmanFilter, SoftSensor, lane_change
from pydcg.estimation.lane_change import INPUTS, TARGETS, TS
from pydcg.estimation.sensor import VARIANTS


def show(label, errors):
    yaw, slip, *speed = np.sqrt(np.square(errors).mean(axis=0))
    rest = "".join(f", speed {3.6 * value:.2f} km/h" for value in speed)
    print(f"{label}: yaw rate {np.degrees(yaw):.2f} °/s, sideslip {np.degrees(slip):.3f}°{rest}")


def real():
    """Trained on the first 60 %, and started afresh on the rest."""
    table = pd.read_csv(SHARED / "data/revs/ferrari_250lm.csv.gz").to_numpy()
    inputs, targets, cut = table[:, 1:5], table[:, 5:7], int(0.6 * len(table))
    models = {variant: SoftSensor(0.01, variant, seed=1) for variant in VARIANTS}
    models["Kalman"] = KalmanFilter(0.01, Chassis(982, 1605, 1.33, 1.07, 70e3, 110e3, 1.2))
    for name, model in models.items():
        taken = seconds(lambda m=model: m.fit(inputs[:cut], targets[:cut]))
        show(f"real, {name} ({taken:.0f} s)", model.predict(inputs[cut:])[:, :2] - targets[cut:])
    tracker = models["best"].tracker()
    (taken,) = fastest(lambda: [tracker.step(row) for row in inputs[:1000]])
    print(f"one step: {1e3 * taken:.0f} µs, {10 / taken:.0f} times real time at 100 Hz")


def simulated():
    def runs(speeds, seeds):
        tables = [
            lane_change(speed, seed=100 * speed + k) for speed in speeds for k in range(seeds)
        ]
        return [
            [np.column_stack([t[n] for n in names]) for t in tables] for names in (INPUTS, TARGETS)
        ]

    (inputs, targets), (tests, truths) = runs((60, 80, 100), 8), runs((70, 90), 4)
    data = np.vstack(inputs), np.vstack(targets), [len(run) for run in inputs]
    models = {variant: SoftSensor(TS, variant, seed=1).fit(*data) for variant in VARIANTS}
    for name, model in (models | {"Kalman": KalmanFilter(TS)}).items():
        show(
            f"simulated, {name}",
            np.vstack([model.predict(run) for run in tests]) - np.vstack(truths),
        )


if __name__ == "__main__":
    real()
    simulated()
