"""The noise of a poor receiver, and its removal."""

import numpy as np

from pydcg._core.arrays import Floats, typical
from pydcg.cleaning.limits import NEAR_REST

NOISY = 0.7  # Rounding to whole km/h gives a noise of 0.3, and hard driving about as much [km/h].
_FEWEST_SAMPLES = 32  # Fewer samples in motion do not show their noise.


def noise_of(speed: Floats) -> float:
    """The standard deviation of white noise in evenly sampled speed [km/h].

    Fourth differences hold almost nothing of the driving itself. Short hops are left out.
    """
    in_motion = np.minimum(np.minimum(speed[:-4], speed[2:-2]), speed[4:]) > NEAR_REST
    if np.count_nonzero(in_motion) < _FEWEST_SAMPLES:
        return 0.0
    differences = np.convolve(speed, [1, -4, 6, -4, 1], "valid")[in_motion]
    return float(typical(np.abs(differences)) / 0.6745 / 70**0.5)


def smoothed(speed: Floats, noise: float) -> Floats:
    """The speed after wavelet shrinkage."""
    import pywt

    # The stationary transform has no artefacts at the edges of its blocks.
    padded = np.pad(speed, (16, 16 + -speed.size % 8), mode="edge")
    trend, *details = pywt.swt(padded, "sym4", level=3, trim_approx=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        shrunk = [np.nan_to_num(pywt.threshold(level, 3 * noise, "garrote")) for level in details]
    result = pywt.iswt([trend, *shrunk], "sym4")[16 : 16 + speed.size]
    return np.where((speed == 0) & (result < NEAR_REST), 0.0, np.maximum(result, 0))
