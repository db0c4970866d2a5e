"""VECTO's driving cycles, by time and by distance. The format fixes their units."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg.io.logs.headers import header
from pydcg.io.logs.table import Table, numbers
from pydcg.measures.states import KMH

_UNITS = {"t": "s", "v": "km/h", "grad": "%"}
_ACCELERATION = 1.0  # With which the target speeds are followed [m/s²].
_LONGEST_ROAD = 2_500_000.0  # The road is driven metre by metre, so this limits the memory [m].
_SAME_STOP = 10.0  # Two stop rows that lie further apart than this lack a speed between them [m].
_SHORTEST_STOP = 1.0  # The wait at a stop that states none, as VECTO has it for the first [s].


class DistanceRows(NamedTuple):
    """A cycle by distance. Each row's target speed and grade hold until the next row.

    Attributes:
        distance: Where each row begins [m]. It rises from row to row.
        target_speed: The speed that the driver aims at, also when leaving a stop [km/h].
        grade: Rise over run, or None where the file has no such column.
        stop: The wait at the row's distance [s]. It is zero where the vehicle does not stop.
    """

    distance: Floats
    target_speed: Floats
    grade: Floats | None
    stop: Floats


def is_vecto(table: Table, suffix: str) -> bool:
    """Whether a table of text is one of VECTO's cycles."""
    return suffix == ".vdri" or any(text.lower().startswith("<v>") for text in table.headers)


def is_by_distance(table: Table) -> bool:
    """Whether a VECTO cycle gives target speeds along a road, and no times."""
    keys = _keys(table)
    return "t" not in keys and "s" in keys and "v" in keys


def vecto_table(table: Table) -> Table:
    """The cycle by time, with units in its headers. A cycle by distance is driven first."""
    if is_by_distance(table):
        return _driven(distance_rows(table))
    with_units = [
        f"{text.split()[0]} [{_UNITS[key]}]" if key in _UNITS else text
        for key, text in zip(_keys(table), table.headers, strict=True)
    ]
    return replace(table, headers=with_units)


def distance_rows(table: Table) -> DistanceRows:
    """The rows of a cycle by distance. Consecutive stop rows become one stop."""
    keys = _keys(table)
    cells = table.load([keys.index(key) for key in ("s", "v", "grad", "stop") if key in keys])
    columns = {keys[k]: numbers(column) for k, column in cells.items()}
    is_filled = np.isfinite(list(columns.values())).any(axis=0)
    columns = {key: values[is_filled] for key, values in columns.items()}
    for key, values in columns.items():
        if key != "stop" and not np.isfinite(values).all():
            raise InputError(f"a row has no number in its column <{key}>; fill it in")
    distance, target = columns["s"], columns["v"]
    wait = np.nan_to_num(columns.get("stop", np.zeros(distance.size)))
    if not target.any() or (target < 0).any() or (wait < 0).any():
        raise InputError("it needs a target speed above zero, and no negative speed or stop time")

    gaps = np.diff(distance)
    continues_stop = (target[:-1] == 0) & ((target[1:] == 0) | (wait[1:] > 0))
    if (gaps[continues_stop] > _SAME_STOP).any():
        raise InputError("it has a stretch of road with a speed of zero; give that a speed")
    if (gaps < 0).any() or not (gaps > 0).any():
        raise InputError("its distance must rise from row to row; check the column <s>")

    # The waits of one stop add up in its first row. The final stop lies at the end of the road.
    first_rows = np.flatnonzero(np.append(True, ~continues_stop))
    stop = np.zeros(distance.size)
    stop[first_rows] = np.add.reduceat(wait, first_rows)
    stop[first_rows[(target[first_rows] == 0) & (stop[first_rows] == 0)]] = _SHORTEST_STOP
    stop[[first_rows[-1], -1]] = stop[[-1, first_rows[-1]]]

    # After a stop, the driver aims at the next target speed above zero.
    moving = np.flatnonzero(target > 0)
    next_moving = np.searchsorted(moving, np.arange(target.size)).clip(max=moving.size - 1)
    target = target[moving[next_moving]]

    # Of several rows at one distance, the last holds from there on.
    last_rows = np.flatnonzero(np.append(gaps > 0, True))
    stop = np.add.reduceat(stop, np.append(0, last_rows[:-1] + 1))
    grade = columns["grad"][last_rows] / 100 if "grad" in columns else None
    return DistanceRows(distance[last_rows], target[last_rows], grade, stop)


def _keys(table: Table) -> list[str]:
    """The columns' names without brackets and units, such as `v`."""
    return [header(text).words.partition(" ")[0] for text in table.headers]


def _driven(rows: DistanceRows) -> Table:
    """The drive that follows the target speeds as closely as `_ACCELERATION` allows."""
    start, end = rows.distance[[0, -1]]
    if not end - start <= _LONGEST_ROAD:
        raise InputError(f"its road is over {_LONGEST_ROAD / 1000:,.0f} km long; split it")
    stops = rows.distance[rows.stop > 0]
    # Two stops need a point between them, at which the vehicle moves.
    between_stops = (stops[1:] + stops[:-1]) / 2
    road = np.unique(np.concatenate([rows.distance, np.arange(start, end), between_stops]))
    row = np.searchsorted(rows.distance, road, side="right") - 1
    wait = np.where(road == rows.distance[row], rows.stop[row], 0.0)

    # At a constant acceleration, the squared speed changes linearly with the distance.
    squared_speed = np.where(wait > 0, 0.0, np.square(rows.target_speed[row] / KMH))
    change = 2 * _ACCELERATION * (road - start)
    squared_speed = np.minimum.accumulate(squared_speed - change) + change
    squared_speed = np.minimum.accumulate((squared_speed + change)[::-1])[::-1] - change
    speed = np.sqrt(np.where(wait > 0, 0.0, squared_speed.clip(1e-12)))

    driving_time = np.diff(road) / ((speed[1:] + speed[:-1]) / 2)
    arrival = np.append(0, np.cumsum(driving_time + wait[:-1]))
    time = np.column_stack([arrival, arrival + wait]).ravel()
    columns = {
        f"time [s], driving <v> at {_ACCELERATION:g} m/s²": time,
        "<v> [km/h]": KMH * speed.repeat(2),
    }
    if rows.grade is not None:
        columns["<grad> [%]"] = 100 * rows.grade[row].repeat(2)
    is_new_time = np.diff(time, prepend=-1) > 0
    table = Table.of(list(columns), [values[is_new_time] for values in columns.values()])
    return replace(table, corners=True)
