"""Driving a trace within a vehicle's limits, against arithmetic."""

import numpy as np
import outside
import pytest
from support import hill

import pydcg
from pydcg.cycles.finishing.limits import driven

NO_DRAG = {"mass": 1000, "drag_coefficient": 0, "rolling_coefficient": 0}
TRACE = pydcg.Trip(np.hstack([0, hill(72, cruise=199, ramp=5), np.zeros(30), hill(36, 49, 10), 0]))


def test_a_trace_within_the_limits_stays_as_it_is():
    assert driven(TRACE, pydcg.Vehicle(max_power=500, max_speed=80), None) == (TRACE, 0)


@pytest.mark.parametrize(
    ("limits", "lost"),
    [
        # 4100 m at 15 m/s with ramps of 4 m/s², against 210 s.
        ({"max_speed": 54}, 4100 / 15 + 15 / 4 - 210),
        # Each of two ramps to 20 m/s takes v / 2a longer than at full speed.
        ({"grip": 2 / 9.81}, 2 * (20 / 4 - 20 / 8)),
        # At constant power the launch takes m v² / 2P, and covers two thirds of v in that time.
        ({"max_power": 10}, 20 / 3 - 20 / 8),
    ],
    ids=str,
)
def test_the_time_that_a_limit_costs(limits, lost):
    slow, seconds = driven(TRACE, pydcg.Vehicle(**NO_DRAG, **limits), None)
    assert seconds == slow.duration - TRACE.duration == pytest.approx(lost, abs=1.2)
    assert outside.places(slow)[-1] == pytest.approx(4100 + 600, abs=1.5)
    assert outside.stop_lengths(slow) == pytest.approx(outside.stop_lengths(TRACE), abs=1)
    assert slow.speed[-60:] == pytest.approx(TRACE.speed[-60:], abs=2)


def test_a_long_climb_is_driven_at_the_speed_that_the_power_allows():
    speed = np.hstack([0, hill(90, cruise=400, ramp=40), 0])
    climb = pydcg.Trip(speed, grade=np.full(speed.size, 0.05))
    slow, _ = driven(climb, pydcg.Vehicle(**NO_DRAG, max_power=8), None)
    assert slow.speed.max() == pytest.approx(
        3.6 * 8000 / (9810 * np.sin(np.arctan(0.05))), rel=1e-3
    )
    assert outside.climb(slow) == pytest.approx(outside.climb(climb), abs=0.1)


@pytest.mark.parametrize("seed", range(8))
def test_any_vehicle_keeps_its_limits_and_the_distance(hilly, seed):
    rng, trip = np.random.default_rng(seed), hilly[seed]
    load = rng.uniform([1000, 0.3, 0.006, 2], [30_000, 0.8, 0.015, 9])
    power, grip, top = (
        load[0] * rng.uniform(0.004, 0.02),
        rng.uniform(0.1, 0.3),
        rng.uniform(30, 90),
    )
    slow, _ = driven(trip, pydcg.Vehicle(*load, power, grip, max_speed=top), None)
    assert outside.power(slow, load, True).max() <= power and slow.speed.max() <= top
    assert np.abs(outside.wheel_force(slow, load, True)).max() <= grip * load[0] * 9.81
    assert outside.places(slow)[-1] == pytest.approx(outside.places(trip)[-1], abs=2)
    assert slow.speed[-1] == 0
