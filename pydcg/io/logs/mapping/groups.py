"""The vehicles or trips in one table, and their labels."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pydcg._core.arrays import Floats, Ints
from pydcg.cleaning.limits import FEW, LONGEST_STEP, ROUGHER, SCATTER
from pydcg.cleaning.log import roughness
from pydcg.io.logs.headers import header


class Group(NamedTuple):
    """The rows of one vehicle or trip. Its `name` joins the labels that tell it from the others."""

    name: str
    labels: dict[str, str]
    rows: Ints | slice


def names_in(group: Sequence[str], headers: Sequence[str]) -> list[str]:
    """The columns that the caller names. Text may list several, with commas between them."""
    return [
        part.strip() for name in group for part in ([name] if name in headers else name.split(","))
    ]


def grouped(apart: Mapping[str, Any], constant: Mapping[str, Any] | None = None) -> list[Group]:
    """The rows of each combination of values in the columns `apart`, as they first appear.

    Both kinds of column, under their headers, give labels.
    """
    columns = {name: _filled(column) for name, column in {**apart, **(constant or {})}.items()}
    parts: Sequence[Any] = [slice(None)]
    firsts = [0]
    if apart:
        codes: Any = 0
        for name in apart:
            own, distinct = pd.factorize(columns[name], use_na_sentinel=False)
            codes = pd.factorize(codes * len(distinct) + own)[0]
        parts = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        firsts = [rows[0] for rows in parts if rows.size]
    values = {name: list(map(_spelled, column.iloc[firsts])) for name, column in columns.items()}
    if (vehicle := _vehicle_column(list(columns))) is not None:
        values.setdefault("vehicle", values[vehicle])
    return [
        Group(
            ", ".join(values[name][k] for name in apart),
            {name: own[k] for name, own in values.items()},
            rows,
        )
        for k, rows in enumerate(parts)
    ]


def _filled(column: Any) -> Any:
    labels = pd.Series(column).ffill().bfill()  # A name may stand only in its first row.
    return labels.astype(str) if labels.dtype == object else labels


def _spelled(label: Any) -> str:
    return str(int(label) if isinstance(label, float) and label.is_integer() else label).strip()


def _vehicle_column(names: Sequence[str]) -> str | None:
    """The column that names vehicles, or else the first that names no trip or day."""
    possible = [name for name in names if not header(name).quantities & {"trip", "date"}]
    possible.sort(
        key=lambda name: (
            re.search("driver|fahrer", header(name).words) is not None,
            "vehicle" not in header(name).quantities,
        )
    )
    return possible[0] if possible else None


def distinct_labels(column: Any) -> int:
    """How many different labels a column holds."""
    return int(pd.Series(column).nunique())


def holds_labels(column: Any) -> bool:
    """Whether a column holds several labels, and many rows for each, as a counter does not."""
    is_measured = column.dtype.kind == "f" and (column % 1 > 0).any()
    return not is_measured and 1 < distinct_labels(column) <= len(column) / FEW


def changes_while_driving(column: Any, time: Floats, values: Floats) -> bool:
    """Whether the drive mostly goes on where the column changes, as under a trip meter."""
    known = np.flatnonzero(np.isfinite(time + values))
    changes = np.flatnonzero(np.diff(pd.factorize(pd.Series(column).ffill())[0][known]))
    before, after = known[changes], known[changes + 1]
    is_next = (time[after] > time[before]) & (time[after] <= time[before] + LONGEST_STEP)
    is_alike = np.abs(values[after] - values[before]) < SCATTER * values[before]
    return bool(changes.size > 1 and np.mean(is_next & is_alike) > 0.5)


def are_simultaneous(known: list[Group], finer: list[Group], time: Floats, values: Floats) -> bool:
    """Whether the finer groups are driven at the same times: apart, they are much smoother."""

    def in_order(groups: list[Group]) -> float:
        return sum(roughness(values[r][np.argsort(time[r], kind="stable")]) for *_, r in groups)

    return ROUGHER * in_order(finer) < in_order(known)
