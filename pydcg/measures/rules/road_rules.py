"""Whether a drive kept to a road."""

from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg.cleaning.splitting import runs_of
from pydcg.measures.energy import midpoints
from pydcg.measures.rules import Checklist, Rule, rule
from pydcg.measures.states import KMH
from pydcg.trips.grade import positions
from pydcg.trips.road import CHANCE, PLACE, SHORTEST, Road
from pydcg.trips.trip import Trip

STOP_REACH = 10.0  # How far a stop may lie from its place, and the end from the road's [m].
# The climb may be off by this height [m] or by this share, whichever is more.
_CLIMB, _CLIMB_SHARE = 1.0, 0.01
_ROUNDING = 0.001  # What an exported file may add to a speed [km/h].
_HARDEST = 10.0  # No tyre brakes or launches harder, so such a zero is a lost signal [m/s²].


class Tolerance(NamedTuple):
    """What the sensors of a drive may get wrong.

    Attributes:
        share: The relative error of a speed, and so of a distance.
        height: The error of the climb [m].
        samples: How many samples a wait may lack. A logger sees its start late and its end early.
        at_rest: A speed up to this is a standstill [km/h].
    """

    share: float
    height: float
    samples: int
    at_rest: float


GENERATED = Tolerance(0.0, 0.0, 0, 0.0)
# A Twizy's logs of one road differ by up to 2.6 % in length and 8 m in climb from their median.
MEASURED = Tolerance(0.03, 15.0, 2, 1.0)


def check_road(drive: Trip, road: Road, allowed: Floats, tolerance: Tolerance) -> Checklist:
    """The rules, each at the place where the drive is nearest to breaking it.

    `allowed` is the speed that stands for each section's limit [km/h].
    """
    places = positions(drive.speed, drive.ts)
    reach = STOP_REACH + tolerance.share * road.length
    rules = [rule("Length [m]", places[-1], road.length - reach, road.length + reach)]
    # Where the error of the length is the sensor's, it is spread evenly over the drive.
    scale = road.length / places[-1] if rules[0].passed and tolerance.share else 1.0

    if road.grade is not None and (drive.grade is not None or tolerance == GENERATED):
        spread = max(_CLIMB, _CLIMB_SHARE * abs(road.climb)) + tolerance.height
        rules.append(
            rule("Climb [m]", heights(drive)[-1], road.climb - spread, road.climb + spread)
        )
    rules += _stop_rules(drive, scale, road, tolerance)
    for what, speeds in ("under the limit", allowed), ("in the bend", road.bend_speed):
        if np.isfinite(speeds).any():
            place, speed, most = _fastest(scale * places, drive.speed, road, speeds, tolerance)
            rules.append(rule(f"Speed {what} at {place:.0f} m [km/h]", speed, high=most))
    return Checklist.of(drive.name, rules)


def heights(drive: Trip) -> Floats:
    """The height over the start at each sample [m]."""
    grade = np.zeros(drive.speed.size) if drive.grade is None else drive.grade
    steps = np.diff(positions(drive.speed, drive.ts))
    return np.append(0, np.cumsum(steps * midpoints(grade)))


def standstills(drive: Trip, at_rest: float = 0.0) -> tuple[Floats, Floats]:
    """The place [m] and the wait [s] of each run of speeds up to `at_rest` [km/h]."""
    first, after = runs_of(drive.speed <= at_rest).T
    padded = np.pad(drive.speed, 1)
    is_real = np.minimum(padded[first], padded[after + 1]) <= at_rest + _HARDEST * KMH * drive.ts
    places = positions(drive.speed, drive.ts)[first]
    return places[is_real], (after - 1 - first)[is_real] * drive.ts


def _uncertainty(places: Floats, road: Road, tolerance: Tolerance) -> Floats:
    """How far off a measured place may be [m]. It grows with the distance from the nearer end."""
    return np.asarray(tolerance.share * np.minimum(places, road.length - places).clip(0))


def _stop_rules(drive: Trip, scale: float, road: Road, tolerance: Tolerance) -> list[Rule]:
    """A stop that has only a chance may be passed, and traffic may halt a drive anywhere."""
    stops = road.stops[road.stops[:, CHANCE] == 1]
    if stops.size == 0:
        return []
    asked, least = stops[:, PLACE], stops[:, SHORTEST] - tolerance.samples * drive.ts
    reaches = STOP_REACH + _uncertainty(asked, road, tolerance)
    places, waits = standstills(drive, tolerance.at_rest)
    places = scale * places

    bounded = np.concatenate([[-np.inf], places, [np.inf]])
    following = np.searchsorted(bounded, asked)
    misses = np.minimum(asked - bounded[following - 1], bounded[following] - asked)
    waited_before = np.append(0, np.cumsum(waits))
    waited = (
        waited_before[np.searchsorted(places, asked + reaches, side="right")]
        - waited_before[np.searchsorted(places, asked - reaches)]
    )
    far, brief = np.argmax(misses - reaches), np.argmax(least - waited)
    return [
        rule(f"Distance from the stop at {asked[far]:.0f} m [m]", misses[far], high=reaches[far]),
        rule(f"Wait at the stop at {asked[brief]:.0f} m [s]", waited[brief], max(least[brief], 0)),
    ]


def _fastest(
    places: Floats, speed: Floats, road: Road, allowed: Floats, tolerance: Tolerance
) -> tuple[float, float, float]:
    """Where a drive is nearest to the allowed speed, or most over it: place, speed and allowed."""
    # A section can be shorter than a sample's step, so the speed also counts just inside each of
    # its edges. At a constant acceleration, the squared speed is linear in the distance.
    edges = road.distance[1:-1][allowed[1:] != allowed[:-1]]
    edges = np.concatenate([edges - _ROUNDING, edges])
    edges = edges[edges < places[-1]]
    speed = np.append(speed, np.sqrt(np.interp(edges, places, speed**2)))
    places = np.append(places, edges)

    shifts = np.linspace(-1, 1, 9) if tolerance.share else [0]
    uncertainty = _uncertainty(places, road, tolerance)
    nearby = [allowed[road.section_at(places + shift * uncertainty)] for shift in shifts]
    most = np.max(nearby, axis=0) * (1 + tolerance.share) + _ROUNDING
    worst = np.argmax(speed - most)
    return places[worst], speed[worst], most[worst]
