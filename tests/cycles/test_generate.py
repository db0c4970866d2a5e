from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import lies_in_bands, same_cycles, uses_known_transitions

import pydcg
from pydcg.sampling import rejection

both_samplers = pytest.mark.parametrize("sampler", ["search", "rejection"])


@both_samplers
def test_cycles_are_valid_walks_with_the_thesis_ends(sampler):
    tpm = pydcg.load_tpm("urban")
    for cycle in pydcg.generate(tpm, 40, seed=1, sampler=sampler):
        assert lies_in_bands(cycle, tpm, tpm.representative())
        assert uses_known_transitions(cycle, tpm)
        assert cycle.velocity[0] == cycle.acceleration[0] == cycle.velocity[-1] == 0
        assert (cycle.velocity[1], cycle.acceleration[1]) != (0, 0)
        assert cycle.velocity[-2] > 0
        assert cycle.velocity[int(tpm.duration) - 1 : -1].all()


@both_samplers
def test_a_seed_fixes_cycle_k_for_any_n_and_workers(sampler):
    def generate(n, **options):
        return pydcg.generate("urban", n, seed=7, sampler=sampler, **options)

    alone = generate(9, workers=1)
    assert same_cycles(generate(9, workers=3), alone)
    assert same_cycles(generate(4), alone[:4])
    with ThreadPoolExecutor(2) as executor:
        assert same_cycles(generate(9, executor=executor), alone)
    assert not same_cycles(pydcg.generate("urban", 9, seed=8, sampler=sampler), alone)


@pytest.mark.parametrize("source", ["twizy", "truck"])
def test_cycles_resemble_the_median_of_few_trips(request, source):
    tpm = pydcg.fit(request.getfixturevalue(source))
    cycles = pydcg.generate(tpm, 10, seed=1)
    assert all(lies_in_bands(cycle, tpm, ["meanVelocity", "drivingTime"]) for cycle in cycles)


@pytest.mark.parametrize("name", ["medium", "long", "freeway"])
def test_a_selection_that_holds_pace_and_length_stays_as_it_is(name):
    tpm = pydcg.load_tpm(name)
    assert tpm.representative() == list(tpm.selection().variables)


def test_a_drawn_seed_is_kept():
    cycles = pydcg.generate("urban", 2)
    assert same_cycles(pydcg.generate("urban", 2, seed=cycles[0].settings["seed"]), cycles)


def test_validation_gives_value_band_and_percentile(cycles):
    tpm = pydcg.load_tpm("urban")
    validation = cycles[0].validation
    assert validation.valid
    assert validation.variables == tpm.representative()
    for name, check in validation.items():
        trips = tpm.of_trips(name)
        low, high, at = np.percentile(trips, [37.5, 62.5, check.percentile], method="hazen")
        assert (check.value, check.low, check.high) == (cycles[0].characteristics[name], low, high)
        assert at == pytest.approx(np.clip(check.value, trips.min(), trips.max()))
        assert check.inside == (37.5 - 1e-6 <= check.percentile <= 62.5 + 1e-6)


@both_samplers
def test_own_variables_and_limit(tpm, sampler):
    names = ["maxVelocity95", "minAcceleration95", "MTF"]
    for cycle in pydcg.generate(tpm, 20, seed=1, variables=names, limit=15, sampler=sampler):
        assert cycle.validation.variables == names
        assert lies_in_bands(cycle, tpm, names, limit=15)


def test_rejection_gives_up_and_names_what_blocks(monkeypatch):
    monkeypatch.setattr(rejection, "MAX_STEPS", 2_000_000)
    with pytest.raises(pydcg.NoCycleError, match="raise limit") as caught:
        pydcg.generate("mixed", seed=1, method="all", limit=5, sampler="rejection")
    assert len(caught.value.variables) == 3
    assert all(name in str(caught.value) for name in caught.value.variables)


def test_progress_is_reported_and_can_stop_a_batch():
    seen = []

    def stop_early(done, total):
        seen.append((done, total))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        pydcg.generate("urban", 100_000, seed=1, progress=stop_early)
    assert len(seen) == 1
    assert seen[0][0] < 100 < seen[0][1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tpm": "city"}, "Unknown TPM 'city'; give the path"),
        ({"n": 2.5}, "whole number"),
        ({"n": 0}, "from 1 to"),
        ({"n": 1e12}, "from 1 to"),
        ({"n": 1e6, "duration": 3600}, "ask for at most"),
        ({"seed": -1}, "seed must be"),
        ({"method": "laso"}, "did you mean lasso"),
        ({"variables": ["topSpeed"]}, "Unknown variable 'topSpeed'"),
        ({"variables": [29]}, "from 1 to 28"),
        ({"limit": 0}, "limit"),
        ({"duration": 600, "distance": 5}, "not both"),
        ({"sampler": "mcmc"}, "search, rejection"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(pydcg.InputError, match=message):
        pydcg.generate(**options)
