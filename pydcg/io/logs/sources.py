"""A source of trips, as a stream of portions that workers can read on their own."""

import glob
import os
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from pydcg._core import arguments
from pydcg._core.errors import ChoiceError, FileError, InputError, warn
from pydcg.cleaning.account import Account
from pydcg.cycles.cycle import Cycle
from pydcg.io import mat
from pydcg.io.builtin.standards import standard, standard_name
from pydcg.io.files import as_path
from pydcg.io.logs.headers import header
from pydcg.io.logs.log_file import SUFFIXES, LogFile, may_be_log
from pydcg.io.logs.options import SPEED_UNITS, ReadingOptions
from pydcg.io.logs.portion import Portion, Result, Spared, recordings_of, settled
from pydcg.io.logs.recordings import as_recording
from pydcg.io.thesis.input_data import trip_from_fields, trips_from_struct
from pydcg.trips.trip import Trip

_SAMPLES_PER_PORTION = 500_000
_NOTABLE_LOSS = 0.05
_MOST_NAMED = 20
_MAX_NESTING = 8


def portions(source: Any, options: ReadingOptions) -> Iterator[Portion]:
    """The source's files and tables one by one, and its other recordings in lists."""
    recordings: list[Trip] = []
    samples = 0
    for item in _items(source, options, 0):
        if isinstance(item, Trip):
            recordings.append(item)
            samples += item.speed.size
        if recordings and (samples > _SAMPLES_PER_PORTION or not isinstance(item, Trip)):
            yield recordings
            recordings, samples = [], 0
        if not isinstance(item, Trip):
            yield item
    if recordings:
        yield recordings


def read_all(
    source: Any,
    options: ReadingOptions,
    read: Callable[[Spared], tuple[Result, Sequence[Account]]],
) -> tuple[Result, Sequence[Account], Spared]:
    """`settled` on a source. An iterator can be read only once, so each option holds for all."""
    may_differ = options.speed or options.time or options.ts
    has_several = may_differ and not isinstance(source, Iterator)
    return settled(
        read, options, bool(has_several and list(islice(portions(source, options), 1, 2)))
    )


def _items(source: Any, options: ReadingOptions, depth: int) -> Iterator[Any]:
    if name := standard_name(source):
        yield as_recording(standard(name))
    elif isinstance(source, str | os.PathLike):
        yield from _files(source)
    elif isinstance(source, Trip) or hasattr(source, "columns") or _has_time_index(source, options):
        yield source
    elif isinstance(source, Cycle):
        yield as_recording(source)
    elif isinstance(source, Mapping):
        yield trip_from_fields(source, "trip", options.ts)
    elif mat.is_struct(source):
        yield from trips_from_struct(source, "inputData", options.ts)
    elif _is_numeric(source):
        yield Trip(
            arguments.vector(source, "The speed") * _unit(source, options), options.ts or 1.0
        )
    elif isinstance(source, Iterable) and depth < _MAX_NESTING:
        for item in source:
            yield from _items(item, options, depth + 1)
    else:
        raise InputError(
            f"Cannot read trips from {reprlib.repr(source)}; "
            "give a file, a folder, a pattern, a Trip, a vector of speeds, or a list of these."
        )


def _has_time_index(source: Any, options: ReadingOptions) -> bool:
    """Whether it is a Series whose index holds its time."""
    if not (hasattr(source, "to_frame") and hasattr(source, "index")):
        return False
    from pydcg.io.logs.table import is_time

    index = source.index
    if is_time(index):
        return True
    skips = index.dtype.kind in "iu" and len(index) > 1 and np.median(np.diff(index)) > 1
    if skips and options.ts is None:
        raise InputError(
            "The Series's index may be its time or the numbers of rows; name it with its unit, as "
            "in rename_axis('time_s'), or give the rows' spacing in seconds with ts."
        )
    return False


def _unit(vector: Any, options: ReadingOptions) -> float:
    """km/h in one of a vector's units. A Series may state its own, in its name."""
    unit, _ = header(str(getattr(vector, "name", ""))).unit("speed") or (options.unit, 0)
    if options.unit not in (None, unit):
        warn(f"{vector.name!r} was read in its own {unit}, not in {options.unit}.")
    return SPEED_UNITS[unit or "km/h"]


def _is_numeric(source: Any) -> bool:
    if hasattr(source, "dtype"):
        return bool(source.dtype != object)
    if isinstance(source, memoryview):
        return True
    return isinstance(source, Sequence) and len(source) > 0 and isinstance(source[0], Real)


def _files(source: str | os.PathLike[str]) -> list[LogFile]:
    """Their paths are absolute, for workers elsewhere."""
    path = Path() if str(source) in (".", "./") else as_path(source)
    if os.path.isdir(path):  # noqa: PTH112 (Path's own raises on a name that is too long)
        named = (file for file in path.rglob("*") if is_log_name(file.relative_to(path)))
        files = sorted(filter(Path.is_file, named))
        if not files:
            raise FileError(f"The folder {path} holds no log; pydcg reads {', '.join(SUFFIXES)}.")
        return [LogFile(file.absolute(), in_folder=True) for file in files]
    if os.path.lexists(path) or not glob.has_magic(str(path)):
        return [LogFile(path.absolute())]
    matches = sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207 (it may be absolute)
    if files := [file for file in map(Path, matches) if file.is_file()]:
        return [LogFile(file.absolute()) for file in files]
    raise FileError(f"No file matches {path}; check the pattern.")


def is_log_name(relative: Path) -> bool:
    """Whether a file with this path inside a folder is read with that folder."""
    hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in relative.parts)
    return not hidden and may_be_log(relative)


def whole_recordings(source: Any, options: ReadingOptions) -> list[Trip]:
    """A source's recordings, cleaned but neither split nor trimmed, as a test cycle must stay."""

    def read(spared: Spared) -> tuple[list[Trip], list[Account]]:
        # Generated cycles are welcome here, in a folder too.
        parts = (
            LogFile(p.path) if isinstance(p, LogFile) else p for p in portions(source, options)
        )
        found = [recordings_of(part, options, spared) for part in parts]
        return [trip for trips, _ in found for trip in trips], [account for _, account in found]

    recordings, accounts, _ = read_all(source, options, read)
    for note in _notes(accounts):
        warn(note)
    if not recordings:
        raise InputError("The source holds no speed trace; give a cycle or a log.")
    return recordings


def one_recording(source: Any, options: ReadingOptions) -> Trip:
    """The single recording of a source."""
    first, *others = whole_recordings(source, options)
    if others:
        raise InputError(
            f"The source holds {len(others) + 1} cycles or drives; give one at a time."
        )
    return first


def check_accounts(accounts: Sequence[Account]) -> None:
    """Raise where no trip came out. Otherwise warn of what was not read, or lost much driving."""
    errors = [account.error for account in accounts if account.error is not None]
    total = Account.total(accounts)
    if total.trips:
        for message in (*(f"Left out. {e}" for e in errors), *_notes(accounts), *_losses(accounts)):
            warn(message)
    elif errors:
        raise next((error for error in errors if isinstance(error, ChoiceError)), errors[0])
    else:
        origin = accounts[0].source if len(accounts) == 1 else "the source"
        cause = total.losses or ("the speed is always zero" if accounts else "it is empty")
        advice = "give a recording of driving"
        if total.dropped:
            advice = "to keep brief or slow driving, give rules='min_duration=0,min_speed=0'"
        raise InputError(f"No trip is left in {origin} ({cause}); {advice}.")


def _notes(accounts: Sequence[Account]) -> list[str]:
    return list(dict.fromkeys(note for account in accounts for note in account.notes))


def _losses(accounts: Sequence[Account]) -> Iterator[str]:
    lossy = [one for one in accounts if one.lost_km > _NOTABLE_LOSS * (one.km + one.lost_km)]
    lossy.sort(key=lambda one: -one.lost_km)
    for one in lossy[:_MOST_NAMED]:
        total = one.km + one.lost_km
        yield f"{one.source}: {one.lost_km:.2f} of {total:.2f} km were dropped ({one.losses})."
    if others := lossy[_MOST_NAMED:]:
        km = sum(one.lost_km for one in others)
        yield f"{len(others)} more sources lost over 5 %, {km:.2f} km in all; see the accounts."
