"""Braking intention, simulated and on real runs: python benchmarks/braking.py"""

import warnings

import numpy as np
import pandas as pd
from PyEMD import EMD
from scipy.signal import lfilter
from timing import SHARED, fastest

from pydcg import DataWarning, braking

MODELS = {
    "threshold": braking.ThresholdRule,
    "paper": lambda n: braking.Classifier(n, "entropy", adapt=False),
    "entropy with labels": lambda n: braking.Classifier(n, "entropy", adapt=False),
    "motion, not adapting": lambda n: braking.Classifier(n, adapt=False),
    "default without labels": braking.Classifier,
    "default": braking.Classifier,
}


def accuracies(training, tests, classes):
    """The right answers of each model on each test driver or run."""
    events, labels = braking.pooled([e for e, _ in training]), np.hstack([y for _, y in training])
    right = {}
    for name, make in MODELS.items():
        unlabelled = name in ("paper", "default without labels")
        model = make(classes).fit(events, None if unlabelled else labels)
        right[name] = np.hstack([model.predict(own) == truth for own, truth in tests])
    return right


def show(label, right):
    print(label + ": " + ", ".join(f"{name} {np.mean(hits):.1%}" for name, hits in right.items()))


def simulated(classes):
    for window in (0.05, 0.1, 0.2, 0.3, 0.5, 1.0):
        drivers = [braking.simulate(60, classes, seed).labelled(window) for seed in range(60)]
        show(
            f"simulated, {classes} classes, {window} s",
            accuracies(drivers[:20], drivers[20:], classes),
        )


def real():
    """An event is moderate if its hardest half second within 2 s is above the median's."""
    runs, hardest = [], []
    for file in sorted((SHARED / "data/braking").iterdir()):
        log = pd.read_csv(file).drop_duplicates("time_s")
        time = np.arange(0, log.time_s.max(), 0.04)
        speed, pressure = (
            np.interp(time, log.time_s, log[c]) for c in ("speed_kmh", "brake_pressure_bar")
        )
        runs.append(braking.find_events(pressure, 0.04))
        slowing = np.append((speed[:-12] - speed[12:]) / 3.6 / 0.48, np.zeros(12))
        hardest.append(np.array([slowing[start : start + 50].max() for start in runs[-1].starts]))
    labels = [
        np.where(own > np.median(np.hstack(hardest)), "moderate", "gentle") for own in hardest
    ]
    runs = list(zip(runs, labels, strict=True))
    folds = [accuracies(runs[:k] + runs[k + 1 :], [runs[k]], 2) for k in range(len(runs))]
    show(
        f"real, {sum(map(len, labels))} events",
        {n: np.hstack([f[n] for f in folds]) for n in MODELS},
    )


def other_sensors(classes):
    """What the default model says where the pedal is measured otherwise than in its training."""
    rng = np.random.default_rng(1)
    training = [braking.simulate(60, classes, seed).labelled() for seed in range(20)]
    model = braking.Classifier(classes).fit(
        braking.pooled([events for events, _ in training]), np.hstack([y for _, y in training])
    )
    changes = {
        "as in training": lambda pedal: pedal,
        "rounded to 1 %": np.round,
        "rounded to 5 %": lambda pedal: 5 * np.round(pedal / 5),
        "noise of 0.5 %": lambda pedal: rng.normal(pedal, 0.5),
        "noise of 1 %": lambda pedal: rng.normal(pedal, 1),
        "noise of 2 %": lambda pedal: rng.normal(pedal, 2),
        "lag of 0.1 s": lambda pedal: lfilter([0.095], [1, -0.905], pedal),
        "refreshed at 10 Hz": lambda pedal: pedal[::10].repeat(10),
        "half the rate, not resampled": lambda pedal: pedal[::2],
    }
    for label, change in changes.items():
        found, meant = [], []
        for driver in (braking.simulate(60, classes, seed) for seed in range(20, 60)):
            events = model.events(pedal := change(driver.pedal))
            found += model.predict(events).tolist()
            meant += driver.intentions[events.starts * 60 // pedal.size].tolist()
        right, unknown = np.equal(found, meant), np.equal(found, "unknown")
        show(f"{classes} classes, {label}", {"unknown": unknown, "wrong": ~(right | unknown)})


def speeds():
    events, labels = braking.simulate(20, seed=1).labelled(1.99)
    peer, own = fastest(*(lambda f=f: [f(w) for w in events.windows] for f in (EMD(), braking.emd)))
    print(
        f"EMD of 200 samples: {1e6 * own / len(labels):.0f} µs, "
        f"{peer / own:.0f} times EMD-signal's speed"
    )
    for features in ("motion", "entropy"):
        model = braking.Classifier(features=features).fit(events)
        (taken,) = fastest(lambda m=model: m.predict(events))
        print(f"one decision on {features}: {1e3 * taken / len(labels):.2f} ms")


if __name__ == "__main__":
    warnings.simplefilter("ignore", DataWarning)  # unknown events show in the scores
    speeds()
    simulated(2)
    simulated(3)
    real()
    other_sensors(2)
    other_sensors(3)
