"""The recordings in one file or table. pandas is imported only for what needs it."""

from pathlib import Path
from typing import Any

from pydcg._core.errors import FileError, InputError
from pydcg.cleaning.account import Account
from pydcg.cycles.cycle import Cycle
from pydcg.io import mat
from pydcg.io.logs.corrections import Stated
from pydcg.io.logs.log_file import LogFile
from pydcg.io.logs.options import ReadingOptions
from pydcg.io.thesis.cycles_file import cycles_from_struct, is_cycles
from pydcg.io.thesis.input_data import trips_from_struct
from pydcg.io.thesis.tpm_file import is_tpm
from pydcg.trips.trip import Trip


def recordings_in(
    source: Any, options: ReadingOptions, account: Account, keep_parking: bool
) -> list[Trip]:
    """Recordings from a `LogFile`, a DataFrame or a Series. An error names the source."""
    stated = Stated.of(options, source.path if isinstance(source, LogFile) else None, account)
    is_mat = isinstance(source, LogFile) and source.path.suffix.lower() == ".mat"
    variables = mat.read_mat(source.path) if is_mat else {}
    if is_mat and source.in_folder:
        _refuse_own(source.path, variables)
    if is_mat and (recordings := _from_structs(source.path, variables, stated, account)):
        return recordings

    from pydcg.io.logs import extraction, table
    from pydcg.io.logs.readers import mat_tables

    try:
        if is_mat:
            found = mat_tables.mat_tables(variables, mat.speed_unit(source.path))
            if not extraction.with_speed(found, None) and not (found and "speed" in stated.names):
                raise FileError(
                    f"{account.source} holds {mat.describe(variables)} and no trips; save a struct "
                    "array with the fields velocity (km/h) and Ts (s), or name a vector with speed."
                )
        elif isinstance(source, LogFile):
            found = extraction.tables_in(source.path, stated)
        elif hasattr(source, "columns"):
            found = [table.Table.of_frame(source)]
        else:
            found = [table.Table.of_series(source, stated.unit)]
        return extraction.cleaned(found, stated, options, account, keep_parking)
    except InputError as error:
        error.args = (f"Cannot read {account.source}: {str(error).rstrip('.')}.",)
        raise


def as_recording(cycle: Cycle) -> Trip:
    """A cycle's speed trace, as if it had been measured."""
    return Trip(
        cycle.speed,
        cycle.ts,
        cycle.vehicle,
        grade=cycle.grade,
        name=cycle.tpm_name,
        start=cycle.start,
        labels=cycle.labels,
    )


def _refuse_own(path: Path, variables: dict[str, Any]) -> None:
    """Results are often saved beside the logs that they came from."""
    if any(map(is_cycles, variables.values())):
        raise FileError(
            f"{path.name} holds generated cycles, so it is skipped as no measured driving; "
            "name the file itself to read it."
        )
    if any(map(is_tpm, variables.values())) and len(variables) == 1:
        raise FileError(f"{path.name} holds a TPM, so it is skipped; use merge to add it.")


def _from_structs(
    path: Path, variables: dict[str, Any], stated: Stated, account: Account
) -> list[Trip]:
    recordings: list[Trip] = []
    for name, value in variables.items():
        if is_cycles(value):
            recordings += map(as_recording, cycles_from_struct(value, path))
        elif mat.is_struct(value, "velocity") and not (
            mat.is_struct(value, "time") and not mat.is_struct(value, "Ts")
        ):
            recordings += trips_from_struct(value, f"{path.name}, {name}", stated.spacing)
            if any(mat.is_empty(fields.get("Ts")) for fields in mat.records(value, "Ts")):
                account.used.add("needed ts")
    return recordings
