import antropy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PyEMD import EMD

from pydcg import braking


@pytest.mark.parametrize("seed", range(5))
def test_modes_agree_with_emd_signal_and_with_the_tones(seed):
    rng, time = np.random.default_rng(seed), np.linspace(0, 1.5, 1200)
    tones = [
        size * np.sin(2 * np.pi * (hz * time + rng.random())) for size, hz in ((1, 40), (2, 7))
    ]
    signal = sum(tones) + 3 * time
    inner = slice(250, -250)  # for two slow periods, the ends are treated differently
    for own, peer, tone in zip(braking.emd(signal), EMD()(signal), tones, strict=False):
        assert own[inner] == pytest.approx(peer[inner], abs=0.15)
        assert own[inner] == pytest.approx(tone[inner], abs=0.15)


@given(st.lists(st.floats(-100, 100) | st.just(0.0), max_size=120))
def test_modes_sum_to_the_signal(signal):
    assert braking.emd(signal).sum(axis=0) == pytest.approx(signal, abs=1e-6)


@pytest.mark.parametrize("signal", [np.ones(50), np.arange(50.0), [1.0, 2.0], [3.0]])
def test_flat_ramp_and_short_signals_are_their_own_residue(signal):
    assert braking.emd(signal).tolist() == [list(signal)]
    assert braking.sample_entropy(signal) == 0


@pytest.mark.parametrize("order", [2, 3])
def test_sample_entropy_agrees_with_antropy(order):
    signal = np.random.default_rng(order).normal(size=300).cumsum()
    assert braking.sample_entropy(signal, order) == pytest.approx(
        antropy.sample_entropy(signal, order)
    )


def test_shannon_entropy_of_even_energy():
    assert (braking.shannon_entropy([1, -1] * 4), braking.shannon_entropy([0, 5, 0])) == (3, 0)


def test_events_begin_above_rest_and_need_a_release():
    volts = 0.5 + np.array([0] * 9 + [1, 2, 4, 0.1, 4, 0, 0, 3, 3, 3, 0, 3])
    events = braking.find_events(volts, 0.1, window=0.2)
    assert events.starts.tolist() == [9, 16]
    assert events.windows.tolist() == [[1, 2, 4], [3, 3, 3]]
    assert braking.find_events(np.zeros(99), 0.1).starts.size == 0
