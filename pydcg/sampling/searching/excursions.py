"""A pool of a chain's excursions from one state, with their sums."""

from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import copy, subroutine
from pydcg.sampling.ending import FINAL, PASSING, Finish
from pydcg.sampling.random import Stream
from pydcg.sampling.score import PROGRESS, Score, add_states
from pydcg.sampling.walk import LANES, Walker, walk_lanes

# The steps that are walked before the excursions are counted again. With more, some are wasted.
CHUNK = 128
# A pool has room for four marks in each excursion, and for one more in this many steps.
_STEPS_PER_MARK = 50
LANE, FIRST, STOP, FIRST_MARK, STOP_MARK = range(5)


class Home(NamedTuple):
    """Walks begin in `start`. An excursion ends in `state`, where its neighbour is another.

    That is the next state (`side` 1) if a path leaves at once, and otherwise the last (−1).
    """

    start: int
    state: int
    side: int


class Pool(NamedTuple):
    """Excursions, and their marks: the final states, at which a path can end.

    Attributes:
        lanes: The walks that they are cut from.
        spans: Each one's lane, and the ranges of its positions and of its marks.
        sums: Each one's.
        mark_sums: The sums of a mark's excursion up to it.
        mark_since: The excursion's progress at the last chance to end before the mark.
        mark_stop: The mark's position + 1.
    """

    lanes: Ints
    spans: Ints
    sums: Floats
    mark_sums: Floats
    mark_since: Floats
    mark_stop: Ints


def new_pool(size: int, room: int, width: int) -> Pool:
    """Arrays for `size` excursions in lanes of `room` steps, with `width` sums."""
    marks = 4 * size + LANES * room // _STEPS_PER_MARK
    return Pool(
        np.empty((LANES, room + 1), np.int32),
        np.empty((size, 5), np.int32),
        np.empty((size, width)),
        np.empty((marks, width)),
        np.empty(marks),
        np.empty(marks, np.int32),
    )


@subroutine
def walk_pool(walker: Walker, home: Home, rng: Stream, pool: Pool) -> tuple[int, bool]:
    """Walk until each lane holds its share of excursions. Returns the steps, and whether they fit.

    Their number is fixed, not their length, as that would favour short ones.
    """
    counts = pool.mark_stop  # free until the excursions are cut
    for lane in range(LANES):
        pool.lanes[lane, 0], counts[lane] = home.start, 0
    for first in range(0, pool.lanes.shape[1] - 1, CHUNK):
        walk_lanes(walker, rng, pool.lanes, first, CHUNK)
        fewest, begin = len(pool.sums), max(first, 1)
        for lane in range(LANES):
            states = pool.lanes[lane, begin : first + CHUNK]
            beside, found = pool.lanes[lane, begin + home.side :], 0
            for k in range(states.size):
                found += (states[k] == home.state) & (beside[k] != home.state)
            counts[lane] += found
            fewest = min(fewest, counts[lane])
        if fewest >= len(pool.sums) // LANES:
            return LANES * (first + CHUNK), True
    return pool.lanes.size, False


@subroutine
def cut_pool(finish: Finish, score: Score, home: Home, pool: Pool) -> bool:
    """Find the excursions and marks, and their sums. Returns whether the marks fit."""
    mark, share, k = 0, len(pool.sums) // LANES, 0
    for number in range(len(pool.sums)):
        lane, span, sums = pool.lanes[number // share], pool.spans[number], pool.sums[number]
        k = summed = k if number % share else 1
        span[LANE], span[FIRST], span[FIRST_MARK] = number // share, k, mark
        sums[:] = 0
        since, ends = 0.0, False
        while not ends:
            while finish.role[np.uint32(lane[np.uint32(k)])] == PASSING:
                k += 1
            role = finish.role[lane[k]]
            ends = lane[k] == home.state and lane[k + home.side] != home.state
            k += 1
            if role == FINAL or ends or finish.role[lane[k]] != role:
                add_states(sums, score.columns, lane[summed:k], 1.0)
                if role == FINAL:
                    if mark == pool.mark_stop.size:
                        return False
                    copy(pool.mark_sums[mark], sums)
                    pool.mark_since[mark], pool.mark_stop[mark] = since, k
                    mark += 1
                since, summed = sums[PROGRESS], k
        span[STOP], span[STOP_MARK] = k, mark
    return True
