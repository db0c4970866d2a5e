"""Where logged fuel goes: by class of micro-trip, by driving state, and by engine state."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.measures.energy import intervals, midpoints
from pydcg.measures.fuel import with_fuel_rates
from pydcg.measures.safd import BINS
from pydcg.measures.segments import segments_of
from pydcg.trips.trip import Trip

CLASS_HEADERS = ("Class", "Micro-trips", "Time [%]", "Mean [km/h]", "Fuel [%]", "l/h", "l/100 km")
# The signals that can stand for the engine's load, each with its label and the width of its bins.
_ENGINE_LOADS = {"pedal": ("Pedal [%]", 5.0), "torque": ("Torque [Nm]", 20.0)}
_RPM_STEP = 250.0  # The width of a bin of engine speed [1/min].
_MOST_BINS = 200  # Along each side of a map, so that one wild value cannot make it huge.


class FuelMap(NamedTuple):
    """The mean fuel rate [l/h] and the time [s] in bins; NaN where no time was spent."""

    x_label: str
    y_label: str
    x_edges: Floats
    y_edges: Floats
    rate: Floats
    seconds: Floats

    def columns(self) -> dict[str, Floats]:
        """One row for each visited bin, by its centre."""
        x, y = np.nonzero(self.seconds)
        return {
            self.x_label: midpoints(self.x_edges)[x],
            self.y_label: midpoints(self.y_edges)[y],
            "Time [s]": self.seconds[x, y],
            "Fuel rate [l/h]": self.rate[x, y],
        }


class FuelUse(NamedTuple):
    """Where logged fuel goes.

    Attributes:
        classes: A row for each class of micro-trips: its number, micro-trips, time [%], mean speed
            [km/h], fuel [%], l/h and l/100 km.
        driving: The mean `rate` [l/h] and the `seconds` in bins of speed and acceleration.
        engine: The same over engine speed and pedal or torque; None where those were not logged.
    """

    classes: Floats
    driving: FuelMap
    engine: FuelMap | None


class _Axis(NamedTuple):
    """One side of a map: its label, a value for each interval, and the edges of its bins."""

    label: str
    values: Floats
    edges: Floats

    @classmethod
    def of(cls, label: str, values: Floats, step: float, offset: float = 0.0) -> "_Axis":
        """Bins of one step around the values. An `offset` of 0.5 centres one on zero."""
        first, last = np.floor(np.array([np.nanmin(values), np.nanmax(values)]) / step + offset)
        edges = (np.arange(first, min(last, first + _MOST_BINS) + 2) - offset) * step
        return cls(label, values, edges)


def fuel_use(trips: Sequence[Trip], class_count: int | None) -> FuelUse:
    """Analyse the trips that carry a fuel rate or an air flow."""
    logged = with_fuel_rates(trips)
    trips = [trip for trip, _ in logged]
    rate = np.hstack([rate for _, rate in logged])
    # Where the rate was not logged, the time and the distance do not count either.
    seconds = np.hstack([np.full(trip.speed.size - 1, trip.ts) for trip in trips])
    seconds, rate = seconds * np.isfinite(rate), np.nan_to_num(rate)
    velocity, acceleration, _ = np.hstack([intervals(trip) for trip in trips])

    def fuel_map(x: _Axis, y: _Axis) -> FuelMap:
        time, used = (
            np.histogram2d(x.values, y.values, (x.edges, y.edges), weights=weights)[0]
            for weights in (seconds, seconds * rate)
        )
        mean_rate = used / np.where(time > 0, time, np.nan)
        return FuelMap(x.label, y.label, x.edges, y.edges, mean_rate, time)

    def signal(name: str) -> Floats:
        return np.hstack([midpoints(t.signals.get(name, t.speed * np.nan)) for t in trips])

    driving = fuel_map(
        _Axis.of("Speed [km/h]", velocity, BINS.speed),
        _Axis.of("Acceleration [m/s²]", acceleration, BINS.acceleration, 0.5),
    )
    engine = None
    for name, (label, step) in _ENGINE_LOADS.items():
        if any({"rpm", name} <= trip.signals.keys() for trip in trips):
            rpm = _Axis.of("Engine speed [1/min]", signal("rpm"), _RPM_STEP)
            engine = fuel_map(rpm, _Axis.of(label, signal(name), step))
            break
    return FuelUse(_by_class(trips, class_count, seconds, velocity, rate), driving, engine)


def _by_class(
    trips: Sequence[Trip], class_count: int | None, seconds: Floats, velocity: Floats, rate: Floats
) -> Floats:
    """Rows under `CLASS_HEADERS`. The arrays have a value for each interval of all the trips."""
    from pydcg.model.classes import classify

    places, features = segments_of(trips, open_ends=True)
    classes = classify(features, class_count, np.random.default_rng(0)).labels
    trip_starts = np.cumsum([0, *(trip.speed.size - 1 for trip in trips)])
    starts = trip_starts[places[:, 0]] + places[:, 1]
    class_of_interval = np.repeat(classes, np.diff(starts, append=rate.size))
    hours, km, litres = (
        np.bincount(class_of_interval, seconds * per_hour) / 3600
        for per_hour in (1, velocity, rate)
    )
    counts = np.bincount(classes)
    with np.errstate(divide="ignore", invalid="ignore"):  # A class without a logged rate gets NaN.
        return np.column_stack(
            [
                np.arange(1, counts.size + 1),
                counts,
                100 * hours / hours.sum(),
                km / hours,
                100 * litres / max(litres.sum(), 1e-12),
                litres / hours,
                100 * litres / km,
            ]
        )
