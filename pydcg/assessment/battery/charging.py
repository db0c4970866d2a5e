"""When a parked vehicle charges, and how fast."""

import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Flags, Floats
from pydcg._core.errors import InputError
from pydcg._core.options import Kind, Number, Option, documented, options_of
from pydcg.trips.days import DAY, HOUR

_OVERNIGHT = "overnight"
_EXAMPLE = "overnight,power=3.7+min_parking=2,power=22"
_MOST_WAYS = 24  # The most ways to charge in one call. It allows another power in each hour.


def _hours(value: Any) -> tuple[float, float]:
    pair = arguments.vector(value, "The charging's hours").tolist()
    if len(pair) != 2 or not all(0 <= hour <= 24 for hour in pair) or pair[0] == pair[1]:
        raise InputError("The charging's hours must be two different hours, such as 22:6.")
    return pair[0], pair[1]


@dataclass(frozen=True)
class Charging:
    """One way to charge. Without `min_parking` and `hours`, the vehicle charges overnight.

    Overnight is the parking from a day's last trip to the next day's first. Charging begins as
    early as it may, and goes on at one power until the battery is full.

    Examples:
        >>> print(pydcg.Charging(power=3.7))
        overnight at 3.7 kW and 90 % efficiency
        >>> print(pydcg.Charging(50, 0.95, min_parking=0.5, hours=(10, 16)))
        at each parking of 0.5 h or more from 10 to 16 h at 50 kW and 95 % efficiency
    """

    power: Annotated[
        float,
        Option("From the grid; the default is three phases of 16 A.", Number(0.1, 1e4), "kW"),
    ] = 11.0
    efficiency: Annotated[float, Option("From the grid into the battery.", Number(0.05, 1))] = 0.9
    min_parking: Annotated[
        float | None, Option("Charge at every parking of at least this length.", Number(0, 48), "h")
    ] = None
    hours: Annotated[
        tuple[float, float] | None,
        Option(
            "Charge while parked from the first to the second hour of the day.",
            Kind(_hours),
            example="22:6",
        ),
    ] = None

    def __post_init__(self) -> None:
        for name, option in options_of(type(self)).items():
            checked = option.checked(getattr(self, name), f"The charging's {name}")
            object.__setattr__(self, name, checked)

    def __str__(self) -> str:
        when = _OVERNIGHT if self.hours is None else "while parked"
        if self.min_parking is not None:
            when = f"at each parking of {self.min_parking:g} h or more"
        if self.hours is not None:
            when += f" from {self.hours[0]:g} to {self.hours[1]:g} h"
        return f"{when} at {self.power:g} kW and {100 * self.efficiency:g} % efficiency"

    def allows(self, time: Floats, length: Floats, is_night: Flags) -> Flags:
        """Whether it may charge at these times [s], in parkings of these lengths [s] and kinds."""
        if self.min_parking is None and self.hours is None:
            return is_night
        allowed = length >= (self.min_parking or 0) * HOUR
        if self.hours is not None:
            first, last = self.hours
            allowed &= (time / HOUR - first) % 24 < ((last - first) % 24 or 24)
        return allowed


Charging.__doc__ = documented(Charging)
OVERNIGHT = (Charging(),)


class Parking(NamedTuple):
    """Parked time, cut into spans in which the same charging is offered.

    Attributes:
        end: When each span ends [s].
        offered: The energy that a battery with room for it would gain [kWh].
        efficiency: From the grid into the battery.
    """

    end: Floats
    offered: Floats
    efficiency: Floats


def parking(ways: Sequence[Charging], begin: Floats, end: Floats, is_night: Flags) -> Parking:
    """The spans of parkings from `begin` to `end` [s]. Where several ways apply, the fastest does.

    The last parking has no known end, so it counts as long enough for any way.
    """
    hours = np.array([hour for way in ways for hour in way.hours or ()])
    days = np.arange(begin[0] // DAY, end[-1] // DAY + 1)
    switches = (days[:, None] * DAY + hours * HOUR).ravel()
    edges = np.unique(np.concatenate([begin, end, switches]))
    middle = (edges[:-1] + edges[1:]) / 2
    number = np.searchsorted(begin, middle) - 1
    is_parked = (number >= 0) & (middle < end[number])
    middle, number = middle[is_parked], number[is_parked]
    length = np.append((end - begin)[:-1], np.inf)

    power, efficiency = np.zeros(middle.size), np.ones(middle.size)
    for way in sorted(ways, key=lambda way: way.power * way.efficiency):
        applies = way.allows(middle, length[number], is_night[number])
        power[applies], efficiency[applies] = way.power, way.efficiency
    offered = power * efficiency * np.diff(edges)[is_parked] / HOUR
    return Parking(edges[1:][is_parked], offered, efficiency)


def as_charging(value: Any) -> tuple[Charging, ...]:
    """Ways to charge, from a `Charging`, a mapping with its fields, text, or a list of these."""
    items = value if isinstance(value, list | tuple) else [value]
    parts = [
        one for item in items for one in (item.split("+") if isinstance(item, str) else [item])
    ]
    if not 1 <= len(parts) <= _MOST_WAYS:
        raise InputError(f"charging must hold from 1 to {_MOST_WAYS} ways to charge.")
    return tuple(map(_one_way, parts))


def charging_in_words(ways: Sequence[Charging]) -> str:
    """What a table or a plot says of the charging."""
    return ", and ".join(map(str, ways))


CHARGING = Option(
    "When and how fast the vehicle charges: overnight, at each parking of at least min_parking "
    "hours, or in given hours; each with a power in kW and an efficiency. By default overnight, at "
    "11 kW and 0.9. A Charging, a struct or dict with its fields, or several of these.",
    Kind(as_charging),
    example=_EXAMPLE,
)


def _one_way(value: Any) -> Charging:
    if isinstance(value, Charging):
        return value
    fields: Any = _from_text(value) if isinstance(value, str) else value
    if not isinstance(fields, Mapping):
        raise InputError(
            f"charging must be a Charging, or text such as {_EXAMPLE}, not {reprlib.repr(value)}."
        )
    # MATLAB spells min_parking as minParking, and leaves a field of a struct array empty.
    names = {name: name for name in options_of(Charging)} | {"minParking": "min_parking"}
    return Charging(
        **{
            names[arguments.choice(key, "charging field", names)]: given
            for key, given in fields.items()
            if given is not None
        }
    )


def _from_text(text: str) -> dict[str, Any]:
    words = [word.strip() for word in text.split(",")]
    pairs = [word.split("=") for word in words if word.lower() != _OVERNIGHT]
    try:
        fields = {
            name.strip().replace("-", "_"): [float(number) for number in numbers.split(":")]
            for name, numbers in pairs
        }
    except ValueError:
        raise InputError(
            f"Cannot read the charging {reprlib.repr(text)}; write it as in {_EXAMPLE}, or "
            "hours=22:6,efficiency=0.95."
        ) from None
    if len(fields) < len(pairs):
        raise InputError(f"The charging {text!r} gives a value twice; join two ways with +.")
    if len(pairs) < len(words) and not {name.lower() for name in fields} <= {"power", "efficiency"}:
        raise InputError(
            "Charging overnight takes only a power and an efficiency. Leave out overnight, or join "
            "two ways with +."
        )
    return fields
