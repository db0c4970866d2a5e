"""One measured trip."""

import reprlib
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pydcg._core import arguments
from pydcg._core.arrays import Flags, Floats
from pydcg._core.errors import InputError
from pydcg.trips.rules import DEFAULT_RULES, Rules
from pydcg.trips.vehicle import Vehicle, as_vehicle

MAX_SPEED = 600.0  # [km/h]
TS_RANGE = (0.001, 10.0)  # [s]
BRIDGED = "bridged"  # The name of the signal that is positive where a gap was filled.
PARKED = "parked"  # The name of the signal that is positive while parked between two trips.


class Trip:
    """Evenly sampled speed, and what was logged beside it.

    Attributes:
        speed: [km/h].
        ts: Sample time [s].
        vehicle: The car that drove it; the thesis's default car if none is given.
        grade: Rise over run at each sample [-], or None.
        name: Where the trip comes from: its file, and its vehicle where the file has several.
        signals: Other logged values at each sample, by name. They may hold NaN.
        start: The time of its first sample, in the log's local time; None without a clock.
        labels: What it belongs to, such as `{"vehicle": "bus 7"}`.
        rules: The rules that cut it out of its log. Other verbs apply the same ones to it.

    Examples:
        >>> pydcg.Trip([0, 18, 36, 18, 0], ts=5).distance
        0.1
    """

    rules: Rules = DEFAULT_RULES

    def __init__(
        self,
        speed: ArrayLike,
        ts: float = 1.0,
        vehicle: Vehicle | Mapping[str, float] | None = None,
        grade: ArrayLike | None = None,
        name: str = "",
        signals: Mapping[str, ArrayLike] | None = None,
        start: datetime | str | None = None,
        labels: Mapping[str, object] | None = None,
    ) -> None:
        self.speed = checked_speed(speed)
        self.ts = checked_ts(ts)
        self.vehicle = as_vehicle(vehicle)
        self.grade = None if grade is None else arguments.finite_vector(grade, "grade")
        self.name = str(name)
        self.start = checked_start(start)
        self.labels = checked_labels(labels)
        self.signals = {key: arguments.vector(value, key) for key, value in (signals or {}).items()}
        for key, values in {"grade": self.grade, **self.signals}.items():
            if values is not None and values.size != self.speed.size:
                raise InputError(
                    f"{key} has {values.size} samples and speed has {self.speed.size}; "
                    "give one value for each speed sample."
                )
        if self.grade is not None and np.abs(self.grade).max() > 1:
            raise InputError("grade is beyond ±1; give it as rise over run, so 5 % is 0.05.")

    @property
    def time(self) -> Floats:
        """Time of each sample, from zero [s]."""
        return np.arange(self.speed.size) * self.ts

    @property
    def duration(self) -> float:
        """[s]"""
        return (self.speed.size - 1) * self.ts

    @property
    def distance(self) -> float:
        """[km]"""
        return float(self.speed.sum() - (self.speed[0] + self.speed[-1]) / 2) * self.ts / 3600

    @property
    def open_ended(self) -> bool:
        """Whether it starts or ends in motion."""
        return bool(self.speed[0] > 0 or self.speed[-1] > 0)

    @property
    def bridged(self) -> Flags:
        """The samples that were interpolated over a gap in the log."""
        marks = self.signals.get(BRIDGED)
        return np.zeros(self.speed.size, bool) if marks is None else marks > 0

    @property
    def parked(self) -> Flags:
        """The samples at which the vehicle is parked and switched off."""
        marks = self.signals.get(PARKED)
        return np.zeros(self.speed.size, bool) if marks is None else marks > 0

    @classmethod
    def unchecked(
        cls,
        speed: Floats,
        ts: float,
        vehicle: Vehicle,
        grade: Floats | None,
        name: str,
        signals: dict[str, Floats],
        start: datetime | None = None,
        labels: Mapping[str, str] | None = None,
    ) -> "Trip":
        """A trip from values that are known to be valid."""
        trip = object.__new__(cls)
        trip.speed, trip.ts, trip.vehicle = speed, ts, vehicle
        trip.grade, trip.name, trip.signals = grade, name, signals
        trip.start, trip.labels = start, dict(labels or {})
        return trip

    def derived(self, speed: Floats, ts: float, convert: Callable[[str, Floats], Floats]) -> "Trip":
        """This trip with new samples; `convert(name, values)` maps the grade and each signal."""
        grade = None if self.grade is None else convert("grade", self.grade)
        signals = {key: convert(key, values) for key, values in self.signals.items()}
        trip = Trip.unchecked(
            speed, ts, self.vehicle, grade, self.name, signals, self.start, self.labels
        )
        trip.rules = self.rules
        return trip

    def __repr__(self) -> str:
        return f"Trip({self.name!r}, {self.duration:g} s, {self.distance:.2f} km, ts={self.ts:g})"


def checked_ts(ts: Any) -> float:
    """A usable sample time [s]."""
    return arguments.number(ts, "The sample time ts [s]", *TS_RANGE)


def checked_start(start: Any) -> datetime | None:
    """A local time without a zone, from a datetime or from text such as `2024-03-01 07:30`."""
    if start is None:
        return None
    try:
        moment = datetime.fromisoformat(str(start))
    except ValueError:
        raise InputError(
            f"start must be a date and time, such as '2024-03-01 07:30', not {reprlib.repr(start)}."
        ) from None
    return moment.replace(tzinfo=None)


def checked_labels(labels: Any) -> dict[str, str]:
    """Labels as text."""
    if labels is None:
        return {}
    if not isinstance(labels, Mapping):
        raise InputError(
            f"labels must be a dict, such as {{'vehicle': 'bus 7'}}, not {reprlib.repr(labels)}."
        )
    return {str(key): str(value) for key, value in labels.items()}


def checked_speed(speed: Any) -> Floats:
    """A usable vector of speeds [km/h]."""
    values = arguments.finite_vector(speed, "The speed")
    if values.size < 2:
        raise InputError(f"The speed has {values.size} samples; give at least two.")
    if values.min() < 0:
        raise InputError(
            f"The speed is negative at sample {np.argmax(values < 0) + 1}; "
            "take its absolute value if the vehicle reversed."
        )
    if values.max() > MAX_SPEED:
        raise InputError(
            f"The speed reaches {values.max():g} km/h, over the limit of {MAX_SPEED:g}; "
            "check its unit and remove spikes."
        )
    return values
