"""From a recording to trips that start and end at rest."""

from dataclasses import dataclass, field

import numpy as np

from pydcg.arrays import Flags, Floats, Ints
from pydcg.trips.trip import Trip

LONGEST_STOP = 180.0  # [s]
MIN_MEAN_SPEED = 10.0  # while moving [km/h]
MIN_MOVING_TIME = 60.0  # [s]

CUT_OFF = "starts or ends in motion"
NEVER_RESTS = "never comes to rest"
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
    runs = runs_of(speed > 0)
    is_cut = (runs[:, 0] == 0) | (runs[:, 1] == speed.size)
    for start, stop in runs[is_cut].tolist():
        reason = NEVER_RESTS if stop - start == speed.size else CUT_OFF
        pieces.dropped.append((reason, float(speed[start:stop].sum()) * km_per_kmh))
    for start, stop, moving in _spans(runs[~is_cut], recording.ts):
        total = float(speed[start:stop].sum())
        if moving * recording.ts < MIN_MOVING_TIME - 1e-9:
            pieces.dropped.append((TOO_BRIEF, total * km_per_kmh))
        elif total / moving < MIN_MEAN_SPEED:
            pieces.dropped.append((TOO_SLOW, total * km_per_kmh))
        else:
            pieces.trips.append(_between_rests(recording, start, stop))
    return pieces


def runs_of(flags: Flags) -> Ints:
    """Rows of (start, stop) for each run of true values."""
    padded = np.zeros(flags.size + 2, bool)
    padded[1:-1] = flags
    return np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2)


def _spans(runs: Ints, ts: float) -> list[list[int]]:
    """(start, stop, moving intervals) of the driving between long standstills."""
    spans: list[list[int]] = []
    for start, stop in runs.tolist():
        if not spans or (start - spans[-1][1]) * ts > LONGEST_STOP + 1e-9:
            spans.append([start, stop, 0])
        spans[-1][1:] = stop, spans[-1][2] + stop - start + 1
    return spans


def _between_rests(recording: Trip, start: int, stop: int) -> Trip:
    def cut(_: str, values: Floats) -> Floats:
        edges = values[start - 1 : start], values[stop : stop + 1]
        return np.concatenate([edges[0], values[start - 1 : stop + 1], edges[1]])

    speed = recording.speed
    if (start, stop) == (2, speed.size - 2) and speed[0] == speed[-1] == 0:
        return recording
    return recording.derived(cut("speed", speed), recording.ts, cut)
