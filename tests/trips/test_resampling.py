import numpy as np
import pytest
from support import hill

from pydcg import Trip
from pydcg.trips.resampling import resample


def test_a_ripple_near_the_new_rate_does_not_alias():
    time = np.arange(0, 100, 0.01)
    slow = resample(Trip(50 + 5 * np.cos(2 * np.pi * 1.02 * time), ts=0.01), 1.0)
    assert np.abs(slow.speed[1:-2] - 50).max() < 0.15  # picking samples would leave 5 km/h


@pytest.mark.parametrize("ts", [0.1, 0.4, 2.0])
def test_distance_and_rest_are_kept(ts):
    trip = Trip(np.concatenate([hill(), np.zeros(5), hill(30)]))
    changed = resample(trip, ts)
    assert changed.distance == pytest.approx(trip.distance, rel=2e-3)
    assert changed.speed[0] == changed.speed[-1] == changed.speed[round(104 / ts)] == 0


def test_speed_limits_are_not_averaged():
    trip = Trip(np.full(41, 30), ts=0.1, signals={"speed_limit": [50] * 19 + [70] * 22})
    assert resample(trip, 1.0).signals["speed_limit"].tolist() == [50, 50, 70, 70, 70]
