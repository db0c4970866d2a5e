"""The traffic that a drive meets: the pace and the stops of measured stretches under each limit."""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg.cycles.roads.profiles import efforts_between, seconds_between, within_ramps
from pydcg.cycles.space import space_of
from pydcg.cycles.trace import speed_trace
from pydcg.measures.outline import EFFORTS, METRES, Outline, outline_of
from pydcg.measures.states import KMH
from pydcg.model.tally import Tally
from pydcg.model.tpm import TPM
from pydcg.sampling.chain import Chain
from pydcg.sampling.random import stream
from pydcg.sampling.walk import long_walk, walker_of
from pydcg.trips.road import Road
from pydcg.trips.trip import MAX_SPEED, Trip

# The least driving that stands for one limit [s]. Less would replay a few measured stretches.
ENOUGH_SECONDS = 300.0
# This share of the time under a logged limit lies under its cap. The rest are outliers.
_TOP_SHARE = 0.995
# The weight of all other driving beside a limit's own transitions. It leads out of dead ends.
_OTHER_DRIVING = 0.01
# The length of the free walk that stands in where a TPM has no outlines [s].
_WALK_SECONDS = 100_000
_MOST_STRETCHES = 20_000  # The most stretches that are looked at. More would only cost time.

# Where no limit was logged, the top speeds around a stretch tell on what kind of road it lay.
# Slow driving up to this long, with fast driving on both sides, is a jam on the fast road [m].
_LONGEST_JAM = 4000.0
_CELL = 100.0  # That is judged in steps of this length [m].
# Top speeds between these shares of a limit are taken to be from roads with that limit.
_ROAD_SPEEDS = (0.9, 1.3)
_LEAST_TOP = 0.75  # The trips must reach this share of a limit, or they hold no such road.
# At least this share of the driving stands for each limit, so that drives differ.
_LEAST_SHARE = 0.02
_MOTORWAY = 100.0  # From this limit on [km/h], all faster roads are of its kind too.

# The shares of a stretch at which its profile is computed. Speed changes most near its ends.
_PLACES = (1 - np.cos(np.linspace(0, np.pi, 25)[1:])) / 2
_SETTLING = 5  # The rounds in which the cruising speeds close in on the stretches' times.


class Flow(NamedTuple):
    """Measured stretches, laid end to end.

    Attributes:
        edges: Where each begins, and where the last one ends [m].
        clock: The time up to each edge, at cruising speed alone [s].
        unrest: `EFFORTS` × edges: what the driving has added up to there, beyond steady cruising.
        wait: At the end of each stretch [s].
    """

    edges: Floats
    clock: Floats
    unrest: Floats
    wait: Floats


class Traffic:
    """A TPM's stretches, by the kind of road that they were driven on."""

    def __init__(self, tpm: TPM) -> None:
        self._tpm, self._space = tpm, space_of(tpm)
        self._has_outlines = len(tpm.trips.outlines) > len(tpm.trips)

    def under(self, limit: float, place: float, top_speed: float) -> Flow:
        """The flow under a limit that begins at a place [m], for a vehicle's top speed [km/h]."""
        if limit == np.inf:
            return self.flow(self.stretches)
        if (logged := _logged(self._tpm, limit)) is not None:
            is_under = self.stretches["speed_limit"].round() == round(limit)
            if self.stretches["seconds"][is_under].sum() >= ENOUGH_SECONDS:
                return self.flow(self.stretches[is_under])
            walkable = self._tpm.walkable
            weights = logged.on(walkable) + _OTHER_DRIVING * walkable.weight
            return self.flow(self._walked(replace(walkable, weight=weights)))
        needed = _LEAST_TOP * min(limit, top_speed)
        self.check_reaches(needed, f"The limit of {limit:g} km/h at {place:,.0f} m")
        ratios = np.log(np.maximum(self._road_speeds, 1) / limit)
        too_fast = (ratios - np.log(_ROAD_SPEEDS[1])) * (limit < _MOTORWAY)
        apart = np.maximum(np.log(_ROAD_SPEEDS[0]) - ratios, too_fast)
        order, seconds = apart.argsort(), self.stretches["seconds"].astype(np.float64)
        enough = max(ENOUGH_SECONDS, _LEAST_SHARE * seconds.sum())
        last = order[min(np.searchsorted(np.cumsum(seconds[order]), enough), order.size - 1)]
        return self.flow(self.stretches[apart <= max(apart[last], 0)])

    def check_reaches(self, speed: float, what: str) -> None:
        """Refuse what needs faster driving [km/h] than the TPM holds."""
        if (top := self._space.velocity.max()) < speed:
            raise InputError(
                f"{what} needs driving at {speed:g} km/h, and the TPM {self._tpm.name!r} reaches "
                f"{top:g}; use a TPM with faster trips."
            )

    def flow(self, stretches: Outline) -> Flow:
        """That of some stretches, from the rough profile that takes each its measured time."""
        metres, seconds = stretches["efforts"][:, METRES].astype(float), stretches["seconds"]
        edges = np.append(0, np.cumsum(metres))
        place = np.append(0, edges[:-1, None] + metres[:, None] * _PLACES)
        cruising = KMH * metres / seconds
        for _ in range(_SETTLING):
            speed = np.append(cruising[0], np.repeat(cruising, _PLACES.size))
            speed[_PLACES.size :: _PLACES.size] *= stretches["end_speed"] > 0
            speed = within_ramps(place, speed, self._space)
            taken = seconds_between(place, speed)
            lateness = taken.reshape(-1, _PLACES.size).sum(axis=1) / seconds
            cruising = np.minimum(cruising * lateness, stretches["top_speed"] + 1e-3)
        rough = efforts_between(speed, taken).reshape(len(EFFORTS), -1, _PLACES.size).sum(axis=2)
        gained = np.vstack([metres * KMH / cruising, stretches["efforts"].T - rough])
        totals = np.pad(np.cumsum(gained, axis=1), ((0, 0), (1, 0)))
        return Flow(edges, totals[0], totals[1:], stretches["wait"].astype(np.float64))

    @cached_property
    def stretches(self) -> Outline:
        """Those in motion. A trip's last stop is its end, and so no stop in traffic."""
        if not self._has_outlines:
            return self._walked(self._tpm.walkable)
        trips = self._tpm.trips
        trips = trips.chosen(np.flatnonzero(trips.rows["stretches"] > 1))
        trips = trips.chosen(np.arange(0, len(trips), len(trips.outlines) // _MOST_STRETCHES + 1))
        outlines = trips.outlines.copy()
        outlines["wait"][trips.first_stretches - 1] = 0
        return outlines[outlines["efforts"][:, METRES] > 0]

    @cached_property
    def _road_speeds(self) -> Floats:
        """The top speed of each stretch, or in a jam that of the free road on both sides."""
        from scipy.ndimage import grey_closing

        ends = np.cumsum(self.stretches["efforts"][:, METRES], dtype=np.float64)
        cells = np.searchsorted(ends, np.arange(0, ends[-1], _CELL))
        free = grey_closing(self.stretches["top_speed"][cells], round(_LONGEST_JAM / _CELL))
        middles = ends - self.stretches["efforts"][:, METRES] / 2
        around = free[(middles // _CELL).astype(np.intp)]
        return np.asarray(np.maximum(around, self.stretches["top_speed"]))

    def _walked(self, chain: Chain) -> Outline:
        """The stretches of a long walk on the TPM's states."""
        space, idle = self._space, self._tpm.idle
        path = np.full(round(_WALK_SECONDS / max(space.grid.ts, 0.1)), idle, np.int32)
        long_walk(walker_of(chain), stream(), path)
        speed = speed_trace(space.velocity[path], space.acceleration[path], space.grid)
        trace = Trip.unchecked(speed, space.grid.ts, self._tpm.vehicle, None, "", {})
        outline = outline_of(trace, path == idle)
        return outline[outline["efforts"][:, METRES] > 0]


@lru_cache(maxsize=4)
def traffic_of(tpm: TPM) -> Traffic:
    """The TPM's, which requests on it share."""
    return Traffic(tpm)


def allowed_speeds(road: Road, tpm: TPM) -> Floats:
    """The highest speed on each section [km/h]: its limit, or as far over it as drivers went."""
    limits, places = np.unique(road.limit, return_inverse=True)
    allowed = np.array([max(limit, _logged_top(tpm, limit)) for limit in limits])
    return np.asarray(np.minimum(allowed[places], road.bend_speed))


def _logged(tpm: TPM, limit: float) -> Tally | None:
    """The transitions under a limit, if enough were logged."""
    logged = tpm.by_limit.get(round(min(limit, MAX_SPEED)))
    return logged if logged and logged.counts.sum() * tpm.ts >= ENOUGH_SECONDS else None


def _logged_top(tpm: TPM, limit: float) -> float:
    if (logged := _logged(tpm, limit)) is None:
        return 0.0
    chain = logged.chain()
    fastest = np.searchsorted(np.cumsum(chain.outflow), _TOP_SHARE * chain.outflow.sum())
    return float(chain.states[fastest, 0] * tpm.vel_res)
