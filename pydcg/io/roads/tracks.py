"""A planned track: positions without times. Only its length, hills and bends are kept."""

from pathlib import Path
from typing import Any

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError, import_extra, warn
from pydcg.io.files import reading
from pydcg.io.logs.readers.text import opened
from pydcg.io.logs.table import Table
from pydcg.io.roads.bends import bend_speeds
from pydcg.io.roads.columns import RoadColumns
from pydcg.io.roads.sections import assembled, grade_between
from pydcg.trips.road import Road, check_size

_EARTH_RADIUS = 6_371_009.0  # [m]
# A planner takes its altitudes from a map of the terrain, with cells of 30 to 90 m. They are
# averaged over this distance, as a road is smoother than the ground beside it [m].
_TERRAIN_WINDOW = 200.0
_WIDEST_GAP = 200.0  # Tracks of one file that lie further apart are different roads [m].
_SPARSE = 1000.0  # Points that mostly lie further apart are waypoints, and no road's shape [m].


def gpx_table(path: Path) -> tuple[Table, bool]:
    """The points of a file's tracks, or else of its routes, and whether they have times."""
    with reading(path, "a GPX file"), opened(path) as stream:
        gpx = import_extra("gpxpy", "gpx").parse(stream)
    tracks = [[point for part in track.segments for point in part.points] for track in gpx.tracks]
    has_times = any(point.time for track in tracks for point in track)
    lines: list[list[Any]] = list(filter(None, tracks)) or [r.points for r in gpx.routes]
    rows = [
        (number, point.latitude, point.longitude, point.elevation)
        for number, line in enumerate(lines)
        for point in line
    ]
    line, *columns = np.array(rows, float).reshape(-1, 4).T
    if not has_times:
        gaps = np.hypot(*_steps(*columns[:2]).T)[np.diff(line) > 0]
        if (gaps > _WIDEST_GAP).any():
            raise InputError(
                f"it holds {len(lines)} tracks, and one begins {gaps.max():.0f} m from the end of "
                "the one before; save the road as one track"
            )
    return Table.of(["latitude", "longitude", "altitude [m]"], columns), has_times


def track_road(columns: RoadColumns, sideways_acceleration: float, name: str) -> Road:
    """The road through a table's positions. Its bends allow that acceleration [m/s²]."""
    steps = _steps(*columns.positions())
    lengths = np.hypot(*steps.T)
    if not lengths.any():
        raise InputError("it has no two different positions; give a track or a route")
    places = np.append(0, np.cumsum(lengths))
    check_size(places[-1], lengths.size)
    if (spacing := np.median(lengths)) > _SPARSE:
        warn(
            f"The points of {name} lie about {spacing / 1000:.1f} km apart, so the road runs "
            "straight between them; export it as a track to get its true length and bends."
        )
    points = np.vstack([[0, 0], np.cumsum(steps, axis=0)])
    bends = bend_speeds(points, places, sideways_acceleration)
    altitude = columns.values("altitude")
    grade = None if altitude is None else grade_between(places, altitude, _TERRAIN_WINDOW)
    limit, stops = columns.speeds("limit", places), columns.stops(places)
    return assembled(places[-1], name, limit, bends, grade, stops)


def _steps(latitude: Floats, longitude: Floats) -> Floats:
    """Rows of east and north [m] from each position to the next."""
    north, east = np.radians(latitude), np.radians((np.diff(longitude) + 180) % 360 - 180)
    between = (north[1:] + north[:-1]) / 2
    return np.asarray(_EARTH_RADIUS * np.column_stack([east * np.cos(between), np.diff(north)]))
