"""Reversible changes to a path, accepted by the Metropolis-Hastings rule.

A new stretch is walked on the chain itself, so its probability cancels from the acceptance ratio.
What remains are the goals' penalty and the chances of choosing the move and its reverse.
"""

import math
from typing import NamedTuple

import numpy as np

from pydcg.arrays import Ints
from pydcg.compiled import lean_kernel, subroutine
from pydcg.synthesis.random import Stream, below, uniform
from pydcg.synthesis.score import LOG_WEIGHT, Score, Workspace, add_stretch, copy, penalty
from pydcg.synthesis.walk import Ending, Walker, walk, walk_to_end

MOVE_COST = 10  # the fixed cost of a move, in steps


class Rule(NamedTuple):
    """The sizes of moves [steps], and what the ending demands of a changed path.

    Attributes:
        shortest, longest: New stretches are log-uniform between these lengths.
        longest_tail: How much of the end a move may walk again.
        tail_share: The share of moves that do so.
        column: The sum that measures progress.
        horizon: The length from which a path must end at its first chance; 0 where it need not.
        log_rest: Log-probability of resting for a step. A path that ends before the horizon
            stands for one that rests until then.
    """

    shortest: int
    longest: int
    longest_tail: int
    tail_share: float
    column: int
    horizon: int
    log_rest: float


@lean_kernel
def run(
    walker: Walker,
    ending: Ending,
    score: Score,
    rule: Rule,
    rng: Stream,
    work: Workspace,
    length: int,
    budget: int,
    first_pressure: float,
    last_pressure: float,
    until_met: bool,
) -> tuple[int, float, int]:
    """Make moves for `budget` steps while the pressure on the penalty rises geometrically.

    Returns the path's length, its penalty, and the steps used.
    """
    current = penalty(score, work.sums, work)
    growth = math.log(last_pressure / first_pressure) / budget
    spread = math.log(rule.longest / rule.shortest)
    used = next_rise = 0
    pressure = first_pressure
    while used < budget and not (until_met and current == 0):
        if used >= next_rise:
            pressure = first_pressure * math.exp(growth * used)
            next_rise = used + budget // 256
        # A move replaces the `old` states after position `at` by the `new` ones after spare[0].
        is_tail = uniform(rng) < rule.tail_share
        if is_tail:
            old = 1 + below(rng, min(length - 1, rule.longest_tail))
            at = length - 1 - old
            copy(work.trial, work.sums)
            add_stretch(work.trial, score.columns, ending.moving, work.path[at:length], -1.0)
            work.spare[0] = work.path[at]
            room = work.spare[: min(rule.longest_tail + 1, work.spare.size - at)]
            new, steps = walk_to_end(walker, ending, rng, room, work.trial[rule.column])
            new -= 1
            used += steps + MOVE_COST
            if new < 1:
                continue
            odds = min(length - 1, rule.longest_tail) / min(at + new, rule.longest_tail)
        else:
            new = int(rule.shortest * math.exp(spread * uniform(rng)))
            at = below(rng, length - 1)
            window = work.path[at + (new + 1) // 2 : min(at + 2 * new + 1, length)]
            used += MOVE_COST
            if window.size == 0 or length + new > work.path.size:
                continue
            work.spare[0] = work.path[at]
            walk(walker, rng, work.spare[: new + 1])
            used += new
            matches = _count(window, work.spare[new])
            if matches == 0:
                continue
            old = (new + 1) // 2 + _place(window, work.spare[new], below(rng, matches))
            if not rule.shortest <= old < rule.longest:
                continue
            copy(work.trial, work.sums)
            add_stretch(work.trial, score.columns, ending.moving, work.path[at : at + old + 1], -1.0)
            odds = matches * (new + 0.5) / (old + 0.5) * (length - 1) / (length - 1 + new - old)
        add_stretch(work.trial, score.columns, ending.moving, work.spare[: new + 1], 1.0)
        used += (old + new) // 4 + score.kind.size

        proposed = penalty(score, work.trial, work)
        gain = work.trial[LOG_WEIGHT] - work.sums[LOG_WEIGHT] - pressure * (proposed - current)
        if not is_tail:
            rest = max(rule.horizon - (length + new - old), 0) - max(rule.horizon - length, 0)
            gain += rule.log_rest * rest
        if gain < -40:
            continue
        chance = odds * math.exp(gain) / uniform(rng)
        if chance < 1:
            continue
        if not is_tail and (
            chance < _reverse_matches(work, length, at, old, new)
            or not _ends_properly(ending, rule, work, length, at, old, new)
        ):
            continue
        _splice(work, length, at, old, new)
        copy(work.sums, work.trial)
        length += new - old
        current = proposed
    return length, penalty(score, work.sums, work), used


@subroutine
def _count(states: Ints, state: int) -> int:
    count = 0
    for k in range(states.size):
        count += states[k] == state
    return count


@subroutine
def _place(states: Ints, state: int, skipped: int) -> int:
    """Where `state` occurs after `skipped` earlier occurrences."""
    for k in range(states.size):
        skipped -= states[k] == state
        if skipped < 0:
            return k
    return -1


@subroutine
def _reverse_matches(work: Workspace, length: int, at: int, old: int, new: int) -> int:
    """Among how many places the reverse move would choose to rejoin the changed path."""
    beyond = work.path[at + old + 1 : min(at + old + 1 + 2 * old - new, length)]
    return _count(work.spare[(old + 1) // 2 : new + 1], work.spare[new]) + _count(
        beyond, work.spare[new]
    )


@subroutine
def _ends_properly(
    ending: Ending, rule: Rule, work: Workspace, length: int, at: int, old: int, new: int
) -> bool:
    """Whether a walk could have produced the changed path, given where walks end."""
    if at + old == length - 1 and not (
        ending.moving[work.spare[new]] or ending.moving[work.spare[new - 1]]
    ):
        return False
    if rule.horizon:
        for k in range(max(rule.horizon - 1, at + 1), length + new - old - 1):
            if ending.final[work.spare[k - at] if k <= at + new else work.path[k - new + old]]:
                return False
    return True


@subroutine
def _splice(work: Workspace, length: int, at: int, old: int, new: int) -> None:
    if new == old:
        copy(work.path[at:], work.spare[: new + 1])
        return
    rest = work.path[at + old + 1 : length]
    copy(work.spare[new + 1 :], rest)
    copy(work.path[at:], work.spare[: new + 1 + rest.size])
