"""A TPM's table of trips as fields of `analysisInfo`, and how it follows edits of `statMatrix`."""

from dataclasses import replace
from typing import Any

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg.io import mat
from pydcg.io.thesis.vehicle_struct import vehicle_from_struct, vehicle_to_struct
from pydcg.measures.outline import BRAKING, LORRY_BRAKING, METRES, SQUARED_POWER, STRETCH
from pydcg.measures.variables import INDEX, NAMES, THESIS_NAMES
from pydcg.model.trip_table import TRIP, TripTable

_VERSION_2_FIELDS = ("fragments", "fragmentsInBands", "tripFacts")
TRIP_FIELDS = ("trips", "outlines", "vehicles", *_VERSION_2_FIELDS)

# The table's columns, and their fields in the struct `trips`.
_COLUMNS = {
    "values": "values",
    "level_energy": "levelEnergy",
    "energy": "energy",
    "is_fragment": "isFragment",
    "vehicle": "vehicle",
    "owner": "owner",
    "stretches": "stretches",
}
_OUTLINE_WIDTH = STRETCH.itemsize // np.dtype(np.float32).itemsize
_LARGEST = 1e15  # No true value comes near this.
_LATEST_DEPARTURE = 1e11  # [s]; about 3000 years
_MTF = INDEX["MTF"]


def trips_to_fields(table: TripTable) -> dict[str, Any]:
    """The fields. A trip's `vehicle` counts from 1, as MATLAB does."""
    columns = {field: table.rows[name].astype(np.float64) for name, field in _COLUMNS.items()}
    if table.has_days:
        columns["departure"] = table.rows["departure"].copy()
    return {
        "trips": columns | {"vehicle": columns["vehicle"] + 1},
        "outlines": table.outlines.view(np.float32).reshape(-1, _OUTLINE_WIDTH).astype(np.float64),
        "vehicles": [vehicle_to_struct(vehicle) for vehicle in table.vehicles],
    }


def trips_from_fields(statistics: Floats, info: dict[str, Any]) -> tuple[TripTable, bool]:
    """The table that begins with the rows of `statistics`, and whether its trips are as fitted."""
    if mat.is_empty(info.get("trips")):
        return _migrated(statistics, info)
    return _matched(statistics, _stored(info))


def _stored(info: dict[str, Any]) -> TripTable:
    fields = mat.record(info["trips"])
    vehicles = tuple(map(vehicle_from_struct, mat.records(info["vehicles"])))
    outlines = _numbers(info["outlines"], _OUTLINE_WIDTH).astype(np.float32, order="C")
    rows = np.zeros(len(_numbers(fields["values"], len(NAMES))), TRIP)
    for name, field in _COLUMNS.items():
        column = _numbers(fields[field], *TRIP[name].shape)
        if TRIP[name].base.kind != "f" and not (column >= 0).all():
            raise ValueError(field)
        rows[name] = column
    rows["vehicle"] -= 1
    rows["departure"] = _numbers(fields.get("departure", np.nan))
    table = TripTable(rows, outlines.view(STRETCH).ravel(), vehicles)
    always_known = [table.outlines[name] for name in ("seconds", "wait", "top_speed", "end_speed")]
    if not (
        rows["stretches"].min() > 0
        and rows["stretches"].sum() == len(outlines)
        and 0 <= rows["vehicle"].min() <= rows["vehicle"].max() < len(vehicles)
        and np.min([*always_known, table.outlines["efforts"][:, METRES]]) >= 0
        and not (np.abs(rows["departure"]) > _LATEST_DEPARTURE).any()
        and np.isfinite(table.values[:, :_MTF]).all()
    ):
        raise ValueError("trips")
    return table


def _numbers(value: Any, *width: int) -> Floats:
    values = arguments.numbers(value, "analysisInfo").reshape(-1, *width)
    if (np.abs(values) > _LARGEST).any():
        raise ValueError("analysisInfo")
    return values


def _matched(statistics: Floats, stored: TripTable) -> tuple[TripTable, bool]:
    """Rows may have been reordered, removed, repeated or added. Each finds its trip by its values.

    The stored fragments follow, unless they were rows of `statMatrix` themselves.
    """
    count, width = len(statistics), len(THESIS_NAMES)
    fitted = stored.values[: stored.count_in_bands]
    is_untouched = np.array_equal(statistics[:, :width], fitted[:, :width])
    places = {row[:width].tobytes(): place for place, row in enumerate(fitted)}
    found = np.array([places.get(row[:width].tobytes(), -1) for row in statistics])
    found = np.arange(count) if is_untouched else found

    # An MTF that was left as it was saved belongs to the rows as they were saved.
    given = statistics.copy()
    if np.array_equal(statistics[:, _MTF], fitted[:, _MTF]):
        is_edited_in_place = (found < 0) & ~np.isin(np.arange(count), found)
        given[~is_edited_in_place, _MTF] = np.nan
    added = TripTable.of_values(given[found < 0], stored.median_vehicle)
    found[found < 0] = len(stored) + np.arange(len(added))
    order = np.append(found, np.arange(len(fitted), len(stored)))
    table = TripTable.total([stored, added]).chosen(order)

    values = table.values.copy()
    values[:count, _MTF] = np.where(np.isnan(given[:, _MTF]), values[:count, _MTF], given[:, _MTF])
    are_as_fitted = np.array_equal(np.sort(found), np.arange(len(fitted)))
    if not are_as_fitted:
        table = table.without_days()  # A day would lack a trip, or repeat one.
    return table.with_column("values", values), are_as_fitted


def _migrated(statistics: Floats, info: dict[str, Any]) -> tuple[TripTable, bool]:
    """The table of another program's TPM, or of format version 1 or 2."""
    fragments, in_bands, facts = (
        np.zeros((0, width)) if mat.is_empty(info.get(name)) else _numbers(info[name], width)
        for name, width in zip(_VERSION_2_FIELDS, (len(NAMES), 1, 5), strict=True)
    )
    if not np.isfinite([*fragments.flat, *in_bands.flat]).all():
        raise ValueError("fragments")
    values = np.vstack([statistics, fragments])
    table = TripTable.of_values(values, vehicle_from_struct(info.get("car")))
    table = table.with_column(
        "is_fragment", np.arange(len(table)) >= len(statistics) - in_bands.sum()
    )
    if len(facts) != len(table):
        return table, False

    # Version 2 kept three mean powers, the net climb and the MTF with grade.
    seconds, km = values[:, INDEX["drivingTime"]], values[:, INDEX["drivingDistance"]]
    climb, graded_mtf = facts[:, 3], facts[:, 4]
    outlines = table.outlines.copy()
    outlines["efforts"][:, [LORRY_BRAKING, BRAKING, SQUARED_POWER]] = (
        facts[:, :3] * seconds[:, None]
    )
    outlines["climb"] = np.nan_to_num(climb)
    outlines["squared_grade"] = np.where(outlines["climb"] == 0, 0, np.nan)
    energy = np.where(np.isnan(graded_mtf), table.rows["energy"], graded_mtf * km)
    return replace(table.with_column("energy", energy), outlines=outlines), True
