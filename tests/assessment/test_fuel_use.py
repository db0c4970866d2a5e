import numpy as np
import pytest

import pydcg


@pytest.fixture(scope="module")
def speeds():
    return [pydcg.standard_cycle(name).speed for name in ("udds", "nedc", "wltc3b")]


def test_a_fuel_rate_that_was_not_logged_does_not_count_as_no_fuel(speeds):
    trips = []
    for speed in speeds:
        rate = 0.06 * speed  # 6 l/100 km
        rate[np.arange(speed.size) % 60 < 20] = np.nan
        trips.append(pydcg.Trip(speed, signals={"fuel_rate": rate}))
    use = pydcg.fuel_analysis(trips)
    assert use.classes[:, -1] == pytest.approx(6)
    slowest = 0.06 * np.broadcast_to(use.driving.x_edges[:-1, None], use.driving.rate.shape)
    assert not (use.driving.rate < slowest - 1e-9).any()


@pytest.mark.parametrize("verb", [pydcg.fuel_analysis, pydcg.calibrate_fuel])
def test_trips_without_a_fuel_rate_are_not_left_out_silently(speeds, verb):
    trips = [pydcg.Trip(speed, signals={"fuel_rate": 0.06 * speed}) for speed in speeds]
    with pytest.warns(pydcg.DataWarning, match="1 of the 4 trips have no fuel rate"):
        verb([*trips, pydcg.Trip(speeds[0])])
