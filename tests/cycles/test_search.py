import tracemalloc

import numpy as np
import pytest
from scipy.stats import ks_2samp
from support import lies_in_bands, uses_known_transitions, values_of

import pydcg
from pydcg.measures.variables import RATE_OF, THESIS_NAMES
from pydcg.sampling.searching import repair


def largest_ks_distance(tpm, count, **options):
    found, exact = (
        values_of(pydcg.generate(tpm, count, seed=1, sampler=sampler, **options)).round(9)
        for sampler in ("search", "rejection")
    )
    return ks_2samp(found, exact, method="asymp").statistic.max()


@pytest.mark.parametrize("name", ["short", "urban"])
def test_the_distribution_is_that_of_rejection(name):
    assert largest_ks_distance(name, 2000) <= 0.07


@pytest.mark.parametrize(
    "options",
    [
        {"variables": "none"},
        {"variables": "maxVelocity minAcceleration"},
        {"variables": "none", "distance": 5},
        {"variables": "maxVelocity", "duration": 500},
    ],
    ids=str,
)
def test_the_moves_keep_the_chains_own_distribution(options):
    # Two samples of 4000 from one distribution stay under 0.048 on all 28 in 99.5 % of runs.
    assert largest_ks_distance("urban", 4000, **options) < 0.048


def test_cycles_of_a_batch_are_independent():
    cycles = pydcg.generate("short", 400, seed=1)
    values = values_of(cycles)
    assert max(abs(np.corrcoef(v[1:], v[:-1])[0, 1]) for v in values.T) < 0.2
    assert len({cycle.velocity[100:160].tobytes() for cycle in cycles}) > 395


@pytest.mark.parametrize("name", ["short", "urban", "mixed"])
def test_meets_all_27_bands(name):
    tpm = pydcg.load_tpm(name)
    cycles = pydcg.generate(tpm, 100, seed=1, method="all")
    assert all(lies_in_bands(cycle, tpm, THESIS_NAMES) for cycle in cycles)


@pytest.mark.parametrize("name", ["all", "short", "urban", "mixed"])
@pytest.mark.parametrize(
    "length", [{"duration": 120}, {"duration": 36000}, {"distance": 3}, {"distance": 200}], ids=str
)
def test_length_on_request_with_rates_for_what_grows(name, length):
    tpm = pydcg.load_tpm(name)
    (cycle,) = pydcg.generate(tpm, seed=1, **length)
    driven = {"duration": cycle.time[-1], "distance": np.trapezoid(cycle.speed, cycle.time) / 3600}
    assert {key: driven[key] for key in length} == pytest.approx(length, rel=0.01)
    rates = [RATE_OF.get(v, v) for v in tpm.representative() if v != "drivingTime"]
    assert lies_in_bands(cycle, tpm, rates)
    assert uses_known_transitions(cycle, tpm)


def test_an_impossible_request_names_only_what_conflicts(monkeypatch):
    monkeypatch.setattr(repair, "MAX_WORK", 20_000_000)
    monkeypatch.setattr(repair, "DIAGNOSIS_WORK", 40_000_000)
    with pytest.raises(pydcg.NoCycleError, match="distance and nrOfStopsPerKm together") as caught:
        # One stop in 0.5 km is far more than the trips have.
        pydcg.generate("all", distance=0.5, variables=["nrOfStopsPerKm", "percentPosAcceleration"])
    assert caught.value.variables == ("distance", "nrOfStopsPerKm")


@pytest.mark.parametrize(
    "options",
    [{"vel_res": 2, "acc_res": 0.1}, {"vel_res": 0.5, "acc_res": 0.5}, {"ts": 0.1}],
    ids=str,
)
def test_other_grids(trips, options):
    tpm = pydcg.fit(trips, **options)
    for cycle in pydcg.generate(tpm, 2, seed=1):
        assert lies_in_bands(cycle, tpm, tpm.representative())
        assert uses_known_transitions(cycle, tpm)


def test_twenty_trips(trips):
    tpm = pydcg.fit(trips[:20])
    assert all(lies_in_bands(c, tpm, tpm.representative()) for c in pydcg.generate(tpm, 5, seed=1))


def test_a_cycle_holds_no_view_of_the_workspace():
    pydcg.generate("urban")
    tracemalloc.start()
    cycles = pydcg.generate("urban", 200, seed=1)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 2 * sum(3 * cycle.speed.nbytes for cycle in cycles)
