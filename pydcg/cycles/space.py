"""A TPM in the sampler's terms: its chain, features of its states, and the variables."""

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg.cycles.bands import Limits
from pydcg.cycles.ramps import Ramp
from pydcg.cycles.trace import speed_trace
from pydcg.measures import sums
from pydcg.measures.cloud import Cloud
from pydcg.measures.energy import spare_force, tractive_force, wheel_forces
from pydcg.measures.outline import effort_rates
from pydcg.measures.states import KMH
from pydcg.measures.variables import ENERGY, NAMES
from pydcg.model.tpm import TPM
from pydcg.sampling.chain import unique_rows
from pydcg.sampling.random import stream
from pydcg.sampling.task import (
    Combination,
    Deviation,
    Ending,
    Feature,
    Quantile,
    Ratio,
    Statistic,
    Sum,
    Target,
    Task,
    ban,
    value_of,
)
from pydcg.sampling.walk import long_walk, walker_of
from pydcg.trips.vehicle import Vehicle

# The steps of the walk that measures each state's efforts. More know rare states better, and delay
# the first fleet cycle.
_CALIBRATION = 300_000
_MANY = 1e9  # With this many visits, a deviation's degrees of freedom do not matter.
_POWER_STEP = 1.0  # The resolution of specific power inside a combination [W/kg].


class StateSpace:
    """What samplers walk on.

    Attributes:
        chain: The TPM's walkable chain, with states of their own for arriving at rest.
        velocity, acceleration: Of each of its states [km/h], [m/s²].
        resting, arriving: Whether a state's velocity is zero, and has just become so.
        kilometres: The distance that each state covers.
    """

    def __init__(self, tpm: TPM) -> None:
        self.grid, self.idle, self._tpm = tpm.grid, tpm.idle, tpm
        self.chain = tpm.walkable.with_entries_into(tpm.walkable.states[:, 0] == 0)
        self.velocity, self.acceleration = (self.chain.states * tpm.grid[1:]).T.copy()
        self.resting = self.velocity == 0
        self.arriving = np.arange(self.resting.size) >= len(tpm.walkable.states)
        self._sums = sums.sums_by_state(self.chain.states, tpm.grid, sums.road_load(tpm.vehicle)).T
        self._sums[sums.STOPS] = self.arriving
        self._sums = np.ascontiguousarray(self._sums)
        self.kilometres = Feature("kilometres", self.velocity * tpm.ts / 3600)

    @cached_property
    def shares(self) -> Floats:
        """The trips' share of time in each state."""
        plain = self._tpm.walkable
        flow = self._tpm.occupancy[plain.source] * plain.probability
        return np.bincount(self.chain.target[: flow.size], flow, self.resting.size).astype(float)

    @cached_property
    def efforts(self) -> Floats:
        """`EFFORTS` × states: what a second of a speed trace adds in each, along a long walk.

        That depends on where in its cell a trace lies, most of all where accelerations are small.
        """
        path = np.full(_CALIBRATION, self.idle, np.int32)
        long_walk(walker_of(self.chain), stream(), path)
        speed = speed_trace(self.velocity[path], self.acceleration[path], self.grid)
        seen = effort_rates(*Cloud.of([(speed, self.grid.ts)])[:2])
        plain, size = self._plain[path], len(self._tpm.walkable.states)
        centres = effort_rates(self.velocity[:size], self.acceleration[:size])
        totals = np.array([np.bincount(plain, rates, size) for rates in seen]) + centres
        totals[:, self.idle] = 0  # An outline's efforts leave the waits out.
        return np.asarray(totals / (np.bincount(plain, None, size) + 1))[:, self._plain]

    @cached_property
    def launch(self) -> Ramp:
        """How the trips gain speed."""
        return Ramp.of(self.velocity, self.acceleration, self.shares)

    @cached_property
    def stop(self) -> Ramp:
        """How the trips lose speed."""
        return Ramp.of(self.velocity, -self.acceleration, self.shares)

    @cached_property
    def _plain(self) -> Ints:
        """Each state's number in the TPM's walkable chain, which has no states for arriving."""
        return unique_rows(self.chain.states)[1]

    def with_arrivals(self, path: Ints) -> Ints:
        """A path as this chain walks it: through the states for arriving, up to the last one."""
        arrival_of = np.zeros(self._plain.size, np.int32)
        arrival_of[self._plain[self.arriving]] = np.flatnonzero(self.arriving)
        path = self._plain[path].astype(np.int32)
        arrivals = np.flatnonzero(self.resting[path[1:]] > self.resting[path[:-1]]) + 1
        path[arrivals] = arrival_of[path[arrivals]]
        return path[: arrivals.max(initial=0) + 1]

    def feature(self, column: int) -> Feature:
        """One of the sums' columns."""
        return Feature(f"sum {column}", self._sums[column])

    def variable(self, name: str) -> Statistic:
        """A variable of the glossary. Its MTF is for the TPM's own vehicle."""
        if name in sums.QUANTILES:
            column, share = sums.QUANTILES[name]
            steps = {sums.VELOCITY: self.grid.vel_res, sums.ACCELERATION: self.grid.acc_res}
            return Quantile(self.feature(column), share, steps.get(column, _POWER_STEP))
        part, whole, squares, factor, power = sums.FORMULAS[name]
        scale = factor * self.grid.ts**power
        if squares != sums.NONE:
            return Deviation(self.feature(part))
        if whole == sums.NONE:
            return Sum(self.feature(part), scale)
        return Ratio(
            self.feature(part), None if whole == sums.STATES else self.feature(whole), scale
        )

    def usual(self, name: str, steps: float = _MANY) -> float:
        """A variable of all the trips as one drive, shortened to so many steps."""
        statistic = self.variable(name)
        return value_of(statistic, (steps if isinstance(statistic, Sum) else _MANY) * self.shares)

    def _mixture(self, weights: Floats) -> Statistic:
        """A weighted sum of the 28 variables."""
        used = np.flatnonzero(weights)
        return Combination(tuple(weights[used]), tuple(self.variable(NAMES[k]) for k in used))

    def targets(
        self,
        limits: Limits,
        measured: Vehicle,
        passed: Vehicle | None = None,
        mixtures: Mapping[str, Floats] | None = None,
    ) -> list[Target]:
        """A target for each band that states can show, on a level road.

        MTF is that of the `measured` trips' vehicle. Energy is that of any `passed` one instead.
        """
        statistics = {name: self.variable(name) for name in limits if name in NAMES}
        statistics |= {name: self._mixture(weights) for name, weights in (mixtures or {}).items()}
        if "MTF" in limits:
            statistics["MTF"] = Ratio(self._work(measured), self.kilometres)
        if ENERGY in limits:
            statistics[ENERGY] = Sum(self._work(passed or measured))
        return [
            Target(name, statistics[name], *limits[name]) for name in limits if name in statistics
        ]

    def _work(self, vehicle: Vehicle) -> Feature:
        """At the wheels, in each state [kWh]."""
        force = tractive_force(vehicle, self.velocity, self.acceleration)
        return Feature(f"work of {vehicle}", force * self.kilometres.values / 3600)

    def resolution(self, name: str, value: float) -> float:
        """How far the nearest value of a variable that a cycle can have may lie from this one."""
        statistic = self.variable(name)
        if isinstance(statistic, Quantile):
            values = np.unique(statistic.feature.values).astype(np.float64)
            nearest = values[np.abs(values - value).argsort()]
            return float(abs(next(v for v in nearest if self._can_have(statistic, v)) - value))
        if isinstance(statistic, Sum) and name != "drivingDistance":
            return statistic.scale / 2  # It counts states or stops.
        return 0.0

    def _can_have(self, quantile: Quantile, value: float) -> bool:
        """Whether a cycle can have this extreme. A rare state may lead only further out."""
        if 0 < quantile.share < 1:
            return True
        values = quantile.feature.values
        within = values <= value if quantile.share else values >= value
        return bool((values[self.chain.on_round_trips(self.idle, within)] == value).any())

    def limits_of(self, vehicle: Vehicle | None) -> Iterator[Target]:
        """The ban on states in whose cell lies driving that the vehicle cannot do."""
        if vehicle is not None and vehicle.has_limits:
            velocity = self.velocity + self.grid.vel_res
            harder = (
                self.acceleration + np.where(self.acceleration < 0, -0.5, 0.5) * self.grid.acc_res
            )
            force = wheel_forces(vehicle, velocity, harder).total
            is_too_fast = self.fastest_sample() + self.grid.vel_res > (vehicle.max_speed or np.inf)
            is_too_hard = spare_force(vehicle, velocity, force) < 0
            yield ban("the vehicle's limits", is_too_fast | is_too_hard)

    def fastest_sample(self) -> Floats:
        """The higher of each state's two speed samples [km/h]."""
        return np.asarray(self.velocity + np.abs(self.acceleration) * KMH * self.grid.ts / 2)

    def first_stop(self, target: float, progress: Feature | None = None) -> Ending:
        """The thesis's ending: walk until the target is reached and the velocity is zero."""
        return Ending(self.arriving, target, progress, self.resting & ~self.arriving)

    def task(
        self, ending: Ending, targets: list[Target], steps: float, may_wait: bool = False
    ) -> Task:
        """The task of a cycle that starts at rest."""
        grain = 1 / self.grid.ts
        return Task(self.chain, self.idle, ending, tuple(targets), round(steps), grain, may_wait)


@lru_cache(maxsize=4)
def space_of(tpm: TPM) -> StateSpace:
    """The TPM's, which requests on it share."""
    return StateSpace(tpm)
