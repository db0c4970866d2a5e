"""Slope, RDE and fuel against real data: python benchmarks/purposes.py"""

import sys
import warnings
from pathlib import Path

import numpy as np
from timing import SHARED, seconds

import pydcg
from pydcg.measures.states import to_states
from pydcg.sampling.chain import Chain, moves_along

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support import grade_figures


def single_exits(sequences):
    chain = Chain.from_moves(np.vstack([moves_along(states) for states in sequences]))
    return f"{np.mean(np.bincount(chain.source) == 1):.0%} of {len(chain.states)}"


def slope(name, trips):
    tpm = pydcg.fit(trips)
    flat = [to_states(trip.speed, tpm.grid) for trip in trips]
    sloped = [
        np.c_[s, np.round(t.grade[1:] / 0.005).astype(int)]
        for s, t in zip(flat, trips, strict=True)
    ]
    print(f"{name}: states with one exit {single_exits(flat)}, with slope {single_exits(sloped)}")
    for label, traces in (("trips", trips), ("cycles", pydcg.generate(tpm, 100, seed=1))):
        print(
            "  {}: spread {:.2f}, change over 100 m {:.3f}, 500 m {:.3f}, link {:.2f}".format(
                label, *grade_figures(traces)
            )
        )


def fuel():
    files = sorted((SHARED / "data/dyno").iterdir())
    for file in files:
        model = pydcg.calibrate_fuel([other for other in files if other != file])
        litres = np.loadtxt(file, delimiter=",", skiprows=1)[:, 1].sum() / 1000
        found = pydcg.energy(file, fuel_model=model, whole=True).mean["fuel"]
        print(f"{file.name}: {found / litres - 1:+.1%}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    slope("twizy", pydcg.read_trips(SHARED / "data/twizy", unit="km/h"))
    slope("truck", pydcg.read_trips(SHARED / "data/standard/long_haul_with_grade.csv.gz"))
    times = [seconds(lambda k=k: pydcg.generate(route="rde", seed=k)) for k in range(20)]
    print(f"RDE: median {np.median(times):.2f} s, longest {max(times):.2f} s")
    fuel()
