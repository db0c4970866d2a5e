"""The trip rules of Regulation (EU) 2017/1151, Annex IIIA, as amended by 2018/1832."""

import math

import numpy as np

from pydcg._core.arrays import Flags, Floats
from pydcg.cleaning.splitting import runs_of
from pydcg.measures.rules import Checklist, Rule, rule
from pydcg.measures.states import KMH
from pydcg.trips.grade import positions
from pydcg.trips.resampling import resample
from pydcg.trips.trip import Trip

URBAN_TOP, RURAL_TOP = 60.0, 90.0  # The highest speeds of the urban and the rural part [km/h].
ACCELERATING = 0.1  # A sample with a higher acceleration counts as accelerating [m/s²].
MIN_ACCELERATING = 100  # Each part needs this many accelerating samples.
COLD_START = 300  # The length of the cold start [s].
MAX_CLIMB = 100.0  # The most that the altitudes of start and end may differ [m].
MAX_GAIN = 1200.0  # The most that all ascents may add up to [m/100 km].
_SMOOTHING = 200  # The altitude is smoothed over this distance to either side [m].
# Each part's least and largest share of the distance [%].
_SHARES = {"Urban": (29, 44), "Rural": (23, 43), "Motorway": (23, 43)}


def highest_dynamics(mean_speed: float) -> float:
    """The limit on the 95th percentile of v·a [m²/s³], for a part's mean speed [km/h]."""
    return 0.136 * mean_speed + 14.44 if mean_speed <= 74.6 else 0.0742 * mean_speed + 18.966


def lowest_rpa(mean_speed: float) -> float:
    """The floor on relative positive acceleration [m/s²], for a part's mean speed [km/h]."""
    return 0.1755 - 0.0016 * mean_speed if mean_speed <= 94.05 else 0.025


def check_rde(trip: Trip) -> Checklist:
    """Each rule, on the speed at 1 Hz. Parts are told apart by each sample's speed."""
    trip = resample(trip, 1.0)
    speed = trip.speed
    padded = np.pad(speed, 1)
    acceleration = (padded[2:] - padded[:-2]) / 2 / KMH
    urban, motorway = speed <= URBAN_TOP, speed > RURAL_TOP
    parts = {"Urban": urban, "Rural": ~urban & ~motorway, "Motorway": motorway}
    middles = [_mean(trip.time[part]) for part in parts.values()]
    stops = np.diff(runs_of(speed < 1)).ravel()
    rules = [
        rule("Duration [min]", trip.duration / 60, 90, 120),
        rule("Parts in order: least step between their mean times [s]", np.diff(middles).min(), 0),
        *(r for name, part in parts.items() for r in _part(name, part, speed, acceleration)),
        rule("Urban mean speed [km/h]", _mean(speed[urban]), 15, 40),
        rule("Urban time at rest [%]", 100 * _mean(speed[urban] < 1), 6, 30),
        rule("Longest stop [s]", stops.max(initial=0), high=300),
        rule("Time above 100 km/h [s]", np.count_nonzero(speed > 100), 300),
        rule("Motorway time above 145 km/h [%]", 100 * _mean(speed[motorway] > 145), high=3),
        rule("Top speed [km/h]", speed.max(), 110, 160),
        *_cold_start(speed[:COLD_START]),
    ]
    if trip.grade is not None:
        climb = float((trip.grade * speed).sum()) / KMH
        rules.append(rule("Net climb [m]", climb, -MAX_CLIMB, MAX_CLIMB))
        whole, in_town = elevation_gains(speed, 1.0, trip.grade)
        rules.append(rule("Elevation gain [m/100 km]", whole, high=MAX_GAIN))
        rules.append(rule("Urban elevation gain [m/100 km]", in_town, high=MAX_GAIN))
    return Checklist.of(trip.name, rules)


def elevation_gains(speed: Floats, ts: float, grade: Floats) -> tuple[float, float]:
    """The ascent [m/100 km] of the trip and of its urban part, smoothed twice as in Appendix 7b."""
    position = positions(speed, ts)
    metres = np.arange(math.floor(position[-1]) + 1)
    behind, ahead = (metres - _SMOOTHING).clip(0), (metres + _SMOOTHING).clip(max=metres[-1])
    slope = np.interp(metres, position, grade)
    for _ in range(2):
        height = np.cumsum(slope)
        slope = (height[ahead] - height[behind]) / np.maximum(ahead - behind, 1)
    ascent = 1e5 * slope.clip(0)
    return _mean(ascent), _mean(ascent[np.interp(metres, position, speed) <= URBAN_TOP])


def _cold_start(speed: Floats) -> list[Rule]:
    waiting = int(np.argmax(np.append(speed >= 1, True)))
    return [
        rule("Cold start mean speed [km/h]", _mean(speed), 15, 40),
        rule("Cold start top speed [km/h]", speed.max(), high=URBAN_TOP),
        rule("Cold start time at rest [s]", np.count_nonzero(speed < 1), high=90),
        rule("Wait before driving off [s]", waiting, high=15),
    ]


def _part(name: str, part: Flags, speed: Floats, acceleration: Floats) -> list[Rule]:
    metres, mean_speed = float(speed[part].sum()) / KMH, float(np.nan_to_num(_mean(speed[part])))
    powers = (speed / KMH * acceleration)[part & (acceleration > ACCELERATING + 1e-9)]
    peak = (
        np.percentile(powers, 95, method="interpolated_inverted_cdf") if powers.size else math.nan
    )
    share = 100 * metres * KMH / max(float(speed.sum()), 1e-9)
    return [
        rule(f"{name} share of distance [%]", share, *_SHARES[name]),
        rule(f"{name} distance [km]", metres / 1000, 16),
        rule(f"{name} accelerating samples", powers.size, MIN_ACCELERATING),
        rule(f"{name} v·a, 95th percentile [m²/s³]", peak, high=highest_dynamics(mean_speed)),
        rule(f"{name} RPA [m/s²]", float(powers.sum()) / max(metres, 1e-9), lowest_rpa(mean_speed)),
    ]


def _mean(values: Floats | Flags) -> float:
    return float(values.mean()) if values.size else math.nan
