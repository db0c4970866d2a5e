"""The road that a logged drive went over: its length, hills, limits and stops."""

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.io.roads.sections import UNLIMITED, Steps, assembled, grade_between, held
from pydcg.measures.rules.road_rules import STOP_REACH, heights, standstills
from pydcg.trips.grade import positions
from pydcg.trips.road import LIMIT_RANGE, LONGEST_WAIT, Road
from pydcg.trips.trip import Trip

_SECTION = 20.0  # A logged grade is averaged over this distance [m].
_SHORTEST_WAIT = 1.0  # A briefer standstill is a lost sample, or a stop that barely was one [s].
# A limit that holds for less than this distance is that of a crossing street, which the logger
# took for the road [m].
_SHORTEST_LIMIT = 30.0


def drive_road(drive: Trip) -> Road:
    """The road of one drive. The standstills before it leaves and after it arrives are no stops."""
    places = positions(drive.speed, drive.ts)
    length, grade = places[-1], None
    if drive.grade is not None:
        edges = np.linspace(0, length, int(min(length / _SECTION, places.size)) + 2)
        grade = grade_between(edges, np.interp(edges, places, heights(drive)))
    limit = _limits(places, drive.signals.get("speed_limit"))
    return assembled(length, drive.name, limit, grade=grade, stops=_stops(drive, length))


def _limits(places: Floats, logged: Floats | None) -> Steps:
    """The logged limits. Where the logger knew none, and wrote 0 or nothing, the last one holds."""
    if logged is None:
        return UNLIMITED
    known = np.flatnonzero((logged >= LIMIT_RANGE[0]) & (logged <= LIMIT_RANGE[1]))
    changes = known[np.diff(logged[known], prepend=np.nan) != 0]
    changes = changes[np.diff(places[changes], append=np.inf) >= _SHORTEST_LIMIT]
    if changes.size == 0:
        return UNLIMITED
    return held(places[changes], logged[changes], before=logged[changes[0]])


def _stops(drive: Trip, length: float) -> Floats:
    """Each stop with its wait. Standstills close together, as in a queue, are one stop."""
    places, waits = standstills(drive)
    is_stop = (waits >= _SHORTEST_WAIT) & (places > STOP_REACH) & (places < length - STOP_REACH)
    stops: list[list[float]] = []
    for place, wait in zip(places[is_stop], waits[is_stop], strict=True):
        if stops and place - stops[-1][0] <= STOP_REACH:
            stops[-1][1] += wait
        else:
            stops.append([place, wait])
    places, waits = np.reshape(stops, (-1, 2)).T
    waits = np.minimum(waits, LONGEST_WAIT)
    return np.column_stack([places, waits, waits, np.ones(places.size)])
