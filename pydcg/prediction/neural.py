"""The two predictors that are networks. They need no scikit-learn."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg._core.ranges import Ranges
from pydcg.prediction.perceptron import Network, forward
from pydcg.prediction.predictor import HUGE, MAX_HORIZON, Predictor, recent

_DOUBLE = np.dtype(np.float64)
LEAST_SPREAD = 0.1  # The least output of the spread network [√(km/h)].


class BestPredictor(Predictor):
    """One network for the speed, one for the size of its error, and one for the grade.

    `quantiles` holds, for each step, the error's 5th and 95th percentile over its predicted size.
    """

    def __init__(
        self,
        speed: Network,
        spread: Network,
        quantiles: Floats,
        grade: Network | None,
        ranges: Ranges | None,
    ) -> None:
        self.speed, self.spread, self.quantiles, self.grade = speed, spread, quantiles, grade
        self.horizon, self.past, self.has_slope = speed.outputs, speed.inputs, grade is not None
        self.ranges = ranges
        limits = (-HUGE, HUGE, np.inf) if ranges is None else [row[0] for row in ranges]
        self._low, self._high, self._step = map(float, limits)

    def predict(self, history: ArrayLike, grade: ArrayLike | None = None) -> Floats:
        # A control loop's array goes straight to the kernel, which checks its values.
        is_array = type(history) is np.ndarray and history.dtype is _DOUBLE and history.ndim == 2
        if is_array and (grade is None or not self.has_slope):
            rows: Any = history
            count, width = rows.shape
            speeds = np.empty((count, self.horizon))
            if width >= self.past and forward(
                self.speed.packed, rows, speeds, 0.0, self._low, self._high, self._step
            ):
                return speeds
        return super().predict(history, grade)

    def _speeds(self, history: ArrayLike, grade: ArrayLike | None) -> Floats:
        return self.speed(recent(history, self.past, "history"), 0.0)

    def _interval(self, history: ArrayLike) -> tuple[Floats, Floats]:
        rows = recent(history, self.past, "history")
        low, high = self.speed(rows, 0.0) + self.quantiles[:, None] * error_size(self.spread, rows)
        return np.maximum(low, 0), high

    def _grades(self, history: ArrayLike, grade: ArrayLike) -> Floats:
        inputs = np.hstack(self._with_grades(history, grade))
        assert self.grade is not None
        return self.grade(inputs)

    def arrays(self) -> dict[str, Any]:
        return {
            "kind": "best predictor",
            "horizon": self.horizon,
            "past": self.past,
            "network": self.speed.arrays(),
            "spread": self.spread.arrays(),
            "quantiles": self.quantiles,
            "gradeNetwork": None if self.grade is None else self.grade.arrays(),
            "ranges": self.ranges and np.array(self.ranges),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "BestPredictor":
        """The inverse of `arrays`."""
        horizon, past = (arguments.whole(arrays[k], k, 1, MAX_HORIZON) for k in ("horizon", "past"))
        grade = arrays["gradeNetwork"]
        return cls(
            Network.from_arrays(arrays["network"], past, horizon),
            Network.from_arrays(arrays["spread"], past, horizon),
            arguments.shaped(arrays["quantiles"], "quantiles", 2, horizon),
            None if grade is None else Network.from_arrays(grade, 2 * past, horizon),
            _saved_ranges(arrays, grade is not None),
        )


def error_size(spread: Network, rows: Floats) -> Floats:
    """The size of the speed's error to expect [km/h]; the network gives its square root."""
    return np.square(spread(rows, LEAST_SPREAD))


def _saved_ranges(arrays: Mapping[str, Any], has_slope: bool) -> Ranges | None:
    saved = arrays["ranges"]
    return None if saved is None else Ranges.from_array(saved, 1 + has_slope)


class PaperPredictor(Predictor):
    """The paper's network: as many past as future samples, of speed and optionally grade."""

    def __init__(self, network: Network, has_slope: bool, ranges: Ranges | None) -> None:
        self.network, self.has_slope, self.ranges = network, has_slope, ranges
        self.horizon = self.past = network.inputs // (1 + has_slope)

    def _speeds(self, history: ArrayLike, grade: ArrayLike | None) -> Floats:
        if self.has_slope:
            speeds_and_grades = self.network(np.hstack(self._with_grades(history, grade)), 0.0)
            return speeds_and_grades[:, : self.horizon]
        return self.network(recent(history, self.past, "history"), 0.0)

    def _grades(self, history: ArrayLike, grade: ArrayLike) -> Floats:
        return self.network(np.hstack(self._with_grades(history, grade)))[:, self.horizon :]

    def arrays(self) -> dict[str, Any]:
        sizes = {"horizon": self.horizon, "past": self.past, "slope": self.has_slope}
        return {
            "kind": "fnn predictor",
            **sizes,
            "network": self.network.arrays(),
            "ranges": self.ranges and np.array(self.ranges),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "PaperPredictor":
        """The inverse of `arrays`."""
        has_slope = bool(arguments.whole(arrays["slope"], "slope", 0, 1))
        width = arguments.whole(arrays["horizon"], "horizon", 1, MAX_HORIZON) * (1 + has_slope)
        network = Network.from_arrays(arrays["network"], width, width)
        return cls(network, has_slope, _saved_ranges(arrays, has_slope))
