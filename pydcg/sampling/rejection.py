"""The exact sampler: walk a whole path, and start again if it misses a target."""

from collections.abc import Iterator

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import copy, lean_kernel
from pydcg.sampling.ending import Finish, walk_to_end
from pydcg.sampling.problem import compile_task
from pydcg.sampling.random import Stream
from pydcg.sampling.score import Score, Totals, excess, total_path
from pydcg.sampling.task import CANDIDATE_COST, NoPathError, Task
from pydcg.sampling.walk import LANES, Walker, walk_lanes

# The most steps for one path, which take about ten seconds. More delay each failure.
MAX_STEPS = 1_000_000_000
_STEPS_PER_CALL = 5_000_000  # The steps between two chances to stop. Fewer cost more calls.
_NAMED = 3  # A failure names this many of the targets that were met least often.


class Rejection:
    """Draws whole paths until one meets the targets."""

    def __init__(self, task: Task) -> None:
        self.problem = compile_task(task, avoid_bans=False)
        self.steps = 0  # walked so far; exact when one thread samples

    def candidates(self, rng: Stream) -> Iterator[Ints | None]:
        """See `Sampler`."""
        problem, ending = self.problem, self.problem.task.ending
        # No path ends before its steps are up, so several can be walked that far side by side.
        head = max(int(ending.target) - 2, 0) if ending.progress is None else 0
        path, lanes = problem.new_path(), np.full((LANES, head + 1), problem.start, np.int32)
        totals, hits = problem.new_totals(), np.zeros(len(problem.names))
        tries = total = 0
        while total < MAX_STEPS:
            length, new_tries, steps = _draw(
                problem.walker, problem.finish, problem.score, rng, path, lanes, totals, hits
            )
            tries += new_tries
            total += steps + CANDIDATE_COST * (length + 500)
            self.steps += steps
            yield problem.chain_path(path[:length]) if length else None
        shares: dict[str, float] = {}
        for name, count in zip(problem.names, hits, strict=True):
            shares[name] = max(shares.get(name, 1.0) + count / tries - 1, 0.0)
        rarest = sorted(shares, key=shares.__getitem__)[:_NAMED]
        raise NoPathError(rarest, tries, [shares[name] for name in rarest])


@lean_kernel
def _draw(
    walker: Walker,
    finish: Finish,
    score: Score,
    rng: Stream,
    path: Ints,
    lanes: Ints,
    totals: Totals,
    hits: Floats,
) -> tuple[int, int, int]:
    """The length of the first path that meets the targets (0 if none did), tries and steps."""
    tries = total = 0
    head = lanes.shape[1] - 1
    while total < _STEPS_PER_CALL:
        if tries % LANES == 0:
            walk_lanes(walker, rng, lanes, 0, head)
        copy(path, lanes[tries % LANES])
        progress = (head + 1) * finish.progress[path[0]]
        length, steps = walk_to_end(walker, finish, rng, path, head, progress, path.size)
        tries += 1
        total += head + steps + 1
        if length:
            total_path(totals, score, path[:length])
            missed = 0
            for number in range(hits.size):
                is_met = excess(score, totals, number) == 0
                hits[number] += is_met
                missed += not is_met
            if missed == 0:
                return length, tries, total
    return 0, tries, total
