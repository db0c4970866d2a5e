"""The vehicle whose road load turns a speed into a force."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydcg._core import arguments
from pydcg._core.errors import InputError
from pydcg._core.options import (
    Kind,
    Number,
    Option,
    changed,
    documented,
    options_of,
    refuse_unused,
)

AIR_DENSITY = 1.2  # [kg/m³]; the thesis gives none
GRAVITY = 9.81  # [m/s²]
KMH = 3.6  # km/h in one m/s

THESIS_FIELDS = {
    "mv": "mass",
    "Cd": "drag_coefficient",
    "Cr": "rolling_coefficient",
    "Af": "frontal_area",
}
REPLACED_BY_ROAD_LOAD = ("drag_coefficient", "rolling_coefficient", "frontal_area")

# The unit and range of each coast-down term. A fit often makes the linear term negative.
_COAST_DOWN_TERMS = (("N", 0, 1e7), ("N/(km/h)", -1e4, 1e4), ("N/(km/h)²", 0, 30))


class _CoastDown(Kind):
    """The three terms of a coast-down curve, as numbers or as text."""

    def checked(self, value: Any, name: str) -> tuple[float, ...]:
        terms = _numbers_in(value) if isinstance(value, str) else arguments.vector(value, name)
        if len(terms) != len(_COAST_DOWN_TERMS):
            raise InputError(
                f"{name} must be three numbers, in N, N/(km/h) and N/(km/h)², such as 120,0.6,0.03."
            )
        return tuple(
            arguments.number(term, f"{name} [{unit}]", low, high)
            for term, (unit, low, high) in zip(terms, _COAST_DOWN_TERMS, strict=True)
        )


@dataclass(frozen=True)
class Vehicle:
    """A vehicle's road load, limits and electric drive. The defaults are the thesis's car.

    Examples:
        >>> bus = pydcg.Vehicle(14_000, 0.7, 0.008, 8, max_power=200, auxiliary_power=8)
        >>> round(bus.rolling_force)
        1099
        >>> print(pydcg.Vehicle(1900, road_load=(120, 0.6, 0.03), max_speed=160))
        1900 kg, road load 120/0.6/0.03, max speed 160 km/h
    """

    mass: Annotated[float, Option("The thesis's mv.", Number(10, 1e6), "kg")] = 1600.0
    drag_coefficient: Annotated[float, Option("The thesis's Cd.", Number(0, 5))] = 0.4
    rolling_coefficient: Annotated[float, Option("The thesis's Cr.", Number(0, 1))] = 0.013
    frontal_area: Annotated[float, Option("The thesis's Af.", Number(0, 100), "m²")] = 2.15
    max_power: Annotated[
        float | None,
        Option("At the wheels; by default unlimited.", Number(0.1, 1e5), "kW", label="Power"),
    ] = None
    grip: Annotated[
        float | None,
        Option(
            "The largest wheel force over the weight, driving or braking; by default unlimited.",
            Number(0.01, 5),
        ),
    ] = None
    wheel_radius: Annotated[float, Option("Turns force into torque.", Number(0.05, 3), "m")] = 0.31
    auxiliary_power: Annotated[
        float, Option("Drawn from the battery all the time.", Number(0, 1000), "kW")
    ] = 0.3
    drive_efficiency: Annotated[float, Option("From battery to wheels.", Number(0.05, 1))] = 0.85
    recuperation_efficiency: Annotated[
        float, Option("From wheels to battery; 0 is no recuperation.", Number(0, 1))
    ] = 0.85
    recuperation_min_speed: Annotated[
        float, Option("Up to this speed only the friction brakes work.", Number(0, 600), "km/h")
    ] = 7.0
    recuperation_max_force: Annotated[
        float, Option("The largest recuperating force over the weight.", Number(0, 5))
    ] = 0.3
    recuperation_max_power: Annotated[
        float | None, Option("At the wheels; by default max_power.", Number(0, 1e5), "kW")
    ] = None
    max_speed: Annotated[
        float | None, Option("The top speed; by default unlimited.", Number(5, 600), "km/h")
    ] = None
    road_load: Annotated[
        tuple[float, float, float] | None,
        Option(
            "The coast-down terms f0, f1 and f2, in N, N/(km/h) and N/(km/h)². They take the place "
            "of the two coefficients and the frontal area.",
            _CoastDown(),
            example="120,0.6,0.03",
        ),
    ] = None
    rotating_mass: Annotated[
        float,
        Option(
            "The inertia of wheels and drive, as a mass that counts only when the speed changes.",
            Number(0, 1e6),
            "kg",
        ),
    ] = 0.0
    air_density: Annotated[
        float,
        Option(
            f"Scales the drag. A coast-down term f2 is taken to hold at {AIR_DENSITY} kg/m³.",
            Number(0.3, 2),
            "kg/m³",
        ),
    ] = AIR_DENSITY
    final_drive_ratio: Annotated[
        float,
        Option(
            "Turns of the motor for each turn of the wheels. With 1, torque is that at the wheels.",
            Number(0.1, 1000),
        ),
    ] = 1.0

    def __post_init__(self) -> None:
        for name, option in options_of(type(self)).items():
            checked = option.checked(getattr(self, name), f"The vehicle's {name}")
            object.__setattr__(self, name, checked)
        if self.road_load is not None:
            unused = [name for name in self.changed() if name in REPLACED_BY_ROAD_LOAD]
            refuse_unused(unused, "The vehicle's road_load already holds its drag and rolling")

    def changed(self) -> dict[str, Any]:
        """The fields that differ from the thesis's car."""
        return changed(Vehicle, vars(self))

    @property
    def has_limits(self) -> bool:
        """Whether power, grip or speed is limited."""
        return any(limit is not None for limit in (self.max_power, self.grip, self.max_speed))

    @property
    def rolling_force(self) -> float:
        """The resistance on a level road that does not depend on speed [N]."""
        if self.road_load is not None:
            return self.road_load[0]
        return self.mass * GRAVITY * self.rolling_coefficient

    @property
    def linear_factor(self) -> float:
        """Resistance per speed [N/(m/s)]. Only a coast-down curve has it."""
        return 0.0 if self.road_load is None else self.road_load[1] * KMH

    @property
    def drag_factor(self) -> float:
        """Aerodynamic force per squared speed [N/(m/s)²]."""
        if self.road_load is not None:
            return self.road_load[2] * KMH**2 * self.air_density / AIR_DENSITY
        return 0.5 * self.air_density * self.frontal_area * self.drag_coefficient

    @property
    def inertial_mass(self) -> float:
        """The mass that resists a change of speed [kg]."""
        return self.mass + self.rotating_mass

    def __str__(self) -> str:
        """The name by which tables and plots call it: its road load, and all that was changed."""
        if self.road_load is None:
            resistance = (
                f"Cd {self.drag_coefficient:g}, Cr {self.rolling_coefficient:g}, "
                f"Af {self.frontal_area:g} m²"
            )
        else:
            resistance = "road load " + "/".join(f"{term:g}" for term in self.road_load)
        others = [
            f"{name.replace('_', ' ')} {value:g} {options_of(Vehicle)[name].unit}".strip()
            for name, value in self.changed().items()
            if name not in (*THESIS_FIELDS.values(), "road_load")
        ]
        words = ", ".join([f"{self.mass:g} kg", resistance, *others])
        return words if self.changed() else f"the thesis's car ({words})"


Vehicle.__doc__ = documented(Vehicle)
DEFAULT_VEHICLE = Vehicle()


def as_vehicle(value: Any) -> Vehicle:
    """A `Vehicle` from itself, None, a mapping with its or the thesis's names, or `mass=900,…`."""
    if value is None:
        return DEFAULT_VEHICLE
    if isinstance(value, Vehicle):
        return value
    if isinstance(value, str):
        pairs = _from_text(value)
    elif isinstance(value, Mapping):
        pairs = list(value.items())
    else:
        raise InputError("vehicle must be a Vehicle, or a struct with fields mv, Cd, Cr and Af.")
    names = THESIS_FIELDS | {name: name for name in options_of(Vehicle)}
    fields: dict[str, Any] = {}
    for key, given in pairs:
        name = names[arguments.choice(key, "vehicle field", names)]
        if name in fields:
            raise InputError(f"The vehicle's {name} is given twice, once as {key}; give it once.")
        fields[name] = given
    return Vehicle(**fields)


def vehicle_option(help: str) -> Option:
    """The declaration of an argument that takes a vehicle."""
    return Option(
        f"{help} A Vehicle, or a struct or dict with its fields or the thesis's mv, Cd, Cr and Af.",
        Kind(as_vehicle),
        topic="Vehicle",
        example="mass=1200,max_power=60,grip=0.8",
    )


def _from_text(text: str) -> list[tuple[str, list[float]]]:
    # A comma ends a field only where a name follows, as road_load has commas of its own.
    pairs = [part.split("=") for part in re.split(r",(?=[^,]*=)", text)]
    if any(len(pair) != 2 or not _numbers_in(pair[1]) for pair in pairs):
        raise InputError("Give the vehicle as in mass=1200,max_power=60,grip=0.8.")
    return [(name.strip().replace("-", "_"), _numbers_in(value)) for name, value in pairs]


def _numbers_in(text: str) -> list[float]:
    """The numbers in a text such as `120,0.6,0.03`; none if it holds anything else."""
    try:
        return [float(word) for word in re.split(r"[\s,/]+", text.strip(" ()[]"))]
    except ValueError:
        return []
