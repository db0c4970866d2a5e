"""Named columns of a log, evenly sampled, for the methods that read more than speed."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pydcg._core.arrays import Floats, typical
from pydcg._core.errors import InputError
from pydcg.cleaning.account import Account
from pydcg.cleaning.log import MAX_SAMPLES, Log, in_time_order
from pydcg.io import mat
from pydcg.io.logs.options import ReadingOptions
from pydcg.trips.resampling import onto_grid


def read_signals(
    path: Path, names: Sequence[str], options: ReadingOptions, ts: float | None = None
) -> tuple[Floats, Floats]:
    """The time [s], and samples × names in the file's units, every `ts` or at its own rate."""
    from pydcg.io.logs import extraction
    from pydcg.io.logs.readers import mat_tables
    from pydcg.io.logs.table import numbers
    from pydcg.io.logs.timing import Timing

    account = Account(path.name)
    try:
        is_mat = path.suffix.lower() == ".mat"
        found = (
            mat_tables.mat_tables(mat.read_mat(path), None)
            if is_mat
            else extraction.tables_in(path)
        )
        found = extraction.with_speed(found, ReadingOptions(names[0])) or found
        if not found:
            raise InputError("it holds no rows of numbers; give a log with a time column")
        table = found[0]
        wanted = [table.named(name)[0] for name in names]
        timing = Timing(table, options)
        cells = table.load(sorted({*wanted, *timing.columns}))
        time = timing.read(cells, account)
        signals = {str(n): numbers(cells[k], table.headers[k]) for n, k in enumerate(wanted)}
        log = in_time_order(Log(time, signals["0"], signals), account)
        log = log.rows(np.diff(log.time, prepend=-np.inf) > 0)
        if log.time.size < 2 or any(np.isnan(values).all() for values in log.signals.values()):
            raise InputError(f"one of {table.listed(wanted)} is empty; check the logger")
        step = ts or float(f"{typical(np.diff(log.time)):.6g}")
        count = int((log.time[-1] - log.time[0]) / step + 1e-6) + 1
        if not 2 <= count <= MAX_SAMPLES:
            raise InputError(f"it spans {count:,} samples; give from 2 to {MAX_SAMPLES:,}")
    except InputError as error:
        raise InputError(f"Cannot read {path.name}: {str(error).rstrip('.')}.") from error
    grid = log.time[0] + np.arange(count) * step
    even = [onto_grid("", log.time, values, grid) for values in log.signals.values()]
    return np.arange(count) * step, np.column_stack(even)
