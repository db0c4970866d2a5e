"""A source of trips, as a stream of chunks that workers can read on their own."""

import glob
import hashlib
import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from pydcg._core import arguments
from pydcg._core.errors import FileError, InputError, warn
from pydcg.cleaning.account import Account, Trips
from pydcg.cycles.cycle import Cycle
from pydcg.io import mat
from pydcg.io.builtin.standards import standard, standard_name
from pydcg.io.files import as_path
from pydcg.io.logs.chunks import Chunk, chunk_recordings
from pydcg.io.logs.corrections import Stated
from pydcg.io.logs.headers import header
from pydcg.io.logs.log_file import SUFFIXES, LogFile, may_be_log
from pydcg.io.logs.options import SPEED_UNITS, ReadingOptions
from pydcg.io.logs.recordings import as_recording
from pydcg.io.logs.review import check_options, notes
from pydcg.io.thesis.input_data import trip_from_fields, trips_from_struct
from pydcg.trips.trip import Trip

_SAMPLES_PER_CHUNK = 500_000
_MAX_NESTING = 8


def chunks(source: Any, options: ReadingOptions) -> Iterator[Chunk]:
    """The source's files and tables one by one, and its other recordings in lists."""
    recordings: list[Trip] = []
    samples = 0
    for item in _items(source, options, 0):
        if isinstance(item, Trip):
            recordings.append(item)
            samples += item.speed.size
        if recordings and (samples > _SAMPLES_PER_CHUNK or not isinstance(item, Trip)):
            yield recordings
            recordings, samples = [], 0
        if not isinstance(item, Trip):
            yield item
    if recordings:
        yield recordings


def distinct_chunks(source: Any, options: ReadingOptions) -> Iterator[Chunk]:
    """The same, where each file that repeats an earlier one's content is marked as its copy."""
    names: dict[bytes, str] = {}
    for chunk in chunks(source, options):
        if isinstance(chunk, LogFile) and (digest := _digest(chunk.path)):
            chunk = chunk._replace(copy_of=names.get(digest, ""))
            names.setdefault(digest, chunk.name)
        yield chunk


def _digest(path: Path) -> bytes:
    """Empty for a file that cannot be opened. Its reader says why."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").digest()
    return b""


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
        yield trip_from_fields(source, "trip", _spacing(options))
    elif mat.is_struct(source):
        yield from trips_from_struct(source, "inputData", _spacing(options))
    elif _is_numeric(source):
        yield Trip(
            arguments.vector(source, "The speed") * _unit(source, options), _spacing(options) or 1.0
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
    if skips and _spacing(options) is None:
        raise InputError(
            "The Series's index may be its time or the numbers of rows; name it with its unit, as "
            "in rename_axis('time_s'), or give the rows' spacing in seconds with ts."
        )
    return False


def _unit(vector: Any, options: ReadingOptions) -> float:
    """km/h in one of a vector's units. A Series may state its own, in its name."""
    given = Stated.of(options, None, Account("")).unit
    stated = header(str(getattr(vector, "name", ""))).unit("speed")
    if stated is None:
        return SPEED_UNITS[given or "km/h"]
    if given not in (None, stated[0]):
        warn(f"{vector.name!r} was read in its own {stated[0]}, not in {given}.")
    return stated[1]


def _spacing(options: ReadingOptions) -> float | None:
    return Stated.of(options, None, Account("")).spacing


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
        return _named(files, path, in_folder=True)
    if os.path.lexists(path) or not glob.has_magic(str(path)):
        return _named([path], path.parent)
    matches = sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207 (it may be absolute)
    if files := [file for file in map(Path, matches) if file.is_file()]:
        return _named(files, Path(os.path.commonpath([file.parent for file in files])))
    raise FileError(f"No file matches {path}; check the pattern.")


def _named(files: list[Path], folder: Path, in_folder: bool = False) -> list[LogFile]:
    """The files, named by their paths inside the folder."""
    return [LogFile(x.absolute(), in_folder, x.relative_to(folder).as_posix()) for x in files]


def is_log_name(relative: Path) -> bool:
    """Whether a file with this path inside a folder is read with that folder."""
    hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in relative.parts)
    return not hidden and may_be_log(relative)


def whole_recordings(source: Any, options: ReadingOptions, keep_parking: bool = True) -> list[Trip]:
    """A source's recordings, cleaned but neither split nor trimmed, as a test cycle must stay.

    Without `keep_parking` they are cut where they stand for long, so that this is not idling.
    """
    trips = Trips()
    for chunk in chunks(source, options):
        # Generated cycles are welcome here, in a folder too.
        chunk = chunk._replace(in_folder=False) if isinstance(chunk, LogFile) else chunk
        part = chunk_recordings(chunk, options, keep_parking)
        trips.extend(part)
        trips.accounts += part.accounts
    check_options(trips.accounts, options)
    for note in notes(trips.accounts):
        warn(note)
    if not trips:
        raise InputError("The source holds no speed trace; give a cycle or a log.")
    return list(trips)


def driven_traces(source: Any, options: ReadingOptions) -> list[Trip]:
    """The recordings without their parking, for the verbs that judge driving."""
    return whole_recordings(source, options, keep_parking=False)


def one_recording(source: Any, options: ReadingOptions) -> Trip:
    """The single recording of a source."""
    first, *others = whole_recordings(source, options)
    if others:
        raise InputError(
            f"The source holds {len(others) + 1} cycles or drives; give one at a time."
        )
    return first
