"""Fleet cycles and trips: python benchmarks/fleet.py [JOB ...]

The jobs are fidelity, totals, vehicles, percentiles, fastsim, halves and speed.
"""

import dataclasses
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from timing import SHARED, fastest, peer_walk, real_sets

import pydcg
from pydcg.cycles.purposes.trip_choice import followable

import outside  # isort: skip (timing puts it on the path)

COUNT, SEEDS = 300, (61, 62, 63)
VAN = (3500, 0.36, 0.009, 4.5)


def exported(tpm, seed, **options):
    """Whole rounds of cycles, as their file gives them back."""
    trips = followable(tpm).size
    with tempfile.TemporaryDirectory() as folder:
        cycles = pydcg.generate(
            tpm, trips * max(COUNT // trips, 1), seed, target="fleet", **options
        )
        return pydcg.load_cycles(*pydcg.export(cycles, Path(folder, "fleet.mat")))


def errors(traces, trips, with_grade=False):
    """Vehicles × figures [%]."""
    pairs = [
        [
            list(outside.fleet_figures(some, vehicle, with_grade).values())
            for some in (traces, trips)
        ]
        for vehicle in outside.VEHICLES.values()
    ]
    return np.array([100 * (np.divide(own, wanted) - 1) for own, wanted in pairs])


def show(label, values, trips):
    names = outside.fleet_figures(trips, outside.THESIS_CAR)
    print(f"  {label}: " + ", ".join(f"{n} {v:+.1f}" for n, v in zip(names, values, strict=True)))


def worst(table):
    return table[np.nan_to_num(np.abs(table)).argmax(axis=0), np.arange(table.shape[1])]


def fidelity(trips):
    tpm = pydcg.fit(trips)
    fleets = [exported(tpm, seed) for seed in SEEDS]
    show("worst error [%]", worst(np.vstack([errors(f, trips) for f in fleets])), trips)
    if tpm.terrain is not None:
        show("with grade", worst(np.vstack([errors(f, trips, True) for f in fleets])), trips)
    once = fleets[0][: len(trips)]
    own, usual = (
        outside.longest_shared(once, trips),
        outside.longest_shared(trips[::2], trips[1::2]),
    )
    print(
        f"  longest stretch shared with a trip {own} s, between two halves of the trips {usual} s"
    )


def totals(trips):
    cycles = exported(pydcg.fit(trips, keep="totals"), SEEDS[0])
    show("from totals alone [%]", worst(errors(cycles, trips)), trips)


def vehicles(trips):
    """Against a plain follower on the trips, on a level road."""
    for limits in ({"max_power": 70}, {"max_power": 25}, {"max_power": 70, "max_speed": 70}):
        van = pydcg.Vehicle(*VAN, **limits)
        cycles = exported(pydcg.fit(trips), SEEDS[0], vehicle=van, grade=False)
        seconds, kwh = np.sum([outside.followed(trip, VAN, **limits) for trip in trips], axis=0)
        scale = sum(map(outside.kilometres, trips)) / sum(map(outside.kilometres, cycles))
        time = scale * sum(cycle.duration for cycle in cycles) / seconds
        energy = scale * sum(outside.power(c, VAN).clip(0).sum() for c in cycles) / 3600 / kwh
        print(f"  a van with {limits}: time per km {time - 1:+.1%}, energy {energy - 1:+.1%}")


def percentiles(trips):
    """Of energy: against the trips', and with a length and a vehicle against another fleet's."""

    def energies(traces, vehicle):
        return np.array(
            [outside.power(t, vehicle, t.grade is not None).clip(0).sum() for t in traces]
        )

    tpm, van = pydcg.fit(trips), {"duration": 1800, "vehicle": pydcg.Vehicle(*VAN, max_power=70)}
    references = {"the trips": trips, "a van's half hours": exported(tpm, SEEDS[0], **van)}
    for (label, fleet), options in zip(references.items(), ({}, van), strict=True):
        vehicle, misses = VAN if options else outside.THESIS_CAR, []
        for at in (5, 50, 95):
            cycles = pydcg.generate(tpm, 5, SEEDS[1], percentiles={"energy": at}, **options)
            wanted = np.percentile(energies(fleet, vehicle), at, method="hazen")
            misses.append(np.abs(energies(cycles, vehicle) / wanted - 1).max())
        print(
            f"  percentiles 5, 50 and 95 of {label}: within "
            + ", ".join(f"{m:.1%}" for m in misses)
        )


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
    rows = np.resize(np.arange(tpm.trip_count), 100_000 if len(trips) > 100 else 1000)
    large = dataclasses.replace(tpm, trips=tpm.trips.chosen(rows))
    peer, peer_steps = peer_walk(tpm)
    cases = {
        "its TPM": (tpm, {"n": min(269, 20 * len(trips))}),
        f"{len(rows)} trips": (large, {"n": min(269, 20 * len(trips))}),
        "two minutes": (tpm, {"n": 300, "duration": 120}),
        "ten hours": (tpm, {"n": 5, "duration": 36_000}),
    }
    for label, (one, options) in cases.items():

        def job(one=one, options=options):
            return pydcg.generate(one, seed=1, target="fleet", grade=False, workers=1, **options)

        peer_time, taken = fastest(peer, job, rounds=2)
        step = taken / sum(cycle.velocity.size for cycle in job())
        peers = step / peer_time * peer_steps
        print(f"  {label}: {1e6 * step:.2f} µs a step, {peers:.0f} of quantecon's")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    jobs = {
        job.__name__: job
        for job in (fidelity, totals, vehicles, percentiles, fastsim, halves, speed)
    }
    sets = real_sets() | {"dynamometer": pydcg.read_trips(SHARED / "data/dyno")}
    for name, trips in sets.items():
        print(f"{name}, {len(trips)} trips")
        for job in sys.argv[1:] or jobs:
            jobs[job](trips)
