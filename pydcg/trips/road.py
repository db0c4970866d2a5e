"""One particular road: its limits, bends, hills and stops along its length."""

import hashlib
import math
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pydcg._core import arguments
from pydcg._core.arrays import Flags, Floats, Ints
from pydcg._core.errors import InputError

MAX_LENGTH = 5_000_000.0  # Over three times a long haul [m].
MAX_STOPS = 10_000  # A bus's whole shift has under a thousand.
MAX_SECTIONS = 2_000_000  # A long haul may have a row for every metre.
MIN_LENGTH = 10.0  # [m]
LIMIT_RANGE = (5.0, 400.0)  # Of a speed limit [km/h].
LONGEST_WAIT = 86_400.0  # [s]
STEEPEST = 0.5  # Rise over run. No public road is as steep.

# The columns of `Road.stops`.
PLACE, SHORTEST, LONGEST, CHANCE = range(4)


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Road:
    """A road of N sections. It holds no positions, and `read_road` makes one from a file.

    Attributes:
        distance: The N+1 edges of the sections, rising from 0 to the road's length [m].
        limit: The speed limit of each section [km/h]; infinite where there is none.
        bend_speed: The speed that each section's bend allows [km/h]; infinite on a straight.
        grade: Rise over run of each section [-]; None if the road says nothing of hills.
        stops: A row for each stop, ordered by place: its place [m], its shortest wait [s], its
            longest wait [s], and the chance that a drive stops there, from 0 to 1. A stop at
            either end is a wait before leaving or after arriving.
        name: Where the road comes from.

    Examples:
        >>> road = pydcg.Road([0, 800, 2000], limit=[50, 70], grade=0.01, stops=[[800, 20, 40, 1]])
        >>> road.length, road.climb
        (2000.0, 20.0)
    """

    distance: Floats
    limit: Floats
    bend_speed: Floats
    grade: Floats | None
    stops: Floats
    name: str

    def __init__(
        self,
        distance: ArrayLike,
        limit: ArrayLike = math.inf,
        bend_speed: ArrayLike = math.inf,
        grade: ArrayLike | None = None,
        stops: ArrayLike = (),
        name: str = "",
    ) -> None:
        edges = _checked_edges(distance)
        arrays = {
            "distance": edges,
            "limit": _checked_limits(limit, edges),
            "bend_speed": _checked_bend_speeds(bend_speed, edges),
            "grade": None if grade is None else _checked_grades(grade, edges),
            "stops": _checked_stops(stops, edges[-1]),
        }
        for key, values in arrays.items():
            if values is not None:
                # The sum is a copy of the caller's array, in which -0.0 has become 0.0.
                values = values + 0.0
                values.flags.writeable = False
            object.__setattr__(self, key, values)
        object.__setattr__(self, "name", str(name))

    @classmethod
    def of_legs(cls, legs: ArrayLike, name: str = "") -> "Road":
        """A road from pairs of speed limit [km/h] and length [km]."""
        pairs = np.atleast_2d(arguments.numbers(legs, "The legs"))
        if pairs.shape[1:] != (2,) or not (pairs[:, 1] > 0).all():
            raise InputError("Give each leg as a speed limit in km/h and a length above 0 km.")
        return cls(np.append(0, np.cumsum(1000 * pairs[:, 1])), pairs[:, 0], name=name)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Road":
        """The inverse of `as_dict`. Only `distance` is needed, and an empty value is left out."""
        known = [field.name for field in fields(cls)]
        given = {
            arguments.choice(key, "field of a road", known): value for key, value in values.items()
        }
        given = {
            key: value
            for key, value in given.items()
            if value is not None and np.asarray(value, object).size
        }
        if "distance" not in given:
            raise InputError("A road needs the field distance: the edges of its sections in m.")
        return cls(**given)

    def as_dict(self) -> dict[str, Any]:
        """The attributes by name, as a MAT file or a MATLAB struct holds them."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def length(self) -> float:
        """[m]"""
        return float(self.distance[-1])

    @property
    def climb(self) -> float:
        """How much higher the end lies than the start [m]."""
        return float(self.height_at(self.length))

    def height_at(self, places: ArrayLike) -> Floats:
        """The height over the start [m] at places along the road [m]."""
        return np.asarray(np.interp(np.asarray(places), self.distance, self._heights))

    def section_at(self, places: ArrayLike) -> Ints:
        """The index of the section at each place [m]. An edge belongs to the section after it."""
        return np.asarray(np.searchsorted(self.distance[1:-1], places, side="right"))

    def summary(self) -> dict[str, float]:
        """The figures that describe the road at a glance, under labels with units."""
        figures = {"Length [km]": self.length / 1000, "Stops": float(len(self.stops))}
        if (limits := self.limit[np.isfinite(self.limit)]).size:
            figures["Lowest limit [km/h]"] = limits.min()
            figures["Highest limit [km/h]"] = limits.max()
        if np.isfinite(self.bend_speed).any():
            figures["Slowest bend [km/h]"] = self.bend_speed.min()
        if self.grade is not None:
            figures["Climb [m]"] = self.climb
            figures["All rises together [m]"] = np.diff(self._heights).clip(0).sum()
            figures["Steepest grade [%]"] = 100 * self.grade[np.abs(self.grade).argmax()]
        return {label: float(value) for label, value in figures.items()}

    def reversed(self) -> "Road":
        """The same road, driven from its end to its start."""
        stops = self.stops[::-1].copy()
        stops[:, PLACE] = self.length - stops[:, PLACE]
        return Road(
            self.length - self.distance[::-1],
            self.limit[::-1],
            self.bend_speed[::-1],
            None if self.grade is None else -self.grade[::-1],
            stops,
            self.name,
        )

    def repeated(self, times: int) -> "Road":
        """This road several times over. A drive stops between them only if an end has a stop."""
        count = arguments.whole(times, "repeat", 1, int(MAX_LENGTH / MIN_LENGTH))
        return _joined([self] * count)

    def then(self, other: "Road") -> "Road":
        """This road, followed by another. `road.then(road.reversed())` is there and back."""
        return _joined([self, other])

    @cached_property
    def _heights(self) -> Floats:
        rise = np.diff(self.distance) * (0.0 if self.grade is None else self.grade)
        return np.append(0, np.cumsum(rise))

    @cached_property
    def _digest(self) -> bytes:
        """Stands for the content, so that a long road is compared and hashed only once."""
        digest = hashlib.blake2b(repr((self.name, self.limit.size, self.grade is None)).encode())
        for values in (self.distance, self.limit, self.bend_speed, self.grade, self.stops):
            if values is not None:
                digest.update(values.tobytes())
        return digest.digest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Road) and self._digest == other._digest

    def __hash__(self) -> int:
        return int.from_bytes(self._digest[:7])

    def __repr__(self) -> str:
        hills = "" if self.grade is None else f", climb {self.climb:.1f} m"
        return f"Road({self.name!r}, {self.length / 1000:.2f} km, {len(self.stops)} stops{hills})"


def check_size(length: float, sections: int = 0, stops: int = 0) -> None:
    """Refuse a road that is past a limit of size. Its length is in m."""
    for what, size, most in (
        ("km", length / 1000, MAX_LENGTH / 1000),
        ("sections", sections, MAX_SECTIONS),
        ("stops", stops, MAX_STOPS),
    ):
        if size > most:
            raise InputError(
                f"The road has {size:,.0f} {what}, over the limit of {most:,.0f}; "
                "drive it in parts."
            )


def _joined(roads: Sequence[Road]) -> Road:
    """The roads one after another, under the first one's name."""
    starts = np.append(0, np.cumsum([road.length for road in roads]))
    sections = sum(road.limit.size for road in roads)
    check_size(starts[-1], sections, sum(len(road.stops) for road in roads))
    grades = [road.grade for road in roads if road.grade is not None]
    if 0 < len(grades) < len(roads):
        raise InputError("Only one of these roads has hills; give the other a grade, such as 0.")
    placed = list(zip(roads, starts[:-1], strict=True))
    return Road(
        np.concatenate([[0.0], *(road.distance[1:] + start for road, start in placed)]),
        np.concatenate([road.limit for road in roads]),
        np.concatenate([road.bend_speed for road in roads]),
        np.concatenate(grades) if grades else None,
        np.concatenate([road.stops + np.array([start, 0, 0, 0]) for road, start in placed]),
        roads[0].name,
    )


def _checked_edges(distance: ArrayLike) -> Floats:
    edges = arguments.finite_vector(distance, "A road's distance")
    if (length := edges.max(initial=0)) < MIN_LENGTH:
        raise InputError(
            f"The road is {length:g} m long, and must have at least {MIN_LENGTH:g} m; "
            "check the unit of its distance."
        )
    if edges[0] != 0 or (np.diff(edges) <= 0).any():
        raise InputError(
            f"A road's distance must rise from 0 to its length in m, not {reprlib.repr(distance)}."
        )
    check_size(edges[-1], edges.size - 1)
    return edges


def _per_section(given: ArrayLike, name: str, edges: Floats) -> Floats:
    """A value for each section. One number holds for all of them."""
    values = arguments.vector(given, name)
    if values.size not in (1, edges.size - 1):
        raise InputError(
            f"{name} has {values.size} values and the road has {edges.size - 1} sections; "
            "give one value fewer than there are distances."
        )
    return np.broadcast_to(values, edges.size - 1)


def _require(is_valid: Flags, what: str, values: Floats, places: Floats, allowed: str) -> None:
    """Name the first value that is not valid, and its place."""
    if not is_valid.all():
        first = is_valid.argmin()
        raise InputError(
            f"The {what} at {places[first]:.0f} m is {values[first]:g}; it must be {allowed}."
        )


def _checked_limits(limit: ArrayLike, edges: Floats) -> Floats:
    limits, (low, high) = _per_section(limit, "limit", edges), LIMIT_RANGE
    is_valid = (limits >= low) & ((limits <= high) | np.isinf(limits))
    _require(is_valid, "speed limit", limits, edges, f"from {low:g} to {high:g} km/h, or infinite")
    return limits


def _checked_bend_speeds(bend_speed: ArrayLike, edges: Floats) -> Floats:
    speeds, low = _per_section(bend_speed, "bend_speed", edges), LIMIT_RANGE[0]
    _require(speeds >= low, "speed of the bend", speeds, edges, f"at least {low:g} km/h")
    return speeds


def _checked_grades(grade: ArrayLike, edges: Floats) -> Floats:
    grades = _per_section(grade, "grade", edges)
    allowed = f"within ±{STEEPEST:g} as rise over run, where 5 % is 0.05"
    _require(np.abs(grades) <= STEEPEST, "grade", grades, edges, allowed)
    return grades


def _checked_stops(stops: ArrayLike, length: float) -> Floats:
    rows = np.atleast_2d(arguments.numbers(stops, "stops"))
    if rows.size == 0:
        return np.empty((0, 4))
    if rows.shape[1:] != (4,) or not np.isfinite(rows).all():
        raise InputError(
            "Give each stop as four numbers: its place in m, its shortest and its longest wait "
            "in s, and its chance from 0 to 1."
        )
    check_size(length, stops=len(rows))
    rows = rows[np.argsort(rows[:, PLACE], kind="stable")]
    place, shortest, longest, chance = rows.T
    on_road = f"from 0 to the road's length of {length:g} m"
    _require((place >= 0) & (place <= length), "stop", place, place, on_road)
    is_wait = (shortest >= 0) & (shortest <= LONGEST_WAIT)
    _require(is_wait, "wait", shortest, place, f"from 0 to {LONGEST_WAIT:g} s")
    is_range = (longest >= shortest) & (longest <= LONGEST_WAIT)
    _require(is_range, "longest wait", longest, place, f"from the shortest to {LONGEST_WAIT:g} s")
    _require((chance >= 0) & (chance <= 1), "chance of the stop", chance, place, "from 0 to 1")
    return _one_per_place(rows)


def _one_per_place(stops: Floats) -> Floats:
    """Stops at the same place, as where two roads join, become one. Their waits add up."""
    first_rows = np.flatnonzero(np.diff(stops[:, PLACE], prepend=-1) > 0)
    merged = stops[first_rows]
    for k in np.flatnonzero(np.diff(first_rows, append=len(stops)) > 1):
        _, shortest, longest, chance = stops[stops[:, PLACE] == merged[k, PLACE]].T
        is_certain = chance == 1
        merged[k, SHORTEST] = shortest[is_certain].sum() if is_certain.any() else shortest.min()
        merged[k, LONGEST] = longest.sum()
        merged[k, CHANCE] = 1 - np.prod(1 - chance)
    return merged
