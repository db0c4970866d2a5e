"""A task, compiled into the arrays that the samplers' kernels take."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints
from pydcg._core.compiled import kernel
from pydcg.sampling.chain import Chain
from pydcg.sampling.ending import FINAL, WAITING, Finish, wait_table
from pydcg.sampling.score import Score, Totals
from pydcg.sampling.task import NoPathError, Task
from pydcg.sampling.terms import Terms
from pydcg.sampling.walk import Walker, walker_of

# How far a walk may go on to find an ending [grains]. Further costs more memory.
_LONGEST_OVERRUN = 15_000
# How far ahead a walk foresees banned states [steps]. Further steers better, and costs more time.
_LOOKAHEAD = 60


@dataclass(frozen=True, eq=False)
class Problem:
    """A task, compiled. Where the first step must leave the start, it begins in a copy of that.

    `names` holds the target that each of the score's terms serves.
    """

    task: Task
    names: list[str]
    start: int
    walker: Walker
    finish: Finish
    score: Score

    def new_path(self) -> Ints:
        """Room for the longest path."""
        return np.empty(3 * self.task.steps + round(_LONGEST_OVERRUN * self.task.grain), np.int32)

    def new_totals(self) -> Totals:
        """Room for a path's sums, bins and values."""
        score = self.score
        return Totals(np.empty_like(score.initial), score.empty.copy(), np.empty(score.terms.size))

    def chain_path(self, path: Ints) -> Ints:
        """A kernel's path as numbers of the chain's own states."""
        numbers = path.copy()
        numbers[0] = self.task.start
        return numbers


def compile_task(task: Task, avoid_bans: bool) -> Problem:
    """The problem. With `avoid_bans` no walk enters a banned state; otherwise a visit is a miss."""
    chain, ending, terms = task.chain, task.ending, Terms(task.targets)
    banned = terms.banned(chain) & avoid_bans
    if not avoid_bans:
        terms.count_bans()
    waiting = np.zeros_like(banned) if ending.waiting is None else ending.waiting
    waits = ending.progress is None and ending.waiting is not None
    ground = _ground(
        chain,
        None if task.may_wait else task.start,
        *(flags.tobytes() for flags in (ending.final, waiting, banned)),
        task.steps * waits,
    )
    start = task.start if task.may_wait else len(chain.states)
    if not ground.can_leave[start]:
        raise NoPathError(dict.fromkeys(name for name, _ in terms.bans), tries=0)
    progress = np.ones(banned.size) if ending.progress is None else 1.0 * ending.progress.values
    finish = ground.finish._replace(
        progress=progress[ground.states], target=float(ending.target), patience=ending.patience
    )
    score = terms.score(progress, ground.log_weight, ground.states)
    return Problem(task, terms.names, start, ground.walker, finish, score)


class _Ground(NamedTuple):
    """What tasks with the same bans share. `states` gives each walker state's own in the chain."""

    states: Ints
    walker: Walker
    can_leave: Flags
    log_weight: Floats
    finish: Finish


@lru_cache(maxsize=64)
def _ground(
    chain: Chain, left: int | None, finals: bytes, waits: bytes, bans: bytes, longest_wait: int
) -> _Ground:
    """The walker that shuns the bans. `left` is a start that the first step must leave."""
    final, waiting, banned = (np.frombuffer(flags, bool) for flags in (finals, waits, bans))
    allowed = chain.usable(final, ~banned)
    outlook: Floats = allowed.astype(np.float64)
    if banned.any():
        _look_ahead(chain.source, chain.target, chain.probability, outlook)
    ahead = chain.expected(outlook)
    log_ahead, log_outlook = (np.log(np.where(allowed, x, 1.0)) for x in (ahead, outlook))

    states, source, target = np.arange(banned.size), chain.source, chain.target
    weight = chain.probability * outlook[target]
    steered = Chain(chain.states, source[weight > 0], target[weight > 0], weight[weight > 0])
    log_wait, true_wait = (
        wait_table(one, final, waiting & allowed, longest_wait) for one in (steered, chain)
    )
    width = min(log_wait.shape[1], true_wait.shape[1]) - 1
    log_wait = np.column_stack([log_wait[:, :width], log_wait[:, -1]])
    log_worth = np.zeros_like(log_wait)
    possible = np.isfinite(log_wait[:, :-1])
    np.subtract(true_wait[:, :width], log_wait[:, :-1], out=log_worth[:, :-1], where=possible)
    log_worth -= log_ahead[final, None]

    if left is not None:
        steered, states = steered.with_departure_from(left), np.append(states, left)
    role = (FINAL * final + WAITING * waiting).astype(np.uint8)[states]
    rows = (np.cumsum(final) - 1)[states]
    finish = Finish(role, outlook, 0.0, 0.0, rows, log_wait, log_worth)
    return _Ground(states, walker_of(steered), steered.outflow > 0, log_ahead - log_outlook, finish)


@kernel
def _look_ahead(source: Ints, target: Ints, probability: Floats, outlook: Floats) -> None:
    """Turn flags of allowed states into each one's chance of meeting no other state soon.

    Steps into a state are weighted by that. Walks then shun the states that lead to banned ones
    about as much as the walks that survive rejection do.
    """
    ahead = np.zeros(outlook.size)
    for _ in range(_LOOKAHEAD):
        best = 1e-300
        for k in range(source.size):
            ahead[source[k]] += probability[k] * outlook[target[k]]
            best = max(best, ahead[source[k]])
        for state in range(outlook.size):
            outlook[state] = max(ahead[state] / best, 1e-12) if outlook[state] > 0 else 0.0
            ahead[state] = 0
