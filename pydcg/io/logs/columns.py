"""From a table's columns to a log for each vehicle in it. A unit is never guessed."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg._core.errors import ChoiceError, InputError
from pydcg.cleaning.account import Account
from pydcg.cleaning.corners import are_corners
from pydcg.cleaning.log import Log
from pydcg.io.logs import groups, positions
from pydcg.io.logs.clock import ASSUMED
from pydcg.io.logs.headers import UNITS, Header, header
from pydcg.io.logs.options import SPEED_UNITS, ReadingOptions
from pydcg.io.logs.speeds import best_speed
from pydcg.io.logs.table import Table, numbers, without_units
from pydcg.io.logs.timing import Timing

_SIGNALS = [quantity for quantity in UNITS if quantity not in ("speed", "time")]
_CHECKED_ROWS = 100_000  # enough to tell a unit by


class Columns:
    """A table's chosen columns in pydcg's units. The account notes what was chosen."""

    def __init__(self, table: Table, options: ReadingOptions, account: Account) -> None:
        self._table, self._options, self._account = table, options, account
        speeds = table.candidates(options.speed, "speed")
        position = table.holding("latitude")[:1] + table.holding("longitude")[:1]
        position *= len(position) == 2
        if not speeds and not position:
            raise ChoiceError(
                f"no header names a speed; name one of {table.listed()} with speed",
                "speed",
                tuple(table.headers),
            )
        self.timing = Timing(table, options)
        others = {quantity: table.holding(quantity) for quantity in _SIGNALS}
        labels = groups.named_columns(table, options.group or ())
        labels = labels or sorted({*table.holding("vehicle"), *table.holding("label")})
        wanted = {*speeds, *position, *labels, *self.timing.columns}.union(*others.values())
        cells = table.load(sorted(wanted))

        self._time = self.timing.read(cells, account)
        self._position = [numbers(cells[k]) for k in position]
        values = {}
        for k in speeds:
            column, speeds[k] = without_units(cells[k], speeds[k], "speed")
            values[k] = numbers(column, table.headers[k] if len(speeds) == 1 else None)
        filled = {k: stated for k, stated in speeds.items() if not np.isnan(values[k]).all()}
        if not filled and (options.speed or not position or np.isnan(self._position[0]).all()):
            raise InputError(
                f"its speed column {table.listed([*speeds, *position])} is empty; "
                "check that the logger recorded the speed"
            )
        self.groups = self._groups(labels, cells, [*(values[k] for k in filled), *self._position])
        if self.timing.spacing:
            for _, rows in self.groups:
                self._time[rows] = np.arange(self._time[rows].size) * self.timing.spacing

        self._speed: Floats | None
        self._speed, unit = self._chosen_speed(filled, values) if filled else (None, "km/h")
        self._signals = {
            quantity: found
            for quantity, columns in others.items()
            if (found := self._signal(quantity, columns, cells, unit)) is not None
        }
        if self._speed is None:
            account.columns["speed"] = "from positions"
        if {"grade", "altitude"} <= self._signals.keys():
            log = self._log(self._sample())
            grade, altitude = log.signals["grade"], log.signals["altitude"]
            positions.check_slope(log.time, log.speed, grade, altitude, account.columns)
        for name, signal in self._signals.items():
            signal[np.abs(signal) > (1 if name == "grade" else 1e6)] = np.nan

    def logs(self) -> Iterator[tuple[str, Log]]:
        """Each vehicle's or trip's name and rows."""
        is_counted = self.timing.how in ("s", ASSUMED) and self._speed is not None
        for name, rows in self.groups:
            log = self._log(rows)
            corners = self._table.corners or (is_counted and are_corners(log.time, log.speed))
            if corners:
                self._account.columns["rows"] = "corners, with straight lines between them"
            yield name, replace(log, corners=corners)

    def _log(self, rows: Ints | slice) -> Log:
        time = self._time[rows]
        if self._speed is None:
            speed = positions.speed_from_positions(time, *(x[rows] for x in self._position))
        else:
            speed = self._speed[rows]
        return Log(time, speed, {name: values[rows] for name, values in self._signals.items()})

    def _sample(self) -> Ints | slice:
        """The rows of the vehicle with the most."""
        return max((rows for _, rows in self.groups), key=lambda rows: self._time[rows].size)

    def _groups(
        self, labels: list[int], cells: dict[int, Any], motion: list[Floats]
    ) -> groups.Groups:
        """A header such as `id` may mean anything, so the rows must show that it is needed."""
        if not self._options.group:
            possible = groups.labelling(labels, cells)
            named = (k for k in possible if k in self._table.holding("vehicle"))
            labels = [
                k for k in named if not groups.drives_through(cells[k], self._time, motion[0])
            ]
            for k in (k for k in possible if k not in labels):
                known = groups.grouped([cells[n] for n in labels])
                finer = groups.grouped([cells[n] for n in (*labels, k)])
                if groups.untangle(known, finer, self._time, motion[0]):
                    labels.append(k)
        found = groups.grouped([cells[k] for k in labels])
        if labels:
            self._account.columns["group"] = f"{len(found):,} by {self._table.listed(labels)}"
        return found

    def _chosen_speed(
        self, stated: dict[int, Header], values: dict[int, Floats]
    ) -> tuple[Floats, str]:
        rows, given = self._sample(), self._options.unit
        sample = {k: values[k][rows] for k in stated}
        best, same = best_speed(self._table, stated, self._time[rows], sample, given)
        name = stated[best].text
        unit, _ = stated[best].unit("speed") or (given, 0)
        if unit is None:
            raise ChoiceError(
                f"its column {name!r} states no unit; give unit as one of {', '.join(SPEED_UNITS)}",
                "unit",
                tuple(SPEED_UNITS),
            )
        if self._position and not stated[best].by_caller:
            time, speed, north, east = (
                x[rows][:_CHECKED_ROWS] for x in (self._time, values[best], *self._position)
            )
            shown = positions.unit_by_positions(time, speed, north, east, unit)
            if shown not in (unit, given):
                raise positions.contradicted_unit(name, unit, shown)
            unit = shown
        if given not in (None, unit):
            self._account.notes.append(f"{name!r} was read in its own {unit}, not in {given}.")
        rather = f", rather than {self._table.listed(same)}" if same else ""
        self._account.columns["speed"] = f"{name!r} in {unit}{rather}"
        return values[best] * SPEED_UNITS[unit], unit

    def _signal(
        self, quantity: str, columns: list[int], cells: dict[int, Any], speed_unit: str
    ) -> Floats | None:
        """The first column of a quantity that holds values in a known unit."""
        implied = {"speed_limit": (f"{speed_unit}, as the speed is", SPEED_UNITS[speed_unit])}
        if speed_unit in ("km/h", "m/s"):
            implied["altitude"] = "m, as the speed is metric", 1.0
        for k in columns:
            name = self._table.headers[k]
            column, stated = without_units(cells[k], header(name), quantity)
            unit = stated.unit(quantity) or implied.get(quantity)
            values = numbers(column)
            if not (np.abs(values) > 0).any():
                continue
            if unit is not None:
                self._account.columns[quantity] = f"{name!r} in {unit[0]}"
                return np.tan(values * unit[1]) if unit[0] == "degrees" else values * unit[1]
            if quantity in ("grade", "altitude"):
                self._account.notes.append(
                    f"{name!r} was left out because it states no unit; "
                    f"add {'[%] or [-]' if quantity == 'grade' else '[m] or [ft]'} to its header."
                )
        return None
