"""Units that a log's own content shows or contradicts."""

import math

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import ChoiceError, InputError
from pydcg.cleaning.account import Column
from pydcg.cleaning.limits import LONGEST_STEP
from pydcg.cleaning.log import Log
from pydcg.cleaning.track import agree
from pydcg.io.logs.headers import Header
from pydcg.io.logs.options import SPEED_UNITS
from pydcg.trips.trip import MAX_SPEED

_COMPARED_OVER = 200.0  # Slope and altitude are compared over this distance [m].
_NEAR = 0.06  # A speed that is within this share of a unit has it. Knots and mph are 0.14 apart.
_SAME_HILLS = 0.7  # A slope and an altitude with this correlation describe the same road.
_WRONG_UNIT = 2.8  # A larger factor between them is that of a unit, such as 3.3 for feet.


def speed_column(stated: Header, values: Floats, given: str | None, shown: float) -> Column:
    """A speed's unit: the header's, the one `given` by the caller, or that of the positions.

    `shown` is the km/h in one of the values' units by the positions, or NaN.
    """
    name = stated.text
    unit = stated.unit("speed")
    if unit is None and given is not None and not stated.has_factor:
        unit = given, SPEED_UNITS[given]
    misses = {one: abs(math.log(shown / factor)) for one, factor in SPEED_UNITS.items()}
    measured = next((one for one, miss in misses.items() if miss < _NEAR), None)
    if unit is None and measured is not None:
        return Column(name, measured, SPEED_UNITS[measured], ", as its positions show")
    if unit is None and stated.has_factor:
        answers = {f"{name} [{x:g} km/h]": top_of(values) * x for x in (0.01, 0.1, 1, 10)}
        raise ChoiceError(
            f"the unit of its column {name!r} is not understood; give speed with a factor and a "
            f"unit, such as {list(answers)[1]!r}",
            "speed",
            tuple(answers),
            answers,
        )
    if unit is None:
        raise ChoiceError(
            f"its column {name!r} states no unit; give unit as one of {', '.join(SPEED_UNITS)}",
            "unit",
            tuple(SPEED_UNITS),
            {one: top_of(values) * factor for one, factor in SPEED_UNITS.items()},
        )
    if stated.by_caller or measured is None or agree(shown / unit[1]):
        return Column(name, *unit)
    if measured == given:
        return Column(name, measured, SPEED_UNITS[measured], ", as its positions show")
    answers = {
        f"{name} [{one}]": top_of(values) * x
        for one, x in ((measured, SPEED_UNITS[measured]), unit)
    }
    right, said = answers
    raise ChoiceError(
        f"its column {name!r} is said to be in {unit[0]}, but its positions show {measured}; "
        f"give speed as {right!r}, or as {said!r} if the positions are wrong",
        "speed",
        (right, said),
        answers,
    )


def top_of(values: Floats) -> float:
    """About the highest of a speed's values, without its spikes."""
    known = np.abs(values[np.isfinite(values)])
    return float(np.quantile(known, 0.99, method="higher")) if known.size else 0.0


def check_slope(log: Log, columns: dict[str, str]) -> None:
    """Refuse a grade that follows the altitude [m], but at a unit's factor from it."""
    time, speed = log.time, log.speed
    grade, altitude = log.signals["grade"], log.signals["altitude"]
    rows = np.flatnonzero(np.isfinite(time))
    rows = rows[np.argsort(time[rows], kind="stable")]
    time, filled = time[rows], []
    for values in (speed[rows], grade[rows], altitude[rows]):
        if not (known := np.isfinite(values)).any():
            return
        filled.append(np.interp(time, time[known], values[known]))
    speed, grade, altitude = filled
    steps = np.diff(time, prepend=time[0]).clip(max=LONGEST_STEP) * speed.clip(0, MAX_SPEED) / 3.6
    way = np.cumsum(steps)
    marks = np.arange(0, way[-1], _COMPARED_OVER)
    if marks.size < 5:
        return
    said, risen = (np.diff(np.interp(marks, way, x)) for x in (np.cumsum(steps * grade), altitude))
    sizes = np.linalg.norm(said), np.linalg.norm(risen)
    if min(sizes) == 0 or said @ risen < _SAME_HILLS * sizes[0] * sizes[1]:
        return
    if not 1 / _WRONG_UNIT < (factor := sizes[1] / sizes[0]) < _WRONG_UNIT:
        raise InputError(
            f"its altitude ({columns['altitude']}) climbs {factor:.3g} times as steeply as its "
            f"slope ({columns['grade']}) says; put the right unit into the header of the one that "
            "is wrong: [-], [%] or [deg] for a slope, [m] or [ft] for an altitude"
        )
