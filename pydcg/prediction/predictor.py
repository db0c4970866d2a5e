"""What every predictor offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pydcg._core import arguments
from pydcg._core.arrays import Flags, Floats
from pydcg._core.errors import InputError
from pydcg._core.ranges import Ranges, warn_outside
from pydcg.measures.energy import wheel_forces
from pydcg.measures.states import KMH
from pydcg.trips.vehicle import as_vehicle

MAX_HORIZON = 120  # [s]
HUGE = 1e4  # No speed [km/h] or grade is this large, so such a value is refused.


class Demand(NamedTuple):
    """What it takes at the wheels to drive a prediction, as windows × predicted seconds.

    Attributes:
        force: The driving force, negative in braking [N].
        torque: That force at the wheels' radius [Nm].
        power: That force at the second's mean speed [kW].

    Examples:
        >>> import pydcg
        >>> trips = pydcg.generate("urban", 10, seed=1)  # standing in for measured trips
        >>> model = pydcg.prediction.fit(trips, horizon=5, model="markov")
        >>> model.predict_demand([28, 29, 30], pydcg.Vehicle(mass=1400)).power.shape
        (1, 5)
    """

    force: Floats
    torque: Floats
    power: Floats


class Predictor(ABC):
    """A trained predictor, as `fit` or `pydcg.load_model` returns it. It works at 1 Hz.

    Each method takes a history: a row of past speeds for each window, newest last, or one such
    row. The `predict` methods warn with the share of windows that are `outside`.

    Attributes:
        horizon: How far it predicts [s].
        past: How far it looks back [s]. A shorter history is extended with its oldest value.
        has_slope: Whether it predicts grade too.
        ranges: Of the speed [km/h], and with slope the grade, in training. A network that was
            saved in format version 1 has none.

    Examples:
        >>> import pydcg
        >>> trips = pydcg.generate("urban", 10, seed=1)  # standing in for measured trips
        >>> model = pydcg.prediction.fit(trips, horizon=5, seed=1, epochs=5)
        >>> list(model.forecast([28, 29, 30]))
        ['speed', 'low', 'high', 'outside']
        >>> model.outside([[28, 29, 30], [198, 199, 200]]).tolist()
        [False, True]
    """

    horizon: int
    past: int
    has_slope: bool
    ranges: Ranges | None

    @abstractmethod
    def _speeds(self, history: ArrayLike, grade: ArrayLike | None) -> Floats: ...

    @abstractmethod
    def _grades(self, history: ArrayLike, grade: ArrayLike) -> Floats: ...

    def _interval(self, history: ArrayLike) -> tuple[Floats, Floats] | None:
        return None

    @abstractmethod
    def arrays(self) -> dict[str, Any]:
        """The model as plain arrays, for a file."""

    def predict(self, history: ArrayLike, grade: ArrayLike | None = None) -> Floats:
        """Predict the speed.

        Args:
            history: Windows × past speeds, newest last [km/h].
            grade: Past grades, laid out likewise [rise over run]. The models `fnn` and
                `markov` need them if they were fitted with slope.

        Returns:
            Windows × horizon speeds, from one second ahead on [km/h]. None is negative.
        """
        speeds = self._speeds(history, grade)
        self._warn_outside(history, grade)
        return speeds

    def predict_grade(self, history: ArrayLike, grade: ArrayLike) -> Floats:
        """Predict the grade, with a model that was fitted with slope.

        Args:
            history: Windows × past speeds, newest last [km/h].
            grade: Past grades, laid out likewise [rise over run].

        Returns:
            Windows × horizon grades [rise over run].
        """
        grades = self._grades(history, grade)
        self._warn_outside(history, grade)
        return grades

    def predict_interval(self, history: ArrayLike) -> tuple[Floats, Floats]:
        """Predict between which speeds 90 % of the true ones lie, with the model `best`.

        Args:
            history: Windows × past speeds, newest last [km/h].

        Returns:
            The lower and the upper speeds, each as windows × horizon [km/h].
        """
        if (interval := self._interval(history)) is None:
            raise InputError("Only the model best gives intervals; fit that one.")
        self._warn_outside(history, None)
        return interval

    def predict_demand(
        self, history: ArrayLike, vehicle: Any = None, grade: ArrayLike | None = None
    ) -> Demand:
        """Predict what the wheels must deliver.

        Args:
            history: Windows × past speeds, newest last [km/h].
            vehicle: A `Vehicle`, or a dict of its fields. By default the thesis's car.
            grade: Past grades, laid out likewise [rise over run]. A model without slope holds
                the last one. By default the road is level.

        Returns:
            The force [N], torque [Nm] and power [kW].
        """
        demand = demand_of(self.forecast(history, grade), history, vehicle, grade)
        self._warn_outside(history, grade)
        return demand

    def forecast(self, history: ArrayLike, grade: ArrayLike | None = None) -> dict[str, Any]:
        """Predict all that the model can, without a warning: the call for a control loop.

        Args:
            history: Windows × past speeds, newest last [km/h].
            grade: Past grades, laid out likewise [rise over run].

        Returns:
            `speed` [km/h], and those of `low` and `high` [km/h], `grade` [rise over run] and
            `outside` that the model gives, each with a row for each window.
        """
        found: dict[str, Any] = {"speed": self._speeds(history, grade)}
        if interval := self._interval(history):
            found["low"], found["high"] = interval
        if self.has_slope and grade is not None:
            found["grade"] = self._grades(history, grade)
        if self.ranges is not None:
            found["outside"] = self.outside(history, grade)
        return found

    def outside(self, history: ArrayLike, grade: ArrayLike | None = None) -> Flags:
        """Tell which windows are unlike the driving that the model learnt from.

        Args:
            history: Windows × past speeds, newest last [km/h].
            grade: Past grades, laid out likewise [rise over run].

        Returns:
            For each window, whether a value or a step in it goes beyond those of the training.
        """
        if self.ranges is None:
            raise InputError("This model's file does not say what it learnt from; train it again.")
        signals: tuple[Floats, ...] = (recent(history, self.past, "history"),)
        if self.has_slope and grade is not None:
            signals = self._with_grades(history, grade)
        runs = np.stack(signals, axis=-1)
        ranges = Ranges(*(limits[: len(signals)] for limits in self.ranges))
        return np.asarray(ranges.outside(runs, runs[:, 0]).any(axis=1))

    def _warn_outside(self, history: ArrayLike, grade: ArrayLike | None) -> None:
        if self.ranges is not None:
            warn_of_windows(self.outside(history, grade))

    def _with_grades(self, history: ArrayLike, grade: ArrayLike | None) -> tuple[Floats, Floats]:
        if not self.has_slope:
            raise InputError("This model knows no slope; fit it with slope=True.")
        if grade is None:
            raise InputError("This model was fitted with slope; give the past grades too.")
        speeds, grades = recent(history, self.past, "history"), recent(grade, self.past, "grade")
        if len(speeds) != len(grades):
            raise InputError("Give as many rows of grade as of history.")
        return speeds, grades


def warn_of_windows(outside: Flags) -> None:
    """Warn with the share of windows that are outside."""
    warn_outside(outside, "windows", "their predictions may be far off")


def demand_of(
    forecast: Mapping[str, Any], history: ArrayLike, vehicle: Any, grade: ArrayLike | None
) -> Demand:
    """What it takes to drive a forecast."""
    car = as_vehicle(vehicle)
    speed = np.hstack([recent(history, 1, "history"), forecast["speed"]])
    latest = 0.0 if grade is None else recent(grade, 1, "grade")
    if np.size(latest) not in (1, len(speed)):
        raise InputError("Give as many rows of grade as of history.")
    velocity = (speed[:, 1:] + speed[:, :-1]) / 2
    force = wheel_forces(car, velocity, np.diff(speed) / KMH, forecast.get("grade", latest)).total
    return Demand(force, force * car.wheel_radius, force * velocity / KMH / 1000)


def recent(history: Any, count: int, name: str) -> Floats:
    """The last `count` samples of each window."""
    rows = np.atleast_2d(arguments.numbers(history, name))
    if rows.ndim != 2 or rows.shape[1] == 0 or not (np.abs(rows[:, -count:]) < HUGE).all():
        raise InputError(f"{name} must be windows × past samples, without NaN or huge values.")
    if rows.shape[1] < count:
        return np.pad(rows, [(0, 0), (count - rows.shape[1], 0)], mode="edge")
    return np.ascontiguousarray(rows[:, -count:])
