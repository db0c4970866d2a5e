"""Named columns of a log, evenly sampled, for the methods that read more than speed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, typical
from pydcg._core.errors import InputError
from pydcg.cleaning.account import Account
from pydcg.cleaning.log import Log, check_size, in_time_order
from pydcg.cleaning.samples import Samples, one_for_each_time
from pydcg.cleaning.splitting import runs_of
from pydcg.io import mat
from pydcg.io.logs.corrections import Stated
from pydcg.io.logs.options import ReadingOptions
from pydcg.trips.resampling import onto_grid

# These methods learn from each sample, so a gap is not filled but ends a run.
_GAP_STEPS = 5  # A gap is longer than this many of a signal's usual steps.
_SHORTEST_GAP = 0.5  # It is also longer than this, as fast loggers often miss a few rows [s].


class Run(NamedTuple):
    """A stretch of one vehicle's log without a gap.

    Attributes:
        vehicle: Its labels in the log; empty where the log has one vehicle.
        start: The time since the log's first row [s].
        rows: Samples × names, in the file's units.
    """

    vehicle: str
    start: float
    rows: Floats


def read_signals(
    path: Path, names: Sequence[str], options: ReadingOptions, ts: float | None = None
) -> tuple[float, list[Run]]:
    """The sample time, which is `ts` [s] or the log's own, and the runs at that rate."""
    try:
        vehicles = list(_vehicles(path, names, options))
        if not vehicles:
            raise InputError(f"one of {', '.join(map(repr, names))} is empty; check the logger")
        ts = ts or float(f"{min(typical(np.diff(x.time)) for x in vehicles[0][1]):.6g}")
        runs = [run for name, signals in vehicles for run in _runs(name, signals, ts)]
        if not runs:
            raise InputError(f"it has no two samples {ts:g} s apart without a gap; log for longer")
    except InputError as error:
        raise InputError(f"Cannot read {path.name}: {str(error).rstrip('.')}.") from error
    first = min(run.start for run in runs)
    return ts, [run._replace(start=run.start - first) for run in runs]


def _vehicles(
    path: Path, names: Sequence[str], options: ReadingOptions
) -> Iterator[tuple[str, list[Samples]]]:
    """Each vehicle's name, and the samples of each signal if it has them all."""
    from pydcg.io.logs import extraction
    from pydcg.io.logs.mapping.rows import Rows
    from pydcg.io.logs.readers import long_tables, mat_tables
    from pydcg.io.logs.table import numbers

    account = Account(path.name)
    stated = replace(Stated.of(options, path, account), optional=frozenset())
    if path.suffix.lower() == ".mat":
        tables = mat_tables.mat_tables(mat.read_mat(path), None)
    else:
        tables = extraction.tables_in(path, stated)
    if not tables:
        raise InputError("it holds no rows of numbers; give a log with a time column")
    tables = list(map(long_tables.one_column_per_signal, tables))
    table = (extraction.with_speed(tables, names[0]) or tables)[0]
    wanted = [table.named(name)[0] for name in names]
    rows = Rows(table, stated, wanted, account)
    columns = [numbers(rows.cells[k], table.headers[k]) for k in wanted]
    for group in rows.groups(columns[0]):
        signals = {str(n): values[group.rows] for n, values in enumerate(columns)}
        log = in_time_order(Log(rows.clock.seconds[group.rows], signals["0"], signals), account)
        known = [(log.time[~np.isnan(x)], x[~np.isnan(x)]) for x in log.signals.values()]
        try:
            samples = [one_for_each_time(Samples(*pair), account) for pair in known]
        except InputError as error:
            raise extraction.with_advice(error, table, account) from None
        if all(one.time.size > 1 for one in samples):
            yield group.name, samples


def _runs(vehicle: str, signals: list[Samples], ts: float) -> Iterator[Run]:
    """The stretches in which no signal has a gap."""
    time = np.unique(np.concatenate([signal.time for signal in signals]))
    is_logged = np.ones(time.size - 1, bool)
    for own, _ in signals:
        steps = np.diff(own)
        longest = max(_GAP_STEPS * typical(steps), _SHORTEST_GAP) + 1e-6
        # A signal may begin or end a little after the others.
        steps = np.concatenate([[own[0] - time[0]], steps, [time[-1] - own[-1]]])
        is_logged &= steps[np.searchsorted(own, time[:-1], side="right")] <= longest
    spans = time[runs_of(is_logged)]
    check_size(np.diff(spans).sum() / ts)
    for start, end in spans.tolist():
        grid = start + ts * np.arange(int((end - start) / ts + 1e-6) + 1)
        if grid.size > 1:
            columns = [_on_grid(signal, start, end, grid) for signal in signals]
            if not np.isnan(rows := np.column_stack(columns)).any():
                yield Run(vehicle, start, rows)


def _on_grid(signal: Samples, start: float, end: float, grid: Floats) -> Floats:
    time, values = signal
    part = slice(np.searchsorted(time, start), np.searchsorted(time, end, side="right"))
    return onto_grid("", time[part], values[part], grid)
