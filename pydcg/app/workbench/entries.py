"""What people type into a form. It is read as it was meant, or refused at its field."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote

from pydcg._core.errors import Error, InputError
from pydcg._core.options import REQUIRED, Choice, Flag, Kind, Number, Option, Whole

Fields = Mapping[str, Option]
Texts = Mapping[str, str]
"""What stands in each field, by the field's key."""

FLAGS = {"yes": True, "no": False}

# For a field's unit, the other units that may be typed, and their size in the field's unit.
_OTHER_UNITS: dict[str, dict[str, float]] = {
    "s": {"sec": 1, "second": 1, "ms": 0.001, "min": 60, "minute": 60, "h": 3600, "hour": 3600},
    "h": {"min": 1 / 60, "minute": 1 / 60, "hour": 1},
    "km": {"m": 0.001, "mi": 1.609344, "mile": 1.609344},
    "kg": {"t": 1000},
    "m²": {"m2": 1},
    "km/h": {"kmh": 1, "kph": 1, "mph": 1.609344, "m/s": 3.6},
    "percentiles": {"%": 1},
}
_CLOCK = re.compile(r"\d{1,4}(:[0-5]\d){1,2}")
_AMOUNT = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,3})?) ?(.*)")
_SPACED_THOUSANDS = re.compile(r"(?<=\d) (?=\d{3}(?!\d))")
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_LIKELY_MINUTES = 180  # A shorter duration without a unit was probably meant as minutes [s].


class EntryError(InputError):
    """Some fields cannot be read. `messages` has a sentence for each, by its key."""

    def __init__(self, messages: Mapping[str, str]) -> None:
        super().__init__(" ".join(dict.fromkeys(messages.values())))
        self.messages = dict(messages)


class Rows(Kind):
    """Any number of rows with the same few fields, such as the legs of a route.

    Attributes:
        columns: The fields of one row. One without a default must be filled in.
        row_name: What one row is called, such as `leg`.
        combine: Turns the values of all rows into the option's value. It may refuse them.
    """

    def __init__(
        self, row_name: str, columns: Sequence[Option], combine: Callable[[list[Any]], Any]
    ) -> None:
        super().__init__()
        self.row_name, self.columns, self.combine = row_name, columns, combine

    @staticmethod
    def cells(text: str) -> list[list[str]]:
        """The entries of each row, from the one text that a form and an address keep."""
        return [list(map(unquote, re.split("[:=]", row))) for row in text.split(",") if row]

    @staticmethod
    def text(cells: Iterable[Sequence[str]]) -> str:
        """The inverse of `cells`. Empty rows are left out."""
        filled = (row for row in cells if "".join(row).strip())
        return ",".join(":".join(quote(cell, safe=" /") for cell in row) for row in filled)

    def checked(self, value: Any, name: str) -> Any:
        rows = []
        for number, cells in enumerate(self.cells(value), 1):
            place = f"{self.row_name.capitalize()} {number}"
            if len(cells) > len(self.columns):
                raise InputError(f"{place} has too many values; enter it again.")
            cells.extend([""] * (len(self.columns) - len(cells)))
            try:
                rows.append(list(map(read_entry, self.columns, cells)))
            except Error as error:
                raise InputError(f"{place}: {error}") from error
        return self.combine(rows)


def label_of(option: Option) -> str:
    """What a form calls an option."""
    return option.label or option.name.replace("_", " ").capitalize()


def text_of(value: Any) -> str:
    """A value as it would be typed."""
    if value is None or value is REQUIRED:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ",".join(map(text_of, value))
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def default_text(option: Option) -> str:
    """What a new form shows in an option's field. Rows begin with their `example`."""
    return option.example if isinstance(option.kind, Rows) else text_of(option.default)


def read_entries(fields: Fields, texts: Texts) -> dict[str, Any]:
    """The fields' values, without those that are None."""
    values, messages = {}, {}
    for key, option in fields.items():
        try:
            values[key] = read_entry(option, texts.get(key, ""))
        except Error as error:
            messages[key] = str(error)
    if messages:
        raise EntryError(messages)
    return {key: value for key, value in values.items() if value is not None}


def read_entry(option: Option, text: str) -> Any:
    """The checked value, or the default of an empty field. Text of its own form stays text."""
    text, kind, label = text.strip(), option.kind, label_of(option)
    if not text:
        if option.default is REQUIRED and isinstance(kind, Rows):
            return kind.checked(option.example, label)
        if option.default is REQUIRED:
            raise InputError(f"{label} must be filled in.")
        return option.default
    if isinstance(kind, Number):
        return option.checked(_number(option, " ".join(text.split())), label)
    if isinstance(kind, Flag):
        return FLAGS[Choice(FLAGS).checked(text, label)]
    checked = option.checked(text, label)
    return checked if isinstance(kind, Choice | Rows) or isinstance(checked, int) else text


def hint_for(option: Option, text: str) -> str:
    """How a number was read, where it is not plain or may have been meant otherwise."""
    if not isinstance(option.kind, Number) or not (text := text.strip()):
        return ""
    with suppress(Error):
        value = read_entry(option, text)
        if text.strip("0123456789."):
            return f"Read as {text_of(value)} {option.unit}".strip()
        if option.name == "duration" and value < _LIKELY_MINUTES:
            return f"This is {text} seconds. For minutes, write {text} min."
    return ""


def explained(error: Error, fields: Fields) -> str:
    """An error's message, and what the form calls those of its options whose labels differ much."""
    labels = {option.name: label_of(option) for option in fields.values()}
    renamed = [
        f"{name} is “{labels[name]}”"
        for name in error.options
        if name not in labels.get(name, name).lower().split() and name in str(error)
    ]
    return f"{error} Here, {' and '.join(renamed)}." if renamed else str(error)


def _number(option: Option, text: str) -> float:
    """A number in the option's unit, from text such as `12,5`, `30 min` or `7:30`."""
    label, unit = label_of(option), option.unit
    if unit in ("s", "h") and _CLOCK.fullmatch(text):
        parts = list(map(int, text.split(":")))
        last_part_in_units = 1 if unit == "s" else 60 ** (1 - len(parts))
        return float(last_part_in_units * sum(x * 60**k for k, x in enumerate(reversed(parts))))
    found = _AMOUNT.fullmatch(_SPACED_THOUSANDS.sub("", text.lower()))
    factors = {"": 1.0, unit.lower(): 1.0} | _OTHER_UNITS.get(unit, {})
    factors |= {f"{word}s": size for word, size in factors.items() if len(word) > 2}
    if found is None or found[2] not in factors:
        wanted = f"a number in {unit}" if unit else "a number"
        raise InputError(f"{label} must be {wanted}, not {text[:40]!r}.")
    digits = found[1]
    mark = _MAYBE_THOUSANDS.fullmatch(digits)
    if mark and (mark[1] == "," or isinstance(option.kind, Whole)):
        large, small = digits.replace(mark[1], ""), float(digits.replace(",", "."))
        raise InputError(f"{label} {digits} could mean {large} or {small:g}; write one of those.")
    return float(digits.replace(",", ".")) * factors[found[2]]
