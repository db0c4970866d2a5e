"""A cycle's grade: the climb of each stretch that it follows, with new small hills on top."""

import math
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg.cycles.request import Request
from pydcg.measures.energy import (
    intervals,
    midpoints,
    spare_force,
    wheel_energy_per_km,
    wheel_forces,
)
from pydcg.measures.outline import METRES, Outline
from pydcg.measures.rules import rde
from pydcg.model.terrain import (
    CELL,
    CHANGES,
    GRADES,
    LEVEL_ROAD,
    SPEED_CLASS,
    SPEED_CLASSES,
    Terrain,
    road_of,
    running_mean,
)
from pydcg.model.tpm import TPM
from pydcg.sampling.random import Stream, generator
from pydcg.sampling.walk import long_walk, walker_of
from pydcg.trips.grade import positions
from pydcg.trips.road import Road
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import GRAVITY, Vehicle

_PRIOR_CELLS = 50  # A class of speed with fewer cells leans on the grade of all the road.
# The most cells over which hills follow the speed, for a grade that hardly changes at all.
_LONGEST_EASING = 50
_SHORTEST_PIECE = 3  # A stretch of fewer cells than this shares its climb with a neighbour.
_SMOOTHINGS = 6  # The rounds in which a smooth grade closes in on the pieces' climbs.
_TILTS = 50  # The steepest grade may cut each tilt short, so one is not always enough.
_HIGHEST_RELIEF = 2.0  # Hills are raised at most this many times, to meet an energy.
_HALVINGS = 14  # That range is halved this often, which meets an energy to about 0.01 %.
# An RDE trip uses these shares of the allowed net climb and ascent, as the check measures anew.
_RDE_MARGINS = (0.9, 0.98)


class Relief(NamedTuple):
    """The hills that a cycle is to have, piece by piece along its distance. NaN leaves one free.

    Attributes:
        metres: The pieces' lengths. They are stretched to the cycle's distance.
        climbs: Their net climbs [m].
        squared_grades: Their squared grade, summed over the distance [m].
        mtf: The cycle's MTF with grade [kWh/km], which the hills are raised or flattened to meet.
        drivable_by: A vehicle that must be able to keep to the speed. Steeper hills are cut.
    """

    metres: Floats
    climbs: Floats
    squared_grades: Floats
    mtf: float = math.nan
    drivable_by: Vehicle | None = None

    @classmethod
    def of_outline(cls, outline: Outline) -> "Relief":
        """The hills of a measured trip."""
        columns = outline["efforts"][:, METRES], outline["climb"], outline["squared_grade"]
        metres, climbs, squared_grades = (column.astype(np.float64) for column in columns)
        return cls(metres, climbs, squared_grades)

    @classmethod
    def round_trip(cls, mtf: float, drivable_by: Vehicle | None) -> "Relief":
        """Hills that end at the altitude where they begin."""
        return cls(np.ones(1), np.zeros(1), np.full(1, np.nan), mtf, drivable_by)


class TripReliefs:
    """The hills of a cycle that follows no trip: new ones, with one measured trip's mean grade."""

    def __init__(self, tpm: TPM, drivable_by: Vehicle | None = None) -> None:
        trips, self._drivable_by = tpm.trips, drivable_by
        self._metres = np.maximum(trips.summed(trips.outlines["efforts"][:, METRES]), 1.0)
        self._climbs = trips.summed(trips.outlines["climb"])
        # The terrain describes the trips that are not flat.
        self._squared_grades = np.where(
            trips.summed(trips.outlines["squared_grade"]) == 0, 0, np.nan
        )
        self._range = min(self._climbs.min(), 0), max(self._climbs.max(), 0)
        self._shares = np.cumsum(self._metres) / self._metres.sum()

    def __call__(self, trace: Trip, rng: Stream) -> Relief:
        """Each kilometre of the trips is as likely to lend its trip. None is outclimbed."""
        trip = np.searchsorted(self._shares[:-1], [generator(rng).random()])
        metres = np.full(1, 1000 * trace.distance)
        share = metres / self._metres[trip]
        climb = np.clip(share * self._climbs[trip], *self._range)
        return Relief(metres, climb, self._squared_grades[trip], math.nan, self._drivable_by)


class Hills:
    """Makes grade profiles within a net climb [m] and an ascent [m/100 km]."""

    def __init__(self, terrain: Terrain, max_climb: float, max_gain: float) -> None:
        self._max_climb, self._max_gain = max_climb, max_gain
        chain = terrain.moves.chain()
        self._walker, self._shares = (
            walker_of(chain),
            np.cumsum(chain.outflow) / chain.outflow.sum(),
        )
        self._grades = GRADES.value(chain.states[:, 0] - LEVEL_ROAD)
        sizes, changes = np.abs([self._grades, CHANGES.value(chain.states[:, 1])]) @ chain.outflow
        # Hills follow the speed over as many cells as their own grade takes to change. Over fewer,
        # each slowing would be a bump.
        self._easing = 2 * round(min(sizes / max(changes, 1e-12), _LONGEST_EASING) / 2) + 1
        self._extremes = min(self._grades.min(), 0), max(self._grades.max(), 0)
        overall = terrain.by_speed.sum(axis=0) / terrain.by_speed[:, 0].sum()
        cells, total, size = (terrain.by_speed + _PRIOR_CELLS * overall).T
        self._scales = np.maximum(size / cells, 1e-12) / max(overall[2], 1e-12)
        self._shifts = total / cells - self._scales * overall[1]

    def grade(self, trace: Trip, relief: Relief, rng: Stream) -> Floats:
        """Rise over run at each sample. It depends on position alone, so it holds at standstill."""
        position, cells, pace = road_of(trace.speed, trace.ts)
        grade = self._new_hills(pace, rng)
        if not np.isnan(relief.climbs).any():
            grade = _with_climbs(grade, relief, position[-1])
        grade = self.fitted(trace, np.interp(position, cells, grade), relief)
        if self._max_gain < math.inf:
            gain = np.nanmax(rde.elevation_gains(trace.speed, trace.ts, grade))
            grade *= self._max_gain / max(gain, self._max_gain)
        return grade

    def fitted(self, trace: Trip, grade: Floats, relief: Relief) -> Floats:
        """A grade with the relief's whole climb and any MTF, and no steeper than the trips'."""
        position = positions(trace.speed, trace.ts)
        metres, (floor, ceiling) = np.diff(position), self._extremes
        if relief.drivable_by is not None and relief.drivable_by.has_limits:
            descent, ascent = _steepest_drivable(trace, position, relief.drivable_by)
            floor, ceiling = np.clip(descent, floor, 0), np.clip(ascent, 0, ceiling)
        climb = float(relief.climbs.sum())
        climb = float(midpoints(grade) @ metres) if math.isnan(climb) else climb
        climb = min(max(climb, -0.99 * self._max_climb), 0.99 * self._max_climb)

        def tilted(grade: Floats) -> Floats:
            for _ in range(_TILTS):
                grade = np.clip(grade, floor, ceiling)
                if abs(excess := midpoints(grade) @ metres - climb) < 1e-9:
                    break
                grade = grade - excess / position[-1]
            return np.clip(grade, floor, ceiling)

        if math.isnan(relief.mtf):
            return tilted(grade)
        low, high = 0.0, _HIGHEST_RELIEF
        for _ in range(_HALVINGS):
            factor = (low + high) / 2
            raised = tilted(factor * grade)
            hilly = Trip.unchecked(trace.speed, trace.ts, trace.vehicle, raised, "", {})
            is_easier = wheel_energy_per_km(hilly, trace.vehicle) < relief.mtf
            low, high = (factor, high) if is_easier else (low, factor)
        return raised

    def _new_hills(self, pace: Floats, rng: Stream) -> Floats:
        """A walk on the terrain's chain, as steep as the trips' road was at each cell's pace."""
        start = np.searchsorted(self._shares[:-1], generator(rng).random())
        path = np.full(pace.size, start, np.int32)
        long_walk(self._walker, rng, path)
        classes = pace / SPEED_CLASS - 0.5
        scale, shift = (
            running_mean(np.interp(classes, range(SPEED_CLASSES), values), self._easing)
            for values in (self._scales, self._shifts)
        )
        # The mean of three cells takes out the steps between the chain's levels of grade.
        return np.asarray(scale * running_mean(self._grades[path], 3) + shift)


def hills_for(tpm: TPM, request: Request) -> Hills | None:
    """What makes the request's grade profiles; None where the road is level or has its own."""
    if isinstance(request.route, Road) and request.route.grade is not None:
        return None
    if (request.grade or request.max_climb is not None) and tpm.terrain is None:
        raise InputError(f"The TPM {tpm.name!r} has no grade; fit it on trips with altitude.")
    if request.grade is False or tpm.terrain is None:
        return None
    climb, gain = math.inf if request.max_climb is None else request.max_climb, math.inf
    if request.route == "rde":
        climb, gain = min(climb, _RDE_MARGINS[0] * rde.MAX_CLIMB), _RDE_MARGINS[1] * rde.MAX_GAIN
    return Hills(tpm.terrain, climb, gain)


def _with_climbs(hills: Floats, relief: Relief, metres: float) -> Floats:
    """The grade of each cell: the relief's climbs, and so much of the hills as it is steeper."""
    cells = np.arange(hills.size)
    ends = np.append(0, np.cumsum(relief.metres)) * hills.size / max(relief.metres.sum(), 1e-9)
    edges = np.rint(ends).astype(np.intp)
    edges = edges[np.diff(edges, prepend=-_SHORTEST_PIECE) >= _SHORTEST_PIECE]
    edges = np.append(edges[edges < max(hills.size - 1, 1)], hills.size)
    sizes, middles = np.diff(edges), midpoints(edges - 0.5)

    def of_pieces(sums: Floats) -> Floats:
        """The mean per metre over each piece."""
        totals = np.interp(edges, ends, np.append(0, np.cumsum(sums)))
        return np.asarray(np.diff(totals) / sizes * hills.size / max(metres, CELL))

    def means(values: Floats) -> Floats:
        return np.asarray(np.add.reduceat(values, edges[:-1]) / sizes)

    def smooth(wanted: Floats) -> Floats:
        """A grade without steps that has these means."""
        grade = np.zeros(hills.size)
        for _ in range(_SMOOTHINGS):
            grade += np.interp(cells, middles, wanted - means(grade))
        return grade

    slopes, small = smooth(of_pieces(relief.climbs)), hills - smooth(means(hills))
    if np.isnan(relief.squared_grades).any():
        return slopes + small
    lacking = np.maximum(of_pieces(relief.squared_grades) - means(slopes**2), 0)
    small *= np.interp(cells, middles, np.sqrt(lacking))
    small -= smooth(means(small))
    return np.asarray(slopes + small * math.sqrt(lacking @ sizes / max(small @ small, 1e-18)))


def _steepest_drivable(trace: Trip, position: Floats, vehicle: Vehicle) -> tuple[Floats, Floats]:
    """At each sample, the steepest descent and climb on which the vehicle keeps to the trace."""
    velocity, acceleration, _ = intervals(trace)
    force = wheel_forces(vehicle, velocity, acceleration).total
    climb = spare_force(vehicle, velocity, np.maximum(force, 0)) / (vehicle.mass * GRAVITY)
    braking = np.minimum(acceleration, 0) * vehicle.inertial_mass / (vehicle.mass * GRAVITY)
    descent = (vehicle.grip or np.inf) + braking
    return -_least_at_each_place(descent, position), _least_at_each_place(climb, position)


def _least_at_each_place(by_interval: Floats, position: Floats) -> Floats:
    _, place = np.unique(position, return_inverse=True)
    least = np.full(place[-1] + 1, np.inf)
    np.minimum.at(least, place[1:], by_interval)
    np.minimum.at(least, place[:-1], by_interval)
    return np.asarray(least[place])
