import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import hill

from pydcg import Trip
from pydcg.trips import splitting
from pydcg.trips.splitting import split


@pytest.mark.parametrize(("rest", "count"), [(180, 1), (181, 2)])
def test_splits_at_standstills_longer_than_180_s(rest, count):
    speed = np.concatenate([hill(), np.zeros(rest - 2), hill()])
    assert len(split(Trip(speed)).trips) == count


def test_trims_motion_and_keeps_two_zeros_at_each_end():
    speed = np.concatenate([[36, 36], np.zeros(30), hill(), [18]])
    pieces = split(Trip(speed, grade=np.arange(speed.size) / 1000))
    (trip,) = pieces.trips
    assert trip.speed.tolist() == [0, *hill(), 0]
    assert trip.grade[:3].tolist() == [0.032, 0.032, 0.033]
    assert pieces.dropped == [(splitting.CUT_OFF, 0.02), (splitting.CUT_OFF, 0.005)]


@pytest.mark.parametrize(
    ("speed", "reason"),
    [
        (hill(top=9), splitting.TOO_SLOW),
        (hill(cruise=30), splitting.TOO_BRIEF),
        (np.full(100, 50.0), splitting.NEVER_RESTS),
    ],
)
def test_drops_what_is_no_trip(speed, reason):
    pieces = split(Trip(speed))
    assert (pieces.trips, [why for why, _ in pieces.dropped]) == ([], [reason])


@given(st.lists(st.tuples(st.sampled_from([0, 0, 5, 40]), st.integers(1, 200)), min_size=2))
def test_no_distance_is_lost_and_a_second_split_changes_nothing(runs):
    speed = np.concatenate([np.full(length, value, float) for value, length in runs])
    pieces = split(Trip(speed))
    kept = sum(trip.distance for trip in pieces.trips)
    assert kept + sum(km for _, km in pieces.dropped) == pytest.approx(speed.sum() / 3600)
    assert all(split(trip).trips == [trip] for trip in pieces.trips)
