"""A soft sensor at work on one run: its state, its flags, and what it learns online."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from pydcg._core import arguments
from pydcg._core.arrays import Flags, Floats
from pydcg._core.errors import InputError
from pydcg.estimation import elman
from pydcg.estimation.activity import ActivityWatch
from pydcg.estimation.learning import Learner
from pydcg.estimation.signals import standardised, with_low_passes

if TYPE_CHECKING:
    from pydcg.estimation.sensor import SoftSensor

# The learning rate of `learn`. A higher one follows a change sooner, and makes estimates noisier.
_ONLINE_RATE = 2e-4
_ONLINE_SPAN = 20  # `learn` updates the weights once in so many samples.


class Tracker:
    """Follows one run as its samples come. `SoftSensor.tracker` makes one.

    It never warns: read `outside` after each step. What it learns online stays its own, and
    leaves the sensor as it is.

    Args:
        model: A fitted sensor.

    Attributes:
        flags: For each row of the latest call, whether it was outside what the sensor learnt.

    Examples:
        >>> import numpy as np
        >>> from pydcg import estimation
        >>> run = estimation.lane_change(speed=80, seed=1)  # simulated
        >>> inputs = np.column_stack([run["steering_rad"], run["ay_mps2"]])
        >>> sensor = estimation.SoftSensor(ts=0.025, updates=100, seed=1)
        >>> tracker = sensor.fit(inputs, run["sideslip_rad"]).tracker()
        >>> tracker.step(inputs[0]).shape, tracker.outside
        ((1,), False)
        >>> tracker.step([0.5, 20]).shape, tracker.outside
        ((1,), True)
    """

    def __init__(self, model: "SoftSensor") -> None:
        self._model = model
        self._learners = [Learner(w, model.variant != "plain") for w in model.networks_]
        self._contexts = np.zeros((len(self._learners), model.hidden))
        self._shares = model._filter_shares()
        self._filters = np.full((self._shares.size, model.input_scale_.shape[1]), np.nan)
        self._activity = ActivityWatch(model.activity_)
        self._latest: Floats | None = None
        self.flags: Flags = np.zeros(0, bool)

    @property
    def outside(self) -> bool:
        """Whether the latest sample was outside what the sensor learnt."""
        return bool(self.flags[-1:].any())

    def _watch(self, inputs: ArrayLike) -> Floats:
        """Set `flags` for the next rows. Returns them standardised, with low-passed copies."""
        model = self._model
        rows = arguments.table(inputs, "inputs", model.input_scale_.shape[1])
        standard = standardised(rows, model.input_scale_)
        signals = with_low_passes(standard, self._shares, self._filters)
        before = rows[0] if self._latest is None else self._latest
        self.flags = model.domain_.outside(rows, before, standard) | self._activity.outside(signals)
        self._latest = rows[-1].copy()
        return signals

    def step(self, sample: ArrayLike) -> Floats:
        """Take the next sample.

        Args:
            sample: One value for each input, in the training data's units.

        Returns:
            One estimate for each target.
        """
        return np.asarray(self.advance(arguments.numbers(sample, "inputs").reshape(1, -1))[0])

    def advance(self, inputs: ArrayLike) -> Floats:
        """Take several samples at once.

        Args:
            inputs: The next samples × signals, in the training data's units.

        Returns:
            Samples × targets.
        """
        return self._estimates(self._features(inputs))

    def learn(self, inputs: ArrayLike, targets: ArrayLike) -> Floats:
        """Take samples that have a reference, and learn from it.

        Args:
            inputs: The next samples × signals, in the training data's units.
            targets: The reference for the same samples, likewise.

        Returns:
            Samples × targets, each estimated before its reference was seen.
        """
        features, scale = self._features(inputs), self._model.target_scale_
        truth = standardised(arguments.table(targets, "targets", scale.shape[1]), scale)
        if len(truth) != len(features):
            raise InputError("Give as many rows of targets as of inputs.")
        data, estimates = (features, truth, np.ones(len(truth))), []
        for start in range(0, len(truth), _ONLINE_SPAN):
            stop, contexts = min(start + _ONLINE_SPAN, len(truth)), self._contexts.copy()
            estimates.append(self._estimates(features[start:stop]))
            for learner, context in zip(self._learners, contexts, strict=True):
                rate = _ONLINE_RATE * (stop - start) / _ONLINE_SPAN
                learner.step(data, np.array([[start, start, stop]]), context, rate)
        return np.vstack(estimates)

    def _features(self, inputs: ArrayLike) -> Floats:
        return self._model._network_inputs(self._watch(inputs))

    def _estimates(self, features: Floats) -> Floats:
        pairs = zip(self._learners, self._contexts, strict=True)
        total = sum(elman.run(learner.weights, features, context) for learner, context in pairs)
        centre, spread = self._model.target_scale_
        return np.asarray(centre + spread / len(self._learners) * total)
