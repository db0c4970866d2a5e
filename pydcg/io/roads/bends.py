"""The speed that the bends of a track allow.

The radius at a point comes from the angle between the track before and after it. Both directions
are taken over just so long a span that the turn outgrows the noise of the positions. So the same
road gives nearly the same speeds, whether its points lie 2 m or 100 m apart.
"""

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.io.roads.sections import Steps
from pydcg.measures.states import KMH
from pydcg.trips.road import LIMIT_RANGE

_SPANS = 10 * np.sqrt(2) ** np.arange(9)  # From a street corner to a motorway's curve [m].
# A vehicle can pass this far from the drawn line: it cuts a corner by so much, and a smaller
# wiggle is no bend. Less would take rounded positions for bends [m].
_LEEWAY = 3.0
_SECTION = 5.0  # The length of a section of bend [m].
_FASTEST = 250.0  # A bend that allows more than this counts as straight [km/h].


def bend_speeds(points: Floats, places: Floats, sideways_acceleration: float) -> Steps:
    """The speed [km/h] that keeps within a sideways acceleration [m/s²].

    The `points` are rows of east and north [m], and `places` their distances along the track [m].
    """
    # More than one point in a section adds work and no knowledge.
    _, kept = np.unique(places // _SECTION, return_index=True)
    kept = np.union1d(kept, [places.size - 1])
    middles, radii, reaches = _bends(points[kept], places[kept])
    speeds = np.maximum(KMH * np.sqrt(sideways_acceleration * radii), LIMIT_RANGE[0]).round(1)

    starts = np.arange(0, places[-1], _SECTION)
    allowed = np.full(starts.size, np.inf)
    section = ((middles - reaches) // _SECTION).clip(0).astype(int)
    last = ((middles + reaches) // _SECTION).clip(max=starts.size - 1)
    # Each bend lowers the sections within its reach, one section at a time.
    is_open = (speeds < _FASTEST) & (section <= last)
    while is_open.any():
        section, last, speeds = section[is_open], last[is_open], speeds[is_open]
        np.minimum.at(allowed, section, speeds)
        section += 1
        is_open = section <= last
    return Steps(starts, allowed)


def _bends(points: Floats, places: Floats) -> Floats:
    """For each point in a bend: its place, the radius, and how far that holds to each side [m]."""
    plane = points[:, 0] + 1j * points[:, 1]
    open_points = np.arange(1, places.size - 1)
    found: list[list[Floats]] = []
    for span in _SPANS:
        # A much tighter bend within the span explains the turn. The straight beside it is no bend.
        tighter = np.sort(np.concatenate([[], *(middles for middles, _, _ in found[:-1])]))
        near = np.searchsorted(tighter, places[open_points] + np.array([[-span], [span]]))
        open_points = open_points[near[0] == near[1]]
        here = places[open_points]
        before = (np.searchsorted(places, here - span, side="right") - 1).clip(0)
        after = np.searchsorted(places, here + span).clip(max=places.size - 1)
        arriving, leaving = plane[open_points] - plane[before], plane[after] - plane[open_points]
        half_turn = np.abs(np.angle(leaving * arriving.conj())) / 2
        one, other = np.abs(arriving), np.abs(leaving)
        # This is about how far the point lies from the line between the two others.
        turns = 2 * np.sin(half_turn) * one * other > _LEEWAY * (one + other)

        half_turn, one, other = half_turn[turns], one[turns], other[turns]
        through_points = (one + other) / (4 * np.sin(half_turn))
        cutting_corner = _LEEWAY * np.cos(half_turn) / (1 - np.cos(half_turn))
        radius = np.minimum(through_points, cutting_corner)
        found.append([here[turns], radius, 2 * half_turn * radius])
        open_points = open_points[~turns]
    return np.hstack(found)
