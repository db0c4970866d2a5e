"""Writing cycles, trips and tables, and reading cycles back."""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydcg._core.errors import InputError
from pydcg._core.options import Choice, Group, Kind, Number, Option, options_of, refuse_unused, verb
from pydcg.api.arguments import OutputFile
from pydcg.api.generating import generate
from pydcg.api.reading import trips_of
from pydcg.api.sources.driving import cycles_in, items_of, rows_of
from pydcg.cycles.cycle import Cycle
from pydcg.io.exports.days import PER, DayExport, periods_of
from pydcg.io.exports.formats import FORMATS
from pydcg.io.exports.job import Export, check_room, has_grade
from pydcg.io.exports.names import identifier
from pydcg.io.exports.samples import CycleOrTrip
from pydcg.io.exports.tables import write_rows, write_table
from pydcg.io.files import as_path, check_writable, quietly, replacing
from pydcg.io.inputs import refuse_inputs
from pydcg.io.logs.options import ReadingOptions
from pydcg.io.logs.sources import whole_recordings
from pydcg.io.thesis.cycles_file import read_cycles
from pydcg.trips.trip import TS_RANGE, Trip
from pydcg.trips.vehicle import Vehicle, vehicle_option

__all__ = [
    "FORMATS",
    "LogOptions",
    "as_path",
    "check_batch",
    "check_writable",
    "dated_driving_of",
    "day_files_of",
    "export",
    "files_of",
    "identifier",
    "load_cycles",
    "planned",
    "refuse_inputs",
    "replacing",
    "split_trips_of",
    "whole_driving_of",
    "write_rows",
    "write_table",
]

# To see how large a batch will be, one cycle in so many is made first, but no more than so many.
_SAMPLED_SHARE, _LARGEST_SAMPLE = 50, 100

Exported = Annotated[
    Any,
    Option("Cycles, their file, or any measured driving. Nothing is split at stops or trimmed."),
]
Format = Annotated[
    str | None,
    Option(
        "The layout. By default the suffix decides, and .mat means exported-cycles.",
        Choice(FORMATS),
    ),
]
ExportTs = Annotated[
    float | None,
    Option(
        "Resample smoothly to this sample time, such as 0.1 for a dynamometer.",
        Number(*TS_RANGE),
        "s",
        label="Sample time",
    ),
]

if TYPE_CHECKING:
    LogOptions = Group
else:
    # The reading options, with their `ts` as `log_ts`, since an export has a `ts` of its own.
    LogOptions = dataclasses.make_dataclass(
        "LogOptions",
        [
            ("log_ts" if field.name == "ts" else field.name, field.type, field.default)
            for field in dataclasses.fields(ReadingOptions)
        ],
        bases=(Group,),
        frozen=True,
    )
_AS_STATED = LogOptions()


@verb
def export(
    cycles: Exported,
    path: OutputFile,
    format: Format = None,
    ts: ExportTs = None,
    vehicle: Annotated[
        Vehicle | None, vehicle_option("For the format power; by default the cycle's own.")
    ] = None,
    *,
    per: Annotated[
        str,
        Option(
            "What one file holds. A day, or all of a vehicle's days, runs from midnight and has "
            "its parking at real length; that needs dated trips.",
            Choice(PER),
        ),
    ] = "trip",
    logs: LogOptions = _AS_STATED,
) -> list[Path]:
    """Write cycles or measured trips for a simulator or a spreadsheet.

    Except in `exported-cycles`, several go to `name_1`, `name_2` and so on. Simulink's formats have
    any grade in a second file, `grade_deg_name_1`. Older files that would pass for part of the new
    set are an error. With `per`, a file's name has the vehicle's label and the date.

    Returns:
        The files written: one for each cycle, and then any with their grade.

    Examples:
        >>> cycles = pydcg.generate("urban", 2, seed=1)
        >>> [file.name for file in pydcg.export(cycles, "run.mat", "drive-cycle-source")]
        ['run_1.mat', 'run_2.mat']
    """
    job, items = Export.checked(path, format, ts, vehicle), items_of(cycles)
    if per != "trip":
        periods = periods_of(dated_driving_of(items, logs), per)
        days = DayExport.of(job, periods)
        refuse_inputs(days.all_files(), items)
        return days.write(periods)
    traces = whole_driving_of(items, logs)
    refuse_inputs(job.files(len(traces), has_grade(traces)), items)
    return job.write(traces)


@verb
def load_cycles(
    path: Annotated[Path, Option("A file with ExportedCycles.", Kind(as_path))],
) -> list[Cycle]:
    """Read the cycles of an `ExportedCycles` file. What was edited in it is measured again.

    Returns:
        A list of `Cycle`.

    Examples:
        >>> files = pydcg.export(pydcg.generate("urban", 3, seed=1), "cycles.mat")
        >>> len(pydcg.load_cycles("cycles.mat"))
        3
    """
    return read_cycles(path)


def whole_driving_of(source: Any, logs: LogOptions = _AS_STATED) -> list[CycleOrTrip]:
    """The cycles and the whole recordings of a source, in its order."""
    traces: list[CycleOrTrip] = []
    has_logs = False
    for item in items_of(source):
        found: Sequence[CycleOrTrip] = [item] if isinstance(item, Trip) else cycles_in(item)
        has_logs |= not found
        traces += found or _read(whole_recordings, item, logs)
    if not traces:
        raise InputError("There are no cycles; give at least one.")
    if not has_logs:
        refuse_unused(logs.changed(), "There is no log to read")
    return traces


def split_trips_of(source: Any, logs: LogOptions) -> list[CycleOrTrip]:
    """The trips that `fit` would take from a source."""
    return list(_read(trips_of, source, logs))


def dated_driving_of(source: Any, logs: LogOptions) -> list[CycleOrTrip]:
    """The cycles and the trips that an export joins into days."""
    traces = list(_read(rows_of, source, logs))
    if all(isinstance(trace, Cycle) for trace in traces):
        refuse_unused(logs.changed(), "There is no log to read")
    return traces


def _read(
    reader: Callable[[Any, ReadingOptions], Sequence[CycleOrTrip]], source: Any, logs: LogOptions
) -> Sequence[CycleOrTrip]:
    options = {"ts" if name == "log_ts" else name: value for name, value in vars(logs).items()}
    try:
        return reader(source, ReadingOptions(**options))
    except InputError as error:
        if re.search(r" ts\b", str(error)):
            error.args = (f"{error} In an export, a log's ts is called log_ts.",)
        raise


def planned(path: Any, options: Mapping[str, Any]) -> Export:
    """The export to a path with the options `format`, `ts` and `vehicle`, if they go together."""
    declared = options_of(export)
    given = [declared[name].checked(options.get(name)) for name in ("format", "ts", "vehicle")]
    return Export.checked(as_path(path), *given)


def files_of(path: Any, count: int, options: Mapping[str, Any]) -> list[Path]:
    """The files that `export` may write for `count` cycles. Refuses now what it would refuse."""
    job = planned(path, options)
    files = job.files(count, has_grade=True)
    job.check_place(files)
    return files


def day_files_of(
    path: Any, traces: Sequence[CycleOrTrip], options: Mapping[str, Any]
) -> list[Path]:
    """The same for dated traces, with the option `per`."""
    with quietly():  # the export itself gives the warnings
        return DayExport.of(planned(path, options), periods_of(traces, options["per"])).all_files()


def check_batch(options: Mapping[str, Any]) -> None:
    """Refuse a call of `generate` whose cycles one MAT file cannot hold, by making a few."""
    count = options_of(generate)["n"].checked(options.get("n", 1))
    if sample := min(count // _SAMPLED_SHARE, _LARGEST_SAMPLE):
        with quietly():  # the call itself gives the warnings
            check_room(generate(**{**options, "n": sample}), count)
