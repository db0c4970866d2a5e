"""Each format's layout of one trace."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.cleaning.limits import LONGEST_STEP
from pydcg.io import mat
from pydcg.io.exports.names import identifier
from pydcg.io.exports.samples import grade_angle, grade_of
from pydcg.io.exports.tables import dump_rows, dump_table
from pydcg.measures.energy import battery_power
from pydcg.measures.states import KMH
from pydcg.trips.trip import Trip

Writer = Callable[[BinaryIO, Path, Trip], None]


@dataclass(frozen=True)
class Format:
    """How traces go into files.

    Attributes:
        title: What a menu calls it.
        content: What a menu says of it: a few words, and its units.
        write: The writer of one trace's file; None where one file holds them all.
        write_grade: The writer of a second file, where the first has no place for the grade.
        ts: The only sample time that the consumer takes [s].
        longest_ts: The longest sample time that may be asked for [s]. By default it is the longest
            at which pydcg reads a speed, as a slower one shows no accelerations.
        takes_vehicle: Whether the content depends on the vehicle.
    """

    title: str
    content: str
    suffixes: tuple[str, ...]
    write: Writer | None
    write_grade: Writer | None = None
    ts: float | None = None
    longest_ts: float = LONGEST_STEP
    takes_vehicle: bool = False


def signal_struct(time: Floats, values: Floats) -> dict[str, Any]:
    """Simulink's "structure with time"."""
    return {"time": time, "signals": {"values": values, "dimensions": 1}}


def _simulink(
    title: str, suffixes: tuple[str, ...], arrange: Callable[[Floats, Floats], Any]
) -> Format:
    """A format with one signal in a file. Drive Cycle Source would read a second as the gear."""

    def writer(header: str, note: str, signal: Callable[[Trip], Floats]) -> Writer:
        def write(stream: BinaryIO, path: Path, trip: Trip) -> None:
            if path.suffix.lower() == ".mat":
                variable = {identifier(path.stem): arrange(trip.time, signal(trip))}
                mat.dump(stream, variable, note=note)
            else:
                dump_table(stream, {"time_s": trip.time, header: signal(trip)}, path.suffix)

        return write

    speed = writer("speed_mps", mat.IN_MPS, lambda trip: trip.speed / KMH)
    return Format(
        title,
        "Simulink; s, m/s",
        suffixes,
        speed,
        writer("grade_deg", "grade in degrees", grade_angle),
    )


def _plain(stream: BinaryIO, path: Path, trip: Trip) -> None:
    grade = {} if trip.grade is None else {"grade [%]": 100 * trip.grade}
    dump_table(stream, {"time [s]": trip.time, "speed [km/h]": trip.speed, **grade}, path.suffix)


def _fastsim(stream: BinaryIO, path: Path, trip: Trip) -> None:
    columns = {"cycSecs": trip.time, "cycMps": trip.speed / KMH, "cycGrade": grade_of(trip)}
    dump_table(stream, columns, path.suffix)


def _vecto(stream: BinaryIO, path: Path, trip: Trip) -> None:
    """VECTO's measured-speed cycle. VECTO recognises it by its columns, and allows no others."""
    columns = {"<t>": trip.time, "<v>": trip.speed, "<grad>": 100 * grade_of(trip)}
    dump_table(stream, columns, path.suffix)


def _sumo(stream: BinaryIO, _: Path, trip: Trip) -> None:
    """SUMO takes no header, and an acceleration is that which led to the line's speed."""
    speed = trip.speed / KMH
    acceleration = np.diff(speed, prepend=speed[0]) / trip.ts
    dump_rows(stream, np.column_stack([trip.time, speed, acceleration, grade_angle(trip)]), b";")


def _modelica(stream: BinaryIO, _: Path, trip: Trip) -> None:
    stream.write(b"#1\n# time [s], speed [m/s], grade [rise over run]\n")
    stream.write(b"double cycle(%d,3)\n" % trip.speed.size)
    dump_rows(stream, np.column_stack([trip.time, trip.speed / KMH, grade_of(trip)]), b" ")


def _power(stream: BinaryIO, path: Path, trip: Trip) -> None:
    """Each row has the power until the next. The header is a comment, as in PyBaMM's own files."""
    watts = 1000 * battery_power(trip, trip.vehicle)
    # The name must not add a column, or need more than ASCII.
    vehicle = unicodedata.normalize("NFKC", str(trip.vehicle)).replace(",", ";")
    stream.write(f"# time [s],power [W]\n# vehicle: {vehicle}\n".encode())
    dump_rows(stream, np.column_stack([trip.time, np.append(watts, watts[-1])]), b",")


# A suffix alone means the first format that has it.
FORMATS = {
    "exported-cycles": Format("ExportedCycles", "all in one MATLAB struct, km/h", (".mat",), None),
    "csv": Format("Table", "s, km/h", (".csv",), _plain),
    "xlsx": Format("Spreadsheet", "s, km/h", (".xlsx",), _plain),
    "drive-cycle-source": _simulink(
        "Drive Cycle Source", (".mat", ".xlsx", ".txt"), lambda *tv: np.column_stack(tv)
    ),
    "from-workspace": _simulink("From Workspace", (".mat",), signal_struct),
    "from-file": _simulink("From File", (".mat",), lambda *tv: np.vstack(tv)),
    "fastsim": Format("FASTSim", "s, m/s", (".csv",), _fastsim),
    "vecto": Format("VECTO", "km/h", (".vdri",), _vecto),
    "sumo": Format("SUMO", "s, m/s, m/s²", (".csv", ".txt"), _sumo, ts=1.0),
    "modelica": Format("Modelica", "s, m/s", (".txt",), _modelica),
    "power": Format(
        "Battery power",
        "of the vehicle; s, W",
        (".csv",),
        _power,
        longest_ts=np.inf,
        takes_vehicle=True,
    ),
}
