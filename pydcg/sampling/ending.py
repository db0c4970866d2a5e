"""An `Ending` as kernels take it: walking to it, and the chance that a walk ends as a path does."""

import math
from typing import Any, NamedTuple

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints
from pydcg._core.compiled import subroutine
from pydcg.sampling.chain import Chain
from pydcg.sampling.random import STRIDE, Stream, uniform
from pydcg.sampling.walk import Walker, step

PASSING, FINAL, WAITING = range(3)  # what a state is to the ending
_NEGLIGIBLE = 1e-15  # A table of waiting ends where the chance of waiting on falls under this.


class Finish(NamedTuple):
    """The ending on a walker's states.

    Attributes:
        role: `PASSING`, `FINAL` or `WAITING`, for each state.
        row: Each final state's row in the two tables. Their columns are the steps that a path
            which ends there still lacks to the target; the last one stands for all further.
        log_wait: The log-probability that the walker waits that long.
        log_worth: What undoes the walker's steering in that probability.
    """

    role: Ints
    progress: Floats
    target: float
    patience: float
    row: Ints
    log_wait: Floats
    log_worth: Floats


def wait_table(chain: Chain, final: Flags, waiting: Flags, most: int) -> Floats:
    """Final states × steps: the log-probability of only waiting states in up to `most` steps."""
    kept = (final | waiting)[chain.source] & waiting[chain.target]
    states, places = np.unique([chain.source[kept], chain.target[kept]], return_inverse=True)
    (source, target), probability = places.reshape(2, -1), chain.probability[kept]
    chances: list[Any] = [np.ones(states.size)]
    while len(chances) <= most and chances[-1].max(initial=0) > _NEGLIGIBLE:
        chances.append(np.bincount(source, probability * chances[-1][target], states.size))
    table = np.zeros((np.count_nonzero(final), len(chances) + 1))
    table[(np.cumsum(final) - 1)[states[final[states]]], :-1] = np.array(chances).T[final[states]]
    table[:, 0] = 1
    with np.errstate(divide="ignore"):
        return np.log(table)


@subroutine
def walk_to_end(
    walker: Walker, finish: Finish, rng: Stream, path: Ints, last: int, progress: float, room: int
) -> tuple[int, int]:
    """Walk on from `path[last]`, which has `progress` behind it, to the ending.

    Returns the path's length, and the steps walked. The length is 0 where it would exceed `room`,
    or where the path has no final state after its first.
    """
    state, counter = np.uint64(path[last]), rng[0]
    length = steps = 0
    for k in range(last + 1, path.size):
        counter += STRIDE
        state = step(walker, state, counter)
        path[k], steps = state, k - last
        progress += finish.progress[state]
        role = finish.role[state]
        if k >= room and role != WAITING:
            break
        if progress >= finish.target and role != PASSING:
            rng[0] = counter
            if finish.patience == 0 or uniform(rng) >= finish.patience:
                length = k + 1
            counter = rng[0]
            if length:
                break
    rng[0] = counter
    while length > 1 and finish.role[path[length - 1]] != FINAL:
        length -= 1
    return length if length > 1 else 0, steps


@subroutine
def log_chance(finish: Finish, table: Floats, state: int, progress: float) -> float:
    """A table's entry for a path that ends in this state, with this progress."""
    lacking = min(max(math.ceil(finish.target - progress), 0), table.shape[1] - 1)
    return float(table[finish.row[state], lacking])


@subroutine
def passed(finish: Finish, states: Ints, progress: float) -> tuple[int, float]:
    """How many chances to end a stretch passes, whose last state has `progress` behind it.

    Also returns the progress before the stretch, or any under the target.
    """
    chances = 0
    for k in range(states.size - 1, -1, -1):
        if progress < finish.target:
            break
        chances += finish.role[states[k]] != PASSING
        progress -= finish.progress[states[k]]
    return chances, progress
