"""Gaps in a log's time: each is a standstill, is bridged, or ends the recording."""

import math
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints, typical
from pydcg._core.compiled import kernel
from pydcg._core.errors import InputError
from pydcg.cleaning.account import Account
from pydcg.trips.rules import Rules

LONGEST_STEP = 8.0  # of steady sampling that still shows accelerations [s]
_SHORTEST_GAP = 5.0  # [s]
_NEAR_REST = 5.0  # beside a gap, a logger that pauses at rest shows less [km/h]
_GENTLE, _HARD = 1.8, 10.8  # 0.5 and 3 m/s² [km/h per s]


class SparseError(InputError):
    """A log's rows are too far apart, perhaps because its time is not in seconds."""


class Timeline(NamedTuple):
    """Samples on a clock that starts at zero, and on which parking is cut short.

    Attributes:
        time, speed: The samples, with a zero beside each gap that the vehicle is nearly at rest by.
        knots: Rows of the logger's time and the new one, at both ends of each run without a gap.
        bridges: Rows of the times between which the speed is interpolated.
        breaks: Rows of the times between which it is unknown.
    """

    time: Floats
    speed: Floats
    knots: Floats
    bridges: Floats
    breaks: Floats

    def moved(self, logged: Floats) -> Floats:
        """The logger's times on this clock."""
        return np.asarray(np.interp(logged, *self.knots.T))


def timeline(time: Floats, speed: Floats, ts: float, rules: Rules, account: Account) -> Timeline:
    """The timeline of samples in order, for the sample time `ts` [s]."""
    gaps = _gaps(time, speed, rules)
    room = np.empty((2, time.size + 2 * gaps.size + 2))
    line = Timeline(*_joined(time, speed, gaps, (ts, rules.max_gap, rules.max_stop), room))
    account.mend("gaps at standstill", gaps.size - len(line.bridges) - len(line.breaks))
    account.mend("gaps bridged", len(line.bridges))
    account.mend("gaps that end a trip", len(line.breaks))
    return line


@kernel
def _joined(
    time: Floats, speed: Floats, gaps: Ints, limits: tuple[float, float, float], room: Floats
) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    """The runs of samples between the gaps, one after the other."""
    ts, max_gap, max_stop = limits
    times, speeds = room[0], room[1]
    knots = np.empty((2 * gaps.size + 2, 2))
    bridges, breaks = np.empty((gaps.size, 2)), np.empty((gaps.size, 2))
    near_rest = min(_NEAR_REST, 0.2 * speed.max())  # a forklift drives at 5 km/h
    step = min(max(ts, 1.0), 2.0)
    first = size = bridged = broken = 0
    # `launch` and `stop` are how long before and after a run the vehicle is at rest, where needed.
    begin, launch = 0.0, step * (0 < speed[0] < near_rest)
    for run in range(gaps.size + 1):
        last = gaps[run] if run < gaps.size else time.size - 1
        if launch:
            times[size], speeds[size] = begin - launch, 0.0
            size += 1
        for k in range(first, last + 1):
            times[size], speeds[size] = begin + (time[k] - time[first]), speed[k]
            size += 1
        end, before = times[size - 1], speed[last]
        knots[2 * run, 0], knots[2 * run, 1] = time[first], begin
        knots[2 * run + 1, 0], knots[2 * run + 1, 1] = time[last], end
        stop = step * (0 < before < near_rest)
        is_lone = first == last and launch > 0 and stop > 0
        if run < gaps.size:
            first = last + 1
            length, after = time[first] - time[last], speed[first]
            moves = max(before, after) >= near_rest
            if moves and length <= max_gap + 1e-6 and abs(after - before) < _HARD * length:
                begin = end + length
                bridges[bridged, 0], bridges[bridged, 1] = end, begin
                bridged += 1
                # A bridge that leaves or reaches rest does not creep for all of its length.
                ramp = max(before, after) / _GENTLE
                ramp *= ramp < length - 1e-3
                stop, launch = ramp * (after == 0), ramp * (before == 0)
            else:
                # Parking is cut short, so that a week's log needs no week of samples.
                pause = math.ceil(min(length, max_stop + 20) / ts - 1e-6) * ts
                begin = end + pause
                stop, launch = min(stop, pause / 3), min(step, pause / 3) * (0 < after < near_rest)
                if moves:
                    breaks[broken, 0], breaks[broken, 1] = end + stop, begin - launch
                    broken += 1
        if stop:
            speeds[size - 1] *= not is_lone  # one slow fix between two pauses is no move
            times[size], speeds[size] = end + stop, 0.0
            size += 1
    return times[:size], speeds[:size], knots, bridges[:bridged], breaks[:broken]


def _gaps(time: Floats, speed: Floats, rules: Rules) -> Ints:
    """The samples after which more time passes than the logger usually takes."""
    steps = np.diff(time)
    gaps = np.flatnonzero(steps > min(_SHORTEST_GAP, rules.max_gap) + 1e-6)
    if not (speed[gaps] * speed[gaps + 1]).any():
        return gaps
    in_motion = steps[(speed[1:] > 0) & (speed[:-1] > 0)]
    if (usual := typical(in_motion)) > LONGEST_STEP:
        raise SparseError(
            f"it is sampled every {usual:.4g} s, and accelerations need a sample at least every "
            f"{LONGEST_STEP:g} s; log faster"
        )
    # Weighted by time, as some loggers write their rows in bursts.
    short = in_motion[in_motion <= LONGEST_STEP]
    usual = max(usual, np.square(short).sum() / short.sum())
    return gaps[steps[gaps] > min(2 * usual, rules.max_gap) + 1e-6]
