"""One export: checked before any work, and written whole or not at all."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydcg._core.errors import InputError
from pydcg._core.options import refuse_unused
from pydcg._core.parallel import Progress
from pydcg.cycles.cycle import Cycle
from pydcg.io import mat
from pydcg.io.exports import names
from pydcg.io.exports.formats import FORMATS, Format
from pydcg.io.exports.samples import CycleOrTrip, as_cycle, sampled
from pydcg.io.files import Drafts, check_writable
from pydcg.io.mat import checks
from pydcg.io.thesis.cycles_file import cycles_to_struct, write_cycles
from pydcg.trips.resampling import same_ts
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import Vehicle


@dataclass(frozen=True)
class Export:
    """A path and a format that go together, with the sample time [s] and vehicle to write for."""

    path: Path
    name: str
    ts: float | None
    vehicle: Vehicle | None

    @classmethod
    def checked(
        cls, path: Path, format: str | None, ts: float | None, vehicle: Vehicle | None
    ) -> Self:
        """Refuses a suffix that does not fit, and an option that the format has no use for."""
        name = format or _format_of(path)
        chosen = FORMATS[name]
        if path.suffix.lower() not in chosen.suffixes:
            raise InputError(
                f"The format {name} needs the suffix {' or '.join(chosen.suffixes)}; "
                f"use a name such as {path.stem}{chosen.suffixes[0]}."
            )
        if name == "drive-cycle-source":  # The block refuses a suffix in capitals.
            path = path.with_suffix(path.suffix.lower())
        if vehicle is not None and not chosen.takes_vehicle:
            refuse_unused(["vehicle"], f"The format {name} is the same for every vehicle")
        if ts is not None and chosen.write is None:
            raise InputError(
                f"The format {name} holds states, which cannot be resampled; "
                "choose another format, or leave out ts.",
                options=["ts"],
            )
        if ts is not None and chosen.ts is not None and not same_ts(ts, chosen.ts):
            refuse_unused(["ts"], f"The format {name} has a line every {chosen.ts:g} s")
        if ts is not None and ts > chosen.longest_ts:
            raise InputError(
                f"A speed every {ts:g} s shows no accelerations, and pydcg would not read the file "
                f"back; give a ts of at most {chosen.longest_ts:g} s.",
                options=["ts"],
            )
        return cls(path, name, ts or chosen.ts, vehicle)

    @property
    def format(self) -> Format:
        """The format's suffixes and writers."""
        return FORMATS[self.name]

    def files(self, count: int, has_grade: bool) -> list[Path]:
        """The files for `count` traces, in order, and then any files with their grade."""
        if self.format.write is None:
            return [self.path]
        files = names.numbered(self.path, count)
        room = names.MAX_NAME - (len(files[0].stem) - len(self.path.stem))
        usable = names.identifier(self.path.stem, room)
        is_variable = self.name == "drive-cycle-source" and self.path.suffix == ".mat"
        if is_variable and usable != self.path.stem:
            raise InputError(
                "Drive Cycle Source looks for a variable with the file's name, and "
                f"{self.path.stem!r} cannot be one; use {usable}.mat."
            )
        if has_grade and self.format.write_grade is not None:
            files += [names.grade_file(file) for file in files]
        return files

    def check_place(self, files: Sequence[Path], tag: str = names.NUMBERED) -> None:
        """Refuse files that cannot be replaced, or that would mix with older ones."""
        for file in files:
            check_writable(file)
        if self.format.write is not None:
            names.refuse_leftovers(self.path, files, tag)

    def write(self, traces: Sequence[CycleOrTrip], progress: Progress | None = None) -> list[Path]:
        """Write the traces, and return the files."""
        files = self.files(len(traces), has_grade(traces))
        self.check_place(files)
        if self.format.write is None:
            cycles = [as_cycle(trace) for trace in traces]
            check_room(cycles, len(cycles))
            write_cycles(cycles, self.path)
            return files
        with Drafts() as drafts:
            for number, trace in enumerate(traces):
                if progress is not None:
                    progress(number, len(traces))
                trip = sampled(trace, self.ts)
                trip.vehicle = self.vehicle or trace.vehicle
                self.draft(drafts, trip, files[number :: len(traces)])
        names.warn_of_namesakes(self.path, files)
        return files

    def draft(self, drafts: Drafts, trip: Trip, files: Sequence[Path]) -> None:
        """Write one trace to its file, and its grade to a second one if that is given."""
        writers = filter(None, (self.format.write, self.format.write_grade))
        for file, write in zip(files, writers, strict=False):
            with drafts.open(file) as stream:
                write(stream, file, trip)


def has_grade(traces: Sequence[CycleOrTrip]) -> bool:
    """Whether any of the traces has a grade."""
    return any(trace.grade is not None for trace in traces)


def check_room(sample: Sequence[Cycle], count: int) -> None:
    """Refuse `count` cycles like these if one MAT file cannot hold them."""

    def numbers(cycle: Cycle) -> int:  # states, time, speed and grade
        return cycle.speed.size * (4 + (cycle.grade is not None))

    smallest, stream = min(sample, key=numbers), io.BytesIO()
    mat.dump(stream, {"cycle": cycles_to_struct([smallest])}, packed=False)
    each = stream.tell() + 8 * (sum(map(numbers, sample)) / len(sample) - numbers(smallest))
    if each * count > checks.MAX_UNPACKED:
        raise InputError(
            f"{count:,} such cycles would take {each * count / 2**30:.2f} GB in a MAT file, and "
            f"MATLAB opens at most {checks.MAX_UNPACKED / 2**30:.3g} GB; take them in parts of "
            f"up to {int(0.9 * checks.MAX_UNPACKED / each):,}, or export a file for each."
        )


def _format_of(path: Path) -> str:
    for name, format in FORMATS.items():
        if path.suffix.lower() in format.suffixes:
            return name
    *others, last = dict.fromkeys(s for format in FORMATS.values() for s in format.suffixes)
    raise InputError(f"{path.name} must end in {', '.join(others)} or {last}.")
