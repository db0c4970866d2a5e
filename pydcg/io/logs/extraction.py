"""From a log file or a table in memory to cleaned recordings."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from pydcg._core.errors import ChoiceError, InputError
from pydcg.cleaning.account import LOGGED_TIME, Account
from pydcg.cleaning.cleaning import clean
from pydcg.cleaning.filling import SparseError
from pydcg.cleaning.log import Log, NoDrivingError, check_size
from pydcg.io.files import reading
from pydcg.io.logs.corrections import Stated
from pydcg.io.logs.log_file import suffix_of
from pydcg.io.logs.mapping.clock import ASSUMED
from pydcg.io.logs.mapping.mapped_table import MappedTable
from pydcg.io.logs.options import LOG_TS, ReadingOptions
from pydcg.io.logs.readers import binary, channels, nmea, other_formats, text, vbo, vecto
from pydcg.io.logs.readers.long_tables import one_column_per_signal
from pydcg.io.logs.table import Table, default_headers
from pydcg.trips.rules import DEFAULT_RULES
from pydcg.trips.trip import MAX_SPEED, Trip

Reader = tuple[str, Callable[[Path], list[Table]]]
_GPX: Reader = "a GPX file", binary.gpx_tables
_BY_SUFFIX: dict[str, Reader] = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), ("a spreadsheet", binary.sheet_tables)),
    ".parquet": ("a Parquet file", binary.parquet_tables),
    ".gpx": _GPX,
}
_NOTHING_STATED = Stated()


def saved_tables(path: Path, stated: Stated = _NOTHING_STATED) -> list[Table]:
    """The tables of a file that is no MAT file, as they are saved. Headers hold the units."""
    with reading(path, text.KIND):
        kind, reader = _BY_SUFFIX.get(suffix_of(path)) or _reader_by_content(path, stated)
    with reading(path, kind):
        return reader(path)


def tables_in(path: Path, stated: Stated = _NOTHING_STATED) -> list[Table]:
    """The same as logs: VECTO's cycles get their units, and those by distance are driven."""
    tables = saved_tables(path, stated)
    return [vecto.vecto_table(t) if vecto.is_vecto(t, suffix_of(path)) else t for t in tables]


def _reader_by_content(path: Path, stated: Stated) -> Reader:
    """Loggers give all of these names such as `.txt`, `.log` and `.dat`."""
    suffix = suffix_of(path)
    with path.open("rb") as file:  # MDF is read in pieces, so its size is free.
        if suffix in (".mf4", ".mdf") or file.read(8) in (b"MDF     ", b"UnFinMF "):
            return channels.MDF, partial(channels.mdf_tables, dbc=stated.dbc)
    with text.opened(path) as stream:
        start = stream.read(2048)
    if reader := channels.can_reader(start):
        return channels.CAN, partial(channels.can_tables, reader=reader, dbc=stated.dbc)
    if b"<gpx" in start:
        return _GPX
    if suffix == ".vbo" or b"\n[header]" in start:
        return "a VBO file", vbo.vbo_tables
    if suffix in (".nmea", ".nma") or nmea.SENTENCE.search(start):
        return "an NMEA log", nmea.nmea_tables
    other_formats.refuse_known(suffix, start)
    return text.KIND, partial(text.text_tables, group=stated.group)


def with_speed(tables: list[Table], name: str | None) -> list[Table]:
    """The tables that have the column with this name, or else those whose headers name a speed."""

    def has_column(table: Table) -> bool:
        with suppress(InputError):
            return name is not None and bool(table.named(name))
        return False

    return list(filter(has_column, tables)) or [t for t in tables if t.holding("speed")]


def cleaned(
    tables: list[Table],
    stated: Stated,
    options: ReadingOptions,
    account: Account,
    keep_parking: bool,
) -> list[Trip]:
    """The recordings of each table that has a speed. Where none has, the first explains why."""
    if not tables:
        raise InputError("it holds no rows of numbers; give a log with time and speed columns")
    tables, speed = list(map(one_column_per_signal, tables)), stated.names.get("speed")
    headed = [table for table in tables if table.headers != default_headers(len(table.headers))]
    chosen = with_speed(headed, speed) or with_speed(tables, speed) or tables[:1]
    ts, rules = options.ts or LOG_TS, options.rules or DEFAULT_RULES
    recordings: list[Trip] = []
    errors: list[tuple[str, InputError]] = []
    samples = 0
    for table in chosen:
        try:
            mapped = MappedTable(table, stated, account)
        except InputError as error:
            errors.append((f"{account.source}: {table.name or 'a table'}", error))
            continue
        for group, log in mapped.logs():
            parts = account.source, table.name if len(chosen) > 1 else "", group.name
            name = ": ".join(filter(None, parts))
            if account.raw is not None:
                account.raw.append((log.time, log.speed))
                log = replace(log, signals=log.signals | {LOGGED_TIME: log.time})
            try:
                found = clean(log, ts, name, account, rules, keep_parking)
            except InputError as error:
                if not isinstance(error, NoDrivingError):
                    account.drop("not readable", _rough_km(log))
                errors.append((name, with_advice(error, table, account)))
                continue
            for trip in found:
                trip.labels = dict(group.labels)
            recordings += found
            check_size(samples := samples + sum(trip.speed.size for trip in found))
    faults = [(name, error) for name, error in errors if not isinstance(error, NoDrivingError)]
    if errors and not recordings:
        raise min(faults or errors, key=lambda fault: not isinstance(fault[1], ChoiceError))[1]
    account.notes += [f"{name} was left out: {error}." for name, error in faults[:5]]
    return recordings


def with_advice(error: InputError, table: Table, account: Account) -> InputError:
    """An error of the cleaning, with the answers that only the table knows."""
    if isinstance(error, ChoiceError):
        return ChoiceError(f"{error}, of {table.listed()}", error.option, tuple(table.headers))
    if isinstance(error, SparseError) and account.mapping["time"].unit == ASSUMED:
        answer = f"{account.mapping['time'].header} [ms]"
        return InputError(
            f"{error}, or if the time is not in seconds give its unit: time={answer!r}"
        )
    return error


def _rough_km(log: Log) -> float:
    known = np.isfinite(log.time) & (log.speed >= 0) & (log.speed <= MAX_SPEED)
    return float(np.diff(log.time[known]).clip(0, 60) @ log.speed[known][1:]) / 3600
