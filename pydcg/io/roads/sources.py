"""A road from whatever a caller has. pandas is imported only for what needs it."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pydcg._core.errors import InputError
from pydcg._core.options import refuse_unused
from pydcg.cycles.roads.route import Route, checked_route
from pydcg.io import mat
from pydcg.io.builtin.standards import standard_name
from pydcg.io.files import as_path
from pydcg.io.logs.log_file import suffix_of
from pydcg.io.logs.options import AS_STATED, ReadingOptions
from pydcg.io.logs.sources import one_recording
from pydcg.io.roads.drives import drive_road
from pydcg.io.roads.options import AS_IT_IS, RoadOptions
from pydcg.trips.road import CHANCE, LONGEST, PLACE, SHORTEST, Road

if TYPE_CHECKING:
    from pydcg.io.logs.table import Table

_TYPED_LEGS = re.compile(r"\s*[\d.]+\s*:[\d\s.,;:eE+-]*")
_FOR_TRACKS = ("sideways_acceleration", "planned")


def as_road(
    source: Any, options: RoadOptions = AS_IT_IS, reading: ReadingOptions = AS_STATED
) -> Road:
    """The road in a `Road`, its dict, legs, a table, a track or a drive, or in a file of one."""
    road = _as_given(source)
    if road is not None:
        refuse_unused(reading.changed(), "This road is no log")
        options.refuse(_FOR_TRACKS, "This road is no planned track")
    else:
        road = _from_tables(source, options, reading)
    if road is None:
        options.refuse(_FOR_TRACKS, "A logged drive gives no bends, unless it is read as planned")
        road = drive_road(one_recording(source, reading))
    return _arranged(road, options)


def as_route(source: Any) -> Route:
    """What `generate` drives: legs and `"rde"` as they are, and else the source's road."""
    is_word = isinstance(source, str) and source.isalpha() and not os.path.lexists(source)
    if are_legs(source) or (is_word and standard_name(source) is None):
        return checked_route(source)
    return as_road(source)


def are_legs(source: Any) -> bool:
    """Whether a value is meant as pairs of speed limit and length, or as `"rde"`."""
    if isinstance(source, str):
        return source.strip().lower() == "rde" or _TYPED_LEGS.fullmatch(source) is not None
    if isinstance(source, Mapping):
        return not any(isinstance(key, str) for key in source)
    if isinstance(source, list | tuple):
        return all(isinstance(leg, list | tuple | np.ndarray | int | float) for leg in source)
    return isinstance(source, np.ndarray | memoryview) and not mat.is_struct(source)


def _as_given(source: Any) -> Road | None:
    """The road, if the source is one already."""
    if isinstance(source, Road):
        return source
    if are_legs(source):
        legs = checked_route(source)
        if not isinstance(legs, tuple):
            raise InputError("The RDE rules are no particular road; check them with check_rde.")
        return Road.of_legs(legs)
    if isinstance(source, Mapping) and "velocity" not in source:
        return Road.from_dict(source)
    return None


def _from_tables(source: Any, options: RoadOptions, reading: ReadingOptions) -> Road | None:
    """The road in a file or a DataFrame, or None if the source is a drive."""
    is_file = isinstance(source, str | os.PathLike) and not standard_name(source)
    if not (is_file or hasattr(source, "columns")):
        return None
    from pydcg.io.logs.table import Table

    name = as_path(source).name if is_file else "the table"
    try:
        found = _in_file(as_path(source), options) if is_file else [Table.of_frame(source)]
        return found if isinstance(found, Road) else _in_tables(found, name, options, reading)
    except InputError as error:
        error.args = (f"Cannot read the road in {name}: {str(error).rstrip('.')}.",)
        raise


def _in_file(path: Path, options: RoadOptions) -> "Road | list[Table]":
    """A saved road, or the tables that may hold one."""
    from pydcg.io.logs.extraction import saved_tables
    from pydcg.io.logs.readers.mat_tables import mat_tables
    from pydcg.io.roads.tracks import gpx_table

    if suffix_of(path) == ".gpx":
        table, has_times = gpx_table(path)
        return [] if has_times and not options.planned else [table]
    if suffix_of(path) != ".mat":
        return saved_tables(path)
    variables = mat.read_mat(path)
    saved = [value for value in variables.values() if mat.is_struct(value, "distance", "stops")]
    if len(saved) > 1 or (saved and saved[0].size != 1):
        raise InputError("it holds several roads; save one of them alone")
    if saved:
        options.refuse(_FOR_TRACKS, "a saved road is no planned track")
        return Road.from_dict(mat.plain(saved[0]))
    is_driving = any(mat.is_struct(value, "velocity") for value in variables.values())
    return [] if is_driving else mat_tables(variables, None)


def _in_tables(
    tables: "list[Table]", name: str, options: RoadOptions, reading: ReadingOptions
) -> Road | None:
    """The road in the one table that holds one, or None if the tables are logs."""
    from pydcg.io.logs.readers import vecto
    from pydcg.io.roads.columns import RoadColumns
    from pydcg.io.roads.tables import table_road, vecto_road
    from pydcg.io.roads.tracks import track_road

    for table in tables:
        if vecto.is_vecto(table, suffix_of(Path(name))):
            if not vecto.is_by_distance(table):
                return None
            refuse_unused([*reading.changed()], "a VECTO cycle fixes its columns and units")
            options.refuse(_FOR_TRACKS, "a VECTO cycle has no bends")
            return vecto_road(table, name)

    # These options say that the rows follow each other in time.
    if not tables or (reading.changed().keys() & {"time", "ts"} and not options.planned):
        return None
    found = {table: RoadColumns(table, reading.unit) for table in tables}
    roads = {
        table: columns
        for table, columns in found.items()
        if (options.planned or not columns.is_log) and (columns.has("distance") or columns.is_track)
    }
    if not roads and any(columns.has_clock for columns in found.values()):
        return None
    if not roads:
        raise InputError(
            f"none of its columns {tables[0].listed()} is a distance; give a table with a header "
            "such as 'distance [m]', a track of positions, or a log with a time column or with ts"
        )
    if len(roads) > 1:
        sheets = ", ".join(repr(table.name) for table in roads)
        raise InputError(f"each of {sheets} holds a road; save one of them alone")
    (columns,) = roads.values()
    refuse_unused([key for key in reading.changed() if key != "unit"], "it is no log")
    if columns.is_track:
        road = track_road(columns, options.sideways_acceleration, name)
    else:
        options.refuse(_FOR_TRACKS, "it has no positions, and so no bends")
        road = table_road(columns, name)
    columns.warn_of_unused(name)
    return road


def _arranged(road: Road, options: RoadOptions) -> Road:
    """The road with the caller's limit, in the direction and as often as it is to be driven."""
    if options.limit is not None:
        if np.isfinite(road.limit).all():
            options.refuse(["limit"], "The road has a speed limit everywhere")
        road = replace(road, limit=np.where(np.isinf(road.limit), options.limit, road.limit))
    if options.reverse:
        road = road.reversed()
    if options.repeat == 1 and not options.round_trip:
        options.refuse(["layover"], "The road is driven only once")
        return road

    whole = (road.then(road.reversed()) if options.round_trip else road).repeated(options.repeat)
    if options.layover is None and not options.round_trip:
        return whole
    # The joins are taken from the edges, so that a stop that is there already has the same place.
    joins = whole.distance[road.limit.size : -1 : road.limit.size]
    layovers = np.zeros((joins.size, 4))
    layovers[:, PLACE], layovers[:, CHANCE] = joins, 1
    layovers[:, [SHORTEST, LONGEST]] = options.layover or 0
    return replace(whole, stops=np.vstack([whole.stops, layovers]))
