"""The longest stretch of driving that two sets of traces share."""

from collections.abc import Sequence

import numpy as np

from pydcg._core.arrays import Ints
from pydcg.measures.states import Grid, to_states
from pydcg.model.tally import move_keys
from pydcg.trips.resampling import resample
from pydcg.trips.trip import Trip

_BASE = 0x9E3779B97F4A7C15  # The hash's base. It is odd, so that it has an inverse modulo 2⁶⁴.


def longest_shared(ones: Sequence[Trip], others: Sequence[Trip], grid: Grid) -> float:
    """The longest run of equal states in motion [s]; runs under two states count as none."""
    rng = np.random.default_rng(0)
    first, second = (_Runs(traces, grid, rng) for traces in (ones, others))
    # The length is doubled until no run is shared, and the last step is then bisected.
    found, beyond = 0, min(first.starts.size, second.starts.size) + 1
    while found + 1 < beyond:
        length = min(2 * found + 1, (found + beyond) // 2)
        left, right = first.hashes(length), second.hashes(length)
        if (shared := np.isin(left, right)).any():
            # A longer run begins with a shared one, so few starts stay in question.
            first.starts = first.starts[: left.size][shared]
            second.starts = second.starts[: right.size][np.isin(right, left[shared])]
            found = length
        else:
            beyond = length
    return (found + bool(found)) * grid.ts


class _Runs:
    """A rolling hash over the traces' transitions. Rest and each trace's end match nothing."""

    def __init__(self, traces: Sequence[Trip], grid: Grid, rng: np.random.Generator) -> None:
        parts = []
        for trace in traces:
            states = to_states(resample(trace, grid.ts).speed, grid)
            moving = (states[1:, 0] > 0) & (states[:-1, 0] > 0)
            parts += [move_keys(states) * moving, np.zeros(1, np.uint64)]
        keys = np.concatenate(parts)
        self.starts = np.flatnonzero(keys)
        keys ^= keys >> np.uint64(29)  # A product modulo 2⁶⁴ would lose most of the high bits.
        keys[keys == 0] = rng.integers(2**64, size=keys.size - self.starts.size, dtype=np.uint64)
        powers, self._inverses = (
            np.full(keys.size, factor, np.uint64).cumprod()
            for factor in (_BASE, pow(_BASE, -1, 2**64))
        )
        self._totals = np.append(np.uint64(0), (keys * powers).cumsum())

    def hashes(self, length: int) -> Ints:
        """The hash of the next `length` transitions, from each start that has so many left."""
        starts = self.starts[: np.searchsorted(self.starts, self._totals.size - length)]
        return np.asarray(
            (self._totals[starts + length] - self._totals[starts]) * self._inverses[starts]
        )
