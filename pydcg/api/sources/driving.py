"""Measured trips or generated cycles, from any source, as the rows of a result."""

import itertools
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from numbers import Real
from typing import Annotated, Any

from pydcg._core.errors import FileError, InputError
from pydcg._core.options import Flag, Option, refuse_unused
from pydcg.api.reading import trips_of
from pydcg.assessment.driving import Driving, Sample, for_vehicle, row_names
from pydcg.cleaning.splitting import split
from pydcg.cycles.cycle import Cycle
from pydcg.io import mat
from pydcg.io.builtin.standards import standard, standard_name
from pydcg.io.logs import sources
from pydcg.io.logs.log_file import LogFile
from pydcg.io.logs.options import AS_STATED, ReadingOptions
from pydcg.io.logs.recordings import as_recording
from pydcg.io.thesis.cycles_file import NEEDED_FIELDS, as_cycles, cycles_from_struct, is_cycles
from pydcg.io.tpm_sources import is_tpm_like
from pydcg.trips.resampling import resample
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle, vehicle_option

AnyDriving = Annotated[
    Any,
    Option("Cycles, their file, or any measured driving. Logs are split into their trips."),
]
OwnVehicle = Annotated[
    Vehicle | None,
    vehicle_option("By default the one that the driving carries, or else the thesis's car."),
]
Unsplit = Annotated[
    bool,
    Option("Take each log as one row, with all its standstill, as a test cycle must be.", Flag()),
]


# The reading options that say how a file is laid out. Cycles and TPMs have no use for them.
_FILE_OPTIONS = ("speed", "time", "unit", "group", "columns", "timezone", "dbc")


def rows_of(source: Any, reading: ReadingOptions, whole: bool = False) -> list[Cycle | Trip]:
    """A source's cycles as they are, and the trips of its measured driving, in its order."""
    items = [(item, cycles_in(item)) for item in items_of(source)]
    rows: list[Cycle | Trip] = []
    for are_cycles, run in itertools.groupby(items, key=lambda pair: bool(pair[1])):
        if are_cycles:
            rows += [cycle for _, cycles in run for cycle in cycles]
        else:
            rows += _measured([item for item, _ in run], reading, whole)
    if not rows:
        raise InputError("The source holds no speed trace; give a cycle or a log.")
    return rows


def as_driving(rows: list[Cycle | Trip], vehicle: Vehicle | None, ts: float | None) -> Driving:
    """Cycles and trips with their names, and with the measured driving behind them."""
    traces = [_trace_of(row, ts) if isinstance(row, Cycle) else row for row in rows]
    kinds = ["cycle" if isinstance(row, Cycle) else "trip" for row in rows]
    names = row_names([trace.name for trace in traces], kinds)
    return Driving(for_vehicle(traces, vehicle), names, _sample(rows))


def refuse_reading_without_logs(rows: list[Cycle | Trip], reading: ReadingOptions) -> None:
    """Of the reading options, only the sample time has an effect on cycles."""
    if all(isinstance(row, Cycle) for row in rows):
        refuse_unused(
            [name for name in reading.changed() if name != "ts"], "There is no log to read"
        )


def refuse_file_options(reading: ReadingOptions, *sources: Any) -> None:
    """Refuse the options for a log's layout, where all the sources are cycles or TPMs."""
    given = [name for name in reading.changed() if name in _FILE_OPTIONS]
    # Looking into an iterator would use it up.
    if given and not any(isinstance(source, Iterator) for source in sources):
        items = (item for source in sources for item in items_of(source))
        if all(is_tpm_like(item) or cycles_in(item) for item in items):
            refuse_unused(given, "There is no log to read")


def _trace_of(cycle: Cycle, ts: float | None) -> Trip:
    return resample(as_recording(cycle), ts or cycle.ts)


def _sample(rows: list[Cycle | Trip]) -> Sample:
    trips = [row for row in rows if isinstance(row, Trip)]
    if len(trips) == len(rows):
        return Sample.of_trips(trips)
    followed = [(row.tpm_name, row.origin) for row in rows if isinstance(row, Cycle) and row.origin]
    if len(followed) == len(rows):
        # Cycles that follow the same measured trip or vehicle tell no more than it does.
        return Sample.of(
            [(tpm, origin.trip) for tpm, origin in followed],
            [(tpm, origin.owner) if origin.owner else None for tpm, origin in followed],
        )
    return Sample.none(len(rows), "these are neither measured trips nor cycles of the target fleet")


def items_of(source: Any) -> list[Any]:
    """The files, cycles, trips and other parts that a source lists."""
    source = list(source) if isinstance(source, Iterator) else source
    if not isinstance(source, list | tuple) or (source and isinstance(source[0], Real)):
        return [source]
    # The toolbox gives each struct array of cycles as a list.
    return [one for item in source for one in (item if _is_cycle_list(item) else [item])]


def _is_cycle_list(item: Any) -> bool:
    return isinstance(item, list) and any(isinstance(one, Cycle) for one in item)


def are_cycles(source: Any) -> bool:
    """Whether a source holds only cycles, and no measured driving."""
    return all(map(cycles_in, items_of(source)))


def cycles_in(item: Any) -> list[Cycle]:
    """The cycles that an item stands for. There are none if any of its files is a log."""
    if isinstance(item, Cycle):
        return [item]
    if isinstance(item, Mapping) and item.keys() >= set(NEEDED_FIELDS):
        return as_cycles(item)
    if name := standard_name(item):
        return [standard(name)]
    cycles: list[Cycle] = []
    for file in sources.chunks(item, AS_STATED) if _is_path(item) else ():
        is_mat = isinstance(file, LogFile) and file.path.suffix.lower() == ".mat"
        saved = []
        with suppress(FileError):  # The reader of logs reports this, and goes on to other files.
            saved = list(filter(is_cycles, mat.read_mat(file.path).values())) if is_mat else []
        if not saved:
            return []
        cycles += [cycle for value in saved for cycle in cycles_from_struct(value, file.path)]
    return cycles


def _measured(items: list[Any], reading: ReadingOptions, whole: bool) -> list[Trip]:
    """Logs give what `read_trips` gives. Traces in memory stay whole if each is one trip."""
    if any(is_tpm_like(item) for item in items if not (_is_path(item) and os.path.lexists(item))):
        raise InputError(
            "A TPM holds no speed traces; give its logs, or cycles that were generated from it "
            "with the target fleet."
        )
    if whole:
        return sources.whole_recordings(items, reading)
    has_logs = any(_is_path(item) or hasattr(item, "columns") for item in items)
    if not has_logs and reading.changed().keys() <= {"ts", "unit"}:
        traces = sources.whole_recordings(items, reading)
        if all(len(split(trace).trips) < 2 for trace in traces):
            return traces
    return trips_of(items, reading)


def _is_path(item: Any) -> bool:
    return isinstance(item, str | os.PathLike)
