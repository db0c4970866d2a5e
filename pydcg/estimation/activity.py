"""How much a sensor's inputs moved in training, which shows when the instruments have changed.

Rounding, noise, a filter or another sample rate leave each sample in its range, and still spoil
the estimates. Two kinds of running means, over the last seconds, show them:

- The size of each input's second difference. Noise raises it, and a filter lowers it.
- The size of each principal component of the inputs and their low-passed copies. The small
  components are relations that always held, as between an acceleration and the change of speed.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Flags, Floats
from pydcg._core.ranges import MARGIN_FACTOR
from pydcg.estimation.signals import with_low_passes

# How far the running means look back [s], and the fewest samples that this may be. A longer
# memory shows smaller changes, and shows them later.
_MEMORY = 2.0
_FEWEST_SAMPLES = 50
# One sample counts for at most this multiple of the upper limit, so that a single spike does not
# flag the seconds after it. A lower cap shows a lasting change later.
SIZE_CAP = 10.0
_ROUNDING = 1e-6  # A running mean below this counts as zero [standard deviations].


class Activity(NamedTuple):
    """The running means of the training: first those of the inputs, then of the components.

    Attributes:
        axes: Signals × components.
        share: How far a running mean moves towards each new value.
        usual: The values at which the running means start.
        low, high: The values between which they are inside.
    """

    axes: Floats
    share: float
    usual: Floats
    low: Floats
    high: Floats

    @classmethod
    def fitted(cls, runs: Sequence[Floats], inputs: int, ts: float) -> "Activity":
        """From runs of samples × signals, whose first columns are the standardised inputs."""
        axes = np.linalg.eigh(np.atleast_2d(np.cov(np.vstack(runs).T)))[1]
        share = 1 / max(_MEMORY / ts, _FEWEST_SAMPLES)
        sizes = [_sizes(run, run[[0, 0], :inputs], axes) for run in runs]
        usual = np.vstack(sizes).mean(axis=0)
        means = np.vstack([_running_means(part, share, usual.copy()) for part in sizes])
        low = means.min(axis=0) / MARGIN_FACTOR - _ROUNDING
        low[inputs:] = 0  # Calm driving makes the components small, and does no harm.
        return cls(axes, share, usual, low, means.max(axis=0) * MARGIN_FACTOR + _ROUNDING)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], inputs: int, signals: int) -> "Activity":
        """The inverse of `_asdict`, for a model's file."""
        return cls(
            arguments.shaped(arrays["axes"], "axes", signals, signals),
            arguments.number(arrays["share"], "share", 0, 1),
            *(arguments.shaped(arrays[k], k, inputs + signals) for k in ("usual", "low", "high")),
        )


class ActivityWatch:
    """Follows the running means along one run."""

    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._inputs = activity.usual.size - len(activity.axes)
        self._means = activity.usual.copy()
        self._last_two: Floats | None = None

    def outside(self, signals: Floats) -> Flags:
        """Take the next samples × signals, and tell at which a running mean is outside."""
        activity, inputs = self._activity, signals[:, : self._inputs]
        before = inputs[[0, 0]] if self._last_two is None else self._last_two
        self._last_two = np.concatenate([before, inputs[-2:]])[-2:]
        sizes = np.minimum(_sizes(signals, before, activity.axes), SIZE_CAP * activity.high)
        means = _running_means(sizes, activity.share, self._means)
        return np.asarray(((means < activity.low) | (means > activity.high)).any(axis=1))


def _sizes(signals: Floats, before: Floats, axes: Floats) -> Floats:
    """What the running means average. `before` holds the two samples of the inputs before."""
    inputs = np.concatenate([before, signals[:, : before.shape[1]]])
    second_differences = inputs[2:] - 2 * inputs[1:-1] + inputs[:-2]
    sizes: Floats = np.abs(np.concatenate([second_differences, signals @ axes], axis=1))
    return sizes


def _running_means(sizes: Floats, share: float, latest: Floats) -> Floats:
    """The means after each row. They go on from `latest`, which is updated."""
    return with_low_passes(sizes, np.array([share]), latest[None])[:, latest.size :]
