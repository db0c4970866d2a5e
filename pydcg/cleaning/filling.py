"""What the vehicle did in each gap between trusted samples: it stood, drove on, or is unknown.

The positions decide where there are any, and otherwise the speeds on both sides do.
"""

from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints, typical
from pydcg._core.errors import InputError
from pydcg.cleaning import limits
from pydcg.cleaning.account import Account
from pydcg.cleaning.track import Track, agree, driven
from pydcg.cleaning.trust import Samples, near_rest

_CREEP = 2.0  # A vehicle that gets on slower than this across a gap has stood [km/h].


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
    is_leap = np.abs(speed[1:] - speed[:-1]) > limits.IMPOSSIBLE * np.maximum(lengths, 1.0)
    gaps = np.flatnonzero((lengths > longest) | is_leap)
    whole = Filled(samples, from_track, np.zeros((0, 2)), np.zeros(0))
    if gaps.size:
        whole = _across(whole, gaps, track, max_gap, account)
    return whole._replace(samples=_with_rest_at_ends(whole.samples))


def _with_rest_at_ends(samples: Samples) -> Samples:
    """A log that starts or ends nearly at rest does so at rest."""
    time, speed = samples
    slowest = near_rest(speed)
    if 0 < speed[0] < slowest:
        time, speed = np.append(time[0] - 1, time), np.append(0, speed)
    if 0 < speed[-1] < slowest:
        time, speed = np.append(time, time[-1] + 1), np.append(speed, 0)
    return Samples(time, speed)


def _across(
    log: Filled, gaps: Ints, track: Track | None, max_gap: float, account: Account
) -> Filled:
    """The log with the gaps after these samples filled."""
    samples = time, speed = log.samples
    slowest = near_rest(speed)
    length, before, after = time[gaps + 1] - time[gaps], speed[gaps], speed[gaps + 1]

    # How long braking into the gap and launching out of it take, if the vehicle stood in it.
    ramps = np.maximum(np.floor(np.array([before, after]) / limits.ORDINARY), 1.0)
    stood = _stood_by_speeds(speed, gaps, length <= max_gap + 1e-6, slowest)
    middle = (before + after) / 2
    if track is not None:
        distance = _distances(samples, track, gaps)
        known = ~np.isnan(distance)
        stood_there, ramps_there, middle_there = _by_distance(distance, length, before, after)
        stood = np.where(known, stood_there, stood)
        ramps = np.where(known & stood, ramps_there, ramps)
        middle = np.where(known, middle_there, middle)
    ramps *= np.array([before, after]) > 0
    is_drivable = np.abs(after - before) < limits.HARD * length
    stood &= is_drivable
    fits = ramps.sum(axis=0) < length
    # Where the ramps fill the gap, a straight line to or from rest is the same thing.
    ramps *= np.where(fits, 1, 0.9 * length / ramps.sum(axis=0).clip(1))
    stood &= fits | (np.minimum(before, after) > 0)
    bridged = ~stood & is_drivable & (length <= max_gap + 1e-6)
    broken = ~stood & ~bridged
    account.mend("gaps at standstill", np.count_nonzero(stood))
    account.mend("gaps bridged", np.count_nonzero(bridged))
    account.mend("gaps that end a trip", np.count_nonzero(broken))

    # One slow fix between two pauses is no move.
    lone = gaps[1:][stood[1:] & stood[:-1] & (np.diff(gaps) == 1) & (before[1:] < slowest)]
    speed = speed.copy()
    speed[lone] = 0
    start, end = time[gaps], time[gaps + 1]
    stops = (before > 0) & (stood | (broken & (before < slowest) & (length >= limits.BRIEF)))
    launches = (after > 0) & (stood | (broken & (after < slowest) & (length >= limits.BRIEF)))
    ramps = np.where(broken, np.minimum(ramps, length / 3), ramps)
    at_rest, moves_off = start + ramps[0] * stops, end - ramps[1] * launches
    bent = bridged & (middle != (before + after) / 2)
    zeros = np.concatenate([at_rest[stops], moves_off[launches]])
    time = np.concatenate([time, zeros, (start + length / 2)[bent]])
    speed = np.concatenate([speed, np.zeros(zeros.size), middle[bent]])
    order = np.argsort(time, kind="stable")
    bridges = [
        log.bridges,
        np.column_stack([start, end])[bridged],
        np.column_stack([start, at_rest])[stood & (before >= slowest)],
        np.column_stack([moves_off, end])[stood & (after >= slowest)],
    ]
    parkings = np.column_stack([at_rest, moves_off])[stood]
    return Filled(Samples(time[order], speed[order]), np.vstack(bridges), parkings, at_rest[broken])


def _stood_by_speeds(speed: Floats, gaps: Ints, is_short: Flags, slowest: float) -> Flags:
    """Whether the speeds on both sides of each gap show that the vehicle stood in it."""
    before, after = speed[gaps], speed[gaps + 1]
    fastest = np.maximum(before, after)
    touches_rest = np.minimum(before, after) == 0
    was_slowing = speed[(gaps - 1).clip(0)] - before > 1
    speeds_up = speed[(gaps + 2).clip(max=speed.size - 1)] - after > 1
    pauses = (was_slowing | (before < slowest)) & (speeds_up | (after < slowest))
    return np.asarray(
        (touches_rest & is_short) | ((fastest < limits.SLOW) & (pauses | touches_rest))
    )


def _by_distance(
    distance: Floats, length: Floats, before: Floats, after: Floats
) -> tuple[Flags, Floats, Floats]:
    """Whether the vehicle stood in each gap, its ramps [s] if so, and else its middle speed."""
    covered = 3.6 * distance  # in km/h × s, as the speeds give it
    squares = np.maximum(before**2 + after**2, 1e-9) / 2
    rate = (squares / np.maximum(covered, 1e-9)).clip(limits.GENTLE, limits.HARD)
    ramps = np.maximum(np.array([before, after]) / rate, 1.0)
    slack = np.maximum(3.6 * limits.POSITION_NOISE, _CREEP * length)
    stood = (covered <= squares / limits.GENTLE + slack) & ((before + after) / rate < length)
    # A bend shortens the straight distance, so only a clear difference changes a straight line.
    line = (before + after) / 2
    ratios = (covered + slack) / (line * length + slack)
    differs = np.array([not agree(ratio) for ratio in ratios], bool)
    reach = limits.HARD / 4 * length
    middle = (2 * covered / length - line).clip(line - reach, line + reach).clip(line / 4)
    return stood, ramps, np.where(differs, middle, line)


def _distances(samples: Samples, track: Track, gaps: Ints) -> Floats:
    """How far the vehicle got in each gap [m]; NaN where no fix lies near both of its ends."""
    time, speed = samples
    if track.time.size < 2:
        return np.full(gaps.size, np.nan)
    first = np.searchsorted(track.time, time[gaps], side="right") - 1
    last = np.searchsorted(track.time, time[gaps + 1])
    is_covered = (first >= 0) & (last < track.time.size)
    first, last = first.clip(0), last.clip(max=track.time.size - 1)
    way = driven(time, speed)
    beside = way[gaps] - np.interp(track.time[first], time, way)
    beside += np.interp(track.time[last], time, way) - way[gaps + 1]
    is_near = is_covered & (beside < 2 * limits.POSITION_NOISE)
    return np.where(is_near, (track.distance(first, last) - beside).clip(0), np.nan)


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
    inside &= np.diff(ends) < 2 * limits.BRIEF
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
