"""A time column, in any spelling, as seconds and as local time."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from pydcg._core.arrays import Floats, typical
from pydcg._core.errors import ChoiceError, InputError
from pydcg.cleaning.limits import BRIEF, FEW
from pydcg.io.files import quietly
from pydcg.io.logs.headers import Header
from pydcg.io.logs.table import LONGEST_CELL, numbers

ASSUMED = "s, as it states no unit"
DATES = "dates"
_DAY = 86400.0
_CLOCK = re.compile(r"\d+:\d\d(:\d\d)?([.,]\d+)?(\s*[ap]\.?m\.?)?", re.IGNORECASE)
# pandas misreads a decimal comma, and gives GMT+1 the opposite sign.
_MISREAD = re.compile(r"(?<=:\d\d),(?=\d)|(?:GMT|UTC)(?=[-+])")
# Counts since 1970 reveal their unit by their size, for any date from 2001 to 2096.
_EPOCHS = {"s": 1.0, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}
_EXCEL_1970, _MATLAB_1970 = 25569, 719529  # These are the date numbers of 1 January 1970.
_ISO = "ISO8601"
_STEPS_SEEN = 10_000  # So many of a count's first steps show what it counts.


class Clock(NamedTuple):
    """A column's times.

    Attributes:
        seconds: Since its first time, with NaN where a cell is no time.
        unit: How the cells were read. `factor` is the seconds in one of a count's units.
        origin: The date and time at zero seconds, if the column shows them. With a `zone`, in UTC.
        of_day: The seconds since midnight at zero seconds, for a clock without a date.
        zone: That of the cells, if they state one.
        offsets: Rows of seconds and the offset from UTC [s] from then on, where that changes.
    """

    seconds: Floats
    unit: str
    factor: float = 1.0
    origin: datetime | None = None
    of_day: float | None = None
    zone: tzinfo | None = None
    offsets: Floats | None = None

    def on(self, day: datetime | None) -> "Clock":
        """A clock without a date, on this day."""
        if day is None or self.of_day is None:
            return self
        midnight = datetime(day.year, day.month, day.day)
        return self._replace(origin=midnight + timedelta(seconds=self.of_day))

    def local_time(self, seconds: float, zone: tzinfo | None = None) -> datetime | None:
        """The date and time of a moment: in this zone if the log states one, else in its own."""
        if self.origin is None:
            return None
        with suppress(OverflowError):
            moment = self.origin + timedelta(seconds=round(seconds, 6))
            if self.offsets is not None and zone is None:
                row = max(int(np.searchsorted(self.offsets[:, 0], seconds, side="right")) - 1, 0)
                return moment + timedelta(seconds=self.offsets.item(row, 1))
            if self.zone is None:
                return moment
            return moment.replace(tzinfo=UTC).astimezone(zone or self.zone).replace(tzinfo=None)
        return None


def clock_of(column: Any, stated: Header, dates: Clock | None = None) -> Clock:
    """A column as times. `dates` are those of another column, for a clock that has none."""
    clock = _read(column, stated)
    if clock.of_day is not None:
        clock = clock._replace(seconds=_unwrapped(clock.seconds, _DAY, dates))
    if clock.zone is None and re.search(r"\b(utc|gmt)", stated.words):
        clock = clock._replace(zone=UTC)
    return clock


def _read(column: Any, stated: Header) -> Clock:
    if column.dtype.kind == "M":
        return _dated(column)
    if column.dtype.kind == "m":
        return Clock(_elapsed(np.asarray(column))[0], "durations")
    sample = "0" if column.dtype.kind in "fiu" else _sample(column)
    if not re.search(r":|\d[-/.]\w+[-/.]\d", sample):
        return _counted(numbers(column, stated.text), stated)
    cells = column.astype(str).str[:LONGEST_CELL]
    if _MISREAD.search(sample):
        cells = cells.str.replace(_MISREAD, lambda found: "." * (found[0] == ","), regex=True)
    if not (clock := _CLOCK.fullmatch(sample)):
        return _stamps(cells, stated)
    has_seconds, has_fraction, has_am_or_pm = clock.groups()
    if has_fraction and not has_seconds:  # Spreadsheets shorten a clock to this.
        seconds, _ = _elapsed(pd.to_timedelta("0:" + cells, errors="coerce").to_numpy())
        return Clock(_unwrapped(seconds, 3600.0, None), "minutes and seconds")
    # pandas reads dates many times as fast as durations.
    moments = _parsed("1970-01-01 " + cells, "mixed" if has_am_or_pm else _ISO).dt.tz_convert(None)
    if not has_am_or_pm and moments.isna().sum() > column.isna().sum():  # Hours go beyond 23.
        moments = pd.to_timedelta(cells if has_seconds else cells + ":00", errors="coerce")
    seconds, first = _elapsed(moments.to_numpy())
    return Clock(seconds, "clock", of_day=first)


def _parsed(cells: Any, format: str, day_first: bool = False) -> Any:
    with quietly():
        return pd.to_datetime(cells, errors="coerce", dayfirst=day_first, utc=True, format=format)


def _sample(column: Any) -> str:
    """A typical cell. Of several it is the longest, as some leave out a fraction that is zero."""
    cells = column.dropna().array
    texts = (str(cell).strip()[:LONGEST_CELL] for cell in cells[len(cells) // 2 :][:FEW])
    return max(texts, key=lambda text: sum(map(str.isdigit, text)), default="0")


def _elapsed(moments: Any) -> tuple[Floats, float]:
    """Dates or durations as seconds since the first, and that one as seconds since 1970."""
    first = moments[np.isnat(moments).argmin()] if moments.size else np.timedelta64("NaT")
    if np.isnat(first):
        raise InputError("its time column holds no times; name the right one with time")
    second = np.timedelta64(1, "s")
    return (moments - first) / second, (first - np.zeros_like(first)) / second


def _since_1970(seconds: float) -> datetime | None:
    with suppress(OverflowError):
        return datetime(1970, 1, 1) + timedelta(seconds=seconds)
    return None


def _dated(moments: Any) -> Clock:
    zone = getattr(moments.dtype, "tz", None)
    seconds, first = _elapsed(np.asarray(moments.dt.tz_convert(None) if zone else moments))
    return Clock(seconds, DATES, origin=_since_1970(first), zone=zone)


def _counted(values: Floats, stated: Header) -> Clock:
    known = values if (finite := np.isfinite(values)).all() else values[finite]
    if known.size < 2:
        return Clock(values, "s")
    size, steps = typical(known), np.abs(np.diff(known[:_STEPS_SEEN]))
    unit = stated.unit("time")
    if unit is None and ("hhmmss" in stated.words or _skips_to_minutes(known, steps)):
        return _without_colons(values, size)
    first, origin, zone = known.item(0), None, None
    for name, factor in _EPOCHS.items():
        if 1e9 <= size * factor < 4e9 and (unit is None or unit[1] == factor):
            unit, origin, zone = (f"{name} since 1970", factor), _since_1970(first * factor), UTC
    if unit is None and 0 < typical(steps) < 1e-4 and (size < 1 or 3e4 < size < 8e5):
        unit = "days", _DAY
        days = first - (_MATLAB_1970 if size > _MATLAB_1970 else _EXCEL_1970)
        origin = _since_1970(round(days * _DAY, 3)) if size >= 1 else None
    if unit is None and stated.has_unknown_unit:
        answers = tuple(f"{stated.text} [{name}]" for name in ("s", "ms", "10 ms", "hhmmss"))
        raise ChoiceError(
            f"the unit of its column {stated.text!r} is not understood; give time as "
            f"{answers[0]!r}, or with another unit such as [ms], [10 ms] or [hhmmss]",
            "time",
            answers,
        )
    name, factor = unit or (ASSUMED, 1.0)
    seconds = ((values - first) * factor).round(3 if factor == _DAY else 9)
    return Clock(seconds, name, factor, origin, zone=zone)


def _skips_to_minutes(values: Floats, steps: Floats) -> bool:
    """Whether a count goes from 59 to 100 again and again, as a clock without colons does."""
    skips = (steps > 40) & (steps <= 40 + BRIEF)
    return bool(np.count_nonzero(skips) > 1 and typical(steps) <= BRIEF and max(values % 100) < 60)


def _without_colons(values: Floats, size: float) -> Clock:
    """Digits as hhmmss, perhaps with yyyymmdd before them."""
    of_day = values % 1e6 // 1e4 * 3600 + values // 100 % 100 * 60 + values % 100
    if size > 1e13:
        digits = pd.Series(values // 1e6).astype("Int64").astype(str)
        days = pd.to_datetime(digits, format="%Y%m%d", errors="coerce")
        return _dated(days + pd.to_timedelta(of_day.round(3), "s"))
    first = of_day[np.isfinite(of_day)].item(0)
    return Clock((of_day - first).round(6), "hhmmss", of_day=first)


def _stamps(cells: Any, stated: Header) -> Clock:
    """Dates. Of day first and month first, the one in which time runs on is right.

    Where both do, the times are known and the day is not, unless the header or the dots tell.
    """
    sample, orders = _sample(cells), [True, False]
    if order := re.search(r"\b(dd.?mm|mm.?dd)", stated.words):
        orders = [order[1].startswith("dd")]
    elif re.match(r"\d{4}|\d\d?\.", sample):
        orders = [not sample[:4].isdigit()]
    readings = [_dated(_in_format_of(sample, cells, day_first)) for day_first in orders]
    faults = [(np.isnan(t).sum(), np.nansum(np.abs(np.diff(t)))) for t, *_ in readings]
    clock = readings[faults.index(min(faults))]
    if faults[0] == faults[-1] and readings[0].origin != readings[-1].origin:
        return Clock(clock.seconds, f"{DATES}, whose order of day and month is open")
    if not re.search(r":\d\d(\.\d+)? ?(Z|UTC|GMT|[-+]\d)", sample):
        return clock._replace(zone=None)
    return clock._replace(offsets=_offsets(clock.seconds, cells))


def _in_format_of(sample: str, cells: Any, day_first: bool) -> Any:
    if pd.notna(_parsed(sample, _ISO)):
        return _parsed(cells, _ISO)
    with quietly():
        format = guess_datetime_format(sample, day_first) or "mixed"
    moments = _parsed(cells, format, day_first)
    return moments.fillna(_parsed(cells[moments.isna()], format.replace(".%f", ""), day_first))


def _offsets(seconds: Floats, cells: Any) -> Floats | None:
    """Rows of a time and the offset from UTC from then on, as daylight saving time changes it."""
    rows = np.argsort(seconds, kind="stable")[: np.count_nonzero(~np.isnan(seconds))]
    changes = rows[
        np.diff(pd.factorize(cells.str.extract(r":[\d.]+ ?([-+][\d:]+)")[0])[0][rows], prepend=-2)
        != 0
    ]
    offsets = [
        (pd.Timestamp(x).utcoffset() or timedelta()).total_seconds() for x in cells.iloc[changes]
    ]
    return np.column_stack([seconds[changes], offsets]) if any(offsets) else None


def _unwrapped(clock: Floats, period: float, dates: Clock | None) -> Floats:
    """Clock times that run on past midnight. Dates count only where the clock jumps too."""
    known = np.flatnonzero(~np.isnan(clock))
    steps = np.diff(clock[known])
    wraps = -period * np.round(steps / period)
    jumps = np.abs(steps + wraps) > BRIEF
    if dates is not None and jumps.any():
        dated = np.diff(pd.Series(dates.seconds[known]).ffill().to_numpy())
        wraps = np.where(jumps & (dated % _DAY == 0), dated, wraps)
    clock[known[1:]] += np.cumsum(wraps)
    return clock
