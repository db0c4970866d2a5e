"""When each row of a table was logged, and by which vehicle. Every use of a log starts here."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg.cleaning.account import Account, Column
from pydcg.io.logs.corrections import Stated
from pydcg.io.logs.mapping import groups
from pydcg.io.logs.mapping.timing import Timing, is_spaced
from pydcg.io.logs.table import Table


class Rows:
    """The `cells` of the wanted columns, and the `clock` with each row's time."""

    def __init__(self, table: Table, stated: Stated, wanted: Iterable[int], account: Account):
        self._table, self._account = table, account
        account.layout = tuple(table.headers)
        timing = Timing(table, stated, account)
        names = groups.names_in(stated.group, table.headers)
        self._named = list(stated.named(table, "group", names, account)) if names else []
        self._labels = sorted({*table.holding("vehicle"), *table.holding("label")})
        self.cells = table.load(sorted({*wanted, *timing.columns, *self._named, *self._labels}))
        self.clock = timing.read(self.cells)
        self._check_repeated_headers()

    def _check_repeated_headers(self) -> None:
        """A logger that starts again may write other columns into the same file."""
        untimed = np.flatnonzero(np.isnan(self.clock.seconds))
        if untimed.size == 0:
            return
        names = [self._table.headers[k] for k in self.cells]
        rows = pd.DataFrame({k: np.asarray(x)[untimed] for k, x in self.cells.items()}, untimed)
        rows = rows.astype("string").fillna("").apply(lambda cells: cells.str.strip("#% "))
        for number, *cells in rows[(rows == names).any(axis=1)].drop_duplicates().itertuples():
            if not all(name.startswith(cell) for name, cell in zip(names, cells, strict=True)):
                raise InputError(
                    f"its row {number + 1:,} is a header with other columns; split the file there"
                )

    def groups(self, motion: Floats) -> list[groups.Group]:
        """The rows of each vehicle or trip. `motion` is any signal that runs smoothly in each."""
        apart = self._named or self._needed_labels(motion)
        constant = [
            k
            for k in self._table.holding("vehicle")
            if k not in apart and groups.distinct_labels(self.cells[k]) == 1
        ]
        found = groups.grouped(self._columns(apart), self._columns(constant))
        if apart:
            remark = f"{len(found):,} by {self._table.listed(apart)}"
            self._account.mapping["group"] = Column("", "", 1.0, remark)
        if is_spaced(self.clock):
            time = self.clock.seconds
            for group in found:
                time[group.rows] = np.arange(time[group.rows].size) * self.clock.factor
        return found

    def _needed_labels(self, motion: Floats) -> list[int]:
        """A header such as `id` may mean anything, so the rows must show that it is needed."""
        cells, time = self.cells, self.clock.seconds
        possible = [k for k in self._labels if groups.holds_labels(cells[k])]
        named = (k for k in possible if k in self._table.holding("vehicle"))
        needed = [k for k in named if not groups.changes_while_driving(cells[k], time, motion)]
        for k in (k for k in possible if k not in needed):
            known, finer = (groups.grouped(self._columns(ks)) for ks in (needed, [*needed, k]))
            if groups.are_simultaneous(known, finer, time, motion):
                needed.append(k)
        return needed

    def _columns(self, chosen: Sequence[int]) -> dict[str, object]:
        return {self._table.headers[k]: self.cells[k] for k in chosen}
