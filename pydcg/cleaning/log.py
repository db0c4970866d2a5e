"""Rows as a logger wrote them, and their order in time."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints
from pydcg._core.errors import InputError
from pydcg.cleaning.account import Account
from pydcg.cleaning.limits import LONGEST_STEP, ROUGHER

MAX_SAMPLES = 5_000_000  # A file may have so many rows, and so many samples after resampling.
LONGEST_PARKING = 86400.0  # A longer one ends a recording, so that a year needs no memory [s].
_RESET_GAP = 2 * LONGEST_PARKING  # This is put where a clock was reset, to end the recording [s].


class NoDrivingError(InputError):
    """A log holds no motion, so nothing is lost without it."""


def check_size(samples: float) -> None:
    """Refuse a file with more samples than fit into memory."""
    if not samples <= MAX_SAMPLES:
        raise InputError(f"it has over {MAX_SAMPLES:,} samples; split it into several files")


@dataclass(frozen=True, eq=False)
class Log:
    """Rows of time [s], speed [km/h] and other signals. Any value may be NaN.

    Attributes:
        corners: Whether the speed runs straight from each row to the next, however far that is.
        position: Each row's latitude and longitude [°], if they agree with the speed.
        local_time: Gives the date and time of a moment on the log's `time`, if that is known.
    """

    time: Floats
    speed: Floats
    signals: dict[str, Floats] = field(default_factory=dict)
    corners: bool = False
    position: Floats | None = None
    local_time: Callable[[float], datetime | None] = lambda _: None

    def rows(self, chosen: Ints | Flags) -> "Log":
        """These rows only."""
        signals = {name: values[chosen] for name, values in self.signals.items()}
        position = None if self.position is None else self.position[chosen]
        time, speed = self.time[chosen], self.speed[chosen]
        return replace(self, time=time, speed=speed, signals=signals, position=position)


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
    if roughness(ordered.speed) > ROUGHER * roughness(log.speed):
        if np.mean(steps < 0) > 0.2:
            raise InputError("its time column does not advance; name the right one with time")
        resets = steps < -LONGEST_STEP
        account.mend("clock reset", np.count_nonzero(resets))
        log = _moved(log, np.append(0, np.cumsum(np.where(resets, _RESET_GAP - steps, 0))))
        steps = np.diff(log.time)
        ordered = log.rows(np.argsort(log.time, kind="stable"))
    account.mend("out of order", np.count_nonzero(steps < 0))
    return ordered


def _moved(log: Log, shifts: Floats) -> Log:
    """The log with each row later by its shift [s]. Its local times stay as they were."""
    time = log.time + shifts
    distinct, firsts = np.unique(shifts, return_index=True)

    def local_time(moment: float) -> datetime | None:
        run = max(int(np.searchsorted(time[firsts], moment + _RESET_GAP / 2)) - 1, 0)
        return log.local_time(moment - distinct[run])

    return replace(log, time=time, local_time=local_time)


def roughness(speed: Floats) -> float:
    """The summed change from one speed to the next."""
    return float(np.abs(np.diff(speed[np.isfinite(speed)])).sum())
