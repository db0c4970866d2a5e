"""A trip's outline: a few sums for each stretch of about a minute, and the waits between them."""

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints
from pydcg.measures.energy import REFERENCE_VEHICLES, midpoints
from pydcg.measures.states import KMH
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle

STRETCH_SECONDS = 60.0  # Shorter stretches would copy a trip; longer ones lose its held power.
SHORTEST_CUT = 15.0  # A change of the speed limit cuts off no stretch that is shorter [s].

EFFORTS = (
    "distance [m]",
    "a car's driving energy [kJ]",
    "a car's braking energy [kJ]",
    "a lorry's braking energy [kJ]",
    "a car's squared driving power [kW²·s]",
    "a car's squared force [kN²·s]",
)
"""The sums of a stretch, on a level road. The vehicles are fixed, so they describe the driving."""
METRES, DRIVING, BRAKING, LORRY_BRAKING, SQUARED_POWER, SQUARED_FORCE = range(len(EFFORTS))
LORRY, CAR = REFERENCE_VEHICLES[:2]

STRETCH = np.dtype(
    [
        ("seconds", np.float32),  # without the wait
        ("wait", np.float32),  # at rest after it [s]; zero if it ends in motion
        ("top_speed", np.float32),  # [km/h]
        ("end_speed", np.float32),  # [km/h]
        ("speed_limit", np.float32),  # the logged one at its middle [km/h]
        ("climb", np.float32),  # net [m]
        ("squared_grade", np.float32),  # summed over the distance [m]
        ("efforts", np.float32, (len(EFFORTS),)),
    ]
)
"""One row of an outline. NaN stands for what is not known.

A measured outline begins with a row of no seconds, which holds the first wait or the first speed.
An outline of a single row holds a whole trip's totals, with all its stops inside.
"""

Outline = np.ndarray
"""Rows of `STRETCH`."""


def unknown_stretches(count: int) -> Outline:
    """Rows of which nothing is known yet."""
    return np.full((count, STRETCH.itemsize // 4), np.nan, np.float32).view(STRETCH).ravel()


def effort_rates(velocity: Floats, acceleration: Floats) -> Floats:
    """`EFFORTS` × points: what a second at each velocity [km/h] and acceleration [m/s²] adds."""
    speed = velocity / KMH

    def force(vehicle: Vehicle) -> Floats:
        newtons = vehicle.drag_factor * speed**2 + vehicle.rolling_force
        return np.asarray((newtons + vehicle.mass * acceleration) / 1000)

    car = force(CAR)
    power = car * speed
    driving = np.maximum(power, 0)
    lorry_braking = np.maximum(-force(LORRY) * speed, 0)
    return np.array([speed, driving, driving - power, lorry_braking, driving**2, car**2])


def outline_of(trip: Trip, idle: Flags) -> Outline:
    """The outline. `idle` marks the intervals in which the trip waits."""
    limits = trip.signals.get("speed_limit")
    starts = _stretch_starts(idle, limits, trip.ts)
    velocity, seconds = midpoints(trip.speed), np.where(idle, 0.0, trip.ts)
    rates = effort_rates(velocity, np.diff(trip.speed) / (KMH * trip.ts))
    outline = np.zeros(starts.size + 1, STRETCH)
    first, rest = outline[:1], outline[1:]
    first["wait"] = trip.ts * (starts[0] if starts.size else idle.size)
    first["end_speed"] = 0 if idle[0] else velocity[0]
    outline["speed_limit"] = np.nan
    if starts.size == 0:
        return outline

    def summed(values: Floats) -> Floats:
        return np.add.reduceat(values, starts, axis=-1)

    ends = np.append(starts[1:], idle.size)
    rest["seconds"], rest["wait"] = summed(seconds), summed(trip.ts - seconds)
    rest["top_speed"] = np.maximum.reduceat(velocity, starts)
    rest["end_speed"] = np.where(idle, 0, velocity)[ends - 1]
    rest["efforts"] = summed(rates * seconds).T
    if trip.grade is not None:
        grade, metres = midpoints(trip.grade), rates[METRES] * trip.ts
        rest["climb"], rest["squared_grade"] = summed(grade * metres), summed(grade**2 * metres)
    if limits is not None:
        middles = starts + (rest["seconds"] / trip.ts / 2).astype(np.intp)
        rest["speed_limit"] = limits[middles]
    return outline


def _stretch_starts(idle: Flags, limits: Floats | None, ts: float) -> Ints:
    """The first interval of each stretch.

    The driving between two waits, or two changes of a logged limit, is cut into equal parts.
    """
    padded = np.concatenate([[True], idle, [True]])
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    if limits is not None:
        changes = np.flatnonzero(np.diff(np.nan_to_num(limits[:-1]))) + 1
        changes = changes[~idle[changes]]
        marks = np.sort(np.concatenate([edges, changes]))
        gaps = np.diff(marks, prepend=0, append=idle.size) * ts
        is_apart = np.minimum(gaps[:-1], gaps[1:]) >= SHORTEST_CUT
        cuts = np.intersect1d(changes, marks[is_apart])
        edges = np.sort(np.concatenate([edges, cuts, cuts]))
    firsts, lengths = edges[::2], edges[1::2] - edges[::2]
    parts = np.maximum(np.rint(lengths * ts / STRETCH_SECONDS), 1).astype(np.intp)
    part = np.arange(parts.sum()) - np.repeat(np.cumsum(parts) - parts, parts)
    return np.asarray(np.repeat(firsts, parts) + part * np.repeat(lengths / parts, parts), np.intp)


def as_totals(outline: Outline) -> Outline:
    """The outline as a single stretch, which keeps nothing of the order of events."""
    totals = unknown_stretches(1)
    for name in ("seconds", "wait", "climb", "squared_grade", "efforts"):
        totals[name] = outline[name].sum(axis=0, dtype=np.float64)
    totals["top_speed"], totals["end_speed"] = outline["top_speed"].max(), 0
    return totals


def scaled(outline: Outline, factor: float) -> Outline:
    """The same driving, with each stretch and each wait so many times as long."""
    longer = outline.copy()
    for name in ("seconds", "wait", "climb", "squared_grade", "efforts"):
        longer[name] *= factor
    return longer


def duration_of(outline: Outline) -> float:
    """[s]"""
    return float((outline["seconds"] + outline["wait"]).sum(dtype=np.float64))


def distance_of(outline: Outline) -> float:
    """[km]"""
    return float(outline["efforts"][:, METRES].sum(dtype=np.float64)) / 1000
