import numpy as np
import pytest
from support import values_of

import pydcg
from pydcg.cycles.trace import speed_trace
from pydcg.measures.states import Grid
from pydcg.measures.variables import NAMES


@pytest.mark.parametrize("name", ["short", "urban", "mixed", "all"])
def test_measuring_the_trace_keeps_each_mean(name):
    cycles = pydcg.generate(name, 100, seed=1)
    again = np.mean([list(pydcg.characteristics(cycle.speed).values()) for cycle in cycles], axis=0)
    change = dict(zip(NAMES, again / values_of(cycles).mean(axis=0) - 1, strict=True))
    del change["meanSpecificPower"]  # near zero; `test_exported.py` holds it to its band
    assert max(map(abs, change.values())) < 0.02


def test_consistent_states_give_their_speed_back():
    speed = np.array([0, 0, 4, 11, 15, 15, 9, 2, 0, 0.0])
    trace = speed_trace((speed[1:] + speed[:-1]) / 2, np.diff(speed) / 3.6 / 2, Grid(2.0, 1.0, 0.2))
    assert trace == pytest.approx(speed)


def test_the_trace_rests_where_the_states_do():
    for cycle in pydcg.generate("urban", 200, seed=1):
        idle = (cycle.velocity == 0) & (cycle.acceleration == 0)
        assert cycle.time.size == cycle.speed.size == cycle.velocity.size + 1
        assert not cycle.speed[:-1][idle].any()
        assert not cycle.speed[1:][idle].any()
        assert cycle.speed[-1] == cycle.speed.min() == 0
