"""Empirical mode decomposition (EMD)."""

import numpy as np
from numpy.typing import ArrayLike

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg._core.compiled import kernel, subroutine

_SETTLED = 0.2  # Sifting stops once it changes a mode by this share of its power, as in the paper.
_MOST_SIFTINGS = 50
_MOST_MODES = 16


def emd(signal: ArrayLike) -> Floats:
    """Split a signal into oscillations of falling frequency, by empirical mode decomposition.

    Args:
        signal: Evenly spaced samples, in any unit.

    Returns:
        Rows in that unit: the modes, the fastest first, and last the residue. They sum to the
        signal.

    Source:
        A paper on braking intention by empirical mode decomposition and entropy theory, which
        gives the limit of 0.2 at which sifting stops.

    Examples:
        >>> import numpy as np
        >>> from pydcg import braking
        >>> ramp = np.linspace(0, 5, 200)
        >>> modes = braking.emd(ramp + np.sin(20 * ramp))
        >>> np.allclose(modes.sum(axis=0), ramp + np.sin(20 * ramp))
        True
    """
    return _decompose(arguments.finite_vector(signal, "The signal"))


@kernel
def _decompose(signal: Floats) -> Floats:
    size = signal.size
    modes = np.zeros((_MOST_MODES + 1, size))
    residue, mean, scratch = signal.copy(), np.zeros(size), np.zeros((4, size + 4))
    energy = 0.0
    for k in range(size):
        energy += signal[k] ** 2
    count = 0
    while count < _MOST_MODES:
        mode, siftings = modes[count], 0
        for k in range(size):
            mode[k] = residue[k]
        while siftings < _MOST_SIFTINGS:
            for k in range(size):
                mean[k] = 0.0
            if not (
                _add_envelope(mean, mode, 1.0, scratch) and _add_envelope(mean, mode, -1.0, scratch)
            ):
                break
            change = power = 0.0
            for k in range(size):
                change, power = change + mean[k] ** 2, power + mode[k] ** 2
                mode[k] -= mean[k]
            siftings += 1
            if change <= _SETTLED * power:
                siftings *= power > 1e-24 * energy  # what is left may be rounding noise
                break
        if siftings == 0:
            break
        for k in range(size):
            residue[k] -= mode[k]
        count += 1
    for k in range(size):
        modes[count, k] = residue[k]
    return modes[: count + 1].copy()


@subroutine
def _add_envelope(mean: Floats, signal: Floats, sign: float, scratch: Floats) -> bool:
    """Add half of the spline through the maxima (sign 1) or minima (−1), if there are two."""
    x, y, last = scratch[0], scratch[1], signal.size - 1
    count, rise = 2, 0
    for k in range(1, last + 1):
        step = sign * (signal[k] - signal[k - 1])
        if step < 0 and rise > 0:
            x[count], y[count] = (rise + k - 1) / 2, signal[rise]  # the middle of a plateau
            count += 1
        rise = k if step > 0 else 0 if step < 0 else rise
    if count < 4:
        return False
    for k in range(2):  # mirror two extrema at each end
        x[1 - k], y[1 - k] = -x[2 + k], y[2 + k]
        x[count + k], y[count + k] = 2 * last - x[count - 1 - k], y[count - 1 - k]
    _add_spline(mean, x[: count + 2], y, scratch[2], scratch[3])
    return True


@subroutine
def _add_spline(mean: Floats, x: Floats, y: Floats, curvature: Floats, pivot: Floats) -> None:
    """Add half of the natural cubic spline through the knots."""
    last = x.size - 1
    curvature[0] = curvature[last] = pivot[0] = 0.0
    for k in range(1, last):
        left, right = x[k] - x[k - 1], x[k + 1] - x[k]
        diagonal = 2 * (left + right) - left * pivot[k - 1]
        turn = 6 * ((y[k + 1] - y[k]) / right - (y[k] - y[k - 1]) / left)
        pivot[k], curvature[k] = right / diagonal, (turn - left * curvature[k - 1]) / diagonal
    for k in range(last - 1, 0, -1):
        curvature[k] -= pivot[k] * curvature[k + 1]
    k = 0
    for place in range(mean.size):
        while x[k + 1] < place:
            k += 1
        width = x[k + 1] - x[k]
        b = (place - x[k]) / width
        a = 1 - b
        curve = (a * a - 1) * a * curvature[k] + (b * b - 1) * b * curvature[k + 1]
        curve *= width * width / 6
        mean[place] += (a * y[k] + b * y[k + 1] + curve) / 2
