"""Shannon entropy, which chooses modes, and sample entropy, which describes them."""

import math

import numpy as np
from numpy.typing import ArrayLike

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg._core.compiled import kernel
from pydcg._core.errors import InputError

MAX_SAMPLES = 50_000  # Sample entropy compares all pairs, so its time grows with the square.


def shannon_entropy(signal: ArrayLike) -> float:
    """Measure how evenly a signal's energy is spread over its samples.

    Args:
        signal: Samples, in any unit.

    Returns:
        The entropy [bit]: 0 for a single spike, and log₂ of the length for a constant.

    Source:
        A paper on braking intention by empirical mode decomposition and entropy theory, which
        chooses modes by it.

    Examples:
        >>> from pydcg import braking
        >>> braking.shannon_entropy([1, -1, 1, -1])
        2.0
    """
    energy = np.square(arguments.finite_vector(signal, "The signal"))
    shares = energy[energy > 0] / max(float(energy.sum()), 1e-300)
    return float(-(shares * np.log2(shares)).sum())


def sample_entropy(signal: ArrayLike, order: int = 2, tolerance: float = 0.2) -> float:
    """Measure how irregular a signal is: how seldom patterns that match go on matching.

    Args:
        signal: At most 50 000 evenly spaced samples, in any unit.
        order: The length of a pattern [samples].
        tolerance: How far two samples may differ and still match [standard deviations].

    Returns:
        The entropy [nat]. A flat or very short signal gives zero, and one without a longer match
        gives the largest value that its length could show.

    Source:
        A paper on braking intention by empirical mode decomposition and entropy theory, which
        describes modes by it.

    Examples:
        >>> from pydcg import braking
        >>> braking.sample_entropy([0, 1] * 20)
        0.0
    """
    values = arguments.finite_vector(signal, "The signal")
    order = arguments.whole(order, "order", 1, 100)
    if values.size > MAX_SAMPLES:
        raise InputError(f"Sample entropy takes at most {MAX_SAMPLES:,} samples; give a window.")
    if values.size < order + 2 or np.ptp(values) == 0:
        return 0.0
    matches, longer = _matches(
        values, order, arguments.number(tolerance, "tolerance", 0) * values.std()
    )
    return math.log(matches / longer) if longer else math.log(math.comb(values.size - order, 2))


@kernel
def _matches(values: Floats, order: int, radius: float) -> tuple[int, int]:
    matches = longer = 0
    for i in range(values.size - order):
        for j in range(i + 1, values.size - order):
            k = 0
            while k <= order and abs(values[i + k] - values[j + k]) < radius:
                k += 1
            matches += k >= order
            longer += k > order
    return matches, longer
