import numpy as np
import pytest

import pydcg


def sawtooth(low, high, seconds):
    """Up and down at 1.8 km/h a second, which is 0.5 m/s²."""
    up = np.arange(low, high, 1.8)
    return np.resize(np.append(up, up[::-1] + 1.8), seconds)


URBAN = np.tile(np.append(np.zeros(14), sawtooth(0, 54, 61)), 48)
SPEED = np.concatenate([URBAN, sawtooth(66, 84, 1200), sawtooth(99, 117, 840)])


def failed(trace):
    return [rule.name.split(" [")[0] for rule in pydcg.check_rde(trace).rules if not rule.passed]


def test_values_of_a_trace_that_arithmetic_can_follow():
    checklist = pydcg.check_rde(SPEED)
    values = {rule.name: rule.value for rule in checklist.rules}
    assert checklist.passed
    assert values["Rural distance [km]"] == pytest.approx(75 / 3, rel=1e-3)
    assert values["Urban mean speed [km/h]"] == pytest.approx(27 * 60 / 75)
    assert values["Urban time at rest [%]"] == pytest.approx(100 * 16 / 75)
    assert values["Rural RPA [m/s²]"] == pytest.approx(0.5 * 9 / 20 + 0.01, rel=0.01)  # and 2 joins
    assert values["Motorway v·a, 95th percentile [m²/s³]"] == pytest.approx(115 / 7.2, rel=0.01)
    assert values["Cold start time at rest [s]"] == 4 * 16
    assert failed(SPEED[::-1])[0].startswith("Parts in order")


@pytest.mark.parametrize(
    ("start", "rule"),
    [
        ([0], "Wait before driving off"),
        ([0, 10, *[0] * 30], "Cold start time at rest"),
        ([0, 20, 40, 61, 40, 20], "Cold start top speed"),
        ([0, *[14] * 299], "Cold start mean speed"),
        ([0, 20, *[43] * 297, 20], "Cold start mean speed"),
    ],
)
def test_each_rule_of_the_cold_start(start, rule):
    assert failed(np.append(start, SPEED)) == [rule]


def test_elevation_gain_of_a_wavy_road():
    place = np.cumsum(SPEED) / 3.6
    is_town = np.arange(SPEED.size) < URBAN.size
    trip = pydcg.Trip(SPEED, grade=0.06 * np.sin(2 * np.pi * place / 1440) * is_town)  # 15 waves
    values = {rule.name: rule.value for rule in pydcg.check_rde(trip).rules}
    # A sine's uphill part has the mean 1/π. Each mean over 400 m weakens the wave by a sinc.
    expected = 1e5 * 0.06 / np.pi * np.sinc(400 / 1440) ** 2
    assert values["Urban elevation gain [m/100 km]"] == pytest.approx(expected, rel=0.02)
    share = URBAN.sum() / SPEED.sum()
    assert values["Elevation gain [m/100 km]"] == pytest.approx(expected * share, rel=0.02)
    assert failed(trip) == ["Urban elevation gain"]


def test_a_short_town_cycle_fails_without_an_error(command, cycles):
    pydcg.export(cycles[0], "town.csv")
    printed = command("check", "town.csv", "--rde", code=3)
    assert "Motorway distance [km]" in printed
    assert "passed" in command("check", "town.csv", "--tpm", "all")
