"""State estimation on a race car and in simulation: python benchmarks/estimation.py [MODEL ...]

The race car's log is cut into five contiguous folds. Each is estimated from a fresh start by a
model that learnt from the other four, for each of three seeds.
"""

import sys

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from timing import SHARED, fastest

from pydcg.estimation import Chassis, KalmanFilter, SoftSensor, lane_change
from pydcg.estimation.lane_change import INPUTS, TARGETS, TS
from pydcg.estimation.sensor import VARIANTS

FOLDS, SEEDS = 5, (1, 2, 3)
RACE_CAR = Chassis(982, 1605, 1.33, 1.07, 70e3, 110e3, 1.2)


def rms(errors):
    return np.sqrt(np.square(errors).mean(axis=0))


def fitted(name, ts, runs, seed):
    """From runs whose columns are four inputs and then the targets."""
    rows = np.vstack(runs)
    if name == "Kalman":
        return KalmanFilter(ts, RACE_CAR).fit(rows[:, :4], rows[:, 4:])
    return SoftSensor(ts, name, seed=seed).fit(rows[:, :4], rows[:, 4:], list(map(len, runs)))


def errors_and_flags(model, run):
    inputs, truth = run[:, :4], run[:, 4:]
    if isinstance(model, KalmanFilter):
        return model.predict(inputs)[:, : truth.shape[1]] - truth, np.full(len(run), np.nan)
    return model.tracker().advance(inputs) - truth, model.outside(inputs)


def race_log():
    return pd.read_csv(SHARED / "data/revs/ferrari_250lm.csv.gz").to_numpy()[:, 1:]


def on_fold(name, seed, fold):
    """The RMSE of yaw rate [°/s] and sideslip [°], and the share of flagged samples [%]."""
    log = race_log()
    before, test, after = np.split(log, [len(log) * k // FOLDS for k in (fold, fold + 1)])
    model = fitted(name, 0.01, [run for run in (before, after) if len(run)], seed)
    errors, flags = errors_and_flags(model, test)
    return [*np.degrees(rms(errors)), 100 * flags.mean()]


def real(name):
    for seed in SEEDS[:1] if name == "Kalman" else SEEDS:
        yaw, slip, flagged = np.transpose([on_fold(name, seed, fold) for fold in range(FOLDS)])
        print(
            f"real, {name}, seed {seed}: yaw rate {rms(yaw):.2f} °/s, sideslip {rms(slip):.3f}°"
            f" (folds {slip.round(3)}), {flagged.mean():.2f} % outside",
            flush=True,
        )


def lane_changes(speeds, count, first=0):
    tables = [lane_change(v, seed=100 * v + first + k) for v in speeds for k in range(count)]
    return [np.column_stack([table[name] for name in INPUTS + TARGETS]) for table in tables]


def show(label, model, runs):
    errors, flags = zip(*(errors_and_flags(model, run) for run in runs), strict=True)
    yaw, slip, speed = rms(np.vstack(errors))
    print(
        f"{label}: yaw rate {np.degrees(yaw):.2f} °/s, sideslip {np.degrees(slip):.3f}°,"
        f" speed {3.6 * speed:.2f} km/h, {100 * np.hstack(flags).mean():.1f} % outside",
        flush=True,
    )


def simulated(name):
    training = lane_changes((60, 80, 100), 8)
    model = KalmanFilter(TS) if name == "Kalman" else fitted(name, TS, training, seed=1)
    show(f"simulated, {name}", model, lane_changes((70, 90), 4))


def beyond_the_training():
    for trained, tested in (((80,), (80, 70, 50)), ((40, 120), (120, 80))):
        model = fitted("best", TS, lane_changes(trained, 8), seed=1)
        for speed in tested:
            show(f"trained at {trained}, run at {speed}", model, lane_changes([speed], 4, first=50))


def other_instruments():
    """The race car's fourth fold, measured otherwise than the folds that the sensor learnt from."""
    log, rng = race_log(), np.random.default_rng(1)
    before, test, after = np.split(log, [len(log) * k // FOLDS for k in (3, 4)])
    model = fitted("best", 0.01, [before, after], seed=1)
    inputs, truth = np.hsplit(test, [4])
    size = 0.05 * inputs.std(axis=0)
    runs = {
        "as in training": (inputs, truth),
        "rounded to 5 % of the deviation": (np.round(inputs / size) * size, truth),
        "noise of 5 % of the deviation": (rng.normal(inputs, size), truth),
        "lag of 0.1 s": (inputs[0] + lfilter([0.095], [1, -0.905], inputs - inputs[0], 0), truth),
        "refreshed at 10 Hz": (inputs[::10].repeat(10, axis=0)[: len(truth)], truth),
        "half the rate, not resampled": (inputs[::2], truth[::2]),
    }
    for label, run in runs.items():
        errors, flags = errors_and_flags(model, np.hstack(run))
        print(f"{label}: sideslip {np.degrees(rms(errors))[1]:.3f}°, {flags.mean():.1%} outside")


def step_time():
    log = race_log()
    tracker = SoftSensor(0.01, updates=1, seed=1).fit(log[:, :4], log[:, 4:]).tracker()
    (taken,) = fastest(lambda: [tracker.step(row) for row in log[:1000, :4]])
    print(f"one step: {1e3 * taken:.0f} µs, {10 / taken:.0f} times real time at 100 Hz")


if __name__ == "__main__":
    for name in sys.argv[1:] or (*VARIANTS, "Kalman"):
        real(name)
        simulated(name)
    beyond_the_training()
    other_instruments()
    step_time()
