"""Days and battery use: python benchmarks/days.py [accuracy] [speed] [memory]"""

import resource
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from timing import SHARED, fastest

import pydcg

import outside  # isort: skip (timing puts these on the path)
import outside_days  # isort: skip
from invented_population import MONDAY, driven, population  # isort: skip

SEEDS = (61, 62, 63)


def days_of(traces):
    rows = [outside_days.row(int(one.labels["vehicle"]), one.start, one.speed) for one in traces]
    return np.array(rows)


def compare(title, tpm, truth, vehicles, days, seeds=SEEDS):
    km, kwh = truth.percentiles().round(1).T
    print(f"{title}: {km} km, {kwh} kWh, {truth.trips.mean():.2f} trips")
    for seed in seeds:
        each = (pydcg.generate_days(tpm, days, seed=seed, number=k + 1) for k in range(vehicles))
        found = outside_days.Days(np.vstack([days_of(cycles) for cycles in each if cycles]))
        errors = 100 * (found.percentiles() / truth.percentiles() - 1)
        print(
            f"  seed {seed}: distance {errors[0, 0]:+.1f} and {errors[1, 0]:+.1f} %, energy "
            f"{errors[0, 1]:+.1f} and {errors[1, 1]:+.1f} %, {found.trips.mean():.2f} trips; "
            f"gaps in trips, hours and parking {np.round(found.distances_from(truth), 3)}; "
            f"spreads {np.round(np.divide(found.spreads(), truth.spreads()), 2)} of the true ones"
        )


def accuracy():
    compare("CMAP", "days", outside_days.cmap(SHARED / "data/cmap"), vehicles=100, days=56)
    traces = pydcg.read_trips(Path(__file__).parents[1] / "fixtures/trips.mat")
    week = pydcg.fit(driven(traces, population(traces, 60, 7, seed=11)), keep="days")
    sums = [outside_days.row(0, MONDAY, trace.speed)[2:] for trace in traces]
    year = [
        (int(one.vehicle[4:]), (one.start - MONDAY).total_seconds(), *sums[one.trace])
        for one in population(traces, 60, 364, seed=11)
    ]
    compare("An invented year", week, outside_days.Days(np.array(year)), 60, 364, SEEDS[:1])


def script(cycles, capacity):
    """The state of charge as an engineer would compute it: power by NumPy, then a loop."""
    held, lacked, arrival = capacity, 0.0, None
    for cycle in cycles:
        if arrival is not None and cycle.start.date() != arrival.date():
            held = min(held + 9.9 * (cycle.start - arrival).total_seconds() / 3600, capacity)
        wheels = outside.power(cycle, outside.THESIS_CAR)
        for energy in ((np.where(wheels > 0, wheels / 0.85, wheels * 0.85) + 0.3) / 3600).tolist():
            lacked += max(energy - held, 0)
            held = min(max(held - energy, 0), capacity)
        arrival = cycle.start
    return lacked


def speed():
    for days, vehicles in ((7, 1), (365, 1), (365, 5)):
        made = pydcg.generate_days("days", days, vehicles, seed=1)
        fleet = pydcg.generate("days", len(made), seed=1, target="fleet")
        own, alone = fastest(
            lambda: pydcg.generate_days("days", days, vehicles, seed=1),  # noqa: B023
            lambda: pydcg.generate("days", len(made), seed=1, target="fleet"),  # noqa: B023
            rounds=2,
        )
        hours, fleet_hours = (sum(c.duration for c in some) / 3600 for some in (made, fleet))
        print(
            f"{vehicles} × {days} days, {len(made)} trips, {hours:.0f} h: {own:.2f} s, "
            f"{own / hours / (alone / fleet_hours):.2f} times fleet cycles alone, by the hour"
        )
        own, peer = fastest(
            lambda: pydcg.battery_use(made, capacity=30),  # noqa: B023
            lambda: script(made, 30),  # noqa: B023
            rounds=3,
        )
        print(f"  battery_use: {own:.3f} s, {peer / own:.1f} times a plain loop's speed")


def memory(vehicles=100):
    with tempfile.TemporaryDirectory() as folder:
        commands = [
            ["days", "--vehicles", str(vehicles), "--seed", "1"],
            ["battery", "days_*.mat", "--capacity", "60"],
        ]
        for command in commands:
            start = time.perf_counter()
            subprocess.run([sys.executable, "-m", "pydcg", *command], cwd=folder, check=True)
            most = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
            size = sum(file.stat().st_size for file in Path(folder).iterdir()) / 2**20
            seconds = time.perf_counter() - start
            print(
                f"{command[0]}: {seconds:.0f} s, at most {most:.0f} MB so far; wrote {size:.0f} MB"
            )


if __name__ == "__main__":
    warnings.simplefilter("ignore", pydcg.DataWarning)
    for part in sys.argv[1:] or ["accuracy", "speed", "memory"]:
        {"accuracy": accuracy, "speed": speed, "memory": memory}[part]()
