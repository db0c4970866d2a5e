"""Loads and intervals: python benchmarks/loads.py [speed] [coverage] [damage] [outlines]"""

import math
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import rainflow
from scipy import signal, stats
from timing import fastest, real_sets

import pydcg
from pydcg.assessment.uncertainty import interval
from pydcg.measures.loads import DURATIONS

import outside  # isort: skip (timing puts it on the path)

SEEDS, TRIALS = (61, 62, 63), 1000


def script(trips):
    """The same loads as an engineer would write them, with pandas, SciPy and rainflow."""
    rows, gain = [], 1 - math.exp(-1 / 300)
    for trip in trips:
        power = outside.power(trip, outside.THESIS_CAR)
        torque = 0.31 * outside.wheel_force(trip, outside.THESIS_CAR)
        parts = pd.DataFrame(np.column_stack([power, -power, torque, -torque]).clip(0))
        held = [parts.rolling(s, min_periods=1).sum().to_numpy().max(0) / s for s in DURATIONS]
        heat = signal.lfilter([gain], [1, gain - 1], torque**2).max()
        damage = sum(count * size**5 for size, _, count, *_ in rainflow.extract_cycles(torque))
        rows.append([*np.ravel(held), heat, damage])
    return np.array(rows)


def speed():
    for copies in (1, 10):
        trips = real_sets()["CMAP"] * copies
        own, peer = fastest(lambda: pydcg.loads(trips), lambda: script(trips), rounds=3)  # noqa: B023
        print(
            f"loads of {len(trips)} trips: {own:.2f} s, {peer / own:.1f} times the script's speed"
        )
        found, table = pydcg.loads(trips), script(trips)

        def bootstrap(table=table):
            for column in table.T:
                options = {"n_resamples": 1000, "confidence_level": 0.9, "method": "percentile"}
                stats.bootstrap([column], lambda x, axis: np.percentile(x, 95, axis), **options)

        own, peer = fastest(lambda: found.interval(95), bootstrap, rounds=2)  # noqa: B023
        print(f"  all intervals: {own:.2f} s, {peer / own:.1f} times SciPy's bootstrap")


def coverage():
    """Log-normal trips of 20 vehicles, each of which made from 3 to 24 of them."""
    rng = np.random.default_rng(2024)
    for between, within in ((0.2, 0.9), (0.5, 0.7), (0.5, 0.4), (0.6, 0.1)):
        held = dict.fromkeys((50, 95, 99), 0)
        for _ in range(TRIALS):
            groups = np.repeat(np.arange(20), rng.integers(3, 25, 20))
            logs = between * rng.normal(size=20)[groups] + within * rng.normal(size=groups.size)
            for at in held:
                low, high = interval(np.exp(logs), groups, at)
                true = math.exp(stats.norm.ppf(at / 100) * math.hypot(between, within))
                held[at] += low <= true <= high
        shares = ", ".join(f"percentile {at} {100 * n / TRIALS:.0f} %" for at, n in held.items())
        part = 100 * between**2 / (between**2 + within**2)
        print(f"{part:.0f} % of the variance between vehicles: {shares}")


def damage():
    """Fleet cycles' damage per km against the trips', by separate code on the saved file."""

    def per_km(traces, vehicle):
        total = sum(outside.damage(outside.wheel_force(trace, vehicle)) for trace in traces)
        return total / sum(map(outside.kilometres, traces))

    for name, trips in real_sets().items():
        tpm, errors = pydcg.fit(trips), []
        for seed in SEEDS:
            with tempfile.TemporaryDirectory() as folder:
                cycles = pydcg.generate(tpm, 300, seed, target="fleet")
                fleet = pydcg.load_cycles(*pydcg.export(cycles, Path(folder, "fleet.mat")))
            errors += [per_km(fleet, v) / per_km(trips, v) - 1 for v in outside.VEHICLES.values()]
        print(f"{name}: damage {100 * min(errors):+.0f} to {100 * max(errors):+.0f} %")


def outlines():
    """The worst error of what `fidelity` takes from a TPM, against the same from its trips."""
    vehicles = [*outside.VEHICLES.values(), (100, 1.0, 0.006, 0.5), (40_000, 0.6, 0.006, 10)]
    for name, trips in real_sets().items():
        tpm = pydcg.fit(trips)
        tables = [pydcg.fidelity(tpm, trips, pydcg.Vehicle(*vehicle)) for vehicle in vehicles]
        print(name)
        for rows in zip(*tables, strict=True):
            worst = max((row.relative_error for row in rows), key=abs)
            if rows[0].quantity.startswith(("Trip energy", "Power", "Heat")) and worst == worst:
                print(f"  {rows[0].quantity}: {100 * worst:+.1f} %")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    jobs = {job.__name__: job for job in (speed, coverage, damage, outlines)}
    for chosen in sys.argv[1:] or jobs:
        jobs[chosen]()
