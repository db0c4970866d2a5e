"""The road as a data type."""

import math
import pickle

import numpy as np
import pytest

from pydcg._core.errors import InputError
from pydcg.trips.road import Road


def hill():
    stops = [[900, 5, 40, 0.5], [0, 10, 10, 1], [1000, 20, 30, 1]]
    return Road([0, 400, 1000], [50, 30], [math.inf, 25], [0.05, -0.01], stops, "hill")


def test_length_climb_and_heights_follow_from_the_sections():
    road = hill()
    assert (road.length, road.climb) == (1000, pytest.approx(20 - 6))
    assert road.height_at([0, 200, 400, 700]) == pytest.approx([0, 10, 20, 17])
    assert road.section_at([0, 399, 400, 1000]).tolist() == [0, 0, 1, 1]
    assert road.stops[:, 0].tolist() == [0, 900, 1000]


def test_legs_are_sections():
    road = Road.of_legs([(50, 5), (120, 30)])
    assert road == Road([0, 5000, 35000], [50, 120])
    assert road.grade is None and road.climb == 0 and road.stops.shape == (0, 4)


def test_a_road_is_its_content():
    road = hill()
    for same in (hill(), pickle.loads(pickle.dumps(road)), Road.from_dict(road.as_dict())):
        assert same == road and hash(same) == hash(road)
    changes = {"limit": 50, "bend_speed": 60, "grade": None, "stops": (), "name": "other"}
    for key, value in changes.items():
        assert Road.from_dict(road.as_dict() | {key: value}) != road


def test_a_road_does_not_change_with_the_array_that_it_was_given():
    limits = np.array([50.0, 30.0])
    road = Road([0, 400, 1000], limits)
    limits[0] = 90
    assert road.limit[0] == 50
    with pytest.raises(ValueError, match="read-only"):
        road.limit[0] = 90


def test_reversing_mirrors_everything():
    back = hill().reversed()
    stops = [[0, 20, 30, 1], [100, 5, 40, 0.5], [1000, 10, 10, 1]]
    assert back == Road([0, 600, 1000], [30, 50], [25, math.inf], [0.01, -0.05], stops, "hill")
    assert back.reversed() == hill()
    assert hill().then(back).climb == pytest.approx(0)


def test_repeating_adds_the_waits_at_the_join():
    twice = hill().repeated(2)
    assert (twice.length, twice.climb) == (2000, pytest.approx(28))
    assert twice.stops[:, 0].tolist() == [0, 900, 1000, 1900, 2000]
    assert twice.stops[2].tolist() == [1000, 30, 40, 1]


def test_a_stop_at_the_end_stays_there_whatever_the_rounding():
    road = Road([0, 100.1, 1234.567], stops=[[0, 5, 5, 1], [1234.567, 5, 5, 1]])
    many = road.then(road.reversed()).repeated(77)
    assert len(many.stops) == 155 and many.stops[-1, 0] == many.length


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"distance": [5, 100]}, "rise from 0"),
        ({"distance": [0, 50, 50]}, "rise from 0"),
        ({"distance": [0, 9.19]}, "unit of its distance"),
        ({"distance": [0, 6e6]}, "6,000 km, over the limit of 5,000"),
        ({"limit": [50, 0]}, "speed limit at 400 m is 0"),
        ({"limit": [50, math.nan]}, "speed limit at 400 m"),
        ({"limit": [50, 50, 50]}, "3 values and the road has 2 sections"),
        ({"grade": [5, 1]}, "5 % is 0.05"),
        ({"stops": [[1200, 5, 5, 1]]}, "stop at 1200 m"),
        ({"stops": [[100, 9, 5, 1]]}, "longest wait at 100 m"),
        ({"stops": [[100, 5, 5, 50]]}, "chance"),
        ({"stops": [[100, 5]]}, "four numbers"),
        ({"limits": 50}, "did you mean limit"),
    ],
)
def test_a_wrong_road_is_refused_with_the_place(fields, message):
    with pytest.raises(InputError, match=message):
        Road.from_dict({"distance": [0, 400, 1000]} | fields)


def test_too_many_stops_are_refused():
    with pytest.raises(InputError, match="stops, over the limit of 10,000"):
        hill().repeated(4000)
