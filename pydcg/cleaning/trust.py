"""Which samples of a logged speed to trust.

Two things show that a sample is false: a leap, which is a change that no vehicle makes, and
positions that contradict it. Of the two sides of a leap, the one that does not change is false,
because a logger without a measurement writes a code or repeats itself. A clean signal passes
unchanged.
"""

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints, typical
from pydcg._core.compiled import kernel
from pydcg.cleaning import limits
from pydcg.cleaning.account import Account
from pydcg.cleaning.limits import FEW, SPEED_NOISE
from pydcg.cleaning.samples import (
    Samples,
    check_motion,
    check_one_vehicle,
    one_for_each_time,
    possible,
)
from pydcg.cleaning.track import LONGEST_LEG, Track, keeps_rolling


def trusted(rows: Samples, track: Track | None, account: Account) -> tuple[Samples, float]:
    """The samples to trust, one for each time, and how long the logger holds a value [s]."""
    samples = possible(rows, account)
    hold = _time_between_updates(samples)
    samples = _without_excursions(samples, hold > limits.INSTANT, account)
    samples = one_for_each_time(samples, account)
    check_motion(samples)
    if track is not None:
        false = _false_zeros(samples, track) | _frozen(samples, track)
        samples = samples.without(false, "contradicted by the positions", account)
    if hold := hold and _time_between_updates(samples):
        samples = samples.without(_held(samples, hold), "held values", account)
    samples = samples.without(_stuck(samples), "stuck values", account)
    check_motion(samples)
    return samples, hold


def _leaps(samples: Samples, is_held: bool = False, floor: float = 0.0) -> Ints:
    """The samples after which the speed changes as no vehicle's does.

    Hard driving builds up or goes on, as an emergency stop does. A leap stands alone. A held value
    is as old as its first row, and a zero may stand for any speed up to `floor` [km/h].
    """
    time, speed = samples
    change = speed[1:] - speed[:-1]
    span = np.maximum(time[1:] - time[:-1], limits.INSTANT)
    if is_held:
        first, _ = samples.runs()
        ages = np.diff(time[first]).clip(max=limits.BRIEF)
        span[first[1:] - 1] = np.maximum(span[first[1:] - 1], ages)
    hard = np.flatnonzero(np.abs(change) > limits.HARD * span)
    if hard.size == 0:
        return hard
    hidden = floor * (np.minimum(speed[hard], speed[hard + 1]) == 0)
    size = (np.abs(change[hard]) - hidden) / span[hard]
    rate = np.pad(change / span, 1)
    stands_alone = np.maximum(rate[hard] / rate[hard + 1], rate[hard + 2] / rate[hard + 1]) < 0.5
    return hard.compress((size > limits.IMPOSSIBLE) | ((size > limits.HARD) & stands_alone))


def _without_excursions(samples: Samples, is_held: bool, account: Account) -> Samples:
    """Without what leaps away and back: spikes, error codes, and zeros in a tunnel.

    Where true and false values take turns, each looks like an excursion from the other. So the
    value that comes most often goes first, and the rest is judged again without it.
    """
    for only_commonest in (True, False):
        before = _leaps(samples, is_held, samples.floor())
        if before.size == 0:
            break
        in_motion = np.minimum(samples.speed[before], samples.speed[before + 1]) > 0
        check_one_vehicle(np.count_nonzero(in_motion) / 2, samples.speed)
        first, stop = _excursions(samples, before + 1)
        if first.size == 0:
            break
        values = samples.speed[first]
        if only_commonest:
            distinct, counts = np.unique(values, return_counts=True)
            is_code = values == distinct[counts.argmax()]
            first, stop, values = first[is_code], stop[is_code], values[is_code]
        false = samples.marked(first, stop)
        if not values.any():
            false |= _zeros_of_second_source(samples, first.size)
        samples = samples.without(false, "spikes and error codes", account)
    return samples


def _excursions(samples: Samples, after: Ints) -> tuple[Ints, Ints]:
    """The start and stop of each piece between opposite leaps that is brief or has one value.

    `after` are the samples that follow a leap.
    """
    time, speed = samples
    # A gap and either end of the log also bound a piece, as a logger may sleep after its code.
    bounds = np.union1d(after, np.flatnonzero(np.diff(time) > limits.LONGEST_STEP) + 1)
    change = speed[bounds] - speed[bounds - 1]
    rise = np.pad(np.sign(change) * np.isin(bounds, after), 1)
    first, stop = np.append(0, bounds), np.append(bounds, speed.size)
    top = np.maximum.reduceat(speed, first)
    is_flat = top == np.minimum.reduceat(speed, first)
    is_brief = time[stop - 1] - time[first] < limits.BRIEF
    returns = rise[:-1] * rise[1:] < 0
    is_above_its_one_leap = (rise[:-1] - rise[1:] == 1) & is_flat
    # A coarse logger makes small leaps around a real stop or dip.
    size = np.pad(np.abs(change), 1, constant_values=np.inf)
    is_far = np.minimum(size[:-1], size[1:]) > limits.SLOW
    # A signal that sticks while braking, and again while launching, makes large ones.
    earlier = np.searchsorted(time, time[first] - limits.MOMENT).clip(1) - 1
    later = np.interp(time[stop - 1] + limits.MOMENT, time, speed)
    launches = later - speed[stop.clip(max=speed.size - 1)] >= limits.SPEED_NOISE
    is_stop = (top == 0) & (speed[earlier] == speed[first - 1]) & launches
    is_doubtful = (is_flat & is_brief) | (is_far & (is_brief | (is_flat & ~is_stop)))
    false = (returns & is_doubtful) | (is_above_its_one_leap & is_far)
    return first[false], stop[false]


def _zeros_of_second_source(samples: Samples, known_false: int) -> Flags:
    """All single zeros, if most are known to be false. The others lie where the vehicle is slow."""
    first, stop = _inner_zeros(samples)
    is_habit = known_false > max(limits.FEW, first.size / 2)
    is_false = is_habit & (samples.time[stop - 1] - samples.time[first] < limits.INSTANT)
    return samples.marked(first[is_false], stop[is_false])


def _inner_zeros(samples: Samples) -> tuple[Ints, Ints]:
    """The start and stop of each run of zeros that has driving on both sides."""
    first, stop = samples.runs()
    is_inner = (samples.speed[first] == 0) & (first > 0) & (stop < samples.speed.size)
    return first[is_inner], stop[is_inner]


def _false_zeros(samples: Samples, track: Track) -> Flags:
    """Zeros while the positions go on."""
    time, speed = samples
    ends, legs = track.legs()
    is_fast = np.pad(3.6 * legs > limits.SLOW * np.diff(ends), 2)
    # One fast leg may be a receiver that corrects itself. Three in a row are driving.
    drives = is_fast[:-2] & is_fast[1:-1] & is_fast[2:]
    first, stop = samples.runs()
    in_driving = (speed == 0) & drives[np.searchsorted(ends, time, side="right")]
    false = np.logical_or.reduceat(in_driving, first).repeat(stop - first)
    if samples.floor() > limits.NEAR_REST:  # These zeros may hide slow driving, as a gap may.
        first, stop = _inner_zeros(samples)
        distance = track.distance_between(samples, first - 1, stop)
        rolls = keeps_rolling(distance, time[stop] - time[first - 1], speed[first - 1], speed[stop])
        false |= samples.marked(first[rolls], stop[rolls])
    return np.asarray(false)


def _frozen(samples: Samples, track: Track) -> Flags:
    """Repeats of a speed while the positions do not go on."""
    time = samples.time
    ends, legs = track.legs()
    first, stop = samples.runs()
    is_long = (time[stop - 1] - time[first] >= limits.BRIEF) & (legs.size > 0)
    first, stop = first[is_long], stop[is_long]
    # The way is measured to the first fix after the run, since a tunnel freezes the position too.
    before = (np.searchsorted(ends, time[first], side="right") - 1).clip(0)
    after = np.searchsorted(ends, time[stop - 1]).clip(max=legs.size)
    way, logged = np.append(0, np.cumsum(legs)), samples.driven()
    is_too_far = (logged[stop - 1] - logged[first]) / 2 > (
        way[after] - way[before] + limits.POSITION_NOISE
    )
    is_frozen = is_too_far & (np.abs(time[first] - ends[before]) < LONGEST_LEG)
    return samples.marked(first[is_frozen] + 1, stop[is_frozen])


def _time_between_updates(samples: Samples) -> float:
    """The time between updates [s], if the logger repeats each value until the next; else 0."""
    time, speed = samples
    if not _is_held(speed):
        return 0.0
    first, _ = samples.runs()
    is_clear = (np.abs(np.diff(speed[first])) >= SPEED_NOISE) & (speed[first[:-1]] > 0)
    hold = typical(np.diff(time[first])[is_clear])
    return hold if hold <= limits.LONGEST_STEP else 0.0


@kernel
def _is_held(speed: Floats) -> bool:
    """Whether most clear changes follow none at all. A true signal has also changed just before."""
    clear = sudden = 0
    for k in range(speed.size - 2):
        is_clear = (abs(speed[k + 2] - speed[k + 1]) >= SPEED_NOISE) & (speed[k + 1] > 0)
        clear += is_clear
        sudden += is_clear & (speed[k + 1] == speed[k])
    return FEW <= clear <= 2 * sudden


def _held(samples: Samples, hold: float) -> Flags:
    """The repeats between updates. An update may bring the same value, so one in each is kept."""
    time = samples.time
    first, stop = samples.runs()
    since = time - time[first].repeat(stop - first)
    until = np.append(time[first[1:]], time[-1] + hold).repeat(stop - first) - time
    updates_left = np.floor(until / hold + 1e-6)
    is_update = (np.diff(updates_left, append=0) < 0) & (updates_left > 0) & (since > hold / 2)
    is_update[first] = is_update[-1] = True
    return np.asarray(~is_update)


def _stuck(samples: Samples) -> Flags:
    """The samples that lag behind until the speed leaps. Without them it can catch up."""
    time, speed = samples
    false = np.zeros(speed.size, bool)
    for early in _leaps(samples).tolist():
        late = early + 1
        # Repeats are left out first, and other samples only for a hard change. A very large
        # leap is no lag, and stays.
        while (change := abs(speed[late] - speed[early])) <= limits.HARD * limits.LONGEST_STEP:
            rate = change / (time[late] - time[early])
            is_repeat = early > 0 and not false[early - 1] and speed[early - 1] == speed[early]
            has_later = late + 1 < speed.size
            is_zero = has_later and speed[late] == speed[late + 1] == 0
            is_moving = has_later and speed[late] > 0
            if rate > limits.BRISK and is_repeat:
                early -= 1
            elif (rate > limits.BRISK and is_zero) or (rate > limits.HARD and is_moving):
                late += 1
            else:
                break
        false[early + 1 : late] = True
    return false
