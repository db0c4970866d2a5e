"""Sharing a cycle's idle time among its stops as the trips do.

A chain forgets how long it has waited. So it holds every way to share a given idle time equally
likely, whereas real stops are mostly short and now and then very long.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg.cleaning.splitting import runs_of
from pydcg.cycles.space import StateSpace
from pydcg.sampling.random import Stream, generator
from pydcg.sampling.task import Sampler

_DRAWS = 32  # sets of stops, of which the one that adds up best is stretched; more stretch less


class Stops:
    """The trips' stop lengths, as counts for each whole second."""

    def __init__(self, space: StateSpace, counts: Floats) -> None:
        self._idle, self._ts, self._cumulative = space.idle, space.grid.ts, np.cumsum(counts)
        chain = space.chain
        self._can_wait = bool(((chain.source == space.idle) & (chain.target == space.idle)).any())
        self._resting, self._longest = space.resting, (counts.size - 2) / self._ts

    def sharing(self, sampler: Sampler) -> Sampler:
        """The sampler, with its paths' idle time shared out."""
        return _Sharing(sampler, self)

    def shared_out(self, path: Ints, rng: np.random.Generator) -> Ints:
        """The path with the same states, and so the same variables, but other waits."""
        waits = runs_of(path == self._idle)
        waits = waits[waits[:, 0] > 0]
        if len(waits) < 2 or not (self._can_wait and self._cumulative.any()):
            return path
        stops = runs_of(self._resting[path])
        own = stops[np.searchsorted(stops[:, 0], waits[:, 0], side="right") - 1]
        movable = waits[:, 1] - waits[:, 0] - 1
        fixed = own[:, 1] - own[:, 0] - movable
        draws = rng.random((_DRAWS, len(waits))) * self._cumulative[-1]
        drawn = np.searchsorted(self._cumulative, draws, side="right") / self._ts
        drawn = np.maximum(drawn - fixed, 1e-6)
        best = drawn[np.abs(drawn.sum(axis=1) - movable.sum()).argmin()]
        ends = np.cumsum(_stretched(best, movable.sum(), np.maximum(self._longest - fixed, 0)))
        repeats = np.ones(path.size, np.intp)
        repeats[path == self._idle] = 0
        repeats[: stops[0, 1]] = 1
        repeats[waits[:, 0]] = 1 + np.diff(np.rint(ends), prepend=0)
        return np.repeat(path, repeats)


def _stretched(waits: Floats, total: float, longest: Floats) -> Floats:
    """Waits in these proportions that add up to `total`, and if possible none over `longest`."""
    is_full = np.zeros(waits.size, bool)
    while not is_full.all():
        scale = (total - longest[is_full].sum()) / waits[~is_full].sum()
        stretched = np.where(is_full, longest, scale * waits)
        if (stretched <= longest).all():
            return stretched
        is_full |= stretched > longest
    return np.full(waits.size, total / waits.size)


class _Sharing(NamedTuple):
    sampler: Sampler
    stops: Stops

    def candidates(self, rng: Stream) -> Iterator[Ints | None]:
        for path in self.sampler.candidates(rng):
            yield None if path is None else self.stops.shared_out(path, generator(rng))
