"""Which of several columns is the vehicle's speed."""

from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, typical
from pydcg._core.errors import ChoiceError
from pydcg.cleaning.limits import LONGEST_STEP, NEARLY_ALL
from pydcg.cleaning.track import steady_ratio
from pydcg.io.logs.headers import Header
from pydcg.io.logs.mapping.units import top_of
from pydcg.io.logs.options import SPEED_UNITS
from pydcg.io.logs.table import Table

_AGREEMENT = 0.08  # A speedometer and a GPS differ by less than this share.
_LEAST_COVERED = 0.25  # A column with less of the driving is empty, stuck, or a side table.
_MUCH_SLOWER = 2.5  # A column that waits so many times as long for its updates is passed over.


class _Speed(NamedTuple):
    """A column's known values in order of time, and km/h in one of its units if that is known.

    `driven` is the time that it shows motion for, and `pace` that between its updates [s].
    """

    time: Floats
    values: Floats
    factor: float | None
    driven: float
    pace: float

    @classmethod
    def of(cls, time: Floats, values: Floats, factor: float | None) -> "_Speed":
        rows = np.flatnonzero(np.isfinite(time + values))
        rows = rows[np.argsort(time[rows], kind="stable")]
        time, values = time[rows], values[rows]
        changed = np.flatnonzero(np.diff(values)) + 1
        if changed.size < 2:
            return cls(time, values, factor, 0.0, np.inf)
        moving = values[1:] > 0.2 * typical(values[changed])
        driven = np.diff(time).clip(max=LONGEST_STEP)[moving].sum()
        # Whole numbers stay the same while cruising, so only the quicker updates show the pace.
        waits = np.sort(np.diff(time[changed]))
        return cls(time, values, factor, driven, max(waits[waits.size // 4], 1.0))

    def ratio_to(self, other: "_Speed") -> float:
        """The steady factor between the two columns' values; NaN if they are different signals."""
        if not (self.driven and other.driven):
            return np.nan
        theirs = np.interp(self.time, other.time, other.values, 0, 0)
        both = (self.values > 0) & (theirs > 0)
        if not both.any():
            return np.nan
        both &= theirs >= typical(theirs[both])  # A lag matters least at speed.
        return steady_ratio(self.values[both] / theirs[both])

    def agrees_with(self, other: "_Speed") -> bool:
        """Whether both hold one speed. Columns without a unit may share theirs."""
        if (self.factor is None) != (other.factor is None):
            return not np.isnan(self.ratio_to(other))
        ratio = self.ratio_to(other) * (self.factor or 1) / (other.factor or 1)
        return bool(abs(np.log(ratio)) < _AGREEMENT)


def best_speed(
    table: Table,
    stated: dict[int, Header],
    time: Floats,
    values: dict[int, Floats],
    unit: str | None,
) -> tuple[int, list[int]]:
    """The column to take, and the others that hold the same speed.

    The headers say which signal is meant. Of the columns that hold it, the most complete and most
    often updated one is taken.
    """
    if len(stated) == 1:
        return next(iter(stated)), []
    factors = {k: (stated[k].unit("speed") or ("", SPEED_UNITS.get(unit or "")))[1] for k in stated}
    speeds = {k: _Speed.of(time, values[k], factors[k]) for k in stated}
    most = max(speed.driven for speed in speeds.values())
    left = [k for k in stated if speeds[k].driven >= _LEAST_COVERED * most]
    left.sort(key=lambda k: (stated[k].rank, stated[k].by_satellite, -speeds[k].driven // 60))
    first, *others = left
    others = [k for k in others if stated[k].rank <= max(stated[first].rank, 1)]
    same = [k for k in others if speeds[k].agrees_with(speeds[first])]
    rivals = [k for k in others if k not in same and stated[k].rank == stated[first].rank]
    if rivals and most:
        asked = sorted([first, *rivals])
        raise ChoiceError(
            f"its speed columns disagree; name one of {table.listed(asked)} with speed",
            "speed",
            tuple(table.headers[k] for k in asked),
            {table.headers[k]: top_of(values[k]) * x for k in asked if (x := factors[k])},
        )
    same = [first, *same]
    good = [k for k in same if factors[k]] or same
    good = [k for k in good if speeds[k].driven >= NEARLY_ALL * max(speeds[n].driven for n in good)]
    best = next(
        k for k in good if speeds[k].pace <= _MUCH_SLOWER * min(speeds[n].pace for n in good)
    )
    return best, [k for k in same if k != best]
