"""Labels from a file's path, and the selection of trips by label, hour and weekday."""

import re
import reprlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from pydcg._core import arguments
from pydcg._core.errors import InputError
from pydcg.trips.trip import Trip

BY_START = frozenset({"hour", "weekday"})
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_FIELD = re.compile(r"(\{\w+\}|\*)")
_MOST_FIELDS = 8  # The time to match a pattern grows steeply with its fields and stars.


def checked_pattern(pattern: Any) -> str:
    """A pattern for `labels_in`."""
    fields = _FIELD.findall(pattern) if isinstance(pattern, str) else []
    names = [field for field in fields if field != "*"]
    if not names or len(set(names)) < len(names) or len(fields) > _MOST_FIELDS:
        raise InputError(
            "labels must be a pattern such as '{vehicle}_2007-*', with each name once and at most "
            f"{_MOST_FIELDS} names and stars, not {reprlib.repr(pattern)}."
        )
    return str(pattern)


def labels_in(path: Path, pattern: str) -> dict[str, str] | None:
    """The labels in the end of a path, whose suffixes the pattern may leave out."""
    parts = _FIELD.split(pattern.replace("\\", "/"))
    names = [part[1:-1] for part in parts[1::2] if part != "*"]
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = ["[^/]*" if part == "*" else "([^/]+?)" for part in parts[1::2]]
    end = "/".join(path.parts[-1 - pattern.replace("\\", "/").count("/") :])
    found = re.fullmatch("".join(parts) + r"(?:\.[a-zA-Z]\w*(?:\.gz)?)?", end)
    return None if found is None else dict(zip(names, found.groups(), strict=True))


def pairs(text: str, option: str) -> dict[str, str]:
    """The entries of text such as `a=1, b=2`. A value may hold commas."""
    entries = [entry.partition("=") for entry in re.split(r"[,;](?=[^,;=]*=)", text)]
    found = {key.strip(): value.strip() for key, _, value in entries}
    if len(found) < len(entries) or not all(found) or not all(found.values()):
        raise InputError(
            f"{option} must list name=value, with each name once, not {reprlib.repr(text)}."
        )
    return found


def as_where(value: Any) -> dict[str, list[Any]]:
    """For each label its wanted values, for `hour` spans, and for `weekday` the days' names."""
    if isinstance(value, str):
        value = {key: text.split("|") for key, text in pairs(value, "where").items()}
    if not isinstance(value, Mapping):
        raise InputError(
            f"where must be text or a dict, such as {{'hour': (7, 9)}}, not {reprlib.repr(value)}."
        )
    where: dict[str, list[Any]] = {}
    for key, given in value.items():
        given = given.tolist() if isinstance(given, np.ndarray) else given
        several = list(given) if isinstance(given, list | tuple | set | range) else [given]
        name = str(key).lower() if str(key).lower() in BY_START else str(key)
        if name == "hour":
            is_span = len(several) == 2 and all(isinstance(x, int | float) for x in several)
            is_span &= not isinstance(given, set | range)
            where[name] = [_hours(span) for span in ([several] if is_span else several)]
        elif name == "weekday":
            where[name] = [day for text in several for day in _days(text)]
        else:
            where[name] = [_label(one) for one in several]
    return where


def _hours(span: Any) -> tuple[float, float]:
    """From the first hour up to the second. One number is that whole hour."""
    if isinstance(span, str) and re.fullmatch(r"( *\d\d?(:\d\d|\.\d+)? *(-(?!$)|$)){1,2}", span):
        clocks = (text.partition(":") for text in span.split("-"))
        span = [float(hours) + float(minutes or 0) / 60 for hours, _, minutes in clocks]
    ends = list(span) if isinstance(span, list | tuple) else [span]
    hours = [arguments.number(end, "An hour in where", 0, 24) for end in ends]
    if len(hours) not in (1, 2) or hours[:1] == hours[1:]:
        raise InputError(f"hour must be one hour or a span such as (7, 9), not {span}.")
    return hours[0], hours[-1] + (len(hours) == 1)


def _days(text: Any) -> list[str]:
    """A day's name or a span of days. Numbers are refused, as programs count days differently."""
    span = {"weekend": "sat-sun"}.get(name := str(text).strip().lower(), name).split("-")
    ends = [k for end in span for k, day in enumerate(_DAYS) if day.startswith(end.strip() or "?")]
    if len(ends) != len(span) or len(ends) > 2:
        raise InputError(
            f"weekday must be a name or a span such as 'mon-fri', not {reprlib.repr(text)}."
        )
    return [_DAYS[(ends[0] + k) % 7] for k in range((ends[-1] - ends[0]) % 7 + 1)]


def _label(value: Any) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def unknown_keys(trip: Trip, where: Mapping[str, Any]) -> list[str]:
    """The keys of `where` by which a trip cannot be judged."""
    return [
        key for key in where if (trip.start is None if key in BY_START else key not in trip.labels)
    ]


def is_selected(trip: Trip, where: Mapping[str, list[Any]]) -> bool:
    """Whether a trip meets every condition. It is judged by its start."""
    if unknown_keys(trip, where):
        return False
    for key, wanted in where.items():
        if key not in BY_START or trip.start is None:
            meets = trip.labels[key] in wanted
        elif key == "weekday":
            meets = _DAYS[trip.start.weekday()] in wanted
        else:
            hour = trip.start.hour + trip.start.minute / 60 + trip.start.second / 3600
            meets = any((hour - low) % 24 < ((high - low) % 24 or 24) for low, high in wanted)
        if not meets:
            return False
    return True
