"""Writing cycles, trips and tables, and reading cycles back."""

import dataclasses
import glob
import os
import re
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydcg._core.errors import InputError
from pydcg._core.options import Choice, Group, Kind, Number, Option, options_of, refuse_unused, verb
from pydcg.api.arguments import Target
from pydcg.api.driving import rows_of
from pydcg.api.generating import generate
from pydcg.api.reading import trips_of
from pydcg.cycles.cycle import Cycle
from pydcg.io import mat
from pydcg.io.exports.days import PER, DayExport, periods_of
from pydcg.io.exports.formats import FORMATS
from pydcg.io.exports.job import Export, check_room, has_grade
from pydcg.io.exports.names import identifier
from pydcg.io.exports.tables import write_rows, write_table
from pydcg.io.exports.traces import Trace
from pydcg.io.files import as_path, check_writable, picture_format, quietly
from pydcg.io.inputs import refuse_inputs
from pydcg.io.logs.options import ReadingOptions
from pydcg.io.logs.sources import whole_recordings
from pydcg.io.thesis.cycles_file import as_cycles, cycles_from_struct, is_cycles, read_cycles
from pydcg.trips.trip import TS_RANGE, Trip
from pydcg.trips.vehicle import Vehicle, vehicle_option

__all__ = [
    "FORMATS",
    "LogOptions",
    "as_path",
    "check_batch",
    "check_writable",
    "dated_traces_of",
    "day_files_of",
    "export",
    "files_of",
    "holds_cycles",
    "identifier",
    "load_cycles",
    "picture_format",
    "planned",
    "refuse_inputs",
    "split_traces_of",
    "traces_of",
    "write_rows",
    "write_table",
]

_SAMPLED_SHARE = 50  # one cycle in so many shows how large a batch will be
_LARGEST_SAMPLE = 100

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
    path: Target,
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
    job = Export.checked(path, format, ts, vehicle)
    if per != "trip":
        periods = periods_of(dated_traces_of(cycles, logs), per)
        days = DayExport.of(job, periods)
        refuse_inputs(days.all_files(), _items(cycles))
        return days.write(periods)
    traces = traces_of(cycles, logs)
    refuse_inputs(job.files(len(traces), has_grade(traces)), _items(cycles))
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


def traces_of(source: Any, logs: LogOptions = _AS_STATED) -> list[Trace]:
    """The cycles and the measured traces of a source, in its order."""
    traces: list[Trace] = []
    has_logs = False
    for item in _items(source):
        found = [item] if isinstance(item, Cycle | Trip) else _cycles_in(item)
        has_logs |= not found
        traces += found or _read(whole_recordings, item, logs)
    if not traces:
        raise InputError("There are no cycles; give at least one.")
    if not has_logs:
        refuse_unused(logs.changed(), "There is no log to read")
    return traces


def split_traces_of(source: Any, logs: LogOptions) -> list[Trace]:
    """The trips that `fit` would take from a source."""
    return list(_read(trips_of, source, logs))


def dated_traces_of(source: Any, logs: LogOptions) -> list[Trace]:
    """The cycles and the trips that an export joins into days."""
    traces = list(_read(rows_of, source, logs))
    if all(isinstance(trace, Cycle) for trace in traces):
        refuse_unused(logs.changed(), "There is no log to read")
    return traces


def _read(
    reader: Callable[[Any, ReadingOptions], Sequence[Trace]], source: Any, logs: LogOptions
) -> Sequence[Trace]:
    options = {"ts" if name == "log_ts" else name: value for name, value in vars(logs).items()}
    try:
        return reader(source, ReadingOptions(**options))
    except InputError as error:
        if re.search(r" ts\b", str(error)):
            error.args = (f"{error} In an export, a log's ts is called log_ts.",)
        raise


def _items(source: Any) -> Sequence[Any]:
    is_several = isinstance(source, list | tuple) and not (source and isinstance(source[0], Real))
    return source if is_several else [source]


def _cycles_in(item: Any) -> list[Cycle]:
    """The cycles that a struct, a file or a name stands for; none for measured driving."""
    if isinstance(item, Mapping):
        return as_cycles(item) if "TPMname" in item else []
    if not isinstance(item, str | os.PathLike) or os.path.isdir(item):  # noqa: PTH112
        return []
    path = as_path(item)
    if path.suffix.lower() == ".mat" and os.path.isfile(path):  # noqa: PTH113
        found = filter(is_cycles, mat.read_mat(path).values())
        return [cycle for value in found for cycle in cycles_from_struct(value, path)]
    is_name = not (path.suffix or os.path.lexists(path) or glob.has_magic(str(path)))
    return as_cycles(item) if is_name else []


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


def day_files_of(path: Any, traces: Sequence[Trace], options: Mapping[str, Any]) -> list[Path]:
    """The same for dated traces, with the option `per`."""
    with quietly():  # the export itself gives the warnings
        return DayExport.of(planned(path, options), periods_of(traces, options["per"])).all_files()


def check_batch(options: Mapping[str, Any]) -> None:
    """Refuse a call of `generate` whose cycles one MAT file cannot hold, by making a few."""
    count = options_of(generate)["n"].checked(options.get("n", 1))
    if sample := min(count // _SAMPLED_SHARE, _LARGEST_SAMPLE):
        with quietly():  # the call itself gives the warnings
            check_room(generate(**{**options, "n": sample}), count)


def holds_cycles(name: str) -> bool:
    """Whether this names a file that `load_cycles` reads."""
    is_mat = name.lower().endswith(".mat") and as_path(name).is_file()
    return is_mat and any(map(is_cycles, mat.read_mat(as_path(name)).values()))
