"""Logs in which each channel has its own times: ASAM MDF, and raw CAN frames with their DBC."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache, partial
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pydcg._core.arrays import Floats
from pydcg._core.errors import ChoiceError, InputError, import_extra
from pydcg.cleaning.log import check_size
from pydcg.io.files import quietly, reading
from pydcg.io.logs.headers import header
from pydcg.io.logs.readers.text import opened
from pydcg.io.logs.table import Table

MDF, CAN = "an MDF file", "a CAN log"
# python-can's reader for each start of a file.
_CAN_READERS = {
    rb"LOGG.\0": "BLFReader",
    rb"date [^\n]{0,80}\nbase (?:hex|dec)": "ASCReader",
    rb"\(\d{1,12}\.\d{1,9}\) \w{1,16} \w{1,8}#": "CanutilsLogReader",
    rb";\$FILEVERSION|;#{20}": "TRCReader",
}
_OF_THE_ROW = {"time", "seconds", "date", "vehicle", "label"}  # A channel cannot be these.
_ID_BITS = 0x1FFFFFFF

Channel = tuple[Floats, Any]
"""Times [s] and values."""
Frame = tuple[float, Any, int, bytes]
"""Time [s], bus, identifier and data."""


def can_reader(start: bytes) -> str | None:
    """The name of python-can's reader for a file that begins with these bytes."""
    start = start.removeprefix(b"\xef\xbb\xbf")
    return next((x for mark, x in _CAN_READERS.items() if re.match(mark, start, re.DOTALL)), None)


def can_tables(path: Path, reader: str, dbc: Sequence[str]) -> list[Table]:
    """The signals of a BLF, ASC, TRC or candump log."""

    def frames(_: Callable[[int], bool]) -> Iterator[Frame]:
        with opened(path) as stream, quietly():
            source = stream if reader == "BLFReader" else TextIOWrapper(stream, "latin_1")
            options = {"relative_timestamp": False} if reader == "ASCReader" else {}
            for x in getattr(import_extra("can", "can"), reader)(source, **options):
                if not (x.is_error_frame or x.is_remote_frame):
                    yield x.timestamp, x.channel, x.arbitration_id, bytes(x.data)

    # Vector's formats hold the local time, which python-can takes as this computer's.
    return [_decoded_table(path, frames, dbc, is_local=reader == "ASCReader")]


def mdf_tables(path: Path, dbc: Sequence[str] = ()) -> list[Table]:
    """The channels of an MDF file, or with `dbc` the signals in its CAN frames."""
    with _opened_mdf(path) as mdf:
        start = mdf.header.start_time
        channels = [
            (_named(channel.name, mdf.get_channel_unit(None, group, index)), group, index)
            for group, content in enumerate(mdf.groups)
            for index, channel in enumerate(content.channels)
            if index != mdf.masters_db.get(group) and content.channel_group.cycles_nr
        ]
    start = start if start.year > 1980 else None  # A logger without a clock counts from 1970.
    has_frames = any(name.startswith("CAN_DataFrame") for name, _, _ in channels)
    channels = [
        channel
        for channel in channels
        if not channel[0].startswith(("CAN_", "LIN_")) or not has_frames
        if not header(channel[0]).quantities & _OF_THE_ROW
    ]
    if has_frames and (dbc or not channels):
        return [_decoded_table(path, partial(_mdf_frames, path), dbc, start=start)]

    def read(chosen: list[int]) -> list[Channel]:
        with reading(path, MDF), _opened_mdf(path) as mdf:
            signals = mdf.select([(None, *channels[k][1:]) for k in chosen], validate=True)
            return [(signal.timestamps, signal.samples) for signal in signals]

    return [_table([name for name, _, _ in channels], read, start)]


@contextmanager
def _opened_mdf(path: Path) -> Iterator[Any]:
    asammdf = import_extra("asammdf", "mdf")
    with quietly(), path.open("rb") as stream:
        # asammdf finalises a copy only when given a path. Given a stream, it fails more quietly.
        is_unfinalised = stream.read(7) == b"UnFinMF"
        stream.seek(0)
        with asammdf.MDF(path if is_unfinalised else stream) as mdf:
            yield mdf


def _mdf_frames(path: Path, is_wanted: Callable[[int], bool]) -> Iterator[Frame]:
    with _opened_mdf(path) as mdf:
        for group, _ in mdf.whereis("CAN_DataFrame.ID"):
            numbers, buses, data = (
                mdf.get(f"CAN_DataFrame.{name}", group)
                for name in ("ID", "BusChannel", "DataBytes")
            )
            identifiers = numbers.samples.astype(np.int64) & _ID_BITS
            wanted = list(filter(is_wanted, np.unique(identifiers).tolist()))
            for k in np.flatnonzero(np.isin(identifiers, wanted)).tolist():
                time, bus = numbers.timestamps[k], buses.samples[k]
                yield time, bus, int(identifiers[k]), data.samples[k].tobytes()


def _decoded_table(
    path: Path,
    frames: Callable[[Callable[[int], bool]], Iterator[Frame]],
    dbc: Sequence[str],
    start: datetime | None = None,
    is_local: bool = False,
) -> Table:
    """A column for each signal of the databases. Only those that are asked for are decoded."""
    if not dbc:
        raise ChoiceError("it holds raw CAN frames; name their DBC file with dbc", "dbc")
    signals = [
        (message, signal)
        for name in dbc
        for message in _database(name, Path(name).stat().st_mtime_ns).messages
        for signal in message.signals
        if not header(signal.name).quantities & _OF_THE_ROW
    ]

    def read(chosen: list[int]) -> list[Channel]:
        messages = list(dict.fromkeys(signals[k][0] for k in chosen))

        @cache
        def message_of(identifier: int) -> Any:
            return next((one for one in messages if _is_sent_as(one, identifier)), None)

        senders: dict[Any, list[tuple[float, bytes]]] = defaultdict(list)
        with reading(path, CAN):
            count = 0
            for time, bus, identifier, data in frames(lambda x: message_of(x) is not None):
                if (message := message_of(identifier)) is not None:
                    senders[message, bus, identifier].append((time, data))
                    check_size(count := count + 1)
        if count == 0:
            raise InputError("it has none of the wanted messages of the DBC file; check the file")
        # Where several buses or units send a message, the busiest one is taken.
        by_size = sorted(senders.items(), key=lambda pair: len(pair[1]))
        sent = {message: rows for (message, _, _), rows in by_size}
        decoded = {message: _decoded(message, rows) for message, rows in sent.items()}
        channels = [_channel(signals[k][1], decoded.get(signals[k][0], [])) for k in chosen]
        if is_local:
            first = min(rows[0][0] for rows in sent.values())
            offset = datetime.fromtimestamp(first, UTC).astimezone().utcoffset() or timedelta()
            return [(time + offset.total_seconds(), values) for time, values in channels]
        return channels

    names = [_named(signal.name, signal.unit) for _, signal in signals]
    return _table(names, read, start, is_local)


@lru_cache(maxsize=8)
def _database(name: str, _changed: int) -> Any:
    cantools = import_extra("cantools", "can")
    with reading(Path(name), "a DBC file"):
        return cantools.database.load_file(name, database_format="dbc", strict=False)


def _is_sent_as(message: Any, identifier: int) -> bool:
    """In J1939 a message is known by its group number, whatever its priority and its sender."""
    if message.protocol == "j1939":
        return bool((message.frame_id ^ identifier) & 0x03FFFF00 == 0)
    return bool(message.frame_id == identifier)


def _decoded(message: Any, rows: list[tuple[float, bytes]]) -> list[tuple[float, dict[str, Any]]]:
    undecodable = import_extra("cantools", "can").database.DecodeError

    @lru_cache(maxsize=4096)
    def values(data: bytes) -> dict[str, Any]:
        try:
            return dict(message.decode(data, decode_choices=False, allow_truncated=True))
        except undecodable:
            return {}

    return [(time, values(data)) for time, data in rows]


def _channel(signal: Any, rows: list[tuple[float, dict[str, Any]]]) -> Channel:
    """A value outside the range in the DBC is a code, such as that for "not available"."""
    pairs = [(time, values[signal.name]) for time, values in rows if signal.name in values]
    time, values = np.array(pairs, float).reshape(-1, 2).T
    if signal.minimum is not None and signal.maximum is not None:
        values[(values < signal.minimum) | (values > signal.maximum)] = np.nan
    return time, values


def _named(name: str, unit: str | None) -> str:
    return f"{name} [{unit}]" if unit else name


def _table(
    names: list[str],
    read: Callable[[list[int]], list[Channel]],
    start: datetime | None,
    is_local: bool = False,
) -> Table:
    """The channels on the union of their own times."""

    def load(chosen: list[int]) -> dict[int, Any]:
        wanted = [k for k in chosen if k > 0]
        channels = read([k - 1 for k in wanted])
        time = np.unique(np.concatenate([[], *(own for own, _ in channels)]))
        check_size(time.size)
        columns: dict[int, Any] = {k: np.full(time.size, np.nan) for k in wanted}
        for k, (own, values) in zip(wanted, channels, strict=True):
            if values.dtype.kind in "fiu" and values.ndim == 1:
                columns[k][np.searchsorted(time, own)] = values
        columns[0] = (time * 1e6).round().astype("M8[us]") if is_local else time
        return {k: pd.Series(columns[k]) for k in chosen}

    return Table(["time [s]", *names], load, start=start)
