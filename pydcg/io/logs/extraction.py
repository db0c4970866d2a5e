"""From a log file or a table in memory to cleaned recordings."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from pydcg._core.errors import ChoiceError, InputError
from pydcg.cleaning.account import LOGGED_TIME, Account
from pydcg.cleaning.cleaning import NoDrivingError, check_size, clean
from pydcg.cleaning.gaps import SparseError
from pydcg.cleaning.log import Log
from pydcg.io.files import reading
from pydcg.io.logs.clock import ASSUMED
from pydcg.io.logs.columns import Columns
from pydcg.io.logs.log_file import suffix_of
from pydcg.io.logs.options import LOG_TS, ReadingOptions
from pydcg.io.logs.readers import binary, nmea, other_formats, text, vbo, vecto
from pydcg.io.logs.readers.long_tables import one_column_per_signal
from pydcg.io.logs.table import Table, default_headers
from pydcg.trips.rules import DEFAULT_RULES
from pydcg.trips.trip import MAX_SPEED, Trip

Reader = tuple[str, Callable[[Path], list[Table]]]
_MDF: Reader = "an MDF file", binary.mdf_tables
_GPX: Reader = "a GPX file", binary.gpx_tables
_NMEA: Reader = "an NMEA log", nmea.nmea_tables
_VBO: Reader = "a VBO file", vbo.vbo_tables
_BY_SUFFIX: dict[str, Reader] = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), ("a spreadsheet", binary.sheet_tables)),
    ".parquet": ("a Parquet file", binary.parquet_tables),
    ".gpx": _GPX,
    ".mf4": _MDF,
    ".mdf": _MDF,
}


def tables_in(path: Path) -> list[Table]:
    """The tables of a file that is no MAT file."""
    with reading(path, text.KIND):
        kind, reader = _BY_SUFFIX.get(suffix_of(path)) or _reader_by_content(path)
    with reading(path, kind):
        tables = reader(path)
    return [vecto.vecto_table(t) if vecto.is_vecto(t, suffix_of(path)) else t for t in tables]


def _reader_by_content(path: Path) -> Reader:
    """Loggers give all of these names such as `.txt`, `.log` and `.dat`."""
    with text.opened(path) as stream:
        start = stream.read(2048)
    if start.startswith((b"MDF     ", b"UnFinMF ")):
        return _MDF
    if b"<gpx" in start:
        return _GPX
    if suffix_of(path) == ".vbo" or b"\n[header]" in start:
        return _VBO
    if suffix_of(path) in (".nmea", ".nma") or nmea.SENTENCE.search(start):
        return _NMEA
    other_formats.refuse_known(suffix_of(path), start)
    return text.KIND, text.text_tables


def with_speed(tables: list[Table], options: ReadingOptions) -> list[Table]:
    """The tables that have the speed column."""

    def has_speed(table: Table) -> bool:
        try:
            return bool(table.candidates(options.speed, "speed"))
        except InputError:
            return False

    return list(filter(has_speed, tables))


def cleaned(
    tables: list[Table], options: ReadingOptions, ts: float | None, account: Account
) -> list[Trip]:
    """The recordings of each table that has a speed, at the sample time `ts` [s].

    Where no table has one, the first explains why.
    """
    if not tables:
        raise InputError("it holds no rows of numbers; give a log with time and speed columns")
    tables = list(map(one_column_per_signal, tables))
    headed = [table for table in tables if table.headers != default_headers(len(table.headers))]
    chosen = with_speed(headed, options) or with_speed(tables, options) or tables[:1]
    recordings: list[Trip] = []
    errors: list[tuple[str, InputError]] = []
    samples = 0
    for table in chosen:
        named = table if chosen[1:] else replace(table, name="")
        for name, result in _results(named, options, ts or LOG_TS, account):
            if isinstance(result, InputError):
                errors.append((name, result))
            else:
                recordings += result
                check_size(samples := samples + sum(trip.speed.size for trip in result))
    faults = [(name, error) for name, error in errors if not isinstance(error, NoDrivingError)]
    if errors and not recordings:
        raise min(faults or errors, key=lambda fault: not isinstance(fault[1], ChoiceError))[1]
    account.notes += [f"{name} was left out: {error}." for name, error in faults[:5]]
    return recordings


def _results(
    table: Table, options: ReadingOptions, ts: float, account: Account
) -> Iterator[tuple[str, list[Trip] | InputError]]:
    """The name of each vehicle in a table, with its recordings or why it has none."""
    try:
        columns = Columns(table, options, account)
    except InputError as error:
        yield f"{account.source}: {table.name or 'a table'}", error
        return
    for label, log in columns.logs():
        name = ": ".join(filter(None, (account.source, table.name, label)))
        if account.raw is not None:
            account.raw.append((log.time, log.speed))
            log = replace(log, signals=log.signals | {LOGGED_TIME: log.time})
        try:
            yield name, clean(log, ts, name, account, options.rules or DEFAULT_RULES)
        except InputError as error:
            if not isinstance(error, NoDrivingError):
                account.drop("not readable", _rough_km(log))
            yield name, _with_advice(error, table, columns)


def _with_advice(error: InputError, table: Table, columns: Columns) -> InputError:
    """The error, with the answers that only the table knows."""
    if isinstance(error, ChoiceError):
        return ChoiceError(f"{error}, of {table.listed()}", error.option, tuple(table.headers))
    if isinstance(error, SparseError) and columns.timing.how == ASSUMED:
        answer = f"{columns.timing.column} [ms]"
        return InputError(
            f"{error}, or if the time is not in seconds give its unit: time={answer!r}"
        )
    return error


def _rough_km(log: Log) -> float:
    known = np.isfinite(log.time) & (log.speed >= 0) & (log.speed <= MAX_SPEED)
    return float(np.diff(log.time[known]).clip(0, 60) @ log.speed[known][1:]) / 3600
