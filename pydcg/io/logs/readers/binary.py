"""Spreadsheets, Parquet and GPX, each through its own library."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pydcg._core.errors import InputError, import_extra
from pydcg.cleaning.log import check_size
from pydcg.io.files import quietly, reading
from pydcg.io.logs.readers.layout import HEAD_ROWS, find_headers
from pydcg.io.logs.readers.text import check_bytes, opened
from pydcg.io.logs.table import Table


def sheet_tables(path: Path) -> list[Table]:
    """A table for each sheet that holds numbers."""
    from python_calamine import CalamineWorkbook

    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_bytes(path, sum(member.file_size for member in archive.infolist()))
    with quietly(), CalamineWorkbook.from_path(str(path)) as workbook:
        sheets = {n: workbook.get_sheet_by_name(n).to_python() for n in workbook.sheet_names}
    tables = []
    for name, rows in sheets.items():
        headers, first = find_headers([list(map(str, row)) for row in rows[:HEAD_ROWS]])
        if first < min(len(rows), HEAD_ROWS):
            columns = [np.array(column, object) for column in zip(*rows[first:], strict=True)]
            typed = [pd.Series(column).infer_objects() for column in columns]
            tables.append(Table.of(headers, typed, name=name))
    return tables


def parquet_tables(path: Path) -> list[Table]:
    """The file's table."""
    file = import_extra("pyarrow.parquet", "parquet").ParquetFile(path)
    check_size(file.metadata.num_rows)
    names = file.schema_arrow.names

    def load(chosen: list[int]) -> dict[int, Any]:
        with reading(path, "a Parquet file"):
            columns = file.read(columns=[names[k] for k in chosen])
            return {k: columns[names[k]].to_pandas() for k in chosen}

    # pandas saves an index without a name under this one; whole numbers only count the rows.
    index = [f.name for f in file.schema_arrow if not str(f.type).startswith("int")]
    return [Table(["time" if n == "__index_level_0__" and n in index else n for n in names], load)]


def gpx_tables(path: Path) -> list[Table]:
    """The track points of all tracks."""
    with opened(path) as stream:
        walk = list(import_extra("gpxpy", "gpx").parse(stream).walk())
    points = [point for point, *_ in walk]
    if not any(point.time for point in points):
        raise InputError("it has no track points with times; export a recorded track, not a route")
    columns = {
        "time": pd.to_datetime([point.time for point in points], utc=True),
        "speed [m/s]": np.array([_gpx_speed(point) for point in points], float),
        "track": [f"track {track + 1}" for _, track, *_ in walk],
        "latitude": [point.latitude for point in points],
        "longitude": [point.longitude for point in points],
        "elevation [m]": np.array([point.elevation for point in points], float),
    }
    return [Table.of(list(columns), list(columns.values()))]


def _gpx_speed(point: Any) -> float | None:
    """GPX 1.0 has an element for it. In 1.1, each maker has its own extension."""
    elements = (element for extension in point.extensions for element in extension.iter())
    speeds = (e.text for e in elements if str(e.tag).rpartition("}")[2].lower() == "speed")
    speed = next((text for text in speeds if text and text.strip()), point.speed)
    return None if speed is None else float(speed)
