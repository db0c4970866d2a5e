"""A classifier at work on one driver, whose habits it learns from event to event."""

from typing import TYPE_CHECKING

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg.braking import fuzzy
from pydcg.braking.events import onsets
from pydcg.braking.features import FEATURES, roughness

if TYPE_CHECKING:
    from pydcg.braking.classifier import Classifier

CLASSES = ("gentle", "moderate", "emergency")
UNKNOWN = "unknown"
_HABITS = np.linspace(-3, 3, 61)  # The offsets that a driver may have [standard deviations].
# The share of a class's variance that is taken to lie within one driver. The rest is habit.
WITHIN_DRIVER = 0.35
# The weight that earlier evidence keeps at each event. Less follows a change of habit sooner.
FORGETTING = 0.98
# Where many recent events were too rough, the signal itself has changed, and no event is trusted.
# Their share is a running mean, in which each event has this weight. Three in a row pass the limit.
ROUGH_WEIGHT = 0.05
MOST_ROUGH = 0.12
ROUNDING = 1e-9  # A radius of zero must still hold the training event at its centre.


class Monitor:
    """Takes one driver's pedal samples as they come. `Classifier.monitor` makes one.

    Args:
        model: A fitted classifier.

    Attributes:
        habits: The offsets that the driver may have, in standard deviations.
        offsets: Habits × axes: what each adds to an event's point.

    Examples:
        >>> from pydcg import braking
        >>> driver = braking.simulate(seed=5)
        >>> monitor = braking.Classifier().fit(*driver.labelled()).monitor()
        >>> decisions = [monitor.step(value) for value in driver.pedal[:800]]
        >>> [one for one in decisions if one] == driver.intentions[:2].tolist()
        True
    """

    def __init__(self, model: "Classifier") -> None:
        self._model = model
        self._released = False
        self._rough_share = 0.0
        self._open_windows: list[list[float]] = []
        # A driver's habits shift all events along the line from gentle to hard.
        axis = model.centres_[-1] - model.centres_[0]
        self.habits = _HABITS if model.adapt else np.zeros(1)
        size = model.spread_ * np.sqrt(1 - WITHIN_DRIVER) / max(float(np.linalg.norm(axis)), 1e-9)
        self.offsets = np.outer(self.habits, size * axis)
        self._evidence = np.zeros(self.habits.size)

    def step(self, pedal: float) -> str | None:
        """Take the next sample.

        Args:
            pedal: Its value, in the unit of the training signal.

        Returns:
            The intention, at the sample that completes an event's window; otherwise None.
        """
        value, trigger = arguments.number(pedal, "The pedal's value"), self._model.trigger_
        begun, self._released = onsets(np.array([value]), *trigger, self._released)
        self._open_windows += [[] for _ in begun]
        for window in self._open_windows:
            window.append(value - trigger.rest)
        if self._open_windows and len(self._open_windows[0]) == self._model.size_:
            return self.decide(np.array(self._open_windows.pop(0)))
        return None

    def decide(self, window: Floats) -> str:
        """Classify the driver's next event as a whole.

        Args:
            window: One row of `Events.windows`, in the unit of the training signal.

        Returns:
            The intention.
        """
        model = self._model
        is_rough = bool((roughness(window[None]) > model.roughness_).any())
        self._rough_share += ROUGH_WEIGHT * (is_rough - self._rough_share)
        if is_rough or self._rough_share > MOST_ROUGH:
            return UNKNOWN
        point = FEATURES[model.features](window[None], model.ts_) @ model.projection_
        # In these tables, rows are the habits that the driver may have, and columns the classes.
        distances = fuzzy.distances(point - self.offsets, model.centres_)
        log_likelihood = -np.square(distances / model.spread_) / (2 * WITHIN_DRIVER)
        evidence = FORGETTING * self._evidence[:, None] + log_likelihood
        log_posterior = evidence - np.square(self.habits[:, None]) / 2
        nearest = int(np.logaddexp.reduce(log_posterior, axis=0).argmax())
        habit = log_posterior[:, nearest].argmax()
        if distances[habit, nearest] > model.radii_[nearest] + ROUNDING:
            return UNKNOWN
        self._evidence = np.logaddexp.reduce(evidence, axis=1)
        return CLASSES[nearest]
