"""Meeting bands on a whole walk, by changing it a little at a time.

That makes a cycle for a trip of which only the totals are known. It also brings a walk that has
followed an outline into bands that no outline holds, such as one on the hardest braking.
"""

import math

import numpy as np

from pydcg._core.arrays import Ints
from pydcg.cycles.attempt import Miss
from pydcg.cycles.length import checked_steps
from pydcg.cycles.space import StateSpace
from pydcg.measures.outline import EFFORTS, METRES, Outline, duration_of
from pydcg.sampling.searching.annealing import Annealing
from pydcg.sampling.task import Ending, Feature, Ratio, Target, value_of

_WORK = 400  # The steps of search for each step of the walk, in a first attempt.
# A walk gets the work of at least this many steps. Short walks are cheap, and the hardest to fit.
_LEAST_STEPS = 400
# The rising pressure on a miss by one band's width. Less explores more, and ends further off.
_PRESSURES = (2.0, 8.0, 50.0)
_STRICTNESS = 4.0  # What must be met weighs this many times as much as what is only aimed at.
# A band counts as at least this share of its value wide. A narrower one would freeze the search.
_NARROWEST = 0.04
_LEEWAY = 0.15  # During the search, a walk may be too short by this share.
# The chance of walking on past a stop near the end. With less, walks come out short.
_WALKING_ON = 0.5
_EFFORT_TOLERANCE = 0.06  # The search aims within this share of each of a trip's efforts.


def from_totals(
    space: StateSpace, totals: Outline, aims: list[Target], required: list[Target], effort: float
) -> Annealing:
    """A search from free walks for the `required` targets, near a trip's totals and the `aims`."""
    seconds, shares = duration_of(totals), (1 - _EFFORT_TOLERANCE, 1 + _EFFORT_TOLERANCE)
    aims = list(aims)
    for number, (name, total) in enumerate(zip(EFFORTS, totals["efforts"][0], strict=True)):
        if total > 0 and number != METRES:
            mean = Ratio(Feature(name, space.efforts[number]))
            aims.append(Target(name, mean, *(float(total) / seconds * share for share in shares)))
    return _search(space, required, aims, checked_steps(seconds / space.grid.ts), effort)


def mended(space: StateSpace, path: Ints, required: list[Target], effort: float) -> Annealing:
    """A search from a path, which stops as soon as it meets the `required` targets."""
    return _search(space, required, [], path.size, effort, space.with_arrivals(path))


def moved_by(miss: Miss, targets: list[Target], space: StateSpace) -> list[Target]:
    """The targets on a walk's states that bring its finished cycle into the given ones.

    A cycle differs from its walk, by its speed trace, its hills or a slower vehicle. Each target
    that was missed is moved by that difference.
    """
    if miss.path is None:
        return targets
    targets = list(targets)
    visits = 1.0 * np.bincount(space.with_arrivals(miss.path), None, space.velocity.size)
    for k, target in enumerate(targets):
        if target.name in miss.names and target.name in miss.reached:
            scale = 1 / space.grid.ts if target.name == "duration" else 1.0
            shift = value_of(target.statistic, visits) - scale * miss.reached[target.name]
            targets[k] = target._replace(low=target.low + shift, high=target.high + shift)
    return targets


def _search(
    space: StateSpace,
    required: list[Target],
    aims: list[Target],
    steps: int,
    effort: float,
    start: Ints | None = None,
) -> Annealing:
    targets = [
        *(_with_spread(target, 1 / _STRICTNESS) for target in required),
        *(_with_spread(target, 1) for target in aims),
    ]
    ending = Ending(space.arriving, steps * (1 - _LEEWAY), patience=_WALKING_ON)
    task = space.task(ending, targets, steps, may_wait=True)
    return Annealing(task, _PRESSURES, effort * _WORK * max(steps, _LEAST_STEPS), start=start)


def _with_spread(target: Target, share: float) -> Target:
    """A share of a band's width is the unit of distance, which spares walks to measure one."""
    width = max(target.high - target.low, _NARROWEST * abs(target.low))
    return target._replace(spread=share * width) if 0 < width < math.inf else target
