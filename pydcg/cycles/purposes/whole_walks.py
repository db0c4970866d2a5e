"""Meeting bands on a whole walk, by changing it a little at a time.

That makes a cycle for a trip of which only the totals are known. It also brings a walk that has
followed an outline into bands that no outline holds, such as one on the hardest braking.
"""

import math

import numpy as np

from pydcg._core.arrays import Ints
from pydcg.cycles.attempt import Miss
from pydcg.cycles.bands import Limits
from pydcg.cycles.length import Length, checked_steps
from pydcg.cycles.space import StateSpace
from pydcg.measures.outline import EFFORTS, METRES, Outline, duration_of
from pydcg.sampling.annealing import Annealing
from pydcg.sampling.task import Ending, Feature, Ratio, Target, value_of
from pydcg.trips.vehicle import Vehicle

_WORK = 400  # steps of search for each step of the walk, in a first attempt
_LEAST_STEPS = 400  # that work is counted for: short walks are cheap, and the hardest to fit
_PRESSURES = (2.0, 8.0, 50.0)  # on a miss by a band's width; less explores more, and ends further
_STRICTNESS = 4.0  # the weight of what must be met, against what is only aimed at
_NARROWEST = 0.04  # of its value. A narrower band is weighted as this, or it would freeze a search.
_LEEWAY = 0.15  # of the length. A search may let a walk fall that short for a while.
_WALKING_ON = 0.5  # the chance of passing a stop near the end; less pulls a walk short
_EFFORT_TOLERANCE = 0.06  # of the mean of each of a trip's efforts


def from_totals(
    space: StateSpace, totals: Outline, aimed: Limits, required: list[Target], effort: float
) -> Annealing:
    """A search from free walks for the `required` targets, near a trip's totals and its bands."""
    seconds, shares = duration_of(totals), (1 - _EFFORT_TOLERANCE, 1 + _EFFORT_TOLERANCE)
    aims = [Target(name, space.variable(name), *limits) for name, limits in aimed.items()]
    for number, (name, total) in enumerate(zip(EFFORTS, totals["efforts"][0], strict=True)):
        if total > 0 and number != METRES:
            mean = Ratio(Feature(name, space.efforts[number]))
            aims.append(Target(name, mean, *(float(total) / seconds * share for share in shares)))
    return _search(space, required, aims, checked_steps(seconds / space.grid.ts), effort)


def mended(space: StateSpace, path: Ints, required: list[Target], effort: float) -> Annealing:
    """A search from a path, which stops as soon as it meets the `required` targets."""
    return _search(space, required, [], path.size, effort, space.with_arrivals(path))


def targets_after(
    miss: Miss | None, space: StateSpace, limits: Limits, length: Length | None, vehicle: Vehicle
) -> list[Target]:
    """The targets on a walk's states that bring its finished cycle into the limits.

    A cycle differs from its walk, by its speed trace, its hills or a slower vehicle. The limits
    are moved by what that difference was in the last miss.
    """
    targets = space.targets(limits, vehicle) + ([] if length is None else [length.target(space)])
    if miss is None or miss.path is None:
        return targets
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
