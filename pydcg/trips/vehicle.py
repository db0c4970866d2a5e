"""The car whose road load turns a speed into a force."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from pydcg import arguments
from pydcg.errors import InputError

AIR_DENSITY = 1.2  # [kg/m³]; the thesis gives none
GRAVITY = 9.81  # [m/s²]

THESIS_FIELDS = {
    "mv": "mass",
    "Cd": "drag_coefficient",
    "Cr": "rolling_coefficient",
    "Af": "frontal_area",
}
_RANGES = {
    "mass": (10, 1e6),
    "drag_coefficient": (0, 5),
    "rolling_coefficient": (0, 1),
    "frontal_area": (0, 100),
    "max_power": (0.1, 1e5),
    "grip": (0.01, 5),
    "wheel_radius": (0.05, 3),
}


@dataclass(frozen=True)
class Vehicle:
    """A vehicle's road load and limits. The defaults are the thesis's car.

    Attributes:
        mass: `mv` [kg].
        drag_coefficient: `Cd` [-].
        rolling_coefficient: `Cr` [-].
        frontal_area: `Af` [m²].
        max_power: At the wheels [kW]; None is no limit.
        grip: The largest wheel force over the weight, driving or braking [-]; None is no limit.
        wheel_radius: [m].
    """

    mass: float = 1600.0
    drag_coefficient: float = 0.4
    rolling_coefficient: float = 0.013
    frontal_area: float = 2.15
    max_power: float | None = None
    grip: float | None = None
    wheel_radius: float = 0.31

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if value is not None or field.default is not None:
                checked = arguments.number(
                    value, f"The vehicle's {field.name}", *_RANGES[field.name]
                )
                object.__setattr__(self, field.name, checked)

    @property
    def has_limits(self) -> bool:
        """Whether power or grip is limited."""
        return self.max_power is not None or self.grip is not None

    @property
    def drag_factor(self) -> float:
        """Aerodynamic force per squared speed [N/(m/s)²]."""
        return 0.5 * AIR_DENSITY * self.frontal_area * self.drag_coefficient

    @property
    def rolling_force(self) -> float:
        """Rolling resistance on a level road [N]."""
        return self.mass * GRAVITY * self.rolling_coefficient


DEFAULT_VEHICLE = Vehicle()


def as_vehicle(value: Any) -> Vehicle:
    """A `Vehicle` from itself, None, a mapping with its or the thesis's names, or `mass=900,…`."""
    if value is None:
        return DEFAULT_VEHICLE
    if isinstance(value, Vehicle):
        return value
    if isinstance(value, str):
        value = _from_text(value)
    if not isinstance(value, Mapping):
        raise InputError("vehicle must be a Vehicle, or a struct with fields mv, Cd, Cr and Af.")
    names = THESIS_FIELDS | {name: name for name in _RANGES}
    return Vehicle(
        **{names[arguments.choice(key, "vehicle field", names)]: value[key] for key in value}
    )


def _from_text(text: str) -> dict[str, float]:
    try:
        pairs = (part.split("=") for part in text.split(","))
        return {name.strip().replace("-", "_"): float(number) for name, number in pairs}
    except ValueError as error:
        raise InputError("Give the vehicle as in mass=1200,max_power=60,grip=0.8.") from error
