"""The vehicles or trips in one table."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pydcg._core.arrays import Floats, Ints
from pydcg.cleaning.gaps import LONGEST_STEP
from pydcg.cleaning.log import roughness
from pydcg.io.logs.table import Table

Groups = list[tuple[str, Ints | slice]]
"""The name and the rows of each."""

ONE_GROUP: Groups = [("", slice(None))]
_FEWEST_ROWS = 10  # for each value of a column, which is otherwise a counter or a measurement


def named_columns(table: Table, group: Sequence[str]) -> list[int]:
    """The columns that the caller names. Text may list several, with commas between them."""
    names = [
        part.strip()
        for name in group
        for part in ([name] if name in table.headers else name.split(","))
    ]
    return [table.named(name, "group")[0] for name in names]


def grouped(columns: Sequence[Any]) -> Groups:
    """The rows of each combination of values, in the order in which they first appear."""
    if not columns:
        return ONE_GROUP
    labels = [pd.Series(column).ffill().bfill() for column in columns]  # a name may stand once
    labels = [column.astype(str) if column.dtype == object else column for column in labels]
    codes = np.zeros(len(labels[0]), np.int64)
    for column in labels:
        own, distinct = pd.factorize(column, use_na_sentinel=False)
        codes = pd.factorize(codes * len(distinct) + own)[0]
    parts = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    firsts = [rows[0] for rows in parts if rows.size]
    names = zip(*(map(_spelled, column.iloc[firsts]) for column in labels), strict=True)
    return [(", ".join(name), rows) for name, rows in zip(names, parts, strict=False)] or ONE_GROUP


def _spelled(label: Any) -> str:
    return str(int(label) if isinstance(label, float) and label.is_integer() else label).strip()


def labelling(columns: Sequence[int], cells: dict[int, Any]) -> list[int]:
    """Those of the columns that hold several labels, and many rows for each."""

    def holds_labels(column: Any) -> bool:
        labels = pd.Series(column).dropna()
        is_measured = labels.dtype.kind == "f" and (labels % 1 != 0).any()
        return not is_measured and 1 < labels.nunique() <= len(column) / _FEWEST_ROWS

    return [k for k in columns if holds_labels(cells[k])]


def drives_through(column: Any, time: Floats, values: Floats) -> bool:
    """Whether the drive mostly goes on where the column changes, as under a trip meter."""
    known = np.flatnonzero(np.isfinite(time + values))
    changes = np.flatnonzero(np.diff(pd.factorize(pd.Series(column).ffill())[0][known]))
    before, after = known[changes], known[changes + 1]
    is_next = (time[after] > time[before]) & (time[after] <= time[before] + LONGEST_STEP)
    is_alike = np.abs(values[after] - values[before]) < 0.3 * values[before]
    return bool(changes.size > 1 and np.mean(is_next & is_alike) > 0.5)


def untangle(known: Groups, finer: Groups, time: Floats, values: Floats) -> bool:
    """Whether the finer groups are driven at the same times: apart, they are much smoother."""

    def in_order(groups: Groups) -> float:
        return sum(roughness(values[r][np.argsort(time[r], kind="stable")]) for _, r in groups)

    return in_order(finer) < 0.5 * in_order(known)
