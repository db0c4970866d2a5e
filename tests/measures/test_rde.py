import numpy as np
import pytest

import pydcg


def sawtooth(low, high, seconds):
    """Up and down at 1.8 km/h a second, which is 0.5 m/s²."""
    up = np.arange(low, high, 1.8)
    return np.resize(np.append(up, up[::-1] + 1.8), seconds)


def test_values_of_a_trace_that_arithmetic_can_follow():
    urban = np.tile(np.append(np.zeros(15), sawtooth(0, 54, 60)), 48)
    speed = np.concatenate([urban, sawtooth(66, 84, 1200), sawtooth(99, 117, 840)])
    checklist = pydcg.check_rde(speed)
    values = {rule.name: rule.value for rule in checklist.rules}
    assert checklist.passed
    assert values["Rural distance [km]"] == pytest.approx(75 / 3, rel=1e-3)
    assert values["Urban mean speed [km/h]"] == pytest.approx(27 * 60 / 75)
    assert values["Urban time at rest [%]"] == pytest.approx(100 * 16 / 75)
    assert values["Rural RPA [m/s²]"] == pytest.approx(0.5 * 9 / 20 + 0.01, rel=0.01)  # and 2 joins
    assert values["Motorway v·a, 95th percentile [m²/s³]"] == pytest.approx(115 / 7.2, rel=0.01)
    backwards = pydcg.check_rde(speed[::-1])
    assert [rule.name[:14] for rule in backwards.rules if not rule.passed] == ["Parts in order"]


def test_a_short_town_cycle_fails_without_an_error(command, cycles):
    pydcg.export(cycles[0], "town.csv")
    printed = command("check", "town.csv", "--rde", code=3)
    assert "Motorway distance [km]" in printed
    assert "passed" in command("check", "town.csv", "--tpm", "all")
