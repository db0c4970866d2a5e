"""From a recording to trips."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints
from pydcg._core.compiled import kernel
from pydcg.cleaning.limits import SLOW, STILL
from pydcg.cleaning.standstill import DRIFT, resting
from pydcg.trips.rules import Rules
from pydcg.trips.trip import Trip

CUT_OFF = "starts or ends in motion"


@dataclass
class Pieces:
    """The trips of a recording, and (reason, km) for each part that was dropped."""

    trips: list[Trip] = field(default_factory=list)
    dropped: list[tuple[str, float]] = field(default_factory=list)


def split(recording: Trip, rules: Rules | None = None) -> Pieces:
    """Split at long standstills, and drop what is too brief or too slow.

    An end at rest gets two zero samples, so that it lies in the idle state. An end in motion stays
    as it is. Without `rules`, a trip that came from here keeps its own, and so is not changed.
    """
    rules = rules or recording.rules
    pieces = Pieces()
    speed, ts = recording.speed, recording.ts
    spans = _spans(speed, ts, rules.max_stop, rules.open_ends)
    for start, stop, moving, total in spans.tolist():
        km, mean = total * ts / 3600, total / moving
        is_open = start == 0 or stop == speed.size
        if is_open and not rules.open_ends:
            pieces.dropped.append((CUT_OFF, km))
        elif moving * ts < (least := rules.least_duration(is_open)) - 1e-9:
            pieces.dropped.append((f"moves for under {least:g} s", km))
        elif mean < rules.min_speed:
            pieces.dropped.append((f"slower than {rules.min_speed:g} km/h", km))
        elif rules.min_speed and _is_drift(speed[int(start) : int(stop)], ts):
            pieces.dropped.append((DRIFT, km))
        else:
            pieces.trips.append(_trip(recording, int(start), int(stop), rules))
    return pieces


def without_parking(recording: Trip, rules: Rules | None = None) -> list[Trip]:
    """The parts between long standstills. Nothing else is trimmed, so a test cycle stays whole."""
    speed, longest = recording.speed, (rules or recording.rules).max_stop
    rests = runs_of(speed == 0)
    parkings = rests[np.diff(rests)[:, 0] * recording.ts > longest + 1e-9]
    if parkings.size == 0 or not speed.any():
        return [recording]
    starts, stops = [0, *(parkings[:, 1] - 1)], [*(parkings[:, 0] + 1), speed.size]
    parts = (part for part in map(slice, starts, stops) if speed[part].any())
    return [_part(recording, part) for part in parts]


def name_apart(trips: Sequence[Trip]) -> list[Trip]:
    """The trips, with a number after each name that several of them have."""
    taken = Counter(trip.name for trip in trips)
    numbers: Counter[str] = Counter()
    named = []
    for trip in trips:
        if taken[name := trip.name] > 1:
            trip = trip.derived(trip.speed, trip.ts, lambda _, values: values)
            while trip.name in taken:
                numbers[name] += 1
                trip.name = f"{name} #{numbers[name]}".strip()
        named.append(trip)
    return named


def _part(recording: Trip, part: slice) -> Trip:
    trip = recording.derived(recording.speed[part], recording.ts, lambda _, values: values[part])
    if trip.start is not None:
        trip.start += timedelta(seconds=part.start * trip.ts)
    return trip


def _is_drift(speed: Floats, ts: float) -> bool:
    """Whether most of the distance lies where the vehicle stands."""
    return bool(speed.max() <= SLOW and 2 * speed @ resting(speed, ts, SLOW, STILL) > speed.sum())


def runs_of(flags: Flags) -> Ints:
    """Rows of (start, stop) for each run of true values."""
    padded = np.zeros(flags.size + 2, bool)
    padded[1:-1] = flags
    return np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2)


@kernel
def _spans(speed: Floats, ts: float, max_stop: float, open_ends: bool) -> Floats:
    """Rows of (start, stop, moving intervals, their summed speed) between long standstills.

    Without `open_ends`, motion at either end of the recording is a row of its own.
    """
    spans = np.zeros((min(int(speed.size * ts / max_stop), speed.size // 2) + 4, 4))
    count = start = 0
    while start < speed.size:
        stop, total = start, 0.0
        while stop < speed.size and speed[stop] > 0:
            stop, total = stop + 1, total + speed[stop]
        if stop > start:
            begins, ends = int(start == 0), int(stop == speed.size)
            last = spans[max(count - 1, 0)]
            is_apart = not open_ends and (last[0] == 0 or ends == 1)
            if count == 0 or is_apart or (start - last[1]) * ts > max_stop + 1e-9:
                last = spans[count]
                last[0] = start
                count += 1
            last[1] = stop
            last[2] += stop - start + 1 - begins - ends
            last[3] += total - (begins * speed[0] + ends * speed[-1]) / 2
        start = stop + 1
    return spans[:count]


def _trip(recording: Trip, start: int, stop: int, rules: Rules) -> Trip:
    def cut(_: str, values: Floats) -> Floats:
        before, after = values[max(start - 1, 0) : start], values[stop : stop + 1]
        return np.concatenate([before, before, values[start:stop], after, after])

    if start in (0, 2) and recording.speed.size - stop in (0, 2) and rules == recording.rules:
        is_trimmed = not (recording.speed[:start].any() or recording.speed[stop:].any())
        if is_trimmed:
            return recording
    trip = recording.derived(cut("speed", recording.speed), recording.ts, cut)
    trip.rules = rules
    if trip.start is not None and start > 0:
        trip.start += timedelta(seconds=(start - 2) * trip.ts)
    return trip
