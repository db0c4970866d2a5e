"""Which column holds each quantity, and in what unit: from a table to a log for each vehicle.

The headers propose, the caller may correct, and the content is checked. A unit is never guessed.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.errors import ChoiceError, InputError
from pydcg.cleaning.account import Account, Column
from pydcg.cleaning.corners import are_corners
from pydcg.cleaning.log import Log
from pydcg.cleaning.track import Track, agree, are_degrees, speed_from_positions
from pydcg.io.logs.corrections import Stated
from pydcg.io.logs.headers import UNITS, Header, header
from pydcg.io.logs.mapping.clock import ASSUMED
from pydcg.io.logs.mapping.groups import Group
from pydcg.io.logs.mapping.rows import Rows
from pydcg.io.logs.mapping.speeds import best_speed
from pydcg.io.logs.mapping.units import check_slope, speed_column
from pydcg.io.logs.table import Table, numbers, without_units

SIGNALS = [quantity for quantity in UNITS if quantity not in ("speed", "time")]
_CHECKED_ROWS = 100_000  # So many rows are enough to measure a unit.
_MOST_SEARCHED = 30  # A table with more columns is not searched for a speed by its cells.


class MappedTable:
    """A table's chosen columns in pydcg's units. The account's `mapping` says what was chosen."""

    def __init__(self, table: Table, stated: Stated, account: Account) -> None:
        self._table, self._stated, self._account = table, stated, account
        account.layout = tuple(table.headers)
        candidates = partial(stated.candidates, table, account=account)
        speeds = candidates("speed")
        place = [*list(candidates("latitude"))[:1], *list(candidates("longitude"))[:1]]
        place = place if len(place) == 2 else []
        if not speeds and not place:
            speeds = self._speeds_by_cells()
        others = {quantity: candidates(quantity) for quantity in SIGNALS}
        self._rows = Rows(table, stated, {*speeds, *place}.union(*others.values()), account)
        self.clock, cells = self._rows.clock, self._rows.cells

        self._position = np.column_stack([numbers(cells[k]) for k in place]) if place else None
        if self._position is not None and not are_degrees(self._position):
            if not speeds:
                raise InputError(
                    f"it has no speed, and {table.listed(place)} are not in degrees; convert them"
                )
            self._position = None
        values = self._filled_speeds(speeds, place)
        motion = [*values.values(), *([] if self._position is None else self._position.T)]
        self._groups = self._rows.groups(motion[0])
        self._speed: Floats | None = None
        if values:
            self._choose_speed({k: speeds[k] for k in values}, values)
        else:
            account.mapping["speed"] = Column("", "km/h", 1.0, "from positions")
        found = {quantity: self._signal(quantity, others[quantity]) for quantity in SIGNALS}
        self._signals = {quantity: x for quantity, x in found.items() if x is not None}
        if {"grade", "altitude"} <= self._signals.keys():
            check_slope(self._log(self._largest_group()), account.columns)
        for name, signal in self._signals.items():
            signal[np.abs(signal) > (1 if name == "grade" else 1e6)] = np.nan

    def logs(self) -> Iterator[tuple[Group, Log]]:
        """Each vehicle or trip, with its rows."""
        is_counted = self.clock.unit in ("s", ASSUMED) and self._speed is not None
        for group in self._groups:
            log = self._log(group)
            if self._table.corners or (is_counted and are_corners(log.time, log.speed)):
                remark = "corners, with straight lines between them"
                self._account.mapping["rows"] = Column("", "", 1.0, remark)
                log = replace(log, corners=True)
            yield group, log

    def _log(self, group: Group) -> Log:
        rows = group.rows
        time = self.clock.seconds[rows]
        position = None if self._position is None else self._position[rows]
        if self._speed is not None:
            speed = self._speed[rows]
        else:
            assert position is not None
            speed = speed_from_positions(time, position)
        signals = {name: values[rows] for name, values in self._signals.items()}
        local_time = partial(self.clock.local_time, zone=self._stated.zone)
        return Log(time, speed, signals, position=position, local_time=local_time)

    def _largest_group(self) -> Group:
        return max(self._groups, key=lambda group: self.clock.seconds[group.rows].size)

    def _speeds_by_cells(self) -> dict[int, Header]:
        """The columns whose cells end in a speed's unit, where no header names a speed."""
        table, found = self._table, {}
        if len(table.headers) <= _MOST_SEARCHED:
            for k, column in table.load(list(range(len(table.headers)))).items():
                stated = header(table.headers[k])
                if without_units(column, stated, "speed")[1] != stated:
                    found[k] = stated
        if not found:
            raise ChoiceError(
                f"no header names a speed; name one of {table.listed()} with speed",
                "speed",
                tuple(table.headers),
            )
        return found

    def _filled_speeds(self, speeds: dict[int, Header], place: list[int]) -> dict[int, Floats]:
        """The values of the speed columns that have any. `speeds` gets the units in their cells."""
        values = {}
        for k in speeds:
            column, speeds[k] = without_units(self._rows.cells[k], speeds[k], "speed")
            values[k] = numbers(column, self._table.headers[k] if len(speeds) == 1 else None)
        filled = {k: own for k, own in values.items() if not np.isnan(own).all()}
        has_positions = self._position is not None and not np.isnan(self._position).all()
        if not filled and ("speed" in self._account.used or not has_positions):
            raise InputError(
                f"its speed column {self._table.listed([*speeds, *place])} is empty; "
                "check that the logger recorded the speed"
            )
        return filled

    def _choose_speed(self, stated: dict[int, Header], values: dict[int, Floats]) -> None:
        rows, given = self._largest_group().rows, self._stated.unit
        time, sample = self.clock.seconds[rows], {k: values[k][rows] for k in stated}
        best, same = best_speed(self._table, stated, time, sample, given)
        shown = np.nan
        if self._position is not None:
            track = Track.of(time[:_CHECKED_ROWS], self._position[rows][:_CHECKED_ROWS])
            shown = track.factor_of(time[:_CHECKED_ROWS], sample[best][:_CHECKED_ROWS])
        column = speed_column(stated[best], sample[best], given, shown)
        if given not in (None, column.unit):
            note = f"{column.header!r} was read in its own {column.unit}, not in {given}."
            self._account.notes.append(note)
        if not agree(shown / column.factor):
            self._position = None  # They cannot judge this speed, as on a dynamometer.
        rather = f", rather than {self._table.listed(same)}" if same else ""
        self._account.mapping["speed"] = column._replace(remark=column.remark + rather)
        self._speed = values[best] * column.factor

    def _signal(self, quantity: str, columns: dict[int, Header]) -> Floats | None:
        """The first column of a quantity that holds values in a known unit."""
        speed = self._account.mapping["speed"]
        implied = {"speed_limit": (f"{speed.unit}, as the speed is", speed.factor)}
        if speed.unit in ("km/h", "m/s"):
            implied["altitude"] = "m, as the speed is metric", 1.0
        for k, stated in columns.items():
            name = self._table.headers[k]
            column, stated = without_units(self._rows.cells[k], stated, quantity)
            unit = stated.unit(quantity) or (
                None if stated.has_unknown_unit else implied.get(quantity)
            )
            values = numbers(column)
            if not (np.abs(values) > 0).any():
                continue
            if unit is not None:
                self._account.mapping[quantity] = Column(name, *unit)
                is_angle = unit[0].endswith("degrees")
                return np.tan(values * unit[1]) if is_angle else values * unit[1]
            if quantity in ("grade", "altitude") or quantity in self._account.used:
                self._account.notes.append(
                    f"{name!r} was left out because it states no unit that pydcg knows; add one "
                    f"to its header, or give columns='{quantity}={name} "
                    f"[{next(iter(UNITS[quantity]))}]' with its unit."
                )
        return None
