"""The fields of the form that asks for cycles. Most are the verbs' own options."""

import math
from dataclasses import replace
from typing import Any

from pydcg._core.errors import InputError
from pydcg._core.options import Choice, Number, Option, Whole, options_of
from pydcg.api.battery import Charging, battery_use
from pydcg.api.days import generate_days
from pydcg.api.generating import Request, Vehicle, generate, representative_cycle
from pydcg.api.quantities import MEANINGS
from pydcg.api.roads import read_road
from pydcg.api.sizing import loads
from pydcg.app.workbench.entries import Rows

LEGS, RDE, FILE = "legs", "rde", "file:"
"""What the field `road` holds. `FILE` stands before the name of a file that was dropped."""

_GENERATE, _REPRESENT = options_of(generate), options_of(representative_cycle)
_DAYS, _CHARGING = options_of(generate_days), options_of(Charging)
_SET_BY_PURPOSE = ("target", "percentiles", "route", "vehicle")
_SHORTEST_LEG = 0.05  # [km]
_ROAD_OPTIONS = (
    *("limit", "repeat", "layover", "reverse", "round_trip", "sideways_acceleration", "planned"),
    *("speed", "time", "unit", "ts"),
)


def _legs(rows: list[Any]) -> list[tuple[float, float]]:
    _GENERATE["route"].checked(rows)
    return [(limit, length) for limit, length in rows]


def _bands(rows: list[Any]) -> dict[str, tuple[float, float]]:
    bands = []
    for name, low, high in rows:
        if low is None and high is None:
            raise InputError(f"The band on {name} needs a lower limit, an upper limit or both.")
        bands.append(
            (name, (-math.inf if low is None else low, math.inf if high is None else high))
        )
    _GENERATE["bands"].checked(bands)
    return dict(bands)


def _ways_to_charge(rows: list[Any]) -> list[dict[str, Any]]:
    ways = []
    for power, efficiency, min_parking, first_hour, last_hour in rows:
        if (first_hour is None) != (last_hour is None):
            raise InputError("Give both hours of a way to charge, or neither.")
        hours = None if first_hour is None else (first_hour, last_hour)
        way = {"power": power, "efficiency": efficiency, "min_parking": min_parking, "hours": hours}
        ways.append({name: value for name, value in way.items() if value is not None})
    options_of(battery_use)["charging"].checked(ways)
    return ways


def hour_field(name: str, help: str) -> Option:
    """A field for a time of day."""
    return Option(help, Number(0, 24), "h", name=name, default=None)


_LEG = (
    Option("The leg's speed limit.", Number(5, 400), "km/h", name="speed_limit"),
    Option("The leg's length.", Number(_SHORTEST_LEG, 5000), "km", name="length"),
)
_BAND = (
    Option("What the band is on.", Choice(MEANINGS), name="quantity"),
    Option(
        "The lowest value, in the quantity's unit.", Number(-1e30), name="at_least", default=None
    ),
    Option("The highest value, in the same unit.", Number(-1e30), name="at_most", default=None),
)
_WAY_TO_CHARGE = (
    replace(_CHARGING["power"], label="Charger"),
    _CHARGING["efficiency"],
    replace(_CHARGING["min_parking"], label="If parked for"),
    hour_field("from_hour", "Charge while parked from this hour of the day."),
    hour_field("to_hour", "Charge while parked up to this hour of the day."),
)

SHAPING = {name: _GENERATE[name] for name in options_of(Request) if name not in _SET_BY_PURPOSE}
SHAPING["bands"] = Option(
    "Your own limits. They replace the other bands, or add to them.",
    Rows("band", _BAND, _bands),
    topic="Your own bands",
    name="bands",
    default=None,
)
"""The options of `generate` that several purposes share."""

ROAD_FILE = {
    f"road_{name}": replace(options_of(read_road)[name], topic="How the road is read")
    for name in _ROAD_OPTIONS
}
VEHICLE = {
    name: replace(option, default=None, topic="Vehicle")
    for name, option in options_of(Vehicle).items()
}
"""An empty one stands for the vehicle that was logged."""

LOADS = {
    name: replace(options_of(loads)[name], topic="Motor loads")
    for name in ("time_constant", "exponent", "friction_brakes")
}
BATTERY = {
    "share": Option(
        "The share of the driven days that the battery must last through.",
        Number(1, 100),
        "%",
        label="Days to cover",
        name="share",
        default=95,
    ),
    "capacity": replace(
        options_of(battery_use)["capacity"],
        help="The usable energy of a battery to try. By default, the one that covers the days.",
    ),
    "charging": Option(
        "Without a parking time and hours, the vehicle charges overnight.",
        Rows("charger", _WAY_TO_CHARGE, _ways_to_charge),
        topic="Charging",
        name="charging",
        example=f"{Charging.power:g}:{Charging.efficiency:g}:::",
    ),
}
_PERCENTILE = Option(
    "So many of 100 trips lie below the cycles.", Number(0, 100), name="percentile", default=95
)

FIELDS = {
    "road": Option("The road to drive.", name="road", default=LEGS),
    "route": Option(
        "", Rows("leg", _LEG, _legs), label="Legs", name="route", example="50:8.3,70:1.2"
    ),
    "percentile": _PERCENTILE,
    "drive_percentile": replace(
        _PERCENTILE, help="Only drives that lie above so many of 100 drives.", default=None
    ),
    "ranked_by": Option(
        "What the trips are ranked by.", Choice(MEANINGS), name="ranked_by", default="energy"
    ),
    "one_method": _REPRESENT["method"],
    "classes": _REPRESENT["classes"],
    "one_duration": _REPRESENT["duration"],
    # Many vehicles give a steadier answer than many days of a few vehicles do.
    "vehicles": replace(_DAYS["vehicles"], kind=Whole(1, 1000), default=40),
    "days": replace(_DAYS["days"], default=14),
    **BATTERY,
    "n": replace(_GENERATE["n"], default=None),
    "seed": _GENERATE["seed"],
    **ROAD_FILE,
    **VEHICLE,
    **LOADS,
    **SHAPING,
}
"""All of them but the purpose, by their keys in the form and in the address."""
