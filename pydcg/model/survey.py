"""What a TPM needs to know of its trips. Surveys add up, so trips need not stay in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints
from pydcg._core.errors import FewTripsWarning, InputError, warn
from pydcg.measures.categories import CATEGORIES, Category
from pydcg.measures.characteristics import measure
from pydcg.measures.extremes import EXTREMES, extremes
from pydcg.measures.states import Grid, to_states
from pydcg.measures.sums import road_load
from pydcg.measures.variables import INDEX
from pydcg.model.pooled_driving import PooledDriving
from pydcg.model.selection.methods import Selection, select
from pydcg.model.tally import Tally, move_keys
from pydcg.model.terrain import Terrain
from pydcg.model.tpm import ENOUGH_TRIPS, IDLE, MAX_CELLS, TPM
from pydcg.model.trip_table import TripTable
from pydcg.trips.resampling import resample
from pydcg.trips.trip import BRIDGED, MAX_SPEED, Trip

KEEP = ("totals", "outlines", "days")  # Each keeps more of a trip than the one before it.


@dataclass(frozen=True, eq=False)
class Survey:
    """Transition counts, the table of trips, and the TPM's other sums."""

    grid: Grid
    transitions: Tally
    trips: TripTable
    extremes: Floats
    terrain: Terrain | None
    by_limit: dict[int, Tally]
    pooled: PooledDriving | None

    @classmethod
    def of(cls, trips: Sequence[Trip], grid: Grid, category: Category) -> "Survey":
        """Count and measure the trips that belong to the category."""
        kept, keys, tables = [], [], []
        most: list[Floats] = [np.zeros(len(EXTREMES))]
        by_limit: dict[int, list[Ints]] = {}
        for trip in (resample(trip, grid.ts) for trip in trips):
            states = to_states(trip.speed, grid)
            values = measure(states, grid, road_load(trip.vehicle))
            if category.holds(values):
                kept.append(trip)
                measured = _measured(trip)
                keys.append(move_keys(states)[measured])
                tables.append(TripTable.of_trip(trip, states, values))
                most.append(extremes(states, grid))
                if "speed_limit" in trip.signals:
                    limits = trip.signals["speed_limit"][1:-1][measured].round()
                    for limit in np.unique(limits[(limits > 0) & (limits < MAX_SPEED)]):
                        by_limit.setdefault(int(limit), []).append(keys[-1][limits == limit])
        table = TripTable.total(tables)
        return cls(
            grid,
            Tally.of(keys),
            table,
            np.array(most).max(axis=0),
            Terrain.of(kept),
            {limit: Tally.of(parts) for limit, parts in by_limit.items()},
            PooledDriving.of(kept, _hardest(table.values) + grid.acc_res),
        )

    @classmethod
    def behind(cls, tpm: TPM, first_owner: int) -> "Survey":
        """The survey that gave a TPM, with its vehicles numbered from `first_owner`."""
        if not tpm.counted or tpm.extremes is None:
            raise InputError(
                f"The TPM {tpm.name!r} has probabilities but no counts, so it cannot be merged; "
                "fit it again from its trips."
            )
        if tpm.intervals or _chosen_variables(tpm.selections) != _chosen_variables(
            select(tpm.statistics)
        ):
            raise InputError(
                f"The bands or the variables of the TPM {tpm.name!r} were edited, and merging "
                "computes them anew; merge the TPMs as they were fitted, and edit the result."
            )
        trips, counts = tpm.trips.with_numbered_owners(first_owner), Tally.of_chain(tpm.chain)
        return cls(tpm.grid, counts, trips, tpm.extremes, tpm.terrain, tpm.by_limit, tpm.pooled)

    @classmethod
    def total(cls, parts: Sequence["Survey"]) -> "Survey":
        """Surveys on one grid, added up."""
        return cls(
            parts[0].grid,
            Tally.total([part.transitions for part in parts]),
            TripTable.total([part.trips for part in parts]),
            np.max([part.extremes for part in parts], axis=0),
            Terrain.total([part.terrain for part in parts]),
            {
                limit: Tally.total([p.by_limit[limit] for p in parts if limit in p.by_limit])
                for limit in sorted({limit for part in parts for limit in part.by_limit})
            },
            PooledDriving.total([part.pooled for part in parts]),
        )

    def tpm(
        self, name: str, category: Category, selecting: bool = True, keep: str = "outlines"
    ) -> TPM:
        """The TPM, with the variables of all four methods selected if they are needed.

        `keep` is one of `KEEP`, and says how much of each trip the TPM holds.
        """
        # This also refuses states that would not fit into a key.
        _check_cells(self.trips.values, self.grid)
        if self.transitions.keys.size == 0:
            raise InputError("The trips hold no three measured speeds in a row; give longer ones.")
        whole_first = self.trips.rows["is_fragment"].argsort(kind="stable")
        trips = self.trips.with_undated_days() if keep == "days" else self.trips.without_days()
        trips = trips.without_outlines() if keep == "totals" else trips
        tpm = TPM(
            name,
            self.grid,
            self.transitions.chain(),
            trips.with_numbered_owners().chosen(whole_first),
            category=category,
            extremes=self.extremes,
            terrain=self.terrain,
            by_limit={limit: tally for limit, tally in self.by_limit.items() if tally.keys.size},
            pooled=self.pooled,
        )
        if not selecting:
            return tpm
        if tpm.trip_count < ENOUGH_TRIPS:
            warn(
                f"With {tpm.trip_count} trips the selection of variables is uncertain; "
                f"it takes about {ENOUGH_TRIPS}.",
                FewTripsWarning,
            )
        return replace(tpm, selections=select(tpm.statistics))


def belongs(trip: Trip, grid: Grid, category: Category) -> bool:
    """Whether a survey of this category would count the trip."""
    states = to_states(resample(trip, grid.ts).speed, grid)
    return category.holds(measure(states, grid, road_load(trip.vehicle)))


def _measured(trip: Trip) -> Flags | slice:
    """The transitions whose three speed samples were all measured."""
    if BRIDGED not in trip.signals:
        return slice(None)
    bridged = trip.bridged
    return ~(bridged[:-2] | bridged[1:-1] | bridged[2:])


def _chosen_variables(selections: dict[str, Selection]) -> tuple[str, ...]:
    """Those of the default method."""
    return selections["cluster"].variables if "cluster" in selections else ()


def warn_of_stranded_driving(tpm: TPM) -> None:
    """Say so where cycles can reach only part of the driving."""
    chain = tpm.chain
    if (home := chain.number_of(IDLE)) is None:
        return
    kept = chain.on_round_trips(home)
    distance = chain.weight * chain.states[chain.source, 0]
    reached = distance[kept[chain.source] & kept[chain.target]].sum()
    if 0 < reached < 0.95 * distance.sum():
        warn(
            f"No measured way leads from rest to {1 - reached / distance.sum():.0%} of the driving "
            "and back, so cycles leave that out; add logs that hold its launches and stops."
        )


def merged(tpms: Sequence[TPM], name: str) -> TPM:
    """The TPM of all the TPMs' trips together."""
    if not tpms or len({tpm.grid for tpm in tpms}) > 1:
        raise InputError("Give one or more TPMs that share ts, vel_res and acc_res.")
    categories = {tpm.category for tpm in tpms}
    category = categories.pop() if len(categories) == 1 else CATEGORIES["all"]
    # A TPM keeps no labels, so the vehicles of two TPMs count as different ones.
    first_owners = accumulate((len(tpm.trips) for tpm in tpms), initial=1)
    survey = Survey.total(list(map(Survey.behind, tpms, first_owners)))
    if not survey.trips.has_days and any(tpm.trips.has_days for tpm in tpms):
        lacking = next(tpm.name for tpm in tpms if not tpm.trips.has_days)
        warn(f"The TPM {lacking!r} keeps no days, so the merged one keeps none either.")
    return survey.tpm(name, category, keep="days" if survey.trips.has_days else "outlines")


def _hardest(statistics: Floats) -> float:
    """The largest size of acceleration [m/s²]."""
    columns = [INDEX["maxAcceleration"], INDEX["minAcceleration"]]
    return float(np.abs(statistics[:, columns]).max(initial=0))


def _check_cells(statistics: Floats, grid: Grid) -> None:
    """Refuse a matrix that is too large for these trips."""
    rows = 2 * round(_hardest(statistics) / grid.acc_res) + 1
    cells = rows * (round(statistics[:, INDEX["maxVelocity"]].max() / grid.vel_res) + 1)
    if cells > MAX_CELLS or rows >= 2**16:
        raise InputError(
            f"The matrix would have {cells:,} cells, over the limit of {MAX_CELLS:,}; "
            "use a coarser vel_res or acc_res, or remove jumps from the speed.",
            options=["vel_res", "acc_res"],
        )
