import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pydcg


def test_matches_the_reference(shared):
    with (shared / "reference/expected_characteristics.csv").open() as file:
        cases = list(csv.DictReader(file))
    assert len(cases) == 6
    for case in cases:
        name = case.pop("case")
        if name == "integer_speeds":
            speed = np.loadtxt(shared / "reference/integer_speeds.csv", skiprows=1)
        else:
            path = shared / f"data/standard/{name}.csv"
            speed = np.loadtxt(path, delimiter=",", skiprows=1, usecols=1, encoding="utf-8") * 3.6
        found = pydcg.characteristics(
            speed, *(float(case.pop(k)) for k in ("Ts", "velRes", "accRes"))
        )
        assert list(found) == list(case)
        assert found == pytest.approx({k: float(v) for k, v in case.items()}, rel=0, abs=1e-9)


def test_ties_round_away_from_zero():
    # Mean velocities of 0.5 and 2.5 km/h; accelerations of ±0.1 m/s², half a step.
    assert pydcg.characteristics([0, 1, 4])["meanVelocity"] == (1 + 3) / 2
    found = pydcg.characteristics([10, 10.36, 10])
    assert (found["maxAcceleration"], found["minAcceleration"]) == (0.2, -0.2)


def test_mtf_at_a_steady_speed_is_the_road_load():
    car = pydcg.Vehicle(mass=1000, drag_coefficient=0.3, rolling_coefficient=0.01, frontal_area=2)
    newtons = 0.5 * 1.2 * 2 * 0.3 * 20**2 + 1000 * 9.81 * 0.01
    assert pydcg.characteristics([72] * 9, vehicle=car)["MTF"] == pytest.approx(newtons / 3600)


def test_standing_still_gives_zeros_not_nan():
    found = pydcg.characteristics([0, 0, 0])
    assert {name for name, value in found.items() if value != 0} == {
        "drivingTime",
        "idleTime",
        "percentIdleTime",
    }


@given(st.lists(st.integers(0, 40), min_size=3, max_size=80))
def test_agrees_with_numpy_where_nothing_is_rounded(steps):
    speed = 3.6 * np.array(steps)
    velocity, acceleration = (speed[1:] + speed[:-1]) / 2, np.diff(steps)
    expected = {
        "maxVelocity95": np.percentile(velocity, 95, method="hazen"),
        "maxAcceleration95": np.percentile(acceleration, 95, method="hazen"),
        "minAcceleration95": np.percentile(acceleration, 5, method="hazen"),
        "velocitySTD": velocity.std(ddof=1),
        "accelerationSTD": acceleration.std(ddof=1),
        "minSpecificPower": (2 * velocity / 3.6 * acceleration).min(),
        "nrOfStops": np.sum((velocity[1:] == 0) & (velocity[:-1] > 0)),
    }
    found = pydcg.characteristics(speed, vel_res=1.8, acc_res=1)
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("option", [{"vel_res": 1e-9}, {"acc_res": 0}, {"ts": np.nan}])
def test_refuses_an_unusable_grid(option):
    with pytest.raises(pydcg.InputError):
        pydcg.characteristics([0, 1], **option)
