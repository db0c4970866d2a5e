"""Fleet cycles and trips: python benchmarks/fleet.py [fidelity] [fastsim] [halves] [speed]"""

import dataclasses
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from timing import fastest, peer_walk, real_sets

import pydcg

import outside  # isort: skip (timing puts it on the path)

COUNT, SEEDS = 500, (61, 62, 63)


def exported(tpm, seed, **options):
    """Cycles as their file gives them back."""
    with tempfile.TemporaryDirectory() as folder:
        cycles = pydcg.generate(tpm, COUNT, seed, target="fleet", **options)
        return pydcg.load_cycles(*pydcg.export(cycles, Path(folder, "fleet.mat")))


def errors(traces, trips):
    """Vehicles × figures [%]."""
    pairs = [
        [list(outside.fleet_figures(some, vehicle).values()) for some in (traces, trips)]
        for vehicle in outside.VEHICLES.values()
    ]
    return np.array([100 * (np.divide(own, wanted) - 1) for own, wanted in pairs])


def show(label, values, trips):
    names = outside.fleet_figures(trips, outside.THESIS_CAR)
    print(f"  {label}: " + ", ".join(f"{n} {v:+.1f}" for n, v in zip(names, values, strict=True)))


def worst(table):
    return table[np.abs(table).argmax(axis=0), np.arange(table.shape[1])]


def fidelity(trips):
    tpm = pydcg.fit(trips)
    fleets = [exported(tpm, seed) for seed in SEEDS]
    show("worst error [%]", worst(np.vstack([errors(f, trips) for f in fleets])), trips)
    if tpm.terrain is not None:
        ratios = [
            outside.energy_per_km(fleet, car, True) / outside.energy_per_km(trips, car, True)
            for fleet in fleets
            for car in outside.VEHICLES.values()
        ]
        climbs = [
            np.sort([*map(outside.climb, some)])[[0, -1]].round() for some in (fleets[0], trips)
        ]
        print(f"  with grade: energy {100 * (max(ratios, key=lambda r: abs(r - 1)) - 1):+.1f} %")
        print("  net climb {} m, in the trips {} m".format(*climbs))


def fastsim(trips):
    """The Zoe's battery energy per km, on the traces that it can follow."""
    import fastsim

    def per_km(traces):
        joules = km = followed = 0
        with tempfile.TemporaryDirectory() as folder:
            level = [pydcg.Trip(np.hstack([0, trace.speed])) for trace in traces]
            files = pydcg.export(level, Path(folder, "trace.csv"), "fastsim")
            for trace, file in zip(level, files, strict=True):
                car = fastsim.Vehicle.from_resource("2022_Renault_Zoe_ZE50_R135.yaml")
                car.set_save_interval(None)
                drive = fastsim.SimDrive(car, fastsim.Cycle.from_file(file))
                try:
                    drive.walk()
                except RuntimeError:
                    continue
                battery = drive.to_dict()["veh"]["pt_type"]["BEV"]["res"]["state"]
                joules += battery["energy_out_chemical_joules"]
                km, followed = km + trace.distance, followed + 1
        return joules / 3600 / km, followed / len(traces)

    (own, share), (wanted, trips_share) = per_km(exported(pydcg.fit(trips), 11)), per_km(trips)
    print(
        f"  FASTSim: {own:.1f} against {wanted:.1f} Wh/km ({own / wanted - 1:+.1%}); "
        f"it follows {share:.0%} of the cycles and {trips_share:.0%} of the trips"
    )


def halves(trips):
    """Mean size of error against the half that was left out, over five random splits."""
    own, sampling = [], []
    for seed in range(5):
        order = np.random.default_rng(seed).permutation(len(trips))
        first, second = ([trips[k] for k in order[start::2]] for start in (0, 1))
        cycles = exported(pydcg.fit(first), seed, grade=False)
        own.append(errors(cycles, second))
        sampling.append(errors(first, second))
    show("cycles against the other half [%]", np.nanmean(np.abs(own), axis=(0, 1)), trips)
    show("first half against the other [%]", np.nanmean(np.abs(sampling), axis=(0, 1)), trips)


def speed(trips):
    tpm = pydcg.fit(trips)
    rows = np.resize(np.arange(len(tpm.driving)), 100_000)
    large = dataclasses.replace(
        tpm,
        statistics=tpm.driving[rows],
        fragments=tpm.fragments[:0],
        traces=tpm.pooled.in_order(rows),
    )
    peer, peer_steps = peer_walk(tpm)
    for label, one in (("its TPM", tpm), ("100 000 trips", large)):

        def job(one=one):
            return pydcg.generate(one, 300, 1, target="fleet", grade=False, workers=1)

        peer_time, taken = fastest(peer, job, rounds=2)
        step = taken / sum(cycle.velocity.size for cycle in job())
        peers = step / peer_time * peer_steps
        print(f"  {label}: {1e6 * step:.2f} µs a step, {peers:.0f} of quantecon's")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    jobs = {job.__name__: job for job in (fidelity, fastsim, halves, speed)}
    for name, trips in real_sets().items():
        print(f"{name}, {len(trips)} trips")
        for job in sys.argv[1:] or jobs:
            jobs[job](trips)
