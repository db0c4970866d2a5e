"""What the first lines of a text file say of its layout."""

import csv
import re
from collections.abc import Callable
from typing import NamedTuple

import charset_normalizer

from pydcg._core.errors import InputError
from pydcg.io.logs.readers.layout import HEAD_ROWS, find_headers, is_data, names_time_and_speed

SPACES = r"\s+"
_MOST_COLUMNS = 10_000
_HEAD_BYTES = (2**10, 2**13, 2**16, 2**20)  # More is read until rows of data appear.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1", "gb18030"]
_NOT_ASCII = bytes(range(128, 256))
_PLAIN_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?Z?")
_DECIMAL_COMMA = re.compile(r"\d,\d(?!\d\d\b)|\b0,\d")  # It marks no thousands.
_SPACED_COMMA_NUMBERS = re.compile(r" *-?\d+(,\d+)?( +-?\d+(,\d+)?)+ *")
# A header ends at its unit, in brackets or after a comma, or at a wide space.
_SPACED_HEADER = re.compile(r"\S.*?(?:[\])]|, ?[\w/]+|(?=\s\s|\t)|$)")


class Layout(NamedTuple):
    """A file's headers, and how its rows are written from line number `first` on.

    `stamps` are the columns that hold ISO dates. Cells that may be `padded` with spaces in front
    take twice as long to parse. In a `ragged` file, the first row has fewer cells than headers.
    """

    headers: list[str]
    encoding: str
    separator: str
    first: int
    decimal: str = "."
    stamps: frozenset[int] = frozenset()
    padded: bool = True
    ragged: bool = False


def layout_of(read: Callable[[int], bytes]) -> Layout:
    """The layout of the file from which `read` takes bytes."""
    head = b""
    for size in _HEAD_BYTES:
        head += read(size - len(head))
        encoding = _encoding(head)
        text = head.decode(encoding, "replace").lstrip("\ufeff")
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n", HEAD_ROWS)
        lines = lines[:-1] if len(lines) > HEAD_ROWS or len(head) == size else lines
        separator = _separator(lines)
        rows = [_cells(line, separator) for line in lines]
        if max(map(len, rows), default=0) > _MOST_COLUMNS:
            raise InputError(f"it has over {_MOST_COLUMNS:,} columns; give a row for each sample")
        headers, first = find_headers(rows)
        if len(head) < size or (0 < first < len(rows) - 8 and names_time_and_speed(headers)):
            break
    if first == len(rows):
        raise InputError("it holds no rows of numbers; give a log with time and speed columns")
    separator, headers = _matched_to_rows(
        headers, separator, lines[:first], rows[first : first + 20]
    )
    has_commas = separator != "," and any(map(_DECIMAL_COMMA.search, lines[first:]))
    stamps = frozenset(k for k, cell in enumerate(rows[first]) if _PLAIN_ISO.fullmatch(cell))
    padded = separator == SPACES or any(
        f"{separator} " in separator + line for line in lines[first:]
    )
    decimal, ragged = "," if has_commas else ".", len(rows[first]) < len(headers)
    return Layout(headers, encoding, separator, first, decimal, stamps, padded, ragged)


def _encoding(head: bytes) -> str:
    whole = head.rstrip(_NOT_ASCII)  # The last character may be cut in two.
    match = charset_normalizer.from_bytes(whole, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None:
        raise InputError("it is neither text nor a format that pydcg knows; export it as CSV")
    return match.encoding


def _matched_to_rows(
    headers: list[str], separator: str, above: list[str], rows: list[list[str]]
) -> tuple[str, list[str]]:
    """The separator and headers, mended where the header line is not split as the rows are."""
    widths = [len(cells) for cells in rows if any(cells)]
    width = max(widths, key=widths.count)
    if len(headers) == 1 < width and separator == ",":
        return ";", headers  # It is one column, with decimal commas.
    in_one_cell = width > 1 and headers[0] and not any(headers[1:])
    if in_one_cell or (separator == SPACES and len(headers) != width):
        line = next(filter(str.strip, reversed(above)), "")
        split = _SPACED_HEADER.findall(line.replace('"', "").strip(separator + " "))
        headers = split if len(split) >= width or len(headers) != width else headers
    filled = max(len(cells) - (cells[-1] == "") for cells in rows[:9] if cells)
    if filled > len(headers):
        raise InputError(
            f"its rows have {filled} cells under {len(headers)} headers; give each column a "
            "header, and use another separator than the decimal mark"
        )
    return separator, headers


def _separator(lines: list[str]) -> str:
    """The first separator that splits most of the last lines into values."""
    sample = [line for line in lines if line.strip()][-5:]
    for separator in ("\t", ";", "|", ",", SPACES):
        if separator != SPACES and not any(separator in line for line in sample):
            continue
        splits = (_cells(line, separator) for line in sample)
        if separator == "," and all(map(_SPACED_COMMA_NUMBERS.fullmatch, sample)):
            continue
        if 2 * sum(len(cells) > 1 and is_data(cells) for cells in splits) > len(sample):
            return separator
    return ","


def _cells(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        return line.split()
    if '"' not in line:
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
