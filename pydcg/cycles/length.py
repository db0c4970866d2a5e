"""A requested duration or distance, as a target and an ending."""

import math
from typing import NamedTuple

from pydcg._core.arrays import Floats
from pydcg._core.errors import InputError
from pydcg.cycles.space import StateSpace
from pydcg.sampling.task import Feature, Sum, Target

LENGTHS = {"duration": "drivingTime", "distance": "drivingDistance"}
TOLERANCE = 0.01  # A requested length is met within this share.
MAX_STEPS = 2_000_000  # The most samples in one cycle.
# A walk keeps this share of a distance's range clear of each edge, for its speed trace to differ
# by. With less, more walks are refused.
_SPARE = 0.05


class Length(NamedTuple):
    """The range that a cycle's `duration` [s] or its `distance` [km] must lie in."""

    name: str
    low: float
    high: float

    @classmethod
    def asked(cls, duration: float | None, distance: float | None, ts: float) -> "Length | None":
        """Within 1 % of the length that is given, if either is."""
        if duration is not None:
            fewest, most = step_range(duration, ts)
            return cls("duration", fewest * ts, most * ts)
        if distance is None:
            return None
        return cls("distance", distance * (1 - TOLERANCE), distance * (1 + TOLERANCE))

    @property
    def variable(self) -> str:
        """Its name in the glossary."""
        return LENGTHS[self.name]

    @property
    def middle(self) -> float:
        """[s] or [km]."""
        return (self.low + self.high) / 2

    def target(self, space: StateSpace) -> Target:
        """The band on a path's steps or kilometres."""
        if self.name == "duration":
            ts = space.grid.ts
            return Target(self.name, Sum(), round(self.low / ts, 6), round(self.high / ts, 6))
        spare = _SPARE * (self.high - self.low)
        return Target(self.name, Sum(space.kilometres), self.low + spare, self.high - spare)

    def progress(self, space: StateSpace) -> Feature | None:
        """What an ending counts."""
        return None if self.name == "duration" else space.kilometres

    def steps(self, ts: float, mean_velocity: float) -> int:
        """About how many samples that takes."""
        hours_per_km = 1 / mean_velocity if self.name == "distance" else 1 / 3600
        return checked_steps(self.middle * hours_per_km * 3600 / ts)

    def is_met_by(self, velocity: Floats, speed: Floats, ts: float) -> bool:
        """Whether a cycle from rest to rest has this length, as states and as a speed trace."""
        found = [velocity.size] if self.name == "duration" else [velocity.sum(), speed.sum()]
        scale = ts if self.name == "duration" else ts / 3600
        return all(self.low - 1e-9 <= scale * total <= self.high + 1e-9 for total in found)


def step_range(duration: float, ts: float) -> tuple[int, int]:
    """The fewest and the most steps that lie within 1 % of a duration [s]."""
    low = math.ceil(duration * (1 - TOLERANCE) / ts - 1e-9)
    high = math.floor(duration * (1 + TOLERANCE) / ts + 1e-9)
    if low > high:
        raise InputError(
            f"Samples {ts:g} s apart cannot meet a duration of {duration:g} s within 1 %; "
            f"ask for {high * ts:g} or {low * ts:g} s, or fit the TPM with a shorter ts.",
            options=["duration"],
        )
    return low, high


def checked_steps(steps: float) -> int:
    """Refuse a cycle of too many samples."""
    if steps > MAX_STEPS:
        raise InputError(
            f"A cycle would have {steps:,.0f} samples, over the limit of {MAX_STEPS:,}; "
            "ask for a shorter one, or fit the TPM with a longer ts.",
            options=["duration", "distance"],
        )
    return max(math.ceil(steps - 1e-9), 3)
