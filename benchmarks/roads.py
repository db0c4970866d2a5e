"""Driving roads: python benchmarks/roads.py [random] [twizy] [traffic] [speed] [reading]"""

import itertools
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from timing import SHARED, fastest

import pydcg

from outside import middles, power  # isort: skip (timing puts the tests on the path)
from random_roads import logged_speeding, misses, random_road, write_table  # isort: skip

TWIZY = (560, 0.64, 0.013, 1.4)  # Mass with a driver [kg], drag, rolling, and frontal area [m²].
CAR = (1600, 0.4, 0.013, 2.15)
# The drives of T3 that take the same way out, and those that take the same way back.
T3 = (
    ("04_22_2021_1", "04_26_2021_1", "05_25_2021_1", "05_25_2021_3"),
    ("04_22_2021_2", "04_26_2021_2", "05_25_2021_2", "05_31_2021"),
)


def random_roads(folder, count=200):
    """Each road goes in as a table, and each drive is judged on its exported file."""
    fleets = {
        "CMAP": pydcg.read_trips(SHARED / "reference/inputData_cmap.mat"),
        "KIT": pydcg.read_trips(SHARED / "data/kit"),
        "Twizy": pydcg.read_trips(SHARED / "data/twizy", unit="km/h"),
    }
    for name, trips in fleets.items():
        tpm, speeding, kept, worst = pydcg.fit(trips), logged_speeding(trips), 0, {}
        refusals = []
        for seed in range(count):
            write_table(rows := random_road(seed), folder / "road.csv")
            try:
                cycles = pydcg.generate(tpm, seed=seed, route=folder / "road.csv")
            except pydcg.Error as error:
                refusals.append(f"road {seed}: {error}")
                continue
            (file,) = pydcg.export(cycles, folder / "drive.csv", "fastsim")
            found = misses(file, rows, speeding)
            worst = {rule: max(miss, worst.get(rule, miss)) for rule, miss in found.items()}
            if broken := {rule: round(float(miss), 3) for rule, miss in found.items() if miss > 0}:
                print(f"  road {seed} was missed by {broken}")
            kept += not broken
        margins = ", ".join(f"{rule} {-miss:.2f}" for rule, miss in worst.items())
        print(f"{name}: {kept} of {count} roads were kept to. The least margins: {margins}")
        print(f"  {len(refusals)} were refused.", *refusals, sep="\n  ")


def means(drives):
    """Time, and the energy that drives the wheels on the drive's own grade."""
    energies = [power(drive, TWIZY, with_grade=True).clip(0).sum() * drive.ts for drive in drives]
    return np.array([np.mean([middles(d.speed).size * d.ts for d in drives]), np.mean(energies)])


def twizy(folder):
    """Each way to halve the drives. The road is that of each drive of the first half in turn."""
    ways = [
        [pydcg.read_trips(SHARED / f"data/twizy/T3_{day}.csv.gz", unit="km/h")[0] for day in days]
        for days in T3
    ]
    errors = {"the first half": [], "the cycles": []}
    for seed, halves in enumerate(itertools.product(itertools.combinations(range(4), 2), repeat=2)):
        tpm = pydcg.fit([way[k] for way, half in zip(ways, halves, strict=True) for k in half])
        for way, half in zip(ways, halves, strict=True):
            truth = means([drive for k, drive in enumerate(way) if k not in half])
            errors["the first half"].append(means([way[k] for k in half]) / truth - 1)
            for k in half:
                cycles = pydcg.generate(tpm, 10, seed=seed, route=way[k])
                files = pydcg.export(cycles, folder / "drive.csv", "fastsim")
                tables = (np.loadtxt(file, delimiter=",", skiprows=1).T for file in files)
                drives = [pydcg.Trip(3.6 * speed, grade=grade) for _, speed, grade in tables]
                errors["the cycles"].append(means(drives) / truth - 1)
    for name, rows in errors.items():
        size, bias = 100 * np.abs(rows).mean(axis=0), 100 * np.mean(rows, axis=0)
        print(
            f"T3, {name}: time is off by {size[0]:.1f} % (bias {bias[0]:+.1f}), "
            f"energy by {size[1]:.1f} % (bias {bias[1]:+.1f})"
        )


def traffic(_):
    """Jams beside free traffic, and town trips beside drives over their own roads."""
    for kind in ("Stau", "Frei"):
        tpm = pydcg.fit(SHARED / f"data/kit/*{kind}*")
        drives = pydcg.generate(tpm, 100, seed=1, route=[(50, 5), (120, 30), (50, 5)])
        print(f"KIT, {kind}: {np.mean([drive.duration for drive in drives]) / 60:.1f} min")
    trips = pydcg.read_trips(SHARED / "reference/inputData_cmap.mat")
    trips = [trip for trip in trips if trip.distance > 1 and trip.speed.max() < 75]
    tpm = pydcg.fit(trips)

    def totals(drives):
        stops = sum(np.sum((d.speed[1:] == 0) & (d.speed[:-1] > 0)) - 1 for d in drives)
        energy = sum(power(d, CAR).clip(0).sum() for d in drives)
        return np.array([sum(d.duration for d in drives), energy, stops])

    for name, roads in (
        ("with their stops", [pydcg.read_road(trip) for trip in trips]),
        ("of their length alone", [pydcg.Road([0, 1000 * trip.distance]) for trip in trips]),
    ):
        drives = [pydcg.generate(tpm, 5, seed=k, route=road) for k, road in enumerate(roads)]
        errors = 100 * (sum(map(totals, drives)) / 5 / totals(trips) - 1)
        line = "{} CMAP town trips, roads {}: time {:+.0f} %, energy {:+.0f} %, stops {:+.0f} %"
        print(line.format(len(trips), name, *errors))


def speed(_):
    """The cost of a second of driving, on one core."""
    tpm, line = pydcg.load_tpm("all"), SHARED / "data/roads/bus_line.csv"
    requests = {
        "fleet": {"n": 200, "target": "fleet"},
        "bus line": {"n": 100, "route": pydcg.read_road(line)},
        "pass road": {"n": 200, "route": pydcg.read_road(SHARED / "data/roads/hairpins.gpx")},
        "three legs": {"n": 60, "route": [(50, 5), (120, 30), (50, 5)]},
        "bus shift": {"n": 5, "route": pydcg.read_road(line, round_trip=True, repeat=10)},
        "1500 km": {"n": 2, "route": [(80, 1500)]},
    }
    jobs = [lambda r=r: pydcg.generate(tpm, seed=1, workers=1, **r) for r in requests.values()]
    driven = [sum(cycle.duration for cycle in job()) for job in jobs]
    costs = np.divide(fastest(*jobs, rounds=3), driven)
    for name, cost in zip(requests, costs, strict=True):
        print(f"{name}: {1e6 * cost:.2f} µs for a second, {cost / costs[0]:.2f} times the fleet's")


def reading(folder):
    """A table with a row for each metre, and a track with a point every 10 m."""
    for km in (15, 150, 1500):
        metres = np.arange(1000 * km + 1.0)
        table = np.column_stack([metres, 80 + 0 * metres, 50 * np.sin(metres / 2000)])
        headers = "distance [m],limit [km/h],altitude [m]"
        np.savetxt(folder / "road.csv", table, "%.3f", ",", header=headers, comments="")
        points = "".join(
            f'<trkpt lat="{np.sin(x / 300) / 1000:.6f}" lon="{x / 111e3:.6f}">'
            f"<ele>{z:.1f}</ele></trkpt>"
            for x, _, z in table[::10]
        )
        (folder / "road.gpx").write_text(f"<gpx><trk><trkseg>{points}</trkseg></trk></gpx>")
        for name in ("road.csv", "road.gpx"):
            start = time.process_time()
            pydcg.read_road(folder / name)
            print(f"{km} km, {name}: {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    parts = {"random": random_roads} | {f.__name__: f for f in (twizy, traffic, speed, reading)}
    with tempfile.TemporaryDirectory() as scratch:
        for part in sys.argv[1:] or parts:
            parts[part](Path(scratch))
