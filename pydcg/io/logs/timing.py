"""Which of a table's columns is its time."""

from typing import Any

import numpy as np

from pydcg._core.arrays import Floats, typical
from pydcg._core.compiled import kernel
from pydcg._core.errors import ChoiceError, InputError
from pydcg.cleaning.account import Account
from pydcg.io.logs.clock import ASSUMED, seconds
from pydcg.io.logs.options import ReadingOptions
from pydcg.io.logs.table import Table, without_units
from pydcg.trips.trip import checked_ts


class Timing:
    """A table's time columns, and once they are read, the time of each row.

    Attributes:
        columns: Those that must be loaded.
        column: The header of the one that was taken, and `how` it was read.
        spacing: That of the rows [s], where no column was.
    """

    def __init__(self, table: Table, options: ReadingOptions) -> None:
        self._table, self._ts = table, options.ts
        self._stated = table.candidates(options.time, "time", "seconds", "date")
        self._dates = [k for k in table.holding("date")[:1] if k not in self._stated]
        self.columns = [*self._stated, *self._dates]
        self.column = self.how = ""
        self.spacing = 0.0

    def read(self, cells: dict[int, Any], account: Account) -> Floats:
        """The time that advances most steadily, or evenly spaced times where there is none [s]."""
        read = self._readings(cells)
        steps = {k: _steps(time) for k, (time, _) in read.items()}
        good = [k for k in read if steps[k][0] > 0.9 * max(count for count, _ in steps.values())]
        if not good:
            return self._evenly_spaced(len(next(iter(cells.values()))), account)
        if len(good) > 1 and _disagree([read[k][0] for k in good]):
            good = [k for k in good if read[k][1] != ASSUMED] or good
            if _disagree([read[k][0] for k in good]):
                raise ChoiceError(
                    f"its time columns disagree; name one of {self._table.listed(good)} with time",
                    "time",
                    tuple(self._table.headers[k] for k in good),
                )
        best = min(good, key=lambda k: steps[k][1])  # a phase's or a lap's time starts again
        time, self.how = read[best]
        self.column = self._table.headers[best]
        account.columns["time"] = f"{self.column!r} in {self.how}"
        return time

    def _readings(self, cells: dict[int, Any]) -> dict[int, tuple[Floats, str]]:
        dates = cells[self._dates[0]] if self._dates else None
        read, faults = {}, []
        for k, stated in self._stated.items():
            try:
                read[k] = seconds(*without_units(cells[k], stated, "time"), dates)
            except InputError as fault:
                faults.append(fault)
        if faults and not read:
            raise faults[0]
        return read

    def _evenly_spaced(self, rows: int, account: Account) -> Floats:
        if (ts := self._table.ts or self._ts) is None:
            named = list(self._stated)
            lack = f"no times in {self._table.listed(named)}" if named else "no time column"
            raise ChoiceError(
                f"it has {lack}; name one with time, or give the rows' spacing in seconds with ts",
                "ts",
            )
        if self._table.ts is None:
            account.needed.add("ts")
        account.columns["time"] = f"rows {ts:g} s apart"
        self.spacing = checked_ts(ts)
        return np.arange(rows) * self.spacing


def _disagree(times: list[Floats]) -> bool:
    """Whether time columns run at different paces."""
    steps = (np.abs(np.diff(time[~np.isnan(time)])) for time in times)
    paces = [typical(step[step > 0]) for step in steps]
    return max(paces) > 1.2 * min(paces)


@kernel
def _steps(time: Floats) -> tuple[int, int]:
    """How often the time changes from one known value to the next, and how often it goes back."""
    changes = backward = 0
    last = np.nan
    for moment in time:
        changes += abs(moment - last) > 0
        backward += moment < last
        last = last if np.isnan(moment) else moment
    return changes, backward
