"""Vectors, matrices, tables and Simulink's structs in a MAT file, as tables."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from pydcg.io import mat
from pydcg.io.logs.headers import header
from pydcg.io.logs.table import Table, default_headers

_DEPTH = 3


def mat_tables(variables: Mapping[str, Any], speed_unit: str | None) -> list[Table]:
    """Tables with named columns if one names a speed, and otherwise the bare arrays."""
    named = list(_named(variables, _DEPTH))
    if any(table.holding("speed") for table in named):
        return named
    bare = {name: columns for name, value in variables.items() if (columns := _bare(value))}
    speeds = {name: bare[name] for name in bare if "speed" in header(name).quantities}
    if len(bare) > 1:
        bare = speeds or {name: own for name, own in bare.items() if _is_cycle(name, own)}
    return [*(_bare_table(name, own, speed_unit) for name, own in bare.items()), *named]


def _is_cycle(name: str, columns: list[Any]) -> bool:
    """Whether an array among others is [time, speed], with a name that says nothing else."""
    is_other = header(name).quantities - {"label", "vehicle"}
    return len(columns) == 2 and not is_other and bool((np.diff(columns[0]) > 0).all())


def _bare_table(name: str, columns: list[Any], speed_unit: str | None) -> Table:
    headers = default_headers(len(columns))
    unit, _ = header(name).unit("speed") or (speed_unit, 0)
    headers[-1] += f" [{unit}]" if unit else ""
    return Table.of(headers, columns, name=name)


def _named(fields: Mapping[str, Any], depth: int) -> Iterator[Table]:
    """Vectors of one length form a table, in the file and in each struct."""
    vectors = {name: value.ravel() for name, value in fields.items() if _is_vector(value)}
    steps = [mat.plain(value) for name, value in fields.items() if name.lower() in ("ts", "dt")]
    ts = next((step for step in steps if isinstance(step, float)), None)
    for size in sorted({vector.size for vector in vectors.values()}):
        same = {name: vector for name, vector in vectors.items() if vector.size == size}
        yield Table.of(list(same), list(same.values()), ts)
    for name, value in fields.items():
        if (labelled := _labelled_signals(value, name)) is not None:
            yield labelled
        if hasattr(value, "columns"):
            yield Table.of_frame(value, name)
        for element in mat.records(value) if depth else ():
            yield from _named(element, depth - 1)


def _labelled_signals(value: Any, name: str) -> Table | None:
    """Simulink's structure with time, with each signal under its label."""
    structure = next(iter(mat.records(value)), {})
    time: Any = structure.get("time")
    if not _is_vector(time):
        return None
    headers, columns = ["time [s]"], [time.ravel()]
    for number, signal in enumerate(mat.records(structure.get("signals")), 1):
        values: Any = signal.get("values")
        if _is_vector(values) and np.size(values) == time.size:
            headers.append(mat.text(signal.get("label")) or f"signal {number}")
            columns.append(np.ravel(values))
    return Table.of(headers, columns, name=name) if headers[1:] not in ([], ["signal 1"]) else None


def _is_vector(value: Any) -> bool:
    is_numeric = isinstance(value, np.ndarray) and value.dtype.kind in "fiuMm"
    return is_numeric and value.size > 2 and value.size == max(value.shape)


def _bare(value: Any) -> list[Any]:
    """The columns of a long matrix, or of a structure with time."""
    signal = mat.record(value)
    pair: list[Any] = [signal.get("time"), mat.record(signal.get("signals")).get("values")]
    if all(map(_is_vector, pair)) and pair[0].size == pair[1].size:
        return [vector.ravel() for vector in pair]
    is_matrix = isinstance(value, np.ndarray) and value.dtype.kind in "fiu" and value.ndim == 2
    if is_matrix and max(value.shape) >= 10 * min(value.shape) > 0:
        return list(value.T if len(value) > value.shape[1] else value)
    return []
