"""A road as a table by distance. Each row holds until the next, and the last row is the end."""

from pathlib import Path

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError, warn
from pydcg.io.exports.tables import write_rows
from pydcg.io.logs.readers.vecto import distance_rows
from pydcg.io.logs.table import Table
from pydcg.io.roads.columns import RoadColumns
from pydcg.io.roads.sections import Steps, assembled, grade_between, heights_at, held
from pydcg.trips.road import LIMIT_RANGE, LONGEST, PLACE, Road

_ROUNDING_GRADE = 0.01  # The most that the rounding of altitudes may add to a grade.
# A grade and an altitude contradict each other if their heights differ by more than both of these.
_CONTRADICTION = 5.0  # [m]
_CONTRADICTION_SHARE = 0.3  # Of the span from the lowest to the highest point.
_BRIEFEST_WAIT = 0.1  # Written for a stop without a wait, as 0 in a table is no stop [s].


def table_road(columns: RoadColumns, name: str) -> Road:
    """The road in a table with a distance column."""
    places = _places(columns.values("distance"), name)
    limit, bend_speed = columns.speeds("limit", places), columns.speeds("bend speed", places)
    grade = _grade(places, columns.values("altitude"), columns.values("grade"))
    return assembled(places[-1], name, limit, bend_speed, grade, columns.stops(places))


def vecto_road(table: Table, name: str) -> Road:
    """The road of a VECTO cycle by distance. Its target speeds are the limits."""
    rows = distance_rows(table)
    places = rows.distance - rows.distance[0]
    limit = Steps(places, np.maximum(rows.target_speed, LIMIT_RANGE[0]))
    grade = None if rows.grade is None else Steps(places, rows.grade)
    stops = np.column_stack([places, rows.stop, rows.stop, np.ones(places.size)])
    return assembled(places[-1], name, limit, grade=grade, stops=stops[rows.stop > 0])


def write_road(road: Road, path: Path) -> None:
    """Write the table from which `table_road` gives this road again."""
    places = np.union1d(road.distance, road.stops[:, PLACE])
    sections = road.section_at(places)
    columns: dict[str, list[object]] = {"distance [m]": places.tolist()}
    for text, speeds in ("speed limit [km/h]", road.limit), ("bend speed [km/h]", road.bend_speed):
        if np.isfinite(speeds).any():
            columns[text] = [v if v < np.inf else "none" for v in speeds[sections].tolist()]
    if road.grade is not None:
        columns["grade [%]"] = (100 * road.grade[sections]).tolist()
    stops = np.full((places.size, 4), np.nan)
    stops[np.searchsorted(places, road.stops[:, PLACE])] = road.stops
    stops[:, LONGEST] = np.maximum(stops[:, LONGEST], _BRIEFEST_WAIT)
    columns |= zip(("stop [s]", "longest stop [s]", "chance"), stops.T[1:].tolist(), strict=True)
    write_rows(path, list(columns), zip(*columns.values(), strict=True), digits=10)


def _places(distance: Floats | None, name: str) -> Floats:
    """The rows' distances from the first row [m]."""
    if distance is None or distance.size < 2:
        raise InputError("it needs two rows with a distance: the road's start and its end")
    if not (is_known := np.isfinite(distance)).all():
        row = is_known.argmin()
        where = f"the row after {distance[row - 1]:.0f} m" if row else "its first row"
        raise InputError(f"{where} has no distance; fill it in, or delete the row")
    if (falls := np.diff(distance) < 0).any():
        before, after = distance[falls.argmax() :][:2]
        raise InputError(
            f"its distance falls from {before:.10g} to {after:.10g} m; "
            "give each row's distance from the start of the road, in rising order"
        )
    if distance[0] != 0:
        warn(
            f"{name} begins at {distance[0]:.10g} m, and places are counted from there; "
            "add a row at 0 if the road begins earlier."
        )
    return np.asarray(distance - distance[0])


def _grade(places: Floats, altitude: Floats | None, grade: Floats | None) -> Steps | None:
    """The grade from the altitudes, whose climb is exact, or else as the table states it."""
    stated = None if grade is None else held(places, grade, before=0)
    if altitude is None:
        return stated
    is_known = np.isfinite(altitude)
    if stated is not None:
        difference = np.ptp((altitude - heights_at(places, stated))[is_known])
        span = float(np.ptp(altitude[is_known]))
        if difference > max(_CONTRADICTION, _CONTRADICTION_SHARE * span):
            raise InputError(
                f"its grade and its altitude differ by up to {difference:.0f} m of height; "
                "check their units, or keep one of them"
            )
        if not is_known[[0, -1]].all():
            return stated
    return grade_between(places, altitude, _resolution(altitude[is_known]) / _ROUNDING_GRADE)


def _resolution(altitudes: Floats) -> float:
    """The step that the altitudes were rounded to, up to a metre [m]."""
    steps = (1.0, 0.5, 0.3048, 0.1, 0.01)
    return next((s for s in steps if np.allclose(altitudes, (altitudes / s).round() * s, 0)), 0.0)
