"""Delimited text, also gzipped."""

import csv
import gzip
import re
import statistics
from pathlib import Path
from typing import Any

import charset_normalizer
import pandas as pd

from pydcg.errors import FileError, InputError
from pydcg.formats.files import reading
from pydcg.formats.logs.layout import HEAD_ROWS, find_headers, is_data
from pydcg.formats.logs.table import Table

MAX_BYTES = 2**30  # unpacked
_HEAD_BYTES = 2**16
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
_SPACES = r"\s+"
# A header ends at its unit, in brackets or after a comma, or at a wide space.
_SPACED_HEADER = re.compile(r"\S.*?(?:[\])]|, ?[\w/]+|(?=\s\s|\t)|$)")


def text_tables(path: Path) -> list[Table]:
    """The file's table. Only the columns that are asked for are parsed."""
    packed = path.suffix.lower() == ".gz"
    with (gzip.open if packed else open)(path, "rb") as stream:
        head = stream.read(_HEAD_BYTES)
    _check_size(path, packed)
    match = charset_normalizer.from_bytes(
        head[:4096], steps=1, threshold=1.0, cp_isolation=_ENCODINGS, language_threshold=1.0
    ).best()
    encoding = match.encoding if match else "utf_8"
    lines = re.split(r"\r\n|\r|\n", head.decode(encoding, "replace").lstrip("\ufeff"), HEAD_ROWS)
    lines = lines[:-1] if len(lines) > HEAD_ROWS or len(head) == _HEAD_BYTES else lines
    separator = _separator(lines)
    rows = [_cells(line, separator) for line in lines]
    headers, first = find_headers(rows)
    if first == len(rows):
        raise InputError("it holds no rows of numbers; give a log with time and speed columns")
    width = statistics.mode(len(cells) for cells in rows[first : first + 20] if any(cells))
    if len(headers) == 1 < width:
        if separator == ",":  # one column, with decimal commas
            separator, width = ";", 1
        else:
            headers = _SPACED_HEADER.findall(headers[0])
    elif separator == _SPACES and len(headers) != width:
        headers = _SPACED_HEADER.findall(next(filter(str.strip, lines[first - 1 :: -1])))
    filled = max(len(cells) - (cells[-1] == "") for cells in rows[first : first + 3] if cells)
    if filled > len(headers) and width > 1:
        raise InputError(
            f"its rows have {filled} cells under {len(headers)} headers; give each column a "
            "header, and use another separator than the decimal mark"
        )
    has_commas = separator != "," and any(re.search(r"\d,\d", line) for line in lines[first:])

    def load(chosen: list[int]) -> dict[int, Any]:
        with reading(path, "a table of text"):
            frame = pd.read_csv(
                path,
                sep=separator,
                header=None,
                names=range(len(headers)),
                index_col=False,
                usecols=chosen,
                skiprows=first,
                decimal="," if has_commas else ".",
                na_values=["-"],
                skipinitialspace=True,
                encoding=encoding,
                encoding_errors="replace",
                compression="gzip" if packed else None,
                low_memory=False,
            )
        return {k: frame[k] for k in chosen}

    return [Table(headers, load)]


def _check_size(path: Path, packed: bool) -> None:
    size = path.stat().st_size
    if packed and size > 4:
        with path.open("rb") as stream:
            stream.seek(-4, 2)
            size = max(size, int.from_bytes(stream.read(), "little"))  # gzip's own record
    if size > MAX_BYTES:
        raise FileError(
            f"{path.name} is cut short or holds over {MAX_BYTES / 2**30:g} GB of text; "
            "copy it again, or split it into several files."
        )


def _separator(lines: list[str]) -> str:
    """The first separator that splits most of the last lines into values."""
    sample = [line for line in lines if line.strip()][-9:]
    for separator in ("\t", ";", "|", ",", _SPACES):
        splits = (_cells(line, separator) for line in sample)
        if separator == "," and all(re.fullmatch(r"\s*[\d,-]+( +[\d,-]+)+\s*", x) for x in sample):
            if not any(", " in line for line in sample):
                continue  # spaces between numbers with decimal commas
        if 2 * sum(len(cells) > 1 and is_data(cells) for cells in splits) > len(sample):
            return separator
    return ","


def _cells(line: str, separator: str) -> list[str]:
    if separator == _SPACES:
        return line.split()
    if '"' not in line:
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
