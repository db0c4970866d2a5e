"""Rough speed profiles over distance: steady cruising, joined by the drivers' usual ramps."""

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.cycles.space import StateSpace
from pydcg.measures.energy import midpoints
from pydcg.measures.outline import effort_rates
from pydcg.measures.states import KMH


def within_ramps(place: Floats, speed: Floats, space: StateSpace) -> Floats:
    """Speeds [km/h] at rising places [m], lowered to what launches and braking allow."""
    return space.stop.reached(-place[::-1], space.launch.reached(place, speed)[::-1])[::-1]


def seconds_between(place: Floats, speed: Floats) -> Floats:
    """The time from each place to the next."""
    return np.asarray(np.diff(place) * KMH / np.maximum(midpoints(speed), 1e-3))


def efforts_between(speed: Floats, seconds: Floats) -> Floats:
    """`EFFORTS` × the ways from each place to the next."""
    acceleration = np.diff(speed) / KMH / np.maximum(seconds, 1e-3)
    return np.asarray(effort_rates(midpoints(speed), acceleration) * seconds)
