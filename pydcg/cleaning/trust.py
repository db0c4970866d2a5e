"""Which samples of a logged speed to trust.

Two things show that a sample is false: a leap, which is a change that no vehicle makes, and
positions that contradict it. The blame goes to the side that brings no news, because a logger
without a measurement writes a code or repeats itself. A clean signal passes unchanged.
"""

from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints, typical
from pydcg._core.compiled import kernel
from pydcg._core.errors import ChoiceError, InputError
from pydcg.cleaning import limits
from pydcg.cleaning.account import Account
from pydcg.cleaning.log import NoDrivingError, roughness
from pydcg.cleaning.track import Track, driven
from pydcg.trips.trip import MAX_SPEED

_BRIEFEST = 0.7  # A change counts as taking this long, which spares the noise of fast logs [s].
_CLEAR_CHANGE = 2.0  # A change of this size is more than rounding [km/h].
_CATCH_UP = limits.HARD / 2  # A stuck value is taken to catch up at this rate [km/h per s].
_LARGEST_LAG = 65.0  # A larger leap is no driving that can be made up for [km/h].
_FEW = 10  # So many events may be chance. More are the logger's habit.
_MIXED = 0.05  # More contradictions than this share of the rows mean several vehicles.


class Samples(NamedTuple):
    """Speeds [km/h] in order of time [s]."""

    time: Floats
    speed: Floats

    def without(self, false: Flags, reason: str, account: Account) -> "Samples":
        """The other samples. The account notes how many were left out, and why."""
        if not (count := np.count_nonzero(false)):
            return self
        account.mend(reason, count)
        return Samples(self.time[~false], self.speed[~false])


def trusted(rows: Samples, track: Track | None, account: Account) -> tuple[Samples, float]:
    """The samples to trust, one for each time, and how long the logger holds a value [s]."""
    samples = possible(rows, account)
    hold = _hold(samples)
    samples = _without_excursions(samples, hold, account)
    samples = one_for_each_time(samples, account)
    if track is not None:
        false = _contradicted(samples, track)
        samples = samples.without(false, "contradicted by the positions", account)
    if hold := hold and _hold(samples):
        samples = samples.without(_held(samples, hold), "held values", account)
    samples = samples.without(_stuck(samples), "stuck values", account)
    check_motion(samples)
    return samples, hold


def possible(rows: Samples, account: Account) -> Samples:
    """The rows that hold a speed. A negative one is reversing, which is driving too."""
    time, speed = rows
    if speed.size and 0 <= speed.min() <= speed.max() <= MAX_SPEED:
        return rows
    empty = np.isnan(speed)
    if 4 * np.count_nonzero(empty) < speed.size:  # Otherwise those rows belong to other signals.
        account.mend("dropouts", np.count_nonzero(empty))
    time, speed = time[~empty], speed[~empty]
    impossible = np.abs(speed) > MAX_SPEED
    if speed.any() and not ((speed > 0) & ~impossible).any():
        raise InputError(
            f"its speeds are negative or over {MAX_SPEED:g} km/h; check their sign and unit"
        )
    if (negative := speed < 0).any():
        # A code such as -1 keeps one value, and the speed of reversing rises and falls.
        stretch = np.cumsum(np.diff(negative, prepend=False))
        varies = (np.diff(stretch) == 0) & (speed[1:] != speed[:-1])
        impossible |= negative & ~np.isin(stretch, stretch[1:][varies])
        account.mend("reversing, kept as driving", np.count_nonzero(negative & ~impossible))
    return Samples(time, np.abs(speed)).without(impossible, "impossible speeds", account)


def one_for_each_time(samples: Samples, account: Account) -> Samples:
    """Rows that share a time are averaged, as under a clock that is coarser than the rows."""
    time, speed = samples
    if (time[1:] > time[:-1]).all():
        return samples
    is_later = np.diff(time, prepend=-np.inf) > 0
    which = np.cumsum(is_later) - 1
    means = np.bincount(which, speed) / np.bincount(which)
    differs = np.abs(np.diff(speed, prepend=0)) > near_rest(speed)
    # The rows of one vehicle run on smoothly, even where its clock does not.
    if roughness(speed) > 2 * roughness(means):
        _refuse_mixed(np.unique(which[differs & ~is_later]).size, means)
    account.mend("repeated times", time.size - means.size)
    return Samples(time[is_later], means)


def check_motion(samples: Samples) -> None:
    """Refuse samples that show no driving."""
    if samples.time.size < 2:
        raise NoDrivingError("it has no two speeds at different times; check the time column")
    if not samples.speed.any():
        raise NoDrivingError("its speed is always zero; check that the logger recorded the speed")


def near_rest(speed: Floats) -> float:
    """The speed under which this vehicle is nearly at rest [km/h]. A forklift drives at 5."""
    return min(limits.NEAR_REST, float(speed.max()) / 5)


def leaps(samples: Samples, is_held: bool = False, floor: float = 0.0) -> Ints:
    """The samples after which the speed changes as no vehicle's does.

    Hard driving builds up or goes on, as an emergency stop does. A leap stands alone. A held value
    is as old as its first row, and a zero may stand for any speed up to `floor` [km/h].
    """
    time, speed = samples
    change = speed[1:] - speed[:-1]
    span = np.maximum(time[1:] - time[:-1], _BRIEFEST)
    if is_held:
        first, _ = _runs(speed)
        ages = np.diff(time[first]).clip(max=limits.BRIEF)
        span[first[1:] - 1] = np.maximum(span[first[1:] - 1], ages)
    hard = np.flatnonzero(np.abs(change) > limits.HARD * span)
    if hard.size == 0:
        return hard
    hidden = floor * (np.minimum(speed[hard], speed[hard + 1]) == 0)
    size = (np.abs(change[hard]) - hidden) / span[hard]
    rate = np.pad(change / span, 1)
    beside = np.maximum(rate[hard] / rate[hard + 1], rate[hard + 2] / rate[hard + 1])
    return hard.compress((size > limits.IMPOSSIBLE) | ((size > limits.HARD) & (beside < 0.5)))


def _floor(speed: Floats) -> float:
    """The lowest speed that the logger shows. Some trackers write zero for any under 10 km/h."""
    lowest = float(speed.min(where=speed > 0, initial=np.inf))
    return lowest if lowest < limits.SLOW else 0.0


def _without_excursions(samples: Samples, hold: float, account: Account) -> Samples:
    """Without what leaps away and back: spikes, error codes, and zeros in a tunnel.

    Where true and false values take turns, each looks like an excursion from the other. So the
    value that comes most often goes first, and the rest is judged again without it.
    """
    for only_code in (True, False):
        before = leaps(samples, hold > _BRIEFEST, _floor(samples.speed))
        in_motion = np.minimum(samples.speed[before], samples.speed[before + 1]) > 0
        _refuse_mixed(np.count_nonzero(in_motion) / 2, samples.speed)
        first, stop = _excursions(samples, before + 1)
        if first.size == 0:
            break
        values = samples.speed[first]
        if only_code:
            distinct, counts = np.unique(values, return_counts=True)
            is_code = values == distinct[counts.argmax()]
            first, stop, values = first[is_code], stop[is_code], values[is_code]
        false = _marked(first, stop, samples.time.size)
        if not values.any():
            false |= _brief_zeros(samples, first.size)
        samples = samples.without(false, "spikes and error codes", account)
    return samples


def _excursions(samples: Samples, after: Ints) -> tuple[Ints, Ints]:
    """The start and stop of each piece between opposite leaps that is brief or has one value.

    `after` are the samples that follow a leap.
    """
    time, speed = samples
    if after.size == 0:
        return after, after
    # A gap and either end of the log also bound a piece, as a logger may sleep after its code.
    bounds = np.union1d(after, np.flatnonzero(np.diff(time) > limits.LONGEST_STEP) + 1)
    rise = np.pad(np.sign(speed[bounds] - speed[bounds - 1]) * np.isin(bounds, after), 1)
    first, stop = np.append(0, bounds), np.append(bounds, speed.size)
    top = np.maximum.reduceat(speed, first)
    is_flat = top == np.minimum.reduceat(speed, first)
    is_brief = time[stop - 1] - time[first] < limits.BRIEF
    returns = rise[:-1] * rise[1:] < 0
    is_high = (rise[:-1] - rise[1:] == 1) & is_flat  # It has one leap, and lies above that.
    # It takes larger leaps to doubt more than a brief single value, which a dip may also be.
    size = np.pad(np.abs(speed[bounds] - speed[bounds - 1]), 1, constant_values=np.inf)
    is_far = np.minimum(size[:-1], size[1:]) > 2 * limits.HARD
    # A signal that sticks while braking, and again while launching, leaps around a real stop.
    stuck_from = np.searchsorted(time, time[first] - limits.BRIEF / 2).clip(1) - 1
    launch = np.interp(time[stop - 1] + 3, time, speed) - speed[stop.clip(max=speed.size - 1)]
    is_stop = (top == 0) & (speed[stuck_from] == speed[first - 1]) & (launch > 2 * limits.GENTLE)
    is_doubtful = (is_flat & is_brief) | (is_far & (is_brief | (is_flat & ~is_stop)))
    false = (returns & is_doubtful) | (is_high & is_far)
    return first[false], stop[false]


def _brief_zeros(samples: Samples, known_false: int) -> Flags:
    """The zeros of a second source of location, which make no leap while the vehicle is slow."""
    time, speed = samples
    first, stop = _runs(speed)
    is_inner_zero = (speed[first] == 0) & (first > 0) & (stop < speed.size)
    first, stop = first[is_inner_zero], stop[is_inner_zero]
    is_habit = known_false > max(_FEW, first.size / 2)
    is_false = is_habit & (time[stop - 1] - time[first] < _BRIEFEST)
    return _marked(first[is_false], stop[is_false], speed.size)


def _contradicted(samples: Samples, track: Track) -> Flags:
    """Zeros while the positions go on, and repeats of a speed while the positions do not."""
    time, speed = samples
    ends, legs = track.legs()
    first, stop = _runs(speed)
    is_long = time[stop - 1] - time[first] >= limits.BRIEF
    first, stop = first[is_long], stop[is_long]
    if first.size == 0 or legs.size == 0:
        return np.zeros(speed.size, bool)
    start, end = time[first], time[stop - 1]

    # One fast leg may be a receiver that corrects itself. Three in a row are driving.
    is_fast = 3.6 * legs > limits.SLOW * np.diff(ends)
    is_fast = np.convolve(is_fast, np.ones(3))[1:-1] == 3
    leg = np.searchsorted(ends, time, side="right")
    goes_on = _marked(first, stop, speed.size) & (speed == 0) & np.pad(is_fast, 1)[leg]
    # The zeros beside those are false too, if the run is entered or left with a leap.
    bounds = leaps(samples, floor=_floor(speed)) + 1
    is_hit = np.add.reduceat(goes_on, first) > 0
    is_hit &= np.isin(first, bounds) | np.isin(stop, bounds)
    goes_on |= _marked(first[is_hit], stop[is_hit], speed.size)

    # The way is measured to the first fix after the run, since a tunnel freezes the position too.
    before = (np.searchsorted(ends, start, side="right") - 1).clip(0)
    after = np.searchsorted(ends, end).clip(max=legs.size)
    way = np.append(0, np.cumsum(legs))
    logged = driven(time, speed)
    claimed = logged[stop - 1] - logged[first]
    had_fix = np.abs(start - ends[before]) < 2 * limits.BRIEF
    is_frozen = had_fix & (claimed > 2 * (way[after] - way[before]) + 2 * limits.POSITION_NOISE)
    return np.asarray(goes_on | _marked(first[is_frozen] + 1, stop[is_frozen], speed.size))


def _hold(samples: Samples) -> float:
    """The time between updates [s], if the logger repeats each value until the next; else 0."""
    time, speed = samples
    if not _is_held(speed):
        return 0.0
    first, _ = _runs(speed)
    telling = (np.abs(np.diff(speed[first])) >= _CLEAR_CHANGE) & (speed[first[:-1]] > 0)
    hold = typical(np.diff(time[first])[telling])
    return hold if hold <= limits.LONGEST_STEP else 0.0


@kernel
def _is_held(speed: Floats) -> bool:
    """Whether most clear changes follow none at all. A true signal has also changed just before."""
    clear = sudden = 0
    for k in range(speed.size - 2):
        is_clear = (abs(speed[k + 2] - speed[k + 1]) >= _CLEAR_CHANGE) & (speed[k + 1] > 0)
        clear += is_clear
        sudden += is_clear & (speed[k + 1] == speed[k])
    return _FEW <= clear <= 2 * sudden


def _held(samples: Samples, hold: float) -> Flags:
    """The repeats between updates. An update may bring the same value, so one in each is kept."""
    time, speed = samples
    first, stop = _runs(speed)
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
    before = leaps(samples)
    if before.size == 0:
        return false
    # A value is believed for as long as the log keeps one elsewhere, as under cruise control.
    first, stop = _runs(speed)
    is_sound = (speed[first] > 0) & ~np.isin(stop - 1, before)
    longest = (time[stop - 1] - time[first])[is_sound].max(initial=0)
    starts = first[np.searchsorted(first, before, "right") - 1]
    believed = np.searchsorted(time, time[starts] + longest, "right") - 1
    believed = np.where(speed[before] > 0, np.minimum(believed, before), before)
    for early, late in zip(believed.tolist(), (before + 1).tolist(), strict=True):
        # Repeats give way first. Other samples do so only for a hard change, and no stop does.
        while (change := abs(speed[late] - speed[early])) <= _LARGEST_LAG:
            rate = change / (time[late] - time[early])
            has_earlier, has_later = early > 0 and not false[early - 1], late + 1 < speed.size
            if rate > _CATCH_UP and has_earlier and speed[early - 1] == speed[early]:
                early -= 1
            elif rate > _CATCH_UP and has_later and speed[late] == speed[late + 1] == 0:
                late += 1
            elif rate > limits.HARD and has_earlier and speed[early] > 0:
                early -= 1
            elif rate > limits.HARD and has_later and speed[late] > 0:
                late += 1
            else:
                break
        false[early + 1 : late] = True
    return false


def _refuse_mixed(contradictions: float, speed: Floats) -> None:
    if contradictions > _FEW + _MIXED * np.count_nonzero(speed):
        raise ChoiceError(
            "its speed leaps to and fro, as if it were that of several vehicles; "
            "name the column that tells its vehicles apart with group",
            "group",
        )


def _runs(speed: Floats) -> tuple[Ints, Ints]:
    """The start and stop of each run of one value."""
    first = np.flatnonzero(np.diff(speed, prepend=np.nan) != 0)
    return first, np.append(first[1:], speed.size)[: first.size]


def _marked(first: Ints, stop: Ints, size: int) -> Flags:
    """True from each start to its stop."""
    edges = np.bincount(first, minlength=size + 1) - np.bincount(stop, minlength=size + 1)
    return np.cumsum(edges[:size]) > 0
