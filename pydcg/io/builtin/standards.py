"""The regulations' test cycles. `scripts/make_standard_cycles.py` writes their table."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pydcg.cycles.cycle import Cycle
from pydcg.trips.trip import Trip

TABLE = Path(__file__).with_name("standards.json")
TITLES = {
    "wltc3a": "WLTC 3a",
    "wltc3b": "WLTC 3b",
    "nedc": "NEDC",
    "udds": "UDDS",
    "ftp75": "FTP-75",
    "hwfet": "HWFET",
    "us06": "US06",
    "wmtc": "WMTC",
    "wltc1": "WLTC 1",
    "wltc2": "WLTC 2",
}
KMH_IN = {"km/h": 1.0, "mph": 1.609344}
_SEPARATORS = str.maketrans("", "", " -_")


def spelled(text: str) -> str:
    """A cycle's name as `TITLES` has it: in lower case, and without separators."""
    return text.lower().translate(_SEPARATORS)


def standard_name(value: Any) -> str | None:
    """The standard cycle that a value names. A file or a folder of that name comes first."""
    is_name = isinstance(value, str) and spelled(value) in TITLES and not os.path.lexists(value)
    return spelled(value) if is_name else None


def standard(name: str) -> Cycle:
    """One of `TITLES`, with a sample each second."""
    entry = _table()[name]
    speed = np.array(entry["speed"].split(), float) * KMH_IN[entry["unit"]]
    return Cycle.of_trace(Trip(speed, name=TITLES[name]))


@cache
def _table() -> Any:
    return json.loads(TABLE.read_bytes())
