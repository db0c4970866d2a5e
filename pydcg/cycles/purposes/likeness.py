"""The bands around one measured trip, within which a cycle counts as like it."""

import math
from typing import NamedTuple

from pydcg._core.arrays import Floats
from pydcg.cycles.bands import Limits
from pydcg.measures.outline import Outline, distance_of, duration_of
from pydcg.measures.states import Grid
from pydcg.measures.variables import INDEX


class Width(NamedTuple):
    """Half a band: this share of the trip's value, and at least `floor` in its unit."""

    share: float
    floor: float


# Narrower bands keep each cycle closer to its trip, and take more attempts to meet.
WIDTHS = {
    "drivingTime": Width(0.06, 6.0),
    "drivingDistance": Width(0.06, 0.05),
    "meanVelocity": Width(0.06, 1.0),
    "MTF": Width(0.06, 0.005),
    "maxVelocity": Width(0.1, 6.0),
    "velocitySTD": Width(0.18, 1.5),
    "percentIdleTime": Width(0.3, 0.015),
    "nrOfStops": Width(0.6, 1.5),
}
_AIMED_SHARE = 0.4  # A search that has only a trip's totals aims at this share of each band.


def around(outline: Outline, values: Floats | None, grid: Grid, share: float = 1.0) -> Limits:
    """The bands on an outline's length and any values of its trip, at a share of their width."""
    seconds = duration_of(outline)
    centres = {} if values is None else {name: float(values[INDEX[name]]) for name in WIDTHS}
    centres |= {"drivingTime": seconds, "drivingDistance": distance_of(outline)}
    # On a coarse grid, no band is narrower than what rounding to the grid can change.
    rounding = {
        "drivingTime": 3 * grid.ts,
        "drivingDistance": 0.3 * grid.vel_res * seconds / 3600,
        "meanVelocity": 0.6 * grid.vel_res,
        "maxVelocity": 3 * grid.vel_res,
        "percentIdleTime": 3 * grid.ts / seconds,
    }
    limits = {}
    for name, centre in centres.items():
        if not math.isnan(centre):
            width = WIDTHS[name]
            margin = share * max(width.share * centre, width.floor, rounding.get(name, 0.0))
            limits[name] = max(centre - margin, 0.0), centre + margin
    return limits


def aimed_at(totals: Outline, values: Floats, grid: Grid) -> Limits:
    """The middle of the bands around a trip, whose totals may have been made longer or shorter."""
    resized = values.copy()
    resized[INDEX["nrOfStops"]] *= duration_of(totals) / values[INDEX["drivingTime"]]
    return around(totals, resized, grid, _AIMED_SHARE)
