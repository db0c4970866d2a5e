import numpy as np
import outside
import pytest
from support import hill

import pydcg
from pydcg.measures.outline import as_totals, outline_of

CAR, LORRY = (2000, 0.27, 0.009, 2.3), (30_000, 0.55, 0.006, 9.5)


def outline(trip):
    return outline_of(trip, outside.middles(trip.speed) == 0)


def test_driving_between_two_waits_is_cut_into_minutes():
    speed = np.hstack([np.zeros(3), hill(72, cruise=159), np.zeros(24), hill(36, cruise=9), 0])
    found = outline(pydcg.Trip(speed, grade=np.full(speed.size, 0.02)))
    assert found["seconds"].tolist() == [0, 60, 60, 60, 30]
    assert found["wait"].tolist() == [3, 0, 0, 25, 1]
    assert found["end_speed"].tolist() == [0, 72, 72, 0, 0]
    assert found["top_speed"].tolist() == [0, 72, 72, 72, 36]
    metres = np.array([0, 1100, 1200, 1100, 200])
    assert found["efforts"][:, 0] == pytest.approx(metres)
    assert found["climb"] == pytest.approx(0.02 * metres)
    assert found["squared_grade"] == pytest.approx(0.0004 * metres)


def test_a_stretch_ends_where_the_logged_limit_changes_unless_that_is_brief():
    speed = np.hstack([0, hill(50, cruise=99), 0])
    limits = np.repeat([50, 30, 70, 30], [41, 40, 5, 37])
    found = outline(pydcg.Trip(speed, signals={"speed_limit": limits}))
    assert found["seconds"].tolist() == [0, 40, 80]
    assert found["speed_limit"][1] == 50


def test_the_sums_are_the_trips_own(trips):
    for trip in trips[:5]:
        moving = outside.middles(trip.speed) > 0
        car, lorry = (outside.power(trip, vehicle) for vehicle in (CAR, LORRY))
        force = outside.wheel_force(trip, CAR)[moving] / 1000
        parts = car.clip(0), -car.clip(max=0), -lorry.clip(max=0), car.clip(0) ** 2, force**2
        (totals,) = as_totals(outline(trip))
        assert totals["efforts"][1:] == pytest.approx([part.sum() for part in parts], rel=1e-5)
        assert totals["seconds"] + totals["wait"] == trip.duration
