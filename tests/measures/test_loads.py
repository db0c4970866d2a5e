import collections
import math

import numpy as np
import pytest
import rainflow
from hypothesis import given
from hypothesis import strategies as st

import pydcg
from pydcg.measures import loads
from pydcg.measures.energy import highest_held
from pydcg.measures.trip_figures import TRIP_FIGURES

# Without resistance, 1 m/s² takes 1000 N, which is 500 Nm at the wheels and 50 Nm at the motor.
SLED = pydcg.Vehicle(1000, 0, 0, wheel_radius=0.5, final_drive_ratio=10)
ASTM_EXAMPLE = [-2, 1, -3, 5, -1, 3, -4, 4, -2]  # ASTM E1049-85, figure 6
ASTM_COUNTS = {3: 0.5, 4: 1.5, 6: 0.5, 8: 1.0, 9: 0.5}


def accelerating(accelerations, start=72.0):
    return pydcg.Trip(start + 3.6 * np.cumsum([0, *accelerations]))


def test_torque_and_speed_pass_through_the_gear():
    assert loads.motor_torque(accelerating([1, -2]), SLED) == pytest.approx([50, -100])
    assert loads.motor_speed(np.array([36.0]), SLED) == pytest.approx(10 / 0.5 * 10 * 30 / math.pi)


def test_a_vehicle_that_rests_on_a_hill_loads_no_motor():
    assert not loads.motor_torque(pydcg.Trip([0, 0, 0], grade=[0.1] * 3), SLED).any()


def test_friction_brakes_take_what_recuperation_cannot():
    trip = accelerating([1, -2, -5])
    assert loads.motor_torque(trip, SLED, True) == pytest.approx([50, -100, -0.3 * 9.81 * 50])
    without = pydcg.Vehicle(**vars(SLED) | {"recuperation_efficiency": 0})
    assert loads.motor_torque(trip, without, True) == pytest.approx([50, 0, 0])


@pytest.mark.parametrize("ts", [0.1, 1, 5])
def test_heat_is_a_step_response_at_any_sample_time(ts):
    found = loads.heat(np.full(round(60 / ts), -20.0), ts, time_constant=30)
    assert found[-1] == pytest.approx(400 * (1 - math.exp(-2)))


def test_rainflow_gives_the_standards_worked_example():
    counts = collections.Counter()
    for size, _, count in loads.rainflow_cycles(np.array(ASTM_EXAMPLE, float)):
        counts[size] += count
    assert counts == ASTM_COUNTS
    expected = sum(count * (50 * size) ** 5 for size, count in ASTM_COUNTS.items())
    assert TRIP_FIGURES["damage"](accelerating(ASTM_EXAMPLE), SLED) == pytest.approx(expected)


@given(st.lists(st.integers(-3, 3), min_size=1, max_size=40))
def test_turning_points_give_the_damage_of_all_samples(values):
    expected = sum(count * size**3 for size, count in rainflow.count_cycles(values))
    assert loads.damage(loads.rainflow_cycles(np.array(values, float)), 3) == expected


def test_a_short_trip_is_followed_by_rest():
    trip = accelerating([1] * 10, start=0)  # 50 kJ
    assert TRIP_FIGURES["power_1s"](trip, SLED) == pytest.approx(9.5)
    assert TRIP_FIGURES["power_60s"](trip, SLED) == pytest.approx(50 / 60)
    assert TRIP_FIGURES["energy"](trip, SLED) == pytest.approx(50 / 3600)


@pytest.mark.parametrize("ts", [0.3, 2, 3])
def test_a_load_is_held_for_its_own_duration_at_any_sample_time(ts):
    power = np.random.default_rng(1).uniform(-20, 80, 60)
    tenths = np.repeat(power.clip(0), round(10 * ts))
    expected = np.convolve(tenths, np.ones(50) / 50, "valid").max()
    assert highest_held(power, ts, [5]) == pytest.approx([expected])
