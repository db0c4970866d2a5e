"""From a recording to trips that start and end at rest."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from pydcg.arrays import Ints
from pydcg.trips.trip import Trip

LONGEST_STOP = 180.0  # [s]
MIN_MEAN_SPEED = 10.0  # while moving [km/h]
MIN_MOVING_TIME = 60.0  # [s]

CUT_OFF = "starts or ends in motion"
TOO_BRIEF = f"moves for under {MIN_MOVING_TIME:g} s"
TOO_SLOW = f"slower than {MIN_MEAN_SPEED:g} km/h"


@dataclass
class Pieces:
    """The trips of a recording, and (reason, km) for each part that was dropped."""

    trips: list[Trip] = field(default_factory=list)
    dropped: list[tuple[str, float]] = field(default_factory=list)


def split(recording: Trip) -> Pieces:
    """Split at long standstills, trim to rest, and drop what is too brief or too slow.

    Each trip gets two zero samples at both ends, so that it begins and ends in the idle state.
    Splitting a trip that came from here returns it as it is.
    """
    pieces = Pieces()
    speed = recording.speed
    km_per_kmh = recording.ts / 3600
    resting = np.flatnonzero(speed == 0)
    first, last = (resting[0], resting[-1]) if resting.size else (speed.size, speed.size)
    pieces.dropped += [
        (CUT_OFF, float(part.sum()) * km_per_kmh)
        for part in (speed[:first], speed[last + 1 :])
        if part.size
    ]
    for start, stop in _spans(first + np.flatnonzero(speed[first:last]), recording.ts):
        moving = np.count_nonzero(speed[start - 1 : stop] + speed[start : stop + 1])  # intervals
        total = float(speed[start:stop].sum())
        if moving * recording.ts < MIN_MOVING_TIME - 1e-9:
            pieces.dropped.append((TOO_BRIEF, total * km_per_kmh))
        elif total / moving < MIN_MEAN_SPEED:
            pieces.dropped.append((TOO_SLOW, total * km_per_kmh))
        else:
            pieces.trips.append(_between_rests(recording, start, stop))
    return pieces


def _spans(moving: Ints, ts: float) -> Iterator[tuple[int, int]]:
    """Index ranges of driving, which long standstills separate."""
    if moving.size:
        parked = np.flatnonzero((np.diff(moving) - 1) * ts > LONGEST_STOP + 1e-9)
        starts = [moving[0], *moving[parked + 1]]
        stops = [*(moving[parked] + 1), moving[-1] + 1]
        yield from zip(starts, stops, strict=True)


def _between_rests(recording: Trip, start: int, stop: int) -> Trip:
    size = recording.speed.size
    samples = np.arange(start - 2, stop + 2).clip(0, size - 1)
    speed = recording.speed[samples]
    speed[:2] = speed[-2:] = 0
    if np.array_equal(speed, recording.speed):
        return recording
    return recording.derived(speed, recording.ts, lambda _, values: values[samples])
