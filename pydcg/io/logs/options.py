"""What a caller can say about a log that its headers do not."""

import os
import re
import reprlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydcg._core import arguments
from pydcg._core.errors import ChoiceError, FileError, InputError
from pydcg._core.options import Choice, Group, Kind, Number, Option, options_of
from pydcg.io.files import as_path
from pydcg.io.logs.selection import as_where, checked_pattern, pairs
from pydcg.trips.rules import Rules, as_rules
from pydcg.trips.trip import TS_RANGE

SPEED_UNITS = {"km/h": 1.0, "m/s": 3.6, "mph": 1.609344, "knots": 1.852, "ft/s": 1.09728}
"""km/h in one of each unit."""

LOG_TS = 1.0  # [s]

_OTHER_SPELLINGS = {"kmh": "km/h", "kph": "km/h", "mps": "m/s", "kn": "knots", "fps": "ft/s"}
_TOPIC = "Reading logs"
_CORRECTED = (
    *("speed", "time", "unit", "ts", "group", "timezone", "dbc", "date", "latitude", "longitude"),
    *("grade", "altitude", "speed_limit", "fuel_rate", "fuel_mass_rate", "air_flow", "rpm"),
    *("pedal", "torque"),
)


class NoColumnError(ChoiceError):
    """A log lacks the column that an option names."""


class _Column(Kind):
    """A column's name or its number."""

    def checked(self, value: Any, name: str) -> Any:
        if isinstance(value, str):
            return value
        if isinstance(value, int | float):
            return str(arguments.whole(value, f"The column number {name}", 1, 100_000))
        raise InputError(f"{name} must be a column's name or its number, counted from 1.")


class _Columns(_Column):
    """One or several of them."""

    def checked(self, value: Any, name: str) -> Any:
        several = value.ravel().tolist() if hasattr(value, "ravel") else value
        several = several if isinstance(several, list | tuple) else [several]
        return tuple(_Column.checked(self, one, name) for one in several)


def _as_columns(value: Any) -> dict[str, dict[str, Any]]:
    """For each pattern of paths, the checked corrections. Those without a pattern are under `*`."""
    entries: list[tuple[str, Mapping[str, Any]]]
    if isinstance(value, str):
        parts = filter(str.strip, value.split(";"))
        found = (re.fullmatch(r"(?:([^=]*):)?([^=:]*=.*)|(.*)", x, re.DOTALL) for x in parts)
        entries = [((x[1] or "*").strip(), pairs(x[2] or x[3], "columns")) for x in found if x]
    elif isinstance(value, Mapping):
        entries = [
            (str(key), own) if isinstance(own, Mapping) else ("*", {key: own})
            for key, own in value.items()
        ]
    else:
        raise InputError(
            "columns must be text or a dict, such as {'phone/*': {'unit': 'm/s'}}, "
            f"not {reprlib.repr(value)}."
        )
    declared = options_of(ReadingOptions)
    columns: dict[str, dict[str, Any]] = {}
    for pattern, corrections in entries:
        for key, given in corrections.items():
            name = arguments.choice(key, "correction", _CORRECTED)
            if name == "ts" and isinstance(given, str):
                with suppress(ValueError):
                    given = float(given)
            checked = declared.get(name, declared["speed"]).checked(given, name)
            if checked is not None:
                columns.setdefault(pattern, {})[name] = checked
    return columns


def _checked_zone(name: Any) -> str:
    try:
        return ZoneInfo(str(name)).key
    except (KeyError, ValueError, OSError):
        raise InputError(
            f"There is no time zone {reprlib.repr(name)}; give one such as Europe/Stockholm."
        ) from None


def _as_databases(value: Any) -> tuple[str, ...]:
    """Absolute paths, for workers elsewhere. Text may list several, with commas between them."""
    if isinstance(value, str) and not os.path.isfile(value):  # noqa: PTH113 (it may be too long)
        value = [name.strip() for name in value.split(",")]
    paths = [as_path(one) for one in (value if isinstance(value, list | tuple) else [value])]
    for path in paths:
        if not os.path.isfile(path):  # noqa: PTH113
            raise FileError(f"There is no DBC file {path}; check the path.")
    return tuple(str(path.absolute()) for path in paths)


@dataclass(frozen=True)
class ReadingOptions(Group):
    """The options of every verb that reads logs."""

    speed: Annotated[
        str | None,
        Option(
            "The speed column's name or number (from 1), where the headers leave a choice.",
            _Column(),
            label="Speed column",
            topic=_TOPIC,
        ),
    ] = None
    time: Annotated[
        str | None,
        Option(
            "The time column's name or number, likewise.",
            _Column(),
            label="Time column",
            topic=_TOPIC,
        ),
    ] = None
    unit: Annotated[
        str | None,
        Option(
            "The speed's unit, where the file states none.",
            Choice(SPEED_UNITS, _OTHER_SPELLINGS),
            label="Speed unit",
            topic=_TOPIC,
        ),
    ] = None
    ts: Annotated[
        float | None,
        Option(
            "Sample time of the trips. Rows without a time are taken to be this far apart. "
            "By default logs are resampled to 1 s and inputData keeps its own.",
            Number(*TS_RANGE),
            "s",
            label="Time between rows",
            topic=_TOPIC,
        ),
    ] = None
    _: KW_ONLY
    group: Annotated[
        tuple[str, ...] | None,
        Option(
            "The columns that tell vehicles or trips apart, where the headers do not show it.",
            _Columns(),
            label="Vehicle or trip columns",
            topic=_TOPIC,
            example="vehicle,day",
        ),
    ] = None
    rules: Annotated[
        Rules | None,
        Option(
            "What counts as a trip: thesis for the thesis's filter, or any of min_speed (3 km/h), "
            "min_duration (60 s), max_stop (180 s), max_gap (30 s) and open_ends (true).",
            Kind(as_rules),
            label="Trip rules",
            topic=_TOPIC,
            example="min_speed=10,max_gap=60",
        ),
    ] = None
    columns: Annotated[
        dict[str, dict[str, Any]] | None,
        Option(
            "Corrections for the files whose path matches a pattern: the column of any quantity, "
            "and unit, group, timezone, dbc, or ts as the rows' spacing.",
            Kind(_as_columns),
            label="Corrections",
            topic=_TOPIC,
            example="phone/*: speed=v [m/s], ts=0.1; *.txt: unit=mph",
        ),
    ] = None
    labels: Annotated[
        str | None,
        Option(
            "A pattern for the end of each file's path. Its names in braces become labels.",
            Kind(checked_pattern),
            label="Labels in the path",
            topic=_TOPIC,
            example="{vehicle}_2007-*",
        ),
    ] = None
    where: Annotated[
        dict[str, list[Any]] | None,
        Option(
            "Take only the trips with these labels, or that start at these hours or weekdays.",
            Kind(as_where),
            label="Only trips where",
            topic=_TOPIC,
            example="hour=7-9|16-18,weekday=mon-fri,driver=ann",
        ),
    ] = None
    timezone: Annotated[
        str | None,
        Option(
            "The time zone of the trips' start, for logs whose time is in UTC.",
            Kind(_checked_zone),
            label="Time zone",
            topic=_TOPIC,
            example="Europe/Stockholm",
        ),
    ] = None
    dbc: Annotated[
        tuple[str, ...] | None,
        Option(
            "The DBC files that decode raw CAN logs.",
            Kind(_as_databases),
            label="CAN database",
            topic=_TOPIC,
            example="car.dbc",
        ),
    ] = None


AS_STATED = ReadingOptions()
