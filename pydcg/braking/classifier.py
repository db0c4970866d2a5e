"""The classifier of braking intention, for whole logs and sample by sample."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pydcg._core import arguments
from pydcg._core.arrays import Floats, Ints
from pydcg._core.errors import InputError
from pydcg._core.estimator import Estimator
from pydcg._core.options import Choice, Flag, Option, Whole, documented
from pydcg._core.ranges import MARGIN_FACTOR, warn_outside
from pydcg.braking import fuzzy
from pydcg.braking.events import Events, Trigger, find_events
from pydcg.braking.features import ALWAYS_SMOOTH, FEATURES, roughness
from pydcg.braking.monitor import CLASSES, UNKNOWN, Monitor
from pydcg.trips.resampling import same_ts

Classes = Annotated[int, Option("2 for gentle and moderate, or 3 with emergency.", Whole(2, 3))]
Features = Annotated[
    str,
    Option(
        "What describes an event: the pedal's motion, or the paper's entropy.", Choice(FEATURES)
    ),
]
Adapt = Annotated[bool, Option("Learn each driver's habits from earlier events.", Flag())]


def class_numbers(labels: ArrayLike, events: Events, count: int) -> Ints:
    """One number from 0 for each event, from names of `CLASSES`."""
    names = CLASSES[:count]
    numbers = np.array(
        [names.index(arguments.choice(x, "class", names)) for x in np.ravel(labels).tolist()]
    )
    if numbers.size != len(events.windows) or np.unique(numbers).size < count:
        raise InputError(f"Give one label for each event, with some of each of {', '.join(names)}.")
    return numbers


def share_right(intentions: NDArray[np.str_], labels: ArrayLike) -> float:
    """The share of intentions that are as labelled."""
    truth = [arguments.choice(x, "class", CLASSES) for x in np.ravel(labels).tolist()]
    if not 0 < len(truth) == len(intentions):
        raise InputError(f"Give one label for each of the {len(intentions)} events, to score any.")
    return float(np.mean(intentions == np.array(truth)))


@dataclass(eq=False)
class Classifier(Estimator):
    """Tells braking intentions apart, by fuzzy c-means over features of each event.

    An event beyond its cluster's radius, or rougher than the training's events, is `"unknown"`.

    Source:
        A paper on braking intention by empirical mode decomposition and entropy theory. Its
        method is `features="entropy"` with `adapt=False` and no labels.

    Examples:
        >>> from pydcg import braking
        >>> events, intentions = braking.simulate(seed=5).labelled()
        >>> model = braking.Classifier(classes=2).fit(events)  # it needs no labels
        >>> sorted(set(model.predict(events).tolist()))
        ['gentle', 'moderate']
        >>> model.score(events, intentions) > 0.95
        True
    """

    classes: Classes = 2
    features: Features = "motion"
    adapt: Adapt = True

    def fit(self, events: Events, labels: ArrayLike | None = None) -> Self:
        """Cluster the events.

        Args:
            events: From `find_events` or `pooled`, at least two for each class.
            labels: The true intention of each: `gentle`, `moderate` or `emergency`. Labels name
                the clusters and turn the features to part them. Without, the harder the pedal is
                pressed, the higher the class.

        Returns:
            This model, fitted.
        """
        self._check_settings()
        if len(events.windows) < 2 * self.classes:
            raise InputError(
                f"There are {len(events.windows)} braking events, and {self.classes} classes need "
                f"{2 * self.classes}; give a longer log."
            )
        self.ts_, self.size_, self.trigger_ = events.ts, events.windows.shape[1], events.trigger
        raw = FEATURES[self.features](events.windows, events.ts)
        if labels is None:
            ranks = events.windows.max(axis=1).argsort().argsort()
            groups = ranks * self.classes // ranks.size
            self.projection_ = np.diag(1 / np.maximum(raw.std(axis=0), 1e-9))
        else:
            groups = class_numbers(labels, events, self.classes)
            self.projection_ = _discriminant(raw, groups)
        points = raw @ self.projection_
        starts = np.array([points[groups == k].mean(axis=0) for k in range(self.classes)])
        self.centres_ = fuzzy.fuzzy_c_means(points, starts)
        if labels is None:  # The harder the pedal is pressed, the higher the class.
            weights = fuzzy.memberships(points, self.centres_)
            mean_travel = events.windows.max(axis=1) @ weights / weights.sum(axis=0)
            self.centres_ = self.centres_[np.argsort(mean_travel)]
        distances = fuzzy.distances(points, self.centres_)
        is_nearest = distances == distances.min(axis=1, keepdims=True)
        self.radii_ = MARGIN_FACTOR * (distances * is_nearest).max(axis=0)
        roughest = roughness(events.windows).max(axis=0)
        self.roughness_ = np.maximum(MARGIN_FACTOR * roughest, ALWAYS_SMOOTH)
        self.spread_ = max(float(np.sqrt(np.square(distances.min(axis=1)).mean())), 1e-9)
        return self

    def predict(self, events: Events) -> NDArray[np.str_]:
        """Classify events, and warn with the share that is unknown.

        Args:
            events: One driver's events, in the order that they happened.

        Returns:
            For each, `gentle`, `moderate`, `emergency` or `unknown`.
        """
        intentions = self._intentions(events)
        warn_outside(intentions == UNKNOWN, "braking events", f"are called {UNKNOWN}")
        return intentions

    def _intentions(self, events: Events) -> NDArray[np.str_]:
        monitor = self.monitor()
        if events.windows.shape[1] != self.size_ or not same_ts(events.ts, self.ts_):
            raise InputError("These events have another window or rate; use this model's `events`.")
        return np.array([monitor.decide(window) for window in events.windows], dtype=np.str_)

    def score(self, events: Events, labels: ArrayLike) -> float:
        """Judge the model against known intentions.

        Args:
            events: One driver's events, in the order that they happened.
            labels: The true intention of each: `gentle`, `moderate` or `emergency`.

        Returns:
            The share of right answers, from 0 to 1. Unknown counts as wrong.
        """
        return share_right(self._intentions(events), labels)

    def events(self, pedal: ArrayLike) -> Events:
        """Find the events in a new signal, with the trigger and the window of the training.

        Args:
            pedal: Samples in the unit and at the sample time of the training signal.

        Returns:
            The events, for `predict`.
        """
        self._check_fitted()
        return find_events(pedal, self.ts_, (self.size_ - 1) * self.ts_, self.trigger_)

    def monitor(self) -> Monitor:
        """Begin to classify one driver, sample by sample.

        Returns:
            A monitor that knows nothing of the driver yet.
        """
        self._check_fitted()
        return Monitor(self)

    def arrays(self) -> dict[str, Any]:
        """The model as plain arrays, for a file."""
        self._check_fitted()
        return {
            "kind": "braking classifier",
            **self.get_params(),
            "Ts": self.ts_,
            "samples": self.size_,
            "trigger": list(self.trigger_),
            "projection": self.projection_,
            "centres": self.centres_,
            "radii": self.radii_,
            "spread": self.spread_,
            "roughness": self.roughness_,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "Classifier":
        """The inverse of `arrays`."""
        model = cls(**{name: arrays[name] for name in cls().get_params()})
        model._check_settings()
        model.ts_ = arguments.number(arrays["Ts"], "Ts", 1e-4, 1)
        model.size_ = arguments.whole(arrays["samples"], "samples", 3, 5001)
        model.trigger_ = Trigger(*arguments.shaped(arrays["trigger"], "trigger", 2).tolist())
        count = FEATURES[model.features](np.ones((1, 3)), 1.0).size
        axes = np.shape(arrays["centres"])[1]
        model.projection_ = arguments.shaped(arrays["projection"], "projection", count, axes)
        model.centres_ = arguments.shaped(arrays["centres"], "centres", model.classes, axes)
        model.radii_ = arguments.shaped(arrays["radii"], "radii", model.classes)
        model.spread_ = arguments.number(arrays["spread"], "spread", 1e-9)
        model.roughness_ = arguments.shaped(arrays["roughness"], "roughness", ALWAYS_SMOOTH.size)
        return model


Classifier.__doc__ = documented(Classifier)


def _discriminant(features: Floats, groups: Ints) -> Floats:
    """Fisher's direction: the one along which the groups lie farthest apart for their spread."""
    from scipy.linalg import eigh

    means = np.array([features[groups == k].mean(axis=0) for k in range(groups.max() + 1)])
    within = np.cov((features - means[groups]).T)
    within += np.diag(0.01 * within.diagonal() + 1e-12)
    return np.asarray(eigh(np.cov(means[groups].T), within)[1][:, -1:])
