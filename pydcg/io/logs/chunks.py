"""Reading one chunk of a source. Each is read on its own, so any worker can do it."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar

from pydcg._core.errors import ChoiceError, Error
from pydcg._core.parallel import on_all_cores, ordered_map
from pydcg.cleaning.account import LOGGED_TIME, Account, Trips
from pydcg.cleaning.splitting import name_apart, without_parking
from pydcg.io.logs import selection
from pydcg.io.logs.log_file import LogFile
from pydcg.io.logs.options import LOG_TS, ReadingOptions
from pydcg.io.logs.recordings import recordings_in
from pydcg.trips.resampling import resample
from pydcg.trips.trip import Trip

Chunk: TypeAlias = Any
"""A `LogFile`, a DataFrame, a Series, or a list of recordings."""

Result = TypeVar("Result")
_SMALL_FILE = 2**22  # Larger files are read one at a time, which keeps the memory low [bytes].


def read_each(
    read: Callable[[Chunk], Result], chunks: Iterable[Chunk], executor: Executor | None = None
) -> Iterator[Result]:
    """`read` on each chunk, in order. Without an executor, many small files use all cores."""
    if executor is None and isinstance(chunks, list) and all(map(_is_small_file, chunks)):
        return on_all_cores(read, chunks)
    return ordered_map(read, chunks, executor)


def _is_small_file(chunk: Chunk) -> bool:
    with suppress(OSError, ValueError):
        return isinstance(chunk, LogFile) and chunk.path.stat().st_size <= _SMALL_FILE
    return False


def chunk_trips(chunk: Chunk, options: ReadingOptions, raw: bool = False) -> Trips:
    """A chunk's trips. An error goes into the account, so that other chunks go on."""
    account = _new_account(chunk)
    account.raw = [] if raw else None
    if account.copy_of:
        return Trips([], [account])
    try:
        recordings = _recordings(chunk, options, account, keep_parking=False)
    except Error as error:
        failed = Account(account.source, layout=account.layout, used=account.used)
        failed.error = error.with_traceback(None)
        return Trips([], [failed])
    trips = _selected(account.trips_of(recordings, options.rules), options, account)
    return Trips(trips, [account])


def chunk_recordings(chunk: Chunk, options: ReadingOptions, keep_parking: bool) -> Trips:
    """A chunk's recordings, which are not trimmed and of which none is dropped."""
    account = _new_account(chunk)
    # A day that is selected by its hours must be taken apart.
    keep_parking &= not selection.BY_START & (options.where or {}).keys()
    recordings = _recordings(chunk, options, account, keep_parking)
    if not keep_parking:
        recordings = [part for one in recordings for part in without_parking(one, options.rules)]
    if not isinstance(chunk, list):
        recordings = name_apart(recordings)
    return Trips(_selected(recordings, options, account), [account])


def _new_account(chunk: Chunk) -> Account:
    if isinstance(chunk, LogFile):
        return Account(chunk.name or chunk.path.name, copy_of=chunk.copy_of)
    return Account("data")


def _recordings(
    chunk: Chunk, options: ReadingOptions, account: Account, keep_parking: bool
) -> list[Trip]:
    try:
        is_read = isinstance(chunk, list)
        found = chunk if is_read else recordings_in(chunk, options, account, keep_parking)
    except ChoiceError as error:
        # A column that was named, and is missing, is the likely cause of the question.
        raise account.lacking.get("time" if error.option == "ts" else error.option, error) from None
    if not account.mapping:  # These were not cleaned.
        account.step = max((trip.ts for trip in found), default=0.0)
    if options.ts not in (None, LOG_TS) and "needed ts" not in account.used:
        account.used.add("overruled ts")
    if account.raw == []:
        account.raw = [(trip.time, trip.speed) for trip in found]
        found = [trip.derived(trip.speed, trip.ts, lambda _, values: values) for trip in found]
        for trip in found:
            trip.signals[LOGGED_TIME] = trip.time
    if options.labels and isinstance(chunk, LogFile):
        labels = selection.labels_in(chunk.path, options.labels)
        if labels is None:
            account.notes.append(f"{account.source} has no labels: it is not {options.labels}.")
        else:
            account.used.add("labels")
            for trip in found:
                trip.labels |= labels
    return [resample(trip, options.ts or trip.ts) for trip in found]


def _selected(trips: list[Trip], options: ReadingOptions, account: Account) -> list[Trip]:
    """The trips that `where` takes. The account notes them, and the others."""
    where = options.where or {}
    chosen = [trip for trip in trips if selection.is_selected(trip, where)] if where else trips
    account.keep(chosen)
    account.unselected += len(trips) - len(chosen)
    for trip in trips if where else ():
        if unknown := selection.unknown_keys(trip, where):
            account.notes.append(_not_judged(trip, unknown[0], account))
            break
    if account.is_utc and selection.BY_START & where.keys():
        account.notes.append(
            "Some logs have their time in UTC, and were selected by that; for local hours, give "
            "timezone, such as 'Europe/Stockholm'."
        )
    return chosen


def _not_judged(trip: Trip, key: str, account: Account) -> str:
    lack = f"no label {key!r}, but {', '.join(map(repr, trip.labels)) or 'none at all'}"
    if key in selection.BY_START:
        lack = "no clear date and time"
    return f"Trips of {account.source} were not selected, as they have {lack}."
