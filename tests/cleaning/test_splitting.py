import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import hill

import pydcg
from pydcg import Trip
from pydcg.cleaning import splitting
from pydcg.cleaning.splitting import split
from pydcg.io import mat
from pydcg.io.thesis.input_data import trips_to_struct
from pydcg.trips.rules import Rules, as_rules

THESIS = as_rules("thesis")


@pytest.mark.parametrize(("rest", "count"), [(180, 1), (181, 2)])
def test_splits_at_standstills_longer_than_180_s(rest, count):
    speed = np.concatenate([hill(), np.zeros(rest - 2), hill()])
    assert len(split(Trip(speed)).trips) == count


def test_the_thesis_trims_motion_and_keeps_two_zeros_at_each_end():
    speed = np.concatenate([[36, 36], np.zeros(30), hill(), [18]])
    pieces = split(Trip(speed, grade=np.arange(speed.size) / 1000), THESIS)
    (trip,) = pieces.trips
    assert trip.speed.tolist() == [0, *hill(), 0]
    assert trip.grade[:3].tolist() == [0.032, 0.032, 0.033]
    assert pieces.dropped == [(splitting.CUT_OFF, 0.015), (splitting.CUT_OFF, 0.0025)]


def test_an_end_in_motion_stays_as_it_is():
    speed = np.concatenate([[36, 36], np.zeros(30), hill(), [18]])
    (trip,) = split(Trip(speed)).trips
    assert trip.open_ended and trip.speed.tolist() == speed.tolist()
    (trip,) = split(Trip(np.append(np.full(20, 50.0), np.zeros(500)))).trips
    assert trip.speed.tolist() == [50] * 20 + [0, 0]


@pytest.mark.parametrize(
    ("speed", "rules", "reason"),
    [
        (hill(top=9), THESIS, "slower than 10 km/h"),
        (hill(top=2), None, "slower than 3 km/h"),
        (hill(cruise=30), None, "moves for under 60 s"),
        (np.full(9, 50.0), None, "moves for under 10 s"),
        (np.full(100, 50.0), Rules(min_duration=120), "moves for under 120 s"),
        (np.full(100, 50.0), THESIS, splitting.CUT_OFF),
        (np.random.default_rng(0).uniform(0, 8, 600), None, splitting.DRIFT),
    ],
)
def test_drops_what_is_no_trip(speed, rules, reason):
    pieces = split(Trip(speed), rules)
    assert (pieces.trips, [why for why, _ in pieces.dropped]) == ([], [reason])


@pytest.mark.parametrize(
    "rules",
    [
        "min_speed=1, max_stop=20",
        {"min_speed": 1, "MAX_STOP": 20.0},
        "default;max_stop=20;min_speed=1",
    ],
)
def test_rules_stay_with_their_trips(rules, tmp_path):
    speed = np.concatenate([hill(2), np.zeros(30), hill(2.5)])
    trips = pydcg.read_trips(speed, rules=rules)
    assert len(trips) == pydcg.fit(trips).trip_count == 2
    mat.write_mat(tmp_path / "trips.mat", {"inputData": trips_to_struct(trips)})
    assert len(pydcg.read_trips(tmp_path / "trips.mat")) == 2
    with pytest.raises(pydcg.InputError, match="slower than 10 km/h"):
        pydcg.read_trips(trips, rules="thesis")


def test_rules_as_text():
    assert as_rules("Thesis, max_gap=30, open_ends=yes") == Rules(10, 60, 180, 30, True)
    assert as_rules(str(THESIS)) == THESIS


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("theses", "did you mean thesis"),
        ("min_sped=3", "did you mean min_speed"),
        ("max_gap=long", "max_gap must be numeric"),
        ({"max_stop": 0}, "max_stop must be from 1"),
        (5, "rules must be"),
    ],
)
def test_wrong_rules_are_named(rules, message):
    with pytest.raises(pydcg.InputError, match=message):
        pydcg.read_trips(hill(), rules=rules)


def test_a_loss_is_warned_of_and_the_advice_works():
    brief = hill(cruise=30)
    with pytest.warns(pydcg.DataWarning, match=r"data: 0\.57 of 1\.83 km were dropped"):
        pydcg.read_trips([hill(), brief])
    with pytest.raises(pydcg.InputError, match="rules=") as refusal:
        pydcg.read_trips(brief)
    assert len(pydcg.read_trips(brief, rules=str(refusal.value).split("'")[1])) == 1


@given(
    st.lists(st.tuples(st.sampled_from([0, 0, 5, 40]), st.integers(1, 200)), min_size=2),
    st.sampled_from([None, THESIS, Rules(max_stop=1)]),
)
def test_no_distance_is_lost_and_a_second_split_changes_nothing(runs, rules):
    speed = np.concatenate([np.full(length, value, float) for value, length in runs])
    pieces = split(Trip(speed), rules)
    kept = sum(trip.distance for trip in pieces.trips)
    assert kept + sum(km for _, km in pieces.dropped) == pytest.approx(np.trapezoid(speed) / 3600)
    assert all(split(trip).trips == [trip] for trip in pieces.trips)
