"""Racelogic's VBO: sections in brackets, the last of which holds the rows."""

import re
from pathlib import Path
from typing import Any

from pydcg._core.errors import InputError
from pydcg.io.logs.headers import header
from pydcg.io.logs.readers.dialects import SPACES, Layout
from pydcg.io.logs.readers.text import opened, table_of
from pydcg.io.logs.table import Table, numbers

_NAMES = {
    "time": "time UTC [hhmmss]",
    "lat": "latitude",
    "long": "longitude",
    "height": "altitude [m]",
}


def vbo_tables(path: Path) -> list[Table]:
    """The rows, with positions in degrees."""
    with opened(path) as stream:
        lines = [
            line.strip() for line in re.split("\r\n?|\n", stream.read(2**18).decode("latin_1"))
        ]
    marks = [line.lower() for line in lines]
    if "[data]" not in marks or "[column names]" not in marks:
        raise InputError("it lacks VBO's [column names] or [data]; export it again")
    names = next(filter(None, lines[marks.index("[column names]") + 1 :])).split()
    # The section [header] states the speed's unit, as in "velocity kmh".
    units = (header(line).unit("speed") for line in marks if line.startswith("velocity "))
    unit = next(filter(None, units), None)
    known = _NAMES | ({"velocity": f"velocity [{unit[0]}]"} if unit else {})
    headers = [known.get(name.lower(), name) for name in names]
    table = table_of(path, Layout(headers, "latin_1", SPACES, marks.index("[data]") + 1))

    def load(chosen: list[int]) -> dict[int, Any]:
        return {k: _converted(headers[k], column) for k, column in table.load(chosen).items()}

    return [Table(headers, load)]


def _converted(name: str, column: Any) -> Any:
    if name in ("latitude", "longitude"):
        # VBO gives minutes of arc, and counts longitude to the west.
        return numbers(column) / (60 if name == "latitude" else -60)
    return column
