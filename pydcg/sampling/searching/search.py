"""The default sampler: pooled rejection where that pays, and otherwise a repair."""

from collections.abc import Iterator
from functools import cached_property

from pydcg._core.arrays import Ints
from pydcg.sampling.random import Stream
from pydcg.sampling.searching.pool import Pooled
from pydcg.sampling.searching.repair import Repair
from pydcg.sampling.task import Task


class Search:
    """Both samplers aim at rejection's distribution, so either may supply a path."""

    def __init__(self, task: Task) -> None:
        self._task, self._pooled = task, Pooled(task)

    @cached_property
    def _repair(self) -> Repair:
        return Repair(self._task)

    def candidates(self, rng: Stream) -> Iterator[Ints | None]:
        """See `Sampler`."""
        yield from self._pooled.candidates(rng)
        yield from self._repair.candidates(rng)
