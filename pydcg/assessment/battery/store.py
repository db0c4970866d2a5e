"""The energy in a store that can be neither fuller than full nor emptier than empty.

A step takes energy from it, or offers some where its value is negative. The store begins full.
"""

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.compiled import lean_kernel


def run(steps: Floats, capacity: float) -> tuple[Floats, Floats]:
    """What the store holds before the first step and after each, and what each step lacked."""
    held = np.empty(steps.size + 1)
    _fill(steps, float(capacity), held)
    return held, np.maximum(steps - held[:-1], 0)


def needed_capacity(steps: Floats) -> Floats:
    """For each step, the least capacity with which that step lacks nothing.

    A smaller store has the same past, but made up for what it lacked then. So look back from the
    step, for as long as the steps since then have taken more than they offered. The most that they
    took is the capacity that is needed.
    """
    taken = np.append(0, np.cumsum(steps))
    needed = np.empty(taken.size)
    _rises(taken, needed, np.empty((taken.size, 2)))
    return needed[1:]


@lean_kernel
def _fill(steps: Floats, capacity: float, held: Floats) -> None:
    held[0] = capacity
    for k in range(steps.size):
        held[k + 1] = min(max(held[k] - steps[k], 0.0), capacity)


@lean_kernel
def _rises(values: Floats, rises: Floats, peaks: Floats) -> None:
    """How far each value lies above the lowest since the last one that was as high.

    `peaks` is a stack of the values not yet surpassed, each with the lowest that led up to it.
    """
    count = 0
    for k in range(values.size):
        lowest = values[k]
        while count > 0 and peaks[count - 1, 0] < values[k]:
            count -= 1
            lowest = min(lowest, peaks[count, 1])
        peaks[count, 0] = values[k]
        peaks[count, 1] = lowest
        count += 1
        rises[k] = values[k] - lowest
