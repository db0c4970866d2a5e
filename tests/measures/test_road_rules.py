"""Checking a drive against a road. Each drive here is arithmetic: 1000 m from stop to stop."""

import math

import numpy as np
import pytest

import pydcg

HOP = np.concatenate([np.linspace(0, 36, 11), np.full(89, 36.0), np.linspace(36, 0, 11)])
SPEED = np.concatenate([HOP, np.zeros(19), HOP])
DRIVE = pydcg.Trip(SPEED, grade=np.full(SPEED.size, 0.01))
ROAD = {"distance": [0, 2000], "limit": 36, "grade": 0.01, "stops": [[1000, 20, 40, 1]]}


def failed(changes, drive=DRIVE, measured=False):
    checklist = pydcg.check_road(drive, ROAD | changes, measured=measured)
    assert checklist.passed == all(rule.passed for rule in checklist.rules)
    return {rule.name: rule.value for rule in checklist.rules if not rule.passed}


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"distance": [0, 2009.9], "grade": 0.0104, "stops": [[990.1, 20, 20, 1]]},
        {"stops": [[500, 60, 60, 0.5]]},  # A light may be green, and traffic may stop anywhere.
        {"stops": [[0, 0, 0, 1], [2000, 0, 0, 1]]},
    ],
)
def test_a_drive_within_the_tolerances_passes(changes):
    assert failed(changes) == {}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"distance": [0, 2011]}, {"Length [m]": 2000}),
        ({"grade": 0.0106}, {"Climb [m]": 20}),
        ({"stops": [[1000, 21, 40, 1]]}, {"Wait at the stop at 1000 m [s]": 20}),
        ({"stops": [[1011, 0, 0, 1]]}, {"Distance from the stop at 1011 m [m]": 11}),
        (
            {"distance": [0, 500, 520, 2000], "limit": [50, 35, 50]},
            {"Speed under the limit at 500 m [km/h]": 36},
        ),
        (  # No sample lies in this bend.
            {"distance": [0, 502, 507, 2000], "bend_speed": [math.inf, 30, math.inf]},
            {"Speed in the bend at 507 m [km/h]": 36},
        ),
    ],
)
def test_each_fault_is_named_with_its_place(changes, expected):
    assert failed(changes) == pytest.approx(expected)


def test_a_measured_drive_may_have_a_sensors_error_but_not_miss_a_stop():
    logged = pydcg.Trip(1.025 * SPEED, grade=DRIVE.grade + 0.005)
    assert len(failed({}, logged)) == 5 and failed({}, logged, measured=None) == {}
    assert len(failed({"stops": [[1100, 20, 20, 1]]}, logged, measured=None)) == 2
    assert len(failed({"limit": 35}, logged, measured=None)) == 1
    assert "Length [m]" in failed({}, pydcg.Trip(1.04 * SPEED, grade=DRIVE.grade), measured=None)


def test_a_cycle_is_held_to_the_exact_rules():
    cycle = pydcg.Cycle.of_trace(pydcg.Trip(1.025 * SPEED, grade=DRIVE.grade))
    assert "Length [m]" in failed({}, cycle, measured=None)


def test_a_level_cycle_fails_on_hills_and_a_log_without_altitude_says_so():
    assert failed({}, pydcg.Trip(SPEED)) == {"Climb [m]": 0}
    with pytest.warns(pydcg.DataWarning, match="climb was not checked"):
        assert failed({}, pydcg.Trip(SPEED), measured=True) == {}
