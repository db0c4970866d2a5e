"""A driving cycle."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pydcg.arrays import Floats
from pydcg.synthesis.validation import Validation


@dataclass(frozen=True, eq=False, repr=False)
class Cycle:
    """A driving cycle, as the thesis's N states and as the N+1 samples that a simulator gets.

    Attributes:
        velocity: Mean velocity of each interval [km/h].
        acceleration: Acceleration of each interval [m/s²].
        speed: Speed at each sample [km/h].
        ts: Sample time [s].
        characteristics: The 27 variables and MTF, measured on the states.
        tpm_name: The TPM that it comes from.
        validation: Value, band and percentile of each variable; None if another program made it.
        grade: Rise over run at each sample [-]; None on a level road.
        settings: The arguments that make this cycle again, the seed among them.
    """

    velocity: Floats
    acceleration: Floats
    speed: Floats
    ts: float
    characteristics: dict[str, float]
    tpm_name: str
    validation: Validation | None = None
    grade: Floats | None = None
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def time(self) -> Floats:
        """Time of each sample [s]."""
        return np.arange(self.speed.size) * self.ts

    @property
    def duration(self) -> float:
        """[s]"""
        return self.velocity.size * self.ts

    @property
    def distance(self) -> float:
        """[km]"""
        return float(self.velocity.sum()) * self.ts / 3600

    def __repr__(self) -> str:
        return f"Cycle({self.tpm_name!r}, {self.duration:g} s, {self.distance:.2f} km)"
