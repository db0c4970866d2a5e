"""A log's speeds in order of time, and the checks that each of them needs on its own."""

from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Flags, Floats, Ints
from pydcg._core.errors import ChoiceError, InputError
from pydcg.cleaning import limits
from pydcg.cleaning.account import Account
from pydcg.cleaning.log import NoDrivingError, roughness
from pydcg.trips.trip import MAX_SPEED

_MIXED_SHARE = 0.05  # If more of the rows contradict each other, they are of several vehicles.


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

    def runs(self) -> tuple[Ints, Ints]:
        """The start and stop of each run of one value."""
        first = np.flatnonzero(np.diff(self.speed, prepend=np.nan) != 0)
        return first, np.append(first[1:], self.speed.size)[: first.size]

    def marked(self, first: Ints, stop: Ints) -> Flags:
        """True for the samples from each start to its stop."""
        size = self.speed.size
        edges = np.bincount(first, minlength=size + 1) - np.bincount(stop, minlength=size + 1)
        return np.cumsum(edges[:size]) > 0

    def driven(self) -> Floats:
        """The distance at each sample [m]."""
        time, speed = self
        return np.append(0, np.cumsum(np.diff(time) * (speed[1:] + speed[:-1]) / 7.2))

    def near_rest(self) -> float:
        """The speed under which this vehicle is nearly at rest [km/h]. A forklift drives at 5."""
        return min(limits.NEAR_REST, float(self.speed.max()) / 5)

    def floor(self) -> float:
        """The lowest speed that the logger shows. Some write zero for any under 10 km/h."""
        lowest = float(self.speed.min(where=self.speed > 0, initial=np.inf))
        return lowest if lowest < limits.SLOW else 0.0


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
    # The rows of one vehicle run on smoothly, even where its clock does not.
    if roughness(speed) > limits.ROUGHER * roughness(means):
        differs = np.abs(np.diff(speed, prepend=0)) > samples.near_rest()
        check_one_vehicle(np.unique(which[differs & ~is_later]).size, means)
    account.mend("repeated times", time.size - means.size)
    return Samples(time[is_later], means)


def check_one_vehicle(contradictions: float, speed: Floats) -> None:
    """Refuse speeds that contradict each other too often."""
    if contradictions > limits.FEW + _MIXED_SHARE * np.count_nonzero(speed):
        raise ChoiceError(
            "its speed leaps to and fro, as if it were that of several vehicles; "
            "name the column that tells its vehicles apart with group",
            "group",
        )


def check_motion(samples: Samples) -> None:
    """Refuse samples that show no driving."""
    if samples.time.size < 2:
        raise NoDrivingError("it has no two speeds at different times; check the time column")
    if not samples.speed.any():
        raise NoDrivingError("its speed is always zero; check that the logger recorded the speed")
