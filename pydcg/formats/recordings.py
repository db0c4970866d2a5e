"""The recordings in one file."""

from pathlib import Path

from pydcg.errors import FileError
from pydcg.formats import mat
from pydcg.formats.input_data import trips_from_struct
from pydcg.formats.reading_options import ReadingOptions
from pydcg.trips.account import Account
from pydcg.trips.trip import Trip

SUFFIXES = (".mat",)


def recordings_in(path: Path, options: ReadingOptions, account: Account) -> list[Trip]:
    """The recordings of each `inputData` struct array in a MAT file."""
    variables = mat.read_mat(path)
    found = [
        trip
        for name, value in variables.items()
        if mat.is_struct(value, "velocity")
        for trip in trips_from_struct(value, f"{path.name}, {name}", options.ts)
    ]
    if not found:
        raise FileError(
            f"{path.name} holds {mat.describe(variables)} and no trips; "
            "save a struct array inputData with the fields velocity (km/h) and Ts (s)."
        )
    return found
