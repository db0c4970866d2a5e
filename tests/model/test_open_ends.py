"""Trips that start or end in motion, and bridged gaps, in a TPM and in what is built on trips."""

import numpy as np
import pandas as pd
import pytest
from support import hill, same_tpm

import pydcg
from pydcg.measures.segments import segments_of

MOTORWAY = [100 + top * np.sin(np.arange(300) / 20) for top in (5, 8, 11)]


@pytest.fixture(scope="module")
def halves(trips):
    return [trip.speed[trip.speed.argmax() :] for trip in trips[:20]]


def test_bridged_samples_count_for_distance_but_not_as_transitions():
    frame = pd.DataFrame({"time_s": np.arange(102), "speed_kmh": hill()})
    whole, holed = pydcg.fit(frame), pydcg.fit(frame.drop(range(40, 50)))
    assert np.array_equal(whole.statistics, holed.statistics)
    assert whole.chain.weight.sum() - holed.chain.weight.sum() == 12  # three samples make one


@pytest.mark.filterwarnings("ignore:No measured way")
def test_fragments_feed_the_chain_and_not_the_bands(trips, tpm, halves, tmp_path):
    mixed = pydcg.fit([*trips, *halves])
    assert np.array_equal(mixed.statistics, tpm.statistics)
    assert len(mixed.fragments) == 20 and len(mixed.driving) == 80
    assert mixed.walkable.weight.sum() == mixed.chain.weight.sum() > tpm.chain.weight.sum()
    pydcg.save_tpm(pydcg.fit(halves), tmp_path / "halves.mat")
    merged = pydcg.merge([tmp_path / "halves.mat", tpm])
    pydcg.save_tpm(merged, tmp_path / "merged.mat")
    loaded = pydcg.load_tpm(tmp_path / "merged.mat")
    assert same_tpm(loaded, mixed) and np.array_equal(loaded.fragments, mixed.fragments)


@pytest.mark.filterwarnings("ignore:No measured way")
def test_fragments_make_the_bands_where_they_are_most_of_few_trips(trips, halves):
    tpm = pydcg.fit([*trips[:2], *halves])
    assert (tpm.trip_count, tpm.trips.rows["is_fragment"].sum(), len(tpm.fragments)) == (22, 20, 0)


def test_a_trip_that_lacks_only_its_first_seconds_is_whole(trips):
    assert pydcg.fit([*trips, hill()[1:]]).trip_count == 61


@pytest.mark.parametrize("logs", [MOTORWAY, [np.linspace(20, 90, 50)]])
def test_without_a_way_from_rest_and_back_only_generate_refuses(logs, tmp_path):
    pydcg.save_tpm(pydcg.fit(logs), tmp_path / "tpm.mat")
    tpm = pydcg.load_tpm(tmp_path / "tpm.mat")
    assert same_tpm(tpm, pydcg.fit(logs))
    with pytest.raises(pydcg.InputError, match="from rest to motion and back"):
        pydcg.generate(tpm, variables="none")


def test_driving_that_cycles_cannot_reach_is_warned_of():
    with pytest.warns(pydcg.DataWarning, match="No measured way leads from rest to 9.%"):
        pydcg.fit([hill(), *MOTORWAY])


def test_micro_trips_run_from_rest_to_rest():
    trips = [
        pydcg.Trip(np.hstack([hill()[50:], hill(), [0.01, 0], hill()[:50]])),
        pydcg.Trip(MOTORWAY[0]),
    ]
    assert segments_of(trips).places.tolist() == [[0, 51, 153]]
    places, features = segments_of(trips, open_ends=True)
    assert places.tolist() == [[0, 0, 51], [0, 51, 153], [0, 153, 205], [1, 0, 299]]
    assert features[:, 1].sum() == pytest.approx(sum(trip.distance for trip in trips))


@pytest.mark.parametrize("method", ["markov", "microtrip"])
def test_a_representative_cycle_invents_no_jump(trips, halves, method):
    speed = pydcg.representative_cycle([*trips, *halves], method=method, seed=1).speed
    assert speed[0] == speed[-1] == 0 and np.abs(np.diff(speed)).max() < 20


def test_fuel_analysis_counts_all_the_driving(trips, halves):
    speeds = [*halves, *(trip.speed for trip in trips)]
    logs = [pydcg.Trip(v, signals={"fuel_rate": v * 0.07}) for v in speeds]
    assert pydcg.fuel_analysis(logs).classes[:, -1] == pytest.approx(7)
