"""Counts of transitions that add up, with each transition packed into one sortable key."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydcg.arrays import Floats, Ints
from pydcg.compiled import kernel
from pydcg.model.chain import Chain

_SHIFTS = np.array([48, 32, 16, 0], np.uint64)
_ZERO = 2**15  # where an acceleration of zero lies in its 16 bits
_OFFSETS = np.array([0, _ZERO, 0, _ZERO])


@kernel
def move_keys(states: Ints) -> Ints:
    """The key of each transition along rows of (velocity, acceleration)."""
    keys = np.empty(len(states), np.uint64)
    key = np.uint64(0)
    for k in range(len(states)):
        key = key << np.uint64(32) | np.uint64((states[k, 0] << 16) + states[k, 1] + _ZERO)
        keys[k] = key
    return keys[1:]


class Tally(NamedTuple):
    """Distinct keys in order, and how often each occurred."""

    keys: Ints
    counts: Floats

    @classmethod
    def of(cls, keys: Sequence[Ints]) -> "Tally":
        """Count the keys of several sequences."""
        distinct, counts = np.unique(np.hstack([np.zeros(0, np.uint64), *keys]), return_counts=True)
        return cls(distinct, counts.astype(np.float64))

    @classmethod
    def of_chain(cls, chain: Chain) -> "Tally":
        """A chain's weights as counts."""
        return cls(
            ((chain.moves + _OFFSETS).astype(np.uint64) << _SHIFTS).sum(axis=1), chain.weight
        )

    @classmethod
    def total(cls, parts: Sequence["Tally"]) -> "Tally":
        """Tallies, added up."""
        keys, places = np.unique(np.hstack([part.keys for part in parts]), return_inverse=True)
        counts = np.bincount(places, np.hstack([part.counts for part in parts]))
        return cls(keys, counts.astype(np.float64))

    def on(self, chain: Chain) -> Floats:
        """The count of each of a chain's transitions."""
        keys = Tally.of_chain(chain).keys
        places = np.searchsorted(self.keys, keys).clip(max=self.keys.size - 1)
        return np.where(self.keys[places] == keys, self.counts[places], 0.0)

    def chain(self) -> Chain:
        """The chain with these counts."""
        moves = (self.keys[:, None] >> _SHIFTS & np.uint64(2**16 - 1)).astype(np.int64) - _OFFSETS
        return Chain.from_moves(moves, self.counts)
