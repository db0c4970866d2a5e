"""Columns of numbers as text or as a sheet."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg.io.files import as_path, replacing

MAX_SHEET_ROWS = 1_048_575
_NUMBERS_AT_ONCE = 100_000
_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")


def write_table(path: Path, columns: Mapping[str, Any]) -> None:
    """Columns of numbers under one header line: a sheet for .xlsx, and otherwise commas."""
    with replacing(path) as stream:
        dump_table(stream, columns, path.suffix)


def table_path(path: Any) -> Path:
    """The path of a table that `write_rows` can write."""
    checked = as_path(path)
    if checked.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{checked.name} must end in .csv or .xlsx.")
    return checked


def write_rows(
    path: Path, headers: Sequence[str], rows: Iterable[Sequence[object]], digits: int = 6
) -> None:
    """A table of labels and numbers, in the same two forms. NaN is an empty cell."""
    is_sheet = table_path(path).suffix.lower() == ".xlsx"
    cells = [[_cell(value, is_sheet, digits) for value in row] for row in rows]
    with replacing(path) as stream:
        if is_sheet:
            _check_sheet(len(cells))
            _dump_sheet(stream, headers, cells)
        else:
            text = io.StringIO()
            csv.writer(text, lineterminator="\n").writerows([headers, *cells])
            # Excel needs the byte order mark to show m/s².
            stream.write(text.getvalue().encode("utf-8-sig", "replace"))


def _cell(value: object, is_sheet: bool, digits: int) -> object:
    if isinstance(value, str) and not is_sheet and value.startswith(_FORMULA_SIGNS):
        return f"'{value}"  # a spreadsheet would run a trip's name as a formula
    if not isinstance(value, float):
        return value
    if math.isinf(value):
        return str(value)
    return None if math.isnan(value) else float(f"{value:.{digits}g}")


def dump_table(stream: BinaryIO, columns: Mapping[str, Any], suffix: str) -> None:
    """`write_table` into a stream."""
    rows = np.column_stack(list(columns.values()))
    if suffix.lower() == ".xlsx":
        _check_sheet(len(rows))
        rounded = np.column_stack([rows[:, 0], rows[:, 1:].round(10)])
        _dump_sheet(stream, list(columns), rounded.tolist())
        return
    header = io.StringIO()
    csv.writer(header, lineterminator="\n").writerow(columns)
    stream.write(header.getvalue().encode())
    dump_rows(stream, rows, b",")


def dump_rows(stream: BinaryIO, rows: Floats, separator: bytes) -> None:
    """Lines of numbers with ten digits, but the first column, a time or a place, in full.

    Rounded times would have uneven steps at 1/3 s, which Drive Cycle Source refuses.
    """
    first = rows[:, 0]
    is_short = np.allclose(first.round(6), first, rtol=1e-15, atol=0)  # 0.3, not 0.3000…04
    line = separator.join([b"%.14g" if is_short else b"%r", *[b"%.10g"] * (rows.shape[1] - 1)])
    step = -(-_NUMBERS_AT_ONCE // rows.shape[1])
    for start in range(0, len(rows), step):
        block = rows[start : start + step]
        stream.write((line + b"\n") * len(block) % tuple(block.ravel().tolist()))


def _check_sheet(rows: int) -> None:
    if rows > MAX_SHEET_ROWS:
        raise InputError(f"A sheet cannot hold {rows:,} rows; write a .csv or .mat file.")


def _dump_sheet(stream: BinaryIO, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    import xlsxwriter

    packed = io.BytesIO()
    with xlsxwriter.Workbook(
        packed, {"in_memory": True, "nan_inf_to_errors": True, "strings_to_formulas": False}
    ) as workbook:
        sheet = workbook.add_worksheet()
        sheet.set_column(0, len(headers), 14)
        sheet.write_row(0, 0, headers)
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 0, row)
    stream.write(packed.getbuffer())
