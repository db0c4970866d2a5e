"""What a caller can say about a log that its headers do not."""

from dataclasses import dataclass
from typing import Any

from pydcg import arguments
from pydcg.errors import InputError
from pydcg.trips.trip import checked_ts

SPEED_UNITS = {"km/h": 1.0, "m/s": 3.6, "mph": 1.609344, "knots": 1.852, "ft/s": 1.09728}
"""km/h in one of each unit."""

_OTHER_SPELLINGS = {"kmh": "km/h", "kph": "km/h", "mps": "m/s", "kn": "knots", "fps": "ft/s"}


@dataclass(frozen=True)
class ReadingOptions:
    """The options of `pydcg.read_trips`, checked. That function documents them."""

    speed: str | None = None
    time: str | None = None
    unit: str | None = None
    ts: float | None = None

    @classmethod
    def checked(cls, speed: Any, time: Any, unit: Any, ts: Any) -> "ReadingOptions":
        """Options from a caller's arguments."""
        if unit is not None:
            spelled = _OTHER_SPELLINGS.get(str(unit).lower(), unit)
            unit = arguments.choice(spelled, "unit", SPEED_UNITS)
        ts = None if ts is None else checked_ts(ts)
        return cls(_column(speed, "speed"), _column(time, "time"), unit, ts)


def _column(value: Any, name: str) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, int | float):
        return str(arguments.whole(value, f"The column number {name}", 1, 100_000))
    raise InputError(f"{name} must be a column's name or its number, counted from 1.")
