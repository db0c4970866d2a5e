"""The glossary: name, unit and meaning of the thesis's 27 variables and of MTF."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from pydcg._core import arguments


class Variable(NamedTuple):
    """One line of the glossary."""

    name: str
    unit: str
    meaning: str


VARIABLES = (
    Variable("meanPosVelocity", "km/h", "Mean velocity while moving"),
    Variable("meanVelocity", "km/h", "Mean velocity"),
    Variable("maxVelocity", "km/h", "Highest velocity"),
    Variable("maxVelocity95", "km/h", "95th percentile of velocity"),
    Variable("velocitySTD", "km/h", "Standard deviation of velocity"),
    Variable("meanPosAcceleration", "m/s²", "Mean of the positive accelerations"),
    Variable("meanNegAcceleration", "m/s²", "Mean of the negative accelerations"),
    Variable("posAccelerationTime", "s", "Time spent accelerating"),
    Variable("negAccelerationTime", "s", "Time spent slowing"),
    Variable("maxAcceleration95", "m/s²", "95th percentile of acceleration"),
    Variable("minAcceleration95", "m/s²", "5th percentile of acceleration"),
    Variable("maxAcceleration", "m/s²", "Highest acceleration"),
    Variable("minAcceleration", "m/s²", "Hardest braking"),
    Variable("accelerationSTD", "m/s²", "Standard deviation of acceleration"),
    Variable("percentPosAcceleration", "", "Fraction of time spent accelerating"),
    Variable("percentNegAcceleration", "", "Fraction of time spent slowing"),
    Variable("drivingDistance", "km", "Distance"),
    Variable("drivingTime", "s", "Duration"),
    Variable("idleTime", "s", "Time at zero velocity"),
    Variable("percentIdleTime", "", "Fraction of time at zero velocity"),
    Variable("cruiseTime", "s", "Time above 5 m/s with under 0.1 m/s² of acceleration"),
    Variable("percentCruiseTime", "", "Fraction of time spent cruising"),
    Variable("nrOfStops", "", "Arrivals at zero velocity"),
    Variable("nrOfStopsPerKm", "1/km", "Stops per distance"),
    Variable("meanSpecificPower", "W/kg", "Mean of 2·v·a"),
    Variable("maxSpecificPower", "W/kg", "Highest 2·v·a"),
    Variable("minSpecificPower", "W/kg", "Lowest 2·v·a"),
    Variable("MTF", "kWh/km", "Mean tractive force: positive wheel energy per distance"),
)
NAMES = tuple(variable.name for variable in VARIABLES)
THESIS_NAMES = NAMES[:27]
INDEX = {name: index for index, name in enumerate(NAMES)}
ENERGY = "energy"  # The name of a trip's energy at the wheels, which is no thesis variable.
UNITS = {variable.name: variable.unit for variable in VARIABLES}

RATE_OF = {
    "posAccelerationTime": "percentPosAcceleration",
    "negAccelerationTime": "percentNegAcceleration",
    "drivingDistance": "meanVelocity",
    "idleTime": "percentIdleTime",
    "cruiseTime": "percentCruiseTime",
    "nrOfStops": "nrOfStopsPerKm",
    ENERGY: "MTF",
}
"""For each variable that grows with a cycle's length, the variable that is its rate."""

LENGTH_FREE = tuple(
    name
    for name in THESIS_NAMES
    if name not in (*RATE_OF, "drivingTime", "meanSpecificPower")
    and (name.endswith("95") or not name.startswith(("max", "min")))
)
"""The 14 variables that describe driving of any length.

Extremes grow with length too, and `meanSpecificPower` is near zero from any rest to another.
"""


def named(variables: Any) -> tuple[str, ...]:
    """Glossary names, in order, from names or numbers (1 to 28), also in one text with commas.

    The texts `all` and `none` stand for the thesis's 27 and for no variable.
    """
    if isinstance(variables, str):
        whole_sets = {"all": THESIS_NAMES, "none": ()}
        variables = whole_sets.get(variables.lower(), variables.replace(",", " ").split())
    if not isinstance(variables, list | tuple | set):
        variables = np.ravel(variables).tolist()
    return in_order(_name(variable) for variable in variables)


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    """Each name once, in the glossary's order."""
    return tuple(sorted(set(names), key=INDEX.__getitem__))


def _name(variable: Any) -> str:
    if isinstance(variable, str):
        if not variable.isdecimal():
            return arguments.choice(variable, "variable", NAMES)
        variable = float(variable)
    return NAMES[arguments.whole(variable, "A variable's number", 1, len(NAMES)) - 1]
