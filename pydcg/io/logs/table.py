"""Columns under headers, whatever file they come from."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg.io.logs.headers import Header, header
from pydcg.io.logs.options import NoColumnError

_BLANKS = ("", "-", "--", "?", "nan", "na", "n/a", "#n/a", "null", "none", "nat", "<na>")
_WITH_UNIT = r"([-+]?[\d.,]*\d) ?([^\W\d_]{1,10}(?:(?:/|_per_)[a-zA-Z]{1,6})?|[%°])"
LONGEST_CELL = 80  # No number, time or name has more characters, and long text is slow to parse.


@dataclass(frozen=True, eq=False)
class Table:
    """Headers, and a function that reads the columns with the given numbers, from 0.

    A column is a Series, or an array of numbers or of dates.
    `ts` is the rows' spacing [s] where the file states it apart from any column. `name` is that
    of its sheet or variable. Between rows that are `corners`, the speed runs straight. `start`
    is when the recording began, where the file states that apart from its rows.
    """

    headers: list[str]
    load: Callable[[list[int]], dict[int, Any]]
    ts: float | None = None
    name: str = ""
    corners: bool = False
    start: datetime | None = None

    @classmethod
    def of(
        cls, headers: Sequence[Any], columns: Sequence[Any], ts: float | None = None, name: str = ""
    ) -> "Table":
        """A table whose columns are in memory."""
        names = [str(text).strip() for text in headers]
        return cls(names, lambda chosen: {k: pd.Series(columns[k]) for k in chosen}, ts, name)

    @classmethod
    def of_frame(cls, frame: Any, name: str = "") -> "Table":
        """A DataFrame's columns and index, with the units of the MATLAB table that it came from."""
        frame = frame if isinstance(frame, pd.DataFrame) else pd.DataFrame(frame.to_dict())
        names, columns = list(frame.columns), [frame.iloc[:, k] for k in range(frame.shape[1])]
        units = frame.attrs.get("VariableUnits") or frame.attrs.get("varUnits") or []
        if len(units) == len(names):
            names = [f"{n} [{unit}]" if unit else n for n, unit in zip(names, units, strict=True)]
        has_time = any(_names_time(text) for text in names)
        for level in map(frame.index.get_level_values, range(frame.index.nlevels)):
            is_dated = level.dtype.kind in "Mm"
            if is_dated or (level.name is None and not has_time and is_time(level)):
                names.append("time")
            elif level.name is not None:
                names.append(level.name)
            else:
                continue
            columns.append(level.to_series())
        return cls.of(names, [column.reset_index(drop=True) for column in columns], name=name)

    @classmethod
    def of_series(cls, series: Any, unit: str | None) -> "Table":
        """A Series as the speed. As a vector, it is in km/h unless its name or `unit` differs."""
        stated, _ = header(str(series.name)).unit("speed") or (unit or "km/h", 0)
        return cls.of_frame(series.to_frame(f"speed [{stated}]"))

    def holding(self, quantity: str) -> list[int]:
        """The columns whose headers may name the quantity."""
        return list(self._by_quantity.get(quantity, ()))

    @cached_property
    def _by_quantity(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for k, text in enumerate(self.headers):
            for quantity in header(text).quantities:
                found.setdefault(quantity, []).append(k)
        return found

    def candidates(self, quantity: str) -> dict[int, Header]:
        """The same, with what each header says."""
        return {k: header(self.headers[k]) for k in self.holding(quantity)}

    def named(self, wanted: str, option: str = "") -> tuple[int, Header]:
        """The column that an option names or numbers. `name [unit]` also states its unit."""
        bare, _, unit = wanted.strip().rpartition("[")
        for name in (wanted, *([bare.strip()] if bare and unit.endswith("]") else [])):
            words = header(name).words
            exact = [k for k, text in enumerate(self.headers) if header(text).words == words]
            begun = [
                k for k, t in enumerate(self.headers) if header(t).words.startswith(words + " ")
            ]
            same = [k for k in exact if self.headers[k] == name] or exact or begun
            if not same and name.strip().isdecimal() and 0 < float(name) <= len(self.headers):
                same = [int(float(name)) - 1]
            if len(same) == 1:
                stated = header(self.headers[same[0]])
                if name != wanted:
                    said = header("[" + unit)
                    stated = said._replace(text=stated.text, by_caller=True, unit_text=said.text)
                return same[0], stated
        raise NoColumnError(
            f"it has no single column {wanted[:200]!r}; its columns are {self.listed()}",
            option,
            tuple(self.headers),
        )

    def listed(self, columns: Sequence[int] | None = None) -> str:
        """Headers, for a message."""
        names = [self.headers[k] for k in columns] if columns else [h for h in self.headers if h]
        return ", ".join(repr(name[:60]) for name in names[:25]) + ", …" * (len(names) > 25)


def _names_time(name: Any) -> bool:
    return bool(header(str(name)).quantities & {"time", "seconds", "date"})


def is_time(index: Any) -> bool:
    """Whether a pandas index holds times. Whole numbers without such a name count the rows."""
    return bool(index.nlevels > 1 or index.dtype.kind in "Mmf" or _names_time(index.name))


def default_headers(width: int) -> list[str]:
    """Names for columns that have none. One column is a speed, and two are time and speed."""
    return ["time", "speed"][-width:] if width <= 2 else [f"column {k + 1}" for k in range(width)]


def texts(column: Any) -> Any:
    """A column as stripped text, without the cells that stand for nothing."""
    cells = column.dropna().astype(str).str.strip().str[:LONGEST_CELL]
    return cells[~cells.str.lower().isin(_BLANKS)]


def without_units(column: Any, stated: Header, quantity: str) -> tuple[Any, Header]:
    """A column whose cells read `12 km/h`, as bare numbers under a header with that unit."""
    if column.dtype.kind in "fiubMm" or column.empty:
        return column, stated
    samples = (str(cell).strip()[:LONGEST_CELL] for cell in column.array[:: len(column) // 5 + 1])
    if not any(re.fullmatch(_WITH_UNIT, sample) for sample in samples):
        return column, stated
    parts = texts(column).str.extract(f"^{_WITH_UNIT}$").dropna()
    spellings = {header(text).unit(quantity): text for text in parts[1].unique()}
    if None in spellings or not spellings:
        return column, stated
    if len({stated.unit(quantity), *spellings} - {None}) > 1:
        raise InputError(
            f"its column {stated.text!r} holds values in {' and '.join(spellings.values())}; "
            "give its header and all its cells one unit"
        )
    (spelling,) = spellings.values()
    bare = column.astype(object).mask(column.index.isin(parts.index), parts[0])
    return bare, stated._replace(words=header(spelling).words, unit_text=spelling)


def numbers(column: Any, name: str | None = None) -> Floats:
    """A column as numbers, with NaN for other cells. With a `name`, many such are an error."""
    if isinstance(column, np.ndarray):
        return np.asarray(column, float)
    if column.dtype.kind in "fiub":
        return np.asarray(column.array.to_numpy(dtype=float, na_value=np.nan))
    cells = texts(column)
    values = pd.to_numeric(_with_points(cells), errors="coerce")
    if name is not None and values.isna().sum() > 0.05 * len(cells) + 2:
        raise InputError(
            f"its column {name!r} holds text such as {cells[values.isna()].iloc[0][:40]!r}; "
            "leave only numbers in it"
        )
    return np.asarray(values.reindex(column.index).to_numpy(dtype=float, na_value=np.nan))


def _with_points(cells: Any) -> Any:
    """Numbers with a decimal point, and without marks between thousands."""
    cells = cells.str.normalize("NFKC")  # This makes wide digits and odd spaces plain.
    cells = cells.str.replace("[ '’]", "", regex=True).str.replace("−", "-")  # noqa: RUF001
    for mark, point in (",."), (".,"):
        marked = cells.str.contains(mark, regex=False)
        grouped = rf"-?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+(?:\{point}\d+)?"
        # A mark that only ever precedes three digits, and never follows a lone zero, groups.
        if marked.any() and cells[marked].str.fullmatch(grouped).all():
            has_small_whole = cells.str.fullmatch("-?[1-9][0-9]{0,2}").any()
            if has_small_whole or cells.str.contains(rf"\{point}|\{mark}.*\{mark}").any():
                cells = cells.str.replace(mark, "", regex=False)
                break
    return cells.str.replace(",", ".", regex=False)
