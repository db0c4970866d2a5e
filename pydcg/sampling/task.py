"""What a sampler is asked for: a chain, an ending, and named targets on features of its states."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints
from pydcg.sampling.chain import Chain
from pydcg.sampling.random import Stream

# The caller's look at a candidate is counted as this many steps of work for each of its states.
CANDIDATE_COST = 20


class Feature(NamedTuple):
    """A value for each state. Within a task, one name stands for one feature."""

    name: str
    values: Floats | Ints | Flags


class Sum(NamedTuple):
    """The sum of a feature over a path, or without one the number of states; times `scale`."""

    feature: Feature | None = None
    scale: float = 1.0


class Ratio(NamedTuple):
    """The sum of `part` over that of `whole`, or without that its mean; times `scale`."""

    part: Feature
    whole: Feature | None = None
    scale: float = 1.0


class Deviation(NamedTuple):
    """The standard deviation of a feature."""

    feature: Feature


class Quantile(NamedTuple):
    """Hazen's quantile of a feature. The shares 0 and 1 give its lowest and its highest value.

    Inside a `Combination` it is resolved to `step`.
    """

    feature: Feature
    share: float
    step: float = 1.0


class Mismatch(NamedTuple):
    """Σ(count − expected)² over the bins that the states fall into, given as a number for each."""

    bins: Feature
    expected: Floats


class Combination(NamedTuple):
    """A weighted sum of statistics."""

    weights: tuple[float, ...]
    parts: tuple["Statistic", ...]


Statistic: TypeAlias = Sum | Ratio | Deviation | Quantile | Mismatch | Combination


def value_of(statistic: Statistic, visits: Floats) -> float:
    """A sum, ratio, deviation or quantile, where each state has so many visits."""

    def total(feature: Feature | None) -> float:
        return float(visits.sum() if feature is None else (visits * feature.values).sum())

    match statistic:
        case Sum(feature, scale):
            return scale * total(feature)
        case Ratio(part, whole, scale):
            return scale * total(part) / max(total(whole), 1e-300)
        case Deviation(feature):
            offsets = feature.values - total(feature) / total(None)
            return math.sqrt(total(Feature("", np.square(offsets))) / (total(None) - 1))
        case Quantile(feature, share):
            return float(np.quantile(feature.values, share, weights=visits, method="inverted_cdf"))
    raise TypeError(statistic)


class Target(NamedTuple):
    """A band on a statistic. Several targets may share a name, under which a miss is reported.

    `spread` is the unit in which a search measures the distance to the band. By default it is the
    statistic's standard deviation over free walks.
    """

    name: str
    statistic: Statistic
    low: float = -math.inf
    high: float = math.inf
    spread: float = math.nan


def ban(name: str, states: Flags) -> Target:
    """The target that a path visits none of these states."""
    return Target(name, Quantile(Feature(name, states), 1.0), high=0.0)


class Ending(NamedTuple):
    """The rule by which every path ends, whichever move or sampler makes it.

    Once the summed `progress` (without one, the number of states) has reached `target`, a walk
    ends in the next `final` state. If it is then in a `waiting` state, it is cut back to its last
    final one instead.

    With `patience`, it walks on past a final state with that probability. A search can then
    change a path's length freely where final states lie close together. It excludes `waiting`.
    """

    final: Flags
    target: float
    progress: Feature | None = None
    waiting: Flags | None = None
    patience: float = 0.0


@dataclass(frozen=True, eq=False)
class Task:
    """Find walks on a chain that meet all targets.

    Attributes:
        start: The first state. The first step leaves it, unless the path `may_wait` there.
        steps: About how long a path is.
        grain: The steps in which the chain changes noticeably. Moves are sized in this unit.
    """

    chain: Chain
    start: int
    ending: Ending
    targets: tuple[Target, ...]
    steps: int
    grain: float = 1.0
    may_wait: bool = False

    @property
    def names(self) -> list[str]:
        """Each target's name, once."""
        return list(dict.fromkeys(target.name for target in self.targets))

    def without(self, names: Collection[str]) -> "Task":
        """The task without the targets of these names."""
        return replace(self, targets=tuple(t for t in self.targets if t.name not in names))


class Sampler(Protocol):
    """Made from a task. Threads may share one."""

    def candidates(self, rng: Stream) -> Iterator[Ints | None]:
        """Paths that meet the targets, as state numbers, until the caller has one that it likes.

        None comes in between, at least every tenth of a second, so that the caller can stop.
        When the work is used up it raises `NoPathError`, or ends if it cannot tell why.
        """


def paths_of(sampler: Sampler, rng: Stream, pause: Callable[[], object]) -> Iterator[Ints]:
    """A sampler's candidates. `pause` is called between its rounds, and may raise to stop it."""
    for path in sampler.candidates(rng):
        pause()
        if path is not None:
            yield path


class NoPathError(Exception):
    """No path was found because of the targets `names`.

    `shares` holds the share of the `tries` that met each one, where the sampler counted them.
    Without any try, the targets ban every way to the ending.
    """

    def __init__(self, names: Collection[str], tries: int, shares: Collection[float] = ()) -> None:
        super().__init__(", ".join(names))
        self.names, self.tries, self.shares = tuple(names), tries, tuple(shares)
