"""The loads that driving puts on a motor, its cooling and its shafts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pydcg._core import arguments
from pydcg._core.arrays import Floats
from pydcg.assessment import uncertainty
from pydcg.assessment.driving import Driving
from pydcg.assessment.per_trip import PerTrip, Table, columns_of
from pydcg.measures.energy import highest_held, midpoints
from pydcg.measures.loads import DURATIONS, damage, heat, motor_speed, motor_torque, rainflow_cycles

CURVES = {"power": "kW", "braking_power": "kW", "torque": "Nm", "braking_torque": "Nm"}
TABLES = ("trips", "percentiles", "durations", "map", "heat", "rainflow")
_KW_PER_NM_RPM = 2 * math.pi / 60 / 1000
_MOST_BINS = 40  # Along each side of a map. More show more detail, but leave more bins empty.


class LoadModel(NamedTuple):
    """The winding's time constant [s], the S-N curve's exponent, and which brakes work."""

    time_constant: float
    exponent: float
    friction_brakes: bool


class TimeMap(NamedTuple):
    """The `seconds` in motion in each bin of motor speed [1/min] (rows) and torque [Nm]."""

    speed_edges: Floats
    torque_edges: Floats
    seconds: Floats


class HottestTrip(NamedTuple):
    """The trip that heats a winding most, at the end of each interval [s].

    `continuous_torque` is the steady torque [Nm] that would keep the winding as hot as it then is.
    """

    name: str
    time: Floats
    torque: Floats
    continuous_torque: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Loads(PerTrip):
    """What trips or cycles ask of a motor, its cooling and its shafts.

    `mean`, `std`, `percentile(95)` and `interval(95)` each give a dict by quantity, and
    `vehicle_name` says whose figures they are.

    Attributes:
        each: For each quantity, an array with every trip's value.
        units: For each quantity, its unit.
        names: Each trip's name.
        vehicles: The vehicle that each trip's values are for.
        sample: The measured driving behind the trips; `basis` says it in words.
        percentiles: Those that tables show.
        model: The `time_constant`, `exponent` and `friction_brakes` that were used.
        durations: Those over which power and torque are held [s]; see `curve`.
        map: The time at each motor speed and torque.
        hottest: Torque and heat over the trip that gets hottest.
        rainflow: A row of range [Nm], mean [Nm] and count for each load cycle of all the trips.
    """

    model: LoadModel
    durations: tuple[int, ...]
    map: TimeMap
    hottest: HottestTrip
    rainflow: Floats

    @property
    def rms_torque(self) -> float:
        """Over the time of all the trips, stops included [Nm]."""
        squares = np.square(self.each["rms_torque"])
        return math.sqrt(np.average(squares, weights=self.each["duration"]))

    @property
    def distance(self) -> float:
        """Of all the trips [km]."""
        return float(self.each["distance"].sum())

    @property
    def damage_per_km(self) -> float:
        """Miner's sum of all the trips over their distance [Nm to the exponent, per km]."""
        return float(self.each["damage"].sum()) / max(self.distance, 1e-9)

    @property
    def equivalent_range(self) -> float:
        """The range of torque that does the same damage with one load cycle in each km [Nm]."""
        return float(self.damage_per_km ** (1 / self.model.exponent))

    def curve(self, quantity: str, at: float = 100) -> Floats:
        """For each of `durations`, the held load that `at` % of the trips stay within.

        The quantity is `power`, `braking_power`, `torque` or `braking_torque`.
        """
        at = arguments.number(at, "The percentile", 0, 100)
        held = (self.each[name] for name in self._held(quantity))
        return np.array([uncertainty.percentile(values, at) for values in held])

    def curve_interval(self, quantity: str, at: float) -> Floats:
        """The 90 % interval of `curve`, as a row of low and high for each duration."""
        return np.array([self.interval_of(name, at) for name in self._held(quantity)])

    def spectrum(self) -> tuple[Floats, Floats]:
        """The edges of classes of torque range [Nm], and the load cycles in each class."""
        ranges, _, counts = self.rainflow.T
        edges = _edges(0, ranges.max(initial=0))
        return edges, np.histogram(ranges, edges, weights=counts)[0]

    def headline(self) -> list[str]:
        """The quantities that a motor is usually chosen by."""
        seconds = dict.fromkeys(s for s in (self.durations[0], 10, 60, 300, 1800))
        return [
            *(f"power_{s}s" for s in seconds),
            *(f"{name}_{self.durations[0]}s" for name in list(CURVES)[1:]),
            *("motor_speed", "rms_torque", "continuous_torque", "heat", "damage"),
        ]

    def totals(self) -> str:
        """The figures of all the trips together, in words."""
        return (
            f"Over all {self.distance:,.0f} km, the RMS torque is {self.rms_torque:.4g} Nm. "
            f"The damage is {self.damage_per_km:.4g} {self.units['damage_per_km']}, as from one "
            f"load cycle of {self.equivalent_range:.4g} Nm in each km. "
            f"Heat is for a time constant of {self.model.time_constant:g} s."
        )

    def tables(self) -> dict[str, Table]:
        """The tables to export, under the names in `TABLES`. Each row names its vehicle."""
        curves: dict[str, Any] = {"Duration [s]": self.durations}
        for name, unit in CURVES.items():
            curves[f"{name}, highest [{unit}]"] = self.curve(name)
            for at in self.percentiles:
                curves[f"{name}, percentile {at:g} [{unit}]"] = self.curve(name, at)
        speeds, torques = np.nonzero(self.map.seconds)
        visited = {
            "Motor speed [1/min]": midpoints(self.map.speed_edges)[speeds],
            "Torque [Nm]": midpoints(self.map.torque_edges)[torques],
            "Time [s]": self.map.seconds[speeds, torques],
        }
        lag = f"Continuous torque, time constant {self.model.time_constant:g} s [Nm]"
        hottest = dict(zip(("Time [s]", "Torque [Nm]", lag), self.hottest[1:], strict=True))
        edges, counts = self.spectrum()
        spectrum = {
            "Range from [Nm]": edges[:-1],
            "Range to [Nm]": edges[1:],
            "Load cycles": counts,
            "Load cycles per km": counts / max(self.distance, 1e-9),
        }
        parts = zip(TABLES[2:], (curves, visited, hottest, spectrum), strict=True)
        return super().tables() | {
            name: self._with_vehicle(
                list(columns), np.column_stack(list(columns.values())).tolist()
            )
            for name, columns in parts
        }

    def fields(self) -> dict[str, Any]:
        """All of the result as plain values, for a language without its methods."""
        found = super().fields()
        for entry in found["percentiles"]:
            entry["curves"] = {name: self.curve(name, entry["at"]) for name in CURVES}
        own = "model", "map", "hottest", "rainflow"
        totals = "distance", "rms_torque", "damage_per_km", "equivalent_range"
        return found | {
            "durations": np.array(self.durations),
            "highest": {name: self.curve(name) for name in CURVES},
            **{name: getattr(self, name) for name in (*own, *totals)},
        }

    def _held(self, quantity: str) -> list[str]:
        name = arguments.choice(quantity, "quantity", CURVES)
        return [f"{name}_{seconds}s" for seconds in self.durations]


def loads_of(driving: Driving, model: LoadModel, percentiles: tuple[float, ...]) -> Loads:
    """Held power and torque, heat and damage of each trace, and the map and counts of all."""
    trips = driving.trips
    # Samples that lie 2 s apart say nothing of a load over 1 s.
    longest_step = max(trip.ts for trip in trips)
    durations = tuple(seconds for seconds in DURATIONS if seconds > longest_step - 1e-9)
    torques = [motor_torque(trip, trip.vehicle, model.friction_brakes) for trip in trips]
    speeds = [motor_speed(midpoints(trip.speed), trip.vehicle) for trip in trips]
    counted = [rainflow_cycles(torque) for torque in torques]
    rows = []
    for trip, torque, speed, load_cycles in zip(trips, torques, speeds, counted, strict=True):
        most_heat = float(heat(torque, trip.ts, model.time_constant).max())
        fatigue = damage(load_cycles, model.exponent)
        rows.append(
            {
                "distance": trip.distance,
                "duration": trip.duration,
                **_held_loads(torque, speed, trip.ts, durations),
                "motor_speed": float(motor_speed(trip.speed.max(), trip.vehicle)),
                "rms_torque": math.sqrt(np.square(torque).mean()),
                "heat": most_heat,
                "continuous_torque": math.sqrt(most_heat),
                "damage": fatigue,
                "damage_per_km": fatigue / max(trip.distance, 1e-9),
            }
        )
    each = columns_of(rows)
    number = int(each["heat"].argmax())
    trip, torque = trips[number], torques[number]
    warmth = np.sqrt(heat(torque, trip.ts, model.time_constant))
    return Loads(
        each,
        {name: _unit(name, model) for name in each},
        driving.names,
        [trip.vehicle for trip in trips],
        driving.sample,
        percentiles,
        model,
        durations,
        _time_map(speeds, torques, [trip.ts for trip in trips]),
        HottestTrip(driving.names[number], trip.time[1:], torque, warmth),
        np.vstack(counted),
    )


def _held_loads(
    torque: Floats, speed: Floats, ts: float, durations: Sequence[int]
) -> dict[str, float]:
    power = torque * speed * _KW_PER_NM_RPM
    return {
        f"{name}_{seconds}s": highest
        for name, values in zip(CURVES, (power, -power, torque, -torque), strict=True)
        for seconds, highest in zip(durations, highest_held(values, ts, durations), strict=True)
    }


def _unit(name: str, model: LoadModel) -> str:
    of_damage = f"(Nm)^{model.exponent:g}"
    units = {"distance": "km", "duration": "s", "motor_speed": "1/min", "heat": "(Nm)²"}
    units |= {"damage": of_damage, "damage_per_km": f"{of_damage}/km"}
    return units.get(name, "kW" if "power" in name else "Nm")


def _time_map(
    speeds: Sequence[Floats], torques: Sequence[Floats], steps: Sequence[float]
) -> TimeMap:
    speed, torque = np.concatenate(speeds), np.concatenate(torques)
    seconds = np.repeat(steps, [values.size for values in speeds]) * (speed > 0)
    edges = _edges(0, speed.max()), _edges(torque.min(), torque.max())
    return TimeMap(*edges, np.histogram2d(speed, torque, edges, weights=seconds)[0])


def _edges(low: float, high: float) -> Floats:
    """Edges of bins around a range and zero, at a step such as 1, 2, 2.5, 5 or 10."""
    low, high = min(low, 0), max(high, 0)
    least = max(high - low, 1e-6) / _MOST_BINS
    decade = 10.0 ** math.floor(math.log10(least))
    step = next(factor * decade for factor in (1, 2, 2.5, 5, 10) if factor * decade >= least)
    return np.arange(math.floor(low / step), math.floor(high / step) + 2) * step
