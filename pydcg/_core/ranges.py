"""The ranges that a model's inputs kept to in training, and the warning when they leave them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Flags, Floats
from pydcg._core.errors import warn

# New data of the same kind passes the training's extremes a little. Wider margins give fewer false
# alarms, and miss more. A range grows by a share of its width, and a size, such as a radius, by a
# factor.
_MARGIN_SHARE = 0.1
MARGIN_FACTOR = 1.5
NO_LIMIT = 1e300  # It stands for infinity, as a model's file holds finite numbers only.


class Ranges(NamedTuple):
    """For each signal: its lowest and highest value, and its largest step between two samples."""

    low: Floats
    high: Floats
    step: Floats

    @classmethod
    def of(cls, runs: Iterable[Floats]) -> "Ranges":
        """Those of several runs of samples × signals, with a margin."""
        extremes = np.array(
            [
                [run.min(axis=0), run.max(axis=0), np.abs(_steps(run, run[0])).max(axis=0)]
                for run in runs
            ]
        )
        low, (high, step) = extremes[:, 0].min(axis=0), extremes[:, 1:].max(axis=0)
        return cls.around(low, high, step)

    @classmethod
    def around(cls, low: Floats, high: Floats, step: Floats | None = None) -> "Ranges":
        """These extremes with a margin. Without `step`, any step is inside."""
        margin = _MARGIN_SHARE * (high - low)
        steps = np.full(low.size, NO_LIMIT) if step is None else (1 + 2 * _MARGIN_SHARE) * step
        return cls(low - margin, high + margin, steps)

    @classmethod
    def from_array(cls, array: Any, signals: int) -> "Ranges":
        """The inverse of `np.array`, for a model's file."""
        return cls(*arguments.shaped(array, "ranges", 3, signals))

    def outside(self, run: Floats, before: Floats) -> Flags:
        """Which samples of [runs ×] samples × signals lie outside. `before` precedes the first."""
        beyond = (run < self.low) | (run > self.high) | (np.abs(_steps(run, before)) > self.step)
        return np.asarray(beyond.any(axis=-1))


def _steps(run: Floats, before: Floats) -> Floats:
    return np.asarray(run - np.concatenate([before[..., None, :], run[..., :-1, :]], axis=-2))


def warn_outside(outside: Flags, what: str, consequence: str) -> None:
    """Warn with the share of flags that are set, if any is. `what` names them, in the plural."""
    if count := np.count_nonzero(outside):
        warn(
            f"{100 * count / outside.size:.3g} % of the {what} ({count:,} of {outside.size:,}) lie "
            f"outside what the model learnt, and {consequence}; train it on such driving too."
        )
