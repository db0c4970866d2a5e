"""Training an Elman network: truncated backpropagation through time, with Adam."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg.estimation.elman import MAX_GAIN, Weights, add_gradients

_FIRST_RATE = 0.005  # The learning rate falls from this to zero, along a cosine.
_WEIGHT_DECAY = 0.05  # Each update shrinks the weights by this share, times the learning rate.
_SPANS_IN_A_BATCH = 8
# A span is a piece of a run. Its first samples only fill the context, and the errors of the others
# are learnt from [samples]. Longer spans teach a longer memory, and take longer.
_WARM_UP, _SPAN = 80, 80
# From a span's middle to its start, to the end of its warm-up, and to its end.
_SPAN_OFFSETS = np.array([-_SPAN // 2 - _WARM_UP, -_SPAN // 2, _SPAN // 2])
_UPDATES_AT_ONCE = 500  # Ctrl-C can stop the threads after each so many updates.


class Learner:
    """Holds weights, and moves them against the gradient of the error.

    With `adapt_gain` the error moves each context unit's gain too, within 0 and `MAX_GAIN`.
    """

    def __init__(self, weights: Weights, adapt_gain: bool) -> None:
        self._flat, self._gradient = weights.flat(), np.zeros(weights.flat().size)
        self.weights, self._gradients = weights.viewing(self._flat), weights.viewing(self._gradient)
        self._adapt_gain = adapt_gain
        # Adam's running means of the gradient and of its square.
        self._mean, self._square = np.zeros_like(self._flat), np.zeros_like(self._flat)
        self._steps = 0

    def step(
        self, data: tuple[Floats, Floats, Floats], spans: Ints, context: Floats, rate: float
    ) -> None:
        """Learn from spans of (inputs, targets, emphasis)."""
        self._gradient[:] = 0
        add_gradients(self.weights, self._gradients, *data, spans, context)
        self._gradients.gain[:] *= self._adapt_gain
        self._steps += 1
        self._mean += (self._gradient - self._mean) * max(0.1, 1 / self._steps)
        self._square += (self._gradient**2 - self._square) * max(0.002, 1 / self._steps)
        self.weights.into_hidden[:-1] *= 1 - rate * _WEIGHT_DECAY
        self._flat -= rate * self._mean / (np.sqrt(self._square) + 1e-8)
        np.clip(self.weights.gain, 0, MAX_GAIN, out=self.weights.gain)


def trained(
    data: tuple[Floats, Floats, Floats],
    first_rows: Ints,
    networks: int,
    hidden: int,
    adapt_gain: bool,
    updates: int,
    rng: np.random.Generator,
) -> list[Weights]:
    """Networks for (inputs, targets, emphasis), whose runs begin at `first_rows`.

    Each learns on a thread of its own. All random numbers are drawn beforehand, so the result
    does not depend on the threads' pace.
    """
    (count, width), outputs = data[0].shape, data[1].shape[1]
    learners, middles = [], []
    for _ in range(networks):
        into_hidden = rng.normal(0, 0.5 / np.sqrt(width + hidden), (width + hidden + 1, hidden))
        gain = rng.uniform(0, 0.95, hidden) * adapt_gain
        weights = Weights(into_hidden, rng.normal(0, 0.1, (hidden + 1, outputs)), gain)
        learners.append(Learner(weights, adapt_gain))
        middles.append(rng.integers(count, size=(updates, _SPANS_IN_A_BATCH), dtype=np.int32))
    bounds, context = np.append(first_rows, count), np.zeros(hidden)
    rates = _FIRST_RATE * (1 + np.cos(np.linspace(0, np.pi, updates))) / 2

    def learn(part: slice, learner: Learner, rows: Ints) -> None:
        run = np.searchsorted(bounds, rows[part, :, None], side="right")
        spans = (rows[part, :, None] + _SPAN_OFFSETS).clip(bounds[run - 1], bounds[run])
        for batch, rate in zip(spans, rates[part], strict=True):
            learner.step(data, batch, context, rate)

    with ThreadPoolExecutor(networks) as threads:
        for first in range(0, updates, _UPDATES_AT_ONCE):
            part = slice(first, first + _UPDATES_AT_ONCE)
            list(threads.map(partial(learn, part), learners, middles))
    return [learner.weights for learner in learners]
