"""A driving cycle."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from pydcg._core.arrays import Floats
from pydcg._core.markup import html_table
from pydcg.cycles.validation import Validation
from pydcg.measures.characteristics import as_dict, measure
from pydcg.measures.cloud import Cloud
from pydcg.measures.energy import mean_tractive_force
from pydcg.measures.states import ACC_RES, VEL_RES, Grid, to_states
from pydcg.measures.sums import road_load
from pydcg.trips.trip import Trip
from pydcg.trips.vehicle import DEFAULT_VEHICLE, Vehicle

_HEADLINE = {
    "Duration [s]": "drivingTime",
    "Distance [km]": "drivingDistance",
    "Mean [km/h]": "meanVelocity",
    "Top [km/h]": "maxVelocity",
    "Stops": "nrOfStops",
}


class Origin(NamedTuple):
    """The measured trip that a fleet cycle follows, and that trip's vehicle.

    Attributes:
        trip: Its row in the TPM's table of trips, from 1.
        owner: The number of the vehicle that drove it; 0 if the TPM cannot tell vehicles apart.
    """

    trip: int
    owner: int


@dataclass(frozen=True, eq=False, repr=False)
class Cycle:
    """A driving cycle, as the thesis's N states and as the N+1 samples that a simulator gets.

    Attributes:
        velocity: Mean velocity of each interval [km/h].
        acceleration: Acceleration of each interval [m/s²].
        speed: Speed at each sample [km/h].
        ts: Sample time [s].
        characteristics: The 27 variables and MTF, measured on the states. The speed meets the same
            bands when it is measured again.
        tpm_name: The TPM that it comes from.
        validation: Value, band and percentile of each variable; None if it was edited, or is
            another program's.
        grade: Rise over run at each sample [-]; None on a level road.
        settings: The arguments that make this cycle again, the seed among them.
        vehicle: The one that it was generated for, or else that of the measured trips. The MTF in
            its `characteristics` is always for the latter, so that it can be compared with theirs.
        start: When it begins, in local time; None for a cycle without a clock.
        labels: What it belongs to, such as `{"vehicle": "7"}`.
        time_lost: How much longer it lasts because of its vehicle's limits [s].
        origin: The measured trip behind it, where it is one of a sample of the fleet.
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
    vehicle: Vehicle = DEFAULT_VEHICLE
    start: datetime | None = None
    labels: dict[str, str] = field(default_factory=dict)
    time_lost: float = 0.0
    origin: Origin | None = None

    @classmethod
    def of_trace(cls, trace: Trip, vel_res: float = VEL_RES, acc_res: float = ACC_RES) -> "Cycle":
        """A speed trace as it is, with its own states and characteristics."""
        grid = Grid(trace.ts, vel_res, acc_res)
        states = to_states(trace.speed, grid)
        velocity, acceleration = (states * grid[1:]).T.copy()
        values = as_dict(measure(states, grid, road_load(trace.vehicle)))
        measured = velocity, acceleration, trace.speed, trace.ts, values, trace.name
        return cls(
            *measured,
            grade=trace.grade,
            vehicle=trace.vehicle,
            start=trace.start,
            labels=dict(trace.labels),
        )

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

    def summary(self) -> dict[str, float]:
        """The figures that describe a cycle at a glance. Their MTF is for its own vehicle."""
        figures = {label: self.characteristics[name] for label, name in _HEADLINE.items()}
        states = Cloud(self.velocity, self.acceleration, np.ones(self.velocity.size))
        return figures | {"MTF [kWh/km]": mean_tractive_force(self.vehicle, states) / 3600}

    def _repr_html_(self) -> str:
        rows: list[tuple[str, object]] = list(self.summary().items())
        if self.validation is not None:
            rows.append(("Validated on", self.validation.listing()))
        return html_table(["Cycle", self.tpm_name], rows)

    def __repr__(self) -> str:
        return f"Cycle({self.tpm_name!r}, {self.duration:g} s, {self.distance:.2f} km)"


def settings_of(cycles: Sequence[Cycle]) -> dict[str, Any] | None:
    """The arguments with which one call of `generate` gives just these cycles, if one does."""
    first = cycles[0].settings
    if (
        "number" not in first
        or "days" in first
        or any(
            cycle.settings != first | {"number": number}
            for number, cycle in enumerate(cycles, first["number"])
        )
    ):
        return None
    return {"n": len(cycles)} | {k: v for k, v in first.items() if (k, v) != ("number", 1)}


def validated_on(cycles: Sequence[Cycle]) -> str:
    """The bands that cycles of one request met, and the time that they lost; empty without any."""
    validations = [cycle.validation for cycle in cycles if cycle.validation is not None]
    listings = {one.listing() for one in validations if one.variables or one.components}
    sentences = []
    if listings:
        is_shared = len({one.basis for one in validations}) == 1
        start = f"Within {validations[0].basis}" if is_shared else "Each follows a trip of its own,"
        bands = "on" if is_shared else f"within bands on {'at least' * (len(listings) > 1)}".strip()
        sentences.append(f"{start} {bands}: {min(listings, key=len)}.")
    if lost := sum(cycle.time_lost for cycle in cycles):
        slowed, free = sum(c.time_lost > 0 for c in cycles), sum(c.duration for c in cycles) - lost
        sentences.append(
            f"The vehicle's limits slow {slowed} of {len(cycles)} cycles, and add "
            f"{lost:,.0f} s ({lost / free:.1%}) to their time."
        )
    return " ".join(sentences)
