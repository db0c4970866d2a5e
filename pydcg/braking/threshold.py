"""The baseline: thresholds on the pedal's travel or on its rate."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pydcg._core.estimator import Estimator
from pydcg._core.options import documented
from pydcg.braking.classifier import Classes, class_numbers, share_right
from pydcg.braking.events import Events
from pydcg.braking.features import travel_and_rate
from pydcg.braking.monitor import CLASSES


@dataclass(eq=False)
class ThresholdRule(Estimator):
    """The baseline: thresholds on the pedal's travel or on its rate, whichever errs less.

    Examples:
        >>> from pydcg import braking
        >>> events, intentions = braking.simulate(seed=5).labelled()
        >>> braking.ThresholdRule().fit(events, intentions).score(events, intentions) > 0.9
        True
    """

    classes: Classes = 2

    def fit(self, events: Events, labels: ArrayLike) -> Self:
        """Choose the quantity and its thresholds.

        Args:
            events: From `find_events` or `pooled`.
            labels: The true intention of each: `gentle`, `moderate` or `emergency`.

        Returns:
            This rule, fitted.
        """
        self._check_settings()
        numbers = class_numbers(labels, events, self.classes)
        rules = []
        for column, values in enumerate(travel_and_rate(events.windows, events.ts).T):
            order = values.argsort()
            between = np.append((values[order][1:] + values[order][:-1]) / 2, np.inf)
            gains = [
                np.cumsum(np.where(numbers[order] < k, 1, -1)) for k in range(1, numbers.max() + 1)
            ]
            limits = np.sort([between[gain.argmax()] for gain in gains])
            rules.append((np.mean(np.digitize(values, limits) == numbers), column, limits))
        _, self.column_, self.thresholds_ = max(rules, key=lambda rule: rule[0])
        return self

    def predict(self, events: Events) -> NDArray[np.str_]:
        """Classify events.

        Args:
            events: From `find_events` or `pooled`.

        Returns:
            For each, `gentle`, `moderate` or `emergency`.
        """
        self._check_fitted()
        values = travel_and_rate(events.windows, events.ts)[:, self.column_]
        return np.array(CLASSES)[np.digitize(values, self.thresholds_)]

    def score(self, events: Events, labels: ArrayLike) -> float:
        """Judge the rule against known intentions.

        Args:
            events: From `find_events` or `pooled`.
            labels: The true intention of each: `gentle`, `moderate` or `emergency`.

        Returns:
            The share of right answers, from 0 to 1.
        """
        return share_right(self.predict(events), labels)


ThresholdRule.__doc__ = documented(ThresholdRule)
