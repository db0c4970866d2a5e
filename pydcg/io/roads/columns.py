"""What the columns of a road's table hold, in pydcg's units. A unit is never guessed."""

import re
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError, warn
from pydcg.io.logs.headers import UNITS, header
from pydcg.io.logs.options import SPEED_UNITS
from pydcg.io.logs.table import Table, numbers, texts
from pydcg.io.roads.sections import UNLIMITED, Steps, held

_WAIT = (
    r"stops?|wait(?:ing|s)?|dwell|halt|standstill|pause|(?:stop|wait|dwell)time|"
    r"(?:halte?|warte|stand)zeit|arr[eê]t|attente|parada|espera|stopp(?:tid)?"
)
# For each role, words that must all be in its header.
_ROLES = {
    "chance": [r"chance|prob(?:ability)?|likelihood|wahrscheinlichkeit|probabilit[eé]"],
    "longest wait": [_WAIT, r"max(?:imum)?|longest|to|upper"],
    "wait": [_WAIT],
    "bend speed": [r"bend|curve|corner(?:ing)?", r"speed"],
    "limit": [r"(?:speed|tempo)?limite?|v ?max|max(?:imum)? ?speed|höchstgeschwindigkeit"],
    "distance": [
        r"dist(?:ance|anz|ancia)?|chainage|station(?:ing)?|position|odometer|mileage|milepost|"
        r"weg|strecke|entfernung|sträcka|avstånd|距离|里程|^[sx](?: \w+)?$|^km$"
    ],
}
# Any other header is read as in a log. Without a time, a speed is what the driver may aim at.
_AS_IN_LOGS = ("speed_limit", "altitude", "grade", "latitude", "longitude", "speed")
_LENGTH_UNITS = {
    **UNITS["altitude"],
    "km": (r"km|kilomet(?:er|re)s?|公里", 1000.0),
    "mi": (r"mi|miles?", 1609.344),
}
# For each role: unit -> (its spellings, the factor to pydcg's unit).
_UNITS = {
    "distance": _LENGTH_UNITS,
    "limit": UNITS["speed"],
    "bend speed": UNITS["speed"],
    "altitude": UNITS["altitude"],
    "grade": {"‰": (r"‰|per ?mille|promille", 0.001), **UNITS["grade"]},
    # In `min wait [s]` the unit is the second, so that comes first.
    "wait": {unit: UNITS["time"][unit] for unit in ("s", "h", "ms", "min")},
    "chance": {"%": UNITS["grade"]["%"], "-": ("", 1.0)},
}
_UNITS["longest wait"] = _UNITS["wait"]
_NUMBER = r"[-+−]?[\d.,]*\d(?:[ '’\u00a0\u202f]\d{3}[\d.,]*)*(?:e[-+]?\d+)?\.?"  # noqa: RUF001
_CELL = rf"^({_NUMBER})(?: ?(?:-|–|to|\.\.) ?({_NUMBER}))? ?([^\W\d]{{1,7}}(?:/\w+)?|[%°‰])?$"
_NO_LIMIT = ("none", "no limit", "unlimited", "inf")


class RoadColumns:
    """A table's columns by their roles. `unit` is that of a speed whose header states none."""

    def __init__(self, table: Table, unit: str | None = None) -> None:
        self._table, self._speed_unit = table, unit
        self._roles = [_role(text) for text in table.headers]
        if "limit" not in self._roles:
            self._roles = ["limit" if role == "speed" else role for role in self._roles]
        self._used: set[int] = set()

    @property
    def has_clock(self) -> bool:
        """Whether a column holds each row's time. A `stop time` does not."""
        clocks = [k for kind in ("time", "seconds", "date") for k in self._table.holding(kind)]
        return any(self._roles[k] is None for k in clocks)

    @property
    def is_log(self) -> bool:
        """Whether the table follows a vehicle through time."""
        return self.has_clock and bool(self._table.holding("speed") or self.is_track)

    @property
    def is_track(self) -> bool:
        """Whether the table has positions."""
        return self.has("latitude") and self.has("longitude")

    def has(self, role: str) -> bool:
        """Whether a header names the role."""
        return role in self._roles

    def values(self, role: str) -> Floats | None:
        """The column of this role, with NaN for empty cells, or None if there is none."""
        found = self._range(role)
        return None if found is None else found[0]

    def positions(self) -> tuple[Floats, Floats]:
        """Each row's latitude and longitude [°]."""
        columns = [self._roles.index(role) for role in ("latitude", "longitude")]
        self._used.update(columns)
        latitude, longitude = (numbers(self._cells[k]) for k in columns)
        is_valid = (np.abs(latitude) <= 90) & (np.abs(longitude) <= 360)
        if not is_valid.all():
            raise InputError(f"its point {is_valid.argmin() + 1} has no position in degrees")
        return latitude, longitude

    def speeds(self, role: str, places: Floats) -> Steps:
        """The limit or the bend speed [km/h]. An empty cell keeps the value above it."""
        values = self.values(role)
        return UNLIMITED if values is None else held(places, values, before=np.inf)

    def stops(self, places: Floats) -> Floats:
        """The rows of `Road.stops`. A row without a wait, or with a wait of 0, is no stop."""
        blank = np.full(places.size, np.nan)
        shortest, longest = self._range("wait") or (blank, blank)
        if (stated := self.values("longest wait")) is not None:
            longest = np.where(np.isnan(stated), longest, stated)
        shortest = np.nan_to_num(shortest)
        is_stop = (shortest != 0) | (np.nan_to_num(longest) != 0)
        chance = self.values("chance")
        chance = blank if chance is None else chance
        if (lacks_wait := (chance > 0) & np.isnan(longest)).any():
            raise InputError(
                f"the stop at {places[lacks_wait.argmax()]:.0f} m has a chance and no wait; "
                "give it one in a column such as 'stop [s]'"
            )
        rows = np.column_stack([places, shortest, longest, np.nan_to_num(chance, nan=1)])
        return np.asarray(rows[is_stop])

    def warn_of_unused(self, name: str) -> None:
        """Name the columns of numbers that were not read. Names and remarks need no word."""
        unused = [
            k
            for k, cells in self._cells.items()
            if k not in self._used
            and self._table.headers[k]
            and self._roles[k] not in ("latitude", "longitude")
            and np.isfinite(numbers(cells)).any()
        ]
        if unused:
            warn(
                f"{name}: {self._table.listed(unused)} was left out. A road has a distance, a "
                "speed limit, a bend speed, an altitude or a grade, a stop's wait, and its chance."
            )

    @cached_property
    def _cells(self) -> dict[int, Any]:
        """All columns, without the rows that are empty."""
        frame = pd.DataFrame(self._table.load(list(range(len(self._roles)))))
        frame = frame.replace("", None).dropna(how="all").reset_index(drop=True)
        return dict(frame.items())

    def _range(self, role: str) -> tuple[Floats, Floats] | None:
        """The low and the high end of each cell. They differ only in a wait such as `20-40`."""
        named = [k for k, own in enumerate(self._roles) if own == role]
        named = [k for k in named if not texts(self._cells[k].dropna()[:1000]).empty]
        # Of `stop`, which holds names, and `wait [s]`, only the second has a unit.
        chosen = [k for k in named if _unit(self._table.headers[k], role)] or named
        if not chosen:
            return None
        if len(chosen) > 1:
            raise InputError(f"{self._table.listed(chosen)} each give the {role}; keep one")
        self._used.add(k := chosen[0])
        low, high, cell_unit = _parsed(self._cells[k], self._table.headers[k], role)
        unit = self._only_unit(self._table.headers[k], cell_unit, role)
        factor = _UNITS[role][unit][1]
        if unit == "degrees":
            return np.tan(low * factor), np.tan(high * factor)
        return low * factor, high * factor

    def _only_unit(self, text: str, in_cells: list[str], role: str) -> str:
        """The one unit that the header and the cells state."""
        if role != "chance" and header(text).has_factor:
            raise InputError(f"its column {text!r} has a scaled unit; give it in a plain one")
        stated = {_unit(spelling, role) or spelling for spelling in in_cells}
        stated |= set(filter(None, [_unit(text, role)]))
        if not stated and role == "chance":
            return "-"
        if not stated and self._speed_unit and _UNITS[role].keys() == SPEED_UNITS.keys():
            return self._speed_unit
        if len(stated) > 1 or not stated <= _UNITS[role].keys():
            raise InputError(
                f"its column {text!r} holds values in {' and '.join(sorted(stated))}; "
                f"give its header and all its cells one of {', '.join(_UNITS[role])}"
            )
        if not stated:
            units = " or ".join(f"[{unit}]" for unit in _UNITS[role])
            raise InputError(f"its column {text!r} states no unit; add {units} to its header")
        return stated.pop()


def _role(text: str) -> str | None:
    stated = header(text)
    named = [role for role, words in _ROLES.items() if all(_has(w, stated.words) for w in words)]
    if named and not stated.quantities & {"latitude", "longitude"}:
        # The unit tells `stop position [m]` from `wait at station [s]`.
        is_measured = (role for role in named if role == "chance" or _unit(text, role))
        return next(is_measured, named[0])
    quantity = next((name for name in _AS_IN_LOGS if name in stated.quantities), None)
    if quantity is None and _has("height", stated.words):
        return "altitude"
    return "limit" if quantity == "speed_limit" else quantity


def _has(pattern: str, words: str) -> bool:
    return re.search(rf"(?<![^ ])(?:{pattern})(?![^ ])", words) is not None


def _unit(text: str, role: str) -> str | None:
    """The unit that a header or a cell states. Only at its end is `min` the minute."""
    words = re.sub(r"\bmin(?= )", "", header(text.replace("‰", " permille")).words)
    units = _UNITS[role].items()
    return next((unit for unit, (spelled, _) in units if spelled and _has(spelled, words)), None)


def _parsed(column: Any, name: str, role: str) -> tuple[Floats, Floats, list[str]]:
    """The two ends of each cell, and the units that are written in the cells."""
    if column.dtype.kind in "fiub":
        return numbers(column), numbers(column), []
    cells = texts(column).str.lower()
    is_unlimited = column.astype(str).str.strip().str.lower().isin(_NO_LIMIT)
    is_unlimited &= role in ("limit", "bend speed")
    parts = cells[~is_unlimited[cells.index]].str.extract(_CELL)
    low, high = (numbers(ends) for ends in (parts[0], parts[1].fillna(parts[0])))
    is_wrong = np.isnan(low + high) | ((low != high) & (role != "wait"))
    if is_wrong.any():
        example = "a wait such as 20 or 20-40" if role == "wait" else "a number"
        cell = cells[parts.index[is_wrong.argmax()]]
        raise InputError(f"its column {name!r} holds {cell!r}; write {example} there")
    ends = np.tile(np.where(is_unlimited, np.inf, np.nan), (2, 1))
    ends[:, parts.index] = low, high
    return ends[0], ends[1], list(parts[2].dropna().unique())
