"""Both samplers beside quantecon's: python benchmarks/samplers.py [--distribution]"""

import statistics
import sys
import tracemalloc

import numpy as np
from scipy.stats import ks_2samp
from timing import fastest, peer_walk, seconds

import pydcg
from pydcg.cycles.purposes.choice import plan_for
from pydcg.cycles.request import Request

NAMES = ("short", "urban", "mixed")


def compare(name):
    """Print one TPM's figures, and return search's lead over the baseline."""
    tpm = pydcg.load_tpm(name)
    peer, peer_steps = peer_walk(tpm)
    plan = plan_for(tpm, Request(sampler="rejection"))
    sampler = next(plan.purpose.attempts(None, None, None)).sampler
    count = 40 if name == "mixed" else 200

    def rejection():
        sampler.steps = 0
        for number in range(count):
            plan.cycle(1, number)

    peer_time, one, two = fastest(
        peer,
        lambda: pydcg.generate(tpm, 200, seed=1, workers=1),
        lambda: pydcg.generate(tpm, 200, seed=1, workers=2),
        rounds=15,
    )
    (rejection_time,) = fastest(rejection, rounds=1)
    peer_rate, own_rate = (
        peer_steps / peer_time,
        sampler.steps / rejection_time,
    )
    baseline = sampler.steps / count / peer_rate
    every_band = [
        seconds(lambda k=k: pydcg.generate(tpm, seed=k, method="all")) for k in range(100)
    ]
    print(
        f"{name}: rejection {own_rate / 1e6:.0f} M steps/s, {own_rate / peer_rate:.1f} times "
        f"quantecon's {peer_rate / 1e6:.0f} M; baseline {1e3 * baseline:.0f} ms, search "
        f"{1e3 * one / 200:.2f} ms ({baseline / one * 200:.0f} times); two workers "
        f"{one / two:.2f} times; all 27 bands {1e3 * statistics.median(every_band):.1f} ms"
    )
    return baseline / one * 200


def lengths():
    for duration in (360, 3600, 36000):
        (taken,) = fastest(
            lambda d=duration: pydcg.generate("short", 10, seed=1, duration=d, workers=1), rounds=2
        )
        print(f"short, {duration} s: {100 * taken:.1f} ms a cycle")


def memory():
    tracemalloc.start()
    cycles = pydcg.generate("urban", 10_000, seed=1)
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(f"{len(cycles)} cycles: result {held / 1e6:.0f} MB, peak {peak / held:.2f} times that")


def distribution(name, count=4000, **options):
    def values(sampler, seed):
        cycles = pydcg.generate(name, count, seed, sampler=sampler, **options)
        return np.round([list(cycle.characteristics.values()) for cycle in cycles], 9)

    exact = values("rejection", 30)
    distances = [ks_2samp(values("search", seed), exact, method="asymp") for seed in (31, 32, 33)]
    listed = ", ".join(f"{found.statistic.max():.3f}" for found in distances)
    print(f"{name} {options or ''}: largest Kolmogorov-Smirnov distances {listed}", flush=True)


if __name__ == "__main__":
    if "--distribution" in sys.argv:
        for name in NAMES:
            distribution(name)
        distribution("urban", distance=5, variables="none")
        distribution("urban", distance=3, limit=50)
        distribution("short", duration=600, limit=50)
        distribution("mixed", duration=1200, limit=70)
    else:
        leads = [compare(name) for name in NAMES]
        print(f"search against the baseline: {statistics.geometric_mean(leads):.0f} times")
        lengths()
        memory()
