"""The sampler that presses one path ever closer to targets that no path meets in full."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from pydcg._core.arrays import Ints
from pydcg.sampling.problem import compile_task
from pydcg.sampling.random import Stream, generator
from pydcg.sampling.score import LOG_WEIGHT
from pydcg.sampling.searching.moves import Schedule, best_walk, run
from pydcg.sampling.searching.repair import WORK_PER_CALL, moves_for, weighted, workspace
from pydcg.sampling.task import Task

_STARTS = 10  # The search begins with the best of this many free walks.
# The work between two looks at a path's flaw [steps]. Less steers more finely, and costs calls.
_WORK_PER_LOOK = 150_000

Flaw = Callable[[Ints], float]
"""The log-odds against a path for what no sum over its states can express."""


class Annealing:
    """Its one candidate is the first path that meets the targets, or else the last."""

    def __init__(
        self,
        task: Task,
        pressures: Sequence[float],
        work: float,
        flaw: Flaw | None = None,
        start: Ints | None = None,
    ) -> None:
        """The pressure rises through `pressures` over `work` [steps].

        It begins with the path `start`, or without one with the best of a few free walks.
        """
        self._flaw, self._start = flaw, start
        self.problem = weighted(compile_task(task, avoid_bans=start is None))
        # Undoing the walker's steering would favour paths that idle far from any banned state.
        self.problem.score.columns[:, LOG_WEIGHT] = 0
        self._schedule = Schedule(
            np.append(0, np.linspace(0, work, len(pressures))),
            np.array([pressures[0], *pressures], float),
        )

    def candidates(self, rng: Stream) -> Iterator[Ints | None]:
        """See `Sampler`."""
        problem, schedule = self.problem, self._schedule
        work, moves = workspace(problem), moves_for(problem.task)
        tables = problem.walker, problem.finish, problem.score
        values = np.empty((_STARTS, problem.score.terms.size))
        if self._start is None or self._start.size < 2:
            pressure = schedule.pressure[0]
            length, done = best_walk(*tables, problem.start, rng, work, pressure, values)
        else:
            length, done = self._start.size, 0
            work.path[:length] = self._start
        stride = WORK_PER_CALL if self._flaw is None else _WORK_PER_LOOK
        kept, least = work.path[:length].copy(), math.inf
        while length and done < schedule.work[-1]:
            pause = min(done + stride, math.ceil(schedule.work[-1]))
            length, done, stay, _ = run(*tables, moves, schedule, rng, work, length, done, pause, 1)
            if stay <= 0:
                break
            if self._flaw is not None:  # all those moves together are one more proposal
                flaw = self._flaw(problem.chain_path(work.path[:length]))
                if flaw <= least + generator(rng).exponential():
                    kept, least = work.path[:length].copy(), flaw
                work.path[: (length := kept.size)] = kept
            yield None
        if length:
            yield problem.chain_path(work.path[:length])
