"""What describes an event: its modes' entropy, as in the paper, or the pedal's own motion."""

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.braking.emd import emd
from pydcg.braking.entropy import sample_entropy, shannon_entropy

_RATE_SPAN = 0.1  # The time over which a rate is taken [s]. A shorter one shows the sensor's noise.
LEAST_SHARE = 0.05  # No feature is under this share of the highest travel, so its log is finite.
# A `roughness` up to this always counts as smooth. Lower values notice a little noise sooner, and
# take the small events of a gentle driver for noise.
ALWAYS_SMOOTH = np.array([0.5, 0.3])


def entropy_features(windows: Floats, ts: float) -> Floats:
    """The sample entropy of the two slowest modes whose Shannon entropy is at least the mean."""
    features = np.zeros((len(windows), 2))
    for row, window in zip(features, windows, strict=True):
        modes = emd(window)
        entropies = np.array([shannon_entropy(mode) for mode in modes])
        chosen = modes[entropies >= entropies.mean() - 1e-12][-2:]
        row[2 - len(chosen) :] = [sample_entropy(mode) for mode in chosen]
    return features


def rate_span(size: int, ts: float) -> int:
    """Over how many steps the rate is taken, in a window of `size` samples."""
    return min(max(round(_RATE_SPAN / ts), 1), size - 1)


def travel_and_rate(windows: Floats, ts: float) -> Floats:
    """The highest travel, and the highest rate of travel [1/s]."""
    span = rate_span(windows.shape[1], ts)
    rates = (windows[:, span:] - windows[:, :-span]) / (span * ts)
    return np.column_stack([windows.max(axis=1), rates.max(axis=1)])


def motion_features(windows: Floats, ts: float) -> Floats:
    """Logarithms of travel, rate and mean travel, so that a driver's habits are an offset."""
    values = np.column_stack([travel_and_rate(windows, ts), windows.mean(axis=1)])
    return np.log(np.maximum(values, LEAST_SHARE * np.abs(values[:, :1]) + 1e-12))


def roughness(windows: Floats) -> Floats:
    """Each window's largest fall and its largest step, as shares of its highest travel.

    A foot moves the pedal smoothly. Noise and coarse rounding do not, and they also begin events
    where nobody braked, which fall straight back to rest.
    """
    fall = (np.maximum.accumulate(windows, axis=1) - windows).max(axis=1)
    step = np.abs(np.diff(windows)).max(axis=1)
    highest = np.maximum(windows.max(axis=1, keepdims=True), 1e-12)
    return np.asarray(np.column_stack([fall, step]) / highest)


FEATURES = {"motion": motion_features, "entropy": entropy_features}
