"""Reversible changes to a path, accepted by the Metropolis-Hastings rule.

A new stretch is walked on the chain itself, so its probability cancels from the acceptance ratio.
What remains are the penalty, the ending, and the chances of choosing the move and its reverse.
"""

import math
from typing import NamedTuple

from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import copy, lean_kernel, subroutine
from pydcg.sampling.ending import Finish, log_chance, passed, walk_to_end
from pydcg.sampling.random import Stream, below, uniform
from pydcg.sampling.score import (
    LOG_WEIGHT,
    PROGRESS,
    Score,
    Totals,
    add_states,
    count_states,
    penalty,
    total_path,
)
from pydcg.sampling.walk import LANES, Walker, walk, walk_lanes

# Each side of a detour lasts from one to this many times its scale. With a wider range a detour
# finds the path again more often, and fits worse.
SPAN = 3
_MOVE_COST = 20  # the fixed cost of a move, counted in steps
# A move whose log-ratio lies under this is refused without drawing a random number.
_HOPELESS = -40.0
_PRESSURE_STEPS = 512  # how often a schedule's pressure is computed anew


class Moves(NamedTuple):
    """The sizes of moves [steps].

    Attributes:
        shortest, longest: A detour's scale is log-uniform between these.
        longest_tail: How much of the end a tail move may walk again.
        tail_share: The share of rounds that do so.
    """

    shortest: int
    longest: int
    longest_tail: int
    tail_share: float


class Schedule(NamedTuple):
    """The pressure on the penalty, which rises geometrically between points of work done.

    Rounds inside the bands count from the second point on.
    """

    work: Floats
    pressure: Floats


class Workspace(NamedTuple):
    """The arrays that one search writes to. `totals` is the path's, and `kept` its sums' backup."""

    path: Ints
    spare: Ints
    lanes: Ints
    places: Floats
    sizes: Ints
    totals: Totals
    kept: Floats


class Move(NamedTuple):
    """Replaces the `old` states after position `at` by the `new` ones after a stretch's first.

    `odds` is the Hastings ratio as far as it is known, and zero where there is no move.
    """

    at: int
    old: int
    new: int
    odds: float


@lean_kernel
def best_walk(
    walker: Walker,
    finish: Finish,
    score: Score,
    start: int,
    rng: Stream,
    work: Workspace,
    pressure: float,
    values: Floats,
) -> tuple[int, int]:
    """Walk once for each row of `values`, fill it with the terms, and keep one walk as the path.

    A walk is kept with odds that fall with its penalty. Returns its length and the steps taken.
    """
    best, length, total = -math.inf, 0, 0
    work.spare[0] = start
    for row in values:
        walked, steps = walk_to_end(
            walker, finish, rng, work.spare, 0, finish.progress[start], work.spare.size
        )
        total += steps + 1
        if walked:
            total_path(work.totals, score, work.spare[:walked])
            merit = work.totals.sums[LOG_WEIGHT] - pressure * penalty(score, work.totals)
            merit -= math.log(-math.log(uniform(rng)))  # Gumbel noise makes the maximum a draw
            copy(row, work.totals.values)
            if merit > best:
                best, length = merit, walked
                copy(work.path, work.spare[:walked])
    return length, total


@lean_kernel
def run(
    walker: Walker,
    finish: Finish,
    score: Score,
    moves: Moves,
    schedule: Schedule,
    rng: Stream,
    work: Workspace,
    length: int,
    done: int,
    pause: int,
    stay: int,
) -> tuple[int, int, int, float]:
    """Change the workspace's path until `stay` rounds were inside the bands, or `done` is `pause`.

    Returns the path's length, the work done [steps], the rounds left to stay, and the penalty.
    """
    totals, path, sums = work.totals, work.path, work.totals.sums
    total_path(totals, score, path[:length])
    current = penalty(score, totals)
    spread = math.log((moves.longest + 1) / moves.shortest)
    step_cost = (score.columns.shape[1] + 16 + 16 * score.bins.shape[1]) / 32
    pressure, next_rise = 0.0, 0.0
    while done < pause:
        stay -= current == 0 and done >= schedule.work[1]
        if stay <= 0:
            break
        if done >= next_rise:
            pressure = _pressure(schedule, done)
            next_rise = done + schedule.work[-1] / _PRESSURE_STEPS
        is_tail = uniform(rng) < moves.tail_share
        # The lanes share a scale, so the move at each single scale must be reversible.
        scale = int(moves.shortest * math.exp(spread * uniform(rng)))
        if not is_tail:
            done += LANES * (_walk_detours(walker, rng, work, length, scale) + _MOVE_COST)
        for lane in range(1 if is_tail else LANES):
            if is_tail:
                stretch = work.spare
                move = _propose_tail(walker, finish, moves, rng, work, length)
                done += 2 * move.new + _MOVE_COST
            else:
                stretch = work.lanes[lane, : work.sizes[lane] + 1]
                at = int(work.places[lane] * (length - 1))
                move = _propose_detour(walker, rng, path, length, stretch, at, scale)
            at, old, new, odds = move
            if odds == 0:
                continue
            done += int((old + new + 2 * _MOVE_COST) * step_cost)
            removed, added = path[at + 1 : at + old + 1], stretch[1 : new + 1]
            copy(work.kept, sums)
            add_states(sums, score.columns, removed, -1.0)
            add_states(sums, score.columns, added, 1.0)
            count_states(sums, totals.counts, score, removed, -1.0)
            count_states(sums, totals.counts, score, added, 1.0)
            proposed = penalty(score, totals)
            gain = sums[LOG_WEIGHT] - work.kept[LOG_WEIGHT] - pressure * (proposed - current)
            last = stretch[new] if is_tail else path[length - 1]
            gain += _log_end(finish, last, sums[PROGRESS], is_tail)
            gain -= _log_end(finish, path[length - 1], work.kept[PROGRESS], is_tail)
            chance = odds * math.exp(min(gain, 500.0)) / uniform(rng) if gain > _HOPELESS else 0.0
            if not is_tail and (chance >= 1 or (chance > 0 and finish.patience > 0)):
                chance *= _detour_odds(finish, work, length, stretch, move, scale)
            if chance >= 1:
                copy(path[at + new + 1 :], path[at + old + 1 : length])
                copy(path[at + 1 :], added)
                length += new - old
                current = proposed
            else:
                count_states(sums, totals.counts, score, added, -1.0)
                count_states(sums, totals.counts, score, removed, 1.0)
                copy(sums, work.kept)
    return length, done, stay, penalty(score, totals)


@subroutine
def _pressure(schedule: Schedule, done: int) -> float:
    k = 1
    while k < schedule.work.size - 1 and schedule.work[k] <= done:
        k += 1
    share = (done - schedule.work[k - 1]) / (schedule.work[k] - schedule.work[k - 1])
    rise = schedule.pressure[k] / schedule.pressure[k - 1]
    return float(schedule.pressure[k - 1] * rise ** min(share, 1.0))


@subroutine
def _log_end(finish: Finish, state: int, progress: float, is_walked: bool) -> float:
    """The ending's part in a path's log-probability. A tail move's walk has drawn the wait."""
    wait = 0.0 if is_walked else log_chance(finish, finish.log_wait, state, progress)
    return wait + log_chance(finish, finish.log_worth, state, progress)


@subroutine
def _propose_tail(
    walker: Walker, finish: Finish, moves: Moves, rng: Stream, work: Workspace, length: int
) -> Move:
    """Walk the end of the path again, into `spare`."""
    choices = min(length - 1, moves.longest_tail)
    old = 1 + below(rng, choices)
    at = length - 1 - old
    progress = work.totals.sums[PROGRESS]
    for k in range(at + 1, length):
        progress -= finish.progress[work.path[k]]
    work.spare[0] = work.path[at]
    room = min(moves.longest_tail + 1, work.path.size - at)
    walked, steps = walk_to_end(walker, finish, rng, work.spare, 0, progress, room)
    if walked == 0:
        return Move(at, old, steps, 0.0)
    return Move(at, old, walked - 1, choices / min(at + walked - 1, moves.longest_tail))


@subroutine
def _walk_detours(walker: Walker, rng: Stream, work: Workspace, length: int, scale: int) -> int:
    """Walk a stretch from a random place of the path in each lane. Returns the longest size."""
    longest = 0
    for lane in range(LANES):
        work.places[lane] = uniform(rng)
        work.sizes[lane] = scale + below(rng, (SPAN - 1) * scale)
        work.lanes[lane, 0] = work.path[int(work.places[lane] * (length - 1))]
        longest = max(longest, work.sizes[lane])
    walk_lanes(walker, rng, work.lanes, 0, longest)
    return longest


@subroutine
def _propose_detour(
    walker: Walker, rng: Stream, path: Ints, length: int, stretch: Ints, at: int, scale: int
) -> Move:
    """Let a stretch rejoin the path where that is in the same state, within the scale's span."""
    if stretch[0] != path[at]:  # an earlier lane changed the path
        stretch[0] = path[at]
        walk(walker, rng, stretch)
    new = stretch.size - 1
    window = path[at + scale : min(at + SPAN * scale, length)]
    matches = _count(window, stretch[new])
    if matches == 0 or length + new > path.size:
        return Move(at, 0, new, 0.0)
    old = scale + _place(window, stretch[new], below(rng, matches))
    return Move(at, old, new, matches * (length - 1) / (length - 1 + new - old))


@subroutine
def _detour_odds(
    finish: Finish, work: Workspace, length: int, stretch: Ints, move: Move, scale: int
) -> float:
    """The rest of a detour's ratio: the reverse move's choices, and the chances to end passed."""
    path, (at, old, new, _) = work.path, move
    beyond = path[at + old + 1 : min(at + old - new + SPAN * scale, length)]
    choices = _count(stretch[scale:], stretch[new]) + _count(beyond, stretch[new])
    last = path[length - 1]
    before, _ = passed(finish, path[1 : length - 1], work.kept[PROGRESS] - finish.progress[last])
    after, progress = passed(finish, path[at + old + 1 : length], work.totals.sums[PROGRESS])
    for part in (stretch[1:], path[1 : at + 1]):
        more, progress = passed(finish, part, progress)
        after += more
    after -= work.totals.sums[PROGRESS] >= finish.target  # the last chance is the one taken
    return float((1.0 if after == before else finish.patience ** (after - before)) / choices)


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
