"""The percentiles and bands that a caller gives, by variable."""

import math
from collections.abc import Mapping
from typing import Any

from pydcg._core import arguments
from pydcg._core.errors import InputError
from pydcg.measures.trip_figures import TRIP_FIGURES
from pydcg.measures.variables import NAMES, named

_QUANTITIES = (*NAMES, *TRIP_FIGURES)


def checked_percentiles(given: Any) -> tuple[tuple[str, float], ...]:
    """Pairs of a name and a percentile, from a mapping or from `energy=95,maxVelocity=50`."""
    pairs = _by_name(given, "percentiles", "energy=95")
    return tuple(
        (name, arguments.number(_typed(value), f"The percentile of {name}", 0, 100))
        for name, value in pairs.items()
    )


def checked_bands(given: Any) -> tuple[tuple[str, tuple[float, float]], ...]:
    """Pairs of a name and its limits, from a mapping or from `maxVelocity=110:130,MTF=:0.2`."""
    pairs = _by_name(given, "bands", "maxVelocity=110:130")
    return tuple((name, _limits(name, value)) for name, value in pairs.items())


def _by_name(given: Any, option: str, example: str) -> dict[str, Any]:
    try:
        if isinstance(given, str):
            given = [part.split("=") for part in given.replace(";", ",").split(",")]
        pairs = [
            (name, value)
            for name, value in (given.items() if isinstance(given, Mapping) else given)
        ]
    except (TypeError, ValueError):
        pairs = []
    if not pairs:
        raise InputError(f"Give {option} by variable: as a dict or a struct, or as in {example}.")
    values = {_quantity(name): value for name, value in pairs}
    if len(values) < len(pairs):
        raise InputError(f"{option} names a variable twice; give each one once.")
    # In the glossary's order, so that the caller's own order changes no cycle.
    return {name: values[name] for name in _QUANTITIES if name in values}


def _quantity(name: Any) -> str:
    """The name of a variable or of a trip's figure, from that name or a variable's number."""
    if isinstance(name, str) and not name.strip().isdecimal():
        return arguments.choice(name, "variable", _QUANTITIES)
    return named([name.strip() if isinstance(name, str) else name])[0]


def _limits(name: str, value: Any) -> tuple[float, float]:
    if isinstance(value, str):
        value = [_typed(side) if side.strip() else None for side in value.split(":")]
    if isinstance(value, list | tuple) and len(value) == 2:
        value = [
            -math.inf if value[0] is None else value[0],
            math.inf if value[1] is None else value[1],
        ]
    limits = arguments.vector(value, f"The band on {name}").tolist()
    if len(limits) != 2 or not limits[0] <= limits[1] or math.inf in (limits[0], -limits[1]):
        raise InputError(f"The band on {name} must be a lower and then an upper limit.")
    return limits[0], limits[1]


def _typed(value: Any) -> Any:
    """Text as the number that it spells; anything else is left to the check that follows."""
    try:
        return float(value) if isinstance(value, str) else value
    except ValueError:
        return value
