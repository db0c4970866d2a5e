"""What counts as a trip."""

import re
import reprlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from pydcg._core import arguments
from pydcg._core.errors import InputError

# The least time in motion of a trip from rest to rest, and of one that a gap cut off [s].
_MIN_WHOLE, _MIN_OPEN_ENDED = 60.0, 10.0
# No fleet cycle follows a shorter trip that was cut off in motion [s], as an added launch and stop
# would be most of that cycle. So `fidelity` leaves such trips out of its percentiles too.
SHORTEST_OPEN_TRIP = 120.0
_RANGES = {
    "min_speed": (0.0, 600.0),
    "min_duration": (0.0, 86400.0),
    "max_stop": (1.0, 86400.0),
    "max_gap": (1.0, 3600.0),
    "open_ends": (0.0, 1.0),
}
_YES_AND_NO = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


@dataclass(frozen=True)
class Rules:
    """How recordings become trips.

    Attributes:
        min_speed: The least mean speed while moving [km/h]. With zero, a parked GPS receiver's
            drift counts as a trip too.
        min_duration: The least time in motion [s]; by default less for an open-ended trip.
        max_stop: A longer standstill ends a trip [s].
        max_gap: A longer gap in motion ends a trip, and a shorter one is bridged [s].
        open_ends: Whether driving before the first and after the last stop is kept.
    """

    min_speed: float = 3.0
    min_duration: float | None = None
    max_stop: float = 180.0
    max_gap: float = 30.0
    open_ends: bool = True

    def least_duration(self, is_open: bool) -> float:
        """The least time in motion [s]. What a gap cut off is part of a longer trip."""
        if self.min_duration is not None:
            return self.min_duration
        return _MIN_OPEN_ENDED if is_open else _MIN_WHOLE

    def __str__(self) -> str:
        return ",".join(f"{k}={value:g}" for k, value in asdict(self).items() if value is not None)


DEFAULT_RULES = Rules()
_NAMED_RULES = {"default": DEFAULT_RULES, "thesis": Rules(10.0, 60.0, 180.0, 5.0, False)}


def as_rules(value: Any) -> Rules:
    """Rules from a name, a dict, or text such as `thesis,max_gap=30`."""
    if isinstance(value, Rules):
        return value
    rules = DEFAULT_RULES
    if isinstance(value, str):
        parts = [part.partition("=") for part in re.split("[,;]", value) if part.strip()]
        if parts and not parts[0][1]:
            rules = _NAMED_RULES[arguments.choice(parts.pop(0)[0], "set of rules", _NAMED_RULES)]
        value = {name: _number(text) for name, _, text in parts}
    if not isinstance(value, Mapping):
        raise InputError(
            f"rules must be 'thesis' or values for {', '.join(_RANGES)}, not {reprlib.repr(value)}."
        )
    for key, given in value.items():
        name = arguments.choice(key, "rule", _RANGES)
        number = arguments.number(given, f"The rule {name}", *_RANGES[name])
        change: dict[str, Any] = {name: bool(number) if name == "open_ends" else number}
        rules = replace(rules, **change)
    return rules


def _number(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return _YES_AND_NO.get(text.strip().lower(), text)
