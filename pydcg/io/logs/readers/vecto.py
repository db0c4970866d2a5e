"""VECTO's driving cycles, by time and by distance. The format fixes their units."""

from dataclasses import replace

import numpy as np

from pydcg._core.errors import InputError
from pydcg.cleaning.corners import ACCELERATION, driven
from pydcg.io.logs.headers import header
from pydcg.io.logs.table import Table, numbers

_UNITS = {"t": "s", "v": "km/h", "grad": "%"}


def is_vecto(table: Table, suffix: str) -> bool:
    """Whether a table of text is one of VECTO's cycles."""
    return suffix == ".vdri" or any(text.lower().startswith("<v>") for text in table.headers)


def vecto_table(table: Table) -> Table:
    """The cycle by time. One by distance gives target speeds, which are driven."""
    keys = [header(text).words.partition(" ")[0] for text in table.headers]
    if "t" in keys or not {"s", "v"} <= set(keys):
        stated = [
            f"{text.split()[0]} [{_UNITS[key]}]" if key in _UNITS else text
            for key, text in zip(keys, table.headers, strict=True)
        ]
        return replace(table, headers=stated)
    cells = table.load([keys.index(key) for key in ("s", "v", "grad", "stop") if key in keys])
    columns = {keys[k]: numbers(column) for k, column in cells.items()}
    rows = np.isfinite(columns["s"])
    if not rows.any():
        raise InputError("its column <s> is empty; give the distance in metres")
    wait = np.nan_to_num(columns.get("stop", columns["s"] * 0))
    grade = np.nan_to_num(columns["grad"][rows]) if "grad" in columns else None
    log = driven(columns["s"][rows], columns["v"][rows], wait[rows], grade)
    names = [f"time [s], driving <v> at {ACCELERATION:g} m/s²", "<v> [km/h]", "<grad> [%]"]
    values = [log.time, log.speed, *log.signals.values()]
    return replace(Table.of(names[: len(values)], values), corners=True)
