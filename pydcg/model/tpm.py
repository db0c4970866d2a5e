"""The fitted model: a Markov chain, and the statistics that cycles must agree with."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg._core.markup import html_table
from pydcg.cleaning.account import Account
from pydcg.measures.categories import CATEGORIES, Category
from pydcg.measures.cloud import Cloud
from pydcg.measures.states import Grid
from pydcg.measures.variables import INDEX, THESIS_NAMES, in_order
from pydcg.model.pooled_driving import PooledDriving
from pydcg.model.selection.methods import METHODS, Selection
from pydcg.model.tally import Tally
from pydcg.model.terrain import Terrain
from pydcg.model.trip_table import TripTable
from pydcg.sampling.chain import Chain
from pydcg.trips.vehicle import Vehicle

IDLE = (0, 0)
MAX_CELLS = 2_000_000  # The most cells in the matrix of velocity by acceleration.
ENOUGH_TRIPS = 100  # With fewer trips than this, the selection of variables is uncertain.

# A typical cycle is held to one variable of each group. Where a selection lacks one, it gets the
# group's first.
_PACE = ("meanVelocity", "meanPosVelocity", "maxVelocity", "maxVelocity95")
_LENGTH = ("drivingTime", "drivingDistance", "posAccelerationTime", "negAccelerationTime")


@dataclass(frozen=True, eq=False, repr=False)
class TPM:
    """A transition probability matrix, with the trips' statistics.

    Attributes:
        name: What cycles record as their origin.
        grid: Sample time and resolutions.
        chain: Every transition between (velocity, acceleration) states, in grid steps.
        trips: The table of the trips' values, vehicles and outlines. Whole trips come first.
        selections: Each method's variables and diagnostics.
        counted: Whether the chain's weights are counts. Another program's TPM has none.
        category: The limits that the trips lie within.
        extremes: The trips' most extreme stops, jerk and launches, where known.
        terrain: Their road grade, where they had one.
        by_limit: Their transitions under each logged speed limit [km/h].
        unrecognised: What its file held besides, kept for the next save.
        accounts: How each source was read, on a TPM that comes straight from `fit`.
        pooled: All trips' speeds and stops together; None where only their states are known.
        intervals: The limits in its file's `variableIntervals` that are not the trips' own.
    """

    name: str
    grid: Grid
    chain: Chain
    trips: TripTable
    selections: dict[str, Selection] = field(default_factory=dict)
    counted: bool = True
    category: Category = CATEGORIES["all"]
    extremes: Floats | None = None
    terrain: Terrain | None = None
    by_limit: dict[int, Tally] = field(default_factory=dict)
    unrecognised: dict[str, dict[str, Any]] = field(default_factory=dict)
    accounts: tuple[Account, ...] = ()
    pooled: PooledDriving | None = None
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)

    @property
    def ts(self) -> float:
        """Sample time [s]."""
        return self.grid.ts

    @property
    def vel_res(self) -> float:
        """Velocity resolution [km/h]."""
        return self.grid.vel_res

    @property
    def acc_res(self) -> float:
        """Acceleration resolution [m/s²]."""
        return self.grid.acc_res

    @property
    def vehicle(self) -> Vehicle:
        """That of the median trip, by which a typical cycle's MTF is measured."""
        return self.trips.median_vehicle

    @property
    def trip_count(self) -> int:
        """The number of trips behind the TPM's bands."""
        return self.trips.count_in_bands

    @property
    def driving(self) -> Floats:
        """All trips × 28: the 27 characteristics, then MTF (NaN where unknown)."""
        return self.trips.values

    @property
    def statistics(self) -> Floats:
        """The first rows of `driving`, which give the bands, the selection and the duration."""
        return self.driving[: self.trip_count]

    @property
    def fragments(self) -> Floats:
        """The other rows of `driving`: trips that were cut off in motion."""
        return self.driving[self.trip_count :]

    @property
    def duration(self) -> float:
        """The trips' median duration, which cycles aim for [s]."""
        return float(np.median(self.of_trips("drivingTime")))

    def of_trips(self, variable: str) -> Floats:
        """One variable's value for each trip."""
        return self.statistics[:, INDEX[arguments.choice(variable, "variable", INDEX)]]

    def representative(self, method: str = "cluster") -> list[str]:
        """The names of the variables that a method validates on."""
        method = arguments.choice(method, "method", METHODS)
        chosen = self.selection(method).variables
        if method == "cluster" and self.trip_count < ENOUGH_TRIPS:
            # Few trips correlate by chance, so one variable may stand for nearly all the others.
            lacking = [group[0] for group in (_PACE, _LENGTH) if not set(group) & set(chosen)]
            chosen = in_order([*chosen, *lacking])
        return list(chosen)

    def selection(self, method: str = "cluster") -> Selection:
        """A method's variables and diagnostics."""
        method = arguments.choice(method, "method", METHODS)
        if method == "all":
            return Selection(THESIS_NAMES)
        if method in self.selections:
            return self.selections[method]
        if self.selections:
            raise InputError(
                f"The method {method} needs each trip's MTF, which the TPM {self.name!r} lacks; "
                "use the method cluster, or name the variables.",
                options=["method"],
            )
        raise InputError(
            f"The TPM {self.name!r} has no two trips that differ, so it has no bands to validate "
            "on; fit it on more trips, or pass variables=none for cycles without validation.",
            options=["variables"],
        )

    def edited_bands(self, validated: Collection[str]) -> dict[str, tuple[float, float]]:
        """The edited `intervals` that a cycle must meet.

        A few edits each add a band. A table that was replaced as a whole only gives the limits of
        the variables that are validated anyway.
        """
        is_replaced = len(self.intervals) > len(THESIS_NAMES) / 2
        return {k: v for k, v in self.intervals.items() if k in validated or not is_replaced}

    @cached_property
    def walkable(self) -> Chain:
        """The chain without dead ends and without states that a cycle cannot reach."""
        home = self.chain.number_of(IDLE)
        chain = self.chain if home is None else self.chain.within(self.chain.on_round_trips(home))
        if home is None or not chain.states[:, 0].any():
            advice = "a cycle needs both, so fit it on logs that also hold launches and stops"
            if not self.counted and np.allclose(self.chain.weight.round(3), self.chain.weight):
                advice = "rounding its probabilities has cut them, so save it with all their digits"
            raise InputError(
                f"In the TPM {self.name!r} no transitions lead from rest to motion and back; "
                f"{advice}."
            )
        return chain

    @cached_property
    def idle(self) -> int:
        """The number of the idle state in `walkable`."""
        return self.walkable.number_of(IDLE) or 0

    @cached_property
    def occupancy(self) -> Floats:
        """The trips' share of time in each state of `walkable`; without counts, a long walk's."""
        chain = self.walkable
        shares = chain.outflow / chain.outflow.sum()
        for _ in range(0 if self.counted else 5000):
            flow = shares[chain.source] * chain.probability
            shares = (shares + np.bincount(chain.target, flow, shares.size)) / 2
        return np.asarray(shares)

    @cached_property
    def cloud(self) -> Cloud:
        """Where the trips spent their time: on their speed, or without `pooled` on their states."""
        if self.pooled is not None:
            return self.pooled.cloud
        velocity, acceleration = (self.walkable.states * self.grid[1:]).T.copy()
        return Cloud(velocity, acceleration, self.occupancy * self.of_trips("drivingTime").sum())

    @property
    def safd_name(self) -> str:
        """What the SAFD difference from this TPM is called, as states give another figure."""
        return "SAFD difference" if self.pooled else "State SAFD difference"

    def summary(self) -> dict[str, str]:
        """The facts that describe the TPM, as text."""
        hours = self.of_trips("drivingTime").sum() / 3600
        km = self.of_trips("drivingDistance").sum()
        extras = ["grade"] * (self.terrain is not None)
        if len(self.fragments):
            cut_km = self.fragments[:, INDEX["drivingDistance"]].sum()
            extras.append(f"{len(self.fragments):,} open-ended trips ({cut_km:,.0f} km)")
        if self.by_limit:
            extras.append(f"speed limits {', '.join(map(str, self.by_limit))} km/h")
        if self.trips.has_days:
            vehicles = len(self.trips.timetable.vehicles)
            extras.append(
                f"the days of {vehicles:,} vehicle{'s' * (vehicles > 1)}, with their times"
            )
        return {
            "Trips": f"{self.trip_count:,} ({km:,.0f} km, {hours:,.1f} h)",
            "Category": str(self.category),
            "Median duration": f"{self.duration:g} s",
            "Grid": f"{self.ts:g} s, {self.vel_res:g} km/h, {self.acc_res:g} m/s²",
            "Chain": f"{len(self.chain.states):,} states, {len(self.chain.source):,} transitions",
        } | ({"Also": "; ".join(extras)} if extras else {})

    def _repr_html_(self) -> str:
        chosen = [(method, ", ".join(s.variables)) for method, s in self.selections.items()]
        return html_table(["TPM", self.name], [*self.summary().items(), *chosen])

    def __repr__(self) -> str:
        return (
            f"TPM({self.name!r}, {self.trip_count} trips, {len(self.chain.states)} states, "
            f"{len(self.chain.source)} transitions)"
        )
