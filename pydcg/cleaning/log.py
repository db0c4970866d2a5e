"""Rows as a logger wrote them, and their order in time."""

from dataclasses import dataclass, field

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints
from pydcg._core.errors import InputError
from pydcg.cleaning.account import Account

MAX_SAMPLES = 5_000_000  # of one file, as rows and after resampling
_RESTART = 30.0  # a clock that goes back further may have been reset [s]


@dataclass(frozen=True, eq=False)
class Log:
    """Rows of time [s], speed [km/h] and other signals. Any value may be NaN.

    In a log of `corners`, the speed runs straight from each row to the next, however far that is.
    """

    time: Floats
    speed: Floats
    signals: dict[str, Floats] = field(default_factory=dict)
    corners: bool = False

    def rows(self, chosen: Ints | Flags) -> "Log":
        """These rows only."""
        signals = {name: values[chosen] for name, values in self.signals.items()}
        return Log(self.time[chosen], self.speed[chosen], signals, self.corners)


def in_time_order(log: Log, account: Account) -> Log:
    """The rows that have a time, oldest first. Where the clock was reset, a long gap is put."""
    if not (timed := np.isfinite(log.time)).all():
        account.mend("without a time", np.count_nonzero(~timed & ~np.isnan(log.speed)))
        log = log.rows(timed)
    if (log.time[1:] >= log.time[:-1]).all():
        return log
    steps = np.diff(log.time)
    if np.count_nonzero(steps < 0) > np.count_nonzero(steps > 0):
        account.mend("newest first", log.time.size)
        log, steps = log.rows(np.arange(log.time.size)[::-1]), -steps[::-1]
        if not (steps < 0).any():
            return log
    ordered = log.rows(np.argsort(log.time, kind="stable"))
    # Sorting two runs of one clock into each other would make the speed leap to and fro.
    if roughness(ordered.speed) > 1.5 * roughness(log.speed):
        if np.mean(steps < 0) > 0.2:
            raise InputError("its time column does not advance; name the right one with time")
        resets = steps < -_RESTART
        account.mend("clock reset", np.count_nonzero(resets))
        time = log.time + np.append(0, np.cumsum(np.where(resets, 86400 - steps, 0)))
        steps = np.diff(time)
        ordered = Log(time, log.speed, log.signals).rows(np.argsort(time, kind="stable"))
    account.mend("out of order", np.count_nonzero(steps < 0))
    return ordered


def roughness(speed: Floats) -> float:
    """The summed change from one speed to the next."""
    return float(np.abs(np.diff(speed[np.isfinite(speed)])).sum())
