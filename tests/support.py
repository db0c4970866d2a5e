"""Helpers that several test files share."""

import os
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "fixtures"


def missing(reason):
    """Skip a test whose tool or data is absent; in CI, fail it."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def hill(top=50.0, cruise=80, ramp=10):
    """From rest up to a speed and back: one micro-trip [km/h]."""
    up = np.linspace(0, top, ramp + 1)
    return np.concatenate([up, np.full(cruise, top), up[::-1]])


def values_of(cycles):
    """Cycles × 28 characteristics."""
    return np.array([list(cycle.characteristics.values()) for cycle in cycles])


def steps_of(cycle, tpm):
    """A cycle's states in grid steps."""
    states = np.column_stack([cycle.velocity / tpm.vel_res, cycle.acceleration / tpm.acc_res])
    return states.round().astype(int)


def known_share(cycle, tpm):
    """Of a cycle's transitions, those that the TPM's trips made too."""
    states, known = steps_of(cycle, tpm), set(map(tuple, tpm.chain.moves.tolist()))
    return np.mean([tuple(move) in known for move in np.hstack([states[:-1], states[1:]]).tolist()])


def uses_known_transitions(cycle, tpm):
    return known_share(cycle, tpm) == 1


def lies_in_bands(cycle, tpm, names, limit=25):
    """Checked with NumPy on the trips' statistics, not with the cycle's own validation."""
    for name in names:
        edges = [50 - limit / 2, 50 + limit / 2]
        low, high = np.percentile(tpm.of_trips(name), edges, method="hazen")
        if not low - 1e-9 <= cycle.characteristics[name] <= high + 1e-9:
            return False
    return True


def same_cycles(some, others):
    return len(some) == len(others) and all(
        np.array_equal(one.speed, other.speed) and np.array_equal(one.velocity, other.velocity)
        for one, other in zip(some, others, strict=True)
    )


def same_tpm(one, other):
    return (
        one.grid == other.grid
        and np.array_equal(one.chain.moves, other.chain.moves)
        and np.array_equal(one.chain.weight, other.chain.weight)
        and np.array_equal(one.statistics, other.statistics)
    )


def along_the_road(traces):
    """Grade [%] and speed every 20 m, for each trace."""
    profiles = []
    for trace in traces:
        place = np.append(0, np.cumsum(trace.speed[1:] + trace.speed[:-1])) * trace.ts / 7.2
        cells = np.arange(0, place[-1], 20)
        profiles.append(
            [np.interp(cells, place, values) for values in (100 * trace.grade, trace.speed)]
        )
    return profiles


def grade_figures(traces):
    """Spread of grade, its mean change over 100 m and 500 m, and its size's link to speed."""
    profiles = along_the_road(traces)
    grade, speed = np.hstack(profiles)
    changes = [np.hstack([abs(g[k:] - g[:-k]) for g, _ in profiles]).mean() for k in (5, 25)]
    spread = np.subtract(*np.percentile(grade, [95, 5]))
    return spread, *changes, np.corrcoef(speed, np.abs(grade))[0, 1]
