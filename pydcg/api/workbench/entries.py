"""What people type into a form: read as it was meant, or refused."""

import re
from collections.abc import Mapping
from typing import Any

from pydcg._core.errors import Error, InputError
from pydcg._core.options import Choice, Flag, Number, Option, Whole

Fields = Mapping[str, Option]
Texts = Mapping[str, str]
"""What stands in each field, by the field's key."""

FLAGS = {"yes": True, "no": False}

_OTHER_UNITS: dict[str, dict[str, float]] = {
    "s": {"sec": 1, "second": 1, "ms": 0.001, "min": 60, "minute": 60, "h": 3600, "hour": 3600},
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


class EntryError(InputError):
    """Some fields cannot be read. `messages` has a sentence for each, by its key."""

    def __init__(self, messages: Mapping[str, str]) -> None:
        super().__init__(" ".join(dict.fromkeys(messages.values())))
        self.messages = dict(messages)


def label_of(option: Option) -> str:
    """What a form calls an option."""
    return option.label or option.name.replace("_", " ").capitalize()


def text_of(value: Any) -> str:
    """A value as it would be typed."""
    if isinstance(value, tuple):
        return ",".join(map(text_of, value))
    return "" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)


def read_entries(fields: Fields, texts: Texts) -> dict[str, Any]:
    """The fields' values, without those that are None."""
    values, messages = {}, {}
    for key, option in fields.items():
        try:
            values[key] = read_entry(option, texts.get(key, ""))
        except Error as error:
            messages[key] = re.sub(rf"^{option.name}\b", label_of(option), str(error))
    if messages:
        raise EntryError(messages)
    return {key: value for key, value in values.items() if value is not None}


def read_entry(option: Option, text: str) -> Any:
    """The checked value, or the default of an empty field. Text of its own form stays text."""
    text, kind = text.strip(), option.kind
    if not text:
        return option.default
    if isinstance(kind, Number):
        return option.checked(_number(option, " ".join(text.split())), label_of(option))
    if isinstance(kind, Flag):
        return FLAGS[Choice(FLAGS).checked(text, label_of(option))]
    checked = option.checked(text, label_of(option))
    return checked if isinstance(kind, Choice) or isinstance(checked, int) else text


def _number(option: Option, text: str) -> float:
    label, unit = label_of(option), option.unit
    if unit == "s" and _CLOCK.fullmatch(text):
        return float(sum(int(part) * 60**k for k, part in enumerate(reversed(text.split(":")))))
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
