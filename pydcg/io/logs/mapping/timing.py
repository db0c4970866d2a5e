"""Which of a table's columns is its time. A header names a clock, and a clock runs on steadily."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import numpy as np

from pydcg._core.arrays import Floats, typical
from pydcg._core.errors import ChoiceError, InputError
from pydcg.cleaning.account import Account, Column
from pydcg.cleaning.limits import LONGEST_STEP, NEARLY_ALL
from pydcg.cleaning.track import agree
from pydcg.io.logs.corrections import Stated
from pydcg.io.logs.mapping.clock import ASSUMED, DATES, Clock, clock_of
from pydcg.io.logs.table import Table, without_units
from pydcg.trips.trip import checked_ts

_SPACING = "rows' spacing"


class Timing:
    """A table's time columns. Those in `columns` must be loaded before `read` is called."""

    def __init__(self, table: Table, stated: Stated, account: Account) -> None:
        self._table, self._stated, self._account = table, stated, account
        self._dates = stated.candidates(table, "date", account)
        self._times = stated.candidates(table, "time", account) or table.candidates("seconds")
        self._is_named = "time" in account.used
        self.columns = [*self._times, *self._dates]

    def read(self, cells: dict[int, Any]) -> Clock:
        """The best clock, or evenly spaced times where there is none."""
        dates, clocks = self._clocks(cells)
        if not clocks:
            return self._evenly_spaced(len(next(iter(cells.values()))))
        best = self._best(clocks) if len(clocks) > 1 else next(iter(clocks))
        clock = clocks[best].on(_day_in(self._account.source) if dates is None else dates.origin)
        if clock.origin is None:  # Another column may say when a count began.
            dated = (c for c in clocks.values() if c.origin and not np.isnan(c.seconds[0]))
            if (other := next(dated, None)) is not None:
                clock = clock._replace(origin=other.origin, zone=other.zone, offsets=other.offsets)
            elif (start := self._table.start) is not None:
                origin = start.astimezone(UTC).replace(tzinfo=None) if start.tzinfo else start
                clock = clock._replace(origin=origin, zone=start.tzinfo)
        is_utc = clock.zone == UTC and clock.offsets is None and self._stated.zone is None
        self._account.is_utc |= is_utc and clock.origin is not None
        remark = ", in UTC" if is_utc else ""
        self._account.mapping["time"] = Column(
            self._table.headers[best], clock.unit, clock.factor, remark
        )
        return clock

    def _clocks(self, cells: dict[int, Any]) -> tuple[Clock | None, dict[int, Clock]]:
        """The date column's days, and the columns whose time changes within a day."""
        dates, clocks, faults = None, {}, []
        for k, stated in (self._dates | self._times).items():
            try:
                clock = clock_of(*without_units(cells[k], stated, "time"), dates)
            except InputError as fault:
                if k in self._times:
                    faults.append(fault)
                continue
            is_date = k not in self._times
            if is_date and clock.origin is None and not clock.unit.startswith(DATES):
                continue  # A column called day may count anything.
            dates = dates or (clock if is_date else None)
            if 0 < _pace(clock.seconds) < 86400 and not (is_date and self._is_named):
                clocks[k] = clock
        if faults and not clocks:
            raise faults[0]
        return dates, clocks

    def _best(self, clocks: dict[int, Clock]) -> int:
        """The finest of the clocks. Full dates overrule a column that does not keep their time."""
        steps = {k: _steps(clock.seconds) for k, clock in clocks.items()}
        dated = [k for k, c in clocks.items() if c.unit.startswith(DATES) or c.origin]
        dated = [k for k in dated if _pace(clocks[k].seconds) <= LONGEST_STEP]
        good = list(clocks)
        if dated:
            span = steps[dated[0]].sum()
            good = [k for k in good if k in dated or abs(steps[k].sum() - span) <= LONGEST_STEP]
        good = [k for k in good if steps[k].size > NEARLY_ALL * max(steps[n].size for n in good)]
        if _disagree([clocks[k] for k in good]):
            good = [k for k in good if clocks[k].unit != ASSUMED] or good
        if _disagree([clocks[k] for k in good]):
            raise ChoiceError(
                f"its time columns disagree; name one of {self._table.listed(good)} with time",
                "time",
                tuple(self._table.headers[k] for k in good),
            )
        # A lap's time starts again, and a countdown runs backwards.
        return min(good, key=lambda k: (k not in dated, np.count_nonzero(steps[k] < 0)))

    def _evenly_spaced(self, rows: int) -> Clock:
        if (ts := self._table.ts or self._stated.spacing) is None:
            named = list(self._times)
            lack = f"no times in {self._table.listed(named)}" if named else "no time column"
            raise ChoiceError(
                f"it has {lack}; name one with time, or give the rows' spacing in seconds with ts",
                "ts",
            )
        if self._table.ts is None:
            self._account.used.add("needed ts")
        self._account.mapping["time"] = Column("", "s", ts, f"rows {ts:g} s apart")
        return Clock(np.arange(rows) * checked_ts(ts), _SPACING, ts)


def is_spaced(clock: Clock) -> bool:
    """Whether the times only count the rows."""
    return clock.unit == _SPACING


def _day_in(name: str) -> datetime | None:
    """The date in a file's name, as in `2017-07-05_Stau.csv`."""
    days = set(re.findall(r"(?<!\d)(?:19|20)\d\d-\d\d-\d\d(?!\d)", name))
    with suppress(ValueError):
        return datetime.fromisoformat(days.pop()) if len(days) == 1 else None
    return None


def _steps(seconds: Floats) -> Floats:
    """The changes from one known time to the next."""
    steps = np.diff(seconds[~np.isnan(seconds)])
    return steps.compress(steps != 0)


def _pace(seconds: Floats) -> float:
    steps = np.abs(_steps(seconds))
    return typical(steps) if steps.size else 0.0


def _disagree(clocks: list[Clock]) -> bool:
    paces = [_pace(clock.seconds) for clock in clocks]
    return not agree(max(paces) / min(paces))
