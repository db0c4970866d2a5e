"""Walking one stretch with a particle filter.

Copies of the chain walk side by side. At each check, those that are likely to meet the stretch's
sums take the place of those that are not. In the end the closest one is kept.
"""

import math
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.compiled import subroutine
from pydcg.sampling.following.outlook import Outlook
from pydcg.sampling.random import STRIDE, Stream, uniform
from pydcg.sampling.walk import step

# The copies of the chain that walk side by side. More come closer, at a cost in proportion.
PARTICLES = 40
_HOLD_TOLERANCE = 0.03  # A hold may exceed the longest by about this share.


class Goal(NamedTuple):
    """What one stretch asks.

    Attributes:
        ending: `ON_THE_WAY` or `AT_HOME`.
        sums: One for each of the outlook's gains.
        strictness: For each of the sums, one over the squared tolerance; zero leaves it free.
        ceiling: The highest level.
        ceiling_tolerance: How far a level may lie above it, as a standard deviation.
    """

    steps: int
    ending: int
    sums: Floats
    strictness: Floats
    ceiling: float
    ceiling_tolerance: float


class Swarm(NamedTuple):
    """The arrays that the particles write to.

    Attributes:
        trails: Steps × particles: their states.
        parents: Checks × particles: which particle each one carried on from.
        sums, peaks, merits: The particles' sums, highest levels and log-likelihoods. Each has two
            halves, which take turns as those before and after a check.
        holds: In the same way, their steps in the present state, and their most in any one.
    """

    trails: Ints
    parents: Ints
    sums: Floats
    peaks: Floats
    merits: Floats
    holds: Ints
    weights: Floats


def new_swarm(outlook: Outlook, steps: int) -> Swarm:
    """Room for a stretch of at most so many steps."""
    return Swarm(
        np.empty((steps + 1, PARTICLES), np.uint32),
        np.empty((outlook.checks.size, PARTICLES), np.uint32),
        np.empty((2, PARTICLES, outlook.gains.shape[1]), np.float32),
        np.empty((2, PARTICLES), np.float32),
        np.empty((2, PARTICLES), np.float32),
        np.empty((2, PARTICLES, 2), np.int32),
        np.empty(PARTICLES),
    )


@subroutine
def walk_stretch(
    outlook: Outlook, goal: Goal, rng: Stream, swarm: Swarm, path: Ints, length: int
) -> None:
    """Write `goal.steps` more states after the first `length` of the path."""
    last, held = path[length - 1], 1
    while held < min(length, outlook.longest_hold) and path[length - 1 - held] == last:
        held += 1
    start = outlook.departure if last == outlook.home else last
    first_check = 0
    while first_check + 1 < outlook.checks.size and outlook.checks[first_check + 1] < goal.steps:
        first_check += 1
    old = (first_check + 1) % 2
    swarm.trails[0, 0], swarm.peaks[old, 0], swarm.merits[old, 0] = start, 0, 0
    swarm.sums[old, 0], swarm.parents[first_check] = 0, 0
    swarm.holds[old, 0, 0], swarm.holds[old, 0, 1] = held, 0
    done = 0
    for check in range(first_check, -1, -1):
        due = goal.steps - outlook.checks[check]
        _advance(outlook, rng, swarm, check, done, due)
        _judge(outlook, goal, swarm, check, due)
        if check:
            _resample(rng, swarm, check)
        done = due

    best = 0
    for particle in range(PARTICLES):
        best = particle if swarm.merits[0, particle] > swarm.merits[0, best] else best
    for check in range(first_check + 1):
        begin = goal.steps - outlook.checks[check + 1] if check < first_check else 0
        for k in range(begin, goal.steps - outlook.checks[check]):
            path[length + k] = swarm.trails[k + 1, best]
        best = swarm.parents[check, best]


@subroutine
def _advance(outlook: Outlook, rng: Stream, swarm: Swarm, check: int, done: int, due: int) -> None:
    """Walk each particle on from its parent, up to the step `due`."""
    new, counter, trails = check % 2, rng[0], swarm.trails
    for k in range(done, due):
        for particle in range(PARTICLES):
            before = swarm.parents[check, particle] if k == done else np.uint32(particle)
            counter += STRIDE
            trails[k + 1, particle] = step(outlook.walker, np.uint64(trails[k, before]), counter)
    rng[0] = counter
    for particle in range(PARTICLES):
        parent, sums = swarm.parents[check, particle], swarm.sums[new, particle]
        peak = swarm.peaks[1 - new, parent]
        held, most = swarm.holds[1 - new, parent, 0], swarm.holds[1 - new, parent, 1]
        state = trails[done, parent]
        for j in range(sums.size):
            sums[j] = swarm.sums[1 - new, parent, j]
        for k in range(done, due):
            previous, state = state, trails[k + 1, particle]
            held = held * (state == previous) * (state != outlook.home) + 1
            peak, most = max(peak, outlook.level[state]), max(most, held)
            for j in range(sums.size):
                sums[j] += outlook.gains[state, j]
        swarm.peaks[new, particle] = peak
        swarm.holds[new, particle, 0], swarm.holds[new, particle, 1] = held, most


@subroutine
def _judge(outlook: Outlook, goal: Goal, swarm: Swarm, check: int, done: int) -> None:
    """Give each particle the log-likelihood of meeting the goal, as if the sums were normal."""
    new = check % 2
    for particle in range(PARTICLES):
        state = swarm.trails[done, particle]
        moments, sums = outlook.moments[goal.ending, check, state], swarm.sums[new, particle]
        misfit, spread = 0.0, 1.0
        for j in range(sums.size):
            miss = goal.sums[j] - sums[j] - moments[0, j]
            widening = goal.strictness[j] * moments[1, j] + np.float32(1)
            misfit += goal.strictness[j] * miss * miss / widening
            spread *= widening
        too_high = max(swarm.peaks[new, particle] - goal.ceiling, 0) / goal.ceiling_tolerance
        too_long = (
            max(swarm.holds[new, particle, 1] / outlook.longest_hold - 1, 0) / _HOLD_TOLERANCE
        )
        misfit += too_high**2 + too_long**2 + math.log(spread)
        swarm.merits[new, particle] = outlook.log_chance[goal.ending, check, state] - misfit / 2


@subroutine
def _resample(rng: Stream, swarm: Swarm, check: int) -> None:
    """Choose the next parents, in proportion to how much each particle's likelihood has grown."""
    new, weights = check % 2, swarm.weights
    most = -math.inf
    for particle in range(PARTICLES):
        before = swarm.merits[1 - new, swarm.parents[check, particle]]
        weights[particle] = swarm.merits[new, particle] - before
        most = max(most, weights[particle])
    total = 0.0
    for particle in range(PARTICLES):
        total += math.exp(weights[particle] - most)
        weights[particle] = total
    offset, parent = uniform(rng), 0
    for particle in range(PARTICLES):
        while parent < PARTICLES - 1 and weights[parent] < (particle + offset) * total / PARTICLES:
            parent += 1
        swarm.parents[check - 1, particle] = parent
