"""Rejection on paths that are put together from a fresh pool of excursions.

A chain forgets its past in any one state, so a walk is a row of independent excursions from its
start. In a shuffled ring of them, each one begins a walk, whose sums are a difference of two
running sums. Trying that costs about as much as walking four steps.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import copy, lean_kernel, subroutine
from pydcg.sampling.ending import Finish
from pydcg.sampling.problem import Problem, compile_task
from pydcg.sampling.random import Stream, below, shuffle, stream
from pydcg.sampling.score import PROGRESS, Score, from_sums
from pydcg.sampling.searching import excursions
from pydcg.sampling.searching.excursions import CHUNK, FIRST_MARK, STOP_MARK, Home, Pool
from pydcg.sampling.task import CANDIDATE_COST, Task
from pydcg.sampling.walk import LANES, Walker, long_walk

# The fewest excursions in a pool. A larger pool is nearer to exact, and slower for easy targets.
_SMALLEST_POOL = 64
# A pool holds enough excursions for at least this many paths, so that no path runs out of them.
_POOL_PER_PATH = 6
# Pools are used for paths of at most this many excursions. A longer path varies too little to meet
# narrow bands by chance.
_LONGEST_PATH = 40
# How often the first pool is shuffled. Fewer shuffles are nearer to exact, and need more pools.
_FIRST_SHUFFLES = 8.0
# Each pool is shuffled this many times as often as the last, so that rare targets need few pools.
_GROWTH = 1.6
# The most shuffles of one pool. By then, walking a new pool is the smaller part of the work.
_MOST_SHUFFLES = 100.0
_TRY_COST = 4  # Trying one path of a pool is counted as this many steps.
# The work on pools for each step of a path, before a repair takes over. It is five repairs' worth.
_WORK = 3000
# Pools are used if a trial with this much work for each step finds this many paths.
_PILOT_WORK, _PILOT_PATHS = 2500, 4
_WORK_PER_CALL = 5_000_000  # The work between two chances to stop [steps]. Less costs more calls.
_SURVEY = 50_000  # The length of the walk that shows how long excursions are [grains].
# A lane has room for this many times its usual length. A pool that needs more is thrown away.
_ROOM = 5


class _Ring(NamedTuple):
    """The pool in a random order, twice over.

    Attributes:
        order: The excursions.
        running: The sums of the excursions before each place.
        tries: Rows of a path's first and last place, and the mark at which it ends.
    """

    order: Ints
    running: Floats
    tries: Ints


class Pooled:
    """Draws paths from pools of excursions. Its candidates end where that is not worth the work."""

    def __init__(self, task: Task) -> None:
        self.problem = problem = compile_task(task, avoid_bans=False)
        self._home = Home(problem.start, task.start, -1 if task.may_wait else 1)
        self._work = 0
        waiting = task.ending.waiting
        is_additive = problem.score.weights.size == problem.score.bins.size == 0
        if waiting is None or not waiting[task.start] or not is_additive:
            return
        excursion = _mean_excursion(problem)
        if task.steps <= _LONGEST_PATH * excursion:
            wanted = max(_SMALLEST_POOL, _POOL_PER_PATH * task.steps / excursion)
            self._size = LANES * math.ceil(wanted / LANES)
            self._room = CHUNK * math.ceil(_ROOM * excursion * self._size / LANES / CHUNK)
            self._work = _PILOT_WORK * task.steps
            found = (path for path in self.candidates(stream()) if path is not None)
            pays = all(next(found, None) is not None for _ in range(_PILOT_PATHS))
            self._work = _WORK * task.steps * pays

    @property
    def pays(self) -> bool:
        """Whether it gives any candidates."""
        return self._work > 0

    def candidates(self, rng: Stream) -> Iterator[Ints | None]:
        """See `Sampler`."""
        if not self.pays:
            return
        problem, size, width = self.problem, self._size, self.problem.score.columns.shape[1]
        pool = excursions.new_pool(size, self._room, width)
        ring = _Ring(
            np.empty(2 * size, np.uint32),
            np.empty((2 * size + 1, width)),
            np.empty((size + 1, 3), np.uint32),
        )
        tables = problem.walker, problem.finish, problem.score, self._home
        path = problem.new_path()
        left, shuffles = self._work, _FIRST_SHUFFLES
        while left > 0:
            length, work, shuffles = _draw(
                *tables, rng, pool, ring, path, shuffles, min(left, _WORK_PER_CALL)
            )
            left -= work + CANDIDATE_COST * length
            yield problem.chain_path(path[:length]) if length else None


def _mean_excursion(problem: Problem) -> float:
    """The steps from one departure from the start to the next, along one long walk."""
    states = np.full(round(_SURVEY * problem.task.grain), problem.start, np.int32)
    long_walk(problem.walker, stream(), states)
    at_home = states == problem.task.start
    return states.size / (1 + np.count_nonzero(at_home[:-1] & ~at_home[1:]))


@lean_kernel
def _draw(
    walker: Walker,
    finish: Finish,
    score: Score,
    home: Home,
    rng: Stream,
    pool: Pool,
    ring: _Ring,
    path: Ints,
    shuffles: float,
    budget: int,
) -> tuple[int, int, float]:
    """Walk pools until one gives a path. Returns its length or 0, the work, and the shuffles."""
    work, size = 0, len(pool.sums)
    for k in range(size):
        ring.order[k] = k
    while work < budget:
        steps, fits = excursions.walk_pool(walker, home, rng, pool)
        work += steps
        if not (fits and excursions.cut_pool(finish, score, home, pool)):
            continue
        for _ in range(int(shuffles)):
            work += _TRY_COST * size
            valid = _lay_out(finish, home, rng, pool, ring)
            for number in range(score.terms.size):
                valid = _sift(score, number, home, pool, ring, valid)
            if valid:
                return _joined(home, pool, ring, below(rng, valid), path), work, shuffles
        shuffles = min(shuffles * _GROWTH, _MOST_SHUFFLES)
    return 0, work, shuffles


@subroutine
def _lay_out(finish: Finish, home: Home, rng: Stream, pool: Pool, ring: _Ring) -> int:
    """Shuffle the ring, and find where the path from each place ends. Returns how many do."""
    order, running, size = ring.order, ring.running, len(pool.sums)
    needed = finish.target - finish.progress[home.start]
    shuffle(rng, order[:size])
    copy(order[size:], order[:size])
    running[0] = 0
    laid = 0
    while laid < size or (
        laid < 2 * size and running[laid, PROGRESS] < running[size, PROGRESS] + needed
    ):
        before, own, after = running[laid], pool.sums[order[laid]], running[laid + 1]
        for j in range(own.size):
            after[j] = before[j] + own[j]
        laid += 1
    # Two places run round the ring. Which one moves is random, so no branch decides it.
    first = last = np.uint32(0)
    while first < size and last < laid:
        ring.tries[first, 1] = last
        is_enough = running[last + 1, PROGRESS] - running[first, PROGRESS] >= needed
        first, last = np.uint32(first + is_enough), np.uint32(last + 1 - is_enough)
    count = 0
    for start in range(first):
        end = int(ring.tries[start, 1])
        lacking = needed - (running[end, PROGRESS] - running[start, PROGRESS])
        # The path ends at the last mark that no earlier chance to end comes before.
        mark = pool.spans[order[end], STOP_MARK] - 1
        while mark >= pool.spans[order[end], FIRST_MARK] and pool.mark_since[mark] >= lacking:
            mark -= 1
        fits = end - start < size
        while end >= start and mark < pool.spans[order[end], FIRST_MARK]:
            end -= 1
            mark = pool.spans[order[end], STOP_MARK] - 1
        ring.tries[count, 0], ring.tries[count, 1], ring.tries[count, 2] = start, end, mark
        count += fits and end >= start
    return count


@subroutine
def _sift(score: Score, number: int, home: Home, pool: Pool, ring: _Ring, count: int) -> int:
    """Keep those of `count` tries that meet one term. Returns how many they are."""
    tries, running, marks, term = ring.tries, ring.running, pool.mark_sums, score.terms[number]
    kind, scale, low, high = term.kind, term.scale, term.low, term.high
    a, b, c, start = term.part, term.whole, term.squares, score.columns[home.start]
    opening = start[a] + score.initial[a], start[b] + score.initial[b], start[c] + score.initial[c]
    kept = np.uint32(0)
    for k in range(count):
        first, last, mark = tries[k, 0], tries[k, 1], tries[k, 2]
        value = scale * from_sums(
            kind,
            opening[0] + running[last, a] - running[first, a] + marks[mark, a],
            opening[1] + running[last, b] - running[first, b] + marks[mark, b],
            opening[2] + running[last, c] - running[first, c] + marks[mark, c],
        )
        tries[kept, 0], tries[kept, 1], tries[kept, 2] = first, last, mark
        kept = np.uint32(kept + ((value >= low) & (value <= high)))
    return int(kept)


@subroutine
def _joined(home: Home, pool: Pool, ring: _Ring, chosen: int, path: Ints) -> int:
    """Write a try's states into `path`. Returns their number, or 0 if they do not fit."""
    first, last, mark = ring.tries[chosen, 0], ring.tries[chosen, 1], ring.tries[chosen, 2]
    path[0], length = home.start, 1
    for place in range(first, last + 1):
        span = pool.spans[ring.order[place]]
        stop = span[excursions.STOP] if place < last else pool.mark_stop[mark]
        states = pool.lanes[span[excursions.LANE], span[excursions.FIRST] : stop]
        if length + states.size > path.size:
            return 0
        copy(path[length:], states)
        length += states.size
    return length
