"""What the vehicle did in each gap between trusted samples: it stood, drove on, or is unknown.

The positions decide where there are any, and otherwise the speeds on both sides do.
"""

from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints, typical
from pydcg._core.errors import InputError
from pydcg.cleaning import limits
from pydcg.cleaning.account import Account
from pydcg.cleaning.samples import Samples
from pydcg.cleaning.track import LONGEST_LEG, Track, keeps_rolling
from pydcg.trips.trip import MAX_SPEED


class SparseError(InputError):
    """A log's rows are too far apart, perhaps because its time is not in seconds."""


class Filled(NamedTuple):
    """Samples with straight lines between them.

    Attributes:
        bridges: Rows of the times between which driving was filled in.
        parkings: Rows of the times between which the vehicle stood and nothing was logged.
        breaks: The times after which the speed is unknown until the next sample.
    """

    samples: Samples
    bridges: Floats
    parkings: Floats
    breaks: Floats


def usual_step(samples: Samples) -> float:
    """The time between two samples in motion [s]. A log that is too sparse is refused."""
    time, speed = samples
    steps = (time[1:] - time[:-1])[(speed[1:] > 0) & (speed[:-1] > 0)]
    if steps.size == 0:
        return 1.0
    if (usual := typical(steps)) > limits.LONGEST_STEP:
        raise SparseError(
            f"it is sampled every {usual:.4g} s, and accelerations need a sample at least every "
            f"{limits.LONGEST_STEP:g} s; log faster"
        )
    # Weighted by time, as some loggers write their rows in bursts.
    short = steps[steps <= limits.LONGEST_STEP]
    return max(usual, float(short @ short / short.sum()))


def filled(
    samples: Samples, track: Track | None, step: float, max_gap: float, account: Account
) -> Filled:
    """Fill the gaps of a log with this usual `step`. Driving is bridged for `max_gap` [s]."""
    longest = min(max(limits.BRIEF, 2 * step), max_gap) + 1e-6
    from_track: Floats = np.zeros((0, 2))
    if track is not None:
        samples, from_track = _with_legs(samples, track, longest)
        account.mend("gaps filled from the positions", len(from_track))
    time, speed = samples
    lengths = time[1:] - time[:-1]
    is_leap = np.abs(speed[1:] - speed[:-1]) > limits.IMPOSSIBLE * lengths.clip(limits.INSTANT)
    gaps = np.flatnonzero((lengths > longest) | is_leap)
    whole = Filled(samples, from_track, np.zeros((0, 2)), np.zeros(0))
    if gaps.size:
        whole = _across(whole, gaps, track, max_gap, account)
    return whole


def _across(
    log: Filled, gaps: Ints, track: Track | None, max_gap: float, account: Account
) -> Filled:
    """The log with the gaps after these samples filled."""
    samples = time, speed = log.samples
    start, end, sides = time[gaps], time[gaps + 1], np.array([speed[gaps], speed[gaps + 1]])
    length, is_slow = end - start, sides < samples.near_rest()
    is_short = length <= max_gap + 1e-6

    # The ramps are the seconds of braking into the gap, and of the launch out of it.
    stood, ramps = _stood_by_speeds(samples, gaps, is_short), sides // limits.ORDINARY
    if track is not None:
        distance = track.distance_between(samples, gaps, gaps + 1)
        stood_there, ramps_there = _stood_by_distance(distance, length, sides, is_short)
        stood = np.where(np.isnan(distance), stood, stood_there)
        ramps = np.where(np.isnan(distance), ramps, ramps_there)
    ramps = ramps.clip(1) * (sides > 0)
    is_drivable = np.abs(sides[1] - sides[0]) < limits.HARD * length
    stood &= is_drivable & (ramps.sum(axis=0) < length)
    bridged = ~stood & is_drivable & is_short
    broken = ~stood & ~bridged
    account.mend("gaps at standstill", np.count_nonzero(stood))
    account.mend("gaps bridged", np.count_nonzero(bridged))
    account.mend("gaps that end a trip", np.count_nonzero(broken))

    # One slow fix between two pauses is no move.
    speed = speed.copy()
    speed[gaps[1:][stood[1:] & stood[:-1] & (np.diff(gaps) == 1) & is_slow[0, 1:]]] = 0
    ramps *= stood
    at_rest, moves_off = start + ramps[0], end - ramps[1]
    zeros = np.concatenate([at_rest[ramps[0] > 0], moves_off[ramps[1] > 0]])
    time, speed = np.append(time, zeros), np.append(speed, np.zeros(zeros.size))
    order = np.argsort(time, kind="stable")
    bridges = [
        log.bridges,
        np.column_stack([start, end])[bridged],
        np.column_stack([start, at_rest])[stood & ~is_slow[0]],
        np.column_stack([moves_off, end])[stood & ~is_slow[1]],
    ]
    parkings = np.column_stack([at_rest, moves_off])[stood]
    return Filled(Samples(time[order], speed[order]), np.vstack(bridges), parkings, start[broken])


def _stood_by_speeds(samples: Samples, gaps: Ints, is_short: Flags) -> Flags:
    """Whether each gap is long enough to go on slowing until rest, and to speed up again."""
    time, speed = samples
    rows, near_rest = np.array([gaps, gaps + 1]), samples.near_rest()
    outside = np.interp(time[rows] + [[-limits.MOMENT], [limits.MOMENT]], time, speed)
    sides = speed[rows]
    # A logger that pauses at rest does so near its lowest speed, however slowly that is reached.
    least_rate = np.where(sides < samples.floor() + near_rest, near_rest / limits.BRIEF, 1e-9)
    rates = np.maximum((outside - sides) / limits.MOMENT, least_rate)
    has_time = (sides / rates).sum(axis=0) < time[gaps + 1] - time[gaps]
    touches_rest, is_slow = sides.min(axis=0) == 0, sides.max(axis=0) < limits.SLOW
    return np.asarray((touches_rest & is_short) | (is_slow & (has_time | touches_rest)))


def _stood_by_distance(
    distance: Floats, length: Floats, sides: Floats, is_short: Flags
) -> tuple[Flags, Floats]:
    """Whether the vehicle stood in each gap, and the ramps [s] that fit its distance."""
    covered = 3.6 * distance  # This is in km/h × s, as the speeds give it.
    squares = (sides**2).sum(axis=0) / 2
    noise = np.maximum(3.6 * limits.POSITION_NOISE, limits.SPEED_NOISE * length)
    stood = covered <= squares / limits.GENTLE + noise
    # A long crawl cannot be bridged. As a stop it at least keeps the trip whole.
    stood &= ~(is_short & keeps_rolling(distance, length, *sides))
    return stood, sides / (squares / covered.clip(1e-9)).clip(limits.GENTLE, limits.HARD)


def _with_legs(samples: Samples, track: Track, longest: float) -> tuple[Samples, Floats]:
    """The samples with the positions' speed inside each gap that has fixes, and those gaps."""
    time, speed = samples
    ends, legs = track.legs()
    if legs.size == 0:
        return samples, np.zeros((0, 2))
    times, speeds = (ends[1:] + ends[:-1]) / 2, 3.6 * legs / np.diff(ends)
    # The positions may also begin before the speed does, and go on after it.
    bounds = np.concatenate([np.minimum(ends[:1], time[0]), time, np.maximum(ends[-1:], time[-1])])
    following = np.searchsorted(time, times)
    start, end = bounds[following], bounds[following + 1]
    inside = (end - start > longest) & (ends[:-1] >= start) & (ends[1:] <= end)
    inside &= (np.diff(ends) < LONGEST_LEG) & (speeds <= MAX_SPEED)
    # A lone fast leg is a receiver that corrects itself, and a slow one is its noise.
    around = np.pad(speeds, 1, "edge")
    speeds = np.median([around[:-2], speeds, around[2:]], axis=0)
    speeds[speeds < limits.NEAR_REST] = 0
    moves = np.isin(following, following[inside & (speeds > limits.SLOW)])
    inside &= moves
    following = following[inside]
    merged = Samples(
        np.insert(time, following, times[inside]), np.insert(speed, following, speeds[inside])
    )
    following = np.unique(following)
    return merged, np.column_stack([bounds[following], bounds[following + 1]])
