"""Spreadsheets, Parquet, GPX and ASAM MDF, each through its own library."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pydcg._core.errors import InputError, import_extra
from pydcg.cleaning.cleaning import check_size
from pydcg.io.files import quietly, reading
from pydcg.io.logs.headers import header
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
        "id": [f"track {track + 1}" for _, track, *_ in walk],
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


def mdf_tables(path: Path) -> list[Table]:
    """The channels, on the union of their own times."""
    asammdf = import_extra("asammdf", "mdf")
    with path.open("rb") as stream:
        is_unfinalised = stream.read(7) == b"UnFinMF"
    # asammdf finalises a copy only when given a path. Given a stream, it fails more quietly.
    with (
        quietly(),
        path.open("rb") as stream,
        asammdf.MDF(path if is_unfinalised else stream) as mdf,
    ):
        channels = [
            (f"{channel.name} [{mdf.get_channel_unit(None, group, index)}]", group, index)
            for group, content in enumerate(mdf.groups)
            for index, channel in enumerate(content.channels)
            if index != mdf.masters_db.get(group) and content.channel_group.cycles_nr
        ]
    of_rows = {"time", "seconds", "date", "vehicle", "label"}
    is_raw = any(name.startswith("CAN_DataFrame") for name, _, _ in channels)
    channels = [c for c in channels if not header(c[0]).quantities & of_rows]
    if is_raw and all(name.startswith(("CAN_", "LIN_")) for name, _, _ in channels):
        raise InputError("it holds raw CAN frames; decode it with its DBC file, as asammdf can")

    def load(chosen: list[int]) -> dict[int, Any]:
        wanted = [k for k in chosen if k > 0]
        with reading(path, "an MDF file"), quietly(), asammdf.MDF(path) as mdf:
            signals = mdf.select([(None, *channels[k - 1][1:]) for k in wanted], validate=True)
            time = np.unique(np.concatenate([[], *(signal.timestamps for signal in signals)]))
            check_size(time.size)
            columns = {0: time, **{k: np.full(time.size, np.nan) for k in wanted}}
            for k, signal in zip(wanted, signals, strict=True):
                if signal.samples.dtype.kind in "fiu" and signal.samples.ndim == 1:
                    columns[k][np.searchsorted(time, signal.timestamps)] = signal.samples
        return {k: pd.Series(columns[k]) for k in chosen}

    return [Table(["time [s]", *(name.removesuffix(" []") for name, _, _ in channels)], load)]
