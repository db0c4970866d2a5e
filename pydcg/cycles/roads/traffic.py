"""The traffic that a drive meets: the pace and the stops of measured stretches under each limit."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Flags, Floats
from pydcg._core.errors import InputError
from pydcg.cycles.space import StateSpace, space_of
from pydcg.cycles.trace import speed_trace
from pydcg.measures.outline import METRES, Outline, outline_of
from pydcg.measures.states import KMH
from pydcg.model.tally import Tally
from pydcg.model.tpm import TPM
from pydcg.sampling.chain import Chain
from pydcg.sampling.random import stream
from pydcg.sampling.walk import long_walk, walker_of
from pydcg.trips.road import Road
from pydcg.trips.trip import MAX_SPEED, Trip

ENOUGH_SECONDS = 300.0  # of driving under a limit; less would replay a few measured stretches
_TOP_SHARE = 0.995  # of the time under a logged limit lies under its cap. The rest are outliers.
_OTHER_DRIVING = 0.01  # its weight beside a limit's own transitions; it leads out of dead ends
_WALK_SECONDS = 100_000  # of a free walk, which stands in for outlines that a TPM lacks
_MOST_STRETCHES = 200_000  # are looked at; more would add nothing but time

# Where no limit was logged, the top speeds around a stretch tell on what kind of road it lay.
_LONGEST_JAM = 4000.0  # [m]; slow driving that is shorter, between fast driving, is on its road
_CELL = 100.0  # [m] in which that is judged
_ROAD_SPEEDS = (0.9, 1.3)  # of a limit: the top speeds that are taken for roads of that limit
_LEAST_TOP = 0.75  # of a limit must be reached by the trips, or they hold no such road
_LEAST_SHARE = 0.02  # of the driving stands for each limit, so that drives differ
_SETTLING = 6  # rounds in which the cruising speeds close in on the stretches' times


class Flow(NamedTuple):
    """Measured stretches, laid end to end.

    Attributes:
        edges: Where each begins, and where the last one ends [m].
        speed: The cruising speed that gives each its measured time [km/h].
        wait: At the end of each [s].
    """

    edges: Floats
    speed: Floats
    wait: Floats


class Traffic:
    """A TPM's stretches, by the kind of road that they were driven on."""

    def __init__(self, tpm: TPM) -> None:
        self._tpm, self._space = tpm, space_of(tpm)
        self._has_outlines = len(tpm.trips.outlines) > len(tpm.trips)

    def under(self, limit: float, place: float, top_speed: float) -> Flow:
        """The flow under a limit that begins at a place [m], for a vehicle's top speed [km/h]."""
        if limit == np.inf:
            return self.flow(np.ones(self.stretches.size, bool))
        if (logged := _logged(self._tpm, limit)) is not None:
            is_under = self.stretches["speed_limit"].round() == round(limit)
            if self.stretches["seconds"][is_under].sum() >= ENOUGH_SECONDS:
                return self.flow(is_under)
            walkable = self._tpm.walkable
            weights = logged.on(walkable) + _OTHER_DRIVING * walkable.weight
            own = self._walked(Chain(walkable.states, walkable.source, walkable.target, weights))
            return _flow(own, _cruising_speeds(own, self._space))
        needed = _LEAST_TOP * min(limit, top_speed)
        self.check_reaches(needed, f"The limit of {limit:g} km/h at {place:,.0f} m")
        ratios = np.log(np.maximum(self._road_speeds, 1) / limit)
        apart = np.maximum(np.log(_ROAD_SPEEDS[0]) - ratios, ratios - np.log(_ROAD_SPEEDS[1]))
        order, seconds = apart.argsort(), self.stretches["seconds"].astype(np.float64)
        enough = max(ENOUGH_SECONDS, _LEAST_SHARE * seconds.sum())
        last = order[min(np.searchsorted(np.cumsum(seconds[order]), enough), order.size - 1)]
        return self.flow(apart <= max(apart[last], 0))

    def check_reaches(self, speed: float, what: str) -> None:
        """Refuse what needs faster driving [km/h] than the TPM holds."""
        if (top := self._space.velocity.max()) < speed:
            raise InputError(
                f"{what} needs driving at {speed:g} km/h, and the TPM {self._tpm.name!r} reaches "
                f"{top:g}; use a TPM with faster trips."
            )

    def flow(self, chosen: Flags) -> Flow:
        """Of some of the stretches."""
        return _flow(self.stretches[chosen], self.cruising_speeds[chosen])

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
    def cruising_speeds(self) -> Floats:
        """Of the stretches [km/h]."""
        return _cruising_speeds(self.stretches, self._space)

    @cached_property
    def _road_speeds(self) -> Floats:
        """The top speed of each stretch, or in a jam that of the free road on both sides."""
        from scipy.ndimage import grey_closing

        ends = np.cumsum(self.stretches["efforts"][:, METRES], dtype=np.float64)
        cells = np.searchsorted(ends, np.arange(0, ends[-1], _CELL))
        free = grey_closing(self.stretches["top_speed"][cells], round(_LONGEST_JAM / _CELL))
        middles = ends - self.stretches["efforts"][:, METRES] / 2
        return np.maximum(free[(middles // _CELL).astype(np.intp)], self.stretches["top_speed"])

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


def _flow(stretches: Outline, speed: Floats) -> Flow:
    edges = np.append(0, np.cumsum(stretches["efforts"][:, METRES], dtype=np.float64))
    return Flow(edges, speed, stretches["wait"].astype(np.float64))


def _cruising_speeds(stretches: Outline, space: StateSpace) -> Floats:
    """Each stretch's mean speed, raised by what it loses in speeding up and in slowing down."""
    metres, seconds = stretches["efforts"][:, METRES].astype(float), stretches["seconds"]
    ends_at_rest = stretches["end_speed"] == 0
    speed = KMH * metres / seconds
    for _ in range(_SETTLING):
        before = np.roll(np.where(ends_at_rest, 0, speed), 1)
        after = np.where(ends_at_rest, 0, np.roll(speed, -1))
        lost = np.zeros(speed.size)
        for ramp, other in ((space.launch, before), (space.stop, after)):
            slower = np.minimum(other, speed)
            lost += speed / KMH * (ramp.seconds_to(speed) - ramp.seconds_to(slower))
            lost -= ramp.metres_to(speed) - ramp.metres_to(slower)
        speed = np.minimum(KMH * (metres + lost) / seconds, stretches["top_speed"] + 1e-3)
    return np.asarray(speed)
