"""Roads from logged drives."""

import numpy as np
import pytest

import pydcg

# From rest to rest in 110 s, and 1000 m.
HOP = np.concatenate([np.linspace(0, 36, 11), np.full(89, 36.0), np.linspace(36, 0, 11)])


def drive(*waits, **fields):
    speed = np.concatenate([np.zeros(20), *(np.append(HOP, np.zeros(wait)) for wait in waits)])
    return pydcg.Trip(speed, **{key: make(speed) for key, make in fields.items()})


def test_a_drive_gives_its_length_hills_and_stops():
    road = pydcg.read_road(drive(29, 9, 60, grade=lambda speed: np.full(speed.size, 0.02)))
    assert (road.length, road.climb) == (3000, pytest.approx(60))
    assert road.stops.tolist() == [[1000, 30, 30, 1], [2000, 10, 10, 1]]
    assert np.isinf(road.limit).all() and np.isinf(road.bend_speed).all()
    assert pydcg.read_road(drive(5, 5)).grade is None


def test_a_lost_signal_is_no_stop_and_a_queue_is_one():
    fast = np.concatenate([2.5 * HOP, np.zeros(9), [2, 4, 2], np.zeros(11), HOP])
    fast[[30, 50, 51, 52]] = 0
    (stop,) = pydcg.read_road(pydcg.Trip(fast)).stops
    assert stop.tolist() == [2400, 20, 20, 1]


def test_logged_limits_are_kept_without_their_gaps_and_flickers():
    def signals(speed):
        limit = np.where(np.arange(speed.size) < 75, 50.0, 70.0)
        limit[:30], limit[40:42], limit[50:60] = np.nan, 30, 0
        return {"speed_limit": limit}

    road = pydcg.read_road(drive(0, signals=signals))
    assert (road.distance.tolist(), road.limit.tolist()) == ([0, 500, 1000], [50, 70])


def test_a_log_with_an_odometer_is_a_drive_and_not_a_table(tmp_path):
    speed = drive(29, 5).speed
    rows = np.column_stack([np.arange(speed.size), speed, 5000 + np.cumsum(speed) / 3600])
    headers = "time [s],speed [km/h],distance [km]"
    np.savetxt(tmp_path / "log.csv", rows, "%.8g", ",", header=headers, comments="")
    road = pydcg.read_road(tmp_path / "log.csv")
    assert road.length == pytest.approx(2000, abs=1) and road.stops[:, 1].tolist() == [30]


def test_several_drives_are_no_one_road():
    with pytest.raises(pydcg.InputError, match="2 cycles or drives"):
        pydcg.read_road([drive(5), drive(5)])


def test_each_drive_keeps_to_its_own_road(hilly):
    for trip in hilly[:20]:
        unlimited = pydcg.Trip(trip.speed, grade=trip.grade)
        assert pydcg.check_road(unlimited, pydcg.read_road(unlimited)).passed


def test_a_twizy_drive(shared):
    log = shared / "data/twizy/T3_04_26_2021_1.csv.gz"
    road = pydcg.read_road(log, speed="Speed", unit="km/h")
    assert 14_000 < road.length < 14_500 and -61 < road.climb < -44
    assert set(road.limit) == {40, 60, 80}
