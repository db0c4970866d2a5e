"""The quantities in which two sets of driving are compared, and how closely each must agree."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from pydcg.measures.loads import EXPONENT, TIME_CONSTANT

HIGH_PERCENTILE = 99  # Held power and heat are compared at this percentile of the time.
TRIP_PERCENTILES = (5, 50, 95)
STOP_PERCENTILES = (50, 95)
HELD = (1, 10, 60, 300, 900)  # [s]
SPEED_CLASSES = (0, 30, 60, 90, math.inf)  # [km/h]

WHEEL_ENERGY = "Wheel energy [Wh/km]"
BRAKING_ENERGY = "Braking energy [Wh/km]"
BATTERY_ENERGY = "Battery energy [Wh/km]"
PER_KM = WHEEL_ENERGY, BRAKING_ENERGY, BATTERY_ENERGY
TRIP_LENGTH = {at: f"Trip length, percentile {at} [km]" for at in TRIP_PERCENTILES}
TRIP_ENERGY = {at: f"Trip energy, percentile {at} [kWh]" for at in TRIP_PERCENTILES}
POWER = {seconds: f"Power over {seconds} s, percentile {HIGH_PERCENTILE} [kW]" for seconds in HELD}
HEAT = f"Heat over {TIME_CONSTANT:g} s, percentile {HIGH_PERCENTILE} [(Nm)²]"
DAMAGE = f"Damage [(Nm)^{EXPONENT:g}/km]"
BY_SPEED = [
    f"Distance at {low} {f'to {high}' if high < math.inf else 'or more'} km/h [%]"
    for low, high in pairwise(SPEED_CLASSES)
]
STOPS = "Stops on the way [1/km]"
STOP_LENGTH = {at: f"Stop length, percentile {at} [s]" for at in STOP_PERCENTILES}
SHARED = "Longest stretch shared with a trip [s]"


class Quantity(NamedTuple):
    """One row of the comparison.

    Attributes:
        name: With its unit.
        use: What the verdict says that it is needed for; empty where it is only shown.
        tolerance: The relative error up to which it agrees.
        margin: A difference up to this also agrees, so that small values raise no alarm.
        needs_trips: Whether it is a percentile of trips, which one trip or cycle does not have.
    """

    name: str
    use: str
    tolerance: float
    margin: float = 0.0
    needs_trips: bool = False

    def allowed(self, reference: float) -> float:
        """The largest difference from a reference that still agrees with it."""
        return max(self.tolerance * abs(reference), self.margin, 1e-9)

    def agrees(self, value: float, reference: float) -> bool:
        """Whether a value lies close enough to the reference."""
        return abs(value - reference) <= self.allowed(reference)


_TRIPS = "the length and energy of trips"
QUANTITIES = [
    Quantity(WHEEL_ENERGY, "energy per km", 0.05),
    Quantity(BRAKING_ENERGY, "braking and recuperation", 0.1),
    Quantity(BATTERY_ENERGY, "energy per km", 0.05),
    # Nothing is sized on the shortest trips, so their rows do not enter the verdict.
    *(
        Quantity(name, _TRIPS if at >= 50 else "", 0.1, needs_trips=True)
        for names in (TRIP_LENGTH, TRIP_ENERGY)
        for at, name in names.items()
    ),
    *(Quantity(name, "peak power" if s < 60 else "held power", 0.1) for s, name in POWER.items()),
    Quantity(HEAT, "a motor's heat", 0.1),
    Quantity(DAMAGE, "fatigue", 0.15),  # An error of 3 % in torque gives 15 % in damage.
    *(Quantity(name, "the mix of speeds", 0.1, margin=3.0) for name in BY_SPEED),
    Quantity(STOPS, "stops", 0.2, margin=0.02),
    *(Quantity(name, "stops", 0.25, margin=3.0) for name in STOP_LENGTH.values()),
]


@dataclass
class SideValues:
    """One set's values by quantity, with notes on them, and its number of trips or cycles."""

    trips: int
    values: dict[str, float] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)

    def note(self, text: str, *names: str) -> None:
        """Say why these quantities are missing, or how they were found."""
        self.notes.update(dict.fromkeys(names, text))
