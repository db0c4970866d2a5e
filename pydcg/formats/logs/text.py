"""Delimited text, also gzipped."""

import csv
import gzip
import io
import re
import statistics
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import charset_normalizer
import pandas as pd

from pydcg.errors import FileError, InputError
from pydcg.formats.files import reading
from pydcg.formats.logs.layout import HEAD_ROWS, find_headers, is_data, names_time_and_speed
from pydcg.formats.logs.table import Table

MAX_BYTES = 2**29  # unpacked
_HEAD_BYTES = (2**11, 2**16, 2**20)  # read ever more until rows of data appear
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
_SPACES = r"\s+"
_PLAIN_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?Z?")
_SPACED_COMMA_NUMBERS = re.compile(r" *-?\d+(,\d+)?( +-?\d+(,\d+)?)+ *")
# A header ends at its unit, in brackets or after a comma, or at a wide space.
_SPACED_HEADER = re.compile(r"\S.*?(?:[\])]|, ?[\w/]+|(?=\s\s|\t)|$)")


def text_tables(path: Path) -> list[Table]:
    """The file's table. Only the columns that are asked for are parsed."""
    content = _content(path)
    for size in _HEAD_BYTES:
        head = content[:size]
        encoding = _encoding(head[:2048])
        lines = re.split(
            r"\r\n|\r|\n", head.decode(encoding, "replace").lstrip("\ufeff"), maxsplit=HEAD_ROWS
        )
        lines = lines[:-1] if len(lines) > HEAD_ROWS or len(head) == size else lines
        separator = _separator(lines)
        rows = [_cells(line, separator) for line in lines]
        headers, first = find_headers(rows)
        if len(head) < size or (0 < first < len(rows) - 8 and names_time_and_speed(headers)):
            break
    if first == len(rows):
        raise InputError("it holds no rows of numbers; give a log with time and speed columns")
    separator, headers = _fitted(headers, separator, lines[:first], rows[first : first + 20])
    has_commas = separator != "," and any(re.search(r"\d,\d", line) for line in lines[first:])
    # pandas is fastest at ISO dates while it reads. Where that fails they stay text.
    stamps = {k for k, cell in enumerate(rows[first]) if _PLAIN_ISO.fullmatch(cell)}

    def load(chosen: list[int]) -> dict[int, Any]:
        with reading(path, "a table of text"):
            frame = pd.read_csv(
                io.BytesIO(content),
                sep=separator,
                header=None,
                names=range(len(headers)),
                index_col=False,
                usecols=chosen,
                skiprows=first,
                parse_dates=[k for k in chosen if k in stamps],
                date_format="ISO8601",
                decimal="," if has_commas else ".",
                na_values=["-"],
                skipinitialspace=True,
                encoding=encoding.replace("_", "-"),
                encoding_errors="replace",
                low_memory=False,
            )
        return {k: frame[k] for k in chosen}

    return [Table(headers, load)]


def _encoding(head: bytes) -> str:
    matches = charset_normalizer.from_bytes(
        head, steps=1, chunk_size=64, threshold=1.0, cp_isolation=_ENCODINGS, language_threshold=1.0
    )
    return next((match.encoding for match in matches), "utf_8")


def _fitted(
    headers: list[str], separator: str, above: list[str], rows: list[list[str]]
) -> tuple[str, list[str]]:
    """The separator and headers, mended where the header line is not split as the rows are."""
    width = statistics.mode(len(cells) for cells in rows if any(cells))
    if len(headers) == 1 < width and separator == ",":
        return ";", headers  # one column, with decimal commas
    if len(headers) == 1 < width or (separator == _SPACES and len(headers) != width):
        headers = _SPACED_HEADER.findall(next(filter(str.strip, reversed(above)), ""))
    filled = max(len(cells) - (cells[-1] == "") for cells in rows[:9] if cells)
    if filled > len(headers):
        raise InputError(
            f"its rows have {filled} cells under {len(headers)} headers; give each column a "
            "header, and use another separator than the decimal mark"
        )
    return separator, headers


def _content(path: Path) -> bytes:
    """The file's bytes, unpacked."""
    content = b""
    if (size := path.stat().st_size) <= MAX_BYTES:
        content = path.read_bytes()
        if path.suffix.lower() == ".gz":
            with gzip.GzipFile(fileobj=io.BytesIO(content)) as stream:
                pieces = iter(partial(stream.read, 2**20), b"")
                content = b"".join(islice(pieces, MAX_BYTES // 2**20 + 1))
    if max(size, len(content)) > MAX_BYTES:
        raise FileError(
            f"{path.name} holds over {MAX_BYTES >> 20} MB; split it into several files."
        )
    return content


def _separator(lines: list[str]) -> str:
    """The first separator that splits most of the last lines into values."""
    sample = [line for line in lines if line.strip()][-5:]
    for separator in ("\t", ";", "|", ",", _SPACES):
        if separator != _SPACES and not any(separator in line for line in sample):
            continue
        splits = (_cells(line, separator) for line in sample)
        if separator == "," and all(map(_SPACED_COMMA_NUMBERS.fullmatch, sample)):
            continue
        if 2 * sum(len(cells) > 1 and is_data(cells) for cells in splits) > len(sample):
            return separator
    return ","


def _cells(line: str, separator: str) -> list[str]:
    if separator == _SPACES:
        return line.split()
    if '"' not in line:
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
