"""A route as callers give it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pydcg._core import arguments
from pydcg._core.errors import InputError
from pydcg.trips.road import Road

MAX_LEGS = 500
_SYNTAX = (
    'route must be a road or its file, "rde", or pairs of km/h and km such as "50:8.3,70:1.2".'
)

Route = Road | tuple[tuple[float, float], ...] | str


def checked_route(route: Any) -> Route:
    """A `Road`, `"rde"`, or pairs of speed limit [km/h] and length [km] or share."""
    if isinstance(route, Road):
        return route
    if isinstance(route, str):
        if route.strip().lower() == "rde":
            return "rde"
        route = _typed_pairs(route)
    pairs = np.atleast_2d(
        arguments.numbers([*route.items()] if isinstance(route, Mapping) else route, "route")
    )
    if pairs.shape[1:] != (2,) or not 0 < len(pairs) <= MAX_LEGS:
        raise InputError(f"{_SYNTAX[:-1]}, at most {MAX_LEGS}.")
    return tuple(
        (
            arguments.number(limit, "A leg's speed limit [km/h]", 5, 400),
            arguments.number(length, "A leg's length [km]", 0),
        )
        for limit, length in pairs
    )


def road_of(route: Any, distance: float | None) -> Road:
    """The road of a route other than `"rde"`. Beside a `distance` [km], legs are shares of it."""
    if isinstance(route, Road):
        return route
    total = sum(length for _, length in route)
    if distance is not None and not (abs(total - 1) < 0.011 or abs(total - 100) < 1.1):
        raise InputError(
            f"With a distance, the route holds shares that sum to 1 or 100, not {total:g}."
        )
    scale = 1.0 if distance is None else distance / total
    name = "A leg's length [km]"
    return Road.of_legs([(limit, arguments.number(km * scale, name, 0.05)) for limit, km in route])


def _typed_pairs(text: str) -> list[tuple[float, float]]:
    legs = text.strip().replace(";", ",").removesuffix(",").split(",")
    try:
        return [(float(limit), float(km)) for limit, km in (leg.split(":") for leg in legs)]
    except ValueError as error:
        raise InputError(_SYNTAX) from error
