"""The sampler that meets targets stretch by stretch. `docs/search.md` explains it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import lean_kernel, subroutine
from pydcg.sampling.following.outlook import AT_HOME, ON_THE_WAY, Outlook
from pydcg.sampling.following.particles import Goal, Swarm, new_swarm, walk_stretch
from pydcg.sampling.random import Stream

BY_STEPS = -1
_STEPS_PER_CALL = 50_000  # The steps between two chances to stop. Fewer cost more calls.
_TIME_SLACK = 0.2  # A stretch may be longer or shorter by this share, to make up for others.
_HOME_TOLERANCE = 2.0  # A walk may come home early by about this many steps.
# A stretch that has not reached its end walks on for as many steps as this check has left.
_OVERTIME = 4


class Stretches(NamedTuple):
    """A row of stretches. A path leaves home for the first, and the last must end there.

    Attributes:
        steps: Of each, away from home. A stretch of no steps only waits.
        waits: The steps at home after each; zero where it ends on the way.
        sums: Stretches × features: their targets.
        tolerances: The same shape: how far a sum may miss, as a standard deviation. Infinity leaves
            a sum free.
        slack: The same shape: how far a target may move, to make up for what others missed.
        last_levels, ceilings: The level at which each should end, and its highest.
        level_tolerance: For those two.
        measure: The feature whose sum says where a stretch on the way ends, or `BY_STEPS`.
    """

    steps: Ints
    waits: Ints
    sums: Floats
    tolerances: Floats
    slack: Floats
    last_levels: Floats
    ceilings: Floats
    level_tolerance: float
    measure: int = BY_STEPS


class Following:
    """Its one candidate follows the stretches as closely as the particles can.

    Attributes:
        ends: The length that the last candidate had at the end of each stretch and its wait.
    """

    def __init__(self, outlook: Outlook, stretches: Stretches) -> None:
        self._outlook, self.stretches = outlook, stretches
        self.ends = np.zeros(stretches.steps.size, np.int64)

    def candidates(self, rng: Stream) -> Iterator[Ints | None]:
        """See `Sampler`."""
        outlook, stretches = self._outlook, self.stretches
        longest = round(int(stretches.steps.max()) * (1 + _TIME_SLACK)) + outlook.checks[-1]
        swarm = new_swarm(outlook, longest)
        room = 2 * stretches.steps.sum() + stretches.waits.sum() + 4 * longest
        path, width = np.empty(room, np.int32), outlook.gains.shape[1]
        owed, goal = np.zeros(width + 1), np.empty((2, width), np.float32)
        path[0], length, number = outlook.home, 1, 0
        while length and number < stretches.steps.size:
            if number:
                yield None
            length, number = _follow(
                outlook, stretches, number, rng, swarm, goal, owed, path, self.ends
            )
        if length:
            yield path[:length]


@lean_kernel
def _follow(
    outlook: Outlook,
    stretches: Stretches,
    number: int,
    rng: Stream,
    swarm: Swarm,
    goal: Floats,
    owed: Floats,
    path: Ints,
    ends: Ints,
) -> tuple[int, int]:
    """Add stretches from `number` on to the path, for a while. Returns its length and the next one.

    `owed` holds what the path lacks of each sum so far, and last of its steps. The length is 0
    where the path has no room left.
    """
    length = ends[number - 1] if number else 1
    pause, features = length + _STEPS_PER_CALL, stretches.sums.shape[1]
    while length < pause and number < stretches.steps.size:
        planned, wait = stretches.steps[number], stretches.waits[number]
        _set_goal(stretches, number, owed, goal)
        slack = _TIME_SLACK * planned * (stretches.measure == BY_STEPS)
        steps = planned + int(min(max(owed[-1], -slack), slack)) + (planned > 0 and wait > 0)
        for j in range(features):
            owed[j] += stretches.sums[number, j]
        owed[-1] += planned + (planned > 0 and wait > 0)
        while steps > 0:
            if length + steps + wait > path.size:
                return 0, number
            ending = AT_HOME if wait else ON_THE_WAY
            ceiling, tolerance = stretches.ceilings[number], stretches.level_tolerance
            aim = Goal(steps, ending, goal[0], goal[1], ceiling, tolerance)
            walk_stretch(outlook, aim, rng, swarm, path, length)
            measure = BY_STEPS if wait else stretches.measure
            length += _keep(
                outlook, path[length : length + steps], measure, stretches.tolerances[number], owed
            )
            if wait:
                is_over = path[length - 1] == outlook.home
            else:
                is_over = measure == BY_STEPS or owed[measure] <= 0
            steps = 0 if is_over else outlook.checks[min(_OVERTIME, outlook.checks.size - 1)]
            goal[1, :-1] = 0  # Only its end matters now; the next stretches make up for the rest.
        for _ in range(wait - 1):
            path[length] = outlook.home
            length += 1
        if wait and stretches.measure != BY_STEPS:
            owed[stretches.measure] = 0  # The way to the next stop is measured from this one.
        ends[number] = length
        number += 1
    return length, number


@subroutine
def _set_goal(stretches: Stretches, number: int, owed: Floats, goal: Floats) -> None:
    """Fill in a stretch's sums and their strictness, with part of what is owed."""
    features = stretches.sums.shape[1]
    for j in range(features):
        slack = stretches.slack[number, j]
        goal[0, j] = stretches.sums[number, j] + min(max(owed[j], -slack), slack)
        goal[1, j] = stretches.tolerances[number, j] ** -2
    goal[0, features], goal[1, features] = stretches.waits[number] > 0, _HOME_TOLERANCE**-2
    goal[0, features + 1] = stretches.last_levels[number]
    goal[1, features + 1] = stretches.level_tolerance**-2


@subroutine
def _keep(outlook: Outlook, walked: Ints, measure: int, tolerances: Floats, owed: Floats) -> int:
    """Count a walk against the debts, up to its end. Returns its steps."""
    for k, state in enumerate(walked):
        for j in range(tolerances.size):
            owed[j] -= outlook.gains[state, j] * (tolerances[j] < np.inf)
        owed[-1] -= 1
        if state == outlook.home or (measure != BY_STEPS and owed[measure] <= 0):
            return k + 1
    return walked.size
